//! Seeded random rules of many families, each of which calls on several techniques at once.

use super::cases::{level, warehouse};
use super::fleets::fleet;
use super::ungrounded::{FLIP, SOLVED, tokens};
use crate::space::tests::freeform;
use crate::space::tests::random::{self, pick};
use fastrand::Rng;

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
            "goal km == 6\nminimize moves\nbound moves >= (6 - km) / 3",
            "goal km == 6 and score >= 6\nprefer more score",
            "goal km == 6\nmaximize score",
            "goal true\nmaximize score - time",
            "goal km == 6\nmaximize score\nbound value <= score + 4 * (6 - km)",
            "goal km == 6\nmaximize min(score, 5)",
            "goal km == 6\nmaximize cost",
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

/// Like pieces, of which only one may move. Which it is depends on their order, in one way or another.
fn queue(rng: &mut Rng) -> String {
    let leader = pick(
        rng,
        &[
            "crate[0]",
            "crate.last",
            "first c in crate: true",
            "crate at [c.cell for c in crate][0]",
            "crate at (reach k from crate where false)[0]",
            "(reach p from crate by crate)[0]",
            "(sort c in crate: c.x)[0]",
        ],
    );
    let rows = pick(
        rng,
        &[
            "$$.xx\n.....\n$$.xx",
            "$$xx.\n.....\n.$$xx",
            "$$.xx\n..$$.\nxx...",
        ],
    );
    format!(
        "tile floor '.'\ntile target 'x'\npieces crate '$' on floor grouped\nvar n: 0..2\ndef leader = {leader}\n\
        move shove(d: direction) {{ step leader d }}\nmove tick when n < 2 {{ n += 1 }}\n\
        goal n == 2 and all c in crate: c on target\n{}",
        level(rows)
    )
}

pub(super) fn puzzle(seed: u64, rng: &mut Rng) -> String {
    match seed % 19 {
        0 => mirrored_rooms(rng),
        1 | 2 => queries(rng),
        3 => ferry(rng),
        4 => warehouse("", rng),
        5 => sliders(rng),
        6 => blocks(rng),
        7 => tokens(rng, ["", FLIP, SOLVED]),
        9 | 10 | 14 | 15 => journey(rng),
        11 => lift(rng),
        12 => fleet(rng),
        13 => queue(rng),
        8 => freeform::puzzle(rng.u64(..)),
        _ => random::puzzle(rng.u64(..)),
    }
}
