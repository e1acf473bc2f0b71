//! `reach` and `steps`: a breadth-first search inside an expression.

use super::Lowering;
use super::operand::{Interval, Operand};
use super::set::Part;
use crate::ir::Function;
use crate::ir::program::{Array, Comparison, Label, Register};
use crate::model::rules::{NONE, Search, Steps, Type};
use rustc_hash::FxHashSet;

/// The values that a search has found, in order.
#[derive(Clone, Copy)]
struct Queue {
    array: Array,
    length: Register,
    values: Interval,
    /// For cells and pieces: an array that holds the stamp for each that is in the queue. Its last
    /// element counts the searches, so that it never has to be cleared.
    marks: Option<(Array, Operand)>,
}

/// The value that a search passes over.
fn none_of(search: &Search) -> i64 {
    if matches!(search.of, Type::Cell | Type::Piece(_)) {
        0
    } else {
        NONE
    }
}

impl<'a> Lowering<'a> {
    pub fn reach(&mut self, search: &'a Search) -> Part {
        let starts = self.members(&search.starts);
        if let Some(found) = self.fixed_search(search, &starts) {
            return Part::List(self.intern(0, found.into_iter().map(|(value, _)| value).collect()));
        }
        let queue = self.search(search, &starts, &mut |_, _, _| {}, Operand::ZERO);
        let length = self.final_value(queue.length, Interval::new(0, queue.array.length.into()));
        Part::Buffer {
            array: queue.array,
            length,
            values: queue.values,
        }
    }

    pub fn steps(&mut self, steps: &'a Steps) -> Operand {
        let starts = self.members(&steps.search.starts);
        let targets = self.members(&steps.targets);
        // One more than the distance to the nearest target, or 0 while none is found.
        let (nearest, distances) = (self.variable(Operand::ZERO), Interval::new(0, 1 << 32));
        if let Some(mut found) = self.fixed_search(&steps.search, &starts) {
            found.insert(0, (none_of(&steps.search), -1));
            let values = self.intern(0, found.iter().map(|&(value, _)| value).collect());
            self.each(&targets, &mut |lowering, target| {
                let position = lowering.compute_with(Function::Position(values), target, 0);
                let distance = lowering.look_up(position, |position| found[position].1 + 1);
                lowering.when(distance, |lowering| lowering.keep_nearer(nearest, distance));
            });
        } else {
            self.builder.flush();
            let mut note = |lowering: &mut Self, value, distance| {
                lowering.each(&targets, &mut |lowering, target| {
                    let is_target = lowering.compute(Function::Equal, value, target);
                    lowering.when(is_target, |lowering| lowering.assign(nearest, distance));
                });
            };
            self.search(
                &steps.search,
                &starts,
                &mut note,
                Operand::Held(nearest, distances),
            );
        }
        let (nearest, mut merge) = (self.final_value(nearest, distances), self.begin_merge());
        self.when(nearest, |lowering| {
            let distance = lowering.compute_with(Function::Subtract, nearest, 1);
            lowering.deliver(&mut merge, distance);
        });
        let otherwise = match &steps.otherwise {
            Some(otherwise) => self.value(otherwise),
            None => self.fault(),
        };
        self.deliver(&mut merge, otherwise);
        self.end_merge(merge)
    }

    /// Assigns `distance` to a variable that is 0 or greater than it.
    fn keep_nearer(&mut self, nearest: Register, distance: Operand) {
        let (nearer, end) = (self.builder.label(), self.builder.label());
        let old = self.peek(nearest, Interval::ALL);
        self.jump_if_zero(old, nearer);
        self.jump_if(old, Comparison::Less, distance, end);
        self.builder.bind(nearer);
        self.assign(nearest, distance);
        self.builder.bind(end);
    }

    /// The members of some parts, if they are the same in every state.
    fn fixed_members(&mut self, parts: impl FnOnce(&mut Self) -> Vec<Part>) -> Option<Vec<i64>> {
        let mut members = Vec::new();
        self.evaluate(|lowering| {
            let parts = parts(lowering);
            lowering.each(&parts, &mut |lowering, member| match member.constant() {
                Some(member) => members.push(member),
                None => lowering.builder.abandon(),
            });
            Operand::ZERO
        })??;
        Some(members)
    }

    /// The values that a search enters from one value, if they are the same in every state.
    pub fn fixed_next(&mut self, search: &'a Search, from: i64) -> Option<Vec<i64>> {
        let next = |lowering: &mut Self| lowering.members(&search.next);
        let next = self.with_local(search.local, Operand::Constant(from), |lowering| {
            lowering.fixed_members(next)
        })?;
        let mut entered = Vec::new();
        for value in next.into_iter().filter(|&value| value != none_of(search)) {
            let passes = match &search.filter {
                Some(filter) => {
                    self.with_local(search.local, Operand::Constant(value), |lowering| {
                        lowering.evaluate(|lowering| lowering.truth(filter))
                    })??
                }
                None => 1,
            };
            entered.extend((passes != 0).then_some(value));
        }
        (!self.is_out_of_work()).then_some(entered)
    }

    /// Each value that a search finds, with its distance, if that is the same in every state.
    fn fixed_search(&mut self, search: &'a Search, starts: &[Part]) -> Option<Vec<(i64, i64)>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::from_iter([none_of(search)]));
        let mut next = self.fixed_members(|_| starts.to_vec())?;
        let mut distance = 0;
        for expanded in 0.. {
            found.extend(
                next.into_iter()
                    .filter(|&value| seen.insert(value))
                    .map(|value| (value, distance)),
            );
            let Some(&(from, steps)) = found.get(expanded) else {
                break;
            };
            (next, distance) = (self.fixed_next(search, from)?, steps + 1);
        }
        Some(found)
    }

    /// Searches until all is found or `stop` is not 0. `note` is lowered for each value that is
    /// found, with one more than its distance.
    fn search(
        &mut self,
        search: &'a Search,
        starts: &[Part],
        note: &mut dyn FnMut(&mut Self, Operand, Operand),
        stop: Operand,
    ) -> Queue {
        let queue = self.begin_queue(search.of);
        let lengths = Interval::new(0, queue.array.length.into());
        let mut offer = |lowering: &mut Self, value: Operand, distance: Operand, is_start: bool| {
            let (value, known) = (lowering.looked_up(value), lowering.builder.label());
            lowering.jump_if(
                value,
                Comparison::Equal,
                Operand::Constant(none_of(search)),
                known,
            );
            let value = lowering.narrow(value, queue.values);
            lowering.jump_if_queued(queue, value, known);
            if let Some(filter) = search.filter.as_ref().filter(|_| !is_start) {
                lowering.with_local(search.local, value, |lowering| {
                    lowering.branch(filter, false, known)
                });
            }
            if let Some((marks, stamp)) = queue.marks {
                lowering.store(marks, value, stamp);
            }
            lowering.push(queue.array, queue.length, value);
            note(lowering, value, distance);
            lowering.builder.bind(known);
        };
        self.each_part(starts, |lowering, start| {
            offer(lowering, start, Operand::ONE, true)
        });

        let [expanded, layer_end, distance] =
            [0, 0, 1].map(|first| self.variable(Operand::Constant(first)));
        let (end, length) = (self.builder.label(), Operand::Held(queue.length, lengths));
        self.repeat(|lowering, again| {
            let (next, same_layer) = (Operand::Held(expanded, lengths), lowering.builder.label());
            lowering.jump_unless_zero(stop, end);
            lowering.jump_if(next, Comparison::AtLeast, length, end);
            lowering.burn(Operand::ONE);
            lowering.jump_if(
                next,
                Comparison::Less,
                Operand::Held(layer_end, lengths),
                same_layer,
            );
            lowering.assign(layer_end, length);
            lowering.update(distance, lengths, Function::Add, Operand::ONE);
            lowering.builder.bind(same_layer);
            lowering.scope(|lowering| {
                let from = lowering.load(queue.array, next, queue.values);
                let parts = lowering.with_local(search.local, from, |lowering| {
                    lowering.members(&search.next)
                });
                let distance = Operand::Held(distance, Interval::ALL);
                lowering.each(&parts, &mut |lowering, value| {
                    offer(lowering, value, distance, false)
                });
            });
            lowering.update(expanded, lengths, Function::Add, Operand::ONE);
            lowering.builder.jump(again);
        });
        self.builder.bind(end);
        queue
    }

    fn begin_queue(&mut self, of: Type) -> Queue {
        let (array, length) = (self.reserve_array(), self.variable(Operand::ZERO));
        let last = match of {
            Type::Cell => self.cells.high.max(1),
            // No rule sees the segments of bodies, which come last.
            Type::Piece(_) => {
                let is_whole = |&piece: &usize| self.instance.owner(piece) == piece;
                (0..self.instance.pieces.len())
                    .take_while(is_whole)
                    .count()
                    .max(1) as i64
            }
            _ => {
                return Queue {
                    array,
                    length,
                    values: Interval::ALL,
                    marks: None,
                };
            }
        };
        let values = Interval::new(1, last);
        if last >= array.length.into() {
            return Queue {
                array,
                length,
                values,
                marks: None,
            };
        }
        let marks = self.builder.array(last as usize + 2);
        let counter = Operand::Constant(last + 1);
        let searches = self.load(marks, counter, Interval::new(0, i64::MAX - 1));
        let stamp = self.compute_with(Function::Add, searches, 1);
        self.store(marks, counter, stamp);
        Queue {
            array,
            length,
            values,
            marks: Some((marks, stamp)),
        }
    }

    fn jump_if_queued(&mut self, queue: Queue, value: Operand, target: Label) {
        if let Some((marks, stamp)) = queue.marks {
            let mark = self.load(marks, value, Interval::ALL);
            return self.jump_if(mark, Comparison::Equal, stamp, target);
        }
        let length = self.peek(queue.length, Interval::new(0, queue.array.length.into()));
        let found = Part::Buffer {
            array: queue.array,
            length,
            values: queue.values,
        };
        self.each(&[found], &mut |lowering, other| {
            lowering.jump_if(value, Comparison::Equal, other, target)
        });
    }
}
