//! Symbolic execution: runs a program on a state of which an oracle tells only what is asked.
//!
//! Reading a slot asks nothing yet. The oracle is asked when the value is used, and if it is only
//! compared with another, then only whether the two are equal.

mod argument;
mod instructions;
mod pieces;

pub(super) use argument::Argument;

use super::oracle::{Answer, Oracle, UNKNOWN};
use crate::diagnostic::Span;
use crate::ir::program::Instruction;
use crate::ir::{Exit, Program, Register, Registers, decode, encode};
use crate::model::rules::{NONE, Type, Value, point};
use crate::reference::Instance;

/// Where the piece of a local task is taken to be: far from every edge.
pub(super) const CENTRE: Value = point(500_000, 500_000, 500_000);

/// What a register holds.
#[derive(Clone, Copy)]
enum Content {
    Number(i64),
    /// What a slot held when the move began.
    Initial(usize),
    /// A cell that is known only by where it lies from [`CENTRE`].
    Relative(Value),
    /// The last argument of the move.
    Argument,
}

pub(crate) struct Executor<'a, O> {
    instance: &'a Instance,
    pub oracle: O,
    /// Whether the one piece is at [`CENTRE`].
    is_relative: bool,
    types: Vec<Type>,
    registers: Vec<Content>,
    argument: Argument,
    /// The state as the move has left it so far, and as it began.
    pub slots: Vec<Value>,
    initial: Vec<Value>,
    /// The slots of `initial` that are known.
    learned: Vec<usize>,
    /// Each write: the slot, and what it held before.
    pub trail: Vec<(usize, Value)>,
    /// For each supposition in force, the piece that was put on the grid for it, if one was.
    supposed: Vec<Option<usize>>,
    /// How many instructions have been run.
    pub steps: u64,
    /// The instruction in hand, and the one before.
    at: usize,
    before: usize,
    /// The instructions of this run that asked the oracle.
    asking: Vec<usize>,
}

impl<'a, O: Oracle> Executor<'a, O> {
    pub fn new(instance: &'a Instance, oracle: O, is_relative: bool) -> Self {
        let types = instance.slot_types();
        let mut executor = Self {
            instance,
            oracle,
            is_relative,
            registers: Vec::new(),
            argument: Argument::default(),
            slots: vec![UNKNOWN; types.len()],
            initial: vec![UNKNOWN; types.len()],
            types,
            learned: Vec::new(),
            trail: Vec::new(),
            supposed: Vec::new(),
            steps: 0,
            at: 0,
            before: 0,
            asking: Vec::new(),
        };
        executor.forget();
        executor
    }

    /// Prepares to run a program, as often as is wanted.
    pub fn load(&mut self, program: &Program) {
        self.registers.clear();
        self.registers.resize(program.registers, Content::Number(0));
        for &(register, value) in &program.constants {
            self.set(register, value);
        }
    }

    /// Forgets all that is known of the state.
    pub fn forget(&mut self) {
        let written = self.trail.iter().map(|(slot, _)| slot);
        let known = written
            .chain(&self.learned)
            .chain(self.supposed.iter().flatten());
        known.for_each(|&slot| (self.slots[slot], self.initial[slot]) = (UNKNOWN, UNKNOWN));
        self.trail.clear();
        self.learned.clear();
        self.supposed.clear();
        self.asking.clear();
        (self.at, self.before) = (0, 0);
        if self.is_relative {
            self.learn(0, CENTRE);
        }
    }

    /// Takes it that a slot held this value when the move began.
    pub fn learn(&mut self, slot: usize, value: Value) {
        self.learned.push(slot);
        self.initial[slot] = value;
        if self.slots[slot] == UNKNOWN {
            self.slots[slot] = value;
        }
    }

    /// What a slot held when the move began.
    #[inline(always)]
    pub fn initial(&mut self, slot: usize) -> Answer<Value> {
        match self.initial[slot] {
            UNKNOWN => self.ask_for(slot),
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn ask_for(&mut self, slot: usize) -> Answer<Value> {
        self.asking.push(self.at);
        let value = self.oracle.value(slot)?;
        self.learn(slot, value);
        Ok(value)
    }

    /// Runs the loaded program, and appends its output.
    pub fn run(&mut self, program: &Program, input: &[i64], output: &mut Vec<i64>) -> Answer<()> {
        for (index, &value) in input.iter().enumerate() {
            self.set(program.input.element(index), value);
        }
        match program.run(self) {
            Exit::Done => {}
            // The piece may not be there at all, and in no order do the pieces surely come to it.
            Exit::Fault if !self.supposed.is_empty() => return Err(Exit::Defer),
            exit => return Err(exit),
        }
        for index in 0..self.get(program.written.element(0))? as usize {
            output.push(self.get(program.output.element(index))?);
        }
        Ok(())
    }

    /// The rule that asked the most questions in this run, or else the one in hand.
    pub fn busiest_rule(&self, program: &Program) -> Span {
        let mut spans: Vec<Span> = self.asking.iter().map(|&at| program.spans[at]).collect();
        spans.sort_unstable();
        let busiest = spans.chunk_by(PartialEq::eq).max_by_key(|same| same.len());
        busiest.map_or(self.last_rule(program), |same| same[0])
    }

    /// The rule in which the run ended.
    pub fn last_rule(&self, program: &Program) -> Span {
        match program.code[self.at] {
            // Stops are shared, so it is the instruction that led to one that tells.
            Instruction::Stop(_) => program.spans[self.before],
            _ => program.spans[self.at],
        }
    }

    fn content_of(&self, slot: usize, value: Value) -> Content {
        match value {
            UNKNOWN => Content::Initial(slot),
            _ if self.is_relative && slot == 0 && value != NONE => Content::Relative(value),
            _ => Content::Number(encode(self.instance.board(), value, self.types[slot])),
        }
    }

    /// A register's content, with an initial value in place of its slot if that is known by now.
    #[inline(always)]
    fn content(&mut self, register: Register) -> Content {
        match self.registers[register.0 as usize] {
            Content::Initial(slot) => {
                let content = self.content_of(slot, self.initial[slot]);
                self.registers[register.0 as usize] = content;
                content
            }
            known => known,
        }
    }

    /// The number in a register that may hold none yet. Most do, so this is kept out of their way.
    #[inline(never)]
    fn resolve(&mut self, register: Register) -> Answer<i64> {
        match self.registers[register.0 as usize] {
            Content::Initial(slot) => _ = self.initial(slot)?,
            Content::Argument => return self.argument(),
            _ => {}
        }
        match self.content(register) {
            Content::Number(number) => Ok(number),
            _ => Err(Exit::Defer),
        }
    }

    /// The numbers in two registers, if both hold one.
    #[inline(always)]
    fn numbers(&self, registers: [Register; 2]) -> Option<[i64; 2]> {
        match registers.map(|register| self.registers[register.0 as usize]) {
            [Content::Number(left), Content::Number(right)] => Some([left, right]),
            _ => None,
        }
    }

    /// Whether two registers are equal, where one may hold no number. If `is_refused`, being equal
    /// only gets the move refused, and that answer needs no run of its own.
    #[inline(never)]
    fn may_equal(&mut self, [left, right]: [Register; 2], is_refused: bool) -> Answer<bool> {
        use Content::{Argument, Initial, Number, Relative};
        for side in [left, right] {
            if let Argument = self.content(side) {
                self.registers[side.0 as usize] = Number(self.argument()?);
            }
        }
        let contents = (self.content(left), self.content(right));
        if let (Initial(slot), Number(number)) | (Number(number), Initial(slot)) = contents
            && is_refused
        {
            let value = decode(self.instance.board(), number, self.types[slot]);
            if self.oracle.assume_differs(slot, value) {
                return Ok(false);
            }
        }
        match contents {
            (Number(a), Number(b)) | (Relative(a), Relative(b)) => Ok(a == b),
            (Relative(_), Number(0)) | (Number(0), Relative(_)) => Ok(false),
            (Initial(slot), _) => self.initial_equals(slot, right),
            (_, Initial(slot)) => self.initial_equals(slot, left),
            _ => Err(Exit::Defer),
        }
    }

    /// The cell in a register, as a slot would hold it.
    #[inline(always)]
    fn cell(&mut self, register: Register) -> Answer<Value> {
        if self.is_relative {
            self.content(register);
        }
        match self.registers[register.0 as usize] {
            Content::Relative(cell) => Ok(cell),
            _ => match self.get(register)? {
                0 => Ok(NONE),
                _ if self.is_relative => Err(Exit::Defer),
                number => Ok(decode(self.instance.board(), number, Type::Cell)),
            },
        }
    }

    fn initial_equals(&mut self, slot: usize, other: Register) -> Answer<bool> {
        let number = self.get(other)?;
        let value = decode(self.instance.board(), number, self.types[slot]);
        if self.initial[slot] == UNKNOWN {
            self.asking.push(self.at);
            if self.oracle.equals(slot, value)? {
                self.learn(slot, value);
            }
        }
        Ok(self.initial[slot] == value)
    }

    fn write(&mut self, slot: usize, from: Register) -> Answer<()> {
        let value = if slot < self.instance.pieces.len() {
            // Which cells are vacant depends on where each piece that has moved began.
            self.initial(slot)?;
            self.cell(from)?
        } else {
            let number = self.get(from)?;
            decode(self.instance.board(), number, self.types[slot])
        };
        self.trail.push((slot, self.slots[slot]));
        self.slots[slot] = value;
        Ok(())
    }
}
