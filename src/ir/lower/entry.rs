//! The entries of the tables that the rules declare.

use super::Lowering;
use super::operand::{Interval, Operand};
use super::set::Part;
use crate::ir::table::TableId;
use crate::ir::{Function, encode};
use crate::model::rules::Lookup;
use crate::reference::Axis;

impl<'a> Lowering<'a> {
    /// The number of the entry that some indices pick.
    fn entry_number(&mut self, lookup: &'a Lookup) -> Operand {
        let (data, table) = (
            &self.instance.tables[lookup.table],
            &self.rules.tables[lookup.table],
        );
        let mut number = Operand::ZERO;
        for ((index, axis), (.., of)) in lookup.indices.iter().zip(&data.axes).zip(&table.axes) {
            let index = self.value(index);
            let place = match axis {
                Axis::Members(domain) => self.number_in(domain, *of, index, self.exits.fault),
                Axis::Cells(_) => {
                    let cell =
                        self.confine(index, Interval::new(1, self.cells.high), self.exits.fault);
                    self.compute_with(Function::Subtract, cell, 1)
                }
            };
            number = self.compute_with(Function::Multiply, number, axis.size() as i64);
            number = self.compute(Function::Add, number, place);
        }
        number
    }

    /// All of a table's values, one entry after another.
    fn table_values(&mut self, table: usize) -> TableId {
        let (board, of) = (self.instance.board(), self.rules.tables[table].of);
        let values = self.instance.tables[table].values.as_slice();
        let encoded = || {
            values
                .iter()
                .map(|&value| encode(board, value, of))
                .collect()
        };
        self.list_at(values.as_ptr().addr(), values.len(), encoded)
    }

    pub fn entry(&mut self, lookup: &'a Lookup) -> Operand {
        let (number, values) = (self.entry_number(lookup), self.table_values(lookup.table));
        self.compute_with(Function::Table(values), number, 0)
    }

    /// An entry of a table of lists.
    pub fn listed_entry(&mut self, lookup: &'a Lookup) -> Vec<Part> {
        let (number, values) = (self.entry_number(lookup), self.table_values(lookup.table));
        let ends = &self.instance.tables[lookup.table].ends;
        let bounds = || {
            [0].into_iter()
                .chain(ends.iter().map(|&end| end.into()))
                .collect()
        };
        let bounds = Function::Table(self.list_at(ends.as_ptr().addr(), ends.len() + 1, bounds));
        let next = self.compute_with(Function::Add, number, 1);
        let (first, end) = (
            self.compute_with(bounds, number, 0),
            self.compute_with(bounds, next, 0),
        );
        let numbers = Part::Range(first, self.compute_with(Function::Subtract, end, 1));
        self.gather_members(|lowering, list| {
            lowering.each(&[numbers], &mut |lowering, number| {
                let member = lowering.compute_with(Function::Table(values), number, 0);
                lowering.append(list, &[member]);
            });
        })
    }
}
