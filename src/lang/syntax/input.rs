//! Builds the steps of an `input` block.

use super::declaration::axes;
use super::expression::{binders, expr, exprs, inner, operand, primary};
use super::input_tree::{Directive, Field, InputKind, InputStep, Side};
use super::node::{Built, Node};
use super::tree::{Expr, Name, Operator};
use super::{Rule, literal};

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
        Rule::ignore | Rule::rewrite | Rule::expand | Rule::level_title | Rule::accept => {
            InputKind::Directive(directive(node)?)
        }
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
            fill: node.find(Rule::operand).map(operand).transpose()?,
        },
        Rule::repeat_grid => InputKind::RepeatGrid(exprs(node)?),
        Rule::for_input => InputKind::For(binders(node)?, input_body(node, 0)?),
        Rule::put => InputKind::Put(operand(node.get(Rule::operand)?)?, exprs(node)?),
        Rule::let_input if node.has(Rule::axis) => {
            InputKind::LetArray(node.name()?, axes(node)?, inner(node)?)
        }
        Rule::let_input => InputKind::Let(node.name()?, inner(node)?),
        Rule::assign_input => {
            let operator = match node.get(Rule::assign_op)?.text() {
                "+=" => Some(Operator::Add),
                "-=" => Some(Operator::Subtract),
                _ => None,
            };
            match node.find(Rule::indices) {
                Some(indices) => {
                    InputKind::Store(node.name()?, exprs(&indices)?, operator, inner(node)?)
                }
                None => InputKind::Assign(node.name()?, operator, inner(node)?),
            }
        }
        Rule::gather => match node.find(Rule::tuple) {
            Some(tuple) => InputKind::GatherTuple(
                tuple.parts().map(tuple_part).collect::<Built<_>>()?,
                node.name()?,
            ),
            None => InputKind::Gather(inner(node)?, node.name()?),
        },
        Rule::branch_input => input_branch(node, 0)?,
        _ => InputKind::Level,
    };
    Ok(InputStep {
        kind,
        span: node.span(),
    })
}

/// A name alone stands for `name: name`.
fn tuple_part(node: Node) -> Built<(Name, Expr)> {
    let name = node.get(Rule::name)?;
    let value = node.find(Rule::expr).map_or_else(|| primary(&name), expr)?;
    Ok((name.word(), value))
}

fn directive(node: &Node) -> Built<Directive> {
    let pattern = || {
        node.get(Rule::string)
            .map(|text| literal::raw_string(&text))
    };
    Ok(match node.rule() {
        Rule::ignore if node.has(Rule::NOTES) => Directive::IgnoreNotes,
        Rule::ignore => Directive::Ignore {
            unless: node.has(Rule::UNLESS),
            pattern: pattern()?,
        },
        Rule::rewrite => Directive::Rewrite {
            pattern: pattern()?,
            replacement: literal::string(
                &node.parts().next_back().ok_or_else(|| node.unforeseen())?,
            )?,
        },
        Rule::level_title => Directive::Title {
            side: if node.has(Rule::ABOVE) {
                Side::Above
            } else {
                Side::Below
            },
            pattern: pattern()?,
        },
        Rule::accept => {
            let alias = |pair: Node| {
                let other = literal::symbol_range(&pair.get(Rule::symbol)?)?;
                let symbol = pair.parts().next_back().ok_or_else(|| pair.unforeseen())?;
                Ok((other, literal::symbol_range(&symbol)?))
            };
            Directive::Accept(node.all(Rule::alias).map(alias).collect::<Built<_>>()?)
        }
        _ => Directive::ExpandRuns,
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
