//! A board being filled in from symbols.

use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::input::text::Text;
use crate::lang::input::text::notes::Symbols;
use crate::limits;
use crate::model::level::{Board, Cells, Piece, Square, VOID};
use crate::model::rules::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// So many entries of a legend are found sooner by looking through them than by hashing.
const FEW_ENTRIES: usize = 32;

/// A cell that holds a piece, or a tile whose number is limited.
pub(crate) struct Mark {
    pub symbol: Value,
    pub spelling: Spelling,
    pub span: Span,
}

pub(crate) struct BoardBuilder<'a> {
    pub rules: &'a Rules,
    pub board: Arc<Board>,
    /// The grid's first row.
    pub span: Span,
    pub errors: Vec<Diagnostic>,
    /// How many of those a level has been given.
    pub given: usize,
    /// It is a line or two of words, and no level at all.
    pub is_stray: bool,
    /// The symbol that it was made full of, if it was.
    pub fill: Option<Value>,
    /// The tile of the cells that were filled in.
    pub padding: Option<usize>,
    /// The entries of the legend after the first [`FEW_ENTRIES`].
    entries: FxHashMap<(usize, Value), u32>,
    /// The entry for each ASCII symbol that is known to need no mark; else `VOID`.
    plain: [u8; 256],
    pub marks: BTreeMap<usize, Mark>,
    unknown: Vec<String>,
    pub pieces: Option<Arc<[Piece]>>,
}

impl<'a> BoardBuilder<'a> {
    pub fn new(rules: &'a Rules, size: [usize; 3], span: Span) -> Self {
        let mut board = Board::empty(rules.tiles.len(), rules.grid.wrap);
        board.size = size;
        let (entries, marks) = Default::default();
        Self {
            rules,
            board: Arc::new(board),
            span,
            errors: Vec::new(),
            given: 0,
            is_stray: false,
            fill: None,
            padding: None,
            entries,
            plain: [0; 256],
            marks,
            unknown: Vec::new(),
            pieces: None,
        }
    }

    pub fn spoiled(rules: &'a Rules, span: Span, error: Diagnostic) -> Self {
        Self {
            errors: vec![error],
            ..Self::new(rules, [0; 3], span)
        }
    }

    fn entry(&mut self, tile: usize, symbol: Value) -> u32 {
        let square = Square {
            tile,
            symbol,
            solid: self.rules.tiles[tile].is_always_solid(),
        };
        let legend = &self.board.legend;
        match legend
            .iter()
            .take(FEW_ENTRIES)
            .position(|known| *known == square)
        {
            Some(entry) => return entry as u32,
            None if legend.len() < FEW_ENTRIES => {
                return Arc::make_mut(&mut self.board).introduce(square);
            }
            None => {}
        }
        *self
            .entries
            .entry((tile, symbol))
            .or_insert_with(|| Arc::make_mut(&mut self.board).introduce(square))
    }

    /// Takes the memory for all the cells at once, as growing would leave gaps in it.
    pub fn reserve(&mut self) {
        let board = Arc::make_mut(&mut self.board);
        let volume = board.volume();
        if let Cells::Narrow(cells) = &mut board.cells {
            cells.reserve_exact(volume);
        }
    }

    /// Makes the board `length` cells long. New ones are of the tile written `symbol`, or else void.
    pub fn pad(&mut self, length: usize, symbol: Option<Value>) {
        let tile = symbol.map(|symbol| {
            self.rules
                .spelling(symbol)
                .map_or(0, |spelling| spelling.tile)
        });
        self.padding = tile.or(self.padding);
        let entry = tile
            .zip(symbol)
            .map_or(VOID, |(tile, symbol)| self.entry(tile, symbol));
        Arc::make_mut(&mut self.board).extend_to(length, entry);
    }

    /// Makes every cell of an empty builder a plain one of `tile`.
    pub fn fill_with(&mut self, tile: usize) {
        self.padding = Some(tile);
        let (entry, volume) = (
            self.entry(tile, self.rules.tiles[tile].symbol),
            self.board.volume(),
        );
        Arc::make_mut(&mut self.board).extend_to(volume, entry);
    }

    /// Appends a row of ASCII symbols, the first of which is cell number `first`.
    pub fn push_ascii(&mut self, first: usize, row: Text) {
        let plain = &self.plain;
        let board = Arc::make_mut(&mut self.board);
        let mut special = Vec::new();
        match &mut board.cells {
            Cells::Narrow(cells) => {
                cells.extend(row.text.bytes().map(|byte| plain[usize::from(byte)]));
                if cells[first..].contains(&0) {
                    special.extend((0..row.text.len()).filter(|at| cells[first + at] == 0));
                }
            }
            Cells::Wide(cells) => {
                cells.resize(first + row.text.len(), VOID);
                special.extend(0..row.text.len());
            }
        }
        for at in special {
            // The first cell of a plain tile teaches the table its symbol.
            let (byte, cell) = (row.text.as_bytes()[at], row.slice(at..at + 1));
            let known = self.plain[usize::from(byte)];
            match known {
                0 if self.put(first + at, byte.into(), cell.span) => {}
                0 => self.write(first + at, cell),
                entry => Arc::make_mut(&mut self.board).set(first + at, entry.into()),
            }
        }
    }

    /// Sets an existing cell from a character, or from a word of a spaced grid.
    pub fn write(&mut self, index: usize, written: Text) {
        let alias = || Symbols(self.rules).alias(written.text.parse().ok()?);
        let symbol = self
            .rules
            .symbol_written(written.text)
            .or_else(alias)
            .unwrap_or(NONE);
        if !self.put(index, symbol, written.span)
            && self.unknown.len() < 5
            && !self.unknown.iter().any(|seen| seen == written.text)
        {
            self.unknown.push(written.text.into());
            self.errors.push(self.unknown_symbol(written));
        }
    }

    /// Sets an existing cell. Says whether the symbol has a meaning.
    pub fn put(&mut self, index: usize, symbol: Value, span: Span) -> bool {
        let Some(&spelling) = self.rules.spelling(symbol) else {
            return false;
        };
        let tile = &self.rules.tiles[spelling.tile];
        let entry = self.entry(
            spelling.tile,
            if spelling.piece.is_some() {
                tile.symbol
            } else {
                symbol
            },
        );
        Arc::make_mut(&mut self.board).set(index, entry);
        self.pieces = None;
        if spelling.piece.is_none() && tile.quota.is_none() {
            self.marks.remove(&index);
            if let (Ok(byte @ 0..128), Ok(entry)) = (u8::try_from(symbol), u8::try_from(entry)) {
                self.plain[usize::from(byte)] = entry;
            }
        } else if self.marks.len() < limits::MARKS {
            self.marks.insert(
                index,
                Mark {
                    symbol,
                    spelling,
                    span,
                },
            );
        } else if self.errors.is_empty() {
            let error = Diagnostic::new(
                Code::TooLarge,
                "this grid has too many pieces or counted tiles",
            );
            self.errors.push(
                error
                    .label(span, "the limit is passed here")
                    .help("use plain tiles for what there are millions of"),
            );
        }
        true
    }

    fn unknown_symbol(&self, written: Text) -> Diagnostic {
        let rules = self.rules;
        let character = written.text.chars().next().unwrap_or(' ');
        let twin = other_case(character).filter(|_| written.text.len() == character.len_utf8());
        let twin = twin.and_then(|other| Some((other, rules.spelling(other as Value)?)));
        let range =
            |spelling: &Spelling| match (symbol_text(spelling.first), symbol_text(spelling.last)) {
                (first, _) if first == " " => "space".into(),
                (first, last) if first == last => first,
                (first, last) => format!("{first}..{last}"),
            };
        let mut known: Vec<&Spelling> = rules.spellings.iter().take(30).collect();
        known.sort_by_key(|spelling| spelling.span);
        let known = format!(
            "the symbols are {}",
            known.into_iter().map(range).collect::<Vec<_>>().join(" ")
        );
        let (name, cause) = match character {
            ' ' => (
                "a space".into(),
                "write the cells of a row with nothing between them, or declare `grid spaced`; ",
            ),
            '\t' => (
                "a tab".into(),
                "a tab has no fixed width, so it cannot be part of a row; ",
            ),
            ',' if rules.grid.spaced => (
                "an empty cell".into(),
                "a value is missing between two commas; ",
            ),
            ',' | ';' | '"' => (
                quoted(written.text),
                "a grid is plain rows of symbols, not a spreadsheet's cells; ",
            ),
            _ if rules.grid.spaced
                && written
                    .characters()
                    .all(|part| rules.symbol_written(part.text).is_some()) =>
            {
                (
                    quoted(written.text),
                    "put blanks between the cells, or quote the puzzle's digits, as in '0'..'9'; ",
                )
            }
            _ if rules.grid.spaced => (
                quoted(written.text),
                "this puzzle's cells have blanks or commas between them; ",
            ),
            _ if character.is_ascii_graphic() => (quoted(written.text), ""),
            _ => (
                format!("{} (U+{:04X})", quoted(written.text), character as u32),
                "",
            ),
        };
        let error = Diagnostic::new(
            Code::UnknownSymbol,
            format!("{name} is not a symbol of this puzzle"),
        )
        .label(written.span, "unknown symbol");
        match (twin, rules.spellings.first()) {
            (Some((other, spelling)), _) => {
                let error = error
                    .label(spelling.span, format!("`{other}` is declared here"))
                    .help(format!(
                        "upper and lower case differ; did you mean `{other}`?"
                    ));
                if written.is_verbatim {
                    error.fix(written.span, other)
                } else {
                    error
                }
            }
            (None, Some(first)) => error
                .label(first.span, "the symbols are declared from here on")
                .help(format!("{cause}{known}")),
            (None, None) => error.help("give a tile a symbol, as in `tile floor '.'`"),
        }
    }
}

pub(crate) fn other_case(character: char) -> Option<char> {
    character
        .to_lowercase()
        .chain(character.to_uppercase())
        .find(|other| *other != character)
}
