//! Warnings of statements that take effect at another moment than they seem to.

use super::locals::{self, Locals};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::*;

/// How many statements after a `let` are searched for a use of it.
const FURTHEST: usize = 64;

pub fn find(rules: &Rules, locals: &Locals) -> Vec<Diagnostic> {
    let (held, mut warnings) = (locals::held(rules), Vec::new());
    for block in locals::blocks(rules) {
        for (index, statement) in block.iter().enumerate() {
            let later = &block[index + 1..block.len().min(index + 1 + FURTHEST)];
            warnings.extend(match held.contains(&statement.span) {
                true => idle_try(statement),
                false => followed_piece(rules, locals, statement, later)
                    .or_else(|| overwritten(rules, statement, later.first()?))
                    .or_else(|| blocked_settling(locals, statement)),
            });
        }
    }
    warnings
}

/// `let old = p`, where `old` is used for its cell once `p` has moved.
fn followed_piece(
    rules: &Rules,
    locals: &Locals,
    naming: &Statement,
    later: &[Statement],
) -> Option<Diagnostic> {
    let Effect::Let(local, piece) = &naming.effect else {
        return None;
    };
    let name = Op::Local(*local).at(naming.span);
    let is_alias = matches!(piece.op, Op::Single(_) | Op::Local(_))
        && !locals.varies(piece)
        && !locals.varies(&name);
    locals.kind_of(piece).filter(|_| is_alias)?;
    let motion = |statement| {
        let mut inner = Walk::of_statement(rules, statement).filter_map(Node::statement);
        inner.find(|inner| match &inner.effect {
            Effect::Step(moved, _) | Effect::Place(moved, _) | Effect::Remove(moved) => {
                moved.is_same_as(piece)
            }
            _ => false,
        })
    };
    let (index, motion) = later
        .iter()
        .enumerate()
        .find_map(|(index, statement)| Some((index, motion(statement)?)))?;
    let mut after = later[index + 1..]
        .iter()
        .flat_map(|statement| Walk::of_statement(rules, statement));
    let used = after.find_map(|node| match node.op()? {
        Op::Position(inner) if inner.is_same_as(&name) => Some(inner.span),
        _ => None,
    })?;
    Some(
        Diagnostic::new(
            Code::FollowsPiece,
            "this names the piece, and not the cell that it was on",
        )
        .label(piece.span, "the piece itself")
        .label(motion.span, "it moves here")
        .label(used, "so this is where it is now")
        .help("add `.cell` in the `let`, to keep the cell"),
    )
}

/// The amount of a `+=` or a `-=`.
fn amount(effect: &Effect) -> Option<&Expr> {
    match effect {
        Effect::Update(
            _,
            Expr {
                op: Op::Binary(Binary::Add | Binary::Subtract, sides),
                ..
            },
        ) => Some(&sides[1]),
        _ => None,
    }
}

/// A swap or a transfer whose second half reads what its first half has just changed.
fn overwritten(rules: &Rules, first: &Statement, second: &Statement) -> Option<Diagnostic> {
    let (Effect::Assign(changed, value) | Effect::Update(changed, value)) = &first.effect else {
        return None;
    };
    let reads =
        |expr: &Expr, place: &Place| matches!(&expr.op, Op::Read(read) if read.is_same_as(place));
    let transfer = "work the amount out once, before both: `let n = …`";
    let (reading, help) = match (
        &second.effect,
        amount(&first.effect),
        amount(&second.effect),
    ) {
        (Effect::Assign(other, back), None, _) if reads(value, other) && reads(back, changed) => {
            (back, "to swap the two, put both inside `together { … }`")
        }
        (Effect::Update(other, _), Some(taken), Some(given))
            if !other.is_same_as(changed)
                && taken.is_same_as(given)
                && Walk::of_exprs(rules, [given])
                    .any(|node| matches!(node, Node::Expr(part) if reads(part, changed))) =>
        {
            (given, transfer)
        }
        (_, None, Some(given)) if matches!(value.op, Op::Literal(0)) && reads(given, changed) => {
            (given, transfer)
        }
        _ => return None,
    };
    let name = &rules.variables[changed.variable].name;
    Some(
        Diagnostic::new(Code::Overwritten, format!("`{name}` has just been changed"))
            .label(reading.span, "this sees the new value")
            .label(first.span, "changed here")
            .help(help),
    )
}

/// The steps that a block makes whenever it runs, or makes for each member of a set.
fn plain_steps(block: &Block) -> impl Iterator<Item = (&Statement, &Expr)> {
    let unrolled = block.iter().flat_map(|statement| match &statement.effect {
        Effect::For(binders, body) if binders.filter.is_none() => &body[..],
        _ => std::slice::from_ref(statement),
    });
    unrolled.filter_map(|statement| match &statement.effect {
        Effect::Step(_, heading) => Some((statement, heading)),
        _ => None,
    })
}

/// `settle { step p d }`, which goes on until the step is blocked.
fn blocked_settling(locals: &Locals, statement: &Statement) -> Option<Diagnostic> {
    let Effect::Settle(body) = &statement.effect else {
        return None;
    };
    // A direction that is worked out anew may come to be `stay`.
    let is_fixed = |heading: &Expr| match locals.meaning(heading).op {
        Op::Literal(offset) => offset != 0,
        Op::Local(_) => !locals.varies(locals.meaning(heading)),
        _ => false,
    };
    let (step, _) = plain_steps(body).find(|(_, heading)| is_fixed(heading))?;
    Some(
        Diagnostic::new(
            Code::BlockedLoop,
            "this is repeated until it is blocked, and then none of it happens",
        )
        .label(step.span, "a blocked step takes back the whole move")
        .help("let the last step fail: `try { step p d }`"),
    )
}

/// A `try` inside `together` that holds nothing but steps, which are made after it has ended.
fn idle_try(statement: &Statement) -> Option<Diagnostic> {
    let Effect::Try(body, _) = &statement.effect else {
        return None;
    };
    // A step of `crate at c` is refused at once if there is none.
    let is_step = |inner: &Statement| matches!(&inner.effect, Effect::Step(piece, _) if matches!(piece.op, Op::Single(_) | Op::Local(_)));
    let step = body.first().filter(|_| body.iter().all(is_step))?;
    Some(
        Diagnostic::new(Code::IdleTry, "this `try` cannot catch a step that is blocked")
            .label(step.span, "`together` makes this step at its end, outside the `try`")
            .help("put the `try` round the `together`, for all or none; to move just those that can, leave `together` out and take the foremost first: `for p in sort q in crate: -(q.x * d.x + q.y * d.y) { try { step p d } }`"),
    )
}
