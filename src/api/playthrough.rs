//! Moves that somebody gives, and ways to see inside them.

use super::{Error, Level, Report};
use crate::diagnostic::{Diagnostic, Sources};
use crate::lang::check;
use crate::limits;
use crate::present::draw::{self, Playback};
use crate::present::report::{self, TracedTurn};
use crate::reference::{Instance, Machine, Replay};
use crate::workbench::analysis::{Ending, Reading};
use std::sync::Arc;

/// Moves that have been played as far as they go. They need not win.
pub struct Playthrough {
    instance: Arc<Instance>,
    sources: Sources,
    replay: Replay,
    wins: bool,
    /// The action that was refused, or met an error, after the last one that was made.
    failed: Option<usize>,
    misstep: Option<Report>,
}

impl Level {
    /// Plays moves that are written as `solve` prints them, and searches nothing. Reports call the
    /// moves `name`. They stop at a move that is not allowed, or at an error in the rules.
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("sokoban").unwrap().read("mine", "#@$.#").remove(0)?;
    /// let turns = level.play_through("moves", "R")?.trace();
    /// assert!(turns[0].happenings.iter().any(|happening| happening.text.ends_with("from (2,0) to (3,0)")));
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn play_through(&self, name: &str, moves: &str) -> Result<Playthrough, Error> {
        Playthrough::new(
            Arc::clone(self.instance()),
            self.sources().clone(),
            name,
            moves,
        )
    }

    /// The value of an expression after some moves, as output would print it. The bare name of an
    /// array or a table gives each of its elements on a line. A move that is not allowed is an error.
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("sokoban").unwrap().read("mine", "#@ $.#").remove(0)?;
    /// assert_eq!(level.evaluate("[p.x for p in piece]", "r")?, "2 3");
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn evaluate(&self, expression: &str, moves: &str) -> Result<String, Error> {
        let (mut sources, files) = (self.sources().clone(), &self.collection().puzzle().files);
        let query = sources
            .add("--expr", expression.into(), limits::PUZZLE_BYTES)
            .map_err(|error| self.error(error))?;
        let rules = check::check_with_query(
            files.root(),
            &|user, path| files.find(user, path),
            query,
            &mut sources,
        )
        .map_err(|errors| Error::new(errors, &sources))?;
        let instance = Instance::new(Arc::new(rules), self.instance().level.clone())
            .map_err(|error| Error::new([error], &sources))?;
        let played = Playthrough::new(Arc::new(instance), sources, "--moves", moves)?;
        if let Some(misstep) = played.misstep {
            return Err(misstep.into());
        }
        let mut machine = Machine::new(&played.instance);
        machine.load(&played.replay.end);
        let span = played.sources.whole(query);
        let words = played
            .instance
            .rules
            .query
            .as_ref()
            .map(|text| machine.wording(text, span));
        words
            .unwrap_or(Ok(String::new()))
            .map_err(|error| Error::new([error], &played.sources))
    }
}

impl Playthrough {
    fn new(
        instance: Arc<Instance>,
        mut sources: Sources,
        name: &str,
        moves: &str,
    ) -> Result<Self, Error> {
        let file = sources.add(name, moves.into(), limits::INPUT_BYTES);
        let wrong = |error| Error::new([error], &sources);
        let span = sources.whole(file.map_err(wrong)?);
        let text = sources.text(span);
        let reading = Reading::up_to_fault(&instance, text).map_err(wrong)?;
        let misstep = reading.misstep(&instance, text, span);
        Ok(Self {
            misstep: misstep.map(|misstep| Report::new(misstep, &sources)),
            failed: reading.failed_action(&instance, text),
            wins: reading.ending == Ending::Goal,
            replay: reading.replay,
            instance,
            sources,
        })
    }

    /// The report on the move that could not be made or the error that play met, if there is one.
    pub fn misstep(&self) -> Option<&Report> {
        self.misstep.as_ref()
    }

    /// The labels of the moves that were made.
    pub fn moves(&self) -> &[String] {
        &self.replay.labels
    }

    /// Each turn as it happened. A move that could not be made comes last, up to what stopped it.
    pub fn trace(&self) -> Vec<TracedTurn> {
        let actions = self.replay.actions.iter().copied().chain(self.failed);
        report::trace(&self.instance, &self.sources, actions, 0)
    }

    /// The moves drawn in text, as by `solve --show`.
    pub fn to_storyboard(&self) -> Result<String, Error> {
        self.draw(|playback, _| Ok(draw::storyboard(playback)))
    }

    /// The start and the state after each move, each drawn in text.
    pub fn to_pictures(&self) -> Result<Vec<String>, Error> {
        self.draw(|Playback { frames, sketch, .. }, _| {
            Ok(frames
                .iter()
                .map(|frame| sketch.picture(&frame.state))
                .collect())
        })
    }

    /// The moves as an SVG picture.
    pub fn to_svg(&self) -> Result<String, Error> {
        self.draw(draw::svg)
    }

    /// An HTML page that steps through the moves.
    pub fn to_html(&self) -> Result<String, Error> {
        self.draw(draw::page)
    }

    fn draw<T>(
        &self,
        draw: impl FnOnce(&Playback, &str) -> Result<T, Diagnostic>,
    ) -> Result<T, Error> {
        let ending = if self.wins {
            "reaches a goal"
        } else {
            "reaches no goal"
        };
        let summary = format!("{ending}: {}", report::moves_text(&self.replay));
        Playback::new(&self.instance, &self.replay)
            .and_then(|playback| draw(&playback, &summary))
            .map_err(|error| Error::new([error], &self.sources))
    }
}

impl std::fmt::Debug for Playthrough {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Playthrough")
            .field("moves", &self.moves())
            .finish_non_exhaustive()
    }
}
