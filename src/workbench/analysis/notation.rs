//! Reads moves as `solve` prints them.
//!
//! A label may hold blanks, depend on the state, or be shared by two moves, and labels may be run
//! together. So the text is not split first: each state's labels are matched against what is left,
//! and every way to read it is followed.

use super::follow;
use super::labels::{expand_runs, labels, matches, runs_into_nonsense, stranger, word_end};
use crate::diagnostic::{Code, Diagnostic, Span, nearest, plural, quoted};
use crate::lang::input::text::runs;
use crate::limits::OBJECTIVES;
use crate::model::rules::Value;
use crate::present::draw::Sketch;
use crate::reference::{Instance, Machine, Reason, Refusal, Replay, State};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The values that may be held in the states of all readings, beyond one state for each byte of text.
const MOST_VALUES: usize = 1 << 24;
/// The legal moves that a report lists.
const MOST_LISTED: usize = 12;

/// Written moves, played as far as they go.
pub(crate) struct Reading {
    pub replay: Replay,
    pub ending: Ending,
    /// The error in the rules that stopped the reading, if one did.
    fault: Option<Fault>,
    /// The text of the move that could not be made, if there is one.
    range: Range<usize>,
    /// The text with its runs written out, if it has any. `range` is then a part of this.
    expanded: Option<String>,
}

struct Fault {
    report: Diagnostic,
    /// The move that it is in. There is none if it is in the goal.
    action: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Every move was made, and the last state is a goal.
    Goal,
    /// Every move was made, and the last state is not.
    Short,
    /// More is written after a goal has ended play.
    Overrun,
    Refused(Refusal),
    /// It is a move but for its numbers, such as a jump from a cell where no peg stands.
    Elsewhere,
    /// It is like no move.
    Unknown,
}

/// One way to read the text up to some point.
struct Prefix {
    parent: usize,
    action: usize,
    state: State,
}

impl Reading {
    /// Reads and plays `text`. An error in the rules on the way is an error.
    pub fn new(instance: &Instance, text: &str) -> Result<Self, Diagnostic> {
        let mut reading = Self::up_to_fault(instance, text)?;
        reading
            .fault
            .take()
            .map_or(Ok(reading), |fault| Err(fault.report))
    }

    /// The same, but an error in the rules only ends the reading, as its [misstep](Self::misstep).
    ///
    /// The text is read as it stands. If that stops at a count which is no label, as in `3E` or `2(NE)`,
    /// it is read as run-length encoded.
    pub fn up_to_fault(instance: &Instance, text: &str) -> Result<Self, Diagnostic> {
        let plain = Self::literal(instance, text)?;
        let is_count = |first: char| first.is_ascii_digit() || first == '(';
        if plain.ending != Ending::Unknown || !text[plain.range.clone()].contains(is_count) {
            return Ok(plain);
        }
        match expand_runs(instance, text) {
            Ok(Some(expanded)) => {
                let reading = Self::literal(instance, &expanded)?;
                let is_further = reading.ending != Ending::Unknown
                    || reading.replay.labels.len() > plain.replay.labels.len();
                Ok(if is_further {
                    Self {
                        expanded: Some(expanded),
                        ..reading
                    }
                } else {
                    plain
                })
            }
            Ok(None) => Ok(plain),
            Err(runs::TooLong) => Err(Diagnostic::new(
                Code::TooLarge,
                "these runs make too many moves",
            )
            .label(instance.level.span, "in this level")
            .help("check their counts")),
        }
    }

    /// Of the ways to read `text`, the best that wins, or else the one that gets furthest.
    fn literal(instance: &Instance, text: &str) -> Result<Self, Diagnostic> {
        let (rules, mut machine) = (&instance.rules, Machine::new(instance));
        let mut prefixes = vec![Prefix {
            parent: 0,
            action: 0,
            state: instance.start.clone(),
        }];
        let replay = |prefixes: &[Prefix], last: usize| {
            let back = std::iter::successors(Some(last), |&index| Some(prefixes[index].parent));
            let actions: Vec<usize> = back
                .take_while(|&index| index > 0)
                .map(|index| prefixes[index].action)
                .collect();
            follow(instance, actions.into_iter().rev())
        };
        let first = if text.trim() == "no moves" {
            text.len()
        } else {
            0
        };
        let mut queue = BinaryHeap::from([Reverse((first, [0; OBJECTIVES], 0))]);
        let mut seen = FxHashSet::default();
        let mut best: ((usize, Option<Value>), usize, Ending, Range<usize>) =
            ((0, None), 0, Ending::Short, 0..0);
        while let Some(Reverse((at, totals, index))) = queue.pop() {
            let state = prefixes[index].state.clone();
            if !seen.insert((at, state.clone())) {
                continue;
            }
            machine.load(&state);
            let Ok(score) = machine.score() else {
                let mut replay = replay(&prefixes, index)?;
                let report = replay.find_fault(&mut machine);
                return Ok(Self::faulted(replay, report, None));
            };
            let is_over = score.is_some() && rules.maximize.is_none();
            let labels = labels(&mut machine);
            let (at, matches) = matches(text, at, &labels);
            let mut refusals = Vec::new();
            for &(action, end) in matches.iter().filter(|_| !is_over) {
                match machine.play(&state, action) {
                    Ok(Ok(state)) => {
                        let spent = |rank: usize| {
                            rules
                                .objectives
                                .get(rank)
                                .map_or(0, |&id| machine.tally[id])
                        };
                        let totals: [Value; OBJECTIVES] =
                            std::array::from_fn(|rank| spent(rank).saturating_add(totals[rank]));
                        queue.push(Reverse((end, totals, prefixes.len())));
                        prefixes.push(Prefix {
                            parent: index,
                            action,
                            state,
                        });
                    }
                    Ok(Err(refusal)) => refusals.extend((end > at).then_some((end, refusal))),
                    Err(fault) => {
                        let mut replay = replay(&prefixes, index)?;
                        let report = replay.push(&mut machine, action).err().unwrap_or(fault);
                        return Ok(Self::faulted(replay, report, Some(action)));
                    }
                }
            }
            let rank = (at + 1, score.filter(|_| at == text.len()));
            if rank > best.0 {
                let refusal = refusals
                    .into_iter()
                    .max_by_key(|(end, refusal)| (*end, refusal_weight(refusal)));
                let (ending, end) = match refusal {
                    _ if at == text.len() => (
                        if score.is_some() {
                            Ending::Goal
                        } else {
                            Ending::Short
                        },
                        at,
                    ),
                    _ if is_over => (Ending::Overrun, text.trim_end().len()),
                    Some((end, _)) if runs_into_nonsense(text, end, &labels) => {
                        (Ending::Unknown, word_end(text, at))
                    }
                    Some((end, refusal)) => (Ending::Refused(refusal), end),
                    None => stranger(text, at, &labels),
                };
                best = (rank, index, ending, at..end);
            }
            if prefixes.len().saturating_sub(text.len()) * (state.len() + 16) > MOST_VALUES {
                return Err(Diagnostic::new(
                    Code::TooLarge,
                    "these moves can be read in too many ways",
                )
                .label(instance.level.span, "in this level")
                .help("give different moves different labels, with `as`"));
            }
        }
        Ok(Self {
            replay: replay(&prefixes, best.1)?,
            ending: best.2,
            range: best.3,
            fault: None,
            expanded: None,
        })
    }

    fn faulted(replay: Replay, report: Diagnostic, action: Option<usize>) -> Self {
        Self {
            replay,
            ending: Ending::Short,
            fault: Some(Fault { report, action }),
            range: 0..0,
            expanded: None,
        }
    }

    /// The action that was written next, if it was refused or met an error.
    pub fn failed_action(&self, instance: &Instance, text: &str) -> Option<usize> {
        if let Some(fault) = &self.fault {
            return fault.action;
        }
        let written = &self.expanded.as_deref().unwrap_or(text)[self.range.clone()];
        let (mut machine, state) = (Machine::new(instance), &self.replay.end);
        (0..instance.actions.len()).find(|&action| {
            machine.load(state);
            machine.label(action).is_ok_and(|label| label.trim() == written.trim())
                && matches!(machine.play(state, action), Ok(Err(refusal)) if self.ending == Ending::Refused(refusal))
        })
    }

    /// The report on a move that could not be made. `span` is where `text` is written.
    pub fn misstep(&self, instance: &Instance, text: &str, span: Span) -> Option<Diagnostic> {
        if let Some(fault) = &self.fault {
            return Some(fault.report.clone());
        }
        let text = self.expanded.as_deref().unwrap_or(text);
        let (written, made) = (&text[self.range.clone()], self.replay.labels.len());
        // Escapes and runs make the text another length than it is written.
        let span = if span.range().len() == text.len() && self.expanded.is_none() {
            span.part(self.range.start, self.range.len())
        } else {
            span
        };
        let report = |complaint: &str, label: &str| {
            Diagnostic::new(
                Code::IllegalMove,
                format!("move {}, {}, {complaint}", made + 1, quoted(written)),
            )
            .label(span, label)
        };
        let legal = legal_moves(instance, &self.replay.end);
        let mut listed: Vec<String> = legal
            .iter()
            .take(MOST_LISTED)
            .map(|(_, label)| format!("`{label}`"))
            .collect();
        listed.extend(
            (legal.len() > MOST_LISTED).then(|| format!("and {} more", legal.len() - MOST_LISTED)),
        );
        let choices = match legal.is_empty() {
            true => "no move is allowed here".into(),
            false => format!("the moves allowed here: {}", listed.join(", ")),
        };
        let report = match self.ending {
            Ending::Goal | Ending::Short => return None,
            Ending::Overrun => Diagnostic::new(
                Code::IllegalMove,
                format!("the level is already won after {}", plural(made, "move")),
            )
            .label(span, "these come too late")
            .help("play stops at a goal; leave them out"),
            Ending::Refused(refusal) => report("is not allowed", "this move")
                .label(refusal.span, instance.explain_refusal(&refusal))
                .help(choices),
            Ending::Elsewhere => report("does not exist in this state", "this move").help(choices),
            Ending::Unknown => {
                let near = nearest(
                    written,
                    legal
                        .iter()
                        .map(|(_, label)| label.as_str())
                        .filter(|label| label.len() > 2),
                );
                report(
                    "is not a move of this puzzle",
                    "no move is written like this",
                )
                .help(near.map_or(choices, |near| format!("did you mean `{near}`?")))
            }
        };
        let when = if made == 0 {
            "at the start".into()
        } else {
            format!("after {}", plural(made, "move"))
        };
        Some(
            report.note(
                format!(
                    "{when}\n{}",
                    Sketch::new(instance).picture(&self.replay.end)
                )
                .trim_end(),
            ),
        )
    }
}

/// Where several moves would do and all are refused, the heaviest refusal is the one to tell:
/// a push that a wall stops says more than a walk that the crate stops.
pub(crate) fn refusal_weight(refusal: &Refusal) -> u8 {
    match refusal.reason {
        Reason::Absent => 0,
        Reason::Guard => 1,
        Reason::Occupied { .. } => 2,
        _ => 3,
    }
}

/// The actions that the rules do not refuse in `state`, with their labels.
pub(crate) fn legal_moves(instance: &Instance, state: &[Value]) -> Vec<(usize, String)> {
    let mut machine = Machine::new(instance);
    machine.load(state);
    let mut moves = labels(&mut machine);
    moves.retain(|&(action, _)| !matches!(machine.play(state, action), Ok(Err(_))));
    moves
}
