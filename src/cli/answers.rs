//! Runs a command on each chosen level.

use super::console::{Console, Status};
use super::host::{self, Ticket};
use daedal::wording::{plural, printable};
use daedal::{Batch, Collection, Error, Level, Options, Reason};
use std::sync::Arc;

/// What one level adds to standard output, to standard error and to the exit status.
pub(super) struct Response {
    /// It must be safe to print.
    pub output: String,
    pub remarks: String,
    pub status: Status,
}

/// One level's turn to be worked on.
pub(super) struct Turn<'a> {
    pub index: usize,
    pub level: Level,
    ticket: &'a Ticket,
}

/// Some levels, and what to print for those that get no answer.
pub(super) struct Agenda<'a> {
    pub batch: &'a Batch,
    /// For a level that a limit has stopped outside any search.
    pub if_stopped: fn(&Collection, usize, Reason, &Options) -> String,
    /// Whether a level with a mistake in it gets the puzzle's `when invalid`.
    pub prints_invalid: bool,
}

/// A [`Response`] that waits to be written.
struct Reply {
    ticket: Ticket,
    output: Arc<String>,
    remarks: String,
    status: Status,
    /// Mistakes in the level, which others may share, and those that work on it met.
    level_error: Option<Error>,
    errors: Vec<Error>,
}

impl Turn<'_> {
    /// Has `output` written if a limit ends the process before the response is ready.
    pub fn secure(&self, output: String) {
        self.ticket.finish(Arc::new(output));
    }
}

impl<'a> Agenda<'a> {
    /// One that prints nothing for a level with no answer.
    pub fn new(batch: &'a Batch) -> Self {
        Self {
            batch,
            if_stopped: |_, _, _, _| String::new(),
            prints_invalid: false,
        }
    }

    /// Works on the levels, several at once, and writes out their responses and errors in order.
    pub fn work_through(
        &self,
        console: &mut Console,
        respond: impl Fn(&Turn) -> Result<Response, Error> + Sync,
    ) {
        let mut left = self.batch.indices().len();
        host::levels_waiting(left);
        self.batch.for_each(
            |index| self.reply(index, &respond),
            |reply| {
                left -= 1;
                console.raise(reply.status);
                reply.ticket.redeem(|| console.write(&reply.output));
                console.remark(&reply.remarks);
                reply.level_error.inspect(|error| console.report_new(error));
                reply
                    .errors
                    .iter()
                    .for_each(|error| console.report_all(error.reports()));
            },
        );
        host::levels_waiting(0);
        if left > 0 {
            console.raise(Status::Unknown);
            let levels = plural(left, "level");
            console.remark(&format!("interrupted, with {levels} not begun\n"));
        }
        console.report_all(&self.batch.collection().reports());
    }

    fn reply(&self, index: usize, respond: impl Fn(&Turn) -> Result<Response, Error>) -> Reply {
        let (levels, if_stopped) = (self.batch.collection().clone(), self.if_stopped);
        let options = self.batch.options().clone();
        let mut reply = Reply {
            ticket: Ticket::begin(index, move |reason| {
                if_stopped(&levels, index, reason, &options)
            }),
            output: Arc::default(),
            remarks: String::new(),
            status: Status::Answered,
            level_error: None,
            errors: Vec::new(),
        };
        let ticket = &reply.ticket;
        let output = match self.batch.level(index).map(|level| {
            respond(&Turn {
                index,
                level,
                ticket,
            })
        }) {
            Ok(Ok(response)) => {
                (reply.remarks, reply.status) = (response.remarks, response.status);
                Ok(response.output)
            }
            Ok(Err(error)) => {
                let output = self.stand_in(index, &error);
                reply.errors.push(error);
                output
            }
            Err(error) => self.stand_in(index, reply.level_error.insert(error)),
        };
        reply.output = Arc::new(
            output
                .map_err(|error| reply.errors.push(error))
                .unwrap_or_default(),
        );
        reply.ticket.finish(Arc::clone(&reply.output));
        reply
    }

    /// What is printed for a level that has met an error.
    fn stand_in(&self, index: usize, error: &Error) -> Result<String, Error> {
        let levels = self.batch.collection();
        match error.reason() {
            Some(reason) => Ok((self.if_stopped)(
                levels,
                index,
                reason,
                self.batch.options(),
            )),
            None if self.prints_invalid => Ok(printable(&levels.invalid_text(index)?)),
            None => Ok(String::new()),
        }
    }
}
