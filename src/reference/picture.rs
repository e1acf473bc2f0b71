//! A state as text: the board with its pieces, then the variables.

use super::Instance;
use crate::rules::*;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

/// The most cells that are drawn.
const MOST_CELLS: usize = 20_000;

impl Instance {
    /// The board and the variables, a line end after each line.
    pub fn picture(&self, state: &[Value]) -> String {
        self.draw(state, |_| None)
            + &self
                .variables(state)
                .iter()
                .map(|(name, value)| format!("{name} = {value}\n"))
                .collect::<String>()
    }

    /// The board, with layers side by side. `mark` may draw something else on a cell with no piece.
    pub fn draw(&self, state: &[Value], mark: impl Fn(Value) -> Option<String>) -> String {
        let board = self.board();
        let [width, height, depth] = board.size;
        let on_grid = || (0..self.pieces.len()).filter(|&piece| state[piece] != NONE);
        if board.volume() > MOST_CELLS {
            let place = |piece: usize| {
                format!(
                    "{} at {}\n",
                    self.rules.kinds[self.pieces[piece].kind].name,
                    self.show(state[piece], Type::Cell, state)
                )
            };
            return on_grid().take(20).map(place).collect();
        }
        let covered = on_grid().rev().flat_map(|piece| {
            self.footprint(piece, state[piece])
                .map(move |cell| (cell, piece))
        });
        let covered: FxHashMap<Value, usize> = covered.collect();
        let glyph = |cell| match (covered.get(&cell), board.square(cell)) {
            (_, None) => " ".into(),
            (Some(&piece), Some(square)) => self.glyph(piece, square.tile),
            (None, Some(square)) => mark(cell).unwrap_or_else(|| {
                if square.symbol == NONE {
                    ".".into()
                } else {
                    symbol_text(square.symbol)
                }
            }),
        };
        let glyphs: Vec<String> = (0..board.volume())
            .map(|index| glyph(board.cell(index)))
            .collect();
        let widest = glyphs.iter().map(|glyph| glyph.width()).max().unwrap_or(1)
            + usize::from(self.rules.grid.spaced);
        let row = |y: usize, z: usize| {
            let cells = glyphs[(z * height + y) * width..][..width].iter();
            cells
                .map(|glyph| " ".repeat(widest - glyph.width()) + glyph)
                .collect::<String>()
        };
        (0..height)
            .map(|y| {
                (0..depth)
                    .map(|z| row(y, z))
                    .collect::<Vec<_>>()
                    .join("   ")
                    .trim_end()
                    .to_owned()
                    + "\n"
            })
            .collect()
    }

    /// How a piece is written when it stands on `tile`.
    pub fn glyph(&self, piece: usize, tile: usize) -> String {
        let piece = &self.pieces[piece];
        let spelled = self
            .rules
            .spellings
            .iter()
            .filter(|spelling| spelling.tile == tile)
            .find_map(|spelling| {
                let (_, known_as) = spelling.piece.filter(|(kind, _)| *kind == piece.kind)?;
                Some(spelling.first + piece.glyph.checked_sub(known_as)?)
                    .filter(|symbol| (spelling.first..=spelling.last).contains(symbol))
            });
        match spelled.unwrap_or(piece.glyph) {
            NONE => self.rules.kinds[piece.kind]
                .name
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .collect(),
            symbol => symbol_text(symbol),
        }
    }

    /// Each variable's name and value. A set, or an array of truth values, lists what is in it.
    pub fn variables(&self, state: &[Value]) -> Vec<(String, String)> {
        let shown = self
            .rules
            .variables
            .iter()
            .zip(&self.arrays)
            .map(|(variable, array)| {
                let index = |slot| {
                    let indices = array.indices(slot).into_iter().zip(&variable.axes);
                    indices
                        .map(|(index, (.., of))| self.show(index, *of, state))
                        .collect::<Vec<_>>()
                        .join("/")
                };
                let value = |slot: usize| self.show(state[slot], variable.of, state);
                let slots = array.slots.clone();
                let items: Vec<String> = match variable.of {
                    _ if array.axes.is_empty() => {
                        return (variable.name.clone(), value(slots.start));
                    }
                    Type::Bool => slots.filter(|&slot| state[slot] != 0).map(index).collect(),
                    _ => slots
                        .map(|slot| format!("{}: {}", index(slot), value(slot)))
                        .collect(),
                };
                (variable.name.clone(), format!("[{}]", items.join(", ")))
            });
        shown.collect()
    }
}
