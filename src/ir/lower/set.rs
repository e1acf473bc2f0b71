//! The members of sets. A set is listed before it is used, as a few parts.

use super::Lowering;
use super::operand::{Interval, Operand};
use super::row::Row;
use crate::ir::program::{Array, Comparison};
use crate::ir::table::TableId;
use crate::ir::{Function, encode};
use crate::model::rules::{Expr, Set, SetOp, Type, Value};

/// So few pieces are counted one by one.
const FEW_PIECES: u64 = 4;

/// Some members of a set, in order.
#[derive(Clone, Copy)]
pub(super) enum Part {
    /// A member, unless `guard` is 0.
    One {
        guard: Operand,
        value: Operand,
    },
    List(TableId),
    /// The numbers from the first to the last.
    Range(Operand, Operand),
    /// Those of these pieces that are on the grid when their turn comes.
    Present(Interval),
    /// The members of a list whose bits are set.
    Bits {
        bits: Operand,
        members: TableId,
    },
    Row(Row),
    /// The first elements of an array.
    Buffer {
        array: Array,
        length: Operand,
        values: Interval,
    },
}

impl Part {
    pub fn always(value: Operand) -> Self {
        Self::One {
            guard: Operand::ONE,
            value,
        }
    }
}

impl<'a> Lowering<'a> {
    pub fn members(&mut self, set: &'a Set) -> Vec<Part> {
        self.node(Vec::new(), |lowering| {
            let parts = lowering.reached_members(set);
            lowering
                .as_one_list(&parts)
                .map_or(parts, |list| vec![Part::List(list)])
        })
    }

    fn reached_members(&mut self, set: &'a Set) -> Vec<Part> {
        let board = self.instance.board();
        match &set.op {
            SetOp::One(member) => vec![Part::always(self.value(member))],
            SetOp::Join(sets) => {
                let parts: Vec<Part> = sets.iter().flat_map(|set| self.members(set)).collect();
                self.joined_row(&parts).map_or(parts, |row| vec![row])
            }
            SetOp::Map(binders, member) if let Some(row) = self.sliced_row(binders, member) => {
                vec![row]
            }
            SetOp::Map(binders, member) => self.filtered(binders, member).unwrap_or_else(|| {
                self.gather_members(|lowering, list| {
                    lowering.each_choice(binders, &mut |lowering| {
                        let member = lowering.value(member);
                        lowering.append(list, &[member]);
                    });
                })
            }),
            SetOp::Range(first, last) => {
                let (first, last) = (self.value(first), self.value(last));
                self.defer_if_long(first, last);
                vec![Part::Range(first, last)]
            }
            SetOp::Constant(id) => match &self.instance.level.constants[*id] {
                Some(datum) => vec![self.list(datum.values(), self.rules.constants[*id].of)],
                None => vec![Part::always(self.fault())],
            },
            SetOp::Variable(variable) => self.members_of_variable(*variable),
            SetOp::Cells => vec![self.list(board.cells_of(None), Type::Cell)],
            SetOp::Tile(tile) => vec![self.list(board.cells_of(Some(*tile)), Type::Cell)],
            SetOp::Pieces(Some(kind)) => self.pieces(*kind).into_iter().collect(),
            SetOp::Pieces(None) => (0..self.rules.kinds.len())
                .filter_map(|kind| self.pieces(kind))
                .collect(),
            SetOp::Directions => vec![self.list(&self.rules.directions, Type::Direction)],
            SetOp::Neighbours(cell) => {
                let cell = self.value(cell);
                self.neighbours(cell)
            }
            SetOp::Covered(piece) => {
                let piece = self.value(piece);
                let (parts, mut cells) = (self.parts(piece), Vec::new());
                if let Some(row) = self.row_of_body(&parts) {
                    return vec![row];
                }
                for part in parts {
                    let position = self.position(part);
                    cells.extend(self.footprint(part, position, position));
                }
                cells
            }
            SetOp::Parts(piece) => {
                let piece = self.value(piece);
                let parts = self.parts(piece).into_iter();
                parts
                    .map(|part| Part::One {
                        guard: part,
                        value: part,
                    })
                    .collect()
            }
            SetOp::Roster(kind) => vec![self.all_of(*kind)],
            // These belong to output, which the reference prints.
            SetOp::States(_) | SetOp::Turns | SetOp::Route(_) | SetOp::Trail(_) => {
                vec![Part::always(self.defer())]
            }
            SetOp::Select(select) => {
                let subject = self.value(&select.subject);
                if let Some(arm) = self.fixed_arm(subject, select) {
                    return self.members(arm);
                }
                self.gather_members(|lowering, list| {
                    lowering.each_arm(subject, select, |lowering, arm| {
                        let parts = lowering.members(arm);
                        lowering.append_all(list, &parts);
                    });
                })
            }
            SetOp::Call(call) => self.called_members(call),
            SetOp::Entry(lookup) => self.listed_entry(lookup),
            SetOp::Local(list) => self.named_list(*list),
            SetOp::Reach(search) => vec![self.reach(search)],
            SetOp::After(block, set) => self.after(block, |lowering| lowering.members(set)),
        }
    }

    /// The members of a set, which stay the same whatever becomes of the state.
    pub fn lasting_members(&mut self, set: &'a Set) -> Vec<Part> {
        let parts = self.members(set);
        match parts.iter().any(|part| self.may_change(part)) {
            true => vec![self.buffered(&parts)],
            false => parts,
        }
    }

    /// Whether a later statement could change which members a part has.
    pub fn may_change(&self, part: &Part) -> bool {
        matches!(part, Part::Present(_)) || self.is_list_variable(part)
    }

    /// The same values as one list. A list that is written out many times is made once.
    fn list(&mut self, values: &'a [Value], of: Type) -> Part {
        let board = self.instance.board();
        let encoded = || {
            values
                .iter()
                .map(|&value| encode(board, value, of))
                .collect()
        };
        Part::List(self.list_at(values.as_ptr().addr(), values.len(), encoded))
    }

    /// Several parts that are all constants, as one list.
    fn as_one_list(&mut self, parts: &[Part]) -> Option<TableId> {
        if let [Part::List(_)] = parts {
            return None;
        }
        let mut values = Vec::new();
        for part in parts {
            match *part {
                Part::One {
                    guard: Operand::ZERO,
                    ..
                } => {}
                Part::One {
                    guard: Operand::Constant(_),
                    value,
                } => values.push(value.constant()?),
                Part::List(list) => values.extend(&self.tables[list.index()].values),
                _ => return None,
            }
        }
        Some(self.intern(0, values))
    }

    /// The reference refuses to list a very long range, even if no member is used.
    fn defer_if_long(&mut self, first: Operand, last: Operand) {
        let is_short = |hull: Interval| hull.size() <= self.effort.fuel as u64;
        if is_short(self.interval(first).hull(self.interval(last))) {
            return;
        }
        let empty = self.builder.label();
        self.jump_if(last, Comparison::Less, first, empty);
        let extra = self.compute(Function::Subtract, last, first);
        let most = Operand::Constant(self.effort.fuel);
        self.jump_if(extra, Comparison::AtLeast, most, self.exits.defer);
        self.builder.bind(empty);
    }

    /// The numbers of the pieces of a kind, or of all.
    pub fn pieces_of(&self, kind: Option<usize>) -> Interval {
        let all = 0..self.instance.pieces.len();
        let members = kind.map_or(all, |kind| self.instance.kinds[kind].clone());
        Interval::new(members.start as i64 + 1, members.end as i64)
    }

    pub fn pieces(&mut self, kind: usize) -> Option<Part> {
        let pieces = self.pieces_of(Some(kind));
        if self.instance.kinds[kind].is_empty() {
            None
        } else if self.is_bitset(kind) {
            // They have no order to be listed in.
            Some(Part::always(self.defer()))
        } else if self.rules.kinds[kind].removable {
            Some(Part::Present(pieces))
        } else {
            Some(Part::Range(
                Operand::Constant(pieces.low),
                Operand::Constant(pieces.high),
            ))
        }
    }

    /// A piece, then each segment that it may have, or `none` in its place.
    fn parts(&mut self, piece: Operand) -> Vec<Operand> {
        let (instance, mut parts) = (self.instance, vec![piece]);
        let piece = self.as_piece(piece);
        loop {
            let part = self.look_up(piece, |number| {
                let part = number
                    .checked_sub(1)
                    .and_then(|piece| instance.parts(piece).nth(parts.len()));
                part.map_or(0, |part| part as i64 + 1)
            });
            if part == Operand::ZERO {
                return parts;
            }
            parts.push(part);
        }
    }

    fn neighbours(&mut self, cell: Operand) -> Vec<Part> {
        let directions = &self.rules.directions;
        let is_repeated = |(index, direction)| directions[..index].contains(direction);
        let may_coincide = self.may_steps_coincide
            || directions.contains(&0)
            || directions.iter().enumerate().any(is_repeated);
        let (mut seen, mut parts) = (vec![cell], Vec::new());
        for &direction in directions {
            let value = self.compute_with(Function::Step, cell, direction);
            let mut guard = value;
            if may_coincide {
                guard = self.compute_with(Function::Unequal, value, 0);
                for &other in &seen {
                    let differs = self.compute(Function::Unequal, value, other);
                    guard = self.compute(Function::And, guard, differs);
                }
            }
            seen.push(value);
            parts.push(Part::One { guard, value });
        }
        parts
    }

    pub fn size(&mut self, set: &'a Set) -> Operand {
        if let SetOp::Pieces(Some(kind)) = set.op
            && !self.rules.kinds[kind].removable
        {
            return Operand::count(self.instance.kinds[kind].len());
        }
        let mut total = Operand::ZERO;
        for part in self.members(set) {
            let size = self.size_of(part);
            total = self.compute(Function::Add, total, size);
        }
        total
    }

    fn size_of(&mut self, part: Part) -> Operand {
        match part {
            Part::One { guard, .. } => self.compute_with(Function::Unequal, guard, 0),
            Part::List(list) => Operand::count(self.tables[list.index()].values.len()),
            Part::Range(first, last) => self.or_zero(|lowering, empty| {
                lowering.jump_if(last, Comparison::Less, first, empty);
                let extra = lowering.compute(Function::Subtract, last, first);
                let extra = lowering.narrow(extra, Interval::new(0, lowering.effort.fuel));
                lowering.compute_with(Function::Add, extra, 1)
            }),
            Part::Present(pieces) if pieces.size() > FEW_PIECES && !self.is_symbolic() => {
                self.count_present(&Vec::from_iter(pieces.low..=pieces.high))
            }
            Part::Present(pieces) => {
                let (count, counts) = (self.variable(Operand::ZERO), Interval::new(0, pieces.high));
                let all = Part::Range(
                    Operand::Constant(pieces.low),
                    Operand::Constant(pieces.high),
                );
                self.each(&[all], &mut |lowering, piece| {
                    let position = lowering.position(piece);
                    let is_present = lowering.compute_with(Function::Unequal, position, 0);
                    lowering.update(count, counts, Function::Add, is_present);
                });
                self.final_value(count, counts)
            }
            Part::Bits { bits, .. } => self.compute_with(Function::CountOnes, bits, 0),
            Part::Buffer { length, .. } | Part::Row(Row { length, .. }) => length,
        }
    }

    pub fn nth(&mut self, set: &'a Set, index: &'a Expr) -> Operand {
        let index = self.value(index);
        let parts = self.members(set);
        let is_plain = |part: &Part| {
            matches!(
                part,
                Part::One {
                    guard: Operand::ONE,
                    ..
                }
            )
        };
        let part = match (&parts[..], index) {
            (&[Part::List(list)], _) => return self.compute_with(Function::Table(list), index, 0),
            (&[Part::Row(row)], Operand::Constant(index)) => return self.nth_of_row(row, index),
            (_, Operand::Constant(index)) if parts.iter().all(is_plain) => {
                return match usize::try_from(index)
                    .ok()
                    .and_then(|index| parts.get(index))
                {
                    Some(&Part::One { value, .. }) => value,
                    _ => self.fault(),
                };
            }
            (&[only @ (Part::Range(..) | Part::Buffer { .. })], _) => only,
            _ => self.buffered(&parts),
        };
        let size = self.size_of(part);
        self.jump_if(index, Comparison::AtLeast, size, self.exits.fault);
        let allowed = Interval::new(0, (self.interval(size).high - 1).max(0));
        let index = self.confine(index, allowed, self.exits.fault);
        match part {
            Part::Range(first, _) => self.compute(Function::Add, first, index),
            Part::Buffer { array, values, .. } => self.load(array, index, values),
            _ => self.fault(),
        }
    }
}
