//! The state graph of one level, materialised as a `petgraph::Graph`.

mod expansion;
mod growth;

use crate::diagnostic::Diagnostic;
use crate::model::state::{CostScale, with_width};
use crate::reference::{Instance, Machine, Replay, State};
use crate::search::{Cost, Stop};
use crate::solve::{Monitor, Session};
use crate::space::successors::Vm;
use crate::space::{CompiledLevel, StateGraph};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use std::sync::Arc;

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
        let expanded = with_width!(program.layout().words(), W => {
            explored.expand(StateGraph::<W>(&program), most_states, is_shallow)
        });
        match expanded {
            Ok(()) => Ok(explored),
            Err(faulty) => Err(explored
                .way_to(faulty)?
                .find_fault(&mut Machine::new(instance))),
        }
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
