//! A run of moves as the states along it, with each piece keeping its number throughout.

use super::sketch::{Sketch, View};
use crate::diagnostic::{Diagnostic, plural};
use crate::model::rules::{NONE, Value};
use crate::present::report::level_title;
use crate::reference::{Event, Instance, Machine, Replay, State};
use std::ops::Range;

pub(crate) struct Playback<'a> {
    pub sketch: Sketch<'a>,
    pub replay: &'a Replay,
    /// The start, then the state after each move.
    pub frames: Vec<Frame>,
    /// Whether one path tells the whole story: one piece of one cell moves, and no cell changes.
    pub(super) is_one_path: bool,
}

pub(crate) struct Frame {
    pub state: State,
    /// The objectives so far, as in "pushes 2, moves 5".
    pub totals: String,
}

/// A piece going from one cell to another.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub piece: usize,
    pub from: Value,
    pub to: Value,
    pub heading: Option<Value>,
}

impl<'a> Playback<'a> {
    pub fn new(instance: &'a Instance, replay: &'a Replay) -> Result<Self, Diagnostic> {
        let (mut again, mut machine) = (Replay::new(instance), Machine::new(instance));
        let mut frames = vec![Frame::at_end(instance, &again)];
        for &action in &replay.actions {
            again
                .push(&mut machine, action)?
                .map_err(|_| instance.internal_error("a legal move was refused"))?;
            frames.push(Frame::at_end(instance, &again));
        }
        let mut playback = Self {
            sketch: Sketch::new(instance),
            replay,
            frames,
            is_one_path: false,
        };
        playback.check_drawings()?;
        playback.is_one_path = playback.has_lone_mover();
        Ok(playback)
    }

    /// What a frame looks like. It fails with the error that a `draw` meets.
    pub(super) fn view(&self, frame: usize) -> Result<View, Diagnostic> {
        self.checked(self.sketch.view(&self.frames[frame].state), frame)
    }

    fn checked(&self, mut view: View, frame: usize) -> Result<View, Diagnostic> {
        let Some(fault) = view.fault.take() else {
            return Ok(view);
        };
        let (level, moves) = (&self.sketch.instance.level.name, plural(frame, "move"));
        Err(fault.note(format!("in drawing level `{level}` after {moves}")))
    }

    /// Finds any error in a `draw` that a picture made of characters would meet.
    fn check_drawings(&self) -> Result<(), Diagnostic> {
        let instance = self.sketch.instance;
        let mut drawings = instance.rules.appearance.drawings.iter();
        if drawings.all(|drawing| drawing.is_ornament) || !instance.fits_in_text() {
            return Ok(());
        }
        for (index, frame) in self.frames.iter().enumerate() {
            self.checked(self.sketch.plain_view(&frame.state), index)?;
        }
        Ok(())
    }

    pub(super) fn moves(&self) -> usize {
        self.replay.labels.len()
    }

    /// The puzzle's title, if it has one, and the level's.
    pub(super) fn title(&self) -> String {
        let (instance, level) = (
            self.sketch.instance,
            level_title(&self.sketch.instance.level.name),
        );
        instance
            .rules
            .title
            .as_ref()
            .map_or(level.clone(), |title| format!("{title}: {level}"))
    }

    /// The hops of some moves, which count from 0.
    pub(super) fn hops(&self, turns: Range<usize>) -> impl Iterator<Item = Hop> {
        turns
            .flat_map(|turn| self.replay.events(turn))
            .filter_map(|event| match *event {
                Event::Moved {
                    piece,
                    from,
                    to,
                    heading,
                } if from != NONE && to != NONE && from != to => Some(Hop {
                    piece,
                    from,
                    to,
                    heading,
                }),
                _ => None,
            })
    }

    fn has_lone_mover(&self) -> bool {
        let Some(Hop { piece: mover, .. }) = self.hops(0..self.moves()).next() else {
            return false;
        };
        let start = self.sketch.plain_view(&self.frames[0].state);
        let has_same_scenery = |frame: &Frame| {
            let view = self.sketch.plain_view(&frame.state);
            let mut figures = view.figures.iter().zip(&start.figures).enumerate();
            view.marks == start.marks
                && view.figures[mover].cells.len() <= 1
                && figures.all(|(piece, (now, then))| piece == mover || now == then)
        };
        self.hops(0..self.moves()).all(|hop| hop.piece == mover)
            && self.frames.iter().all(has_same_scenery)
    }

    /// "start", or the numbers and labels of some moves, as in "3–4: E S".
    pub(super) fn caption(&self, turns: Range<usize>) -> String {
        let labels = self.replay.labels[turns.clone()].join(" ");
        match turns.len() {
            0 => "start".into(),
            1 => format!("{}: {labels}", turns.end),
            _ => format!("{}–{}: {labels}", turns.start + 1, turns.end),
        }
    }
}

impl Frame {
    /// The end of `replay`, with pieces that are alike put back in the order in which they began.
    pub fn at_end(instance: &Instance, replay: &Replay) -> Self {
        let (rules, mut state) = (&instance.rules, replay.end.clone());
        for group in &instance.groups {
            for member in group {
                let home = group
                    .iter()
                    .find(|home| home[0] == replay.identities[member[0]])
                    .unwrap_or(member);
                home.iter()
                    .zip(member)
                    .for_each(|(&home, &slot)| state[home] = replay.end[slot]);
            }
        }
        let total = |&counter: &usize| {
            format!(
                "{} {}",
                rules.counters[counter].name,
                replay.total(rules, counter)
            )
        };
        Self {
            state,
            totals: rules
                .objectives
                .iter()
                .map(total)
                .collect::<Vec<_>>()
                .join(", "),
        }
    }
}

/// The first `most` characters of `text`, the last an ellipsis if there were more.
pub(super) fn shorten(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text
            .chars()
            .take(most.saturating_sub(1))
            .chain(['…'])
            .collect(),
        None => text.into(),
    }
}
