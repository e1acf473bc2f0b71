//! `analyze --table`, and `graph --fold`.

use super::{MAZE, assert_has, with_level};
use crate::run::{Folder, Output, puzzle};
use serde_json::{Value, json};

fn table(rules: &str, pack: &str) -> Output {
    let folder = Folder::new().with("p.puzzle", rules).with("pack", pack);
    folder.run(&["analyze", "p.puzzle", "pack", "--table"])
}

#[test]
fn each_level_has_a_row() {
    let output = table(MAZE, "C.X\n\n@.CAX\n\nC.\n.X\n\n.CAX\n");
    let expected = "\
level     optimum  states  dead ends  decisions  difficulty  needs
1               2       3         0%          0         0.0  walk
2               6       7         0%          0         0.0  walk, pellet, ghost
3               2       4         0%          0         0.0  walk
4      unsolvable       2       100%          -           -  -
";
    assert_eq!(
        (output.stdout.as_str(), output.stderr.as_str()),
        (expected, "")
    );
}

#[test]
fn difficulty_is_the_luck_that_a_random_player_needs() {
    let grade = |grid: &str| {
        let record = puzzle("analyze", &with_level(MAZE, grid, ""), &["--json"])
            .records("analysis")
            .remove(0);
        (record["decisions"].clone(), record["difficulty"].clone())
    };
    // One of two ways, then a corridor.
    assert_eq!(grade(".C..X"), (json!(1), json!(1.0)));
    // One of two ways, then one of three.
    assert_eq!(grade("##.#\n.C.X\n##.#"), (json!(2), json!(2.6)));
    // Three best solutions, with chances of 1/4, 1/8 and 1/4.
    assert_eq!(grade("C..\n..X"), (json!(1), json!(0.7)));
}

#[test]
fn a_level_that_is_turned_or_reflected_is_a_repeat() {
    let first = "  ####\n###  #\n#@ $.#\n######";
    let mirrored = "####\n#--###\n#.$-@#\n######";
    let other = "  ####\n###  #\n# @$.#\n######";
    let output = table("use \"sokoban\"", &[first, other, mirrored].join("\n\n"));
    assert_has(&output.stderr, "warning[W020]: level 3 repeats level 1");
    assert_eq!(
        (output.status, output.stderr.matches("W020").count()),
        (0, 1)
    );
}

#[test]
fn a_turn_that_the_rules_can_tell_is_no_repeat() {
    let output = table("use \"vexed\"", "a.a\n##.\n\n##.\na.a\n\na.a\n.##\n");
    assert_has(&output.stderr, "level 3 repeats level 1");
    assert_eq!(output.stderr.matches("W020").count(), 1);
}

#[test]
fn folding_keeps_every_state_and_only_the_moves_that_matter() {
    let graph = |flags: &[&str]| {
        let arguments = [&["graph", "sokoban", "--level", "2", "--json"], flags].concat();
        Folder::new().run(&arguments).records("graph").remove(0)
    };
    let list = |graph: &Value, field: &str| graph[field].as_array().unwrap().clone();
    let (whole, folded) = (
        graph(&[]),
        graph(&["--fold", "walk", "--max-states", "100"]),
    );
    let states: u64 = list(&folded, "nodes")
        .iter()
        .map(|node| node["states"].as_u64().unwrap())
        .sum();
    assert_eq!(states, list(&whole, "nodes").len() as u64);
    assert!(list(&folded, "nodes").len() * 5 < states as usize);
    let labels = |graph: &Value, only_best: bool| -> String {
        let edges = list(graph, "edges")
            .into_iter()
            .filter(|edge| !only_best || edge["best"] == true);
        edges
            .map(|edge| edge["move"].as_str().unwrap().to_owned())
            .collect()
    };
    assert!(labels(&folded, false).chars().all(char::is_uppercase));
    assert_eq!(
        labels(&folded, true),
        labels(&whole, true).replace(char::is_lowercase, "")
    );
}

#[test]
fn a_walk_that_cannot_be_taken_back_is_not_folded() {
    let dot = puzzle("graph", &with_level(MAZE, "@.CAX", ""), &["--fold", "walk"]).stdout;
    assert_eq!(dot.matches(" -> ").count(), 2);
    let output = puzzle("graph", &with_level(MAZE, "CX", ""), &["--fold", "wlak"]);
    assert_eq!(output.status, 2);
    assert_has(&output.stderr, "did you mean `walk`?");
}

#[test]
fn folded_moves_add_nothing_to_the_difficulty() {
    let grade = |rows: &str, flags: &[&str]| {
        let output = Folder::new().pipe(
            &[&["analyze", "sokoban", "-", "--json"], flags].concat(),
            rows,
        );
        let record = output.records("analysis").remove(0);
        (
            record["decisions"].as_u64().unwrap(),
            record["difficulty"].as_f64().unwrap(),
        )
    };
    // Of the four sides from which the crate can be pushed, one is right.
    let (near, far) = (
        "#---#\n#@$.#\n#---#\n",
        "#@-------#\n#------$.#\n#--------#\n",
    );
    assert_eq!(
        [near, far].map(|rows| grade(rows, &["--fold", "walk"])),
        [(1, 2.0); 2]
    );
    assert!(grade(far, &[]).1 > grade(near, &[]).1 + 2.0);
}
