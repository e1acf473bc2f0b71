//! A search among pieces by place, as a few look-ups in the occupancy map.
//!
//! In `any o in block: distance(b, o) == 1`, a turn can matter only if `o` is on one of four cells,
//! which follow from the cell of `b`. No wording is recognised. The turn is lowered once, and is
//! [followed](super::fragment) for each cell and each value of one *key* that it reads. Where it can
//! neither act nor fail, leaving it out changes nothing.

use super::fragment::{Follower, Fragment, Ways};
use super::located::{Location, is_same_value};
use super::loops::{Body, Order};
use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Binding, Lowering};
use crate::ir::Function;
use crate::ir::program::Register;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A longer turn is not looked into.
const LONGEST_TURN: usize = 160;
/// The most cells that are looked up, and the most pieces whose cells are tried as keys.
const MOST_CANDIDATES: u64 = 12;
const MOST_ANCHORS: usize = 2;
/// The most pairs of a key and a cell for which a turn is followed.
const MOST_PAIRS: u64 = 1 << 20;

/// What has been found for each turn, range of keys and limit on the cells.
pub(super) type Memory = FxHashMap<(Fragment, Interval, u64), Option<Rc<Candidates>>>;

/// Where a piece must be for its turn to matter.
pub(super) struct Candidates {
    first_key: i64,
    /// The cells for each key; nothing where they are too many.
    rows: Vec<Option<Vec<i64>>>,
    may_fail: bool,
}

impl Candidates {
    fn row(&self, key: usize) -> Option<&[i64]> {
        self.rows[(key as i64 - self.first_key) as usize].as_deref()
    }

    /// Cell number `place` for a key, or `none`.
    fn cell(&self, key: usize, place: usize) -> i64 {
        self.row(key)
            .and_then(|row| row.get(place).copied())
            .unwrap_or(0)
    }

    fn width(&self) -> usize {
        self.rows.iter().flatten().map(Vec::len).max().unwrap_or(0)
    }
}

/// One turn, lowered for any piece on any cell.
struct Probe {
    /// The pieces from outside the loop whose cells it reads.
    anchors: Vec<Operand>,
    /// Each key that it reads, and the turn with the piece's cell and that key as its inputs.
    keyed: Vec<(Operand, Fragment)>,
}

impl<'a> Lowering<'a> {
    /// Lowers `body` for those pieces of a kind that it can matter for, if they can be looked up.
    pub fn each_nearby(&mut self, kind: usize, order: Order, body: Body<'_, 'a>) -> Option<()> {
        // Drawing a map for one search would take as long as the search.
        if !self.occupancy.is_kept() && self.locations().next().is_none() {
            return None;
        }
        let pieces = self.pieces_of(Some(kind));
        let mut probe = self.probe(pieces, body)?;
        let anchors = probe.anchors.iter().take(MOST_ANCHORS);
        let locations: Vec<Location> = anchors
            .map(|&piece| (piece, self.position(piece)))
            .collect();
        self.with_located(&locations, |lowering| {
            if !locations.is_empty() {
                probe = lowering.probe(pieces, body)?;
            }
            let most = MOST_CANDIDATES.min(pieces.size() / 2);
            let (key, candidates) = (probe.keyed.into_iter()).find_map(|(key, turn)| {
                Some((
                    key,
                    lowering.candidates(turn, lowering.interval(key), most)?,
                ))
            })?;
            let (crowded, end) = (lowering.builder.label(), lowering.builder.label());
            let is_crowded = lowering.look_up(key, |key| candidates.row(key).is_none().into());
            lowering.jump_unless_zero(is_crowded, crowded);
            if order == Order::Any && !candidates.may_fail {
                lowering.effects.shortcuts.looks_up = true;
                lowering.each_candidate(pieces, key, &candidates, body)?;
            } else {
                lowering.effects.shortcuts.looks_up_in_order = true;
                lowering.each_candidate_in_order(pieces, key, &candidates, body)?;
            }
            lowering.builder.jump(end);
            lowering.builder.bind(crowded);
            if lowering.builder.is_reachable() {
                lowering.each_in_loop(&[Part::Present(pieces)], body);
            }
            lowering.builder.bind(end);
            Some(())
        })
    }

    /// Nothing if a turn is long, or may move a piece.
    fn probe(&mut self, pieces: Interval, body: Body<'_, 'a>) -> Option<Probe> {
        let (mut locations, keys): (Vec<Location>, _) = (self.locations().collect(), self.keys());
        let (mut probe, relocations) = (None, self.effects.relocations);
        let outer_missed = self.located.missed.replace(Vec::new());
        let mut lower = |lowering: &mut Self| {
            let outer = lowering.builder.temporaries_in_use().len();
            let [piece, cell] = [(); 2].map(|()| lowering.builder.temporary());
            let piece = Operand::Held(piece, pieces);
            locations.push((
                piece,
                lowering.some_cell(Operand::Held(cell, Interval::ALL)),
            ));
            let start = lowering.builder.code.len();
            lowering.probing(|lowering| {
                lowering.with_located(&locations, |lowering| body(lowering, piece))
            });
            lowering.builder.flush();
            if lowering.builder.is_abandoned() || lowering.effects.relocations != relocations {
                return;
            }
            let missed = lowering.located.missed.take().unwrap_or_default();
            // Inside the turn more may be known of a named piece than holds here.
            let is_missed =
                |&value: &Operand| missed.iter().any(|&piece| is_same_value(piece, value));
            let fixed = missed
                .iter()
                .copied()
                .filter(|piece| piece.constant().is_some());
            let varying = lowering
                .named_values()
                .filter(|value| value.constant().is_none());
            let anchors = fixed.chain(varying.filter(is_missed)).collect();
            let code = &lowering.builder.code[start..];
            let keyed = keys.iter().filter_map(|&(key, values)| {
                code.iter()
                    .find(|instruction| instruction.operands().contains(&key))?;
                Some((
                    Operand::Held(key, values),
                    lowering.fragment(start, outer, &[cell, key])?,
                ))
            });
            probe = Some(Probe {
                anchors,
                keyed: keyed.collect(),
            });
        };
        // In a loop, all that a turn does becomes code.
        self.attempt::<()>(LONGEST_TURN, |lowering| {
            lowering.scope(|lowering| lowering.repeat(|lowering, _| lower(lowering)));
            None
        });
        self.located.missed = outer_missed;
        probe
    }

    fn named_values(&self) -> impl Iterator<Item = Operand> {
        self.locals.iter().filter_map(|binding| match binding {
            Binding::Value(value) => Some(*value),
            _ => None,
        })
    }

    /// The registers that cells and names in scope follow from, if they have few values.
    pub fn keys(&self) -> Vec<(Register, Interval)> {
        let mut keys: Vec<(Register, Interval)> = Vec::new();
        for value in self
            .locations()
            .map(|(_, cell)| cell)
            .chain(self.named_values())
        {
            keys.extend(self.index_of(value).filter(|&(register, values)| {
                values.size().saturating_mul(self.cells.size()) <= MOST_PAIRS
                    && keys.iter().all(|&(other, _)| other != register)
            }));
        }
        keys
    }

    /// Nothing unless nearly every key leaves at most `most` cells.
    fn candidates(&mut self, turn: Fragment, keys: Interval, most: u64) -> Option<Rc<Candidates>> {
        let question = (turn, keys, most);
        if let Some(known) = self.candidates.get(&question) {
            return known.clone();
        }
        let (mut follower, cells) = (Follower::new(&question.0, Ways::All), self.open_cells());
        let (mut rows, mut may_fail, mut crowded, mut pairs) = (Vec::new(), false, 0, 0);
        let most_crowded = 1 + keys.size() / 16;
        for key in keys.low..=keys.high {
            let mut row_may_fail = false;
            let matters = |&cell: &i64| {
                let findings = follower.follow(self, &[cell, key]);
                pairs += 1;
                row_may_fail |= findings.may_fail;
                findings.may_act || findings.may_fail
            };
            let row: Vec<i64> = cells
                .iter()
                .copied()
                .filter(matters)
                .take(most as usize + 1)
                .collect();
            let is_few = row.len() as u64 <= most;
            may_fail |= is_few && row_may_fail;
            crowded += u64::from(!is_few);
            rows.push(is_few.then_some(row));
            if crowded > most_crowded {
                break;
            }
        }
        self.work += pairs / 4;
        let first_key = keys.low;
        let found = (crowded <= most_crowded).then(|| {
            Rc::new(Candidates {
                first_key,
                rows,
                may_fail,
            })
        });
        self.candidates.insert(question, found.clone());
        found
    }

    fn each_candidate(
        &mut self,
        pieces: Interval,
        key: Operand,
        candidates: &Candidates,
        body: Body<'_, 'a>,
    ) -> Option<()> {
        for place in 0..candidates.width() {
            let (cell, vacant) = (
                self.look_up(key, |key| candidates.cell(key, place)),
                self.builder.label(),
            );
            let occupant = self.mapped_on_trial(cell)?;
            let piece = self.confine(occupant, pieces, vacant);
            // No piece is found on `none`. With another candidate there, tests of the cell fold away.
            let cell = self.look_up(key, |key| match candidates.cell(key, place) {
                0 => candidates.cell(key, 0).max(1),
                cell => cell,
            });
            if self.builder.is_reachable() {
                self.scope(|lowering| {
                    lowering.with_located(&[(piece, cell)], |lowering| body(lowering, piece))
                });
            }
            self.builder.bind(vacant);
        }
        Some(())
    }

    fn each_candidate_in_order(
        &mut self,
        pieces: Interval,
        key: Operand,
        candidates: &Candidates,
        body: Body<'_, 'a>,
    ) -> Option<()> {
        for pieces in pieces.in_words() {
            let mut bits = Operand::ZERO;
            for place in 0..candidates.width() {
                let cell = self.look_up(key, |key| candidates.cell(key, place));
                let occupant = self.mapped_on_trial(cell)?;
                let bit = self.bit_of(occupant, pieces);
                bits = self.compute(Function::Or, bits, bit);
            }
            let members = self.intern(0, (pieces.low..=pieces.high).collect());
            let bits = self.looked_up(bits);
            self.each_in_loop(&[Part::Bits { bits, members }], body);
        }
        Some(())
    }
}
