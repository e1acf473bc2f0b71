//! What the workbench shows: analyses as text and JSON, solutions as text, SVG and HTML, and graphs.
//!
//! Text from a puzzle is escaped for each format, and never becomes markup.

mod elements;
mod figure;
mod geometry;
mod graph;
mod ground;
mod invariant;
mod page;
mod playback;
mod remedy;
mod scene;
mod still;
mod storyboard;
mod survey;
mod svg;
mod swatch;
mod table;
mod trail;
mod why;
mod written;

pub(crate) use geometry::cell_at;
pub(crate) use graph::Diagram;
pub(crate) use page::page;
pub(crate) use playback::{Frame, Playback};
pub(crate) use still::{Still, still};
pub(crate) use storyboard::storyboard;
pub(crate) use survey::{survey_record, survey_text};
pub(crate) use svg::svg;
pub(crate) use swatch::swatches;
pub(crate) use table::{Row, table};
pub(crate) use why::{Why, WhyRecord};

/// Puts `margin` before each line that is not empty, and a line end after each line.
fn indent(text: &str, margin: &str) -> String {
    text.lines()
        .map(|line| format!("{margin}{line}").trim_end().to_owned() + "\n")
        .collect()
}
