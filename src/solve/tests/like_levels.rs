//! Levels share their programs only if nothing but their starts differ.

use crate::model::state::CostScale;
use crate::solve::tuning::Tuning;
use crate::solve::{Options, Outcome, Session};
use crate::space::tests::{Oracle, instances};
use std::collections::BTreeSet;

/// Each parameter has a part of its own.
const RULES: &str = "param first = 1\nparam stride = 2\nparam price = 1\nparam pit = 0\nparam end = 9\n\
    param weight = 1\nparam most = 12\nparam fixed = 0\nparam drift = 0\nparam steps = [3, 4]\n\
    var n: 0..most = first\nvar k: 0..3\nvar still: 0..9 = fixed\ndef leap = stride + 1\n\
    move hop when n + leap <= 12 cost price { n += leap }\n\
    move back(i: 0..1) when n >= steps[i] + still and k < 3 { n -= steps[i]; k += 1 }\n\
    after move { if n == 4 { n += drift } }\nnever n == pit and k > 0\ngoal n >= end\n\
    maximize weight * n - k\n";

#[test]
fn a_level_that_differs_in_any_parameter_gets_its_own_optimum() {
    let changes = [
        "first = 2",
        "stride = 4",
        "price = 3",
        "pit = 3",
        "end = 13",
        "weight = 3",
        "most = 20",
        "fixed = 9",
        "drift = 1",
        "steps = [2, 9]",
    ];
    let levels = changes.map(|change| format!("level\nlevel with {change}\n"));
    let levels = instances(&format!("{RULES}{}", levels.concat()));
    let all = levels.iter().map(|instance| &instance.level);
    let session = Session::new(Options::default(), &levels[0].rules, all);
    let mut optima = BTreeSet::new();
    for instance in &levels {
        let solution = session.solve(instance).unwrap().solution;
        let costs = CostScale::new(instance);
        let found = solution.map(|solution| (solution.optimum, costs.pack(&solution.totals)));
        assert_eq!(Some(found), Oracle::new(instance).unwrap().optimum);
        optima.insert(found);
    }
    assert!(optima.len() >= 6, "{optima:?}");
}

#[test]
fn levels_with_pieces_get_their_own_optima_whatever_they_share() {
    let rules = "tile wall '#' solid\ntile floor '.'\npieces block 'a', 'b', 'L' on floor scattered\n\
        move slide(p: block, d: [east, west, north]) cost p.width + (if p.symbol == 'a' then 0 else 3) { step p d }\n\
        after move { settle { for p in block { try { step p south } } } }\n\
        goal all p in block: p.x > 1\nmaximize count p in block: p.x == 2\n";
    let rows = [
        "a.b...", "b.a...", ".ab...", "a.a...", "aa.b..", "a.bb..", "a.b#..", "a.L...", "b..a..",
    ];
    let levels = rows.map(|row| format!("level \"\"\"\n......\n{row}\n\"\"\"\n"));
    let levels = instances(&format!("{rules}{}", levels.concat()));
    let alike = levels.iter().filter(|level| level.plays_like(&levels[0]));
    assert_eq!(alike.count(), 4);
    let all = levels.iter().map(|instance| &instance.level);
    let session = Session::new(Options::default(), &levels[0].rules, all);
    for instance in &levels {
        let solution = session.solve(instance).unwrap().solution;
        let costs = CostScale::new(instance);
        let found = solution.map(|solution| (solution.optimum, costs.pack(&solution.totals)));
        assert_eq!(Some(found), Oracle::new(instance).unwrap().optimum);
    }
}

#[test]
fn a_level_fares_the_same_whether_or_not_others_have_relaxed_its_moves() {
    let rules = "tile wall '#' solid\ntile floor '.'\npieces pod 'A'..'C' on floor\n\
        move slide(p: pod, d: direction) cost 1 + count q in pod: distance(p, q) == 2 {\n\
          step p d; while free(p + d) { step p d }\n}\n\
        goal any p in pod: p.symbol == 'A' and p.x == 2 and p.y == 1\n";
    let rows = ["AB.C", "A.BC", "BC.A", "CAB."];
    let levels = rows.map(|row| format!("level \"\"\"\n{row}\n....\n...#\n....\n\"\"\"\n"));
    let levels = instances(&format!("{rules}{}", levels.concat()));
    let session = || {
        let all = levels.iter().map(|instance| &instance.level);
        let mut session = Session::new(Options::default(), &levels[0].rules, all);
        session.tuning = Tuning {
            groundings: [0; 4],
            relaxing_per_move: 8,
            ..Tuning::TINY
        };
        session
    };
    let (together, mut relaxed) = (session(), 0);
    for instance in &levels {
        let [shared, alone] = [&together, &session()].map(|session| {
            let Outcome {
                solution, stats, ..
            } = session.solve(instance).unwrap();
            (
                solution.map(|best| (best.optimum, best.actions)),
                stats.expanded,
                stats.techniques,
            )
        });
        assert_eq!(shared, alone);
        let optimum = Oracle::new(instance).unwrap().optimum.unwrap();
        assert_eq!(
            shared.0.map(|(cost, _)| cost as u64),
            optimum.map(|(_, cost)| cost)
        );
        relaxed += usize::from(shared.2.contains(&"relaxed distances"));
    }
    assert!(relaxed >= 2, "{relaxed}");
}
