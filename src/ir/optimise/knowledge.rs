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
}

/// All the values of a program.
#[derive(Default)]
pub(super) struct Values {
    intervals: Vec<Interval>,
    named: FxHashMap<Expression, Value>,
    /// For a word that was made by changing some fixed bits of another: that other, and the bits.
    origins: FxHashMap<Value, (Value, i64)>,
}

/// What holds on every way to some place.
#[derive(Clone)]
pub(super) struct Knowledge {
    /// What each variable holds.
    pub held: Vec<Value>,
    /// The values that tests have narrowed, oldest first.
    facts: Vec<(Value, Interval)>,
}

impl Values {
    pub fn fresh(&mut self, interval: Interval) -> Value {
        self.intervals.push(interval);
        Value(self.intervals.len() as u32 - 1)
    }

    pub fn of(&mut self, mut expression: Expression, interval: Interval) -> Value {
        if let Expression::Extract([word, shift, mask]) = &mut expression
            && let Some(bits) = self.fixed_bits(*shift, *mask)
        {
            while let Some(&(earlier, _)) = self
                .origins
                .get(word)
                .filter(|(_, changed)| changed & bits == 0)
            {
                *word = earlier;
            }
        }
        if !self.named.contains_key(&expression) {
            let value = self.fresh(interval);
            self.named.insert(expression, value);
        }
        self.named[&expression]
    }

    pub fn constant(&mut self, number: i64) -> Value {
        self.of(Expression::Constant(number), Interval::new(number, number))
    }

    /// A word after `field` has been put in some of its bits.
    pub fn inserted(&mut self, [word, shift, mask]: [Value; 3], field: Value) -> Value {
        let changed = self.fresh(Interval::ALL);
        self.named
            .insert(Expression::Extract([changed, shift, mask]), field);
        if let Some(bits) = self.fixed_bits(shift, mask) {
            self.origins.insert(changed, (word, bits));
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
            facts: Vec::new(),
        }
    }

    pub fn interval(&self, value: Value, values: &Values) -> Interval {
        let fact = self.facts.iter().find(|&&(subject, _)| subject == value);
        fact.map_or(values.interval(value), |&(_, interval)| interval)
    }

    /// Keeps only what also holds on another way.
    pub fn merge(&mut self, other: &Self, values: &mut Values) {
        for variable in 0..self.held.len() {
            let (here, there) = (self.held[variable], other.held[variable]);
            if here != there {
                let hull = self
                    .interval(here, values)
                    .hull(other.interval(there, values));
                self.held[variable] = values.fresh(hull);
            }
        }
        self.facts.retain_mut(|(value, interval)| {
            *interval = interval.hull(other.interval(*value, values));
            *interval != values.interval(*value)
        });
    }

    pub fn decide(
        &self,
        comparison: Comparison,
        [left, right]: [Value; 2],
        values: &Values,
    ) -> Option<bool> {
        let (a, b) = (self.interval(left, values), self.interval(right, values));
        match comparison {
            Comparison::Equal if left == right || a == b && a.only().is_some() => Some(true),
            Comparison::Equal => (a.high < b.low || b.high < a.low).then_some(false),
            Comparison::Less if a.high < b.low => Some(true),
            Comparison::Less => (left == right || a.low >= b.high).then_some(false),
            negative => self
                .decide(negative.negated(), [left, right], values)
                .map(|holds| !holds),
        }
    }

    /// Takes in that a comparison holds, which could not be decided.
    pub fn assume(&mut self, comparison: Comparison, [left, right]: [Value; 2], values: &Values) {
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
