//! A space of packed states, searched with heuristics and with one state for each class of
//! mirror images.
//!
//! The greatest of several admissible heuristics is admissible.

use super::Orbits;
use crate::model::state::Packed;
use crate::search::{Cost, Edge, Fault, Path, Space, Weight};
use crate::solve::heuristics::{Heuristic, Lookups, Problem};
use petgraph::visit::IntoEdgeReferences;
use std::sync::Arc;

/// What a search knows of a level besides its moves.
#[derive(Clone, Default)]
pub(crate) struct Guidance {
    pub heuristics: Vec<Heuristic>,
    pub orbits: Option<Arc<Orbits>>,
    /// If there is one, A* finds a solution sooner, but does not prove it best.
    pub weight: Option<Weight>,
}

impl Guidance {
    /// Adds a heuristic, in place of any other of its sort.
    pub fn set(&mut self, heuristic: Heuristic) {
        let sort = std::mem::discriminant(&heuristic);
        let is_same_sort = |old: &&mut Heuristic| std::mem::discriminant(*old) == sort;
        match self.heuristics.iter_mut().find(is_same_sort) {
            Some(old) => *old = heuristic,
            None => self.heuristics.push(heuristic),
        }
    }

    /// Whether a heuristic is higher at the start than all of these are.
    pub fn is_outdone_by(&self, heuristic: &Heuristic, problem: &Problem) -> bool {
        let at_start = |own: &Heuristic| own.at_start(problem).unwrap_or(Cost::MAX);
        self.heuristics.iter().map(at_start).max() < Some(at_start(heuristic))
    }

    /// Drops the heuristics that the pattern databases have overtaken at the start. Matching is
    /// kept if it only ties, as it gains once pieces compete for homes.
    pub fn drop_weaker(&mut self, problem: &Problem) {
        let at_start = |own: &Heuristic| own.at_start(problem).unwrap_or(Cost::MAX);
        let is_databases = |own: &&Heuristic| matches!(own, Heuristic::Databases(_));
        let databases = self.heuristics.iter().find(is_databases).map(at_start);
        self.heuristics.retain(|own| match own {
            Heuristic::Atomic(_) => Some(at_start(own)) > databases,
            Heuristic::Matching(_) => Some(at_start(own)) >= databases,
            _ => true,
        });
        // Matching is slow, so it comes last and is spared the dead ends that the others find.
        self.heuristics
            .sort_by_key(|own| matches!(own, Heuristic::Matching(_)));
    }

    pub fn bytes(&self) -> usize {
        let orbits = self.orbits.iter().map(|orbits| orbits.bytes());
        orbits
            .chain(self.heuristics.iter().map(Heuristic::bytes))
            .sum()
    }

    pub fn describe(&self) -> Vec<String> {
        let heuristics = self.heuristics.iter();
        heuristics.flat_map(Heuristic::describe).collect()
    }
}

pub(crate) struct Guided<'g, S> {
    pub space: S,
    pub guidance: &'g Guidance,
}

impl<const W: usize, S: Space<Node = Packed<W>>> Guided<'_, S> {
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
    lookups: Lookups<'a>,
}

impl<const W: usize, S: Space<Node = Packed<W>>> Space for Guided<'_, S> {
    type Node = Packed<W>;
    type Graph = S::Graph;
    type Scratch<'a>
        = Scratch<'a, S>
    where
        Self: 'a;

    fn graph(&self) -> S::Graph {
        self.space.graph()
    }

    fn cost(&self, edge: <S::Graph as IntoEdgeReferences>::EdgeRef) -> Cost {
        self.space.cost(edge)
    }

    fn scratch(&self) -> Scratch<'_, S> {
        Scratch {
            inner: self.space.scratch(),
            lookups: Lookups::default(),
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
        let first = estimates.len();
        estimates.extend(states.clone().map(|_| Some(0)));
        for heuristic in &self.guidance.heuristics {
            let own = &mut estimates[first..];
            heuristic.raise(states.clone(), &mut scratch.lookups, own);
        }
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
