//! The writes of a turn, kept so that they can be taken back.

use crate::model::rules::Value;

/// A stretch is not compacted while it is shorter than this, so ordinary moves never pay for sorting.
const SHORT: usize = 1 << 17;

/// Each write: the slot, and what it held before.
///
/// `try` and `settle` each open a stretch of it. Within one, only the first write to a slot
/// matters, so the trail stays in proportion to the state however long a move is.
#[derive(Default)]
pub(super) struct Trail {
    writes: Vec<(usize, Value)>,
    /// Where the innermost stretch begins.
    start: usize,
}

/// The stretch around an open one.
#[must_use]
pub(super) struct Outer(usize);

impl Trail {
    pub fn clear(&mut self) {
        self.writes.clear();
        self.start = 0;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.writes[..])
    }

    #[inline]
    pub fn write(&mut self, slots: &mut [Value], slot: usize, value: Value) {
        self.writes.push((slot, slots[slot]));
        slots[slot] = value;
        self.keep_short(slots);
    }

    pub fn open(&mut self) -> Outer {
        Outer(std::mem::replace(&mut self.start, self.writes.len()))
    }

    /// Makes the writes of the innermost stretch part of the one around it.
    pub fn close(&mut self, outer: Outer, slots: &[Value]) {
        self.start = outer.0;
        self.keep_short(slots);
    }

    /// Takes back the writes of the innermost stretch.
    pub fn rewind(&mut self, slots: &mut [Value]) {
        for (slot, old) in self.writes.drain(self.start..).rev() {
            slots[slot] = old;
        }
    }

    /// Whether any slot differs from what it held when the innermost stretch began.
    pub fn has_changed(&mut self, slots: &[Value]) -> bool {
        self.compact();
        let mut writes = self.writes[self.start..].iter();
        writes.any(|&(slot, old)| slots[slot] != old)
    }

    #[inline]
    fn keep_short(&mut self, slots: &[Value]) {
        if self.writes.len() - self.start > SHORT + 2 * slots.len() {
            self.compact();
        }
    }

    /// Leaves, in the innermost stretch, only the first write to each slot.
    fn compact(&mut self) {
        self.writes[self.start..].sort_by_key(|&(slot, _)| slot);
        let mut kept = self.start;
        for index in self.start..self.writes.len() {
            if kept == self.start || self.writes[kept - 1].0 != self.writes[index].0 {
                self.writes[kept] = self.writes[index];
                kept += 1;
            }
        }
        self.writes.truncate(kept);
    }
}

#[test]
fn many_writes_take_little_room_and_can_still_be_taken_back() {
    let (mut trail, mut slots) = (Trail::default(), [7, 8, 9]);
    trail.write(&mut slots, 2, 0);
    let outer = trail.open();
    for value in 0..8 * SHORT as Value {
        let inner = trail.open();
        trail.write(&mut slots, 0, value);
        trail.close(inner, &slots);
    }
    (0..8 * SHORT as Value).for_each(|value| trail.write(&mut slots, 1, value));
    assert!(trail.writes.len() < 2 * SHORT);
    assert!(trail.has_changed(&slots));
    trail.write(&mut slots, 0, 7);
    trail.write(&mut slots, 1, 8);
    assert!(!trail.has_changed(&slots));
    trail.write(&mut slots, 2, 5);
    trail.rewind(&mut slots);
    assert_eq!(slots, [7, 8, 0]);
    trail.close(outer, &slots);
    trail.rewind(&mut slots);
    assert_eq!(slots, [7, 8, 9]);
}
