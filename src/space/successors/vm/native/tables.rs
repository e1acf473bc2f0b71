//! A program's tables as machine code reads them: in one block, with entries as narrow as they can
//! be, and each padded to a power of two so that a mask keeps any index inside it.

use crate::ir::program::Instruction;
use crate::ir::table::TableId;
use crate::ir::{Program, Table};
use rustc_hash::FxHashMap;

pub(super) struct Tables {
    /// Words, so that every entry is aligned.
    block: Vec<u64>,
    tables: FxHashMap<TableId, Stored>,
}

/// One table in the block.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    /// Its distance from the start of the block, in bytes.
    pub offset: i32,
    /// The number that its first entry belongs to.
    pub first: i64,
    /// How many entries it has, and the bytes of each. Both are powers of two.
    pub length: usize,
    pub width: usize,
    /// The greatest entry, if none is negative.
    pub most: Option<u64>,
}

/// A table that begins at so small a number is padded to begin at 0.
const NEAR_ZERO: std::ops::RangeInclusive<i64> = 0..=128;

impl Stored {
    fn new(table: &Table, offset: usize) -> Self {
        let first = if NEAR_ZERO.contains(&table.first) {
            0
        } else {
            table.first
        };
        let most = (table.low >= 0).then_some(table.high as u64);
        let fits = |&bytes: &usize| match most {
            Some(most) => most >> (8 * bytes) == 0,
            None => table.high.max(!table.low) >> (8 * bytes - 1) == 0,
        };
        Self {
            offset: offset
                .try_into()
                .expect("the tables were priced at less than 2 GiB"),
            first,
            length: ((table.first - first) as usize + table.values.len()).next_power_of_two(),
            width: [1, 2, 4].into_iter().find(fits).unwrap_or(8),
            most,
        }
    }

    fn words(self) -> usize {
        (self.length * self.width).div_ceil(8)
    }
}

impl Tables {
    /// The memory that they would take for a program.
    pub fn bytes(program: &Program) -> usize {
        let tables = program.tables.iter();
        tables.map(|table| 8 * Stored::new(table, 0).words()).sum()
    }

    /// They are stored in the order of their first use, so that like programs have like code.
    pub fn new(program: &Program) -> Self {
        let mut block = Vec::with_capacity(Self::bytes(program) / 8);
        let mut tables = FxHashMap::default();
        for instruction in &program.code {
            let id = match *instruction {
                Instruction::Lookup { table, .. } if !tables.contains_key(&table) => table,
                _ => continue,
            };
            let table = &program.tables[id.index()];
            let stored = Stored::new(table, 8 * block.len());
            let first_bit =
                64 * block.len() + 8 * stored.width * (table.first - stored.first) as usize;
            block.resize(block.len() + stored.words(), 0);
            // Both processors that get machine code put the low byte of a word first.
            for (&value, bit) in table
                .values
                .iter()
                .zip((first_bit..).step_by(8 * stored.width))
            {
                let entry = value as u64 & u64::MAX >> (64 - 8 * stored.width);
                block[bit / 64] |= entry << (bit % 64);
            }
            tables.insert(id, stored);
        }
        Self { block, tables }
    }

    pub fn get(&self, table: TableId) -> Stored {
        self.tables[&table]
    }

    pub fn start(&self) -> *const u8 {
        self.block.as_ptr().cast()
    }
}
