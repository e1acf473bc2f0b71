//! Seeded random puzzles with many pieces, whose loops look at the cells around each.

use super::random::{grid, pick};
use fastrand::Rng;

/// What each `<name>` may become.
pub type Forms = &'static [(&'static str, &'static [&'static str])];

/// `b` is a block, `o` is another, and `d` is a direction.
#[rustfmt::skip]
const FORMS: Forms = &[
    ("dir", &["south", "south", "east", "north", "(south + east)", "(west * 2)"]),
    ("place", &["distance(b, o) == 1", "distance(o, b) == 1", "distance(b, o) <= 1", "o.cell == b + <dir>", "(o at b + <dir>)",
        "o.x == b.x and o.y == b.y + 1", "abs(o.x - b.x) + abs(o.y - b.y) == 1", "o.cell in neighbours(b)", "o + <dir> == b.cell",
        "distance(hero, o) == 1", "o.cell == hero + <dir>", "o.y == b.y and o.x > b.x", "distance(b + <dir>, o) == 1"]),
    ("trait", &["o.symbol == b.symbol", "o.symbol == b.symbol", "o != b", "o.symbol != 'a'", "o not on pad", "n != 1",
        "(o.symbol != 'c' or 6 / n > 1)", "free(o + <dir>)", "(o + north).y >= 0"]),
    ("pair", &["<place>", "<trait> and <place>", "<trait> and <place>", "<place> and <trait>"]),
    ("test", &["(any o in block: <pair>)", "(any o in block: <pair>)", "(any o in block where <place>: <trait>)",
        "(all o in block: not (<pair>))", "(count o in block: <pair>) >= 2", "(sum o in block where <pair>: o.x) > 2",
        "(first o in block: <pair>) on pad", "[o for o in block where <pair>].size == 1", "free(b + <dir>)",
        "(block at b + <dir>) != none", "(any e in direction: (block at b + e).symbol == b.symbol)", "(hero at b + <dir>)",
        "(piece at b + <dir>) == none and n == 0", "b on pad and free(b + <dir>)", "touches(b)"]),
    ("act", &["try { step b <dir> }", "try { step b <dir>; require <test> }", "try { step b <dir> } else { n = 1 }",
        "if <test> { try { step b <dir> } }", "if <test> { cost += 1 }", "try { step b <dir>; step b <dir> }",
        "if <test> { n = (n * 2 + b.x) % 3 }", "for o in block where <pair> { n = (n * 2 + o.y) % 3 }",
        "for o in block where <pair> { try { step o <dir> } }", "if <test> { try { remove b } }",
        "if (block at b + <dir>) != none { try { step (block at b + east) east } }"]),
    ("do", &["settle { for b in block { try { step b south } } }", "settle { for b in block { try { step b south } } }",
        "for b in block { <act> }", "for b in block { <act> }", "for b in [b for b in block where <test>] { remove b }",
        "if any b in block: <test> { n = (n + 1) % 3 }", "n = (count b in block: <test>) % 3", "<do>; <do>", "<do>; <do>",
        "try { for b in block { <act> }; require block.size % 2 == 0 }; <do>", "repeat 2 { <do> }",
        "try { together { for b in block where <test> { step b south } } }", "try { remove first b in block: <test> }",
        "let waiting = [b for b in block]; settle { for b in waiting { try { <drop> } } }; n = waiting.size % 3",
        "let moved = []; for b in block { try { add b to moved; step b <dir> } }; for b in moved { <act> }",
        "let row = [1, 2]; for b in block where <test> { row = [n, row[0]] }; row = [i + row.size for i in row]; n = row[1] % 3"]),
    ("drop", &["step b south; remove b from waiting", "step b south; require n != 1; remove b from waiting", "remove b from waiting; step b south"]),
    ("move", &["move slide(b: block, d: [east, west]) { step b d }", "move slide(b: block, d: [east, west]) { step b d }",
        "move slide(b: block, d: [east, north]) when not <test> { step b d; <act> }",
        "move lift(b: block, c: pad) { place b at c }\nmove take(b: block) { remove b }",
        "move slide(b: block, d: [east, west]) { together { step b d; step hero d } }"]),
    ("after", &["after move { <do> }", "after move { <do> }", "after move { <do> }", "after move { <do> }", "after move { <do> }", ""]),
    ("hook", &["", "", "", "on enter { try { step it east } }", "on leave { require n != 2 }",
        "on enter { for b in block where b.cell == here + north { n = 2 } }"]),
    ("extra", &["", "", "", "grid wrap", "never all b in block: <test>", "pieces slab 'L' on floor joined\nmove shove(s: slab, d: direction) { step s d }"]),
    ("goal", &["block.size == 0", "block.size < 8", "all b in block: <test>"]),
];

/// Fills in a form. Past some depth it keeps to the first choice, which leads to nothing further.
pub fn fill(rng: &mut Rng, all: Forms, form: &str, depth: usize) -> String {
    let hole = |&(name, forms): &(&str, _)| {
        Some((form.find(&format!("<{name}>"))?, name.len() + 2, forms))
    };
    let Some((at, length, forms)) = all.iter().filter_map(hole).min() else {
        return form.into();
    };
    let chosen = if depth == 0 {
        forms[0]
    } else {
        pick(rng, forms)
    };
    let mut filled = fill(rng, all, chosen, depth.saturating_sub(1));
    if chosen.starts_with("let ") {
        filled = format!("if true {{ {filled} }}");
    }
    format!(
        "{}{filled}{}",
        &form[..at],
        fill(rng, all, &form[at + length..], depth)
    )
}

/// The text of a puzzle with one level.
pub fn puzzle(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let rules = fill(
        rng,
        FORMS,
        "tile wall '#' solid\ntile floor '.'\ntile pad 'o' <hook>\npiece hero '@' on floor\npieces block 'a'..'c' on floor\n\
         var n: 0..2\ndef touches(b: block) = any o in block: <pair>\nmove walk(d: direction) { step hero d }\n\
         <move>\n<after>\n<extra>\ngoal <goal>",
        7,
    );
    // A few levels have more blocks than a word has bits.
    let (blocks, size) = if seed % 40 == 7 {
        (64, (12, 7))
    } else if seed % 2 == 1 {
        (rng.usize(20..24), (8, 5))
    } else {
        (rng.usize(8..13), (rng.usize(5..7), 4))
    };
    let blocks: String = (0..blocks).map(|_| rng.char('a'..='c')).collect();
    let slab = if rules.contains("slab") { "=" } else { "" };
    let level = grid(
        rng,
        size,
        &['.', '.', '.', '#'],
        &format!("@oo{blocks}{slab}"),
    );
    format!("{rules}\nlevel \"\"\"\n{level}\"\"\"\n")
}
