//! Levels that are far too large to prove still get a solution, and then a good one.

use crate::ir::abstraction::{Conjunction, goal_distance};
use crate::model::rules::{Verdict, Walk};
use crate::search::{Stop, Unwatched};
use crate::solve::finding::GoalOrder;
use crate::solve::{Options, Outcome, Quality, Session};
use crate::space::tests::instances;
use crate::space::{Compiled, CompiledLevel};
use crate::task::{Form, Mode};
use std::sync::Arc;

fn solve(text: &str, quality: Quality, states: u64) -> Outcome {
    let options = Options {
        quality,
        state_limit: Some(states),
        ..Options::default()
    };
    let instance = &instances(text)[0];
    Session::new(options, &instance.rules, [])
        .solve(instance)
        .unwrap()
}

/// Forty dials, of which each move turns one, or two neighbours. A knot ties each to three others.
const DIALS: &str = "var dial[0..39]: 0..3\n\
    def total = sum i in 0..39: dial[i] * dial[i]\n\
    def slack(i: 0..39) = dial[(i + 7) % 40] + dial[(i + 13) % 40] + dial[(i + 29) % 40] < 9\n\
    move one(i: 0..39) when dial[i] < 3 and slack(i) { dial[i] += 1 }\n\
    move two(i: 0..38) when dial[i] < 3 and dial[i + 1] < 3 and slack(i) { dial[i] += 1; dial[i + 1] += 1 }\n";

/// Twenty dials at 3 make 180 in the fewest turns, so the optimum is 30.
const OPTIMUM: i64 = 30;

#[test]
fn the_goal_leads_to_some_solution() {
    let outcome = solve(
        &format!("{DIALS}goal total == 180\nlevel\n"),
        Quality::Any,
        5_000,
    );
    assert_eq!(
        (outcome.verdict, outcome.stop),
        (Verdict::Unknown, Some(Stop::GoodEnough))
    );
    assert!(outcome.solution.unwrap().optimum >= OPTIMUM);
}

#[test]
fn the_guard_of_the_winning_move_leads_to_it() {
    let text = format!(
        "{DIALS}flag open\nmove unlock when total == 180 {{ open = true }}\ngoal open\nlevel\n"
    );
    let outcome = solve(&text, Quality::Any, 5_000);
    assert!(outcome.solution.unwrap().optimum < 2 * OPTIMUM);
}

#[test]
fn an_author_can_guide_where_the_goal_says_nothing() {
    let rules = format!("{DIALS}goal total / 180 * 7 % 5 != 0\n");
    let guided = solve(
        &format!("{rules}guide -total\nlevel\n"),
        Quality::Any,
        5_000,
    );
    assert!(guided.solution.unwrap().optimum < OPTIMUM + 5);
}

#[test]
fn the_members_of_a_goal_are_taken_in_turn() {
    let mut pile: Vec<u8> = (0..24).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut pile);
    let pancakes = format!(
        "param first = {pile:?}\nvar pile[i in 0..23]: 0..23 = first[i]\n\
        move flip(k: 1..23) {{ together {{ for i in 0..k {{ pile[i] = pile[k - i] }} }} }}\n\
        goal all i in 0..23: pile[i] == i\nlevel\n"
    );
    let solution = solve(&pancakes, Quality::Any, 400_000).solution;
    // Two flips put one pancake in its place.
    assert!(solution.unwrap().optimum <= 2 * 24);
}

#[test]
fn a_tower_is_built_from_its_foot() {
    // One tower is right but for its foot, so every block has to come off and go back.
    let blocks = "def block = 0..13\n\
        var under[b in block]: 0..14 = if b == 0 then 14 else b - 1\n\
        def is_free(b: 0..14) = b == 14 or all o in block: under[o] != b\n\
        move put(b: block, t: 0..14) when b != t and is_free(b) and is_free(t) { under[b] = t }\n\
        goal all b in block: under[b] == (if b < 3 then [1, 14, 0][b] else b - 1)\nlevel\n";
    let instance = &instances(blocks)[0];
    let (starts, form) = ([instance.start.clone()], Form::from(Mode::Sorted));
    let compiled = Compiled::new(instance, &starts, form, 1 << 20, &mut Unwatched)
        .ok()
        .unwrap();
    let general = CompiledLevel::general(instance).unwrap();
    let level = general.tabled(Arc::new(compiled), &mut Unwatched).unwrap();
    let order = GoalOrder::new(&level.problem().unwrap()).unwrap();
    assert_eq!(order.distance(&level.start), 3 + 2 * 11);
}

#[test]
fn a_limit_finds_a_good_solution_in_hand() {
    let outcome = solve(
        &format!("{DIALS}goal total == 180\nlevel\n"),
        Quality::Best,
        20_000,
    );
    assert_eq!(outcome.stop, Some(Stop::States));
    let best = outcome.solution.unwrap().optimum;
    assert!((OPTIMUM..=OPTIMUM + 2).contains(&best), "{best}");
    assert!(outcome.bound.unwrap().as_integer().unwrap() <= OPTIMUM);
}

#[test]
fn any_solution_will_do_under_maximize_too() {
    let text = format!("{DIALS}goal total >= 180\nmaximize dial[0] * dial[7] - dial[3]\nlevel\n");
    let outcome = solve(&text, Quality::Any, 50_000);
    assert_eq!(outcome.stop, Some(Stop::GoodEnough));
    assert!(outcome.solution.is_some());
}

#[test]
fn the_goal_distance_of_long_rules_grows_no_faster_than_they_do() {
    let size = |moves: usize| {
        let rule = |k| {
            format!(
                "move m{k} when (a + b * {k}) % 7 == 1 {{ a = (a + b) % 99; b = (b + {k}) % 99 }}\n"
            )
        };
        let rules: String = (0..moves).map(rule).collect();
        let text = format!("var a: 0..98\nvar b: 0..98\n{rules}goal a == 3 * b + 1\nlevel\n");
        let (level, distance) = goal_distance(&instances(&text)[0], Conjunction::Eager);
        Walk::of_exprs(&level.rules, [&distance]).count()
    };
    assert!(size(200) < 20 * size(10), "{} and {}", size(200), size(10));
}
