//! What building the whole graph needs on the way: the moves of a batch of states, and numbers for
//! states and for the labels of edges.

use super::{EdgeLabel, LabelId};
use crate::ir::Trace;
use crate::model::rules::Value;
use crate::model::state::Packed;
use crate::reference::Instance;
use crate::search::{Fault, Table, prefetch};
use crate::space::successors::{Event, Processor, Turn};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

/// States of at most so many bits are numbered in a flat table, once there are so many of them.
const DENSE_BITS: usize = 22;
const DENSE_STATES: usize = 1 << 12;
/// A batch forgets its labels once it has met so many.
const MOST_LABELS: usize = 1 << 12;

/// Some consecutive states and their moves. Any thread can work those out, and the cache misses of
/// filing them overlap.
pub(super) struct Batch<'a, const W: usize> {
    /// The node of the first state.
    pub first: usize,
    pub states: Vec<Packed<W>>,
    /// Whether play ends at the first goal that is met at all, and whether one has been.
    is_shallow: bool,
    pub is_past_goal: bool,
    pub scores: Vec<(NodeIndex, Value)>,
    /// Each label is one of the batch's, which [`Self::renumber`] turns into one of the graph's.
    pub moves: Vec<(Packed<W>, LabelId)>,
    /// For each state, where its moves end.
    pub ends: Vec<usize>,
    /// The node at which the rules fail.
    pub faulty: Option<NodeIndex>,
    register: Register<'a>,
    /// For each of its labels, the graph's number for that, if it has one yet.
    numbers: Vec<Option<LabelId>>,
}

impl<'a, const W: usize> Batch<'a, W> {
    pub fn new(instance: &'a Instance, is_shallow: bool) -> Self {
        Self {
            first: 0,
            states: Vec::new(),
            is_shallow,
            is_past_goal: false,
            scores: Vec::new(),
            moves: Vec::new(),
            ends: Vec::new(),
            faulty: None,
            register: Register::new(instance),
            numbers: Vec::new(),
        }
    }

    pub fn expand(&mut self, processor: &mut Processor) {
        if self.numbers.len() > MOST_LABELS {
            (self.register, self.numbers) = (Register::new(self.register.instance), Vec::new());
        }
        self.scores.clear();
        self.moves.clear();
        self.ends.clear();
        let mut nodes = (self.first..self.first + self.states.len()).map(NodeIndex::new);
        self.faulty = nodes.find(|&node| self.expand_node(node, processor).is_err());
    }

    fn expand_node(&mut self, node: NodeIndex, processor: &mut Processor) -> Result<(), Fault> {
        let state = &self.states[node.index() - self.first];
        let score = processor.score(&state.0)?;
        self.scores.extend(score.map(|score| (node, score)));
        let is_over = self.is_shallow && (self.is_past_goal || !self.scores.is_empty())
            || self.register.instance.rules.maximize.is_none() && score.is_some();
        if !is_over {
            processor.each_turn(state, Trace::Events, |turn| {
                if let Ok(turn) = turn {
                    self.moves
                        .push((turn.target, self.register.identify(&turn)));
                }
            })?;
        }
        self.ends.push(self.moves.len());
        Ok(())
    }

    /// Gives its moves the graph's labels.
    pub fn renumber(&mut self, labels: &mut Labels) {
        let known = &self.register.labels.all;
        self.numbers.resize(known.len(), None);
        for (_, id) in &mut self.moves {
            let index = id.0 as usize;
            *id = *self.numbers[index].get_or_insert_with(|| labels.number(&known[index]));
        }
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
#[derive(Default)]
pub(super) struct Labels {
    pub all: Vec<EdgeLabel>,
    known: FxHashMap<EdgeLabel, LabelId>,
}

impl Labels {
    fn number(&mut self, label: &EdgeLabel) -> LabelId {
        if let Some(&id) = self.known.get(label) {
            return id;
        }
        let id = LabelId(self.all.len() as u32);
        self.all.push(label.clone());
        self.known.insert(label.clone(), id);
        id
    }
}

/// Finds the labels of turns.
struct Register<'a> {
    instance: &'a Instance,
    labels: Labels,
    /// For each action, its last label, which is most often its next too.
    latest: Vec<Option<LabelId>>,
    scratch: EdgeLabel,
}

impl<'a> Register<'a> {
    fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            labels: Labels::default(),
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
            let known = &self.labels.all[id.0 as usize];
            known.cost == label.cost
                && known.tiles.iter().eq(&label.tiles)
                && known.events.iter().eq(&label.events)
        };
        let id = self.latest[turn.action]
            .filter(is_same)
            .unwrap_or_else(|| self.labels.number(label));
        self.latest[turn.action] = Some(id);
        id
    }
}
