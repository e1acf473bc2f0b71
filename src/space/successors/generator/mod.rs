//! Finds which of many conjunctions hold in a packed state, 64 at a time.

mod builder;
mod wide;

pub(crate) use builder::fill_table;
pub(crate) use wide::{LANES, Lanes, Wide};

use crate::model::state::{Field, Packed};
use std::ops::Range;

/// Conjunctions are filed in a tree by their equalities, so that most are never looked at. Those
/// filed together form blocks. For each variable that a block tests, a table gives the members
/// that a code allows, and the block's answer is the intersection of those.
#[derive(Debug, Default)]
pub(crate) struct Generator {
    /// The first is the root.
    buckets: Vec<Bucket>,
    /// A variable that a bucket is divided by, and the bucket for its code 0.
    keys: Vec<(Field, u32)>,
    blocks: Vec<Batch>,
    /// The conjunction in each position. Those that hold in one state tend to sit together.
    pub members: Vec<u32>,
    lookups: Vec<Lookup>,
    probes: Vec<Probe>,
    tables: Vec<u64>,
    /// The root's own conjunctions, if they fill several blocks and test only small variables. They have
    /// the first positions.
    wide: Vec<Wide>,
    /// Whether matches come out in the order in which the conjunctions were given.
    pub is_ordered: bool,
}

#[derive(Clone, Debug, Default)]
struct Bucket {
    blocks: Range<u32>,
    keys: Range<u32>,
}

/// Up to 64 conjunctions.
#[derive(Debug)]
struct Batch {
    all: u64,
    first_position: u32,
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

impl Lookup {
    fn new(field: Field, table: usize) -> Self {
        Self {
            mask: field.mask as u32,
            table: table as u32,
            word: field.word,
            shift: field.shift,
        }
    }

    #[inline(always)]
    fn entry<const W: usize>(&self, state: &Packed<W>) -> usize {
        (self.table + ((state.0[usize::from(self.word) % W] >> self.shift) as u32 & self.mask))
            as usize
    }
}

impl Generator {
    /// Calls `visit` with the position of each conjunction that holds.
    #[inline(always)]
    pub fn each<const W: usize>(&self, state: &Packed<W>, mut visit: impl FnMut(usize)) {
        self.each_word(
            state,
            #[inline(always)]
            |first, mut held| {
                while held != 0 {
                    visit(first + held.trailing_zeros() as usize);
                    held &= held - 1;
                }
            },
        );
    }

    /// The same, 64 at a time: `visit` is given a position, and a bit for each from there on.
    #[inline(always)]
    pub fn each_word<const W: usize>(&self, state: &Packed<W>, mut visit: impl FnMut(usize, u64)) {
        for (index, wide) in self.wide.iter().enumerate() {
            let held = wide.held(state);
            for (lane, held) in held.into_iter().enumerate() {
                visit((index * LANES + lane) * 64, held);
            }
        }
        // Most trees are one path, which needs no recursion.
        let mut bucket = &self.buckets[0];
        while bucket.blocks.is_empty() && bucket.keys.len() == 1 {
            bucket = self.child(bucket.keys.start, state);
        }
        self.each_in_blocks(bucket, state, &mut visit);
        if !bucket.keys.is_empty() {
            self.each_below(bucket, state, &mut visit);
        }
    }

    /// Its runs of [`LANES`] words, if those hold every conjunction.
    pub fn as_wide(&self) -> Option<&[Wide]> {
        (self.blocks.is_empty() && self.keys.is_empty()).then_some(&self.wide)
    }

    #[inline(always)]
    fn child<const W: usize>(&self, key: u32, state: &Packed<W>) -> &Bucket {
        let (field, first) = self.keys[key as usize];
        &self.buckets[first as usize + field.get(state) as usize]
    }

    fn each_below<const W: usize>(
        &self,
        bucket: &Bucket,
        state: &Packed<W>,
        visit: &mut impl FnMut(usize, u64),
    ) {
        for child in bucket.keys.clone().map(|key| self.child(key, state)) {
            self.each_in_blocks(child, state, visit);
            if !child.keys.is_empty() {
                self.each_below(child, state, visit);
            }
        }
    }

    #[inline(always)]
    fn each_in_blocks<const W: usize>(
        &self,
        bucket: &Bucket,
        state: &Packed<W>,
        visit: &mut impl FnMut(usize, u64),
    ) {
        for block in &self.blocks[bucket.blocks.start as usize..bucket.blocks.end as usize] {
            visit(block.first_position as usize, self.held(block, state));
        }
    }

    #[inline(always)]
    fn held<const W: usize>(&self, block: &Batch, state: &Packed<W>) -> u64 {
        let lookups = &self.lookups[block.lookups.start as usize..block.lookups.end as usize];
        let held = lookups.iter().fold(block.all, |held, lookup| {
            held & self.tables[lookup.entry(state)]
        });
        self.probes[block.probes.start as usize..block.probes.end as usize]
            .iter()
            .fold(held, |held, probe| {
                held & if probe.field.get(state) == probe.code {
                    probe.if_equal
                } else {
                    probe.otherwise
                }
            })
    }

    /// A bit for each position whose conjunction holds, if they are all in one block.
    #[inline(always)]
    pub fn summary<const W: usize>(&self, state: &Packed<W>) -> Option<u64> {
        match &self.blocks[..] {
            [only] if self.keys.is_empty() && self.wide.is_empty() => Some(self.held(only, state)),
            _ => None,
        }
    }

    pub fn any<const W: usize>(&self, state: &Packed<W>) -> bool {
        let mut found = false;
        self.each(state, |_| found = true);
        found
    }
}
