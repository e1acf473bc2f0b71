//! Ranked objectives as one integer that adds and compares as they do.

use crate::model::rules::{Number, Type, Value, decimal_places};
use crate::reference::Instance;
use crate::search::Cost;

/// Gives each objective a run of bits, the first the highest, with a spare bit above each run to
/// catch an overflow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CostScale {
    ranks: Vec<Rank>,
    pub overflow_bits: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Rank {
    counter: usize,
    is_decimal: bool,
    /// What 1 stands for. Decimals are only added and multiplied by whole numbers, so every
    /// amount is a multiple of the finest place that the rules or the level write.
    unit: Value,
    shift: u32,
    bits: u32,
}

impl CostScale {
    pub fn new(instance: &Instance) -> Self {
        let rules = &instance.rules;
        let given = rules
            .constants
            .iter()
            .zip(&instance.level.constants)
            .filter(|(given, _)| given.of == Type::Decimal);
        let values = given.flat_map(|(_, datum)| datum.iter().flat_map(|datum| datum.values()));
        let places = values
            .map(|&value| decimal_places(value))
            .fold(rules.decimal_places, u32::max);
        let count = rules.objectives.len() as u32;
        let decimals = rules
            .objectives
            .iter()
            .filter(|&&counter| rules.counters[counter].is_decimal)
            .count() as u32;
        let fraction = 10_u64
            .pow(places)
            .ilog2()
            .min((64 - 9 * count) / decimals.max(1));
        let whole = (64 - count - decimals * fraction) / count;
        let (mut top, mut overflow_bits) = (64, 0);
        let rank = |&counter: &usize| {
            let is_decimal = rules.counters[counter].is_decimal;
            let (unit, bits) = if is_decimal {
                (10_i64.pow(9 - places), whole + fraction)
            } else {
                (1, whole)
            };
            overflow_bits |= 1 << (top - 1);
            top -= bits + 1;
            Rank {
                counter,
                is_decimal,
                unit,
                shift: top,
                bits,
            }
        };
        Self {
            ranks: rules.objectives.iter().map(rank).collect(),
            overflow_bits,
        }
    }

    /// The cost of what has been added to the counters. One too large has an overflow bit set.
    #[inline]
    pub fn pack(&self, tally: &[Value]) -> Cost {
        let part = |rank: &Rank| {
            let amount = if rank.is_decimal {
                tally[rank.counter] / rank.unit
            } else {
                tally[rank.counter]
            };
            (amount as Cost).min(1 << rank.bits) << rank.shift
        };
        self.ranks.iter().map(part).sum()
    }

    /// What a cost adds to one objective.
    pub fn amount(&self, cost: Cost, counter: usize) -> Value {
        let rank = self.ranks.iter().find(|rank| rank.counter == counter);
        rank.map_or(0, |rank| {
            ((cost >> rank.shift & Cost::MAX >> (63 - rank.bits)) as Value)
                .saturating_mul(rank.unit)
        })
    }

    /// The counter of each objective, in order of rank, and the bits of a cost that hold its total.
    pub fn objectives(&self) -> impl Iterator<Item = (usize, Cost)> {
        let bits = |rank: &Rank| ((1 << rank.bits) - 1) << rank.shift;
        self.ranks
            .iter()
            .map(move |rank| (rank.counter, bits(rank)))
    }

    /// How far the first objective lies above the lowest bit.
    pub fn leading_shift(&self) -> u32 {
        self.ranks[0].shift
    }

    /// The first objective's part of a cost.
    pub fn leading(&self, cost: Cost) -> Number {
        let Rank {
            is_decimal,
            unit,
            shift,
            ..
        } = self.ranks[0];
        Number::new(
            Value::try_from(cost >> shift)
                .unwrap_or(Value::MAX)
                .saturating_mul(unit),
            is_decimal,
        )
    }
}
