//! The SVG elements that pictures are made of: shapes and text.

use crate::diagnostic::printable;

pub(super) const PAPER: &str = "#ffffff";
pub(super) const INK: &str = "#1f2937";
pub(super) const FAINT: &str = "#6b7280";
pub(super) const RULING: &str = "#e3ded1";

/// One of [`crate::model::rules::SHAPES`] about the origin, reaching about `radius` from it.
pub(super) fn shape(name: &str, radius: f64, colour: &str) -> String {
    let polygon = |radii: &[f64]| {
        let corner = |(index, share): (usize, &f64)| {
            let (sine, cosine) =
                (std::f64::consts::TAU * index as f64 / radii.len() as f64).sin_cos();
            format!(
                "{:.1},{:.1}",
                sine * radius * share,
                -cosine * radius * share
            )
        };
        let corners: Vec<String> = radii.iter().enumerate().map(corner).collect();
        format!(
            r#"<polygon points="{}" fill="{colour}"/>"#,
            corners.join(" ")
        )
    };
    let (arm, side) = (radius * 0.7, radius * 2.0);
    match name {
        "circle" => format!(r#"<circle r="{radius}" fill="{colour}"/>"#),
        "ring" => format!(
            r#"<circle r="{arm:.1}" fill="none" stroke="{colour}" stroke-width="{:.1}"/>"#,
            radius / 4.0
        ),
        "diamond" => polygon(&[1.15; 4]),
        "triangle" => polygon(&[1.15; 3]),
        "star" => polygon(&[1.2, 0.55].repeat(5)),
        "cross" => format!(
            r#"<path d="M-{arm:.1} -{arm:.1}L{arm:.1} {arm:.1}M-{arm:.1} {arm:.1}L{arm:.1} -{arm:.1}" stroke="{colour}" stroke-width="{:.1}" stroke-linecap="round"/>"#,
            radius / 2.5
        ),
        _ => format!(
            r#"<rect x="-{radius}" y="-{radius}" width="{side}" height="{side}" rx="{:.1}" fill="{colour}"/>"#,
            radius / 3.0
        ),
    }
}

/// Text centred on the origin, small enough for a cell.
pub(super) fn inscription(text: &str, colour: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let ems: f64 = text.chars().map(breadth).sum();
    let size = (300.0 / ems).floor().clamp(1.0, 150.0) / 10.0;
    format!(
        r#"<text y="{:.1}" font-size="{size}" font-weight="700" text-anchor="middle" fill="{colour}">{}</text>"#,
        size * 0.35,
        escape(text)
    )
}

/// About how wide a bold character is in a wide font, as a share of the font's size.
fn breadth(character: char) -> f64 {
    match character {
        'M' | 'W' | 'm' | 'w' | '@' | '%' => 1.1,
        'A'..='Z' | '#' | '&' | '+' | '<' | '=' | '>' | '^' | '~' => 0.85,
        'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | '/' | '!' | '-' => 0.42,
        _ if character.is_ascii() => 0.71,
        _ => 1.1,
    }
}

/// A line of text that begins at a point.
pub(super) fn line((x, y): (i64, i64), size: i64, colour: &str, text: &str) -> String {
    format!(
        r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{}</text>"#,
        escape(text)
    )
}

pub(super) fn placed((x, y): (i64, i64), content: &str) -> String {
    format!(r#"<g transform="translate({x} {y})">{content}</g>"#)
}

/// Text that stays text in XML and HTML, inside an element or an attribute.
pub(super) fn escape(text: &str) -> String {
    let safe = printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    safe.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
