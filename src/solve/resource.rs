//! The parts of a packed state of which more, or less, is never worse.

use crate::model::state::{Field, Source};
use crate::reference::Domain;
use crate::space::CompiledLevel;
use std::sync::Arc;

/// One element of such a variable.
pub(crate) struct Resource {
    pub field: Field,
    domain: Arc<Domain>,
    is_more: bool,
}

impl Resource {
    /// The fields of like pieces are left out, as sorting may put them in another order.
    pub fn elements(level: &CompiledLevel, variable: usize, is_more: bool) -> Vec<Self> {
        let slots = &level.instance.arrays[variable].slots;
        let mut sorted = level.instance.groups.iter().flatten().flatten();
        match sorted.any(|slot| slots.contains(slot)) {
            true => Vec::new(),
            false => Self::all_elements(level, variable, is_more),
        }
    }

    /// The same with those too, in the order that each state has them.
    pub fn all_elements(level: &CompiledLevel, variable: usize, is_more: bool) -> Vec<Self> {
        let slots = &level.instance.arrays[variable].slots;
        let elements = level.layout().variables.iter().filter(
            |element| matches!(element.source, Source::Slot(slot) if slots.contains(&slot)),
        );
        let resource = elements.map(|element| Self {
            field: element.field,
            domain: Arc::clone(&element.domain),
            is_more,
        });
        resource.collect()
    }

    /// Whether a state has no less of any of these than another, and differs in nothing else.
    pub fn covers(resources: &[Self], state: &[u64], other: &[u64]) -> bool {
        let mut levelled = state.to_vec();
        let has_as_much = |resource: &Self| {
            resource
                .field
                .write(&mut levelled, resource.field.read(other));
            resource.amount(state) >= resource.amount(other)
        };
        resources.iter().all(has_as_much) && levelled == other
    }

    /// A number that is greater the better off a state is.
    #[inline]
    pub fn amount(&self, state: &[u64]) -> i64 {
        let value = self.domain.value(self.field.read(state));
        if self.is_more { value } else { !value }
    }
}
