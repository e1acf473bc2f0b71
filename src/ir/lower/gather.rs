//! Lists that are built as a move runs: the members of `[… for …]`, and what `together` holds back.
//!
//! A record is a few operands. For as long as it is known which records there are, they stay
//! operands and no list exists at run time. From the first that is added in a loop, they go into
//! an array.

use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Lowering, Nesting};
use crate::ir::Function;
use crate::ir::program::{Array, Label, Register};

/// The records that may or may not be added and still stay operands: one for each bit of a word.
pub(super) const MOST_GUARDED: u32 = 62;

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
    nesting: Nesting,
    /// The records that are operands. One that is not always added has a bit in `added`.
    known: Vec<(Option<u32>, Vec<Operand>)>,
    added: Register,
    free_bits: u32,
    /// Which array holds the later records, and how many of its elements they take.
    array: usize,
    length: Register,
    /// What each field of those can be. It is empty while there are none.
    fields: Vec<Interval>,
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
    /// Begins a list. At most `guarded` records that are not always added stay operands.
    pub fn begin_list(&mut self, guarded: u32) -> ListId {
        let records = Records {
            since: self.builder.label(),
            nesting: self.nesting,
            known: Vec::new(),
            added: self.variable(Operand::ZERO),
            free_bits: guarded,
            array: self.gathering.arrays_in_use,
            length: self.variable(Operand::ZERO),
            fields: Vec::new(),
        };
        if guarded == 0 {
            self.builder.forget(records.added);
        } else {
            self.restorable.extend([records.added, records.length]);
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
        records
    }

    pub fn append(&mut self, ListId(list): ListId, record: &[Operand]) {
        if !self.builder.is_reachable() {
            return;
        }
        let records = &self.gathering.open[list];
        let is_certain =
            records.nesting == self.nesting && !self.builder.may_be_skipped_since(records.since);
        let is_in_loop = records.nesting.loops != self.nesting.loops;
        if is_in_loop || !records.fields.is_empty() || !is_certain && records.free_bits == 0 {
            return self.append_to_array(list, record);
        }
        let mut bit = None;
        if !is_certain {
            let added = records.added;
            self.gathering.open[list].free_bits -= 1;
            let place = *bit.insert(self.gathering.open[list].free_bits);
            self.update(
                added,
                Interval::ALL,
                Function::Or,
                Operand::Constant(1 << place),
            );
        }
        if record.iter().any(|field| field.constant().is_none()) {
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
        let list = self.begin_list(0);
        fill(self, list);
        let records = self.end_list();
        let known = records
            .known
            .iter()
            .map(|(_, record)| Part::always(record[0]));
        let mut parts: Vec<Part> = known.collect();
        parts.extend(self.buffer_of(&records));
        parts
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
        let list = self.begin_list(0);
        for &part in parts {
            self.each(&[part], &mut |lowering, member| {
                lowering.append_to_array(list.0, &[member])
            });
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
