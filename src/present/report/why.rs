//! The report of `solve --why`, as text and as JSON.

use super::remedy::{RemedyRecord, RemedyReport};
use super::written::WrittenGrid;
use super::{Named, invariant};
use crate::diagnostic::{Label, LabelRecord, Sources, Style, excerpts, plural, printable};
use crate::model::rules::{Kind, Type, Value, coordinates};
use crate::present::draw::{Sketch, indent, side_by_side};
use crate::reference::{Instance, Reason};
use crate::solve::Invariant;
use crate::solve::Outcome;
use crate::workbench::analysis::{Diagnosis, Obstacles, Obstruction, Prospect};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// The rules that are pointed at, and the cells that are named for each.
const MOST_RULES: usize = 4;
const MOST_CELLS: usize = 3;

pub(crate) struct Why<'a> {
    instance: &'a Instance,
    obstacles: &'a Obstacles,
    prospect: &'a Prospect,
    /// What proved that there is no solution, if no search did.
    invariant: Option<&'a Invariant>,
    sources: &'a Sources,
    grid: Option<WrittenGrid<'a>>,
}

/// The `why` of an `answer` record.
#[derive(Serialize)]
pub(crate) struct WhyRecord {
    complete: bool,
    states: usize,
    never_met: Vec<String>,
    reach: Named<Vec<[i64; 3]>>,
    blocks: Vec<BlockRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    invariant: Option<Vec<String>>,
    remedy: RemedyRecord,
}

#[derive(Serialize)]
struct BlockRecord {
    rule: String,
    times: usize,
    cells: Vec<[i64; 3]>,
    labels: Vec<LabelRecord>,
}

impl<'a> Why<'a> {
    pub fn new(
        instance: &'a Instance,
        outcome: &'a Outcome,
        diagnosis: &'a Diagnosis,
        sources: &'a Sources,
    ) -> Self {
        Self {
            instance,
            obstacles: &diagnosis.obstacles,
            prospect: &diagnosis.prospect,
            invariant: outcome.invariant.as_ref(),
            sources,
            grid: WrittenGrid::find(instance, sources),
        }
    }

    /// It is safe to print, and ends with a line end.
    pub fn text(&self, style: Style) -> String {
        let Obstacles {
            states,
            stop,
            parts,
            ..
        } = self.obstacles;
        let scope = match stop {
            None if *states == 1 => "in the only state that play can reach".into(),
            None => format!("in the {states} states that play can reach"),
            Some(_) => format!(
                "in the {} nearest the start (there are more)",
                plural(*states, "state")
            ),
        };
        let finding = match parts.iter().all(|part| part.is_ever_met) {
            true => "each part of the goal is met, but never all at once",
            false if parts.len() > 1 => "part of the goal is never met",
            false => "the goal is never met",
        };
        let proof = self
            .invariant
            .map(|invariant| invariant::text(self.instance, invariant));
        let mut text = printable(&proof.unwrap_or_default());
        text += &format!("why: {scope}, {finding}\n");
        text += &excerpts(&self.goal(), false, self.sources, style);
        let maps = self.maps();
        if !maps.is_empty() {
            text += &side_by_side(&maps);
        }
        let mut blocks: Vec<Label> = Vec::new();
        for label in self.blocks().into_iter().flatten() {
            match blocks.iter_mut().find(|other| other.span == label.span) {
                Some(other) => other.text += &format!("; {}", label.text),
                None => blocks.push(label),
            }
        }
        if !blocks.is_empty() {
            text += &format!(
                "what blocks the way:\n{}",
                excerpts(&blocks, false, self.sources, style)
            );
        }
        text += &self.remedy().text(style);
        indent(&text, "  ")
    }

    /// What to do about each member of the remedy, in words.
    pub fn changes(&self) -> Vec<String> {
        self.remedy().changes()
    }

    fn remedy(&self) -> RemedyReport<'_> {
        RemedyReport {
            instance: self.instance,
            prospect: self.prospect,
            sources: self.sources,
            grid: self.grid.as_ref(),
        }
    }

    pub fn record(&self) -> WhyRecord {
        let (obstacles, rules) = (self.obstacles, &self.instance.rules);
        let cells = |cells: &[Value]| {
            cells
                .iter()
                .map(|&cell| coordinates(cell))
                .collect::<Vec<_>>()
        };
        let reach = rules
            .kinds
            .iter()
            .zip(&obstacles.reach)
            .map(|(kind, reached)| {
                let mut reached: Vec<Value> = reached.iter().copied().collect();
                reached.sort_unstable();
                (kind.name.clone(), cells(&reached))
            });
        let block = |(block, labels): (&Obstruction, Vec<Label>)| BlockRecord {
            rule: self.sources.text(block.span).into(),
            times: block.times,
            cells: cells(&block.cells),
            labels: labels
                .iter()
                .map(|label| label.record(self.sources))
                .collect(),
        };
        let unmet = obstacles.parts.iter().filter(|part| !part.is_ever_met);
        WhyRecord {
            invariant: self
                .invariant
                .map(|invariant| invariant::terms(self.instance, invariant, usize::MAX)),
            remedy: self.remedy().record(),
            complete: obstacles.stop.is_none(),
            states: obstacles.states,
            never_met: unmet
                .map(|part| self.sources.text(part.span).into())
                .collect(),
            reach: reach.collect(),
            blocks: obstacles
                .blocks
                .iter()
                .zip(self.blocks())
                .map(block)
                .collect(),
        }
    }

    fn goal(&self) -> Vec<Label> {
        let parts = &self.obstacles.parts;
        let all_are_met = parts.iter().all(|part| part.is_ever_met);
        let labels = parts
            .iter()
            .filter(|part| all_are_met || !part.is_ever_met)
            .map(|part| {
                let text = match part.nearest {
                    _ if part.is_ever_met => "met at times".into(),
                    Some((passed, count)) => {
                        format!("never met; at best it holds for {passed} of {count}")
                    }
                    None => "never met".into(),
                };
                Label {
                    span: part.span,
                    text,
                }
            });
        labels.collect()
    }

    /// For each kind of piece, the first board with the cells that it gets to.
    fn maps(&self) -> Vec<String> {
        let (instance, sketch) = (self.instance, Sketch::new(self.instance));
        let map = |(kind, reached): (&Kind, &FxHashSet<Value>)| {
            let sign = |cell| reached.contains(&cell).then(|| "•".into());
            format!(
                "where `{}` {} (•):\n{}",
                printable(&kind.name),
                if self.obstacles.stop.is_none() {
                    "can get to"
                } else {
                    "is in those states"
                },
                sketch.board_text(&instance.start, sign)
            )
        };
        instance
            .rules
            .kinds
            .iter()
            .zip(&self.obstacles.reach)
            .filter(|(_, cells)| !cells.is_empty())
            .map(map)
            .collect()
    }

    /// For each rule that is worth telling of: a label on it, then one on each cell that it seals.
    fn blocks(&self) -> Vec<Vec<Label>> {
        let (instance, board) = (self.instance, self.instance.board());
        let name = |&cell: &Value| {
            let tile = board
                .square(cell)
                .map_or("cell", |square| &instance.rules.tiles[square.tile].name);
            format!("`{tile}` at {}", instance.show(cell, Type::Cell, &[]))
        };
        let blocks = self.obstacles.blocks.iter().take(MOST_RULES).map(|block| {
            let sealed = &block.cells[..if block.seals {
                block.cells.len().min(MOST_CELLS)
            } else {
                0
            }];
            let (count, more) = (
                plural(block.times, "move"),
                if block.cells.len() > sealed.len() {
                    " and others"
                } else {
                    ""
                },
            );
            let text = match block.reason {
                _ if block.seals => format!(
                    "refuses {count}, and bars {}{more}",
                    sealed.iter().map(name).collect::<Vec<_>>().join(", ")
                ),
                Reason::Require | Reason::Guard | Reason::Never => format!("refuses {count}"),
                reason => format!("refuses {count}: {}", instance.explain(reason)),
            };
            let cells = sealed.iter().filter_map(|cell| {
                Some(Label {
                    span: self.grid.as_ref()?.cell(*cell)?,
                    text: match self.obstacles.stop {
                        None => format!("nothing ever gets onto this {}", name(cell)),
                        Some(_) => {
                            format!("in those states, nothing gets onto this {}", name(cell))
                        }
                    },
                })
            });
            std::iter::once(Label {
                span: block.span,
                text,
            })
            .chain(cells)
            .collect()
        });
        blocks.collect()
    }
}
