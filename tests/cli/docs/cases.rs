//! The shipped puzzles on the generated levels of `tests/cases`, whose answers come from separate solvers.

use super::{in_repository, read};
use crate::run::Folder;

#[track_caller]
fn agrees(puzzle: &str, levels: &str, flags: &[&str], answers: &str) {
    let input = in_repository(format!("tests/cases/{levels}.txt"));
    let output =
        Folder::new().run(&[&["solve", puzzle, input.to_str().unwrap(), "--json"], flags].concat());
    let expected = read(format!("tests/cases/{answers}.answers")).replace("none", "unsolvable");
    assert_eq!(
        output.values(),
        expected.lines().collect::<Vec<_>>(),
        "{puzzle} on {levels}"
    );
    assert_eq!(output.status, 0);
}

#[test]
fn the_founding_puzzles() {
    for name in ["pacman", "inspector-cat", "maze-bot", "maze-two-bots"] {
        agrees(name, name, &[], name);
    }
    agrees(
        "maze-two-bots",
        "maze-two-bots-sample",
        &[],
        "maze-two-bots-sample",
    );
    agrees("maze-bot", "maze-sample", &[], "maze-sample");
}

#[test]
fn the_library() {
    for name in [
        "keys-and-doors",
        "heavy-cart",
        "blizzards",
        "ice",
        "rolling-block",
        "lights-out",
        "minotaur",
    ] {
        agrees(name, name, &[], name);
    }
    agrees("sokoban", "sokoban-collection", &[], "sokoban-collection");
}

/// Apart from `fire`, these answers come from rules that use no bodies, searches or walls between cells.
#[test]
fn the_games() {
    for name in ["vexed", "flood-it", "snakebird", "ricochet-robots", "fire"] {
        agrees(name, name, &[], name);
    }
}

#[test]
fn inspector_cat_with_walls_agrees_where_there_are_none() {
    agrees("inspector-cat-walls", "inspector-cat", &[], "inspector-cat");
}

#[test]
fn the_library_with_parameters() {
    agrees(
        "heavy-cart",
        "heavy-cart",
        &["--set", "least=4", "--set", "most=10"],
        "heavy-cart-4-10",
    );
    agrees(
        "sliding-tiles",
        "eight-puzzle",
        &["--set", "size=3"],
        "eight-puzzle",
    );
}

#[test]
fn the_maze_bot_takes_the_first_shortest_path() {
    let output = Folder::new().pipe(
        &["solve", "maze-bot", "-"],
        read("tests/cases/maze-sample.txt"),
    );
    assert_eq!(
        output.stdout,
        "The maze is escapable : S S S E E E E U N N N U\n"
    );
}

#[test]
fn every_shipped_puzzle_passes_its_own_tests() {
    let output = Folder::new().run(&[
        "test",
        in_repository("puzzles").to_str().unwrap(),
        "--deny-warnings",
    ]);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}
