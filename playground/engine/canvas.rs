//! Painting a level. It works on the level's text, so a level may be invalid on the way.

use crate::offsets::{self, Edit, Extent};
use crate::workspace::Workspace;
use crate::{Refusal, Reply};
use daedal::Swatch;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The most cells that can be painted, since each is an element of the page.
const MOST_CELLS: usize = 4_096;
const BLANK: &str = " ";

/// The symbols of a level, as they are written.
struct Canvas<'a> {
    source: &'a str,
    /// What lies between the level's quotes.
    bytes: Range<usize>,
    /// Where its declaration ends.
    end: usize,
    margin: &'a str,
    /// All of one length, but for the empty ones that stand between layers.
    rows: Vec<Vec<String>>,
    is_spaced: bool,
    is_hex: bool,
    has_edges: bool,
    /// How many columns and rows of text the pattern of cells takes to repeat.
    stride: usize,
    swatches: Vec<Swatch>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    rows: Vec<Vec<String>>,
    is_hex: bool,
    has_edges: bool,
    brushes: Vec<Brush>,
}

#[derive(Serialize)]
struct Brush {
    symbol: String,
    name: String,
    svg: String,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Stroke {
    Dab {
        row: usize,
        column: usize,
        symbol: String,
    },
    Wider,
    Narrower,
    Taller,
    Shorter,
    /// Adds a copy of the grid as a new level.
    Duplicate,
}

pub fn describe(workspace: &Workspace, level: usize) -> Reply<Description> {
    let canvas = Canvas::read(workspace, level)?;
    let brushes = canvas.swatches.into_iter().map(|swatch| Brush {
        symbol: swatch.symbol.to_string(),
        name: swatch.name,
        svg: swatch.svg,
    });
    let mut brushes: Vec<Brush> = brushes.collect();
    if canvas.has_edges && brushes.iter().all(|brush| brush.symbol != BLANK) {
        brushes.push(Brush {
            symbol: BLANK.into(),
            name: "no wall".into(),
            svg: String::new(),
        });
    }
    Ok(Description {
        rows: canvas.rows,
        is_hex: canvas.is_hex,
        has_edges: canvas.has_edges,
        brushes,
    })
}

pub fn paint(workspace: &Workspace, level: usize, stroke: Stroke) -> Reply<Edit> {
    let mut canvas = Canvas::read(workspace, level)?;
    match stroke {
        Stroke::Dab {
            row,
            column,
            symbol,
        } => canvas.dab(row, column, symbol),
        Stroke::Wider => canvas.widen(),
        Stroke::Narrower => canvas.narrow(),
        Stroke::Taller => canvas.heighten(),
        Stroke::Shorter => canvas.shorten(),
        Stroke::Duplicate => {
            return Ok(Edit {
                extent: Extent::of_bytes(canvas.source, canvas.end..canvas.end),
                insert: format!("\n\nlevel \"\"\"{}\"\"\"", canvas.text()),
            });
        }
    }
    Ok(Edit {
        extent: Extent::of_bytes(canvas.source, canvas.bytes.clone()),
        insert: canvas.text(),
    })
}

impl<'a> Canvas<'a> {
    fn read(workspace: &'a Workspace, level: usize) -> Reply<Self> {
        let (puzzle, source) = (workspace.puzzle()?, workspace.source());
        let written = puzzle.level_texts().into_iter().nth(level);
        let Some((written, rows)) = written.and_then(|text| Some((text.clone(), text.rows?)))
        else {
            let reason = "Only a level that is written as a grid in the rules can be painted.";
            return Err(Refusal(reason.into()));
        };
        let bytes = offsets::bytes(source, &rows);
        let (margin, lines) = dedent(&source[bytes.clone()]);
        let split = |line: &&str| symbols(line, written.is_spaced);
        let mut rows: Vec<Vec<String>> = lines.iter().map(split).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if width * rows.len() > MOST_CELLS {
            let reason = format!("A level of more than {MOST_CELLS} cells cannot be painted.");
            return Err(Refusal(reason));
        }
        for row in rows
            .iter_mut()
            .filter(|row| written.has_edges || !row.is_empty())
        {
            row.resize(width, BLANK.into());
        }
        let used: Vec<&str> = rows.iter().flatten().map(String::as_str).collect();
        Ok(Self {
            source,
            bytes,
            end: offsets::bytes(source, &written.place).end,
            margin,
            swatches: puzzle.swatches(&used),
            rows,
            is_spaced: written.is_spaced,
            is_hex: written.is_hex,
            has_edges: written.has_edges,
            stride: if written.is_hex || written.has_edges {
                2
            } else {
                1
            },
        })
    }

    /// What goes between the quotes.
    fn text(&self) -> String {
        let width_of = |column: usize| {
            let symbols = self.rows.iter().filter_map(|row| row.get(column));
            symbols.map(|symbol| symbol.chars().count()).max()
        };
        let widths: Vec<usize> = (0..).map_while(width_of).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths);
            let aligned = cells.map(|(symbol, &width)| format!("{symbol:>width$}"));
            let cells = match self.is_spaced {
                true => aligned.collect::<Vec<_>>().join(" "),
                false => row.concat(),
            };
            format!("{}{cells}", self.margin).trim_end().to_owned() + "\n"
        };
        "\n".to_owned() + &self.rows.iter().map(line).collect::<String>()
    }

    fn swatch(&self, symbol: &str) -> Option<&Swatch> {
        let mut swatches = self.swatches.iter();
        swatches.find(|swatch| swatch.symbol.to_string() == symbol)
    }

    /// A symbol without its piece, and without a tile that a level has only once.
    fn bare(&self, symbol: &str) -> String {
        let floor = || self.swatches.iter().find_map(|swatch| swatch.ground);
        let left = self.swatch(symbol).and_then(|swatch| match swatch.ground {
            None if swatch.unique.is_some() => floor(),
            ground => ground,
        });
        left.map_or(symbol.into(), |left| left.to_string())
    }

    /// Writes one symbol. A piece or a tile that a level has only once moves there.
    fn dab(&mut self, row: usize, column: usize, symbol: String) {
        if self.rows.get(row).is_none_or(|row| column >= row.len()) {
            return;
        }
        let unique = |symbol: &str| self.swatch(symbol)?.unique.as_deref();
        let moved = unique(&symbol);
        let cleared = |old: &String| match moved.is_some() && unique(old) == moved {
            true => self.bare(old),
            false => old.clone(),
        };
        let rows = self.rows.iter();
        self.rows = rows.map(|row| row.iter().map(cleared).collect()).collect();
        self.rows[row][column] = symbol;
    }

    /// Of `length` columns or rows, those just inside the last. Growing and shrinking there keeps a border whole.
    fn inner(&self, length: usize) -> Range<usize> {
        let end = if length > self.stride {
            length - 1
        } else {
            length
        };
        end.saturating_sub(self.stride)..end
    }

    fn widen(&mut self) {
        let widened = |row: &Vec<String>| {
            let inner = self.inner(row.len());
            let fresh = row[inner.clone()].iter().map(|symbol| self.bare(symbol));
            let mut row = row.clone();
            row.splice(inner.end..inner.end, fresh.collect::<Vec<_>>());
            row
        };
        self.rows = self.rows.iter().map(widened).collect();
    }

    fn narrow(&mut self) {
        let narrowed = |row: &Vec<String>| self.without_inner(row);
        self.rows = self.rows.iter().map(narrowed).collect();
    }

    fn heighten(&mut self) {
        self.change_layers(|canvas, layer| {
            let inner = canvas.inner(layer.len());
            let bare = |row: &Vec<String>| row.iter().map(|symbol| canvas.bare(symbol)).collect();
            let fresh: Vec<Vec<String>> = layer[inner.clone()].iter().map(bare).collect();
            [&layer[..inner.end], &fresh, &layer[inner.end..]].concat()
        });
    }

    fn shorten(&mut self) {
        self.change_layers(|canvas, layer| canvas.without_inner(layer));
    }

    fn without_inner<T: Clone>(&self, line: &[T]) -> Vec<T> {
        let mut line = line.to_vec();
        if line.len() > self.stride {
            line.drain(self.inner(line.len()));
        }
        line
    }

    fn change_layers(&mut self, change: impl Fn(&Self, &[Vec<String>]) -> Vec<Vec<String>>) {
        let layers = self.rows.split(Vec::is_empty);
        let changed: Vec<_> = layers.map(|layer| change(self, layer)).collect();
        self.rows = changed.join(&Vec::new());
    }
}

/// The indentation that all rows share, and the rows without it.
fn dedent(text: &str) -> (&str, Vec<&str>) {
    let is_blank = |line: &&str| line.trim().is_empty();
    let mut lines: Vec<&str> = text.lines().skip_while(is_blank).collect();
    while lines.pop_if(|line| is_blank(line)).is_some() {}
    let margins = lines.iter().filter(|line| !is_blank(line));
    let margins =
        margins.map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let margin = margins.min_by_key(|margin| margin.len()).unwrap_or("");
    let rows = lines
        .iter()
        .map(|line| line.get(margin.len()..).unwrap_or("").trim_end());
    (margin, rows.collect())
}

fn symbols(row: &str, is_spaced: bool) -> Vec<String> {
    if is_spaced {
        let words = row.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        return words.map(str::to_owned).collect();
    }
    // The selector that asks for an emoji's coloured form is no cell.
    let characters = row.chars().filter(|&character| character != '\u{FE0F}');
    characters.map(String::from).collect()
}
