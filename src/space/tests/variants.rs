//! Small changes to Sokoban, each of which gets its bounds or its walks in another way.

use super::{Tally, assert_agreement, random, seeds};
use fastrand::Rng;

const SECOND_KIND: &str = "pieces drum 'D' on floor\ngoal also all d in drum: d on target\n";

/// The rules, the symbols that a level needs, and the technique that should be used.
fn variants() -> [(String, &'static str, &'static str); 10] {
    let alone = "move roll(d: direction) { step (drum at player + d) d; step player d }";
    let both = "move shove(d: direction) { step (drum at player + d) d; step (crate at player + d.left) d.left }";
    let hole = "tile hole 'o' on enter { if it != player { remove it } }\nreplace goal all t in target: crate at t";
    let visits = "var seen: set of target\nreplace tile target '.' on enter { add here to seen }";
    [
        ("replace pieces crate '$', 'b' on floor".into(), "@$$b...", "pattern databases"),
        (format!("{SECOND_KIND}{alone}"), "@$$DD....", "several crowds"),
        (format!("{SECOND_KIND}{alone}\n{both}"), "@$$DD....", "several crowds"),
        (hole.into(), "@$$..o", "occupancy databases"),
        (hole.into(), "@$$$..o", "solved"),
        ("replace goal 0 >= (count c in crate: c not on target)".into(), "@$$..", "occupancy databases"),
        ("replace goal (sum t in target: if crate at t then 2 else -1) >= 4".into(), "@$$..", "occupancy databases"),
        (format!("{visits}\nreplace goal seen.size == target.size"), "@$...", "pattern databases"),
        ("replace goal (count c in crate: c on target) == crate.size".into(), "@$$..", "occupancy databases"),
        (
            "replace goal (first c in crate: true) on target and (free(target[1]) or player.x == 0)".into(),
            "@$$..",
            "collapsed",
        ),
    ]
}

#[test]
fn variants_of_sokoban_agree_with_the_reference() {
    for (rules, symbols, technique) in variants() {
        let mut tally = Tally::new();
        for seed in 0..seeds(500).end / 100 {
            // Where the board wraps, no crate is stuck at an edge, and many levels can be solved.
            let level = random::grid(&mut Rng::with_seed(seed), (3, 3), &['-'], symbols);
            let text = format!(
                "use \"sokoban\"\nreplace grid wrap\n{rules}\nlevel \"\"\"\n{level}\"\"\"\n"
            );
            assert_agreement(&text, &mut tally);
        }
        assert!(
            tally.contains_key(technique),
            "no case of {technique} in {rules}: {tally:?}"
        );
    }
}
