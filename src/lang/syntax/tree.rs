//! The syntax tree: what was written, with no name resolved.

pub(crate) use super::expression_tree::*;
pub(crate) use super::input_tree::{Field, InputKind, InputStep};
pub(crate) use super::sort::Sort;
use crate::diagnostic::Span;

/// A word or a string, with its place.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

/// A parsed file.
#[derive(Debug, Default)]
pub(crate) struct File {
    pub items: Vec<Item>,
    /// The words of the declarations that did not parse. They may have been declared there, so
    /// they are not reported as unknown.
    pub doubtful: Vec<String>,
    /// Part of the file was not read, so any name may have been declared there.
    pub abandoned: bool,
}

/// One top-level declaration.
#[derive(Debug)]
pub(crate) struct Item {
    /// From its first word to its name, if it has one.
    pub head: Span,
    pub span: Span,
    pub replaces: bool,
    pub declaration: Declaration,
}

#[derive(Debug)]
pub(crate) enum Declaration {
    Title(Name),
    Use(Name),
    Remove(Sort, Option<Name>),
    Param(Name, Expr),
    Grid(Grid),
    Directions(Vec<Direction>),
    Link(Link),
    Tile(Tile),
    Piece(Piece),
    Legend(Legend),
    Flag(Name, Option<Expr>),
    Variable(Variable),
    Table(Table),
    Enum(Name, Vec<Name>),
    Clock(Name, Expr),
    Counter(Name),
    /// A counter that `note` adds to, and that analyses speak of.
    Event(Name),
    Definition(Name, Vec<Parameter>, Expr),
    Action(Name, Vec<Parameter>, Block),
    Move(Move),
    After(Block),
    Start(Block),
    Never(Expr),
    Check(Expr, Name),
    /// With `true`, it adds to another goal.
    Goal(Expr, bool),
    Minimize(Vec<Name>),
    Maximize(Expr),
    /// `ties first`.
    Ties,
    Input(Vec<InputStep>),
    Output(Verdict, Block),
    /// `when invalid`.
    InvalidOutput(Block),
    /// `when finished`.
    ClosingOutput(Block),
    /// An expression from outside the file, whose value is asked for.
    Query(Expr),
    Level(Level),
    Sprite(super::appearance::Sprite),
    Draw(super::appearance::Draw),
    Hide(Vec<Name>),
    Guide(Expr),
    Bound(Bound),
    /// With `true` more of each variable is preferred, and otherwise less.
    Prefer(bool, Vec<Name>),
    Alike(Name),
    /// The sorts of inherited advice that hold for this variant too.
    Keep(Vec<Sort>),
}

impl Declaration {
    /// Whether a puzzle may have many of this sort, though they have no names.
    pub fn may_repeat(&self) -> bool {
        matches!(
            self,
            Self::Link(_)
                | Self::Legend(_)
                | Self::After(_)
                | Self::Start(_)
                | Self::Never(_)
                | Self::Check(..)
                | Self::Level(_)
                | Self::Query(_)
                | Self::Draw(_)
                | Self::Hide(_)
                | Self::Bound(_)
                | Self::Prefer(..)
                | Self::Alike(_)
                | Self::Keep(_)
                | Self::Goal(_, true)
        )
    }

    /// Its sort, and the name that it declares.
    pub fn identity(&self) -> (Sort, Option<&Name>) {
        match self {
            Self::Title(_) => (Sort::Puzzle, None),
            Self::Use(_) => (Sort::Use, None),
            Self::Remove(sort, name) => (*sort, name.as_ref()),
            Self::Param(name, _) => (Sort::Param, Some(name)),
            Self::Grid(_) => (Sort::Grid, None),
            Self::Directions(_) => (Sort::Directions, None),
            Self::Link(_) => (Sort::Link, None),
            Self::Tile(tile) => (Sort::Tile, Some(&tile.name)),
            Self::Piece(piece) => (
                if piece.many {
                    Sort::Pieces
                } else {
                    Sort::Piece
                },
                Some(&piece.name),
            ),
            Self::Legend(_) => (Sort::Legend, None),
            Self::Flag(name, _) => (Sort::Flag, Some(name)),
            Self::Variable(variable) => (Sort::Var, Some(&variable.name)),
            Self::Table(table) => (Sort::Table, Some(&table.name)),
            Self::Enum(name, _) => (Sort::Enum, Some(name)),
            Self::Clock(name, _) => (Sort::Clock, Some(name)),
            Self::Counter(name) => (Sort::Counter, Some(name)),
            Self::Event(name) => (Sort::Event, Some(name)),
            Self::Ties => (Sort::Ties, None),
            Self::Definition(name, ..) => (Sort::Def, Some(name)),
            Self::Action(name, ..) => (Sort::Action, Some(name)),
            Self::Move(rule) => (Sort::Move, Some(&rule.name)),
            Self::After(_) => (Sort::AfterMove, None),
            Self::Start(_) => (Sort::Start, None),
            Self::Never(_) => (Sort::Never, None),
            Self::Check(..) => (Sort::Check, None),
            Self::Goal(..) => (Sort::Goal, None),
            Self::Minimize(_) => (Sort::Minimize, None),
            Self::Maximize(_) => (Sort::Maximize, None),
            Self::Input(_) => (Sort::Input, None),
            Self::Output(Verdict::Solved, _) => (Sort::WhenSolved, None),
            Self::Output(Verdict::Unsolvable, _) => (Sort::WhenUnsolvable, None),
            Self::Output(Verdict::Unknown, _) => (Sort::WhenUnknown, None),
            Self::InvalidOutput(_) => (Sort::WhenInvalid, None),
            Self::ClosingOutput(_) => (Sort::WhenFinished, None),
            Self::Level(_) | Self::Query(_) => (Sort::Level, None),
            Self::Sprite(sprite) => (Sort::Sprite, Some(&sprite.name)),
            Self::Draw(_) => (Sort::Draw, None),
            Self::Hide(_) => (Sort::Hide, None),
            Self::Guide(_) => (Sort::Guide, None),
            Self::Bound(_) => (Sort::Bound, None),
            Self::Prefer(..) => (Sort::Prefer, None),
            Self::Alike(_) => (Sort::Alike, None),
            Self::Keep(_) => (Sort::Keep, None),
        }
    }
}

/// What a search says of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A solution was found, and proved to be the best.
    Solved,
    /// It was proved that there is no solution.
    Unsolvable,
    /// A limit stopped the search.
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Grid {
    pub layered: bool,
    pub wrap: bool,
    pub ragged: bool,
    pub spaced: bool,
    pub hex: bool,
    pub edges: bool,
    pub size: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) struct Direction {
    pub name: Name,
    pub offset: Option<Expr>,
    pub label: Option<Name>,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub parameters: Vec<Parameter>,
    pub guard: Option<Expr>,
    pub target: Expr,
}

/// What stands in one cell of a written grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symbol {
    Character(char),
    Number(i32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SymbolRange {
    pub first: Symbol,
    pub last: Symbol,
    pub span: Span,
}

/// How many of a tile or piece a level may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota {
    pub least: usize,
    pub most: usize,
    pub span: Span,
}

/// The options that tiles and pieces share.
#[derive(Debug, Default)]
pub(crate) struct Traits {
    pub quota: Option<Quota>,
    pub color: Option<Name>,
    pub shape: Option<Name>,
}

#[derive(Debug)]
pub(crate) struct Tile {
    pub name: Name,
    pub symbols: Vec<SymbolRange>,
    pub solid: bool,
    pub becomes: Vec<Name>,
    pub traits: Traits,
    pub enter: Option<Block>,
    pub leave: Option<Block>,
}

#[derive(Debug)]
pub(crate) struct Piece {
    pub name: Name,
    pub many: bool,
    /// Symbols, and the tile that lies under them.
    pub spellings: Vec<(Vec<SymbolRange>, Name)>,
    pub joined: bool,
    /// It is `joined`, but cells that do not touch are different pieces.
    pub grouped: bool,
    /// It is `joined`, but its cells need not touch.
    pub scattered: bool,
    pub alike: bool,
    pub passable: bool,
    /// The arrows that its body is drawn with.
    pub chain: Vec<SymbolRange>,
    pub grows: Option<Expr>,
    pub spare: Option<Expr>,
    pub traits: Traits,
    pub position: Option<Expr>,
}

/// One symbol for several pieces, or for one with values in its fields.
#[derive(Debug)]
pub(crate) struct Legend {
    pub symbol: SymbolRange,
    /// Each kind, with its fields and their values.
    pub occupants: Vec<(Name, Vec<(Name, Expr)>)>,
    pub tile: Name,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Name,
    pub axes: Vec<(Option<Name>, Expr)>,
    pub is_set: bool,
    /// For a list, the most members that it may have.
    pub capacity: Option<Expr>,
    pub domain: Expr,
    pub initial: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub name: Name,
    pub axes: Vec<(Option<Name>, Expr)>,
    pub holds: Option<Holds>,
    pub value: Expr,
}

/// A type that is written out, as in `: int` or `: set of cell`.
#[derive(Debug)]
pub(crate) struct Holds {
    pub is_set: bool,
    pub members: Expr,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: Name,
    /// A set, if there is one choice for each of its members.
    pub each: Option<Expr>,
    pub domain: Expr,
}

#[derive(Debug)]
pub(crate) struct Move {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub guard: Option<Expr>,
    pub cost: Option<Expr>,
    pub label: Option<Expr>,
    pub key: Option<Expr>,
    pub body: Block,
}

/// `bound cost >= limit`, or `bound value <= limit`.
#[derive(Debug)]
pub(crate) struct Bound {
    pub subject: Name,
    /// `>=` or `<=`.
    pub sign: Name,
    pub limit: Expr,
}

#[derive(Debug)]
pub(crate) struct Level {
    pub name: Option<Name>,
    pub settings: Vec<(Name, Expr)>,
    /// What lies between the triple quotes.
    pub text: Option<Span>,
    pub through_input: bool,
    pub claims: Vec<(Claim, Span)>,
}

#[derive(Debug)]
pub(crate) enum Claim {
    Solvable,
    Unsolvable,
    /// With the moves that count, if only some do.
    Unique(Vec<Name>),
    NoDeadEnds,
    /// The name of a move, a tile or a kind of piece; or a condition.
    Needs(Expr),
    /// Moves, and a condition that holds after them.
    HoldsAfter(Name, Expr),
    /// Moves, and the text of the board after them.
    BoardAfter(Name, Name),
    Wins(Name),
    Fails(Name),
    Prints(Name),
    Total(Name, Expr),
    /// A claim about the same level under other parameters.
    With(Box<Claim>, Vec<(Name, Expr)>),
}

pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    /// A target, the operator of `+=` or `-=`, and a value.
    Assign(Expr, Option<Operator>, Expr),
    Step(Expr, Expr),
    Place(Expr, Expr),
    /// A kind, a cell, and the name that `let` gives to the new piece.
    Spawn(Name, Expr, Option<Name>),
    Change(Expr, Name),
    Require(Expr),
    Let(Name, Option<Holds>, Expr),
    Return(Expr),
    If(Vec<(Expr, Block)>, Block),
    For(Binders, Block),
    While(Expr, Block),
    Repeat(Expr, Block),
    Settle(Block),
    Try(Block, Block),
    Together {
        swapping: bool,
        body: Block,
    },
    Add(Expr, Expr),
    Remove(Expr, Option<Expr>),
    Note(Name),
    Append(Expr, Expr),
    Drop(End, Expr),
    Print(Expr),
    Perform(Name, Vec<Expr>),
}

/// One end of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    First,
    Last,
}
