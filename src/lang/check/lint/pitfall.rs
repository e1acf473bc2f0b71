//! Warnings of rules that are legal, and that silently do something other than what they seem to say.

use super::identity;
use super::locals::Locals;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::Checker;
use crate::lang::check::resolve::names::Names;
use crate::lang::syntax::tree::{self, ExprKind};
use crate::model::rules::*;
use rustc_hash::FxHashSet;

pub fn find(rules: &Rules, names: &Names, locals: &Locals) -> Vec<Diagnostic> {
    let mut warnings = hooks_for_one_piece(rules, names, locals);
    warnings.extend(definitions_in_links(rules));
    warnings.extend(Walk::of_play(rules).filter_map(backward_range));
    warnings.extend(identity::symbols_never_kept(rules));
    warnings.extend(kept_removed_pieces(rules));
    warnings.extend(Walk::of_play(rules).filter_map(|node| {
        let Node::Expr(expr) = node else { return None };
        never_met(rules, expr)
            .or_else(|| identity::lost_symbol(rules, expr))
            .or_else(|| identity::symbol_of_no_tile(rules, expr))
            .or_else(|| identity::compared_with_itself(rules, expr))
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

/// A range such as `n - 1..0`, which is meant to count down and is empty.
fn backward_range(node: Node) -> Option<Diagnostic> {
    let Node::Set(Set {
        op: SetOp::Range(high, low),
        span,
    }) = node
    else {
        return None;
    };
    let count = match &high.op {
        Op::Binary(Binary::Subtract, sides) if matches!(sides[1].op, Op::Literal(_)) => &sides[0],
        _ => high,
    };
    let is_count = matches!(count.op, Op::Constant(_) | Op::Extent(_) | Op::Size(_));
    (is_count && matches!(low.op, Op::Literal(0 | 1))).then(|| {
        Diagnostic::new(Code::AlwaysFalse, "a range that runs backwards is empty")
            .label(*span, "this does not count down")
            .help("write `for k in 0..n { let i = n - k; … }`, or `sort i in 0..n: -i`")
    })
}

/// Inherited hooks that were written when there was one kind of piece, and fire for a kind added since.
fn hooks_for_one_piece(rules: &Rules, names: &Names, locals: &Locals) -> Vec<Diagnostic> {
    let is_stepped = |id: usize, kind: &Kind| {
        Walk::of_play(rules)
            .filter_map(Node::statement)
            .any(|statement| match &statement.effect {
                Effect::Step(piece, _) => locals
                    .kind_of(piece)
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
        let is_kept = kept.is_same_as(removed) || is_read(removed, place.variable);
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
