//! What an editor of levels needs to know of a puzzle's text and symbols.

use super::{Place, Puzzle, Symbol};
use crate::lang::syntax::token::{TokenKind, scan};
use crate::model::rules::NONE;
use crate::present::draw;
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
        let levels = rules.levels.iter();
        levels
            .map(|level| LevelText {
                name: level.name.as_deref(),
                place: place(level.extent),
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
        let swatch = |((symbol, spelling), svg): ((_, &crate::model::rules::Spelling), _)| {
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
        cuts.sort_by_key(|cut| cut.start);
        let (mut kept, mut next) = (String::new(), 0);
        for cut in cuts {
            kept += &text[next..cut.start.max(next)];
            next = next.max(cut.end);
        }
        kept + &text[next..]
    }
}
