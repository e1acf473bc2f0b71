//! Seeded random puzzles with snakes, whose rules slice and join the lists of their cells.

use super::crowds::{Forms, fill};
use fastrand::Rng;

/// `s` is a snake, and `ahead` is the cell in front of it.
#[rustfmt::skip]
const FORMS: Forms = &[
    ("last", &["length - 2", "length - 2", "length - 1", "n", "length - 4", "1", "length"]),
    ("body", &["s.cells[0..<last>]", "s.cells[0..<last>]", "s.cells[1..<last>]", "s.cells", "[c for c in s.cells where c.x != n]"]),
    ("test", &["not (s at ahead)", "(any c in s.cells: c + south on wall or c + south on fruit)", "(all c in s.cells: open(c + d))",
        "(snake at ahead) == none", "<body>.size > 1", "ahead not in <body>", "s.cells[n].y > 0", "[ahead, <body>][2].x != 1",
        "(count c in <body>: c on pad) < 2", "s.cells.last != ahead"]),
    ("grow", &["if ahead on fruit { change ahead to air; length += 1 }", "require ahead not on fruit"]),
    ("crawl", &["place s at [ahead, <body>]", "place s at [ahead, <body>]", "let body = <body>; remove s; place s at [ahead, body]",
        "try { place s at [ahead, <body>]; require <test> } else { n = 0 }", "step s d", "place s at ahead"]),
    ("after", &["", "after move { settle { for s in snake { try { step s south } } } }", "after move { for s in snake where s.cell on pad { remove s } }"]),
    ("hook", &["", "on enter { n = (n + 1) % 3 }", "on leave { require n != 2 }", "on enter { remove it }"]),
];

/// The text of a puzzle with one level.
pub fn puzzle(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let rules = "tile air '.'\ntile wall '#' solid\ntile pad 'o' <hook>\ntile fruit 'F' solid becomes air\n\
                 pieces snake 'R', 'G' on air chain '^', 'v', '<', '>' grows fruit.size\nvar n: 0..2\n\
                 move crawl(s: snake, d: direction) { let ahead = s + d; let length = s.cells.size; <grow>; require <test>; <crawl> }\n\
                 move tick { n = (n + 1) % 3 }\n<after>\ngoal snake.size == 0";
    let rules = fill(rng, FORMS, rules, 5);
    let mut row = |length: usize| -> String {
        (0..length)
            .map(|_| ['.', '.', '.', '.', 'o', 'F', '#'][rng.usize(..7)])
            .collect()
    };
    let other = if seed.is_multiple_of(3) { "G<" } else { ".." };
    // A wide board needs an occupancy map.
    let width = if seed.is_multiple_of(2) { 6 } else { 20 };
    let level = [
        row(width),
        format!(">>R{}", row(width - 3)),
        format!("{}{other}{}", row(4), row(width - 6)),
        row(width),
    ]
    .join("\n");
    format!("{rules}\nlevel \"\"\"\n{level}\n\"\"\"\n")
}
