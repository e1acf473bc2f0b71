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
use crate::ir::program::{Bits, Instruction, Label, Register};
use crate::ir::table::TableId;
use crate::model::rules::Expr;
use crate::model::state::Field;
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

/// What a key can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    values: Interval,
    /// Those that its table has room for.
    span: Interval,
    /// Whether it is where a piece is, and so no closed cell.
    is_position: bool,
}

/// Where a key is read from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Register(u32),
    /// A word of the state, a shift and a mask.
    Field(usize, i64, i64),
}

/// A condition's code. After the [words](Lowering::word_inputs), its inputs are its keys.
struct Keyed {
    fragment: Fragment,
    keys: Vec<Key>,
    sources: Vec<Source>,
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
    /// Whether two keys can change places.
    is_symmetric: bool,
}

/// What has become of some code that was tried as a clause.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condensed {
    /// It has no more than one test anyway, and was kept.
    Short,
    Tabled,
}

impl Clause {
    /// The clause under which a tree comes to `wanted`, if there is one. `word` is the one that it tests.
    fn of(
        decision: &Decision,
        wanted: Ending,
        impossible: Ending,
        word: &mut Option<Slot>,
    ) -> Option<Self> {
        let (tested, bits, branches) = match *decision {
            Decision::End(Ending::Other) => return None,
            Decision::End(Ending::Impossible) => return Some(Self::constant(impossible == wanted)),
            Decision::End(ending) => return Some(Self::constant(ending == wanted)),
            Decision::Test {
                word,
                bits,
                ref branches,
            } => (word, bits, branches),
        };
        let if_clear = Self::of(&branches[0], wanted, impossible, word)?;
        let if_set = Self::of(&branches[1], wanted, impossible, word)?;
        (*word.get_or_insert(tested) == tested).then_some(())?;
        match (if_clear.always, if_set.always) {
            (true, true) => Some(if_set),
            (_, true) => Some(Self {
                set: if_clear.set | bits,
                ..if_clear
            }),
            (true, _) if bits.count_ones() == 1 => Some(Self {
                clear: if_set.clear | bits,
                ..if_set
            }),
            _ => ((if_clear.set, if_clear.clear, if_clear.always)
                == (if_set.set, if_set.clear, false))
                .then_some(if_set),
        }
    }

    fn constant(always: bool) -> Self {
        Self {
            always,
            ..Self::default()
        }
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
    pub fn branch_by_clause(
        &mut self,
        condition: &'a Expr,
        wanted: bool,
        target: Label,
    ) -> Option<Condensed> {
        let address = std::ptr::from_ref(condition).addr();
        let is_hopeless = self.clauses.failures.get(&address) >= Some(&MOST_FAILURES);
        if is_hopeless || !self.may_condense() {
            return None;
        }
        let if_false = if wanted {
            Ending::Through
        } else {
            Ending::Away
        };
        let outcome = self.condense(target, if_false, &mut |lowering| {
            lowering.branch(condition, wanted, target)
        });
        *self.clauses.failures.entry(address).or_default() +=
            if outcome.is_some() { -1 } else { 1 };
        outcome
    }

    /// Lowers `test`, which does nothing but perhaps jump to `target`, as a clause. Keys that cannot
    /// occur get the ending `impossible`, which may make a test for `none` before it needless.
    pub fn condense(
        &mut self,
        target: Label,
        impossible: Ending,
        test: &mut dyn FnMut(&mut Self),
    ) -> Option<Condensed> {
        let (start, outer) = (
            self.builder.code.len(),
            self.builder.temporaries_in_use().len(),
        );
        let mut trial = None;
        let kept = self.attempt(usize::MAX, |lowering| {
            let limit = lowering.builder.lift_limit(LONGEST_CONDITION);
            lowering.probing(|lowering| lowering.scope(&mut *test));
            let code = &lowering.builder.code[start..];
            let tests = code
                .iter()
                .filter(|instruction| matches!(instruction, Instruction::Branch { .. }));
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
        let Keyed {
            fragment,
            keys,
            mut sources,
        } = trial?;
        let question = (fragment, keys.clone(), impossible);
        if !self.clauses.tables.contains_key(&question) {
            let table = self.clause_table(&question.0, &keys, impossible);
            self.clauses.tables.insert(question.clone(), table);
        }
        let table = self.clauses.tables[&question]?;
        if table.is_symmetric {
            // The same test of the same two pieces is then the same code, and is made only once.
            sources.sort_unstable();
        }
        self.scope(|lowering| lowering.test_clause(table, &keys, &sources, target));
        self.effects.shortcuts.tests_words |= table.word.is_some();
        Some(Condensed::Tabled)
    }

    /// The inputs that every [`Decider`] begins with.
    pub fn word_inputs(&self) -> Vec<Register> {
        let vacant = match self.occupancy.bitboard() {
            Some(board) => board.vacant,
            // No condition reads this.
            None => self.frame.cause[0],
        };
        let words = (0..self.state.length as usize).map(|word| self.state.element(word));
        [vacant].into_iter().chain(words).collect()
    }

    /// The code from `start` on, if it has at most two keys.
    fn keyed_fragment(&mut self, start: usize, outer: usize) -> Option<Keyed> {
        let (mut inputs, mut keys, mut sources) = (self.word_inputs(), Vec::new(), Vec::new());
        // Assignments from before the condition may have been held back until its first instruction.
        let private = self.builder.temporaries_after(outer);
        let is_held_back = |instruction: &&Instruction| matches!(instruction, Instruction::Move { to, from } if self.builder.constant_in(*from).is_some() && !private.contains(to));
        let mut code: Vec<Instruction> = self.builder.code[start..]
            .iter()
            .skip_while(is_held_back)
            .cloned()
            .collect();
        for (register, values) in self.keys() {
            if code
                .iter()
                .any(|instruction| instruction.operands().contains(&register))
            {
                let is_position = self
                    .locations()
                    .any(|(_, cell)| matches!(cell, Operand::Held(held, _) if held == register));
                // With room for `none`, a test for that may be needless.
                let span = Interval::new(values.low - i64::from(values.low == 1), values.high);
                keys.push(Key {
                    values,
                    span,
                    is_position,
                });
                sources.push(Source::Register(register.0));
                inputs.push(register);
            }
        }
        // The fields become inputs too, so that the code is the same whichever they are.
        for instruction in &mut code {
            let &mut Instruction::Extract { to, bits } = instruction else {
                continue;
            };
            if self.builder.constant_in(bits.mask) == Some(1) || !self.state.holds(bits.word) {
                continue;
            }
            let (source, key) = self.field_key(bits)?;
            let place = sources
                .iter()
                .position(|&other| other == source)
                .unwrap_or(keys.len());
            let from = Register(u32::MAX - place as u32);
            if place == keys.len() {
                keys.push(key);
                sources.push(source);
                inputs.push(from);
            }
            *instruction = Instruction::Move { to, from };
        }
        let is_small = |key: &Key| {
            key.span.size() <= MOST_ENTRIES && key.span.low.unsigned_abs() <= MOST_ENTRIES
        };
        let entries = || keys.iter().map(|key| key.span.size()).product::<u64>();
        (keys.len() <= 2
            && keys.iter().all(is_small)
            && entries() <= MOST_ENTRIES.min(self.table_room))
        .then_some(())?;
        let fragment = self.fragment_of(&code, outer, &inputs)?;
        Some(Keyed {
            fragment,
            keys,
            sources,
        })
    }

    /// The key that some bits of the state hold, if they are one field.
    fn field_key(&self, bits: Bits) -> Option<(Source, Key)> {
        let Storage::Packed(layout) = self.storage else {
            return None;
        };
        let (shift, mask) = (
            self.builder.constant_in(bits.shift)?,
            self.builder.constant_in(bits.mask)?,
        );
        let source = Source::Field((bits.word.0 - self.state.first) as usize, shift, mask);
        let is_source = |field: Field| {
            Source::Field(field.word.into(), field.shift.into(), field.mask as i64) == source
        };
        let slot = layout
            .variables
            .iter()
            .position(|variable| is_source(variable.field))?;
        let key = Key {
            values: Interval::new(
                0,
                layout.variables[slot].domain.size().min(MOST_ENTRIES) as i64 - 1,
            ),
            span: Interval::new(0, i64::try_from(mask as u64).ok()?),
            is_position: slot < self.instance.pieces.len(),
        };
        Some((source, key))
    }

    /// For each value that a key's table has room for, whether the key can have it.
    fn occurring(&self, key: Option<&Key>) -> Vec<(i64, bool)> {
        let Some(&Key {
            values,
            span,
            is_position,
        }) = key
        else {
            return vec![(0, true)];
        };
        let board = self.instance.board();
        let is_closed = |cell: i64| {
            is_position
                && cell > 0
                && board.legend[board.entry_at(cell as usize - 1) as usize].solid
        };
        let occurs = |value| (values.low..=values.high).contains(&value) && !is_closed(value);
        (span.low..=span.high)
            .map(|value| (value, occurs(value)))
            .collect()
    }

    fn clause_table(
        &mut self,
        fragment: &Fragment,
        keys: &[Key],
        impossible: Ending,
    ) -> Option<ClauseTable> {
        let endings = [Ending::Away, Ending::Through];
        let [rows, columns] = [0, 1].map(|place| self.occurring(keys.get(place)));
        let words = self.state.length as usize;
        let mut decider = Decider::new(self, fragment, words);
        // The clauses for each ending, for as long as it has them.
        let (mut lists, mut word) = (endings.map(|_| Some(Vec::new())), None);
        for pair in rows
            .iter()
            .flat_map(|row| columns.iter().map(move |column| [row, column]))
        {
            let mut decision = Decision::End(Ending::Impossible);
            if pair.iter().all(|(_, occurs)| *occurs) {
                for (input, (value, _)) in decider.values[1 + words..][..keys.len()]
                    .iter_mut()
                    .zip(pair)
                {
                    *input = *value;
                }
                decision = decider.decide();
            }
            for (list, ending) in lists.iter_mut().zip(endings) {
                match (
                    &mut *list,
                    Clause::of(&decision, ending, impossible, &mut word),
                ) {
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
            (all.set & all.clear == 0 && unused != 0).then_some((
                list,
                ending,
                all,
                unused & unused.wrapping_neg(),
            ))
        };
        // Best is a table that has 0 for what cannot occur, and then one that needs the fewest instructions.
        let choices = lists.into_iter().zip(endings).filter_map(summary);
        let (list, ending, all, spare) = choices.min_by_key(|&(_, ending, all, _)| {
            (ending == impossible, all.always, all.clear != 0)
        })?;
        let mask = |clause: &Clause| {
            if clause.always {
                spare
            } else {
                clause.set | clause.clear
            }
        };
        let (masks, width): (Vec<i64>, _) = (list.iter().map(mask).collect(), columns.len());
        let is_mirrored =
            |place: usize| masks[place] == masks[place % width * width + place / width];
        Some(ClauseTable {
            ending,
            word,
            flipped: all.clear,
            spare: if all.always { spare } else { 0 },
            is_symmetric: keys.len() == 2
                && keys[0] == keys[1]
                && (0..masks.len()).all(is_mirrored),
            masks: self.intern(rows[0].0 * width as i64 + columns[0].0, masks),
        })
    }

    fn test_clause(&mut self, table: ClauseTable, keys: &[Key], sources: &[Source], target: Label) {
        let mut index = Operand::ZERO;
        for (key, &source) in keys.iter().zip(sources) {
            let value = match source {
                Source::Field(word, shift, mask) => {
                    self.extract(self.state.element(word), shift, mask)
                }
                Source::Register(register) => Operand::Held(Register(register), key.span),
            };
            index = self.compute_with(Function::Multiply, index, key.span.size() as i64);
            index = self.compute(Function::Add, index, value);
        }
        let mut holds = match index {
            Operand::Held(index, _) => self.tabled(index, table.masks),
            _ => self.compute_with(Function::Table(table.masks), index, 0),
        };
        if let Some(word) = table.word {
            let mut word = Operand::Held(self.word_inputs()[usize::from(word)], Interval::ALL);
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
