//! What the checker records in the typed rules, where no command shows it.

use super::{PuzzleFile, check};
use crate::diagnostic::Sources;
use crate::model::rules::Exchange;
use crate::model::rules::{Bounded, Op, Rules};

const BASE: &str = "param most = 9\ndef tube = 0..2\nvar fill[tube]: 0..most\nvar last: tube\n\
    var used: set of tube\ndef gap(t: tube) = most - fill[t]\ncheck most > 0 else \"too few\"\n\
    move pour(t: tube) when gap(t) > 0 { fill[t] += 1; last = t; add t to used }\n\
    goal all t in tube: gap(t) == 0\n";

const ADVICE: &str = "guide gap(0)\nbound cost >= gap(last)\nprefer more fill\nalike tube\n";

/// Checks `root`, which may use `base`: the rules and the advice above. A mistake gives its message.
fn checked(root: &str) -> Result<Rules, String> {
    let file = |name: &str, text: &str| PuzzleFile {
        name: name.into(),
        identity: name.into(),
        bytes: text.into(),
    };
    let find = |_: &str, name: &str| match name {
        "base" => Some(Ok(file(name, &[BASE, ADVICE].concat()))),
        "kept" => Some(Ok(file(name, "use \"base\"\nmove idle {}\nkeep bound"))),
        "rest" => Some(Ok(file(name, "move rest {}"))),
        _ => None,
    };
    let puzzle = check(file("root", root), &find, &mut Sources::default());
    puzzle
        .rules
        .ok_or_else(|| puzzle.diagnostics[0].message.clone())
}

#[test]
fn advice_names_what_it_is_about() {
    let rules = checked(&[BASE, ADVICE].concat()).unwrap();
    let advice = &rules.advice;
    assert!(rules.guide.is_some());
    assert_eq!(advice.bounds[0].subject, Bounded::Remaining(1));
    assert_eq!(
        (
            advice.preferences[0].variable,
            advice.preferences[0].is_more
        ),
        (0, true)
    );
    let exchange = Exchange::of(&rules, &advice.alike[0].members).ok().unwrap();
    assert_eq!(
        (exchange.axes, exchange.holders),
        (vec![(0, 0), (2, 0)], vec![1])
    );
}

#[test]
fn a_bound_is_in_the_unit_of_its_subject() {
    let rules = checked(&format!("bound cost >= 2\n{BASE}move wait cost 0.5 {{}}")).unwrap();
    assert!(matches!(
        rules.advice.bounds[0].limit.op,
        Op::Literal(2_000_000_000)
    ));
}

#[test]
fn a_variant_that_changes_play_inherits_only_what_it_keeps() {
    for (variant, inherited) in [
        ("", [1, 1, 1, 1]),
        (
            "replace param most = 3\ndef shown = 1\nwhen solved print \"{shown}\"",
            [1, 1, 1, 1],
        ),
        (
            "check most < 20 else \"too many\"\nbound cost >= 0",
            [1, 2, 1, 1],
        ),
        ("remove bound\nremove guide", [0, 0, 1, 1]),
        ("move wait {}", [0, 0, 0, 0]),
        ("after move { cost += 1 }", [0, 0, 0, 0]),
        ("goal also last == 0", [0, 0, 0, 0]),
        ("minimize moves", [0, 0, 0, 0]),
        ("replace def gap(t: tube) = 5 - fill[t]", [0, 0, 0, 0]),
        ("remove check", [0, 0, 0, 0]),
        ("use \"rest\"", [0, 0, 0, 0]),
        ("move wait {}\nguide 0\nbound cost >= 0", [1, 1, 0, 0]),
        ("move wait {}\nkeep bound, alike", [0, 1, 0, 1]),
        ("use \"kept\"", [0, 1, 0, 0]),
        ("use \"kept\"\nmove wait {}", [0, 0, 0, 0]),
    ] {
        let Rules { guide, advice, .. } = checked(&format!("use \"base\"\n{variant}")).unwrap();
        let found = [
            guide.iter().len(),
            advice.bounds.len(),
            advice.preferences.len(),
            advice.alike.len(),
        ];
        assert_eq!(found, inherited, "{variant}");
    }
}

#[test]
fn advice_that_means_nothing_is_refused() {
    for (advice, message) in [
        ("bound cost <= 3", "a total is bounded from below"),
        ("bound moves >= 3", "`moves` is not an objective"),
        ("bound value <= 3", "`value` is not an objective"),
        (
            "maximize last\nbound value >= 3",
            "`value` is bounded from above",
        ),
        (
            "bound cost >= 0.5",
            "expected a whole number, but this is a decimal",
        ),
        ("bound cost >= moves", "`moves` cannot be used in a `bound`"),
        (
            "guide last == 0",
            "expected a whole number, but this is a truth value",
        ),
        ("guide 0\nguide 1", "`guide` is declared twice"),
        ("prefer more most", "`most` is not a variable"),
        (
            "clock time period 2\nprefer less time",
            "expected an amount, but this is a clock",
        ),
        (
            "prefer more fill\nprefer less fill",
            "`fill` is preferred twice",
        ),
        (
            "def pair = 0..1\nalike pair",
            "no variable is declared with `pair`",
        ),
        ("alike used", "`used` cannot be used in `alike`"),
        ("keep bound", "there is no `bound` to keep"),
    ] {
        assert_eq!(
            checked(&[BASE, advice].concat()).err().as_deref(),
            Some(message)
        );
    }
}

#[test]
fn whatever_shows_the_order_of_like_pieces_marks_the_rules() {
    for (statement, is_ordered) in [
        ("require crate[0] on floor", true),
        ("require crate[0..1].size > 0", true),
        ("require (first c in crate: true) on floor", true),
        ("require [c.x for c in crate][0] > 0", true),
        ("for c in crate { step c east }", true),
        ("require (reach c from crate)[0].x > 0", true),
        ("require (reach c from [crate, hero])[0].x > 0", true),
        ("require (reach c from hero.cell by crate)[1].x > 0", true),
        ("require (reach p from hero by crate)[1].x > 0", true),
        ("let seen = crate; settle { seen = crate }", true),
        ("require crate.first != crate.last", true),
        ("require (sort c in crate: c.x).size > 0", true),
        ("let seen = crate; drop first from seen", true),
        ("require all c in crate: c.x > 0", false),
        ("require (sum c in crate: c.x) > crate.size", false),
        ("require (steps from crate to hero) > 1", false),
        ("require (reach c from hero)[0].x > 0", false),
        ("require (reach p from hero by crate).size > 1", false),
        ("let seen = crate; require hero in seen", false),
    ] {
        let rules = checked(&format!(
            "tile floor '.'\npiece hero '@' on floor\npieces crate '$' on floor\ngoal false\n\
             action act {{ {statement} }}\nmove go {{ act() }}"
        ));
        assert_eq!(rules.unwrap().dynamics.ordered, is_ordered, "{statement}");
    }
}
