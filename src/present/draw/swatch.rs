//! A picture of each symbol that a grid may be written with.

use super::elements::FAINT;
use super::figure::{self, TILE_RADIUS, on_cell};
use super::geometry::Geometry;
use super::sketch::{Form, Sketch, Style};
use super::still::icon;
use crate::model::level::{Board, Level, Piece, Square};
use crate::model::rules::{Rules, Spelling, Value, symbol_text};
use crate::reference::Instance;
use std::sync::Arc;

/// One picture for each symbol, which comes with the spelling that it is part of.
pub(crate) fn swatches(rules: &Arc<Rules>, symbols: &[(Value, &Spelling)]) -> Vec<String> {
    let instance = showcase(rules, symbols);
    let (sketch, geometry) = (Sketch::new(&instance), Geometry::new(&instance));
    let floor = sketch.backdrop();
    let picture = |index: usize| {
        let cell = instance.board().cell(index);
        let mut drawing = on_cell(&geometry, &floor, TILE_RADIUS);
        if let Some(square) = instance.board().square(cell) {
            let mut style = sketch.tile_style(square);
            // Two symbols must not look the same, even where a picture of play need not tell them apart.
            if style.text.is_empty() && square.symbol != rules.tiles[square.tile].symbol {
                style.text = symbol_text(square.symbol);
            }
            drawing += &on_cell(&geometry, &style, TILE_RADIUS);
        }
        if let Some(piece) = instance.pieces.iter().position(|piece| piece.cell == cell) {
            let mut style = sketch.piece_style(piece);
            // A link of a chain has neither a face nor a colour of its own.
            if rules.kinds[instance.pieces[piece].kind].body_of.is_some() {
                style = Style::plain(Form::Shape("circle".into()), FAINT);
            }
            if !style.is_sprite()
                || !style.text.is_empty()
                || symbols[index].0 != instance.pieces[piece].symbol
            {
                style.text = symbol_text(symbols[index].0);
            }
            drawing += &figure::piece(&geometry, &style, &[(0, 0)], false);
        }
        icon(&drawing)
    };
    (0..symbols.len()).map(picture).collect()
}

/// A level of one row that has each symbol once. It is only drawn, so it need not obey the rules.
fn showcase(rules: &Arc<Rules>, symbols: &[(Value, &Spelling)]) -> Instance {
    let mut board = Board::empty(rules.tiles.len(), false);
    board.size = [symbols.len().max(1), 1, 1];
    let mut pieces = Vec::new();
    for (index, &(symbol, spelling)) in symbols.iter().enumerate() {
        let tile = &rules.tiles[spelling.tile];
        let entry = board.introduce(Square {
            tile: spelling.tile,
            symbol: spelling.piece.map_or(symbol, |_| tile.symbol),
            solid: tile.solid,
        });
        board.extend_to(index + 1, entry);
        if let Some((kind, known_as)) = spelling.piece {
            let symbol = known_as + (symbol - spelling.first);
            pieces.push(Piece {
                kind,
                symbol,
                glyph: symbol,
                cell: board.cell(index),
                limbs: Vec::new(),
            });
        }
    }
    board.extend_to(board.volume(), crate::model::level::VOID);
    pieces.sort_by_key(|piece| piece.kind);
    let level = Level {
        number: 1,
        name: String::new(),
        span: rules.span,
        board: Arc::new(board),
        pieces: Arc::from([]),
        constants: Vec::new(),
    };
    let first_of = |kind: usize| pieces.partition_point(|piece| piece.kind < kind);
    let kinds = (0..rules.kinds.len()).map(|kind| first_of(kind)..first_of(kind + 1));
    let mut instance = Instance::bare(Arc::clone(rules), level);
    instance.kinds = kinds.collect();
    instance.pieces = pieces;
    instance
}
