//! Typed rules: a puzzle with every name resolved and every type known. They are plain data.

mod advice;
mod appearance;
mod claim;
mod code;
mod exchange;
mod format;
mod output;
mod parts;
mod sameness;
mod search;
mod table;
mod value;
mod walk;

pub use crate::lang::syntax::tree::Verdict;
pub(crate) use crate::lang::syntax::{DECIMAL_ONE, tree::Quota};
pub(crate) use advice::*;
pub(crate) use appearance::*;
pub(crate) use claim::*;
pub(crate) use code::*;
pub(crate) use exchange::Exchange;
pub(crate) use format::*;
pub(crate) use output::*;
pub(crate) use parts::Joint;
pub(crate) use search::*;
pub(crate) use table::*;
pub use value::Number;
pub(crate) use value::*;
pub(crate) use walk::{Node, Walk};

use crate::diagnostic::Span;
use crate::lang::syntax::tree::Symbol;
use std::collections::BTreeSet;

/// The counter of moves made.
pub(crate) const MOVES: usize = 0;
/// The counter that moves add their `cost` to.
pub(crate) const COST: usize = 1;

/// A whole puzzle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub title: Option<String>,
    pub grid: Grid,
    /// The members of `direction`.
    pub directions: Vec<Value>,
    /// How offsets are printed. The first entry for an offset counts.
    pub direction_labels: Vec<(Value, String)>,
    pub links: Vec<Link>,
    pub tiles: Vec<Tile>,
    pub kinds: Vec<Kind>,
    pub spellings: Vec<Spelling>,
    pub legends: Vec<Legend>,
    pub enums: Vec<Enum>,
    /// Each comes after those that its default needs.
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    /// The variable that holds the present tile of each cell that can change.
    pub terrain: Option<usize>,
    pub tables: Vec<Table>,
    /// The order in which tables are worked out: each after those that it reads.
    pub table_order: Vec<usize>,
    pub counters: Vec<Counter>,
    pub definitions: Vec<Routine<Term>>,
    pub actions: Vec<Routine<Block>>,
    pub moves: Vec<Move>,
    pub after: Vec<Block>,
    pub start: Vec<Block>,
    pub never: Vec<Expr>,
    pub checks: Vec<(Expr, String)>,
    /// The parts of the goal, all of which must hold.
    pub goal: Vec<Expr>,
    /// The counters to minimise, most important first.
    pub objectives: Vec<usize>,
    pub maximize: Option<(Expr, Type)>,
    /// If that is a total: the variable that follows it.
    pub reward: Option<usize>,
    /// A whole number of the state that is smaller nearer the goal. It may only guide a search for
    /// some solution, and never supports a proof.
    pub guide: Option<Expr>,
    pub advice: Advice,
    pub format: Option<Format>,
    /// What to print for each verdict, in the order of `Verdict`.
    pub outputs: [Option<Block>; 3],
    pub invalid_output: Option<InvalidOutput>,
    pub closing_output: Option<ClosingOutput>,
    /// `ties first`: of the best solutions, the answer must be the first in declared order.
    pub wants_first: bool,
    /// What is asked for from outside the puzzle file, as by `daedal eval`.
    pub query: Option<Text>,
    pub levels: Vec<WrittenLevel>,
    pub appearance: Appearance,
    /// How many local names there are.
    pub locals: usize,
    /// How many local lists there are.
    pub lists: usize,
    /// The most digits that any decimal has after its point.
    pub decimal_places: u32,
    /// What the moves and their consequences depend on.
    pub dynamics: Needs,
    /// The same for the goal. The constants of `maximize` are among these.
    pub goal_needs: Needs,
    /// Where to report what concerns the puzzle as a whole.
    pub span: Span,
}

/// What some code depends on, through every `def` and `action` that it uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Needs {
    pub constants: BTreeSet<usize>,
    /// The tiles that it names.
    pub tiles: BTreeSet<usize>,
    /// It depends on the order of the pieces of a kind.
    pub ordered: bool,
    /// It lists pieces, and so depends on which of them are on the grid.
    pub lists_pieces: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    pub layered: bool,
    pub wrap: bool,
    pub ragged: bool,
    /// Blanks or commas stand between the cells of a row, as they must if any is a number.
    pub spaced: bool,
    /// The cells are hexagons. Each has the column that it is drawn in, and the gaps are no cells.
    pub hex: bool,
    /// Walls are drawn between the cells.
    pub edges: bool,
    /// The size of the grid of a level that has no text; empty if none is declared.
    pub size: Vec<Expr>,
}

/// Redefines `cell + direction` for the cells and directions that its two binders run through.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub binders: Binders,
    pub target: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub name: String,
    pub span: Span,
    /// Its first symbol, or `NONE`.
    pub symbol: Value,
    pub solid: bool,
    /// If it can change: itself, then every tile that one of its cells can become.
    pub phases: Vec<usize>,
    pub quota: Option<Quota>,
    pub look: Look,
    pub enter: Option<Hook>,
    pub leave: Option<Hook>,
}

impl Tile {
    /// Whether the board itself keeps pieces off it. A hook does so for a tile that can change.
    pub fn is_always_solid(&self) -> bool {
        self.solid && self.phases.is_empty()
    }

    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        self.enter.iter().chain(&self.leave)
    }

    pub fn has_hook(&self) -> bool {
        self.enter.is_some() || self.leave.is_some()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Hook {
    /// The locals `it`, `here` and `heading`.
    pub locals: [usize; 3],
    pub body: Block,
}

/// A kind of piece.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub name: String,
    pub span: Span,
    pub many: bool,
    pub joined: bool,
    /// Each group of touching cells with one symbol is a piece of its own.
    pub grouped: bool,
    /// It is `joined`, but its cells need not touch.
    pub scattered: bool,
    pub alike: bool,
    pub solid: bool,
    /// One of its pieces may be off the grid.
    pub removable: bool,
    pub quota: Option<Quota>,
    pub look: Look,
    pub position: Option<Expr>,
    /// For `pieces … at`: the first cell of each piece.
    pub positions: Option<Set>,
    /// How many more there are off the grid at the start, and their symbol.
    pub spares: Option<(Expr, Value)>,
    pub body: Option<Body>,
    /// If its pieces are only the segments of bodies, the kind of their heads.
    pub body_of: Option<usize>,
}

/// The cells after the first of a piece whose shape can change. Each is a piece of another kind.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub segments: usize,
    /// Its cells keep the order that they are given in. Otherwise they are in reading order.
    pub is_chain: bool,
    /// How many more cells than at the start it has room for.
    pub growth: Option<Expr>,
}

/// What a run of symbols stands for in a written grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub first: Value,
    pub last: Value,
    pub tile: usize,
    /// The kind of piece that stands there, and the symbol by which the first one is known.
    pub piece: Option<(usize, Value)>,
    pub span: Span,
}

/// A symbol that stands for several pieces, or gives values to their fields. Its [`Spelling`] names
/// the first of them. In a level, each has this symbol as its glyph.
#[derive(Clone, Debug)]
pub(crate) struct Legend {
    pub symbol: Value,
    pub occupants: Vec<Occupant>,
}

#[derive(Clone, Debug)]
pub(crate) struct Occupant {
    pub kind: usize,
    /// Variables, each with the first value of this piece's element.
    pub fields: Vec<(usize, Expr)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub name: String,
    pub members: Vec<String>,
}

/// A value that is fixed for a level: a `param`, or something read from the input.
#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub name: String,
    pub span: Span,
    pub of: Type,
    pub is_list: bool,
    /// A `param` has one.
    pub default: Option<Term>,
}

/// A flag, a variable, an array, a set (an array of truth values) or a clock.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub span: Span,
    pub of: Type,
    /// For each index: its local, its values and its type.
    pub axes: Vec<(usize, Set, Type)>,
    pub domain: Set,
    pub initial: Option<Expr>,
    pub is_set: bool,
    pub is_clock: bool,
    /// If it holds a list, whose places are its last index: the variable that holds the length.
    /// That has the other indices, and comes next.
    pub length: Option<usize>,
}

/// A total that moves add to. It is not part of the state.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    pub name: String,
    pub is_decimal: bool,
    /// Some rule says how much to add to it.
    pub is_charged: bool,
    /// It counts the times that an `event` is noted.
    pub is_event: bool,
}

/// A `def` or an `action`.
#[derive(Clone, Debug)]
pub(crate) struct Routine<Body> {
    pub parameters: Vec<usize>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// A last parameter with one choice for each member of a set: that set, and the parameter.
    pub choices: Option<(Set, Parameter)>,
    pub guard: Option<Expr>,
    pub cost: Option<Charge>,
    pub label: Option<Text>,
    /// The key that makes it in `play`.
    pub key: Option<Text>,
    pub body: Block,
}

impl Move {
    /// Whether its last argument is a whole number.
    pub fn ends_in_number(&self) -> bool {
        let last = self.parameters.last();
        self.choices.is_none() && last.is_some_and(|last| last.of == Type::Int)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub local: usize,
    pub domain: Set,
    pub of: Type,
}

impl Rules {
    /// The symbol that is written for one cell of a grid. Of `7` and `'7'` it is the one that has a meaning.
    pub fn symbol_written(&self, written: &str) -> Option<Value> {
        let number = written
            .parse()
            .ok()
            .filter(|_| self.grid.spaced)
            .map(Symbol::Number)
            .map(symbol_value);
        let character = written
            .parse()
            .ok()
            .map(Symbol::Character)
            .map(symbol_value);
        number
            .into_iter()
            .chain(character)
            .find(|&symbol| self.spelling(symbol).is_some())
    }

    /// The `on enter` and `on leave` of every tile.
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        self.tiles.iter().flat_map(Tile::hooks)
    }

    pub fn hooks_mut(tiles: &mut [Tile]) -> impl Iterator<Item = &mut Hook> {
        tiles
            .iter_mut()
            .flat_map(|tile| tile.enter.iter_mut().chain(&mut tile.leave))
    }

    /// What runs in a move beside its own body: each `after move`, and each hook.
    pub fn consequences(&self) -> impl Iterator<Item = &Block> {
        self.after.iter().chain(self.hooks().map(|hook| &hook.body))
    }

    /// The index of the counter with this name.
    pub fn counter(&self, name: &str) -> Option<usize> {
        self.counters
            .iter()
            .position(|counter| counter.name == name)
    }

    pub fn spelling(&self, symbol: Value) -> Option<&Spelling> {
        self.spellings
            .iter()
            .find(|spelling| (spelling.first..=spelling.last).contains(&symbol))
    }

    pub fn legend(&self, symbol: Value) -> Option<&Legend> {
        self.legends.iter().find(|legend| legend.symbol == symbol)
    }

    /// The first symbol that a kind of piece is declared with, or `NONE`.
    pub fn first_symbol(&self, kind: usize) -> Value {
        let is_of_kind = |spelling: &&Spelling| {
            spelling.piece.is_some_and(|(other, _)| other == kind)
                && self.legend(spelling.first).is_none()
        };
        self.spellings
            .iter()
            .find(is_of_kind)
            .map_or(NONE, |spelling| spelling.first)
    }

    /// The built-in directions of this grid: name, printed label, offset.
    pub fn compass(
        &self,
    ) -> impl Iterator<Item = (&'static str, &'static str, Value)> + Clone + use<> {
        let hex = self.grid.hex;
        COMPASS
            .into_iter()
            .filter_map(move |(name, label, offset)| match name {
                "north" | "south" if hex => None,
                "east" | "west" if hex => Some((name, label, 2 * offset)),
                _ => Some((name, label, offset)),
            })
    }

    /// The offsets of the cells that share a side with a cell.
    pub fn sides(&self) -> Vec<Value> {
        let is_side = |offset: &Value| match coordinates(*offset).map(i64::abs) {
            [_, _, 1] => self.grid.layered,
            [1, 1, _] => self.grid.hex,
            _ => *offset != 0,
        };
        self.compass()
            .map(|(.., offset)| offset)
            .filter(is_side)
            .collect()
    }

    pub fn space_is_tile(&self) -> bool {
        self.spelling(' ' as Value).is_some()
    }

    pub fn has_grid(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// Whether every move costs the same, in every objective.
    pub fn has_uniform_cost(&self) -> bool {
        self.objectives
            .iter()
            .all(|&counter| !self.counters[counter].is_charged)
    }

    /// Whether the first objective is a decimal.
    pub fn optimum_is_decimal(&self) -> bool {
        match &self.maximize {
            Some((_, of)) => *of == Type::Decimal,
            None => self.counters[self.objectives[0]].is_decimal,
        }
    }
}

impl Needs {
    pub fn absorb(&mut self, other: &Self) {
        self.constants.extend(&other.constants);
        self.tiles.extend(&other.tiles);
        self.ordered |= other.ordered;
        self.lists_pieces |= other.lists_pieces;
    }
}
