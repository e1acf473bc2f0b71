//! The parts of a picture of a level, in SVG: the board, the pieces, their trails and the legend.

use super::elements::{escape, placed};
use super::figure::{self, PIECE_RADIUS, TILE_RADIUS, on_cell};
use super::geometry::{Geometry, Point};
use super::ground::Ground;
use super::playback::Hop;
use super::sketch::{Figure, Form, Mark, Sketch, Style, View};
use super::trail::Trail;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::{Value, coordinates};
use std::collections::BTreeMap;

const MOST_CELLS: usize = 1 << 21;

pub(super) struct Scene<'a> {
    sketch: &'a Sketch<'a>,
    pub geometry: Geometry,
    pub ground: Ground,
    /// The puzzle has no grid, and draws nothing.
    pub is_blank: bool,
}

/// A piece that is in the picture.
pub(super) struct Sprite {
    /// The middle of its first cell.
    pub position: Point,
    /// The piece about that point.
    pub drawing: String,
}

impl<'a> Scene<'a> {
    pub fn new(sketch: &'a Sketch) -> Result<Self, Diagnostic> {
        let instance = sketch.instance;
        let cells = instance.board().volume();
        if cells > MOST_CELLS {
            let label = format!("it has {cells} cells, and the limit is {MOST_CELLS}");
            let error = Diagnostic::new(Code::TooLarge, "this grid is too large to draw")
                .label(instance.level.span, label)
                .help("`daedal solve` gives the moves");
            return Err(error);
        }
        let sheet = sheet_size(sketch).map(|size| Geometry::of_size(size, false));
        let is_blank = sheet.is_none() && !instance.rules.has_grid();
        let ground = sheet.as_ref().map(Ground::sheet);
        let geometry = sheet.unwrap_or_else(|| Geometry::new(instance));
        Ok(Self {
            sketch,
            ground: ground.unwrap_or_else(|| Ground::new(sketch, &geometry)),
            geometry,
            is_blank,
        })
    }

    /// A mark that lies beyond the picture is left out.
    pub fn mark(&self, mark: &Mark) -> String {
        let ((x, y), (width, height)) = (self.geometry.centre(mark.cell), self.geometry.size);
        match !self.is_blank && (0..width).contains(&x) && (0..height).contains(&y) {
            true => placed((x, y), &self.mark_drawing(mark)),
            false => String::new(),
        }
    }

    /// The marks of a view that lie under its pieces, and those that lie over them.
    pub fn marks(&self, view: &View) -> [String; 2] {
        [false, true].map(|is_over| {
            let marks = view.marks.iter().filter(|mark| mark.is_over == is_over);
            marks.map(|mark| self.mark(mark)).collect()
        })
    }

    fn mark_drawing(&self, mark: &Mark) -> String {
        // Spots of several layers on one cell differ in size, so that all of them show.
        let radius = match (&mark.style.form, mark.layer) {
            (Form::Spot, Some(layer)) => PIECE_RADIUS - 3.0 * (layer % 4) as f64,
            (_, None) => TILE_RADIUS,
            _ => PIECE_RADIUS,
        };
        on_cell(&self.geometry, &mark.style, radius)
    }

    pub fn sprite(&self, figure: &Figure) -> Option<Sprite> {
        let position = self.geometry.centre(*figure.cells.first()?);
        let relative = |&cell: &Value| {
            let (x, y) = self.geometry.centre(cell);
            (x - position.0, y - position.1)
        };
        let cells: Vec<Point> = figure.cells.iter().map(relative).collect();
        Some(Sprite {
            position,
            drawing: figure::piece(&self.geometry, &figure.style, &cells, figure.is_chain),
        })
    }

    fn piece_colour(&self, piece: usize) -> String {
        escape(&self.sketch.piece_style(piece).colour)
    }

    /// A ring round the cell on which a piece comes to rest.
    pub fn finish(&self, hop: Hop) -> String {
        let colour = self.piece_colour(hop.piece);
        placed(
            self.geometry.centre(hop.to),
            &format!(r#"<circle r="13" fill="none" stroke="{colour}" stroke-width="2.5"/>"#),
        )
    }

    /// The lines that hops leave, dotted where a piece changes layer or does not go by a plain step.
    pub fn trails(&self, hops: impl Iterator<Item = Hop>) -> String {
        let instance = self.sketch.instance;
        let mut by_piece: BTreeMap<usize, Trail> = BTreeMap::new();
        let hidden = &instance.rules.appearance.hidden_kinds;
        let leaves_trail = |hop: &Hop| {
            instance.owner(hop.piece) == hop.piece
                && !hidden.contains(&instance.pieces[hop.piece].kind)
        };
        for hop in hops.filter(leaves_trail) {
            let is_plain = hop.heading.is_some_and(|heading| {
                hop.from + heading == hop.to && coordinates(heading)[2] == 0
            });
            // The trail is that of the hindmost cell, which the piece does not then cover.
            let [across, down, _] = coordinates(hop.to - hop.from);
            let ahead = |&limb: &Value| coordinates(limb)[0] * across + coordinates(limb)[1] * down;
            let limbs = [0].iter().chain(&instance.pieces[hop.piece].limbs);
            let limb = limbs.copied().min_by_key(ahead).unwrap_or(0);
            let centre = |cell| self.geometry.centre(instance.board().displace(cell, limb));
            let trail = by_piece.entry(hop.piece).or_default();
            trail.extend(centre(hop.from), centre(hop.to), is_plain);
        }
        let draw = |(piece, trail): (usize, Trail)| trail.draw(&self.piece_colour(piece));
        by_piece.into_iter().map(draw).collect()
    }

    /// A drawing about the origin, and a name, for each thing in these views that needs one.
    pub fn legend(&self, views: &[View]) -> Vec<(String, &'a str)> {
        let instance = self.sketch.instance;
        let rules = &*instance.rules;
        let mut kinds: BTreeMap<usize, &Style> = BTreeMap::new();
        let mut layers: BTreeMap<Option<usize>, &Mark> = BTreeMap::new();
        for view in views {
            for (piece, figure) in instance.pieces.iter().zip(&view.figures) {
                if !figure.cells.is_empty() {
                    kinds.entry(piece.kind).or_insert(&figure.style);
                }
            }
            for mark in &view.marks {
                layers.entry(mark.layer).or_insert(mark);
            }
        }
        let mut tiles = BTreeMap::new();
        let cells = instance.board().cells_of(None).iter();
        for square in cells.filter_map(|&cell| self.sketch.shown_square(cell)) {
            tiles.entry(square.tile).or_insert(*square);
        }
        let changing = views
            .iter()
            .flat_map(|view| &view.marks)
            .filter(|mark| mark.layer.is_none());
        for square in changing.filter_map(|mark| instance.square_in(&instance.start, mark.cell)) {
            tiles.entry(square.tile).or_insert(square);
        }
        tiles.retain(|&tile, _| Some(tile) != self.sketch.floor);

        let mut entries = Vec::new();
        for (kind, style) in kinds {
            let drawing = figure::piece(&self.geometry, style, &[(0, 0)], false);
            entries.push((drawing, rules.kinds[kind].name.as_str()));
        }
        for (tile, square) in tiles {
            let drawing = on_cell(
                &self.geometry,
                &self.sketch.tile_style(&square),
                TILE_RADIUS,
            );
            entries.push((drawing, &rules.tiles[tile].name));
        }
        for entry in self.sketch.named_layers() {
            let example = layers.get(&Some(entry.layer));
            entries.extend(example.map(|mark| (self.mark_drawing(mark), entry.name)));
        }
        entries
    }
}

/// For a puzzle that has no grid: the size that just holds what is drawn at the start, if anything is.
fn sheet_size(sketch: &Sketch) -> Option<[usize; 3]> {
    if sketch.instance.rules.has_grid() {
        return None;
    }
    let marks = sketch.view(&sketch.instance.start).marks;
    let side = |axis: usize| {
        let last = marks.iter().map(|mark| coordinates(mark.cell)[axis]).max();
        usize::try_from(last?).ok().map(|last| last + 1)
    };
    Some([side(0)?, side(1)?, 1])
}
