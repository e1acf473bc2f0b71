//! `daedal play`.

mod terminal;
#[cfg(test)]
mod tests;

use super::chosen_level;
use crate::cli::console::Console;
use crate::cli::flags::{Effort, Subject};
use crate::cli::{Abort, Run, host};
use crate::files::ledger::{self, Stamp};
use daedal::{Adviser, Batch, Game, Key, Line};
use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use terminal::{Command, Terminal};

/// How long each position is searched, unless `--time-limit` says.
const PATIENCE: Duration = Duration::from_secs(10);

/// Play a puzzle in the terminal
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal play sokoban
  daedal play mine.puzzle --level 2     it reloads whenever the file is saved")]
pub(in crate::cli) struct Play {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    effort: Effort,
}

/// A level being played.
struct Sitting {
    batch: Batch,
    game: Game,
    adviser: Adviser,
}

impl Sitting {
    /// `position` is that of its level among those chosen.
    fn screen(&self, position: usize, size: (usize, usize)) -> Vec<Line> {
        // A command whose letter the puzzle has taken is shown with its other key.
        let key = |letter: char, other: &str| match self.game.uses(Key::Character(letter)) {
            true => other.to_owned(),
            false => letter.to_string(),
        };
        let count = self.batch.indices().len();
        let mut commands = vec![
            format!("{} undo", key('u', "Backspace")),
            format!("{} restart", key('r', "Home")),
            format!("{} hint", key('h', "F1")),
            format!("{} trace", key('t', "F2")),
        ];
        commands.extend(
            (count > 1).then(|| format!("{}/{} level", key('n', "Ctrl-N"), key('p', "Ctrl-P"))),
        );
        commands.push(format!("{} quit", key('q', "Esc")));
        self.game.screen(size, (position, count), &commands)
    }
}

impl Play {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        if console.json {
            return Err(Abort::Usage("`play` has no JSON output".into()));
        }
        let mut position = 0;
        let sitting = self.load(&mut position, console)?;
        if !io::stdout().is_terminal() {
            return Err(Abort::Usage(
                "`play` needs a terminal; `daedal verify --moves` replays moves without one".into(),
            ));
        }
        let status = console.status;
        let played = Terminal::open(host::interrupt())
            .and_then(|terminal| self.play(sitting, &terminal, console));
        // Mistakes that came and went while the file was being edited are no failure of the run.
        console.status = status;
        played.map_err(|error| Abort::Usage(format!("`play` cannot use this terminal: {error}")))
    }

    /// Standard input cannot be read twice.
    fn can_reload(&self) -> bool {
        !self.subject.inputs.iter().any(|input| input == "-")
    }

    fn load(&self, position: &mut usize, console: &mut Console) -> Run<Sitting> {
        if self.can_reload() {
            ledger::open();
        }
        let loaded = self.subject.load(console)?;
        *position = (*position).min(loaded.chosen.len().saturating_sub(1));
        loaded.require_levels(&self.subject)?;
        sit(self.effort.batch(&loaded)?, *position, console)
    }

    /// While there is no sitting, the screen holds the reports that say why.
    fn play(&self, first: Sitting, terminal: &Terminal, console: &mut Console) -> io::Result<()> {
        let (mut sitting, mut position, mut count) = (Some(first), 0, 0);
        let (interrupt, mut history, mut is_stale) = (host::interrupt(), Vec::new(), true);

        while !interrupt.load(Relaxed) {
            if let Some(sitting) = &mut sitting {
                count = sitting.batch.indices().len();
                if sitting.adviser.advise(&mut sitting.game) | std::mem::take(&mut is_stale) {
                    history = sitting.game.history().to_vec();
                    terminal.draw(&sitting.screen(position, terminal.size()), console.style)?;
                }
            }
            let input = terminal.input(sitting.as_ref().map(|sitting| &sitting.game))?;
            is_stale = input.is_some();
            let turn = match input {
                Some(Command::Quit) => break,
                Some(Command::NextLevel) if count > 1 => 1,
                Some(Command::PreviousLevel) if count > 1 => count - 1,
                Some(Command::Play(input)) => {
                    sitting
                        .iter_mut()
                        .for_each(|sitting| sitting.game.control(input));
                    continue;
                }
                Some(_) => continue,
                None if ledger::stamps()
                    .iter()
                    .any(|(path, stamp)| Stamp::of(path) != *stamp) =>
                {
                    0
                }
                None => continue,
            };
            position = (position + turn) % count;
            sitting = terminal
                .as_console(|| {
                    let next = match sitting.take().filter(|_| turn > 0) {
                        Some(Sitting { batch, .. }) if !self.can_reload() => {
                            sit(batch, position, console)
                        }
                        _ => self.load(&mut position, console),
                    };
                    next.map_err(|abort| {
                        console.conclude(Err(abort));
                        console.remark(
                            "Mend the file and save it. n and p change the level; q quits.\n",
                        );
                    })
                })?
                .ok();
            match &mut sitting {
                Some(sitting) if turn == 0 => sitting.game.reload(&history),
                _ if turn > 0 => history.clear(),
                _ => {}
            }
            is_stale = true;
        }
        Ok(())
    }
}

fn sit(batch: Batch, position: usize, console: &mut Console) -> Run<Sitting> {
    let game = chosen_level(&batch, position, console)?.game();
    let mut options = batch.options().clone();
    options.time_limit.get_or_insert(PATIENCE);
    Ok(Sitting {
        game: game.map_err(|error| console.abort(error))?,
        adviser: Adviser::new(options),
        batch,
    })
}
