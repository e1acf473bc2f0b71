//! Searches for better levels by simulated annealing.
//!
//! Several chains start from the original level. Each has its own random numbers and knows nothing
//! of the others, and their finds are gathered in a fixed order. So threads change only the speed.

use super::judge::{AT_ONCE, Decided, Judge, Setback};
use super::leeway::Leeway;
use super::selection::{Offer, Selection};
use super::{Design, Generate, GenerateProgress, Seek};
use crate::diagnostic::{Code, Diagnostic, plural, quoted};
use crate::model::level::SymbolGrid;
use crate::model::rules::{Claim, Rules};
use crate::reference::Replay;
use crate::solve::in_order;
use crate::workbench::analysis::Folding;
use fastrand::Rng;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// The tries that are made unless the brief or a time limit says otherwise.
const USUAL_TRIES: u64 = 5_000;
/// A change that loses this share of the score is taken about one time in three: at first, and at last.
const FIRST_TEMPERATURE: f64 = 0.15;
const LAST_TEMPERATURE: f64 = 0.03;
/// The tries that a chain makes before its finds are gathered.
const STINT: u64 = 16;
/// A chain that meets only known grids this many times in a row has seen all that it can reach.
const MOST_REPEATS: usize = 2_000;
/// The cells of the known grids that a chain remembers.
const MOST_REMEMBERED: usize = 1 << 20;

/// A [`Seek`], with its counter found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Optimum,
    Difficulty,
    Counter(usize),
}

/// How good a candidate is. Fewer unmet claims always win, and among equals a chain climbs.
#[derive(Clone, Copy)]
struct Fitness {
    /// An unsolvable level has more than any other.
    unmet: usize,
    /// The score, if every claim is met. Otherwise a guide to where they might be.
    height: f64,
}

/// What all chains share.
struct Annealing<'a> {
    judge: &'a Judge,
    leeway: Leeway<'a>,
    aim: Aim,
    /// The moves that are left out of the difficulty.
    folded: Vec<usize>,
}

struct Chain {
    grid: SymbolGrid,
    fitness: Fitness,
    random: Rng,
    /// The grids that it has judged, with nothing for those that it must not go to.
    known: FxHashMap<SymbolGrid, Option<Fitness>>,
}

/// What one chain did in one stint.
#[derive(Default)]
struct Finds {
    offers: Vec<Offer>,
    tries: u64,
    undecided: u64,
    faulty: u64,
}

impl Judge {
    /// The best levels found, best first. `watch` is called after every few tries.
    pub fn generate(
        &self,
        brief: &Generate,
        mut watch: impl FnMut(&GenerateProgress),
    ) -> Result<Vec<Design>, Diagnostic> {
        let rules = &self.template.rules;
        if let Some((_, span)) = self
            .claims
            .iter()
            .find(|(claim, _)| matches!(claim, Claim::Unsolvable))
        {
            return Err(Diagnostic::new(
                Code::NothingToChange,
                "only solvable levels are generated",
            )
            .label(*span, "so this can never hold")
            .help("leave this claim out"));
        }
        let annealing = Annealing {
            judge: self,
            leeway: Leeway::new(rules, &self.grid, brief, self.original.level.span)?,
            aim: Aim::new(rules, &brief.seek)?,
            folded: Folding::moves_named(rules, brief.fold.iter().map(String::as_str))
                .map_err(|complaint| Diagnostic::new(Code::UnknownName, complaint))?,
        };
        let mut selection = Selection::new(brief.count, annealing.leeway.cells.len());
        let (fitness, offer) = annealing
            .assess(self.decide_original()?, None)
            .unwrap_or((Some(Fitness::WORST), None));
        offer
            .into_iter()
            .for_each(|offer| selection.consider(offer));
        let mut seeds = Rng::with_seed(brief.seed);
        let chain = |_| Chain {
            grid: self.grid.clone(),
            fitness: fitness.unwrap_or(Fitness::WORST),
            random: seeds.fork(),
            known: FxHashMap::default(),
        };
        let chains: Vec<Mutex<Chain>> = (0..AT_ONCE).map(chain).map(Mutex::new).collect();

        let mut progress = GenerateProgress::default();
        let is_endless = brief.tries.is_none() && self.has_time_limit();
        let mut tries = brief.tries.unwrap_or(USUAL_TRIES);
        // With no end in sight, the chains are heated again and cooled twice as slowly each time.
        while annealing.cool(&chains, tries, &mut selection, &mut progress, &mut watch)
            && is_endless
        {
            tries = tries.saturating_mul(2);
        }
        let offers = selection.finish();
        if offers.is_empty() && brief.count > 0 {
            return Err(self.nothing_found(&progress));
        }
        let design =
            |offer: Offer| Design::new(self, offer.level, Some((annealing.aim, offer.score)));
        Ok(offers.into_iter().map(design).collect())
    }

    fn nothing_found(&self, progress: &GenerateProgress) -> Diagnostic {
        let wanted = if self.claims.is_empty() {
            "a solvable level"
        } else {
            "a level that meets the claims"
        };
        let tries = plural(progress.tries as usize, "candidate");
        let code = if self.stop().is_some() {
            Code::Stopped
        } else {
            Code::NothingFound
        };
        Diagnostic::new(code, format!("none of {tries} was {wanted}"))
            .label(self.original.level.span, "starting from this level")
            .help("allow more `--tries`, let more change, or start from a level that is nearer to what you want")
    }
}

impl Aim {
    fn new(rules: &Rules, seek: &Seek) -> Result<Self, Diagnostic> {
        let name = match seek {
            Seek::Longest => return Ok(Self::Optimum),
            Seek::Hardest => return Ok(Self::Difficulty),
            Seek::Most(name) => name,
        };
        let names: Vec<&str> = rules
            .counters
            .iter()
            .map(|counter| counter.name.as_str())
            .collect();
        names
            .iter()
            .position(|declared| declared == name)
            .map(Self::Counter)
            .ok_or_else(|| {
                Diagnostic::new(
                    Code::UnknownName,
                    format!("this puzzle has no counter {}", quoted(name)),
                )
                .help(format!(
                    "seek one of: longest, hardest, {}",
                    names.join(", ")
                ))
            })
    }
}

impl Fitness {
    const WORST: Self = Self {
        unmet: usize::MAX,
        height: f64::MIN,
    };

    /// Whether a chain goes here, if this is the least that it would settle for.
    fn reaches(self, bar: Self) -> bool {
        self.unmet < bar.unmet || self.unmet == bar.unmet && self.height >= bar.height
    }
}

impl Annealing<'_> {
    /// Makes so many tries as the temperature falls. Says whether all of them could be made.
    fn cool(
        &self,
        chains: &[Mutex<Chain>],
        tries: u64,
        selection: &mut Selection,
        progress: &mut GenerateProgress,
        watch: &mut impl FnMut(&GenerateProgress),
    ) -> bool {
        let mut done = 0;
        while done < tries {
            let temperature = FIRST_TEMPERATURE
                * (LAST_TEMPERATURE / FIRST_TEMPERATURE).powf(done as f64 / tries as f64);
            let shares =
                (0..).map(|before: u64| (tries - done).saturating_sub(before * STINT).min(STINT));
            let stints: Vec<_> = chains.iter().zip(shares).collect();
            let work = |&(chain, share): &(&Mutex<Chain>, u64)| {
                self.advance(
                    &mut chain.lock().unwrap_or_else(PoisonError::into_inner),
                    share,
                    temperature,
                )
            };
            let before = progress.tries;
            in_order(&stints, self.judge.threads, work, |finds| {
                progress.tries += finds.tries;
                progress.undecided += finds.undecided;
                progress.faulty += finds.faulty;
                finds
                    .offers
                    .into_iter()
                    .for_each(|offer| selection.consider(offer));
                true
            });
            progress.best = selection.best_score();
            progress.elapsed = self.judge.elapsed();
            watch(progress);
            if progress.tries == before || self.judge.stop().is_some() {
                return false;
            }
            done += progress.tries - before;
        }
        true
    }

    /// Takes a chain on, until it has judged `tries` grids that are new to it.
    fn advance(&self, chain: &mut Chain, tries: u64, temperature: f64) -> Finds {
        let (mut finds, mut repeats) = (Finds::default(), 0);
        while finds.tries < tries && repeats < MOST_REPEATS && self.judge.stop().is_none() {
            let grid = self.leeway.mutate(&chain.grid, &mut chain.random);
            // This is Metropolis's rule, with the chance drawn first so that a poor candidate's
            // claims need not be tested.
            let Fitness { unmet, height } = chain.fitness;
            let slack = temperature * height.abs().max(1.0) * (1.0 - chain.random.f64()).ln();
            let bar = Fitness {
                unmet,
                height: height + slack,
            };
            let fitness = match chain.known.get(&grid) {
                Some(&fitness) => {
                    repeats += 1;
                    fitness
                }
                None => {
                    repeats = 0;
                    let fitness = self.try_out(&grid, bar, &mut finds);
                    chain.remember(&grid, fitness);
                    fitness
                }
            };
            if let Some(fitness) = fitness.filter(|fitness| fitness.reaches(bar)) {
                (chain.grid, chain.fitness) = (grid, fitness);
            }
        }
        finds
    }

    fn try_out(&self, grid: &SymbolGrid, bar: Fitness, finds: &mut Finds) -> Option<Fitness> {
        finds.tries += 1;
        match self
            .judge
            .decide(grid)
            .and_then(|level| self.assess(level, Some(bar)))
        {
            Ok((fitness, offer)) => {
                finds.offers.extend(offer);
                return fitness;
            }
            Err(Setback::Undecided) => finds.undecided += u64::from(self.judge.stop().is_none()),
            Err(Setback::Faulty(_)) => finds.faulty += 1,
            Err(Setback::Invalid) => {}
        }
        None
    }

    /// A level's fitness, and the level itself if it may be offered. One that could not reach `bar`
    /// even if it met the claims is given neither.
    fn assess(
        &self,
        level: Decided,
        bar: Option<Fitness>,
    ) -> Result<(Option<Fitness>, Option<Offer>), Setback> {
        let rules = &self.judge.template.rules;
        let Some(solution) = &level.solution else {
            // An open room is the likelier to be solvable.
            let background = self.leeway.speller.background.bare;
            let clutter = self
                .leeway
                .cells
                .iter()
                .filter(|&&cell| level.grid.symbols[cell] != background);
            return Ok((
                Some(Fitness {
                    unmet: usize::MAX,
                    height: -(clutter.count() as f64),
                }),
                None,
            ));
        };
        let score = match self.aim {
            Aim::Optimum => solution.value(rules).as_f64(),
            Aim::Counter(counter) => solution.total(rules, counter).as_f64(),
            Aim::Difficulty => self.judge.difficulty(&level.instance, &self.folded)?,
        };
        let at_best = Fitness {
            unmet: 0,
            height: score,
        };
        if !self.judge.claims.is_empty() && bar.is_some_and(|bar| !at_best.reaches(bar)) {
            return Ok((None, None));
        }
        let unmet = self.judge.unmet(&level.instance)?;
        if unmet.is_empty() {
            return Ok((Some(at_best), Some(Offer { level, score })));
        }
        let gaps: f64 = unmet
            .iter()
            .map(|(claim, _)| gap(rules, claim, solution))
            .sum();
        Ok((
            Some(Fitness {
                unmet: unmet.len(),
                height: -gaps,
            }),
            None,
        ))
    }
}

impl Chain {
    fn remember(&mut self, grid: &SymbolGrid, fitness: Option<Fitness>) {
        if self.known.len() * grid.symbols.len() > MOST_REMEMBERED {
            self.known.clear();
        }
        self.known.insert(grid.clone(), fitness);
    }
}

/// How far a solution is from the figure that a claim names, if it names one.
fn gap(rules: &Rules, claim: &Claim, solution: &Replay) -> f64 {
    match *claim {
        Claim::Total(counter, wanted) => {
            (solution.total(rules, counter).as_f64() - wanted.as_f64()).abs()
        }
        Claim::Optimum(wanted) => (solution.value(rules).as_f64() - wanted.as_f64()).abs(),
        _ => 0.0,
    }
}
