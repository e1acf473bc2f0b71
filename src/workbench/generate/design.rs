//! A level that has been made, ready to print.

use super::anneal::Aim;
use super::judge::{Decided, Judge};
use super::template::name_clause;
use crate::diagnostic::Diagnostic;
use crate::model::level::SymbolGrid;
use crate::model::rules::Number;
use crate::reference::Instance;
use serde::Serialize;

/// It serialises as the `level` record.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "level")]
pub(crate) struct Design {
    #[serde(skip)]
    pub symbols: SymbolGrid,
    #[serde(rename = "grid")]
    rows: Vec<String>,
    /// The optimum, if it is solvable.
    pub value: Option<Number>,
    pub moves: Option<Vec<String>>,
    /// Its difficulty, if that is what was sought.
    pub difficulty: Option<f64>,
    /// The `level` block, with a line end after it.
    pub text: String,
    /// Whether a limit may have kept a smaller level from being found.
    #[serde(skip)]
    pub is_cut_short: bool,
}

impl Design {
    /// `sought` is what `generate` looked for, and this level's score in it.
    pub(super) fn new(judge: &Judge, level: Decided, sought: Option<(Aim, f64)>) -> Self {
        let rules = &judge.template.rules;
        let mut claims = Vec::new();
        if let Some(solution) = &level.solution {
            let total =
                |id: usize| format!("{} {}", rules.counters[id].name, solution.total(rules, id));
            claims.push(match rules.maximize {
                Some(_) => format!("value {}", solution.value(rules)),
                None => total(rules.objectives[0]),
            });
            if let Some((Aim::Counter(id), _)) = sought {
                claims.push(total(id));
            }
        }
        claims.extend(
            judge
                .claims
                .iter()
                .map(|(_, span)| judge.template.sources.text(*span).to_owned()),
        );
        let is_new = |&(index, claim): &(usize, &String)| !claims[..index].contains(claim);
        let claims: Vec<&str> = claims
            .iter()
            .enumerate()
            .filter(is_new)
            .map(|(_, claim)| claim.as_str())
            .collect();

        let difficulty = sought
            .filter(|(aim, _)| *aim == Aim::Difficulty)
            .map(|(_, score)| score);
        let comment = difficulty.map(|figure| format!("// difficulty {figure:.1}\n"));
        // A shrunk level is the same level, and a generated one is a new one.
        let name = sought.map_or_else(|| name_clause(&judge.original.level), |_| String::new());
        let block = Self::block(judge, &name, level.grid, &level.instance);
        Self {
            value: level
                .solution
                .as_ref()
                .map(|solution| solution.value(rules)),
            moves: level.solution.map(|solution| solution.labels),
            difficulty,
            text: format!(
                "{}{} expect {}\n",
                comment.unwrap_or_default(),
                block.text,
                claims.join(", ")
            ),
            ..block
        }
    }

    /// A level in which play meets `error`.
    pub(super) fn faulty(judge: &Judge, grid: SymbolGrid, error: &Diagnostic) -> Self {
        let block = Self::block(
            judge,
            &name_clause(&judge.original.level),
            grid,
            &judge.original,
        );
        let message = error.message.replace('\n', " ");
        Self {
            text: format!("// {}: {message}\n{}\n", error.code.as_str(), block.text),
            ..block
        }
    }

    /// With nothing known of the level, and the text only as far as its closing quotes.
    fn block(judge: &Judge, name: &str, symbols: SymbolGrid, instance: &Instance) -> Self {
        let rows = symbols.rows(judge.template.rules.grid.spaced);
        let mut text = format!(
            "level{name}{} \"\"\"\n",
            judge.template.with_clause(instance)
        );
        for row in &rows {
            text += format!("  {row}").trim_end_matches(' ');
            text += "\n";
        }
        text += "\"\"\"";
        Self {
            symbols,
            rows,
            value: None,
            moves: None,
            difficulty: None,
            text,
            is_cut_short: false,
        }
    }
}
