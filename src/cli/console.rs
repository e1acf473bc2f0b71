//! Standard output, standard error and the exit status.

use super::repeats::Repeats;
use super::{Abort, Run};
use daedal::wording::printable;
use daedal::{Error, Report, Style, host};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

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
    /// For standard output.
    pub style: Style,
    /// For standard error.
    report_style: Style,
    pub status: Status,
    pub deny_warnings: bool,
    /// How many reports there have been, less those that repeat another.
    errors: usize,
    repeats: Repeats,
}

/// The most reports that are drawn in one run.
const MOST_REPORTS: usize = 100;

/// `--json` and `--color`.
static FLAGS: OnceLock<(bool, Color)> = OnceLock::new();
static HAS_FAILED: AtomicBool = AtomicBool::new(false);
/// The line of progress on standard error, which must be wiped before more is written.
static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);

impl Color {
    fn style_for(self, stream: impl IsTerminal) -> Style {
        let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        match self {
            Self::Always => Style::Colored,
            Self::Auto if !is_unwanted && takes_escapes(stream) => Style::Colored,
            _ => Style::Plain,
        }
    }
}

impl Console {
    pub fn new(json: bool, color: Color) -> Self {
        FLAGS.get_or_init(|| (json, color));
        Self {
            json,
            style: color.style_for(stdout()),
            report_style: color.style_for(stderr()),
            status: Status::Answered,
            deny_warnings: false,
            errors: 0,
            repeats: Repeats::default(),
        }
    }

    /// A console like the command's own, for another thread.
    pub fn another() -> Self {
        let (json, color) = FLAGS.get().copied().unwrap_or((false, Color::Never));
        Self::new(json, color)
    }

    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
        HAS_FAILED.fetch_or(status >= Status::Failed, Relaxed);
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
        let mut output = stdout().lock();
        let written = host::wait_for(|| output.write_all(bytes).and_then(|()| output.flush()));
        match written {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                std::process::exit(self.status.code().into())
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

    pub fn report(&mut self, report: &Report) {
        if report.code() == "E090" {
            self.raise(Status::Unknown);
        } else if report.is_error() || self.deny_warnings {
            self.raise(Status::Failed);
        }
        if self.json {
            self.record(report);
        } else if !self.repeats.absorb(report) {
            self.errors += 1;
            if self.errors <= MOST_REPORTS {
                wipe_progress();
                let _ = writeln!(stderr(), "{}", report.render(self.report_style));
            }
        }
    }

    pub fn report_all(&mut self, reports: &[Report]) {
        reports.iter().for_each(|report| self.report(report));
    }

    /// Reports those of a level's mistakes that no earlier level has had, as on a grid that they share.
    pub fn report_new(&mut self, error: &Error) {
        for report in error.reports() {
            if self.repeats.is_new(report) {
                self.report(report);
            }
        }
    }

    /// Reports an error after which the command cannot go on.
    pub fn abort(&mut self, error: impl Into<Error>) -> Abort {
        self.report_all(error.into().reports());
        Abort::Reported
    }

    /// Says what is left to say when a command has ended.
    pub fn conclude(&mut self, result: Run) {
        wipe_progress();
        let repeats = std::mem::take(&mut self.repeats);
        self.remark(&repeats.summary());
        let unshown = std::mem::take(&mut self.errors).saturating_sub(MOST_REPORTS);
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
        HAS_FAILED.store(false, Relaxed);
    }

    pub fn exit_code(&self) -> ExitCode {
        self.status.code().into()
    }
}

impl Status {
    fn code(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::Failed => 1,
            Self::Usage => 2,
            Self::Unknown => 3,
        }
    }
}

/// The exit status if a limit were to end the run now.
pub(super) fn status_if_stopped() -> u8 {
    match HAS_FAILED.load(Relaxed) {
        true => Status::Failed.code(),
        false => Status::Unknown.code(),
    }
}

/// A record as one line.
pub(super) fn json_line(record: &impl Serialize) -> String {
    escaped_line(serde_json::to_string(record).expect("the keys of a record are strings"))
}

/// Some JSON with a line end. JSON lets some control characters stand raw; here none does.
pub(super) fn escaped_line(line: String) -> String {
    if line.bytes().all(|byte| byte < 0x7F) {
        return line + "\n";
    }
    let escape = |character: char| match printable(&character.to_string()) {
        shown if shown.starts_with(character) => shown,
        _ => format!("\\u{:04x}", character as u32),
    };
    line.chars().map(escape).chain(["\n".into()]).collect()
}

fn takes_escapes(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

pub(super) fn is_interactive() -> bool {
    takes_escapes(stderr())
}

/// Shows a line that the next output replaces.
pub(super) fn show_progress(line: &str) {
    let mut progress = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    let bar = progress.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is sound");
        ProgressBar::no_length().with_style(style)
    });
    bar.set_message(printable(line).replace('\n', " "));
}

fn wipe_progress() {
    if let Some(bar) = PROGRESS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take()
    {
        bar.finish_and_clear();
    }
}
