//! Typed expressions and statements. Every name has become an index.

use super::{Search, Steps, Type, Value};
use crate::diagnostic::Span;
pub(crate) use crate::lang::syntax::tree::Fold;

/// An expression that gives one value.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub op: Op,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Literal(Value),
    /// A parameter, or a value read from the input.
    Constant(usize),
    /// Each local name of a puzzle has an index of its own; there is no recursion to clash.
    Local(usize),
    /// The choice that the move makes for one member of a set.
    Choice(Box<Expr>, Type),
    Read(Place),
    /// The value in an entry of a table.
    Entry(Lookup),
    /// The size of the grid along an axis.
    Extent(usize),
    /// A counter's total over a solution.
    Total(usize),
    /// The value of the first objective.
    Optimum,
    LevelNumber,
    /// In output, a value in the state whose number is in a local.
    InState(usize, Box<Expr>),
    /// The only piece of a kind.
    Single(usize),
    /// The first cell of a piece, or none.
    Position(Box<Expr>),
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Equal(Box<[Expr; 2]>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    Cell(Vec<Expr>),
    Offset(Vec<Expr>),
    /// The piece of a kind, or of any kind, that covers a cell.
    KindAt(Option<usize>, Box<Expr>),
    /// The piece, if it covers the cell.
    PieceAt(Box<[Expr; 2]>),
    /// Whether all of a piece lies on a tile.
    PieceOn(Box<Expr>, usize),
    CellOn(Box<Expr>, usize),
    Member(Box<Expr>, Box<Set>),
    Size(Box<Set>),
    Nth(Box<Set>, Box<Expr>),
    Select(Box<Select<Expr>>),
    Fold(Fold, Box<Binders>, Box<Expr>),
    Steps(Box<Steps>),
    /// Runs statements that change only locals, and then gives the value.
    After(Block, Box<Expr>),
    Call(Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Abs,
    Sign,
    ToDecimal,
    /// Of a cell.
    Coordinate(usize),
    /// Of an offset.
    Component(usize),
    Left,
    Right,
    CellSymbol,
    PieceSymbol,
    /// The piece that a segment belongs to. Any other piece, and `none`, is its own.
    Owner,
    /// The size of a piece along an axis.
    PieceExtent(usize),
    Number,
    Letter,
    Upper,
    Arrow,
    Open,
    Free,
    /// The piece itself; an error if it is of another kind than this.
    OfKind(usize),
    /// The value itself; an error if arithmetic has made it no symbol, or no member of its enum.
    Valid(Type),
    /// How many of its bits are 1.
    BitCount,
    /// Gives up where a `first` found nothing and its type has no `none`.
    Found,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    AtMost,
    Min,
    Max,
    Gcd,
    Lcm,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    /// A cell and an offset.
    Shift,
    /// Two offsets.
    Combine,
    /// An offset and a number.
    Scale,
    /// From the second cell to the first.
    Between,
    Distance,
}

/// A variable, or one element of it.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub variable: usize,
    pub indices: Vec<Expr>,
}

/// An entry of a table.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub table: usize,
    pub indices: Vec<Expr>,
}

/// A use of a `def` or an `action`.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub callee: usize,
    pub arguments: Vec<Expr>,
}

/// A `match`, or an `if`, which matches its condition against `true`.
#[derive(Clone, Debug)]
pub(crate) struct Select<T> {
    pub subject: Expr,
    pub subject_type: Type,
    pub arms: Vec<(Expr, T)>,
    pub otherwise: Option<T>,
}

/// Nested loops: each local runs through its set.
#[derive(Clone, Debug)]
pub(crate) struct Binders {
    pub bound: Vec<(usize, Set)>,
    pub filter: Option<Expr>,
}

/// An expression that gives values in order.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub op: SetOp,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum SetOp {
    One(Expr),
    Join(Vec<Set>),
    Map(Box<Binders>, Expr),
    Range(Expr, Expr),
    Constant(usize),
    /// The members of a set variable.
    Variable(usize),
    Cells,
    Tile(usize),
    /// The pieces of a kind, or of every kind, that are on the grid.
    Pieces(Option<usize>),
    /// The pieces of a kind, on the grid or off it.
    Roster(usize),
    /// A piece and then its segments, on the grid or off it. `none` has no parts.
    Parts(Expr),
    Directions,
    Neighbours(Expr),
    /// The cells of a piece, and then those of its segments.
    Covered(Expr),
    /// The list in an entry of a table.
    Entry(Lookup),
    /// A list that `let` has named. Lists are numbered apart from other locals.
    Local(usize),
    Reach(Box<Search>),
    /// In output, numbers for the states within a cost or, with none, on some best solution.
    States(Option<Expr>),
    /// In output, the number of each move of the solution, from 1. A loop over it sees the state after that move.
    Turns,
    /// In output, the steps of one piece along the solution.
    Route(Expr),
    /// In output, the cells that one piece comes to along the solution, from its first.
    Trail(Expr),
    /// Runs statements that change only locals, and then gives the set.
    After(Block, Box<Set>),
    Select(Box<Select<Set>>),
    Call(Call),
}

/// An expression that gives words.
#[derive(Clone, Debug)]
pub(crate) enum Text {
    Wording(String),
    Join(Vec<Text>),
    Value(Expr, Type),
    /// Items, with a separator between them.
    List(Items, &'static str),
    /// A number, whether it is a decimal, and the digits to show after its point.
    Places(Expr, bool, u32),
    Hexadecimal(Expr),
    /// The label of the solution's move whose number is in a local.
    Label(usize),
    /// A text made at least so many columns wide.
    Padded(Box<Text>, Padding, usize),
    Upper(Box<Text>),
    Lower(Box<Text>),
    Select(Box<Select<Text>>),
    Call(Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Padding {
    BlanksBefore,
    BlanksAfter,
    /// After the sign, if there is one.
    Zeros,
}

#[derive(Clone, Debug)]
pub(crate) enum Items {
    Members(Set, Type),
    /// The labels of a solution's moves.
    Path,
    /// A text for each choice of the binders.
    Each(Box<Binders>, Box<Text>),
}

/// An expression of any of the three sorts.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    Value(Expr, Type),
    Set(Set, Type),
    Text(Text),
}

pub(crate) type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub effect: Effect,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Effect {
    /// `=`, which `together` holds back.
    Assign(Place, Expr),
    /// `+=`, `-=`, `add` and `remove … from`, which take effect at once.
    Update(Place, Expr),
    /// `=` on a set variable.
    Fill(usize, Set),
    Charge(Charge),
    Let(usize, Expr),
    LetList(usize, Set),
    Step(Expr, Expr),
    Place(Expr, Expr),
    Remove(Expr),
    Require(Expr),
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
    Perform(Call),
    Print(Text),
    /// An error in play.
    Fail {
        message: String,
        help: String,
    },
}

/// An amount added to a counter.
#[derive(Clone, Debug)]
pub(crate) struct Charge {
    pub counter: usize,
    pub amount: Expr,
    pub is_decimal: bool,
}

impl Op {
    pub fn at(self, span: Span) -> Expr {
        Expr { op: self, span }
    }
}

impl Expr {
    pub fn constant(value: Value, span: Span) -> Self {
        Op::Literal(value).at(span)
    }

    pub fn with(self, function: Binary, other: Self) -> Self {
        let span = self.span;
        Op::Binary(function, Box::new([self, other])).at(span)
    }

    /// `if self then … else …`.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        let span = self.span;
        let select = Select {
            subject: self,
            subject_type: Type::Bool,
            arms: vec![(Self::constant(1, span), then)],
            otherwise: Some(otherwise),
        };
        Op::Select(Box::new(select)).at(span)
    }

    pub fn apply(self, function: Unary) -> Self {
        let span = self.span;
        Op::Unary(function, Box::new(self)).at(span)
    }
}

impl Set {
    /// Whether it is a kind of piece, a selection from one, or a list of those and of named pieces.
    pub fn holds_pieces(&self) -> bool {
        match &self.op {
            SetOp::Pieces(_) => true,
            SetOp::One(member) => matches!(member.op, Op::Single(_)),
            SetOp::Join(parts) => parts.iter().all(Self::holds_pieces),
            SetOp::Map(binders, member) => binders.bound.iter().any(|(local, set)| {
                matches!(member.op, Op::Local(listed) if listed == *local) && set.holds_pieces()
            }),
            _ => false,
        }
    }

    pub fn numbers(first: Value, last: Value, span: Span) -> Self {
        Self {
            op: SetOp::Range(Expr::constant(first, span), Expr::constant(last, span)),
            span,
        }
    }
}
