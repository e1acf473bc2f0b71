//! `--watch`: runs a command again whenever something that it read has changed.

use crate::cli::console::Console;
use crate::cli::{Run, host};
use crate::diagnostic::plural;
use crate::files::ledger::{self, Stamp};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);

#[derive(serde::Serialize)]
#[serde(tag = "type", rename = "change")]
struct ChangeRecord {
    file: String,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Watched<Command: clap::Args> {
    /// Run again whenever a puzzle, a file that it uses or an input changes, until Ctrl-C
    #[arg(long, display_order = 100)]
    watch: bool,
    #[command(flatten)]
    command: Command,
}

impl<Command: clap::Args> Watched<Command> {
    pub fn run(&self, console: &mut Console, run: impl Fn(&Command, &mut Console) -> Run) -> Run {
        if !self.watch {
            return run(&self.command, console);
        }
        let interrupt = host::claim_interrupt();
        loop {
            ledger::open();
            interrupt.store(false, Relaxed);
            let (changes, change) = mpsc::channel();
            let interrupt = std::sync::Arc::clone(&interrupt);
            // A change also stops a search, whose answer would be out of date.
            std::thread::spawn(move || {
                let path = await_change();
                interrupt.store(true, Relaxed);
                changes.send(path)
            });
            let result = run(&self.command, console);
            let stamps = ledger::stamps();
            if stamps.is_empty() {
                // It failed before it looked at any file, so no change can mend it.
                return result;
            }
            console.conclude(result);
            console.begin_again();
            let files = stamps
                .values()
                .filter(|stamp| matches!(stamp, Stamp::File(..)))
                .count();
            console.remark(&format!(
                "watching {}; Ctrl-C ends\n",
                plural(files, "file")
            ));
            let Ok(path) = change.recv() else {
                return Ok(());
            };
            match console.json {
                true => console.record(&ChangeRecord {
                    file: path.display().to_string(),
                }),
                false => console.remark(&format!("\n{} changed\n", path.display())),
            }
        }
    }
}

/// Waits until a path in the ledger has changed and all have then been still for a moment, since
/// an editor may save in several steps.
fn await_change() -> PathBuf {
    let mut earlier = None;
    loop {
        std::thread::sleep(POLL);
        let differing = ledger::stamps().into_iter().filter_map(|(path, then)| {
            let now = Stamp::of(&path);
            (now != then).then_some((path, now))
        });
        let differing: Vec<_> = differing.collect();
        match differing.first() {
            Some((path, _)) if earlier.as_ref() == Some(&differing) => return path.clone(),
            _ => earlier = Some(differing),
        }
    }
}
