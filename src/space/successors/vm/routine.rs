//! One program of a level, in ever quicker forms.
//!
//! It is first lowered with little effort. Once it has run for about as long as the next form takes
//! to make, that takes its place. Every form has the same states and the same moves, so a search
//! goes on without noticing.

use super::{Vm, native};
use crate::allowance;
use crate::diagnostic::Span;
use crate::ir::program::Instruction;
use crate::ir::{Effort, Exit, Program, Register, Registers, Storage, Target, Trace};
use crate::model::state::Packed;
use crate::reference::Reason;
use crate::search::Fault;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The instructions that the first form runs before it is lowered in full, and how many more for
/// each cell of the board, which tables will cover.
const QUICK_STEPS: u64 = 1 << 17;
const QUICK_STEPS_PER_CELL: u64 = 16;
/// The instructions that are run before native code is made, and how many more for each that will
/// have to be compiled.
const FULL_STEPS: u64 = 1 << 16;
const FULL_STEPS_PER_INSTRUCTION: u64 = 1 << 8;

/// What a program works out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Job {
    Moves(Trace),
    Score,
    Permit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    Quick,
    Full,
    /// The same as `Full` where native code cannot be had.
    Native,
}

pub(super) struct Routine {
    job: Job,
    stages: [OnceLock<Arc<Stage>>; 3],
    /// Runners that no processor is using.
    spare: Mutex<Vec<Runner>>,
    pub pinned: Option<Tier>,
}

/// One form of a program.
pub(super) struct Stage {
    pub program: Arc<Program>,
    tier: Tier,
    native: Option<native::Code>,
}

/// The registers of one thread for one program.
pub(super) struct Runner {
    stage: Arc<Stage>,
    memory: Vec<i64>,
    /// The instructions that may still be run before the next form is due.
    steps_left: i64,
    /// What the reference said of the last state that was deferred.
    deferred: super::deferred::Records,
}

/// What a run has written.
pub(super) struct Output<'a> {
    pub values: &'a [i64],
    pub refusals: &'a [(Reason, Span)],
    /// Whether like pieces are in order already.
    pub is_sorted: bool,
}

impl Job {
    pub const ALL: [Self; 5] = [
        Self::Moves(Trace::Nothing),
        Self::Moves(Trace::Events),
        Self::Moves(Trace::Refusals),
        Self::Score,
        Self::Permit,
    ];

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    pub fn index(self) -> usize {
        match self {
            Self::Moves(trace) => trace as usize,
            Self::Score => 3,
            Self::Permit => 4,
        }
    }

    fn lower(self, vm: &Vm, effort: Effort) -> Program {
        let target = Target {
            instance: &vm.instance,
            storage: Storage::Packed(&vm.layout),
            effort,
        };
        match self {
            Self::Moves(trace) => target.moves(trace),
            Self::Score => target.score(),
            Self::Permit => target.permit(),
        }
    }
}

impl Routine {
    pub fn new(job: Job) -> Self {
        Self {
            job,
            stages: Default::default(),
            spare: Mutex::default(),
            pinned: None,
        }
    }

    pub fn stage(&self, vm: &Vm, tier: Tier) -> &Arc<Stage> {
        self.stages[tier as usize].get_or_init(|| {
            let program = match tier {
                Tier::Quick => Arc::new(self.job.lower(vm, Effort::QUICK)),
                Tier::Full => match self.job.lower(vm, full_effort()) {
                    program if program.defers_all() => {
                        Arc::clone(&self.stage(vm, Tier::Quick).program)
                    }
                    program => Arc::new(program),
                },
                Tier::Native => Arc::clone(&self.stage(vm, Tier::Full).program),
            };
            Arc::new(Stage {
                native: (tier == Tier::Native)
                    .then(|| native::compile(&program))
                    .flatten(),
                program,
                tier,
            })
        })
    }

    /// A runner of the quickest form that there is so far.
    pub fn runner(&self, vm: &Vm) -> Box<Runner> {
        let spare = self
            .spare
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        Box::new(spare.unwrap_or_else(|| {
            let made = self
                .stages
                .iter()
                .rev()
                .find_map(OnceLock::get)
                .map(|stage| stage.tier);
            // No table covers so large a board, so the full form takes no longer to make.
            let is_huge = vm.instance.board().volume() as u64 > Effort::FULL.table_size;
            let first = if is_huge { Tier::Full } else { Tier::Quick };
            self.runner_of(vm, self.pinned.or(made).unwrap_or(first))
        }))
    }

    fn runner_of(&self, vm: &Vm, tier: Tier) -> Runner {
        let stage = Arc::clone(self.stage(vm, tier));
        let length = stage.program.code.len();
        let steps = match tier {
            _ if self.pinned.is_some() => u64::MAX,
            Tier::Quick => QUICK_STEPS + QUICK_STEPS_PER_CELL * vm.instance.board().volume() as u64,
            Tier::Full if native::IS_AVAILABLE => {
                FULL_STEPS + FULL_STEPS_PER_INSTRUCTION * length as u64
            }
            Tier::Full | Tier::Native => u64::MAX,
        };
        let mut memory = stage.program.memory();
        if let Some(code) = &stage.native {
            memory.resize(code.registers(), 0);
        }
        Runner {
            memory,
            stage,
            steps_left: steps.try_into().unwrap_or(i64::MAX),
            deferred: Default::default(),
        }
    }

    /// The instructions that its full form runs on a state.
    pub fn steps(&self, vm: &Vm, words: &[u64]) -> u64 {
        let mut runner = self.runner_of(vm, Tier::Full);
        runner.steps_left = i64::MAX;
        runner.run(vm, self, words);
        (i64::MAX - runner.steps_left) as u64
    }

    pub fn keep(&self, runner: Runner) {
        self.spare
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(runner);
    }

    pub fn bytes(&self) -> usize {
        let lowered = self.stages[..2].iter().filter_map(OnceLock::get);
        lowered.map(|stage| stage.program.bytes()).sum()
    }

    pub fn is_native(&self) -> bool {
        let stage = self.stages[Tier::Native as usize].get();
        stage.is_some_and(|stage| stage.native.is_some() && matches!(self.job, Job::Moves(_)))
    }
}

/// Tables may take a small part of the memory that the work is allowed.
fn full_effort() -> Effort {
    let room = allowance::memory() as u64 / 16 / size_of::<i64>() as u64;
    Effort {
        table_size: Effort::FULL.table_size.min(room / 4),
        table_room: Effort::FULL.table_room.min(room),
        ..Effort::FULL
    }
}

impl Runner {
    #[inline(always)]
    pub fn run(&mut self, vm: &Vm, routine: &Routine, words: &[u64]) -> Exit {
        if self.steps_left < 0 {
            self.promote(vm, routine);
        }
        let program = &*self.stage.program;
        match (&mut self.memory[program.input.range()], words) {
            // The loop below becomes a call, which takes longer than these.
            ([only], &[word]) => *only = word as i64,
            ([low, high], &[first, second]) => (*low, *high) = (first as i64, second as i64),
            (input, _) => {
                for (register, &word) in input.iter_mut().zip(words) {
                    *register = word as i64;
                }
            }
        }
        let exit = self.execute();
        if exit != Exit::Done {
            self.stage.program.reset(&mut self.memory);
        }
        exit
    }

    /// If the program is machine code, runs it on some states in turn, with nothing looked up again in
    /// between. It stops at one that does not end well, or that `accept` refuses, and gives its place.
    #[inline(always)]
    pub fn run_while<const W: usize>(
        &mut self,
        states: &[Packed<W>],
        mut accept: impl FnMut(&Packed<W>, Output) -> bool,
    ) -> usize {
        let (program, memory) = (&*self.stage.program, &mut self.memory[..]);
        let Some(code) = &self.stage.native else {
            return 0;
        };
        let (input, output) = (program.input.range(), program.output.range());
        let (written, is_sorted) = (program.written.first as usize, program.shortcuts.sorts);
        let ends_well = |state: &&Packed<W>| {
            for (index, &word) in state.0.iter().enumerate() {
                if index < input.len() {
                    memory[input.start + index] = word as i64;
                }
            }
            if code.run(memory) != Exit::Done {
                program.reset(memory);
                return false;
            }
            let output = Output {
                values: &memory[output.start..][..memory[written] as usize],
                refusals: &program.refusals,
                is_sorted,
            };
            accept(state, output)
        };
        states.iter().take_while(ends_well).count()
    }

    #[inline(always)]
    fn execute(&mut self) -> Exit {
        if let Some(code) = &self.stage.native {
            return code.run(&mut self.memory);
        }
        self.interpret()
    }

    #[inline(never)]
    fn interpret(&mut self) -> Exit {
        let mut registers = Counted {
            memory: &mut self.memory,
            steps: 0,
        };
        let exit = self.stage.program.run(&mut registers);
        self.steps_left -= registers.steps;
        exit
    }

    #[cold]
    fn promote(&mut self, vm: &Vm, routine: &Routine) {
        let next = if self.stage.tier == Tier::Quick {
            Tier::Full
        } else {
            Tier::Native
        };
        *self = routine.runner_of(vm, next);
    }

    #[inline(always)]
    pub fn output(&self) -> Output<'_> {
        let program = &*self.stage.program;
        let written = self.memory[program.written.first as usize] as usize;
        Output {
            values: &self.memory[program.output.range()][..written],
            refusals: &program.refusals,
            is_sorted: program.shortcuts.sorts,
        }
    }

    /// What the program would have written, by the reference.
    #[cold]
    pub fn defer(&mut self, vm: &Vm, job: Job, words: &[u64]) -> Result<Output<'_>, Fault> {
        // More effort may be all that it takes.
        if self.stage.tier == Tier::Quick && self.steps_left < i64::MAX / 2 {
            self.steps_left -= QUICK_STEPS as i64 / 16;
        }
        vm.first_deferred.get_or_init(|| self.deferring_place());
        self.deferred = super::deferred::records(vm, job, words)?;
        Ok(Output {
            values: &self.deferred.values,
            refusals: &self.deferred.refusals,
            is_sorted: false,
        })
    }

    /// Runs a state that has just been deferred again, to see which rule does that.
    fn deferring_place(&mut self) -> Span {
        let program = &*self.stage.program;
        let mut registers = Followed {
            memory: &mut self.memory,
            last_two: [0; 2],
        };
        program.run(&mut registers);
        let [before, last] = registers.last_two;
        program.reset(&mut self.memory);
        match program.code[last] {
            Instruction::Stop(_) => program.spans[before],
            _ => program.spans[last],
        }
    }
}

/// Registers that remember the last two instructions run on them.
struct Followed<'a> {
    memory: &'a mut [i64],
    last_two: [usize; 2],
}

impl Registers for Followed<'_> {
    fn get(&mut self, register: Register) -> Result<i64, Exit> {
        Ok(self.memory[register.0 as usize])
    }

    fn set(&mut self, register: Register, value: i64) {
        self.memory[register.0 as usize] = value;
    }

    fn tick(&mut self, at: usize) {
        self.last_two = [self.last_two[1], at];
    }
}

/// Registers that count the instructions run on them.
struct Counted<'a> {
    memory: &'a mut [i64],
    steps: i64,
}

impl Registers for Counted<'_> {
    #[inline(always)]
    fn get(&mut self, register: Register) -> Result<i64, Exit> {
        Ok(self.memory[register.0 as usize])
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: i64) {
        self.memory[register.0 as usize] = value;
    }

    #[inline(always)]
    fn tick(&mut self, _: usize) {
        self.steps += 1;
    }
}
