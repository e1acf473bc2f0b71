//! Code that is lowered once and called: hooks that a hook sets off, and the end of a turn.
//!
//! A caller puts the arguments and its own number in registers, and jumps. The subroutine says in
//! another whether it was blocked, and jumps back by that number. Only hooks can call themselves,
//! so only they keep their registers on a stack.

use super::list::ListBinding;
use super::operand::{Interval, Operand};
use super::{Binding, Lowering};
use crate::ir::Function;
use crate::ir::program::{Array, Instruction, Label, Register};
use crate::limits;
use crate::model::rules::Hook;

/// The elements of the stack.
const STACK: usize = 1 << 15;
/// Each call takes at least so many, so that the stack is full before hooks are nested too deeply.
const LEAST_FRAME: usize = STACK / (limits::HOOK_DEPTH as usize - 2) + 1;
/// After so many subroutines, no more are specialised to their arguments.
const MOST_SPECIALISED: usize = 32;

#[derive(Default)]
pub(super) struct Subroutines<'a> {
    all: Vec<Subroutine<'a>>,
    /// The stack, and how much of it is in use.
    stack: Option<(Array, Register)>,
    caller: Caller,
}

/// What is being lowered.
#[derive(Clone, Copy, Default, PartialEq)]
enum Caller {
    #[default]
    Move,
    InlinedHook,
    CalledHook,
}

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Hook(&'a Hook),
    /// Its one argument is the action.
    EndOfTurn,
}

struct Subroutine<'a> {
    body: Body<'a>,
    /// Each is a constant, or the register that it is passed in.
    parameters: Vec<Operand>,
    entry: Label,
    exit: Label,
    /// Where to go back to, and which of those places is meant.
    returns: Vec<Label>,
    caller: Register,
    is_blocked: Register,
}

impl Body<'_> {
    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Hook(hook), Self::Hook(other)) => std::ptr::eq(hook, other),
            (Self::EndOfTurn, Self::EndOfTurn) => true,
            _ => false,
        }
    }
}

impl<'a> Lowering<'a> {
    /// `arguments` are the piece, the cell and the heading.
    pub fn fire(&mut self, hook: &'a Hook, arguments: [Operand; 3]) {
        if self.subroutines.caller != Caller::Move {
            return self.call(Body::Hook(hook), &arguments);
        }
        self.subroutines.caller = Caller::InlinedHook;
        self.hook_body(hook, &arguments);
        self.subroutines.caller = Caller::Move;
    }

    fn hook_body(&mut self, hook: &'a Hook, arguments: &[Operand]) {
        // It may run inside an action that it calls, so it gets names of its own.
        let outer = std::mem::replace(&mut self.locals, vec![Binding::Unbound; self.rules.locals]);
        let lists = std::mem::replace(
            &mut self.lists,
            vec![ListBinding::Unbound; self.rules.lists],
        );
        for (&local, &value) in hook.locals.iter().zip(arguments) {
            self.locals[local] = Binding::Value(value);
        }
        let here = std::mem::replace(&mut self.refuge.here, arguments[1]);
        self.block(&hook.body);
        self.refuge.here = here;
        (self.locals, self.lists) = (outer, lists);
    }

    /// The subroutine that takes these arguments.
    fn subroutine(&mut self, body: Body<'a>, arguments: &[Operand]) -> usize {
        let is_specialised =
            matches!(body, Body::Hook(_)) && self.subroutines.all.len() < MOST_SPECIALISED;
        let fixed = |argument: &Operand| argument.constant().filter(|_| is_specialised);
        let takes = |subroutine: &Subroutine| {
            let parameters = subroutine
                .parameters
                .iter()
                .map(|parameter| parameter.constant());
            subroutine.body.is(body) && parameters.eq(arguments.iter().map(fixed))
        };
        if let Some(index) = self.subroutines.all.iter().position(takes) {
            return index;
        }
        let parameter = |argument| match fixed(argument) {
            Some(value) => Operand::Constant(value),
            None => Operand::Held(self.builder.register(), Interval::ALL),
        };
        let subroutine = Subroutine {
            body,
            parameters: arguments.iter().map(parameter).collect(),
            entry: self.builder.label(),
            exit: self.builder.label(),
            returns: Vec::new(),
            caller: self.builder.register(),
            is_blocked: self.builder.register(),
        };
        self.subroutines.all.push(subroutine);
        self.subroutines.all.len() - 1
    }

    pub fn call(&mut self, body: Body<'a>, arguments: &[Operand]) {
        if !self.builder.is_reachable() {
            return;
        }
        let may_recur = self.subroutines.caller == Caller::CalledHook;
        if may_recur && self.gathering.holds_array() {
            self.defer();
            return;
        }
        self.effects.writes += 1;
        self.effects.relocations += 1;
        self.effects.calls += 1;
        self.note_moved(Interval::ALL);
        self.effects.placements += u64::from(self.rules.kinds.iter().any(|kind| kind.removable));
        let kept = may_recur.then(|| self.keep_registers());
        let (index, back) = (self.subroutine(body, arguments), self.builder.label());
        let subroutine = &mut self.subroutines.all[index];
        let Subroutine {
            entry,
            caller,
            is_blocked,
            ..
        } = *subroutine;
        let number = Operand::count(subroutine.returns.len());
        subroutine.returns.push(back);
        for (parameter, &argument) in subroutine.parameters.clone().into_iter().zip(arguments) {
            if let Operand::Held(register, _) = parameter {
                self.assign(register, argument);
            }
        }
        self.assign(caller, number);
        self.builder.jump(entry);
        self.builder.bind_entry(back);
        if let Some(kept) = kept {
            self.take_registers_back(&kept);
        }
        self.jump_unless_zero(Operand::Held(is_blocked, Interval::TRUTH), self.blocked());
    }

    /// The stack, which a program that has hooks empties at its start.
    pub fn prepare_stack(&mut self) {
        if self.rules.tiles.iter().any(|tile| tile.has_hook()) {
            let depth = self.builder.register();
            self.assign(depth, Operand::ZERO);
            self.subroutines.stack = Some((
                Array {
                    first: 0,
                    length: 0,
                },
                depth,
            ));
        }
    }

    fn keep_registers(&mut self) -> Vec<Register> {
        self.burn(Operand::Constant(8));
        let Some((stack, depth)) = &mut self.subroutines.stack else {
            return Vec::new();
        };
        if stack.length == 0 {
            *stack = self.builder.array(STACK);
        }
        let (stack, depth) = (*stack, *depth);
        let mut kept = self.builder.temporaries_in_use().to_vec();
        kept.resize(kept.len().max(LEAST_FRAME), kept[0]);
        for &register in &kept {
            self.push(stack, depth, Operand::Held(register, Interval::ALL));
        }
        kept
    }

    fn take_registers_back(&mut self, kept: &[Register]) {
        let Some((array, depth)) = self.subroutines.stack else {
            return;
        };
        for &to in kept.iter().rev() {
            self.scope(|lowering| {
                let depths = Interval::new(1, STACK as i64);
                lowering.update(depth, depths, Function::Subtract, Operand::ONE);
                lowering.builder.emit(Instruction::Load {
                    to,
                    array,
                    index: depth,
                });
            });
        }
    }

    /// Lowers each subroutine that is called, those that they call included.
    pub fn lower_subroutines(&mut self) {
        let mut is_lowered = Vec::new();
        loop {
            is_lowered.resize(self.subroutines.all.len(), false);
            let is_due = |&index: &usize| {
                !is_lowered[index] && self.builder.is_used(self.subroutines.all[index].entry)
            };
            let Some(index) = (0..is_lowered.len()).find(is_due) else {
                break;
            };
            is_lowered[index] = true;
            self.lower_subroutine(index);
        }
        for subroutine in std::mem::take(&mut self.subroutines.all) {
            self.builder.bind(subroutine.exit);
            let (index, targets) = (subroutine.caller, subroutine.returns.into());
            self.builder.emit(Instruction::Switch { index, targets });
        }
    }

    fn lower_subroutine(&mut self, index: usize) {
        let Subroutine {
            body,
            entry,
            exit,
            caller,
            is_blocked,
            ..
        } = self.subroutines.all[index];
        self.builder.bind_entry(entry);
        self.builder.retire_temporaries();
        self.gathering = Default::default();
        self.restorable = self.frame.restorable();
        self.room = self.effort.unrolled / 2;
        let saved_caller = self.variable(Operand::Held(caller, Interval::ALL));
        let parameters = self.subroutines.all[index].parameters.clone();
        let copy = |parameter| match parameter {
            Operand::Held(register, _) => self.copy_of(register, Interval::ALL),
            constant => constant,
        };
        let arguments: Vec<Operand> = parameters.into_iter().map(copy).collect();
        let refuge = self.with_refuge(false, |lowering| match body {
            Body::Hook(hook) => {
                lowering.subroutines.caller = Caller::CalledHook;
                let (piece, cell) = (
                    lowering.some_piece(arguments[0]),
                    lowering.some_cell(arguments[1]),
                );
                let arguments = [piece, cell, arguments[2]];
                lowering.tentatively(|lowering| lowering.hook_body(hook, &arguments));
            }
            Body::EndOfTurn => {
                lowering.subroutines.caller = Caller::Move;
                lowering.note_moved(Interval::ALL);
                lowering.end_turn(arguments[0]);
            }
        });
        let end = self.builder.label();
        self.assign(is_blocked, Operand::ZERO);
        self.builder.jump(end);
        self.builder.bind(refuge.clean);
        self.builder.bind(refuge.dirty);
        self.assign(is_blocked, Operand::ONE);
        self.builder.bind(end);
        self.assign(caller, Operand::Held(saved_caller, Interval::ALL));
        self.builder.jump(exit);
    }
}
