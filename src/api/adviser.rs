//! Solves the position on the screen in the background, for hints and to tell when it is lost.

use super::Game;
use crate::reference::State;
use crate::solve::{Options, Session};
use crate::workbench::play::{Outlook, outlook};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;

/// Like [`Game::advise`], but it searches on a thread of its own while play goes on.
pub struct Adviser {
    options: Options,
    /// Raised to abandon the search.
    interrupt: Arc<AtomicBool>,
    /// The search that is running, and the state that it began from.
    search: Option<(State, JoinHandle<Outlook>)>,
}

impl Adviser {
    /// The limits apply to each search.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            interrupt: Arc::default(),
            search: None,
        }
    }

    /// Whether a search is under way.
    pub fn is_busy(&self) -> bool {
        self.search.is_some()
    }

    /// Begins, abandons or collects a search, and never waits. Says whether the game has learned something.
    pub fn advise(&mut self, game: &mut Game) -> bool {
        let game = &mut game.game;
        if let Some((state, search)) = self.search.take_if(|(_, search)| search.is_finished()) {
            let was_abandoned = self.interrupt.swap(false, Relaxed);
            if !was_abandoned {
                game.learn(&state, search.join().unwrap_or(Outlook::Unknown));
                return true;
            }
        }
        match (&self.search, game.question()) {
            (Some((state, _)), Some(wanted)) if state != wanted => {
                self.interrupt.store(true, Relaxed)
            }
            (None, Some(wanted)) => {
                let (instance, start) = (Arc::clone(&game.instance), wanted.clone());
                // A session of its own, since tables that levels share are built for their true starts.
                let mut session = Session::new(self.options.clone(), &instance.rules, []);
                session.interrupt = Arc::clone(&self.interrupt);
                let search =
                    std::thread::Builder::new().spawn(move || outlook(&session, &instance, start));
                self.search = search.ok().map(|search| (wanted.clone(), search));
            }
            _ => {}
        }
        false
    }
}

impl Drop for Adviser {
    fn drop(&mut self) {
        self.interrupt.store(true, Relaxed);
    }
}
