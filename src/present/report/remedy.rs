//! The part of `solve --why` that says what would change the verdict, as text and as JSON.

use super::written::WrittenGrid;
use super::{Named, solution_text, stop_text, stop_word, totals};
use crate::diagnostic::{Label, LabelRecord, Sources, Span, Style, excerpts, plural, printable};
use crate::model::rules::{Number, Type, Value, coordinates};
use crate::reference::Instance;
use crate::workbench::analysis::{Prospect, Remedy, Removable};
use serde::Serialize;

/// The most rules that are named as leading to an error.
const MOST_FAULTS: usize = 3;

pub(super) struct RemedyReport<'a> {
    pub instance: &'a Instance,
    pub prospect: &'a Prospect,
    pub sources: &'a Sources,
    pub grid: Option<&'a WrittenGrid<'a>>,
}

/// The `remedy` of a `why` record.
#[derive(Serialize)]
pub(super) struct RemedyRecord {
    without: Vec<ChangeRecord>,
    smallest: bool,
    solution: Option<SolutionRecord>,
    tried: usize,
    undecided: usize,
    ruled_out: usize,
    faults: Vec<FaultRecord>,
    stopped: Option<&'static str>,
}

#[derive(Serialize)]
struct ChangeRecord {
    #[serde(flatten)]
    what: RemovableRecord,
    label: Option<LabelRecord>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RemovableRecord {
    Rule { rule: String },
    Wall { wall: [i64; 3], becomes: String },
    Partition { between: [[i64; 3]; 2] },
}

#[derive(Serialize)]
struct SolutionRecord {
    best: bool,
    value: Number,
    moves: Vec<String>,
    totals: Named<Number>,
}

#[derive(Serialize)]
struct FaultRecord {
    rule: String,
    message: String,
}

impl RemedyReport<'_> {
    /// It is safe to print, and ends with a line end.
    pub fn text(&self, style: Style) -> String {
        let Some(remedy) = &self.prospect.remedy else {
            return printable(&self.shortfall());
        };
        let mut text = String::from(match self.prospect.is_smallest() {
            true if self.prospect.keeps_rules => {
                "a smallest change to the level that makes it solvable:\n"
            }
            true => "a smallest change that makes it solvable:\n",
            false => "one change that makes it solvable (a smaller one is not ruled out):\n",
        });
        for change in self.changes() {
            text += &printable(&format!("  {change}\n"));
        }
        let without = remedy.without.iter();
        let labels: Vec<Label> = without.filter_map(|&member| self.label(member)).collect();
        text += &excerpts(&labels, false, self.sources, style);
        let lead = match remedy.is_best {
            true => "a best solution then has",
            false => "a solution, not proved best, then has",
        };
        let solution = solution_text(&self.instance.rules, &remedy.solution);
        text + &printable(&format!("{lead} {solution}\n"))
    }

    /// What to do about each member of the remedy, in words.
    pub fn changes(&self) -> Vec<String> {
        let (instance, board) = (self.instance, self.instance.board());
        let show = |cell: Value| instance.show(cell, Type::Cell, &[]);
        let change = |&removable: &Removable| match removable {
            Removable::Rule(span) => format!("drop {}", self.quote(span)),
            Removable::Wall(cell) => {
                let tile = self.tile_name(board.square(cell).map(|square| square.tile));
                format!("turn `{tile}` at {} into `{}`", show(cell), self.floor())
            }
            Removable::Partition { cell, side } => format!(
                "remove the wall between {} and {}",
                show(cell),
                show(board.displace(cell, side))
            ),
        };
        self.members().iter().map(change).collect()
    }

    /// How far a search that found no remedy went.
    fn shortfall(&self) -> String {
        let prospect = self.prospect;
        let (one, many) = match prospect.keeps_rules {
            true => ("wall", "walls"),
            false => ("rule or wall", "rules or walls"),
        };
        let mut text = match prospect.ruled_out {
            0 if prospect.is_exhaustive => format!("no remedy: there is no {one} to take away"),
            _ if prospect.is_exhaustive => format!("no remedy: no set of {many} helps"),
            0 => "no remedy found".into(),
            1 => format!("no remedy found: taking away any one {one} does not help"),
            size => format!("no remedy found: no set of up to {size} {many} helps"),
        };
        if prospect.largest > prospect.ruled_out {
            let sets = plural(prospect.tried, "set");
            text += &match prospect.largest {
                1 => format!("; tried {sets} of size 1"),
                largest => format!("; tried {sets} of sizes 1 to {largest}"),
            };
        }
        if prospect.undecided > 0 {
            text += &format!(", and could not decide {}", prospect.undecided);
        }
        if prospect.stop.is_some() {
            text += &format!("; {}", stop_text(prospect.stop));
        }
        for (span, message) in prospect.faults.iter().take(MOST_FAULTS) {
            let rule = self.quote(*span);
            text += &format!("\n  without {rule}, play meets an error: {message}");
        }
        text + "\n"
    }

    pub fn record(&self) -> RemedyRecord {
        let (prospect, rules) = (self.prospect, &self.instance.rules);
        let solution = |remedy: &Remedy| SolutionRecord {
            best: remedy.is_best,
            value: remedy.solution.value(rules),
            moves: remedy.solution.labels.clone(),
            totals: totals(rules, &remedy.solution),
        };
        let fault = |(span, message): &(Span, String)| FaultRecord {
            rule: self.sources.text(*span).into(),
            message: message.clone(),
        };
        let members = self.members().iter();
        RemedyRecord {
            without: members.map(|&member| self.change_record(member)).collect(),
            smallest: prospect.is_smallest(),
            solution: prospect.remedy.as_ref().map(solution),
            tried: prospect.tried,
            undecided: prospect.undecided,
            ruled_out: prospect.ruled_out,
            faults: prospect.faults.iter().map(fault).collect(),
            stopped: prospect.stop.map(stop_word),
        }
    }

    fn change_record(&self, removable: Removable) -> ChangeRecord {
        let what = match removable {
            Removable::Rule(span) => RemovableRecord::Rule {
                rule: self.sources.text(span).into(),
            },
            Removable::Wall(cell) => RemovableRecord::Wall {
                wall: coordinates(cell),
                becomes: self.floor().into(),
            },
            Removable::Partition { cell, side } => RemovableRecord::Partition {
                between: [cell, self.instance.board().displace(cell, side)].map(coordinates),
            },
        };
        let label = self.label(removable);
        ChangeRecord {
            what,
            label: label.map(|label| label.record(self.sources)),
        }
    }

    /// Nothing for a wall that cannot be found in the source.
    fn label(&self, removable: Removable) -> Option<Label> {
        let (span, text) = match removable {
            Removable::Rule(span) => (span, "without this rule"),
            Removable::Wall(cell) => (self.grid?.cell(cell)?, "without this wall"),
            Removable::Partition { cell, side } => {
                (self.grid?.beside(cell, side)?, "without this wall")
            }
        };
        Some(Label {
            span,
            text: text.into(),
        })
    }

    fn members(&self) -> &[Removable] {
        let remedy = self.prospect.remedy.as_ref();
        remedy.map_or(&[], |remedy| &remedy.without)
    }

    fn floor(&self) -> &str {
        self.tile_name(
            self.prospect
                .remedy
                .as_ref()
                .and_then(|remedy| remedy.floor),
        )
    }

    fn tile_name(&self, tile: Option<usize>) -> &str {
        tile.map_or("cell", |tile| &self.instance.rules.tiles[tile].name)
    }

    /// The first line of a rule, in backquotes.
    fn quote(&self, span: Span) -> String {
        match self.sources.text(span).split_once('\n') {
            Some((first, _)) => format!("`{} …`", first.trim_end()),
            None => format!("`{}`", self.sources.text(span)),
        }
    }
}
