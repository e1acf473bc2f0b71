//! Sets that spread, and pieces that are counted, a word at a time.
//!
//! Where each member of a set variable only adds members that are fixed for it, eight members at a
//! time pick what they add from a table.

use super::operand::{Interval, Operand};
use super::{Lowering, Storage};
use crate::ir::Function;
use crate::ir::program::Instruction;
use crate::model::rules::{Binders, Block, Search, SetOp};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Some bits of one word of the state.
type Added = (usize, i64);

impl<'a> Lowering<'a> {
    /// How many of some pieces of a packed state are on the grid.
    pub fn count_present(&mut self, pieces: &[i64]) -> Operand {
        let Storage::Packed(layout) = self.storage else {
            return self.defer();
        };
        // For each word: the top bit of each field, and its other bits.
        let mut words: BTreeMap<u16, (i64, i64)> = BTreeMap::new();
        let mut count = Operand::ZERO;
        for &piece in pieces {
            let field = layout.variables[piece as usize - 1].field;
            let (all, lower) = (field.mask << field.shift, field.mask >> 1 << field.shift);
            if let Ok(top) = i64::try_from(all ^ lower) {
                let masks = words.entry(field.word).or_default();
                *masks = (masks.0 | top, masks.1 | lower as i64);
            } else {
                // A carry into the sign would be an overflow.
                let position = self.position(Operand::Constant(piece));
                let is_present = self.compute_with(Function::Unequal, position, 0);
                count = self.compute(Function::Add, count, is_present);
            }
        }
        for (word, (tops, lowers)) in words {
            // Adding all ones to a field's lower bits carries into its top one, unless they are 0.
            let word = Operand::Held(self.state.element(word.into()), Interval::ALL);
            let lower = self.compute_with(Function::And, word, lowers);
            let carried = self.compute_with(Function::Add, lower, lowers);
            let either = self.compute(Function::Or, carried, word);
            let present = self.compute_with(Function::And, either, tops);
            let present = self.compute_with(Function::CountOnes, present, 0);
            count = self.compute(Function::Add, count, present);
        }
        self.narrow(count, Interval::new(0, pieces.len() as i64))
    }

    /// A loop over a set variable whose body does nothing but set bits.
    pub fn add_by_words(&mut self, binders: &'a Binders, body: &'a Block) -> Option<()> {
        let (local, set) = &binders.bound[0];
        let SetOp::Variable(variable) = set.op else {
            return None;
        };
        self.builder.flush();
        self.spread(variable, |lowering, member| {
            lowering.with_local(*local, Operand::Constant(member), |lowering| {
                lowering.bits_set_by(binders, body)
            })
        })
    }

    /// `variable = reach …`, if where the search leads does not depend on the state.
    pub fn reach_by_words(&mut self, variable: usize, search: &'a Search) -> Option<()> {
        let mut bits = FxHashMap::default();
        for run in self.runs(variable).filter(|_| self.held.is_none())? {
            let members = self.tables[run.members.index()]
                .values
                .iter()
                .zip(run.shift..);
            bits.extend(members.map(|(&member, shift)| (member, (run.word, 1 << shift))));
        }
        // Other starts may hold `none`, which a search passes over and a set does not.
        let SetOp::Variable(starts) = search.starts.op else {
            return None;
        };
        if starts != variable || bits.contains_key(&0) {
            return None;
        }
        let mut is_fixed = None;
        self.repeat(|lowering, again| {
            let before = lowering.save_state();
            is_fixed = lowering.spread(variable, |lowering, member| {
                let next = lowering.fixed_next(search, member)?;
                next.iter()
                    .map(|member| bits.get(member).copied())
                    .collect()
            });
            lowering.jump_if_changed(&before, again);
        });
        is_fixed
    }

    /// Sets, for each member that a set variable has now, the bits that `added_by` gives for it.
    fn spread(
        &mut self,
        variable: usize,
        mut added_by: impl FnMut(&mut Self, i64) -> Option<Vec<Added>>,
    ) -> Option<()> {
        let mut lookups = Vec::new();
        for run in self.runs(variable)? {
            let members = self.tables[run.members.index()].values.clone();
            for (eight, shift) in members.chunks(8).zip((run.shift..).step_by(8)) {
                let mut tables: BTreeMap<usize, Vec<i64>> = BTreeMap::new();
                for (bit, &member) in eight.iter().enumerate() {
                    for (word, bits) in added_by(self, member)? {
                        let table = tables
                            .entry(word)
                            .or_insert_with(|| vec![0; 1 << eight.len()]);
                        for key in (0..table.len()).filter(|key| key >> bit & 1 == 1) {
                            table[key] |= bits;
                        }
                    }
                }
                let keys =
                    self.extract(self.state.element(run.word), shift, (1 << eight.len()) - 1);
                lookups.extend(tables.into_iter().map(|(word, table)| (word, keys, table)));
            }
        }
        for (word, keys, table) in lookups {
            let bits = self.look_up(keys, |key| table[key]);
            self.combine_word(word, Function::Or, bits);
        }
        Some(())
    }

    /// The bits that one turn of the outermost binder sets, if it does nothing else.
    fn bits_set_by(&mut self, binders: &'a Binders, body: &'a Block) -> Option<Vec<Added>> {
        let mut found = None;
        let before = self.builder.code.len();
        self.attempt::<()>(64, |lowering| {
            let (inner, filter) = (&binders.bound[1..], binders.filter.as_ref());
            lowering.each_binding(inner, filter, &mut |lowering| lowering.block(body));
            let is_plain = lowering.builder.is_reachable() && !lowering.builder.has_pending();
            if !is_plain || lowering.held.is_some() || lowering.is_out_of_work() {
                return None;
            }
            let words = lowering.state.range();
            let bits_set = |instruction: &Instruction| match *instruction {
                Instruction::Compute {
                    to,
                    function: Function::Or,
                    left,
                    right,
                    ..
                } if to == left && words.contains(&(to.0 as usize)) => Some((
                    to.0 as usize - words.start,
                    lowering.builder.constant_in(right)?,
                )),
                _ => None,
            };
            found = lowering.builder.code[before..]
                .iter()
                .map(bits_set)
                .collect();
            None
        });
        found
    }
}
