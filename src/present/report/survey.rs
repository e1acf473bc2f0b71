//! The report of `analyze`, as text and as JSON.

use super::{LevelId, level_title, solution_text, stop_text, stop_word};
use crate::model::rules::{Number, Rules};
use crate::present::draw::{Sketch, indent};
use crate::reference::Instance;
use crate::workbench::analysis::{Count, Mechanic, Need, Survey};
use serde::Serialize;

pub(crate) fn survey_text(instance: &Instance, survey: &Survey) -> String {
    let (rules, sketch) = (&instance.rules, Sketch::new(instance));
    let count = |count: usize| {
        if survey.stop.is_some() {
            format!("at least {count}")
        } else {
            count.to_string()
        }
    };
    let mut rows = vec![
        ("states".to_owned(), count(survey.states)),
        ("goals".into(), count(survey.goals)),
    ];
    let trap = match &survey.first_dead_end {
        Some(way) if way.labels.is_empty() => ", the start among them".into(),
        Some(way) => format!(
            "; {} into one: {}\n{}",
            if survey.is_shortest_way {
                "the shortest way"
            } else {
                "a way"
            },
            way.labels.join(" "),
            sketch.picture(&way.end)
        ),
        None => String::new(),
    };
    rows.push(("dead ends".into(), count(survey.dead_ends) + &trap));
    rows.push((
        "best solutions".into(),
        survey
            .best_count
            .as_ref()
            .map_or("unknown".into(), ToString::to_string),
    ));
    if let Some(solution) = &survey.solution {
        rows.push(("first of them".into(), solution_text(rules, solution)));
        rows.push(("bottlenecks".into(), bottlenecks(&survey.bottlenecks)));
    }
    for &(mechanic, need) in &survey.mechanics {
        let (sort, name) = describe(rules, mechanic);
        let need = match need {
            Need::Optional {
                in_every_best: true,
                ..
            } => "optional, but in every best solution".into(),
            Need::Optional {
                in_some_best: true, ..
            } => "optional, and in some best solutions".into(),
            Need::Optional { .. } => "optional, and in no best solution".into(),
            other => word(other).replace('_', " "),
        };
        rows.push((format!("{sort} {name}"), need));
    }
    let width = rows
        .iter()
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0)
        + 2;
    let margin = format!("\n{}", " ".repeat(width));
    let table: String = rows
        .iter()
        .map(|(name, text)| format!("{name:width$}{}\n", text.replace('\n', &margin)))
        .collect();
    let caveat = survey
        .stop
        .map(|stop| format!(" (incomplete: {})", stop_text(Some(stop))))
        .unwrap_or_default();
    format!(
        "{}{caveat}\n{}",
        level_title(&instance.level.name),
        indent(&table, "  ")
    )
}

fn bottlenecks(moves: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = moves.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    match moves {
        [] => "0".into(),
        [only] => format!("1; every solution passes through the state after its move {only}"),
        _ => format!(
            "{}; every solution passes through the states after its moves {}",
            moves.len(),
            runs.join(", ")
        ),
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "analysis")]
struct AnalysisRecord<'a> {
    #[serde(flatten)]
    level: LevelId,
    complete: bool,
    reason: Option<&'static str>,
    states: usize,
    edges: usize,
    goals: usize,
    dead_ends: usize,
    dead_end_moves: Option<&'a [String]>,
    optimal_solutions: Option<&'a Count>,
    value: Option<Number>,
    moves: Option<&'a [String]>,
    bottlenecks: Option<&'a [usize]>,
    mechanics: Vec<MechanicRecord<'a>>,
    decisions: Option<usize>,
    difficulty: Option<f64>,
}

#[derive(Serialize)]
struct MechanicRecord<'a> {
    kind: &'static str,
    name: &'a str,
    #[serde(rename = "use")]
    need: &'static str,
    in_best: Option<&'static str>,
}

pub(crate) fn survey_record<'a>(instance: &'a Instance, survey: &'a Survey) -> impl Serialize {
    let (rules, solution) = (&instance.rules, survey.solution.as_ref());
    let mechanic = |&(mechanic, need): &(Mechanic, Need)| {
        let best = match need {
            Need::Used | Need::Unknown => None,
            Need::Needed
            | Need::Optional {
                in_every_best: true,
                ..
            } => Some("all"),
            Need::Optional {
                in_some_best: true, ..
            } => Some("some"),
            _ => Some("none"),
        };
        let (kind, name) = describe(rules, mechanic);
        MechanicRecord {
            kind,
            name,
            need: word(need),
            in_best: best.filter(|_| solution.is_some()),
        }
    };
    AnalysisRecord {
        level: LevelId::new(instance),
        complete: survey.stop.is_none(),
        reason: survey.stop.map(stop_word),
        states: survey.states,
        edges: survey.edges,
        goals: survey.goals,
        dead_ends: survey.dead_ends,
        dead_end_moves: (survey.first_dead_end.as_ref())
            .filter(|_| survey.is_shortest_way)
            .map(|way| &way.labels[..]),
        optimal_solutions: survey.best_count.as_ref(),
        value: solution.map(|solution| solution.value(rules)),
        moves: solution.map(|solution| &solution.labels[..]),
        bottlenecks: solution.map(|_| &survey.bottlenecks[..]),
        mechanics: survey.mechanics.iter().map(mechanic).collect(),
        decisions: survey.grade.map(|grade| grade.decisions),
        difficulty: survey.grade.map(|grade| grade.difficulty),
    }
}

fn describe(rules: &Rules, mechanic: Mechanic) -> (&'static str, &str) {
    match mechanic {
        Mechanic::Move(rule) => ("move", &rules.moves[rule].name),
        Mechanic::Event(counter) => ("event", &rules.counters[counter].name),
        Mechanic::Tile(tile) => ("tile", &rules.tiles[tile].name),
    }
}

fn word(need: Need) -> &'static str {
    match need {
        Need::NeverUsed => "never_used",
        Need::Optional { .. } => "optional",
        Need::Needed => "needed",
        Need::Used => "used",
        Need::Unknown => "unknown",
    }
}
