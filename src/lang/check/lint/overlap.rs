//! Warnings of rules that wait for two pieces to share a cell, when neither is `passable`.

use super::locals::{self, Locals};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::model::rules::*;

pub fn find(rules: &Rules, locals: &Locals) -> Vec<Diagnostic> {
    let overlaps = Overlaps { rules, locals };
    let in_node = |node| match node {
        Node::Expr(test) => overlaps.test(test),
        Node::Statement(statement) => overlaps.placing(statement),
        Node::Set(_) => None,
    };
    let mut warnings: Vec<Diagnostic> = Walk::of_play(rules).filter_map(in_node).collect();
    let pairs = locals::blocks(rules)
        .into_iter()
        .flat_map(|block| block.windows(2));
    warnings.extend(pairs.filter_map(|pair| overlaps.spawning(&pair[0], &pair[1])));
    warnings
}

struct Overlaps<'r> {
    rules: &'r Rules,
    locals: &'r Locals<'r>,
}

impl Overlaps<'_> {
    /// The kind of the piece whose present cell `cell` is, if that piece blocks others.
    fn blocker(&self, cell: &Expr) -> Option<usize> {
        let Op::Position(piece) = &cell.op else {
            return None;
        };
        self.locals
            .kind_of(piece)
            .filter(|&kind| self.rules.kinds[kind].solid)
    }

    /// `crate at p`, `a.cell == b.cell` or `distance(a, b) == 0`, of two kinds that block each other.
    fn test(&self, test: &Expr) -> Option<Diagnostic> {
        let kinds = &self.rules.kinds;
        let both = |sides: &[Expr; 2]| self.blocker(&sides[0]).zip(self.blocker(&sides[1]));
        let (one, other) = match &test.op {
            Op::KindAt(Some(kind), cell) => (*kind, self.blocker(cell)?),
            Op::PieceAt(sides) => (self.locals.kind_of(&sides[0])?, self.blocker(&sides[1])?),
            Op::Equal(sides) => match (&sides[0].op, &sides[1].op) {
                (Op::Binary(Binary::Distance, ends), Op::Literal(0)) => both(ends)?,
                // Two pieces that are off the grid have the same cell, which is `none`.
                _ => both(sides)
                    .filter(|&(one, other)| !(kinds[one].removable && kinds[other].removable))?,
            },
            _ => return None,
        };
        // The segments of a body are a kind of their own, from the same declaration.
        let (one, other) = (&kinds[one], &kinds[other]);
        (one.solid && one.span != other.span).then(|| {
            let [first, second] = [one, other].map(|kind| quoted(&kind.name));
            let help = format!(
                "add `passable` to the declaration of one of them; or look before the step, as in `{} at p + d`",
                one.name
            );
            Diagnostic::new(Code::AlwaysFalse, format!("{first} and {second} never share a cell"))
                .label(test.span, "each blocks the other, so this is never so")
                .help(help)
        })
    }

    /// `place a at b`.
    fn placing(&self, statement: &Statement) -> Option<Diagnostic> {
        let Effect::Place(piece, cell) = &statement.effect else {
            return None;
        };
        let Op::Position(occupant) = &cell.op else {
            return None;
        };
        let is_solid = self.rules.kinds[self.locals.kind_of(piece)?].solid;
        let kind = self
            .blocker(cell)
            .filter(|_| is_solid && !piece.is_same_as(occupant))?;
        Some(self.always_blocked(statement.span, kind))
    }

    /// `spawn kind at p`, which begins by naming the cell and requiring that it is free.
    fn spawning(&self, first: &Statement, second: &Statement) -> Option<Diagnostic> {
        let (Effect::Let(local, cell), Effect::Require(room)) = (&first.effect, &second.effect)
        else {
            return None;
        };
        let Op::Unary(Unary::Free, tested) =
            &room.sides(Joint::And).map_or(room, |[first, _]| first).op
        else {
            return None;
        };
        let kind = self
            .blocker(cell)
            .filter(|_| matches!(tested.op, Op::Local(other) if other == *local))?;
        Some(self.always_blocked(second.span, kind))
    }

    fn always_blocked(&self, span: Span, kind: usize) -> Diagnostic {
        Diagnostic::new(Code::AlwaysFalse, "this is always blocked")
            .label(span, format!("{} is on that cell", quoted(&self.rules.kinds[kind].name)))
            .help("name the cell first, with `let c = p.cell`, then move or remove that piece, and then use `c`; or make one of the two `passable`")
    }
}
