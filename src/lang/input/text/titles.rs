//! Gives each title in the input to the level that it names.
//!
//! A title names the level that it touches, with no blank line between. If it touches two or none,
//! the side that the format gives decides.

use super::lines::{Line, Role};
use crate::model::rules::Side;
use std::collections::VecDeque;

#[derive(Debug)]
struct Title {
    name: String,
    side: Side,
    line: usize,
    /// Whether no blank line stands between it and the last line that was kept before it.
    touches_above: bool,
    /// The same, for the next line that is kept.
    touches_below: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Titles {
    /// Those that no level has been given, in order.
    waiting: VecDeque<Title>,
    /// How many of the last of those have had neither a blank nor a kept line after them.
    open: usize,
    /// Whether a kept line has come since the last blank one.
    follows_content: bool,
}

/// The names that some titles give to the level before them and to the level after them.
#[derive(Default)]
pub(crate) struct Names {
    pub earlier: Option<String>,
    pub later: Option<String>,
}

impl Titles {
    /// Takes note of the next line of the input.
    pub fn note(&mut self, number: usize, line: &Line) {
        match line.role {
            // `--level 3` must go on meaning the third level.
            Role::Title { name, .. } if name.bytes().all(|byte| byte.is_ascii_digit()) => {}
            Role::Title { name, side } => {
                self.waiting.push_back(Title {
                    name: name.into(),
                    side,
                    line: number,
                    touches_above: self.follows_content,
                    touches_below: false,
                });
                self.open += 1;
            }
            Role::Ignored(_) => {}
            Role::Kept => {
                self.follows_content = !line.text.text.is_empty();
                for title in self
                    .waiting
                    .iter_mut()
                    .rev()
                    .take(std::mem::take(&mut self.open))
                {
                    title.touches_below = self.follows_content;
                }
            }
        }
    }

    /// Shares out the titles above line `end`, where a level ends that began at line `start`. The level
    /// before it, if there is one, `is_named` or not.
    pub fn share(&mut self, start: usize, end: usize, is_named: bool) -> Names {
        let mut names = Names::default();
        while let Some(title) = self.waiting.pop_front_if(|title| title.line < end) {
            let is_free = !is_named && names.earlier.is_none();
            let owner = match (title.touches_above, title.touches_below, title.side) {
                _ if title.line > start => &mut names.later,
                (true, false, _) => &mut names.earlier,
                (_, true, Side::Below) if title.touches_above && is_free => &mut names.earlier,
                (_, true, _) | (.., Side::Above) => &mut names.later,
                (.., Side::Below) if is_free => &mut names.earlier,
                (.., Side::Below) => continue,
            };
            *owner = Some(title.name);
        }
        names
    }

    /// The name that the titles so far give to the last level, if no other level follows it.
    pub fn last_name(&self, is_named: bool) -> Option<String> {
        let is_its = |title: &&Title| match (title.touches_above, title.touches_below) {
            (true, false) => title.side == Side::Below || self.open == 0,
            (false, true) => false,
            _ => title.side == Side::Below && !is_named,
        };
        self.waiting
            .iter()
            .find(is_its)
            .map(|title| title.name.clone())
    }
}
