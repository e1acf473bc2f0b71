//! One state as an SVG picture, for a host that shows a game as it is played.

use super::elements::{escape, placed};
use super::scene::Scene;
use super::sketch::{FLOOR, Sketch, View};
use crate::diagnostic::Diagnostic;
use crate::model::rules::Value;

/// The room round the board.
const MARGIN: i64 = 3;
const HIGHLIGHT: &str = "#111827";
const RIM: &str = r#" class="chosen" filter="drop-shadow(1.5px 0 #fff) drop-shadow(-1.5px 0 #fff) drop-shadow(0 1.5px #fff) drop-shadow(0 -1.5px #fff) drop-shadow(0 0 .6px #000) drop-shadow(0 0 .6px #000) drop-shadow(0 0 .6px #000)""#;

/// A picture and its legend.
#[derive(Default)]
pub(crate) struct Still {
    pub svg: String,
    /// A small picture, and its name.
    pub legend: Vec<(String, String)>,
}

/// Each piece is a `g` with its number in `data-piece`. The frame round the `cursor` and the
/// `selected` piece, which gets a white rim in a dark one, have the class `chosen`.
pub(crate) fn still(
    sketch: &Sketch,
    view: View,
    cursor: Option<Value>,
    selected: Option<usize>,
) -> Result<Still, Diagnostic> {
    let scene = Scene::new(sketch)?;
    if scene.is_blank {
        return Ok(Still::default());
    }
    let (ground, geometry) = (&scene.ground, &scene.geometry);
    let mut drawing = format!("{}{}", ground.fills, ground.emblems);
    let [marks, covering] = scene.marks(&view);
    drawing += &marks;
    drawing += &ground.walls;
    if let Some(cell) = cursor {
        let outline = geometry.outline((0, 0), 1);
        let frame = format!(
            r#"<g class="chosen" fill="none" stroke-linejoin="round" transform="scale(.96)"><path d="{outline}" stroke="{FLOOR}" stroke-width="4"/><path d="{outline}" stroke="{HIGHLIGHT}" stroke-width="2"/></g>"#
        );
        drawing += &placed(geometry.centre(cell), &frame);
    }
    for (piece, figure) in view.figures.iter().enumerate().rev() {
        if let Some(sprite) = scene.sprite(figure) {
            let ((x, y), body) = (sprite.position, sprite.drawing);
            let rim = if selected == Some(piece) { RIM } else { "" };
            drawing += &format!(
                r#"<g data-piece="{piece}" transform="translate({x} {y})"{rim}>{body}</g>"#
            );
        }
    }
    drawing += &covering;
    let (width, height) = (geometry.size.0 + 2 * MARGIN, geometry.size.1 + 2 * MARGIN);
    let label = escape(&sketch.instance.level.name);
    let attributes = format!(
        r#"viewBox="-{MARGIN} -{MARGIN} {width} {height}" width="{width}" height="{height}" role="img" aria-label="{label}""#
    );
    let entries = scene.legend(&[view]).into_iter();
    let entry = |(drawing, name): (String, &str)| (icon(&drawing), name.to_owned());
    Ok(Still {
        svg: document(&attributes, &drawing),
        legend: entries.map(entry).collect(),
    })
}

/// A drawing about the origin, as a picture of one cell.
pub(super) fn icon(drawing: &str) -> String {
    document(
        r#"viewBox="-17 -17 34 34" overflow="visible" aria-hidden="true""#,
        drawing,
    )
}

fn document(attributes: &str, drawing: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {attributes} font-family="system-ui, sans-serif">{drawing}</svg>"#
    )
}
