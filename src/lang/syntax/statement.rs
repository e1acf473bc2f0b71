//! Builds statements, and blocks of them.

use super::Rule;
use super::declaration::holds;
use super::expression::{binders, expr, exprs, inner, operand};
use super::node::{Built, Node};
use super::tree::{Block, End, Operator, Statement, StatementKind};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn block(node: Node) -> Built<Block> {
    node.deeper()?.parts().map(statement).collect()
}

/// The first block among the parts of `node`.
pub(super) fn body(node: &Node) -> Built<Block> {
    block(node.get(Rule::block)?)
}

pub(super) fn statement(node: Node) -> Built<Statement> {
    let target = || operand(node.get(Rule::operand)?);
    let later_block = |index| {
        node.all(Rule::block)
            .nth(index)
            .map_or(Ok(Vec::new()), block)
    };
    let kind = match node.rule() {
        Rule::assign => {
            let operator = match node.get(Rule::assign_op)?.text() {
                "+=" => Some(Operator::Add),
                "-=" => Some(Operator::Subtract),
                _ => None,
            };
            let (sign, value) = (node.get(Rule::assign_op)?.span(), node.get(Rule::expr)?);
            if operator.is_none()
                && value.text().starts_with("- ")
                && value.span().start() == sign.end()
            {
                let error = Diagnostic::new(Code::Habit, "`=-` would assign a negative value");
                let error = error
                    .label(sign.part(0, 2), "are these the wrong way round?")
                    .fix(sign.part(0, 2), "-=");
                return Err(error.help("write `-=` to take away, or `= -` with the blank first"));
            }
            StatementKind::Assign(target()?, operator, expr(value)?)
        }
        Rule::step => StatementKind::Step(target()?, inner(&node)?),
        Rule::place => StatementKind::Place(target()?, inner(&node)?),
        Rule::spawn => StatementKind::Spawn(node.name()?, inner(&node)?, None),
        Rule::change => StatementKind::Change(inner(&node)?, node.name()?),
        Rule::require => StatementKind::Require(inner(&node)?),
        Rule::bind => match node.find(Rule::spawn) {
            Some(spawn) => StatementKind::Spawn(spawn.name()?, inner(&spawn)?, Some(node.name()?)),
            None => StatementKind::Let(node.name()?, holds(&node)?, inner(&node)?),
        },
        Rule::give_back => StatementKind::Return(inner(&node)?),
        Rule::branch => {
            let arms = node.all(Rule::expr).zip(node.all(Rule::block));
            let arms: Vec<_> = arms
                .map(|(test, then)| Ok((expr(test)?, block(then)?)))
                .collect::<Built<_>>()?;
            let otherwise = later_block(arms.len())?;
            StatementKind::If(arms, otherwise)
        }
        Rule::for_loop => StatementKind::For(binders(&node)?, body(&node)?),
        Rule::while_loop => StatementKind::While(inner(&node)?, body(&node)?),
        Rule::repeat_loop => StatementKind::Repeat(inner(&node)?, body(&node)?),
        Rule::settle => StatementKind::Settle(body(&node)?),
        Rule::attempt => StatementKind::Try(body(&node)?, later_block(1)?),
        Rule::together => StatementKind::Together {
            swapping: node.has(Rule::SWAPPING),
            body: body(&node)?,
        },
        Rule::add => StatementKind::Add(inner(&node)?, target()?),
        Rule::remove => StatementKind::Remove(
            inner(&node)?,
            node.find(Rule::operand).map(operand).transpose()?,
        ),
        Rule::note => StatementKind::Note(node.name()?),
        Rule::append => StatementKind::Append(inner(&node)?, target()?),
        Rule::drop if node.has(Rule::FIRST) => StatementKind::Drop(End::First, target()?),
        Rule::drop => StatementKind::Drop(End::Last, target()?),
        Rule::print => StatementKind::Print(inner(&node)?),
        Rule::perform => StatementKind::Perform(node.name()?, exprs(&node.get(Rule::arguments)?)?),
        _ => return Err(node.unforeseen()),
    };
    Ok(Statement {
        kind,
        span: node.span(),
    })
}
