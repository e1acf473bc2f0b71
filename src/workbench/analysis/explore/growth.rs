//! Fills in the graph, breadth first. Spare threads expand states ahead of time, and one thread adds
//! their moves in order, so the graph is the same at any thread count.

use super::expansion::{Batch, Labels, Numbering};
use super::{Explored, LabelId};
use crate::model::rules::Value;
use crate::search::lookahead::{Exchange, Lookahead, Worker};
use crate::search::{Progress, Stop, Watch};
use crate::space::StateGraph;
use crate::space::successors::Processor;
use petgraph::graph::{Edge, NodeIndex};

/// What the passes over a finished graph need for each state, beyond the graph itself.
const BYTES_PER_STATE: usize = 96;
/// Moves tried between two looks at the limits.
const BATCH: usize = 1 << 11;
/// The work is not shared among threads until so many states are expanded.
const SHARED_FROM: usize = 1 << 12;
/// The most batches that are expanded ahead of time, for each helper.
const BATCHES_AHEAD: usize = 16;

/// What is kept while a graph grows.
struct Growth<'a, const W: usize> {
    processor: Processor<'a>,
    numbers: Numbering<W>,
    labels: Labels,
    scores: Vec<(NodeIndex, Value)>,
    most_states: usize,
    /// Whether it ends at the depth of the nearest goal.
    is_shallow: bool,
    /// The nodes before these are given out in batches, and are in the present layer or an earlier one.
    given: usize,
    layer_end: usize,
    /// Batches that are not in use.
    spare: Vec<Batch<'a, W>>,
}

impl<'a> Explored<'a> {
    /// Fills the graph. An error names the node at which the rules fail.
    pub(super) fn expand<const W: usize>(
        &mut self,
        graph: StateGraph<W>,
        most_states: usize,
        is_shallow: bool,
    ) -> Result<(), NodeIndex> {
        let vm = &*graph.0.vm;
        let mut growth = Growth {
            processor: vm.processor(),
            numbers: Numbering::new(vm.layout.bits),
            labels: Labels::default(),
            scores: Vec::new(),
            most_states,
            is_shallow,
            given: 0,
            layer_end: 1,
            spare: Vec::new(),
        };
        growth.numbers.insert(graph.start());
        self.graph.add_node(());
        let exchange = Exchange::default();
        let hire = || -> Worker<Batch<W>> {
            let mut processor = vm.processor();
            Box::new(move |batch| batch.expand(&mut processor))
        };
        let grown = std::thread::scope(|scope| {
            self.grow(&mut growth, Lookahead::new(scope, &exchange, &hire))
        });
        self.edge_labels = growth.labels.all;
        grown?;
        let best = growth.scores.iter().map(|&(_, score)| score).max();
        let mut goals = growth.scores;
        goals.retain(|&(_, score)| self.stop.is_some() || Some(score) == best);
        self.goals = goals.into_iter().map(|(node, _)| node).collect();
        let (states, words) = (growth.numbers.into_states(), vm.layout.words());
        let all_words = states.iter().flat_map(|state| &state.0[..words]);
        self.words = all_words.copied().collect();
        Ok(())
    }

    fn grow<'b, const W: usize>(
        &mut self,
        growth: &mut Growth<'b, W>,
        mut ahead: Lookahead<Batch<'b, W>>,
    ) -> Result<(), NodeIndex>
    where
        'a: 'b,
    {
        while self.expanded < self.graph.node_count() {
            let is_past_goal = growth.is_shallow && !growth.scores.is_empty();
            if self.expanded == growth.layer_end && is_past_goal {
                break;
            } else if self.expanded == growth.layer_end {
                growth.layer_end = self.graph.node_count();
            }
            let labels = size_of_val(&growth.labels.all[..]);
            self.stop = match self.graph.node_count() > growth.most_states {
                true => Some(Stop::Budget),
                false => self.check_limits(growth.numbers.bytes() + 4 * labels).err(),
            };
            if self.stop.is_some() {
                break;
            }
            self.give_batches(growth, &mut ahead);
            let mut batch = ahead.take(&mut |batch| batch.expand(&mut growth.processor));
            // A goal has turned up since the batch was given out, so it needs no moves after all.
            if batch.is_past_goal != is_past_goal {
                batch.is_past_goal = is_past_goal;
                batch.expand(&mut growth.processor);
            }
            batch.faulty.map_or(Ok(()), Err)?;
            batch.renumber(&mut growth.labels);
            growth.scores.extend(&batch.scores);
            self.connect(&batch, &mut growth.numbers);
            growth.spare.push(batch);
        }
        Ok(())
    }

    /// Sees to it that the next batch is given out and, with spare threads, some later ones.
    fn give_batches<'b, const W: usize>(
        &self,
        growth: &mut Growth<'b, W>,
        ahead: &mut Lookahead<Batch<'b, W>>,
    ) where
        'a: 'b,
    {
        let actions = self.instance.actions.len().max(1);
        let helpers = match self.expanded >= SHARED_FROM && actions <= BATCH {
            true => self.monitor.spare_threads(),
            false => 0,
        };
        // Batches shrink near the limit on states, so there each waits for those before it.
        let room = growth.most_states - self.graph.node_count();
        let most = (helpers * BATCHES_AHEAD).min(room / BATCH).max(1);
        if ahead.outstanding() > most / 2 {
            return;
        }
        let mut batches = Vec::new();
        while ahead.outstanding() + batches.len() < most && growth.given < growth.layer_end {
            let new = || Batch::new(self.instance, growth.is_shallow);
            let mut batch = growth.spare.pop().unwrap_or_else(new);
            let size = (BATCH.min(room) / actions).max(1);
            let nodes = growth.given..growth.layer_end.min(growth.given + size);
            (batch.first, growth.given) = (nodes.start, nodes.end);
            batch.is_past_goal = growth.is_shallow && !growth.scores.is_empty();
            batch.states.clear();
            batch.states.extend(&growth.numbers.table.nodes[nodes]);
            batches.push(batch);
        }
        ahead.give(batches, helpers);
    }

    /// Adds the edges of a batch, and the nodes that they find.
    fn connect<const W: usize>(&mut self, batch: &Batch<W>, numbers: &mut Numbering<W>) {
        batch
            .moves
            .iter()
            .for_each(|(target, _)| numbers.warm(target));
        let targets: Vec<u32> = batch
            .moves
            .iter()
            .map(|(target, _)| numbers.insert(*target))
            .collect();
        while self.graph.node_count() < numbers.table.nodes.len() {
            self.graph.add_node(());
        }
        let mut first = 0;
        for &end in &batch.ends {
            // petgraph lists the newest edge first.
            for index in (first..end).rev() {
                let (source, target) = (NodeIndex::new(self.expanded), targets[index].into());
                self.graph.add_edge(source, target, batch.moves[index].1);
            }
            (first, self.expanded) = (end, self.expanded + 1);
        }
    }

    fn check_limits(&mut self, tables: usize) -> Result<(), Stop> {
        let (nodes, edges) = (self.graph.node_count(), self.graph.edge_count());
        if nodes.max(edges) > u32::MAX as usize / 2 {
            return Err(Stop::Memory);
        }
        let bytes = tables + nodes * BYTES_PER_STATE + edges * size_of::<Edge<LabelId>>();
        self.monitor.check(&Progress {
            expanded: self.expanded as u64,
            stored: nodes as u64,
            bytes,
            ..Progress::default()
        })
    }
}
