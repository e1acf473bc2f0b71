//! Gives each title in the input to the level that it names.
//!
//! A title names the level that it touches, with no blank line between. If it touches two or none,
//! the side that the format gives decides. A level with no title may be named by a lone note above it.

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
    /// Whether a lone note may name a level, as it may in a format that has titles.
    pub names_by_notes: bool,
    /// Those that no level has been given, in order.
    waiting: VecDeque<Title>,
    /// How many of the last of those have had neither a blank nor a kept line after them.
    open: usize,
    /// Whether a kept line has come since the last blank one.
    follows_content: bool,
    /// Whether a title names the last level.
    is_last_titled: bool,
    /// Whether the last line had anything on it.
    follows_text: bool,
    /// The last line that was not blank, if it is a note that could name a level.
    lone_note: Option<String>,
    /// Each such note that a kept line has followed, with the number of that line.
    headings: VecDeque<(usize, String)>,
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
        self.note_heading(number, line);
        match line.role {
            // `--level 3` must go on meaning the third level.
            Role::Title { name, .. } if name.bytes().all(|byte| byte.is_ascii_digit()) => {}
            Role::Title { name, side } => {
                self.waiting.push_back(Title {
                    name: decoded(name, line),
                    side,
                    line: number,
                    touches_above: self.follows_content,
                    touches_below: false,
                });
                self.open += 1;
            }
            Role::Ignored(_) | Role::Note(_) => {}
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

    fn note_heading(&mut self, number: usize, line: &Line) {
        let text = line.text.text.trim();
        let is_first = !std::mem::replace(&mut self.follows_text, !text.is_empty());
        if text.is_empty() {
            return;
        }
        let note = self.lone_note.take();
        // A line such as `Author: …` tells of a level, and does not name it.
        let is_field = text
            .split(' ')
            .next()
            .is_some_and(|word| word.ends_with(':'));
        match line.role {
            Role::Kept => self.headings.extend(note.map(|note| (number, note))),
            Role::Note(_)
                if is_first
                    && !is_field
                    && text.starts_with(char::is_alphanumeric)
                    && text.contains(char::is_alphabetic) =>
            {
                self.lone_note = Some(text.into());
            }
            _ => {}
        }
    }

    /// Shares out the titles above line `end`, where a level ends that began at line `start`.
    pub fn share(&mut self, start: usize, end: usize, is_first: bool) -> Names {
        let mut names = Names::default();
        let is_named = is_first || self.is_last_titled;
        while let Some(title) = self.waiting.pop_front_if(|title| title.line < end) {
            let is_free = !is_named && names.earlier.is_none();
            let owner = match (title.touches_above, title.touches_below, title.side) {
                _ if title.line > start => &mut names.later,
                (true, false, Side::Above) if !is_free => &mut names.later,
                (true, false, _) => &mut names.earlier,
                (_, true, Side::Below) if title.touches_above && is_free => &mut names.earlier,
                (_, true, _) | (.., Side::Above) => &mut names.later,
                (.., Side::Below) if is_free => &mut names.earlier,
                (.., Side::Below) => continue,
            };
            *owner = Some(title.name);
        }
        self.is_last_titled = names.later.is_some();
        while let Some((line, note)) = self.headings.pop_front_if(|(line, _)| *line <= end) {
            if line == start && self.names_by_notes {
                names.later.get_or_insert(note);
            }
        }
        names
    }

    /// The name that the titles so far give to the last level, if no other level follows it.
    pub fn last_name(&self) -> Option<String> {
        let is_its = |title: &&Title| match (title.touches_above, title.touches_below) {
            (true, false) => title.side == Side::Below || self.open == 0,
            (false, true) => false,
            _ => title.side == Side::Below && !self.is_last_titled,
        };
        self.waiting
            .iter()
            .find(is_its)
            .map(|title| title.name.clone())
    }
}

/// A name that is taken from an XML tag has its entities written out.
fn decoded(name: &str, line: &Line) -> String {
    let is_tag = line.text.text.trim_start().starts_with('<');
    match quick_xml::escape::unescape(name) {
        Ok(plain) if is_tag => plain.into(),
        _ => name.into(),
    }
}
