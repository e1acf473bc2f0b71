//! The report of `analyze --table`: a row for each level.

use crate::diagnostic::printable;
use crate::reference::Instance;
use crate::workbench::analysis::Survey;
use unicode_width::UnicodeWidthStr;

const HEADINGS: [&str; 7] = [
    "level",
    "optimum",
    "states",
    "dead ends",
    "decisions",
    "difficulty",
    "needs",
];

/// One level's figures, in the order of the headings.
pub(crate) struct Row([String; 7]);

impl Row {
    pub fn new(instance: &Instance, survey: &Survey) -> Self {
        let rules = &instance.rules;
        let name = printable(&instance.level.name).replace(['\n', '\t'], " ");
        let unknown = || "-".to_owned();
        if survey.stop.is_some() {
            let states = format!("{}+", survey.states);
            return Self([
                name,
                "unknown".into(),
                states,
                unknown(),
                unknown(),
                unknown(),
                unknown(),
            ]);
        }
        let needed = survey.needed(rules);
        Self([
            name,
            survey
                .solution
                .as_ref()
                .map_or("unsolvable".into(), |solution| {
                    solution.value(rules).to_string()
                }),
            survey.states.to_string(),
            percentage(survey.dead_ends, survey.states),
            survey
                .grade
                .map_or_else(unknown, |grade| grade.decisions.to_string()),
            survey
                .grade
                .map_or_else(unknown, |grade| format!("{:.1}", grade.difficulty)),
            if needed.is_empty() {
                unknown()
            } else {
                needed.join(", ")
            },
        ])
    }
}

/// Only none is 0%, and only all is 100%.
fn percentage(part: usize, whole: usize) -> String {
    let rounded = (100.0 * part as f64 / whole as f64).round();
    let is_exact = part == 0 || part == whole;
    format!(
        "{}%",
        if is_exact {
            rounded
        } else {
            rounded.clamp(1.0, 99.0)
        }
    )
}

/// The headings and the rows, with figures set to the right.
pub(crate) fn table<'a>(rows: impl IntoIterator<Item = &'a Row>) -> String {
    let headings = HEADINGS.map(String::from);
    let mut lines = vec![&headings];
    for row in rows {
        lines.push(&row.0);
    }
    let widths: [usize; 7] = std::array::from_fn(|column| {
        lines
            .iter()
            .map(|line| line[column].width())
            .max()
            .unwrap_or(0)
    });
    let mut text = String::new();
    for [name, figures @ .., needs] in lines {
        text += name;
        text += &" ".repeat(widths[0] - name.width());
        for (figure, width) in figures.iter().zip(&widths[1..]) {
            text += &format!("  {figure:>width$}");
        }
        text += &format!("  {needs}\n");
    }
    text
}
