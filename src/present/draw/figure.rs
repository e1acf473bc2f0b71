//! Tiles, marks and pieces in SVG, each about the origin.

use super::elements::{FAINT, INK, PAPER, escape, inscription, placed, shape};
use super::geometry::{CELL, Geometry, Point, are_adjacent};
use super::pixels::{posed, scale, sprite};
use super::sketch::{FLOOR, Form, Style, is_light};

/// How far each sort of thing reaches from the middle of its cell.
pub(super) const TILE_RADIUS: f64 = 11.0;
pub(super) const PIECE_RADIUS: f64 = 13.0;

/// The colour of text that is written on a thing.
fn ink(style: &Style) -> &'static str {
    match &style.form {
        Form::Shape(name) if matches!(name.as_str(), "ring" | "cross") => INK,
        Form::Sprite(_) => INK,
        _ if style.colour == FLOOR => FAINT,
        _ if is_light(&style.colour) => INK,
        _ => PAPER,
    }
}

/// The text of a thing.
pub(super) fn label(style: &Style) -> String {
    let text = inscription(&style.text, ink(style));
    match style.is_sprite() && !text.is_empty() {
        true => with_halo(&text),
        false => text,
    }
}

/// A pale rim keeps a sign legible on whatever lies under it.
fn with_halo(sign: &str) -> String {
    format!(
        r#"<g stroke="{FLOOR}" stroke-width="3" stroke-linejoin="round" paint-order="stroke">{sign}</g>"#
    )
}

/// A thing on one cell. A shape or a spot reaches `radius` from its middle.
pub(super) fn on_cell(geometry: &Geometry, style: &Style, radius: f64) -> String {
    let colour = escape(&style.colour);
    let body = match &style.form {
        Form::Badge => return badge(geometry, &style.text, &colour),
        Form::Fill => {
            let outline = geometry.outline((0, 0), 1);
            format!(r#"<path d="{outline}" fill="{colour}" stroke="{colour}"/>"#)
        }
        Form::Spot => format!(
            r#"<g opacity=".8">{}</g>"#,
            shape("circle", radius, &colour)
        ),
        Form::Shape(name) => shape(name, radius, &colour),
        Form::Sprite(picture) => sprite(picture, style.main_colour()),
    };
    posed(body, style.pose) + &label(style)
}

/// A tinted cell with a symbol on it, or with a ring if the symbol would be hard to see.
fn badge(geometry: &Geometry, text: &str, colour: &str) -> String {
    let sign = match text {
        "" | " " | "." | "," => shape("ring", 8.0, colour),
        _ => inscription(text, if is_light(colour) { INK } else { colour }),
    };
    let tint = match geometry.is_hex {
        true => format!(
            r#"<path d="{}" fill="{colour}"/>"#,
            geometry.outline((0, 0), 1)
        ),
        false => shape("square", 15.5, colour),
    };
    format!(r#"<g opacity=".28">{tint}</g>{}"#, with_halo(&sign))
}

/// A piece whose cells have these middles, of which the first is the origin. The cells of a chain
/// are joined in order, and those of any other piece wherever they touch.
pub(super) fn piece(geometry: &Geometry, style: &Style, cells: &[Point], is_chain: bool) -> String {
    let (colour, scale) = (escape(style.main_colour()), scale(style.pose));
    let name = match &style.form {
        // Squares would overlap, and look askew.
        Form::Shape(name) if name == "square" && geometry.is_hex => "circle",
        Form::Shape(name) => name,
        _ => "circle",
    };
    let one = match &style.form {
        Form::Sprite(picture) => sprite(picture, style.main_colour()),
        _ => shape(name, PIECE_RADIUS, &colour),
    };
    let one = posed(one, style.pose);
    let limbs = || -> String { cells[1..].iter().map(|&cell| placed(cell, &one)).collect() };
    let rest = match (is_chain, style.is_sprite()) {
        (true, true) => outlined_chain(cells, &colour, scale),
        (true, false) => chain(cells, &colour, 19.0 * scale),
        (false, true) => limbs(),
        (false, false) => {
            let is_massive = name == "square" || geometry.is_hex && name == "circle";
            joints(cells, &colour, is_massive, scale) + &limbs()
        }
    };
    rest + &one + &label(style)
}

/// What joins the cells of a rigid piece: as thick as they are if it is massive, and else thin.
fn joints(cells: &[Point], colour: &str, is_massive: bool, scale: f64) -> String {
    let mut joints = String::new();
    let mut middles = String::new();
    for &(x, y) in cells {
        let later = cells.iter().filter(|&&other| other > (x, y));
        for other in later.filter(|&&other| are_adjacent((x, y), other)) {
            joints += &format!("M{x} {y}L{} {}", other.0, other.1);
        }
        let block = [(x + CELL, y), (x, y + CELL), (x + CELL, y + CELL)];
        if block.iter().all(|cell| cells.contains(cell)) {
            middles += &format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z");
        }
    }
    let line = |width: f64| {
        let width = (width * scale).round();
        format!(r#"<path d="{joints}" stroke="{colour}" stroke-width="{width}"/>"#)
    };
    match is_massive {
        _ if joints.is_empty() => String::new(),
        true => line(26.0) + &format!(r#"<path d="{middles}" fill="{colour}"/>"#),
        false => line(5.0),
    }
}

/// The body that goes with a sprite for a head. It has a spot on each cell, so that they can be counted.
fn outlined_chain(cells: &[Point], colour: &str, scale: f64) -> String {
    let spot = format!(
        r#"<g opacity=".35">{}</g>"#,
        shape("square", 4.0 * scale, PAPER)
    );
    let spots: String = cells[1..].iter().map(|&cell| placed(cell, &spot)).collect();
    chain(cells, INK, 26.0 * scale) + &chain(cells, colour, 22.0 * scale) + &spots
}

/// A line from the head to the tail. Its coils stay apart if it is thinner than a cell.
fn chain(cells: &[Point], colour: &str, width: f64) -> String {
    let mut path = String::from("M0 0");
    for pair in cells.windows(2) {
        let (x, y) = pair[1];
        path += &match are_adjacent(pair[0], pair[1]) {
            true => format!("L{x} {y}"),
            false => format!("M{x} {y}h0"),
        };
    }
    format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.0}" stroke-linecap="round" stroke-linejoin="round"/>"#
    )
}
