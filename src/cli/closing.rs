//! `when finished`, which `daedal solve` prints after the last level.

use super::Run;
use super::console::{Console, Status};
use super::load::Loaded;
use daedal::wording::printable;
use daedal::{Answer, Error, Level, Totals};
use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub(super) struct Closing {
    /// Nothing unless the puzzle has such output, and it is to be printed.
    totals: Option<Mutex<Totals>>,
    /// How many levels have been chosen.
    levels: usize,
}

impl Closing {
    /// Takes in more levels that are to be answered. An input that is streamed brings them a few at a time.
    pub fn expect(&mut self, loaded: &Loaded, console: &Console) {
        self.levels += loaded.chosen.len();
        if self.totals.is_none() && !console.json {
            self.totals = loaded.levels.puzzle().totals().map(Mutex::new);
        }
    }

    pub fn add(&self, level: &Level, answer: &Answer) -> Result<(), Error> {
        let add = |totals: &Mutex<Totals>| {
            totals
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(level, answer)
        };
        self.totals.as_ref().map_or(Ok(()), add)
    }

    pub fn print(self, console: &mut Console) -> Run {
        let Some(totals) = self.totals else {
            return Ok(());
        };
        let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        if totals.levels() < self.levels || console.status != Status::Answered {
            console.remark(
                "`when finished` is left out, since not every level was answered in this run\n",
            );
            return Ok(());
        }
        let text = totals.text().map_err(|error| console.abort(error))?;
        console.write(&printable(&text));
        Ok(())
    }
}
