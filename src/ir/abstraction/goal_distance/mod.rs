//! A guess at how far a state is from the goal, for any rules. It guides, and never supports a proof.
//!
//! It is the goal with numbers in place of truth values: a sum for `and` and `all`, the least for `or`
//! and `any`, and the gap for a comparison of amounts or of places. To a part that does not hold it
//! adds the distance of the [guards](guards) of the statements that could make it hold.

mod guards;
mod ways;

use crate::diagnostic::Span;
use crate::model::rules::{
    Binary, Binders, Call, Effect, Expr, Fold, Hook, NONE, Node, Op, Routine, Rules, SetOp,
    Statement, Term, Type, Unary, Walk,
};
use crate::reference::{Instance, TableData};
use guards::Guards;
use std::sync::Arc;

/// How many times over the guards of guards are followed.
const GUARD_DEPTH: u32 = 2;
/// The most statements whose guards are measured. Long rules would otherwise give their square.
const MOST_SITES: usize = 512;

/// On an agenda, wider gaps count as this.
const WIDEST_GAP: i64 = 1 << 10;

/// How the parts of an `and` are measured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conjunction {
    /// Each, whatever the others say. That tells more, but a later part may then be in error.
    Eager,
    /// A later part only where the earlier ones hold, as the rules test them.
    InOrder,
}

/// Which end of an `all` in the goal is to be settled first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Agenda {
    FirstMemberFirst,
    LastMemberFirst,
}

/// The distance, and the level with the definitions, tables and locals that it needs.
pub(crate) fn goal_distance(instance: &Instance, conjunction: Conjunction) -> (Instance, Expr) {
    let rules = &*instance.rules;
    let mut deriver = Deriver::new(instance, conjunction);
    let goal = rules
        .goal
        .iter()
        .cloned()
        .reduce(|a, b| Op::And(Box::new([a, b])).at(rules.span));
    let distance = goal.map_or(number(0, rules.span), |goal| {
        deriver.with_guards(&goal, true, GUARD_DEPTH)
    });
    (deriver.into_level(), distance)
}

/// A distance that counts only the member of an `all` whose turn it is: its place on the agenda, and
/// then its gap. What is settled then stays so, and later members may be anywhere. Nothing if the goal
/// has no `all`.
pub(crate) fn agenda_distance(instance: &Instance, agenda: Agenda) -> Option<(Instance, Expr)> {
    let (mut deriver, mut has_agenda) = (Deriver::new(instance, Conjunction::Eager), false);
    let of_part = |part: &Expr| {
        let in_turn = deriver.gap_in_turn(part, agenda);
        has_agenda |= in_turn.is_some();
        in_turn.unwrap_or_else(|| deriver.gap(part, true))
    };
    let distance = instance
        .rules
        .goal
        .iter()
        .map(of_part)
        .reduce(|a, b| a.with(Binary::Add, b))?;
    has_agenda.then(|| (deriver.into_level(), distance))
}

struct Deriver<'a> {
    instance: &'a Instance,
    extended: Rules,
    tables: Vec<TableData>,
    guards: Guards<'a>,
    sites_left: usize,
    conjunction: Conjunction,
}

impl<'a> Deriver<'a> {
    fn new(instance: &'a Instance, conjunction: Conjunction) -> Self {
        Self {
            instance,
            extended: (*instance.rules).clone(),
            tables: instance.tables.clone(),
            guards: Guards::new(&instance.rules),
            sites_left: MOST_SITES,
            conjunction,
        }
    }

    fn into_level(self) -> Instance {
        let mut extended = self.instance.clone();
        (extended.rules, extended.tables) = (Arc::new(self.extended), self.tables);
        extended
    }

    /// For an `all`: a number that falls with the gap of the member whose turn it is, and by more
    /// when that is settled.
    fn gap_in_turn(&mut self, condition: &Expr, agenda: Agenda) -> Option<Expr> {
        let (Op::Fold(Fold::All, binders, body), span) = (&condition.op, condition.span) else {
            return None;
        };
        let [place, gap, distance] = [(); 3].map(|()| self.new_local());
        let local = |local| Op::Local(local).at(span);
        let set = |local, value| Statement {
            effect: Effect::Let(local, value),
            span,
        };
        let (first_place, stride) = match agenda {
            Agenda::FirstMemberFirst => (1 << 40, -WIDEST_GAP),
            Agenda::LastMemberFirst => (0, WIDEST_GAP),
        };
        let is_unmet = number(0, span).with(Binary::Less, local(gap));
        let urgency = local(place).with(
            Binary::Add,
            local(gap).with(Binary::Min, number(WIDEST_GAP, span)),
        );
        let note = set(distance, local(distance).with(Binary::Max, urgency));
        let turn = vec![
            set(gap, self.gap(body, true)),
            Statement {
                effect: Effect::If(vec![(is_unmet, vec![note])], Vec::new()),
                span,
            },
            set(place, local(place).with(Binary::Add, number(stride, span))),
        ];
        let each = Statement {
            effect: Effect::For((**binders).clone(), turn),
            span,
        };
        let statements = vec![
            set(place, number(first_place, span)),
            set(distance, number(0, span)),
            each,
        ];
        Some(Op::After(statements, Box::new(local(distance))).at(span))
    }

    /// The gap, and for each part that is not as wanted, what stands in the way of changing it.
    fn with_guards(&mut self, condition: &Expr, wanted: bool, depth: u32) -> Expr {
        if let (Op::And(sides), true) | (Op::Or(sides), false) = (&condition.op, wanted) {
            let gaps = sides
                .each_ref()
                .map(|side| self.with_guards(side, wanted, depth));
            return self.both(&sides[0], wanted, gaps);
        }
        let (gap, span) = (self.gap(condition, wanted), condition.span);
        let mut obstacles = if depth == 0 || self.sites_left == 0 {
            Vec::new()
        } else {
            self.guards.in_the_way_of(condition)
        };
        obstacles.retain(|sites| {
            let left = self.sites_left.checked_sub(sites.len());
            left.inspect(|&left| self.sites_left = left).is_some()
        });
        let mut of_site = |site: Vec<(&Expr, bool)>| {
            let gaps = site
                .into_iter()
                .map(|(guard, wanted)| self.with_guards(guard, wanted, depth - 1));
            gaps.reduce(|a, b| a.with(Binary::Add, b))
        };
        let easiest = obstacles.into_iter().filter_map(|sites| {
            sites
                .into_iter()
                .filter_map(&mut of_site)
                .reduce(|a, b| a.with(Binary::Min, b))
        });
        let mut terms: Vec<Expr> = easiest.collect();
        terms.extend(self.distance_to_exit(condition));
        match terms.into_iter().reduce(|a, b| a.with(Binary::Add, b)) {
            Some(guards) => choose(
                condition,
                wanted,
                number(0, span),
                gap.with(Binary::Add, guards),
            ),
            None => gap,
        }
    }

    /// A number that is 0 where the condition has the truth value `wanted`, and larger the more it misses.
    fn gap(&mut self, condition: &Expr, wanted: bool) -> Expr {
        let span = condition.span;
        let unless_met = |gap: Expr| {
            choose(
                condition,
                wanted,
                number(0, span),
                gap.with(Binary::Max, number(1, span)),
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
                    first.with(Binary::Min, second),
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
                unless_met(self.distance_to_tile(position(piece), *tile))
            }
            (Op::CellOn(cell, tile), true) if self.is_landmark(*tile) => {
                unless_met(self.distance_to_tile((**cell).clone(), *tile))
            }
            _ => choose(condition, wanted, number(0, span), number(1, span)),
        }
    }

    /// The gap of two conditions that must both be as wanted, from the gap of each.
    fn both(&self, first: &Expr, wanted: bool, [of_first, of_second]: [Expr; 2]) -> Expr {
        match self.conjunction {
            Conjunction::Eager => of_first.with(Binary::Add, of_second),
            Conjunction::InOrder => choose(
                first,
                wanted,
                of_second,
                of_first.with(Binary::Add, number(1, first.span)),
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

    /// If a condition counts pieces, and a tile takes pieces away: how far they all are from that.
    fn distance_to_exit(&mut self, condition: &Expr) -> Option<Expr> {
        let rules = &*self.instance.rules;
        let counted = Walk::of_exprs(rules, [condition]).find_map(|node| match node.op()? {
            Op::Size(set) if matches!(set.op, SetOp::Pieces(_)) => Some((**set).clone()),
            _ => None,
        })?;
        let removes = |hook: &Hook| {
            Walk::of_block(rules, &hook.body)
                .filter_map(Node::statement)
                .any(|statement| matches!(statement.effect, Effect::Remove(_)))
        };
        let exit = (0..rules.tiles.len()).find(|&tile| {
            rules.tiles[tile].enter.as_ref().is_some_and(removes) && self.is_landmark(tile)
        })?;
        let (local, span) = (self.new_local(), condition.span);
        let binders = Binders {
            bound: vec![(local, counted)],
            filter: None,
        };
        let apart = self.distance_to_tile(position(&Op::Local(local).at(span)), exit);
        Some(Op::Fold(Fold::Sum, Box::new(binders), Box::new(apart)).at(span))
    }

    fn new_local(&mut self) -> usize {
        self.extended.locals += 1;
        self.extended.locals - 1
    }

    /// Whether a tile keeps its cells.
    fn is_landmark(&self, tile: usize) -> bool {
        self.instance.rules.tiles[tile].phases.is_empty()
    }

    fn distance_to_tile(&mut self, cell: Expr, tile: usize) -> Expr {
        let (targets, span) = (self.instance.board().cells_of(Some(tile)), cell.span);
        let is_gone = is_none(&cell);
        let steps = ways::steps_to(
            self.instance,
            targets,
            cell,
            &mut self.extended,
            &mut self.tables,
        );
        choose(&is_gone, true, number(1, span), steps)
    }
}

fn number(value: i64, span: Span) -> Expr {
    Expr::constant(value, span)
}

fn difference([a, b]: &[Expr; 2]) -> Expr {
    a.clone()
        .with(Binary::Subtract, b.clone())
        .apply(Unary::Abs)
}

fn position(piece: &Expr) -> Expr {
    Op::Position(Box::new(piece.clone())).at(piece.span)
}

fn is_none(cell: &Expr) -> Expr {
    Op::Equal(Box::new([cell.clone(), number(NONE, cell.span)])).at(cell.span)
}

/// The distance between two cells, or 1 if either is `none`.
fn cells_apart(a: Expr, b: Expr) -> Expr {
    let span = a.span;
    let either = Op::Or(Box::new([is_none(&a), is_none(&b)])).at(span);
    choose(&either, true, number(1, span), a.with(Binary::Distance, b))
}

/// `if condition == wanted then met else missed`.
fn choose(condition: &Expr, wanted: bool, met: Expr, missed: Expr) -> Expr {
    let (then, otherwise) = if wanted { (met, missed) } else { (missed, met) };
    condition.clone().choose(then, otherwise)
}
