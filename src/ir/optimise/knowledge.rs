//! Value numbering: what is known of the registers at one place in a program.

use crate::ir::program::Comparison;
use crate::ir::table::TableId;
use crate::ir::{Function, Interval};
use rustc_hash::FxHashMap;

/// The most recent outcomes of tests that are remembered.
const MOST_FACTS: usize = 24;

/// Two registers that have the same one of these hold the same number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Value(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Expression {
    Constant(i64),
    Compute(Function, Value, Value),
    Lookup(TableId, Value),
    /// A word, a shift and a mask.
    Extract([Value; 3]),
    /// Some [contents](Knowledge::preset) of the preset array, and an index.
    Load(Value, Value),
}

/// All the values of a program.
#[derive(Default)]
pub(super) struct Values {
    intervals: Vec<Interval>,
    named: FxHashMap<Expression, Value>,
    origins: FxHashMap<Value, Origin>,
    /// For a value that says whether a comparison holds: that comparison.
    tests: FxHashMap<Value, Test>,
}

/// How a word was made by changing some fixed bits of another.
#[derive(Clone, Copy)]
struct Origin {
    word: Value,
    changed: i64,
    /// Whether those bits were set or cleared, if all had the same done to them.
    are_set: Option<bool>,
}

/// A comparison, and its two sides.
pub(super) type Test = (Comparison, [Value; 2]);

/// What holds on every way to some place.
#[derive(Clone)]
pub(super) struct Knowledge {
    /// What each variable holds.
    pub held: Vec<Value>,
    /// Stands for all that the program's preset array holds.
    pub preset: Value,
    /// The values that tests have narrowed, oldest first.
    facts: Vec<(Value, Interval)>,
}

impl Values {
    pub fn fresh(&mut self, interval: Interval) -> Value {
        self.intervals.push(interval);
        Value(self.intervals.len() as u32 - 1)
    }

    pub fn of(&mut self, expression: Expression, interval: Interval) -> Value {
        if !self.named.contains_key(&expression) {
            let value = self.fresh(interval);
            self.named.insert(expression, value);
        }
        self.named[&expression]
    }

    pub fn constant(&mut self, number: i64) -> Value {
        self.of(Expression::Constant(number), Interval::new(number, number))
    }

    /// A primitive function of two values.
    pub fn computed(&mut self, function: Function, [a, b]: [Value; 2], values: Interval) -> Value {
        let value = self.of(Expression::Compute(function, a, b), values);
        if let Some(comparison) = Comparison::of(function) {
            self.tests.insert(value, (comparison, [a, b]));
        } else if let (Function::Or | Function::And, Some(bits)) =
            (function, self.interval(b).only())
        {
            let are_set = function == Function::Or;
            let origin = Origin {
                word: a,
                changed: if are_set { bits } else { !bits },
                are_set: Some(are_set),
            };
            self.origins.insert(value, origin);
        }
        value
    }

    /// Some bits of a word. Changes to its other bits make no difference.
    pub fn extracted(&mut self, [mut word, shift, mask]: [Value; 3]) -> Value {
        let masks = self.interval(mask);
        while let (Some(bits), Some(&origin)) =
            (self.fixed_bits(shift, mask), self.origins.get(&word))
        {
            match origin.are_set {
                _ if origin.changed & bits == 0 => word = origin.word,
                Some(are_set) if origin.changed & bits == bits => {
                    return self.constant(if are_set { masks.low } else { 0 });
                }
                _ => break,
            }
        }
        let interval = match masks.low {
            0.. => Interval::new(0, masks.high),
            _ => Interval::ALL,
        };
        self.of(Expression::Extract([word, shift, mask]), interval)
    }

    /// A test, and then each that it comes to because it only asks whether that one holds.
    pub fn same_tests(&self, test: Test) -> impl Iterator<Item = Test> {
        std::iter::successors(Some(test), |&(outer, [truth, other])| {
            let &(inner, sides) = self.tests.get(&truth)?;
            match (outer, self.interval(other).only()?) {
                (Comparison::Unequal, 0) | (Comparison::Equal, 1) => Some((inner, sides)),
                (Comparison::Equal, 0) | (Comparison::Unequal, 1) => Some((inner.negated(), sides)),
                _ => None,
            }
        })
    }

    /// A word after `field` has been put in some of its bits.
    pub fn inserted(&mut self, [word, shift, mask]: [Value; 3], field: Value) -> Value {
        let changed = self.fresh(Interval::ALL);
        self.named
            .insert(Expression::Extract([changed, shift, mask]), field);
        if let Some(bits) = self.fixed_bits(shift, mask) {
            let origin = Origin {
                word,
                changed: bits,
                are_set: None,
            };
            self.origins.insert(changed, origin);
        }
        changed
    }

    fn fixed_bits(&self, shift: Value, mask: Value) -> Option<i64> {
        let [shift, mask] = [shift, mask].map(|value| self.interval(value).only());
        Some(mask?.wrapping_shl(shift? as u32))
    }

    /// What a value can be at any place.
    pub fn interval(&self, value: Value) -> Interval {
        self.intervals[value.0 as usize]
    }
}

impl Knowledge {
    pub fn nothing(variables: usize, values: &mut Values) -> Self {
        Self {
            held: (0..variables)
                .map(|_| values.fresh(Interval::ALL))
                .collect(),
            preset: values.fresh(Interval::ALL),
            facts: Vec::new(),
        }
    }

    pub fn interval(&self, value: Value, values: &Values) -> Interval {
        let fact = self.facts.iter().find(|&&(subject, _)| subject == value);
        fact.map_or(values.interval(value), |&(_, interval)| interval)
    }

    /// Whether `cleared` was made by clearing a field of `word`, which is known to be 0 here anyway.
    fn is_cleared_to(&self, word: Value, cleared: Value, values: &mut Values) -> bool {
        let Some(&Origin {
            word: source,
            changed,
            are_set: Some(false),
        }) = values.origins.get(&cleared)
        else {
            return false;
        };
        source == word && changed != 0 && {
            let shift = changed.trailing_zeros();
            let [shift, mask] = [shift.into(), (changed as u64 >> shift) as i64]
                .map(|number| values.constant(number));
            let field = values.extracted([word, shift, mask]);
            self.interval(field, values).only() == Some(0)
        }
    }

    /// Keeps only what also holds on another way.
    pub fn merge(&mut self, other: &Self, values: &mut Values) {
        for variable in 0..self.held.len() {
            let (here, there) = (self.held[variable], other.held[variable]);
            if here != there && !other.is_cleared_to(there, here, values) {
                let hull = self
                    .interval(here, values)
                    .hull(other.interval(there, values));
                self.held[variable] = values.fresh(hull);
            }
        }
        if self.preset != other.preset {
            self.preset = values.fresh(Interval::ALL);
        }
        self.facts.retain_mut(|(value, interval)| {
            *interval = interval.hull(other.interval(*value, values));
            *interval != values.interval(*value)
        });
    }

    pub fn decide(
        &self,
        comparison: Comparison,
        sides: [Value; 2],
        values: &Values,
    ) -> Option<bool> {
        let mut tests = values.same_tests((comparison, sides));
        tests.find_map(|test| self.decide_by_intervals(test, values))
    }

    fn decide_by_intervals(
        &self,
        (comparison, [left, right]): Test,
        values: &Values,
    ) -> Option<bool> {
        let (a, b) = (self.interval(left, values), self.interval(right, values));
        match comparison {
            Comparison::Equal if left == right || a == b && a.only().is_some() => Some(true),
            Comparison::Equal => (a.high < b.low || b.high < a.low).then_some(false),
            Comparison::Less if a.high < b.low => Some(true),
            Comparison::Less => (left == right || a.low >= b.high).then_some(false),
            negative => self
                .decide_by_intervals((negative.negated(), [left, right]), values)
                .map(|holds| !holds),
        }
    }

    /// Takes in that a comparison holds, which could not be decided.
    pub fn assume(&mut self, comparison: Comparison, sides: [Value; 2], values: &Values) {
        for test in values.same_tests((comparison, sides)) {
            if self.decide_by_intervals(test, values).is_none() {
                self.narrow(test, values);
            }
        }
    }

    fn narrow(&mut self, (comparison, [left, right]): Test, values: &Values) {
        let (a, b) = (self.interval(left, values), self.interval(right, values));
        let apart_from = |interval: Interval, other: Interval| match other.only() {
            Some(end) if end == interval.low => Interval::new(end + 1, interval.high),
            Some(end) if end == interval.high => Interval::new(interval.low, end - 1),
            _ => interval,
        };
        let at_most =
            |interval: Interval, high: i64| Interval::new(interval.low, interval.high.min(high));
        let at_least =
            |interval: Interval, low: i64| Interval::new(interval.low.max(low), interval.high);
        let narrowed = match comparison {
            Comparison::Equal => [a.within(b); 2],
            Comparison::Unequal => [apart_from(a, b), apart_from(b, a)],
            Comparison::Less => [at_most(a, b.high - 1), at_least(b, a.low + 1)],
            Comparison::AtLeast => [at_least(a, b.low), at_most(b, a.high)],
        };
        for (value, old, new) in [(left, a, narrowed[0]), (right, b, narrowed[1])] {
            if new != old {
                self.facts.retain(|&(subject, _)| subject != value);
                self.facts
                    .drain(..self.facts.len().saturating_sub(MOST_FACTS));
                self.facts.push((value, new));
            }
        }
    }
}
