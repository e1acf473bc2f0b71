//! A state as characters: one glyph for each cell.

use super::{Figure, Form, Mark, Sketch, View};
use crate::model::rules::{NONE, Value, coordinates, symbol_text};
use rustc_hash::FxHashMap;

/// What is written on one cell.
pub(crate) struct Glyph {
    pub text: String,
    /// A CSS colour. Plain ground and plain walls have none.
    pub colour: Option<String>,
    pub piece: Option<usize>,
}

/// The glyphs of one state.
pub(crate) struct Glyphs<'a> {
    sketch: &'a Sketch<'a>,
    view: &'a View,
    pieces: FxHashMap<Value, usize>,
    marks: FxHashMap<Value, &'a Mark>,
}

impl Glyphs<'_> {
    pub fn at(&self, cell: Value) -> Glyph {
        let instance = self.sketch.instance;
        let piece = self.pieces.get(&cell).copied();
        let (text, colour) = match (instance.board().square(cell), piece, self.marks.get(&cell)) {
            (None, ..) => (" ".into(), None),
            (Some(square), Some(piece), _) => {
                let figure = &self.view.figures[piece];
                let sign = figure.sign.clone();
                let text = sign.unwrap_or_else(|| instance.glyph(piece, square.tile));
                let text = link(figure, cell).map_or(text, String::from);
                (text, Some(figure.style.colour.clone()))
            }
            (_, None, Some(mark)) => {
                let colour = Some(mark.style.colour.clone());
                (
                    mark.sign.clone(),
                    colour.filter(|colour| colour != super::FLOOR),
                )
            }
            (_, None, None) => self.ground(cell),
        };
        Glyph {
            text,
            colour,
            piece,
        }
    }

    fn ground(&self, cell: Value) -> (String, Option<String>) {
        let shown = self.sketch.shown_square(cell);
        let Some(square) = shown.filter(|square| square.symbol != NONE) else {
            return (".".into(), None);
        };
        let style = self.sketch.tile_style(square);
        let fills = match style.form {
            Form::Sprite(_) => square.solid && !style.is_coloured,
            _ => style.form == Form::Fill,
        };
        let is_plain = fills && style.text.is_empty();
        let colour = Some(style.colour).filter(|colour| !is_plain && colour != super::FLOOR);
        (symbol_text(square.symbol), colour)
    }
}

/// For a cell of a chain that is not its head, an arrow to the cell before it.
fn link(figure: &Figure, cell: Value) -> Option<char> {
    let mut pairs = figure.cells.windows(2).filter(|_| figure.is_chain);
    let before = pairs.find(|pair| pair[1] == cell)?[0];
    Some(match coordinates(before - cell) {
        [0, -1, 0] => '^',
        [0, 1, 0] => 'v',
        [1..=2, 0, 0] => '>',
        [-2..=-1, 0, 0] => '<',
        _ => 'o',
    })
}

impl Sketch<'_> {
    pub fn glyphs<'v>(&'v self, view: &'v View) -> Glyphs<'v> {
        // Of several pieces on one cell the first shows, and of several marks the highest.
        let figures = view.figures.iter().enumerate().rev();
        let covered =
            figures.flat_map(|(piece, figure)| figure.cells.iter().map(move |&cell| (cell, piece)));
        Glyphs {
            sketch: self,
            view,
            pieces: covered.collect(),
            marks: view.marks.iter().map(|mark| (mark.cell, mark)).collect(),
        }
    }

    /// What the signs stand for, as in "● lit".
    pub fn legend(&self) -> Vec<String> {
        let layers = self.named_layers().into_iter();
        layers
            .filter_map(|layer| Some(format!("{} {}", layer.sign?, layer.name)))
            .collect()
    }

    /// The board alone, with a line end after each line. `extra` may write on any cell that has no piece.
    pub fn board_text(&self, state: &[Value], extra: impl Fn(Value) -> Option<String>) -> String {
        if !self.instance.fits_in_text() {
            return self.instance.whereabouts(state);
        }
        let view = self.plain_view(state);
        let glyphs = self.glyphs(&view);
        let board = self.instance.board_of_glyphs(state, |cell| {
            let glyph = glyphs.at(cell);
            let written = extra(cell).filter(|_| glyph.piece.is_none());
            written.unwrap_or(glyph.text)
        });
        match &view.fault {
            Some(fault) => format!("{board}a `draw` is left out: {}\n", fault.message),
            None => board,
        }
    }

    /// The board and then the captions, with no line end after the last.
    pub fn annotated(&self, state: &[Value], extra: impl Fn(Value) -> Option<String>) -> String {
        let whole = self.board_text(state, extra) + &self.captions(state).join("\n");
        whole.trim_end().into()
    }

    pub fn picture(&self, state: &[Value]) -> String {
        self.annotated(state, |_| None)
    }
}
