//! Seeded random puzzles with a row of numbers whose length varies, lists that are filtered from it,
//! and sets that are filled under long conditions.

use super::crowds::{Forms, fill};
use fastrand::Rng;

/// `i` is an index of the row, `k` is the move's parameter, and `top` is a name from `let`.
#[rustfmt::skip]
const FORMS: Forms = &[
    ("filter", &["row[i] != 0", "row[i] > k", "row[i] == n", "i != k", "i in seen", "i not in seen", "not (row[i] == 2)",
        "row[i] != 0 and i > n", "(i + n) % 2 == 0", "lit"]),
    ("member", &["row[i]", "i", "i", "row[i] + i", "(row[i] * 2 + n) % 4", "row[5 - i]", "n", "6 / (row[i] + k)"]),
    ("list", &["[<member> for i in 0..5 where <filter>]", "[<member> for i in 0..5 where <filter>]", "filled",
        "[i for i in 0..5 where i == 2 or <filter>]", "[i for i in seen where <filter>]", "[i for i in 0..n where <filter>]",
        "[n, [i for i in 0..5 where <filter>]]", "[j for j in [i for i in 0..5 where <filter>] where j != n]"]),
    ("long", &["(any i in 0..5: row[i] == k + n)", "(all i in 0..5: <filter>)", "(count i in 0..5: <filter>) > 2", "(n in <list>)",
        "<list>.size == 2", "(any i in 0..5: <member> == 2)", "(sum v in <list>: v) > 3", "(any i in 0..5: 6 / row[i] == n)"]),
    ("mark", &["add 2 to seen", "remove 2 from seen", "add k to seen", "lit = true", "lit = false", "n = 1", "row[k] = 0"]),
    ("size", &["filled.size", "<list>.size", "n", "n + k", "row[k]"]),
    ("resize", &["top += 0", "if <long> { top += 1 }", "top = max(top - 1, 0)", "try { top += 2; require lit }",
        "for i in 0..n { top += 1 }", "while top > 2 { top -= 2 }", "repeat row[0] { row[top % 6] = 1; top = n }"]),
    ("shift", &["for i in 1..top - 1 { row[top - i] = row[top - i - 1] }", "for i in top..4 { row[i] = row[i + 1] }",
        "for i in 0..top where <filter> { n = (n + i) % 3 }", "for i in 0..min(top, 5) { row[i] = (row[i] + top) % 4 }",
        "for i in 1..top { n = top % 3; top = 1 }", "for i in 1..n { top += 1; row[top % 6] = i }; n = top % 3"]),
    ("do", &["row[k] = (row[k] + 1) % 4", "let top = <size>; <resize>; <shift>", "let top = <size>; <resize>; <shift>",
        "if <long> { <mark> }", "for v in 0..2 where <long> { <mark> }", "settle { for v in <list> where <long> { add 3 to seen } }",
        "seen = [v % 6 for v in <list>]", "for v in <list> { n = (n * 2 + v) % 3; row[v % 6] = n }", "n = <list>.size % 3",
        "let kept = <list>; row[0] = n; if kept.size > 1 { n = kept[1] % 3 }", "<do>; <do>", "<do>; require <long>", "try { <do>; require <long> }",
        "together { lit = not lit; if <long> { lit = true } }"]),
];

/// The text of a puzzle with one level.
pub fn puzzle(seed: u64) -> String {
    let rules = "var row[0..5]: 0..3\nvar n: 0..2\nvar seen: set of 0..5\nflag lit\n\
                 def filled = [row[i] for i in 0..5 where row[i] != 0]\n\
                 start { row[0] = 1; row[1] = 3; row[2] = 2 }\n\
                 move raise(k: 0..5) { row[k] = (row[k] + 1) % 4; n = k % 3 }\n\
                 move one(k: 0..2) { <do> }\nmove two(k: 1..2) { <do>; <do> }\n\
                 goal filled.size == 6\nlevel";
    fill(&mut Rng::with_seed(seed), FORMS, rules, 6)
}
