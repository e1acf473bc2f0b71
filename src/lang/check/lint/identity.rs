//! Warnings of tests on a piece that always come out the same way.

use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::model::rules::*;

/// A test of a piece's symbol for one that is only a way to draw it.
pub fn lost_symbol(rules: &Rules, test: &Expr) -> Option<Diagnostic> {
    let (subject, candidates): (&Expr, Vec<&Expr>) = match &test.op {
        Op::Equal(sides) if matches!(sides[0].op, Op::Literal(_)) => (&sides[1], vec![&sides[0]]),
        Op::Equal(sides) => (&sides[0], vec![&sides[1]]),
        Op::Member(member, set) => (member, listed(set)),
        Op::Select(select) => (
            &select.subject,
            select.arms.iter().map(|(pattern, _)| pattern).collect(),
        ),
        _ => return None,
    };
    let Op::Unary(Unary::PieceSymbol, _) = subject.op else {
        return None;
    };
    candidates.into_iter().find_map(|candidate| {
        let Op::Literal(written) = candidate.op else {
            return None;
        };
        let spelling = rules.spelling(written)?;
        let (id, known_as) = spelling.piece?;
        let kind = &rules.kinds[id];
        let (symbol, help) = if kind.alike || rules.legend(written).is_some() {
            let help = "leave `alike` out if the pieces differ, or keep the difference in a field";
            (rules.first_symbol(id), help)
        } else {
            let help = "test the tile under the piece, as in `p on target`";
            (known_as + written - spelling.first, help)
        };
        (symbol != written).then(|| {
            let [written, symbol] = [written, symbol].map(|symbol| quoted(&symbol_text(symbol)));
            Diagnostic::new(
                Code::AlwaysFalse,
                format!("no piece has the symbol {written}"),
            )
            .label(candidate.span, "this never matches")
            .label(
                kind.span,
                format!("one that is drawn so has the symbol {symbol}"),
            )
            .help(help)
        })
    })
}

/// Whether a cell's symbol is compared with one that no tile has, such as a piece's.
pub fn is_foreign_symbol(rules: &Rules, sides: &[Expr; 2]) -> bool {
    let (Op::Unary(Unary::CellSymbol, _), Op::Literal(symbol)) = (&sides[0].op, &sides[1].op)
    else {
        return false;
    };
    rules
        .spelling(*symbol)
        .is_none_or(|spelling| spelling.piece.is_some())
}

/// A test that a cell's symbol is not a piece's, which it never is.
pub fn symbol_of_no_tile(rules: &Rules, test: &Expr) -> Option<Diagnostic> {
    let Op::Not(inner) = &test.op else {
        return None;
    };
    let Op::Equal(sides) = &inner.op else {
        return None;
    };
    let Op::Literal(symbol) = sides[1].op else {
        return None;
    };
    let (kind, _) = rules
        .spelling(symbol)
        .filter(|_| is_foreign_symbol(rules, sides))?
        .piece?;
    let help = format!(
        "write `{} at c` to ask whether one is on a cell",
        rules.kinds[kind].name
    );
    Some(
        Diagnostic::new(Code::AlwaysFalse, "no cell ever has this symbol")
            .label(sides[1].span, "this is a piece's")
            .label(sides[0].span, "and this is that of the tile")
            .help(help),
    )
}

/// Each hook that looks for its cell's symbol in a set variable which can hold none of its tile's,
/// as a door 'A' does among the keys 'a'..'z'.
pub fn symbols_never_kept(rules: &Rules) -> Vec<Diagnostic> {
    let warning = |tile: usize, hook: &Hook, test: &Op| {
        let Op::Member(member, set) = test else {
            return None;
        };
        let (Op::Unary(Unary::CellSymbol, cell), SetOp::Variable(id)) = (&member.op, &set.op)
        else {
            return None;
        };
        let (_, possible, _) = &rules.variables[*id].axes[0];
        let SetOp::Range(low, high) = &possible.op else {
            return None;
        };
        let (&Op::Literal(low), &Op::Literal(high)) = (&low.op, &high.op) else {
            return None;
        };
        let mut spellings = rules
            .spellings
            .iter()
            .filter(|spelling| spelling.tile == tile && spelling.piece.is_none());
        let is_here = matches!(cell.op, Op::Local(local) if local == hook.locals[1]);
        (is_here && spellings.all(|spelling| spelling.last < low || high < spelling.first)).then(
            || {
                Diagnostic::new(Code::AlwaysFalse, "this symbol is never in that set")
                    .label(
                        member.span,
                        format!("this is a symbol of {}", quoted(&rules.tiles[tile].name)),
                    )
                    .label(possible.span, "and the set holds only these")
                    .help("`here.letter` is the symbol in lower case, and `here.upper` in upper")
            },
        )
    };
    let mut warnings = Vec::new();
    for (id, tile) in rules
        .tiles
        .iter()
        .enumerate()
        .filter(|(_, tile)| tile.phases.is_empty())
    {
        for hook in tile.hooks() {
            let tests = Walk::of_block(rules, &hook.body).filter_map(Node::op);
            warnings.extend(tests.filter_map(|test| warning(id, hook, test)));
        }
    }
    warnings
}

/// The members that a list writes out.
fn listed(set: &Set) -> Vec<&Expr> {
    match &set.op {
        SetOp::One(member) => vec![member],
        SetOp::Join(parts) => parts.iter().flat_map(listed).collect(),
        _ => Vec::new(),
    }
}

/// A piece that is the same wherever it is named.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Named {
    Single(usize),
    Local(usize),
}

/// A piece that is compared with a `def` which only gives its present cell, as in `p at home`.
pub fn compared_with_itself(rules: &Rules, test: &Expr) -> Option<Diagnostic> {
    let (piece, definition) = match &test.op {
        Op::KindAt(Some(kind), cell) => (Named::Single(*kind), &**cell),
        Op::PieceAt(sides)
        | Op::Equal(sides)
        | Op::Binary(Binary::Distance | Binary::Between, sides) => match named(&sides[0]) {
            Some(piece) => (piece, &sides[1]),
            None => (named(&sides[1])?, &sides[0]),
        },
        _ => return None,
    };
    let Op::Call(call) = &without_position(definition).op else {
        return None;
    };
    let routine = &rules.definitions[call.callee];
    let Term::Value(body, _) = &routine.body else {
        return None;
    };
    let followed = match named(body)? {
        Named::Local(local) => {
            let place = routine
                .parameters
                .iter()
                .position(|&other| other == local)?;
            named(&call.arguments[place])?
        }
        single => single,
    };
    // A definition that gives the piece itself is another name for it, and a fair thing to test.
    (followed == piece && matches!(body.op, Op::Position(_))).then(|| {
        Diagnostic::new(
            Code::FollowsPiece,
            "this compares a piece with where it is now",
        )
        .label(definition.span, "a `def` is worked out anew at each use")
        .label(body.span, "so this follows the piece")
        .help("for the cell on which a piece began, write `.start` in place of `.cell`")
    })
}

fn without_position(expr: &Expr) -> &Expr {
    match &expr.op {
        Op::Position(piece) => piece,
        _ => expr,
    }
}

/// The piece that `expr` is, or whose cell it is.
fn named(expr: &Expr) -> Option<Named> {
    match without_position(expr).op {
        Op::Single(kind) => Some(Named::Single(kind)),
        Op::Local(local) => Some(Named::Local(local)),
        _ => None,
    }
}
