//! A checked `input` block.

use super::{Expr, Set, Type, Value};
use crate::diagnostic::Span;

/// How a puzzle's input files are laid out.
#[derive(Debug)]
pub(crate) struct Format {
    /// A line counts as blank if it matches a pattern, or with `true`, if it does not.
    pub ignored: Vec<(regex_lite::Regex, bool)>,
    pub steps: Vec<FormatStep>,
    /// The `input` keyword. The format of bare grids has none.
    pub span: Option<Span>,
}

#[derive(Debug)]
pub(crate) struct FormatStep {
    pub reading: Reading,
    pub span: Option<Span>,
}

#[derive(Debug)]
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
    Put(Value, Vec<Expr>),
    /// Adds a value to the end of a list.
    Gather(Expr, usize),
    If(Expr, Vec<FormatStep>, Vec<FormatStep>),
    Level,
}

#[derive(Debug, Default)]
pub(crate) struct GridFormat {
    /// Width, height and depth, where the format states them.
    pub extents: [Option<Expr>; 3],
    /// The cells follow one another, with no line ends to mark the rows.
    pub flat: bool,
    /// The grid is not in the input, but made of this symbol.
    pub fill: Option<Value>,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub kind: FieldKind,
    pub given: Option<usize>,
    pub quantity: Quantity,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum FieldKind {
    Literal(String),
    Word,
    Line,
    /// A value of a type, which must be in the set if there is one.
    Value(Type, Option<Set>),
}

#[derive(Debug)]
pub(crate) enum Quantity {
    One,
    Exactly(Expr),
    RestOfLine,
}

impl Format {
    /// One or more grids with blank lines between them, or one grid of layers.
    pub fn bare_grids() -> Self {
        let step = |reading| FormatStep {
            reading,
            span: None,
        };
        let body = vec![
            step(Reading::Grid(GridFormat::default())),
            step(Reading::Level),
        ];
        let steps = vec![step(Reading::Repeat {
            count: None,
            until: None,
            by_line: false,
            body,
        })];
        Self {
            ignored: Vec::new(),
            steps,
            span: None,
        }
    }
}

/// Whether any of `steps` passes `test`, at any depth.
pub(crate) fn any_step(steps: &[FormatStep], test: fn(&Reading) -> bool) -> bool {
    steps.iter().any(|step| match &step.reading {
        Reading::Repeat { body, .. } => any_step(body, test),
        Reading::If(_, then, otherwise) => any_step(then, test) || any_step(otherwise, test),
        reading => test(reading),
    })
}
