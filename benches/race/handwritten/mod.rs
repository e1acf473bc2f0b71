//! One special-purpose solver per puzzle, as a capable Rust programmer would write it in an
//! evening: packed states, a fast hash, the textbook algorithm, one thread. Input is trusted.
//!
//! Each prints one optimum, or `none`, per level.

mod amphipods;
mod blizzards;
mod cube;
mod flood;
mod gravity;
mod keys;
mod maze;
mod octile;
mod ricochet;
mod rush_hour;
mod snakebird;
mod sokoban;
mod tiles;
mod vexed;

use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

/// Breadth-first search that keeps parents, so that it could print the path.
fn bfs<S: Copy + Eq + Hash>(
    start: S,
    mut successors: impl FnMut(S, &mut Vec<S>),
    is_goal: impl Fn(S) -> bool,
) -> Option<u32> {
    let mut parents = FxHashMap::from_iter([(start, start)]);
    let (mut layer, mut next, mut found) = (vec![start], Vec::new(), Vec::new());
    let mut depth = 0;
    while !layer.is_empty() {
        for state in layer.drain(..) {
            if is_goal(state) {
                return Some(depth);
            }
            successors(state, &mut found);
            for child in found.drain(..) {
                if let Entry::Vacant(slot) = parents.entry(child) {
                    slot.insert(state);
                    next.push(child);
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
        depth += 1;
    }
    None
}

fn report(answer: Option<impl std::fmt::Display>) {
    match answer {
        Some(value) => println!("{value}"),
        None => println!("none"),
    }
}

pub fn run(args: &[String]) {
    let read = |path| std::fs::read_to_string(path).expect("a readable input");
    let text = args[1..]
        .iter()
        .map(read)
        .collect::<String>()
        .replace('\r', "");
    match args[0].as_str() {
        "maze-bot" => maze::run(&text),
        "keys-and-doors" => keys::run(&text),
        "sokoban" => sokoban::run(&text),
        "rush-hour" => rush_hour::run(&text),
        "sliding-tiles" => tiles::run(&text),
        "octile" => octile::run(&text),
        "amphipods" => amphipods::run(&text),
        "blizzards" => blizzards::run(&text),
        "cube" => cube::run(&text),
        "flood" => flood::run(&text),
        "gravity" => gravity::run(&text),
        "ricochet" => ricochet::run(&text),
        "snakebird" => snakebird::run(&text),
        "vexed" => vexed::run(&text),
        other => panic!("no solver for {other}"),
    }
}
