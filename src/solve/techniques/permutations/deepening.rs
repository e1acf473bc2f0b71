//! Iterative deepening on coordinates.

use super::database::{Databases, UNSOLVABLE};
use super::permuting::{Permuting, Place, WIDTH};
use crate::search::{Cost, Ending, Progress, Searched, Stop, Watch, prefetch};
use crate::solve::audit::OVERESTIMATE;
use crate::space::Move;

const STATES_PER_CHECK: u64 = 1 << 10;
/// The highest bound, in units. It keeps the recursion shallow, and a cost from overflowing.
const DEEPEST: u32 = 127;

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
        let mut search = Deepening {
            permuting: self,
            databases,
            start,
            watch,
            progress: Progress::default(),
            path: Vec::new(),
            places: Vec::new(),
            excess: 0,
        };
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

impl Deepening<'_> {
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
            Some(estimate) => self.descend(place, estimate, left),
            None => Ok(false),
        }
    }

    /// Looks for a solution that goes on from the end of `path` for at most `left`.
    fn descend(&mut self, place: &Place, estimate: u8, left: u32) -> Result<bool, Stop> {
        if estimate == 0 && self.is_at_goal() {
            return Ok(true);
        }
        self.progress.expanded += 1;
        if self.progress.expanded.is_multiple_of(STATES_PER_CHECK) {
            self.watch.check(&self.progress)?;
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

    /// The coordinates may leave something out, so this plays the path on the whole state.
    fn is_at_goal(&self) -> bool {
        let rules = &self.permuting.rules;
        let play = |state: Vec<u16>, &step: &u8| rules.moves[usize::from(step)].apply(&state);
        rules.is_goal(&self.path.iter().fold(self.start.to_vec(), play))
    }
}
