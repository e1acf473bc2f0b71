//! The values of expressions.

use super::Lowering;
use super::operand::{Interval, Operand};
use crate::ir::function::LEAST;
use crate::ir::program::Comparison;
use crate::ir::{Function, encode};
use crate::limits;
use crate::model::level::{Square, VOID};
use crate::model::rules::{Binary, DECIMAL_ONE, Expr, NONE, Op, Select, Type, Unary, point};

impl<'a> Lowering<'a> {
    pub fn value(&mut self, expr: &'a Expr) -> Operand {
        self.node(Operand::ZERO, |lowering| lowering.reached_value(expr))
    }

    fn reached_value(&mut self, expr: &'a Expr) -> Operand {
        let instance = self.instance;
        match &expr.op {
            Op::Literal(NONE) => Operand::ZERO,
            Op::Literal(value) => Operand::Constant(*value),
            Op::Constant(id) => match &instance.level.constants[*id] {
                Some(datum) => {
                    let of = self.rules.constants[*id].of;
                    Operand::Constant(encode(instance.board(), datum.values()[0], of))
                }
                None => self.fault(),
            },
            Op::Local(local) => self.local(*local),
            Op::Choice(member, of) => {
                let member = self.value(member);
                self.choice(member, *of)
            }
            Op::Read(place) => {
                let slot = self.slot(place);
                self.read(place.variable, slot)
            }
            Op::Extent(axis) => Operand::count(instance.board().size[*axis]),
            // These belong to output, which the reference prints.
            Op::Total(_) | Op::Optimum | Op::LevelNumber | Op::InState(..) => self.defer(),
            Op::Single(kind) => Operand::count(instance.kinds[*kind].start + 1),
            Op::Position(piece) => self.cell_of(piece),
            Op::Not(operand) => {
                let operand = self.value(operand);
                self.compute_with(Function::Equal, operand, 0)
            }
            Op::Equal(sides) => {
                let [a, b] = self.both(sides);
                self.compute(Function::Equal, a, b)
            }
            Op::And(_) | Op::Or(_) | Op::Member(..) => self.truth(expr),
            Op::Unary(Unary::Found, operand) => self.found(operand),
            Op::Unary(function, operand) => {
                let operand = self.value(operand);
                self.unary(*function, operand)
            }
            Op::Binary(function, sides) => {
                let [a, b] = self.both(sides);
                self.binary(*function, a, b)
            }
            Op::Cell(parts) => self.cell(parts),
            Op::Offset(parts) => self.offset(parts),
            Op::KindAt(kind, cell) => {
                let cell = self.value(cell);
                self.piece_at(*kind, cell)
            }
            Op::PieceAt(sides) => {
                let [piece, cell] = self.both(sides);
                self.or_zero(|lowering, elsewhere| {
                    lowering.jump_unless_covers(piece, cell, elsewhere);
                    piece
                })
            }
            Op::PieceOn(piece, tile) => {
                let piece = self.value(piece);
                self.lies_on(piece, *tile)
            }
            Op::CellOn(cell, tile) => {
                let cell = self.value(cell);
                self.is_tile(cell, *tile)
            }
            Op::Size(set) => self.size(set),
            Op::Nth(set, index) => self.nth(set, index),
            Op::Select(select) => self.selected_value(select),
            Op::Fold(fold, binders, body) => self.fold(*fold, binders, body, expr),
            Op::Call(call) => self.called_value(call),
            Op::Entry(lookup) => self.entry(lookup),
            Op::Steps(steps) => self.steps(steps),
            Op::After(block, value) => self.after(block, |lowering| lowering.value(value)),
        }
    }

    pub fn both(&mut self, sides: &'a [Expr; 2]) -> [Operand; 2] {
        [self.value(&sides[0]), self.value(&sides[1])]
    }

    /// The first cell of a piece. A one-cell piece that was found by its cell need not be read.
    fn cell_of(&mut self, piece: &'a Expr) -> Operand {
        if let Op::KindAt(kind, cell) = &piece.op
            && !self.is_symbolic()
            && self.are_single_cells(*kind)
        {
            let cell = self.value(cell);
            let (cell, found) = (self.as_cell(cell), self.piece_at(*kind, cell));
            let is_found = self.compute_with(Function::Unequal, found, 0);
            return self.compute(Function::Multiply, is_found, cell);
        }
        let piece = self.value(piece);
        self.position(piece)
    }

    /// An operand that is a cell or `none`, with its interval to match.
    pub fn as_cell(&mut self, cell: Operand) -> Operand {
        match cell {
            Operand::Held(..) => self.narrow(cell, self.cells),
            _ => cell,
        }
    }

    /// What `attribute` gives for a cell's square. No cell at all is solid, and is no tile.
    pub fn of_square(&mut self, cell: Operand, attribute: impl Fn(&Square) -> i64) -> Operand {
        let legend = &self.instance.board().legend;
        let entry = self.compute_with(Function::Entry, cell, 0);
        self.look_up(entry, |entry| attribute(&legend[entry]))
    }

    pub fn is_tile(&mut self, cell: Operand, tile: usize) -> Operand {
        self.of_square(cell, |square| (square.tile == tile).into())
    }

    pub fn is_open(&mut self, cell: Operand) -> Operand {
        self.of_square(cell, |square| (!square.solid).into())
    }

    fn absolute(&mut self, value: Operand) -> Operand {
        // The largest number has an absolute value, though its negation is an overflow.
        let negatable = self.compute_with(Function::Min, value, -LEAST);
        let negated = self.compute(Function::Subtract, Operand::ZERO, negatable);
        let size = self.compute(Function::Max, value, negated);
        self.narrow(size, Interval::new(0, i64::MAX))
    }

    pub fn unary(&mut self, function: Unary, value: Operand) -> Operand {
        match function {
            Unary::Negate => self.compute(Function::Subtract, Operand::ZERO, value),
            Unary::Abs => self.absolute(value),
            Unary::Sign => {
                let capped = self.compute_with(Function::Min, value, 1);
                self.compute_with(Function::Max, capped, -1)
            }
            Unary::ToDecimal => self.compute_with(Function::Multiply, value, DECIMAL_ONE),
            Unary::Coordinate(axis) => self.compute_with(Function::Coordinate, value, axis as i64),
            Unary::Component(axis) => self.compute_with(Function::Component, value, axis as i64),
            Unary::Left => self.compute_with(Function::Turn, value, 1),
            Unary::Right => self.compute_with(Function::Turn, value, -1),
            Unary::CellSymbol => self.of_square(value, |square| square.symbol),
            Unary::PieceSymbol => self.of_piece(value, NONE, |piece| piece.symbol),
            Unary::PieceExtent(axis) => {
                self.jump_if_zero(value, self.exits.fault);
                self.of_piece(value, 1, |piece| {
                    let parts = piece
                        .limbs
                        .iter()
                        .map(|&limb| crate::model::rules::coordinates(limb)[axis]);
                    parts.clone().fold(0, i64::max) - parts.fold(0, i64::min) + 1
                })
            }
            Unary::Number => self.compute_with(Function::Number, value, 0),
            Unary::Upper => self.compute_with(Function::Upper, value, 0),
            Unary::Letter => self.compute_with(Function::Letter, value, 0),
            Unary::Arrow => self.compute_with(Function::Arrow, value, 0),
            Unary::Open => self.is_open(value),
            Unary::Free => self.is_free(value),
            Unary::OfKind(kind) => {
                let is_other = self.of_piece(value, 0, |piece| (piece.kind != kind).into());
                self.jump_unless_zero(is_other, self.exits.fault);
                value
            }
            Unary::Owner => {
                let (instance, part) = (self.instance, self.as_piece(value));
                self.look_up(part, |part| {
                    part.checked_sub(1)
                        .map_or(0, |part| instance.owner(part) as i64 + 1)
                })
            }
            Unary::BitCount => self.compute_with(Function::CountOnes, value, 0),
            Unary::Valid(Type::Enum(id)) => {
                let members = Interval::new(0, self.rules.enums[id].members.len() as i64 - 1);
                self.confine(value, members, self.exits.fault)
            }
            Unary::Valid(_) => self.compute_with(Function::Symbol, value, 0),
            Unary::Found => {
                self.jump_if(
                    value,
                    Comparison::Equal,
                    Operand::Constant(NONE),
                    self.exits.fault,
                );
                value
            }
        }
    }

    fn binary(&mut self, function: Binary, a: Operand, b: Operand) -> Operand {
        let function = match function {
            Binary::AtMost => return self.compute(Function::AtLeast, b, a),
            Binary::Distance => return self.distance(a, b),
            Binary::Add => Function::Add,
            Binary::Subtract => Function::Subtract,
            Binary::Multiply => Function::Multiply,
            Binary::Divide => Function::Divide,
            Binary::Remainder => Function::Remainder,
            Binary::Less => Function::Less,
            Binary::Min => Function::Min,
            Binary::Max => Function::Max,
            Binary::Gcd => Function::Gcd,
            Binary::Lcm => Function::Lcm,
            Binary::Power => Function::Power,
            Binary::BitAnd | Binary::BitOr | Binary::BitXor => return self.bitwise(function, a, b),
            Binary::Shift => Function::Step,
            Binary::Combine => Function::Combine,
            Binary::Scale => Function::Scale,
            Binary::Between => Function::Between,
        };
        self.compute(function, a, b)
    }

    fn bitwise(&mut self, function: Binary, a: Operand, b: Operand) -> Operand {
        let function = match function {
            Binary::BitAnd => Function::And,
            Binary::BitOr => Function::Or,
            _ => Function::Xor,
        };
        let bits = self.compute(function, a, b);
        self.confine(bits, Interval::new(LEAST, i64::MAX), self.exits.fault)
    }

    /// A table of pairs on a small board, and otherwise a table for each coordinate.
    fn distance(&mut self, a: Operand, b: Operand) -> Operand {
        let (a, b) = (self.as_cell(a), self.as_cell(b));
        if self.pairs_fit(a, b) || self.cells.size() > self.effort.table_size {
            return self.compute(Function::Distance, a, b);
        }
        let size = self.instance.board().size;
        let mut total = Operand::ZERO;
        for axis in (0..3).filter(|&axis| axis == 0 || size[axis] > 1) {
            let from = self.compute_with(Function::Coordinate, a, axis as i64);
            let to = self.compute_with(Function::Coordinate, b, axis as i64);
            let apart = self.compute(Function::Subtract, from, to);
            let apart = self.absolute(apart);
            total = self.compute(Function::Add, total, apart);
        }
        total
    }

    fn cell(&mut self, parts: &'a [Expr]) -> Operand {
        let parts: Vec<Operand> = parts.iter().map(|part| self.value(part)).collect();
        let board = self.instance.board();
        if board.volume() == 0 {
            return Operand::ZERO;
        }
        self.or_zero(|lowering, outside| {
            let (mut number, mut stride) = (Operand::ONE, 1);
            for (part, side) in parts.into_iter().zip(board.size) {
                let part = lowering.confine(part, Interval::new(0, side as i64 - 1), outside);
                let distance = lowering.compute_with(Function::Multiply, part, stride);
                number = lowering.compute(Function::Add, distance, number);
                stride *= side as i64;
            }
            if lowering.has_gaps() {
                let entry = lowering.compute_with(Function::Entry, number, 0);
                lowering.jump_if(
                    entry,
                    Comparison::Equal,
                    Operand::Constant(VOID.into()),
                    outside,
                );
            }
            number
        })
    }

    /// Whether some place in the board's box may be no cell. A large board is not looked through.
    fn has_gaps(&self) -> bool {
        let board = self.instance.board();
        board.volume() as u64 > self.effort.table_size.min(1 << 16)
            || (0..board.volume()).any(|index| board.entry_at(index) == VOID)
    }

    fn offset(&mut self, parts: &'a [Expr]) -> Operand {
        let parts: Vec<Operand> = parts.iter().map(|part| self.value(part)).collect();
        let units = [point(1, 0, 0), point(0, 1, 0), point(0, 0, 1)];
        let mut offset = Operand::ZERO;
        for (part, unit) in parts.into_iter().zip(units) {
            let allowed = Interval::new(-limits::SIDE, limits::SIDE);
            let part = self.confine(part, allowed, self.exits.fault);
            let length = self.compute_with(Function::Multiply, part, unit);
            offset = self.compute(Function::Add, offset, length);
        }
        offset
    }

    /// Lowers each arm of a `match` or an `if`, to run when it is the one chosen.
    pub fn each_arm<T>(
        &mut self,
        subject: Operand,
        select: &'a Select<T>,
        mut lower: impl FnMut(&mut Self, &'a T),
    ) {
        let end = self.builder.label();
        for (pattern, arm) in &select.arms {
            let (pattern, next) = (self.value(pattern), self.builder.label());
            self.jump_if(subject, Comparison::Unequal, pattern, next);
            lower(self, arm);
            self.builder.jump(end);
            self.builder.bind(next);
        }
        match &select.otherwise {
            Some(arm) => lower(self, arm),
            None => _ = self.fault(),
        }
        self.builder.bind(end);
    }

    /// The arm that is chosen, if that is the same in every state.
    pub fn fixed_arm<T>(&mut self, subject: Operand, select: &'a Select<T>) -> Option<&'a T> {
        let subject = subject.constant()?;
        for (pattern, arm) in &select.arms {
            if self.evaluate(|lowering| lowering.value(pattern))?? == subject {
                return Some(arm);
            }
        }
        select.otherwise.as_ref()
    }

    fn selected_value(&mut self, select: &'a Select<Expr>) -> Operand {
        let subject = self.value(&select.subject);
        if let Some(arm) = self.fixed_arm(subject, select) {
            return self.value(arm);
        }
        let chosen = |lowering: &mut Self, subject| {
            let mut merge = lowering.begin_merge();
            lowering.each_arm(subject, select, |lowering, arm| {
                let value = lowering.value(arm);
                lowering.deliver(&mut merge, value);
            });
            lowering.end_merge(merge)
        };
        let entries = self.interval(subject);
        if subject.constant().is_none()
            && entries.size() <= 64
            && let Some(table) =
                self.evaluate_each(entries, |lowering, subject| chosen(lowering, subject))
        {
            let index = self.register(subject);
            return self.read_tabulation(index, table);
        }
        let subject = self.looked_up(subject);
        chosen(self, subject)
    }
}
