//! Has the system provide the memory that a list is about to grow into.
//!
//! The first write to a page waits until the system has found and cleared it. In a virtual machine a huge
//! page can take several milliseconds, which is longer than a wave. So one thread waits for it ahead of
//! time, while the others go on.

use std::ops::Range;

/// The size of a huge page, and so the unit that is asked for.
const PAGE_BYTES: usize = 2 << 20;
/// The most that is asked for beyond the end of a list.
const LONGEST_LEAD: usize = 16 << 20;

/// The address of some memory that will soon be written.
pub(super) struct Page(usize);

impl Page {
    /// Returns once a write would not have to wait. Only Linux can be asked.
    pub fn prefault(self) {
        // SAFETY: the advice changes no byte, and fails where nothing is mapped. So it does no harm even
        // if the list has moved since.
        #[cfg(target_os = "linux")]
        unsafe {
            let address = std::ptr::without_provenance_mut(self.0);
            libc::madvise(address, PAGE_BYTES, libc::MADV_POPULATE_WRITE);
        }
        #[cfg(not(target_os = "linux"))]
        let _ = self.0;
    }
}

/// Keeps a little ahead of the end of one list.
#[derive(Default)]
pub(super) struct Lead {
    /// The number of the page after the last that was given.
    next: usize,
}

impl Lead {
    /// The pages of the list's spare capacity that are near its end, and have not been given before.
    pub fn advance<T>(&mut self, list: &mut Vec<T>) -> impl Iterator<Item = Page> + use<T> {
        let lead = (size_of_val(&list[..]) / 16).min(LONGEST_LEAD);
        let spare = list.spare_capacity_mut().as_ptr_range();
        self.advance_in(spare.start.addr()..spare.end.addr(), lead)
    }

    fn advance_in(
        &mut self,
        spare: Range<usize>,
        lead: usize,
    ) -> impl Iterator<Item = Page> + use<> {
        let nearest = spare.start.div_ceil(PAGE_BYTES);
        let end = (spare.start + lead).div_ceil(PAGE_BYTES);
        let end = end.min(spare.end / PAGE_BYTES);
        // If it is elsewhere, the list has overtaken it or moved.
        let given = Some(self.next).filter(|next| (nearest..=end).contains(next));
        self.next = end;
        (given.unwrap_or(nearest)..end).map(|number| Page(number * PAGE_BYTES))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_whole_page_within_the_lead_is_given_once() {
        let mut lead = Lead::default();
        let mut advance = |first: usize, last: usize| {
            let spare = first * PAGE_BYTES + 16..last * PAGE_BYTES + 16;
            let pages = lead.advance_in(spare, 2 * PAGE_BYTES);
            Vec::from_iter(pages.map(|page| page.0 / PAGE_BYTES))
        };
        assert_eq!(advance(100, 105), [101, 102]);
        assert_eq!(advance(100, 105), [0; 0]);
        assert_eq!(advance(101, 105), [103]);
        assert_eq!(advance(103, 105), [104]);
        assert_eq!(advance(104, 105), [0; 0]);
        assert_eq!(advance(20, 40), [21, 22], "after a move");
    }

    #[test]
    fn a_list_keeps_what_it_has_gained_since_its_pages_were_given() {
        let mut list = Vec::with_capacity(24 * PAGE_BYTES);
        list.resize(20 * PAGE_BYTES, 1_u8);
        let pages = Vec::from_iter(Lead::default().advance(&mut list));
        assert!(!pages.is_empty());
        list.resize(24 * PAGE_BYTES, 1);
        pages.into_iter().for_each(Page::prefault);
        assert!(!list.contains(&0));
    }
}
