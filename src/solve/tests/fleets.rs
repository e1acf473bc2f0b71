//! Pieces that move at once, each with fields of its own, and the many ways in which they can be entangled.

use super::cases::{assert_used, level};
use super::ungrounded::tally;
use crate::space::tests::random::{self, pick};
use fastrand::Rng;

const PIECES: [&str; 2] = [
    "piece a 'a' on floor\npiece b 'b' on floor",
    "pieces bot 'a', 'b' on floor",
];

/// What a piece does in its turn.
const BURN: &str = "require fuel[p] > 0; fuel[p] -= 1; steps += 1";

/// More rules, and a turn, that leave each piece's way its own affair.
const SEPARABLE: &[(&str, &str)] = &[
    ("", BURN),
    ("", "burn(p); steps += 1 + d[p].y * d[p].y"),
    (
        "",
        "let q = p; require left(q) > 0; fuel[q] = left(q) - 1; steps += 1",
    ),
    (
        "flag open\ntile key 'k' on enter { open = true }\ntile door 'D' on enter { require open }",
        BURN,
    ),
    ("after move { steps += 1 }", BURN),
    (
        "never any p in piece, q in piece: p != q and p.y == q.y and fuel[p] == 0",
        BURN,
    ),
    (
        "clock phase period 2\ntile door 'D' on enter { require phase == 0 }",
        BURN,
    ),
    (
        "tile door 'D' on enter { step it heading; steps += 2 }",
        BURN,
    ),
    (
        "move rest(p: piece) cost 2 { fuel[p] = min(fuel[p] + 1, 3) }",
        BURN,
    ),
];

/// Those in which pieces help or hinder each other, or that may be in error.
const ENTANGLED: &[(&str, &str)] = &[
    ("", "fuel[p] -= 1; steps += 1"),
    ("", "steps += count q in piece: q != p"),
    (
        "",
        "for q in piece where q != p { steps += 1; fuel[q] = 3 }; require fuel[p] > 0; fuel[p] -= 1",
    ),
    (
        "",
        "for q in piece { steps += 3 / (1 + fuel[p] - fuel[q]) }; fuel[p] = max(fuel[p] - 1, 2)",
    ),
    (
        "",
        "if all q in piece: fuel[q] > 1 { fuel[p] -= 1 } else { steps += 2 }",
    ),
    ("", "try { step p d[p] }; steps += 1"),
    (
        "",
        "let burnt = 1; if piece at p + d[p] { burnt = 0 }; require fuel[p] >= burnt; fuel[p] -= burnt; steps += burnt",
    ),
    (
        "tile key 'k' on enter { for q in piece { fuel[q] = 3 } }",
        BURN,
    ),
    (
        "tile key 'k' on enter { for q in piece where q != it { remove q } }",
        BURN,
    ),
    (
        "var visits: 0..2\ntile key 'k' on enter { visits += 1 }",
        BURN,
    ),
    (
        "move give(p: piece, q: piece) when left(p) > left(q) { fuel[p] -= 1; fuel[q] += 1 }",
        BURN,
    ),
    (
        "move shove(p: piece, e: direction) { step (piece at p + e) e }",
        BURN,
    ),
];

fn fleet_with(rng: &mut Rng, (rules, turn): (&str, &str)) -> String {
    let extra = [("tile key", "k"), ("tile door", "D")].into_iter();
    let extra: String = extra
        .filter(|(tile, _)| rules.contains(tile))
        .map(|(_, symbol)| symbol)
        .collect();
    let grid = random::grid(
        rng,
        (3, 3),
        &['.', '.', '.', '.', '#'],
        &format!("abEF{extra}"),
    );
    format!(
        "tile floor '.'\ntile wall '#' solid\ntile exit 'E' on enter {{ remove it }}\n\
        tile pump 'F' on enter {{ fuel[it] = 3 }}\n{}\nvar fuel[piece]: 0..3 = 2\ncounter steps\n\
        def left(r: piece) = fuel[r]\naction burn(r: piece) {{ require left(r) > 0; fuel[r] -= 1 }}\n{rules}\n\
        move tick(d[piece]: [direction, stay]) {{\n for p in piece where d[p] != stay {{ {turn} }}\n\
        together {{ for p in piece {{ step p d[p] }} }} }}\ngoal piece.size == 0\nminimize {}\n{}",
        pick(rng, &PIECES),
        pick(rng, &["cost, steps", "steps, moves"]),
        level(&grid)
    )
}

pub(super) fn fleet(rng: &mut Rng) -> String {
    let variant = pick(rng, &[SEPARABLE, ENTANGLED].concat());
    fleet_with(rng, variant)
}

#[test]
fn each_piece_alone_bounds_every_objective() {
    for &variant in SEPARABLE {
        let tally = tally(6, |rng| fleet_with(rng, variant));
        assert_used(&tally, &["solved", "pieces alone"], &[]);
    }
    let tally = tally(12, |rng| fleet_with(rng, SEPARABLE[0]));
    assert_used(
        &tally,
        &["exact at the start: pieces alone", "unsolvable"],
        &[],
    );
}

#[test]
fn entangled_pieces_get_no_false_bound_and_hide_no_error() {
    for &variant in ENTANGLED {
        assert!(!tally(6, |rng| fleet_with(rng, variant)).is_empty());
    }
}
