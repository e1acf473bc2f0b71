//! `all`, `any`, `count`, `sum`, `min`, `max` and `first`.

use super::decision::Ending;
use super::loops::FOLDED_LOOP;
use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Lowering, Storage};
use crate::ir::program::{Instruction, Label, Question};
use crate::ir::{Function, encode};
use crate::model::rules::{Binders, Expr, Fold, Op, Set, SetOp, Type, Unary};

type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, Operand);

impl<'a> Lowering<'a> {
    /// `whole` is the fold itself. One that has no value gives `none`.
    pub fn fold(
        &mut self,
        fold: Fold,
        binders: &'a Binders,
        body: &'a Expr,
        whole: &'a Expr,
    ) -> Operand {
        match fold {
            Fold::All | Fold::Any => self.truth(whole),
            Fold::Count | Fold::Sum => {
                // Fuel keeps a count far from overflowing.
                let interval = match fold {
                    Fold::Count => Interval::new(0, 1 << 40),
                    _ => Interval::ALL,
                };
                let total = self.variable(Operand::ZERO);
                self.each_term(binders, body, Some(0), &mut |lowering, term| {
                    lowering.update(total, interval, Function::Add, term);
                });
                self.final_value(total, interval)
            }
            Fold::First if let Some(part) = self.part_on_cell(binders, body) => part,
            _ => self.or_zero(|lowering, missing| lowering.pick(fold, binders, body, missing)),
        }
    }

    /// A fold for which it is an error to have no value.
    pub fn found(&mut self, folded: &'a Expr) -> Operand {
        let value = match &folded.op {
            Op::Fold(fold, binders, body) => self.pick(*fold, binders, body, self.exits.fault),
            _ => self.value(folded),
        };
        self.unary(Unary::Found, value)
    }

    /// `first`, `min` or `max`. It jumps to `missing` if no member qualifies.
    fn pick(
        &mut self,
        fold: Fold,
        binders: &'a Binders,
        body: &'a Expr,
        missing: Label,
    ) -> Operand {
        if fold == Fold::First {
            let mut merge = self.begin_merge();
            self.each_choice(binders, &mut |lowering| {
                let next = lowering.builder.label();
                lowering.branch(body, false, next);
                let member = lowering.local(binders.bound[0].0);
                lowering.deliver(&mut merge, member);
                lowering.builder.bind(next);
            });
            self.builder.jump(missing);
            return self.end_merge(merge);
        }
        let (function, worst) = match fold {
            Fold::Min => (Function::Min, i64::MAX),
            _ => (Function::Max, i64::MIN),
        };
        let best = self.variable(Operand::Constant(worst));
        let has_any = self.variable(Operand::ZERO);
        let mut hull: Option<Interval> = None;
        self.each_term(binders, body, None, &mut |lowering, term| {
            let interval = lowering.interval(term);
            hull = Some(hull.map_or(interval, |hull| hull.hull(interval)));
            lowering.update(best, Interval::ALL, function, term);
            lowering.assign(has_any, Operand::ONE);
        });
        let has_any = self.final_value(has_any, Interval::TRUTH);
        self.jump_if_zero(has_any, missing);
        self.final_value(best, hull.unwrap_or(Interval::ALL))
    }

    /// Jumps to `found` if `body` has the truth value `sought` for some choice of the binders.
    pub fn seek(&mut self, binders: &'a Binders, body: &'a Expr, sought: bool, found: Label) {
        if sought && let Some(part) = self.part_on_cell(binders, body) {
            return self.jump_unless_zero(part, found);
        } else if self.seek_by_clauses(binders, body, sought, found).is_some() {
            return;
        }
        let Some(kind) = self.bitset_kind(binders) else {
            return self.each_choice_in_any_order(binders, &mut |lowering| {
                lowering.branch(body, sought, found)
            });
        };
        // Members come in no set order, so all are looked over for errors even when one is found.
        let is_found = self.variable(Operand::ZERO);
        self.each_in_bitset(
            kind,
            binders,
            body,
            &mut |lowering, term, skip| {
                let is_sought = lowering.compute_with(Function::Equal, term, sought.into());
                lowering.jump_if_zero(is_sought, skip);
                lowering.jump_unless_zero(Operand::Held(is_found, Interval::TRUTH), skip);
            },
            &mut |lowering, _| lowering.assign(is_found, Operand::ONE),
        );
        let is_found = self.final_value(is_found, Interval::TRUTH);
        self.jump_unless_zero(is_found, found);
    }

    /// The same among a few pieces, if each one's turn, with the test that it is there, is one clause.
    fn seek_by_clauses(
        &mut self,
        binders: &'a Binders,
        body: &'a Expr,
        sought: bool,
        found: Label,
    ) -> Option<()> {
        let [
            (
                local,
                Set {
                    op: SetOp::Pieces(Some(kind)),
                    ..
                },
            ),
        ] = binders.bound[..]
        else {
            return None;
        };
        let part = self.may_condense().then(|| self.pieces(kind))??;
        let turns = self
            .turns(part)
            .filter(|&turns| turns <= FOLDED_LOOP as u64)?;
        let filter = binders.filter.as_ref();
        self.attempt(FOLDED_LOOP, |lowering| {
            for turn in (0..turns as usize).map(Operand::count) {
                if !lowering.builder.is_reachable() {
                    break;
                }
                lowering.condense(found, Ending::Through, &mut |lowering| {
                    lowering.visit(part, turn, &mut |lowering, piece| {
                        lowering.with_local(local, piece, |lowering| {
                            lowering.each_binding(&[], filter, &mut |lowering| {
                                lowering.branch(body, sought, found)
                            });
                        });
                    });
                })?;
            }
            Some(())
        })
    }

    /// Visits the value of `body` for each choice of the binders. It may leave out `neutral`.
    fn each_term(
        &mut self,
        binders: &'a Binders,
        body: &'a Expr,
        neutral: Option<i64>,
        visit: Visit<'_, 'a>,
    ) {
        let Some(kind) = self.bitset_kind(binders) else {
            return self.each_choice_in_any_order(binders, &mut |lowering| {
                let term = lowering.value(body);
                if lowering.builder.is_reachable() {
                    visit(lowering, term);
                }
            });
        };
        let mut skip_neutral = |lowering: &mut Self, term, skip| {
            if let Some(neutral) = neutral {
                let is_neutral = lowering.compute_with(Function::Equal, term, neutral);
                lowering.jump_unless_zero(is_neutral, skip);
            }
        };
        self.each_in_bitset(kind, binders, body, &mut skip_neutral, visit);
    }

    pub fn is_bitset(&self, kind: usize) -> bool {
        matches!(self.storage, Storage::Symbolic { bitsets, .. } if bitsets.get(kind) == Some(&true))
    }

    /// The kind that a fold runs through, if its pieces are known only by their cells.
    fn bitset_kind(&self, binders: &Binders) -> Option<usize> {
        match binders.bound[..] {
            [(_, ref set)] => match set.op {
                SetOp::Pieces(Some(kind)) if self.is_bitset(kind) => Some(kind),
                _ => None,
            },
            _ => None,
        }
    }

    /// Asking about every cell would take 2ⁿ runs. So a piece is first supposed to be on the cell,
    /// and only if its term then matters, by `sift`, is it asked whether one is really there.
    fn each_in_bitset(
        &mut self,
        kind: usize,
        binders: &'a Binders,
        body: &'a Expr,
        sift: &mut dyn FnMut(&mut Self, Operand, Label),
        visit: Visit<'_, 'a>,
    ) {
        let board = self.instance.board();
        let is_open = |&&cell: &&i64| board.square(cell).is_some_and(|square| !square.solid);
        let open = board.cells_of(None).iter().filter(is_open);
        let open = self.intern(
            0,
            open.map(|&cell| encode(board, cell, Type::Cell)).collect(),
        );
        let pieces = self.pieces_of(Some(kind));
        self.each_in_loop(&[Part::List(open)], &mut |lowering, cell| {
            let (passed_over, skip) = (lowering.builder.label(), lowering.builder.label());
            let cell = lowering.looked_up(cell);
            let (kind_number, register) = (kind as u32, lowering.register(cell));
            let piece = lowering.produce(Interval::new(0, pieces.high), |to| {
                Instruction::Ask(Question::Suppose {
                    to,
                    kind: kind_number,
                    cell: register,
                })
            });
            let piece = lowering.confine(piece, pieces, passed_over);
            let term = lowering.with_local(binders.bound[0].0, piece, |lowering| {
                if let Some(filter) = &binders.filter {
                    lowering.branch(filter, false, passed_over);
                }
                lowering.value(body)
            });
            sift(lowering, term, passed_over);
            lowering.builder.emit(Instruction::Ask(Question::Retract));
            let occupant = lowering.piece_at(Some(kind), cell);
            lowering.when(occupant, |lowering| visit(lowering, term));
            lowering.builder.jump(skip);
            lowering.builder.bind(passed_over);
            lowering.builder.emit(Instruction::Ask(Question::Retract));
            lowering.builder.bind(skip);
        });
    }
}
