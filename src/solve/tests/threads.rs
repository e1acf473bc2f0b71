//! IDA* on permutations, and the filling of databases, come to the same at any number of threads.

use crate::search::Algorithm;
use crate::solve::tuning::Tuning;
use crate::solve::{Options, Outcome, Session};
use crate::space::tests::instance;

/// Solves a level of a shipped puzzle on 1, 2 and 7 threads, and gives what they agree on.
fn agreed(puzzle: &str, input: &str, options: &Options, tuning: &Tuning) -> Outcome {
    let instance = instance(&format!(
        "use \"{puzzle}\"\nlevel input \"\"\"\n{input}\n\"\"\"\n"
    ))
    .unwrap();
    let solve = |threads| {
        let options = Options {
            threads,
            ..options.clone()
        };
        let mut session = Session::new(options, &instance.rules, []);
        session.tuning = tuning.clone();
        session.solve(&instance).unwrap()
    };
    let told = |outcome: &Outcome| {
        let actions = outcome
            .solution
            .as_ref()
            .map(|solution| solution.actions.clone());
        (actions, outcome.bound, outcome.stats.expanded)
    };
    let alone = solve(1);
    for threads in [2, 7] {
        assert_eq!(told(&solve(threads)), told(&alone), "{threads} threads");
    }
    alone
}

#[test]
fn a_cube_is_searched_the_same() {
    for (entries, state_limit) in [(0, None), (0, Some(40_000)), (1 << 22, None)] {
        let options = Options {
            state_limit,
            ..Options::default()
        };
        let tuning = Tuning {
            coordinate_entries: [entries; 4],
            moves_before_permutations: 1 << 9,
            ..Tuning::USUAL
        };
        let outcome = agreed("rubiks-cube", "R U F' L2 D B R' U2 F D'", &options, &tuning);
        assert_eq!(outcome.stats.moves, "permuted");
        assert!(
            entries > 0 || outcome.stats.expanded > 40_000,
            "{}",
            outcome.stats.expanded
        );
    }
}

#[test]
fn pattern_databases_are_filled_the_same() {
    let options = Options {
        algorithm: Some(Algorithm::AStar),
        ..Options::default()
    };
    let tuning = Tuning {
        database_entries: [1 << 20; 3],
        ..Tuning::USUAL
    };
    let outcome = agreed(
        "sliding-tiles",
        "4 1 3 7 8 2 10 6 12 5 0 11 13 9 15 14",
        &options,
        &tuning,
    );
    assert!(
        outcome.stats.bounds[0].starts_with("pattern databases of 5+5"),
        "{:?}",
        outcome.stats.bounds
    );
}
