//! A state as text: the board with its pieces, then the variables.

use super::Instance;
use crate::model::rules::*;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

/// The most cells that are drawn.
const MOST_CELLS: usize = 20_000;

impl Instance {
    /// The board and the variables, a line end after each line. It takes no notice of `draw` and
    /// `hide`, since it is for finding mistakes in the rules.
    pub fn picture(&self, state: &[Value]) -> String {
        let on_grid = (0..self.pieces.len()).filter(|&piece| state[piece] != NONE);
        let covered = on_grid.rev().flat_map(|piece| {
            let cells = self.footprint(piece, state[piece]);
            cells.map(move |cell| (cell, piece))
        });
        let covered: FxHashMap<Value, usize> = covered.collect();
        let glyph = |cell| match (self.square_in(state, cell), covered.get(&cell)) {
            (None, _) => " ".into(),
            (Some(square), Some(&piece)) => self.glyph(piece, square.tile),
            (Some(square), None) if square.symbol == NONE => ".".into(),
            (Some(square), None) => symbol_text(square.symbol),
        };
        let variables = self.variables(state).into_iter();
        let lines = variables.map(|(name, value)| format!("{name} = {value}\n"));
        self.board_of_glyphs(state, glyph) + &lines.collect::<String>()
    }

    /// Whether the board is small enough to be written out.
    pub fn fits_in_text(&self) -> bool {
        self.board().volume() <= MOST_CELLS
    }

    /// The glyph of each cell in columns, with layers side by side. Of a very large board it says
    /// only where some pieces are.
    pub fn board_of_glyphs(&self, state: &[Value], glyph: impl Fn(Value) -> String) -> String {
        let board = self.board();
        let [width, height, depth] = board.size;
        if !self.fits_in_text() {
            return self.whereabouts(state);
        }
        let cells = (0..board.volume()).map(|index| board.cell(index));
        let glyphs: Vec<String> = cells.map(glyph).collect();
        let widest = glyphs.iter().map(|glyph| glyph.width()).max().unwrap_or(1);
        let are_words = glyphs
            .iter()
            .any(|glyph| glyph.width() > 1 && glyph.is_ascii());
        let pitch = widest + usize::from(self.rules.grid.spaced || are_words);
        if self.rules.grid.edges {
            return self.between_walls(&glyphs, widest);
        }
        let row = |y: usize, z: usize| -> String {
            let glyphs = glyphs[(z * height + y) * width..][..width].iter();
            glyphs
                .map(|glyph| " ".repeat(pitch - glyph.width()) + glyph)
                .collect()
        };
        let line = |y: usize| {
            let layers: Vec<String> = (0..depth).map(|z| row(y, z)).collect();
            layers.join("   ").trim_end().to_owned() + "\n"
        };
        (0..height).map(line).collect()
    }

    /// The glyphs at double size, as a level with walls between its cells is written.
    fn between_walls(&self, glyphs: &[String], widest: usize) -> String {
        let board = self.board();
        let [width, height, _] = board.size;
        let is_for_cells = |place: usize| place % 2 == 1;
        let blank = |column: usize| " ".repeat(if is_for_cells(column) { widest } else { 1 });
        let mut rows: Vec<Vec<String>> = vec![(0..=2 * width).map(blank).collect(); 2 * height + 1];
        for (index, glyph) in glyphs.iter().enumerate() {
            let aligned = " ".repeat(widest - glyph.width()) + glyph;
            rows[index / width * 2 + 1][index % width * 2 + 1] = aligned;
        }
        for wall in &board.walls {
            let ([x, y, _], [across, down, _]) = (coordinates(wall.cell), coordinates(wall.side));
            let (column, row) = ((2 * x + 1 + across) as usize, (2 * y + 1 + down) as usize);
            if down == 0 {
                rows[row][column] = "|".into();
                rows[row - 1][column] = "+".into();
                rows[row + 1][column] = "+".into();
            } else {
                rows[row][column] = "-".repeat(widest);
                rows[row][column - 1] = "+".into();
                rows[row][column + 1] = "+".into();
            }
        }
        let line = |row: &Vec<String>| row.concat().trim_end().to_owned() + "\n";
        rows.iter().map(line).collect()
    }

    /// Where the first few pieces are.
    pub fn whereabouts(&self, state: &[Value]) -> String {
        let line = |piece: usize| {
            let kind = &self.rules.kinds[self.pieces[piece].kind].name;
            format!("{kind} at {}\n", self.show(state[piece], Type::Cell, state))
        };
        let on_grid = (0..self.pieces.len()).filter(|&piece| state[piece] != NONE);
        on_grid.take(20).map(line).collect()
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

    /// Each variable's name and value.
    pub fn variables(&self, state: &[Value]) -> Vec<(String, String)> {
        let variables = &self.rules.variables;
        let is_length = |id: usize| id > 0 && variables[id - 1].length.is_some();
        variables
            .iter()
            .enumerate()
            .filter(|(id, _)| !is_length(*id))
            .map(|(id, variable)| (variable.name.clone(), self.variable_text(id, state)))
            .collect()
    }

    /// A variable's value. A set, or an array of truth values, lists what is in it.
    pub fn variable_text(&self, id: usize, state: &[Value]) -> String {
        let (variable, array) = (&self.rules.variables[id], &self.arrays[id]);
        // The lengths of lists have one element for each list.
        let array = variable.length.map_or(array, |length| &self.arrays[length]);
        let index = |slot| {
            let indices = array.indices(slot).into_iter().zip(&variable.axes);
            let shown = indices.map(|(index, (.., of))| self.show(index, *of, state));
            shown.collect::<Vec<_>>().join("/")
        };
        let show = |slot: usize| self.show(state[slot], variable.of, state);
        let value = |slot: usize| match variable.length {
            Some(_) => {
                let places = &self.arrays[id];
                let first = places.slots.start
                    + (slot - array.slots.start) * (places.slots.len() / array.slots.len());
                let members: Vec<String> =
                    (first..first + state[slot] as usize).map(show).collect();
                format!("[{}]", members.join(", "))
            }
            None => show(slot),
        };
        let slots = array.slots.clone();
        let items: Vec<String> = match variable.of {
            _ if array.axes.is_empty() => return value(slots.start),
            Type::Bool if variable.length.is_none() => {
                slots.filter(|&slot| state[slot] != 0).map(index).collect()
            }
            _ => slots
                .map(|slot| format!("{}: {}", index(slot), value(slot)))
                .collect(),
        };
        format!("[{}]", items.join(", "))
    }
}
