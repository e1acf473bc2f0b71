//! A priority queue for keys that never fall below the last one taken.

use super::Cost;

/// A radix heap. Bucket `b` holds the keys whose highest bit of difference from `floor` is `b`.
///
/// Of the items that wait for one key, those with the least `rest` come first; those that arrive
/// while it is the floor come before them, newest first. Both lead A* deep.
pub(super) struct RadixHeap {
    floor: Cost,
    level: Vec<u32>,
    buckets: [Vec<Entry>; 64],
    /// A bit for each bucket that is not empty.
    filled: u64,
    length: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    key: Cost,
    /// Orders as `rest` does, roughly.
    rank: u32,
    item: u32,
}

impl RadixHeap {
    pub fn new() -> Self {
        Self {
            floor: 0,
            level: Vec::new(),
            buckets: std::array::from_fn(|_| Vec::new()),
            filled: 0,
            length: 0,
        }
    }

    /// Adds an item. A key below the floor is raised to it.
    #[inline]
    pub fn push(&mut self, key: Cost, rest: Cost, item: u32) {
        self.length += 1;
        if key <= self.floor {
            self.level.push(item)
        } else {
            self.file(Entry {
                key,
                rank: (rest as f32).to_bits(),
                item,
            })
        }
    }

    #[inline]
    fn file(&mut self, entry: Entry) {
        let bucket = (entry.key ^ self.floor).ilog2();
        self.filled |= 1 << bucket;
        self.buckets[bucket as usize].push(entry);
    }

    /// The least key, unless the heap is empty. Items with that key are then ready to `pop`.
    #[inline]
    pub fn least(&mut self) -> Option<Cost> {
        if self.level.is_empty() {
            let index = self.filled.trailing_zeros() as usize;
            let mut bucket = std::mem::take(self.buckets.get_mut(index)?);
            self.filled &= self.filled - 1;
            self.floor = bucket.iter().map(|entry| entry.key).min()?;
            bucket.retain(|&entry| {
                if entry.key != self.floor {
                    self.file(entry);
                }
                entry.key == self.floor
            });
            bucket.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.rank));
            self.level.extend(bucket.drain(..).map(|entry| entry.item));
            bucket.shrink_to(1 << 16);
            self.buckets[index] = bucket;
        }
        Some(self.floor)
    }

    /// Takes an item whose key is the last that `least` gave.
    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        self.level.pop().inspect(|_| self.length -= 1)
    }

    /// The memory held, and what refiling a bucket may take.
    pub fn bytes(&self) -> usize {
        self.length * 24
    }
}
