//! How tables count costs.

use crate::model::rules::gcd;
use crate::model::state::CostScale;
use crate::search::Cost;
use crate::task::Task;

/// Tables count the first objective in whole units, rounded down, so that an operator costs at
/// most 255.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    shift: u32,
    size: Cost,
}

impl Unit {
    pub fn new(task: &Task, costs: &CostScale) -> Self {
        let shift = costs.leading_shift();
        let leading = task
            .operators
            .iter()
            .filter(|operator| !operator.is_faulty)
            .map(|operator| operator.cost >> shift);
        let common = leading.clone().fold(0, gcd).max(1);
        let most = leading.max().unwrap_or(0);
        let size = if most / common <= 255 {
            common
        } else {
            most.div_ceil(255)
        };
        Self { shift, size }
    }

    /// The whole units in an operator's cost.
    pub fn count(self, cost: Cost) -> u8 {
        ((cost >> self.shift) / self.size) as u8
    }

    /// What so many units cost.
    #[inline]
    pub fn cost(self, units: u32) -> Cost {
        Cost::from(units).saturating_mul(self.size << self.shift)
    }
}
