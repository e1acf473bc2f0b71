//! Lists that are built as a move runs: the members of `[… for …]`, and what `together` holds back.
//!
//! A record is a few operands. For as long as it is known which records there are, they stay
//! operands and no list exists at run time. From the first that is added in a loop, they go into
//! an array.

use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Lowering, Nesting};
use crate::ir::Function;
use crate::ir::program::{Array, Instruction, Label, Register};
use crate::model::rules::{Binders, Expr};

/// The records that may or may not be added and still stay operands: one for each bit of a word.
const MOST_GUARDED: u32 = 62;
/// The most instructions that make the members of a list that is filtered with no branch.
const LONGEST_FILTERING: usize = 128;

/// Which of the records that are not always added stay operands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guarded {
    None,
    Constants,
    /// A failed `try` also takes back the records that it added.
    All,
}

/// The lists that are being built, innermost last, and the arrays that lists are kept in.
#[derive(Default)]
pub(super) struct Gathering {
    open: Vec<Records>,
    /// Each is made when a list first needs it.
    arrays: Vec<Option<Array>>,
    pub arrays_in_use: usize,
    /// The first so many temporaries hold operands of an open list, and may not be freed.
    pub floor: usize,
}

/// Names a list that is being built.
#[derive(Clone, Copy)]
pub(super) struct ListId(usize);

pub(super) struct Records {
    /// Where the list was begun.
    since: Label,
    /// The instructions that there were then, and the temporaries in use.
    start: usize,
    outer_temporaries: usize,
    nesting: Nesting,
    /// The records that are operands. One that is not always added has a bit in `added`.
    known: Vec<(Option<u32>, Vec<Operand>)>,
    added: Register,
    guarded: Guarded,
    /// Which array holds the later records, and how many of its elements they take.
    array: usize,
    length: Register,
    /// What each field of those can be. It is empty while there are none.
    fields: Vec<Interval>,
}

impl Records {
    fn bits_in_use(&self) -> u32 {
        let last = self.known.iter().rev().find_map(|&(bit, _)| bit);
        last.map_or(0, |bit| bit + 1)
    }
}

impl Gathering {
    /// For each open list, how many records are operands, and whether any is in an array.
    pub fn checkpoint(&self) -> Vec<(usize, bool)> {
        let state = |records: &Records| (records.known.len(), !records.fields.is_empty());
        self.open.iter().map(state).collect()
    }

    pub fn roll_back(&mut self, checkpoint: Vec<(usize, bool)>) {
        for (records, (length, has_array)) in self.open.iter_mut().zip(checkpoint) {
            records.known.truncate(length);
            if !has_array {
                records.fields.clear();
            }
        }
    }

    /// Whether a list may be in an array now.
    pub fn holds_array(&self) -> bool {
        self.arrays
            .iter()
            .take(self.arrays_in_use)
            .any(Option::is_some)
    }
}

impl<'a> Lowering<'a> {
    pub fn begin_list(&mut self, guarded: Guarded) -> ListId {
        let records = Records {
            since: self.builder.label(),
            start: self.builder.code.len(),
            outer_temporaries: self.builder.temporaries_in_use().len(),
            nesting: self.nesting,
            known: Vec::new(),
            added: self.variable(Operand::ZERO),
            guarded,
            array: self.gathering.arrays_in_use,
            length: self.variable(Operand::ZERO),
            fields: Vec::new(),
        };
        match guarded {
            Guarded::None => self.builder.forget(records.added),
            Guarded::Constants => {}
            Guarded::All => self.restorable.extend([records.added, records.length]),
        }
        self.gathering.arrays_in_use += 1;
        self.gathering.open.push(records);
        ListId(self.gathering.open.len() - 1)
    }

    /// Ends the list that was begun last.
    pub fn end_list(&mut self) -> Records {
        let records = self.gathering.open.pop().expect("a list is open");
        if self.gathering.open.is_empty() {
            self.gathering.floor = 0;
        }
        if records.fields.is_empty() {
            self.builder.forget(records.length);
        }
        if self.is_optimised() && self.builder.is_reachable() {
            self.clear_guarded(&records);
        }
        records
    }

    /// Clears, where a list was begun, the temporaries of the records that are not always added.
    /// They would otherwise seem to be in use from the start of the program, and all be kept.
    fn clear_guarded(&mut self, records: &Records) {
        let guarded = records.known.iter().filter(|(bit, _)| bit.is_some());
        let fields = guarded.flat_map(|(_, record)| record);
        let held = fields.filter_map(|&field| Some(self.index_of(field)?.0));
        let inner = self.builder.temporaries_after(records.outer_temporaries);
        let registers: Vec<Register> = held.filter(|register| inner.contains(register)).collect();
        for register in registers {
            self.builder.insert_assignment(records.start, register, 0);
        }
    }

    pub fn append(&mut self, ListId(list): ListId, record: &[Operand]) {
        if !self.builder.is_reachable() {
            return;
        }
        let records = &self.gathering.open[list];
        let is_certain =
            records.nesting == self.nesting && !self.builder.may_be_skipped_since(records.since);
        let is_in_loop = records.nesting.loops != self.nesting.loops;
        let is_constant = record.iter().all(|field| field.constant().is_some());
        if is_in_loop || !records.fields.is_empty() {
            return self.append_to_array(list, record);
        }
        let mut bit = None;
        if !is_certain {
            let (added, place) = (records.added, *bit.insert(records.bits_in_use()));
            let may_guard = records.guarded == Guarded::All
                || records.guarded == Guarded::Constants && is_constant;
            if !may_guard || place == MOST_GUARDED {
                return self.append_to_array(list, record);
            }
            self.update(
                added,
                Interval::ALL,
                Function::Or,
                Operand::Constant(1 << place),
            );
        }
        if !is_constant {
            self.gathering.floor = self.builder.temporaries_in_use().len();
        }
        self.gathering.open[list].known.push((bit, record.to_vec()));
    }

    fn append_to_array(&mut self, list: usize, record: &[Operand]) {
        let intervals: Vec<Interval> = record.iter().map(|&field| self.interval(field)).collect();
        let records = &mut self.gathering.open[list];
        if records.fields.is_empty() {
            records.fields.clone_from(&intervals);
        }
        for (field, interval) in records.fields.iter_mut().zip(intervals) {
            *field = field.hull(interval);
        }
        let (index, length) = (records.array, records.length);
        let array = self.array_number(index);
        for &field in record {
            self.push(array, length, field);
        }
    }

    /// An array that is free again at the end of the scope.
    pub fn reserve_array(&mut self) -> Array {
        self.gathering.arrays_in_use += 1;
        self.array_number(self.gathering.arrays_in_use - 1)
    }

    fn array_number(&mut self, index: usize) -> Array {
        let capacity = (1024 + 5 * self.instance.board().volume()).min(1 << 18);
        let arrays = &mut self.gathering.arrays;
        arrays.resize(arrays.len().max(index + 1), None);
        *arrays[index].get_or_insert_with(|| self.builder.array(capacity))
    }

    pub fn append_all(&mut self, list: ListId, parts: &[Part]) {
        for &part in parts {
            self.each(&[part], &mut |lowering, member| {
                lowering.append(list, &[member])
            });
        }
    }

    /// The set of the values that `fill` appends.
    pub fn gather_members(&mut self, fill: impl FnOnce(&mut Self, ListId)) -> Vec<Part> {
        let list = self.begin_list(match self.is_optimised() {
            true => Guarded::Constants,
            false => Guarded::None,
        });
        fill(self, list);
        let (records, mut parts) = (self.end_list(), Vec::new());
        let added = self.final_value(records.added, Interval::ALL);
        for run in records
            .known
            .chunk_by(|a, b| a.0.is_some() && b.0.is_some())
        {
            let Some(first) = run[0].0 else {
                parts.push(Part::always(run[0].1[0]));
                continue;
            };
            let bits = self.compute_with(Function::ShiftRight, added, first.into());
            let bits = self.compute_with(Function::And, bits, (1 << run.len()) - 1);
            let members = run.iter().filter_map(|(_, record)| record[0].constant());
            let members = self.intern(0, members.collect());
            parts.push(Part::Bits { bits, members });
        }
        parts.extend(self.buffer_of(&records));
        parts
    }

    /// The members of `[member for … where …]`, if they take no branch and can be in no error. Each
    /// is then worked out whether or not it passes the filter, which becomes its guard.
    pub fn filtered(&mut self, binders: &'a Binders, member: &'a Expr) -> Option<Vec<Part>> {
        let has_pieces = binders.bound.iter().any(|(_, set)| set.holds_pieces());
        let filter = binders.filter.as_ref();
        let filter = filter.filter(|_| self.is_optimised() && !has_pieces)?;
        self.attempt(LONGEST_FILTERING, |lowering| {
            let (list, start) = (
                lowering.begin_list(Guarded::None),
                lowering.builder.code.len(),
            );
            lowering.each_binding(&binders.bound, None, &mut |lowering| {
                let guard = lowering.value(filter);
                if guard != Operand::ZERO {
                    let member = lowering.value(member);
                    lowering.append(list, &[guard, member]);
                }
                if !lowering.is_straight_since(start) {
                    lowering.builder.abandon();
                }
            });
            let records = lowering.end_list();
            let part = |(_, record): &(_, Vec<Operand>)| Part::One {
                guard: record[0],
                value: record[1],
            };
            (lowering.is_straight_since(start) && records.fields.is_empty())
                .then(|| records.known.iter().map(part).collect())
        })
    }

    /// Whether the code from `start` on only works out values, and always comes here.
    fn is_straight_since(&self, start: usize) -> bool {
        let is_plain = |instruction: &Instruction| match instruction {
            Instruction::Compute { may_fault, .. } => !may_fault,
            Instruction::Move { .. } | Instruction::Lookup { .. } => true,
            Instruction::Extract { .. } | Instruction::Load { .. } => true,
            _ => false,
        };
        self.builder.is_reachable() && self.builder.code[start..].iter().all(is_plain)
    }

    fn buffer_of(&mut self, records: &Records) -> Option<Part> {
        let values = *records.fields.first()?;
        let array = self.array_number(records.array);
        let length = self.final_value(records.length, Interval::new(0, array.length.into()));
        Some(Part::Buffer {
            array,
            length,
            values,
        })
    }

    /// The same members, as they are now, in one array.
    pub fn buffered(&mut self, parts: &[Part]) -> Part {
        let list = self.begin_list(Guarded::None);
        for &part in parts {
            let append =
                &mut |lowering: &mut Self, member| lowering.append_to_array(list.0, &[member]);
            match part {
                Part::Row(_) => _ = self.unroll(&[part], append),
                _ => self.each(&[part], append),
            }
        }
        let records = self.end_list();
        self.buffer_of(&records)
            .unwrap_or(Part::Range(Operand::ONE, Operand::ZERO))
    }

    /// Lowers `body` for each record, in order. It is also given a number that rises with each.
    pub fn each_record(
        &mut self,
        records: &Records,
        body: &mut dyn FnMut(&mut Self, Operand, &[Operand]),
    ) {
        for (rank, (bit, record)) in records.known.iter().enumerate() {
            self.work += 1;
            self.scope(|lowering| {
                let added = lowering.peek(records.added, Interval::ALL);
                let is_added = match bit {
                    Some(bit) => lowering.compute_with(Function::And, added, 1 << bit),
                    None => Operand::ONE,
                };
                lowering.when(is_added, |lowering| {
                    body(lowering, Operand::count(rank), record)
                });
            });
        }
        if records.fields.is_empty() {
            return;
        }
        let (array, width) = (
            self.array_number(records.array),
            records.fields.len() as i64,
        );
        let length = self.peek(records.length, Interval::new(0, array.length.into()));
        let count = self.compute_with(Function::Divide, length, width);
        let last = self.compute_with(Function::Subtract, count, 1);
        self.count_up(Operand::ZERO, last, &mut |lowering, turn| {
            let first = lowering.compute_with(Function::Multiply, turn, width);
            let mut record = Vec::new();
            for (offset, &interval) in (0..).zip(&records.fields) {
                let index = lowering.compute_with(Function::Add, first, offset);
                record.push(lowering.load(array, index, interval));
            }
            let rank = lowering.compute_with(Function::Add, turn, records.known.len() as i64);
            body(lowering, rank, &record);
        });
    }
}
