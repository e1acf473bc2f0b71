//! The figures of `analyze` and `solve --all`, against slow and obvious ways to get them.

use super::with_level;
use crate::run::puzzle;
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[derive(Clone)]
struct Edge {
    to: usize,
    /// The name of its move.
    rule: String,
    label: String,
    cost: [u32; 2],
}

/// State 0 is the start.
struct Graph {
    edges: Vec<Vec<Edge>>,
    goals: BTreeSet<usize>,
}

impl Graph {
    fn reach(&self, from: usize, allows: impl Fn(&Edge) -> bool) -> BTreeSet<usize> {
        let (mut seen, mut todo) = (BTreeSet::from([from]), vec![from]);
        while let Some(state) = todo.pop() {
            todo.extend(
                self.edges[state]
                    .iter()
                    .filter(|edge| allows(edge) && seen.insert(edge.to))
                    .map(|edge| edge.to),
            );
        }
        seen
    }

    fn wins(&self, from: usize, allows: impl Fn(&Edge) -> bool) -> bool {
        !self.reach(from, allows).is_disjoint(&self.goals)
    }

    /// The cheapest way from each state to a goal, by relaxing every edge until nothing changes.
    fn remaining(&self) -> Vec<Option<[u32; 2]>> {
        let mut costs: Vec<_> = (0..self.edges.len())
            .map(|state| self.goals.contains(&state).then_some([0, 0]))
            .collect();
        loop {
            let through =
                |edge: &Edge| costs[edge.to].map(|[a, b]| [a + edge.cost[0], b + edge.cost[1]]);
            let next: Vec<_> = self
                .edges
                .iter()
                .zip(&costs)
                .map(|(edges, old)| edges.iter().filter_map(through).chain(*old).min())
                .collect();
            if next == costs {
                return costs;
            }
            costs = next;
        }
    }

    /// Every best solution that is in no state more than twice. If one repeats a state, there is no end to them.
    fn best(&self) -> Vec<Vec<Edge>> {
        let (remaining, mut found, mut todo) =
            (self.remaining(), Vec::new(), vec![Vec::<Edge>::new()]);
        while let Some(path) = todo.pop() {
            let here = path.last().map_or(0, |edge| edge.to);
            let total = remaining[here].map(|rest| {
                [0, 1].map(|rank| rest[rank] + path.iter().map(|edge| edge.cost[rank]).sum::<u32>())
            });
            if total.is_none() || total != remaining[0] || visits(&path, here) > 2 {
                continue;
            }
            todo.extend(
                self.edges[here]
                    .iter()
                    .rev()
                    .map(|edge| [&path[..], std::slice::from_ref(edge)].concat()),
            );
            found.extend(self.goals.contains(&here).then_some(path));
        }
        found.sort_by_key(Vec::len);
        found
    }

    /// Compares all that is reported of `text`, which describes this graph. Returns the count of best solutions.
    fn check(&self, text: &str) -> Value {
        let report = &puzzle("analyze", text, &["--json"]).records("analysis")[0];
        let (states, best) = (self.reach(0, |_| true), self.best());
        let dead: BTreeSet<usize> = states
            .iter()
            .copied()
            .filter(|&state| !self.wins(state, |_| true))
            .collect();
        let is_endless = best
            .iter()
            .any(|path| path.iter().any(|edge| visits(path, edge.to) > 1));
        let count = if is_endless {
            json!("infinite")
        } else {
            json!(best.len())
        };
        assert_eq!(report["states"], states.len(), "{text}");
        assert_eq!(
            report["edges"],
            states
                .iter()
                .map(|&state| self.edges[state].len())
                .sum::<usize>(),
            "{text}"
        );
        assert_eq!(
            report["goals"],
            states.intersection(&self.goals).count(),
            "{text}"
        );
        assert_eq!(report["dead_ends"], dead.len(), "{text}");
        assert_eq!(report["optimal_solutions"], count, "{text}");

        let (mut near, mut depth) = (BTreeSet::from([0]), 0);
        while !dead.is_empty() && near.is_disjoint(&dead) {
            near = near
                .iter()
                .flat_map(|&state| &self.edges[state])
                .map(|edge| edge.to)
                .collect();
            depth += 1;
        }
        assert_eq!(
            report["dead_end_moves"].as_array().map(Vec::len),
            (!dead.is_empty()).then_some(depth),
            "{text}"
        );

        let Some(first) = best.first() else {
            return count;
        };
        let labels = |path: &Vec<Edge>| {
            path.iter()
                .map(|edge| edge.label.clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(report["moves"], json!(labels(first)), "{text}");
        let unavoidable =
            (1..first.len()).filter(|&moves| !self.wins(0, |edge| edge.to != first[moves - 1].to));
        assert_eq!(
            report["bottlenecks"],
            json!(unavoidable.collect::<Vec<_>>()),
            "{text}"
        );
        for mechanic in report["mechanics"].as_array().unwrap() {
            let uses = |edge: &Edge| mechanic["name"] == edge.rule;
            let need = match states
                .iter()
                .flat_map(|&state| &self.edges[state])
                .any(uses)
            {
                false => "never_used",
                true if self.wins(0, |edge| !uses(edge)) => "optional",
                true => "needed",
            };
            let users = best.iter().filter(|path| path.iter().any(uses)).count();
            let in_best = [
                (users == 0, "none"),
                (users == best.len(), "all"),
                (true, "some"),
            ]
            .iter()
            .find(|case| case.0)
            .unwrap()
            .1;
            assert_eq!(
                (&mechanic["use"], &mechanic["in_best"]),
                (&json!(need), &json!(in_best)),
                "{mechanic} in {text}"
            );
        }

        let answer = &puzzle(
            "solve",
            text,
            &["--json", "--all", "--max-solutions", "500"],
        )
        .records("answer")[0];
        let listed: Vec<Vec<String>> = serde_json::from_value(answer["solutions"].clone()).unwrap();
        assert_eq!(answer["optimal_solutions"], count, "{text}");
        assert_eq!(
            listed.iter().collect::<BTreeSet<_>>().len(),
            if is_endless { 500 } else { best.len().min(500) },
            "{text}"
        );
        assert!(listed.is_sorted_by_key(Vec::len), "{text}");
        assert!(
            is_endless
                || listed
                    .iter()
                    .all(|moves| best.iter().any(|path| labels(path) == *moves)),
            "{text}"
        );
        count
    }
}

fn visits(path: &[Edge], state: usize) -> usize {
    usize::from(state == 0) + path.iter().filter(|edge| edge.to == state).count()
}

#[test]
fn random_graphs_with_free_moves_parallel_edges_ranked_costs_and_maximize() {
    let (mut random, mut counts) = (fastrand::Rng::with_seed(6), Vec::new());
    for round in 0..120 {
        let (size, maximizes) = (8, round % 4 == 0);
        let goals = BTreeSet::from([size - 1, random.usize(size - 3..size)]);
        let mut text = format!(
            "var s: 0..{}\ncounter tolls\nminimize cost, tolls\n",
            size - 1
        );
        text += &format!(
            "goal s in {:?}\n{}",
            Vec::from_iter(&goals),
            if maximizes { "maximize s % 2\n" } else { "" }
        );
        let mut graph = Graph {
            edges: vec![Vec::new(); size],
            goals,
        };
        for index in 0..18 {
            let from = random.usize(..size);
            let to = if random.u8(..4) == 0 {
                random.usize(..size)
            } else {
                (from + random.usize(1..3)).min(size - 1)
            };
            let (rule, cost) = (format!("m{index}"), [random.u32(..2), random.u32(..6) / 5]);
            text += &format!(
                "move {rule} when s == {from} cost {} {{ s = {to}; tolls += {} }}\n",
                cost[0], cost[1]
            );
            if maximizes || !graph.goals.contains(&from) {
                graph.edges[from].push(Edge {
                    to,
                    label: rule.clone(),
                    rule,
                    cost,
                });
            }
        }
        if maximizes {
            let best = graph
                .reach(0, |_| true)
                .intersection(&graph.goals)
                .map(|goal| goal % 2)
                .max();
            graph.goals.retain(|goal| Some(goal % 2) == best);
        }
        counts.push(graph.check(&(text + "level\n")));
    }
    for wanted in [json!(0), json!(1), json!(2), json!("infinite")] {
        assert!(
            counts.contains(&wanted),
            "no graph had {wanted} best solutions"
        );
    }
}

const SOKOBAN: &str = r#"
tile wall '#' solid
tile floor '-'
tile target '.'
piece player '@' on floor
pieces crate '$' on floor
move walk(d: direction) { step player d }
move push(d: direction) as "push{d}" { step (crate at player + d) d; step player d }
goal all c in crate: c on target
"#;

/// The graph of a walled Sokoban level that is `width` cells wide.
fn sokoban(cells: &[u8], width: isize) -> Graph {
    let all = |symbol: u8| {
        (0..cells.len())
            .filter(|&cell| cells[cell] == symbol)
            .collect::<BTreeSet<_>>()
    };
    let mut states = vec![(*all(b'@').first().unwrap(), all(b'$'))];
    let mut graph = Graph {
        edges: Vec::new(),
        goals: BTreeSet::new(),
    };
    while let Some((player, crates)) = states.get(graph.edges.len()).cloned() {
        let mut edges = Vec::new();
        for (rule, prefix) in [("walk", ""), ("push", "push")]
            .into_iter()
            .filter(|_| crates != all(b'.'))
        {
            for (name, offset) in [("N", -width), ("S", width), ("E", 1), ("W", -1)] {
                let (next, mut crates) = (player.wrapping_add_signed(offset), crates.clone());
                let beyond = next.wrapping_add_signed(offset);
                let is_legal = match rule {
                    "walk" => cells[next] != b'#' && !crates.contains(&next),
                    _ => crates.remove(&next) && cells[beyond] != b'#' && crates.insert(beyond),
                };
                if is_legal {
                    let state = (next, crates);
                    let to = states
                        .iter()
                        .position(|other| *other == state)
                        .unwrap_or(states.len());
                    states.extend((to == states.len()).then_some(state));
                    edges.push(Edge {
                        to,
                        rule: rule.into(),
                        label: format!("{prefix}{name}"),
                        cost: [1, 0],
                    });
                }
            }
        }
        graph
            .goals
            .extend((crates == all(b'.')).then_some(graph.edges.len()));
        graph.edges.push(edges);
    }
    graph
}

#[test]
fn random_sokoban_levels() {
    let (mut random, mut solvable) = (fastrand::Rng::with_seed(4), 0);
    for round in 0..24 {
        let mut inside = *if round % 2 == 0 {
            b"@$.#------------"
        } else {
            b"@$$..#----------"
        };
        // Crates against the walls seldom leave anything to count.
        while (0..16).any(|cell| inside[cell] == b'$' && ![5, 6, 9, 10].contains(&cell)) {
            random.shuffle(&mut inside);
        }
        let rows = inside
            .chunks(4)
            .map(|row| format!("#{}#", String::from_utf8_lossy(row)));
        let rows: Vec<String> = ["######".into()]
            .into_iter()
            .chain(rows)
            .chain(["######".into()])
            .collect();
        let count =
            sokoban(rows.concat().as_bytes(), 6).check(&with_level(SOKOBAN, &rows.join("\n"), ""));
        solvable += usize::from(count != 0);
    }
    assert!(solvable >= 8, "only {solvable} levels were solvable");
}
