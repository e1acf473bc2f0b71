//! Going through a level's actions, and what must hold before one is made.
//!
//! Actions are in the order of their arguments, so they form a tree with a level for each
//! parameter. A part of a guard is tested as high in that tree as it can be.

use super::operand::{Interval, Operand};
use super::refusal::Cause;
use super::set::Part;
use super::{Binding, Lowering, Trace};
use crate::ir::program::{Comparison, Instruction, Label, Register};
use crate::ir::{Function, encode};
use crate::model::rules::{Expr, Joint, Move, NONE, Op, Parameter, Type};
use crate::reference::Reason;
use std::ops::Range;

/// A longer condition is not looked into for errors.
const LONGEST_CONDITION: usize = 512;
/// So many values of a parameter are not unrolled if each turn has a long end, which takes most of
/// its time anyway.
const MANY_VALUES: usize = 8;

pub(super) type Turn<'t, 'a> = &'t mut dyn FnMut(&mut Lowering<'a>, &'a Move, Operand, Checked);

/// What has been tested of a move already.
#[derive(Clone, Copy, Default)]
pub(super) struct Checked {
    /// How many of its parameters are known not to be pieces that are off the grid.
    parameters: usize,
    /// How many of the first conditions that `and` joins in its guard, and a bit for each later one.
    conditions: usize,
    later_conditions: u64,
}

impl Checked {
    /// The conditions of a guard that are still to be tested, each with its number.
    fn untested(self, rule: &Move) -> impl Iterator<Item = (usize, &Expr)> {
        let later = conditions(rule)
            .into_iter()
            .enumerate()
            .skip(self.conditions);
        later.filter(move |&(number, _)| number >= 64 || self.later_conditions >> number & 1 == 0)
    }
}

/// The move in hand, if it has a choice for each member of a set.
#[derive(Clone, Copy)]
pub(super) struct Choices {
    rule: usize,
    action: Operand,
}

/// The actions of one move, grouped by their first so many arguments.
pub(super) struct Tier {
    /// For each group, its last argument.
    values: Vec<i64>,
    /// For each group of the tier above, its first group here; and last, how many there are.
    firsts: Vec<i64>,
}

impl Tier {
    /// The values under each group of the tier above, if they are the same for all.
    fn common_values(&self) -> Option<&[i64]> {
        let under = |ends: &[i64]| &self.values[ends[0] as usize..ends[1] as usize];
        let first = under(&self.firsts);
        self.firsts
            .windows(2)
            .all(|ends| under(ends) == first)
            .then_some(first)
    }
}

/// The conditions that `and` joins in a move's guard.
fn conditions(rule: &Move) -> Vec<&Expr> {
    let (mut found, mut pending): (_, Vec<&Expr>) = (Vec::new(), rule.guard.iter().collect());
    while let Some(condition) = pending.pop() {
        match &condition.op {
            Op::And(sides) => pending.extend(sides.iter().rev()),
            _ => found.push(condition),
        }
    }
    found
}

impl<'a> Lowering<'a> {
    /// Each move that has any action, with its actions.
    fn moves(&self) -> Vec<(usize, Range<usize>)> {
        let actions = &self.instance.actions;
        let first = |rule| actions.partition_point(|action| action.rule < rule);
        let all = (0..self.rules.moves.len()).map(|rule| (rule, first(rule)..first(rule + 1)));
        all.filter(|(_, actions)| !actions.is_empty()).collect()
    }

    fn argument(&self, action: usize, index: usize, of: Type) -> i64 {
        encode(
            self.instance.board(),
            self.instance.action(action).1[index],
            of,
        )
    }

    /// Lowers `body` with the parameters of a move as they are in one of some of its actions.
    pub fn with_action(
        &mut self,
        rule: usize,
        among: &Range<usize>,
        action: Operand,
        body: impl FnOnce(&mut Self),
    ) {
        let outer = self.locals.clone();
        for (place, parameter) in self.rules.moves[rule].parameters.iter().enumerate() {
            let argument = |number| self.argument(number, place, parameter.of);
            let values = self.intern(among.start as i64, among.clone().map(argument).collect());
            let value = self.compute_with(Function::Table(values), action, 0);
            self.locals[parameter.local] = Binding::Value(value);
        }
        self.choices = Some(Choices { rule, action });
        body(self);
        self.locals = outer;
    }

    /// Lowers `turn` for the action whose number is in a register.
    pub fn chosen_action(&mut self, register: Register, turn: Turn<'_, 'a>) {
        for (index, actions) in self.moves() {
            let (rule, other) = (&self.rules.moves[index], self.builder.label());
            let numbers = Interval::new(actions.start as i64, actions.end as i64 - 1);
            self.scope(|lowering| {
                let action = Operand::Held(register, Interval::new(numbers.low, i64::MAX));
                let action = lowering.confine(action, numbers, other);
                lowering.with_action(index, &actions, action, |lowering| {
                    turn(lowering, rule, action, Checked::default());
                });
            });
            self.builder.bind(other);
        }
        self.defer();
    }

    /// Lowers `turn` for every action, in declared order.
    pub fn each_action(&mut self, turn: Turn<'_, 'a>) {
        let moves = self.moves();
        for (index, actions) in moves.iter().cloned() {
            self.room = 2 * self.effort.unrolled / moves.len().max(2);
            let promising = |lowering: &mut Self| lowering.each_promising(index, &actions, turn);
            if self.attempt(usize::MAX, promising).is_some() {
                continue;
            }
            let tiers = self.tiers(&self.rules.moves[index], actions.clone());
            let path = Path {
                rule: index,
                first_action: actions.start as i64,
                depth: 0,
            };
            self.descend(path, &tiers, Operand::ZERO, Checked::default(), turn);
        }
    }

    /// A tier for each parameter and, if the move has choices, a last one for single actions.
    fn tiers(&self, rule: &Move, actions: Range<usize>) -> Vec<Tier> {
        let count = rule.parameters.len() + usize::from(rule.choices.is_some());
        let empty = || Tier {
            values: Vec::new(),
            firsts: Vec::new(),
        };
        let mut tiers: Vec<Tier> = std::iter::repeat_with(empty).take(count).collect();
        for action in actions.clone() {
            let arguments = |action| &self.instance.action(action).1[..rule.parameters.len()];
            let earlier = if action == actions.start {
                &[]
            } else {
                arguments(action - 1)
            };
            let shared = earlier
                .iter()
                .zip(arguments(action))
                .take_while(|(a, b)| a == b)
                .count();
            for (depth, tier) in tiers.iter_mut().enumerate().skip(shared) {
                if depth > shared || action == actions.start {
                    tier.firsts.push(tier.values.len() as i64);
                }
                let parameter = rule.parameters.get(depth);
                tier.values.push(
                    parameter.map_or(0, |parameter| self.argument(action, depth, parameter.of)),
                );
            }
        }
        for tier in &mut tiers {
            tier.firsts.push(tier.values.len() as i64);
        }
        tiers
    }

    /// Goes through the actions under one group of the tier above `path.depth`.
    fn descend(
        &mut self,
        path: Path,
        tiers: &[Tier],
        group: Operand,
        checked: Checked,
        turn: Turn<'_, 'a>,
    ) {
        let rule = &self.rules.moves[path.rule];
        let Some(tier) = tiers.get(path.depth) else {
            let action = self.compute_with(Function::Add, group, path.first_action);
            self.choices = Some(Choices {
                rule: path.rule,
                action,
            });
            return turn(self, rule, action, checked);
        };
        let skip = self.builder.label();
        self.builder.span = rule.span;
        let checked = self.test_early(rule, tiers, path.depth, checked, skip);
        let first = self.look_up(group, |group| tier.firsts[group]);
        let (values, numbers) = match tier.common_values() {
            Some(common) => (
                common,
                self.numbers_worth_trying(rule, path.depth, common, checked),
            ),
            None => {
                let last = self.look_up(group, |group| tier.firsts[group + 1] - 1);
                (&tier.values[..], Part::Range(first, last))
            }
        };
        let offset = if tier.common_values().is_some() {
            first
        } else {
            Operand::ZERO
        };
        let each = match self.frame.is_end_shared && values.len() >= MANY_VALUES {
            true => Self::each_in_loop,
            false => Self::each,
        };
        let values = self.intern(0, values.to_vec());
        each(self, &[numbers], &mut |lowering, number| {
            let group = lowering.compute(Function::Add, offset, number);
            let group = lowering.narrow(group, Interval::new(0, tier.values.len() as i64 - 1));
            let deeper = Path {
                depth: path.depth + 1,
                ..path
            };
            let Some(parameter) = rule.parameters.get(path.depth) else {
                return lowering.descend(deeper, tiers, group, checked, turn);
            };
            let value = lowering.compute_with(Function::Table(values), number, 0);
            lowering.with_local(parameter.local, value, |lowering| {
                lowering.descend(deeper, tiers, group, checked, turn);
            });
        });
        self.builder.bind(skip);
    }

    /// The numbers of some values of a parameter, less those that the next condition always refuses.
    fn numbers_worth_trying(
        &mut self,
        rule: &'a Move,
        depth: usize,
        values: &[i64],
        checked: Checked,
    ) -> Part {
        let all = Part::Range(Operand::ZERO, Operand::count(values.len() - 1));
        let (Some(parameter), Some((_, condition))) =
            (rule.parameters.get(depth), checked.untested(rule).next())
        else {
            return all;
        };
        if !self.is_optimised()
            || self.trace == Trace::Refusals
            || rule.choices.is_some()
            || self.is_out_of_work()
        {
            return all;
        }
        let may_pass = |&number: &i64| {
            let value = Operand::Constant(values[number as usize]);
            let truth =
                |lowering: &mut Self| lowering.evaluate(|lowering| lowering.truth(condition));
            self.with_local(parameter.local, value, truth) != Some(Some(0))
        };
        let numbers: Vec<i64> = (0..values.len() as i64).filter(may_pass).collect();
        match numbers.len() == values.len() {
            true => all,
            false => Part::List(self.intern(0, numbers)),
        }
    }

    /// Tests what can be tested once the first `chosen` parameters are, and jumps if that fails.
    fn test_early(
        &mut self,
        rule: &'a Move,
        tiers: &[Tier],
        chosen: usize,
        mut checked: Checked,
        skip: Label,
    ) -> Checked {
        if self.trace == Trace::Refusals {
            return checked;
        }
        for parameter in &rule.parameters[checked.parameters..chosen] {
            self.jump_if_absent(parameter.local, parameter.of, skip);
        }
        checked.parameters = chosen;
        // A guard may be in error where a later piece is off the grid, and is then never tested.
        let mut later = rule.parameters[chosen..].iter();
        if rule.choices.is_some() || later.any(|parameter| matches!(parameter.of, Type::Piece(_))) {
            return checked;
        }
        // The conditions that need a later parameter. One after them is tested before its turn only
        // if neither it nor any of them can be in error.
        let (mut passed_over, mut is_in_turn) = (Vec::new(), true);
        for (number, condition) in checked.untested(rule) {
            let test = |lowering: &mut Self| {
                let start = lowering.builder.code.len();
                lowering.branch(condition, false, skip);
                (is_in_turn || !lowering.may_fault_since(start)).then_some(())
            };
            let parameters = || rule.parameters.iter().zip(tiers).skip(chosen);
            if !is_in_turn
                && (!self.effort.is_thorough
                    || number >= 64
                    || passed_over
                        .drain(..)
                        .any(|earlier| self.faultless_length(earlier, parameters()).is_none()))
            {
                break;
            } else if self.attempt(usize::MAX, test).is_none() {
                passed_over.push(condition);
                is_in_turn = false;
            } else if is_in_turn {
                checked.conditions = number + 1;
            } else {
                checked.later_conditions |= 1 << number;
            }
        }
        checked
    }

    /// The instructions that a condition takes, if it surely ends, and is in no error, for all values
    /// of some parameters.
    pub fn faultless_length<'t>(
        &mut self,
        condition: &'a Expr,
        parameters: impl Iterator<Item = (&'a Parameter, &'t Tier)>,
    ) -> Option<usize> {
        let (mut length, locals) = (None, self.locals.clone());
        // Two short loops, one inside the other, surely end in time.
        self.unmetered_depth = self.nesting.loops + 2;
        self.attempt::<()>(LONGEST_CONDITION, |lowering| {
            for (parameter, tier) in parameters {
                let values = lowering.intern(0, tier.values.clone());
                let value = Operand::held(lowering.builder.temporary(), lowering.entries(values));
                lowering.locals[parameter.local] = Binding::Value(value);
            }
            let (start, end) = (lowering.builder.code.len(), lowering.builder.label());
            lowering.branch(condition, false, end);
            lowering.builder.bind(end);
            let may_fault = lowering.builder.is_abandoned()
                || lowering.may_fault_since(start)
                || lowering.builder.jumps_since(start, lowering.exits.defer);
            length = (!may_fault).then(|| lowering.builder.code.len() - start);
            None
        });
        (self.locals, self.unmetered_depth) = (locals, 0);
        length
    }

    /// Whether the code from `start` on may find the rules in error.
    pub fn may_fault_since(&self, start: usize) -> bool {
        let may_fault = |instruction: &Instruction| {
            matches!(
                instruction,
                Instruction::Compute {
                    may_fault: true,
                    ..
                }
            )
        };
        self.builder.jumps_since(start, self.exits.fault)
            || self.builder.code[start..].iter().any(may_fault)
    }

    /// Jumps if a parameter is a piece that is off the grid.
    fn jump_if_absent(&mut self, local: usize, of: Type, target: Label) {
        if matches!(of, Type::Piece(_)) {
            let piece = self.local(local);
            self.when(piece, |lowering| {
                let piece = lowering.some_piece(piece);
                let is_present = lowering.presence(piece);
                lowering.jump_if_zero(is_present, target);
            });
        }
    }

    /// Blocks a move that does not exist in this state, by what has not been tested yet.
    pub fn require_allowed(&mut self, rule: &'a Move, checked: Checked) {
        for parameter in &rule.parameters[checked.parameters..] {
            let cause = Cause::new(Reason::Absent, parameter.domain.span);
            self.refuse_when(cause, |lowering, refused| {
                lowering.jump_if_absent(parameter.local, parameter.of, refused);
            });
        }
        self.require_idle_choices(rule);
        let Some(guard) = &rule.guard else {
            return;
        };
        let cause = Cause::new(Reason::Guard, guard.span);
        // A program that traces refusals has tested no part early.
        if self.trace == Trace::Refusals {
            return self.refuse_by_parts(guard, Joint::And, cause);
        }
        self.refuse_when(cause, |lowering, refused| {
            for (_, condition) in checked.untested(rule) {
                lowering.branch(condition, false, refused);
            }
        });
    }

    /// A piece that is off the grid has no choice to make, so only one of its choices stands.
    fn require_idle_choices(&mut self, rule: &'a Move) {
        let (Some((members, parameter)), Some(choices)) = (&rule.choices, self.choices) else {
            return;
        };
        if !members.holds_pieces() {
            return;
        }
        let choosers = &self.instance.choosers[choices.rule];
        for piece in choosers.values().filter(|&piece| piece != NONE) {
            let kind = &self.rules.kinds[self.instance.pieces[piece as usize].kind];
            let prefers_stay = !kind.many && parameter.of == Type::Direction;
            self.refuse_when(
                Cause::new(Reason::Absent, members.span),
                |lowering, refused| {
                    let (piece, allowed) = (Operand::Constant(piece + 1), lowering.builder.label());
                    let is_present = lowering.presence(piece);
                    lowering.jump_unless_zero(is_present, allowed);
                    let (offered, mut idle) =
                        (lowering.members(&parameter.domain), lowering.begin_merge());
                    if prefers_stay {
                        lowering.each(&offered, &mut |lowering, value| {
                            let is_stay = lowering.compute_with(Function::Equal, value, 0);
                            lowering.when(is_stay, |lowering| lowering.deliver(&mut idle, value));
                        });
                    }
                    lowering.each(&offered, &mut |lowering, first| {
                        lowering.deliver(&mut idle, first)
                    });
                    lowering.defer();
                    let (idle, chosen) = (
                        lowering.end_merge(idle),
                        lowering.choice(piece, Type::Piece(None)),
                    );
                    lowering.jump_if(chosen, Comparison::Unequal, idle, refused);
                    lowering.builder.bind(allowed);
                },
            );
        }
    }

    /// What the move in hand chooses for one member of its set.
    pub fn choice(&mut self, member: Operand, of: Type) -> Operand {
        let Some(Choices {
            rule: index,
            action,
        }) = self.choices
        else {
            return self.fault();
        };
        let (rule, choosers) = (&self.rules.moves[index], &self.instance.choosers[index]);
        let Some((_, parameter)) = &rule.choices else {
            return self.fault();
        };
        let number = self.number_in(choosers, of, member, self.exits.fault);
        if !self.builder.is_reachable() {
            return Operand::ZERO;
        }
        let (actions, members) = (self.interval(action), self.interval(number));
        let (first, count) = (rule.parameters.len(), members.size() as i64);
        let mut values = Vec::new();
        for action in actions.low..=actions.high {
            let chosen =
                |member| self.argument(action as usize, first + member as usize, parameter.of);
            values.extend((members.low..=members.high).map(chosen));
        }
        self.work += values.len() as u64 / 16;
        let values = self.intern(actions.low * count + members.low, values);
        let row = self.compute_with(Function::Multiply, action, count);
        let index = self.compute(Function::Add, row, number);
        self.compute_with(Function::Table(values), index, 0)
    }
}

/// A place in the tree of one move's actions.
#[derive(Clone, Copy)]
struct Path {
    rule: usize,
    first_action: i64,
    depth: usize,
}
