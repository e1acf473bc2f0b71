//! A state graph as DOT and as JSON.

use super::sketch::Sketch;
use crate::diagnostic::{Diagnostic, printable};
use crate::model::rules::{Counter, NONE, Number, coordinates};
use crate::present::report::{LevelId, Named, level_title};
use crate::reference::Machine;
use crate::workbench::analysis::{Best, Explored, Folding};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// A complete graph, and what is to be marked on it.
pub(crate) struct Diagram<'a> {
    explored: &'a Explored<'a>,
    /// Each group is one node of the diagram, and is drawn as its first state.
    folding: &'a Folding,
    dead_ends: Vec<NodeIndex>,
    best_nodes: FxHashSet<usize>,
    arrows: Vec<Arrow>,
}

#[derive(Serialize)]
struct Arrow {
    from: usize,
    to: usize,
    #[serde(rename = "move")]
    label: String,
    /// What it adds to each objective.
    costs: Named<Number>,
    #[serde(rename = "best")]
    is_best: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "graph")]
struct GraphRecord<'a> {
    #[serde(flatten)]
    level: LevelId,
    nodes: Vec<NodeRecord>,
    edges: &'a [Arrow],
}

#[derive(Serialize)]
struct NodeRecord {
    id: usize,
    start: bool,
    goal: bool,
    dead_end: bool,
    best: bool,
    pieces: Named<Vec<Option<[i64; 3]>>>,
    variables: Named<String>,
    picture: String,
    states: usize,
}

impl<'a> Diagram<'a> {
    pub fn new(explored: &'a Explored<'a>, folding: &'a Folding) -> Result<Self, Diagnostic> {
        let (graph, instance) = (&explored.graph, explored.instance);
        let path = Best::new(explored)?.map(|best| best.first_path());
        let best_edges: FxHashSet<EdgeIndex> = path.iter().flatten().copied().collect();
        let mut best_nodes: FxHashSet<usize> = path.iter().map(|_| 0).collect();
        let mut machine = Machine::new(instance);
        let mut arrows: Vec<Arrow> = Vec::new();
        // For each arrow's ends and label: its number, and the state that it was first drawn from.
        let mut drawn: FxHashMap<_, (usize, NodeIndex)> = FxHashMap::default();
        for &node in folding.groups.iter().flatten() {
            let state = explored.state(node);
            for edge in graph.edges(node) {
                let action = explored.edge_label(edge.weight()).action;
                if folding.hides(instance.actions[action].rule, node, edge.target()) {
                    continue;
                }
                let (from, to) = (folding.group_of(node), folding.group_of(edge.target()));
                let is_best = best_edges.contains(&edge.id());
                best_nodes.extend(is_best.then_some(to));
                machine.load(&state);
                let label = machine.label(action)?;
                machine.play(&state, action).map(drop)?;
                let key = (from, to, label.clone(), machine.tally.clone());
                let &mut (number, first) = drawn.entry(key).or_insert((arrows.len(), node));
                // The same move from another state of the group is the same arrow.
                if first != node {
                    arrows[number].is_best |= is_best;
                    continue;
                }
                arrows.push(Arrow {
                    from,
                    to,
                    label,
                    costs: costs(&machine),
                    is_best,
                });
            }
        }
        Ok(Self {
            explored,
            folding,
            dead_ends: explored.dead_ends(),
            best_nodes,
            arrows,
        })
    }

    fn is_goal(&self, group: &[NodeIndex]) -> bool {
        group.iter().any(|&node| self.explored.is_goal(node))
    }

    fn is_dead_end(&self, group: &[NodeIndex]) -> bool {
        self.dead_ends.binary_search(&group[0]).is_ok()
    }

    pub fn dot(&self) -> String {
        let (explored, instance) = (self.explored, self.explored.instance);
        let (sketch, title) = (Sketch::new(instance), level_title(&instance.level.name));
        let mut dot = format!(
            "digraph {} {{\n  graph [label={}, labelloc=t, fontname=\"Helvetica\"];\n  \
             node [shape=box, style=\"rounded,filled\", fillcolor=\"#ffffff\", color=\"#9aa3b2\", fontname=\"monospace\", fontsize=10];\n  \
             edge [color=\"#9aa3b2\", fontcolor=\"#5b6472\", fontname=\"Helvetica\", fontsize=10, arrowsize=0.7];\n",
            quote(&title),
            quote(&format!(
                "{title}\ndouble frame: start · green: goal · red: dead end · blue: a best solution\n"
            )),
        );
        for (id, group) in self.folding.groups.iter().enumerate() {
            let marks = [
                (id == 0, "start", ", peripheries=2"),
                (self.is_goal(group), "goal", ", fillcolor=\"#c9f0d4\""),
                (
                    self.is_dead_end(group),
                    "dead-end",
                    ", fillcolor=\"#fbd9d6\"",
                ),
                (
                    self.best_nodes.contains(&id),
                    "best",
                    ", color=\"#2563eb\", penwidth=2",
                ),
            ];
            let marks = marks.iter().filter(|(applies, ..)| *applies);
            let (classes, looks): (Vec<&str>, String) =
                marks.map(|&(_, class, look)| (class, look)).unzip();
            let label = quote(&(sketch.picture(&explored.state(group[0])) + "\n"));
            dot += &format!(
                "  {id} [label={label}, class=\"{}\"{looks}];\n",
                classes.join(" ")
            );
        }
        for Arrow {
            from,
            to,
            label,
            costs,
            is_best,
        } in &self.arrows
        {
            let costs: Vec<String> = costs.0.iter().map(|(_, cost)| cost.to_string()).collect();
            let price = if instance.rules.has_uniform_cost() {
                String::new()
            } else {
                format!(" ({})", costs.join(", "))
            };
            let look = if *is_best {
                ", class=\"best\", color=\"#2563eb\", fontcolor=\"#2563eb\", penwidth=2.5, weight=8"
            } else {
                ""
            };
            dot += &format!(
                "  {from} -> {to} [label={}{look}];\n",
                quote(&format!(" {label}{price}"))
            );
        }
        dot + "}\n"
    }

    /// The `graph` record.
    pub fn record(&self) -> impl Serialize {
        let (explored, instance) = (self.explored, self.explored.instance);
        let (sketch, rules) = (Sketch::new(instance), &instance.rules);
        let node = |(id, group): (usize, &Vec<NodeIndex>)| {
            let state = explored.state(group[0]);
            let pieces = rules
                .kinds
                .iter()
                .zip(&instance.kinds)
                .map(|(kind, pieces)| {
                    let cells = state[pieces.clone()]
                        .iter()
                        .map(|&cell| (cell != NONE).then(|| coordinates(cell)));
                    (kind.name.clone(), cells.collect())
                });
            NodeRecord {
                id,
                start: id == 0,
                goal: self.is_goal(group),
                dead_end: self.is_dead_end(group),
                best: self.best_nodes.contains(&id),
                pieces: pieces.collect(),
                variables: Named(instance.variables(&state)),
                picture: sketch.picture(&state),
                states: group.len(),
            }
        };
        GraphRecord {
            level: LevelId::new(instance),
            nodes: self.folding.groups.iter().enumerate().map(node).collect(),
            edges: &self.arrows,
        }
    }
}

/// What the move that `machine` has just made adds to each objective.
fn costs(machine: &Machine) -> Named<Number> {
    let rules = &machine.instance.rules;
    let cost = |&counter: &usize| {
        let Counter {
            name, is_decimal, ..
        } = &rules.counters[counter];
        (
            name.clone(),
            Number::new(machine.tally[counter], *is_decimal),
        )
    };
    rules.objectives.iter().map(cost).collect()
}

/// A DOT string that shows just this text, its lines set to the left.
fn quote(text: &str) -> String {
    let escaped = printable(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace('\n', "\\l");
    format!("\"{escaped}\"")
}
