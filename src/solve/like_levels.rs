//! What levels share if they differ only in their starts, as the cases of a contest problem often do.

use super::cache::Recipe;
use super::technique::Situation;
use crate::diagnostic::Diagnostic;
use crate::model::state::Layout;
use crate::reference::{Domain, Instance};
use crate::space::CompiledLevel;
use crate::space::successors::Vm;
use std::marker::PhantomData;
use std::sync::Arc;

/// The recipe for a `T` that is made from a level's moves and goal, whatever its start.
pub(super) struct OfRules<T> {
    instance: Arc<Instance>,
    /// What each slot may hold. That of one which never changes is just its value.
    domains: Vec<Arc<Domain>>,
    table: PhantomData<fn() -> T>,
}

impl<T> OfRules<T> {
    /// `layout` has one variable for each slot.
    pub fn new(instance: &Arc<Instance>, layout: &Layout) -> Self {
        let variables = layout.variables.iter();
        Self {
            instance: Arc::clone(instance),
            domains: variables
                .map(|variable| Arc::clone(&variable.domain))
                .collect(),
            table: PhantomData,
        }
    }
}

impl<T: Clone + Send + 'static> Recipe for OfRules<T> {
    type Table = T;

    fn serves(&self, wanted: &Self) -> bool {
        self.domains == wanted.domains && self.instance.plays_like(&wanted.instance)
    }
}

/// What the first of the like levels has made. Nothing if this level is alone.
pub(super) fn share<T: Clone + Send + 'static>(
    situation: &Situation,
    layout: &Layout,
    make: impl FnOnce() -> T,
) -> Option<T> {
    (situation.levels_sharing_tables() > 1).then_some(())?;
    let recipe = OfRules::new(situation.instance, layout);
    situation
        .session
        .sharing
        .cache
        .get(recipe, |_| Ok(make()))
        .ok()
}

/// A level on the VM, with the programs that any like level has made.
pub(super) fn compile(situation: &Situation) -> Result<CompiledLevel, Diagnostic> {
    let mut vm = Vm::new(situation.instance)?;
    if let Some(programs) = share(situation, &vm.layout, || vm.programs()) {
        vm.share(programs);
    }
    CompiledLevel::on(&Arc::new(vm))
}
