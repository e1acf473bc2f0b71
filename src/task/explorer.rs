//! Runs a program once for each way to answer its questions.

use super::executor::Executor;
use super::oracle::Answer;
use super::questions::QuestionTree;
use super::{Failure, Mode};
use crate::ir::{Exit, Program};
use crate::reference::Instance;
use crate::search::{Progress, Watch};

/// How many instructions, and how many facts, make a run count as one more.
const STEPS_PER_WORK: u64 = 64;
const FACTS_PER_WORK: usize = 16;
/// The work is given up if one run suggests this many times the budget.
const SURELY_TOO_BROAD: u64 = 4;
/// After so many runs, those that are pending are taken to cost as much as they did.
const SURE_OF_AVERAGE: usize = 256;
const RUNS_PER_CHECK: usize = 1024;
/// About the memory that each unit of work holds on to.
const BYTES_PER_WORK: usize = 200;

pub(super) struct Explorer<'a> {
    pub executor: Executor<'a, QuestionTree<'a>>,
    /// The work allowed, in answers and short runs.
    budget: usize,
}

impl<'a> Explorer<'a> {
    pub fn new(instance: &'a Instance, tree: QuestionTree<'a>, budget: usize) -> Self {
        let is_relative = tree.reached.mode == Mode::Local;
        Self {
            executor: Executor::new(instance, tree, is_relative),
            budget,
        }
    }

    /// Calls `run`, which runs `program`, once for each path of answers from each root.
    pub fn explore(
        &mut self,
        program: &Program,
        roots: impl IntoIterator<Item = usize>,
        watch: &mut dyn Watch,
        mut run: impl FnMut(&mut Executor<'a, QuestionTree<'a>>, usize) -> Answer<()>,
    ) -> Result<(), Failure> {
        let executor = &mut self.executor;
        executor.load(program);
        executor.oracle.plant(roots);
        let (mut runs, mut facts) = (0, 0);
        while let Some(root) = executor.oracle.next_path() {
            executor.forget();
            if run(executor, root) == Err(Exit::Defer) {
                return Err(Failure::Unsupported(executor.last_rule(program)));
            }
            runs += 1;
            facts += executor.oracle.facts.len();
            let running = (executor.steps / STEPS_PER_WORK) as usize + facts / FACTS_PER_WORK;
            let work = executor.oracle.size() + running;
            let foreseen = executor.oracle.pending() * (work - executor.oracle.pending())
                / runs.max(SURE_OF_AVERAGE);
            let least = (executor.oracle.breadth / SURELY_TOO_BROAD).max((work + foreseen) as u64);
            if least > self.budget as u64 {
                return Err(Failure::TooLarge {
                    cause: executor.busiest_rule(program),
                    least,
                });
            } else if runs % RUNS_PER_CHECK == 0 {
                let progress = Progress {
                    bytes: work * BYTES_PER_WORK,
                    ..Progress::default()
                };
                watch.check(&progress).map_err(Failure::Stopped)?;
            }
        }
        Ok(())
    }
}
