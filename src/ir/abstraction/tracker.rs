//! Abstract interpretation that tracks one slot exactly, and knows the rest only as intervals.
//!
//! Where a branch depends on what is not known, both ways are taken. Ways that meet again are
//! joined if the tracked slot is the same on both, and a loop that does not come to rest is
//! widened. So a run is brief, and whatever a real run can do, one of its endings allows.

use super::known::Known;
use crate::diagnostic::Span;
use crate::ir::program::{Array, Comparison, Instruction};
use crate::ir::{Exit, Function, Interval, Program, Question, Register, decode};
use crate::model::rules::Type;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The turns of a loop that are told apart before it is widened.
const TURNS_APART: u32 = 32;
/// The work allowed for one run, in instructions. A move that takes more has been widened so often
/// that little would be known of it.
const MOST_WORK: u64 = 1 << 14;
/// Copying or joining so many values takes as long as one instruction.
const VALUES_PER_WORK: usize = 8;
/// An interval of at most so many numbers is looked up member by member.
const FEW: u64 = 8;

/// The program does something that cannot be followed.
pub(super) struct Lost;

/// A way through the program, as far as it has got.
struct Way {
    next: usize,
    /// Each slot, and then each register that is not a constant.
    values: Vec<Known>,
}

/// One way in which a run can end well.
pub(super) struct Ending {
    pub tracked: Known,
    /// What each element of the longest output can be.
    pub output: Vec<Known>,
}

#[derive(Clone, Copy)]
enum Place {
    Constant(i64),
    Value(usize),
}

pub(super) struct Tracker {
    program: Program,
    places: Vec<Place>,
    /// For each instruction, whether any jumps to it.
    is_target: Vec<bool>,
    /// The values before a run.
    fresh: Vec<Known>,
    slots: usize,
    /// The slot that is tracked. It may be a spare one past the last.
    tracked: usize,
    /// The ways that are yet to be taken further.
    waiting: Vec<Way>,
    /// By the head of a loop and the tracked slot: how often a way came there, and the last one.
    loops: FxHashMap<(usize, i64, i64), (u32, Vec<Known>)>,
    /// Lists of values that can be used again.
    spare: Vec<Vec<Known>>,
    /// The slots that the last run may have written.
    pub written: Vec<RangeInclusive<usize>>,
    /// Whether any run so far may have ended in error.
    pub may_fault: bool,
    /// The rule that first made that so, if it is known.
    pub suspect: Option<Span>,
    /// The work of all runs so far.
    pub work: u64,
}

impl Tracker {
    /// `slots` holds what each slot can be.
    pub fn new(program: Program, slots: &[Known]) -> Self {
        let mut constants = vec![None; program.registers];
        for &(register, value) in &program.constants {
            constants[register.0 as usize] = Some(Place::Constant(value));
        }
        let mut fresh = [slots, &[Known::ANYTHING]].concat();
        let mut add_value = || {
            fresh.push(Known::exactly(0));
            Place::Value(fresh.len() - 1)
        };
        let places = constants.into_iter();
        Self {
            is_target: program.jump_targets(),
            places: places
                .map(|constant| constant.unwrap_or_else(&mut add_value))
                .collect(),
            work: program.code.len() as u64,
            program,
            fresh,
            slots: slots.len(),
            tracked: slots.len(),
            waiting: Vec::new(),
            loops: FxHashMap::default(),
            spare: Vec::new(),
            written: Vec::new(),
            may_fault: false,
            suspect: None,
        }
    }

    /// Runs the program with one slot known to hold a number, or with none known. A way that is
    /// refused, or is in error, has no ending.
    pub fn run(&mut self, input: &[i64], known: Option<(usize, i64)>) -> Result<Vec<Ending>, Lost> {
        let mut values = self.spare.pop().unwrap_or_default();
        values.clone_from(&self.fresh);
        let mut first = Way { next: 0, values };
        let (tracked, number) = known.unwrap_or((self.slots, 0));
        self.tracked = tracked;
        first.values[tracked] = Known::exactly(number);
        for (index, &number) in input.iter().enumerate() {
            let register = self.program.input.element(index);
            self.set(&mut first, register, Known::exactly(number));
        }
        self.loops.clear();
        self.written.clear();
        self.waiting.clear();
        self.wait(first);
        let (mut endings, most) = (Vec::new(), self.work + MOST_WORK);
        while let Some(mut way) = self.waiting.pop() {
            // The way that is furthest behind goes first, so that it can be joined to the others.
            loop {
                self.work += 1;
                if self.work > most {
                    return Err(Lost);
                } else if !self.step(&mut way, &mut endings)? {
                    break self.spare.push(way.values);
                } else if self
                    .waiting
                    .last()
                    .is_some_and(|other| other.next <= way.next)
                {
                    break self.wait(way);
                }
            }
        }
        Ok(endings)
    }

    /// Puts a way among those that wait, which are kept with the furthest behind last.
    fn wait(&mut self, way: Way) {
        self.work += (way.values.len() / VALUES_PER_WORK) as u64 + 1;
        let tracked = self.tracked;
        let first = self.waiting.partition_point(|other| other.next > way.next);
        let beside = self.waiting[first..].iter_mut();
        let mut beside = beside.take_while(|other| other.next == way.next);
        match beside.find(|other| other.values[tracked] == way.values[tracked]) {
            Some(other) => {
                for (old, &new) in other.values.iter_mut().zip(&way.values) {
                    *old = old.join(new);
                }
                self.spare.push(way.values);
            }
            None => self.waiting.insert(first, way),
        }
    }

    fn copy(&mut self, way: &Way) -> Way {
        let mut values = self.spare.pop().unwrap_or_default();
        values.clone_from(&way.values);
        Way { values, ..*way }
    }

    /// Moves a way to `target`. False if it goes round a loop with nothing new.
    fn jump(&mut self, way: &mut Way, target: usize) -> bool {
        if std::mem::replace(&mut way.next, target) <= target {
            return true;
        }
        self.work += (way.values.len() / VALUES_PER_WORK) as u64;
        let tracked = way.values[self.tracked];
        let (turns, last) = self
            .loops
            .entry((target, tracked.low, tracked.high))
            .or_default();
        let is_covered = |(&old, &new): (&Known, &Known)| old.join(new) == old;
        if *turns > 0 && last.iter().zip(&way.values).all(is_covered) {
            return false;
        }
        *turns += 1;
        if *turns > TURNS_APART {
            for (new, old) in way.values.iter_mut().zip(&*last) {
                *new = old.widen(*new);
            }
        }
        last.clone_from(&way.values);
        true
    }

    fn get(&self, way: &Way, register: Register) -> Known {
        match self.places[register.0 as usize] {
            Place::Constant(number) => Known::exactly(number),
            Place::Value(index) => way.values[index],
        }
    }

    fn set(&self, way: &mut Way, register: Register, known: Known) {
        if let Place::Value(index) = self.places[register.0 as usize] {
            way.values[index] = known;
        }
    }

    /// The elements that an index may pick. The last one stands also for any beyond it, which a
    /// real run leaves to the reference.
    fn elements(&mut self, array: Array, index: Known) -> Result<RangeInclusive<usize>, Lost> {
        let index = index.within(0, i64::from(array.length) - 1).ok_or(Lost)?;
        self.work += index.interval().size() / 2;
        Ok(index.low as usize..=index.high as usize)
    }

    fn store(
        &mut self,
        way: &mut Way,
        array: Array,
        [index, from]: [Register; 2],
    ) -> Result<(), Lost> {
        let (index, known) = (self.get(way, index), self.get(way, from));
        for element in self.elements(array, index)?.map(|at| array.element(at)) {
            let old = index.number().map_or(self.get(way, element), |_| known);
            self.set(way, element, old.join(known));
        }
        Ok(())
    }

    /// Carries out one instruction, and says whether the way goes on.
    fn step(&mut self, way: &mut Way, endings: &mut Vec<Ending>) -> Result<bool, Lost> {
        let at = way.next;
        way.next += 1;
        let (to, known) = match self.program.code[at] {
            Instruction::Move { to, from } => (to, self.get(way, from)),
            Instruction::Compute {
                to,
                function,
                left,
                right,
                may_fault,
            } => {
                let (a, b) = (self.get(way, left), self.get(way, right));
                let known = self.compute(function, a, b);
                if may_fault && known.is_none_or(|(_, may_fail)| may_fail) {
                    self.blame(at);
                }
                match known {
                    Some((known, _)) => (to, known),
                    None => return Ok(false),
                }
            }
            Instruction::Lookup { to, table, index } => {
                let (table, index) = (&self.program.tables[table.index()], self.get(way, index));
                let known = if index.interval().size() <= FEW {
                    let entries = (index.low..=index.high).filter_map(|at| table.get(at));
                    entries
                        .map(Known::exactly)
                        .reduce(Known::join)
                        .ok_or(Lost)?
                } else {
                    Known::between(table.low, table.high)
                };
                (to, known)
            }
            Instruction::Extract { to, .. } => (to, Known::ANYTHING),
            Instruction::Insert { bits, .. } => (bits.word, Known::ANYTHING),
            Instruction::Load { to, array, index } => {
                let elements = self.elements(array, self.get(way, index))?;
                let values = elements.map(|at| self.get(way, array.element(at)));
                (to, values.reduce(Known::join).ok_or(Lost)?)
            }
            Instruction::Store { array, index, from } => {
                return self.store(way, array, [index, from]).map(|()| true);
            }
            Instruction::Push {
                array,
                length,
                from,
            } => {
                self.store(way, array, [length, from])?;
                let longer = self.compute(Function::Add, self.get(way, length), Known::exactly(1));
                (length, longer.ok_or(Lost)?.0)
            }
            Instruction::Branch {
                comparison,
                left,
                right,
                target,
            } => return Ok(self.branch(way, comparison, [left, right], target.0 as usize)),
            Instruction::Jump(target) => return Ok(self.jump(way, target.0 as usize)),
            Instruction::Switch { index, .. } => return self.switch(way, index),
            Instruction::Stop(Exit::Done) => {
                endings.push(self.ending(way));
                return Ok(false);
            }
            Instruction::Stop(exit @ (Exit::Refused | Exit::Fault)) => {
                self.may_fault |= exit == Exit::Fault;
                return Ok(false);
            }
            Instruction::Stop(Exit::Defer) => return Err(Lost),
            Instruction::Ask(question) => return self.ask(way, question).map(|()| true),
            Instruction::Mark(_) => return Ok(true),
        };
        self.set(way, to, known);
        Ok(true)
    }

    /// Notes that an instruction may end a run in error.
    fn blame(&mut self, at: usize) {
        self.may_fault = true;
        self.suspect.get_or_insert(self.program.spans[at]);
    }

    /// The result, and whether it may be an error instead. Nothing if it surely is one.
    fn compute(&self, function: Function, a: Known, b: Known) -> Option<(Known, bool)> {
        if let (Some(a), Some(b)) = (a.number(), b.number()) {
            return Some((Known::exactly(self.program.apply(function, a, b)?), false));
        }
        let comparison = match function {
            Function::Equal => Comparison::Equal,
            Function::Unequal => Comparison::Unequal,
            Function::Less => Comparison::Less,
            Function::AtLeast => Comparison::AtLeast,
            _ => {
                let Program {
                    instance, tables, ..
                } = &self.program;
                let operands = [a.interval(), b.interval()];
                let board = instance.board();
                let cells = Interval::new(0, board.volume() as i64);
                let (interval, may_fail) = function.outcome(operands, cells, board, tables);
                return Some((interval.into(), may_fail));
            }
        };
        let can = |comparison| i64::from(a.given(comparison, b).is_some());
        Some((
            Known::between(1 - can(comparison.negated()), can(comparison)),
            false,
        ))
    }

    fn branch(
        &mut self,
        way: &mut Way,
        comparison: Comparison,
        operands: [Register; 2],
        target: usize,
    ) -> bool {
        let [a, b] = operands.map(|register| self.get(way, register));
        if let (Some(a), Some(b)) = (a.number(), b.number()) {
            return !comparison.holds(a, b) || self.jump(way, target);
        }
        let (taken, passed) = (a.given(comparison, b), a.given(comparison.negated(), b));
        let Some(passed) = passed else {
            return taken.is_some() && self.jump(way, target);
        };
        let is_dead = matches!(
            self.program.code[target],
            Instruction::Stop(Exit::Refused | Exit::Fault)
        );
        if taken.is_some() && matches!(self.program.code[target], Instruction::Stop(Exit::Fault)) {
            self.blame(way.next - 1);
        }
        if let Some(taken) = taken.filter(|_| !is_dead) {
            let mut other = self.copy(way);
            self.learn(&mut other, operands, taken);
            if self.jump(&mut other, target) {
                self.wait(other);
            }
        }
        self.learn(way, operands, passed);
        true
    }

    /// Narrows the operands of a branch that a way has just passed.
    #[inline(always)]
    fn learn(&self, way: &mut Way, operands: [Register; 2], narrowed: [Known; 2]) {
        for (register, known) in operands.into_iter().zip(narrowed) {
            self.set(way, register, known);
            if let Some(slot) = self.read_just_before(way, register) {
                way.values[slot] = known;
            }
        }
    }

    /// The slot that a register was read from, if that is the only way into the last branch.
    fn read_just_before(&self, way: &Way, register: Register) -> Option<usize> {
        let branch = way.next - 1;
        match self.program.code[branch.checked_sub(1)?] {
            Instruction::Ask(Question::Read { to, slot })
                if to == register && slot != to && !self.is_target[branch] =>
            {
                self.get(way, slot).number().map(|slot| slot as usize)
            }
            _ => None,
        }
    }

    fn switch(&mut self, way: &mut Way, index: Register) -> Result<bool, Lost> {
        let at = way.next - 1;
        let target = |tracker: &Self, case: i64| {
            tracker.program.code[at].targets()[case as usize].0 as usize
        };
        let last = self.program.code[at].targets().len() as i64 - 1;
        let cases = self.get(way, index).within(0, last).ok_or(Lost)?;
        for case in cases.low..cases.high {
            let mut other = self.copy(way);
            self.set(&mut other, index, Known::exactly(case));
            if self.jump(&mut other, target(self, case)) {
                self.wait(other);
            }
        }
        self.set(way, index, Known::exactly(cases.high));
        Ok(self.jump(way, target(self, cases.high)))
    }

    fn ending(&self, way: &Way) -> Ending {
        let Program {
            output, written, ..
        } = self.program;
        let length = self.get(way, written.element(0)).high;
        let elements = (0..length.min(output.length.into())).map(|at| output.element(at as usize));
        Ending {
            tracked: way.values[self.tracked],
            output: elements.map(|element| self.get(way, element)).collect(),
        }
    }

    fn slots_picked(&mut self, slot: Known) -> Result<RangeInclusive<usize>, Lost> {
        let length = self.slots as u32;
        self.elements(Array { first: 0, length }, slot)
    }

    /// The piece of a solid kind that may be on a cell.
    fn occupant(&self, way: &Way, kind: usize, cell: Known) -> Known {
        let instance = &self.program.instance;
        let pieces = &instance.kinds[kind];
        let as_cell = |known: Known| {
            let number = known.number().filter(|&number| number > 0)?;
            Some(decode(instance.board(), number, Type::Cell))
        };
        let is_tracked_there = (pieces.contains(&self.tracked))
            .then(|| as_cell(way.values[self.tracked]).zip(as_cell(cell)))
            .flatten()
            .map(|(position, cell)| instance.covers(self.tracked, position, cell));
        match is_tracked_there {
            Some(true) => Known::exactly(self.tracked as i64 + 1),
            Some(false) if pieces.len() == 1 => Known::exactly(0),
            _ => Known::between(pieces.start as i64 + 1, pieces.end as i64).join(Known::exactly(0)),
        }
    }

    fn ask(&mut self, way: &mut Way, question: Question) -> Result<(), Lost> {
        match question {
            Question::Read { to, slot } => {
                let slots = self.slots_picked(self.get(way, slot))?;
                let known = way.values[slots].iter().copied().reduce(Known::join);
                self.set(way, to, known.ok_or(Lost)?);
            }
            Question::Write { slot, from } => {
                let (slots, known) = (self.slots_picked(self.get(way, slot))?, self.get(way, from));
                match &mut way.values[slots.clone()] {
                    [only] => *only = known,
                    several => several.iter_mut().for_each(|old| *old = old.join(known)),
                }
                self.written.push(slots);
            }
            Question::Occupant { to, kind, cell } => {
                let occupant = self.occupant(way, kind as usize, self.get(way, cell));
                self.set(way, to, occupant);
            }
            // The program has tested for walls, and other pieces may be anywhere.
            Question::RequireRoom { .. } => {}
            // A mark holds the tracked slot as it was. What was known of the others is lost.
            Question::Save { to } => {
                let tracked = way.values[self.tracked];
                self.set(way, to, tracked);
            }
            Question::Restore { mark } => {
                way.values[..self.slots].copy_from_slice(&self.fresh[..self.slots]);
                way.values[self.tracked] = self.get(way, mark);
            }
            Question::HasChanged { to, .. } => self.set(way, to, Known::between(0, 1)),
            Question::Suppose { .. } | Question::Retract => return Err(Lost),
        }
        Ok(())
    }
}
