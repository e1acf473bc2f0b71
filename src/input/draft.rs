//! A board being filled in from symbols, and the pieces found on it.

use super::cursor::Text;
use crate::diagnostic::{Code, Diagnostic, Span, plural, quoted};
use crate::level::{Board, Cells, Piece, Square, VOID};
use crate::limits;
use crate::rules::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A cell that holds a piece, or a tile whose number is limited.
struct Mark {
    symbol: Value,
    spelling: Spelling,
    span: Span,
}

pub(super) struct Draft<'a> {
    rules: &'a Rules,
    pub board: Arc<Board>,
    /// The grid's first row.
    pub span: Span,
    pub errors: Vec<Diagnostic>,
    /// Whether a level has been given its mistakes.
    pub is_reported: bool,
    entries: FxHashMap<(usize, Value), u32>,
    /// The entry for each ASCII symbol that is known to need no mark; else `VOID`.
    plain: [u8; 256],
    marks: BTreeMap<usize, Mark>,
    unknown: Vec<String>,
    pieces: Option<Arc<[Piece]>>,
}

impl<'a> Draft<'a> {
    pub fn new(rules: &'a Rules, size: [usize; 3], span: Span) -> Self {
        let mut board = Board::empty(rules.tiles.len(), rules.grid.wrap);
        board.size = size;
        let (entries, marks) = Default::default();
        Self {
            rules,
            board: Arc::new(board),
            span,
            errors: Vec::new(),
            is_reported: false,
            entries,
            plain: [0; 256],
            marks,
            unknown: Vec::new(),
            pieces: None,
        }
    }

    pub fn spoiled(rules: &'a Rules, span: Span, error: Diagnostic) -> Self {
        Self { errors: vec![error], ..Self::new(rules, [0; 3], span) }
    }

    fn entry(&mut self, tile: usize, symbol: Value) -> u32 {
        let square = Square { tile, symbol, solid: self.rules.tiles[tile].solid };
        *self.entries.entry((tile, symbol)).or_insert_with(|| Arc::make_mut(&mut self.board).introduce(square))
    }

    /// Makes the board `length` cells long. New ones are of the tile written `symbol`, or else void.
    pub fn pad(&mut self, length: usize, symbol: Option<Value>) {
        let tile = symbol.map(|symbol| self.rules.spelling(symbol).map_or(0, |spelling| spelling.tile));
        let entry = tile.zip(symbol).map_or(VOID, |(tile, symbol)| self.entry(tile, symbol));
        Arc::make_mut(&mut self.board).extend_to(length, entry);
    }

    /// Makes every cell of an empty draft a plain one of `tile`.
    pub fn fill_with(&mut self, tile: usize) {
        let (entry, volume) = (self.entry(tile, self.rules.tiles[tile].symbol), self.board.volume());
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
            self.write(first + at, row.slice(at..at + 1));
        }
    }

    /// Sets an existing cell from a character, or from a word of a grid of numbers.
    pub fn write(&mut self, index: usize, written: Text) {
        let mut characters = written.text.chars();
        let number = written.text.parse().ok().filter(|_| self.rules.grid.numeric);
        let symbol = match (number, characters.next(), characters.next()) {
            (Some(number), ..) => symbol_value(crate::syntax::tree::Symbol::Number(number)),
            (None, Some(only), None) => only as Value,
            _ => NONE,
        };
        if !self.put(index, symbol, written.span)
            && self.unknown.len() < 10
            && !self.unknown.iter().any(|seen| seen == written.text)
        {
            self.unknown.push(written.text.into());
            self.errors.push(self.unknown_symbol(written));
        }
    }

    /// Sets an existing cell. Says whether the symbol has a meaning.
    pub fn put(&mut self, index: usize, symbol: Value, span: Span) -> bool {
        let Some(&spelling) = self.rules.spelling(symbol) else { return false };
        let tile = &self.rules.tiles[spelling.tile];
        let entry = self.entry(spelling.tile, if spelling.piece.is_some() { tile.symbol } else { symbol });
        let board = Arc::make_mut(&mut self.board);
        board.set(index, entry);
        if self.pieces.take().is_some() {
            board.touch();
        }
        if spelling.piece.is_none() && tile.quota.is_none() {
            self.marks.remove(&index);
            if let (Ok(byte @ 0..128), Ok(entry)) = (u8::try_from(symbol), u8::try_from(entry)) {
                self.plain[usize::from(byte)] = entry;
            }
        } else if self.marks.len() < limits::MEMBERS / 8 {
            self.marks.insert(index, Mark { symbol, spelling, span });
        } else if self.errors.is_empty() {
            let error = Diagnostic::new(Code::TooLarge, "this grid has too many pieces or counted tiles");
            self.errors.push(
                error.label(span, "the limit is passed here").help("use plain tiles for what there are millions of"),
            );
        }
        true
    }

    fn unknown_symbol(&self, written: Text) -> Diagnostic {
        let rules = self.rules;
        let character = written.text.chars().next().unwrap_or(' ');
        let other_case = character.to_lowercase().chain(character.to_uppercase()).find(|other| *other != character);
        let twin = other_case.and_then(|other| Some((other, rules.spelling(other as Value)?)));
        let range = |spelling: &Spelling| match (symbol_text(spelling.first), symbol_text(spelling.last)) {
            (first, _) if first == " " => "space".into(),
            (first, last) if first == last => first,
            (first, last) => format!("{first}..{last}"),
        };
        let mut known: Vec<&Spelling> = rules.spellings.iter().take(30).collect();
        known.sort_by_key(|spelling| spelling.span);
        let known = format!("the symbols are {}", known.into_iter().map(range).collect::<Vec<_>>().join(" "));
        let (name, cause) = match character {
            ' ' => ("a space".into(), "write the cells of a row with nothing between them; "),
            '\t' => ("a tab".into(), "a tab has no fixed width, so it cannot be part of a row; "),
            '\u{A0}' => ("a no-break space".into(), "copying from a web page can turn spaces into these; "),
            _ if character.is_ascii_graphic() => (quoted(written.text), ""),
            _ => (format!("{} (U+{:04X})", quoted(written.text), character as u32), ""),
        };
        let error = Diagnostic::new(Code::UnknownSymbol, format!("{name} is not a symbol of this puzzle"))
            .label(written.span, "unknown symbol");
        match (twin, rules.spellings.first()) {
            (Some((other, spelling)), _) => error
                .label(spelling.span, format!("`{other}` is declared here"))
                .help(format!("upper and lower case differ; did you mean `{other}`?"))
                .fix(written.span, other),
            (None, Some(first)) => {
                error.label(first.span, "the symbols are declared from here on").help(format!("{cause}{known}"))
            }
            (None, None) => error.help("give a tile a symbol, as in `tile floor '.'`"),
        }
    }

    /// The pieces on the board, if it is sound.
    pub fn pieces(&mut self) -> Result<Arc<[Piece]>, Vec<Diagnostic>> {
        if !self.errors.is_empty() {
            return Err(self.errors.clone());
        } else if let Some(pieces) = &self.pieces {
            return Ok(Arc::clone(pieces));
        }
        let mut errors = Vec::new();
        let mut found = self.gather(&mut errors);
        for (id, tile) in self.rules.tiles.iter().enumerate() {
            let spans = self.marks.values().filter(|mark| mark.spelling.tile == id).map(|mark| mark.span);
            errors.extend(
                tile.quota.and_then(|quota| self.miscount(&tile.name, tile.symbol, quota, &spans.collect::<Vec<_>>())),
            );
        }
        for (id, kind) in self.rules.kinds.iter().enumerate().filter(|(_, kind)| kind.position.is_none()) {
            let spans = found.iter().filter(|(piece, _)| piece.kind == id).map(|(_, span)| *span);
            errors.extend(
                kind.quota.and_then(|quota| {
                    self.miscount(&kind.name, self.first_symbol(id), quota, &spans.collect::<Vec<_>>())
                }),
            );
        }
        if !errors.is_empty() {
            errors.sort_by_key(Diagnostic::span);
            return Err(errors);
        }
        found.sort_by_key(|(piece, _)| (piece.kind, piece.symbol, piece.cell));
        Ok(Arc::clone(self.pieces.insert(found.into_iter().map(|(piece, _)| piece).collect())))
    }

    fn first_symbol(&self, kind: usize) -> Value {
        let own = |spelling: &&Spelling| spelling.piece.is_some_and(|(other, _)| other == kind);
        self.rules.spellings.iter().find(own).map_or(NONE, |spelling| spelling.first)
    }

    /// The pieces in reading order, each with the place of its first cell.
    fn gather(&self, errors: &mut Vec<Diagnostic>) -> Vec<(Piece, Span)> {
        let (mut found, mut joined): (Vec<(Piece, Span)>, _) = (Vec::new(), FxHashMap::default());
        for (&index, mark) in &self.marks {
            let Some((kind, known_as)) = mark.spelling.piece else { continue };
            let (cell, glyph) = (self.board.cell(index), known_as + mark.symbol - mark.spelling.first);
            let declared = &self.rules.kinds[kind];
            let owner = if declared.joined { *joined.entry((kind, glyph)).or_insert(found.len()) } else { found.len() };
            match found.get_mut(owner) {
                Some((piece, _)) => piece.limbs.push(cell - piece.cell),
                None => {
                    let symbol = if declared.alike { self.first_symbol(kind) } else { glyph };
                    found.push((Piece { kind, symbol, glyph, cell, limbs: Vec::new() }, mark.span));
                }
            }
        }
        for (piece, span) in &found {
            let Some(stray) = detached(&piece.limbs).and_then(|limb| self.board.index(piece.cell + limb)) else {
                continue;
            };
            errors.push(
                Diagnostic::new(
                    Code::GridShape,
                    format!("the cells of {} do not touch", quoted(&symbol_text(piece.glyph))),
                )
                .label(self.marks[&stray].span, "this cell is apart")
                .label(*span, "from this one")
                .label(self.rules.kinds[piece.kind].span, "each symbol of this kind is one piece")
                .help("give each piece a symbol of its own"),
            );
        }
        found
    }

    fn miscount(&self, name: &str, symbol: Value, quota: Quota, spans: &[Span]) -> Option<Diagnostic> {
        let wanted = match (quota.least, quota.most) {
            (least, most) if least == most => format!("exactly {least}"),
            (least, _) if spans.len() < least => format!("at least {least}"),
            (_, most) => format!("at most {most}"),
        };
        let count = if spans.is_empty() {
            format!("no `{name}`")
        } else {
            format!("{} of `{name}`", plural(spans.len(), "cell"))
        };
        let error = Diagnostic::new(Code::WrongCount, format!("this level has {count}"));
        let symbol = quoted(&symbol_text(symbol));
        let error = match spans.get(quota.most) {
            Some(&extra) => spans[..quota.most.min(1)]
                .iter()
                .fold(error.label(extra, "one too many"), |error, first| error.label(*first, "the first is here"))
                .help("take the extra ones out; if these are two levels, put a blank line between them"),
            None if spans.len() < quota.least => {
                error.label(self.span, "in the grid that begins here").help(format!("write it in the grid as {symbol}"))
            }
            None => return None,
        };
        Some(error.label(quota.span, format!("a level needs {wanted}")))
    }
}

/// A limb that no chain of limbs joins to the first cell.
fn detached(limbs: &[Value]) -> Option<Value> {
    let (mut apart, mut reached): (FxHashSet<Value>, _) = (limbs.iter().copied().collect(), vec![0]);
    while let Some(cell) = reached.pop().filter(|_| !apart.is_empty()) {
        reached.extend(COMPASS[..6].iter().map(|(.., offset)| cell + offset).filter(|next| apart.remove(next)));
    }
    apart.into_iter().min()
}
