//! A state graph as DOT and as JSON.

use crate::analysis::{Best, Explored, Sketch};
use crate::diagnostic::{Diagnostic, printable};
use crate::output::{LevelId, Named, level_title};
use crate::reference::Machine;
use crate::rules::{Counter, NONE, Number, coordinates};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// A complete graph, and what is to be marked on it.
pub(crate) struct Diagram<'a> {
    explored: &'a Explored<'a>,
    dead_ends: Vec<NodeIndex>,
    best_nodes: FxHashSet<NodeIndex>,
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
}

impl<'a> Diagram<'a> {
    pub fn new(explored: &'a Explored<'a>) -> Result<Self, Diagnostic> {
        let (graph, rules) = (&explored.graph, &explored.instance.rules);
        let path = Best::new(explored)?.map(|best| best.first_path());
        let best_edges: FxHashSet<EdgeIndex> = path.iter().flatten().copied().collect();
        let mut best_nodes: FxHashSet<NodeIndex> = path.iter().map(|_| NodeIndex::new(0)).collect();
        let (mut machine, mut arrows) = (Machine::new(explored.instance), Vec::new());
        for node in graph.node_indices() {
            let state = explored.state(node);
            for edge in graph.edges(node) {
                let (action, is_best) = (
                    explored.edge_label(edge.weight()).action,
                    best_edges.contains(&edge.id()),
                );
                machine.load(&state);
                let label = machine.label(action)?;
                machine.play(&state, action).map(drop)?;
                let cost = |&counter: &usize| {
                    let Counter {
                        name, is_decimal, ..
                    } = &rules.counters[counter];
                    (
                        name.clone(),
                        Number::new(machine.tally[counter], *is_decimal),
                    )
                };
                let costs = rules.objectives.iter().map(cost).collect();
                arrows.push(Arrow {
                    from: node.index(),
                    to: edge.target().index(),
                    label,
                    costs,
                    is_best,
                });
                best_nodes.extend(is_best.then(|| edge.target()));
            }
        }
        Ok(Self {
            explored,
            dead_ends: explored.dead_ends(),
            best_nodes,
            arrows,
        })
    }

    fn is_dead_end(&self, node: NodeIndex) -> bool {
        self.dead_ends.binary_search(&node).is_ok()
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
        for node in explored.graph.node_indices() {
            let marks = [
                (node.index() == 0, "start", ", peripheries=2"),
                (explored.is_goal(node), "goal", ", fillcolor=\"#c9f0d4\""),
                (
                    self.is_dead_end(node),
                    "dead-end",
                    ", fillcolor=\"#fbd9d6\"",
                ),
                (
                    self.best_nodes.contains(&node),
                    "best",
                    ", color=\"#2563eb\", penwidth=2",
                ),
            ];
            let marks = marks.iter().filter(|(applies, ..)| *applies);
            let (classes, looks): (Vec<&str>, String) =
                marks.map(|&(_, class, look)| (class, look)).unzip();
            let label = quote(&(sketch.picture(&explored.state(node)) + "\n"));
            dot += &format!(
                "  {} [label={label}, class=\"{}\"{looks}];\n",
                node.index(),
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
        let node = |node: NodeIndex| {
            let state = explored.state(node);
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
                id: node.index(),
                start: node.index() == 0,
                goal: explored.is_goal(node),
                dead_end: self.is_dead_end(node),
                best: self.best_nodes.contains(&node),
                pieces: pieces.collect(),
                variables: Named(instance.variables(&state)),
                picture: sketch.picture(&state),
            }
        };
        GraphRecord {
            level: LevelId::new(instance),
            nodes: explored.graph.node_indices().map(node).collect(),
            edges: &self.arrows,
        }
    }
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
