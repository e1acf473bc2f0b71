//! The formula of `docs/puzzles.md` for two bots and one exit, against the joint search.

use crate::run::Folder;
use std::collections::{HashMap, VecDeque};

const SIZE: [usize; 3] = [4, 3, 2];

/// Cubes in reading order.
fn random_maze(random: &mut fastrand::Rng) -> Vec<char> {
    let mut cubes = vec!['A', 'B', 'E'];
    cubes.resize_with(SIZE.iter().product(), || {
        if random.u8(..10) < 4 { '#' } else { '.' }
    });
    random.shuffle(&mut cubes);
    cubes
}

fn written(cubes: &[char]) -> String {
    let rows: Vec<String> = cubes.chunks(SIZE[0]).map(String::from_iter).collect();
    let layers: Vec<String> = rows.chunks(SIZE[1]).map(|layer| layer.join("\n")).collect();
    format!("{}\n{}\n\n", SIZE[2], layers.join("\n\n"))
}

fn are_adjacent(a: usize, b: usize) -> bool {
    let place = |index: usize| {
        [
            index % SIZE[0],
            index / SIZE[0] % SIZE[1],
            index / SIZE[0] / SIZE[1],
        ]
    };
    place(a)
        .into_iter()
        .zip(place(b))
        .map(|(a, b)| a.abs_diff(b))
        .sum::<usize>()
        == 1
}

/// Each bot's distance to the exit when it is alone, if both have one.
fn solo_distances(cubes: &[char]) -> Option<(u64, u64)> {
    let find = |symbol| cubes.iter().position(|&cube| cube == symbol).unwrap();
    let (mut distances, mut queue) = (HashMap::from([(find('E'), 0)]), VecDeque::from([find('E')]));
    while let Some(cube) = queue.pop_front() {
        for (next, &symbol) in cubes.iter().enumerate() {
            if symbol != '#' && are_adjacent(cube, next) && !distances.contains_key(&next) {
                distances.insert(next, distances[&cube] + 1);
                queue.push_back(next);
            }
        }
    }
    Some((*distances.get(&find('A'))?, *distances.get(&find('B'))?))
}

#[test]
fn the_answer_is_the_longer_distance_plus_one_for_a_tie() {
    let mut random = fastrand::Rng::with_seed(2);
    let mazes: Vec<Vec<char>> = (0..150).map(|_| random_maze(&mut random)).collect();
    let input: String = mazes.iter().map(|maze| written(maze)).collect();
    let answers = Folder::new()
        .pipe(&["solve", "maze-two-bots", "-", "--json"], input)
        .records("answer");
    assert_eq!(answers.len(), mazes.len());
    let (mut shut, mut tied, mut apart) = (0, 0, 0);
    for (maze, answer) in mazes.iter().zip(&answers) {
        let Some((a, b)) = solo_distances(maze) else {
            assert_eq!(answer["status"], "unsolvable", "{}", written(maze));
            shut += 1;
            continue;
        };
        assert_eq!(
            answer["value"],
            a.max(b) + u64::from(a == b),
            "{}",
            written(maze)
        );
        assert_eq!(answer["totals"]["steps"], a + b, "{}", written(maze));
        *(if a == b { &mut tied } else { &mut apart }) += 1;
    }
    assert!(
        shut >= 10 && tied >= 10 && apart >= 10,
        "too few of a case: {shut}, {tied}, {apart}"
    );
}
