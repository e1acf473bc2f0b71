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
    /// How many images a state has besides itself.
    images: usize,
    /// The words in a state.
    width: usize,
    runs: Vec<Run>,
}

/// Some neighbouring bits of a state.
struct Run {
    field: Field,
    /// For each value of the bits: the words that they add to each image.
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
        let mappings = symmetries(problem.task, problem.goal);
        let mut orbits = Self {
            images: mappings.len(),
            width: with_width!(layout.words(), W => W),
            runs: Vec::new(),
        };
        if mappings.is_empty() {
            return None;
        }
        for (index, variable) in layout.variables.iter().enumerate() {
            let parts = orbits.parts_of(problem, index, &mappings);
            orbits.add(variable.field, parts);
        }
        Some(orbits)
    }

    fn parts_of(&self, problem: &Problem, variable: usize, mappings: &[Mapping]) -> Vec<u64> {
        let variables = &problem.task.layout.variables;
        let stride = self.images * self.width;
        let mut parts = vec![0; (variables[variable].field.mask as usize + 1) * stride];
        for (index, mapping) in mappings.iter().enumerate() {
            let (image, codes) = &mapping[variable];
            let field = variables[*image as usize].field;
            for (code, &mapped) in codes.iter().enumerate() {
                let word = code * stride + index * self.width + usize::from(field.word);
                parts[word] = u64::from(mapped) << field.shift;
            }
        }
        parts
    }

    /// Adds a variable to the last run if it fits there, and else begins another.
    fn add(&mut self, field: Field, parts: Vec<u64>) {
        if field.mask == 0 {
            return;
        }
        let has_room = |run: &&mut Run| {
            let bits = run.field.mask.count_ones();
            run.field.word == field.word
                && u32::from(run.field.shift) + bits == u32::from(field.shift)
                && bits + field.mask.count_ones() <= RUN_BITS
        };
        let Some(run) = self.runs.last_mut().filter(has_room) else {
            return self.runs.push(Run { field, parts });
        };
        let stride = self.images * self.width;
        let mut joined = Vec::new();
        for high in parts.chunks(stride) {
            for low in run.parts.chunks(stride) {
                joined.extend(low.iter().zip(high).map(|(low, high)| low | high));
            }
        }
        run.field.mask |= field.mask << run.field.mask.count_ones();
        run.parts = joined;
    }

    /// The least of a state's images.
    #[inline]
    fn least<const W: usize>(&self, state: Packed<W>) -> Packed<W> {
        let stride = self.images * W;
        let image = |index: usize| {
            self.runs.iter().fold([0; W], |words, run| {
                let first = run.field.get(&state) as usize * stride + index * W;
                let parts = &run.parts[first..][..W];
                std::array::from_fn(|word| words[word] | parts[word])
            })
        };
        (0..self.images)
            .map(image)
            .map(Packed)
            .fold(state, Packed::min)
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
            Self::Mirrors(mirrors) => mirrors.runs.iter().map(|run| run.parts.len() * 8).sum(),
            Self::Indices(_) => 0,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Mirrors(mirrors) => format!("{}-fold symmetry", mirrors.images + 1),
            Self::Indices(families) => format!(
                "{} like indices",
                families.iter().map(Blocks::count).sum::<usize>()
            ),
        }
    }
}
