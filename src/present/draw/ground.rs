//! The parts of a picture that never change.

use super::elements::{FAINT, RULING, escape, line, placed};
use super::figure::{TILE_RADIUS, label, on_cell};
use super::geometry::{CELL, Geometry};
use super::sketch::{FLOOR, Form, Sketch, Style};
use super::tiling::{Stripes, Tiling};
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

impl Ground {
    pub fn new(sketch: &Sketch, geometry: &Geometry) -> Self {
        let backdrop = sketch.backdrop();
        // By whether the cells are solid, and then by colour.
        let mut fills: BTreeMap<(bool, String), Stripes> = BTreeMap::new();
        // Sprites fill their cells, and would hide a trail if they were emblems.
        let (mut floor, mut sprites) = (Tiling::default(), Tiling::default());
        let mut emblems = String::new();
        for &cell in sketch.instance.board().cells_of(None) {
            let centre = geometry.centre(cell);
            let square = sketch.shown_square(cell);
            let style = square.map(|square| sketch.tile_style(square));
            let style = style.unwrap_or_else(|| Style::plain(backdrop.form.clone(), FLOOR));
            let is_floor = square.is_none_or(|square| Some(square.tile) == sketch.floor);
            let mut fill = (false, FLOOR.to_owned());
            let emblem = match style.form {
                Form::Fill => {
                    let is_solid = square.is_some_and(|square| square.solid);
                    fill = (is_solid, style.colour.clone());
                    label(&style)
                }
                Form::Sprite(_) if is_floor => {
                    let style = if square.is_some() { &style } else { &backdrop };
                    floor.add(style, centre, geometry);
                    label(style)
                }
                Form::Sprite(_) => {
                    floor.add(&backdrop, centre, geometry);
                    sprites.add(&style, centre, geometry);
                    label(&style)
                }
                _ => {
                    floor.add(&backdrop, centre, geometry);
                    on_cell(geometry, &style, TILE_RADIUS)
                }
            };
            emblems.extend((!emblem.is_empty()).then(|| placed(centre, &emblem)));
            fills.entry(fill).or_default().add(centre, geometry);
        }

        let (mut open, mut solid) = (String::new(), String::new());
        for ((is_solid, colour), stripes) in fills {
            let (path, colour) = (stripes.outline(geometry), escape(&colour));
            let has_ruling = geometry.is_hex && !is_solid;
            let edge = if has_ruling { RULING } else { &colour };
            let layer = if is_solid { &mut solid } else { &mut open };
            *layer += &format!(r#"<path d="{path}" fill="{colour}" stroke="{edge}"/>"#);
        }
        let sprites = floor.draw(geometry) + &sprites.draw(geometry);
        Self {
            fills: open + &ruling(sketch, geometry) + &solid + &sprites,
            emblems,
            walls: walls(sketch, geometry),
        }
    }

    /// Bare ground, for a puzzle that has no grid.
    pub fn sheet(geometry: &Geometry) -> Self {
        let (width, height) = geometry.size;
        Self {
            fills: format!(r#"<rect width="{width}" height="{height}" rx="6" fill="{FLOOR}"/>"#),
            emblems: String::new(),
            walls: String::new(),
        }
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
