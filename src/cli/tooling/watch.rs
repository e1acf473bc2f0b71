//! `--watch`: runs a command again whenever something that it read has changed.

use crate::cli::console::Console;
use crate::cli::{Run, host};
use crate::files::ledger::{self, Stamp};
use daedal::wording::plural;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::Duration;

/// How long files must be still after a change, since an editor may save in several steps.
const STILLNESS: Duration = Duration::from_millis(100);
/// How often to look unprompted, since a network file system tells nobody of changes.
const UNPROMPTED: Duration = Duration::from_secs(1);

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
        let mut lookout = Lookout::new();
        loop {
            ledger::open();
            interrupt.store(false, Relaxed);
            let (changes, change) = mpsc::channel();
            let interrupt = std::sync::Arc::clone(&interrupt);
            // A change also stops a search, whose answer would be out of date.
            std::thread::spawn(move || {
                let path = lookout.await_change();
                interrupt.store(true, Relaxed);
                changes.send((path, lookout))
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
            let Ok((path, returned)) = change.recv() else {
                return Ok(());
            };
            lookout = returned;
            match console.json {
                true => console.record(&ChangeRecord {
                    file: path.display().to_string(),
                }),
                false => console.remark(&format!("\n{} changed\n", path.display())),
            }
        }
    }
}

/// Looks out for changes to the paths in the ledger.
struct Lookout {
    watcher: Option<RecommendedWatcher>,
    /// A prompt comes when something happens in a watched folder, or the ledger gains a path.
    prompts: mpsc::Receiver<()>,
}

impl Lookout {
    fn new() -> Self {
        let (prompt, prompts) = mpsc::sync_channel(1);
        let on_new_path = prompt.clone();
        ledger::on_new_path(move || _ = on_new_path.try_send(()));
        let on_event = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = prompt.try_send(());
            }
        };
        Self {
            watcher: notify::recommended_watcher(on_event).ok(),
            prompts,
        }
    }

    /// Waits until a path has changed and all have then been still for a moment.
    fn await_change(&mut self) -> PathBuf {
        let mut earlier = Vec::new();
        loop {
            if earlier.is_empty() {
                let _ = self.prompts.recv_timeout(UNPROMPTED);
            }
            std::thread::sleep(STILLNESS);
            let mut differing = Vec::new();
            for (path, then) in ledger::stamps() {
                self.watch_folder_of(&path);
                let now = Stamp::of(&path);
                differing.extend((now != then).then_some((path, now)));
            }
            match differing.first() {
                Some((path, _)) if earlier == differing => return path.clone(),
                _ => earlier = differing,
            }
        }
    }

    /// An editor replaces a file when it saves, so it is the folder that must be watched.
    fn watch_folder_of(&mut self, path: &Path) {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path));
        let mut folders = path.iter().flat_map(|path| path.ancestors());
        if let (Some(watcher), Some(folder)) =
            (&mut self.watcher, folders.find(|path| path.is_dir()))
        {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }
}
