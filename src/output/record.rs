//! Outcomes as JSON.

use crate::reference::{Instance, Replay};
use crate::rules::{Number, Rules, Verdict};
use crate::search::Stop;
use crate::solve::Outcome;
use serde_json::{Value, json};

/// The `answer` record.
pub(crate) fn json(instance: &Instance, outcome: &Outcome) -> Value {
    let (rules, solution, stats) = (&instance.rules, outcome.solution.as_ref(), &outcome.stats);
    let status = ["solved", "unsolvable", "unknown"][outcome.verdict as usize];
    let value = solution.map(|solution| number(solution.value(rules)));
    let mut record = json!({
        "type": "answer", "level": instance.level.name, "number": instance.level.number, "status": status,
        "value": value.as_ref().filter(|_| outcome.verdict == Verdict::Solved),
        "moves": solution.map(|solution| &solution.labels),
    });
    if let Some(solution) = solution {
        record["totals"] = totals(rules, solution);
    }
    if let Some(stop) = outcome.stop {
        record["reason"] = stop_word(stop).into();
        record["bound"] = outcome.bound.map(number).into();
        record["best_found"] = value.into();
    }
    record["stats"] = json!({
        "expanded": stats.expanded, "stored": stats.stored, "algorithm": stats.algorithm, "form": stats.moves,
        "bounds": stats.bounds, "state_bits": stats.state_bits,
    });
    record
}

pub(crate) fn number(number: Number) -> Value {
    number
        .as_integer()
        .map_or_else(|| number.as_f64().into(), Value::from)
}

/// Each counter's total, by name.
pub(crate) fn totals(rules: &Rules, solution: &Replay) -> Value {
    let total = |(id, counter): (usize, &crate::rules::Counter)| {
        (counter.name.clone(), number(solution.total(rules, id)))
    };
    Value::Object(rules.counters.iter().enumerate().map(total).collect())
}

/// A limit, as the `reason` of a record.
pub(crate) fn stop_word(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "time",
        Stop::Interrupt => "interrupt",
        Stop::Memory | Stop::Budget | Stop::Overflow => "memory",
    }
}
