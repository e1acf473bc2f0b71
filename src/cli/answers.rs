//! Runs a command on each chosen level.

use super::console::{Console, Status};
use super::load::Loaded;
use crate::allowance;
use crate::diagnostic::{Diagnostic, plural};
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

/// Works on the chosen levels, several at once, and writes out their answers and errors in order.
pub(super) fn answer_each(
    loaded: &Loaded,
    session: &Session,
    console: &mut Console,
    answer: impl Fn(&Arc<Instance>) -> Result<Answer, Diagnostic> + Sync,
) {
    let mut done = 0;
    let work = |&index: &usize| {
        let instance = {
            let _entered = allowance::enter(Some(session.allowance()));
            loaded.instance(index)?
        };
        answer(&instance).map_err(|error| vec![error])
    };
    in_order(&loaded.chosen, session.options.threads, work, |result| {
        done += 1;
        match result {
            Ok(answer) => {
                console.raise(answer.status);
                console.write(&answer.output);
                console.remark(&answer.remarks);
            }
            Err(errors) => loaded.report(&errors, console),
        }
        !session.is_interrupted()
    });
    if done < loaded.chosen.len() {
        console.raise(Status::Unknown);
        console.remark(&format!(
            "interrupted, with {} not begun\n",
            plural(loaded.chosen.len() - done, "level")
        ));
    }
    loaded.report(&loaded.errors, console);
}
