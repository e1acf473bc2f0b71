//! Warnings of loops that look as if they acted on all their members at once, and do not.

use super::locals::{self, Locals};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::rules::*;

const LIST_FIRST: &str =
    "choose them all first, with a list: `for x in [x for x in … where …] { … }`";

/// Each `for` whose later turns test what its earlier turns have changed.
pub fn find(rules: &Rules, locals: &Locals) -> Vec<Diagnostic> {
    let held = locals::held(rules);
    // A loop that is repeated until nothing changes is meant to see its own changes.
    let repeated = locals::inside(rules, |effect| {
        matches!(effect, Effect::Settle(_) | Effect::While(..))
    });
    let warning = |statement: &Statement| {
        let Effect::For(binders, body) = &statement.effect else {
            return None;
        };
        let is_held = held.contains(&statement.span);
        let looks_simultaneous = is_held
            || !repeated.contains(&statement.span)
                && binders
                    .bound
                    .iter()
                    .all(|(_, set)| has_no_chosen_order(set));
        looks_simultaneous.then(|| {
            Loop {
                rules,
                locals,
                binders,
                is_held,
            }
            .warning(body)
        })?
    };
    Walk::of_play(rules)
        .filter_map(Node::statement)
        .filter_map(warning)
        .collect()
}

/// Whether a set is cells or pieces in the order that they happen to have.
fn has_no_chosen_order(set: &Set) -> bool {
    match &set.op {
        SetOp::Cells | SetOp::Tile(_) | SetOp::Pieces(_) | SetOp::Variable(_) => true,
        SetOp::Map(binders, _) => binders
            .bound
            .iter()
            .all(|(_, set)| has_no_chosen_order(set)),
        _ => false,
    }
}

struct Loop<'r> {
    rules: &'r Rules,
    locals: &'r Locals<'r>,
    binders: &'r Binders,
    /// Whether it is inside `together`.
    is_held: bool,
}

impl Loop<'_> {
    fn warning(&self, body: &Block) -> Option<Diagnostic> {
        let mut guarded = Vec::new();
        guard(
            body,
            &mut self.binders.filter.iter().collect(),
            &mut guarded,
        );
        guarded.into_iter().find_map(|(tests, change)| {
            if let Some(test) = tests.iter().find(|test| self.disturbs(change, test)) {
                return Some(self.report(change.span, test.span, LIST_FIRST));
            }
            let Effect::Assign(_, value) = &change.effect else {
                return None;
            };
            let help = "put the loop inside `together { … }`, where each `=` sees the old values";
            self.disturbs(change, value)
                .then(|| self.report(change.span, value.span, help))
        })
    }

    fn report(&self, change: Span, reading: Span, help: &str) -> Diagnostic {
        let (message, help) = match self.is_held {
            true => (
                "`together` does not hold this back, so later turns of the loop see it",
                help.into(),
            ),
            false => (
                "later turns of the loop see this change, so its order matters",
                format!(
                    "{help}; if they are meant to, give the order with `sort`, or repeat the loop with `settle`"
                ),
            ),
        };
        Diagnostic::new(Code::NotTogether, message)
            .label(change, "this happens at once")
            .label(reading, "and this is worked out again after it")
            .help(help)
    }

    /// Whether `change`, made for one member, can alter what `test` gives for another.
    fn disturbs(&self, change: &Statement, test: &Expr) -> bool {
        let tested = || Walk::of_exprs(self.rules, [test]);
        // A test of how many there are is a limit, and has to see each change.
        let counts = |node: Node| matches!(node.op(), Some(Op::Size(set)) if matches!(set.op, SetOp::Pieces(_) | SetOp::Variable(_)));
        if !self.is_held && tested().any(counts) {
            return false;
        }
        match &change.effect {
            Effect::Remove(piece) if self.is_binder(self.locals.meaning(piece)) => {
                tested().any(|node| self.looks_for(node, self.locals.kind_of(piece)))
            }
            Effect::Assign(..) if self.is_held => false,
            Effect::Assign(place, value) | Effect::Update(place, value)
                if place.indices.iter().any(|index| self.follows_binder(index)) =>
            {
                let is_elsewhere = |(read, written)| !self.is_same_in(test, read, written);
                tested()
                    .filter_map(|node| self.element_read(node, place.variable, value))
                    .any(|indices| indices.iter().zip(&place.indices).any(is_elsewhere))
            }
            _ => false,
        }
    }

    fn is_binder(&self, expr: &Expr) -> bool {
        matches!(expr.op, Op::Local(local) if self.binders.bound.iter().any(|(bound, _)| *bound == local))
    }

    fn follows_binder(&self, index: &Expr) -> bool {
        Walk::of_exprs(self.rules, [self.locals.meaning(index)])
            .any(|node| matches!(node, Node::Expr(expr) if self.is_binder(expr)))
    }

    /// Whether a node can tell if some piece of a kind, or of any kind, is on the grid.
    fn looks_for(&self, node: Node, kind: Option<usize>) -> bool {
        match node {
            Node::Expr(Expr {
                op: Op::KindAt(other, _),
                ..
            })
            | Node::Set(Set {
                op: SetOp::Pieces(other),
                ..
            }) => kind.is_none() || other.is_none() || *other == kind,
            _ => {
                matches!(node.op(), Some(Op::Unary(Unary::Free, _)))
                    && kind.is_none_or(|kind| self.rules.kinds[kind].solid)
            }
        }
    }

    /// The indices of the element of `variable` that a node reads, if writing `value` can change what it finds.
    fn element_read<'n>(
        &self,
        node: Node<'n>,
        variable: usize,
        value: &Expr,
    ) -> Option<&'n [Expr]> {
        let is_terrain = self.rules.terrain == Some(variable);
        match node.op()? {
            Op::Read(read) if read.variable == variable && !is_terrain => Some(&read.indices),
            Op::Member(member, set) => match (&member.op, &set.op, &value.op) {
                (_, SetOp::Variable(id), _) if *id == variable => {
                    Some(std::slice::from_ref(member))
                }
                (Op::Read(read), _, &Op::Literal(new))
                    if is_terrain && read.variable == variable =>
                {
                    let is_touched = |tile: Value| {
                        tile == new
                            || self.rules.tiles[tile as usize]
                                .phases
                                .contains(&(new as usize))
                    };
                    let mut tiles = Walk::of_set(self.rules, set).filter_map(Node::op);
                    tiles
                        .any(|op| matches!(*op, Op::Literal(tile) if is_touched(tile)))
                        .then_some(&read.indices)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether the index `read`, somewhere in `test`, is always `written`. A parameter of a `def`
    /// stands for each argument that `test` gives it.
    fn is_same_in(&self, test: &Expr, read: &Expr, written: &Expr) -> bool {
        let (read, written) = (self.locals.meaning(read), self.locals.meaning(written));
        let argument = |node: Node<'_>| -> Option<bool> {
            let (Op::Call(call), Op::Local(local)) = (node.op()?, &read.op) else {
                return None;
            };
            let parameters = &self.rules.definitions[call.callee].parameters;
            let place = parameters.iter().position(|parameter| parameter == local)?;
            Some(self.is_same_in(test, &call.arguments[place], written))
        };
        let arguments = || Walk::of_exprs(self.rules, [test]).filter_map(argument);
        read.is_same_as(written) || arguments().reduce(|a, b| a && b).unwrap_or(false)
    }
}

/// Lists each statement of a loop's body with the conditions that it runs under.
fn guard<'r>(
    block: &'r Block,
    tests: &mut Vec<&'r Expr>,
    guarded: &mut Vec<(Vec<&'r Expr>, &'r Statement)>,
) {
    for statement in block {
        let Effect::If(arms, otherwise) = &statement.effect else {
            guarded.push((tests.clone(), statement));
            continue;
        };
        let outer = tests.len();
        for (test, arm) in arms {
            tests.push(test);
            guard(arm, tests, guarded);
        }
        guard(otherwise, tests, guarded);
        tests.truncate(outer);
    }
}
