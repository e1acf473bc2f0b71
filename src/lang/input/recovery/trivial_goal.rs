//! Finds levels that lack what the goal is about.

use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::model::level::Level;
use crate::model::rules::*;

pub(crate) fn warning(rules: &Rules, level: &Level) -> Option<Diagnostic> {
    won_at_start(rules, level).or_else(|| beyond_edge(rules, level))
}

/// The warning for a part of the goal that wants a piece on a cell, in plain numbers, which the level lacks.
fn beyond_edge(rules: &Rules, level: &Level) -> Option<Diagnostic> {
    let is_beyond = |(part, size): (&Expr, usize)| matches!(part.op, Op::Literal(number) if number >= size as Value);
    let cell = rules.goal.iter().find_map(|part| {
        let mut nodes = Walk::of_exprs(rules, [part]);
        let is_plain =
            |node: Node| !matches!(node.op(), Some(Op::Or(_) | Op::Select(_) | Op::Fold(..)));
        let cell = nodes.find_map(|node| match node {
            Node::Expr(
                cell @ Expr {
                    op: Op::Cell(parts),
                    ..
                },
            ) if parts.iter().zip(level.board.size).any(is_beyond) => Some(cell),
            _ => None,
        })?;
        Walk::of_exprs(rules, [part]).all(is_plain).then_some(cell)
    })?;
    let [width, height, _] = level.board.size;
    Some(
        Diagnostic::new(
            Code::AlwaysFalse,
            "the goal names a cell that this level does not have",
        )
        .label(
            level.span,
            format!("this is {width} wide and {height} high"),
        )
        .label(cell.span, "so this is `none`")
        .help("`cell(x, y)` takes the column first and the row second, and both count from 0"),
    )
}

/// The warning for a level in which each part of the goal is an `all` over nothing.
fn won_at_start(rules: &Rules, level: &Level) -> Option<Diagnostic> {
    // `start` may bring pieces on, and under `maximize` play goes on from a goal.
    if !rules.start.is_empty() || rules.maximize.is_some() {
        return None;
    }
    let lacking = rules
        .goal
        .iter()
        .map(|part| lacks(rules, level, quantified(part)?));
    let lacking: Vec<&str> = lacking.collect::<Option<_>>()?;
    let name = quoted(lacking.first()?);
    Some(
        Diagnostic::new(
            Code::VacuousGoal,
            format!("this level has no {name}, so it is won at the start"),
        )
        .label(level.span, "in this level")
        .label(rules.goal[0].span, "`all` holds when there are none")
        .help(format!(
            "write {name} in the grid; to refuse such levels, add `at least 1` to its declaration"
        )),
    )
}

/// The pieces or the tile that an `all` runs through.
fn quantified(part: &Expr) -> Option<&Set> {
    let Op::Fold(Fold::All, binders, _) = &part.op else {
        return None;
    };
    let (_, set) = binders.bound.first()?;
    matches!(set.op, SetOp::Pieces(Some(_)) | SetOp::Tile(_)).then_some(set)
}

/// The name of the kind or the tile that `set` is, if the level has none of it.
fn lacks<'r>(rules: &'r Rules, level: &Level, set: &Set) -> Option<&'r str> {
    match set.op {
        SetOp::Pieces(Some(id)) => {
            let kind = &rules.kinds[id];
            let is_drawn = kind.position.is_none() && kind.positions.is_none();
            (is_drawn && level.pieces.iter().all(|piece| piece.kind != id)).then_some(&kind.name)
        }
        SetOp::Tile(id) => level
            .board
            .legend
            .iter()
            .all(|square| square.tile != id)
            .then_some(&rules.tiles[id].name),
        _ => None,
    }
}
