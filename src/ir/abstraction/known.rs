//! What is known of a number when most of the state is not.

use crate::ir::Interval;
use crate::ir::program::Comparison;

/// A number lies from `low` to `high`, and is not between 0 and `least_positive`.
///
/// That gap keeps "no piece, or one of these" from taking in the pieces with lower numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Known {
    pub low: i64,
    pub high: i64,
    least_positive: i64,
}

impl From<Interval> for Known {
    fn from(Interval { low, high }: Interval) -> Self {
        Self::between(low, high)
    }
}

impl Known {
    pub const ANYTHING: Self = Self::between(i64::MIN, i64::MAX);

    pub const fn between(low: i64, high: i64) -> Self {
        let least_positive = match (low, high) {
            (1.., _) => low,
            (_, 1..) => 1,
            _ => i64::MAX,
        };
        Self {
            low,
            high,
            least_positive,
        }
    }

    pub const fn exactly(number: i64) -> Self {
        Self::between(number, number)
    }

    pub fn interval(self) -> Interval {
        Interval::new(self.low, self.high)
    }

    pub fn number(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// What is known of a number that is one or the other.
    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            least_positive: self.least_positive.min(other.least_positive),
        }
    }

    /// The same, but a bound that `later` passes is given up, so that a loop comes to rest.
    pub fn widen(self, later: Self) -> Self {
        let joined = self.join(later);
        let kept = |old, new, otherwise| if old == new { old } else { otherwise };
        Self {
            low: kept(self.low, joined.low, i64::MIN),
            high: kept(self.high, joined.high, i64::MAX),
            least_positive: kept(self.least_positive, joined.least_positive, 1)
                .min(joined.high.max(1)),
        }
    }

    /// What is left if the number also lies from `low` to `high`.
    pub fn within(self, low: i64, high: i64) -> Option<Self> {
        let low = match self.low.max(low) {
            low @ 1.. => low.max(self.least_positive),
            low => low,
        };
        let high = self.high.min(high);
        let narrowed = Self::between(low, high);
        (low <= high).then_some(Self {
            least_positive: narrowed.least_positive.max(self.least_positive),
            ..narrowed
        })
    }

    /// What is left of two numbers if a comparison holds between them. Nothing if it cannot.
    pub fn given(self, comparison: Comparison, other: Self) -> Option<[Self; 2]> {
        Some(match comparison {
            Comparison::Equal => [
                self.within(other.low, other.high)?,
                other.within(self.low, self.high)?,
            ],
            Comparison::Unequal => [self.without(other)?, other.without(self)?],
            Comparison::Less => [
                self.within(i64::MIN, other.high.checked_sub(1)?)?,
                other.within(self.low.checked_add(1)?, i64::MAX)?,
            ],
            Comparison::AtLeast => [
                self.within(other.low, i64::MAX)?,
                other.within(i64::MIN, self.high)?,
            ],
        })
    }

    fn without(self, other: Self) -> Option<Self> {
        match other.number() {
            Some(number) if number == self.low => self.within(number.checked_add(1)?, i64::MAX),
            Some(number) if number == self.high => self.within(i64::MIN, number.checked_sub(1)?),
            _ => Some(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(known: Known, number: i64) -> bool {
        (known.low..=known.high).contains(&number) && !(1..known.least_positive).contains(&number)
    }

    #[test]
    fn no_comparison_loses_a_pair_that_it_holds_for() {
        let pairs = (-2..=4).flat_map(|a| (-2..=4).map(move |b| [a, b]));
        let known = |[a, b]: [i64; 2]| Known::exactly(a).join(Known::exactly(b));
        for (left, right) in pairs
            .clone()
            .flat_map(|a| pairs.clone().map(move |b| (a, b)))
        {
            let (a, b) = (left[0], right[0]);
            assert!(
                left.iter()
                    .all(|&number| admits(known(left).widen(known(right)), number))
            );
            let equality = [Comparison::Unequal, Comparison::Equal][usize::from(a == b)];
            let order = [Comparison::AtLeast, Comparison::Less][usize::from(a < b)];
            for comparison in [equality, order] {
                let [x, y] = known(left).given(comparison, known(right)).unwrap();
                assert!(
                    admits(x, a) && admits(y, b),
                    "{left:?} {comparison:?} {right:?}"
                );
            }
        }
    }
}
