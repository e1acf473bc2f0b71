//! The strategy for moves that only permute facts: IDA*, with larger databases each time that it
//! has taken about as long as they would.

use super::Monitor;
use super::attempt::Method;
use super::methods::Guidance;
use super::methods::permuting::{self, Databases, Permuting};
use super::strategy::{End, Step, Strategy, unless_out_of_memory};
use crate::ir::abstraction::Permutations;
use crate::search::{Algorithm, Stop, Watch};
use crate::space::Program;
use std::sync::Arc;

/// The entries allowed in a database of two coordinates, on each rung.
pub(super) const DATABASES: [usize; 4] = [0, 1 << 23, 1 << 25, 1 << 28];
/// About how many entries can be filled in the time of one move.
const ENTRIES_PER_MOVE: u64 = 2;
/// Where few states can be reached, IDA* meets them again and again. So once it has made this many
/// moves, a plain search is given that many.
const LONG_DEEPENING: u64 = 1 << 28;
const PLAIN_AGAIN: u64 = 1 << 24;

/// One level's searches.
struct Deepener<'a> {
    general: &'a mut Program,
    permuting: &'a Permuting,
    start: &'a [u16],
    /// The moves that are left before the plain search.
    until_plain: u64,
}

impl Strategy<'_, '_> {
    /// Returns only if IDA* is of no use.
    pub(super) fn permute(&mut self, general: &mut Program, rules: Permutations) -> Step {
        if !permuting::agrees(&rules, general) {
            return Err(End::Disagreement(
                "the permutations differ from the compiled moves",
            ));
        }
        let start = &rules.facts_of(general.layout(), &general.start);
        let (sharing, level) = (&self.session.sharing, &self.instance.level);
        let kept = match sharing.permuting(level, rules, start, self.attempts.monitor) {
            Ok(kept) => kept,
            Err(stop) => return unless_out_of_memory(Err(End::Stopped(stop))),
        };
        let permuting = &kept.permuting;
        let mut deepener = Deepener {
            general,
            permuting,
            start,
            until_plain: LONG_DEEPENING,
        };
        let mut plans = DATABASES.map(|entries| permuting.plan(entries)).to_vec();
        plans.dedup();
        let mut databases: Option<Arc<Databases>> = None;
        for (plan, slot) in plans.iter().zip(&kept.databases) {
            if let Some(smaller) = &databases {
                let entries: usize = plan.iter().map(|&own| permuting.entries(own)).sum();
                let moves = entries as u64 / ENTRIES_PER_MOVE / sharing.peers(level) as u64;
                self.deepen(&mut deepener, smaller, moves)?;
            }
            let build =
                |monitor: &mut Monitor| Databases::new(permuting, plan, monitor).map(Arc::new);
            match sharing.table(level, slot, self.attempts.monitor, build) {
                Ok(built) => databases = Some(built),
                Err(Stop::Memory) => break,
                Err(stop) => return Err(End::Stopped(stop)),
            }
        }
        // With more than this, a search that stores its states would have been through them all.
        let moves = permuting
            .states()
            .saturating_mul(permuting.rules.moves.len() as u64);
        databases.map_or(Ok(()), |largest| {
            self.deepen(&mut deepener, &largest, moves)
        })
    }

    /// Goes on from the bound that is proved, for about so many moves.
    fn deepen(&mut self, deepener: &mut Deepener, databases: &Databases, moves: u64) -> Step {
        let Deepener {
            permuting, start, ..
        } = *deepener;
        let actions = permuting.rules.moves.len() as u64;
        let method = Method::new(Algorithm::IdaStar, "permuted", &Guidance::default())
            .bounded_by(databases.describe())
            .with("move pruning", permuting.bytes() + databases.bytes());
        let (bound, stint) = (self.attempts.bound(), moves.min(deepener.until_plain));
        let search =
            |watch: &mut dyn Watch, _: &mut _| permuting.search(start, databases, bound, watch);
        (self.attempts).attempt(deepener.general, method, stint / actions, search)?;
        deepener.until_plain -= stint;
        if stint == moves {
            return Ok(());
        }
        deepener.until_plain = u64::MAX;
        let budget = PLAIN_AGAIN / actions;
        unless_out_of_memory(self.attempts.search(deepener.general, self.plain, budget))?;
        self.deepen(deepener, databases, moves - stint)
    }
}
