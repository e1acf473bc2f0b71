//! Warnings of rules that are legal, and that silently do something other than what they seem to say.

use super::identity;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::Checker;
use crate::lang::check::resolve::names::Names;
use crate::lang::syntax::tree::{self, ExprKind};
use crate::model::rules::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn find(rules: &Rules, names: &Names) -> Vec<Diagnostic> {
    let mut warnings = changes_inside_together(rules);
    warnings.extend(hooks_for_one_piece(rules, names));
    warnings.extend(definitions_in_links(rules));
    warnings.extend(kept_removed_pieces(rules));
    warnings.extend(Walk::of_play(rules).filter_map(|node| {
        match node {
            Node::Expr(expr) => never_met(rules, expr)
                .or_else(|| identity::lost_symbol(rules, expr))
                .or_else(|| identity::compared_with_itself(rules, expr)),
            _ => None,
        }
    }));
    warnings
}

impl Checker<'_> {
    /// Asks for a warning if a binder of this fold goes unused. `count c in crate: true` needs none.
    pub fn expect_use_in_fold(&mut self, fold: Fold, binders: &tree::Binders, body: &tree::Expr) {
        if fold == Fold::All || !matches!(body.kind, ExprKind::Bool(_) | ExprKind::Integer(_)) {
            self.expect_use(binders.bound.iter());
        }
    }

    /// The same for `[member for …]`, which may list one plain value many times.
    pub fn expect_use_in_list(&mut self, binders: &tree::Binders, member: &tree::Expr) {
        if member.height > 1 {
            self.expect_use_in_loop(binders);
        }
    }

    /// The same for a `for`. One over a range may just count its turns.
    pub fn expect_use_in_loop(&mut self, binders: &tree::Binders) {
        let is_range =
            |set: &tree::Expr| matches!(set.kind, ExprKind::Binary(tree::Operator::Range, ..));
        self.expect_use(binders.bound.iter().filter(|(_, set)| !is_range(set)));
    }

    fn expect_use<'b>(&mut self, bound: impl Iterator<Item = &'b (tree::Name, tree::Expr)>) {
        for (name, _) in bound {
            let local = self.locals.iter().rfind(|local| local.name == name.text);
            self.usage
                .purposeful
                .extend(local.and_then(|local| local.entry));
        }
    }
}

/// A cell that is beyond every grid, or a test for a kind that the piece is not of.
fn never_met(rules: &Rules, expr: &Expr) -> Option<Diagnostic> {
    let warning = |message: &str| Diagnostic::new(Code::AlwaysFalse, message);
    match &expr.op {
        Op::Cell(parts) => {
            let is_size = |(axis, part): &(usize, &Expr)| matches!(part.op, Op::Extent(measured) if measured == *axis);
            let (_, part) = parts.iter().enumerate().find(is_size)?;
            let help = "cells count from 0, so the last is `cell(width - 1, height - 1)`";
            let warning = warning("this cell is always `none`");
            Some(warning.label(part.span, "one beyond the edge").help(help))
        }
        Op::Member(member, set) => match (&member.op, &set.op) {
            (Op::Single(single), SetOp::Pieces(Some(kind))) if single != kind => {
                let [piece, kind] = [single, kind].map(|kind| &rules.kinds[*kind].name);
                let help = format!("`{kind} at {piece}` asks whether one shares its cell");
                let warning = warning("this condition is always false");
                Some(
                    warning
                        .label(expr.span, "`in` tests a piece's kind")
                        .help(help),
                )
            }
            _ => None,
        },
        _ => None,
    }
}

/// Finds the kind of piece that an expression gives, where the rules show it.
struct Kinds(FxHashMap<usize, usize>);

impl Kinds {
    fn new(rules: &Rules) -> Self {
        let mut kinds = Self(FxHashMap::default());
        for parameter in rules.moves.iter().flat_map(|rule| &rule.parameters) {
            if let Type::Piece(Some(kind)) = parameter.of {
                kinds.0.insert(parameter.local, kind);
            }
        }
        for statement in Walk::of_play(rules).filter_map(Node::statement) {
            match &statement.effect {
                Effect::Let(local, value) => {
                    kinds.0.extend(kinds.of(value).map(|kind| (*local, kind)))
                }
                Effect::For(binders, _) => {
                    for (local, set) in &binders.bound {
                        if let SetOp::Pieces(Some(kind)) = set.op {
                            kinds.0.insert(*local, kind);
                        }
                    }
                }
                _ => {}
            }
        }
        kinds
    }

    fn of(&self, piece: &Expr) -> Option<usize> {
        match &piece.op {
            Op::Single(kind) | Op::KindAt(Some(kind), _) | Op::Unary(Unary::OfKind(kind), _) => {
                Some(*kind)
            }
            Op::Local(local) => self.0.get(local).copied(),
            _ => None,
        }
    }
}

/// Loops inside `together` that change at once what their own later turns test.
fn changes_inside_together(rules: &Rules) -> Vec<Diagnostic> {
    let kinds = Kinds::new(rules);
    let mut held = FxHashSet::default();
    let mut warnings = Vec::new();
    for statement in Walk::of_play(rules).filter_map(Node::statement) {
        match &statement.effect {
            Effect::Together { body, .. } if !held.contains(&statement.span) => held.extend(
                Walk::of_block(rules, body)
                    .filter_map(Node::statement)
                    .map(|inner| inner.span),
            ),
            _ => {}
        }
    }
    for statement in Walk::of_play(rules).filter_map(Node::statement) {
        if let (Effect::For(binders, body), true) =
            (&statement.effect, held.contains(&statement.span))
        {
            warnings.extend(order_dependence(rules, &kinds, binders, body));
        }
    }
    warnings
}

fn order_dependence(
    rules: &Rules,
    kinds: &Kinds,
    binders: &Binders,
    body: &Block,
) -> Option<Diagnostic> {
    let is_binder = |expr: &Expr| matches!(expr.op, Op::Local(local) if binders.bound.iter().any(|(bound, _)| *bound == local));
    // Each statement of the loop, with the condition that it runs under.
    let mut guarded: Vec<(&Expr, &Statement)> = Vec::new();
    for statement in body {
        guarded.extend(binders.filter.as_ref().map(|filter| (filter, statement)));
        if let Effect::If(arms, _) = &statement.effect {
            for (test, inner) in arms {
                guarded.extend(inner.iter().map(|statement| (test, statement)));
            }
        }
    }
    let (test, change) = guarded.into_iter().find(|(test, change)| {
        let mut tested = Walk::of_exprs(rules, [*test]);
        match &change.effect {
            Effect::Remove(piece) if is_binder(piece) => {
                tested.any(|node| looks_for(node, kinds.of(piece)))
            }
            Effect::Update(place, _) if place.indices.iter().any(is_binder) => {
                tested.any(|node| reads_other_element(node, place))
            }
            _ => false,
        }
    })?;
    Some(
        Diagnostic::new(
            Code::NotTogether,
            "`together` does not hold this back, so later turns of the loop see it",
        )
        .label(change.span, "this happens at once")
        .label(test.span, "and this is tested again after it")
        .help("choose them all first, with a list: `for x in [x for x in … where …] { … }`"),
    )
}

/// Whether a node can tell if some piece of a kind, or of any kind, is on the grid.
fn looks_for(node: Node, kind: Option<usize>) -> bool {
    match node {
        Node::Expr(Expr {
            op: Op::KindAt(other, _),
            ..
        })
        | Node::Set(Set {
            op: SetOp::Pieces(other),
            ..
        }) => kind.is_none() || other.is_none() || *other == kind,
        _ => matches!(node.op(), Some(Op::Unary(Unary::Free, _))),
    }
}

/// Whether a node reads an element of a variable that may not be `place`, the one that is changed.
fn reads_other_element(node: Node, place: &Place) -> bool {
    let is_same = |(one, other): (&Expr, &Expr)| matches!((&one.op, &other.op), (Op::Local(a), Op::Local(b)) if a == b);
    match node.op() {
        Some(Op::Read(read)) => {
            read.variable == place.variable && !read.indices.iter().zip(&place.indices).all(is_same)
        }
        Some(Op::Member(member, set)) if matches!(set.op, SetOp::Variable(id) if id == place.variable) => {
            !is_same((member, &place.indices[0]))
        }
        _ => false,
    }
}

/// Inherited hooks that were written when there was one kind of piece, and fire for a kind added since.
fn hooks_for_one_piece(rules: &Rules, names: &Names) -> Vec<Diagnostic> {
    let kinds = Kinds::new(rules);
    let is_stepped = |id: usize, kind: &Kind| {
        Walk::of_play(rules)
            .filter_map(Node::statement)
            .any(|statement| match &statement.effect {
                Effect::Step(piece, _) => kinds
                    .of(piece)
                    .map_or(statement.span.file == kind.span.file, |stepped| {
                        stepped == id
                    }),
                _ => false,
            })
    };
    let mut warnings = Vec::new();
    for tile in &rules.tiles {
        let (known, added): (Vec<_>, Vec<_>) = rules
            .kinds
            .iter()
            .enumerate()
            .partition(|(_, kind)| names.sees(tile.span.file, kind.span.file));
        let [(_, owner)] = known[..] else { continue };
        let mut hooks = tile.hooks();
        let Some(change) =
            hooks.find_map(|hook| blind_change(rules, hook).filter(|_| !added.is_empty()))
        else {
            continue;
        };
        let Some((_, kind)) = added.iter().find(|(id, kind)| is_stepped(*id, kind)) else {
            continue;
        };
        let test = match owner.many {
            true => format!("it in {}", owner.name),
            false => format!("it == {}", owner.name),
        };
        let message = format!(
            "the inherited hook of {} fires for {} too",
            quoted(&tile.name),
            quoted(&kind.name)
        );
        warnings.push(
            Diagnostic::new(Code::InheritedHook, message)
                .label(kind.span, "this is added, and takes steps")
                .label(change, format!("written when only {} could do this", quoted(&owner.name)))
                .help(format!(
                    "write the tile again after `replace`, with `if {test} {{ … }}` in its hook, or unchanged if this is meant"
                )),
        );
    }
    warnings
}

/// Where a hook changes a variable or a total, if it never looks at which piece has set it off.
fn blind_change(rules: &Rules, hook: &Hook) -> Option<Span> {
    let [it, ..] = hook.locals;
    if Walk::of_block(rules, &hook.body)
        .any(|node| matches!(node.op(), Some(Op::Local(local)) if *local == it))
    {
        return None;
    }
    let mut statements = Walk::of_block(rules, &hook.body).filter_map(Node::statement);
    let change = statements.find(|statement| {
        matches!(
            statement.effect,
            Effect::Assign(..) | Effect::Update(..) | Effect::Fill(..) | Effect::Charge(_)
        )
    });
    change.map(|statement| statement.span)
}

/// Definitions that step from cell to cell, and are used both in a link and in play.
fn definitions_in_links(rules: &Rules) -> Vec<Diagnostic> {
    let in_play: FxHashSet<usize> = Walk::of_play(rules).filter_map(Node::definition).collect();
    let first_step = |definition: usize| {
        let mut walk = Walk::new(rules);
        walk.term(&rules.definitions[definition].body);
        walk.find_map(|node| match node {
            Node::Expr(Expr {
                op: Op::Binary(Binary::Shift, _),
                span,
            })
            | Node::Set(Set {
                op: SetOp::Neighbours(_),
                span,
            }) => Some(*span),
            _ => None,
        })
    };
    let warning = |node: Node| {
        let step = first_step(
            node.definition()
                .filter(|called| in_play.contains(called))?,
        )?;
        let (Node::Expr(Expr { span, .. }) | Node::Set(Set { span, .. })) = node else {
            return None;
        };
        Some(
            Diagnostic::new(Code::PlainGrid, "this definition means one thing in a link, and another in play")
                .label(*span, "here it is worked out on the plain grid")
                .label(step, "in play, this follows links")
                .help("if play should ignore links here too, write `cell(c.x + d.x, c.y + d.y)` for `c + d`; otherwise give the link a definition of its own"),
        )
    };
    let in_link = |link: &Link| {
        let exprs = link.binders.filter.iter().chain([&link.target]);
        Walk::of_exprs(rules, exprs).find_map(warning)
    };
    rules.links.iter().filter_map(in_link).collect()
}

/// Variables that are given a piece as it is removed, and are compared with `none` to see if they have one.
fn kept_removed_pieces(rules: &Rules) -> Vec<Diagnostic> {
    let statements = || Walk::of_play(rules).filter_map(Node::statement);
    let is_same = |a: &Expr, b: &Expr| match (&a.op, &b.op) {
        (Op::Local(a), Op::Local(b)) | (Op::Single(a), Op::Single(b)) => a == b,
        _ => false,
    };
    let is_read =
        |expr: &Expr, variable| matches!(&expr.op, Op::Read(place) if place.variable == variable);
    let test_of = |variable: usize| {
        Walk::of_play(rules).find_map(|node| match node.op()? {
            Op::Equal(sides) => match (&sides[0].op, &sides[1].op) {
                (Op::Position(piece), Op::Literal(NONE)) if is_read(piece, variable) => {
                    Some(sides[0].span.to(sides[1].span))
                }
                _ => None,
            },
            _ => None,
        })
    };
    let mut warnings = Vec::new();
    // A kept piece is removed by the next statement, or was by the one before.
    for (first, second) in statements().zip(statements().skip(1)) {
        let ((Effect::Assign(place, kept), Effect::Remove(removed))
        | (Effect::Remove(removed), Effect::Assign(place, kept))) = (&first.effect, &second.effect)
        else {
            continue;
        };
        let is_kept = is_same(kept, removed) || is_read(removed, place.variable);
        if let Some(test) = test_of(place.variable).filter(|_| is_kept) {
            let name = &rules.variables[place.variable].name;
            let message = format!("{} equals `none` once its piece is removed", quoted(name));
            warnings.push(
                Diagnostic::new(Code::KeptRemoved, message)
                    .label(test, "this asks whether the piece is on the grid")
                    .label(removed.span, "taken off the grid here")
                    .help("keep a `flag holding` beside the variable, and test that"),
            );
        }
    }
    warnings
}

/// Whether two parts of a conjunction cannot both hold, by what they say of where something is.
pub fn are_at_odds(one: &Expr, other: &Expr) -> bool {
    let is_same = |a: &Expr, b: &Expr| match (&a.op, &b.op) {
        (Op::Single(a), Op::Single(b)) | (Op::Local(a), Op::Local(b)) => a == b,
        _ => false,
    };
    match (&one.op, &other.op) {
        (Op::PieceOn(a, first), Op::PieceOn(b, second))
        | (Op::CellOn(a, first), Op::CellOn(b, second)) => is_same(a, b) && first != second,
        (Op::PieceOn(piece, _), Op::Equal(sides)) => match (&sides[0].op, &sides[1].op) {
            (Op::Position(absent), Op::Literal(NONE)) => is_same(piece, absent),
            _ => false,
        },
        (Op::PieceOn(a, first), Op::Not(inner)) => {
            matches!(&inner.op, Op::PieceOn(b, second) if is_same(a, b) && first == second)
        }
        _ => false,
    }
}
