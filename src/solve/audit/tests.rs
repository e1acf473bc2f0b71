//! The audit catches each kind of mistake. One is planted by compiling other rules than the level's.

use super::*;
use crate::diagnostic::Code;
use crate::model::rules::Verdict;
use crate::reference::Instance;
use crate::search::{Algorithm, Unwatched};
use crate::solve::guided::{Guidance, Guided, Heuristic};
use crate::solve::plan::{Plan, Run};
use crate::solve::{Options, Session};
use std::sync::Arc;

fn instance(text: &str) -> Arc<Instance> {
    crate::space::tests::instance(text).unwrap()
}

/// The audit of a search of `compiled` against the rules `real`.
fn audit(compiled: &str, real: &str, is_complete: bool) -> Audit {
    let mut program = CompiledLevel::general(&instance(compiled)).unwrap();
    program.instance = instance(real);
    let mut audit = Audit::new(is_complete);
    Plan::forward(program)
        .with_algorithm(Some(Algorithm::Dijkstra))
        .search(&mut Run {
            watch: &mut Unwatched,
            audit: &mut audit,
            bound: 0,
            work: 0,
            memory_limit: 1 << 20,
        });
    audit
}

const COUNTING: &str = "var n: 0..999\nmove up when n < 500 { n += 1 }\ngoal n == 777\nlevel\n";

#[test]
fn a_sample_finds_a_common_mistake_and_certifying_a_rare_one() {
    let sound = audit(COUNTING, COUNTING, true);
    assert_eq!((sound.result, sound.states), (Ok(()), 501));
    let moves = Err(Failure::Disagreement(
        "the compiled moves differ from the rules",
    ));
    let goal = Err(Failure::Disagreement(
        "the compiled goal differs from the rules",
    ));
    let hidden = Err(Failure::Disagreement(
        "the compiled moves hide an error in the rules",
    ));
    for (old, new, is_complete, expected) in [
        ("n += 1", "n += 2", false, moves),
        ("500 {", "500 cost 2 {", false, moves),
        ("n == 777", "n > 300", false, goal),
        ("n += 1", "n += 1000", false, hidden),
        ("n < 500", "n < 501", true, moves),
        ("n == 777", "n == 7", true, goal),
    ] {
        let found = audit(COUNTING, &COUNTING.replace(old, new), is_complete);
        assert_eq!(found.result, expected, "{new}");
    }
}

#[test]
fn a_state_that_the_search_lost_is_missed() {
    let program = CompiledLevel::general(&instance(COUNTING)).unwrap();
    let graph = StateGraph::<1>(&program);
    let start = Space::start(&graph);
    let stored = Stored {
        count: 1,
        node: &|_| start,
        expanded: 1,
        contains: &|node| node == start,
        is_exhausted: true,
    };
    let mut audit = Audit::new(false);
    audit.stored(graph, &graph, &stored, &mut Unwatched);
    assert_eq!(
        audit.result,
        Err(Failure::Disagreement("the search lost a state"))
    );
}

#[test]
fn a_false_verdict_gives_way_to_a_plain_search_and_says_so() {
    let text = "tile floor '.'\npiece p '@' on floor\nflag lit\nmove light { lit = true }\n\
        move walk(d: direction) when p.x < 1 { step p d }\ngoal p.x == 3 and lit\nlevel \"\"\"\n@...\n\"\"\"\n";
    let stuck = instance(text);
    let rules = Arc::clone(
        &instance(
            &text
                .replace("< 1", "< 3")
                .replace("step p d", "step p (d * 3)"),
        )
        .rules,
    );
    let free = Arc::new(Instance::new(rules, stuck.level.clone()).unwrap());
    // The second level is given the tables of the first.
    let mut session = Session::new(Options::default(), &stuck.rules, [&stuck.level; 2]);
    session.tuning.easy_query = 0;
    assert_eq!(session.solve(&stuck).unwrap().verdict, Verdict::Unsolvable);

    session.may_fall_back = false;
    assert_eq!(session.solve(&free).unwrap_err().code, Code::Internal);
    session.may_fall_back = true;
    let outcome = session.solve(&free).unwrap();
    assert_eq!(outcome.solution.unwrap().optimum, 2);
    let stats = crate::present::report::stats_text(&free, &outcome.stats, &Default::default());
    assert!(stats.contains("fell back"));
}

#[test]
fn a_search_that_stores_few_states_is_checked_whole() {
    let few = COUNTING.replace("500", "12");
    for last in 0..12 {
        let real = few.replace("n += 1", &format!("n += if n == {last} then 2 else 1"));
        assert!(audit(&few, &real, false).result.is_err(), "{last}");
    }
}

#[test]
fn a_start_that_is_called_a_dead_end_is_looked_at() {
    struct Hopeless;
    impl Heuristic for Hopeless {
        fn estimate(&self, _: &[u64]) -> Option<Cost> {
            None
        }

        fn describe(&self) -> Vec<String> {
            Vec::new()
        }

        fn bytes(&self) -> usize {
            0
        }
    }
    for (goal, expected) in [
        ("n == 40", Err(Failure::Disagreement(OVERESTIMATE))),
        ("n == 777", Ok(())),
    ] {
        let level = CompiledLevel::general(&instance(&COUNTING.replace("n == 777", goal))).unwrap();
        let mut audit = Audit::new(false);
        let mut guidance = Guidance::default();
        guidance.add(Arc::new(Hopeless));
        let space = StateGraph::<1>(&level);
        let guided = Guided::new(space, &guidance);
        let mut inspect =
            |stored: &Stored<_>, watch: &mut dyn Watch| audit.stored(space, &guided, stored, watch);
        search::Inspected(&mut inspect).a_star(&guided, None, &mut Unwatched);
        assert_eq!(audit.result, expected);
    }
}
