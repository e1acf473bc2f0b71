//! Every technique in the list, by itself and then on top of those before it, whatever its price.

use crate::model::state::with_width;
use crate::search::{Ending, Searched, Unwatched, Weight};
use crate::solve::audit::Audit;
use crate::solve::guided::Guided;
use crate::solve::plan::{Plan, Run};
use crate::solve::technique::{Context, Improvement, Obstacles, Situation, Technique};
use crate::solve::tuning::Tuning;
use crate::solve::{Options, Session, techniques};
use crate::space::tests::{Oracle, assert_optimal, result_of};
use crate::space::{CompiledLevel, Move, StateGraph};
use crate::task::Mode;

struct Bench<'a> {
    situation: Situation<'a>,
    oracle: &'a Oracle,
    /// A labelled state need not be in the evaluator's order, so only whole searches compare.
    is_labelled: bool,
    count: &'a mut dyn FnMut(&str),
}

/// Tries each technique that suits one form of a level, and counts those that were of use.
pub(crate) fn assert_sound(
    level: &CompiledLevel,
    mode: Option<Mode>,
    oracle: &Oracle,
    count: &mut dyn FnMut(&str),
) {
    let instance = &level.instance;
    // Some techniques are only for a level that shares its map, and some only for one that does not.
    for copies in if level.compiled().is_some() {
        1..3
    } else {
        1..2
    } {
        let mut session = Session::new(
            Options::default(),
            &instance.rules,
            vec![&instance.level; copies],
        );
        session.tuning = Tuning::TINY;
        let mut bench = Bench {
            situation: Situation::new(&session, instance),
            oracle,
            is_labelled: mode == Some(Mode::Labelled),
            count,
        };
        bench.situation.work = 1;
        bench.go_through(&Plan::forward(level.clone()));
    }
}

impl Bench<'_> {
    fn go_through(&mut self, bare: &Plan) {
        let is_first_pass = self.situation.levels_sharing_tables() == 1;
        let mut together = bare.clone();
        for mut technique in techniques::all(&bare.level().vm) {
            let name = technique.name();
            // The forms of a level are tried by the caller.
            if matches!(name, "tables" | "macro moves")
                || !is_first_pass && !matches!(name, "landmarks" | "jump points")
            {
                continue;
            }
            let is_built = together.is_informed() || together.guidance().orbits.is_some();
            if let Some(refined) = self.apply(&mut *technique, &together) {
                together = refined;
            }
            if is_built
                && !bare.revisits()
                && !matches!(
                    name,
                    "backward search" | "independent pieces" | "parity invariant"
                )
            {
                self.apply(&mut *technique, bare);
            }
            // What the proof cannot show may still be so.
            if name == "error proof" && !self.oracle.has_faults() {
                bare.level().rule_out_errors();
            }
        }
        if together.is_informed() || together.guidance().orbits.is_some() || !bare.is_forward() {
            match bare.revisits() {
                true => self.assert_within(1, &together),
                false => self.assert_exact(&together),
            }
            if together.is_informed() {
                self.assert_within(2, &together.with_weight(Some(Weight::at_most(2.0))));
                (self.count)("weighted");
            }
        }
    }

    /// Checks what a technique makes of a plan, and gives the plan if it is refined.
    fn apply(&mut self, technique: &mut dyn Technique, plan: &Plan) -> Option<Plan> {
        let situation = &self.situation;
        technique
            .requires()
            .iter()
            .all(|&property| situation.holds(property, plan))
            .then_some(())?;
        technique.price(plan, situation)?;
        let context = &mut Context {
            situation,
            monitor: &mut situation.session.monitor(""),
            obstacles: &mut Obstacles::default(),
        };
        let refined = match technique.apply(plan, context).ok().unwrap() {
            Improvement::Heuristic(heuristic) => Some(plan.with_heuristic(heuristic)),
            Improvement::Refinement(refined) => Some(refined),
            Improvement::Fact => {
                assert!(!self.oracle.has_faults(), "errors were ruled out");
                None
            }
            Improvement::Refuted(_) => {
                assert_eq!(self.oracle.optimum, Some(None), "it is refuted");
                None
            }
            Improvement::Rival(rival) => {
                match rival.has_level_states() {
                    true => self.assert_exact(&rival),
                    false => self.go_through(&rival),
                }
                None
            }
            Improvement::Attempt(attempt, _) => {
                self.assert_within(1, &attempt);
                None
            }
            _ => return None,
        };
        match &refined {
            Some(refined) if refined.is_forward() && refined.is_informed() => {
                self.assert_admissible(refined)
            }
            Some(refined) if refined.revisits() => self.assert_within(1, refined),
            _ => {}
        }
        if !refined
            .as_ref()
            .is_some_and(|refined| refined.is_informed() && technique.name() != "symmetry")
        {
            (self.count)(technique.name());
        }
        refined
    }

    /// No estimate is above the true cost, and every algorithm finds the optimum with them.
    fn assert_admissible(&mut self, plan: &Plan) {
        let (level, guidance) = (plan.level(), plan.guidance());
        let newest = guidance.heuristics().last().unwrap();
        let mut is_informed = false;
        for (state, &distance) in self.oracle.distances.iter().filter(|_| !self.is_labelled) {
            let mut words = vec![0; level.layout().words()];
            level
                .layout()
                .pack_words(&level.instance, state, &mut words)
                .unwrap();
            let estimate = newest.height(&words);
            assert!(
                estimate <= distance,
                "{state:?} is {distance} away, but {:?} gives {estimate}",
                newest.describe()
            );
            is_informed |= estimate > 0;
            if estimate > 0 && estimate == distance && *state == level.instance.start {
                (self.count)(&format!(
                    "exact at the start: {}",
                    newest.describe().join(", ")
                ));
            }
        }
        let parts = if is_informed {
            newest.describe()
        } else {
            Vec::new()
        };
        for part in &parts {
            (self.count)(part.split(" of").next().unwrap());
        }
        if parts
            .iter()
            .filter(|part| part.starts_with("occupancy"))
            .count()
            > 1
        {
            (self.count)("several crowds");
        }
        if guidance.heuristics().len() == 1 && guidance.orbits.is_none() {
            with_width!(level.layout().words(), W => {
                let space = StateGraph::<W>(level);
                assert_optimal(space, &Guided::new(space, guidance), self.oracle);
            });
        }
    }

    /// The search ends as the reference does, be that in an error.
    fn assert_exact(&self, plan: &Plan) {
        let level = plan.level();
        let found = match search(plan).0 {
            Ending::Found(moves) => Some(Some(result_of(
                &level.instance,
                moves.len(),
                |turn, state| level.action(moves[turn].label, state).unwrap(),
            ))),
            Ending::Exhausted => Some(None),
            _ => None,
        };
        assert_eq!(found, self.oracle.optimum);
    }

    /// The search agrees with the reference on whether there is a solution, and passes a whole audit.
    /// Its bound is true, and its moves are legal, win, and cost at most `factor` times that bound.
    fn assert_within(&mut self, factor: u64, plan: &Plan) {
        let (ending, progress) = search(plan);
        let (level, bound) = (plan.level(), progress.bound);
        match (ending, self.oracle.optimum) {
            (Ending::Exhausted, Some(None)) => {}
            (Ending::Stopped(_, None), Some(optimum)) => {
                assert!(optimum.is_none_or(|(_, least)| bound <= least));
                (self.count)("given up");
            }
            (Ending::Found(moves) | Ending::Stopped(_, Some(moves)), Some(Some((_, least)))) => {
                let action =
                    |turn: usize, state: &[_]| level.action(moves[turn].label, state).unwrap();
                let (_, cost) = result_of(&level.instance, moves.len(), action);
                assert_eq!(cost, moves.iter().map(|step| step.cost).sum::<u64>());
                assert!(
                    bound <= least && cost <= factor * bound,
                    "{cost}, {least}, {bound}"
                );
            }
            (_, optimum) => panic!("the reference finds {optimum:?}"),
        }
    }
}

fn search(plan: &Plan) -> Searched<Move> {
    let audit = &mut Audit::new(plan.is_forward());
    let searched = plan.search(&mut Run {
        watch: &mut Unwatched,
        audit,
        bound: 0,
        work: 0,
        memory_limit: 1 << 20,
    });
    assert_eq!(audit.result, Ok(()));
    searched
}
