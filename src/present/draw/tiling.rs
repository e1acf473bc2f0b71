//! Many cells that look alike, as one path, so that a picture stays small on a large board.

use super::geometry::{CELL, Geometry, Point};
use super::pixels::sprite;
use super::sketch::{Form, Style};
use crate::model::rules::Sprite;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// Runs of cells along rows: for each, the middle of its first cell and its length.
#[derive(Default)]
pub(super) struct Stripes(Vec<(Point, i64)>);

impl Stripes {
    /// Adds a cell to the last stripe if it comes next, and otherwise begins another.
    pub fn add(&mut self, centre: Point, geometry: &Geometry) {
        match self.0.last_mut() {
            Some(((x, y), count)) if !geometry.is_hex && (*x + *count * CELL, *y) == centre => {
                *count += 1
            }
            _ => self.0.push((centre, 1)),
        }
    }

    pub fn outline(&self, geometry: &Geometry) -> String {
        let outline = |&(first, count): &(Point, i64)| geometry.outline(first, count);
        self.0.iter().map(outline).collect()
    }
}

/// Cells that are filled with sprites.
#[derive(Default)]
pub(super) struct Tiling(Vec<Patch>);

/// The cells that one SVG pattern fills.
struct Patch {
    sprite: Arc<Sprite>,
    colour: String,
    /// Where the pattern begins. Layers, and rows of hexagons, are out of step with each other.
    phase: Point,
    stripes: Stripes,
}

impl Tiling {
    /// A style that is no sprite adds nothing.
    pub fn add(&mut self, style: &Style, centre: Point, geometry: &Geometry) {
        let Form::Sprite(sprite) = &style.form else {
            return;
        };
        let phase = ((centre.0 + CELL / 2) % CELL, (centre.1 + CELL / 2) % CELL);
        let colour = style.main_colour();
        let found = self.0.iter().position(|patch| {
            patch.phase == phase && Arc::ptr_eq(&patch.sprite, sprite) && patch.colour == colour
        });
        let index = found.unwrap_or(self.0.len());
        self.0.extend(found.is_none().then(|| Patch {
            sprite: Arc::clone(sprite),
            colour: colour.into(),
            phase,
            stripes: Stripes::default(),
        }));
        self.0[index].stripes.add(centre, geometry);
    }

    pub fn draw(&self, geometry: &Geometry) -> String {
        let draw = |patch: &Patch| {
            let ((x, y), half) = (patch.phase, CELL / 2);
            let pattern = format!(
                r#"x="{x}" y="{y}" width="{CELL}" height="{CELL}" viewBox="-{half} -{half} {CELL} {CELL}" patternUnits="userSpaceOnUse">{}"#,
                sprite(&patch.sprite, &patch.colour)
            );
            // Several pictures may be put in one page, where an id must not mean two things.
            let id = format!("sprite-{:x}", xxh3_64(pattern.as_bytes()));
            format!(
                r#"<pattern id="{id}" {pattern}</pattern><path d="{}" fill="url(#{id})" shape-rendering="crispEdges"/>"#,
                patch.stripes.outline(geometry)
            )
        };
        self.0.iter().map(draw).collect()
    }
}
