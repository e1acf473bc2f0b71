//! Actions that are grounded together, as they differ only in their last number, get the operators that each would alone.

use super::crowds::{Forms, fill};
use super::{Tally, assert_agreement, seeds};
use fastrand::Rng;

/// `n` is the move's last argument.
#[rustfmt::skip]
const FORMS: Forms = &[
    ("numbers", &["0..3", "1..4", "-2..2", "[1, 2, 4, 5]", "[3, 2, 1]", "2..2", "k..3", "[i for i in 0..4 where i != k + 1]"]),
    ("bound", &["a", "b", "k", "2", "n", "a + b", "a - 2", "hero.x", "6 / (a + b + k)"]),
    ("test", &["n < <bound>", "n > <bound>", "n <= <bound>", "<bound> <= n", "n == <bound>", "n != <bound>", "n in 1..<bound>",
        "lit", "(<test> and <test>)", "(<test> or <test>)"]),
    ("do", &["repeat max(n, 0) { step hero east }", "for i in 1..n { step hero west }", "for i in n..2 { a = (a + 1) % 4 }",
        "a = abs(n) % 4", "b = min(abs(n), 3)", "lit = <test>", "require <test>", "cost += abs(n)",
        "let m = n; while m > 0 and b < 3 { m -= 1; b += 1 }", "let m = n; if m < <bound> { a = 0 }; lit = m > 1",
        "if <test> { <do> } else { <do> }", "try { <do>; require <test> }", "<do>; <do>", "<do>; <do>"]),
];

#[test]
fn it_holds_however_the_number_is_used() {
    let rules = "grid 5 by 1\ntile floor\npiece hero at cell(2, 0)\nvar a: 0..3\nvar b: 0..3\nflag lit\n\
        move p(k: 0..1, n: <numbers>) { <do> }\nmove q(k: 1..2, n: <numbers>) when <test> { <do>; <do> }\n\
        move r { b = (b + 1) % 4 }\ngoal a == 2 and lit\nlevel\n";
    let mut tally = Tally::new();
    for seed in seeds(150) {
        let text = fill(&mut Rng::with_seed(seed), FORMS, rules, 4);
        assert_agreement(&text, &mut tally);
    }
    for (what, least) in [("solved", 10), ("faulty", 3), ("whole turns", 100)] {
        assert!(tally.get(what) >= Some(&least), "{what}: {tally:?}");
    }
}
