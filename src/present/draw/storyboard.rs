//! A solution as text: its path on the board, or the boards in turn.

use super::indent;
use super::playback::{Hop, Playback, shorten};
use crate::diagnostic::printable;
use crate::model::rules::{COMPASS, Value};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

/// Boards are set side by side up to this width, whatever the terminal's, so that output never varies.
const WIDTH: usize = 100;
const GAP: usize = 3;
/// The arrow for each direction of [`COMPASS`].
const ARROWS: [char; 10] = ['↑', '↓', '→', '←', '⇑', '⇓', '↗', '↖', '↘', '↙'];

/// Every line is indented, and ends with a line end.
pub(crate) fn storyboard(playback: &Playback) -> String {
    let sketch = &playback.sketch;
    let caption = |frame: usize| playback.caption(frame.saturating_sub(1)..frame);
    let frames = playback.frames.iter().enumerate();
    if !sketch.instance.rules.has_grid() {
        let widest = (0..playback.frames.len())
            .map(|frame| caption(frame).width())
            .max()
            .unwrap_or(0);
        let rows = frames.map(|(index, frame)| {
            pad(&caption(index), widest + GAP) + &sketch.captions(&frame.state).join(", ")
        });
        return indent(&rows.collect::<Vec<_>>().join("\n"), "  ");
    }
    let panels = match playback.is_one_path {
        true => legs(playback),
        false => frames
            .map(|(index, frame)| format!("{}\n{}", caption(index), sketch.picture(&frame.state)))
            .collect(),
    };
    indent(&(side_by_side(&panels) + &sketch.legend().join("  ")), "  ")
}

/// The path, with a new board wherever it would run over itself.
fn legs(playback: &Playback) -> Vec<String> {
    let (mut panels, mut first) = (Vec::new(), 0);
    let mut trail: FxHashMap<Value, char> = FxHashMap::default();
    for turn in 0..=playback.moves() {
        let is_last = turn == playback.moves();
        if is_last
            || playback
                .hops(turn..turn + 1)
                .any(|hop| trail.contains_key(&hop.to))
        {
            let board = playback
                .sketch
                .annotated(&playback.frames[turn].state, |cell| {
                    trail.get(&cell).map(char::to_string)
                });
            let width = board
                .lines()
                .map(UnicodeWidthStr::width)
                .max()
                .unwrap_or(0)
                .max(24);
            panels.push(format!(
                "{}\n{board}",
                shorten(&playback.caption(first..turn), width)
            ));
            (trail, first) = (FxHashMap::default(), turn);
        }
        if !is_last {
            trail.extend(
                playback
                    .hops(turn..turn + 1)
                    .map(|hop| (hop.from, arrow(hop, turn))),
            );
        }
    }
    panels
}

/// An arrow or, for a leap, the last digit of its move's number.
fn arrow(hop: Hop, turn: usize) -> char {
    let known = COMPASS
        .iter()
        .zip(ARROWS)
        .find(|((.., offset), _)| hop.heading == Some(*offset));
    known.map_or(char::from(b'0' + ((turn + 1) % 10) as u8), |(_, arrow)| {
        arrow
    })
}

fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// Sets blocks of text in rows, with an empty line between rows.
pub(crate) fn side_by_side(panels: &[String]) -> String {
    let panels: Vec<String> = panels.iter().map(|panel| printable(panel)).collect();
    let width = panels
        .iter()
        .flat_map(|panel| panel.lines())
        .map(UnicodeWidthStr::width)
        .max()
        .unwrap_or(0)
        + GAP;
    let row = |panels: &[String]| {
        let columns: Vec<Vec<&str>> = panels.iter().map(|panel| panel.lines().collect()).collect();
        let height = columns.iter().map(Vec::len).max().unwrap_or(0);
        let line = |y: usize| {
            columns
                .iter()
                .map(|lines| pad(lines.get(y).unwrap_or(&""), width))
                .collect::<String>()
        };
        (0..height).map(|y| line(y) + "\n").collect::<String>()
    };
    panels
        .chunks((WIDTH / width).max(1))
        .map(row)
        .collect::<Vec<_>>()
        .join("\n")
}
