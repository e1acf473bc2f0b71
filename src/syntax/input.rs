//! Builds the steps of an `input` block.

use super::expression::{expr, exprs, inner};
use super::input_tree::{Field, InputKind, InputStep};
use super::node::{Built, Node};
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
