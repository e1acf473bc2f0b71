//! Tells the rows of a grid from the titles, notes and ornaments around them.

use super::runs::is_notation;
use crate::model::rules::{LineAction, Rules, Spelling, Value};

/// How much of a long line is looked at.
const SAMPLE: usize = 400;

/// The characters that a puzzle's grids may be written with.
#[derive(Clone, Copy)]
pub(crate) struct Symbols<'a>(pub &'a Rules);

impl<'a> Symbols<'a> {
    /// The symbol that `character` stands for, if the format accepts it in place of one.
    pub fn alias(self, character: char) -> Option<Value> {
        let mut aliases = self.0.format.as_ref()?.aliases.iter();
        aliases
            .find(|alias| alias.written == character as Value)
            .map(|alias| alias.symbol)
    }

    pub fn spelling(self, character: char) -> Option<&'a Spelling> {
        self.0
            .spelling(character as Value)
            .or_else(|| self.0.spelling(self.alias(character)?))
    }

    pub fn has(self, character: char) -> bool {
        let grid = &self.0.grid;
        let lies_between =
            character == ' ' && (grid.hex || grid.edges) || character == '+' && grid.edges;
        character == '\u{FE0F}' || lies_between || self.spelling(character).is_some()
    }

    /// Whether `line` might be a row, perhaps with a slip in it or a remark after it.
    pub fn resemble_row(self, line: &str) -> bool {
        if self.0.grid.spaced {
            let words = || {
                line.split([' ', '\t', ','])
                    .filter(|word| !word.is_empty())
                    .take(SAMPLE)
            };
            let cells = words().filter(|word| self.0.symbol_written(word).is_some());
            return cells.count() * 2 > words().count();
        }
        let line = line.trim();
        let marks = visible(line);
        if marks.iter().all(|&mark| self.has(mark)) {
            return !marks.is_empty() && !self.is_wording(line);
        } else if is_banner(line) {
            return false;
        }
        let in_words = words(line)
            .filter(|word| self.is_word(word))
            .flat_map(str::chars);
        let symbols = self
            .count(marks.iter().copied())
            .saturating_sub(self.count(in_words));
        symbols * 2 > marks.len() || self.begins_as_row(line) || self.is_broken_run(&marks)
    }

    /// Whether a line that resembles a row can hardly be anything else, even where it stands alone.
    pub fn prove_row(self, line: &str) -> bool {
        let marks = visible(line);
        let mut kinds: Vec<char> = marks
            .iter()
            .copied()
            .filter(|&mark| self.has(mark))
            .collect();
        let is_pure = kinds.len() == marks.len();
        kinds.sort_unstable();
        kinds.dedup();
        match kinds[..] {
            _ if self.0.grid.spaced => true,
            [only] => is_pure && self.is_solid(only),
            [_, _] => is_pure,
            _ => !kinds.is_empty(),
        }
    }

    fn count(self, characters: impl Iterator<Item = char>) -> usize {
        characters
            .take(SAMPLE)
            .filter(|&character| self.has(character))
            .count()
    }

    fn is_solid(self, character: char) -> bool {
        self.spelling(character)
            .is_some_and(|spelling| self.0.tiles[spelling.tile].solid)
    }

    /// Whether a line of nothing but symbols reads as a title, such as `Easy`, all the same.
    fn is_wording(self, line: &str) -> bool {
        let is_alias = |character: char| {
            character.is_alphabetic() && self.0.spelling(character as Value).is_none()
        };
        let is_sentence = line.starts_with(char::is_uppercase)
            && line
                .chars()
                .all(|character| character.is_alphanumeric() || " :.,!-".contains(character))
            && words(line).next().is_some_and(is_pronounceable);
        is_sentence || line.chars().all(is_alias)
    }

    /// Whether a run of letters is a word, so that the symbols in it are there by chance.
    fn is_word(self, letters: &str) -> bool {
        is_pronounceable(letters) || letters.chars().any(|letter| !self.has(letter))
    }

    /// Whether a line begins with more symbols than a title would, as `#@$.# the start` does.
    fn begins_as_row(self, line: &str) -> bool {
        let ends = |character: char| character.is_alphanumeric() || !self.has(character);
        let start = line.split(ends).next().unwrap_or_default().trim_end();
        match start.chars().take(4).collect::<Vec<_>>()[..] {
            [first, second, third] => second != ' ' && (first != second || second != third),
            ref longer => longer.len() > 3,
        }
    }

    /// Whether these are the marks of a run-length encoded row that is not well formed.
    fn is_broken_run(self, marks: &[char]) -> bool {
        let mut rules = self.0.format.iter().flat_map(|format| &format.line_rules);
        let foreign = marks
            .iter()
            .filter(|&&mark| !self.has(mark) && !is_notation(mark));
        let symbols = self.count(marks.iter().copied());
        let first = marks.iter().find(|&&mark| self.has(mark));
        let is_varied = marks
            .iter()
            .any(|mark| self.has(*mark) && Some(mark) != first);
        rules.any(|rule| matches!(rule.action, LineAction::ExpandRuns))
            && (marks[0].is_ascii_digit() || is_varied)
            && marks.iter().any(|&mark| self.is_solid(mark))
            && symbols > foreign.count()
    }
}

/// The characters of a line that are not blanks. A byte that was not text may have been a blank.
fn visible(line: &str) -> Vec<char> {
    let is_visible = |character: &char| {
        !character.is_whitespace() && !matches!(character, '\u{FE0F}' | '\u{FFFD}')
    };
    line.chars().filter(is_visible).take(SAMPLE).collect()
}

/// The runs of letters in a line.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
}

/// Whether letters look like a word: three different ones, lower case after the first, and a vowel.
fn is_pronounceable(letters: &str) -> bool {
    let mut different: Vec<char> = letters.chars().take(SAMPLE).collect();
    different.sort_unstable();
    different.dedup();
    different.len() >= 3
        && letters.chars().skip(1).all(char::is_lowercase)
        && letters.contains(['a', 'e', 'i', 'o', 'u', 'y'])
}

/// Whether a line is words between two runs of one ornament, as in `**** Level 1 ****`.
fn is_banner(line: &str) -> bool {
    let Some(ornament) = line.chars().next() else {
        return false;
    };
    let inside = line.trim_matches(ornament);
    line.ends_with(ornament)
        && inside.starts_with(' ')
        && inside.trim_start().starts_with(char::is_alphanumeric)
        && words(inside).any(is_pronounceable)
}
