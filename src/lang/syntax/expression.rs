//! Builds expressions, giving the grammar's flat chains their precedence.

use super::declaration::clause;
use super::node::{Built, Node};
use super::tree::{
    Binders, Expr, ExprKind, Fold, Fragment, Many, Name, Operator, OverStates, Search, Verdict,
};
use super::{Rule, literal, too_deep};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use std::iter::Peekable;

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const NEGATE: u8 = 9;

pub(super) fn expr(node: Node) -> Built<Expr> {
    let node = node.deeper()?;
    limits::with_stack(|| climb(&node, &mut node.parts().peekable(), 0))
}

/// Every `expr` among the parts of `node`.
pub(super) fn exprs(node: &Node) -> Built<Vec<Expr>> {
    node.all(Rule::expr).map(expr).collect()
}

/// The first `expr` among the parts of `node`.
pub(super) fn inner(node: &Node) -> Built<Expr> {
    expr(node.get(Rule::expr)?)
}

pub(super) fn binders(node: &Node) -> Built<Binders> {
    let node = node.get(Rule::binders)?;
    if node.all(Rule::binder).count() > limits::CHAIN {
        return Err(too_deep(node.span()));
    }
    let bound = node
        .all(Rule::binder)
        .map(|binder| Ok((binder.name()?, inner(&binder)?)));
    Ok(Binders {
        bound: bound.collect::<Built<_>>()?,
        filter: node.find(Rule::expr).map(expr).transpose()?,
    })
}

/// Takes from `chain` the longest expression whose operators bind more tightly than `floor`.
fn climb<'a>(
    whole: &Node<'a>,
    chain: &mut Peekable<impl Iterator<Item = Node<'a>>>,
    floor: u8,
) -> Built<Expr> {
    let first = chain.next().ok_or_else(|| whole.unforeseen())?;
    let mut left = match first.rule() {
        rule @ (Rule::NOT | Rule::minus) => {
            let (strength, wrap): (_, fn(_) -> _) = if rule == Rule::NOT {
                (NOT, ExprKind::Not)
            } else {
                (NEGATE, ExprKind::Negate)
            };
            let operand = climb(&whole.clone().deeper()?, chain, strength)?;
            let span = first.span().to(operand.span);
            build(wrap(Box::new(operand)), span)?
        }
        _ => operand(first)?,
    };
    let mut compared = false;
    while let Some(sign) = chain.next_if(|sign| operator(sign).1 > floor) {
        let (operator, strength) = operator(&sign);
        if strength == COMPARISON && std::mem::replace(&mut compared, true) {
            let help = "write `a < b and b < c`, or `b in low..high`; to compare a count, bracket it: `(count c in crate: c on target) == 3`";
            let error = Diagnostic::new(Code::Habit, "comparisons cannot be chained");
            return Err(error.label(sign.span(), "a second comparison").help(help));
        }
        let right = climb(&whole.clone().deeper()?, chain, strength)?;
        let span = left.span.to(right.span);
        left = build(
            ExprKind::Binary(operator, Box::new(left), Box::new(right)),
            span,
        )?;
    }
    Ok(left)
}

fn operator(sign: &Node) -> (Operator, u8) {
    match (sign.rule(), sign.text()) {
        (Rule::OR, _) => (Operator::Or, 1),
        (Rule::AND, _) => (Operator::And, 2),
        (Rule::IN, _) => (Operator::In, COMPARISON),
        (Rule::not_in, _) => (Operator::NotIn, COMPARISON),
        (Rule::ON, _) => (Operator::On, COMPARISON),
        (Rule::not_on, _) => (Operator::NotOn, COMPARISON),
        (_, "==") => (Operator::Equal, COMPARISON),
        (_, "!=") => (Operator::Unequal, COMPARISON),
        (_, "<") => (Operator::Less, COMPARISON),
        (_, "<=") => (Operator::AtMost, COMPARISON),
        (_, ">") => (Operator::Greater, COMPARISON),
        (_, ">=") => (Operator::AtLeast, COMPARISON),
        (Rule::AT, _) => (Operator::At, 5),
        (_, "..") => (Operator::Range, 6),
        (_, "+") => (Operator::Add, 7),
        (_, "-") => (Operator::Subtract, 7),
        (_, "*") => (Operator::Multiply, 8),
        (_, "/") => (Operator::Divide, 8),
        _ => (Operator::Remainder, 8),
    }
}

pub(super) fn operand(node: Node) -> Built<Expr> {
    let mut parts = node.parts();
    let mut value = primary(&parts.next().ok_or_else(|| node.unforeseen())?)?;
    for suffix in parts {
        let (start, span) = (value.span, value.span.to(suffix.span()));
        let kind = match (suffix.rule(), &value.kind) {
            (Rule::member, _) => ExprKind::Member(Box::new(value), suffix.name()?),
            (Rule::indices, _) => ExprKind::Index(Box::new(value), exprs(&suffix)?),
            (_, ExprKind::Name(text)) => ExprKind::Call(
                Name {
                    text: text.clone(),
                    span: start,
                },
                exprs(&suffix)?,
            ),
            _ => {
                return Err(Diagnostic::new(Code::Habit, "only a name can be called")
                    .label(suffix.span(), "these brackets follow something else")
                    .help("there are no methods: write `f(a, b)` or `x in s`; an attribute such as `s.size` takes no brackets"));
            }
        };
        value = build(kind, span)?;
    }
    Ok(value)
}

pub(super) fn primary(node: &Node) -> Built<Expr> {
    let kind = match node.rule() {
        Rule::group => {
            return Ok(Expr {
                span: node.span(),
                ..inner(node)?
            });
        }
        Rule::list if node.has(Rule::states) => over_states(node, None)?,
        Rule::list if node.has(Rule::FOR) => {
            ExprKind::Map(Box::new(binders(node)?), Box::new(inner(node)?))
        }
        Rule::word_symbol => ExprKind::Word(node.text().trim_matches('\'').to_owned()),
        Rule::list => ExprKind::List(exprs(node)?),
        Rule::decimal => ExprKind::Decimal(literal::decimal(node)?),
        Rule::integer => ExprKind::Integer(literal::integer(node)?),
        Rule::symbol => ExprKind::Symbol(literal::character(node)?),
        Rule::template => ExprKind::Template(node.parts().map(fragment).collect::<Built<_>>()?),
        Rule::conditional => ExprKind::If(exprs(node)?.try_into().map_err(|_| node.unforeseen())?),
        Rule::selection => {
            let arm = |arm: Node| {
                let mut sides = exprs(&arm)?;
                let value = sides.pop().ok_or_else(|| arm.unforeseen())?;
                let pattern = match &sides[..] {
                    [first, .., last] => {
                        let span = first.span.to(last.span);
                        Some(build(ExprKind::List(sides), span)?)
                    }
                    _ => sides.pop(),
                };
                Ok((pattern, value))
            };
            ExprKind::Match(
                Box::new(inner(node)?),
                node.all(Rule::arm).map(arm).collect::<Built<_>>()?,
            )
        }
        Rule::fold => {
            let fold = match node.parts().next().map(|word| word.rule()) {
                Some(Rule::ALL) => Fold::All,
                Some(Rule::ANY_OF) => Fold::Any,
                Some(Rule::COUNT) => Fold::Count,
                Some(Rule::SUM) => Fold::Sum,
                Some(Rule::MIN) => Fold::Min,
                Some(Rule::MAX) => Fold::Max,
                _ => Fold::First,
            };
            if node.has(Rule::states) {
                over_states(node, Some(fold))?
            } else {
                ExprKind::Fold(fold, Box::new(binders(node)?), Box::new(inner(node)?))
            }
        }
        Rule::sorting => ExprKind::Sort(Box::new(binders(node)?), Box::new(inner(node)?)),
        Rule::reach | Rule::steps => ExprKind::Search(Box::new(search(node)?)),
        Rule::TRUE => ExprKind::Bool(true),
        Rule::FALSE => ExprKind::Bool(false),
        Rule::NONE => ExprKind::None,
        _ => ExprKind::Name(node.text().to_owned()),
    };
    build(kind, node.span())
}

fn over_states(node: &Node, fold: Option<Fold>) -> Built<ExprKind> {
    let states = node.get(Rule::states)?;
    let mut parts = exprs(&states)?;
    let filter = parts.pop_if(|_| states.has(Rule::WHERE));
    Ok(ExprKind::OverStates(Box::new(OverStates {
        fold,
        many: match parts.pop() {
            Some(cost) => Many::StatesWithin(cost),
            None if states.has(Rule::BEST) => Many::BestStates,
            None if states.has(Rule::SOLVED) => Many::Levels(Some(Verdict::Solved)),
            None => Many::Levels(states.has(Rule::UNSOLVABLE).then_some(Verdict::Unsolvable)),
        },
        filter,
        body: inner(node)?,
    })))
}

fn search(node: &Node) -> Built<Search> {
    let name = node.find(Rule::name).map(|name| name.word());
    if let (None, Some(part)) = (&name, node.find(Rule::onward).or(node.find(Rule::entering))) {
        let error = Diagnostic::new(Code::Syntax, "this needs a name for each step")
            .label(part.span(), "it has nothing to refer to");
        return Err(error.help(
            "put one before `from`, as in `steps c from player to exit where c not on lava`",
        ));
    }
    Ok(Search {
        name,
        starts: inner(node)?,
        targets: node.all(Rule::expr).nth(1).map(expr).transpose()?,
        next: clause(node, Rule::onward)?,
        filter: clause(node, Rule::entering)?,
        otherwise: clause(node, Rule::otherwise)?,
    })
}

fn fragment(node: Node) -> Built<Fragment> {
    Ok(match node.rule() {
        Rule::hole => {
            let filter = |part: Node| {
                Ok((
                    part.name()?,
                    part.find(Rule::integer)
                        .as_ref()
                        .map(literal::integer)
                        .transpose()?,
                ))
            };
            Fragment::Hole(
                inner(&node)?,
                node.all(Rule::filter).map(filter).collect::<Built<_>>()?,
            )
        }
        _ => Fragment::Wording(literal::unescape(&node, node.text())?),
    })
}

/// Makes a node, unless its tree would be too tall to walk or to drop.
fn build(kind: ExprKind, span: Span) -> Built<Expr> {
    fn tallest<'a>(children: impl IntoIterator<Item = &'a Expr>) -> usize {
        children
            .into_iter()
            .map(|child| child.height)
            .max()
            .unwrap_or(0)
    }
    let below = match &kind {
        ExprKind::Not(only) | ExprKind::Negate(only) | ExprKind::Member(only, _) => only.height,
        ExprKind::Binary(_, left, right) => left.height.max(right.height),
        ExprKind::List(items) | ExprKind::Call(_, items) => tallest(items),
        ExprKind::Index(array, indices) => array.height.max(tallest(indices)),
        ExprKind::If(parts) => tallest(parts.iter()),
        ExprKind::Match(subject, arms) => subject.height.max(tallest(
            arms.iter()
                .flat_map(|(pattern, value)| pattern.iter().chain([value])),
        )),
        ExprKind::Fold(_, binders, body)
        | ExprKind::Map(binders, body)
        | ExprKind::Sort(binders, body) => {
            let sets = binders.bound.iter().map(|(_, set)| set);
            binders.bound.len() + tallest(sets.chain(&binders.filter).chain([&**body]))
        }
        ExprKind::OverStates(over) => {
            let cost = match &over.many {
                Many::StatesWithin(cost) => cost.height,
                _ => 0,
            };
            1 + cost.max(tallest(over.filter.iter().chain([&over.body])))
        }
        ExprKind::Search(search) => {
            let optional = [
                &search.targets,
                &search.next,
                &search.filter,
                &search.otherwise,
            ];
            1 + tallest(optional.into_iter().flatten().chain([&search.starts]))
        }
        ExprKind::Template(fragments) => {
            let height = |fragment: &Fragment| match fragment {
                Fragment::Hole(value, filters) => value.height + filters.len(),
                Fragment::Wording(_) => 0,
            };
            fragments.iter().map(height).max().unwrap_or(0)
        }
        _ => 0,
    };
    if below >= limits::DEPTH {
        Err(too_deep(span))
    } else {
        Ok(Expr {
            kind,
            span,
            height: below + 1,
        })
    }
}
