//! Builds blocks: those of rules, and those of an input format.

use super::expression::{binders, expr, exprs, inner, operand};
use super::node::{Built, Node};
use super::tree::{Block, Field, InputKind, InputStep, Operator, Statement, StatementKind};
use super::{Rule, literal};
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
        Rule::require => StatementKind::Require(inner(&node)?),
        Rule::bind => StatementKind::Let(node.name()?, inner(&node)?),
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
        Rule::print => StatementKind::Print(inner(&node)?),
        Rule::perform => StatementKind::Perform(node.name()?, exprs(&node.get(Rule::arguments)?)?),
        _ => return Err(node.unforeseen()),
    };
    Ok(Statement {
        kind,
        span: node.span(),
    })
}

pub(super) fn input_block(node: Node) -> Built<Vec<InputStep>> {
    let mut steps = Vec::new();
    for part in node.deeper()?.parts() {
        // `level grid …` is short for `grid …; level`.
        if let Some(grid) = part.find(Rule::read_grid) {
            steps.push(input_step(&grid)?);
        }
        steps.push(input_step(&part)?);
    }
    Ok(steps)
}

/// The steps in one of a node's blocks; none if it has no such block.
fn input_body(node: &Node, index: usize) -> Built<Vec<InputStep>> {
    node.all(Rule::input_block)
        .nth(index)
        .map_or(Ok(Vec::new()), input_block)
}

fn input_step(node: &Node) -> Built<InputStep> {
    let kind = match node.rule() {
        Rule::ignore => InputKind::Ignore {
            unless: node.has(Rule::UNLESS),
            pattern: literal::raw_string(&node.get(Rule::string)?),
        },
        Rule::read => InputKind::Read {
            optional: node.has(Rule::MAYBE),
            fields: node.all(Rule::field).map(field).collect::<Built<_>>()?,
        },
        Rule::repeat_input | Rule::each_line => InputKind::Repeat {
            count: exprs(node)?.pop(),
            until: node
                .find(Rule::string)
                .as_ref()
                .map(literal::words)
                .transpose()?,
            by_line: node.rule() == Rule::each_line,
            body: input_body(node, 0)?,
        },
        Rule::read_grid => InputKind::Grid {
            extents: node
                .all(Rule::extent)
                .map(|extent| Ok(exprs(&extent)?.pop()))
                .collect::<Built<_>>()?,
            flat: node.has(Rule::FLAT),
            fill: node
                .find(Rule::symbol)
                .as_ref()
                .map(literal::symbol_range)
                .transpose()?,
        },
        Rule::put => InputKind::Put(
            literal::symbol_range(&node.get(Rule::symbol)?)?,
            exprs(node)?,
        ),
        Rule::gather => InputKind::Gather(inner(node)?, node.name()?),
        Rule::branch_input => input_branch(node, 0)?,
        _ => InputKind::Level,
    };
    Ok(InputStep {
        kind,
        span: node.span(),
    })
}

/// An `if` from one of its arms on. Each `else if` lies one deeper.
fn input_branch(node: &Node, arm: usize) -> Built<InputKind> {
    let mut tests = node.all(Rule::expr).skip(arm);
    let (test, then) = (
        expr(tests.next().ok_or_else(|| node.unforeseen())?)?,
        input_body(node, arm)?,
    );
    let otherwise = match tests.next() {
        Some(next) => {
            vec![InputStep {
                kind: input_branch(&node.clone().deeper()?, arm + 1)?,
                span: next.span().to(node.span()),
            }]
        }
        None => input_body(node, arm + 1)?,
    };
    Ok(InputKind::If(test, then, otherwise))
}

fn field(node: Node) -> Built<Field> {
    if let Some(text) = node.find(Rule::string) {
        return Ok(Field::Literal(literal::words(&text)?));
    }
    let mut parts = exprs(&node)?;
    Ok(Field::Value {
        name: node.find(Rule::name).map(|name| name.word()),
        many: node.has(Rule::MANY),
        kind: parts.pop().ok_or_else(|| node.unforeseen())?,
        count: parts.pop(),
        span: node.span(),
    })
}
