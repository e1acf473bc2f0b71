//! [Width search](WidthSearch) that starts afresh from its nearest node whenever it stalls.
//!
//! A way on often leads back through distances at which nothing is novel any more, as when a tower
//! has to be taken down to mend its foot. With no memory of them, it is as easy as the first time.

use super::width::WidthSearch;
use super::{Finder, Landscape, Merit, Way};
use crate::search::Stop;

/// The nodes that the first search may expand without coming nearer.
const FIRST_PATIENCE: u64 = 1 << 7;

pub(crate) struct RestartingSearch {
    search: WidthSearch,
    /// The way to the node that it began from, without that node.
    so_far: Way,
    /// The least distance of any search before.
    record: u64,
    patience: u64,
}

impl Default for RestartingSearch {
    fn default() -> Self {
        Self {
            search: WidthSearch::default(),
            so_far: Way::new(),
            record: u64::MAX,
            patience: FIRST_PATIENCE,
        }
    }
}

impl Finder for RestartingSearch {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        _: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        loop {
            if let Some(rest) = self
                .search
                .advance_with_patience(landscape, self.patience)?
            {
                return Ok(Some([&self.so_far[..], &rest].concat()));
            }
            let Some((distance, way)) = self.search.nearest() else {
                return Ok(None);
            };
            if distance < self.record {
                self.so_far.extend(way);
                self.record = distance;
            } else if self.search.is_exhausted() {
                // This is a dead end. The width search that never starts again has the task of backing out.
                return Ok(None);
            } else {
                // With more patience it goes on from where it is.
                self.patience *= 2;
                continue;
            }
            self.search = WidthSearch::default();
            if let Some(way) = self
                .so_far
                .pop()
                .and_then(|root| self.search.begin_at(landscape, &root))
            {
                return Ok(Some([&self.so_far[..], &way].concat()));
            }
        }
    }
}
