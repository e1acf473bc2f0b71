//! Breadth-first search, IDA* and the graph that is analysed are the same at any number of threads.

use super::instance;
use crate::model::state::Packed;
use crate::search::{self, Ending, Inspected, Progress, Stop, Unwatched, Watch};
use crate::solve::{Options, Session};
use crate::space::{Compiled, CompiledLevel, StateGraph};
use crate::task::{Form, Mode};
use crate::workbench::analysis::Explored;
use petgraph::visit::EdgeRef;
use std::cell::Cell;
use std::sync::Arc;

/// Records all that a search tells it.
struct Recorder {
    threads: usize,
    most_expanded: u64,
    reports: Vec<[u64; 4]>,
    was_asked_for_threads: Cell<bool>,
}

impl Watch for Recorder {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        let Progress {
            expanded,
            stored,
            bytes,
            bound,
            ..
        } = *progress;
        self.reports.push([expanded, stored, bytes as u64, bound]);
        if expanded > self.most_expanded {
            Err(Stop::Budget)
        } else {
            Ok(())
        }
    }

    fn spare_threads(&self) -> usize {
        self.was_asked_for_threads.set(true);
        self.threads - 1
    }
}

fn searched(
    (program, is_deepening): (&CompiledLevel, bool),
    threads: usize,
    most_expanded: u64,
) -> (&'static str, Vec<Packed<1>>, Vec<[u64; 4]>) {
    let mut recorder = Recorder {
        threads,
        most_expanded,
        reports: Vec::new(),
        was_asked_for_threads: Cell::new(false),
    };
    let graph = StateGraph::<1>(program);
    let (ending, progress) = match is_deepening {
        true => Inspected(&mut |_, _| {}).ida_star(&graph, &mut recorder),
        false => search::breadth_first(&graph, &mut recorder),
    };
    assert!(recorder.was_asked_for_threads.get());
    let _ = recorder.check(&progress);
    let (name, path) = match ending {
        Ending::Found(path) => ("found", path),
        Ending::Exhausted => ("exhausted", Vec::new()),
        Ending::Stopped(_, path) => ("stopped", path.unwrap_or_default()),
        Ending::Faulted(path) => ("faulted", path),
    };
    (name, path, recorder.reports)
}

#[test]
fn breadth_first_search_is_the_same_on_1_2_and_7_threads() {
    let cases = [
        ("found", "goal all i in 0..4: n[i] == 4", u64::MAX),
        ("exhausted", "goal n[0] == 6 and n[0] == 5", u64::MAX),
        (
            "stopped",
            "goal n[0] > 3 and n[1] != n[2]\nmaximize n[1] + n[2]",
            9000,
        ),
        (
            "faulted",
            "move over when n[0] == 6 and n[1] == 6 and n[2] == 6 { n[0] += 1 }\ngoal n[0] == 6 and n[0] == 5",
            u64::MAX,
        ),
    ];
    for (ending, rules, most_expanded) in cases {
        let text = format!(
            "var n[0..4]: 0..6\nmove up(i: 0..4) when n[i] < 6 {{ n[i] += 1 }}\n{rules}\nlevel"
        );
        let instance = instance(&text).unwrap();
        let general = || CompiledLevel::general(&instance).unwrap();
        let (starts, form) = ([instance.start.clone()], Form::from(Mode::Labelled));
        let compiled = Compiled::new(&instance, &starts, form, 1 << 20, &mut Unwatched);
        let tabled = general().tabled(Arc::new(compiled.ok().unwrap()), &mut Unwatched);
        let mut dense = general();
        dense.dense_bits = 20;
        for program in [general(), dense, tabled.unwrap()] {
            let alone = searched((&program, false), 1, most_expanded);
            assert_eq!(alone.0, ending);
            for threads in [2, 7] {
                assert!(
                    searched((&program, false), threads, most_expanded) == alone,
                    "{threads} threads, {ending}"
                );
            }
        }
    }
}

#[test]
fn ida_star_is_the_same_on_1_2_and_7_threads() {
    let cases = [
        ("found", "goal all i in 0..4: n[i] == 3", 16),
        ("exhausted", "goal n[0] == 4 and n[0] == 3", 0),
        (
            "faulted",
            "move over when n[0] + n[1] + n[2] + n[3] == 16 { n[0] += 1 }\ngoal n[0] == 4 and n[0] == 3",
            17,
        ),
    ];
    for (ending, rules, states) in cases {
        let text = format!(
            "var n[0..4]: 0..4\nmove up(i: 0..4) when n[i] < 4 {{ n[i] += 1 }}\n{rules}\nlevel"
        );
        let program = CompiledLevel::general(&instance(&text).unwrap()).unwrap();
        let alone = searched((&program, true), 1, u64::MAX);
        assert_eq!((alone.0, alone.1.len()), (ending, states));
        for threads in [2, 7] {
            assert!(
                searched((&program, true), threads, u64::MAX) == alone,
                "{threads} threads, {ending}"
            );
        }
    }
}

#[test]
fn the_explored_graph_is_the_same_on_1_2_and_7_threads() {
    let rules = "var n[0..4]: 0..6\ngoal n[0] == 5 and n[1] == 6 and n[2] == 4";
    let paid = "move up(i: 0..4) when n[i] < 6 cost n[i] + n[0] { n[i] += 1 }";
    let plain = "move up(i: 0..4) when n[i] < 6 { n[i] += 1 }";
    // With no limit on states, only the nearest goals are wanted.
    for (moves, most_states) in [
        (paid, Some(usize::MAX)),
        (paid, Some(12_000)),
        (plain, None),
    ] {
        let instance = instance(&format!("{rules}\n{moves}\nlevel")).unwrap();
        let explored = |threads| {
            let options = Options {
                threads,
                ..Options::default()
            };
            let session = Session::new(options, &instance.rules, []);
            let explored = match most_states {
                Some(most) => Explored::new(&session, &instance, most),
                None => Explored::for_best(&session, &instance),
            };
            let explored = explored.unwrap();
            let edges = explored.graph.edge_references().map(|edge| {
                let label = explored.edge_label(edge.weight());
                (edge.source(), edge.target(), label.action, label.cost)
            });
            let edges: Vec<_> = edges.collect();
            (explored.expanded, explored.goals.clone(), edges)
        };
        let alone = explored(1);
        assert!(alone.0 > 6000 && !alone.1.is_empty());
        for threads in [2, 7] {
            assert!(explored(threads) == alone, "{threads} threads, {moves}");
        }
    }
}
