//! IDA* for moves that only permute facts, with larger databases each time that it has taken about
//! as long as they would. [`permuting`] says why it is sound. Every such move is legal in every
//! state, so none is in error.

mod coordinate;
mod database;
mod deepening;
mod permuting;

use crate::ir::abstraction::Permutations;
use crate::search::{Algorithm, Ending, Progress, Searched, Watch};
use crate::solve::cache::Recipe;
use crate::solve::like_levels::OfRules;
use crate::solve::plan::{Description, Method, Plan, Run};
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::Move;
use database::{Databases, Pattern};
use permuting::Permuting;
use std::sync::Arc;

/// About how many entries can be filled in the time of one move.
const ENTRIES_PER_MOVE: u64 = 2;

/// The most states that the audit takes its sample from.
const LONGEST_AUDIT: u64 = 1 << 16;

pub(super) struct FindPermutations;

/// Builds the databases of one rung, once those of the one before have been used for as long.
pub(super) struct EnlargeDatabases {
    pub rung: usize,
}

#[derive(Clone)]
struct Permuted {
    permuting: Arc<Permuting>,
    start: Vec<u16>,
    databases: Arc<Databases>,
    /// The patterns of ever larger databases.
    rungs: Vec<Vec<Pattern>>,
    /// Which of those are in use, and the work that had been done when they were built.
    rung: usize,
    built_at: Work,
}

struct PermutingRecipe {
    rules: Arc<Permutations>,
    start: Vec<u16>,
    /// The coordinates, once they are built.
    built: std::sync::OnceLock<Arc<Permuting>>,
}

struct DatabaseRecipe {
    permuting: Arc<Permuting>,
    patterns: Vec<Pattern>,
}

impl Technique for FindPermutations {
    fn name(&self) -> &'static str {
        "permutations"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::Forward, Property::OnVm]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let applies = matches!(situation.forced(), None | Some(Algorithm::IdaStar))
            && Permutations::may_suit(situation.instance, plan.level().layout());
        let moves =
            || situation.tuning.moves_before_permutations / situation.levels_sharing_tables();
        applies.then(|| situation.work_of(moves()).max(1))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let level = plan.level();
        let recipe = OfRules::new(&level.instance, level.layout());
        let derive = |_: &OfRules<_>, watch: &mut dyn Watch| {
            let rules = permuting::may_permute(level)
                .then(|| Permutations::new(&level.instance, level.layout()))
                .flatten();
            // A limit may have cut the lowering short, which says nothing of other levels.
            watch.check(&Progress::default())?;
            Ok(rules.filter(Permuting::suits).map(Arc::new))
        };
        let Some(rules) = context.shared(recipe, derive)? else {
            return Ok(Improvement::None);
        };
        if !permuting::agrees(&rules, level) {
            return Err(Setback::Disagreement(
                "the permutations differ from the compiled moves",
            ));
        }
        let start = rules.facts_of(level.layout(), &level.start);
        let recipe = PermutingRecipe {
            rules,
            start: start.clone(),
            built: Default::default(),
        };
        let permuting = context.shared(recipe, |recipe, watch| {
            let built = Arc::new(Permuting::new(
                (*recipe.rules).clone(),
                &recipe.start,
                watch,
            )?);
            Ok(Arc::clone(recipe.built.get_or_init(|| built)))
        })?;
        let entries = context.situation.tuning.coordinate_entries;
        let mut rungs = entries.map(|entries| permuting.plan(entries)).to_vec();
        rungs.dedup();
        let smallest = rungs[0].clone();
        // With no database, it would only revisit the states that a plain search stores.
        if smallest.is_empty() {
            return Ok(Improvement::None);
        }
        Ok(Improvement::Rival(plan.with_method(Permuted {
            databases: databases(&permuting, smallest, context)?,
            permuting,
            start,
            rungs,
            rung: 0,
            built_at: context.situation.work,
        })))
    }
}

impl Technique for EnlargeDatabases {
    fn name(&self) -> &'static str {
        "coordinate databases"
    }

    fn requires(&self) -> &'static [Property] {
        &[]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let permuted = plan
            .method::<Permuted>()
            .filter(|permuted| permuted.rung + 1 == self.rung)?;
        let patterns = permuted.rungs.get(self.rung)?.iter();
        let entries: usize = patterns
            .map(|&pattern| permuted.permuting.entries(pattern))
            .sum();
        let moves = entries as u64 / ENTRIES_PER_MOVE / situation.levels_sharing_tables();
        Some(permuted.built_at + situation.work_of(moves) + 1)
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let Some(mut permuted) = plan.method::<Permuted>().cloned() else {
            return Ok(Improvement::None);
        };
        let patterns = permuted.rungs[self.rung].clone();
        permuted.databases = databases(&permuted.permuting, patterns, context)?;
        (permuted.rung, permuted.built_at) = (self.rung, context.situation.work);
        Ok(Improvement::Refinement(plan.with_method(permuted)))
    }
}

fn databases(
    permuting: &Arc<Permuting>,
    patterns: Vec<Pattern>,
    context: &mut Context,
) -> Result<Arc<Databases>, Setback> {
    let permuting = Arc::clone(permuting);
    let recipe = DatabaseRecipe {
        permuting,
        patterns,
    };
    Ok(context.shared(recipe, |recipe, watch| {
        Databases::new(&recipe.permuting, &recipe.patterns, watch).map(Arc::new)
    })?)
}

impl Recipe for PermutingRecipe {
    type Table = Arc<Permuting>;

    /// Coordinates that are the whole of a state are the same from any start that they cover, but
    /// for their numbering.
    fn serves(&self, wanted: &Self) -> bool {
        let covers = |built: &Arc<Permuting>| built.is_whole && built.covers(&wanted.start);
        self.rules == wanted.rules
            && (self.start == wanted.start || self.built.get().is_some_and(covers))
    }
}

impl Recipe for DatabaseRecipe {
    type Table = Arc<Databases>;

    const KEPT: usize = 8;

    fn serves(&self, wanted: &Self) -> bool {
        Arc::ptr_eq(&self.permuting, &wanted.permuting) && self.patterns == wanted.patterns
    }
}

impl Method for Permuted {
    fn search(&self, _: &Plan, run: &mut Run) -> Searched<Move> {
        let (ending, progress) =
            self.permuting
                .search(&self.start, &self.databases, run.bound, run.watch);
        if let Ending::Found(_) | Ending::Exhausted = ending {
            // It stores no states, so those of a seeded random walk stand for them.
            let (mut random, mut state) = (fastrand::Rng::with_seed(0), self.start.clone());
            run.audit.each(
                progress.expanded.min(LONGEST_AUDIT) as usize,
                run.watch,
                |_| {
                    self.permuting.check(&state, &self.databases)?;
                    let turn = random.choice(&self.permuting.rules.moves);
                    state = turn.map_or_else(|| state.clone(), |turn| turn.apply(&state));
                    Ok(())
                },
            );
        }
        (ending, progress)
    }

    fn revisits(&self) -> bool {
        true
    }

    fn describe(&self, description: &mut Description) {
        description.algorithm = Algorithm::IdaStar.name();
        description.moves = "permuted";
        description.heuristics.push(self.databases.describe());
        description.methods.push("move pruning".into());
    }

    fn bytes(&self) -> usize {
        self.permuting.bytes() + self.databases.bytes()
    }
}
