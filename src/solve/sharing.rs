//! Which levels have work in common.
//!
//! That is settled from all those chosen, before any is solved, so no answer depends on which
//! thread gets where first.

use super::cache::Cache;
use crate::clock::Instant;
use crate::model::level::{Datum, Level};
use crate::model::rules::{Rules, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Levels on one stored grid whose moves are the same; their starts and goals may differ.
pub(crate) struct SharedMap {
    /// It tells this map from the others of the input.
    pub number: usize,
    pub levels: Vec<Level>,
    board_key: u64,
}

/// The addresses of a level's board and pieces, and the values that its moves depend on.
type MapKey = (usize, usize, Vec<Option<Datum>>);

#[derive(Default)]
pub(crate) struct Sharing {
    /// The constants that moves and costs depend on, and those that the goal does too.
    moving: BTreeSet<usize>,
    winning: BTreeSet<usize>,
    maps: FxHashMap<MapKey, SharedMap>,
    /// How many levels there are with each table key.
    table_keys: FxHashMap<u64, usize>,
    pub(super) cache: Cache,
    level_count: u32,
    /// The microseconds that have gone into shared work.
    spent: AtomicU64,
}

impl Sharing {
    pub fn new(rules: &Rules, levels: &[&Level]) -> Self {
        Self::of_each(rules, levels.iter().copied())
    }

    /// The same, for levels that are too many to hold at once.
    pub fn of_each(rules: &Rules, levels: impl IntoIterator<Item: Borrow<Level>>) -> Self {
        let decimals =
            (0..rules.constants.len()).filter(|&id| rules.constants[id].of == Type::Decimal);
        let moving: BTreeSet<usize> = rules
            .dynamics
            .constants
            .iter()
            .copied()
            .chain(decimals)
            .collect();
        let mut sharing = Self {
            winning: &moving | &rules.goal_needs.constants,
            moving,
            ..Self::default()
        };
        let mut levels = levels.into_iter().peekable();
        // The key of the next level's board, if the level before has the same one.
        let mut known_board = None;
        while let Some(level) = levels.next() {
            let level: &Level = level.borrow();
            sharing.level_count += 1;
            let next = levels.peek().map(Borrow::<Level>::borrow);
            if next.is_none() && sharing.table_keys.is_empty() {
                break;
            }
            let is_kept = next.is_some_and(|next| Arc::ptr_eq(&next.board, &level.board));
            let board = known_board.unwrap_or_else(|| board_key(level));
            *sharing
                .table_keys
                .entry(sharing.table_key(board, level))
                .or_default() += 1;
            if (is_kept || known_board.is_some()) && rules.has_grid() {
                let (number, levels) = (sharing.maps.len(), Vec::new());
                let map = sharing
                    .maps
                    .entry(sharing.map_key(level))
                    .or_insert(SharedMap {
                        number,
                        levels,
                        board_key: board,
                    });
                map.levels.push(level.clone());
            }
            known_board = is_kept.then_some(board);
        }
        sharing.maps.retain(|_, map| map.levels.len() > 1);
        sharing
    }

    fn map_key(&self, level: &Level) -> MapKey {
        (
            Arc::as_ptr(&level.board).addr(),
            Arc::as_ptr(&level.pieces).addr(),
            self.moving
                .iter()
                .map(|&id| level.constants[id].clone())
                .collect(),
        )
    }

    pub(super) fn map_of(&self, level: &Level) -> Option<&SharedMap> {
        if self.maps.is_empty() {
            None
        } else {
            self.maps.get(&self.map_key(level))
        }
    }

    /// The time that shared work may still take, if each level has the time limit `each`. In all it
    /// gets half as much as the levels do.
    pub(super) fn time_left(&self, each: Duration) -> Duration {
        let spent = Duration::from_micros(self.spent.load(Relaxed));
        (each.saturating_mul(self.level_count) / 2).saturating_sub(spent)
    }

    /// Does some shared work, and counts its time.
    pub(super) fn spend<T>(&self, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let result = work();
        self.spent
            .fetch_add(began.elapsed().as_micros() as u64, Relaxed);
        result
    }

    /// The same for levels that are likely to need the same databases. It only guides effort, so a
    /// hash will do.
    fn table_key(&self, board: u64, level: &Level) -> u64 {
        let mut roster: Vec<_> = level
            .pieces
            .iter()
            .map(|piece| (piece.kind, piece.symbol, &piece.limbs))
            .collect();
        roster.sort_unstable();
        let constants: Vec<_> = self
            .winning
            .iter()
            .map(|&id| &level.constants[id])
            .collect();
        FxBuildHasher.hash_one((board, roster, constants))
    }

    /// How many levels, this one included, are likely to use its databases.
    pub(super) fn levels_sharing_tables(&self, level: &Level) -> usize {
        let known = self.map_of(level).map(|map| map.board_key);
        let board = known.unwrap_or_else(|| board_key(level));
        self.table_keys
            .get(&self.table_key(board, level))
            .copied()
            .unwrap_or(1)
    }
}

fn board_key(level: &Level) -> u64 {
    FxBuildHasher.hash_one((level.board.size, &level.board.legend, &level.board.cells))
}
