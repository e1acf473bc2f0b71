//! `daedal play`.

mod adviser;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;

use super::chosen_level;
use crate::cli::console::Console;
use crate::cli::flags::{Effort, Subject};
use crate::cli::load::Loaded;
use crate::cli::{Abort, Run, host};
use crate::files::ledger::{self, Stamp};
use crate::workbench::play::Game;
use adviser::Adviser;
use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering::Relaxed;
use terminal::{Command, Terminal};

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
    loaded: Loaded,
    game: Game,
    adviser: Adviser,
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
        self.sit(loaded, *position, console)
    }

    fn sit(&self, loaded: Loaded, position: usize, console: &mut Console) -> Run<Sitting> {
        let instance = chosen_level(&loaded, &self.subject, position, console)?;
        let game = Game::new(instance).map_err(|error| console.abort(&error, &loaded.sources))?;
        Ok(Sitting {
            adviser: Adviser::new(self.effort.session(&loaded)?.options),
            game,
            loaded,
        })
    }

    /// While there is no sitting, the screen holds the reports that say why.
    fn play(&self, first: Sitting, terminal: &Terminal, console: &mut Console) -> io::Result<()> {
        let (mut sitting, mut position, mut count) = (Some(first), 0, 0);
        let (interrupt, mut history, mut is_stale) = (host::interrupt(), Vec::new(), true);

        while !interrupt.load(Relaxed) {
            if let Some(Sitting {
                loaded,
                game,
                adviser,
            }) = &mut sitting
            {
                count = loaded.chosen.len();
                if adviser.advise(game) | std::mem::take(&mut is_stale) {
                    history.clone_from(&game.replay.labels);
                    terminal.draw(
                        &screen::lines(game, &loaded.sources, (position, count), terminal.size()),
                        console.style,
                    )?;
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
                        .for_each(|sitting| sitting.game.handle(input));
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
                        Some(Sitting { loaded, .. }) if !self.can_reload() => {
                            self.sit(loaded, position, console)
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
                Some(sitting) if turn == 0 => sitting.game.resume(&history),
                _ if turn > 0 => history.clear(),
                _ => {}
            }
            is_stale = true;
        }
        Ok(())
    }
}
