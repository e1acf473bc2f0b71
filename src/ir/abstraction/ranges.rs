//! The least and the most that an expression of the rules can be, given the guards that have held.

use crate::model::rules::{
    Binary, Binders, Expr, Fold, Move, Node, Op, Set, SetOp, Term, Unary, Value, Walk,
};
use crate::reference::{Domain, Instance, Machine};
use rustc_hash::FxHashMap;

/// It is wider than any value, so that sums and products of its ends do not overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub low: i128,
    pub high: i128,
}

/// That `lesser + gap` is at most `greater`.
#[derive(Clone, Copy)]
struct Fact<'r> {
    lesser: &'r Expr,
    greater: &'r Expr,
    gap: i128,
}

#[derive(Clone)]
pub(super) struct Ranges<'r> {
    instance: &'r Instance,
    facts: Vec<Fact<'r>>,
    locals: FxHashMap<usize, Range>,
}

impl Range {
    pub const ANY: Self = Self {
        low: Value::MIN as i128,
        high: Value::MAX as i128,
    };

    fn of(values: impl IntoIterator<Item = i128>) -> Self {
        let each = values.into_iter().map(|value| Self {
            low: value,
            high: value,
        });
        each.reduce(Self::join).unwrap_or(Self::ANY)
    }

    pub fn of_domain(domain: &Domain) -> Self {
        match domain {
            &Domain::Range(first, count) => {
                Self::of([first.into(), i128::from(first) + i128::from(count) - 1])
            }
            Domain::List(values, _) => Self::of(values.iter().map(|&value| value.into())),
            Domain::Places(_) => Self::ANY,
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// A result outside the values is an error, and so is no result.
    fn combine(self, other: Self, function: fn(i128, i128) -> i128) -> Self {
        let ends = [self.low, self.high].map(|a| [other.low, other.high].map(|b| function(a, b)));
        Self::of(
            ends.concat()
                .into_iter()
                .map(|end| end.clamp(Self::ANY.low, Self::ANY.high)),
        )
    }
}

impl<'r> Ranges<'r> {
    pub fn new(instance: &'r Instance) -> Self {
        Self {
            instance,
            facts: Vec::new(),
            locals: FxHashMap::default(),
        }
    }

    /// Takes it that a condition has had a truth value.
    pub fn assume(&mut self, condition: &'r Expr, holds: bool) {
        let mut add = |lesser, greater, is_strict: bool| {
            self.facts.push(Fact {
                lesser,
                greater,
                gap: is_strict.into(),
            })
        };
        match (&condition.op, holds) {
            (Op::Binary(order @ (Binary::Less | Binary::AtMost), sides), true) => {
                add(&sides[0], &sides[1], *order == Binary::Less)
            }
            (Op::Binary(order @ (Binary::Less | Binary::AtMost), sides), false) => {
                add(&sides[1], &sides[0], *order == Binary::AtMost)
            }
            (Op::Not(operand), _) => self.assume(operand, !holds),
            (Op::And(sides), true) | (Op::Or(sides), false) => {
                sides.iter().for_each(|side| self.assume(side, holds))
            }
            _ => {}
        }
    }

    /// Drops the facts that have a part for which `has_changed` holds.
    pub fn forget(&mut self, has_changed: impl Fn(Node) -> bool) {
        let rules = &*self.instance.rules;
        self.facts
            .retain(|fact| !Walk::of_exprs(rules, [fact.lesser, fact.greater]).any(&has_changed));
    }

    /// The local must keep one value while this lasts.
    pub fn bind(&mut self, local: usize, range: Range) {
        self.locals.insert(local, range);
    }

    pub fn bind_parameters(&mut self, rule: &Move) {
        for parameter in &rule.parameters {
            if self.instance.rules.assignments_to(parameter.local) == 0 {
                self.bind(parameter.local, self.of_members(&parameter.domain));
            }
        }
    }

    pub fn of(&self, expr: &Expr) -> Range {
        let mut range = self.by_form(expr);
        for fact in &self.facts {
            if fact.lesser.is_same_as(expr) {
                range.high = range
                    .high
                    .min(self.without_facts(fact.greater).high - fact.gap);
            } else if fact.greater.is_same_as(expr) {
                range.low = range
                    .low
                    .max(self.without_facts(fact.lesser).low + fact.gap);
            } else if let Op::Binary(Binary::Subtract, sides) = &expr.op
                && fact.greater.is_same_as(&sides[0])
                && fact.lesser.is_same_as(&sides[1])
            {
                range.low = range.low.max(fact.gap);
            }
        }
        range
    }

    fn without_facts(&self, expr: &Expr) -> Range {
        let facts = Vec::new();
        Self {
            facts,
            ..self.clone()
        }
        .of(expr)
    }

    fn by_form(&self, expr: &Expr) -> Range {
        let instance = self.instance;
        match &expr.op {
            &Op::Literal(value) => Range::of([value.into()]),
            Op::Constant(id) => self.of_constant(*id),
            Op::Local(local) => self.locals.get(local).copied().unwrap_or(Range::ANY),
            Op::Read(place) => {
                let domains =
                    instance.domains[instance.arrays[place.variable].slots.clone()].iter();
                domains
                    .map(|domain| Range::of_domain(domain))
                    .reduce(Range::join)
                    .unwrap_or(Range::ANY)
            }
            Op::Entry(lookup) => Range::of(
                instance.tables[lookup.table]
                    .values
                    .iter()
                    .map(|&value| value.into()),
            ),
            Op::Nth(set, _) => self.of_members(set),
            Op::Fold(Fold::Sum, binders, term) if let Some(range) = self.of_sum(binders, term) => {
                range
            }
            Op::Size(_)
            | Op::Fold(Fold::Count, ..)
            | Op::Unary(Unary::Abs | Unary::BitCount, _)
            | Op::Binary(Binary::Distance, _) => Range {
                low: 0,
                ..Range::ANY
            },
            Op::Unary(Unary::Negate, operand) => {
                Range::of([0]).combine(self.of(operand), |a, b| a - b)
            }
            Op::Binary(function, sides) => {
                let combine = |function| self.of(&sides[0]).combine(self.of(&sides[1]), function);
                match function {
                    Binary::Add => combine(|a, b| a + b),
                    Binary::Subtract => combine(|a, b| a - b),
                    Binary::Multiply => combine(|a, b| a * b),
                    Binary::Min => combine(i128::min),
                    Binary::Max => combine(i128::max),
                    Binary::Divide if self.of(&sides[1]).low > 0 => combine(i128::div_euclid),
                    _ => Range::ANY,
                }
            }
            Op::Select(select) => {
                let results = select
                    .arms
                    .iter()
                    .map(|(_, result)| result)
                    .chain(&select.otherwise);
                results
                    .map(|result| self.of(result))
                    .reduce(Range::join)
                    .unwrap_or(Range::ANY)
            }
            Op::Call(call)
                if let Term::Value(body, _) = &instance.rules.definitions[call.callee].body =>
            {
                Self::new(instance).of(body)
            }
            _ => Range::ANY,
        }
    }

    /// A sum over some of the members that a set variable can have, of a term that does not depend on the state.
    fn of_sum(&self, binders: &Binders, term: &Expr) -> Option<Range> {
        let [
            (
                local,
                Set {
                    op: SetOp::Variable(variable),
                    ..
                },
            ),
        ] = binders.bound[..]
        else {
            return None;
        };
        let is_fixed = |node| match node {
            Node::Expr(expr) => match expr.op {
                Op::Local(read) => read == local,
                Op::Unary(function, _) => matches!(
                    function,
                    Unary::Number | Unary::CellSymbol | Unary::Coordinate(_) | Unary::ToDecimal
                ),
                Op::Literal(_) | Op::Constant(_) | Op::Entry(_) | Op::Nth(..) | Op::Binary(..) => {
                    true
                }
                _ => false,
            },
            Node::Set(set) => matches!(set.op, SetOp::Constant(_)),
            Node::Statement(_) => false,
        };
        Walk::of_exprs(&self.instance.rules, [term])
            .all(is_fixed)
            .then_some(())?;
        let mut machine = Machine::new(self.instance);
        machine.load(&self.instance.start);
        self.instance.arrays[variable].axes[0]
            .values()
            .try_fold(Range::of([0]), |sum, member| {
                machine.bind(local, member);
                Some(sum.combine(
                    Range::of([0, machine.evaluate(term).ok()?.into()]),
                    |a, b| a + b,
                ))
            })
    }

    fn of_members(&self, set: &Set) -> Range {
        match &set.op {
            SetOp::One(member) => self.of(member),
            SetOp::Range(first, last) => Range {
                low: self.of(first).low,
                high: self.of(last).high,
            },
            SetOp::Join(parts) => parts
                .iter()
                .map(|part| self.of_members(part))
                .reduce(Range::join)
                .unwrap_or(Range::ANY),
            SetOp::Constant(id) => self.of_constant(*id),
            SetOp::Call(call)
                if let Term::Set(body, _) = &self.instance.rules.definitions[call.callee].body =>
            {
                Self::new(self.instance).of_members(body)
            }
            _ => Range::ANY,
        }
    }

    fn of_constant(&self, id: usize) -> Range {
        let values = self.instance.level.constants[id]
            .iter()
            .flat_map(|datum| datum.values());
        Range::of(values.map(|&value| value.into()))
    }
}
