//! Stores one state for each class of mirror images.
//!
//! A [symmetry](symmetries) maps operators to operators of the same cost, and
//! goals to goals. So a state and its images cost the same to solve, and a search may go on from
//! any one of them: it takes the least. The start need not be symmetric. Afterwards the path is
//! followed from the real start, by moves that lead into the same classes.
//!
//! The operators and the goal must be the whole of the rules.

use super::like_indices::Blocks;
use crate::model::state::{Field, Packed, RunTables, with_width};
use crate::search::{Path, Space};
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::task::symmetry::symmetries;
use crate::task::{Mapping, Problem};

/// The widest variable that is given a table.
const WIDEST_BITS: u32 = 16;

pub(super) struct Symmetry;

/// A way to pick one state of each class of states that cost the same to solve.
pub(crate) enum Orbits {
    Mirrors(Mirrors),
    Indices(Vec<Blocks>),
}

pub(crate) struct Mirrors {
    /// What works out each image of a state besides itself.
    images: Vec<RunTables<u64>>,
}

impl Technique for Symmetry {
    fn name(&self) -> &'static str {
        "symmetry"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::Grounded, Property::Whole, Property::MayBeGuided]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        (plan.level().layout().varying() > 1
            && plan.is_general_search()
            && plan.guidance().orbits.is_none())
        .then(|| situation.table_patience(plan))
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        let orbits = plan
            .problem()
            .and_then(|problem| Mirrors::new(&problem).map(Orbits::Mirrors));
        Ok(orbits.map_or(Improvement::None, |orbits| {
            Improvement::Refinement(plan.with_orbits(orbits))
        }))
    }
}

impl Mirrors {
    /// Nothing if the problem has no symmetry.
    pub fn new(problem: &Problem) -> Option<Self> {
        let layout = &problem.task.layout;
        let is_wide = |field: Field| field.mask.count_ones() > WIDEST_BITS;
        if layout
            .variables
            .iter()
            .any(|variable| is_wide(variable.field))
        {
            return None;
        }
        let width = with_width!(layout.words(), W => W);
        let tables_of = |mapping: &Mapping| {
            let mut tables = RunTables::new(width);
            for (variable, (image, codes)) in layout.variables.iter().zip(mapping) {
                let target = layout.variables[*image as usize].field;
                tables.add(variable.field, |code, words| {
                    target.write(words, codes.get(code).copied().unwrap_or(0).into())
                });
            }
            tables
        };
        let images: Vec<_> = symmetries(problem.task, problem.goal)
            .iter()
            .map(tables_of)
            .collect();
        (!images.is_empty()).then_some(Self { images })
    }

    /// The least of a state's images.
    #[inline]
    fn least<const W: usize>(&self, state: Packed<W>) -> Packed<W> {
        let images = self.images.iter().map(|image| Packed(image.at(&state)));
        images.fold(state, Packed::min)
    }
}

impl Orbits {
    /// The state that stands for the class of one.
    #[inline]
    pub fn least<const W: usize>(&self, mut state: Packed<W>) -> Packed<W> {
        match self {
            Self::Mirrors(mirrors) => return mirrors.least(state),
            Self::Indices(families) => families.iter().for_each(|blocks| blocks.sort(&mut state.0)),
        }
        state
    }

    /// The real path that a path of least images stands for. Its first state must be real.
    pub fn unfold<const W: usize>(
        &self,
        space: &impl Space<Node = Packed<W>>,
        mut path: Path<Packed<W>>,
    ) -> Path<Packed<W>> {
        let mut scratch = space.scratch();
        let mut edges = Vec::new();
        for next in 1..path.len() {
            edges.clear();
            // An error here leaves a path that the replay will refuse.
            let _ = space.expand(path[next - 1], &mut scratch, &mut edges);
            edges.retain(|edge| self.least(edge.target) == path[next]);
            if let Some(cheapest) = edges.iter().min_by_key(|edge| edge.cost) {
                path[next] = cheapest.target;
            }
        }
        path
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Mirrors(mirrors) => mirrors.images.iter().map(RunTables::bytes).sum(),
            Self::Indices(_) => 0,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Mirrors(mirrors) => format!("{}-fold symmetry", mirrors.images.len() + 1),
            Self::Indices(families) => format!(
                "{} like indices",
                families.iter().map(Blocks::count).sum::<usize>()
            ),
        }
    }
}
