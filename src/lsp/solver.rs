//! Reads and solves the levels of open documents in the background, under a small budget.

use super::workspace::Document;
use super::{Event, contained};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::input;
use crate::model::rules::{Rules, Verdict};
use crate::model::state;
use crate::present::report;
use crate::reference::Instance;
use crate::solve::{Options, Outcome, Session};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// How long a level may take, until its file has taken `FILE_TIME`.
const LEVEL_TIME: Duration = Duration::from_secs(1);
const FILE_TIME: Duration = Duration::from_secs(4);
/// How long a level may take after that.
const SHORT_TIME: Duration = Duration::from_millis(50);
const MEMORY: usize = 256 << 20;

/// The work on one state of one document.
#[derive(Clone, Default)]
pub(super) struct Job {
    cancelled: Arc<AtomicBool>,
}

impl Job {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cancelled, &other.cancelled)
    }

    fn is_wanted(&self) -> bool {
        !self.cancelled.load(Relaxed)
    }
}

pub(super) struct News {
    pub job: Job,
    /// Those found since the last news.
    pub errors: Vec<Diagnostic>,
    /// Present in the last news of a job.
    pub answers: Option<Vec<Answer>>,
}

/// What became of a level.
pub(super) struct Answer {
    /// The head of its declaration.
    pub span: Span,
    /// Such as "cost 6".
    pub summary: String,
    /// The moves, or the reason that there are none.
    pub detail: String,
}

pub(super) struct Solver(mpsc::Sender<(Job, Arc<Rules>, Sources)>);

impl Solver {
    pub fn start(events: mpsc::Sender<Event>) -> std::io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<(Job, Arc<Rules>, Sources)>();
        std::thread::Builder::new().spawn(move || {
            for (job, rules, sources) in jobs.iter().filter(|(job, ..)| job.is_wanted()) {
                let tell = |errors, answers| {
                    _ = events.send(Event::News(News {
                        job: job.clone(),
                        errors,
                        answers,
                    }))
                };
                let answers =
                    contained(|| solve(&job, &rules, &sources, |errors| tell(errors, None)));
                tell(Vec::new(), Some(answers.unwrap_or_default()));
            }
        })?;
        Ok(Self(sender))
    }

    /// Drops the work on a document's last state, and begins on its present one.
    pub fn take_on(&self, document: &mut Document) {
        std::mem::take(&mut document.job).cancel();
        document.level_errors.clear();
        let work = document.analysis.rules.clone().map(|rules| {
            (
                document.job.clone(),
                rules,
                document.analysis.sources.clone(),
            )
        });
        let is_begun = work.is_some_and(|work| self.0.send(work).is_ok());
        document.answers = (!is_begun).then(Vec::new);
    }
}

fn solve(
    job: &Job,
    rules: &Arc<Rules>,
    sources: &Sources,
    report: impl Fn(Vec<Diagnostic>),
) -> Vec<Answer> {
    let entries: Vec<_> = input::written(rules, &[], sources).entries.iter().collect();
    report(
        entries
            .iter()
            .filter_map(|entry| entry.as_ref().err())
            .flatten()
            .cloned()
            .collect(),
    );
    let options = Options {
        time_limit: Some(LEVEL_TIME),
        memory_limit: MEMORY,
        threads: 1,
        ..Options::default()
    };
    let mut session = Session::new(options, rules, entries.iter().flatten());
    session.interrupt = Arc::clone(&job.cancelled);
    let (began, mut answers) = (Instant::now(), Vec::new());
    for level in entries.iter().flatten().take_while(|_| job.is_wanted()) {
        if began.elapsed() > FILE_TIME {
            session.options.time_limit = Some(SHORT_TIME);
        }
        let outcome = Instance::new(Arc::clone(rules), level.clone()).and_then(|instance| {
            state::slot_layout(&instance)?;
            session.solve(&Arc::new(instance))
        });
        match outcome {
            Ok(outcome) => answers.push(answer(rules, level.span, &outcome)),
            Err(error) => report(vec![error.label(level.span, "in this level")]),
        }
    }
    answers
}

fn answer(rules: &Rules, span: Span, outcome: &Outcome) -> Answer {
    let (summary, detail) = match (&outcome.solution, outcome.verdict) {
        (Some(solution), Verdict::Solved) => {
            let text = report::solution_text(rules, solution);
            let (totals, moves) = text.split_once(": ").unwrap_or((&text, ""));
            (totals.into(), moves.into())
        }
        (_, Verdict::Unknown) => ("unknown".into(), report::shortfall(rules, outcome)),
        _ => ("unsolvable".into(), String::new()),
    };
    Answer {
        span,
        summary,
        detail,
    }
}
