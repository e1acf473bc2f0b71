//! A checked `input` block.

use super::{Expr, Set, Term, Type, Value};
use crate::diagnostic::Span;
pub(crate) use crate::lang::syntax::input_tree::Side;
use regex_lite::Regex;

/// How a puzzle's input files are laid out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Format {
    /// What is done to each line, in this order, before any step sees it.
    pub line_rules: Vec<LineRule>,
    /// Where `ignore notes` is, if the format says so. It applies after the line rules.
    pub ignores_notes: Option<Span>,
    pub aliases: Vec<Alias>,
    pub steps: Vec<FormatStep>,
    /// The `input` keyword. The format of bare grids has none.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct LineRule {
    pub action: LineAction,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum LineAction {
    /// A line counts as blank if it matches, or with `unless`, if it does not.
    Ignore {
        pattern: Regex,
        unless: bool,
    },
    Rewrite {
        pattern: Regex,
        replacement: String,
    },
    ExpandRuns,
    /// A line that matches names a level, and counts as blank.
    Title {
        pattern: Regex,
        side: Side,
    },
}

/// Another way to write a symbol in a grid. It gives way to a tile or a piece that is written so.
#[derive(Clone, Debug)]
pub(crate) struct Alias {
    pub written: Value,
    pub symbol: Value,
}

#[derive(Clone, Debug)]
pub(crate) struct FormatStep {
    pub reading: Reading,
    /// Its own expressions look at the grid in hand.
    pub sees_grid: bool,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum Reading {
    Fields {
        optional: bool,
        fields: Vec<Field>,
    },
    Repeat {
        count: Option<Expr>,
        until: Option<String>,
        by_line: bool,
        body: Vec<FormatStep>,
    },
    Grid(GridFormat),
    /// Runs the steps with a local set to each member of a set.
    For(usize, Set, Vec<FormatStep>),
    /// Copies the grid in hand so many times along each axis.
    RepeatGrid(Vec<Expr>),
    Put(CellSymbol, Vec<Expr>),
    /// Adds a value, or the members of a set, to the end of a list.
    Gather(Term, usize),
    /// Gives a constant a value or a list, whatever it had before.
    Let(usize, Term),
    /// The same, where the value may depend on the one before.
    Assign(usize, Term),
    /// Gives a value to the member of a list that has this number, which is known to be there.
    Store(usize, Expr, Expr),
    If(Expr, Vec<FormatStep>, Vec<FormatStep>),
    Level,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GridFormat {
    /// Width, height and depth, where the format states them.
    pub extents: [Option<Expr>; 3],
    /// The cells follow one another, with no line ends to mark the rows.
    pub flat: bool,
    /// The grid is not in the input, but made of this symbol.
    pub fill: Option<CellSymbol>,
}

/// What is to be written in a cell.
#[derive(Clone, Debug)]
pub(crate) struct CellSymbol {
    pub value: Expr,
    /// The value is a whole number, and stands for the symbol that spells it.
    pub is_number: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub kind: FieldKind,
    pub given: Option<usize>,
    pub quantity: Quantity,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum FieldKind {
    Literal(String),
    Word,
    Line,
    /// A whole number in base 16.
    Hexadecimal,
    /// A value of a type, which must be in the set if there is one.
    Value(Type, Option<Set>),
}

#[derive(Clone, Debug)]
pub(crate) enum Quantity {
    One,
    Exactly(Expr),
    /// The symbols up to a blank or a comma.
    RestOfWord,
    /// The values up to the end of the line or, if another field follows, up to a word that is none.
    RestOfLine {
        is_followed: bool,
    },
}

impl Format {
    /// One or more grids with blank lines between them, or one grid of layers.
    pub fn bare_grids() -> Self {
        Self::of([Reading::Repeat {
            count: None,
            until: None,
            by_line: false,
            body: Self::one_grid().steps,
        }])
    }

    /// The format of a level that is drawn in a puzzle file.
    pub fn one_grid() -> Self {
        Self::of([Reading::Grid(GridFormat::default()), Reading::Level])
    }

    /// The format of a level that has no text.
    pub fn no_text() -> Self {
        Self::of([Reading::Level])
    }

    fn of(readings: impl IntoIterator<Item = Reading>) -> Self {
        let step = |reading| FormatStep {
            reading,
            sees_grid: false,
            span: None,
        };
        Self {
            steps: readings.into_iter().map(step).collect(),
            ..Self::default()
        }
    }
}

impl Reading {
    /// The blocks of steps that it holds.
    pub fn blocks(&self) -> [&[FormatStep]; 2] {
        match self {
            Self::Repeat { body, .. } | Self::For(.., body) => [body, &[]],
            Self::If(_, then, otherwise) => [then, otherwise],
            _ => [&[], &[]],
        }
    }
}

/// Whether any of `steps` passes `test`, at any depth.
pub(crate) fn any_step(steps: &[FormatStep], test: fn(&Reading) -> bool) -> bool {
    steps.iter().any(|step| {
        let [first, second] = step.reading.blocks();
        test(&step.reading) || any_step(first, test) || any_step(second, test)
    })
}

/// Whether any of `steps` is a `level`, at any depth.
pub(crate) fn makes_levels(steps: &[FormatStep]) -> bool {
    any_step(steps, |reading| matches!(reading, Reading::Level))
}
