//! Every fast path against the reference evaluator and engine, on seeded random rules and levels.
//!
//! `DAEDAL_SEEDS` sets how many random puzzles are tried.

mod bodies;
mod crowds;
pub(crate) mod freeform;
mod many_states;
mod operators;
mod oracle;
mod pruning;
pub(crate) mod random;
mod rows;
mod series;
mod small_boards;
mod threads;
mod variants;
mod vm;
mod vm_limits;

use crate::diagnostic::{Sources, Style};
use crate::lang::check::{self, PuzzleFile};
use crate::lang::input;
use crate::model::state::{Packed, with_width};
use crate::reference::{Instance, Replay, State};
use crate::search::{self, Algorithm, Ending, Nodes, Space, Unwatched};
use crate::shipped;
use crate::solve::tests::assert_sound;
use crate::solve::{Options, Session};
use crate::space::{Compiled, CompiledLevel, StateGraph};
use crate::task::{Form, Mode};
pub(crate) use oracle::{Oracle, result_of};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How often each technique was really used.
pub(crate) type Tally = BTreeMap<String, usize>;

/// The first level of a puzzle, unless it cannot start.
pub(crate) fn instance(text: &str) -> Option<Arc<Instance>> {
    instances(text).into_iter().next()
}

/// The levels of a puzzle that can start. Any text after `// input` is an input file for it.
pub(crate) fn instances(text: &str) -> Vec<Arc<Instance>> {
    let (text, levels) = text
        .split_once("// input\n")
        .map_or((text, None), |(rules, levels)| (rules, Some(levels)));
    let mut sources = Sources::default();
    let file = PuzzleFile {
        name: "random".into(),
        identity: "random".into(),
        bytes: text.into(),
    };
    let checked = check::check(file, &|_, _| None, &mut sources);
    let rules =
        Arc::new(checked.rules.unwrap_or_else(|| {
            panic!("{}", checked.diagnostics[0].render(&sources, Style::Plain))
        }));
    let levels = levels.map(|levels| sources.add("input", levels.into(), usize::MAX).unwrap());
    let entries = match levels {
        Some(levels) => input::read(&rules, &[], &sources, &[sources.whole(levels)]).entries,
        None => input::written(&rules, &[], &sources).entries,
    };
    let set_up = |index| {
        let level = entries
            .get(index)
            .unwrap_or_else(|errors| panic!("{}", errors[0].render(&sources, Style::Plain)));
        Instance::new(Arc::clone(&rules), level).ok().map(Arc::new)
    };
    (0..entries.len()).filter_map(set_up).collect()
}

/// In every reachable state the graph has the evaluator's moves, in its order, and its score.
fn assert_same_graph<const W: usize>(graph: StateGraph<W>, oracle: &Oracle) {
    let (program, instance) = (graph.0, &graph.0.instance);
    let (mut scratch, mut edges, mut after) = (graph.scratch(), Vec::new(), instance.start.clone());
    for (state, truth) in &oracle.states {
        let packed: Packed<W> = program.layout().pack(instance, state).unwrap();
        assert_eq!(
            graph.score(packed, &mut scratch).ok(),
            truth.score,
            "the score of {state:?}"
        );
        edges.clear();
        let moves = graph
            .expand(packed, &mut scratch, &mut edges)
            .ok()
            .map(|()| {
                let spell = |edge: &search::Edge<Packed<W>>| {
                    program.layout().unpack(instance, &edge.target, &mut after);
                    (
                        program.action(edge.label, state).unwrap(),
                        after.clone(),
                        edge.cost,
                    )
                };
                edges
                    .iter()
                    .filter(|edge| edge.target != packed)
                    .map(spell)
                    .collect()
            });
        assert_eq!(moves, truth.moves, "the moves from {state:?}");
        let mut targets = Nodes::new(Vec::new());
        assert_eq!(
            graph
                .successors(&Nodes::new(vec![packed]), &mut scratch, &mut targets)
                .is_ok(),
            moves.is_some()
        );
        let is_elsewhere = |target: &&_| **target != packed;
        assert!(
            moves.is_none()
                || targets
                    .nodes
                    .iter()
                    .filter(is_elsewhere)
                    .eq(edges.iter().map(|edge| &edge.target).filter(is_elsewhere))
        );
    }
}

/// How many states breadth-first search stores, and those on the path that it finds.
fn sweep<const W: usize>(graph: StateGraph<W>) -> (u64, Vec<State>) {
    let (instance, (ending, progress)) = (
        &graph.0.instance,
        search::breadth_first(&graph, &mut Unwatched),
    );
    let unpack = |packed: &Packed<W>| {
        let mut state = instance.start.clone();
        graph.0.layout().unpack(instance, packed, &mut state);
        state
    };
    match ending {
        Ending::Found(path) | Ending::Faulted(path) => {
            (progress.stored, path.iter().map(unpack).collect())
        }
        _ => (progress.stored, Vec::new()),
    }
}

/// The short cut that breadth-first search takes near the start, if any.
fn short_cut<const W: usize>(graph: StateGraph<W>) -> Option<&'static str> {
    if graph.strides().is_some() {
        return Some("open ground");
    }
    let after = |parents: &Nodes<Packed<W>>| {
        let mut children = Nodes::new(Vec::new());
        graph
            .successors(parents, &mut graph.scratch(), &mut children)
            .ok()
            .map(|()| children)
    };
    let children = after(&Nodes::new(vec![graph.start()]))?;
    (after(&children)?.nodes.len() < after(&Nodes::new(children.nodes))?.nodes.len())
        .then_some("move pruning")
}

/// Each algorithm that suits finds the reference engine's optimum, or its error. `guided` is the
/// graph, perhaps with heuristics.
pub(crate) fn assert_optimal<const W: usize>(
    graph: StateGraph<W>,
    guided: &impl Space<Node = Packed<W>>,
    oracle: &Oracle,
) {
    let (program, rules) = (graph.0, &graph.0.instance.rules);
    let suits = |algorithm: &Algorithm| match algorithm {
        Algorithm::Bfs => rules.has_uniform_cost() && program.walks.is_empty(),
        Algorithm::IdaStar => rules.maximize.is_none() && oracle.states.len() < 150,
        _ => true,
    };
    for algorithm in [
        Algorithm::Bfs,
        Algorithm::Dijkstra,
        Algorithm::AStar,
        Algorithm::IdaStar,
    ]
    .into_iter()
    .filter(suits)
    {
        let (ending, _) = match algorithm {
            Algorithm::Bfs => search::breadth_first(&graph, &mut Unwatched),
            _ => search::run(guided, algorithm, &mut Unwatched),
        };
        let found = match ending {
            Ending::Found(path) => {
                let steps = graph.moves(&path);
                Some(Some(result_of(
                    &program.instance,
                    steps.len(),
                    |turn, state| program.action(steps[turn].label, state).unwrap(),
                )))
            }
            Ending::Exhausted => Some(None),
            Ending::Faulted(_) => None,
            Ending::Stopped(..) => panic!("nothing should stop it"),
        };
        assert!(
            found == oracle.optimum,
            "{algorithm:?} on {} moves: {found:?}, not {:?}",
            program.describe_moves(),
            oracle.optimum
        );
    }
}

/// petgraph's own `dijkstra` finds the optimum on any form of a level's graph.
fn assert_petgraph_agrees(program: &CompiledLevel, oracle: &Oracle) {
    let Some(optimum) = oracle
        .optimum
        .filter(|_| program.instance.rules.maximize.is_none())
    else {
        return;
    };
    let least = with_width!(program.layout().words(), W => {
        let graph = StateGraph::<W>(program);
        let costs = petgraph::algo::dijkstra(graph, graph.start(), None, |edge| *petgraph::visit::EdgeRef::weight(&edge));
        costs.into_iter().filter(|&(state, _)| graph.is_goal(state)).map(|(_, cost)| cost).min()
    });
    assert_eq!(least, optimum.map(|(_, cost)| program.costs.leading(cost)));
}

/// Shows a puzzle if a test fails while this is alive.
pub(crate) struct Blame<'a>(pub &'a str);
impl Drop for Blame<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in this puzzle:\n{}", self.0);
        }
    }
}

/// Tries every form of one level's graph, and then the solver as a whole.
fn assert_agreement(text: &str, tally: &mut Tally) {
    let _blame = Blame(text);
    let Some((instance, oracle)) =
        instance(text).and_then(|instance| Oracle::new(&instance).map(|oracle| (instance, oracle)))
    else {
        return;
    };
    let mut count = |what: &str| *tally.entry(what.into()).or_default() += 1;
    count(oracle.optimum.map_or("faulty", |optimum| {
        optimum.map_or("unsolvable", |_| "solved")
    }));

    let general = CompiledLevel::general(&instance).unwrap();
    let mut programs = vec![(None, CompiledLevel::on(&general.vm).unwrap())];
    let swept = |program: &CompiledLevel| with_width!(program.layout().words(), W => sweep(StateGraph::<W>(program)));
    let plain_sweep = swept(&programs[0].1);
    programs.extend(
        general
            .local(&mut Unwatched)
            .unwrap()
            .map(|program| (Some(Mode::Local), program)),
    );
    let forms = [false, true].map(|defers_never| {
        [Mode::Occupancy, Mode::Sorted, Mode::Labelled].map(|mode| Form { mode, defers_never })
    });
    for form in forms
        .into_iter()
        .flatten()
        .filter(|form| form.suits(&instance))
    {
        let Ok(mut compiled) = Compiled::new(
            &instance,
            std::slice::from_ref(&instance.start),
            form,
            50_000,
            &mut Unwatched,
        ) else {
            continue;
        };
        compiled.is_shared = true;
        count(if form.defers_never {
            "deferred never"
        } else {
            "whole turns"
        });
        programs.push((
            Some(form.mode),
            general.tabled(Arc::new(compiled), &mut Unwatched).unwrap(),
        ));
    }
    for (mode, mut program) in programs {
        count(&format!("{mode:?}"));
        let optimal = |program: &CompiledLevel| with_width!(program.layout().words(), W => assert_optimal(StateGraph::<W>(program), &StateGraph::<W>(program), &oracle));
        // A labelled state need not be in the evaluator's order, so only whole searches compare.
        if mode != Some(Mode::Labelled) {
            with_width!(program.layout().words(), W => assert_same_graph(StateGraph::<W>(&program), &oracle));
        }
        for dense_bits in [16, 0] {
            program.dense_bits = dense_bits;
            optimal(&program);
            if mode != Some(Mode::Labelled) {
                assert_eq!(
                    swept(&program),
                    plain_sweep,
                    "breadth-first search on {mode:?}"
                );
                with_width!(program.layout().words(), W => short_cut(StateGraph::<W>(&program)))
                    .into_iter()
                    .for_each(&mut count);
            }
        }
        assert_petgraph_agrees(&program, &oracle);
        if let Some(collapsed) = program.collapsed() {
            program = collapsed;
            count(if program.walks.len() > 1 {
                "several walkers"
            } else {
                "collapsed"
            });
            optimal(&program);
            assert_petgraph_agrees(&program, &oracle);
        }
        assert_sound(&program, mode, &oracle, &mut count);
    }
    assert_solver_agrees(&instance, &oracle);
}

/// The solver as a whole finds the oracle's optimum.
fn assert_solver_agrees(instance: &Arc<Instance>, oracle: &Oracle) {
    for algorithm in [None, Some(Algorithm::AStar)] {
        let outcome = Session::new(
            Options {
                algorithm,
                certify: true,
                ..Options::default()
            },
            &instance.rules,
            [],
        )
        .solve(instance);
        let cost = |solution: Replay| {
            (
                solution.optimum,
                crate::model::state::CostScale::new(instance).pack(&solution.totals),
            )
        };
        let found = outcome
            .inspect_err(|error| assert_ne!(error.code.as_str(), "E099"))
            .ok()
            .map(|outcome| outcome.solution.map(cost));
        assert!(
            found == oracle.optimum,
            "{found:?}, not {:?}",
            oracle.optimum
        );
    }
}

pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("DAEDAL_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn every_technique_agrees_with_the_reference_on_random_rules() {
    let mut tally = Tally::new();
    seeds(500).for_each(|seed| assert_agreement(&random::puzzle(seed), &mut tally));
    println!("{tally:?}");
    let verdicts = ["solved", "unsolvable", "faulty"];
    let forms = [
        "Some(Occupancy)",
        "Some(Sorted)",
        "Some(Labelled)",
        "Some(Local)",
        "deferred never",
        "collapsed",
        "several walkers",
        "open ground",
        "move pruning",
    ];
    for what in [
        &verdicts[..],
        &forms,
        &[
            "pattern databases",
            "their mirror images",
            "occupancy databases",
            "landmarks",
        ],
    ]
    .concat()
    {
        assert!(
            tally.get(what).is_some_and(|&times| times >= 2),
            "too few cases of {what}: {tally:?}"
        );
    }
}

#[test]
fn every_technique_agrees_with_the_reference_on_freeform_rules() {
    let mut tally = Tally::new();
    seeds(500)
        .step_by(2)
        .for_each(|seed| assert_agreement(&freeform::puzzle(seed), &mut tally));
    println!("{tally:?}");
    for what in [
        "solved",
        "unsolvable",
        "faulty",
        "Some(Occupancy)",
        "Some(Local)",
        "collapsed",
        "pattern databases",
    ] {
        assert!(tally.contains_key(what), "no case of {what}: {tally:?}");
    }
}

#[test]
fn the_engines_agree_on_random_levels_of_every_shipped_puzzle() {
    // The cube has a test of its own.
    for name in shipped::names().filter(|name| *name != "rubiks-cube") {
        let mut tally = Tally::new();
        for seed in 0..seeds(500).end / 50 {
            let level = random::level_for(name, &mut fastrand::Rng::with_seed(seed));
            assert_agreement(&format!("use \"{name}\"\nlevel {level}\n"), &mut tally);
        }
        assert!(
            tally.contains_key("solved"),
            "no solvable level of {name}: {tally:?}"
        );
    }
}

/// Even the pocket cube has millions of states, so the graphs are compared with a limit on turns.
/// It allows as many as the scramble has, so the cube with no limit has the same optimum.
#[test]
fn the_engines_agree_on_short_scrambles_of_the_pocket_cube() {
    const TURNS: usize = 3;
    let mut tally = Tally::new();
    for seed in 0..seeds(500).end / 100 {
        let scramble = random::scramble(&mut fastrand::Rng::with_seed(seed), TURNS);
        let whole =
            format!("use \"rubiks-cube\"\nlevel with size = 2 input \"\"\"\n{scramble}\n\"\"\"\n");
        let limited = format!(
            "{whole}var turns: 0..{TURNS}\nafter move {{ require turns < {TURNS}; turns += 1 }}\n"
        );
        assert_agreement(&limited, &mut tally);
        let _blame = Blame(&whole);
        let oracle = Oracle::new(&instance(&limited).unwrap()).unwrap();
        assert_solver_agrees(&instance(&whole).unwrap(), &oracle);
    }
    assert!(tally.contains_key("solved"), "{tally:?}");
}
