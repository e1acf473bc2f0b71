//! Loops over many pieces that visit only those which a change has touched.
//!
//! In `for b in block { try { step b south } }` most turns are *idle*: they look at a few cells
//! around the piece, and do nothing. An idle turn stays idle until the piece moves or one of those
//! cells changes. So such a loop visits, in order, only the pieces that are in one of two sets:
//!
//! - *restless*: its turn is not known to be idle in the state that all the moves begin from;
//! - *woken*: it or a cell that it looks at has changed in this move, since its last idle turn.
//!
//! An idle turn of a piece that this move has never woken takes it out of the first set, so the first
//! move from a state does that work for all the others.
//!
//! Which ways through a turn are idle, and which cells they look at, is [read](super::fragment) from
//! its code. Every step must know that before it is lowered, so a program is lowered again once its
//! loops have been found.

use super::Lowering;
use super::fragment::{Follower, Fragment, Ways};
use super::loops::Body;
use super::operand::{Interval, Operand};
use crate::ir::Function;
use crate::ir::builder::Builder;
use crate::ir::program::{Comparison, Register};

/// Sets are kept only for so many pieces, and if the pieces times the actions come to so many. A
/// visit takes several times as long as an idle turn of a loop that is unrolled.
pub(super) const LEAST_PIECES: u64 = 20;
const LEAST_VISITS: usize = 256;
/// The most pieces that one cell may disturb, and the most sets that each step may have to add to.
const MOST_ONLOOKERS: usize = 12;
const MOST_WATCHES: usize = 6;
/// A longer turn is not looked into.
const LONGEST_TURN: usize = 512;

#[derive(Default)]
pub(super) struct Watches {
    /// Only a program that makes many moves from one state keeps any.
    pub is_enabled: bool,
    /// Whether they were found by an earlier lowering, so that steps keep them up.
    is_settled: bool,
    all: Vec<(Watch, Sets)>,
    /// Each loop's set of restless pieces, and its value at the start.
    restless: Vec<(Register, i64)>,
}

/// What some pieces look at.
#[derive(Clone, PartialEq)]
pub(super) struct Watch {
    pieces: Interval,
    /// For each cell, those from which a piece looks at it.
    onlookers: Vec<Vec<i64>>,
}

/// What the loops that share a watch keep during a move. Each set has a bit for each piece.
#[derive(Clone, Copy)]
struct Sets {
    woken: Register,
    /// With `woken`, all the pieces that have been woken in this move.
    disturbed: Register,
    /// The last loop to have taken pieces out of `woken`. Any other must put them back.
    reader: Register,
}

impl Sets {
    fn new(builder: &mut Builder) -> Self {
        let [woken, disturbed, reader] = [(); 3].map(|()| builder.register());
        Self {
            woken,
            disturbed,
            reader,
        }
    }

    fn registers(self) -> [Register; 3] {
        [self.woken, self.disturbed, self.reader]
    }
}

fn bits(register: Register) -> Operand {
    Operand::Held(register, Interval::ALL)
}

impl Watch {
    fn width(&self) -> usize {
        self.onlookers.iter().map(Vec::len).max().unwrap_or(0)
    }
}

impl<'a> Lowering<'a> {
    /// The watches that the code uses and that its steps do not keep up yet.
    pub fn wanted_watches(&self) -> Vec<Watch> {
        let is_read = |sets: &Sets| {
            let mut code = self.builder.code.iter();
            code.any(|instruction| instruction.operands().contains(&sets.reader))
        };
        let wanted = self
            .watches
            .all
            .iter()
            .filter(|(_, sets)| !self.watches.is_settled && is_read(sets));
        wanted.map(|(watch, _)| watch.clone()).collect()
    }

    pub fn keep_watches(&mut self, watches: Vec<Watch>) {
        let with_set = |watch| (watch, Sets::new(&mut self.builder));
        self.watches.all = watches.into_iter().map(with_set).collect();
        self.watches.is_settled = true;
    }

    /// The state is as the moves begin from it.
    pub fn calm_pieces(&mut self) {
        for index in 0..self.kept_watches() {
            for register in self.watches.all[index].1.registers() {
                self.assign(register, Operand::ZERO);
            }
        }
    }

    /// A `try` has been taken back, which may have undone what made some turns idle.
    pub fn wake_disturbed(&mut self) {
        for index in 0..self.kept_watches() {
            let Sets {
                woken, disturbed, ..
            } = self.watches.all[index].1;
            self.update(woken, Interval::ALL, Function::Or, bits(disturbed));
        }
    }

    /// Makes every piece restless at the start of the program, which has been lowered.
    pub fn begin_restless(&mut self) {
        for (set, all) in std::mem::take(&mut self.watches.restless) {
            if self
                .builder
                .code
                .iter()
                .any(|instruction| instruction.destination() == Some(set))
            {
                self.builder.insert_assignment(0, set, all);
            }
        }
    }

    /// Notes that a piece has moved.
    pub fn wake_piece(&mut self, piece: Operand) {
        for index in 0..self.kept_watches() {
            let (Watch { pieces, .. }, Sets { woken, .. }) = self.watches.all[index];
            let bit = self.bit_of(piece, pieces);
            self.update(woken, Interval::ALL, Function::Or, bit);
        }
    }

    /// Notes that a cell of the map has changed.
    pub fn wake_onlookers(&mut self, cell: Operand) {
        let cell = self.as_cell(cell);
        for index in 0..self.kept_watches() {
            let (watch, Sets { woken, .. }) = self.watches.all[index].clone();
            for place in 0..watch.width() {
                self.scope(|lowering| {
                    let from = lowering.look_up(cell, |cell| {
                        watch.onlookers[cell].get(place).copied().unwrap_or(0)
                    });
                    if let Some(onlooker) = lowering.mapped(from) {
                        let bit = lowering.bit_of(onlooker, watch.pieces);
                        lowering.update(woken, Interval::ALL, Function::Or, bit);
                    }
                });
            }
        }
    }

    fn kept_watches(&self) -> usize {
        if self.watches.is_settled {
            self.watches.all.len()
        } else {
            0
        }
    }

    /// Lowers `body` for the pieces of a kind whose turns may not be idle, if most may be.
    pub fn each_restless(&mut self, kind: usize, body: Body<'_, 'a>) -> Option<()> {
        let (pieces, placements) = (self.pieces_of(Some(kind)), self.effects.placements);
        let visits = pieces.size() as usize * self.instance.actions.len();
        if !self.watches.is_enabled
            || self.occupancy.map().is_none()
            || pieces.size() < LEAST_PIECES
            || visits < LEAST_VISITS
        {
            return None;
        }
        for pieces in pieces.in_words() {
            self.attempt(LONGEST_TURN, |lowering| {
                lowering.restless_loop(pieces, body)
            })?;
        }
        self.effects.shortcuts.skips_idle = true;
        (self.effects.placements == placements).then_some(())
    }

    fn restless_loop(&mut self, pieces: Interval, body: Body<'_, 'a>) -> Option<()> {
        let (all, start) = ((1 << pieces.size()) - 1, self.builder.code.len());
        let (restless, end) = (self.builder.register(), self.builder.label());
        // Which sets the loop uses is known only once its turn has been lowered.
        let (stand_ins, mut sets) = (Sets::new(&mut self.builder), None);
        let Sets {
            woken, disturbed, ..
        } = stand_ins;
        self.watches.restless.push((restless, all));
        self.burn(Operand::Constant(pieces.size() as i64));
        let ahead = self.variable(Operand::Constant(all));
        self.repeat(|lowering, again| {
            lowering.take_over(stand_ins, Operand::Constant(restless.0.into()));
            let awake = lowering.compute(Function::Or, bits(restless), bits(woken));
            let due = lowering.compute(Function::And, awake, bits(ahead));
            lowering.jump_if_zero(due, end);
            let rank = lowering.compute_with(Function::TrailingZeros, due, 0);
            let rank = lowering.narrow(rank, Interval::new(0, pieces.size() as i64 - 1));
            let later = lowering.look_up(rank, |rank| all >> (rank + 1) << (rank + 1));
            lowering.assign(ahead, later);
            let bit = lowering.look_up(rank, |rank| 1 << rank);
            let idle = lowering.variable(bit);
            let piece = lowering.compute_with(Function::Add, rank, pieces.low);
            let cell = lowering.position(piece);
            lowering.when(cell, |lowering| {
                sets = lowering.watched_turn(pieces, [piece, cell], idle, body)
            });
            lowering.update(disturbed, Interval::ALL, Function::Or, bits(woken));
            let calmed = lowering.without(bits(idle), bits(disturbed));
            for (set, gone) in [(restless, calmed), (woken, bits(idle))] {
                let rest = lowering.without(bits(set), gone);
                lowering.assign(set, rest);
            }
            lowering.builder.jump(again);
        });
        self.builder.bind(end);
        for (from, to) in stand_ins.registers().into_iter().zip(sets?.registers()) {
            self.builder.rename_since(start, from, to);
        }
        Some(())
    }

    /// Makes a loop, which has this number, the reader of some sets.
    fn take_over(&mut self, sets: Sets, number: Operand) {
        let is_reader = self.builder.label();
        self.jump_if(bits(sets.reader), Comparison::Equal, number, is_reader);
        self.update(
            sets.woken,
            Interval::ALL,
            Function::Or,
            bits(sets.disturbed),
        );
        self.assign(sets.reader, number);
        self.builder.bind(is_reader);
    }

    fn without(&mut self, set: Operand, others: Operand) -> Operand {
        let both = self.compute(Function::Or, set, others);
        self.compute(Function::Xor, both, others)
    }

    /// Lowers a turn so that it clears `idle` unless it is so. Gives the sets of its watch.
    fn watched_turn(
        &mut self,
        pieces: Interval,
        [piece, cell]: [Operand; 2],
        idle: Register,
        body: Body<'_, 'a>,
    ) -> Option<Sets> {
        let cell = self.some_cell(cell);
        let inputs = [self.register(cell), self.register(piece)];
        let (start, outer) = (
            self.builder.code.len(),
            self.builder.temporaries_in_use().len(),
        );
        self.scope(|lowering| {
            lowering.probing(|lowering| {
                lowering.with_located(&[(piece, cell)], |lowering| body(lowering, piece))
            })
        });
        if !self.builder.is_reachable() {
            return None;
        }
        self.builder.flush();
        let (watch, departures) = self.watch(pieces, &self.fragment(start, outer, &inputs)?)?;
        for &at in departures.iter().rev() {
            self.builder.insert_assignment(start + at, idle, 0);
        }
        let Watches {
            all, is_settled, ..
        } = &mut self.watches;
        if !*is_settled && all.len() < MOST_WATCHES && all.iter().all(|(other, _)| *other != watch)
        {
            all.push((watch.clone(), Sets::new(&mut self.builder)));
        }
        all.iter()
            .find(|(other, _)| *other == watch)
            .map(|&(_, sets)| sets)
    }

    /// What idle turns look at, and the steps at which a turn ceases to be idle, in order.
    fn watch(&mut self, pieces: Interval, turn: &Fragment) -> Option<(Watch, Vec<usize>)> {
        let (mut follower, cells) = (Follower::new(turn, Ways::Idle), self.open_cells());
        let mut onlookers = vec![Vec::new(); self.cells.size() as usize];
        let (mut departures, mut idle) = (std::collections::BTreeSet::new(), 0);
        self.work += cells.len() as u64;
        for &cell in &cells {
            let findings = follower.follow(self, &[cell]);
            departures.extend(&findings.departures);
            idle += usize::from(findings.may_end);
            // A closed cell never changes.
            for &seen in findings
                .cells
                .iter()
                .filter(|seen| cells.binary_search(seen).is_ok())
            {
                if seen != cell && onlookers[seen as usize].last() != Some(&cell) {
                    onlookers[seen as usize].push(cell);
                }
            }
        }
        let watch = Watch { pieces, onlookers };
        let is_worth_it = 2 * idle > cells.len() && (1..=MOST_ONLOOKERS).contains(&watch.width());
        is_worth_it.then(|| (watch, departures.into_iter().collect()))
    }
}
