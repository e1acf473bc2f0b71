//! What an editor of levels needs to know of a puzzle's text and symbols.

use super::{Level, Place, Puzzle, Symbol};
use crate::diagnostic::{FileId, Span};
use crate::lang::syntax::token::{TokenKind, scan};
use crate::lang::syntax::{self, tree::Declaration};
use crate::model::rules::{NONE, Spelling, WrittenLevel};
use crate::present::draw;
use crate::workbench::generate::{name_clause, restate};
use std::ops::Range;

/// How many symbols of a range get swatches without being asked for.
const SAMPLE: i64 = 9;

/// One of the symbols that a puzzle's grids are written with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Swatch {
    /// The symbol.
    pub symbol: Symbol,
    /// What it stands for, as in "wall" or "crate on target".
    pub name: String,
    /// An SVG picture of one cell that has it.
    pub svg: String,
    /// The name of its piece or tile, if a level has that on just one cell.
    pub unique: Option<String>,
    /// Whether it is a tile that no piece may enter.
    pub is_solid: bool,
    /// For a piece, the symbol of the tile under it, if that has one.
    pub ground: Option<Symbol>,
}

/// A `level` in the text of a puzzle. It need not be a valid one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelText<'a> {
    /// Its name, if it has one.
    pub name: Option<&'a str>,
    /// The whole declaration.
    pub place: Place<'a>,
    /// Its `with` clause, if it has one.
    pub settings: Option<Place<'a>>,
    /// Whether its text is read by the puzzle's `input` format.
    pub is_input: bool,
    /// What stands between its `"""`, if that is a bare grid.
    pub rows: Option<Place<'a>>,
    /// Whether blanks or commas stand between the cells of a row.
    pub is_spaced: bool,
    /// Whether its cells are hexagons, which are written in every other column.
    pub is_hex: bool,
    /// Whether it is written at double size, with lines and columns for the walls between cells.
    pub has_edges: bool,
}

impl Puzzle {
    /// Where each of [`Puzzle::levels`] is written.
    pub fn level_texts(&self) -> Vec<LevelText<'_>> {
        let rules = &self.rules;
        let place = |span| Place::new(span, &self.sources);
        let file = rules.span.file;
        let tokens = scan(file, &self.sources.get(file).text).unwrap_or_default();
        let settings = |level: &WrittenLevel| {
            let first = tokens.partition_point(|token| token.span.start() < level.extent.start());
            let end = level.text.map_or(level.extent.end(), |text| text.start());
            let head = tokens[first..].iter();
            let head = head.take_while(|token| token.span.end() <= end && token.text != "expect");
            let mut clause = head
                .skip_while(|token| token.text != "with")
                .filter(|token| !matches!(token.kind, TokenKind::Newline | TokenKind::Comment))
                .filter(|token| token.text != "input");
            let (with, last) = (clause.next()?, clause.last()?);
            Some(place(Span::new(file, with.span.start(), last.span.end())))
        };
        let levels = rules.levels.iter();
        levels
            .map(|level| LevelText {
                name: level.name.as_deref(),
                place: place(level.extent),
                settings: settings(level),
                is_input: level.through_input,
                rows: level.text.filter(|_| !level.through_input).map(place),
                is_spaced: rules.grid.spaced,
                is_hex: rules.grid.hex,
                has_edges: rules.grid.edges,
            })
            .collect()
    }

    /// The puzzle's symbols, in declared order. Of a long range there are only the first few, and
    /// any that are written as one of `wanted`.
    ///
    /// ```
    /// let swatches = daedal::Puzzle::shipped("pacman").unwrap().swatches(&[]);
    /// let pacman = swatches.iter().find(|swatch| swatch.symbol == 'C'.into()).unwrap();
    /// assert_eq!((pacman.unique.as_deref(), pacman.ground), (Some("pacman"), Some('.'.into())));
    /// ```
    pub fn swatches(&self, wanted: &[&str]) -> Vec<Swatch> {
        let rules = &self.rules;
        let wanted = wanted.iter().filter_map(|text| rules.symbol_written(text));
        let mut wanted: Vec<_> = wanted.collect();
        wanted.sort_unstable();
        wanted.dedup();
        let mut symbols = Vec::new();
        for spelling in &rules.spellings {
            let last_sampled = spelling.last.min(spelling.first + SAMPLE - 1);
            let rest = last_sampled + 1..=spelling.last;
            let later = wanted
                .iter()
                .copied()
                .filter(|symbol| rest.contains(symbol));
            let all = (spelling.first..=last_sampled).chain(later);
            symbols.extend(all.map(|symbol| (symbol, spelling)));
        }
        let pictures = draw::swatches(rules, &symbols);
        let swatch = |((symbol, spelling), svg): ((_, &Spelling), _)| {
            let tile = &rules.tiles[spelling.tile];
            let kind = spelling.piece.map(|(kind, _)| &rules.kinds[kind]);
            let (name, quota) = match kind {
                Some(kind) => (&kind.name, kind.quota.filter(|_| !kind.joined)),
                None => (&tile.name, tile.quota),
            };
            Swatch {
                symbol: Symbol(symbol),
                name: match kind {
                    Some(_) => format!("{name} on {}", tile.name),
                    None => name.clone(),
                },
                svg,
                unique: quota.filter(|quota| quota.most == 1).map(|_| name.clone()),
                is_solid: kind.is_none() && tile.solid,
                ground: (kind.is_some() && tile.symbol != NONE).then_some(Symbol(tile.symbol)),
            }
        };
        symbols.into_iter().zip(pictures).map(swatch).collect()
    }

    /// The puzzle's own text less its comments and `expect` clauses, which may give answers away.
    ///
    /// ```
    /// let text = "flag up // Just climb.\nmove climb { up = true }\ngoal up\nlevel expect cost 1\n";
    /// let bare = daedal::Puzzle::parse("mine", text)?.without_spoilers();
    /// assert_eq!(bare, "flag up \nmove climb { up = true }\ngoal up\nlevel \n");
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn without_spoilers(&self) -> String {
        let file = self.rules.span.file;
        let text = &self.sources.get(file).text;
        let tokens = scan(file, text).unwrap_or_default();
        let comments = tokens
            .iter()
            .filter(|token| token.kind == TokenKind::Comment);
        let mut cuts: Vec<Range<usize>> = comments.map(|token| token.span.range()).collect();
        for level in &self.rules.levels {
            if let Some((_, claim)) = level.claims.first() {
                let before = tokens.partition_point(|token| token.span.start() < claim.start());
                let expect = tokens[..before].last();
                cuts.extend(expect.map(|word| word.span.start()..level.extent.end()));
            }
        }
        without(text, cuts)
    }
}

impl Level {
    /// A `level` block that plays as this level does. Of an input it keeps the grid, the title and
    /// the values that play needs, and no comment, solution or optimum. Nothing if the puzzle's
    /// symbols cannot spell the grid.
    ///
    /// ```
    /// let sokoban = daedal::Puzzle::shipped("sokoban").unwrap();
    /// let level = sokoban.read("mine", "; Push once.\n\n#####\n#@$.#\n#####\n").remove(0)?;
    /// let block = "level \"\"\"\n  #####\n  #@$.#\n  #####\n\"\"\"\n";
    /// assert_eq!(level.declaration().unwrap(), block);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn declaration(&self) -> Option<String> {
        let rest = restate(self.instance(), self.sources())?;
        Some(format!(
            "level{}{rest}\n",
            name_clause(&self.instance().level)
        ))
    }
}

/// The text of a puzzle less its comments and its levels.
///
/// ```
/// let text = "flag up // Just climb.\nlevel expect cost 1\n";
/// assert_eq!(daedal::without_levels(text), "flag up \n\n");
/// ```
pub fn without_levels(text: &str) -> String {
    let file = FileId::default();
    let tokens = scan(file, text).unwrap_or_default().into_iter();
    let comments = tokens.filter(|token| token.kind == TokenKind::Comment);
    let items = syntax::parse(file, text, &mut Vec::new()).items.into_iter();
    let levels = items.filter(|item| matches!(item.declaration, Declaration::Level(_)));
    let spans = (comments.map(|token| token.span)).chain(levels.map(|item| item.span));
    without(text, spans.map(|span| span.range()).collect())
}

/// A text less some ranges of its bytes, which may overlap.
fn without(text: &str, mut cuts: Vec<Range<usize>>) -> String {
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut next) = (String::new(), 0);
    for cut in cuts {
        kept += &text[next..cut.start.max(next)];
        next = next.max(cut.end);
    }
    kept + &text[next..]
}

#[cfg(test)]
mod tests {
    use crate::{Level, Puzzle};

    /// The start as it is drawn, and the moves that are listed there.
    fn opening(level: &Level) -> impl PartialEq + std::fmt::Debug {
        let game = level.game().unwrap();
        let picture = game.picture().unwrap();
        // The picture's first tag has the level's name or number.
        let board = picture.svg.split_once('>').map(|(_, rest)| rest.to_owned());
        (board, picture.variables, game.listed_moves().to_vec())
    }

    #[test]
    fn every_shipped_level_is_the_same_when_declared_again() {
        for (name, _) in Puzzle::shipped_texts() {
            let puzzle = Puzzle::shipped(name).unwrap();
            let mut levels = puzzle.levels();
            let cases = format!("{}/tests/cases/{name}.txt", env!("CARGO_MANIFEST_DIR"));
            if let Ok(input) = std::fs::read(cases) {
                levels.extend(puzzle.read("cases", input).into_iter().take(3));
            }
            for level in levels.iter().flatten() {
                let block = level.declaration();
                let block = block.unwrap_or_else(|| panic!("{name}: {}", level.name()));
                let again = Puzzle::parse("again", format!("use \"{name}\"\n{block}")).unwrap();
                let again = again.levels().remove(0).unwrap();
                assert_eq!(opening(&again), opening(level), "{name}\n{block}");
            }
        }
    }

    #[test]
    fn a_title_is_declared_as_it_was_written() {
        let title = r#"a "b" {c} \d"#;
        let sokoban = Puzzle::shipped("sokoban").unwrap();
        let input = format!("#####\n#@$.#\n#####\nTitle: {title}\n");
        let block = sokoban.read("mine", input).remove(0).unwrap().declaration();
        let again = Puzzle::parse("again", format!("use \"sokoban\"\n{}", block.unwrap()));
        assert_eq!(again.unwrap().levels().remove(0).unwrap().name(), title);
    }
}
