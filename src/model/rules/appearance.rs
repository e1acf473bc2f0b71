//! How a puzzle asks to be drawn. None of this bears on play.

use super::{Binders, Expr, Set, Text, Type};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The shapes that a tile, a piece or a `draw` may name.
pub(crate) const SHAPES: &[&str] = &[
    "square", "circle", "diamond", "triangle", "star", "ring", "cross",
];

/// The colour and shape that a tile or a piece is declared with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub color: Option<String>,
    pub shape: Option<String>,
}

/// What the `draw` and `hide` declarations say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Appearance {
    /// In the order written. A later one lies over an earlier one.
    pub drawings: Vec<Drawing>,
    /// The variables that a `draw` names. They get no marks of their own on the board.
    pub drawn_variables: BTreeSet<usize>,
    pub hidden_variables: BTreeSet<usize>,
    pub hidden_tiles: BTreeSet<usize>,
    pub hidden_kinds: BTreeSet<usize>,
    /// The author's own shapes, by name. They hide those in [`SHAPES`].
    pub sprites: BTreeMap<String, Arc<Sprite>>,
}

/// A picture made of pixels, which fills a cell.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sprite {
    /// CSS colours. The first is the one that a `color` replaces.
    pub palette: Vec<String>,
    /// All of one length, and not empty. A pixel is its place in the palette, unless it is clear.
    pub rows: Vec<Vec<Option<usize>>>,
}

/// One `draw`.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    /// What the legend calls it, if its subject is a plain name.
    pub name: Option<String>,
    pub binders: Binders,
    /// What is drawn, for each choice of the binders.
    pub things: Set,
    /// Whether those things are pieces. Otherwise they are cells or, with no grid, offsets.
    pub is_of_pieces: bool,
    pub colour: Option<Colouring>,
    /// It always gives one of [`SHAPES`], or the name of a sprite.
    pub shape: Option<Text>,
    pub text: Option<Text>,
    /// The direction to turn it to, from east.
    pub facing: Option<Expr>,
    /// In percent of the usual.
    pub size: Option<Expr>,
    /// Its marks lie on top of the pieces.
    pub is_over: bool,
    /// It says nothing that characters could show, so only pictures have it.
    pub is_ornament: bool,
    /// It comes from a file that the puzzle uses.
    pub is_inherited: bool,
}

/// What follows `color` in a `draw`.
#[derive(Clone, Debug)]
pub(crate) enum Colouring {
    /// It always gives a CSS colour.
    Named(Text),
    /// Each value has a colour of its own.
    ByValue(Expr, Type),
}
