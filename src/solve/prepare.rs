//! Chooses the form of a level's moves: the quickest that is worth its cost.

use super::sharing::Family;
use super::strategy::{End, Step, Strategy};
use crate::graph::{Compiled, Program};
use crate::ground::{Failure, Form, Mode};
use crate::reference::{Instance, State};
use crate::search::{Algorithm, Stop, Watch};
use std::sync::Arc;

/// One try at grounding the moves.
struct Grounding {
    /// The moves that may be interpreted first.
    moves_before: u64,
    work: usize,
}

const GROUNDINGS: [Grounding; 3] = [
    Grounding {
        moves_before: 0,
        work: 1 << 15,
    },
    Grounding {
        moves_before: 1 << 19,
        work: 1 << 19,
    },
    Grounding {
        moves_before: 1 << 24,
        work: 1 << 22,
    },
];
/// The work allowed for grounding a family's moves: for each member, and in all.
const FAMILY_WORK_EACH: usize = 1 << 16;
const FAMILY_WORK: usize = 10 << 20;
/// A board with more cells is tried with one table for every cell, if the state is little more
/// than where the piece is.
const LARGE_BOARD: usize = 10_000;
/// A board with more cells is tried with one table for every cell, whatever the state holds.
const HUGE_BOARD: usize = 1_000_000;

impl Strategy<'_, '_> {
    /// The quickest form of the moves that is worth its cost. The interpreter may decide first.
    pub(super) fn prepare(&mut self, algorithm: Algorithm) -> Step<Program> {
        let instance = self.instance;
        if let Some(family) = self.session.sharing.family(&instance.level)
            && let Some(program) = self.with_family(family).map_err(End::Stopped)?
        {
            return Ok(program);
        }
        let mut interpreted = Program::interpreted(instance).map_err(End::Error)?;
        let volume = instance.board().volume();
        let is_mostly_place = interpreted.layout().bits <= volume.max(1).ilog2() as usize + 10;
        if (volume > HUGE_BOARD || volume > LARGE_BOARD && is_mostly_place)
            && let Some(program) = Program::local(instance, self.attempts.watch())
            // Its gaps may be everywhere, so it must not take the place of tables that could be built.
            && (!program.has_gaps() || volume > HUGE_BOARD || interpreted.layout().varying() < 2)
        {
            return Ok(program);
        }
        // With one variable, each operator would serve just one state.
        if interpreted.layout().varying() < 2 {
            return Ok(interpreted);
        }
        for Grounding { moves_before, work } in GROUNDINGS {
            self.attempts.search(
                &mut interpreted,
                algorithm,
                moves_before / instance.actions.len().max(1) as u64,
            )?;
            match self.compile(std::slice::from_ref(&instance.start), work) {
                Ok(compiled) => {
                    return Ok(Program::tabled(
                        instance,
                        Arc::new(compiled),
                        self.attempts.watch(),
                    ));
                }
                Err(Failure::TooLarge) => {}
                Err(Failure::Unsupported | Failure::Stopped(Stop::Memory)) => break,
                Err(Failure::Stopped(stop)) => return Err(End::Stopped(stop)),
            }
        }
        Ok(interpreted)
    }

    fn compile(&mut self, starts: &[State], budget: usize) -> Result<Compiled, Failure> {
        let instance = self.instance;
        let forms = [false, true].map(|defers_never| {
            [Mode::Occupancy, Mode::Sorted].map(|mode| Form { mode, defers_never })
        });
        let mut failure = Failure::Unsupported;
        for form in forms
            .into_iter()
            .flatten()
            .filter(|form| form.suits(instance))
        {
            match Compiled::new(instance, starts, form, budget, self.attempts.watch()) {
                Err(Failure::Unsupported) => {}
                Err(Failure::TooLarge) => failure = Failure::TooLarge,
                result => return result,
            }
        }
        Err(failure)
    }

    fn with_family(&mut self, family: &Family) -> Result<Option<Program>, Stop> {
        let rules = &self.instance.rules;
        let compiled = family.compiled.get(|| {
            let instances = family
                .levels
                .iter()
                .filter_map(|level| Instance::new(Arc::clone(rules), level.clone()).ok());
            let starts: Vec<State> = instances.map(|instance| instance.start).collect();
            match self.compile(&starts, (starts.len() * FAMILY_WORK_EACH).min(FAMILY_WORK)) {
                Err(Failure::Stopped(stop)) if !self.attempts.is_own_shortage(stop) => Err(stop),
                result => Ok(result.ok().map(Arc::new)),
            }
        })?;
        // A level may have been given another start since it was read.
        let Some(compiled) = compiled.filter(|compiled| compiled.covers(self.instance)) else {
            return Ok(None);
        };
        let watch = self.attempts.watch();
        Ok(Some(Program::tabled(self.instance, compiled, watch)))
    }
}

/// Interchangeable walkers can have macro moves if they keep their numbers and never meet.
pub(super) fn with_separate_walkers(
    instance: &Arc<Instance>,
    watch: &mut dyn Watch,
) -> Option<Program> {
    let form = Form::from(Mode::Labelled);
    if !form.suits(instance) {
        return None;
    }
    let starts = std::slice::from_ref(&instance.start);
    let compiled = Compiled::new(instance, starts, form, GROUNDINGS[1].work, watch).ok()?;
    let mut program = Program::tabled(instance, Arc::new(compiled), watch);
    (program.has_separate_pieces() && program.collapse()).then_some(program)
}
