//! Dominance, like indices and counting: where each is derived, and near misses where it must not be.
//! And what becomes of an author's claims, true and false.

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::abstraction::{moves_to_go, resources};
use crate::model::rules::Exchange;
use crate::reference::{Instance, Machine};
use crate::search::Unwatched;
use crate::solve::tuning::Tuning;
use crate::solve::{Options, Outcome, Session, check_claims};
use crate::space::tests::instance;

const TRIP: &str = "var fuel: 0..9 = 5\nvar km: 0..9\n\
    move drive(n: 1..2) when fuel >= n and km + n <= 9 { fuel -= n; km += n }\n\
    move fill cost 2 { fuel = min(fuel + 3, 9) }\ngoal km == 9\nlevel\n";

fn is_more_better(level: &Instance, variable: usize) -> Option<bool> {
    resources(level)
        .into_iter()
        .find(|resource| resource.0 == variable)
        .map(|(_, is_more)| is_more)
}

#[test]
fn one_resource_may_feed_another() {
    let rules = "var left: 0..9 = 9\nvar score: 0..99\nmove work(n: 1..3) when n < left { left -= n; score += left * n }\ngoal true\nmaximize score\nlevel\n";
    assert_eq!(resources(&instance(rules).unwrap()), [(1, true), (0, true)]);
    assert_eq!(
        resources(&instance(&rules.replace("left * n", "9 - left")).unwrap()),
        [(1, true)]
    );
}

#[test]
fn a_resource_is_found_only_where_more_or_less_is_never_worse() {
    for (old, new, expected) in [
        ("", "", Some(true)),
        ("cost 2", "cost 12 - fuel", Some(true)),
        ("goal km == 9", "goal km == 9 and fuel > 1", Some(true)),
        (
            "goal km == 9",
            "goal km == 9\nmaximize fuel * 2 + km",
            Some(true),
        ),
        (
            "goal km == 9",
            "goal km == 9\nnever fuel < 1 and km == 3",
            None,
        ),
        (
            "goal km == 9",
            "goal km == 9\nnever km == 3 and fuel < 1",
            Some(true),
        ),
        (
            "when fuel >= n and km + n <= 9 { fuel -= n",
            "when km + n <= 9 { require fuel > 1; fuel -= n",
            Some(true),
        ),
        (
            "{ fuel -= n;",
            "{ for _ in 1..n { require fuel > 0; fuel -= 1 };",
            Some(true),
        ),
        (
            "move fill cost 2 { fuel = min(fuel + 3, 9) }",
            "action top(left: int) { fuel = min(max(left, 0) + 3, 9) }\nmove fill { top(fuel) }",
            Some(true),
        ),
        (
            "move fill cost 2 { fuel = min(fuel + 3, 9) }",
            "action top(left: int) { if left < 3 { fuel = 9 } }\nmove fill { top(fuel) }",
            None,
        ),
        ("{ fuel -= n;", "{ for _ in 1..2 { fuel -= n };", None),
        // The worse state alone would leave the range.
        ("fuel >= n and", "fuel >= 1 and", None),
        ("{ fuel -= n;", "{ fuel -= 1; fuel -= n;", None),
        ("cost 2", "cost fuel", None),
        ("cost 2", "when fuel < 4", None),
        ("goal km == 9", "goal km == 9 and fuel == 2", None),
        (
            "goal km == 9",
            "goal km == 9\nmaximize fuel * (km - 4)",
            None,
        ),
        ("km += n", "km += min(n, fuel)", None),
        ("fuel = min(fuel + 3, 9)", "if fuel < 5 { fuel += 4 }", None),
        ("fuel = min(fuel + 3, 9)", "fuel = 9 - fuel", None),
        (
            "fuel = min(fuel + 3, 9)",
            "try { require fuel > 4; km = 0 }",
            None,
        ),
        (
            "fuel >= n and",
            "(fuel >= 7 or 6 / km > 0) and fuel >= n and",
            None,
        ),
    ] {
        let level = instance(&TRIP.replacen(old, new, 1)).unwrap();
        assert_eq!(is_more_better(&level, 0), expected, "{new}");
        assert_eq!(is_more_better(&level, 1), None, "{new}");
    }
    let late = "var time: 0..20\nvar km: 0..9\nmove go(n: 1..3) when km < 9 and time + n * n <= 20 { time = max(time + n * n, 4); km += 1 }\ngoal km == 9\nlevel\n";
    assert_eq!(is_more_better(&instance(late).unwrap(), 0), Some(false));
    assert_eq!(
        is_more_better(&instance(&late.replace("<= 20", "<= 21")).unwrap(), 0),
        None
    );
}

const JUGS: &str = "def jug = 0..2\nvar held[j in jug]: 0..4 = j\nvar last: jug\n\
    move pour(a: jug, b: jug) when a != b and a != last and held[a] > 0 and held[b] < 4 { held[a] -= 1; held[b] += 1; last = b }\n\
    goal any j in jug: held[j] == 3\nlevel\n";

#[test]
fn indices_are_alike_only_if_no_rule_can_tell_them_apart() {
    for (old, new, are_alike) in [
        ("", "", true),
        ("last = b", "last = if held[a] > 1 then a else b", true),
        (
            "last = b",
            "for j in jug { held[j] = min(held[j], 3) }",
            true,
        ),
        ("a != b", "a < b", false),
        ("a != last", "a != 0", false),
        ("last = b", "last = 1", false),
        ("held[b] < 4", "held[b] < 2 + b", false),
        ("any j in jug: held[j] == 3", "held[0] == 3", false),
        ("any j in jug:", "any j in 0..1:", false),
        ("last = b", "last = first j in jug: held[j] > 0", false),
        ("last = b", "for j in jug { last = j }", false),
        ("last = b", "for j in jug { held[j] = held[a] }", false),
    ] {
        let rules = &instance(&JUGS.replacen(old, new, 1)).unwrap().rules;
        assert_eq!(
            Exchange::of(rules, &rules.variables[0].axes[0].1).is_ok(),
            are_alike,
            "{new}"
        );
    }
}

#[test]
fn counting_divides_the_gap_by_the_most_that_a_move_can_close() {
    let rules = "var n: 0..99\nmove small when n < 90 { n += 2 }\nmove large when n < 90 { n += 3 }\ngoal n == 20\nlevel\n";
    for (old, new, expected) in [
        ("", "", Some(7)),
        ("n == 20", "n > 21", Some(8)),
        (
            "n += 3",
            "n += 3; if n > 5 { n += 2 } else { n -= 1 }",
            Some(4),
        ),
        ("goal", "after move { n += 1 }\ngoal", Some(5)),
        ("n += 3", "n = 20", None),
        ("n += 3", "n += n", Some(1)),
        ("n += 3", "while n < 20 { n += 1 }", None),
    ] {
        let level = instance(&rules.replacen(old, new, 1)).unwrap();
        let mut machine = Machine::new(&level);
        machine.load(&level.start);
        assert_eq!(
            moves_to_go(&level).map(|bound| machine.evaluate(&bound).unwrap()),
            expected,
            "{new}"
        );
    }
}

fn solve(text: &str, ignore_claims: bool) -> Result<Outcome, Diagnostic> {
    let level = instance(text).unwrap();
    let options = Options {
        ignore_claims,
        ..Options::default()
    };
    let mut session = Session::new(options, &level.rules, []);
    session.tuning = Tuning {
        moves_before_claims: 0,
        ..Tuning::USUAL
    };
    session.solve(&level)
}

#[test]
fn a_true_claim_is_used_and_owned_up_to() {
    let scored = TRIP.replace("goal km == 9", "goal km == 9\nmaximize km - fuel");
    for (rules, claim) in [
        (TRIP, "bound cost >= (10 - km) / 2"),
        (TRIP, "prefer more fuel"),
        (&scored, "bound value <= 9"),
    ] {
        let text = format!("{claim}\n{rules}");
        check_claims(&instance(&text).unwrap(), &mut Unwatched).unwrap();
        let [with, without] = [false, true].map(|ignores| solve(&text, ignores).unwrap());
        assert_eq!(
            (with.stats.rests_on_claims, without.stats.rests_on_claims),
            (true, false)
        );
        let [with, without] = [with, without].map(|outcome| outcome.solution.unwrap());
        assert_eq!(
            (with.optimum, with.totals[1]),
            (without.optimum, without.totals[1])
        );
    }
}

#[test]
fn a_preferred_state_must_keep_up_move_for_move() {
    let text = "var time: 0..9\nvar stop: 0..4\n\
        move hurry when stop < 3 cost 2 { stop += 1; time = time + 1 }\n\
        move stroll when stop < 3 cost 2 { stop += 1; time = time + 2 }\n\
        move wait when stop == 3 and time < 6 cost 0 { time += 1 }\n\
        move board when stop == 3 and time == 6 { stop = 4 }\n\
        goal stop == 4\nprefer less time\nlevel\n";
    // An early state has as good a solution as a late one, but only by way of states that it dominates.
    assert_eq!(solve(text, true).unwrap().solution.unwrap().optimum, 7);
    assert_eq!(solve(text, false).unwrap_err().code, Code::FalseClaim);
    let breach = check_claims(&instance(text).unwrap(), &mut Unwatched).unwrap_err();
    assert_eq!(breach.code, Code::FalseClaim);
}

#[test]
fn a_false_claim_is_an_error() {
    let scored = TRIP.replace("goal km == 9", "goal km == 9\nmaximize km - fuel");
    for (rules, claim, is_seen_in_search) in [
        (TRIP, "bound cost >= 3 * (9 - km)", true),
        (
            TRIP,
            "bound cost >= if km == 8 and fuel == 9 then 2 else 0",
            false,
        ),
        (TRIP, "prefer less fuel", true),
        // These two are false only at the best goal, which a search that believed them would pass by.
        (
            TRIP,
            "bound cost >= if km == 9 and fuel < 4 then 50 else 0",
            true,
        ),
        (
            &scored,
            "bound value <= if km == 9 and fuel == 0 then 0 else 9",
            true,
        ),
        (&scored, "bound value <= km", true),
    ] {
        let text = format!("{claim}\n{rules}");
        let breach = check_claims(&instance(&text).unwrap(), &mut Unwatched).unwrap_err();
        assert_eq!(breach.code, Code::FalseClaim, "{claim}");
        assert!(solve(&text, true).is_ok());
        if is_seen_in_search {
            assert_eq!(
                solve(&text, false).unwrap_err().code,
                Code::FalseClaim,
                "{claim}"
            );
        }
    }
}

#[test]
fn a_false_preference_for_a_field_of_like_pieces_is_an_error() {
    let rules = "tile floor '.'\npieces bot '@' on floor\nvar fuel[bot]: 0..2 = 2\n\
        move walk(b: bot, d: [east, west]) when fuel[b] > 0 { step b d; fuel[b] -= 1 }\n\
        goal any b in bot: b.x == 3\nlevel \"\"\"\n@.@.\n\"\"\"";
    let check = |claim: &str| {
        let instance = instance(&format!("{claim}\n{rules}")).unwrap();
        assert_eq!(instance.groups.len(), 1);
        check_claims(&instance, &mut Unwatched).map_err(|breach| breach.code)
    };
    assert_eq!(check("prefer more fuel"), Ok(()));
    assert_eq!(check("prefer less fuel"), Err(Code::FalseClaim));
}
