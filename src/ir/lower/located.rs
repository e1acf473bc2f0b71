//! Pieces whose cells are in hand, so that the state need not be read again.

use super::Lowering;
use super::operand::Operand;

#[derive(Default)]
pub(super) struct Located {
    entries: Vec<Entry>,
    /// How often one has been used. What was lowered meanwhile holds only here.
    pub uses: u64,
    /// While this is set, it collects the other pieces whose cells are asked for.
    pub missed: Option<Vec<Operand>>,
}

/// A piece and its cell.
pub(super) type Location = (Operand, Operand);

struct Entry {
    location: Location,
    /// It is out of date once any piece has moved, and inside a loop, where one may move later.
    relocations: u64,
    loops: u32,
}

pub(super) fn is_same_value(a: Operand, b: Operand) -> bool {
    match (a, b) {
        (Operand::Held(a, _), Operand::Held(b, _)) => a == b,
        _ => a == b,
    }
}

impl Lowering<'_> {
    /// Lowers `body` knowing where some pieces are now.
    pub fn with_located<T>(
        &mut self,
        locations: &[Location],
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.located.entries.len();
        if !self.is_symbolic() {
            let (relocations, loops) = (self.effects.relocations, self.nesting.loops);
            let entry = |&location| Entry {
                location,
                relocations,
                loops,
            };
            self.located.entries.extend(locations.iter().map(entry));
        }
        let result = body(self);
        self.located.entries.truncate(outer);
        result
    }

    /// Those that are up to date.
    pub fn locations(&self) -> impl Iterator<Item = Location> {
        let now = (self.effects.relocations, self.nesting.loops);
        let entries = self.located.entries.iter().rev();
        entries
            .filter(move |entry| (entry.relocations, entry.loops) == now)
            .map(|entry| entry.location)
    }

    pub fn located_cell(&mut self, piece: Operand) -> Option<Operand> {
        let found = self
            .locations()
            .find(|&(known, _)| is_same_value(known, piece));
        match (found, &mut self.located.missed) {
            (Some(_), _) => self.located.uses += 1,
            (None, Some(missed)) if !missed.iter().any(|&other| is_same_value(other, piece)) => {
                missed.push(piece)
            }
            _ => {}
        }
        found.map(|(_, cell)| cell)
    }
}
