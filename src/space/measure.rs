//! A number of the state, as compiled code.

use super::CompiledLevel;
use super::successors::{Processor, Vm};
use crate::diagnostic::Diagnostic;
use crate::model::rules::{Expr, Type};
use crate::model::state::Layout;
use crate::reference::{Instance, State};
use crate::search::Fault;
use std::sync::Arc;

/// It is the score in a copy of the rules where every state is a goal.
pub(crate) struct Measure {
    vm: Vm,
    /// The instructions that it takes at the level's start.
    pub steps: u64,
}

/// One thread's use of a [`Measure`], on the states of one form of a level.
pub(crate) struct Gauge<'a> {
    vm: &'a Vm,
    processor: Processor<'a>,
    /// The layout of those states, unless it is the VM's.
    layout: Option<&'a Layout>,
    unpacked: State,
    repacked: Vec<u64>,
    pub steps: u64,
}

impl Measure {
    pub fn new(instance: &Instance, value: Expr) -> Result<Self, Diagnostic> {
        let mut rules = (*instance.rules).clone();
        (rules.goal, rules.maximize) = (Vec::new(), Some((value, Type::Int)));
        let mut instance = instance.clone();
        instance.rules = Arc::new(rules);
        let vm = Vm::new(&Arc::new(instance))?;
        let mut start = vec![0; vm.layout.words()];
        let is_packed = vm
            .layout
            .pack_words(&vm.instance, &vm.instance.start, &mut start)
            .is_some();
        let steps = if is_packed {
            vm.steps_of_score(&start)
        } else {
            0
        };
        Ok(Self { vm, steps })
    }

    pub fn gauge<'a>(&'a self, level: &'a CompiledLevel) -> Gauge<'a> {
        let vm = &self.vm;
        let layout = (!level.is_general()).then(|| level.layout());
        Gauge {
            vm,
            processor: vm.processor(),
            layout,
            steps: self.steps + layout.map_or(0, |layout| 16 * layout.variables.len() as u64),
            unpacked: layout.map_or_else(State::new, |_| vm.instance.start.clone()),
            repacked: layout.map_or_else(Vec::new, |_| vec![0; vm.layout.words()]),
        }
    }
}

impl Gauge<'_> {
    #[inline]
    pub fn read(&mut self, state: &[u64]) -> Result<i64, Fault> {
        let state = match self.layout {
            None => state,
            Some(layout) => {
                let instance = &self.vm.instance;
                layout.unpack_words(instance, state, &mut self.unpacked);
                self.vm
                    .layout
                    .pack_words(instance, &self.unpacked, &mut self.repacked)
                    .ok_or(Fault)?;
                &self.repacked
            }
        };
        self.processor.score(state)?.ok_or(Fault)
    }
}
