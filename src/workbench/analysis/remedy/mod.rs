//! What would change the verdict on an unsolvable level: a few rules or walls to take away.
//!
//! Sets are tried in order of size. Of each size, the first are those that add to a smaller set
//! something that still refuses a move without it. That reaches the second of two walls in a row,
//! but it proves nothing of the other sets: a wall also stops a slide, and a `require` may only
//! cancel a `try`, with no move refused. So all the other sets of that size follow, if the budget
//! allows, and only then is the size ruled out.
//!
//! The budget is a count of states, so the result is the same on every run that no limit stops.

mod removable;
mod trial;

pub(crate) use removable::Removable;

use super::diagnosis::Limits;
use super::sweep::{self, Sweep};
use crate::diagnostic::Span;
use crate::reference::{Instance, Replay};
use crate::search::Stop;
use removable::Catalogue;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use trial::{Finding, Lead, Trials};

/// The most members of a set.
const LARGEST_SET: usize = 3;
/// One trial may expand this many times the states that proved the level unsolvable, and the budget
/// pays for at least so many such trials.
const GROWTH: u64 = 4;
const LONG_TRIALS: u64 = 4;
/// One trial may always expand this fraction of the budget, and as much is kept for each larger size.
const SHARE: u64 = 8;

/// What the search for a remedy found, and how far it went.
#[derive(Default)]
pub(crate) struct Prospect {
    pub remedy: Option<Remedy>,
    /// Whether only walls were taken away.
    pub keeps_rules: bool,
    /// How many sets were tried, and the size of the largest.
    pub tried: usize,
    pub largest: usize,
    /// How many of those were too hard to decide.
    pub undecided: usize,
    /// Every set with at most this many members is proved not to help.
    pub ruled_out: usize,
    /// Whether that is every set there is.
    pub is_exhaustive: bool,
    /// Each rule without which play meets an error, and the message of that error.
    pub faults: Vec<(Span, String)>,
    /// The limit of time or memory, or the interrupt, that ended the search.
    pub stop: Option<Stop>,
}

/// A set without which the level can be solved.
pub(crate) struct Remedy {
    pub without: Vec<Removable>,
    /// The tile that takes the place of each wall cell.
    pub floor: Option<usize>,
    pub solution: Replay,
    /// Whether the solution is proved to be a best one.
    pub is_best: bool,
}

impl Prospect {
    /// Whether there is a remedy, and every smaller set is proved not to help.
    pub fn is_smallest(&self) -> bool {
        let remedy = self.remedy.as_ref();
        remedy.is_some_and(|remedy| remedy.without.len() <= self.ruled_out + 1)
    }
}

/// `sweep` is of the level as it is, and `effort` is the states that the solver expanded on it.
pub(super) fn seek(
    instance: &Instance,
    sweep: &Sweep,
    effort: u64,
    keeps_rules: bool,
    limits: &mut Limits,
) -> Prospect {
    let catalogue = Catalogue::new(instance, keeps_rules);
    let usual = sweep::affordable_states(instance) as u64;
    let states_each = effort.saturating_mul(GROWTH).min(2 * usual);
    let budget = usual.max(states_each * LONG_TRIALS);
    let mut search = Search {
        trials: Trials {
            catalogue: &catalogue,
            limits,
            budget,
            spent: 0,
        },
        states_each: states_each.max(budget / SHARE),
        least_cost: trial::least_cost(instance, sweep.states),
        refusing: catalogue.refusing(instance, sweep),
        removables: catalogue.all().count(),
        tried: FxHashSet::default(),
        leads: vec![(Vec::new(), Lead::default())],
        undecided: Vec::new(),
        covered: 0,
        prospect: Prospect {
            keeps_rules,
            ..Prospect::default()
        },
    };
    match search.run() {
        Ok(()) => {}
        Err(Ending::Found(remedy)) => search.prospect.remedy = Some(*remedy),
        Err(Ending::Stopped(stop)) => search.prospect.stop = Some(stop),
    }
    search.conclude()
}

/// Some removables, in order.
type Set = Vec<Removable>;

/// Why the search ends early.
enum Ending {
    Found(Box<Remedy>),
    Stopped(Stop),
}

struct Search<'a, 'l> {
    trials: Trials<'a, 'l>,
    /// The states that the solver may expand in the first trial of a set.
    states_each: u64,
    /// About the least that a trial costs.
    least_cost: u64,
    /// What refuses moves in the level as it is.
    refusing: Vec<Removable>,
    /// How many removables the level has, whether or not they refuse any.
    removables: usize,
    tried: FxHashSet<Set>,
    /// The sets of the latest size that larger ones are to be made from.
    leads: Vec<(Set, Lead)>,
    undecided: Vec<Set>,
    /// Every set with at most this many members has been tried.
    covered: usize,
    prospect: Prospect,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<(), Ending> {
        for size in 1..=LARGEST_SET.min(self.removables) {
            self.extend_leads(size)?;
            if self.covered == size - 1 && self.can_afford_all(size) {
                let all: Vec<Removable> = self.trials.catalogue.all().collect();
                if self.try_all(&all, &mut Vec::new(), size)? {
                    self.covered = size;
                }
            }
        }
        self.retry_undecided()
    }

    /// Tries each lead with one more thing that refuses a move. Sets with fewer walls come first;
    /// then those whose last member refuses moves only once the others are gone; then those whose
    /// lead opened up the most states.
    fn extend_leads(&mut self, size: usize) -> Result<(), Ending> {
        let mut leads = std::mem::take(&mut self.leads);
        leads.sort_by_key(|(_, lead)| Reverse(lead.states));
        let refusing = self.refusing.clone();
        let known: FxHashSet<Removable> = refusing.iter().copied().collect();
        for (_, lead) in &mut leads {
            lead.refusing.retain(|removable| !known.contains(removable));
        }
        let reserve = self.trials.budget / SHARE * (LARGEST_SET - size) as u64;
        for walls in 0..=size {
            let revealed = leads.iter().map(|(set, lead)| (set, &lead.refusing));
            let others = leads.iter().map(|(set, _)| (set, &refusing));
            for (set, additions) in revealed.chain(others) {
                for larger in extensions(set, additions, walls) {
                    if self.trials.left() <= reserve {
                        return Ok(());
                    }
                    self.try_set(larger)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the untried sets of a size would take at most half of what is left.
    fn can_afford_all(&self, size: usize) -> bool {
        let choose = |ways: u128, taken| ways * (self.removables as u128 - taken) / (taken + 1);
        let sets = (0..size as u128).fold(1, choose);
        let tried = self.tried.iter().filter(|set| set.len() == size).count();
        sets.saturating_sub(tried as u128) * u128::from(self.least_cost)
            <= u128::from(self.trials.left() / 2)
    }

    /// Tries each way to fill `chosen` up to `size` from `rest`. Says whether the budget lasted.
    fn try_all(
        &mut self,
        rest: &[Removable],
        chosen: &mut Set,
        size: usize,
    ) -> Result<bool, Ending> {
        if chosen.len() == size {
            if self.trials.left() > 0 {
                self.try_set(chosen.clone())?;
            }
            return Ok(self.tried.contains(chosen));
        }
        for (index, &next) in rest.iter().enumerate() {
            chosen.push(next);
            if !self.try_all(&rest[index + 1..], chosen, size)? {
                return Ok(false);
            }
            chosen.pop();
        }
        Ok(true)
    }

    fn try_set(&mut self, set: Set) -> Result<(), Ending> {
        if self.tried.contains(&set) {
            return Ok(());
        }
        let finding = self.trials.run(&set, self.states_each);
        let finding = finding.map_err(Ending::Stopped)?;
        self.tried.insert(set.clone());
        self.record(set, finding)
    }

    /// Gives what is left of the budget to the sets that needed more than their share.
    fn retry_undecided(&mut self) -> Result<(), Ending> {
        for set in self.undecided.clone() {
            if self.trials.left() <= self.states_each {
                break;
            }
            let finding = self.trials.run(&set, self.trials.left());
            let finding = finding.map_err(Ending::Stopped)?;
            self.undecided.retain(|other| *other != set);
            self.record(set, finding)?;
        }
        Ok(())
    }

    fn record(&mut self, set: Set, finding: Finding) -> Result<(), Ending> {
        match finding {
            Finding::Solvable { solution, is_best } => {
                return Err(Ending::Found(Box::new(Remedy {
                    without: set,
                    floor: self.trials.catalogue.floor,
                    solution,
                    is_best,
                })));
            }
            Finding::Unsolvable(lead) => self.leads.push((set, lead)),
            Finding::Undecided(lead) => {
                self.undecided.push(set.clone());
                self.leads.push((set, lead));
            }
            Finding::Faulty(error) => {
                if let [Removable::Rule(span)] = set[..] {
                    self.prospect.faults.push((span, error.message.clone()));
                }
            }
        }
        Ok(())
    }

    fn conclude(self) -> Prospect {
        let below_undecided = self.undecided.iter().map(|set| set.len() - 1);
        let ruled_out = below_undecided.fold(self.covered, usize::min);
        Prospect {
            tried: self.tried.len(),
            largest: self.tried.iter().map(Vec::len).max().unwrap_or(0),
            undecided: self.undecided.len(),
            ruled_out,
            is_exhaustive: ruled_out == self.removables,
            ..self.prospect
        }
    }
}

/// Each set that is `set` and one of `additions`, and has exactly so many walls.
fn extensions(
    set: &[Removable],
    additions: &[Removable],
    walls: usize,
) -> impl Iterator<Item = Set> {
    let set_walls = set.iter().filter(|member| member.is_wall()).count();
    let fitting = (additions.iter())
        .filter(move |addition| set_walls + usize::from(addition.is_wall()) == walls);
    fitting.filter_map(move |&addition| {
        let place = set.binary_search(&addition).err()?;
        let mut larger = set.to_vec();
        larger.insert(place, addition);
        Some(larger)
    })
}
