//! Finds which of many conjunctions hold in a packed state, 64 at a time.

use super::layout::{Field, Layout, Packed};
use super::task::Literal;
use std::ops::Range;

/// Conjunctions are filed under one of their equalities, so that most are never looked at. Those
/// filed together form blocks of 64. For each variable that a block tests, a table gives the
/// members that a code allows, and the block's answer is the intersection of those.
#[derive(Debug, Default)]
pub(super) struct Matcher {
    /// Variables that conjunctions are filed under, each with the first of its buckets.
    keys: Vec<(Field, u32)>,
    /// Where each bucket's blocks begin. The first bucket is looked at in every state.
    buckets: Vec<u32>,
    blocks: Vec<Block>,
    members: Vec<u32>,
    lookups: Vec<Lookup>,
    probes: Vec<Probe>,
    tables: Vec<u64>,
    /// Whether matches come out in the order in which the conjunctions were given.
    pub is_ordered: bool,
}

#[derive(Debug)]
struct Block {
    all: u64,
    first_member: u32,
    lookups: Range<u32>,
    probes: Range<u32>,
}

#[derive(Debug)]
struct Lookup {
    mask: u32,
    table: u32,
    word: u16,
    shift: u8,
}

/// In place of a table, for one code of a variable that has many.
#[derive(Debug)]
struct Probe {
    field: Field,
    code: u64,
    if_equal: u64,
    otherwise: u64,
}

/// So few conjunctions are quicker tested all together than filed under several variables.
const FEW: usize = 512;

impl Matcher {
    pub fn new<'a>(layout: &Layout, count: usize, conjunction: impl Fn(usize) -> &'a [Literal]) -> Self {
        let size = |variable: u32| layout.variables[variable as usize].domain.size();
        let mut tests = vec![0; layout.variables.len()];
        (0..count)
            .flat_map(&conjunction)
            .filter(|literal| literal.equal)
            .for_each(|literal| tests[literal.variable as usize] += 1);
        let common = (0..tests.len() as u32)
            .filter(|&variable| tests[variable as usize] == count && size(variable) > 2 && count > 1)
            .max_by_key(|&variable| size(variable));
        let key_of = |index: usize| {
            let mut equalities = conjunction(index).iter().filter(|literal| literal.equal);
            match common {
                Some(common) => equalities.find(|literal| literal.variable == common),
                None => equalities.filter(|_| count > FEW).max_by_key(|literal| (size(literal.variable), literal.code)),
            }
        };
        let mut matcher = Self::default();
        let (mut first_buckets, mut buckets) = (vec![0; tests.len()], 1);
        let mut filed: Vec<(u32, u32, u32)> = Vec::with_capacity(count);
        for index in 0..count {
            let Some(key) = key_of(index) else {
                filed.push((0, index as u32, u32::MAX));
                continue;
            };
            let first = &mut first_buckets[key.variable as usize];
            if *first == 0 {
                *first = buckets;
                matcher.keys.push((layout.variables[key.variable as usize].field, buckets));
                buckets += size(key.variable) as u32;
            }
            filed.push((*first + key.code, index as u32, key.variable));
        }
        filed.sort_unstable();
        matcher.is_ordered = common.is_some() || matcher.keys.is_empty();
        let mut tested: Vec<Vec<(Literal, u64)>> = vec![Vec::new(); tests.len()];
        let mut touched = Vec::new();
        for block in filed.chunk_by(|a, b| a.0 == b.0).flat_map(|bucket| bucket.chunks(64)) {
            matcher.buckets.resize(block[0].0 as usize + 1, matcher.blocks.len() as u32);
            for (bit, &(_, index, key)) in block.iter().enumerate() {
                for &literal in conjunction(index as usize).iter().filter(|literal| literal.variable != key) {
                    let own = &mut tested[literal.variable as usize];
                    touched.extend(own.is_empty().then_some(literal.variable));
                    own.push((literal, 1 << bit));
                }
            }
            let (lookups, probes) = (matcher.lookups.len() as u32, matcher.probes.len() as u32);
            for variable in touched.drain(..) {
                matcher.add_test(
                    layout.variables[variable as usize].field,
                    size(variable),
                    &mut tested[variable as usize],
                );
            }
            matcher.blocks.push(Block {
                all: u64::MAX >> (64 - block.len()),
                first_member: matcher.members.len() as u32,
                lookups: lookups..matcher.lookups.len() as u32,
                probes: probes..matcher.probes.len() as u32,
            });
            matcher.members.extend(block.iter().map(|&(_, index, _)| index));
        }
        matcher.buckets.resize(buckets as usize + 1, matcher.blocks.len() as u32);
        matcher
    }

    /// Adds one variable's tests to the block being built, and empties `tests`.
    fn add_test(&mut self, field: Field, size: u64, tests: &mut Vec<(Literal, u64)>) {
        if size <= 16.max(8 * tests.len() as u64) {
            let table = self.tables.len();
            self.tables.resize(table + size as usize, 0);
            fill_table(&mut self.tables[table..], tests);
            self.lookups.push(Lookup {
                mask: field.mask as u32,
                table: table as u32,
                word: field.word,
                shift: field.shift,
            });
        } else {
            tests.sort_unstable();
            for same in tests.chunk_by(|a, b| a.0.code == b.0.code) {
                let barred = |equal| {
                    same.iter().filter(|(literal, _)| literal.equal == equal).fold(0, |bits, (_, bit)| bits | bit)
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

    /// Calls `visit` with the number of each conjunction that holds.
    #[inline(always)]
    pub fn each<const W: usize>(&self, state: &Packed<W>, mut visit: impl FnMut(usize)) {
        let mut keys = self.keys.iter();
        let mut bucket = 0;
        loop {
            for block in &self.blocks[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize] {
                let mut held = block.all;
                for lookup in &self.lookups[block.lookups.start as usize..block.lookups.end as usize] {
                    let code = (state.0[usize::from(lookup.word) % W] >> lookup.shift) as u32 & lookup.mask;
                    held &= self.tables[(lookup.table + code) as usize];
                }
                for probe in &self.probes[block.probes.start as usize..block.probes.end as usize] {
                    held &= if probe.field.get(state) == probe.code { probe.if_equal } else { probe.otherwise };
                }
                while held != 0 {
                    visit(self.members[(block.first_member + held.trailing_zeros()) as usize] as usize);
                    held &= held - 1;
                }
            }
            let Some((field, first)) = keys.next() else { return };
            bucket = *first as usize + field.get(state) as usize;
        }
    }

    pub fn any<const W: usize>(&self, state: &Packed<W>) -> bool {
        let mut found = false;
        self.each(state, |_| found = true);
        found
    }
}

/// Sets each code's entry to the members that allow it, given each literal on one variable with
/// its member's bit.
pub(super) fn fill_table(table: &mut [u64], tests: &[(Literal, u64)]) {
    table.fill(!tests.iter().filter(|(literal, _)| literal.equal).fold(0, |bits, (_, bit)| bits | bit));
    for (literal, bit) in tests {
        let entry = &mut table[literal.code as usize];
        *entry = if literal.equal { *entry | bit } else { *entry & !bit };
    }
}
