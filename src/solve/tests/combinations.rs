//! Seeded random rules go through the scheduler as a user's would, but with a tiny tuning. The
//! verdict, the optimum, the bound and any error must be the reference's.

use super::mixtures::puzzle;
use crate::model::rules::Verdict;
use crate::model::state::CostScale;
use crate::reference::Instance;
use crate::search::{Algorithm, Stop};
use crate::solve::tuning::Tuning;
use crate::solve::{Options, Outcome, Quality, Session, techniques};
use crate::space::CompiledLevel;
use crate::space::tests::random::pick;
use crate::space::tests::{Blame, Oracle, instances, seeds};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Each two techniques of one group can be of use on one level.
const GROUPS: &[&[&str]] = &[
    &[
        "tables",
        "macro moves",
        "symmetry",
        "matching",
        "pattern databases",
        "backward search",
        "width search",
        "alternation",
        "beam",
        "falling weights",
        "short cuts",
    ],
    &[
        "one-piece distances",
        "symmetry",
        "pattern databases",
        "backward search",
        "perimeter",
        "beam",
    ],
    &["one-piece distances", "independent pieces", "tables"],
    &[
        "landmarks",
        "macro moves",
        "one-piece distances",
        "pattern databases",
        "symmetry",
        "beam",
    ],
    &["landmarks", "jump points"],
    &[
        "error proof",
        "relaxed distances",
        "width search",
        "beam",
        "short cuts",
    ],
    &["error proof", "pattern databases", "macro moves"],
    &["pieces alone", "alternation", "dominance"],
    &["relaxed reachability", "tables"],
    &["gaining cycles", "dominance"],
    &[
        "restarting width search",
        "agenda",
        "pattern databases",
        "like indices",
    ],
    &["goal order", "pattern databases", "backward search"],
    &["permutations"],
    &["parity invariant", "tables"],
    &[
        "dominance",
        "counting",
        "stated bound",
        "thrifty width search",
    ],
    &["stated dominance", "short cuts", "edits"],
    &["like indices", "pattern databases", "beam"],
    &["like indices", "relaxed distances"],
    &["deepening", "pattern databases"],
];

/// A tiny tuning, with the prices drawn at random so that techniques come in different orders.
fn tuning(rng: &mut Rng) -> Tuning {
    Tuning {
        patience: pick(rng, &[0, 4, 16]),
        groundings: pick(
            rng,
            &[
                [1 << 15; 4],
                [1 << 15; 4],
                [1 << 15; 4],
                [1, 1 << 15, 1 << 15, 1 << 15],
                [1; 4],
            ],
        ),
        entries_per_state: pick(rng, &[1 << 6, 1 << 9]),
        database_entries: pick(
            rng,
            &[
                [1; 3],
                Tuning::TINY.database_entries,
                Tuning::TINY.database_entries,
            ],
        ),
        // The smaller leaves no room for the walker's place.
        matching_entries: pick(rng, &[1 << 7, Tuning::TINY.matching_entries]),
        perimeters: pick(rng, &[Tuning::TINY.perimeters, [128, 512]]),
        room_apart: pick(rng, &[0, 16]),
        rival_trial: pick(rng, &[0, 32]),
        proving_per_finding: pick(rng, &[1, 16]),
        large_boards: pick(
            rng,
            &[
                [0; 2],
                Tuning::USUAL.large_boards,
                Tuning::USUAL.large_boards,
            ],
        ),
        ..Tuning::TINY
    }
}

fn options(rng: &mut Rng) -> Options {
    let mut options = Options {
        threads: 1,
        ..Options::default()
    };
    match rng.u8(..12) {
        0 => options.quality = Quality::Any,
        1 => options.quality = Quality::Within(1.5),
        2 => {
            options.algorithm = Some(pick(
                rng,
                &[Algorithm::Bfs, Algorithm::Dijkstra, Algorithm::AStar],
            ))
        }
        3 => options.state_limit = Some(rng.u64(1..60)),
        4 | 5 => options.memory_limit = rng.usize(20_000..120_000),
        _ => {}
    }
    options
}

/// What the outcome claims is true, and it claims all that the options ask for.
fn assert_true(outcome: &Outcome, instance: &Instance, oracle: &Oracle, options: &Options) {
    let costs = CostScale::new(instance);
    let found = outcome
        .solution
        .as_ref()
        .map(|solution| (solution.optimum, costs.pack(&solution.totals)));
    if outcome.verdict != Verdict::Unknown {
        return assert_eq!(Some(found), oracle.optimum);
    }
    let is_limited = options.state_limit.is_some() || options.memory_limit < 1 << 20;
    assert!(
        is_limited
            || outcome.stop == Some(Stop::GoodEnough)
                && options.quality != Quality::Best
                && found.is_some()
    );
    let Some(Some((value, cost))) = oracle.optimum else {
        return;
    };
    if instance.rules.maximize.is_some() {
        assert!(
            outcome
                .bound
                .is_none_or(|bound| bound.as_integer() >= Some(value))
        );
        return assert!(found.is_none_or(|(score, _)| score <= value));
    }
    assert!(
        outcome
            .bound
            .is_none_or(|bound| bound <= costs.leading(cost))
    );
    if let (Quality::Within(factor), Some((_, found))) = (options.quality, found) {
        assert!(costs.leading(found).as_f64() <= factor * costs.leading(cost).as_f64());
    }
}

type Pairs = BTreeSet<(&'static str, &'static str)>;

/// The pairs that can meet, and have not.
fn unmet(met: &Pairs) -> Pairs {
    let within = |group: &'static [&str]| {
        group
            .iter()
            .flat_map(move |&a| group.iter().map(move |&b| (a, b)))
    };
    let pairs = GROUPS.iter().flat_map(|group| within(group));
    pairs
        .filter(|&(a, b)| a <= b && !met.contains(&(a, b)))
        .collect()
}

#[test]
fn any_mixture_of_techniques_agrees_with_the_reference() {
    let mut met = BTreeSet::new();
    let mut endings = BTreeMap::<String, usize>::new();
    // Some pairs meet seldom, so it goes on for a while longer if it must.
    let seeds = seeds(950);
    for seed in seeds.start..4 * seeds.end {
        if seed >= seeds.end && unmet(&met).is_empty() {
            break;
        }
        let rng = &mut Rng::with_seed(seed);
        let text = format!("// seed {seed}\n{}", puzzle(seed, rng));
        let _blame = Blame(&text);
        let levels: Vec<Arc<Instance>> = instances(&text);
        let oracles: Vec<_> = levels.iter().map(Oracle::new).collect();
        for _ in levels.first().map_or(0..0, |_| 0..3) {
            let mut session = Session::new(
                options(rng),
                &levels[0].rules,
                levels.iter().map(|instance| &instance.level),
            );
            (session.tuning, session.may_fall_back) = (tuning(rng), false);
            for (instance, oracle) in levels.iter().zip(&oracles) {
                let Some(oracle) = oracle else { continue };
                let outcome = match session.solve(instance) {
                    Ok(outcome) => outcome,
                    Err(error) => {
                        assert!(
                            oracle.optimum.is_none() && error.code.as_str() != "E099",
                            "{}",
                            error.message
                        );
                        *endings.entry("Error".into()).or_default() += 1;
                        continue;
                    }
                };
                assert_true(&outcome, instance, oracle, &session.options);
                *endings
                    .entry(format!("{:?} {:?}", outcome.verdict, outcome.stop))
                    .or_default() += 1;
                let used = &outcome.stats.techniques;
                met.extend(used.iter().flat_map(|&a| used.iter().map(move |&b| (a, b))));
            }
        }
    }
    let unmet = unmet(&met);
    println!(
        "{endings:?}; {} pairs met",
        met.iter().filter(|(a, b)| a < b).count()
    );
    assert!(unmet.is_empty(), "these never met: {unmet:?}");
    for ending in [
        "Error",
        "Solved None",
        "Unsolvable None",
        "Unknown Some(GoodEnough)",
        "Unknown Some(Memory)",
        "Unknown Some(States)",
    ] {
        assert!(endings.contains_key(ending), "{ending}: {endings:?}");
    }
}

#[test]
fn every_technique_is_in_some_group() {
    let level =
        CompiledLevel::general(&instances("flag f\nmove m { f = true }\ngoal f\nlevel\n")[0])
            .unwrap();
    let mut names: Vec<_> = techniques::all(&level.vm)
        .iter()
        .map(|technique| technique.name())
        .collect();
    names.retain(|name| !GROUPS.concat().contains(name));
    names.dedup();
    // A state of two coordinates has too many values for the reference. The cube has a test for them.
    assert_eq!(names, ["coordinate databases"]);
}
