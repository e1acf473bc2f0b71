//! A space of packed states, searched with heuristics and with one state for each class of
//! mirror images.
//!
//! The greatest of several admissible heuristics is admissible.

use super::finding::Effort;
use super::techniques::Orbits;
use crate::model::state::Packed;
use crate::search::{Cost, Edge, Fault, Path, Space, Weight};
use std::any::Any;
use std::slice::ChunksExact;
use std::sync::Arc;

/// A lower bound on the cost from a state to a goal. A state is given as its words.
pub(crate) trait Heuristic: Any + Send + Sync {
    /// Nothing for a dead end, from which no goal can be reached.
    fn estimate(&self, state: &[u64]) -> Option<Cost>;

    /// Raises the estimate of each state to this heuristic's. A known dead end need not be asked about.
    fn raise(&self, states: ChunksExact<u64>, estimates: &mut [Option<Cost>]) {
        for (estimate, state) in estimates.iter_mut().zip(states) {
            *estimate = estimate.and_then(|known| Some(known.max(self.estimate(state)?)));
        }
    }

    /// A number to steer by. It may be lower than the estimate, if it then falls more evenly on the way
    /// to a goal.
    fn guess(&self, state: &[u64]) -> Option<Cost> {
        self.estimate(state)
    }

    /// Sets, in the words of a state, some bits of which any one makes it a dead end.
    fn mark_fatal_bits(&self, _words: &mut [u64]) {}

    /// About the effort of one estimate.
    fn effort(&self) -> Effort {
        100
    }

    /// Whether it rests on the author's word.
    fn is_stated(&self) -> bool {
        false
    }

    /// A few words on each of its parts, for `--stats`.
    fn describe(&self) -> Vec<String>;

    fn bytes(&self) -> usize;
}

/// What a search knows of a level besides its moves.
#[derive(Clone, Default)]
pub(crate) struct Guidance {
    /// The oldest first.
    pub(super) heuristics: Vec<Arc<dyn Heuristic>>,
    pub orbits: Option<Arc<Orbits>>,
    /// If there is one, A* finds a solution sooner, but does not prove it best.
    pub weight: Option<Weight>,
}

impl dyn Heuristic {
    pub fn is<H: Heuristic>(&self) -> bool {
        (self as &dyn Any).is::<H>()
    }

    /// Its estimate, with a dead end as the highest.
    pub fn height(&self, state: &[u64]) -> Cost {
        self.estimate(state).unwrap_or(Cost::MAX)
    }
}

impl Guidance {
    /// Adds a heuristic, in place of any other of its type.
    pub(super) fn add(&mut self, heuristic: Arc<dyn Heuristic>) {
        let sort = |heuristic: &Arc<dyn Heuristic>| (&**heuristic as &dyn Any).type_id();
        self.heuristics.retain(|old| sort(old) != sort(&heuristic));
        self.heuristics.push(heuristic);
    }

    pub fn heuristics(&self) -> &[Arc<dyn Heuristic>] {
        &self.heuristics
    }

    pub fn heuristic<H: Heuristic>(&self) -> Option<&H> {
        let mut heuristics = self.heuristics.iter();
        heuristics.find_map(|heuristic| (&**heuristic as &dyn Any).downcast_ref())
    }

    /// Appends the greatest estimate of each state. The newest heuristic is asked first, as it is
    /// likely to spare the others the most dead ends.
    #[inline]
    pub fn estimate(&self, states: ChunksExact<u64>, estimates: &mut Vec<Option<Cost>>) {
        let first = estimates.len();
        estimates.resize(first + states.len(), Some(0));
        for heuristic in self.heuristics.iter().rev() {
            heuristic.raise(states.clone(), &mut estimates[first..]);
        }
    }

    pub fn effort(&self) -> Effort {
        self.heuristics
            .iter()
            .map(|heuristic| heuristic.effort())
            .sum()
    }

    pub fn estimate_one(&self, state: &[u64]) -> Option<Cost> {
        self.greatest(|heuristic| heuristic.estimate(state))
    }

    pub fn guess(&self, state: &[u64]) -> Option<Cost> {
        self.greatest(|heuristic| heuristic.guess(state))
    }

    fn greatest(&self, read: impl Fn(&dyn Heuristic) -> Option<Cost>) -> Option<Cost> {
        let mut heuristics = self.heuristics.iter().rev();
        heuristics.try_fold(0, |most: Cost, heuristic| {
            Some(most.max(read(&**heuristic)?))
        })
    }

    pub fn bytes(&self) -> usize {
        let orbits = self.orbits.iter().map(|orbits| orbits.bytes());
        orbits
            .chain(self.heuristics.iter().map(|heuristic| heuristic.bytes()))
            .sum()
    }
}

pub(crate) struct Guided<'g, S: Space> {
    pub space: S,
    pub guidance: &'g Guidance,
    /// Those that [its heuristics](Heuristic::mark_fatal_bits) know.
    fatal_bits: S::Node,
}

impl<'g, const W: usize, S: Space<Node = Packed<W>>> Guided<'g, S> {
    pub fn new(space: S, guidance: &'g Guidance) -> Self {
        let mut fatal_bits = Packed([0; W]);
        for heuristic in &guidance.heuristics {
            heuristic.mark_fatal_bits(&mut fatal_bits.0);
        }
        Self {
            space,
            guidance,
            fatal_bits,
        }
    }

    /// The path in the inner space that one of this space stands for.
    pub fn real_path(&self, path: Path<Packed<W>>) -> Path<Packed<W>> {
        match &self.guidance.orbits {
            Some(orbits) => orbits.unfold(&self.space, path),
            None => path,
        }
    }
}

pub(crate) struct Scratch<'a, S: Space + 'a> {
    inner: S::Scratch<'a>,
    /// The states that are being estimated, one after another.
    words: Vec<u64>,
}

impl<const W: usize, S: Space<Node = Packed<W>>> Space for Guided<'_, S> {
    type Node = Packed<W>;
    type Scratch<'a>
        = Scratch<'a, S>
    where
        Self: 'a;

    fn scratch(&self) -> Scratch<'_, S> {
        Scratch {
            inner: self.space.scratch(),
            words: Vec::new(),
        }
    }

    fn start(&self) -> Packed<W> {
        self.space.start()
    }

    #[inline]
    fn score<'a>(
        &'a self,
        state: Packed<W>,
        scratch: &mut Scratch<'a, S>,
    ) -> Result<Option<i64>, Fault> {
        self.space.score(state, &mut scratch.inner)
    }

    #[inline(always)]
    fn expand<'a>(
        &'a self,
        state: Packed<W>,
        scratch: &mut Scratch<'a, S>,
        edges: &mut Vec<Edge<Packed<W>>>,
    ) -> Result<(), Fault> {
        let first = edges.len();
        self.space.expand(state, &mut scratch.inner, edges)?;
        if let Some(orbits) = &self.guidance.orbits {
            for edge in &mut edges[first..] {
                edge.target = orbits.least(edge.target);
            }
        }
        Ok(())
    }

    fn starts(&self) -> Vec<Packed<W>> {
        self.space.starts()
    }

    fn ranks_goals(&self) -> bool {
        self.space.ranks_goals()
    }

    #[inline]
    fn heuristic<'a>(
        &'a self,
        states: impl Iterator<Item = Packed<W>> + Clone,
        scratch: &mut Scratch<'a, S>,
        estimates: &mut Vec<Option<Cost>>,
    ) {
        scratch.words.clear();
        states.for_each(|state| scratch.words.extend_from_slice(&state.0));
        self.guidance
            .estimate(scratch.words.chunks_exact(W), estimates);
    }

    #[inline(always)]
    fn is_plainly_dead(&self, state: Packed<W>) -> bool {
        let words = state.0.iter().zip(&self.fatal_bits.0);
        words.fold(0, |bits, (word, fatal)| bits | word & fatal) != 0
    }

    fn top_score(&self) -> i64 {
        self.space.top_score()
    }

    fn may_fault(&self) -> bool {
        self.space.may_fault()
    }

    fn overflow_bits(&self) -> Cost {
        self.space.overflow_bits()
    }

    fn dense_size(&self) -> Option<usize> {
        self.space.dense_size()
    }

    #[inline(always)]
    fn number(&self, state: Packed<W>) -> u32 {
        self.space.number(state)
    }

    fn numbered(&self, number: u32) -> Packed<W> {
        self.space.numbered(number)
    }
}
