//! If no move changes a number in the goal by more than `k`, the gap over `k` is a bound on the moves.
//!
//! The number is a variable, or the size of a set variable or of a kind. The most that a move changes
//! it by is added up over the move's statements, and is unknown if a loop changes it.

use super::ranges::Ranges;
use crate::model::rules::{Binary, Block, Effect, Expr, Op, SetOp, Unary};
use crate::reference::Instance;

/// What is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Amount {
    Variable(usize),
    Members(usize),
    /// The pieces on the grid.
    Pieces,
    /// The times that a piece moves, each of which may set off hooks.
    Motions,
}

/// An expression for a number of moves that no way to a goal is below.
pub(crate) fn moves_to_go(instance: &Instance) -> Option<Expr> {
    let mut bounds = Vec::new();
    instance
        .rules
        .goal
        .iter()
        .for_each(|part| add_bounds(instance, part, &mut bounds));
    bounds.into_iter().reduce(|a, b| a.with(Binary::Max, b))
}

fn add_bounds(instance: &Instance, part: &Expr, bounds: &mut Vec<Expr>) {
    let number = |value| Expr::constant(value, part.span);
    let (sides, gap) = match &part.op {
        Op::And(sides) => {
            return sides
                .iter()
                .for_each(|side| add_bounds(instance, side, bounds));
        }
        Op::Equal(sides) => (
            sides,
            sides[0]
                .clone()
                .with(Binary::Subtract, sides[1].clone())
                .apply(Unary::Abs),
        ),
        Op::Binary(order @ (Binary::Less | Binary::AtMost), sides) => {
            let excess = sides[0].clone().with(Binary::Subtract, sides[1].clone());
            (
                sides,
                excess.with(Binary::Add, number((*order == Binary::Less).into())),
            )
        }
        _ => return,
    };
    let is_fixed = |side: &Expr| matches!(side.op, Op::Literal(_) | Op::Constant(_));
    let counted = match &**sides {
        [side, other] | [other, side] if is_fixed(other) => amount(instance, side),
        _ => None,
    };
    let most = counted.and_then(|amount| most_in_a_move(instance, amount));
    if let Some(most @ 1..) = most.and_then(|most| i64::try_from(most).ok()) {
        bounds.push(
            gap.with(Binary::Add, number(most - 1))
                .with(Binary::Divide, number(most)),
        );
    }
}

fn amount(instance: &Instance, side: &Expr) -> Option<Amount> {
    match &side.op {
        Op::Read(place)
            if place.indices.is_empty() && !instance.rules.variables[place.variable].is_clock =>
        {
            Some(Amount::Variable(place.variable))
        }
        Op::Size(set) => match set.op {
            SetOp::Variable(variable) => Some(Amount::Members(variable)),
            SetOp::Pieces(_) => Some(Amount::Pieces),
            _ => None,
        },
        _ => None,
    }
}

fn most_in_a_move(instance: &Instance, amount: Amount) -> Option<u64> {
    let rules = &*instance.rules;
    let in_moves = |amount| {
        let each = rules
            .moves
            .iter()
            .map(|rule| most_in(instance, &rule.body, amount));
        let most = each.collect::<Option<Vec<u64>>>()?.into_iter().max()?;
        rules.after.iter().try_fold(most, |sum, block| {
            sum.checked_add(most_in(instance, block, amount)?)
        })
    };
    let in_hooks = |amount| {
        let hooks = rules.hooks();
        hooks
            .map(|hook| most_in(instance, &hook.body, amount))
            .try_fold(0, |most: u64, next| Some(most.max(next?)))
    };
    let through_hooks = match in_hooks(amount)? {
        0 => 0,
        // A piece of one cell leaves one tile and enters one.
        most => {
            let is_simple = in_hooks(Amount::Motions)? == 0
                && instance.pieces.iter().all(|piece| piece.limbs.is_empty());
            is_simple.then_some(())?;
            let sorts = [
                rules.tiles.iter().any(|tile| tile.enter.is_some()),
                rules.tiles.iter().any(|tile| tile.leave.is_some()),
            ];
            most.checked_mul(sorts.map(u64::from).iter().sum())?
                .checked_mul(in_moves(Amount::Motions)?)?
        }
    };
    in_moves(amount)?.checked_add(through_hooks)
}

fn most_in(instance: &Instance, block: &Block, amount: Amount) -> Option<u64> {
    let of_blocks = |effect: &Effect| {
        effect
            .blocks()
            .into_iter()
            .map(|inner| most_in(instance, inner, amount))
            .collect::<Option<Vec<u64>>>()
    };
    block.iter().try_fold(0, |sum: u64, statement| {
        let most = match (&statement.effect, amount) {
            (
                Effect::Assign(place, value) | Effect::Update(place, value),
                Amount::Variable(variable),
            ) if place.variable == variable => {
                let Op::Binary(Binary::Add | Binary::Subtract, sides) = &value.op else {
                    return None;
                };
                matches!(&sides[0].op, Op::Read(read) if read.variable == variable).then_some(())?;
                let mut ranges = Ranges::new(instance);
                instance
                    .rules
                    .moves
                    .iter()
                    .for_each(|rule| ranges.bind_parameters(rule));
                let change = ranges.of(&sides[1]);
                u64::try_from(change.low.abs().max(change.high.abs())).ok()?
            }
            (Effect::Assign(place, _) | Effect::Update(place, _), Amount::Members(variable)) => {
                (place.variable == variable).into()
            }
            (Effect::Fill(filled, _), Amount::Members(variable)) if *filled == variable => {
                return None;
            }
            (Effect::Remove(_) | Effect::Place(..), Amount::Pieces)
            | (Effect::Remove(_) | Effect::Place(..) | Effect::Step(..), Amount::Motions) => 1,
            (Effect::Perform(call), _) => {
                most_in(instance, &instance.rules.actions[call.callee].body, amount)?
            }
            (effect @ (Effect::If(..) | Effect::Try(..) | Effect::Together { .. }), _) => {
                of_blocks(effect)?.into_iter().max().unwrap_or(0)
            }
            (effect, _) => of_blocks(effect)?
                .iter()
                .all(|&most| most == 0)
                .then_some(0)?,
        };
        sum.checked_add(most)
    })
}
