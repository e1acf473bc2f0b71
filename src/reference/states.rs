//! Output that looks at many states: those within a cost, and those on some best solution.

use super::{Flow, Halt, Machine, State};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::rules::*;
use crate::{allowance, limits};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// The totals of the ranked objectives. They compare in order.
type Totals = [Value; limits::OBJECTIVES];

/// Dijkstra's search from the start of a level.
struct Exploration<'a> {
    machine: Machine<'a>,
    numbers: FxHashMap<Arc<[Value]>, usize>,
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(Totals, usize)>>,
    span: Span,
}

struct Node {
    state: Arc<[Value]>,
    totals: Totals,
    /// The states that come just before it on a cheapest way there.
    parents: Vec<usize>,
}

impl<'a> Exploration<'a> {
    fn new(machine: Machine<'a>, span: Span) -> Self {
        let start = machine.instance.start.clone();
        let mut exploration = Self {
            machine,
            numbers: FxHashMap::default(),
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            span,
        };
        exploration.arrive(start, Totals::default(), None);
        exploration
    }

    fn arrive(&mut self, state: State, totals: Totals, parent: Option<usize>) {
        let state: Arc<[Value]> = state.into();
        let fresh = self.nodes.len();
        let number = *self.numbers.entry(Arc::clone(&state)).or_insert(fresh);
        let parents = parent.into_iter().collect();
        let node = Node {
            state,
            totals,
            parents,
        };
        match self.nodes.get_mut(number) {
            Some(known) if known.totals < totals => return,
            Some(known) if known.totals == totals => return known.parents.extend(parent),
            Some(known) => *known = node,
            None => self.nodes.push(node),
        }
        self.open.push(Reverse((totals, number)));
    }

    /// The cheapest state that has not been taken, unless it costs more than `bound`.
    fn take(&mut self, bound: Totals) -> Option<usize> {
        loop {
            let Reverse((totals, number)) = self.open.pop()?;
            if totals == self.nodes[number].totals {
                return (totals <= bound).then_some(number);
            }
        }
    }

    fn expand(&mut self, number: usize) -> Result<(), Diagnostic> {
        let instance = self.machine.instance;
        if self.nodes.len() > limits::LISTED_STATES {
            let message = format!("this looks at more than {} states", limits::LISTED_STATES);
            let error = Diagnostic::new(Code::TooLarge, message).label(self.span, "too many");
            return Err(error.help("for the cells of a maze, use `reach` or `steps`"));
        }
        let bytes = self.nodes.len() * (size_of_val(&instance.start[..]) + NODE_BYTES);
        allowance::check(bytes).map_err(allowance::Limit::report)?;
        let (state, before) = (
            Arc::clone(&self.nodes[number].state),
            self.nodes[number].totals,
        );
        for action in 0..instance.actions.len() {
            if let Ok(next) = self.machine.play(&state, action)? {
                let added = ranked(&instance.rules, &self.machine.tally);
                let totals = std::array::from_fn(|rank| before[rank].saturating_add(added[rank]));
                self.arrive(next, totals, Some(number));
            }
        }
        Ok(())
    }

    /// The states whose first objective is at most `most`, cheapest first. Goals do not stop it.
    fn within(mut self, most: Value) -> Result<Vec<Arc<[Value]>>, Diagnostic> {
        let mut bound = [Value::MAX; limits::OBJECTIVES];
        bound[0] = most;
        let mut states = Vec::new();
        while let Some(number) = self.take(bound) {
            states.push(Arc::clone(&self.nodes[number].state));
            self.expand(number)?;
        }
        Ok(states)
    }

    /// The states on any way to a goal that has this value and these totals, cheapest first.
    fn best(mut self, optimum: Value, bound: Totals) -> Result<Vec<Arc<[Value]>>, Diagnostic> {
        let maximizes = self.machine.instance.rules.maximize.is_some();
        let (mut taken, mut marked) = (Vec::new(), Vec::new());
        while let Some(number) = self.take(bound) {
            taken.push(number);
            self.machine.load(&self.nodes[number].state);
            let score = self.machine.score()?;
            if score.is_some_and(|value| !maximizes || value == optimum) {
                marked.push(number);
            }
            if score.is_none() || maximizes {
                self.expand(number)?;
            }
        }
        let mut is_best = vec![false; self.nodes.len()];
        while let Some(number) = marked.pop() {
            if !std::mem::replace(&mut is_best[number], true) {
                marked.extend(&self.nodes[number].parents);
            }
        }
        let best = taken.into_iter().filter(|&number| is_best[number]);
        Ok(best
            .map(|number| Arc::clone(&self.nodes[number].state))
            .collect())
    }
}

/// About what a state takes in the tables of the search, besides its values.
const NODE_BYTES: usize = 200;

fn ranked(rules: &Rules, counters: &[Value]) -> Totals {
    std::array::from_fn(|rank| rules.objectives.get(rank).map_or(0, |&id| counters[id]))
}

impl Machine<'_> {
    /// Pushes a number for each state within a cost or, with none, on some best solution.
    pub(super) fn list_states(&mut self, cost: Option<&Expr>, span: Span) -> Flow<()> {
        let cost = cost.map(|cost| self.eval(cost)).transpose()?;
        if !self.state_lists.contains_key(&cost) {
            let exploration = Exploration::new(Machine::new(self.instance), span);
            let found = match (cost, self.solution) {
                (Some(most), _) => exploration.within(most),
                (None, Some(best)) => {
                    exploration.best(best.optimum, ranked(self.rules, &best.totals))
                }
                (None, None) => Ok(Vec::new()),
            };
            let found = found.map_err(|error| {
                self.fault = Some(error);
                Halt::Fault
            })?;
            let first = self.listed_states.len() as Value;
            self.state_lists
                .insert(cost, first..first + found.len() as Value);
            self.listed_states.extend(found);
        }
        self.stack.extend(self.state_lists[&cost].clone());
        Ok(())
    }

    /// The value of an expression in one of the states that have been listed.
    pub(super) fn in_state(&mut self, number: Value, expr: &Expr) -> Flow<Value> {
        let other = self.listed_states[number as usize].to_vec();
        let present = std::mem::replace(&mut self.slots, other);
        let value = self.eval(expr);
        self.slots = present;
        value
    }
}
