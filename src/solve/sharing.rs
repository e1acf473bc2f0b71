//! Work that levels have in common.
//!
//! Which levels are related is settled from all those chosen, before any is solved, and a shared
//! table is the very one that a level would have built for itself. So no answer depends on which
//! thread gets where first.

use super::Monitor;
use super::methods::JumpPoints;
use super::methods::permuting::{Databases, Permuting};
use super::permute::DATABASES;
use crate::clock::Instant;
use crate::ir::abstraction::Permutations;
use crate::model::level::Level;
use crate::model::rules::{Rules, Type};
use crate::search::Stop;
use crate::solve::heuristics::{Differential, HeuristicPlan, PatternHeuristic};
use crate::space::{Compiled, Program};
use crate::task::Formula;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How many sets of bounds are kept for later levels.
const KEPT_BOUNDS: usize = 4;

/// Something that the first thread to need it builds, while any others wait.
pub(super) struct Shared<T>(Mutex<Option<T>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: Clone> Shared<T> {
    /// If a limit stops the building, the next to ask tries again.
    pub fn get(&self, build: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some(built) => Ok(built.clone()),
            None => Ok(slot.insert(build()?).clone()),
        }
    }

    fn clear(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Levels on one stored grid whose moves are the same; their starts and goals may differ.
#[derive(Default)]
pub(super) struct Family {
    pub levels: Vec<Level>,
    /// How many times one of them has been solved.
    solved: AtomicUsize,
    /// Whether a sample of them needed next to no search.
    pub is_easy: Shared<bool>,
    pub compiled: Shared<Option<Arc<Compiled>>>,
    pub differential: Shared<Option<Arc<Differential>>>,
    pub jumps: Shared<Option<Arc<JumpPoints>>>,
}

impl Family {
    /// Whether a program's moves are the family's, so that what is derived from those serves it.
    pub fn has_task_of(&self, program: &Program) -> bool {
        let shared = self.compiled.get(|| Err(Stop::Budget)).ok().flatten();
        let pair = shared.as_ref().zip(program.compiled());
        pair.is_some_and(|(shared, own)| Arc::ptr_eq(shared, own))
    }
}

/// The addresses of a level's board and pieces, and the values that its moves depend on.
type FamilyKey = (usize, usize, Vec<Option<crate::model::level::Datum>>);

struct KeptBounds {
    compiled: Arc<Compiled>,
    recipe: (Formula, HeuristicPlan),
    bounds: Shared<Arc<PatternHeuristic>>,
}

/// What is derived from permutations, and the databases of each rung.
pub(super) struct KeptPermuting {
    pub permuting: Permuting,
    pub databases: [Shared<Arc<Databases>>; DATABASES.len()],
}

#[derive(Default)]
pub(crate) struct Sharing {
    /// The constants that moves and costs depend on, and those that the goal does too.
    moving: BTreeSet<usize>,
    winning: BTreeSet<usize>,
    families: FxHashMap<FamilyKey, Family>,
    /// How many levels there are of each likeness.
    likenesses: FxHashMap<u64, usize>,
    kept: Mutex<Vec<Arc<KeptBounds>>>,
    permutings: Mutex<Vec<Arc<KeptPermuting>>>,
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
        // The likeness of the next level's board, if the level before has the same one.
        let mut known_board = None;
        while let Some(level) = levels.next() {
            let level: &Level = level.borrow();
            sharing.level_count += 1;
            let next = levels.peek().map(Borrow::<Level>::borrow);
            if next.is_none() && sharing.likenesses.is_empty() {
                break;
            }
            let is_kept = next.is_some_and(|next| Arc::ptr_eq(&next.board, &level.board));
            let board = known_board.unwrap_or_else(|| board_likeness(level));
            *sharing
                .likenesses
                .entry(sharing.likeness(board, level))
                .or_default() += 1;
            if (is_kept || known_board.is_some()) && rules.has_grid() {
                let family = sharing
                    .families
                    .entry(sharing.family_key(level))
                    .or_default();
                family.levels.push(level.clone());
            }
            known_board = is_kept.then_some(board);
        }
        sharing.families.retain(|_, family| family.levels.len() > 1);
        sharing
    }

    fn family_key(&self, level: &Level) -> FamilyKey {
        (
            Arc::as_ptr(&level.board).addr(),
            Arc::as_ptr(&level.pieces).addr(),
            self.moving
                .iter()
                .map(|&id| level.constants[id].clone())
                .collect(),
        )
    }

    pub(super) fn family(&self, level: &Level) -> Option<&Family> {
        if self.families.is_empty() {
            None
        } else {
            self.families.get(&self.family_key(level))
        }
    }

    /// Notes that a level has been solved. A family's tables make way for the next family's once
    /// all its levels have been.
    pub(super) fn finish(&self, level: &Level) {
        if self.families.len() > 1
            && let Some(family) = self.family(level)
            && family.solved.fetch_add(1, Relaxed) + 1 == family.levels.len()
        {
            family.compiled.clear();
            family.differential.clear();
            family.jumps.clear();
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

    /// The same for levels that are likely to need the same bounds. It only guides effort, so a
    /// hash will do.
    fn likeness(&self, board: u64, level: &Level) -> u64 {
        let roster: Vec<_> = level
            .pieces
            .iter()
            .map(|piece| (piece.kind, piece.symbol, &piece.limbs))
            .collect();
        let constants: Vec<_> = self
            .winning
            .iter()
            .map(|&id| &level.constants[id])
            .collect();
        FxBuildHasher.hash_one((board, roster, constants))
    }

    /// How many levels, this one included, are likely to use its bounds.
    pub(super) fn peers(&self, level: &Level) -> usize {
        self.likenesses
            .get(&self.likeness(board_likeness(level), level))
            .copied()
            .unwrap_or(1)
    }

    /// The bounds of a plan, built now or kept from a level with the same task and goal.
    pub(super) fn bounds(
        &self,
        program: &Program,
        compiled: &Arc<Compiled>,
        plan: HeuristicPlan,
        monitor: &mut Monitor,
    ) -> Result<Arc<PatternHeuristic>, Stop> {
        let recipe = (program.formula.clone(), plan);
        let is_shared = self.peers(&program.instance.level) > 1;
        let entry = {
            let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
            let found = kept.iter().position(|other| {
                other.recipe == recipe && other.compiled.task().is_like(compiled.task())
            });
            let fresh = || {
                Arc::new(KeptBounds {
                    compiled: Arc::clone(compiled),
                    recipe,
                    bounds: Shared::default(),
                })
            };
            let entry = found.map_or_else(fresh, |index| kept.remove(index));
            if is_shared {
                kept.insert(0, Arc::clone(&entry));
                kept.truncate(KEPT_BOUNDS);
            }
            entry
        };
        let build = |monitor: &mut Monitor| {
            let (goal, plan) = &entry.recipe;
            PatternHeuristic::new(compiled.task(), goal, &program.costs, plan, monitor)
                .map(Arc::new)
        };
        self.table(&program.instance.level, &entry.bounds, monitor, build)
    }

    /// A table that a level may have in common with its peers, built now unless one of them has.
    pub(super) fn table<T: Clone>(
        &self,
        level: &Level,
        slot: &Shared<T>,
        monitor: &mut Monitor,
        build: impl FnOnce(&mut Monitor) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if self.peers(level) == 1 {
            return slot.get(|| build(monitor));
        }
        monitor.share(false, |monitor| slot.get(|| self.spend(|| build(monitor))))
    }

    /// The coordinates of some permutations from a start, built now or kept from a level whose own
    /// are the same but for their numbering.
    pub(super) fn permuting(
        &self,
        level: &Level,
        rules: Permutations,
        start: &[u16],
        monitor: &mut Monitor,
    ) -> Result<Arc<KeptPermuting>, Stop> {
        let lock = || {
            self.permutings
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let serves =
            |own: &&Arc<KeptPermuting>| own.permuting.rules == rules && own.permuting.covers(start);
        if let Some(found) = lock().iter().find(serves) {
            return Ok(Arc::clone(found));
        }
        let fresh = Arc::new(KeptPermuting {
            permuting: Permuting::new(rules, start, monitor)?,
            databases: Default::default(),
        });
        if fresh.permuting.is_whole && self.peers(level) > 1 {
            let mut kept = lock();
            kept.insert(0, Arc::clone(&fresh));
            kept.truncate(KEPT_BOUNDS);
        }
        Ok(fresh)
    }
}

fn board_likeness(level: &Level) -> u64 {
    FxBuildHasher.hash_one((level.board.size, &level.board.legend, &level.board.cells))
}
