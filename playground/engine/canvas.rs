//! Painting a level. It works on the level's text, so a level may be invalid on the way.

use crate::workspace::Workspace;
use crate::{Outcome, Refusal, offsets};
use daedal::Swatch;
use daedal_protocol::{Brush, Edit, Stroke};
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
    /// Its `with` clause and a blank, if it has one.
    settings: String,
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

pub fn describe(workspace: &Workspace, level: usize) -> Outcome<daedal_protocol::Canvas> {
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
    Ok(daedal_protocol::Canvas {
        rows: canvas.rows,
        is_hex: canvas.is_hex,
        has_edges: canvas.has_edges,
        brushes,
    })
}

pub fn paint(workspace: &Workspace, level: usize, stroke: Stroke) -> Outcome<Edit> {
    let mut canvas = Canvas::read(workspace, level)?;
    match stroke {
        Stroke::Line { cells, symbol } => {
            for (row, column) in cells {
                canvas.dab(row, column, &symbol);
            }
            canvas.keep_outline()?;
        }
        Stroke::Wider => canvas.widen(),
        Stroke::Narrower => canvas.narrow(),
        Stroke::Taller => {
            canvas.heighten();
            canvas.keep_outline()?;
        }
        Stroke::Shorter => canvas.shorten(),
        Stroke::Duplicate => {
            return Ok(Edit {
                extent: offsets::of_bytes(canvas.source, canvas.end..canvas.end),
                insert: format!("\n\nlevel {}\"\"\"{}\"\"\"", canvas.settings, canvas.text()),
            });
        }
    }
    Ok(Edit {
        extent: offsets::of_bytes(canvas.source, canvas.bytes.clone()),
        insert: canvas.text(),
    })
}

impl<'a> Canvas<'a> {
    fn read(workspace: &'a Workspace, level: usize) -> Outcome<Self> {
        let (puzzle, source) = (workspace.puzzle()?, workspace.source());
        let written = puzzle.level_texts().into_iter().nth(level);
        let Some((written, rows)) = written.and_then(|text| Some((text.clone(), text.rows?)))
        else {
            let reason = "Only a level that is written as a grid in the rules can be painted.";
            return Err(Refusal(reason.into()));
        };
        let bytes = offsets::bytes(source, &rows);
        let (margin, lines) = dedent(&source[bytes.clone()]);
        let mut rows = split(&lines, written.is_spaced);
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if width * rows.len() > MOST_CELLS {
            let reason = format!("A level of more than {MOST_CELLS} cells cannot be painted.");
            return Err(Refusal(reason));
        }
        pad(&mut rows, written.has_edges);
        let settings = written.settings.map(|place| offsets::bytes(source, &place));
        let used: Vec<&str> = rows.iter().flatten().map(String::as_str).collect();
        Ok(Self {
            source,
            bytes,
            end: offsets::bytes(source, &written.place).end,
            settings: settings
                .map(|bytes| format!("{} ", &source[bytes]))
                .unwrap_or_default(),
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
        let left = self.swatch(symbol).and_then(|swatch| match swatch.ground {
            None if swatch.unique.is_some() => self.floor().map(|floor| floor.symbol),
            ground => ground,
        });
        left.map_or(symbol.into(), |left| left.to_string())
    }

    /// The tile that pieces start on.
    fn floor(&self) -> Option<&Swatch> {
        let ground = self.swatches.iter().find_map(|swatch| swatch.ground)?;
        self.swatch(&ground.to_string())
    }

    /// Whether new cells may repeat a symbol. They take on walls and floor, but no exit or target.
    fn is_plain(&self, symbol: &str) -> bool {
        let (Some(swatch), Some(floor)) = (self.swatch(symbol), self.floor()) else {
            return self.bare(symbol) == symbol;
        };
        swatch.name == floor.name || swatch.is_solid && swatch.unique.is_none()
    }

    /// What goes into a new cell beside `symbol`. `border` is the edge of the grid that it lies on, if any.
    fn fresh(&self, symbol: &str, border: &[String]) -> String {
        if self.is_plain(symbol) {
            return symbol.into();
        }
        let is_wall = |other: &&String| self.swatch(other).is_some_and(|swatch| swatch.is_solid);
        let walls: Vec<&String> = border.iter().filter(is_wall).collect();
        match self.floor() {
            _ if 2 * walls.len() > border.len() => walls[0].clone(),
            Some(floor) => floor.symbol.to_string(),
            None => self.bare(symbol),
        }
    }

    /// Whether the text would be read back as these rows. A blank row, or a blank first or last
    /// column, would be taken for no cells at all.
    fn survives_writing(&self) -> bool {
        let text = self.text();
        let mut rows = split(&dedent(&text).1, self.is_spaced);
        pad(&mut rows, self.has_edges);
        rows == self.rows
    }

    /// Where blanks alone would lose a row or a column, writes their tile by another of its symbols.
    fn keep_outline(&mut self) -> Outcome<()> {
        if self.survives_writing() {
            return Ok(());
        }
        let blank = self.swatch(BLANK).map(|swatch| &swatch.name);
        let synonym = self
            .swatches
            .iter()
            .filter(|swatch| Some(&swatch.name) == blank);
        let mut synonyms = synonym.map(|swatch| swatch.symbol.to_string());
        let Some(synonym) = synonyms.find(|symbol| symbol != BLANK) else {
            let reason =
                "A row or an outer column cannot be all blank, since it would not be read.";
            return Err(Refusal(reason.into()));
        };
        for row in &mut self.rows {
            if row.iter().all(|symbol| symbol == BLANK) {
                row.fill(synonym.clone());
            }
        }
        let width = self.rows.iter().map(Vec::len).max().unwrap_or(1);
        for column in [0, width - 1] {
            let cells = self.rows.iter_mut().filter_map(|row| row.get_mut(column));
            let cells: Vec<&mut String> = cells.collect();
            if cells.iter().all(|symbol| *symbol == BLANK) {
                cells
                    .into_iter()
                    .for_each(|symbol| symbol.clone_from(&synonym));
            }
        }
        Ok(())
    }

    /// Writes one symbol. A piece or a tile that a level has only once moves there.
    fn dab(&mut self, row: usize, column: usize, symbol: &str) {
        if self.rows.get(row).is_none_or(|row| column >= row.len()) {
            return;
        }
        let unique = |symbol: &str| self.swatch(symbol)?.unique.as_deref();
        let moved = unique(symbol);
        let cleared = |old: &String| match moved.is_some() && unique(old) == moved {
            true => self.bare(old),
            false => old.clone(),
        };
        let rows = self.rows.iter();
        self.rows = rows.map(|row| row.iter().map(cleared).collect()).collect();
        self.rows[row][column] = symbol.into();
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
        let last = self.rows.len().saturating_sub(1);
        let widened = |(index, row): (usize, &Vec<String>)| {
            let inner = self.inner(row.len());
            let border = if index == 0 || index == last {
                &row[..]
            } else {
                &[]
            };
            let fresh = row[inner.clone()]
                .iter()
                .map(|symbol| self.fresh(symbol, border));
            [
                &row[..inner.end],
                &fresh.collect::<Vec<_>>(),
                &row[inner.end..],
            ]
            .concat()
        };
        self.rows = self.rows.iter().enumerate().map(widened).collect();
    }

    fn narrow(&mut self) {
        let narrowed = |row: &Vec<String>| self.without_inner(row);
        self.rows = self.rows.iter().map(narrowed).collect();
    }

    fn heighten(&mut self) {
        self.change_layers(|canvas, layer| {
            let inner = canvas.inner(layer.len());
            let cell = |(column, symbol): (usize, &String)| {
                let is_outer = column == 0 || column + 1 == layer[0].len();
                let border = layer
                    .iter()
                    .filter(|_| is_outer)
                    .map(|row| row[column].clone());
                canvas.fresh(symbol, &border.collect::<Vec<_>>())
            };
            let fresh_row = |row: &Vec<String>| row.iter().enumerate().map(cell).collect();
            let fresh: Vec<Vec<String>> = layer[inner.clone()].iter().map(fresh_row).collect();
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

fn split(lines: &[&str], is_spaced: bool) -> Vec<Vec<String>> {
    lines.iter().map(|line| symbols(line, is_spaced)).collect()
}

/// Fills rows out to one length with blanks. An empty row parts layers, unless walls are drawn.
fn pad(rows: &mut [Vec<String>], has_edges: bool) {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    for row in rows.iter_mut().filter(|row| has_edges || !row.is_empty()) {
        row.resize(width, BLANK.into());
    }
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
