//! A condition of many tests, as one test of a whole word.
//!
//! `all i in p.x..c.x: free(cell(i, 1))` fails if any of some cells is taken, and which cells those are
//! follows from two small values, its *keys*. So a table gives their bits, and one `And` does the rest.
//! No wording is recognised. The condition is lowered once, and its code is [run](super::decision) for
//! each value of the keys. If each time it comes to a *clause*, "one of these bits is set or one of those
//! is clear", the table takes its place. A condition that reads no bits becomes a plain table.

use super::decision::{Decider, Decision, Ending};
use super::fragment::{Fragment, Slot};
use super::operand::{Interval, Operand};
use super::{Lowering, Storage};
use crate::ir::Function;
use crate::ir::program::{Instruction, Label, Register};
use crate::ir::table::TableId;
use crate::model::rules::Expr;
use rustc_hash::FxHashMap;

/// A longer condition is not looked into.
const LONGEST_CONDITION: usize = 96;
/// The most entries of a table, the most steps that are run to fill it, and the most words of a state.
const MOST_ENTRIES: u64 = 1 << 14;
const MOST_STEPS: usize = 1 << 18;
const MOST_WORDS: u32 = 8;
/// A condition is given up once it has been tried in vain so many more times than with success.
const MOST_FAILURES: i32 = 8;

#[derive(Default)]
pub(super) struct Memory {
    tables: FxHashMap<(Fragment, Vec<Key>, Ending), Option<ClauseTable>>,
    /// By the address of a condition.
    failures: FxHashMap<usize, i32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// The input that holds it, at this shift and with this mask if that is a word of the state.
    slot: Slot,
    field: Option<(i64, i64)>,
    values: Interval,
}

/// That one of `set` is set in a word, or one of `clear` is clear.
#[derive(Clone, Copy, Default)]
struct Clause {
    set: i64,
    clear: i64,
    always: bool,
}

/// The code comes to `ending` just if `(word ^ flipped | spare) & masks[keys]` is not 0.
#[derive(Clone, Copy)]
struct ClauseTable {
    ending: Ending,
    word: Option<Slot>,
    flipped: i64,
    spare: i64,
    masks: TableId,
}

/// What has become of some code that was tried as a clause.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condensed {
    /// It has no more than one test anyway, and was kept.
    Short,
    Tabled,
}

impl Key {
    /// The values that its table has room for, which begin at `none` if they nearly do.
    fn span(self) -> Interval {
        match self.field {
            Some((_, mask)) => Interval::new(0, mask),
            None if self.values.low == 1 => Interval::new(0, self.values.high),
            None => self.values,
        }
    }
}

impl Clause {
    /// The clause under which a tree comes to `wanted`, if there is one. `word` is the one that it tests.
    fn of(decision: &Decision, wanted: Ending, impossible: Ending, word: &mut Option<Slot>) -> Option<Self> {
        let (tested, bits, branches) = match *decision {
            Decision::End(Ending::Other) => return None,
            Decision::End(Ending::Impossible) => return Some(Self::constant(impossible == wanted)),
            Decision::End(ending) => return Some(Self::constant(ending == wanted)),
            Decision::Test { word, bits, ref branches } => (word, bits, branches),
        };
        let if_clear = Self::of(&branches[0], wanted, impossible, word)?;
        let if_set = Self::of(&branches[1], wanted, impossible, word)?;
        (*word.get_or_insert(tested) == tested).then_some(())?;
        match (if_clear.always, if_set.always) {
            (true, true) => Some(if_set),
            (_, true) => Some(Self { set: if_clear.set | bits, ..if_clear }),
            (true, _) if bits.count_ones() == 1 => Some(Self { clear: if_set.clear | bits, ..if_set }),
            _ => ((if_clear.set, if_clear.clear, if_clear.always) == (if_set.set, if_set.clear, false)).then_some(if_set),
        }
    }

    fn constant(always: bool) -> Self {
        Self { always, ..Self::default() }
    }
}

impl<'a> Lowering<'a> {
    pub fn may_condense(&self) -> bool {
        self.is_optimised()
            && !self.is_probing
            && self.builder.is_reachable()
            && self.builder.room() > 0
            && !self.is_out_of_work()
            && self.state.length <= MOST_WORDS
    }

    /// Lowers a jump on a condition as a clause, if that can be done.
    pub fn branch_by_clause(&mut self, condition: &'a Expr, wanted: bool, target: Label) -> Option<Condensed> {
        let address = std::ptr::from_ref(condition).addr();
        let is_hopeless = self.clauses.failures.get(&address) >= Some(&MOST_FAILURES);
        if is_hopeless || !self.may_condense() {
            return None;
        }
        let if_false = if wanted { Ending::Through } else { Ending::Away };
        let outcome = self.condense(target, if_false, &mut |lowering| lowering.branch(condition, wanted, target));
        *self.clauses.failures.entry(address).or_default() += if outcome.is_some() { -1 } else { 1 };
        outcome
    }

    /// Lowers `test`, which does nothing but perhaps jump to `target`, as a clause. Keys that cannot
    /// occur get the ending `impossible`, which may make a test for `none` before it needless.
    pub fn condense(&mut self, target: Label, impossible: Ending, test: &mut dyn FnMut(&mut Self)) -> Option<Condensed> {
        let (start, outer) = (self.builder.code.len(), self.builder.temporaries_in_use().len());
        let mut trial = None;
        let kept = self.attempt(usize::MAX, |lowering| {
            let limit = lowering.builder.lift_limit(LONGEST_CONDITION);
            lowering.probing(|lowering| lowering.scope(&mut *test));
            let code = &lowering.builder.code[start..];
            let tests = code.iter().filter(|instruction| matches!(instruction, Instruction::Branch { .. }));
            if lowering.builder.is_abandoned() {
                return None;
            } else if tests.count() <= 1 {
                return (lowering.builder.code.len() <= limit).then_some(Condensed::Short);
            }
            lowering.builder.flush();
            trial = lowering.keyed_fragment(start, outer);
            None
        });
        if kept.is_some() {
            return kept;
        }
        let (fragment, keys, inputs) = trial?;
        let question = (fragment, keys.clone(), impossible);
        if !self.clauses.tables.contains_key(&question) {
            let table = self.clause_table(&question.0, &keys, impossible);
            self.clauses.tables.insert(question.clone(), table);
        }
        let table = self.clauses.tables[&question]?;
        self.scope(|lowering| lowering.test_clause(table, &keys, &inputs, target));
        self.effects.shortcuts.tests_words |= table.word.is_some();
        Some(Condensed::Tabled)
    }

    /// The inputs that every [`Decider`] begins with.
    pub fn word_inputs(&mut self) -> Vec<Register> {
        let vacant = match self.occupancy.bitboard() {
            Some(board) => board.vacant,
            // No condition reads this.
            None => self.frame.cause[0],
        };
        let words = (0..self.state.length as usize).map(|word| self.state.element(word));
        [vacant].into_iter().chain(words).collect()
    }

    /// The code from `start` on with its keys, if there are at most two, and its inputs.
    fn keyed_fragment(&mut self, start: usize, outer: usize) -> Option<(Fragment, Vec<Key>, Vec<Register>)> {
        let Storage::Packed(layout) = self.storage else {
            return None;
        };
        let (mut inputs, mut keys) = (self.word_inputs(), Vec::new());
        // Assignments from before the condition may have been held back until its first instruction.
        let private = self.builder.temporaries_after(outer);
        let is_held_back = |instruction: &&Instruction| {
            matches!(instruction, Instruction::Move { to, from } if self.builder.constant_in(*from).is_some() && !private.contains(to))
        };
        let start = start + self.builder.code[start..].iter().take_while(is_held_back).count();
        let code = &self.builder.code[start..];
        for (register, values) in self.keys() {
            if code.iter().any(|instruction| instruction.operands().contains(&register)) {
                keys.push(Key { slot: inputs.len() as Slot, field: None, values });
                inputs.push(register);
            }
        }
        for instruction in code {
            let &Instruction::Extract { bits, .. } = instruction else {
                continue;
            };
            let mask = self.builder.constant_in(bits.mask)?;
            if mask == 1 || !self.state.holds(bits.word) {
                continue;
            }
            let (word, shift) = (bits.word.0 - self.state.first, self.builder.constant_in(bits.shift)?);
            let variable = layout.variables.iter().find(|variable| {
                let field = variable.field;
                (u32::from(field.word), i64::from(field.shift), field.mask as i64) == (word, shift, mask)
            })?;
            let key = Key {
                slot: 1 + word as Slot,
                field: Some((shift, mask)),
                values: Interval::new(0, variable.domain.size().min(MOST_ENTRIES) as i64 - 1),
            };
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        let is_small = |key: &Key| key.span().size() <= MOST_ENTRIES && key.span().low.unsigned_abs() <= MOST_ENTRIES;
        let entries = || keys.iter().map(|key| key.span().size()).product::<u64>();
        let fits = keys.len() <= 2 && keys.iter().all(is_small) && entries() <= MOST_ENTRIES.min(self.table_room);
        fits.then_some(())?;
        Some((self.fragment(start, outer, &inputs)?, keys, inputs))
    }

    fn clause_table(&mut self, fragment: &Fragment, keys: &[Key], impossible: Ending) -> Option<ClauseTable> {
        let endings = [Ending::Away, Ending::Through];
        let span = |place: usize| keys.get(place).map_or(Interval::new(0, 0), |key| key.span());
        let (rows, columns) = (span(0), span(1));
        let mut decider = Decider::new(self, fragment, self.state.length as usize);
        // The clauses for each ending, for as long as it has them.
        let (mut lists, mut word) = (endings.map(|_| Some(Vec::new())), None);
        for pair in (rows.low..=rows.high).flat_map(|row| (columns.low..=columns.high).map(move |column| [row, column])) {
            let occurs = |(key, value): (&Key, i64)| (key.values.low..=key.values.high).contains(&value);
            let mut decision = Decision::End(Ending::Impossible);
            if keys.iter().zip(pair).all(occurs) {
                keys.iter().for_each(|key| decider.values[usize::from(key.slot)] = 0);
                for (key, value) in keys.iter().zip(pair) {
                    decider.values[usize::from(key.slot)] |= value << key.field.map_or(0, |(shift, _)| shift);
                }
                decision = decider.decide();
            }
            for (list, ending) in lists.iter_mut().zip(endings) {
                match (&mut *list, Clause::of(&decision, ending, impossible, &mut word)) {
                    (Some(list), Some(clause)) => list.push(clause),
                    _ => *list = None,
                }
            }
            if lists.iter().all(Option::is_none) || decider.steps > MOST_STEPS {
                lists = [None, None];
                break;
            }
        }
        self.work += decider.steps as u64 / 16;
        let summary = |(list, ending): (Option<Vec<Clause>>, Ending)| {
            let list = list?;
            let all = list.iter().fold(Clause::default(), |all, clause| Clause {
                set: all.set | clause.set,
                clear: all.clear | clause.clear,
                always: all.always || clause.always,
            });
            let unused = !(all.set | all.clear);
            (all.set & all.clear == 0 && unused != 0).then_some((list, ending, all, unused & unused.wrapping_neg()))
        };
        // Best is a table that has 0 for what cannot occur, and then one that needs the fewest instructions.
        let choices = lists.into_iter().zip(endings).filter_map(summary);
        let (list, ending, all, spare) = choices.min_by_key(|&(_, ending, all, _)| (ending == impossible, all.always, all.clear != 0))?;
        let mask = |clause: &Clause| if clause.always { spare } else { clause.set | clause.clear };
        let first = rows.low * columns.size() as i64 + columns.low;
        Some(ClauseTable {
            ending,
            word,
            flipped: all.clear,
            spare: if all.always { spare } else { 0 },
            masks: self.intern(first, list.iter().map(mask).collect()),
        })
    }

    fn test_clause(&mut self, table: ClauseTable, keys: &[Key], inputs: &[Register], target: Label) {
        let mut index = Operand::ZERO;
        for key in keys {
            let input = inputs[usize::from(key.slot)];
            let value = match key.field {
                Some((shift, mask)) => self.extract(input, shift, mask),
                None => Operand::Held(input, key.span()),
            };
            index = self.compute_with(Function::Multiply, index, key.span().size() as i64);
            index = self.compute(Function::Add, index, value);
        }
        let mut holds = match index {
            Operand::Held(index, _) => self.tabled(index, table.masks),
            _ => self.compute_with(Function::Table(table.masks), index, 0),
        };
        if let Some(word) = table.word {
            let mut word = Operand::Held(inputs[usize::from(word)], Interval::ALL);
            if table.flipped != 0 {
                word = self.compute_with(Function::Xor, word, table.flipped);
            }
            word = self.compute_with(Function::Or, word, table.spare);
            holds = self.compute(Function::And, word, holds);
        }
        match table.ending {
            Ending::Away => self.jump_unless_zero(holds, target),
            _ => self.jump_if_zero(holds, target),
        }
    }
}
