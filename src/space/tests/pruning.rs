//! Breadth-first search leaves out moves, and yet stores the same states in the same order.

use super::crowds::{Forms, fill};
use super::{Tally, assert_agreement, instance, seeds};
use crate::model::state::Packed;
use crate::search::{Nodes, Space, Unwatched};
use crate::space::{Compiled, CompiledLevel, StateGraph};
use crate::task::Mode;
use fastrand::Rng;
use std::sync::Arc;

/// Dials that are turned several notches at once. One move does the work of two only if their conditions allow.
#[rustfmt::skip]
const FORMS: Forms = &[
    ("dial", &["a", "b", "c"]),
    ("notch", &["0", "1", "2", "3"]),
    ("test", &["true", "true", "<dial> != <notch>", "<dial> != n", "(n < 2 or <dial> == <notch>)", "(n != 2 or lit)", "<test> and <test>"]),
    ("move", &["(n: 1..3) when a + n <= 3 and <test> { a += n }", "(n: 1..3) when a >= n and <test> { a -= n }",
        "(n: 1..2) when <test> { b = (b + n) % 4 }", "(n: 0..3) when <test> { c = n }", "(n: 1..3) when <test> { c = (c + n) % 4; lit = not lit }",
        "(n: 1..2) when b < 3 and <test> { b += 1; lit = n == 1 }", "(n: 1..3) when <test> { a = (a + n) % 4; b = (b + n) % 4 }"]),
];

#[test]
fn it_holds_for_moves_that_undo_or_extend_each_other() {
    let rules = "var a: 0..3\nvar b: 0..3\nvar c: 0..3\nflag lit\n\
        move p<move>\nmove q<move>\nmove r<move>\nmove s<move>\nmove t<move>\n\
        goal a == 3 and b == <notch> and c == 2 and lit\nlevel\n";
    let mut tally = Tally::new();
    for seed in seeds(150) {
        assert_agreement(
            &fill(&mut Rng::with_seed(seed), FORMS, rules, 4),
            &mut tally,
        );
    }
    for what in ["solved", "unsolvable", "move pruning"] {
        assert!(tally.get(what) >= Some(&10), "{what}: {tally:?}");
    }
}

#[test]
fn it_holds_for_operators_that_are_filed_in_a_tree() {
    let text = "grid 9 by 7\ntile floor\npiece a at cell(0, 0)\npiece b at cell(8, 6)\n\
        directions north, south, east, west, northeast, southwest\n\
        move go(p: [a, b], d: direction) { step p d }\ngoal a.x == 8 and b.x == 0 and a.y > b.y\nlevel\n";
    let mut tally = Tally::new();
    assert_agreement(text, &mut tally);
    assert!(tally.contains_key("move pruning"), "{tally:?}");
}

#[test]
fn a_dial_is_turned_again_only_to_where_one_turn_could_not_go() {
    let text = "var a: 0..5\nvar b: 0..5\nmove other when b < 5 { b += 1 }\n\
        move turn(n: [-1, 1, 2]) when a + n in 0..5 { a += n }\ngoal a + b == 10\nlevel\n";
    let instance = instance(text).unwrap();
    let starts = std::slice::from_ref(&instance.start);
    let compiled = Compiled::new(&instance, starts, Mode::Sorted.into(), 1000, &mut Unwatched);
    let general = CompiledLevel::general(&instance).unwrap();
    let level = general
        .tabled(Arc::new(compiled.unwrap()), &mut Unwatched)
        .unwrap();
    let graph = StateGraph::<1>(&level);
    let after = |parents: Nodes<Packed<1>>| {
        let mut children = Nodes::new(Vec::new());
        graph
            .successors(&parents, &mut graph.scratch(), &mut children)
            .unwrap();
        children
    };
    let values = |packed: &Packed<1>| {
        let mut state = instance.start.clone();
        level.layout().unpack(&instance, packed, &mut state);
        state
    };
    let second = after(after(Nodes::new(vec![graph.start()])));
    let second: Vec<_> = second.nodes.iter().map(values).collect();
    assert_eq!(second, [[0, 2], [1, 1], [2, 1], [3, 0], [3, 0], [4, 0]]);
}
