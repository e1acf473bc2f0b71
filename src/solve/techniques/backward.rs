//! Searches from the goals to the start, in the [reversed task](Reversal).
//!
//! That is a task like any other, so it gets macro moves, heuristics and symmetries of its own. In
//! Sokoban it pulls the crates, and meets far fewer dead ends in some levels.

use super::databases;
use crate::model::state::with_width;
use crate::search::{Ending, Inspected, Searched, Stored, Watch};
use crate::solve::Quality;
use crate::solve::guided::Guided;
use crate::solve::plan::Plan;
use crate::solve::plan::{Description, Method, Run};
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::{CompiledLevel, Move, TaskGraph, Visitor, explore};
use crate::task::{Problem, Reversal};

pub(super) struct Reverse;

pub(super) struct Backward {
    pub graph: TaskGraph,
    /// The operator that each reversed one undoes.
    origins: Vec<u32>,
}

impl Technique for Reverse {
    fn name(&self) -> &'static str {
        "backward search"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::Grounded,
            Property::Whole,
            Property::FreeChoice,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        // Levels that share their databases share those that lead forwards.
        let applies = plan.level().layout().varying() > 1 && situation.levels_sharing_tables() == 1;
        applies.then(|| match situation.quality() {
            // Some solution is often found far sooner backwards.
            Quality::Any => situation.table_patience(plan) + 1,
            _ => databases::price_of_rung(1, plan, situation),
        })
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        let backward = plan.problem().and_then(|problem| Backward::new(&problem));
        Ok(backward.map_or(Improvement::None, |backward| {
            Improvement::Rival(plan.with_method(backward))
        }))
    }
}

impl Backward {
    pub fn new(problem: &Problem) -> Option<Self> {
        let Reversal {
            task,
            starts,
            goal,
            origins,
        } = Reversal::new(problem)?;
        let graph = TaskGraph::new(task, starts, goal, problem.costs);
        Some(Self { graph, origins })
    }

    /// The real moves that some reversed ones stand for, in the order of play.
    fn forwards(&self, moves: Vec<Move>) -> Vec<Move> {
        let real = |step: Move| Move {
            label: self.origins[step.label as usize],
            ..step
        };
        moves.into_iter().rev().map(real).collect()
    }
}

impl Method for Backward {
    fn search(&self, plan: &Plan, run: &mut Run) -> Searched<Move> {
        let (guidance, Run { watch, audit, .. }) = (plan.guidance(), run);
        with_width!(self.graph.words(), W => {
            let space = self.graph.view::<W>();
            let guided = Guided::new(space, guidance);
            let mut inspect = |stored: &Stored<_>, watch: &mut dyn Watch| {
                audit.stored_apart(&guided, stored, watch);
                audit.reversed(plan.level(), |state| space.single_moves(state), stored.count, watch);
            };
            let (ending, progress) = Inspected(&mut inspect).a_star(&guided, guidance.weight, *watch);
            if let Ending::Found(path) = &ending {
                audit.solution(&guided, path);
            }
            (ending.map(|path| self.forwards(space.moves(&guided.real_path(path)))), progress)
        })
    }

    fn problem<'a>(&'a self, level: &'a CompiledLevel) -> Option<Problem<'a>> {
        Some(self.graph.problem(&level.costs))
    }

    fn explore(&self, _: &CompiledLevel, visit: &mut Visitor) {
        let words = self.graph.words();
        with_width!(words, W => {
            let space = self.graph.view::<W>();
            explore(&space, words, |path| self.forwards(space.moves(path)), visit);
        });
    }

    fn is_general_search(&self) -> bool {
        true
    }

    fn describe(&self, description: &mut Description) {
        description.moves = self.graph.describe_moves();
        description.methods.push("backward search".into());
    }

    fn bytes(&self) -> usize {
        self.graph.bytes()
    }
}
