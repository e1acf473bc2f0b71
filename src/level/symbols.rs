//! A level's grid as its author would draw it: one symbol for each cell.

use super::Level;
use crate::rules::{NONE, Rules, Value, symbol_text};
use unicode_width::UnicodeWidthStr;

/// A box of symbols in reading order. What is no cell is `NONE`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SymbolGrid {
    pub size: [usize; 3],
    pub symbols: Vec<Value>,
}

impl SymbolGrid {
    /// Nothing if a piece stands on a tile for which it has no symbol.
    pub fn of(rules: &Rules, level: &Level) -> Option<Self> {
        let board = &level.board;
        let tile_symbol = |index| board.legend[board.entry_at(index) as usize].symbol;
        let mut symbols: Vec<Value> = (0..board.volume()).map(tile_symbol).collect();
        for piece in level.pieces.iter() {
            let limbs = piece.limbs.iter().map(|limb| piece.cell + limb);
            for cell in std::iter::once(piece.cell).chain(limbs) {
                let tile = board.square(cell)?.tile;
                symbols[board.index(cell)?] = rules.piece_symbol(piece.kind, piece.glyph, tile)?;
            }
        }
        Some(Self {
            size: board.size,
            symbols,
        })
    }

    pub fn index(&self, [x, y, z]: [usize; 3]) -> Option<usize> {
        let [width, height, depth] = self.size;
        (x < width && y < height && z < depth).then(|| (z * height + y) * width + x)
    }

    /// The rows, with an empty one between layers. In a `spaced` grid a blank stands between cells.
    pub fn rows(&self, spaced: bool) -> Vec<String> {
        let [width, height, _] = self.size;
        let texts: Vec<String> = self
            .symbols
            .iter()
            .map(|&symbol| cell_text(symbol))
            .collect();
        let widest = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        let aligned = |text: &String| " ".repeat(widest - text.width()) + text;
        let mut rows = Vec::new();
        for (number, cells) in texts.chunks(width.max(1)).enumerate() {
            if number > 0 && number % height == 0 {
                rows.push(String::new());
            }
            let row = match spaced {
                true => cells.iter().map(aligned).collect::<Vec<_>>().join(" "),
                false => cells.concat(),
            };
            rows.push(row.trim_end_matches(' ').to_owned());
        }
        rows
    }
}

/// A control character is no puzzle's symbol, and must not be taken for the end of a row.
fn cell_text(symbol: Value) -> String {
    match symbol {
        NONE => " ".into(),
        _ => symbol_text(symbol).replace(char::is_control, "\u{FFFD}"),
    }
}

impl Rules {
    /// The symbol for a piece of `kind` that is known as `glyph`, when it stands on `tile`.
    pub fn piece_symbol(&self, kind: usize, glyph: Value, tile: usize) -> Option<Value> {
        let mut spellings = self
            .spellings
            .iter()
            .filter(|spelling| spelling.tile == tile);
        spellings.find_map(|spelling| {
            let (_, known_as) = spelling.piece.filter(|(other, _)| *other == kind)?;
            let symbol = spelling.first + glyph.checked_sub(known_as)?;
            (spelling.first..=spelling.last)
                .contains(&symbol)
                .then_some(symbol)
        })
    }
}
