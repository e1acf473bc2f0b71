//! The state graph of one level, materialised as a `petgraph::Graph`.

mod expansion;

use crate::diagnostic::Diagnostic;
use crate::model::rules::Value;
use crate::model::state::{CostScale, with_width};
use crate::reference::{Instance, Machine, Replay, State};
use crate::search::{Cost, Progress, Stop, Watch};
use crate::solve::{Monitor, Session};
use crate::space::successors::Vm;
use crate::space::{CompiledLevel, StateGraph};
use expansion::{Batch, Numbering, Register};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, Edge, NodeIndex};
use petgraph::visit::EdgeRef;
use std::sync::Arc;

/// What the passes over a finished graph need for each state, beyond the graph itself.
const BYTES_PER_STATE: usize = 96;
/// Moves tried between two looks at the limits.
const BATCH: usize = 1 << 11;

/// Every state that play can reach, or as many as the limits allowed.
///
/// Nodes are numbered breadth first from the start, which is 0, and a node's edges come out in
/// declared order. Play stops at a goal, which so has no edges out, except under `maximize`.
pub(crate) struct Explored<'a> {
    pub instance: &'a Instance,
    pub graph: DiGraph<(), LabelId>,
    /// In order. Under `maximize`, only those of the best value, unless the graph is incomplete.
    pub goals: Vec<NodeIndex>,
    /// The nodes from this one on have not been looked at.
    pub expanded: usize,
    /// What left the graph incomplete.
    pub stop: Option<Stop>,
    pub(super) costs: CostScale,
    pub(super) edge_labels: Vec<EdgeLabel>,
    pub(super) vm: Arc<Vm>,
    /// The words of each node's state, one node after another.
    words: Vec<u64>,
    /// Keeps the graph's memory booked for as long as it lives.
    monitor: Monitor<'a>,
}

/// All that an edge does but change the state. Few differ, so an edge holds only a number for it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct EdgeLabel {
    pub action: usize,
    pub cost: Cost,
    /// The tiles that it uses, in order.
    tiles: Vec<usize>,
    /// The counters of the events that it notes, in order.
    events: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct LabelId(u32);

/// Something that a solution may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mechanic {
    Move(usize),
    /// A tile is used when one of its hooks fires or, if it has none, when a piece arrives on it.
    Tile(usize),
    /// By its counter.
    Event(usize),
}

impl<'a> Explored<'a> {
    /// Builds the graph. With more than `most_states` it stops, giving [`Stop::Budget`] as the reason.
    /// An error is one in the rules, with the shortest way to it.
    pub fn new(
        session: &'a Session,
        instance: &'a Arc<Instance>,
        most_states: usize,
    ) -> Result<Self, Diagnostic> {
        Self::build(session, instance, most_states, false)
    }

    /// A graph that holds every best solution, and is good for nothing else: where all moves cost
    /// the same, it ends at the depth of the nearest goal.
    pub fn for_best(session: &'a Session, instance: &'a Arc<Instance>) -> Result<Self, Diagnostic> {
        Self::build(
            session,
            instance,
            usize::MAX,
            instance.rules.has_uniform_cost() && instance.rules.maximize.is_none(),
        )
    }

    fn build(
        session: &'a Session,
        instance: &'a Arc<Instance>,
        most_states: usize,
        is_shallow: bool,
    ) -> Result<Self, Diagnostic> {
        let program = CompiledLevel::general(instance)?;
        let mut explored = Self {
            instance,
            graph: DiGraph::default(),
            goals: Vec::new(),
            expanded: 0,
            stop: None,
            costs: CostScale::new(instance),
            edge_labels: Vec::new(),
            vm: Arc::clone(&program.vm),
            words: Vec::new(),
            monitor: session.monitor(&instance.level.name),
        };
        let mut register = Register::new(instance);
        let expanded = with_width!(program.layout().words(), W => {
            explored.expand(StateGraph::<W>(&program), &mut register, most_states, is_shallow)
        });
        explored.edge_labels = register.edge_labels;
        match expanded {
            Ok(()) => Ok(explored),
            Err(faulty) => Err(explored
                .way_to(faulty)?
                .find_fault(&mut Machine::new(instance))),
        }
    }

    /// Fills the graph. An error names the node at which the rules fail.
    fn expand<const W: usize>(
        &mut self,
        graph: StateGraph<W>,
        register: &mut Register,
        most_states: usize,
        is_shallow: bool,
    ) -> Result<(), NodeIndex> {
        let mut batch = Batch::new(graph.0.vm.processor(), self.instance, is_shallow);
        let mut numbers = Numbering::new(graph.0.layout().bits);
        numbers.insert(graph.start());
        self.graph.add_node(());
        let actions = self.instance.actions.len().max(1);
        let mut layer_end = 1;
        while self.expanded < numbers.table.nodes.len() {
            let count = numbers.table.nodes.len();
            if self.expanded == layer_end && is_shallow && !batch.scores.is_empty() {
                break;
            } else if self.expanded == layer_end {
                layer_end = count;
            }
            let tables = numbers.bytes() + register.edge_labels.len() * 4 * size_of::<EdgeLabel>();
            self.stop = if count > most_states {
                Some(Stop::Budget)
            } else {
                self.check_limits(tables).err()
            };
            if self.stop.is_some() {
                break;
            }
            let size = (BATCH.min(most_states - count) / actions).max(1);
            let nodes = self.expanded..layer_end.min(self.expanded + size);
            batch.expand(nodes.start, &numbers.table.nodes[nodes], register)?;
            self.connect(&batch, &mut numbers);
        }
        let best = batch.scores.iter().map(|&(_, score)| score).max();
        let counts =
            |&&(_, score): &&(NodeIndex, Value)| self.stop.is_some() || Some(score) == best;
        self.goals = batch
            .scores
            .iter()
            .filter(counts)
            .map(|&(node, _)| node)
            .collect();
        let words = graph.0.layout().words();
        self.words = numbers
            .into_states()
            .iter()
            .flat_map(|state| &state.0[..words])
            .copied()
            .collect();
        Ok(())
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

    pub fn state(&self, node: NodeIndex) -> State {
        let mut state = self.instance.start.clone();
        self.vm
            .layout
            .unpack_words(self.instance, self.words_of(node), &mut state);
        state
    }

    fn words_of(&self, node: NodeIndex) -> &[u64] {
        let words = self.vm.layout.words();
        &self.words[node.index() * words..][..words]
    }

    pub fn edge_label(&self, id: &LabelId) -> &EdgeLabel {
        &self.edge_labels[id.0 as usize]
    }

    pub fn is_goal(&self, node: NodeIndex) -> bool {
        self.goals.binary_search(&node).is_ok()
    }

    pub(super) fn uses(&self, edge_label: &EdgeLabel, mechanic: Mechanic) -> bool {
        match mechanic {
            Mechanic::Move(rule) => self.instance.actions[edge_label.action].rule == rule,
            Mechanic::Event(counter) => edge_label.events.contains(&counter),
            Mechanic::Tile(tile) => edge_label.tiles.contains(&tile),
        }
    }

    /// Whether any legal move in the graph uses `mechanic`.
    pub fn ever_uses(&self, mechanic: Mechanic) -> bool {
        self.edge_labels
            .iter()
            .any(|edge_label| self.uses(edge_label, mechanic))
    }

    /// The fewest moves from the start to `node`.
    pub fn way_to(&self, node: NodeIndex) -> Result<Replay, Diagnostic> {
        let (mut actions, mut node) = (Vec::new(), node);
        // The first edge into a node is the one by which it was found.
        while let Some(edge) = self
            .graph
            .edges_directed(node, Incoming)
            .filter(|edge| edge.source() < node)
            .last()
        {
            let parent = edge.source();
            let first = self
                .graph
                .edges(parent)
                .find(|edge| edge.target() == node)
                .unwrap_or(edge);
            actions.push(self.edge_label(first.weight()).action);
            node = parent;
        }
        follow(self.instance, actions.into_iter().rev())
    }
}

/// Makes moves that are known to be legal.
pub(crate) fn follow(
    instance: &Instance,
    actions: impl IntoIterator<Item = usize>,
) -> Result<Replay, Diagnostic> {
    let (mut replay, mut machine) = (Replay::new(instance), Machine::new(instance));
    for action in actions {
        replay
            .push(&mut machine, action)?
            .map_err(|_| instance.internal_error("a legal move was refused"))?;
    }
    replay.wins(&mut machine)?;
    Ok(replay)
}
