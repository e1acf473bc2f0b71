//! The parts of a picture that never change.

use super::elements::{FAINT, RULING, escape, line, placed};
use super::figure::{TILE_RADIUS, label, on_cell};
use super::geometry::{CELL, Geometry, Point};
use super::sketch::{FLOOR, Form, Sketch};
use std::collections::BTreeMap;

/// A level's board in SVG, from the lowest layer to the highest.
pub(super) struct Ground {
    /// The colours of the cells, and the lines between them.
    pub fills: String,
    /// The symbols and shapes of tiles, which go on top of trails.
    pub emblems: String,
    /// The walls on the edges of cells, which go on top of marks.
    pub walls: String,
}

/// Cells of one colour along a row.
struct Stripe {
    /// The middle of the first.
    first: Point,
    count: i64,
}

impl Ground {
    pub fn new(sketch: &Sketch, geometry: &Geometry) -> Self {
        let instance = sketch.instance;
        // By whether the cells are solid, and then by colour.
        let mut stripes: BTreeMap<(bool, String), Vec<Stripe>> = BTreeMap::new();
        let (mut emblems, mut sprites) = (String::new(), String::new());
        for &cell in instance.board().cells_of(None) {
            let centre = geometry.centre(cell);
            let mut fill = (false, FLOOR.to_owned());
            if let Some(square) = sketch.shown_square(cell) {
                let style = sketch.tile_style(square);
                let emblem = if style.form == Form::Fill {
                    fill = (square.solid, style.colour.clone());
                    label(&style)
                } else {
                    on_cell(geometry, &style, TILE_RADIUS)
                };
                // A sprite fills its cell, and would hide a trail if it lay on top.
                let layer = if matches!(style.form, Form::Sprite(_)) {
                    &mut sprites
                } else {
                    &mut emblems
                };
                layer.extend((!emblem.is_empty()).then(|| placed(centre, &emblem)));
            }
            extend(stripes.entry(fill).or_default(), centre, geometry);
        }

        let (mut open, mut solid) = (String::new(), String::new());
        for ((is_solid, colour), stripes) in stripes {
            let outline = |stripe: &Stripe| geometry.outline(stripe.first, stripe.count);
            let path: String = stripes.iter().map(outline).collect();
            let colour = escape(&colour);
            let has_ruling = geometry.is_hex && !is_solid;
            let edge = if has_ruling { RULING } else { &colour };
            let layer = if is_solid { &mut solid } else { &mut open };
            *layer += &format!(r#"<path d="{path}" fill="{colour}" stroke="{edge}"/>"#);
        }
        Self {
            fills: open + &ruling(sketch, geometry) + &solid + &sprites,
            emblems,
            walls: walls(sketch, geometry),
        }
    }
}

/// Adds a cell to the last stripe if it comes next, and otherwise begins another.
fn extend(stripes: &mut Vec<Stripe>, centre: Point, geometry: &Geometry) {
    let next = |stripe: &Stripe| (stripe.first.0 + stripe.count * CELL, stripe.first.1);
    match stripes.last_mut() {
        Some(last) if !geometry.is_hex && next(last) == centre => last.count += 1,
        _ => stripes.push(Stripe {
            first: centre,
            count: 1,
        }),
    }
}

/// The lines between square cells, and the name of each layer.
fn ruling(sketch: &Sketch, geometry: &Geometry) -> String {
    let [width, height, depth] = sketch.instance.board().size.map(|side| side as i64);
    let (across, down) = geometry.layer;
    let mut drawing = String::new();
    for layer in 0..depth {
        let (x, y) = geometry.corner(layer);
        if !geometry.is_hex {
            let columns = (0..=width).map(|column| format!("M{} {y}v{down}", x + column * CELL));
            let rows = (0..=height).map(|row| format!("M{x} {}h{across}", y + row * CELL));
            let lines: String = columns.chain(rows).collect();
            drawing += &format!(r#"<path d="{lines}" stroke="{RULING}"/>"#);
        }
        if depth > 1 {
            drawing += &line((x, y - 6), 12, FAINT, &format!("layer {layer}"));
        }
    }
    drawing
}

/// A thick line along each side of a cell that has a wall.
fn walls(sketch: &Sketch, geometry: &Geometry) -> String {
    let mut paths: BTreeMap<usize, String> = BTreeMap::new();
    for wall in &sketch.instance.board().walls {
        let (x, y) = geometry.centre(wall.cell);
        let (across, down) = geometry.span(wall.side);
        // From one end of the side, at a right angle to the way through it.
        let start = (x + (across + down) / 2, y + (down - across) / 2);
        let path = paths.entry(wall.tile).or_default();
        *path += &format!("M{} {}l{} {across}", start.0, start.1, -down);
    }
    let draw = |(tile, path): (usize, String)| {
        let colour = escape(sketch.tile_colour(tile));
        format!(r#"<path d="{path}" stroke="{colour}" stroke-width="4" stroke-linecap="round"/>"#)
    };
    paths.into_iter().map(draw).collect()
}
