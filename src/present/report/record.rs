//! Outcomes as JSON, and the parts that many records share.

use crate::model::rules::{Number, Rules, Verdict};
use crate::reference::{Instance, Replay};
use crate::search::Stop;
use crate::solve::Outcome;
use serde::{Serialize, Serializer};

/// The fields by which a record says what level it is about.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct LevelId {
    level: String,
    number: usize,
}

/// Values by name. It is written as an object, in this order.
#[derive(Clone, Debug)]
pub(crate) struct Named<T>(pub Vec<(String, T)>);

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "answer")]
pub(crate) struct AnswerRecord<'a, More> {
    #[serde(flatten)]
    level: LevelId,
    status: &'static str,
    value: Option<Number>,
    moves: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    totals: Option<Named<Number>>,
    /// Whether the verdict or the bound rests on a `bound` or a `prefer`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rests_on_claims: bool,
    #[serde(flatten)]
    shortfall: Option<ShortfallRecord>,
    #[serde(flatten)]
    more: More,
    /// These are of least interest, so they come last.
    stats: StatsRecord,
}

/// What stopped a search, and what it had learned by then.
#[derive(Clone, Debug, Serialize)]
struct ShortfallRecord {
    reason: &'static str,
    bound: Option<Number>,
    best_found: Option<Number>,
}

#[derive(Clone, Debug, Serialize)]
struct StatsRecord {
    expanded: u64,
    stored: u64,
    algorithm: &'static str,
    form: &'static str,
    bounds: Vec<String>,
    methods: Vec<String>,
    audited: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<&'static str>,
    state_bits: usize,
}

impl<'a, More> AnswerRecord<'a, More> {
    pub fn new(instance: &Instance, outcome: &'a Outcome, more: More) -> Self {
        let rules = &instance.rules;
        let solution = outcome.solution.as_ref();
        let stats = &outcome.stats;
        let value = solution.map(|solution| solution.value(rules));
        Self {
            level: LevelId::new(instance),
            status: match outcome.verdict {
                Verdict::Solved => "solved",
                Verdict::Unsolvable => "unsolvable",
                Verdict::Unknown => "unknown",
            },
            value: value.filter(|_| outcome.verdict == Verdict::Solved),
            moves: solution.map(|solution| &solution.labels[..]),
            totals: solution.map(|solution| totals(rules, solution)),
            rests_on_claims: stats.rests_on_claims,
            shortfall: outcome.stop.map(|stop| ShortfallRecord {
                reason: stop_word(stop),
                bound: outcome.bound,
                best_found: value,
            }),
            more,
            stats: StatsRecord {
                expanded: stats.expanded,
                stored: stats.stored,
                algorithm: stats.algorithm,
                form: stats.moves,
                bounds: stats.bounds.clone(),
                methods: stats.methods.clone(),
                audited: stats.audited,
                fallback: stats.fallback,
                state_bits: stats.state_bits,
            },
        }
    }
}

impl LevelId {
    pub fn new(instance: &Instance) -> Self {
        Self {
            level: instance.level.name.clone(),
            number: instance.level.number,
        }
    }
}

impl<T> FromIterator<(String, T)> for Named<T> {
    fn from_iter<Pairs: IntoIterator<Item = (String, T)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// As an integer if it is whole, and otherwise as the nearest floating-point number.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_integer() {
            Some(integer) => serializer.serialize_i64(integer),
            None => serializer.serialize_f64(self.as_f64()),
        }
    }
}

/// A record as JSON on one line.
pub(crate) fn to_json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("the keys of a record are strings")
}

/// Each counter's total.
pub(crate) fn totals(rules: &Rules, solution: &Replay) -> Named<Number> {
    let counters = rules.counters.iter().enumerate();
    counters
        .map(|(id, counter)| (counter.name.clone(), solution.total(rules, id)))
        .collect()
}

/// A limit, as the `reason` of a record.
pub(crate) fn stop_word(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "time",
        Stop::Interrupt => "interrupt",
        Stop::GoodEnough => "good_enough",
        Stop::States => "states",
        Stop::Memory | Stop::Budget | Stop::Overflow => "memory",
    }
}
