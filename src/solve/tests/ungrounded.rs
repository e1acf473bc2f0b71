//! The techniques for rules that are not grounded, against the reference.

use super::assert_sound;
use super::cases::{assert_used, level, tally_by};
use crate::ir::abstraction::Permutations;
use crate::solve::tuning::Tuning;
use crate::solve::{Options, Session};
use crate::space::CompiledLevel;
use crate::space::tests::{Oracle, Tally, instance, random};
use fastrand::Rng;

/// In every state, the permutations are the evaluator's moves and goal.
fn assert_same_moves(rules: &Permutations, general: &CompiledLevel, oracle: &Oracle) {
    let facts = |state: &[i64]| {
        let mut words = vec![0; general.layout().words()];
        general
            .layout()
            .pack_words(&general.instance, state, &mut words)
            .unwrap();
        rules.facts_of(general.layout(), &words)
    };
    for (state, truth) in &oracle.states {
        let before = facts(state);
        assert_eq!(
            Some(rules.is_goal(&before)),
            truth.score.map(|score| score.is_some())
        );
        let derived = rules
            .moves
            .iter()
            .map(|turn| (turn.action as usize, turn.apply(&before), turn.cost));
        let real = truth.moves.as_ref().unwrap().iter();
        let real = real.map(|(action, after, cost)| (*action, facts(after), *cost));
        assert!(real.eq(derived.filter(|(_, after, _)| *after != before)));
    }
}

/// Tries every technique on the VM, and counts the levels that each was of use on.
pub(super) fn tally(levels: u64, puzzle: impl Fn(&mut Rng) -> String) -> Tally {
    tally_by(levels, puzzle, |instance, oracle, count| {
        let general = CompiledLevel::general(instance).unwrap();
        if let Some(rules) = Permutations::new(instance, general.layout()) {
            assert_same_moves(&rules, &general, oracle);
        }
        assert_sound(&general, None, oracle, count);
    })
}

/// Four tokens that can be turned over, with two random moves. The holes are for the start of a
/// move, for how it turns a token over, and for the goal.
pub(super) fn tokens(rng: &mut Rng, [head, flip, goal]: [&str; 3]) -> String {
    let mut shuffled = || {
        let mut order = [0, 1, 2, 3];
        rng.shuffle(&mut order);
        order
    };
    let (start, from) = (shuffled(), [shuffled(), shuffled()].concat());
    let flips: Vec<u8> = (0..8).map(|_| rng.u8(0..2)).collect();
    format!(
        "param first = {start:?}\nparam from = {from:?}\nparam flips = {flips:?}\n\
        var token[i in 0..3]: 0..3 = first[i]\nvar side[0..3]: 0..1\n\
        move turn(m: 0..1, n: 1..3) {head} {{ repeat n {{ together {{ for i in 0..3 {{\n\
        let s = side[from[4 * m + i]]; let f = flips[4 * m + i]\n\
        token[i] = token[from[4 * m + i]]; side[i] = {flip} }} }} }} }}\ngoal {goal}\nlevel\n"
    )
}

pub(super) const FLIP: &str = "(s + f) % 2";
pub(super) const SOLVED: &str = "all i in 0..3: token[i] == i and side[i] == 0";

#[test]
fn moves_that_permute_are_searched_by_coordinates() {
    for holes in [
        ["", FLIP, SOLVED],
        [
            "cost n",
            "if f == 1 and s == 0 then 1 else if f == 1 then 0 else s",
            SOLVED,
        ],
        [
            "when n != 2 cost 2 + m",
            FLIP,
            "all i in 0..2: token[i] < token[i + 1]",
        ],
        [
            "",
            FLIP,
            "token[0] == 3 and side[1] != side[2] or token[1] + token[2] == 1",
        ],
    ] {
        let tally = tally(12, |rng| tokens(rng, holes));
        assert_used(&tally, &["solved", "unsolvable"], &[]);
        assert_eq!(tally["permutations"], tally["solved"] + tally["unsolvable"]);
    }
}

#[test]
fn moves_that_look_at_the_state_or_lose_some_are_no_permutations() {
    for holes in [
        ["when token[0] != 2", FLIP, SOLVED],
        ["cost 1 + side[0]", FLIP, SOLVED],
        ["cost m", FLIP, SOLVED],
        ["", "if i == 0 then 0 else s", SOLVED],
        ["", "(s + token[i]) % 2", SOLVED],
    ] {
        assert_used(&tally(4, |rng| tokens(rng, holes)), &[], &["permutations"]);
    }
}

#[test]
fn databases_of_two_coordinates_keep_the_optimum_of_a_cube() {
    // No shorter way undoes these turns of a cube with edges.
    let instance =
        instance("use \"rubiks-cube\"\nlevel input \"\"\"\nR U F' L2 D B\n\"\"\"\n").unwrap();
    let solve = |entries| {
        let mut session = Session::new(Options::default(), &instance.rules, []);
        session.tuning = Tuning {
            coordinate_entries: [entries; 4],
            moves_before_permutations: 1 << 9,
            ..Tuning::USUAL
        };
        let outcome = session.solve(&instance).unwrap();
        assert_eq!(outcome.stats.moves, "permuted");
        (outcome.solution.unwrap().actions, outcome.stats.expanded)
    };
    let (alone, paired) = (solve(0), solve(1 << 23));
    assert_eq!((alone.0.len(), &alone.0), (6, &paired.0));
    assert!(paired.1 < alone.1, "{paired:?}, {alone:?}");
}

#[test]
fn a_relaxation_bounds_pieces_that_slide_push_or_are_sorted() {
    let slide = "step r d; while free(r + d) { step r d }";
    for (body, goal) in [
        (slide, "hero on home"),
        (slide, "all h in helper: h on home"),
        (
            "step r d; try { step r d; step r d.left }",
            "hero on home and all h in helper: h.x == 0",
        ),
        (
            "if helper at r + d { step (helper at r + d) d }; step r d",
            "hero on home",
        ),
        ("settle { try { step r d } }", "hero on home"),
    ] {
        let tally = tally(6, |rng| {
            let grid = level(&random::grid(rng, (4, 3), &['.', '.', '.', '#'], "Roo**"));
            format!(
                "tile floor '.'\ntile wall '#' solid\ntile home '*'\npiece hero 'R' on floor\n\
                pieces helper 'o' on floor\nmove go(r: [hero, helper], d: direction) cost 1 + r.y {{ {body} }}\n\
                goal {goal}\n{grid}"
            )
        });
        assert_used(&tally, &["solved", "relaxed distances"], &[]);
    }
}

#[test]
fn pieces_that_move_at_once_share_the_cost_of_a_tick() {
    let ticks = |cost: &'static str| {
        move |rng: &mut Rng| {
            let (a, b) = (rng.u8(1..4), rng.u8(1..4));
            format!(
                "grid 4 by 2\ntile floor\npiece a at cell(0, 0)\npiece b at cell(0, 1)\nflag a_rests\nflag b_rests\n\
                move rest_a when a.x == {a} cost 0 {{ a_rests = true }}\n\
                move rest_b when b.x == {b} cost 0 {{ b_rests = true }}\n\
                move tick(p: [direction, stay], q: [direction, stay])\n\
                when (p == stay or not a_rests) and (q == stay or not b_rests)\n\
                cost {cost} {{ together {{ step a p; step b q }} }}\ngoal a.x == {a} and b.x == {b}\nlevel\n"
            )
        }
    };
    for cost in ["count f in [a_rests, b_rests]: not f", "1"] {
        let tally = tally(6, ticks(cost));
        // It is tried alone, and on top of the heuristic before it.
        assert_eq!(
            tally["exact at the start: relaxed distances"],
            2 * tally["solved"],
            "{cost}"
        );
    }
}
