//! Outcomes and analyses, as words for people and as records.

mod guidance;
mod invariant;
mod record;
mod remedy;
mod survey;
mod table;
mod trace;
mod verification;
mod why;
mod written;

pub(crate) use guidance::next_step;
pub(crate) use record::{AnswerRecord, LevelId, Named, stop_word, to_json, totals};
pub(crate) use survey::{survey_record, survey_text};
pub(crate) use table::{Row, table};
pub(crate) use trace::trace;
pub use trace::{Happening, TracedTurn};
pub use verification::Showing;
pub(crate) use verification::Trial;
pub(crate) use why::{Why, WhyRecord};

use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::model::rules::{Block, Rules, Verdict};
use crate::reference::{Instance, Machine, Replay};
use crate::search::Stop;
use crate::solve::{Outcome, Stats};

/// A search of no more states than this lacked nothing that matters.
const BRIEF_SEARCH: u64 = 10_000;

/// What is said of a proof that rests on a `bound` or a `prefer`.
const IF_CLAIMED: &str = "if the puzzle's claims hold";

/// The answer by the puzzle's own output block, or else in the default words. It ends with a line end.
pub(crate) fn text(instance: &Instance, outcome: &Outcome) -> Result<String, Diagnostic> {
    let Some(block) = output_for(&instance.rules, outcome) else {
        return Ok(default_text(instance, outcome));
    };
    let solution = (outcome.solution.as_ref()).filter(|_| outcome.verdict == Verdict::Solved);
    Machine::new(instance)
        .print(block, solution)
        .map_err(|error| error.label(instance.level.span, "while printing this level"))
}

/// The `when` block that words an outcome, if there is one.
pub(crate) fn output_for<'r>(rules: &'r Rules, outcome: &Outcome) -> Option<&'r Block> {
    // The puzzle's words for a search that gave up would hide the solution that was asked for.
    let block = rules.outputs[outcome.verdict as usize].as_ref();
    block.filter(|_| outcome.stop != Some(Stop::GoodEnough))
}

/// The level's title and its verdict, as a line.
pub(crate) fn default_text(instance: &Instance, outcome: &Outcome) -> String {
    let title = level_title(&instance.level.name);
    format!("{title}: {}\n", summary(&instance.rules, outcome))
}

/// The verdict in the default words.
pub(crate) fn summary(rules: &Rules, outcome: &Outcome) -> String {
    match (&outcome.solution, outcome.verdict) {
        (_, Verdict::Unknown) => format!("unknown: {}", shortfall(rules, outcome)),
        (Some(solution), _) if outcome.stats.rests_on_claims => {
            format!("best {IF_CLAIMED}: {}", solution_text(rules, solution))
        }
        (Some(solution), _) => solution_text(rules, solution),
        (None, _) if outcome.stats.rests_on_claims => format!("unsolvable {IF_CLAIMED}"),
        (None, _) => "unsolvable".into(),
    }
}

/// "level 3", or a level's own name.
pub fn level_title(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("level {name}")
    } else {
        name.into()
    }
}

/// A solution's objectives and its moves, as in "cost 2: E S".
pub(crate) fn solution_text(rules: &Rules, solution: &Replay) -> String {
    format!("{}: {}", totals_text(rules, solution), moves_text(solution))
}

pub(crate) fn moves_text(solution: &Replay) -> String {
    match solution.labels.is_empty() {
        true => "no moves".into(),
        false => solution.labels.join(" "),
    }
}

/// A solution's objectives, as in "pushes 2, moves 5".
pub(crate) fn totals_text(rules: &Rules, solution: &Replay) -> String {
    let value = rules
        .maximize
        .as_ref()
        .map(|_| format!("value {}", solution.value(rules)));
    let totals = rules.objectives.iter().map(|&counter| {
        format!(
            "{} {}",
            rules.counters[counter].name,
            solution.total(rules, counter)
        )
    });
    value
        .into_iter()
        .chain(totals)
        .collect::<Vec<_>>()
        .join(", ")
}

/// What stopped a search, and what it had learned by then.
pub(crate) fn shortfall(rules: &Rules, outcome: &Outcome) -> String {
    let mut text = stop_text(outcome.stop).to_owned();
    if let Some(bound) = outcome.bound {
        text += &match rules.maximize {
            Some(_) => format!("; any solution has value {bound} or less"),
            None => format!(
                "; any solution has {} {bound} or more",
                rules.counters[rules.objectives[0]].name
            ),
        };
        if outcome.stats.rests_on_claims {
            text += &format!(", {IF_CLAIMED}");
        }
    }
    if let Some(solution) = &outcome.solution {
        text += &format!("; the best found has {}", solution_text(rules, solution));
    }
    text
}

pub(crate) fn stop_text(stop: Option<Stop>) -> &'static str {
    match stop {
        Some(Stop::Time) => "the time limit was reached",
        Some(Stop::Memory) => "the memory limit was reached",
        Some(Stop::States) => "the limit on states was reached",
        Some(Stop::GoodEnough) => "good enough, but not proved best",
        Some(Stop::Interrupt) => "interrupted",
        _ => "a limit was reached",
    }
}

/// One line for `--stats`.
pub(crate) fn stats_text(instance: &Instance, stats: &Stats, sources: &Sources) -> String {
    let level = &instance.level.name;
    if stats.algorithm.is_empty() {
        return format!(
            "{}: stopped while preparing to search, {:.3} s\n",
            level_title(level),
            stats.time.as_secs_f64()
        );
    }
    let bounds = if stats.bounds.is_empty() {
        "none".into()
    } else {
        stats.bounds.join(", ")
    };
    let methods = if stats.methods.is_empty() {
        String::new()
    } else {
        format!("methods: {}; ", stats.methods.join(", "))
    };
    let fallback = stats.fallback.map(|why| {
        format!("  fell back to plain search: {why}; this is a bug in Daedal, please report it\n")
    });
    let causes = [
        (
            "tables",
            stats.no_tables.filter(|_| stats.expanded > BRIEF_SEARCH),
        ),
        (
            "bounds",
            stats.no_bounds.filter(|_| stats.expanded > BRIEF_SEARCH),
        ),
        ("compiled code", stats.no_code),
    ]
    .map(|(lack, rule)| rule.map_or(String::new(), |rule| cause_text(lack, rule, sources)));
    format!(
        "{}: {} on {} moves, {}-bit states; bounds: {bounds}; {methods}{} expanded, {} stored, {} audited, {:.3} s\n{}{}{}",
        level_title(level),
        stats.algorithm,
        stats.moves,
        stats.state_bits,
        stats.expanded,
        stats.stored,
        stats.audited,
        stats.time.as_secs_f64(),
        causes.concat(),
        guidance::lesson(instance, stats).map_or(String::new(), |lesson| format!(
            "  {}\n",
            crate::diagnostic::printable(&lesson)
        )),
        fallback.unwrap_or_default(),
    )
}

/// A line that names the rule for which a search lacked something.
fn cause_text(lack: &str, rule: Span, sources: &Sources) -> String {
    let source = sources.get(rule.file);
    let (line, column) = source.position(rule.start());
    let text = sources.text(rule).lines().next().unwrap_or_default();
    let place = format!("{}:{line}:{column}: {text}", source.name);
    format!(
        "  no {lack} because of {}\n",
        crate::diagnostic::printable(&place)
    )
}
