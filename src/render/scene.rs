//! The parts of a picture of a level, in SVG: the board, the pieces, their trails and the legend.

use super::palette::*;
use super::playback::{Hop, Playback};
use super::trail::Trail;
use crate::analysis::{Mark, Sketch};
use crate::diagnostic::{Code, Diagnostic};
use crate::level::Square;
use crate::reference::Instance;
use crate::rules::{NONE, Type, Value, coordinates, symbol_arrow, symbol_number, symbol_text};
use std::collections::{BTreeMap, BTreeSet};

const MOST_CELLS: usize = 1 << 21;
/// Layers stand side by side up to about this many cells across.
const LAYERS_ACROSS: usize = 36;
/// The room between layers, and above each for its name.
const GAP: i64 = 24;

/// Cells of one colour along a row: the middle of the first, and the length of all.
type Stripe = ((i64, i64), i64);

pub(super) struct Scene<'a> {
    sketch: &'a Sketch<'a>,
    instance: &'a Instance,
    /// The tile that is drawn as bare ground.
    floor: Option<usize>,
    /// Layers in one row.
    across: usize,
    pub size: (i64, i64),
}

/// What moves as one: a piece, or one cell of a piece that an edge or a layer may split.
pub(super) struct Sprite {
    piece: usize,
    limb: Value,
    pub drawing: String,
}

impl<'a> Scene<'a> {
    pub fn new(playback: &'a Playback) -> Result<Self, Diagnostic> {
        let (sketch, instance) = (&playback.sketch, playback.sketch.instance);
        let (rules, board) = (&instance.rules, instance.board());
        if board.volume() > MOST_CELLS {
            return Err(
                Diagnostic::new(Code::TooLarge, "this grid is too large to draw")
                    .label(
                        instance.level.span,
                        format!(
                            "it has {} cells, and the limit is {MOST_CELLS}",
                            board.volume()
                        ),
                    )
                    .help("`daedal solve` gives the moves"),
            );
        }
        let is_bare = |&id: &usize| {
            let tile = &rules.tiles[id];
            !tile.solid && !tile.has_hook() && tile.quota.is_none()
        };
        let underfoot = rules
            .spellings
            .iter()
            .find(|spelling| spelling.piece.is_some())
            .map(|spelling| spelling.tile);
        let extent = |&tile: &usize| {
            board
                .cells_of(Some(tile))
                .iter()
                .filter(|&&cell| !sketch.starts_marked(cell))
                .count()
        };
        let floor = underfoot.filter(is_bare).or_else(|| {
            (0..rules.tiles.len())
                .rev()
                .filter(is_bare)
                .max_by_key(extent)
        });
        let [width, height, depth] = board.size;
        let across = (LAYERS_ACROSS / width.max(1))
            .max(depth.isqrt())
            .clamp(1, depth.max(1));
        let (columns, rows) = (across as i64, depth.div_ceil(across) as i64);
        let heading = if depth > 1 { GAP } else { 0 };
        let size = (
            columns * (width as i64 * CELL + GAP) - GAP,
            rows * (height as i64 * CELL + heading),
        );
        Ok(Self {
            sketch,
            instance,
            floor,
            across,
            size,
        })
    }

    /// The middle of a cell.
    fn centre(&self, cell: Value) -> (i64, i64) {
        let ([x, y, z], [width, height, depth]) = (
            coordinates(cell),
            self.instance.board().size.map(|side| side as i64),
        );
        let (column, row, heading) = (
            z % self.across as i64,
            z / self.across as i64,
            if depth > 1 { GAP } else { 0 },
        );
        (
            column * (width * CELL + GAP) + x * CELL + CELL / 2,
            row * (height * CELL + heading) + heading + y * CELL + CELL / 2,
        )
    }

    fn tile_colour(&self, id: usize) -> String {
        let tiles = &self.instance.rules.tiles;
        let earlier = (0..id)
            .filter(|&other| tiles[other].solid == tiles[id].solid && Some(other) != self.floor)
            .count();
        let usual = match () {
            () if Some(id) == self.floor => FLOOR,
            () if tiles[id].solid => SOLIDS[earlier % SOLIDS.len()],
            () => TILES[earlier % TILES.len()],
        };
        escape(tiles[id].look.color.as_deref().unwrap_or(usual))
    }

    /// Whether a tile's colour fills its cells from edge to edge.
    fn is_filled(&self, id: usize) -> bool {
        let tile = &self.instance.rules.tiles[id];
        tile.look.shape.is_none() && (tile.solid || Some(id) == self.floor)
    }

    /// What is drawn on a cell of a tile, about the origin.
    fn emblem(&self, square: &Square) -> String {
        let (tile, colour) = (
            &self.instance.rules.tiles[square.tile],
            self.tile_colour(square.tile),
        );
        let symbol = if square.symbol == NONE {
            String::new()
        } else {
            symbol_text(square.symbol)
        };
        let tells_apart =
            symbol_number(square.symbol).is_some() || symbol_arrow(square.symbol) != 0;
        match tile.look.shape.as_deref() {
            Some(name) if square.symbol != tile.symbol => {
                shape(name, 11.0, &colour) + &inscription(&symbol, INK)
            }
            Some(name) => shape(name, 11.0, &colour),
            None if self.is_filled(square.tile) && tells_apart => {
                inscription(&symbol, if tile.solid { PAPER } else { FAINT })
            }
            None if self.is_filled(square.tile) => String::new(),
            None => {
                let is_speck = matches!(symbol.as_str(), "" | " " | "." | ",");
                let sign = if is_speck {
                    shape("ring", 8.0, &colour)
                } else {
                    inscription(&symbol, &colour)
                };
                // The halo keeps a symbol legible where a trail runs under it.
                let halo = format!(
                    r#"<g stroke="{FLOOR}" stroke-width="3" stroke-linejoin="round" paint-order="stroke">{sign}</g>"#
                );
                format!(
                    r#"<g opacity=".28">{}</g>{halo}"#,
                    shape("square", 15.5, &colour)
                )
            }
        }
    }

    /// The cells that are drawn as their tile. A plain one that starts with a mark is bare ground.
    fn squares(&self) -> impl Iterator<Item = (Value, Option<&Square>)> {
        let (board, tiles) = (self.instance.board(), &self.instance.rules.tiles);
        board.cells_of(None).iter().map(move |&cell| {
            let acts = |square: &&Square| {
                let tile = &tiles[square.tile];
                tile.solid
                    || tile.has_hook()
                    || tile.look.color.is_some()
                    || tile.look.shape.is_some()
            };
            (
                cell,
                board
                    .square(cell)
                    .filter(|square| acts(square) || !self.sketch.starts_marked(cell)),
            )
        })
    }

    /// All that never changes: the ground, and the symbols of tiles, which go on top of the trails.
    pub fn board(&self) -> (String, String) {
        let mut fills: BTreeMap<Option<usize>, Vec<Stripe>> = BTreeMap::new();
        let mut emblems = String::new();
        for (cell, square) in self.squares() {
            let (x, y) = self.centre(cell);
            let runs = fills
                .entry(
                    square
                        .map(|square| square.tile)
                        .filter(|&tile| self.is_filled(tile)),
                )
                .or_default();
            match runs.last_mut() {
                Some((first, length)) if (first.0 + *length, first.1) == (x, y) => *length += CELL,
                _ => runs.push(((x, y), CELL)),
            }
            let emblem = square
                .map(|square| self.emblem(square))
                .filter(|emblem| !emblem.is_empty());
            emblems.extend(emblem.map(|emblem| placed((x, y), &emblem)));
        }
        let [width, height, depth] = self.instance.board().size;
        let (mut ground, mut solids, mut ruling) = (String::new(), String::new(), String::new());
        for (tile, runs) in fills {
            let run = |((x, y), length)| {
                format!(
                    "M{} {}h{length}v{CELL}h-{length}z",
                    x - CELL / 2,
                    y - CELL / 2
                )
            };
            let outline: String = runs.into_iter().map(run).collect();
            let colour = tile.map_or(FLOOR.into(), |tile| self.tile_colour(tile));
            let is_solid = tile.is_some_and(|tile| self.instance.rules.tiles[tile].solid);
            *(if is_solid { &mut solids } else { &mut ground }) +=
                &format!(r#"<path d="{outline}" fill="{colour}" stroke="{colour}"/>"#);
        }
        for layer in 0..depth {
            let (x, y) = self.centre(self.instance.board().cell(layer * width * height));
            let (x, y, across, down) = (
                x - CELL / 2,
                y - CELL / 2,
                width as i64 * CELL,
                height as i64 * CELL,
            );
            let columns =
                (0..=width as i64).map(|column| format!("M{} {y}v{down}", x + column * CELL));
            let lines: String = columns
                .chain((0..=height as i64).map(|row| format!("M{x} {}h{across}", y + row * CELL)))
                .collect();
            ruling += &format!(r#"<path d="{lines}" stroke="{RULING}"/>"#);
            ruling.extend(
                (depth > 1).then(|| line((x, y - 6), 12, FAINT, &format!("layer {layer}"))),
            );
        }
        (ground + &ruling + &solids, emblems)
    }

    pub fn mark(&self, mark: &Mark) -> String {
        placed(
            self.centre(mark.cell),
            &mark_drawing(mark.overlay, mark.text.as_deref()),
        )
    }

    /// A kind has one colour, except that pieces which cover several cells differ by their symbols.
    fn piece_colour(&self, index: usize) -> String {
        let (rules, piece) = (&self.instance.rules, &self.instance.pieces[index]);
        let kin = &self.instance.pieces[self.instance.kinds[piece.kind].start..index];
        let variety = if rules.kinds[piece.kind].joined {
            kin.iter()
                .filter(|other| other.symbol != piece.symbol)
                .count()
        } else {
            0
        };
        let usual = match piece.kind + variety {
            0 => PIECES[0],
            later => PIECES[1 + (later - 1) % (PIECES.len() - 1)],
        };
        escape(
            rules.kinds[piece.kind]
                .look
                .color
                .as_deref()
                .unwrap_or(usual),
        )
    }

    /// A piece with these limbs, its first cell about the origin.
    fn figure(&self, index: usize, limbs: &[Value]) -> String {
        let (piece, colour) = (&self.instance.pieces[index], self.piece_colour(index));
        let kind = &self.instance.rules.kinds[piece.kind];
        let name = kind
            .look
            .shape
            .as_deref()
            .unwrap_or(if kind.many || kind.joined {
                "square"
            } else {
                "circle"
            });
        let cells: BTreeSet<[i64; 3]> = [0]
            .iter()
            .chain(limbs)
            .map(|&limb| coordinates(limb))
            .collect();
        let mut drawing = String::new();
        for &[x, y, _] in &cells {
            drawing += &placed((x * CELL, y * CELL), &shape(name, 13.0, &colour));
            let has = |across: i64, down: i64| {
                name == "square" && cells.contains(&[x + across, y + down, 0])
            };
            let joints = [
                (has(1, 0), 0, -13, CELL, 26),
                (has(0, 1), -13, 0, 26, CELL),
                (has(1, 0) && has(0, 1) && has(1, 1), 0, 0, CELL, CELL),
            ];
            for (_, left, top, width, height) in joints.into_iter().filter(|joint| joint.0) {
                let (x, y) = (x * CELL + left, y * CELL + top);
                drawing += &format!(
                    r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
                );
            }
        }
        let kin = &self.instance.pieces[self.instance.kinds[piece.kind].clone()];
        let needs_name =
            kind.look.shape.is_none() || kin.iter().any(|other| other.glyph != piece.glyph);
        let ink = if matches!(name, "ring" | "cross") {
            INK
        } else {
            PAPER
        };
        drawing
            + &if needs_name {
                inscription(&self.instance.glyph(index, usize::MAX), ink)
            } else {
                String::new()
            }
    }

    pub fn sprites(&self) -> Vec<Sprite> {
        let mut sprites = Vec::new();
        for (piece, details) in self.instance.pieces.iter().enumerate().rev() {
            if self.instance.board().wrap
                || details.limbs.iter().any(|&limb| coordinates(limb)[2] != 0)
            {
                let cells = [0].iter().chain(&details.limbs);
                sprites.extend(cells.map(|&limb| Sprite {
                    piece,
                    limb,
                    drawing: self.figure(piece, &[]),
                }));
            } else {
                sprites.push(Sprite {
                    piece,
                    limb: 0,
                    drawing: self.figure(piece, &details.limbs),
                });
            }
        }
        sprites
    }

    /// Where a sprite is, unless it is off the grid.
    pub fn position(&self, sprite: &Sprite, state: &[Value]) -> Option<(i64, i64)> {
        let cell = Some(state[sprite.piece]).filter(|&cell| cell != NONE)?;
        Some(self.centre(self.instance.board().displace(cell, sprite.limb)))
    }

    /// A ring round the cell on which a piece comes to rest.
    pub fn finish(&self, hop: Hop) -> String {
        placed(
            self.centre(hop.to),
            &format!(
                r#"<circle r="13" fill="none" stroke="{}" stroke-width="2.5"/>"#,
                self.piece_colour(hop.piece)
            ),
        )
    }

    /// The lines that hops leave, dotted where a piece changes layer or does not go by a plain step.
    pub fn trails(&self, hops: impl Iterator<Item = Hop>) -> String {
        let mut by_piece: BTreeMap<usize, Trail> = BTreeMap::new();
        for hop in hops {
            let is_plain = hop.heading.is_some_and(|heading| {
                hop.from + heading == hop.to && coordinates(heading)[2] == 0
            });
            // The trail is that of the hindmost cell, which the piece does not then cover.
            let [across, down, _] = coordinates(hop.to - hop.from);
            let ahead = |&limb: &Value| coordinates(limb)[0] * across + coordinates(limb)[1] * down;
            let limb = [0]
                .iter()
                .chain(&self.instance.pieces[hop.piece].limbs)
                .copied()
                .min_by_key(ahead)
                .unwrap_or(0);
            let [from, to] = [hop.from, hop.to]
                .map(|cell| self.centre(self.instance.board().displace(cell, limb)));
            by_piece
                .entry(hop.piece)
                .or_default()
                .extend(from, to, is_plain);
        }
        by_piece
            .into_iter()
            .map(|(piece, trail)| trail.draw(&self.piece_colour(piece)))
            .collect()
    }

    /// A drawing about the origin, and a name, for each thing in the picture that needs one.
    pub fn legend(&self) -> Vec<(String, &str)> {
        let (instance, rules) = (self.instance, &self.instance.rules);
        let kinds = rules
            .kinds
            .iter()
            .zip(&instance.kinds)
            .filter(|(_, pieces)| !pieces.is_empty());
        let mut entries: Vec<_> = kinds
            .map(|(kind, pieces)| (self.figure(pieces.start, &[]), kind.name.as_str()))
            .collect();
        let mut tiles = BTreeMap::new();
        self.squares()
            .filter_map(|(_, square)| square)
            .for_each(|square| _ = tiles.entry(square.tile).or_insert(square));
        for (id, square) in tiles.into_iter().filter(|&(id, _)| Some(id) != self.floor) {
            let drawing = if self.is_filled(id) {
                shape("square", 13.0, &self.tile_colour(id))
            } else {
                self.emblem(square)
            };
            entries.push((drawing, &rules.tiles[id].name));
        }
        for (overlay, variable) in self
            .sketch
            .overlays
            .iter()
            .map(|&id| &rules.variables[id])
            .enumerate()
        {
            entries.push((
                mark_drawing(overlay, (variable.of != Type::Bool).then_some("")),
                &variable.name,
            ));
        }
        entries
    }
}

/// It lets a tile's symbol show through, and those of several variables on one cell differ in size.
fn mark_drawing(overlay: usize, text: Option<&str>) -> String {
    let (colour, radius) = (
        MARKS[overlay % MARKS.len()],
        13.0 - 3.0 * (overlay % MARKS.len()) as f64,
    );
    match text {
        Some(text) => shape("square", radius, colour) + &inscription(text, INK),
        None => format!(r#"<g opacity=".8">{}</g>"#, shape("circle", radius, colour)),
    }
}
