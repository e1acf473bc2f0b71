//! What a technique declares to the scheduler, and what it is given in return.

use super::Monitor;
use super::cache::Recipe;
use super::finding::{FINDING_PER_PROVING, Prospect};
use super::guided::Heuristic;
use super::plan::Plan;
use super::sharing::SharedMap;
use super::techniques::Invariant;
use super::tuning::Tuning;
use super::{Quality, Session};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::rules::Advice;
use crate::reference::Instance;
use crate::search::{Algorithm, Stop, Watch};
use std::cell::OnceCell;
use std::marker::PhantomData;
use std::sync::Arc;

/// A count of the states that the searches of a level have expanded. It is the scheduler's clock.
pub(crate) type Work = u64;

/// Something that can be derived from a level's rules to make its search shorter.
pub(crate) trait Technique {
    /// For tests, which count the techniques that meet.
    fn name(&self) -> &'static str;

    /// What must be true of a plan for it to be sound there.
    fn requires(&self) -> &'static [Property];

    /// The work after which it is worth its cost. Nothing if it does not apply. This is asked
    /// often, so it leaves any long test to `apply`.
    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work>;

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback>;
}

/// Something that is true of a plan, or that the options allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    /// It searches the level's own graph, from the start.
    Forward,
    /// Its states are those of the level's own graph, however it searches them.
    OwnStates,
    /// Its moves run on the VM.
    OnVm,
    /// It has a task: its moves are operators, and every goal is as good as another.
    Grounded,
    /// Those operators and the goal formula are the whole of the rules.
    Whole,
    /// No state that can be reached is in error. A search that leaves states out needs this, or it
    /// would pass an error by.
    ErrorFree,
    /// Each of its edges is one move, and no macro move.
    SingleMoves,
    /// It has a heuristic.
    Informed,
    /// The options allow heuristics: they name no algorithm, or one that uses them.
    MayBeGuided,
    /// The options name no algorithm.
    FreeChoice,
}

/// What a technique has come up with.
pub(crate) enum Improvement {
    None,
    /// Nothing yet. It is to be asked again after this much work in all.
    Later(Work),
    /// It has recorded something about the level that other techniques require.
    Fact,
    /// A heuristic for the plan that it was given.
    Heuristic(Arc<dyn Heuristic>),
    /// The plan, with more guidance or larger tables.
    Refinement(Plan),
    /// The level in another form. The other techniques start afresh on it.
    Plan(Plan),
    /// Another way to search, which is dropped unless it beats the one in use. The technique then gets
    /// another turn much later.
    Rival(Plan),
    /// A search that is tried once, for at most so many states.
    Attempt(Plan, Work),
    /// A search of the plan for some solution, or for better ones, which goes on beside the others.
    Finder(Prospect),
    /// There is no solution. If a parity shows that, this is it.
    Refuted(Option<Invariant>),
}

/// Why a technique came up with nothing.
pub(crate) enum Setback {
    Stopped(Stop),
    Error(Diagnostic),
    /// The reference evaluator or the VM contradicts it, in this way.
    Disagreement(&'static str),
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Diagnostic> for Setback {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl Improvement {
    pub fn heuristic(heuristic: Option<impl Heuristic>) -> Self {
        heuristic.map_or(Self::None, |heuristic| Self::Heuristic(Arc::new(heuristic)))
    }
}

/// What prices depend on, besides the plan.
pub(crate) struct Situation<'a> {
    pub session: &'a Session,
    pub instance: &'a Arc<Instance>,
    pub tuning: &'a Tuning,
    pub work: Work,
    /// The last plan that ran out of memory, if any has.
    pub out_of_memory: Option<Plan>,
    levels_sharing_tables: OnceCell<u64>,
}

/// What a technique works with.
pub(crate) struct Context<'c, 'a, 'm> {
    pub situation: &'c Situation<'a>,
    /// The limits.
    pub monitor: &'c mut Monitor<'m>,
    pub obstacles: &'c mut Obstacles,
}

/// For `--stats`: the rules that kept the moves from becoming tables, and the goal from giving bounds.
#[derive(Default)]
pub(crate) struct Obstacles {
    pub to_tables: Option<Span>,
    pub to_bounds: Option<Span>,
}

/// The table of type `T` that belongs to a shared map, by the number of that.
struct OfMap<T>(usize, PhantomData<fn() -> T>);

impl<T: Send + Sync + 'static> Recipe for OfMap<T> {
    type Table = Option<Arc<T>>;

    fn serves(&self, wanted: &Self) -> bool {
        self.0 == wanted.0
    }
}

impl Context<'_, '_, '_> {
    /// A table that this level may have in common with others, built now unless one of them has.
    pub fn shared<R: Recipe>(
        &mut self,
        recipe: R,
        build: impl FnOnce(&R, &mut dyn Watch) -> Result<R::Table, Stop>,
    ) -> Result<R::Table, Stop> {
        if self.situation.levels_sharing_tables() == 1 {
            return build(&recipe, self.monitor);
        }
        let sharing = &self.situation.session.sharing;
        self.monitor.share(false, |monitor| {
            sharing
                .cache
                .get(recipe, |recipe| sharing.spend(|| build(recipe, monitor)))
        })
    }

    /// A table that depends only on the level's shared map. If there is no time or no memory for
    /// it, all the levels on that map do without.
    pub fn shared_by_map<T: Send + Sync + 'static>(
        &mut self,
        build: impl FnOnce(&mut dyn Watch) -> Result<Option<T>, Stop>,
    ) -> Result<Option<Arc<T>>, Stop> {
        let Some(map) = self.situation.shared_map() else {
            return Ok(None);
        };
        let sharing = &self.situation.session.sharing;
        let build = |monitor: &mut Monitor| match sharing.spend(|| build(monitor)) {
            Err(Stop::Budget) => Ok(None),
            Err(Stop::Memory) if !monitor.memory_was_contended() => Ok(None),
            built => Ok(built?.map(Arc::new)),
        };
        let recipe = OfMap(map.number, PhantomData);
        self.monitor.share(true, |monitor| {
            sharing.cache.get(recipe, |_| build(monitor))
        })
    }
}

impl<'a> Situation<'a> {
    pub(super) fn new(session: &'a Session, instance: &'a Arc<Instance>) -> Self {
        Self {
            session,
            instance,
            tuning: &session.tuning,
            work: 0,
            out_of_memory: None,
            levels_sharing_tables: OnceCell::new(),
        }
    }

    pub fn holds(&self, property: Property, plan: &Plan) -> bool {
        let level = plan.level();
        match property {
            Property::Forward => plan.is_forward(),
            Property::OwnStates => plan.has_level_states(),
            Property::OnVm => level.is_general(),
            Property::Grounded => level.has_problem() && !plan.revisits(),
            Property::Whole => level.is_wholly_grounded(),
            Property::ErrorFree => !level.may_fault(),
            Property::SingleMoves => level.walks.is_empty(),
            Property::Informed => plan.is_informed(),
            Property::MayBeGuided => {
                !matches!(self.forced(), Some(Algorithm::Bfs | Algorithm::Dijkstra))
            }
            Property::FreeChoice => self.forced().is_none(),
        }
    }

    /// The algorithm that the options ask for, or the nearest that suits the rules.
    pub fn forced(&self) -> Option<Algorithm> {
        let rules = &self.instance.rules;
        Some(match self.session.options.algorithm? {
            Algorithm::Bfs if !rules.has_uniform_cost() => Algorithm::Dijkstra,
            Algorithm::IdaStar if rules.maximize.is_some() => Algorithm::Dijkstra,
            algorithm => algorithm,
        })
    }

    /// What the author has claimed, unless the options leave that unused.
    pub fn advice(&self) -> Option<&'a Advice> {
        (!self.session.options.ignore_claims).then_some(&self.instance.rules.advice)
    }

    /// How good a solution has to be.
    pub fn quality(&self) -> Quality {
        match self.forced() {
            None => self.session.options.quality,
            Some(_) => Quality::Best,
        }
    }

    /// The work in which the VM tries about so many moves.
    pub fn work_of(&self, moves: u64) -> Work {
        moves / self.instance.actions.len().max(1) as u64
    }

    /// Where any solution will do, most of the time goes to the finders. This is the work that then
    /// takes as long as `work` otherwise would.
    pub fn hastened(&self, work: Work) -> Work {
        match self.quality() {
            Quality::Any => work / FINDING_PER_PROVING,
            _ => work,
        }
    }

    /// The work that a plain search gets before heuristics are derived from a plan's operators.
    pub fn patience(&self, plan: &Plan) -> Work {
        if self.forced().is_some() || self.out_of_memory.is_some() {
            0
        } else if self.quality() == Quality::Any {
            self.hastened(self.tuning.patience)
        } else if plan.level().looks_promising() {
            self.tuning.patience
        } else {
            self.tuning.long_patience
        }
    }

    /// The work before tables are built that take time in proportion to a plan's operators.
    pub fn table_patience(&self, plan: &Plan) -> Work {
        let operators = plan.level().operator_count();
        match self.out_of_memory.is_some() {
            true => 0,
            false => self.patience(plan) + operators / self.tuning.operators_per_state,
        }
    }

    /// How many levels, this one included, are likely to use the same databases.
    pub fn levels_sharing_tables(&self) -> u64 {
        let count = || {
            self.session
                .sharing
                .levels_sharing_tables(&self.instance.level) as u64
        };
        *self.levels_sharing_tables.get_or_init(count)
    }

    /// The levels that differ from this one only in their starts and goals, if there are any.
    pub fn shared_map(&self) -> Option<&'a SharedMap> {
        self.session.sharing.map_of(&self.instance.level)
    }
}
