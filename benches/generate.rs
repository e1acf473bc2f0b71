//! Sets `generate` beside random levels, in a 7 by 7 Sokoban room with three crates.
//!
//! `cargo bench --bench generate -- [TRIES [SEEDS]]`

use daedal::{Engine, Generate, Grid, Options, Puzzle};
use std::time::Instant;

const ROOM: &str = "\
#######
#@    #
# $ . #
# $ . #
# $ . #
#     #
#######
";
/// A random level has from none to this many walls inside the room.
const MOST_WALLS: usize = 8;

/// Walls, targets, crates and the player, each on cells taken at random.
fn random_level(random: &mut fastrand::Rng) -> Grid {
    let mut grid = Grid::new(7, 7, '#');
    let mut cells: Vec<(usize, usize)> = (0..25).map(|cell| (1 + cell % 5, 1 + cell / 5)).collect();
    random.shuffle(&mut cells);
    cells.truncate(25 - random.usize(..=MOST_WALLS));
    let targets = cells[..3].to_vec();
    random.shuffle(&mut cells);
    for (index, cell) in cells.into_iter().enumerate() {
        let [on_floor, on_target] = match index {
            0 => ['@', '+'],
            1..=3 => ['$', '*'],
            _ => [' ', '.'],
        };
        grid.set(
            cell,
            if targets.contains(&cell) {
                on_target
            } else {
                on_floor
            },
        );
    }
    grid
}

fn optimum(sokoban: &Puzzle, grid: &Grid, options: &Options) -> Option<i64> {
    let answer = sokoban.level(grid).unwrap().solve(options).unwrap();
    answer.value()?.as_integer()
}

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let tries = numbers.next().unwrap_or(20_000);
    let seeds = numbers.next().unwrap_or(3);
    let sokoban = Puzzle::shipped("sokoban").unwrap();
    let room = sokoban.read("room", ROOM).remove(0).unwrap();
    let mut options = Options::default();
    options.threads = 1;
    let mut reference = options.clone();
    reference.engine = Engine::Reference;

    println!("| Seed | Best of {tries} random | `generate` | Ratio | Tries a second, one thread |");
    println!("|---|---|---|---|---|");
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let optima =
            (0..tries).filter_map(|_| optimum(&sokoban, &random_level(&mut random), &options));
        let by_chance = optima.max().unwrap_or(0);

        let mut brief = Generate::default();
        brief.seed = seed;
        brief.tries = Some(tries);
        let began = Instant::now();
        let best = room.generate(&brief, &options, |_| {}).unwrap().remove(0);
        let rate = tries as f64 / began.elapsed().as_secs_f64();
        let found = optimum(&sokoban, &best.grid(), &reference).unwrap();
        assert_eq!(best.value(), Some(found.into()), "the reference disagrees");
        let ratio = found as f64 / by_chance as f64;
        println!("| {seed} | {by_chance} | {found} | {ratio:.2} | {rate:.0} |");
    }
}
