//! Files conjunctions in a [`Generator`], and fills the tables of its blocks.

use super::wide::{LANES, WINDOW_BITS, Wide};
use super::{Batch, Bucket, Generator, Lookup, Probe};
use crate::model::state::{Field, Layout};
use crate::task::Literal;

/// So few conjunctions are quicker tested all together than filed under several variables.
const FEW: usize = 512;
/// The deepest that the tree goes.
const DEEPEST: usize = 8;

struct Builder<'a, F> {
    generator: Generator,
    layout: &'a Layout,
    conjunction: F,
    /// The variables that the bucket in hand is filed under.
    settled: Vec<u32>,
    /// For each variable: the tests on it in the block in hand.
    tested: Vec<Vec<(Literal, u64)>>,
}

impl<'a, 'l, F: Fn(usize) -> &'l [Literal]> Builder<'a, F> {
    fn size(&self, variable: u32) -> u64 {
        self.layout.variables[variable as usize].domain.size()
    }

    /// The equality to file each of `members` under, if any.
    fn keys(&mut self, members: &[u32]) -> Vec<Option<Literal>> {
        let is_root = self.settled.is_empty();
        if members.len() <= if is_root { 1 } else { 64 } || self.settled.len() == DEEPEST {
            return Vec::new();
        }
        let is_usable = |literal: &Literal| {
            literal.equal
                && !self.settled.contains(&literal.variable)
                && (is_root || self.size(literal.variable) <= 8 * members.len() as u64)
        };
        let usable = |member: u32| {
            (self.conjunction)(member as usize)
                .iter()
                .copied()
                .filter(is_usable)
        };
        let is_common = |literal: &Literal| {
            (self.size(literal.variable) > 2 || members.len() > 64)
                && members
                    .iter()
                    .all(|&member| usable(member).any(|key| key.variable == literal.variable))
        };
        let common = usable(members[0])
            .filter(is_common)
            .max_by_key(|literal| self.size(literal.variable));
        let key = |&member: &u32| match common {
            Some(common) => usable(member).find(|literal| literal.variable == common.variable),
            None => {
                usable(member).max_by_key(|literal| (self.size(literal.variable), literal.code))
            }
        };
        let keys = members
            .iter()
            .filter(|_| common.is_some() || members.len() > FEW)
            .map(key)
            .collect();
        self.generator.is_ordered &= common.is_some() || members.len() <= FEW;
        keys
    }

    fn fill(&mut self, bucket: usize, members: &[u32]) {
        let keys = self.keys(members);
        let mut filed: Vec<(Literal, u32)> = keys
            .iter()
            .zip(members)
            .filter_map(|(key, &member)| Some(((*key)?, member)))
            .collect();
        filed.sort();
        let unfiled: Vec<u32> = keys
            .iter()
            .zip(members)
            .filter(|(key, _)| key.is_none())
            .map(|(_, &member)| member)
            .collect();
        let rest = if keys.is_empty() { members } else { &unfiled };

        let (first_block, first_key) = (
            self.generator.blocks.len() as u32,
            self.generator.keys.len(),
        );
        let is_narrow = |member: &u32| {
            (self.conjunction)(*member as usize).iter().all(|literal| {
                self.layout.variables[literal.variable as usize].field.mask >> WINDOW_BITS == 0
            })
        };
        if bucket == 0 && rest.len() > 64 && rest.iter().all(is_narrow) {
            rest.chunks(64 * LANES)
                .for_each(|members| self.add_wide(members));
        } else {
            rest.chunks(64).for_each(|members| self.add_block(members));
        }
        let by_variable = || filed.chunk_by(|a, b| a.0.variable == b.0.variable);
        for variable in by_variable().map(|same| same[0].0.variable) {
            let first = self.generator.buckets.len();
            self.generator
                .keys
                .push((self.layout.variables[variable as usize].field, first as u32));
            self.generator
                .buckets
                .resize(first + self.size(variable) as usize, Bucket::default());
        }
        self.generator.buckets[bucket] = Bucket {
            blocks: first_block..self.generator.blocks.len() as u32,
            keys: first_key as u32..self.generator.keys.len() as u32,
        };
        let mut inner = Vec::new();
        for (same, key) in by_variable().zip(first_key..) {
            self.settled.push(same[0].0.variable);
            for same in same.chunk_by(|a, b| a.0.code == b.0.code) {
                inner.clear();
                inner.extend(same.iter().map(|(_, member)| member));
                self.fill(
                    (self.generator.keys[key].1 + same[0].0.code) as usize,
                    &inner,
                );
            }
            self.settled.pop();
        }
    }

    /// Positions up to 64 members, gathers their tests in `tested`, and returns the variables tested.
    fn position(&mut self, members: &[u32]) -> Vec<u32> {
        let mut touched = Vec::new();
        for (bit, &member) in members.iter().enumerate() {
            for &literal in (self.conjunction)(member as usize)
                .iter()
                .filter(|literal| !self.settled.contains(&literal.variable))
            {
                let tests = &mut self.tested[literal.variable as usize];
                if tests.is_empty() {
                    touched.push(literal.variable);
                    tests.reserve(members.len());
                }
                tests.push((literal, 1 << bit));
            }
        }
        self.generator.members.extend(members);
        touched
    }

    fn add_block(&mut self, members: &[u32]) {
        let Generator {
            lookups,
            probes,
            members: positions,
            ..
        } = &self.generator;
        let (lookups, probes, first_position) = (
            lookups.len() as u32,
            probes.len() as u32,
            positions.len() as u32,
        );
        for variable in self.position(members) {
            let (field, size) = (
                self.layout.variables[variable as usize].field,
                self.size(variable),
            );
            self.generator
                .add_test(field, size, &mut self.tested[variable as usize]);
        }
        let (lookups, probes) = (
            lookups..self.generator.lookups.len() as u32,
            probes..self.generator.probes.len() as u32,
        );
        self.generator.blocks.push(Batch {
            all: u64::MAX >> (64 - members.len()),
            first_position,
            lookups,
            probes,
        });
    }

    fn add_wide(&mut self, members: &[u32]) {
        let conjunctions = members
            .iter()
            .map(|&member| (self.conjunction)(member as usize));
        self.generator
            .wide
            .push(Wide::new(self.layout, conjunctions));
        self.generator.members.extend(members);
    }
}

impl Generator {
    /// In each conjunction, a variable has one equality or else only inequalities.
    pub fn new<'l>(
        layout: &Layout,
        count: usize,
        conjunction: impl Fn(usize) -> &'l [Literal],
    ) -> Self {
        let generator = Self {
            buckets: vec![Bucket::default()],
            is_ordered: true,
            ..Self::default()
        };
        let mut builder = Builder {
            generator,
            layout,
            conjunction,
            settled: Vec::new(),
            tested: vec![Vec::new(); layout.variables.len()],
        };
        builder.fill(0, &(0..count as u32).collect::<Vec<_>>());
        builder.generator
    }

    /// Adds one variable's tests to the block being built, and empties `tests`.
    fn add_test(&mut self, field: Field, size: u64, tests: &mut Vec<(Literal, u64)>) {
        if size <= 16.max(8 * tests.len() as u64) {
            let table = self.tables.len();
            self.tables.resize(table + size as usize, 0);
            fill_table(&mut self.tables[table..], tests);
            self.lookups.push(Lookup::new(field, table));
        } else {
            tests.sort_unstable();
            for same in tests.chunk_by(|a, b| a.0.code == b.0.code) {
                let barred = |equal| {
                    same.iter()
                        .filter(|(literal, _)| literal.equal == equal)
                        .fold(0, |bits, (_, bit)| bits | bit)
                };
                self.probes.push(Probe {
                    field,
                    code: same[0].0.code.into(),
                    if_equal: !barred(false),
                    otherwise: !barred(true),
                });
            }
        }
        tests.clear();
    }
}

/// Sets each code's entry to the members that allow it, given each literal on one variable with
/// its member's bit.
pub(crate) fn fill_table(table: &mut [u64], tests: &[(Literal, u64)]) {
    table.fill(
        !tests
            .iter()
            .filter(|(literal, _)| literal.equal)
            .fold(0, |bits, (_, bit)| bits | bit),
    );
    for (literal, bit) in tests {
        let entry = &mut table[literal.code as usize];
        *entry = if literal.equal {
            *entry | bit
        } else {
            *entry & !bit
        };
    }
}
