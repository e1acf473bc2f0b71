//! The state graph: a `petgraph` graph of packed states that is expanded as it is walked.

use super::compiled_level::Moves;
use super::{CompiledLevel, Move};
use crate::model::state::{Packed, Source};
use crate::reference::State;
use crate::search::{self, Cost, Edge, Ending, Fault, Nodes, Space, Unwatched};
use crate::space::successors::{Flood, Matches, Processor, StateTest};
use crate::task::PartialGoal;
use petgraph::visit::GraphBase;

/// A level's states and moves, as a `petgraph` graph that is expanded as it is walked.
///
/// A node is a state packed into `W` words. Play stops at a goal, unless the puzzle has a
/// `maximize`. The moves run as compiled code, as they do when the solver searches.
///
/// ```
/// use daedal::petgraph::algo::astar;
/// use daedal::petgraph::visit::{Bfs, EdgeRef, IntoEdges, Walker};
///
/// let level = daedal::Puzzle::shipped("hanoi").unwrap().levels().remove(0)?;
/// let graph = level.graph::<1>().unwrap();
/// assert_eq!(Bfs::new(graph, graph.start()).iter(graph).count(), 27);
///
/// let first_moves: Vec<String> = graph.edges(graph.start()).map(|edge| graph.label(edge)).collect();
/// assert_eq!(first_moves, ["1>2", "1>3"]);
///
/// let is_goal = |state| graph.is_goal(state);
/// let (cost, states) = astar(graph, graph.start(), is_goal, |edge| *edge.weight(), |_| 0.into()).unwrap();
/// assert_eq!((cost, graph.picture(states[7]).as_str()), (7.into(), "peg = [1: 3, 2: 3, 3: 3]\n"));
/// assert!(!graph.has_met_error());
/// # Ok::<(), daedal::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct StateGraph<'p, const W: usize>(
    /// Unless it runs on the VM, `W` must be the width that `with_width` picks for it.
    pub(crate) &'p CompiledLevel,
);

pub(crate) struct Scratch<'a> {
    program: &'a CompiledLevel,
    pub(super) processor: Processor<'a>,
    /// For a program with tables: a state as the reference has it, and as the VM has it.
    unpacked: State,
    repacked: Vec<u64>,
    /// Made when it is first needed.
    partial_goal: Option<Box<PartialGoal<'a>>>,
    matches: Matches,
    flood: Flood,
}

impl Scratch<'_> {
    fn unpack(&mut self, words: &[u64]) {
        let instance = &self.program.instance;
        self.unpacked.resize(instance.start.len(), 0);
        self.program
            .layout()
            .unpack_words(instance, words, &mut self.unpacked);
    }

    /// Takes a state from the layout of the tables to that of the VM.
    fn repack(&mut self, words: &[u64]) -> Result<(), Fault> {
        self.unpack(words);
        let vm = &self.program.vm;
        self.repacked.resize(vm.layout.words(), 0);
        vm.layout
            .pack_words(&vm.instance, &self.unpacked, &mut self.repacked)
            .ok_or(Fault)
    }

    #[inline]
    fn score(&mut self, words: &[u64]) -> Result<Option<i64>, Fault> {
        if self.program.is_general() {
            return self.processor.score(words);
        }
        self.repack(words)?;
        self.processor.score(&self.repacked)
    }

    fn allows(&mut self, words: &[u64]) -> Result<bool, Fault> {
        self.repack(words)?;
        self.processor.allows(&self.repacked)
    }

    /// Whether one run of the goal shows that no walk from a state leads to it.
    fn cannot_walk_to_goal(&mut self, words: &[u64], walker: Source) -> bool {
        let Source::Slot(slot) = walker else {
            return false;
        };
        self.unpack(words);
        let instance = &self.program.instance;
        let goal = self
            .partial_goal
            .get_or_insert_with(|| Box::new(PartialGoal::new(instance)));
        goal.fails_regardless(&self.unpacked, slot)
    }
}

/// A state whose first word is `word`.
#[inline(always)]
fn narrow<const W: usize>(word: u64) -> Packed<W> {
    Packed(std::array::from_fn(
        |index| if index == 0 { word } else { 0 },
    ))
}

impl<const W: usize> StateGraph<'_, W> {
    /// False only if the state is surely no goal.
    #[inline(always)]
    fn may_be_goal(&self, state: &Packed<W>) -> bool {
        match &self.0.moves {
            Moves::General => true,
            Moves::Tables(_, goal) => goal.holds(state),
            Moves::Local(_, local) => local.may_be_goal(state.0[0]),
        }
    }

    /// Appends one edge for each single move.
    #[inline(always)]
    fn single_moves(
        &self,
        state: Packed<W>,
        scratch: &mut Scratch,
        edges: &mut Vec<Edge<Packed<W>>>,
    ) -> Result<(), Fault> {
        let first = edges.len();
        let mut push = |target, cost, label| {
            edges.push(Edge {
                target,
                cost,
                label,
            })
        };
        match &self.0.moves {
            Moves::General => scratch.processor.each_move(&state, push),
            Moves::Tables(compiled, _) => {
                compiled
                    .tables
                    .each_move(&state, &mut scratch.matches.operators, push)?;
                compiled.permit.as_ref().map_or(Ok(()), |permit| {
                    Self::drop_forbidden(permit, scratch, edges, first)
                })
            }
            Moves::Local(_, local) => local.each_move(state.0[0], |target, cost, label| {
                push(narrow(target), cost, label)
            }),
        }
    }

    /// Takes out the edges, from `first` on, whose targets `never` forbids.
    fn drop_forbidden(
        (test, is_partial): &(StateTest, bool),
        scratch: &mut Scratch,
        edges: &mut Vec<Edge<Packed<W>>>,
        first: usize,
    ) -> Result<(), Fault> {
        let mut kept = first;
        for index in first..edges.len() {
            let edge = edges[index];
            edges[kept] = edge;
            kept += usize::from(
                test.holds(&edge.target) && (!is_partial || scratch.allows(&edge.target.0)?),
            );
        }
        edges.truncate(kept);
        Ok(())
    }

    /// The single moves along a path, with whole walks spelled out.
    pub(crate) fn moves(&self, path: &[Packed<W>]) -> Vec<Move> {
        self.steps(path).iter().map(Move::from).collect()
    }

    fn steps(&self, path: &[Packed<W>]) -> Vec<Edge<Packed<W>>> {
        let edges = search::edges_along(self, path);
        if self.0.walks.is_empty() {
            return edges;
        }
        let spell = |(&from, edge): (&Packed<W>, &Edge<Packed<W>>)| {
            let leg = Leg {
                graph: *self,
                from,
                edge: *edge,
            };
            match search::dijkstra(&leg, &mut Unwatched).0 {
                Ending::Found(path) => search::edges_along(&leg, &path),
                _ => Vec::new(),
            }
        };
        path.iter().zip(&edges).flat_map(spell).collect()
    }
}

impl<const W: usize> GraphBase for StateGraph<'_, W> {
    type NodeId = Packed<W>;
    type EdgeId = (Packed<W>, u32);
}

impl<const W: usize> Space for StateGraph<'_, W> {
    type Node = Packed<W>;
    type Scratch<'a>
        = Scratch<'a>
    where
        Self: 'a;

    fn scratch(&self) -> Scratch<'_> {
        Scratch {
            program: self.0,
            processor: self.0.vm.processor(),
            unpacked: State::new(),
            repacked: Vec::new(),
            partial_goal: None,
            matches: Matches::default(),
            flood: Flood::default(),
        }
    }

    fn start(&self) -> Packed<W> {
        Packed::from_words(&self.0.start)
    }

    #[inline(always)]
    fn expand<'a>(
        &'a self,
        state: Packed<W>,
        scratch: &mut Scratch<'a>,
        edges: &mut Vec<Edge<Packed<W>>>,
    ) -> Result<(), Fault> {
        let (Moves::Tables(compiled, _), false) = (&self.0.moves, self.0.walks.is_empty()) else {
            return self.single_moves(state, scratch, edges);
        };
        let mut flood = std::mem::take(&mut scratch.flood);
        let result = (0..)
            .zip(self.0.walks.iter())
            .try_for_each(|(walker, walks)| {
                let mut is_in_vain = (!self.0.formula.is_partial).then_some(false);
                let wins = |state: &Packed<W>| {
                    self.may_be_goal(state)
                        && !*is_in_vain.get_or_insert_with(|| {
                            scratch.cannot_walk_to_goal(&state.0, walks.source)
                        })
                        && !matches!(self.score(*state, scratch), Ok(None))
                };
                walks.expand((&compiled.tables, walker), &state, &mut flood, wins, edges)
            });
        scratch.flood = flood;
        result
    }

    #[inline]
    fn score<'a>(
        &'a self,
        state: Packed<W>,
        scratch: &mut Scratch<'a>,
    ) -> Result<Option<i64>, Fault> {
        match self.may_be_goal(&state) {
            true if self.0.formula.is_partial => scratch.score(&state.0),
            is_goal => Ok(is_goal.then_some(0)),
        }
    }

    fn ranks_goals(&self) -> bool {
        self.0.instance.rules.maximize.is_some()
    }

    fn top_score(&self) -> i64 {
        self.0.top_score()
    }

    fn may_fault(&self) -> bool {
        self.0.may_fault()
    }

    fn overflow_bits(&self) -> Cost {
        self.0.costs.overflow_bits
    }

    fn successors<'a>(
        &'a self,
        parents: &Nodes<Packed<W>>,
        scratch: &mut Scratch<'a>,
        children: &mut Nodes<Packed<W>>,
    ) -> Result<(), usize> {
        let (states, targets) = (&parents.nodes, &mut children.nodes);
        if let Moves::General = self.0.moves {
            return scratch.processor.targets(states, targets);
        }
        if let Moves::Local(_, local) = &self.0.moves
            && let Some(fan_out) = local.fan_out()
        {
            let first = targets.len();
            targets.resize(
                first + states.len() * fan_out + crate::space::successors::MOST_FAN_OUT,
                narrow(0),
            );
            let count = local.fill(
                states.iter().map(|state| state.0[0]),
                &mut targets[first..],
                narrow,
            );
            targets.truncate(first + count);
            return Ok(());
        }
        if let Moves::Tables(compiled, _) = &self.0.moves
            && self.0.walks.is_empty()
            && compiled.permit.is_none()
        {
            return compiled
                .tables
                .successors(parents, &mut scratch.matches, children);
        }
        let mut edges = Vec::new();
        for (index, &state) in states.iter().enumerate() {
            self.expand(state, scratch, &mut edges)
                .map_err(|Fault| index)?;
            targets.extend(edges.drain(..).map(|edge| edge.target));
        }
        Ok(())
    }

    fn may_hold_goal<'a>(&'a self, states: &[Packed<W>], scratch: &mut Scratch<'a>) -> bool {
        match &self.0.moves {
            Moves::General => scratch.processor.may_hold_goal(states),
            Moves::Local(_, local) => local.may_hold_goal(states.iter().map(|state| state.0[0])),
            Moves::Tables(..) => states.iter().any(|state| self.may_be_goal(state)),
        }
    }

    fn dense_size(&self) -> Option<usize> {
        let bits = self.0.layout().bits;
        (bits <= self.0.dense_bits)
            .then(|| 1_usize.checked_shl(bits as u32))
            .flatten()
    }

    fn strides(&self) -> Option<&[u32]> {
        match &self.0.moves {
            Moves::Local(_, local) => Some(&local.ground.as_ref()?.strides),
            _ => None,
        }
    }

    fn fence(&self, seen: &mut [u64]) {
        if let Moves::Local(_, local) = &self.0.moves {
            local
                .ground
                .iter()
                .for_each(|ground| ground.fence(local.cells(), seen));
        }
    }

    #[inline(always)]
    fn number(&self, state: Packed<W>) -> u32 {
        state.0[0] as u32
    }

    #[inline(always)]
    fn numbered(&self, number: u32) -> Packed<W> {
        narrow(number.into())
    }
}

/// The single moves that one collapsed edge may stand for: those of its walker, up to its end.
struct Leg<'p, const W: usize> {
    graph: StateGraph<'p, W>,
    from: Packed<W>,
    edge: Edge<Packed<W>>,
}

impl<'p, const W: usize> Space for Leg<'p, W> {
    type Node = Packed<W>;
    type Scratch<'a>
        = Scratch<'a>
    where
        Self: 'a;

    fn scratch(&self) -> Scratch<'_> {
        self.graph.scratch()
    }

    fn start(&self) -> Packed<W> {
        self.from
    }

    fn expand<'a>(
        &'a self,
        state: Packed<W>,
        scratch: &mut Scratch<'a>,
        edges: &mut Vec<Edge<Packed<W>>>,
    ) -> Result<(), Fault> {
        let (field, mut back) = (self.graph.0.walks[self.edge.label as usize].field, state);
        field.set(&mut back, field.get(&self.from));
        let first = edges.len();
        // As in the flood, a walk ends where something else changes, at a goal and at an error.
        if back == self.from
            && matches!(self.graph.score(state, scratch), Ok(None))
            && self.graph.single_moves(state, scratch, edges).is_err()
        {
            edges.truncate(first);
        }
        Ok(())
    }

    fn score<'a>(&'a self, state: Packed<W>, _: &mut Scratch<'a>) -> Result<Option<i64>, Fault> {
        Ok((state == self.edge.target).then_some(0))
    }
}
