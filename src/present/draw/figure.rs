//! Tiles, marks and pieces in SVG, each about the origin.

use super::elements::{FAINT, INK, PAPER, escape, inscription, placed, shape};
use super::geometry::{CELL, Geometry, Point, are_adjacent};
use super::pixels::{posed, sprite};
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
    inscription(&style.text, ink(style))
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
        Form::Sprite(picture) => sprite(picture),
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
    // The halo keeps a symbol legible where a trail runs under it.
    format!(
        r#"<g opacity=".28">{tint}</g><g stroke="{FLOOR}" stroke-width="3" stroke-linejoin="round" paint-order="stroke">{sign}</g>"#
    )
}

/// A piece whose cells have these middles, of which the first is the origin. The cells of a chain
/// are joined in order, and those of any other piece wherever they touch.
pub(super) fn piece(geometry: &Geometry, style: &Style, cells: &[Point], is_chain: bool) -> String {
    let colour = escape(&style.colour);
    if let Form::Sprite(picture) = &style.form {
        let one = posed(sprite(picture), style.pose);
        let rest = match is_chain {
            true => chain(cells, &colour),
            false => cells[1..].iter().map(|&cell| placed(cell, &one)).collect(),
        };
        return rest + &one + &label(style);
    }
    let name = match &style.form {
        // Squares would overlap, and look askew.
        Form::Shape(name) if name == "square" && geometry.is_hex => "circle",
        Form::Shape(name) => name,
        _ => "circle",
    };
    let mut drawing = if is_chain {
        chain(cells, &colour)
    } else {
        body(cells, name, &colour, geometry.is_hex)
    };
    drawing += &posed(shape(name, PIECE_RADIUS, &colour), style.pose);
    drawing + &label(style)
}

/// A rigid piece, but for its first cell.
fn body(cells: &[Point], name: &str, colour: &str, is_hex: bool) -> String {
    let limb = |&cell: &Point| placed(cell, &shape(name, PIECE_RADIUS, colour));
    let limbs: String = cells[1..].iter().map(limb).collect();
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
    if joints.is_empty() {
        return limbs;
    }
    let is_massive = name == "square" || is_hex && name == "circle";
    if !is_massive {
        return format!(r#"<path d="{joints}" stroke="{colour}" stroke-width="5"/>{limbs}"#);
    }
    format!(
        r#"<path d="{joints}" stroke="{colour}" stroke-width="26"/><path d="{middles}" fill="{colour}"/>{limbs}"#
    )
}

/// A line from the head to the tail, thin enough that its coils stay apart.
fn chain(cells: &[Point], colour: &str) -> String {
    let mut path = String::from("M0 0");
    for pair in cells.windows(2) {
        let (x, y) = pair[1];
        path += &match are_adjacent(pair[0], pair[1]) {
            true => format!("L{x} {y}"),
            false => format!("M{x} {y}h0"),
        };
    }
    format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="19" stroke-linecap="round" stroke-linejoin="round"/>"#
    )
}
