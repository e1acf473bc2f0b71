//! Random levels that are built to need each technique, and near misses where it must not apply.

use super::assert_sound;
use crate::model::rules::Verdict;
use crate::reference::Instance;
use crate::search::Unwatched;
use crate::solve::{Options, Session};
use crate::space::tests::{Blame, Oracle, Tally, instance, random, seeds};
use crate::space::{Compiled, CompiledLevel};
use crate::task::{Form, Mode};
use fastrand::Rng;
use std::sync::Arc;

/// Checks some random levels, and counts their verdicts and whatever the check counts.
pub(super) fn tally_by(
    levels: u64,
    puzzle: impl Fn(&mut Rng) -> String,
    check: impl Fn(&Arc<Instance>, &Oracle, &mut dyn FnMut(&str)),
) -> Tally {
    let mut tally = Tally::new();
    for seed in 0..levels * seeds(500).end.div_ceil(500) {
        let text = puzzle(&mut Rng::with_seed(seed));
        let _blame = Blame(&text);
        let instance = instance(&text).unwrap();
        let Some(oracle) = Oracle::new(&instance) else {
            continue;
        };
        let mut count = |what: &str| *tally.entry(what.into()).or_default() += 1;
        count(match oracle.optimum {
            Some(Some(_)) => "solved",
            _ => "unsolvable",
        });
        check(&instance, &oracle, &mut count);
    }
    tally
}

/// Tries every technique on the operators of some random levels, and counts the levels that each was of use on.
fn tally(levels: u64, puzzle: impl Fn(&mut Rng) -> String) -> Tally {
    tally_by(levels, puzzle, |instance, oracle, count| {
        let is_occupancy = Form::from(Mode::Occupancy).suits(instance);
        let mode = if is_occupancy {
            Mode::Occupancy
        } else {
            Mode::Sorted
        };
        let starts = std::slice::from_ref(&instance.start);
        let compiled = Compiled::new(instance, starts, mode.into(), 50_000, &mut Unwatched);
        let mut compiled = compiled.unwrap();
        compiled.is_shared = true;
        let program = CompiledLevel::general(instance)
            .unwrap()
            .tabled(Arc::new(compiled), &mut Unwatched)
            .unwrap();
        let program = program.collapsed().unwrap_or(program);
        assert_sound(&program, Some(mode), oracle, count);
    })
}

#[track_caller]
pub(super) fn assert_used(tally: &Tally, used: &[&str], unused: &[&str]) {
    assert!(
        used.iter().all(|&what| tally.contains_key(what)),
        "{tally:?}"
    );
    assert!(
        !unused.iter().any(|&what| tally.contains_key(what)),
        "{tally:?}"
    );
}

pub(super) fn level(grid: &str) -> String {
    format!("level \"\"\"\n{}\n\"\"\"\n", grid.trim_end())
}

const SLIDING: &str = "tile floor '.'\npieces block 'a'..'e' on floor\n\
    goal all b in block: b.x + 3 * b.y == b.symbol - 'a'\n";

#[test]
fn parity_refutes_every_unsolvable_shuffle() {
    let with_gap = |rng: &mut Rng| {
        let grid = random::grid(rng, (3, 2), &['0'], "012345");
        let rules = "tile floor\npiece gap '0' on floor\npieces block '1'..'5' on floor\n\
            move slide(d: direction) { together swapping { step gap d; step (block at gap + d) -d } }\n\
            goal all b in block: b.x + 3 * b.y == b.number\n";
        format!("{rules}{}", level(&grid))
    };
    let with_hole = |rng: &mut Rng| {
        let grid = level(&random::grid(rng, (3, 2), &['.'], "abcde"));
        format!("{SLIDING}move slide(b: block, d: direction) {{ step b d }}\n{grid}")
    };
    let in_array = |rng: &mut Rng| {
        let mut order = [1, 2, 3, 4, 5];
        rng.shuffle(&mut order);
        let fill = |(at, value): (usize, &i32)| format!("row[{at}] = {value}\n");
        let start: String = order.iter().enumerate().map(fill).collect();
        format!(
            "var row[0..4]: 1..5\nstart {{\n{start}}}\n\
            move turn(i: 0..2) {{ let a = row[i]; row[i] = row[i + 1]; row[i + 1] = row[i + 2]; row[i + 2] = a }}\n\
            goal all i in 0..4: row[i] == i + 1\nlevel\n"
        )
    };
    let lights = |rng: &mut Rng| {
        let light = |at| format!("lit[{at}] = {}\n", rng.bool());
        let start: String = (0..6).map(light).collect();
        format!(
            "var lit[0..5]: bool\nstart {{\n{start}}}\n\
            move press(i: 0..5) {{ for j in 0..2 {{ lit[(i + j) % 6] = not lit[(i + j) % 6] }} }}\n\
            goal all i in 0..5: not lit[i]\nlevel\n"
        )
    };
    for tally in [
        tally(6, with_gap),
        tally(6, with_hole),
        tally(6, in_array),
        tally(12, lights),
    ] {
        assert_used(
            &tally,
            &[
                "solved",
                "unsolvable",
                "backward search",
                "perimeter",
                "weighted",
            ],
            &[],
        );
        assert_eq!(tally["parity invariant"], tally["unsolvable"], "{tally:?}");
    }
}

#[test]
fn parity_is_silent_when_one_move_breaks_it() {
    let leap = "move leap(b: block) when b.x == 0 and b.y == 0 { step b offset(1, 1) }";
    let tally = tally(4, |rng| {
        let grid = level(&random::grid(rng, (3, 2), &['.'], "abcde"));
        format!("{SLIDING}move slide(b: block, d: direction) {{ step b d }}\n{leap}\n{grid}")
    });
    assert_used(
        &tally,
        &["solved", "one-piece distances"],
        &["parity invariant"],
    );
}

/// Sokoban on a square, with two targets that a half turn and two reflections keep in place.
pub(super) fn warehouse(rules: &str, rng: &mut Rng) -> String {
    let mut cells: Vec<char> = ".--------------.".chars().collect();
    let mut inner = [5, 6, 9, 10];
    rng.shuffle(&mut inner);
    for (at, symbol) in inner.into_iter().zip("$$@".chars()) {
        cells[at] = symbol;
    }
    let rows = cells.chunks(4).map(|row| String::from_iter(row) + "\n");
    format!(
        "use \"sokoban\"\n{rules}\n{}",
        level(&rows.collect::<String>())
    )
}

#[test]
fn like_pieces_are_matched_mirrored_and_pulled() {
    let free_walks = "replace move walk(d: direction) cost 0 { step player d }";
    for rules in ["", free_walks] {
        let tally = tally(3, |rng| warehouse(rules, rng));
        assert_used(
            &tally,
            &["solved", "matching", "symmetry", "backward search"],
            &[],
        );
    }
}

#[test]
fn crates_that_hold_each_other_fast_are_lost_at_once() {
    let solve = |rows: &str| {
        let grid = format!(
            "#############\n#@----------#\n{rows}#--$-$-$-$--#\n#-----------#\n#--........-#\n#############"
        );
        let instance = instance(&format!("use \"sokoban\"\n{}", level(&grid))).unwrap();
        let options = Options {
            state_limit: Some(1 << 16),
            ..Options::default()
        };
        Session::new(options, &instance.rules, [])
            .solve(&instance)
            .unwrap()
    };
    let square = solve("#--$$-------#\n#--$$-------#\n#-----------#\n");
    assert_eq!(
        (square.verdict, &square.stats.methods[..]),
        (
            Verdict::Unsolvable,
            &["relaxed reachability".to_string()][..]
        )
    );
    let zigzag = solve("#--$$-------#\n#---$$------#\n#-----------#\n");
    assert_ne!(zigzag.verdict, Verdict::Unsolvable);
}

#[test]
fn a_rule_that_breaks_the_symmetry_is_noticed() {
    let uneven =
        "replace move walk(d: direction) cost if d == north then 2 else 1 { step player d }";
    let one_way =
        "replace move walk(d: direction) when d != east or player != cell(1, 0) { step player d }";
    let lopsided = "goal also player != cell(1, 0)";
    for rules in [uneven, one_way, lopsided] {
        let tally = tally(2, |rng| warehouse(rules, rng));
        assert_used(&tally, &["solved", "backward search"], &["symmetry"]);
    }
}

#[test]
fn jump_points_keep_the_optimum_on_any_map() {
    let eight = "directions north, south, east, west, northeast, northwest, southeast, southwest";
    let diagonal = "cost if d.x != 0 and d.y != 0 then 1.41 else 1";
    let no_corners = "require open(hero + offset(d.x, 0)) and open(hero + offset(0, d.y));";
    let variants = [
        ["", "", ""],
        [eight, "", ""],
        [eight, diagonal, ""],
        [eight, diagonal, no_corners],
        [eight, "cost if hero on mud then 3 else 1", ""],
        ["", "", "require d != west or hero not on mud;"],
        ["grid wrap", "", ""],
    ];
    for [header, cost, guard] in variants {
        let tally = tally(8, |rng| {
            let grid = random::grid(rng, (8, 7), &['.', '.', '.', '.', '.', '#', '~'], "@X");
            format!(
                "{header}\ntile floor '.'\ntile mud '~'\ntile wall '#' solid\ntile exit 'X'\n\
                piece hero '@' on floor\nmove walk(d: direction) {cost} {{ {guard} step hero d }}\n\
                goal hero on exit\n{}",
                level(&grid)
            )
        });
        assert_used(&tally, &["solved", "jump points"], &[]);
    }
}

#[test]
fn pieces_that_meet_are_joined_until_the_optimum_is_proved() {
    let one_at_a_time = |rng: &mut Rng| {
        let grid = level(&random::grid(rng, (4, 3), &['.', '.', '.', '#'], "abcABC"));
        format!(
            "tile floor '.'\ntile wall '#' solid\ntile dock 'A'..'C'\npieces robot 'a'..'c' on floor\n\
            move go(r: robot, d: direction) cost if r on dock then 2 else 1 {{ step r d }}\n\
            goal all r in robot: r on dock and r.cell.letter == r.symbol\n{grid}"
        )
    };
    let in_ticks = |rng: &mut Rng| {
        let mut ends = |name: &str| {
            let mut cells = [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1)];
            rng.shuffle(&mut cells);
            let [(ax, ay), (bx, by), ..] = cells;
            format!("{name}_x = [{ax}, {bx}], {name}_y = [{ay}, {by}]")
        };
        let (start, goal) = (ends("start"), ends("goal"));
        format!(
            "use \"multi-agent\"\nlevel with agents = 2, {start}, {goal} \"\"\"\n...\n..@\n\"\"\"\n"
        )
    };
    for tally in [tally(8, one_at_a_time), tally(8, in_ticks)] {
        assert_used(&tally, &["independent pieces"], &["given up"]);
    }
}
