//! The values found so far that each slot can hold.

use super::Mode;
use crate::model::rules::{NONE, Value};
use crate::reference::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub(super) struct Reached {
    pub mode: Mode,
    /// For each kind, whether it is a bitset.
    pub bitsets: Vec<bool>,
    /// For each slot, the slot that keeps its values. Pieces that are sorted, or in a bitset, can
    /// take each other's places, so they share theirs.
    keeper: Vec<usize>,
    /// For each keeper, the slots that it keeps.
    kept: Vec<Vec<usize>>,
    values: Vec<Vec<Value>>,
    known: FxHashSet<(usize, Value)>,
    /// For a kind and a cell: each piece that can cover it, and from where.
    covers: FxHashMap<(usize, Value), Vec<(usize, Value)>>,
}

impl Reached {
    pub fn new(instance: &Instance, mode: Mode, bitsets: Vec<bool>) -> Self {
        let count = instance.start.len();
        let mut keeper: Vec<usize> = (0..count).collect();
        for group in instance.groups.iter().filter(|_| mode != Mode::Labelled) {
            for member in group {
                member
                    .iter()
                    .zip(&group[0])
                    .for_each(|(&slot, &first)| keeper[slot] = first);
            }
        }
        let mut kept = vec![Vec::new(); count];
        keeper
            .iter()
            .enumerate()
            .for_each(|(slot, &keeper)| kept[keeper].push(slot));
        Self {
            mode,
            bitsets,
            keeper,
            kept,
            values: vec![Vec::new(); count],
            known: FxHashSet::default(),
            covers: FxHashMap::default(),
        }
    }

    pub fn keeper(&self, slot: usize) -> usize {
        self.keeper[slot]
    }

    /// In the order in which they were found.
    pub fn values(&self, slot: usize) -> &[Value] {
        &self.values[self.keeper[slot]]
    }

    pub fn has(&self, slot: usize, value: Value) -> bool {
        self.known.contains(&(self.keeper[slot], value))
    }

    pub fn covers(&self, kind: usize, cell: Value) -> &[(usize, Value)] {
        self.covers.get(&(kind, cell)).map_or(&[], Vec::as_slice)
    }

    /// Adds a new value, and tells `covered` of each kind, cell and piece that it adds to `covers`.
    pub fn add(
        &mut self,
        instance: &Instance,
        slot: usize,
        value: Value,
        mut covered: impl FnMut(usize, Value, usize),
    ) {
        let keeper = self.keeper[slot];
        self.known.insert((keeper, value));
        self.values[keeper].push(value);
        let Some(kind) = instance
            .pieces
            .get(slot)
            .filter(|_| value != NONE)
            .map(|piece| piece.kind)
        else {
            return;
        };
        for &piece in self.kept[keeper]
            .iter()
            .take(if self.bitsets[kind] { 1 } else { usize::MAX })
        {
            for cell in instance.footprint(piece, value) {
                self.covers
                    .entry((kind, cell))
                    .or_default()
                    .push((piece, value));
                covered(kind, cell, piece);
            }
        }
    }
}
