//! Iterative deepening on coordinates.
//!
//! With spare threads, the search sets small subtrees aside, and has a wave of them searched at once.
//! Their results are filed in order, so it finds and reports just what one thread would.

use super::database::{Databases, UNSOLVABLE};
use super::permuting::{Permuting, Place, WIDTH};
use crate::search::{Cost, Ending, Progress, Searched, Stop, Watch, prefetch, spread};
use crate::solve::audit::OVERESTIMATE;
use crate::space::Move;

const STATES_PER_CHECK: u64 = 1 << 10;
/// The highest bound, in units. It keeps the recursion shallow, and a cost from overflowing.
const DEEPEST: u32 = 127;

/// A search is not shared among threads until it has expanded this many states.
const SHARED_FROM: u64 = 1 << 14;
/// The subtrees of a wave for each thread, and the states that they should have on average.
const SUBTREES_A_THREAD: usize = 128;
const STATES_A_SUBTREE: std::ops::Range<u64> = 1 << 7..1 << 12;

/// What follows the end of a path, and has been set aside.
struct Subtree {
    path: Vec<u8>,
    place: Place,
    estimate: u8,
    left: u32,
    /// The states that were expanded between the subtree before and this one.
    preceded_by: u64,
}

#[derive(Default)]
struct Wave {
    /// While there are none, nothing is set aside.
    helpers: usize,
    /// A subtree is set aside if no more than this is left to spend in it.
    most_left: u32,
    subtrees: Vec<Subtree>,
    /// The states that have been expanded since the last of them.
    unfiled: u64,
}

struct Deepening<'a> {
    permuting: &'a Permuting,
    databases: &'a Databases,
    start: &'a [u16],
    watch: &'a mut dyn Watch,
    progress: Progress,
    path: Vec<u8>,
    /// The successors of the states along the path.
    places: Vec<Place>,
    /// The least by which a path that was cut off went over the bound.
    excess: u32,
    wave: Wave,
}

impl Permuting {
    /// Searches from a state that it [covers](Self::covers), whose solutions cost at least `bound`.
    pub fn search(
        &self,
        start: &[u16],
        databases: &Databases,
        bound: Cost,
        watch: &mut dyn Watch,
    ) -> Searched<Move> {
        let mut search = Deepening::new(self, databases, start, watch);
        let ending = search.run(bound.div_ceil(self.unit));
        let ending = ending.unwrap_or_else(|stop| Ending::Stopped(stop, None));
        (ending, search.progress)
    }

    /// For the audit: the coordinates follow each move from a state, and the databases are 0 if it is
    /// a goal, and fall by no more than a move costs.
    pub fn check(&self, state: &[u16], databases: &Databases) -> Result<(), &'static str> {
        const ASTRAY: &str = "the coordinates do not follow the moves";
        let estimate = |place: &Place| {
            databases
                .0
                .iter()
                .map(|database| *database.entry(place))
                .max()
                .unwrap_or(0)
        };
        let place = self.locate(state).ok_or(ASTRAY)?;
        if self.rules.is_goal(state) && estimate(&place) > 0 {
            return Err(OVERESTIMATE);
        }
        for (step, turn) in self.rules.moves.iter().enumerate() {
            let next = self.locate(&turn.apply(state)).ok_or(ASTRAY)?;
            let looked_up = self
                .coordinates
                .iter()
                .zip(place)
                .map(|(coordinate, value)| coordinate.after(value)[step]);
            if looked_up.zip(next).any(|(a, b)| a != b) {
                return Err(ASTRAY);
            } else if estimate(&place) > estimate(&next).saturating_add(self.prices[step]) {
                return Err(OVERESTIMATE);
            }
        }
        Ok(())
    }
}

impl<'a> Deepening<'a> {
    fn new(
        permuting: &'a Permuting,
        databases: &'a Databases,
        start: &'a [u16],
        watch: &'a mut dyn Watch,
    ) -> Self {
        Self {
            permuting,
            databases,
            start,
            watch,
            progress: Progress::default(),
            path: Vec::new(),
            places: Vec::new(),
            excess: u32::MAX,
            wave: Wave::default(),
        }
    }

    fn run(&mut self, mut bound: Cost) -> Result<Ending<Move>, Stop> {
        let Permuting { rules, unit, .. } = self.permuting;
        let place = self.permuting.locate(self.start).ok_or(Stop::Budget)?;
        loop {
            self.progress.bound = bound * unit;
            if bound > DEEPEST.into() {
                return Err(Stop::Budget);
            }
            self.excess = u32::MAX;
            if self.visit(&place, bound as u32)? {
                let moves = self
                    .path
                    .iter()
                    .map(|&step| &rules.moves[usize::from(step)]);
                let moves = moves.map(|turn| Move {
                    label: turn.action,
                    cost: turn.cost,
                });
                return Ok(Ending::Found(moves.collect()));
            } else if self.excess == u32::MAX {
                return Ok(Ending::Exhausted);
            }
            bound += Cost::from(self.excess);
        }
    }

    /// Whether the databases let a state be solved for at most `left`, and if so their estimate.
    #[inline(always)]
    fn estimate_within(&mut self, place: &Place, price: u32, left: u32) -> Option<u8> {
        let mut estimate = 0;
        for database in &self.databases.0 {
            estimate = estimate.max(*database.entry(place));
            if estimate == UNSOLVABLE {
                return None;
            } else if price + u32::from(estimate) > left {
                break;
            }
        }
        let total = price + u32::from(estimate);
        if total > left {
            self.excess = self.excess.min(total - left);
        }
        (total <= left).then_some(estimate)
    }

    /// Looks for a solution from the start, and leaves it in `path`.
    fn visit(&mut self, place: &Place, left: u32) -> Result<bool, Stop> {
        match self.estimate_within(place, 0, left) {
            Some(estimate) => Ok(self.descend(place, estimate, left)? || self.finish_wave()?),
            None => Ok(false),
        }
    }

    /// Looks for a solution that goes on from the end of `path` for at most `left`.
    fn descend(&mut self, place: &Place, estimate: u8, left: u32) -> Result<bool, Stop> {
        if estimate == 0 && self.is_at_goal() {
            // A solution in the wave comes before this one.
            return self.finish_wave().map(|_| true);
        } else if self.wave.helpers == 0 {
            self.count(1)?;
        } else if left <= self.wave.most_left {
            return self.set_aside(place, estimate, left);
        } else if self.wave.unfiled < STATES_PER_CHECK {
            self.wave.unfiled += 1;
        } else {
            // So little has been set aside that the subtrees should be larger.
            self.wave.most_left += 1;
            return Ok(self.finish_wave()? || self.descend(place, estimate, left)?);
        }
        let permuting = self.permuting;
        let count = permuting.prices.len();
        let allowed_successors =
            &permuting.allowed_successors[self.path.last().map_or(count, |&last| last.into())];
        let first = self.places.len();
        self.places
            .resize(first + allowed_successors.len(), [0; WIDTH]);
        let children = &mut self.places[first..];
        for (index, coordinate) in permuting.coordinates.iter().enumerate().take(WIDTH) {
            let after = &coordinate.next[usize::from(place[index]) * count..][..count];
            for (child, &step) in children.iter_mut().zip(allowed_successors) {
                child[index] = after[usize::from(step)];
            }
        }
        if let Some(largest) = self.databases.0.first() {
            children
                .iter()
                .for_each(|child| prefetch(largest.entry(child)));
        }
        for (index, &step) in (first..).zip(allowed_successors) {
            let (child, price) = (
                self.places[index],
                permuting.prices[usize::from(step)].into(),
            );
            if let Some(estimate) = self.estimate_within(&child, price, left) {
                self.path.push(step);
                if self.descend(&child, estimate, left - price)? {
                    return Ok(true);
                }
                self.path.pop();
            }
        }
        self.places.truncate(first);
        Ok(false)
    }

    /// Counts some states, and tells the watch at the same counts however many come at a time.
    #[inline(always)]
    fn count(&mut self, mut states: u64) -> Result<(), Stop> {
        loop {
            let until_check = STATES_PER_CHECK - self.progress.expanded % STATES_PER_CHECK;
            if states < until_check {
                self.progress.expanded += states;
                return Ok(());
            }
            self.progress.expanded += until_check;
            states -= until_check;
            self.watch.check(&self.progress)?;
            if self.progress.expanded >= SHARED_FROM {
                self.wave.helpers = self.watch.spare_threads();
            }
        }
    }

    fn set_aside(&mut self, &place: &Place, estimate: u8, left: u32) -> Result<bool, Stop> {
        let wave = &mut self.wave;
        wave.subtrees.push(Subtree {
            path: self.path.clone(),
            place,
            estimate,
            left,
            preceded_by: std::mem::take(&mut wave.unfiled),
        });
        let is_full = wave.subtrees.len() >= (wave.helpers + 1) * SUBTREES_A_THREAD;
        Ok(is_full && self.finish_wave()?)
    }

    /// Searches the subtrees that have been set aside, and leaves the first solution in `path`.
    fn finish_wave(&mut self) -> Result<bool, Stop> {
        let (subtrees, before) = (
            std::mem::take(&mut self.wave.subtrees),
            self.progress.expanded,
        );
        let (permuting, databases, start) = (self.permuting, self.databases, self.start);
        let search = |subtree: &Subtree, watch: &mut dyn Watch| -> Result<_, Stop> {
            let mut search = Deepening::new(permuting, databases, start, watch);
            search.path.clone_from(&subtree.path);
            let is_found = search.descend(&subtree.place, subtree.estimate, subtree.left)?;
            Ok((
                search.progress.expanded,
                search.excess,
                is_found.then_some(search.path),
            ))
        };
        for (subtree, result) in subtrees
            .iter()
            .zip(spread(&subtrees, self.wave.helpers, search))
        {
            let (expanded, excess, solution) = result?;
            self.count(subtree.preceded_by + expanded)?;
            self.excess = self.excess.min(excess);
            if let Some(solution) = solution {
                self.path = solution;
                return Ok(true);
            }
        }
        if let Some(each) = (self.progress.expanded - before).checked_div(subtrees.len() as u64) {
            let wave = &mut self.wave;
            wave.most_left += u32::from(each < STATES_A_SUBTREE.start);
            wave.most_left = wave
                .most_left
                .saturating_sub((each > STATES_A_SUBTREE.end).into());
        }
        let unfiled = std::mem::take(&mut self.wave.unfiled);
        self.count(unfiled).map(|()| false)
    }

    /// The coordinates may leave something out, so this plays the path on the whole state.
    fn is_at_goal(&self) -> bool {
        let rules = &self.permuting.rules;
        let play = |state: Vec<u16>, &step: &u8| rules.moves[usize::from(step)].apply(&state);
        rules.is_goal(&self.path.iter().fold(self.start.to_vec(), play))
    }
}
