//! The virtual machine: the successors of a packed state, for any rules whatever.
//!
//! It runs the level's [IR](crate::ir). A state that a program defers goes to the reference.

mod deferred;
#[cfg_attr(
    not(all(
        feature = "native",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "no_native.rs"
)]
mod native;
mod routine;
#[cfg(test)]
pub(crate) use routine::Tier;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Exit, Trace, decode};
use crate::model::rules::{COST, MOVES, Type, Value};
use crate::model::state::{CostScale, Layout, Packed, Sorter, slot_layout};
use crate::reference::{Instance, Reason, Refusal};
use crate::search::{Cost, Fault};
use routine::{Job, Output, Routine, Runner};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// One level's programs, each made when it is first needed. Threads share it.
pub(crate) struct Vm {
    pub instance: Arc<Instance>,
    /// A field for each slot.
    pub layout: Layout,
    costs: CostScale,
    sorter: Sorter,
    /// The counters that some rule adds to, whose totals a record of a move holds.
    charged: Vec<usize>,
    /// They serve any level that has the same moves, goal and layout.
    programs: Programs,
    is_sharing: bool,
    /// How many runs have been left to the reference.
    deferred: AtomicU64,
    /// The rule that left the first of them to it.
    first_deferred: OnceLock<Span>,
}

#[derive(Clone)]
pub(crate) struct Programs(Arc<[Routine; 5]>);

/// One thread's use of a [`Vm`].
pub(crate) struct Processor<'a> {
    vm: &'a Vm,
    runners: [Option<Box<Runner>>; 5],
    /// What the move in hand adds to each counter.
    tally: Vec<Value>,
}

/// A legal move, with what happened in it.
pub(crate) struct Turn<'a, const W: usize> {
    pub action: usize,
    pub target: Packed<W>,
    pub cost: Cost,
    /// What it adds to each counter.
    pub tally: &'a [Value],
    instance: &'a Instance,
    events: &'a [i64],
}

/// Something that happened in a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// A piece came to cover this cell.
    Entered(Value),
    Hook {
        tile: usize,
    },
}

impl<const W: usize> Turn<'_, W> {
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.events
            .iter()
            .map(|&event| match usize::try_from(-1 - event) {
                Ok(tile) => Event::Hook { tile },
                Err(_) => Event::Entered(decode(self.instance.board(), event, Type::Cell)),
            })
    }
}

impl Vm {
    /// An error says that the level's states are too wide.
    pub fn new(instance: &Arc<Instance>) -> Result<Self, Diagnostic> {
        let layout = slot_layout(instance)?;
        let counters = &instance.rules.counters;
        Ok(Self {
            instance: Arc::clone(instance),
            costs: CostScale::new(instance),
            sorter: Sorter::new(&layout, &instance.groups),
            charged: (0..counters.len())
                .filter(|&id| counters[id].is_charged)
                .collect(),
            programs: Programs(Arc::new(Job::ALL.map(Routine::new))),
            is_sharing: false,
            deferred: AtomicU64::new(0),
            first_deferred: OnceLock::new(),
            layout,
        })
    }

    pub fn processor(&self) -> Processor<'_> {
        let mut tally = vec![0; self.instance.rules.counters.len()];
        (tally[MOVES], tally[COST]) = (1, 1);
        Processor {
            vm: self,
            runners: Default::default(),
            tally,
        }
    }

    pub fn programs(&self) -> Programs {
        self.programs.clone()
    }

    /// Takes the programs of a like level in place of its own.
    pub fn share(&mut self, programs: Programs) {
        (self.programs, self.is_sharing) = (programs, true);
    }

    /// The memory that its own programs take so far. That of shared ones depends on how far other
    /// levels have got, so no level counts it.
    pub fn bytes(&self) -> usize {
        let own = self.programs.0.iter().filter(|_| !self.is_sharing);
        own.map(Routine::bytes).sum()
    }

    /// How many runs have been left to the reference so far.
    pub fn deferred(&self) -> u64 {
        self.deferred.load(Relaxed)
    }

    /// The rule that first left a run to the reference, if any has.
    pub fn first_deferred(&self) -> Option<Span> {
        self.first_deferred.get().copied()
    }

    /// The instructions that it takes to find the moves from a state.
    pub fn steps_of_moves(&self, words: &[u64]) -> u64 {
        self.programs.0[Job::Moves(Trace::Nothing).index()].steps(self, words)
    }

    /// The same, to score a state.
    pub fn steps_of_score(&self, words: &[u64]) -> u64 {
        self.programs.0[Job::Score.index()].steps(self, words)
    }

    /// Whether its moves have become native code.
    pub fn is_native(&self) -> bool {
        self.programs.0.iter().any(Routine::is_native)
    }

    /// Runs every program in one form, however short the search is.
    #[cfg(test)]
    pub fn pin(&mut self, tier: Tier) {
        Arc::get_mut(&mut self.programs.0)
            .unwrap()
            .iter_mut()
            .for_each(|routine| routine.pinned = Some(tier));
    }

    /// Its program of moves, as text.
    #[cfg(test)]
    pub fn listing(&self, tier: Tier, trace: Trace) -> String {
        self.programs.0[Job::Moves(trace).index()]
            .stage(self, tier)
            .program
            .to_string()
    }

    /// The state that some moves are made from, which is sorted, unless their results need no sorting.
    #[inline(always)]
    fn sorted_parent<const W: usize>(
        &self,
        output: &Output,
        state: Packed<W>,
    ) -> Option<Packed<W>> {
        debug_assert!(self.sorter.is_sorted(&state));
        (!output.is_sorted && !self.sorter.is_empty()).then_some(state)
    }

    /// The state whose words a record has. `parent` is the [sorted](Self::sorted_parent) one.
    #[inline(always)]
    fn target<const W: usize>(&self, words: &[i64], parent: &Option<Packed<W>>) -> Packed<W> {
        let word = |index| words.get(index).map_or(0, |&bits: &i64| bits as u64);
        let mut target = Packed(std::array::from_fn(word));
        if let Some(parent) = parent {
            self.sorter.sort_changes(&mut target, parent);
        }
        target
    }

    /// The cost and the next state at the head of a record, and the rest of the output.
    #[inline(always)]
    fn read_move<'o, const W: usize>(
        &self,
        parent: &Option<Packed<W>>,
        output: &'o [i64],
        tally: &mut [Value],
        uniform: Cost,
    ) -> (Cost, Packed<W>, &'o [i64]) {
        let (totals, rest) = output.split_at(self.charged.len());
        let (words, rest) = rest.split_at(self.layout.words());
        let target = self.target(words, parent);
        if totals.is_empty() {
            return (uniform, target, rest);
        }
        for (&counter, &total) in self.charged.iter().zip(totals) {
            tally[counter] = total;
        }
        (self.costs.pack(tally), target, rest)
    }
}

impl Processor<'_> {
    /// Runs one program on a state, and gives its output and its table of refusals.
    #[inline(always)]
    fn run<'r>(
        vm: &Vm,
        runners: &'r mut [Option<Box<Runner>>; 5],
        job: Job,
        words: &[u64],
    ) -> Result<Output<'r>, Fault> {
        let routine = &vm.programs.0[job.index()];
        let runner = runners[job.index()].get_or_insert_with(|| routine.runner(vm));
        match runner.run(vm, routine, &words[..vm.layout.words()]) {
            Exit::Done => Ok(runner.output()),
            Exit::Defer => {
                vm.deferred.fetch_add(1, Relaxed);
                runner.defer(vm, job, words)
            }
            Exit::Fault | Exit::Refused => Err(Fault),
        }
    }

    /// Runs one program on some states in turn, while `accept` takes its output. An error gives the place
    /// of the first state that is at fault, or is not accepted.
    #[inline(always)]
    fn run_all<const W: usize>(
        &mut self,
        job: Job,
        states: &[Packed<W>],
        mut accept: impl FnMut(&Packed<W>, Output) -> bool,
    ) -> Result<(), usize> {
        let mut done = 0;
        while let Some(state) = states.get(done) {
            let output = Self::run(self.vm, &mut self.runners, job, &state.0);
            if !output.is_ok_and(|output| accept(state, output)) {
                return Err(done);
            }
            done += 1;
            if let Some(runner) = &mut self.runners[job.index()] {
                done += runner.run_while(&states[done..], &mut accept);
            }
        }
        Ok(())
    }

    /// Whether any of some states is a goal, or cannot be scored.
    pub fn may_hold_goal<const W: usize>(&mut self, states: &[Packed<W>]) -> bool {
        let is_no_goal = |_: &Packed<W>, output: Output| output.values.is_empty();
        self.run_all(Job::Score, states, is_no_goal).is_err()
    }

    /// A goal's value under `maximize`, or else 0; nothing for any other state.
    #[inline]
    pub fn score(&mut self, words: &[u64]) -> Result<Option<i64>, Fault> {
        let output = Self::run(self.vm, &mut self.runners, Job::Score, words)?;
        Ok(output.values.first().copied())
    }

    /// Whether no `never` holds in a state.
    pub fn allows(&mut self, words: &[u64]) -> Result<bool, Fault> {
        let output = Self::run(self.vm, &mut self.runners, Job::Permit, words)?;
        Ok(!output.values.is_empty())
    }

    /// Calls `visit` for each legal move, in declared order, with where it leads, its cost and its
    /// action. Moves that change nothing are among them.
    #[inline]
    pub fn each_move<const W: usize>(
        &mut self,
        state: &Packed<W>,
        mut visit: impl FnMut(Packed<W>, Cost, u32),
    ) -> Result<(), Fault> {
        let (vm, job) = (self.vm, Job::Moves(Trace::Nothing));
        let output = Self::run(vm, &mut self.runners, job, &state.0)?;
        let (parent, mut output) = (vm.sorted_parent(&output, *state), output.values);
        let uniform = vm.costs.pack(&self.tally);
        while let [action, record @ ..] = output {
            let (cost, target, rest) = vm.read_move(&parent, record, &mut self.tally, uniform);
            visit(target, cost, *action as u32);
            output = rest;
        }
        Ok(())
    }

    /// Appends where the moves that change something lead, for each of some states. An error says
    /// which is at fault.
    pub fn targets<const W: usize>(
        &mut self,
        states: &[Packed<W>],
        targets: &mut Vec<Packed<W>>,
    ) -> Result<(), usize> {
        let (vm, job) = (self.vm, Job::Moves(Trace::Nothing));
        let (head, words) = (1 + vm.charged.len(), vm.layout.words());
        self.run_all(
            job,
            states,
            #[inline(always)]
            |state, output| {
                let (mut records, parent) = (output.values, vm.sorted_parent(&output, *state));
                while let Some((record, rest)) = records.split_at_checked(head + words) {
                    let target = vm.target(&record[head..], &parent);
                    // Which moves change nothing cannot be predicted, so this does not branch on it.
                    targets.push(target);
                    targets.truncate(targets.len() - usize::from(target == *state));
                    records = rest;
                }
                true
            },
        )
    }

    /// The same as [`Self::each_move`], with what happens in each move. With [`Trace::Refusals`],
    /// `visit` is also told why each other action is refused.
    #[inline]
    pub fn each_turn<const W: usize>(
        &mut self,
        state: &Packed<W>,
        trace: Trace,
        mut visit: impl FnMut(Result<Turn<W>, Refusal>),
    ) -> Result<(), Fault> {
        let (vm, instance) = (self.vm, &*self.vm.instance);
        let job = Job::Moves(trace.max(Trace::Events));
        let output = Self::run(vm, &mut self.runners, job, &state.0)?;
        let (uniform, parent) = (
            vm.costs.pack(&self.tally),
            vm.sorted_parent(&output, *state),
        );
        let (mut output, refusals) = (output.values, output.refusals);
        while let [action, record @ ..] = output {
            if let (..0, [site, cell, obstacle, rest @ ..]) = (*action, record) {
                let (reason, span) = refusals[*site as usize];
                let cell = decode(instance.board(), *cell, Type::Cell);
                visit(Err(Refusal {
                    reason: fill_in(instance, reason, cell, *obstacle),
                    span,
                    cell,
                }));
                output = rest;
                continue;
            }
            let (cost, target, rest) = vm.read_move(&parent, record, &mut self.tally, uniform);
            let events;
            (events, output) = rest[1..].split_at(rest[0] as usize);
            visit(Ok(Turn {
                action: *action as usize,
                target,
                cost,
                tally: &self.tally,
                instance,
                events,
            }));
        }
        Ok(())
    }
}

/// A reason, with the tile or the kind that stood in the way.
fn fill_in(instance: &Instance, reason: Reason, cell: Value, obstacle: i64) -> Reason {
    match reason {
        Reason::Solid { .. } => match instance.board().square(cell) {
            Some(square) => Reason::Solid { tile: square.tile },
            None => reason,
        },
        Reason::Occupied { .. } if obstacle > 0 => Reason::Occupied {
            kind: instance.pieces[obstacle as usize - 1].kind,
        },
        _ => reason,
    }
}

impl Drop for Processor<'_> {
    fn drop(&mut self) {
        for (routine, runner) in self.vm.programs.0.iter().zip(&mut self.runners) {
            if let Some(runner) = runner.take() {
                routine.keep(*runner);
            }
        }
    }
}
