//! All the cheapest solutions of a task as some of its pieces see it.
//!
//! The projection keeps a few variables, and charges only for the operators of those pieces. Other
//! operators are free, and are asked less than they really need. So every real solution is one here
//! too, and costs the pieces at least the projection's optimum.

use crate::model::state::{Layout, Packed};
use crate::search::{Cost, Distances, Progress, Stop, UNREACHED, Watch};
use crate::solve::guided::Heuristic;
use crate::solve::techniques::one_piece_distances::AtomicDistances;
use crate::space::successors::Generator;
use crate::task::Problem;
use crate::task::{Formula, Literal, Operator, Task};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// A projection's states must fit in this.
type State = Packed<2>;
/// About the memory that one state takes while a projection is solved.
const STATE_BYTES: usize = 120;

pub(super) struct Projection {
    /// The real variable behind each that it keeps.
    variables: Vec<u32>,
    task: Task,
    goal: Formula,
    generator: Generator,
    /// For each of its operators: the real one, if that is charged for.
    origins: Vec<Option<u32>>,
    /// The cost to go from each state of a cheapest solution.
    to_go: FxHashMap<State, Cost>,
}

/// The states that a search has met, and the edges between them.
#[derive(Default)]
struct Explored {
    numbers: FxHashMap<State, u32>,
    states: Vec<State>,
    costs: Vec<Cost>,
    /// Each is a target, a source and a cost.
    edges: Vec<(u32, u32, Cost)>,
    goals: Vec<u32>,
}

impl Explored {
    fn number(&mut self, state: State) -> u32 {
        *self.numbers.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.costs.push(UNREACHED);
            self.states.len() as u32 - 1
        })
    }
}

impl Projection {
    /// `variables` are sorted. Nothing if they take too many bits.
    pub fn new(
        problem: &Problem,
        variables: Vec<u32>,
        is_charged: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let real = problem.task;
        let mut task = real.without_operators();
        let originals = variables
            .iter()
            .map(|&variable| &real.layout.variables[variable as usize]);
        task.layout =
            Layout::new(originals.map(|original| (original.source, original.domain.clone())));
        task.exclusive = variables
            .iter()
            .map(|&variable| real.exclusive[variable as usize])
            .collect();
        if task.layout.bits > size_of::<State>() * 8 {
            return None;
        }
        let mut numbers = vec![None; real.layout.variables.len()];
        for (number, &variable) in (0..).zip(&variables) {
            numbers[variable as usize] = Some(number);
        }
        task.pivot = real.pivot.and_then(|pivot| numbers[pivot as usize]);
        let project = |literal: &Literal| {
            let variable = numbers[literal.variable as usize]?;
            Some(Literal {
                variable,
                ..*literal
            })
        };
        let mut origins = Vec::new();
        let mut free = BTreeSet::new();
        for (index, operator) in real.operators.iter().enumerate() {
            let effects: Vec<_> = real.effects(operator).iter().filter_map(project).collect();
            let conditions = real.conditions(operator).iter();
            if is_charged(index) {
                task.push(
                    operator,
                    &Vec::from_iter(conditions.filter_map(project)),
                    &effects,
                );
                origins.push(Some(index as u32));
            } else if !effects.is_empty() {
                let equalities = conditions.filter(|literal| literal.equal);
                let conditions: Vec<_> = equalities.filter_map(project).collect();
                if free.insert((conditions.clone(), effects.clone())) {
                    let model = Operator {
                        cost: 0,
                        ..operator.clone()
                    };
                    task.push(&model, &conditions, &effects);
                    origins.push(None);
                }
            }
        }
        // A cube may lose literals, since that only makes it easier to meet.
        let cube = |cube: &Vec<Literal>| cube.iter().filter_map(project).collect();
        let clause = |cubes: &Vec<Vec<Literal>>| cubes.iter().map(cube).collect();
        let mut clauses: Vec<Vec<Vec<Literal>>> = problem.goal.clauses.iter().map(clause).collect();
        clauses.retain(|cubes| !cubes.iter().any(Vec::is_empty));
        let conditions = |index: usize| task.conditions(&task.operators[index]);
        Some(Self {
            generator: Generator::new(&task.layout, task.operators.len(), conditions),
            goal: Formula {
                clauses,
                is_partial: false,
            },
            to_go: FxHashMap::default(),
            variables,
            task,
            origins,
        })
    }

    /// Finds every cheapest solution from the problem's start, and adds its work to `progress`.
    pub fn solve(
        &mut self,
        problem: &Problem,
        watch: &mut dyn Watch,
        progress: &mut Progress,
    ) -> Result<(), Stop> {
        let mut explored = self.explore(problem, watch, progress)?;
        explored.edges.sort_unstable();
        let mut distances = Distances::default();
        distances.begin_from(explored.states.len(), &explored.goals);
        while let Some((target, to_go)) = distances.settle() {
            self.to_go.insert(explored.states[target as usize], to_go);
            let first = explored.edges.partition_point(|edge| edge.0 < target);
            let edges = explored.edges[first..].iter();
            for &(_, source, cost) in edges.take_while(|edge| edge.0 == target) {
                if explored.costs[source as usize] + cost == explored.costs[target as usize] {
                    distances.offer(source, to_go + cost);
                }
            }
        }
        progress.bytes += self.task.bytes() + self.to_go.capacity() * 32;
        Ok(())
    }

    /// A*, which goes on until no open state can be on a cheapest solution.
    fn explore(
        &self,
        problem: &Problem,
        watch: &mut dyn Watch,
        progress: &mut Progress,
    ) -> Result<Explored, Stop> {
        let codes = self
            .variables
            .iter()
            .map(|&variable| problem.start[variable as usize]);
        let projected = Problem {
            task: &self.task,
            goal: &self.goal,
            start: codes.collect(),
            costs: problem.costs,
        };
        let heuristic = AtomicDistances::new(&projected);
        let estimate = |state: &State| {
            heuristic
                .as_ref()
                .map_or(Some(0), |heuristic| heuristic.estimate(&state.0))
        };
        let mut explored = Explored::default();
        let mut open = BinaryHeap::from([Reverse((
            0,
            0,
            explored.number(State::from_words(&projected.packed_start())),
        ))]);
        explored.costs[0] = 0;
        let mut optimum = UNREACHED;
        while let Some(Reverse((priority, cost, source))) = open.pop()
            && priority <= optimum
        {
            let state = explored.states[source as usize];
            if cost > explored.costs[source as usize] {
                continue;
            } else if self.goal.holds(|variable| self.code(&state, variable)) {
                optimum = cost;
                explored.goals.push(source);
            }
            self.each_move(&state, |operator, next| {
                let Some(estimate) = estimate(&next) else {
                    return;
                };
                let step = self.task.operators[operator].cost;
                let (target, cost) = (explored.number(next), cost.saturating_add(step));
                if cost <= explored.costs[target as usize] {
                    explored.edges.push((target, source, step));
                }
                if cost < explored.costs[target as usize] {
                    explored.costs[target as usize] = cost;
                    open.push(Reverse((cost.saturating_add(estimate), cost, target)));
                }
            });
            progress.expanded += 1;
            progress.stored = progress.stored.max(explored.states.len() as u64);
            let bytes = progress.bytes + explored.states.len() * STATE_BYTES;
            if cost & problem.costs.overflow_bits != 0 {
                return Err(Stop::Budget);
            }
            watch.check(&Progress { bytes, ..*progress })?;
        }
        Ok(explored)
    }

    fn code(&self, state: &State, variable: u32) -> u32 {
        self.task.layout.variables[variable as usize]
            .field
            .get(state) as u32
    }

    /// Calls `visit` with the number and the result of each operator that applies.
    fn each_move(&self, state: &State, mut visit: impl FnMut(usize, State)) {
        self.generator.each(state, |position| {
            let operator = self.generator.members[position] as usize;
            let mut next = *state;
            for effect in self.task.effects(&self.task.operators[operator]) {
                let field = self.task.layout.variables[effect.variable as usize].field;
                field.set(&mut next, effect.code.into());
            }
            visit(operator, next);
        });
    }

    fn project(&self, codes: &[u32]) -> State {
        let mut state = Packed([0; 2]);
        for (kept, &real) in self.task.layout.variables.iter().zip(&self.variables) {
            kept.field.set(&mut state, codes[real as usize].into());
        }
        state
    }

    /// The least that it charges to go from one real state to another in at most one move.
    pub fn cost_between(&self, from: &[u32], to: &[u32]) -> Option<Cost> {
        let (from, to) = (self.project(from), self.project(to));
        let mut least = (from == to).then_some(0);
        self.each_move(&from, |operator, next| {
            let cost = (next == to).then(|| self.task.operators[operator].cost);
            least = least.into_iter().chain(cost).min();
        });
        least
    }

    /// The cost to go from a real state, if its projection is on a cheapest solution.
    pub fn to_go(&self, codes: &[u32]) -> Option<Cost> {
        self.to_go.get(&self.project(codes)).copied()
    }

    /// Calls `visit` with each real operator that is charged for, and that keeps a real state's
    /// projection on a cheapest solution. It may need more than the state has.
    pub fn each_best_move(&self, codes: &[u32], mut visit: impl FnMut(u32)) {
        let state = self.project(codes);
        let to_go = self.to_go.get(&state).copied();
        self.each_move(&state, |operator, next| {
            let cost = self.task.operators[operator].cost;
            if let Some(origin) = self.origins[operator]
                && self
                    .to_go
                    .get(&next)
                    .is_some_and(|rest| Some(rest + cost) == to_go)
            {
                visit(origin);
            }
        });
    }
}
