//! Shows that loops come to an end, where they only slide or drop pieces.
//!
//! On a board with edges, pieces can take only so many steps in one direction. So a `settle` ends if
//! it changes nothing but by such steps and by taking pieces away, and a `while` ends if it moves
//! pieces only so, and takes a step in every turn.

use crate::model::rules::{Binary, Block, Effect, Expr, NONE, Node, Op, Rules, SetOp, Value, Walk};
use crate::reference::Instance;

/// A direction that is not `stay`, and that is the same throughout a move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    Fixed(Value),
    Parameter(usize),
}

/// Whether every `while` and `settle` in some code surely ends.
pub(super) fn loops_end(instance: &Instance, code: Walk) -> bool {
    let rules = &*instance.rules;
    let has_edges = !rules.grid.wrap && instance.links.values().all(|&target| target == NONE);
    let hooks = rules.hooks();
    let mut hook_effects = hooks.flat_map(|hook| effects(rules, &hook.body));
    let is_simple = has_edges
        && !hook_effects.any(|effect| matches!(effect, Effect::Step(..) | Effect::Place(..)));
    code.filter_map(Node::statement)
        .all(|statement| match &statement.effect {
            Effect::Settle(body) => {
                let writes = |effect: &Effect| {
                    matches!(
                        effect,
                        Effect::Assign(..) | Effect::Update(..) | Effect::Fill(..)
                    )
                };
                is_simple && moves_one_way(rules, body) && !effects(rules, body).any(writes)
            }
            Effect::While(_, body) => {
                let always_steps = body
                    .iter()
                    .any(|statement| matches!(statement.effect, Effect::Step(..)));
                is_simple && moves_one_way(rules, body) && always_steps
            }
            _ => true,
        })
}

fn effects<'r>(rules: &'r Rules, block: &'r Block) -> impl Iterator<Item = &'r Effect> {
    let statements = Walk::of_block(rules, block).filter_map(Node::statement);
    statements.map(|statement| &statement.effect)
}

/// Whether a block places no piece, and has one heading for all its steps.
fn moves_one_way(rules: &Rules, block: &Block) -> bool {
    let mut only = None;
    effects(rules, block).all(|effect| match effect {
        Effect::Step(_, offset) => {
            heading(rules, offset).is_some_and(|heading| *only.get_or_insert(heading) == heading)
        }
        Effect::Place(..) => false,
        _ => true,
    })
}

fn heading(rules: &Rules, offset: &Expr) -> Option<Heading> {
    match &offset.op {
        &Op::Literal(offset) if offset != 0 && offset != NONE => Some(Heading::Fixed(offset)),
        Op::Binary(Binary::Scale, sides) if matches!(sides[1].op, Op::Literal(1..)) => {
            heading(rules, &sides[0])
        }
        &Op::Local(local) if !rules.directions.contains(&0) => {
            let mut parameters = rules.moves.iter().flat_map(|rule| &rule.parameters);
            let parameter = parameters.find(|parameter| parameter.local == local)?;
            matches!(parameter.domain.op, SetOp::Directions).then_some(Heading::Parameter(local))
        }
        _ => None,
    }
}
