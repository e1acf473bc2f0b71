//! Boards and solutions as text, SVG and HTML, and state graphs.
//!
//! Text from a puzzle is escaped for each format, and never becomes markup.

mod elements;
mod figure;
mod geometry;
mod graph;
mod ground;
mod page;
mod pixels;
mod playback;
mod scene;
mod sketch;
mod still;
mod storyboard;
mod svg;
mod swatch;
mod tiling;
mod trail;

pub(crate) use geometry::{cell_at, centre_of};
pub(crate) use graph::Diagram;
pub(crate) use page::page;
pub(crate) use playback::{Frame, Playback};
pub(crate) use sketch::Sketch;
pub(crate) use still::still;
pub(crate) use storyboard::{side_by_side, storyboard};
pub(crate) use svg::svg;
pub(crate) use swatch::swatches;

/// Puts `margin` before each line that is not empty, and a line end after each line.
pub(super) fn indent(text: &str, margin: &str) -> String {
    text.lines()
        .map(|line| format!("{margin}{line}").trim_end().to_owned() + "\n")
        .collect()
}
