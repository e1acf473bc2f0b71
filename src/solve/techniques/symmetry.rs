//! Stores one state for each class of mirror images.
//!
//! A [symmetry](symmetries) maps operators to operators of the same cost, and
//! goals to goals. So a state and its images cost the same to solve, and a search may go on from
//! any one of them: it takes the least. The start need not be symmetric. Afterwards the path is
//! followed from the real start, by moves that lead into the same classes.
//!
//! The operators and the goal must be the whole of the rules.

use super::like_indices::Blocks;
use crate::model::state::{Field, Packed, with_width};
use crate::search::{Path, Space};
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::task::symmetry::symmetries;
use crate::task::{Mapping, Problem};

/// The most bits of neighbouring variables that are looked up together.
const RUN_BITS: u32 = 8;
/// The widest variable that is given a table.
const WIDEST_BITS: u32 = 16;

pub(super) struct Symmetry;

/// A way to pick one state of each class of states that cost the same to solve.
pub(crate) enum Orbits {
    Mirrors(Mirrors),
    Indices(Vec<Blocks>),
}

pub(crate) struct Mirrors {
    /// For each image of a state besides itself: the runs that it is made from.
    images: Vec<Vec<Run>>,
}

/// Some neighbouring bits of a state.
struct Run {
    field: Field,
    /// For each value of the bits: the words that they add to an image.
    parts: Vec<u64>,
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
        let runs_of = |mapping: &Mapping| {
            let mut runs = Vec::new();
            for (variable, (image, codes)) in layout.variables.iter().zip(mapping) {
                let (field, target) = (variable.field, layout.variables[*image as usize].field);
                let mut parts = vec![0; (field.mask as usize + 1) * width];
                for (part, &code) in parts.chunks_mut(width).zip(codes) {
                    target.write(part, code.into());
                }
                Run { field, parts }.join(&mut runs, width);
            }
            runs
        };
        let images: Vec<_> = symmetries(problem.task, problem.goal)
            .iter()
            .map(runs_of)
            .collect();
        (!images.is_empty()).then_some(Self { images })
    }

    /// The least of a state's images.
    #[inline]
    fn least<const W: usize>(&self, state: Packed<W>) -> Packed<W> {
        let image = |runs: &Vec<Run>| {
            Packed(runs.iter().fold([0; W], |words, run| {
                let parts = run.parts.as_chunks::<W>().0[run.field.get(&state) as usize];
                std::array::from_fn(|word| words[word] | parts[word])
            }))
        };
        self.images.iter().map(image).fold(state, Packed::min)
    }
}

impl Run {
    /// Becomes part of the last of `runs` if it fits there, and else follows it. A state has `width` words.
    fn join(self, runs: &mut Vec<Self>, width: usize) {
        let field = self.field;
        if field.mask == 0 {
            return;
        }
        let has_room = |run: &&mut Self| {
            let bits = run.field.mask.count_ones();
            run.field.word == field.word
                && u32::from(run.field.shift) + bits == u32::from(field.shift)
                && bits + field.mask.count_ones() <= RUN_BITS
        };
        let Some(run) = runs.last_mut().filter(has_room) else {
            return runs.push(self);
        };
        let mut joined = Vec::new();
        for high in self.parts.chunks(width) {
            for low in run.parts.chunks(width) {
                joined.extend(low.iter().zip(high).map(|(low, high)| low | high));
            }
        }
        run.field.mask |= field.mask << run.field.mask.count_ones();
        run.parts = joined;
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
            Self::Mirrors(mirrors) => mirrors
                .images
                .iter()
                .flatten()
                .map(|run| run.parts.len() * 8)
                .sum(),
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
