//! Runs a command on each chosen level.

use super::console::{Console, Status};
use super::host::{self, Ticket};
use super::load::Loaded;
use crate::allowance::{self, Limit};
use crate::diagnostic::{Diagnostic, plural, printable};
use crate::lang::input::invalid_text;
use crate::reference::Instance;
use crate::solve::{Session, in_order};
use std::sync::Arc;

/// What one level adds to standard output, to standard error and to the exit status.
pub(super) struct Answer {
    /// It must be safe to print.
    pub output: String,
    pub remarks: String,
    pub status: Status,
}

/// Some levels, and how to answer for one that a limit has stopped outside any search.
pub(super) struct Agenda<'a> {
    pub loaded: &'a Loaded,
    pub indices: &'a [usize],
    /// The instance is bare: it may never have been set up.
    pub if_stopped: fn(&Instance, Limit) -> String,
}

/// Works on the chosen levels, several at once, and writes out their answers and errors in order.
pub(super) fn answer_each(
    loaded: &Loaded,
    session: &Session,
    console: &mut Console,
    answer: impl Fn(&Arc<Instance>) -> Result<Answer, Diagnostic> + Sync,
) {
    let agenda = Agenda {
        loaded,
        indices: &loaded.chosen,
        if_stopped: |_, _| String::new(),
    };
    agenda.work_through(session, console, false, answer);
}

/// An [`Answer`] that waits for its turn.
struct Reply {
    ticket: Ticket,
    output: Arc<String>,
    remarks: String,
    errors: Vec<Diagnostic>,
    status: Status,
}

impl Agenda<'_> {
    /// Answers in the puzzle's own words, which include those for a level with a mistake in it.
    pub fn answer(
        &self,
        session: &Session,
        console: &mut Console,
        answer: impl Fn(&Arc<Instance>) -> Result<Answer, Diagnostic> + Sync,
    ) {
        let prints_invalid = !console.json;
        self.work_through(session, console, prints_invalid, answer);
    }

    fn work_through(
        &self,
        session: &Session,
        console: &mut Console,
        prints_invalid: bool,
        answer: impl Fn(&Arc<Instance>) -> Result<Answer, Diagnostic> + Sync,
    ) {
        let mut left = self.indices.len();
        host::levels_waiting(left);
        let work = |&index: &usize| self.reply(index, session, prints_invalid, &answer);
        in_order(self.indices, session.options.threads, work, |reply| {
            left -= 1;
            console.raise(reply.status);
            reply.ticket.redeem(|| console.write(&reply.output));
            console.remark(&reply.remarks);
            self.loaded.report(&reply.errors, console);
            !session.is_interrupted()
        });
        host::levels_waiting(0);
        if left > 0 {
            console.raise(Status::Unknown);
            let levels = plural(left, "level");
            console.remark(&format!("interrupted, with {levels} not begun\n"));
        }
        self.loaded.report(&self.loaded.errors, console);
    }

    fn reply(
        &self,
        index: usize,
        session: &Session,
        prints_invalid: bool,
        answer: impl Fn(&Arc<Instance>) -> Result<Answer, Diagnostic>,
    ) -> Reply {
        let entry = self.loaded.entries.get(index);
        let (rules, level) = (Arc::clone(&self.loaded.rules), entry.clone().ok());
        let bare = level.map(|level| Arc::new(Instance::bare(rules, level)));
        let words = self.if_stopped;
        let if_stopped = move |limit| {
            bare.as_ref()
                .map_or(String::new(), |bare| words(bare, limit))
        };
        let ticket = Ticket::begin(index, if_stopped.clone());
        let instance = entry.and_then(|level| {
            let _entered = allowance::enter(Some(session.allowance()));
            self.loaded.set_up(level)
        });
        let reply =
            match instance.and_then(|instance| answer(&instance).map_err(|error| vec![error])) {
                Ok(answer) => Reply {
                    ticket,
                    output: Arc::new(answer.output),
                    remarks: answer.remarks,
                    errors: Vec::new(),
                    status: answer.status,
                },
                Err(mut errors) => {
                    let output = match errors.iter().find_map(Limit::behind) {
                        Some(limit) => Ok(if_stopped(limit)),
                        None if prints_invalid => {
                            invalid_text(&self.loaded.rules, index + 1).map(|text| printable(&text))
                        }
                        None => Ok(String::new()),
                    };
                    let output = output
                        .map_err(|error| errors.push(error))
                        .unwrap_or_default();
                    Reply {
                        ticket,
                        output: Arc::new(output),
                        remarks: String::new(),
                        errors,
                        status: Status::Answered,
                    }
                }
            };
        reply.ticket.finish(Arc::clone(&reply.output));
        reply
    }
}
