//! Applies a function to operands, doing now as much of it as can be done.
//!
//! A function of constants is a constant. A function of one register that has few values is a
//! table, and tables of one register combine into one. What is left is an instruction, whose
//! interval says whether it can overflow.

use super::Lowering;
use super::operand::{Interval, Operand};
use crate::ir::function::{Function, LEAST};
use crate::ir::program::{Comparison, Instruction, Register};
use crate::ir::table::{Table, TableId};

/// Functions are folded into a table only while it is this small. A larger one is looked up, so
/// that each function of a cell fills at most one table as large as the board.
const COMPOSED: u64 = 1 << 14;

/// A function's values over an interval.
#[derive(Clone, Copy)]
pub(super) struct Tabulation {
    values: TableId,
    /// If some are errors: a table that holds 0 for those.
    validity: Option<TableId>,
}

/// An operand without its register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Constant(i64),
    Held(Interval),
    Tabled(TableId),
}

impl Shape {
    pub fn of(operand: Operand) -> Self {
        match operand {
            Operand::Constant(value) => Self::Constant(value),
            Operand::Held(_, interval) => Self::Held(interval),
            Operand::Tabled(_, table) => Self::Tabled(table),
        }
    }
}

impl Lowering<'_> {
    pub fn compute(&mut self, function: Function, a: Operand, b: Operand) -> Operand {
        if !self.builder.is_reachable() {
            return Operand::ZERO;
        }
        let cells = function.cell_operands();
        let a = if cells > 0 { self.as_cell(a) } else { a };
        let b = if cells > 1 { self.as_cell(b) } else { b };
        if let (Operand::Constant(a), Operand::Constant(b)) = (a, b) {
            let value = function.apply(a, b, self.instance, &self.tables);
            return value.map_or_else(|| self.fault(), Operand::Constant);
        }
        if let Some(simple) = self.simplify(function, a, b) {
            return simple;
        }
        let (a, b) = (self.small_table_only(a), self.small_table_only(b));
        let is_tabled = |operand| matches!(operand, Operand::Tabled(..));
        if (!function.is_primitive() || is_tabled(a) || is_tabled(b))
            && let Some(tabled) = self.tabulate(function, a, b)
        {
            return tabled;
        }
        self.emit_function(function, a, b)
    }

    pub fn compute_with(&mut self, function: Function, a: Operand, b: i64) -> Operand {
        self.compute(function, a, Operand::Constant(b))
    }

    /// What `entry` gives for the value of `index`, which has few values.
    pub fn look_up(&mut self, index: Operand, entry: impl Fn(usize) -> i64) -> Operand {
        if !self.builder.is_reachable() {
            return Operand::ZERO;
        }
        let Interval { low, high } = self.interval(index);
        if low == high {
            return Operand::Constant(entry(low as usize));
        }
        let table = self.intern(low, (low..=high).map(|at| entry(at as usize)).collect());
        self.compute_with(Function::Table(table), index, 0)
    }

    /// The table with these values, the first of which belongs to `first`.
    pub fn intern(&mut self, first: i64, values: Vec<i64>) -> TableId {
        use std::hash::BuildHasher;
        let hash = rustc_hash::FxBuildHasher.hash_one((first, &values));
        if let Some(&id) = self.interned.get(&hash)
            && (
                self.tables[id.index()].first,
                &self.tables[id.index()].values,
            ) == (first, &values)
        {
            return id;
        }
        let id = TableId(self.tables.len() as u32);
        self.table_room = self.table_room.saturating_sub(values.len() as u64);
        self.tables.push(Table::new(first, values));
        self.interned.insert(hash, id);
        id
    }

    /// The truth of a comparison, if it is the same in every state.
    pub fn decide(&mut self, a: Operand, comparison: Comparison, b: Operand) -> Option<bool> {
        let (x, y) = (self.interval(a), self.interval(b));
        match comparison {
            Comparison::Less if x.high < y.low => Some(true),
            Comparison::Less if x.low >= y.high => Some(false),
            Comparison::Equal if a == b => Some(true),
            Comparison::Equal if x.high < y.low || y.high < x.low => Some(false),
            Comparison::Equal => match (a, b) {
                (Operand::Tabled(_, table), Operand::Constant(value)) => {
                    let values = &self.tables[table.index()].values;
                    (values.len() as u64 <= COMPOSED && !values.contains(&value)).then_some(false)
                }
                _ => None,
            },
            Comparison::Less => None,
            negative => self.decide(a, negative.negated(), b).map(|holds| !holds),
        }
    }

    fn simplify(&mut self, function: Function, a: Operand, b: Operand) -> Option<Operand> {
        let (x, y) = (self.interval(a), self.interval(b));
        let comparison = match (function, a.constant(), b.constant()) {
            (Function::Add | Function::Subtract, _, Some(0)) if x.low >= LEAST => return Some(a),
            (Function::Or | Function::ShiftLeft | Function::ShiftRight, _, Some(0)) => {
                return Some(a);
            }
            (Function::Add | Function::Or, Some(0), _) => return Some(b),
            (Function::Multiply, _, Some(1)) => return Some(a),
            (Function::Multiply, Some(1), _) => return Some(b),
            (Function::Multiply | Function::And, Some(0), _)
            | (Function::Multiply | Function::And, _, Some(0)) => return Some(Operand::ZERO),
            (Function::Min, ..) if x.high <= y.low => return Some(a),
            (Function::Max, ..) if x.low >= y.high => return Some(a),
            _ => Comparison::of(function)?,
        };
        let holds = self.decide(a, comparison, b)?;
        Some(Operand::Constant(holds.into()))
    }

    fn small_table_only(&mut self, operand: Operand) -> Operand {
        match (operand, self.index_of(operand)) {
            (Operand::Tabled(..), Some((_, keys))) if keys.size() > COMPOSED => {
                self.looked_up(operand)
            }
            _ => operand,
        }
    }

    /// The register that an operand is a function of, and the values that it may hold.
    pub fn index_of(&self, operand: Operand) -> Option<(Register, Interval)> {
        match operand {
            Operand::Constant(_) => None,
            Operand::Held(register, interval) => Some((register, interval)),
            Operand::Tabled(register, table) => {
                let table = &self.tables[table.index()];
                Some((register, Interval::new(table.first, table.last())))
            }
        }
    }

    /// The same, if it is one register for all these operands, and has few enough values.
    pub fn common_index(&self, operands: &[Operand]) -> Option<(Register, Interval)> {
        let mut indices = operands
            .iter()
            .filter_map(|&operand| self.index_of(operand));
        let (register, mut keys) = indices.next()?;
        for (other, range) in indices {
            keys = Interval::new(keys.low.max(range.low), keys.high.min(range.high));
            if other != register || keys.low > keys.high {
                return None;
            }
        }
        (keys.size() <= self.effort.table_size).then_some((register, keys))
    }

    /// An operand's value when its register holds `key`.
    pub fn value_at(&self, operand: Operand, key: i64) -> i64 {
        match operand {
            Operand::Constant(value) => value,
            Operand::Held(..) => key,
            Operand::Tabled(_, table) => {
                let table = &self.tables[table.index()];
                table.values[(key - table.first) as usize]
            }
        }
    }

    fn tabulate(&mut self, function: Function, a: Operand, b: Operand) -> Option<Operand> {
        let Some((register, keys)) = self.common_index(&[a, b]) else {
            return self.tabulate_pairs(function, a, b);
        };
        let key = (function, Shape::of(a), Shape::of(b), keys);
        if !self.tabulated.contains_key(&key) {
            // On a large board a table of the cells is worth its room; one of numbers is not.
            let is_worth_it = keys.size() <= COMPOSED || function.cell_operands() > 0;
            if keys.size() > self.table_room || !is_worth_it {
                return None;
            }
            let entries = (keys.low..=keys.high).map(|key| {
                let (a, b) = (self.value_at(a, key), self.value_at(b, key));
                function.apply(a, b, self.instance, &self.tables)
            });
            let tabulation = self.tabulation(keys.low, entries.collect());
            self.tabulated.insert(key, tabulation);
        }
        Some(self.read_tabulation(register, self.tabulated[&key]))
    }

    /// Whether a function of these two is worth a table with an entry for each pair.
    pub fn pairs_fit(&self, a: Operand, b: Operand) -> bool {
        let size = |operand| self.index_of(operand).map_or(1, |(_, keys)| keys.size());
        size(a).saturating_mul(size(b)) <= self.effort.table_size.min(COMPOSED)
    }

    fn tabulate_pairs(&mut self, function: Function, a: Operand, b: Operand) -> Option<Operand> {
        let ((row, rows), (column, columns)) = (self.index_of(a)?, self.index_of(b)?);
        if function.is_primitive() || !self.pairs_fit(a, b) {
            return None;
        }
        // Keys that begin at 1 are used as they are, and the table begins later instead.
        let [row_base, column_base] = [rows.low, columns.low].map(|low| low - i64::from(low == 1));
        let first = (rows.low - row_base) * columns.size() as i64 + (columns.low - column_base);
        let key = (function, Shape::of(a), Shape::of(b), Interval::ALL);
        if !self.tabulated.contains_key(&key) {
            if rows.size() * columns.size() > self.table_room {
                return None;
            }
            let mut entries = Vec::new();
            for row in rows.low..=rows.high {
                entries.extend((columns.low..=columns.high).map(|column| {
                    let (a, b) = (self.value_at(a, row), self.value_at(b, column));
                    function.apply(a, b, self.instance, &self.tables)
                }));
            }
            let tabulation = self.tabulation(first, entries);
            self.tabulated.insert(key, tabulation);
        }
        let row = self.compute_with(Function::Subtract, Operand::Held(row, rows), row_base);
        let row = self.compute_with(Function::Multiply, row, columns.size() as i64);
        let column = Operand::Held(column, columns);
        let column = self.compute_with(Function::Subtract, column, column_base);
        let index = self.compute(Function::Add, row, column);
        let index = self.register(index);
        Some(self.read_tabulation(index, self.tabulated[&key]))
    }

    /// An entry that is an error takes the value of another, so that it widens no interval.
    pub fn tabulation(&mut self, first: i64, entries: Vec<Option<i64>>) -> Tabulation {
        let filler = entries.iter().flatten().next().copied().unwrap_or(0);
        let validity = entries.contains(&None).then(|| {
            let is_valid = entries.iter().map(|entry| entry.is_some().into());
            self.intern(first, is_valid.collect())
        });
        let values = entries.into_iter().map(|entry| entry.unwrap_or(filler));
        Tabulation {
            values: self.intern(first, values.collect()),
            validity,
        }
    }

    pub fn read_tabulation(&mut self, index: Register, tabulation: Tabulation) -> Operand {
        if let Some(validity) = tabulation.validity {
            let table = &self.tables[validity.index()];
            if table.values[1..].contains(&0) {
                let is_valid = self.tabled(index, validity);
                self.jump_if_zero(is_valid, self.exits.fault);
            } else {
                // Most often the one error is for `none`.
                let (key, first) = (Operand::Held(index, Interval::ALL), table.first);
                self.jump_if(
                    key,
                    Comparison::Equal,
                    Operand::Constant(first),
                    self.exits.fault,
                );
            }
        }
        self.tabled(index, tabulation.values)
    }

    pub fn tabled(&self, index: Register, id: TableId) -> Operand {
        let table = &self.tables[id.index()];
        if table.low == table.high || table.low == table.first && table.is_consecutive() {
            return Operand::held(index, Interval::new(table.low, table.high));
        }
        Operand::Tabled(index, id)
    }

    fn emit_function(&mut self, function: Function, a: Operand, b: Operand) -> Operand {
        if let Function::Table(id) = function {
            let table = &self.tables[id.index()];
            if table.values.is_empty() {
                return self.fault();
            }
            let keys = Interval::new(table.first, table.last());
            let index = self.looked_up(a);
            self.confine(index, keys, self.exits.fault);
            let index = self.register(index);
            return self.tabled(index, id);
        }
        let operands = [self.interval(a), self.interval(b)];
        let (interval, may_fault) =
            function.outcome(operands, self.cells, self.instance.board(), &self.tables);
        let (left, right) = (self.register(a), self.register(b));
        self.produce(interval, |to| Instruction::Compute {
            to,
            function,
            left,
            right,
            may_fault,
        })
    }
}
