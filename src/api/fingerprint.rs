//! Tells whether a stored answer is to the question that a level asks.

use super::{Collection, File};
use crate::diagnostic::FileId;
use crate::lang::editor::is_shipped;
use crate::lang::syntax::{self, tree::Declaration, tree::Item};
use crate::model::level::{Board, Level};
use crate::reference::Instance;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use xxhash_rust::xxh3::Xxh3Default;

/// It begins each fingerprint. It changes with the way of making them, or with a shipped puzzle.
const VERSION: &str = "2";

/// The shipped puzzles whose text has changed since version 1, but not their answer to any level
/// that they still accept. Each has the hash of its rules then, and the constants that it has gained.
const REWORDED: &[(&str, u64, &[&str])] = &[
    ("blizzards", 0x7598_b5dd_49e3_9c05, &[]),
    ("flood-it", 0xa489_8fe5_11a0_fcaf, &[]),
    ("klotski", 0x5742_5181_08de_2c72, &[]),
    ("multi-agent", 0x5605_b710_cc58_d66c, &[]),
    ("peg-solitaire", 0x4d6e_26f2_159d_b876, &[]),
    ("rubiks-cube", 0x326c_55b9_eee8_6f0f, &[]),
    ("sliding-tiles", 0xfd34_ee3a_d064_0290, &["serial"]),
    ("sokoban", 0xaca0_5e83_7b5c_33fe, &[]),
    ("sokoban-pushes", 0xe01a_9c88_1940_374f, &[]),
];

/// What a stored [fingerprint](Collection::fingerprint) says of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recognition {
    /// It is of this level, so the answer that goes with it holds.
    Same,
    /// It is from an earlier version, whose shipped puzzles may have given another answer.
    Outdated,
    /// It is of other rules or another level.
    Different,
    /// It is no fingerprint that this version knows.
    Unknown,
}

/// What need not be hashed again for each level.
#[derive(Default)]
pub(super) struct Hashes {
    rules: OnceLock<u64>,
    /// The last board, since many levels may share a large one.
    board: Mutex<Option<(Arc<Board>, u64)>>,
}

impl Collection {
    /// Stands for the question that a level asks: the text of the rules, its board and its values.
    /// Nothing if there is no such level, or it has a mistake.
    pub fn fingerprint(&self, index: usize) -> Option<String> {
        let digest = self.digest(self.rules_hash(), &self.sound(index)?, &[]);
        Some(format!("{VERSION}:{digest}"))
    }

    /// Compares a level with a fingerprint from this version or an earlier one.
    pub fn recognize(&self, index: usize, fingerprint: &str) -> Recognition {
        let Some((version @ ("1" | VERSION), stored)) = fingerprint.split_once(':') else {
            return Recognition::Unknown;
        };
        let (level, sources) = (self.sound(index), &self.puzzle().sources);
        let is_present = |level: &Level| self.digest(self.rules_hash(), level, &[]) == stored;
        if level.as_ref().is_some_and(is_present) {
            Recognition::Same
        } else if version == VERSION || !sources.iter().any(|source| is_shipped(&source.name)) {
            Recognition::Different
        } else if level.is_some_and(|level| self.is_reworded(level, stored)) {
            Recognition::Same
        } else {
            Recognition::Outdated
        }
    }

    /// Whether `stored` is of this level under the earlier text of a [`REWORDED`] puzzle.
    fn is_reworded(&self, level: Level, stored: &str) -> bool {
        let puzzle = self.puzzle();
        let root = &puzzle.sources.get(puzzle.rules.span.file).name;
        let is_root = |name| File::shipped(name).is_some_and(|file| file.name == *root);
        let earlier = REWORDED.iter().find(|(name, ..)| is_root(name));
        earlier.is_some_and(|&(_, rules, gained)| self.digest(rules, &level, gained) == stored)
            && Instance::new(Arc::clone(&puzzle.rules), level).is_ok()
    }

    fn rules_hash(&self) -> u64 {
        let sources = &self.puzzle().sources;
        let texts = sources
            .files()
            .map(|file| without_art(file, &sources.get(file).text));
        *(self.hashes().rules).get_or_init(|| hash(texts.collect::<Vec<&str>>()))
    }

    /// The constants named in `gained` are left out.
    fn digest(&self, rules: u64, level: &Level, gained: &[&str]) -> String {
        let mut last = self
            .hashes()
            .board
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(board, _)| !Arc::ptr_eq(board, &level.board));
        let (_, board) = last.get_or_insert_with(|| (Arc::clone(&level.board), hash(&level.board)));
        let named = self.puzzle().rules.constants.iter().zip(&level.constants);
        let kept = named.filter(|(constant, _)| !gained.contains(&constant.name.as_str()));
        let constants: Vec<_> = kept.map(|(_, value)| value).collect();
        format!("{:016x}", hash((rules, *board, &level.pieces, constants)))
    }
}

/// A puzzle's text without the sprites that end it, and any `draw` among them. They bear on no answer.
fn without_art(file: FileId, text: &str) -> &str {
    if !text.contains("sprite") {
        return text;
    }
    let items = syntax::parse(file, text, &mut Vec::new()).items;
    let is_sprite = |item: &Item| matches!(item.declaration, Declaration::Sprite(_));
    let is_art = |item: &Item| is_sprite(item) || matches!(item.declaration, Declaration::Draw(_));
    match items.iter().rposition(|item| !is_art(item)) {
        Some(last) if items[last..].iter().any(is_sprite) => {
            let end = items[last].span.range().end;
            let line_end = text[end..].find('\n').map(|length| end + length + 1);
            &text[..line_end.unwrap_or(text.len())]
        }
        _ => text,
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
