//! A space of packed states, with the width of those hidden.

use crate::model::state::Packed;
use crate::search::finding::{Explorer, Successors, Way};
use crate::search::{Cost, Edge, Fault, Space};

/// A single move, by its label: in a task, the number of its operator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub label: u32,
    pub cost: Cost,
}

impl<N> From<&Edge<N>> for Move {
    fn from(edge: &Edge<N>) -> Self {
        Self {
            label: edge.label,
            cost: edge.cost,
        }
    }
}

/// Is lent a graph, and a function that gives the moves along a path of its nodes.
pub(crate) type Visitor<'v> = dyn FnMut(&mut dyn Explorer, &dyn Fn(&Way) -> Vec<Move>) + 'v;

struct Unpacked<'a, S: Space + 'a> {
    space: &'a S,
    /// The words of a state that are in use.
    words: usize,
    scratch: S::Scratch<'a>,
    edges: Vec<Edge<S::Node>>,
}

pub(crate) fn explore<const W: usize>(
    space: &impl Space<Node = Packed<W>>,
    words: usize,
    spell_out: impl Fn(&[Packed<W>]) -> Vec<Move>,
    visit: &mut Visitor,
) {
    let mut explorer = Unpacked {
        space,
        words,
        scratch: space.scratch(),
        edges: Vec::new(),
    };
    visit(&mut explorer, &|way| {
        let path: Vec<_> = way.iter().map(|state| Packed::from_words(state)).collect();
        spell_out(&path)
    });
}

impl<const W: usize, S: Space<Node = Packed<W>>> Explorer for Unpacked<'_, S> {
    fn starts(&self) -> Vec<Vec<u64>> {
        let starts = self.space.starts().into_iter();
        starts.map(|start| start.0[..self.words].to_vec()).collect()
    }

    fn expand(&mut self, state: &[u64], successors: &mut Successors) -> Result<(), Fault> {
        self.edges.clear();
        successors.clear();
        self.space.expand(
            Packed::from_words(state),
            &mut self.scratch,
            &mut self.edges,
        )?;
        for edge in &self.edges {
            successors.words.extend(&edge.target.0[..self.words]);
            successors.costs.push(edge.cost);
            successors.labels.push(edge.label);
        }
        Ok(())
    }

    fn score(&mut self, state: &[u64]) -> Result<Option<i64>, Fault> {
        self.space
            .score(Packed::from_words(state), &mut self.scratch)
    }
}
