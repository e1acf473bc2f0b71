//! One way to search a level: a method, with the heuristics that were derived for it.

use super::audit::Audit;
use super::finding::{Effort, STEPS_PER_EFFORT};
use super::forward::Forward;
use super::guided::{Guidance, Heuristic};
use super::techniques::Orbits;
use crate::search::{Algorithm, Cost, Searched, Watch, Weight};
use crate::space::successors::MacroMoves;
use crate::space::{CompiledLevel, Move, Visitor};
use crate::task::Problem;
use std::any::Any;
use std::sync::Arc;

/// A search that can prove a level's verdict, on states of its own.
pub(crate) trait Method: Any + Send + Sync {
    /// Searches, and gives moves of the plan's level. It gives the audit what states it can.
    fn search(&self, plan: &Plan, run: &mut Run) -> Searched<Move>;

    /// The task that its states belong to, if they belong to one. Heuristics are derived from that.
    fn problem<'a>(&'a self, _level: &'a CompiledLevel) -> Option<Problem<'a>> {
        None
    }

    /// Lends its graph to a search that only looks for some solution, if it has one.
    fn explore(&self, _level: &CompiledLevel, _visit: &mut Visitor) {}

    /// Whether its states are those of the level's own graph, and its goal the level's.
    fn has_level_states(&self) -> bool {
        false
    }

    /// Whether it runs the general searches, which can use orbits and a weight.
    fn is_general_search(&self) -> bool {
        false
    }

    /// Whether it rests on the author's word.
    fn rests_on_claims(&self) -> bool {
        false
    }

    /// Whether it may come to a state many times, and so be far slower than a plain search.
    fn revisits(&self) -> bool {
        false
    }

    /// Adds what is particular to it to the words of `--stats`.
    fn describe(&self, description: &mut Description);

    /// The memory that its tables take.
    fn bytes(&self) -> usize;
}

/// What one search is given.
pub(crate) struct Run<'a> {
    pub watch: &'a mut dyn Watch,
    pub audit: &'a mut Audit,
    /// A cost that earlier searches have shown no solution to be below.
    pub bound: Cost,
    /// The states that earlier searches have expanded.
    pub work: u64,
    pub memory_limit: usize,
}

/// How a plan searches, in the words of `--stats`.
pub(crate) struct Description {
    pub algorithm: &'static str,
    pub moves: &'static str,
    pub heuristics: Vec<String>,
    pub methods: Vec<String>,
}

/// A plan never changes. One with another method or another layout starts with no guidance, so a
/// heuristic is only ever given the states that it was built for.
#[derive(Clone)]
pub(crate) struct Plan {
    level: Arc<CompiledLevel>,
    method: Arc<dyn Method>,
    guidance: Guidance,
    /// An algorithm that takes the place of the one that suits the guidance.
    algorithm: Option<Algorithm>,
}

impl Plan {
    /// A plain search of a level's own graph.
    pub fn forward(level: CompiledLevel) -> Self {
        Self {
            level: Arc::new(level),
            method: Arc::new(Forward),
            guidance: Guidance::default(),
            algorithm: None,
        }
    }

    /// The same level by another method.
    pub fn with_method(&self, method: impl Method) -> Self {
        Self {
            level: Arc::clone(&self.level),
            method: Arc::new(method),
            guidance: Guidance::default(),
            algorithm: None,
        }
    }

    /// The same, for a method on the same states, so that the heuristics still hold.
    pub fn with_method_on_same_states(&self, method: impl Method) -> Self {
        let mut plan = self.with_method(method);
        debug_assert!(self.has_level_states() && plan.has_level_states());
        plan.guidance.heuristics = self.guidance.heuristics.clone();
        plan
    }

    pub fn with_heuristic(&self, heuristic: Arc<dyn Heuristic>) -> Self {
        let mut plan = self.clone();
        plan.guidance.add(heuristic);
        plan
    }

    pub fn without_heuristics(&self, is_dropped: impl Fn(&dyn Heuristic) -> bool) -> Self {
        let mut plan = self.clone();
        plan.guidance
            .heuristics
            .retain(|heuristic| !is_dropped(&**heuristic));
        plan
    }

    pub fn with_orbits(&self, orbits: Orbits) -> Self {
        let mut plan = self.clone();
        plan.guidance.orbits = Some(Arc::new(orbits));
        plan
    }

    /// With a weight, A* finds a solution sooner, but does not prove it best.
    pub fn with_weight(&self, weight: Option<Weight>) -> Self {
        let mut plan = self.clone();
        plan.guidance.weight = weight.filter(|_| self.is_informed() && self.is_general_search());
        plan
    }

    pub fn with_algorithm(&self, algorithm: Option<Algorithm>) -> Self {
        Self {
            algorithm: algorithm.or(self.algorithm),
            ..self.clone()
        }
    }

    pub fn level(&self) -> &CompiledLevel {
        &self.level
    }

    pub fn guidance(&self) -> &Guidance {
        &self.guidance
    }

    /// Its method, if that is an `M`.
    pub fn method<M: Method>(&self) -> Option<&M> {
        (&*self.method as &dyn Any).downcast_ref()
    }

    pub fn is_forward(&self) -> bool {
        self.method::<Forward>().is_some()
    }

    pub fn is_informed(&self) -> bool {
        !self.guidance.heuristics().is_empty()
    }

    /// Whether it visits just the states that a search with no technique would.
    pub fn is_plain(&self) -> bool {
        let is_guided = self.is_informed() || self.guidance.orbits.is_some();
        self.is_forward() && !is_guided && self.level.walks.is_empty()
    }

    pub fn has_level_states(&self) -> bool {
        self.method.has_level_states()
    }

    pub fn is_general_search(&self) -> bool {
        self.method.is_general_search()
    }

    pub fn rests_on_claims(&self) -> bool {
        self.method.rests_on_claims()
            || self
                .guidance
                .heuristics()
                .iter()
                .any(|heuristic| heuristic.is_stated())
    }

    pub fn revisits(&self) -> bool {
        self.method.revisits()
    }

    pub fn problem(&self) -> Option<Problem<'_>> {
        self.method.problem(&self.level)
    }

    pub fn explore(&self, visit: &mut Visitor) {
        self.method.explore(&self.level, visit);
    }

    /// About the effort of finding the edges of one state. On the VM, the instructions are counted.
    pub fn effort_of_moves(&self) -> Effort {
        let level = &self.level;
        let places = |walks: &MacroMoves| walks.field.mask;
        match level.is_general() {
            true if self.revisits() => 8 * level.instance.actions.len() as Effort,
            true => 40 + level.vm.steps_of_moves(&level.start) / STEPS_PER_EFFORT,
            false => {
                80 + level.operator_count() / 32
                    + 8 * level.walks.iter().map(places).sum::<Effort>()
            }
        }
    }

    /// The same for expanding one state, and filing its successors.
    pub fn effort(&self) -> Effort {
        let filing = match self.algorithm() {
            _ if self.revisits() => 0,
            Algorithm::Bfs => 100,
            _ => 400,
        };
        self.effort_of_moves() + filing + 2 * self.guidance.effort()
    }

    /// The words of the first state that it searches from.
    pub fn start(&self) -> Vec<u64> {
        let problem = self.problem();
        problem.map_or_else(
            || self.level.start.clone(),
            |problem| problem.packed_start(),
        )
    }

    pub fn algorithm(&self) -> Algorithm {
        let is_uniform = self.level.instance.rules.has_uniform_cost();
        match self.algorithm {
            Some(algorithm) => algorithm,
            None if !self.is_plain() => Algorithm::AStar,
            None if is_uniform => Algorithm::Bfs,
            None => Algorithm::Dijkstra,
        }
    }

    pub fn search(&self, run: &mut Run) -> Searched<Move> {
        self.method.search(self, run)
    }

    pub fn describe(&self) -> Description {
        let heuristics = self.guidance.heuristics().iter();
        let mut description = Description {
            algorithm: match self.guidance.weight {
                Some(_) => "weighted astar",
                None => self.algorithm().name(),
            },
            moves: self.level.describe_moves(),
            heuristics: heuristics
                .flat_map(|heuristic| heuristic.describe())
                .collect(),
            methods: self
                .guidance
                .orbits
                .iter()
                .map(|orbits| orbits.describe())
                .collect(),
        };
        self.method.describe(&mut description);
        description
    }

    /// The memory that its tables take.
    pub fn bytes(&self) -> usize {
        self.level.bytes() + self.method.bytes() + self.guidance.bytes()
    }
}
