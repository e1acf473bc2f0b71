//! The values of expressions.

use super::{Flow, Machine};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use crate::model::level::Datum;
use crate::model::rules::*;

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn test(&mut self, condition: &Expr) -> Flow<bool> {
        Ok(self.eval(condition)? != 0)
    }

    /// The simplest expressions are worked out in place, since a call would cost more than they do.
    #[inline(always)]
    pub fn eval(&mut self, expr: &Expr) -> Flow<Value> {
        match expr.op {
            Op::Literal(value) => Ok(value),
            Op::Local(local) => Ok(self.locals[local]),
            Op::Single(kind) => Ok(self.instance.kinds[kind].start as Value),
            Op::Position(ref piece) if let Op::Single(kind) = piece.op => {
                Ok(self.slots[self.instance.kinds[kind].start])
            }
            _ => self.compound(expr),
        }
    }

    /// The commonest expressions have functions of their own, which have few registers to save.
    fn compound(&mut self, expr: &Expr) -> Flow<Value> {
        match &expr.op {
            Op::Not(operand) => self.not(operand),
            Op::And(sides) => self.joined(sides, false),
            Op::Or(sides) => self.joined(sides, true),
            Op::Equal(sides) => self.equal(sides),
            Op::Unary(function, operand) => self.apply_unary(function, operand, &expr.span),
            Op::Binary(function, sides) => self.apply_binary(function, sides, &expr.span),
            Op::Call(call) => self.call(call, &expr.span),
            _ => self.other(expr),
        }
    }

    #[inline(never)]
    fn not(&mut self, operand: &Expr) -> Flow<Value> {
        Ok(Value::from(!self.test(operand)?))
    }

    /// The truth of the first side if it is `decisive`, and otherwise that of the second.
    #[inline(never)]
    fn joined(&mut self, sides: &[Expr; 2], decisive: bool) -> Flow<Value> {
        if self.test(&sides[0])? == decisive {
            return Ok(decisive.into());
        }
        Ok(self.test(&sides[1])?.into())
    }

    #[inline(never)]
    fn equal(&mut self, sides: &[Expr; 2]) -> Flow<Value> {
        Ok(Value::from(self.eval(&sides[0])? == self.eval(&sides[1])?))
    }

    #[inline(never)]
    fn apply_unary(&mut self, function: &Unary, operand: &Expr, span: &Span) -> Flow<Value> {
        let operand = self.eval(operand)?;
        self.unary(*function, operand, *span)
    }

    #[inline(never)]
    fn apply_binary(&mut self, function: &Binary, sides: &[Expr; 2], span: &Span) -> Flow<Value> {
        let (a, b) = (self.eval(&sides[0])?, self.eval(&sides[1])?);
        self.binary(*function, a, b, *span)
    }

    #[inline(never)]
    fn call(&mut self, call: &Call, span: &Span) -> Flow<Value> {
        match self.enter(call, &self.rules.definitions, *span)? {
            Term::Value(body, _) => limits::with_stack(|| self.eval(body)),
            _ => Ok(NONE),
        }
    }

    #[inline(never)]
    fn other(&mut self, expr: &Expr) -> Flow<Value> {
        let (instance, span) = (self.instance, expr.span);
        Ok(match &expr.op {
            Op::Literal(_) | Op::Local(_) | Op::Single(_) => self.eval(expr)?,
            Op::Not(_) | Op::And(_) | Op::Or(_) | Op::Equal(_) => self.compound(expr)?,
            Op::Unary(..) | Op::Binary(..) | Op::Call(_) => self.compound(expr)?,
            Op::Constant(id) => self.constant(*id, span)?.values()[0],
            Op::Choice(member, _) => {
                let member = self.eval(member)?;
                match self
                    .choices
                    .and_then(|(choosers, choices)| choices.get(choosers.code(member)? as usize))
                {
                    Some(&choice) => choice,
                    None => self.present(NONE, "the move makes no choice for this", span)?,
                }
            }
            Op::Read(place) => {
                let slot = self.slot(place)?;
                self.slots[slot]
            }
            Op::Entry(lookup) => {
                self.push_entry(lookup, span)?;
                self.stack.pop().unwrap_or(NONE)
            }
            Op::Extent(axis) => instance.board().size[*axis] as Value,
            Op::Total(counter) => self
                .solution
                .map_or(0, |solution| solution.totals[*counter]),
            Op::Optimum => self.solution.map_or(0, |solution| solution.optimum),
            Op::LevelNumber => instance.level.number as Value,
            Op::InState(state, value) => self.in_state(self.locals[*state], value)?,
            Op::Position(piece) => match self.eval(piece)? {
                NONE => NONE,
                piece => self.slots[piece as usize],
            },
            Op::Cell(parts) => match offset(self.triple(parts)?) {
                Some(cell) if instance.board().square(cell).is_some() => cell,
                _ => NONE,
            },
            Op::Offset(parts) => {
                let parts = self.triple(parts)?;
                self.fits(offset(parts), span)?
            }
            Op::KindAt(kind, cell) => {
                let cell = self.eval(cell)?;
                match kind {
                    Some(kind) => self.kind_at(*kind, cell),
                    None => self.any_at(cell, |_| true),
                }
            }
            Op::PieceAt(sides) => {
                let (piece, cell) = (self.eval(&sides[0])?, self.eval(&sides[1])?);
                if piece != NONE && cell != NONE && self.is_at(piece as usize, cell) {
                    piece
                } else {
                    NONE
                }
            }
            Op::PieceOn(piece, tile) => {
                let piece = self.eval(piece)?;
                Value::from(piece != NONE && self.lies_on(piece as usize, *tile))
            }
            Op::CellOn(cell, tile) => {
                let cell = self.eval(cell)?;
                Value::from(self.square(cell).tile == *tile)
            }
            Op::Member(member, set) => {
                let member = self.eval(member)?;
                Value::from(self.contains(set, member)?)
            }
            Op::Size(set) => self.size(set)?,
            Op::Nth(set, index) => self.nth(set, index)?,
            Op::Select(select) => {
                let arm = self.select(select)?;
                self.eval(arm)?
            }
            Op::Fold(fold, binders, body) => self.fold(*fold, binders, body, span)?,
            Op::Steps(steps) => self.steps(steps, span)?,
            Op::After(block, value) => {
                self.run(block)?;
                self.eval(value)?
            }
        })
    }

    #[inline(never)]
    pub(super) fn constant(&mut self, id: usize, span: Span) -> Flow<&'a Datum> {
        self.instance.level.constants[id].as_ref().ok_or_else(|| {
            let Constant { name, span: declared, .. } = &self.rules.constants[id];
            self.fault = Some(
                Diagnostic::new(Code::MissingValue, format!("this level has no value for `{name}`"))
                    .label(span, "needed here")
                    .label(*declared, "read from the input here")
                    .help(format!(
                        "read it before it is needed, write `with {name} = …` on the level, or make it a `param`"
                    )),
            );
            super::Halt::Fault
        })
    }

    /// Gives the parameters of a `def` or an `action` their values, and returns its body.
    #[inline(always)]
    pub(super) fn enter<Body>(
        &mut self,
        call: &Call,
        routines: &'a [Routine<Body>],
        span: Span,
    ) -> Flow<&'a Body> {
        self.burn(1, span)?;
        let (routine, first) = (&routines[call.callee], self.stack.len());
        // An argument may call the same routine, so no parameter is set until the last is known.
        let Some((last, others)) = call.arguments.split_last() else {
            return Ok(&routine.body);
        };
        for argument in others {
            let value = self.eval(argument)?;
            self.stack.push(value);
        }
        self.locals[routine.parameters[others.len()]] = self.eval(last)?;
        for (&local, &value) in routine.parameters.iter().zip(&self.stack[first..]) {
            self.locals[local] = value;
        }
        self.stack.truncate(first);
        Ok(&routine.body)
    }

    pub(super) fn select<'s, T>(&mut self, select: &'s Select<T>) -> Flow<&'s T> {
        let subject = self.eval(&select.subject)?;
        for (pattern, arm) in &select.arms {
            if self.eval(pattern)? == subject {
                return Ok(arm);
            }
        }
        select.otherwise.as_ref().ok_or(()).or_else(|()| {
            let message = format!(
                "no arm of this `match` is for {}",
                self.instance.show(subject, select.subject_type, &[])
            );
            self.fail(
                Code::NoValue,
                message,
                select.subject.span,
                "add an arm for it, or `else: …`",
            )
        })
    }

    #[inline]
    fn triple(&mut self, parts: &[Expr]) -> Flow<[i64; 3]> {
        let mut triple = [0; 3];
        for (value, part) in triple.iter_mut().zip(parts) {
            *value = self.eval(part)?;
        }
        Ok(triple)
    }

    /// The result of checked arithmetic.
    #[inline]
    pub(super) fn fits(&mut self, result: Option<Value>, span: Span) -> Flow<Value> {
        match result {
            Some(value) if value > NONE + 1 => Ok(value),
            _ => {
                let help = "whole numbers go up to about 9 × 10¹⁸, decimals to 9 × 10⁹, and offsets to 250,000";
                self.fail(Code::Overflow, "this result is too large", span, help)
            }
        }
    }

    #[inline]
    pub(super) fn present(&mut self, value: Value, complaint: &str, span: Span) -> Flow<Value> {
        match value {
            NONE => self.fail(
                Code::NoValue,
                complaint,
                span,
                "test for this case first, with `when`, `if`, `and` or `require`; a cell beyond the edge is `none`, which `open(c)` rules out",
            ),
            _ => Ok(value),
        }
    }

    #[inline(always)]
    fn unary(&mut self, function: Unary, value: Value, span: Span) -> Flow<Value> {
        let instance = self.instance;
        Ok(match function {
            Unary::Negate => self.fits(value.checked_neg(), span)?,
            Unary::Abs => self.fits(value.checked_abs(), span)?,
            Unary::Sign => value.signum(),
            Unary::ToDecimal => self.fits(value.checked_mul(DECIMAL_ONE), span)?,
            Unary::Coordinate(axis) => {
                coordinates(self.present(value, "`none` has no coordinates", span)?)[axis]
            }
            Unary::Component(axis) => coordinates(value)[axis],
            Unary::Left | Unary::Right => {
                let ([x, y, z], turn) = (
                    coordinates(value),
                    if function == Unary::Left { 1 } else { -1 },
                );
                point(y * turn, -x * turn, z)
            }
            Unary::CellSymbol => self.square(value).symbol,
            Unary::PieceSymbol => instance
                .pieces
                .get(value as usize)
                .map_or(NONE, |piece| piece.symbol),
            Unary::Owner if value == NONE => NONE,
            Unary::Owner => instance.owner(value as usize) as Value,
            Unary::PieceExtent(axis) => {
                let piece =
                    &instance.pieces[self.present(value, "`none` has no size", span)? as usize];
                let parts = piece.limbs.iter().map(|&limb| coordinates(limb)[axis]);
                let (low, high) =
                    parts.fold((0, 0), |(low, high), part| (part.min(low), part.max(high)));
                high - low + 1
            }
            Unary::Number => self.number(value, span)?,
            Unary::Letter => symbol_character(value)
                .and_then(|letter| letter.to_lowercase().next())
                .map_or(value, |letter| letter as Value),
            Unary::Upper => symbol_upper(value),
            Unary::Arrow => symbol_arrow(value),
            Unary::Open => Value::from(!self.square(value).solid),
            Unary::Free => Value::from(
                !self.square(value).solid && self.any_at(value, |kind| kind.solid) == NONE,
            ),
            Unary::OfKind(kind) => self.of_kind(value, kind, span)?,
            Unary::Valid(of) => self.valid(value, of, span)?,
            Unary::BitCount => Value::from(value.count_ones()),
            Unary::Found => self.present(value, "no member of the set qualifies", span)?,
        })
    }

    /// The number that a symbol spells.
    #[inline(never)]
    fn number(&mut self, symbol: Value, span: Span) -> Flow<Value> {
        symbol_number(symbol).ok_or(()).or_else(|()| {
            let complaint = format!("`{}` does not spell a number", symbol_text(symbol));
            self.present(NONE, &complaint, span)
        })
    }

    /// The piece, unless it is of another kind.
    #[inline(never)]
    fn of_kind(&mut self, piece: Value, kind: usize, span: Span) -> Flow<Value> {
        let found = self
            .instance
            .pieces
            .get(piece as usize)
            .map(|piece| piece.kind);
        let Some(found) = found.filter(|&found| found != kind) else {
            return Ok(piece);
        };
        let [found, wanted] = [found, kind].map(|kind| &self.rules.kinds[kind].name);
        let message = format!("this piece is a `{found}`, not a `{wanted}`");
        let help = format!("test for it first, as in `if p in {wanted}`");
        self.fail(Code::OutOfRange, message, span, &help)
    }

    /// The result of arithmetic on a symbol or on a member of an enum.
    #[inline(never)]
    fn valid(&mut self, value: Value, of: Type, span: Span) -> Flow<Value> {
        let Type::Enum(id) = of else {
            if is_plain_symbol(value) {
                return Ok(value);
            }
            let help = "add only to a character or a number, and stay among them";
            return self.fail(Code::OutOfRange, "this is no symbol", span, help);
        };
        let Enum { name, members } = &self.rules.enums[id];
        if (0..members.len() as Value).contains(&value) {
            return Ok(value);
        }
        let first = &members[0];
        let help = format!("to go round, write `{first} + (x - {first} + 1) % {name}.size`");
        self.fail(
            Code::OutOfRange,
            format!("`{name}` has no member number {value}"),
            span,
            &help,
        )
    }

    #[inline(always)]
    fn binary(&mut self, function: Binary, a: Value, b: Value, span: Span) -> Flow<Value> {
        let result = match function {
            Binary::Less => return Ok(Value::from(a < b)),
            Binary::AtMost => return Ok(Value::from(a <= b)),
            Binary::Shift => return Ok(self.shift(a, b)),
            Binary::Add => a.checked_add(b),
            Binary::Subtract => a.checked_sub(b),
            Binary::Multiply => a.checked_mul(b),
            Binary::Divide | Binary::Remainder if b == 0 => {
                return self.fail(
                    Code::DivisionByZero,
                    "division by zero",
                    span,
                    "test the divisor first, with `if` or `require`",
                );
            }
            Binary::Divide => a.checked_div_euclid(b),
            Binary::Remainder => a.checked_rem_euclid(b),
            Binary::Min => Some(a.min(b)),
            Binary::Max => Some(a.max(b)),
            Binary::Gcd => Some(gcd(a.unsigned_abs(), b.unsigned_abs()) as Value),
            Binary::Lcm => (a / (gcd(a.unsigned_abs(), b.unsigned_abs()) as Value).max(1))
                .checked_mul(b)
                .and_then(Value::checked_abs),
            Binary::Power if b < 0 => {
                let help = "`power` gives whole numbers, so its second argument is 0 or more";
                return self.fail(Code::NoValue, "this power is negative", span, help);
            }
            Binary::Power => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
            Binary::BitAnd => Some(a & b),
            Binary::BitOr => Some(a | b),
            Binary::BitXor => Some(a ^ b),
            Binary::Combine => offset(coordinates(a + b)),
            Binary::Scale => offset(coordinates(a).map(|part| part.saturating_mul(b))),
            Binary::Between | Binary::Distance => {
                self.present(a.min(b), "`none` is at no distance from a cell", span)?;
                Some(if function == Binary::Between {
                    a - b
                } else {
                    coordinates(a - b).iter().map(|part| part.abs()).sum()
                })
            }
        };
        self.fits(result, span)
    }
}

/// An offset, unless it is too long to pack.
fn offset(parts @ [x, y, z]: [i64; 3]) -> Option<Value> {
    parts
        .iter()
        .all(|part| (-limits::SIDE..=limits::SIDE).contains(part))
        .then(|| point(x, y, z))
}
