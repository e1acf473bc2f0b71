//! A guess at how far a state is from the goal, for any rules. It guides, and never supports a proof.
//!
//! It is the goal with numbers in place of truth values: a sum for `and` and `all`, the least for `or`
//! and `any`, and the gap for a comparison of amounts or of places. To a part that does not hold it
//! adds the distance of the [guards](guards) of the statements that could make it hold.

mod guards;

use crate::diagnostic::Span;
use crate::model::rules::{
    Binary, Binders, Call, Effect, Expr, Fold, NONE, Node, Op, Routine, Rules, Select, Set, SetOp,
    Term, Type, Unary, Walk,
};
use crate::reference::Instance;
use guards::Guards;

/// How many times over the guards of guards are followed.
const GUARD_DEPTH: u32 = 2;
/// The distance to a tile is measured only if it has no more cells than this.
const MOST_TILE_CELLS: usize = 64;

/// How the parts of an `and` are measured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conjunction {
    /// Each, whatever the others say. That tells more, but a later part may then be in error.
    Eager,
    /// A later part only where the earlier ones hold, as the rules test them.
    InOrder,
}

/// The distance, and the rules with the definitions and locals that it needs.
pub(crate) fn goal_distance(instance: &Instance, conjunction: Conjunction) -> (Rules, Expr) {
    let rules = &*instance.rules;
    let mut deriver = Deriver {
        instance,
        extended: rules.clone(),
        guards: Guards::new(rules),
        conjunction,
    };
    let goal = rules
        .goal
        .iter()
        .cloned()
        .reduce(|a, b| Op::And(Box::new([a, b])).at(rules.span));
    let distance = goal.map_or(number(0, rules.span), |goal| {
        deriver.with_guards(&goal, true, GUARD_DEPTH)
    });
    (deriver.extended, distance)
}

struct Deriver<'a> {
    instance: &'a Instance,
    extended: Rules,
    guards: Guards<'a>,
    conjunction: Conjunction,
}

impl Deriver<'_> {
    /// The gap, and for each part that is not as wanted, what stands in the way of changing it.
    fn with_guards(&mut self, condition: &Expr, wanted: bool, depth: u32) -> Expr {
        if let (Op::And(sides), true) | (Op::Or(sides), false) = (&condition.op, wanted) {
            let gaps = sides
                .each_ref()
                .map(|side| self.with_guards(side, wanted, depth));
            return self.both(&sides[0], wanted, gaps);
        }
        let (gap, span) = (self.gap(condition, wanted), condition.span);
        let obstacles = if depth == 0 {
            Vec::new()
        } else {
            self.guards.in_the_way_of(condition)
        };
        let mut of_site = |site: Vec<(&Expr, bool)>| {
            let gaps = site
                .into_iter()
                .map(|(guard, wanted)| self.with_guards(guard, wanted, depth - 1));
            gaps.reduce(|a, b| binary(Binary::Add, a, b))
        };
        let easiest = obstacles.into_iter().filter_map(|sites| {
            sites
                .into_iter()
                .filter_map(&mut of_site)
                .reduce(|a, b| binary(Binary::Min, a, b))
        });
        match easiest.reduce(|a, b| binary(Binary::Add, a, b)) {
            Some(guards) => choose(
                condition,
                wanted,
                number(0, span),
                binary(Binary::Add, gap, guards),
            ),
            None => gap,
        }
    }

    /// A number that is 0 where the condition has the truth value `wanted`, and larger the more it misses.
    fn gap(&mut self, condition: &Expr, wanted: bool) -> Expr {
        let span = condition.span;
        let unless_met = |gap| {
            choose(
                condition,
                wanted,
                number(0, span),
                binary(Binary::Max, gap, number(1, span)),
            )
        };
        match (&condition.op, wanted) {
            (Op::Not(operand), _) => self.gap(operand, !wanted),
            (Op::And(sides), true) | (Op::Or(sides), false) => {
                let gaps = sides.each_ref().map(|side| self.gap(side, wanted));
                self.both(&sides[0], wanted, gaps)
            }
            (Op::And(sides) | Op::Or(sides), _) => {
                let [first, second] = sides.each_ref().map(|side| self.gap(side, wanted));
                choose(
                    &sides[0],
                    wanted,
                    number(0, span),
                    binary(Binary::Min, first, second),
                )
            }
            (Op::Fold(Fold::All, binders, body), true)
            | (Op::Fold(Fold::Any, binders, body), false) => {
                Op::Fold(Fold::Sum, binders.clone(), Box::new(self.gap(body, wanted))).at(span)
            }
            (Op::Fold(Fold::All | Fold::Any, binders, body), _) => {
                let least = Op::Fold(Fold::Min, binders.clone(), Box::new(self.gap(body, wanted)));
                let has_members = Op::Fold(Fold::Any, binders.clone(), Box::new(number(1, span)));
                choose(&has_members.at(span), true, least.at(span), number(1, span))
            }
            (Op::Call(call), _)
                if let Term::Value(body, _) =
                    &self.instance.rules.definitions[call.callee].body =>
            {
                let routine = Routine {
                    parameters: self.instance.rules.definitions[call.callee]
                        .parameters
                        .clone(),
                    body: Term::Value(self.gap(body, wanted), Type::Int),
                };
                self.extended.definitions.push(routine);
                let (callee, arguments) =
                    (self.extended.definitions.len() - 1, call.arguments.clone());
                Op::Call(Call { callee, arguments }).at(span)
            }
            (Op::Binary(Binary::Less | Binary::AtMost, sides), _) => unless_met(difference(sides)),
            (Op::Equal(sides), true) if sides.iter().any(|side| self.is_amount(side)) => {
                difference(sides)
            }
            (Op::Equal(sides), true)
                if sides.iter().any(|side| matches!(side.op, Op::Position(_))) =>
            {
                unless_met(cells_apart(sides[0].clone(), sides[1].clone()))
            }
            (Op::Equal(sides), false)
                if let [Op::PieceAt(at), Op::Literal(NONE)] =
                    sides.each_ref().map(|side| &side.op) =>
            {
                unless_met(cells_apart(position(&at[0]), at[1].clone()))
            }
            (Op::PieceOn(piece, tile), true) if self.is_landmark(*tile) => {
                unless_met(self.to_tile(position(piece), *tile))
            }
            (Op::CellOn(cell, tile), true) if self.is_landmark(*tile) => {
                unless_met(self.to_tile((**cell).clone(), *tile))
            }
            _ => choose(condition, wanted, number(0, span), number(1, span)),
        }
    }

    /// The gap of two conditions that must both be as wanted, from the gap of each.
    fn both(&self, first: &Expr, wanted: bool, [of_first, of_second]: [Expr; 2]) -> Expr {
        match self.conjunction {
            Conjunction::Eager => binary(Binary::Add, of_first, of_second),
            Conjunction::InOrder => choose(
                first,
                wanted,
                of_second,
                binary(Binary::Add, of_first, number(1, first.span)),
            ),
        }
    }

    /// Whether a number counts or adds up something, so that a value near the one wanted is a good
    /// sign. Other numbers may be mere names, such as those of cards.
    fn is_amount(&self, value: &Expr) -> bool {
        let rules = &*self.instance.rules;
        match &value.op {
            Op::Size(_) | Op::Fold(Fold::Count | Fold::Sum, ..) | Op::Steps(_) => true,
            Op::Unary(Unary::Coordinate(_) | Unary::Abs | Unary::BitCount, _)
            | Op::Binary(Binary::Distance, _) => true,
            Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, sides) => {
                sides.iter().any(|side| self.is_amount(side))
            }
            Op::Call(call) => {
                matches!(&rules.definitions[call.callee].body, Term::Value(body, _) if self.is_amount(body))
            }
            Op::Read(place) if rules.variables[place.variable].of == Type::Int => {
                let mut statements = Walk::of_moves(rules).filter_map(Node::statement);
                statements.any(|statement| matches!(&statement.effect, Effect::Update(target, _) if target.variable == place.variable))
            }
            _ => false,
        }
    }

    /// Whether a tile has a few cells, and keeps them.
    fn is_landmark(&self, tile: usize) -> bool {
        let board = self.instance.board();
        let is_of_tile = |&index: &usize| board.legend[board.entry_at(index) as usize].tile == tile;
        let cells = (0..board.volume()).filter(is_of_tile).count();
        (1..=MOST_TILE_CELLS).contains(&cells) && self.instance.rules.tiles[tile].phases.is_empty()
    }

    fn to_tile(&mut self, cell: Expr, tile: usize) -> Expr {
        let (local, span) = (self.extended.locals, cell.span);
        self.extended.locals += 1;
        let binders = Binders {
            bound: vec![(
                local,
                Set {
                    op: SetOp::Tile(tile),
                    span,
                },
            )],
            filter: None,
        };
        let apart = cells_apart(cell, Op::Local(local).at(span));
        Op::Fold(Fold::Min, Box::new(binders), Box::new(apart)).at(span)
    }
}

fn number(value: i64, span: Span) -> Expr {
    Expr::constant(value, span)
}

fn binary(function: Binary, a: Expr, b: Expr) -> Expr {
    let span = a.span;
    Op::Binary(function, Box::new([a, b])).at(span)
}

fn difference([a, b]: &[Expr; 2]) -> Expr {
    binary(Binary::Subtract, a.clone(), b.clone()).apply(Unary::Abs)
}

fn position(piece: &Expr) -> Expr {
    Op::Position(Box::new(piece.clone())).at(piece.span)
}

/// The distance between two cells, or 1 if either is `none`.
fn cells_apart(a: Expr, b: Expr) -> Expr {
    let span = a.span;
    let is_none = |cell: &Expr| Op::Equal(Box::new([cell.clone(), number(NONE, span)])).at(span);
    let either = Op::Or(Box::new([is_none(&a), is_none(&b)])).at(span);
    choose(
        &either,
        true,
        number(1, span),
        binary(Binary::Distance, a, b),
    )
}

/// `if condition == wanted then met else missed`.
fn choose(condition: &Expr, wanted: bool, met: Expr, missed: Expr) -> Expr {
    let (then, otherwise) = if wanted { (met, missed) } else { (missed, met) };
    let select = Select {
        subject: condition.clone(),
        subject_type: Type::Bool,
        arms: vec![(number(1, condition.span), then)],
        otherwise: Some(otherwise),
    };
    Op::Select(Box::new(select)).at(condition.span)
}
