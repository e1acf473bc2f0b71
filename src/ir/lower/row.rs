//! Short lists that stay in registers, although their length is known only at run time.
//!
//! The cells of a snake are such a *row*, and so is a slice of them, or that with a new head.

use super::Lowering;
use super::list::ListBinding;
use super::operand::{Interval, Operand};
use super::set::Part;
use crate::ir::Function;
use crate::ir::program::Comparison;
use crate::model::rules::{Binders, Expr, Op, SetOp};

/// The most cells of a body that make a row.
const LONGEST_ROW: u64 = 24;

/// The members that a row may have, of which it has the first `length`.
#[derive(Clone, Copy)]
pub(super) struct Row {
    number: usize,
    pub length: Operand,
    /// Whether the members that it has are just those that are not `none`.
    ends_at_none: bool,
}

pub(super) type Members = Vec<Operand>;

impl<'a> Lowering<'a> {
    fn row(&mut self, members: Members, length: Operand, ends_at_none: bool) -> Part {
        self.effects.shortcuts.has_rows = true;
        let length = self.narrow(length, Interval::new(0, members.len() as i64));
        self.rows.push(members);
        Part::Row(Row {
            number: self.rows.len() - 1,
            length,
            ends_at_none,
        })
    }

    pub fn capacity(&self, row: Row) -> usize {
        self.rows[row.number].len()
    }

    /// A value that is not 0 if a row has a member in some place, and that member.
    pub fn row_member(&mut self, row: Row, place: usize) -> (Operand, Operand) {
        let member = self.rows[row.number][place];
        match row.ends_at_none {
            true => (member, member),
            false => (
                self.compute(Function::Less, Operand::count(place), row.length),
                member,
            ),
        }
    }

    /// The member in some place. It is an error if there is none.
    pub fn nth_of_row(&mut self, row: Row, place: i64) -> Operand {
        let Some(&member) = usize::try_from(place)
            .ok()
            .and_then(|place| self.rows[row.number].get(place))
        else {
            return self.fault();
        };
        self.jump_if(
            Operand::Constant(place),
            Comparison::AtLeast,
            row.length,
            self.exits.fault,
        );
        member
    }

    /// The cells of a body, given its parts. Those that are on the grid always come first.
    pub fn row_of_body(&mut self, parts: &[Operand]) -> Option<Part> {
        let pieces: Vec<i64> = parts
            .iter()
            .map(|part| part.constant())
            .collect::<Option<_>>()?;
        let is_one_cell =
            |&piece: &i64| piece > 0 && self.instance.pieces[piece as usize - 1].limbs.is_empty();
        let suits = self.is_optimised()
            && (2..=LONGEST_ROW).contains(&(parts.len() as u64))
            && pieces.iter().all(is_one_cell);
        suits.then_some(())?;
        let cells = parts.iter().map(|&part| self.position(part)).collect();
        let length = self.count_present(&pieces);
        Some(self.row(cells, length, true))
    }

    /// Some members that are always there and then a row, as one row.
    pub fn joined_row(&mut self, parts: &[Part]) -> Option<Part> {
        let (&Part::Row(row), first @ [_, ..]) = parts.split_last()? else {
            return None;
        };
        let sure = |part: &Part| match *part {
            Part::One {
                guard: Operand::ONE,
                value,
            } => Some(value),
            _ => None,
        };
        let mut members: Members = first.iter().map(sure).collect::<Option<_>>()?;
        let length = self.compute_with(Function::Add, row.length, members.len() as i64);
        members.extend(&self.rows[row.number]);
        Some(self.row(members, length, false))
    }

    /// `[list[i] for i in first..last]`, where the list is a row and the first place is fixed.
    pub fn sliced_row(&mut self, binders: &'a Binders, member: &'a Expr) -> Option<Part> {
        let ([(local, places)], None, Op::Nth(list, place)) =
            (&binders.bound[..], &binders.filter, &member.op)
        else {
            return None;
        };
        let (SetOp::Range(..), SetOp::Local(list)) = (&places.op, &list.op) else {
            return None;
        };
        let ListBinding::Members(parts) = &self.lists[*list] else {
            return None;
        };
        let (&[Part::Row(row)], true) = (
            &parts[..],
            matches!(place.op, Op::Local(name) if name == *local),
        ) else {
            return None;
        };
        self.attempt(usize::MAX, |lowering| {
            let [Part::Range(Operand::Constant(first @ 0..), last)] = lowering.members(places)[..]
            else {
                return None;
            };
            let members = lowering.rows[row.number].get(first as usize..)?.to_vec();
            let last = lowering.compute_with(Function::Max, last, first - 1);
            let (last, empty) = (lowering.looked_up(last), lowering.builder.label());
            if first > 0 {
                lowering.jump_if(last, Comparison::Less, Operand::Constant(first), empty);
            }
            lowering.jump_if(last, Comparison::AtLeast, row.length, lowering.exits.fault);
            lowering.builder.bind(empty);
            let last = lowering.narrow(
                last,
                Interval::new(first - 1, first - 1 + members.len() as i64),
            );
            let length = lowering.compute_with(Function::Subtract, last, first - 1);
            Some(lowering.row(members, length, false))
        })
    }
}
