//! The best levels found so far, no two of them alike.

use super::judge::Decided;
use crate::model::level::SymbolGrid;

/// A level that may be offered, and its figure of what is sought.
pub(super) struct Offer {
    pub level: Decided,
    pub score: f64,
}

pub(super) struct Selection {
    /// Best first, and the earlier of equals.
    offers: Vec<Offer>,
    count: usize,
    /// Two levels are alike if some turn or reflection leaves fewer cells than this that differ.
    least_difference: usize,
}

impl Selection {
    /// For `count` levels of a grid in which so many cells may change.
    pub fn new(count: usize, changeable: usize) -> Self {
        Self {
            offers: Vec::new(),
            count,
            least_difference: (changeable / 5).max(3),
        }
    }

    /// One newcomer may displace several that are like it, so some are kept in reserve.
    fn capacity(&self) -> usize {
        self.count.saturating_mul(2).saturating_add(8)
    }

    pub fn best_score(&self) -> Option<f64> {
        Some(self.offers.first()?.score)
    }

    /// Keeps a level if it is among the best, and better than all that are like it.
    pub fn consider(&mut self, offer: Offer) {
        let rank = self
            .offers
            .partition_point(|other| other.score >= offer.score);
        if rank >= self.capacity() {
            return;
        }
        let images: Vec<SymbolGrid> = offer.level.grid.images().collect();
        let least_difference = self.least_difference;
        let is_alike = |other: &Offer| {
            let mut differences = images
                .iter()
                .filter_map(|image| difference(image, &other.level.grid));
            differences.any(|cells| cells < least_difference)
        };
        if !self.offers[..rank].iter().any(is_alike) {
            self.offers.retain(|other| !is_alike(other));
            self.offers.insert(rank, offer);
            self.offers.truncate(self.capacity());
        }
    }

    pub fn finish(mut self) -> Vec<Offer> {
        self.offers.truncate(self.count);
        self.offers
    }
}

/// In how many cells two grids of one size differ.
fn difference(one: &SymbolGrid, other: &SymbolGrid) -> Option<usize> {
    let pairs = one.symbols.iter().zip(&other.symbols);
    (one.size == other.size).then(|| pairs.filter(|(a, b)| a != b).count())
}
