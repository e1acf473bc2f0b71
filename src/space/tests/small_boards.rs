//! Seeded random puzzles on boards that fit in a word, whose rules ask only which cells are free.

use super::crowds::{Forms, fill};
use super::random::grid;
use fastrand::Rng;

/// `b` is a block, `o` is another, and `c` is a pad.
#[rustfmt::skip]
const FORMS: Forms = &[
    ("dir", &["south", "south", "east", "north", "west", "(south + east)"]),
    ("free", &["free(cell(i, b.y))", "(cell(i, b.y) == b.cell or free(cell(i, b.y)))", "not free(cell(i, 0))", "free(cell(i, c.y) + <dir>)",
        "cell(i, b.y) in lit", "cell(i, c.y) not on gem", "(cell(i, b.y) + <dir>).y > 0"]),
    ("way", &["(all i in min(b.x, c.x)..max(b.x, c.x): <free>)", "(any i in 0..b.x - 1: <free>)", "(all i in c.x..3: <free>)",
        "free(c + <dir>) and not free(b + <dir>)", "c.x == 2 and free(b + <dir>)", "b.x != c.x and b.y < 2", "(c in lit or b.cell in lit)",
        "(count i in 0..3: <free>) > 1", "<way> and <way>", "(<way> or <way>)", "not (<way>)", "c.x > 1 and 4 / n > 1", "open(b + <dir>) and up"]),
    ("test", &["(any o in block: o.symbol == b.symbol and distance(b, o) == 1)", "(any o in block: o.x == b.x and o.y < b.y)",
        "(all o in block where o != b: o.y != b.y)", "free(b + <dir>)", "(free(b + east) or free(b + west))", "b on pad and free(b + <dir>)",
        "(any e in neighbours(b): e on gem)", "(any c in pad: <way>)", "(b + <dir>) in lit and not up", "(any o in block: (o + <dir>).x == b.x)"]),
    ("act", &["try { step b south }", "try { step b <dir> }", "try { step b south } else { try { step b (south + east) } }",
        "try { step b <dir>; require <test> }", "if <test> { try { step b <dir> } }", "if <test> { cost += 1 }", "if <test> { n = (n + 1) % 3 }"]),
    ("fall", &["settle { for b in block { try { step b south } } }", "fall()"]),
    ("then", &["for b in [b for b in block where <test>] { remove b }", "for b in [b for b in block where <test>] { remove b }",
        "cost += 1", "if any b in block: <test> { n = 2 }", "for b in block where b.y == 3 and not up { try { step b north; up = true } }"]),
    ("do", &["<fall>", "settle { <fall>; <then> }", "settle { <fall>; <then> }", "for b in block { <act> }", "<do>; <do>",
        "try { <do>; require block.size % 2 == 0 }", "try { together { for b in block where <test> { step b <dir> } } }",
        "let rounds = 0; settle { <fall>; rounds += 1 }; n = rounds % 3", "n = (count b in block: <test>) % 3"]),
    ("move", &["move slide(b: block, d: [east, west, north]) { step b d }", "move leap(b: block, c: pad) when <way> { place b at c }",
        "move leap(b: block, c: pad) when <way> and <way> cost distance(b, c) { place b at c; <act> }"]),
    ("after", &["after move { <do> }", "after move { <do> }", ""]),
    ("hook", &["", "", "", "on enter { try { step it east } }", "on leave { require n != 2 }"]),
    ("extra", &["", "", "", "grid wrap", "never all b in block: <test>", "pieces slab 'L' on floor joined\nmove shove(s: slab, d: direction) { step s d }"]),
];

/// The text of a puzzle with one level.
pub fn puzzle(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let rules = "tile wall '#' solid\ntile floor '.'\ntile pad 'o' <hook>\ntile gem '*' becomes floor\npieces block 'a'..'c' on floor\n\
                 var n: 0..2\nflag up\nvar lit: set of pad\naction fall { settle { for b in block { try { step b south } } } }\n\
                 move light(c: pad) { add c to lit; n = c.x % 3; up = not up }\nmove dig(c: gem) { change c to floor }\n\
                 <move>\n<move>\n<after>\n<extra>\ngoal all b in block: <test>";
    let rules = fill(rng, FORMS, rules, 6)
        .replacen("move slide", "move push", 1)
        .replacen("move leap", "move hop", 1);
    let blocks: String = (0..rng.usize(2..11)).map(|_| rng.char('a'..='c')).collect();
    let slab = if rules.contains("slab") { "=" } else { "" };
    // The largest have more cells than a word has bits, but perhaps not more that are open.
    let size = if seed.is_multiple_of(8) {
        (10, 7)
    } else {
        (rng.usize(5..8), 4)
    };
    let level = grid(
        rng,
        size,
        &['.', '.', '.', '#'],
        &format!("oooo**{blocks}{slab}"),
    );
    format!("{rules}\nlevel \"\"\"\n{level}\"\"\"\n")
}
