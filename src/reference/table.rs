//! The tables of a level: filling them in, and looking entries up.

use super::{Domain, Flow, Instance, Machine};
use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::limits;
use crate::model::level::{Board, VOID};
use crate::model::rules::*;
use std::sync::Arc;

/// The entries of one table, in order. The last index runs fastest.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableData {
    pub axes: Vec<Axis>,
    pub values: Vec<Value>,
    /// In a table of lists, where each entry ends among the values.
    pub ends: Vec<u32>,
}

/// The values of one index, numbered from 0.
#[derive(Clone, Debug)]
pub(crate) enum Axis {
    /// Every cell of a board with no gaps. It needs no hash table, however large it is.
    Cells(Arc<Board>),
    Members(Domain),
}

impl Axis {
    pub fn size(&self) -> usize {
        match self {
            Self::Cells(board) => board.volume(),
            Self::Members(domain) => domain.size() as usize,
        }
    }

    pub fn code(&self, value: Value) -> Option<usize> {
        match self {
            Self::Cells(_) if value == NONE => None,
            Self::Cells(board) => board.index(value),
            Self::Members(domain) => domain.code(value).map(|code| code as usize),
        }
    }

    pub fn value(&self, code: usize) -> Value {
        match self {
            Self::Cells(board) => board.cell(code),
            Self::Members(domain) => domain.value(code as u64),
        }
    }
}

impl TableData {
    /// The value or the list in an entry, if it has been worked out.
    pub fn entry(&self, number: usize) -> Option<&[Value]> {
        if self.ends.is_empty() {
            return self.values.get(number..=number);
        }
        let end = *self.ends.get(number)?;
        let start = number.checked_sub(1).map_or(0, |last| self.ends[last]);
        Some(&self.values[start as usize..end as usize])
    }

    /// Whether another table on the same board has the same indices and entries.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let same_axis = |pair: (&Axis, &Axis)| match pair {
            (Axis::Members(ours), Axis::Members(theirs)) => ours == theirs,
            pair => matches!(pair, (Axis::Cells(_), Axis::Cells(_))),
        };
        (&self.values, &self.ends) == (&other.values, &other.ends)
            && self.axes.iter().zip(&other.axes).all(same_axis)
    }

    fn size(&self) -> usize {
        self.values.len() + self.ends.len()
    }
}

impl Instance {
    /// The pieces that are an index or a value of some table.
    pub(super) fn pieces_in_tables(&self) -> Vec<usize> {
        let is_piece = |of: &Type| matches!(of, Type::Piece(_));
        let mut named = Vec::new();
        for (table, data) in self.rules.tables.iter().zip(&self.tables) {
            for ((.., of), axis) in table.axes.iter().zip(&data.axes) {
                if is_piece(of) {
                    named.extend((0..axis.size()).map(|code| axis.value(code)));
                }
            }
            if is_piece(&table.of) {
                named.extend(&data.values);
            }
        }
        let pieces = named.into_iter().filter(|&piece| piece != NONE);
        pieces.map(|piece| piece as usize).collect()
    }

    /// Works out each table, after those that it reads.
    pub(super) fn fill_tables(&mut self) -> Result<(), Diagnostic> {
        let rules = Arc::clone(&self.rules);
        self.tables
            .resize_with(rules.tables.len(), TableData::default);
        let mut room = limits::TABLE_VALUES;
        for &id in &rules.table_order {
            let table = &rules.tables[id];
            let mut machine = Machine::new(self);
            let axes = table.axes.iter().map(|(_, set, _)| machine.axis(set));
            let axes = axes.collect::<Result<Vec<_>, _>>()?;
            // An empty index leaves no entries, but the indices before it are still walked through.
            let sizes = axes.iter().map(|axis| axis.size().max(1));
            if sizes.fold(1, usize::saturating_mul) > room {
                return Err(too_large(table));
            }
            machine.filling = Filling {
                table: Some(id),
                data: TableData {
                    axes,
                    ..TableData::default()
                },
            };
            machine.fill_part(table, &table.entries, 0, room)?;
            let data = machine.filling.data;
            room -= data.size();
            self.tables[id] = data;
        }
        Ok(())
    }
}

/// The table that a machine is working out, with the entries so far.
#[derive(Default)]
pub(super) struct Filling {
    table: Option<usize>,
    data: TableData,
}

impl Machine<'_> {
    fn axis(&mut self, set: &Set) -> Result<Axis, Diagnostic> {
        let board = &self.instance.level.board;
        let has_no_gaps = || (0..board.volume()).all(|index| board.entry_at(index) != VOID);
        if matches!(set.op, SetOp::Cells) && has_no_gaps() {
            return Ok(Axis::Cells(Arc::clone(board)));
        }
        self.finish(|machine| machine.domain(set, false))
            .map(Axis::Members)
    }

    /// Adds the entries whose first `chosen` indices have the values in their locals.
    fn fill_part(
        &mut self,
        table: &Table,
        entries: &Entries,
        chosen: usize,
        room: usize,
    ) -> Result<(), Diagnostic> {
        let wanted = self.filling.data.axes.get(chosen).map(Axis::size);
        match (entries, wanted) {
            (Entries::Value(value), None) => self.fill_value(value)?,
            (Entries::List(set), None) => {
                let members = self.members(set)?;
                let data = &mut self.filling.data;
                data.values.extend(members);
                data.ends.push(data.values.len() as u32);
            }
            (Entries::Row(set), _) => {
                let members = self.members(set)?;
                count_entries(table, chosen, wanted, members.len(), set.span)?;
                self.filling.data.values.extend(members);
            }
            (Entries::Rows(rows, span), _) => {
                count_entries(table, chosen, wanted, rows.len(), *span)?;
                for row in rows {
                    self.fill_part(table, row, chosen + 1, room)?;
                }
            }
            (formula, Some(count)) => {
                for code in 0..count {
                    self.locals[table.axes[chosen].0] = self.filling.data.axes[chosen].value(code);
                    match formula {
                        Entries::Value(value) if chosen + 1 == table.axes.len() => {
                            self.fill_value(value)?
                        }
                        _ => self.fill_part(table, formula, chosen + 1, room)?,
                    }
                }
            }
        }
        if self.filling.data.size() > room {
            return Err(too_large(table));
        }
        Ok(())
    }

    #[inline]
    fn fill_value(&mut self, formula: &Expr) -> Result<(), Diagnostic> {
        let value = self.evaluate(formula)?;
        self.filling.data.values.push(value);
        Ok(())
    }

    fn table_data(&self, id: usize) -> &TableData {
        if self.filling.table == Some(id) {
            &self.filling.data
        } else {
            &self.instance.tables[id]
        }
    }

    /// Pushes the value or the list in an entry on the stack.
    pub(super) fn push_entry(&mut self, lookup: &Lookup, span: Span) -> Flow<()> {
        let (instance, table) = (self.instance, &self.rules.tables[lookup.table]);
        let mut number = 0;
        for (position, index) in lookup.indices.iter().enumerate() {
            let value = self.eval(index)?;
            // A table has no axes until its turn comes.
            let Some(axis) = self.table_data(lookup.table).axes.get(position) else {
                break;
            };
            let Some(code) = axis.code(value) else {
                let (_, members, of) = &table.axes[position];
                let shown = instance.show(value, *of, &[]);
                let message = format!("{shown} is not an index of `{}`", table.name);
                let error = Diagnostic::new(Code::OutOfRange, message)
                    .label(index.span, format!("this gives {shown}"))
                    .label(members.span, "declared here")
                    .help(super::fault::range_help(value));
                self.fault = Some(error);
                return Err(super::Halt::Fault);
            };
            number = number * axis.size() + code;
        }
        let data = match self.filling.table {
            Some(id) if id == lookup.table => &self.filling.data,
            _ => &instance.tables[lookup.table],
        };
        let Some(entry) = data.entry(number) else {
            let message = format!("this entry of `{}` has no value yet", table.name);
            let help = "a table is filled in order, with its last index changing fastest, and can read only its earlier entries";
            return self.fail(Code::NoValue, message, span, help);
        };
        self.stack.extend(entry);
        Ok(())
    }
}

/// Refuses a written row that has more or fewer entries than its index has values.
fn count_entries(
    table: &Table,
    axis: usize,
    wanted: Option<usize>,
    given: usize,
    span: Span,
) -> Result<(), Diagnostic> {
    let Some(wanted) = wanted.filter(|wanted| *wanted != given) else {
        return Ok(());
    };
    let message = format!(
        "`{}` needs {} here, but has {given}",
        table.name,
        plural(wanted, "value")
    );
    Err(Diagnostic::new(Code::WrongArguments, message)
        .label(span, format!("this lists {given}"))
        .label(table.axes[axis].1.span, format!("this has {wanted}"))
        .help("list one for each member of the index; a repeated member counts once"))
}

fn too_large(table: &Table) -> Diagnostic {
    let label = format!("the limit of {} is passed here", limits::TABLE_VALUES);
    Diagnostic::new(Code::TooLarge, "this level has too many values in tables")
        .label(table.span, label)
        .help("index it by fewer things, such as one tile in place of `cell`")
}
