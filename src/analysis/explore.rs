//! The state graph of one level, materialised as a `petgraph::Graph`.

use crate::diagnostic::Diagnostic;
use crate::reference::{Event, Instance, Machine, Replay, State};
use crate::rules::{NONE, Value};
use crate::search::{Cost, Progress, Stop, Table, Watch};
use crate::solve::{Monitor, Session};
use crate::state::{CostScale, Layout, Packed, slot_layout, with_width};
use crate::successors::Interpreter;
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, Edge, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

/// What the passes over a finished graph need for each state, beyond the graph itself.
const BYTES_PER_STATE: usize = 96;
/// Moves tried between two looks at the limits.
const BATCH: usize = 1 << 12;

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
    unpack: Box<dyn Fn(usize) -> State + 'a>,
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
}

#[derive(Clone, Copy)]
pub(crate) struct LabelId(u32);

/// Something that a solution may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mechanic {
    Move(usize),
    /// A tile is used when one of its hooks fires or, if it has none, when a piece arrives on it.
    Tile(usize),
}

impl<'a> Explored<'a> {
    /// Builds the graph. With more than `most_states` it stops, giving [`Stop::Budget`] as the reason.
    /// An error is one in the rules, with the shortest way to it.
    pub fn new(
        session: &'a Session,
        instance: &'a Instance,
        most_states: usize,
    ) -> Result<Self, Diagnostic> {
        Self::build(session, instance, most_states, false)
    }

    /// A graph that holds every best solution, and is good for nothing else: where all moves cost
    /// the same, it ends at the depth of the nearest goal.
    pub fn for_best(session: &'a Session, instance: &'a Instance) -> Result<Self, Diagnostic> {
        Self::build(
            session,
            instance,
            usize::MAX,
            instance.rules.has_uniform_cost() && instance.rules.maximize.is_none(),
        )
    }

    fn build(
        session: &'a Session,
        instance: &'a Instance,
        most_states: usize,
        is_shallow: bool,
    ) -> Result<Self, Diagnostic> {
        let layout = slot_layout(instance)?;
        let mut explored = Self {
            instance,
            graph: DiGraph::default(),
            goals: Vec::new(),
            expanded: 0,
            stop: None,
            costs: CostScale::new(instance),
            edge_labels: Vec::new(),
            unpack: Box::new(|_| State::new()),
            monitor: session.monitor(&instance.level.name),
        };
        let mut register = Register::new(instance);
        let expanded = with_width!(layout.words(), W => explored.expand::<W>(layout, &mut register, most_states, is_shallow));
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
        layout: Layout,
        register: &mut Register,
        most_states: usize,
        is_shallow: bool,
    ) -> Result<(), NodeIndex> {
        let (instance, costs) = (self.instance, self.costs.clone());
        let mut interpreter = Interpreter::new(instance, &layout, &costs);
        let mut table = Table::<Packed<W>>::new();
        let (mut scores, mut moves) = (Vec::<(NodeIndex, Value)>::new(), Vec::new());
        let period = (BATCH / instance.actions.len().max(1)).max(1);
        table.insert(layout.pack(instance, &instance.start));
        self.graph.add_node(());
        let mut layer_end = 1;
        while let Some(&state) = table.nodes.get(self.expanded) {
            if self.expanded == layer_end {
                if is_shallow && !scores.is_empty() {
                    break;
                }
                layer_end = table.nodes.len();
            }
            if table.nodes.len() > most_states {
                self.stop = Some(Stop::Budget);
            } else if self.expanded.is_multiple_of(period) {
                self.stop = self
                    .check_limits(
                        table.bytes() + register.edge_labels.len() * 4 * size_of::<EdgeLabel>(),
                    )
                    .err();
            }
            if self.stop.is_some() {
                break;
            }
            let node = NodeIndex::new(self.expanded);
            let score = interpreter.score(&state).map_err(|_| node)?;
            scores.extend(score.map(|score| (node, score)));
            let is_over = if is_shallow {
                !scores.is_empty()
            } else {
                score.is_some() && instance.rules.maximize.is_none()
            };
            if !is_over {
                let note = |target, cost, action, machine: &Machine| {
                    moves.push((target, register.identify(action, cost, machine)));
                };
                interpreter.each_move(&state, note).map_err(|_| node)?;
                self.connect(node, &moves, &mut table);
                moves.clear();
            }
            self.expanded += 1;
        }
        let best = scores.iter().map(|&(_, score)| score).max();
        let counts = |&(_, score): &(NodeIndex, Value)| self.stop.is_some() || Some(score) == best;
        self.goals = scores
            .into_iter()
            .filter(counts)
            .map(|(node, _)| node)
            .collect();

        let states = table.nodes;
        self.unpack = Box::new(move |index| {
            let mut state = instance.start.clone();
            layout.unpack(instance, &states[index], &mut state);
            state
        });
        Ok(())
    }

    fn connect<const W: usize>(
        &mut self,
        node: NodeIndex,
        moves: &[(Packed<W>, LabelId)],
        table: &mut Table<Packed<W>>,
    ) {
        moves.iter().for_each(|(target, _)| table.warm(target));
        for (target, _) in moves {
            if table.insert(*target).1 {
                self.graph.add_node(());
            }
        }
        // petgraph lists the newest edge first.
        for (target, edge_label) in moves.iter().rev() {
            self.graph
                .add_edge(node, table.insert(*target).0.into(), *edge_label);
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
            bound: 0,
        })
    }

    pub fn state(&self, node: NodeIndex) -> State {
        (self.unpack)(node.index())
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

/// Numbers the edge_labels as they turn up.
struct Register {
    edge_labels: Vec<EdgeLabel>,
    known: FxHashMap<EdgeLabel, LabelId>,
    /// For each action, its last edge_label, which is most often its next too.
    latest: Vec<Option<LabelId>>,
    scratch: EdgeLabel,
    is_hookless: Vec<bool>,
}

impl Register {
    fn new(instance: &Instance) -> Self {
        Self {
            edge_labels: Vec::new(),
            known: FxHashMap::default(),
            latest: vec![None; instance.actions.len()],
            scratch: EdgeLabel::default(),
            is_hookless: instance
                .rules
                .tiles
                .iter()
                .map(|tile| !tile.has_hook())
                .collect(),
        }
    }

    /// The edge_label of the move that `machine` has just made.
    fn identify(&mut self, action: usize, cost: Cost, machine: &Machine) -> LabelId {
        let (instance, edge_label) = (machine.instance, &mut self.scratch);
        (edge_label.action, edge_label.cost) = (action, cost);
        edge_label.tiles.clear();
        for event in &machine.events {
            match *event {
                Event::Hook { tile } => edge_label.tiles.push(tile),
                Event::Moved { to: NONE, .. } => {}
                Event::Moved {
                    piece, from, to, ..
                } => {
                    let entered = instance
                        .footprint(piece, to)
                        .filter(|&cell| !instance.covers(piece, from, cell));
                    let tiles = entered
                        .filter_map(|cell| instance.board().square(cell))
                        .map(|square| square.tile);
                    edge_label
                        .tiles
                        .extend(tiles.filter(|&tile| self.is_hookless[tile]));
                }
            }
        }
        edge_label.tiles.sort_unstable();
        edge_label.tiles.dedup();
        let repeated =
            self.latest[action].filter(|id| self.edge_labels[id.0 as usize] == *edge_label);
        let id = repeated
            .or_else(|| self.known.get(edge_label).copied())
            .unwrap_or_else(|| {
                let id = LabelId(self.edge_labels.len() as u32);
                self.edge_labels.push(edge_label.clone());
                self.known.insert(edge_label.clone(), id);
                id
            });
        *self.latest[action].insert(id)
    }
}
