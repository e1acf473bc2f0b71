//! The levels of an input, packed so that each costs little memory until it is needed.

use crate::allowance;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::level::{Board, Datum, Level, Piece};
use crate::model::rules::Value;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// A larger grid is kept as it is.
const MOST_CELLS: usize = 4096;
/// A longer list is kept as it is, and only once for all the levels that have it.
const MOST_MEMBERS: usize = 32;

/// A level, or the mistakes that spoil it.
pub(crate) type Entry = Result<Level, Vec<Diagnostic>>;

#[derive(Debug, Default)]
pub(crate) struct Collection {
    /// The index of the first entry. It is 0, except in an [excerpt](Self::excerpt).
    first: usize,
    /// Where each entry but the last begins in `bytes`.
    starts: Vec<usize>,
    bytes: Vec<u8>,
    /// The last entry is not packed, since what follows it may still spoil it or share its grid.
    last: Option<Entry>,
    mistakes: BTreeMap<usize, Vec<Diagnostic>>,
    /// The names that are not just numbers.
    names: BTreeMap<usize, String>,
    /// Grids that are large, or that several levels share.
    grids: Vec<(Arc<Board>, Arc<[Piece]>)>,
    /// Long lists.
    lists: Vec<Arc<Vec<Value>>>,
}

#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    span: Span,
    grid: PackedGrid<'a>,
    constants: Vec<PackedDatum<'a>>,
}

#[derive(Serialize, Deserialize)]
enum PackedGrid<'a> {
    Kept(usize),
    Inline(Cow<'a, Board>, Cow<'a, [Piece]>),
}

#[derive(Serialize, Deserialize)]
enum PackedDatum<'a> {
    Missing,
    One(Value),
    Short(Cow<'a, [Value]>),
    Kept(usize),
}

impl Collection {
    pub fn len(&self) -> usize {
        self.starts.len() + usize::from(self.last.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The entry at `index`, from 0.
    pub fn get(&self, index: usize) -> Entry {
        allowance::note_progress();
        let (number, index) = (index + 1, index - self.first);
        let level = match (&self.last, self.mistakes.get(&index)) {
            (Some(last), _) if index == self.starts.len() => last.clone()?,
            (_, Some(mistakes)) => return Err(mistakes.clone()),
            _ => self.unpack(index),
        };
        let name = self
            .names
            .get(&index)
            .cloned()
            .unwrap_or_else(|| number.to_string());
        Ok(Level {
            number,
            name,
            ..level
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        self.indices().map(|index| self.get(index))
    }

    pub fn indices(&self) -> Range<usize> {
        self.first..self.first + self.len()
    }

    /// A copy of some entries, under the same indices.
    pub(super) fn excerpt(&self, indices: Range<usize>) -> Self {
        let mut excerpt = Self {
            first: indices.start,
            ..Self::default()
        };
        for index in indices {
            excerpt.push(self.get(index));
            excerpt.name_last(self.names.get(&index).cloned());
        }
        excerpt
    }

    /// Each name that is not just a number, with the index of its entry.
    pub fn names(&self) -> impl Iterator<Item = (usize, &str)> {
        self.names
            .iter()
            .map(|(index, name)| (self.first + index, name.as_str()))
    }

    /// The mistakes of each spoiled entry, from index `first` on, with its index, in order.
    pub(super) fn mistakes_mut(
        &mut self,
        first: usize,
    ) -> impl Iterator<Item = (usize, &mut Vec<Diagnostic>)> {
        let last = self.last.as_mut().and_then(|last| last.as_mut().err());
        let last = last
            .map(|mistakes| (self.starts.len(), mistakes))
            .filter(|(index, _)| *index >= first);
        self.mistakes
            .range_mut(first..)
            .map(|(index, mistakes)| (*index, mistakes))
            .chain(last)
    }

    pub(super) fn name_last(&mut self, name: Option<String>) {
        self.names.extend(self.len().checked_sub(1).zip(name));
    }

    pub(super) fn last_mut(&mut self) -> Option<&mut Entry> {
        self.last.as_mut()
    }

    pub(super) fn push(&mut self, entry: Entry) {
        allowance::note_progress();
        if let Some(last) = self.last.take() {
            let index = self.starts.len();
            self.starts.push(self.bytes.len());
            match last {
                Ok(level) => self.pack(&level, entry.as_ref().ok()),
                Err(mistakes) => _ = self.mistakes.insert(index, mistakes),
            }
        }
        self.last = Some(entry);
    }

    /// Keeps only the first `length` entries.
    pub(super) fn truncate(&mut self, length: usize) {
        if length >= self.len() {
            return;
        }
        self.last = length.checked_sub(1).map(|index| self.get(index));
        let packed = length.saturating_sub(1);
        self.bytes
            .truncate(self.starts.get(packed).copied().unwrap_or(0));
        self.starts.truncate(packed);
        self.mistakes.split_off(&packed);
        self.names.split_off(&length);
    }

    fn pack(&mut self, level: &Level, next: Option<&Level>) {
        let is_same =
            |board, pieces| Arc::ptr_eq(board, &level.board) && Arc::ptr_eq(pieces, &level.pieces);
        let is_kept = self
            .grids
            .last()
            .is_some_and(|(board, pieces)| is_same(board, pieces));
        let is_shared = next.is_some_and(|next| is_same(&next.board, &next.pieces));
        let grid = if is_kept || is_shared || level.board.volume() > MOST_CELLS {
            if !is_kept {
                self.grids
                    .push((Arc::clone(&level.board), Arc::clone(&level.pieces)));
            }
            PackedGrid::Kept(self.grids.len() - 1)
        } else {
            PackedGrid::Inline(Cow::Borrowed(&level.board), Cow::Borrowed(&level.pieces))
        };
        let constants = level.constants.iter().map(|datum| match datum {
            None => PackedDatum::Missing,
            Some(Datum::One(value)) => PackedDatum::One(*value),
            Some(Datum::Many(list)) if list.len() <= MOST_MEMBERS => {
                PackedDatum::Short(Cow::Borrowed(list))
            }
            Some(Datum::Many(list)) => {
                PackedDatum::Kept(self.keep_list(list, level.constants.len()))
            }
        });
        let packed = Packed {
            span: level.span,
            grid,
            constants: constants.collect(),
        };
        self.bytes = postcard::to_extend(&packed, std::mem::take(&mut self.bytes))
            .expect("a level is plain data");
    }

    /// The index of `list` among those kept. If an earlier level had it, it is among the `recent` ones.
    fn keep_list(&mut self, list: &Arc<Vec<Value>>, recent: usize) -> usize {
        let mut indices = (0..self.lists.len()).rev().take(recent);
        indices
            .find(|&index| Arc::ptr_eq(&self.lists[index], list))
            .unwrap_or_else(|| {
                self.lists.push(Arc::clone(list));
                self.lists.len() - 1
            })
    }

    fn unpack(&self, index: usize) -> Level {
        let packed: Packed = postcard::from_bytes(&self.bytes[self.starts[index]..])
            .expect("`pack` wrote these bytes");
        let (board, pieces) = match packed.grid {
            PackedGrid::Kept(index) => self.grids[index].clone(),
            PackedGrid::Inline(board, pieces) => (Arc::new(board.into_owned()), pieces.into()),
        };
        let constants = packed.constants.into_iter().map(|datum| match datum {
            PackedDatum::Missing => None,
            PackedDatum::One(value) => Some(Datum::One(value)),
            PackedDatum::Short(list) => Some(Datum::Many(Arc::new(list.into_owned()))),
            PackedDatum::Kept(index) => Some(Datum::Many(Arc::clone(&self.lists[index]))),
        });
        Level {
            number: 0,
            name: String::new(),
            span: packed.span,
            board,
            pieces,
            constants: constants.collect(),
        }
    }
}
