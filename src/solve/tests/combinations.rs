//! Seeded random rules go through the scheduler as a user's would, but with a tiny tuning. The
//! verdict, the optimum, the bound and any error must be the reference's.

use super::cases::{level, warehouse};
use super::fleets::fleet;
use super::ungrounded::{FLIP, SOLVED, tokens};
use crate::model::rules::Verdict;
use crate::model::state::CostScale;
use crate::reference::Instance;
use crate::search::{Algorithm, Stop};
use crate::solve::tuning::Tuning;
use crate::solve::{Options, Outcome, Quality, Session, techniques};
use crate::space::CompiledLevel;
use crate::space::tests::random::{self, pick};
use crate::space::tests::{Blame, Oracle, freeform, instances, seeds};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Each two techniques of one group can be of use on one level.
const GROUPS: &[&[&str]] = &[
    &[
        "tables",
        "macro moves",
        "symmetry",
        "matching",
        "pattern databases",
        "backward search",
        "width search",
        "informed width search",
        "beam",
        "falling weights",
        "short cuts",
    ],
    &[
        "one-piece distances",
        "symmetry",
        "pattern databases",
        "backward search",
        "perimeter",
        "beam",
    ],
    &["one-piece distances", "independent pieces", "tables"],
    &[
        "landmarks",
        "macro moves",
        "one-piece distances",
        "pattern databases",
        "symmetry",
        "beam",
    ],
    &["landmarks", "jump points"],
    &[
        "error proof",
        "relaxed distances",
        "width search",
        "beam",
        "short cuts",
    ],
    &["error proof", "pattern databases", "macro moves"],
    &["pieces alone", "informed width search", "dominance"],
    &["permutations"],
    &["parity", "tables"],
    &[
        "dominance",
        "counting",
        "stated bound",
        "thrifty width search",
    ],
    &["stated dominance", "short cuts", "edits"],
    &["like indices", "pattern databases", "beam"],
    &["like indices", "relaxed distances"],
    &["deepening", "pattern databases"],
];

/// Two rooms, each with a walker who has something to do there. A mirror maps each room to itself.
fn mirrored_rooms(rng: &mut Rng) -> String {
    let (width, height) = (2 * rng.usize(2..5) + 1, rng.usize(3..6));
    let (middle, last) = (width / 2, 2 * height);
    let [ann, bob] = [rng.usize(..width), rng.usize(..width)];
    format!(
        "grid {width} by {last} + 1\ntile floor\npiece ann at cell({ann}, 0)\npiece bob at cell({bob}, {height} + 1)\n\
        flag armed\nflag done\n\
        move a(d: direction) when ann.y + d.y < {height} {{ step ann d; if ann at cell({middle}, {height} - 1) {{ armed = true }} }}\n\
        move b(d: direction) when bob.y + d.y > {height} {{ step bob d; if bob at cell({middle}, {last}) {{ require armed; done = true }} }}\n\
        goal done\nlevel\n"
    )
}

/// Queries on one map, perhaps with carts that the hero steers from a lever, or keys to fetch.
fn queries(rng: &mut Rng) -> String {
    let (extra, symbols, goal) = pick(
        rng,
        &[
            ("", "", ""),
            (
                "flag a\nflag b\ntile ka 'k' on enter { a = true }\ntile kb 'l' on enter { b = true }",
                "kl",
                " and a and b",
            ),
            (
                "tile lever 'L'\ntile target 'x'\npieces cart 'a', 'b' on floor\n\
                move steer(c: cart, d: direction) when hero on lever { step c d }",
                "Lxab",
                " and all c in cart: c on target or c.symbol == 'b'",
            ),
            (
                "tile target 'x'\npieces crate '$' on floor\nmove push(d: direction) { step (crate at hero + d) d; step hero d }",
                "$$xx",
                " and all c in crate: c on target",
            ),
        ],
    );
    let cost = pick(rng, &["", "cost 2 + d.y"]);
    let ground = pick(rng, &[&['.'][..], &['.', '.', '.', '.', '.', '#']]);
    let size = if symbols.len() > 2 { (4, 3) } else { (5, 5) };
    let grid = random::grid(rng, size, ground, symbols);
    let free: Vec<_> = grid
        .lines()
        .zip(0..)
        .flat_map(|(row, y)| row.match_indices('.').map(move |(x, _)| format!("{x} {y}")))
        .collect();
    let query = |_| {
        format!(
            "{} {}\n",
            rng.choice(&free).unwrap(),
            rng.choice(&free).unwrap()
        )
    };
    let lines: String = (0..4).filter(|_| !free.is_empty()).map(query).collect();
    format!(
        "tile wall '#' solid\ntile floor '.'\npiece hero at cell(sx, sy)\n{extra}\n\
        move walk(d: direction) {cost} {{ step hero d }}\ngoal hero at cell(gx, gy){goal}\n\
        input {{ grid {} by {}; each line {{ read sx: int, sy: int, gx: int, gy: int; level }} }}\n\
        // input\n{grid}{lines}",
        size.0, size.1
    )
}

/// Two walkers, and a ferry whose fare may not fit in its range.
fn ferry(rng: &mut Rng) -> String {
    let [x, y, most] = [rng.u8(..5), rng.u8(..4), rng.u8(1..4)];
    let once = pick(rng, &["", "and not used"]);
    format!(
        "grid 5 by 4\ntile floor\npiece a at cell(2, 0)\npiece b at cell(2, 1)\nvar tickets: 0..{most}\nflag used\n\
        move walk(p: [a, b], d: direction) {{ step p d }}\n\
        move ferry when a at cell({x}, {y}) {once} {{ tickets += 2; used = true; place a at cell(4, 3) }}\n\
        goal a at cell(4, 3) and b at cell(0, 3)\nlevel\n"
    )
}

fn sliders(rng: &mut Rng) -> String {
    let grid = level(&random::grid(
        rng,
        (5, 4),
        &['.', '.', '.', '.', '#'],
        "Roo*",
    ));
    format!(
        "tile floor '.'\ntile wall '#' solid\ntile home '*'\npiece hero 'R' on floor\npieces helper 'o' on floor\n\
        move go(r: [hero, helper], d: direction) {{ step r d; while free(r + d) {{ step r d }} }}\ngoal hero on home\n{grid}"
    )
}

/// Sliding blocks whose goal a mirror keeps, or not. Where they must pass each other in a neck, the
/// distances of single blocks say little.
fn blocks(rng: &mut Rng) -> String {
    const IN_A_COLUMN: &str = "b.x == 1 and b.y == b.symbol - 'a'";
    let (board, symbols, goal) = pick(
        rng,
        &[
            ("...\n...\n", "abcde.", "b.x + 3 * b.y == b.symbol - 'a'"),
            ("...\n...\n...\n", "abc......", IN_A_COLUMN),
            ("...\n#.#\n...\n", "abc....", IN_A_COLUMN),
            ("...\n#.#\n#.#\n...\n", "abcd....", IN_A_COLUMN),
        ],
    );
    let mut symbols: Vec<char> = symbols.chars().collect();
    rng.shuffle(&mut symbols);
    let fill = |cell| {
        if cell == '.' {
            symbols.pop().unwrap()
        } else {
            cell
        }
    };
    format!(
        "tile floor '.'\ntile wall '#' solid\npieces block 'a'..'e' on floor\nmove slide(b: block, d: direction) {{ step b d }}\n\
        goal all b in block: {goal}\n{}",
        level(&board.chars().map(fill).collect::<String>())
    )
}

/// A journey with fuel, a deadline and prizes. Some of its rules break the dominance or the ranges.
fn journey(rng: &mut Rng) -> String {
    let prizes: Vec<u8> = (0..7).map(|_| rng.u8(..5)).collect();
    let guard = pick(
        rng,
        &[
            "fuel >= n",
            "fuel >= n",
            "fuel > 0",
            "fuel >= n and fuel != 3",
        ],
    );
    let ending = pick(
        rng,
        &[
            "goal km == 6",
            "goal km == 6\nbound cost >= (7 - km) / 2",
            "goal km == 6\nminimize moves\nbound moves >= (6 - km) / 2",
            "goal km == 6 and score >= 6\nprefer more score",
            "goal km == 6\nmaximize score",
            "goal true\nmaximize score - time",
            "goal km == 6\nmaximize score\nbound value <= score + 4 * (6 - km)",
            "goal km == 6\nmaximize min(score, 5)",
        ],
    );
    let most = if ending.contains("prefer") || ending.contains("bound") {
        30
    } else {
        pick(rng, &[30, 30, 9])
    };
    // A claim is taken to cover errors.
    let guard = if most == 30 && (ending.contains("prefer") || ending.contains("bound")) {
        "fuel >= n"
    } else {
        guard
    };
    format!(
        "param prize = {prizes:?}\nvar km: 0..6\nvar fuel: 0..5 = 3\nvar time: 0..14\nvar score: 0..{most}\n\
        move drive(n: 1..2) when km + n <= 6 and {guard} and time + n <= 14 {{ fuel -= n; time += n; km += n; score += prize[km] }}\n\
        move fill when time + 2 <= 14 cost {} {{ fuel = min(fuel + 2, 5); time += 2 }}\n{ending}\nlevel\n",
        rng.u8(1..3)
    )
}

/// Items on floors, and a lift. They go in like pairs, or are all alike, or one is special.
fn lift(rng: &mut Rng) -> String {
    let floors: Vec<u8> = (0..4).map(|_| rng.u8(..3)).collect();
    let extra = pick(
        rng,
        &[
            "",
            "var last: item\nmove mark(a: item) when a != last and floor[a] == lift { last = a; lift = 0 }",
            "never any p in 0..1, q in 0..1: floor[2 * p + 1] != floor[2 * p] and floor[2 * p + 1] == floor[2 * q]",
            "never floor[0] > floor[1] + 1",
            "var loads: 0..9\nafter move { loads = min(loads + 1, 9) }\ngoal also loads >= 7",
        ],
    );
    format!(
        "param first = {floors:?}\ndef item = 0..3\nvar floor[i in item]: 0..2 = first[i]\nvar lift: 0..2\n\
        move carry(d: [1, -1], a: item, b: item) when lift + d in 0..2 and floor[a] == lift and floor[b] == lift {{\n\
        lift += d; floor[a] = lift; floor[b] = lift }}\ngoal all i in item: floor[i] == 2\n{extra}\nlevel\n"
    )
}

fn puzzle(seed: u64, rng: &mut Rng) -> String {
    match seed % 16 {
        0 => mirrored_rooms(rng),
        1 | 2 => queries(rng),
        3 => ferry(rng),
        4 => warehouse("", rng),
        5 => sliders(rng),
        6 => blocks(rng),
        7 => tokens(rng, ["", FLIP, SOLVED]),
        9 | 10 => journey(rng),
        11 => lift(rng),
        12 => fleet(rng),
        8 => freeform::puzzle(rng.u64(..)),
        _ => random::puzzle(rng.u64(..)),
    }
}

/// A tiny tuning, with the prices drawn at random so that techniques come in different orders.
fn tuning(rng: &mut Rng) -> Tuning {
    Tuning {
        patience: pick(rng, &[0, 4, 16]),
        groundings: pick(
            rng,
            &[
                [1 << 15; 4],
                [1 << 15; 4],
                [1 << 15; 4],
                [1, 1 << 15, 1 << 15, 1 << 15],
                [1; 4],
            ],
        ),
        entries_per_state: pick(rng, &[1 << 6, 1 << 9]),
        database_entries: pick(
            rng,
            &[
                [1; 3],
                Tuning::TINY.database_entries,
                Tuning::TINY.database_entries,
            ],
        ),
        perimeters: pick(rng, &[Tuning::TINY.perimeters, [128, 512]]),
        room_apart: pick(rng, &[0, 16]),
        rival_trial: pick(rng, &[0, 32]),
        proving_per_finding: pick(rng, &[1, 16]),
        large_boards: pick(
            rng,
            &[
                [0; 2],
                Tuning::USUAL.large_boards,
                Tuning::USUAL.large_boards,
            ],
        ),
        ..Tuning::TINY
    }
}

fn options(rng: &mut Rng) -> Options {
    let mut options = Options {
        threads: 1,
        ..Options::default()
    };
    match rng.u8(..12) {
        0 => options.quality = Quality::Any,
        1 => options.quality = Quality::Within(1.5),
        2 => {
            options.algorithm = Some(pick(
                rng,
                &[Algorithm::Bfs, Algorithm::Dijkstra, Algorithm::AStar],
            ))
        }
        3 => options.state_limit = Some(rng.u64(1..60)),
        4 | 5 => options.memory_limit = rng.usize(20_000..120_000),
        _ => {}
    }
    options
}

/// What the outcome claims is true, and it claims all that the options ask for.
fn assert_true(outcome: &Outcome, instance: &Instance, oracle: &Oracle, options: &Options) {
    let costs = CostScale::new(instance);
    let found = outcome
        .solution
        .as_ref()
        .map(|solution| (solution.optimum, costs.pack(&solution.totals)));
    if outcome.verdict != Verdict::Unknown {
        return assert_eq!(Some(found), oracle.optimum);
    }
    let is_limited = options.state_limit.is_some() || options.memory_limit < 1 << 20;
    assert!(
        is_limited
            || outcome.stop == Some(Stop::GoodEnough)
                && options.quality != Quality::Best
                && found.is_some()
    );
    let Some(Some((value, cost))) = oracle.optimum else {
        return;
    };
    if instance.rules.maximize.is_some() {
        assert!(
            outcome
                .bound
                .is_none_or(|bound| bound.as_integer() >= Some(value))
        );
        return assert!(found.is_none_or(|(score, _)| score <= value));
    }
    assert!(
        outcome
            .bound
            .is_none_or(|bound| bound <= costs.leading(cost))
    );
    if let (Quality::Within(factor), Some((_, found))) = (options.quality, found) {
        assert!(costs.leading(found).as_f64() <= factor * costs.leading(cost).as_f64());
    }
}

#[test]
fn any_mixture_of_techniques_agrees_with_the_reference() {
    let mut met = BTreeSet::new();
    let mut endings = BTreeMap::<String, usize>::new();
    for seed in seeds(960) {
        let rng = &mut Rng::with_seed(seed);
        let text = format!("// seed {seed}\n{}", puzzle(seed, rng));
        let _blame = Blame(&text);
        let levels: Vec<Arc<Instance>> = instances(&text);
        let oracles: Vec<_> = levels.iter().map(Oracle::new).collect();
        for _ in levels.first().map_or(0..0, |_| 0..3) {
            let mut session = Session::new(
                options(rng),
                &levels[0].rules,
                levels.iter().map(|instance| &instance.level),
            );
            (session.tuning, session.may_fall_back) = (tuning(rng), false);
            for (instance, oracle) in levels.iter().zip(&oracles) {
                let Some(oracle) = oracle else { continue };
                let outcome = match session.solve(instance) {
                    Ok(outcome) => outcome,
                    Err(error) => {
                        assert!(
                            oracle.optimum.is_none() && error.code.as_str() != "E099",
                            "{}",
                            error.message
                        );
                        *endings.entry("Error".into()).or_default() += 1;
                        continue;
                    }
                };
                assert_true(&outcome, instance, oracle, &session.options);
                *endings
                    .entry(format!("{:?} {:?}", outcome.verdict, outcome.stop))
                    .or_default() += 1;
                let used = &outcome.stats.techniques;
                met.extend(used.iter().flat_map(|&a| used.iter().map(move |&b| (a, b))));
            }
        }
    }
    let pairs = GROUPS.iter().flat_map(|group| {
        group
            .iter()
            .flat_map(|&a| group.iter().map(move |&b| (a, b)))
    });
    let unmet: BTreeSet<_> = pairs
        .filter(|&(a, b)| a <= b && !met.contains(&(a, b)))
        .collect();
    println!(
        "{endings:?}; {} pairs met",
        met.iter().filter(|(a, b)| a < b).count()
    );
    assert!(unmet.is_empty(), "these never met: {unmet:?}");
    for ending in [
        "Error",
        "Solved None",
        "Unsolvable None",
        "Unknown Some(GoodEnough)",
        "Unknown Some(Memory)",
        "Unknown Some(States)",
    ] {
        assert!(endings.contains_key(ending), "{ending}: {endings:?}");
    }
}

#[test]
fn every_technique_is_in_some_group() {
    let level =
        CompiledLevel::general(&instances("flag f\nmove m { f = true }\ngoal f\nlevel\n")[0])
            .unwrap();
    let mut names: Vec<_> = techniques::all(&level.vm)
        .iter()
        .map(|technique| technique.name())
        .collect();
    names.retain(|name| !GROUPS.concat().contains(name));
    names.dedup();
    // A state of two coordinates has too many values for the reference. The cube has a test for them.
    assert_eq!(names, ["coordinate databases"]);
}
