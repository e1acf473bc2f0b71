//! The strategy for a level that runs on the VM. Its search stops now and then to look for
//! something better: permutations, a relaxation, or operators after all.

use super::Quality;
use super::audit::Audit;
use super::forward::{Look, Next};
use super::methods::permuting::Permuting;
use super::methods::{self, Guidance};
use super::prepare::Grounder;
use super::strategy::{End, Prospects, Step, Strategy};
use crate::ir::abstraction::{Permutations, Relaxer};
use crate::search::{Algorithm, Ending, Progress, Stop, Watch};
use crate::solve::heuristics::{Heuristic, RelaxedDistances};
use crate::space::Program;
use std::sync::Arc;

/// The moves that are tried before permutations are looked for. Peers share them out.
const BEFORE_PERMUTING: u64 = 1 << 16;
/// The moves that are tried before a relaxation is begun.
const BEFORE_RELAXING: u64 = 1 << 17;
/// The work that a relaxation may do for each move tried. It then takes about half as long.
const RELAXING_PER_MOVE: u64 = 3;
/// How many states breadth-first search expands in the time that A* takes for one.
const BREADTH_FIRST_LEAD: u64 = 2;

/// Something better than the search in hand.
enum Discovery {
    Permutations(Permutations),
    Relaxation(RelaxedDistances),
    Operators(Box<Program>),
}

/// What is still to be looked for, and when.
struct Scout<'a> {
    grounder: Grounder,
    prospects: Prospects,
    actions: u64,
    /// The states to expand before each look. It is `u64::MAX` if there is to be none.
    permuting_due: u64,
    relaxing_due: u64,
    /// The level, and its relaxation once that is begun.
    level: &'a Program,
    relaxer: Option<Relaxer<'a>>,
    /// The plain search that a relaxation has to outrun, if it has to.
    rival: Option<Algorithm>,
}

impl Strategy<'_, '_> {
    /// Searches on the VM. It returns only if the moves can be grounded after all and that leads to
    /// a better method, with the level in its new form.
    pub(super) fn search_ungrounded(
        &mut self,
        general: Program,
        forced: Option<Algorithm>,
    ) -> Step<(Program, Prospects)> {
        let level = Program::on(&general.vm).map_err(End::Error)?;
        let mut scout = self.scout(&level, forced);
        let grounded = self.follow(&mut scout, general, forced);
        self.grounder = scout.grounder;
        Ok((grounded?, scout.prospects))
    }

    fn scout<'a>(&mut self, level: &'a Program, forced: Option<Algorithm>) -> Scout<'a> {
        let actions = self.instance.actions.len().max(1) as u64;
        let peers = self.session.sharing.peers(&self.instance.level) as u64;
        // IDA* stores no states that could be certified.
        let may_permute = Permutations::may_suit(self.instance, level.layout())
            && matches!(forced, None | Some(Algorithm::IdaStar))
            && !self.attempts.certifies;
        let may_relax = self.instance.rules.maximize.is_none() && level.layout().varying() > 1;
        let due = |applies, moves: u64| if applies { moves / actions } else { u64::MAX };
        let is_free = forced.is_none() && self.session.options.quality == Quality::Best;
        Scout {
            grounder: std::mem::take(&mut self.grounder),
            prospects: Prospects::default(),
            actions,
            permuting_due: due(may_permute, BEFORE_PERMUTING / peers),
            relaxing_due: due(may_relax, BEFORE_RELAXING),
            level,
            relaxer: None,
            rival: is_free.then_some(self.plain),
        }
    }

    fn follow(
        &mut self,
        scout: &mut Scout,
        mut general: Program,
        forced: Option<Algorithm>,
    ) -> Step<Program> {
        let (mut guidance, mut algorithm) = (Guidance::default(), forced.unwrap_or(self.plain));
        let mut has_dead_ends = false;
        loop {
            let (count, mut found) = (scout.due(), Ok(None));
            let mut has_better = |_: &Program, look: Look, watch: &mut dyn Watch| {
                found = scout.look(look, watch);
                match found {
                    Ok(None) => Next::GoOn(scout.due()),
                    _ => Next::Switch,
                }
            };
            let result = (self.attempts).search_until(
                &mut general,
                &guidance,
                algorithm,
                count,
                &mut has_better,
            );
            self.recheck(&mut general, result, has_dead_ends)?;
            match found? {
                Some(Discovery::Operators(tabled)) => return Ok(*tabled),
                Some(Discovery::Permutations(rules)) => self.permute(&mut general, rules)?,
                Some(Discovery::Relaxation(distances)) => {
                    has_dead_ends = distances.has_dead_ends;
                    guidance.set(Heuristic::Relaxed(Arc::new(distances)));
                    guidance.weight =
                        forced.map_or(self.session.options.quality.weight(), |_| None);
                    algorithm = forced.unwrap_or(Algorithm::AStar);
                }
                // Rounding may leave a weighted search just short of what was asked for.
                None if guidance.weight.take().is_some() => {}
                None => return Err(End::Error(self.instance.internal_error("a search gave up"))),
            }
        }
    }
}

impl Scout<'_> {
    /// How many states the search expands before the next look.
    fn due(&self) -> u64 {
        let grounding = self.grounder.due(self.level);
        grounding.min(self.permuting_due).min(self.relaxing_due)
    }

    fn look(&mut self, look: Look, watch: &mut dyn Watch) -> Step<Option<Discovery>> {
        let level = self.level;
        if look.expanded > self.permuting_due {
            self.permuting_due = u64::MAX;
            let rules = Permutations::new(&level.instance, level.layout()).filter(Permuting::suits);
            return Ok(rules.map(Discovery::Permutations));
        }
        if look.expanded > self.grounder.due(level) {
            let tabled = self.grounder.ground(level, watch)?;
            let tabled = tabled.filter(|own| self.prospects.survey(own, watch));
            return Ok(tabled.map(|own| Discovery::Operators(Box::new(own))));
        }
        let distances = self.relax(look, watch).map_err(End::Stopped)?;
        Ok(distances.map(Discovery::Relaxation))
    }

    /// Takes the relaxation further, and gives its distances once they are known to be of use.
    fn relax(
        &mut self,
        look: Look,
        watch: &mut dyn Watch,
    ) -> Result<Option<RelaxedDistances>, Stop> {
        let level = self.level;
        let begin = || Relaxer::new(&level.instance, level.layout());
        let relaxer = self.relaxer.get_or_insert_with(begin);
        self.relaxing_due = look.expanded + look.expanded / 4;
        while relaxer.work() < look.expanded * self.actions * RELAXING_PER_MOVE {
            watch.check(&Progress::default())?;
            if let Some(relaxations) = relaxer.advance() {
                (self.relaxing_due, self.relaxer) = (u64::MAX, None);
                let distances = RelaxedDistances::new(&relaxations, level.layout(), &level.costs);
                return Ok(distances.filter(|own| self.outruns(own, look, watch)));
            }
        }
        Ok(None)
    }

    /// Whether A* proves a higher bound than the plain search has, in less time.
    fn outruns(&self, distances: &RelaxedDistances, look: Look, watch: &mut dyn Watch) -> bool {
        let lead = match self.rival {
            Some(Algorithm::Bfs) => BREADTH_FIRST_LEAD,
            Some(_) => 1,
            None => return true,
        };
        let mut guidance = Guidance::default();
        guidance.set(Heuristic::Relaxed(Arc::new(distances.clone())));
        let mut race = Race {
            watch,
            bound: look.last_rise.bound,
            budget: look.last_rise.expanded / lead,
        };
        let audit = &mut Audit::new(false);
        let (ending, _) =
            methods::search(self.level, &guidance, Algorithm::AStar, &mut race, audit);
        matches!(
            ending,
            Ending::Found(_) | Ending::Exhausted | Ending::Stopped(Stop::GoodEnough, _)
        )
    }
}

/// Stops a search once it has passed a bound, or has used up its states.
struct Race<'a> {
    watch: &'a mut dyn Watch,
    bound: u64,
    budget: u64,
}

impl Watch for Race<'_> {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        if progress.expanded > self.budget {
            Err(Stop::Budget)
        } else if progress.bound > self.bound {
            Err(Stop::GoodEnough)
        } else {
            self.watch.check(&Progress {
                bytes: progress.bytes,
                ..Progress::default()
            })
        }
    }
}
