//! Reads and solves the levels of open documents in the background, under a small budget.

use super::workspace::Document;
use super::{Event, contained, place};
use daedal::{Options, Puzzle, Report, Verdict};
use lsp_types::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// Once a file has taken the time of this many levels, each further level gets less.
const FULL_TURNS: u32 = 4;
/// The time of one level is then shared among this many.
const SHORT_TURNS: u32 = 20;

/// What one level may take.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory: usize,
}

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
    pub errors: Vec<Mistake>,
    /// Present in the last news of a job.
    pub answers: Option<Vec<Answer>>,
}

/// A mistake in a level and, if play met it in the rules, the head of that level.
pub(super) type Mistake = (Report, Option<Range>);

/// What became of a level.
pub(super) struct Answer {
    /// The head of its declaration, and the byte at which that ends.
    pub range: Range,
    pub end: usize,
    /// Such as "cost 6".
    pub summary: String,
    /// The moves, or the reason that there are none.
    pub detail: String,
}

pub(super) struct Solver(mpsc::Sender<(Job, Puzzle)>);

impl Solver {
    pub fn start(events: mpsc::Sender<Event>, limits: Limits) -> std::io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<(Job, Puzzle)>();
        std::thread::Builder::new().spawn(move || {
            for (job, puzzle) in jobs.iter().filter(|(job, ..)| job.is_wanted()) {
                let tell = |errors, answers| {
                    _ = events.send(Event::News(News {
                        job: job.clone(),
                        errors,
                        answers,
                    }))
                };
                let answers =
                    contained(|| solve(&job, &puzzle, limits, |errors| tell(errors, None)));
                tell(Vec::new(), Some(answers.unwrap_or_default()));
            }
        })?;
        Ok(Self(sender))
    }

    /// Drops the work on a document's last state, and begins on its present one.
    pub fn take_on(&self, document: &mut Document) {
        std::mem::take(&mut document.job).cancel();
        document.level_errors.clear();
        let work = (document.checked.puzzle()).map(|puzzle| (document.job.clone(), puzzle));
        let is_begun = work.is_some_and(|work| self.0.send(work).is_ok());
        document.answers = (!is_begun).then(Vec::new);
    }
}

fn solve(job: &Job, puzzle: &Puzzle, limits: Limits, report: impl Fn(Vec<Mistake>)) -> Vec<Answer> {
    let mut options = Options::default();
    options.time_limit = Some(limits.time);
    options.memory_limit = limits.memory;
    options.threads = 1;
    options.cancel = Some(Arc::clone(&job.cancelled));
    let began = Instant::now();
    let collection = puzzle.collect([], &options);
    let batch = collection.batch(collection.indices().collect(), options.clone());
    let (mut levels, mut mistakes) = (Vec::new(), Vec::new());
    for &index in batch.indices().iter().take_while(|_| job.is_wanted()) {
        match batch.level(index) {
            Ok(level) => levels.push(level),
            // The limits here are not the author's.
            Err(error) if error.reason().is_some() => {}
            Err(error) => {
                mistakes.extend(error.reports().iter().map(|report| (report.clone(), None)))
            }
        }
    }
    report(mistakes);
    let mut answers = Vec::new();
    for level in levels.iter().take_while(|_| job.is_wanted()) {
        if began.elapsed() / FULL_TURNS > limits.time {
            options.time_limit = Some(limits.time / SHORT_TURNS);
        }
        let head = level.place();
        let (range, end) = (place::range(head), head.offset + head.text.len());
        match level.search(&options) {
            Ok(answer) => {
                let (summary, detail) = words(&answer);
                answers.push(Answer {
                    range,
                    end,
                    summary,
                    detail,
                });
            }
            Err(error) => report(
                error
                    .reports()
                    .iter()
                    .map(|report| (report.clone(), Some(range)))
                    .collect(),
            ),
        }
    }
    answers
}

/// The summary and the detail of an answer.
fn words(answer: &daedal::Answer) -> (String, String) {
    match (answer.verdict(), answer.solution()) {
        (Verdict::Solved, Some(solution)) => (solution.totals_text(), solution.moves_text()),
        (Verdict::Unknown, _) => ("unknown".into(), answer.shortfall().unwrap_or_default()),
        _ => ("unsolvable".into(), String::new()),
    }
}
