//! What building the whole graph needs on the way: the moves of a batch of states, and numbers for
//! states and for the labels of edges.

use super::{EdgeLabel, LabelId};
use crate::ir::Trace;
use crate::model::rules::Value;
use crate::model::state::Packed;
use crate::reference::Instance;
use crate::search::{Table, prefetch};
use crate::space::successors::{Event, Processor, Turn};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

/// States of at most so many bits are numbered in a flat table, once there are so many of them.
const DENSE_BITS: usize = 22;
const DENSE_STATES: usize = 1 << 12;

/// Expands several states at once, so that the cache misses of filing their moves overlap.
pub(super) struct Batch<'a, const W: usize> {
    processor: Processor<'a>,
    /// Whether play ends at the first goal that is met at all, and whether it ends at each goal.
    is_shallow: bool,
    stops_at_goals: bool,
    /// The goals of this batch and of all before it.
    pub scores: Vec<(NodeIndex, Value)>,
    pub moves: Vec<(Packed<W>, LabelId)>,
    /// For each state, where its moves end.
    pub ends: Vec<usize>,
}

impl<'a, const W: usize> Batch<'a, W> {
    pub fn new(processor: Processor<'a>, instance: &Instance, is_shallow: bool) -> Self {
        Self {
            processor,
            is_shallow,
            stops_at_goals: instance.rules.maximize.is_none(),
            scores: Vec::new(),
            moves: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// `first` is the node of the first state. An error names the node at which the rules fail.
    pub fn expand(
        &mut self,
        first: usize,
        states: &[Packed<W>],
        register: &mut Register,
    ) -> Result<(), NodeIndex> {
        self.moves.clear();
        self.ends.clear();
        for (node, state) in (first..).map(NodeIndex::new).zip(states) {
            let score = self.processor.score(&state.0).map_err(|_| node)?;
            self.scores.extend(score.map(|score| (node, score)));
            let is_over = self.is_shallow && !self.scores.is_empty()
                || self.stops_at_goals && score.is_some();
            if !is_over {
                let note = |turn: Result<Turn<W>, _>| {
                    if let Ok(turn) = turn {
                        self.moves.push((turn.target, register.identify(&turn)));
                    }
                };
                self.processor
                    .each_turn(state, Trace::Events, note)
                    .map_err(|_| node)?;
            }
            self.ends.push(self.moves.len());
        }
        Ok(())
    }
}

/// Numbers states in the order in which they turn up.
pub(super) struct Numbering<const W: usize> {
    pub table: Table<Packed<W>>,
    bits: usize,
    /// If not empty, it stands in for the table's hashing: each state's number plus 1.
    flat: Vec<u32>,
}

impl<const W: usize> Numbering<W> {
    pub fn new(bits: usize) -> Self {
        Self {
            table: Table::new(),
            bits,
            flat: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn warm(&self, state: &Packed<W>) {
        match self.flat.get(state.0[0] as usize) {
            Some(entry) => prefetch(entry),
            None => self.table.warm(state),
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, state: Packed<W>) -> u32 {
        let Some(entry) = self.flat.get_mut(state.0[0] as usize) else {
            let (number, is_new) = self.table.insert(state);
            if is_new && number as usize == DENSE_STATES && self.bits <= DENSE_BITS {
                self.flatten();
            }
            return number;
        };
        if *entry == 0 {
            self.table.nodes.push(state);
            *entry = self.table.nodes.len() as u32;
        }
        *entry - 1
    }

    #[cold]
    fn flatten(&mut self) {
        self.flat = vec![0; 1 << self.bits];
        for (state, number) in self.table.nodes.iter().zip(1..) {
            self.flat[state.0[0] as usize] = number;
        }
    }

    pub fn bytes(&self) -> usize {
        match self.flat.len() {
            0 => self.table.bytes(),
            entries => entries * size_of::<u32>() + size_of_val(&self.table.nodes[..]),
        }
    }

    pub fn into_states(self) -> Vec<Packed<W>> {
        self.table.nodes
    }
}

/// Numbers the labels of edges as they turn up.
pub(super) struct Register<'a> {
    instance: &'a Instance,
    pub edge_labels: Vec<EdgeLabel>,
    known: FxHashMap<EdgeLabel, LabelId>,
    /// For each action, its last label, which is most often its next too.
    latest: Vec<Option<LabelId>>,
    scratch: EdgeLabel,
}

impl<'a> Register<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            edge_labels: Vec::new(),
            known: FxHashMap::default(),
            latest: vec![None; instance.actions.len()],
            scratch: EdgeLabel::default(),
        }
    }

    #[inline]
    fn identify<const W: usize>(&mut self, turn: &Turn<W>) -> LabelId {
        let label = &mut self.scratch;
        (label.action, label.cost) = (turn.action, turn.cost);
        label.events.clear();
        let counters = &self.instance.rules.counters;
        label
            .events
            .extend((0..counters.len()).filter(|&id| counters[id].is_event && turn.tally[id] > 0));
        label.tiles.clear();
        for event in turn.events() {
            let tile = match event {
                Event::Hook { tile } => Some(tile),
                Event::Entered(cell) => {
                    let tile = self.instance.board().square(cell).map(|square| square.tile);
                    tile.filter(|&tile| !self.instance.rules.tiles[tile].has_hook())
                }
            };
            if let Some(tile) = tile
                && let Err(place) = label.tiles.binary_search(&tile)
            {
                label.tiles.insert(place, tile);
            }
        }
        let is_same = |id: &LabelId| {
            let known = &self.edge_labels[id.0 as usize];
            known.cost == label.cost
                && known.tiles.iter().eq(&label.tiles)
                && known.events.iter().eq(&label.events)
        };
        let id = self.latest[turn.action]
            .filter(is_same)
            .unwrap_or_else(|| self.number_scratch());
        self.latest[turn.action] = Some(id);
        id
    }

    fn number_scratch(&mut self) -> LabelId {
        if let Some(&id) = self.known.get(&self.scratch) {
            return id;
        }
        let id = LabelId(self.edge_labels.len() as u32);
        self.edge_labels.push(self.scratch.clone());
        self.known.insert(self.scratch.clone(), id);
        id
    }
}
