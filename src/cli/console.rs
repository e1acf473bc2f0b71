//! Standard output, standard error and the exit status.

use super::{Abort, Run};
use crate::diagnostic::{Code, Diagnostic, Sources, Style, printable};
use crate::limits;
use crate::output::to_json;
use serde::Serialize;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Color {
    Auto,
    Always,
    Never,
}

/// How a run has gone so far. A later one outranks an earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Answered,
    Unknown,
    Failed,
    Usage,
}

/// Answers go to standard output and all else to standard error, except that with `--json`
/// reports are records too. No control character from a file gets through.
pub(super) struct Console {
    pub json: bool,
    pub style: Style,
    pub status: Status,
    pub deny_warnings: bool,
    errors: usize,
}

/// Whether standard error ends in a line of progress, which must be wiped before more is written.
static SHOWING_PROGRESS: AtomicBool = AtomicBool::new(false);

impl Console {
    pub fn new(json: bool, color: Color) -> Self {
        let unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let style = match color {
            Color::Always => Style::Colored,
            Color::Auto if !unwanted && is_interactive() => Style::Colored,
            _ => Style::Plain,
        };
        Self {
            json,
            style,
            status: Status::Answered,
            deny_warnings: false,
            errors: 0,
        }
    }

    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Writes an answer.
    pub fn print(&mut self, text: &str) {
        self.write(&printable(text));
    }

    /// Writes one line of JSON.
    pub fn record(&mut self, record: &impl Serialize) {
        self.write(&json_line(record));
    }

    /// Writes text that is known to be safe. If nobody is reading any more, the run ends quietly.
    pub fn write(&mut self, text: &str) {
        self.write_bytes(text.as_bytes());
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) {
        wipe_progress();
        match stdout().write_all(bytes).and_then(|()| stdout().flush()) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                std::process::exit(self.code().into())
            }
            Err(error) => {
                self.remark(&format!("error: cannot write the output: {error}\n"));
                std::process::exit(1);
            }
        }
    }

    /// Writes something that is not an answer.
    pub fn remark(&self, text: &str) {
        wipe_progress();
        // There is nowhere to report a failure to report.
        let _ = stderr().write_all(printable(text).as_bytes());
    }

    pub fn report(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        if diagnostic.code == Code::Stopped {
            self.raise(Status::Unknown);
        } else if diagnostic.is_error() || self.deny_warnings {
            self.raise(Status::Failed);
        }
        self.errors += 1;
        if self.json {
            self.record(&diagnostic.record(sources));
        } else if self.errors <= limits::ERRORS {
            wipe_progress();
            let _ = writeln!(stderr(), "{}", diagnostic.render(sources, self.style));
        }
    }

    /// Reports an error after which the command cannot go on.
    pub fn abort(&mut self, diagnostic: &Diagnostic, sources: &Sources) -> Abort {
        self.report(diagnostic, sources);
        Abort::Reported
    }

    /// Says what is left to say when a command has ended.
    pub fn conclude(&mut self, result: Run) {
        wipe_progress();
        let unshown = std::mem::take(&mut self.errors).saturating_sub(limits::ERRORS);
        if unshown > 0 && !self.json {
            self.remark(&format!("… and {unshown} more; `--json` lists them all\n"));
        }
        match result {
            Ok(()) => {}
            // A limit ended the command, and nothing else went wrong.
            Err(Abort::Reported) if self.status == Status::Unknown => {}
            Err(Abort::Reported) => self.raise(Status::Failed),
            Err(Abort::Usage(message)) => {
                self.remark(&format!("error: {message}\n"));
                self.raise(Status::Usage);
            }
        }
    }

    /// Forgets how the last run went.
    pub fn begin_again(&mut self) {
        self.status = Status::Answered;
    }

    fn code(&self) -> u8 {
        match self.status {
            Status::Answered => 0,
            Status::Failed => 1,
            Status::Usage => 2,
            Status::Unknown => 3,
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        self.code().into()
    }
}

/// A record as one line. JSON lets some control characters stand raw; here none does.
pub(super) fn json_line(record: &impl Serialize) -> String {
    let line = to_json(record);
    if line.bytes().all(|byte| byte < 0x7F) {
        return line + "\n";
    }
    let escape = |character: char| match printable(&character.to_string()) {
        shown if shown.starts_with(character) => shown,
        _ => format!("\\u{:04x}", character as u32),
    };
    line.chars().map(escape).chain(["\n".into()]).collect()
}

pub(super) fn is_interactive() -> bool {
    stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Shows a line that the next output replaces.
pub(super) fn show_progress(line: &str) {
    let width = crossterm::terminal::size().map_or(80, |(columns, _)| usize::from(columns).max(20));
    let line: String = printable(line)
        .chars()
        .filter(|character| *character != '\n')
        .take(width - 1)
        .collect();
    SHOWING_PROGRESS.store(true, Relaxed);
    let _ = write!(stderr(), "\r{line}\x1b[K");
}

fn wipe_progress() {
    if SHOWING_PROGRESS.swap(false, Relaxed) {
        let _ = write!(stderr(), "\r\x1b[K");
    }
}
