//! The keys that make moves.

use super::controls::Trigger;
use super::game::Game;
use crate::model::rules::{Rules, Value, point};

/// A key on the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// The arrow that points up.
    Up,
    /// The arrow that points down.
    Down,
    /// The arrow that points left.
    Left,
    /// The arrow that points right.
    Right,
    /// Enter, or Return.
    Enter,
    /// A key that types a character, the space bar among them.
    Character(char),
}

/// A key that does something in a game, for a screen that has no keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Button {
    /// The key that it stands for.
    pub key: Key,
    /// An arrow such as `↑`, a word, or the label of the move that has the key.
    pub label: String,
}

/// A key that stands for a direction.
pub(super) struct Arrow {
    pub key: Key,
    /// Its direction on a grid of squares.
    offset: Value,
    label: &'static str,
}

const fn arrow(key: Key, offset: Value, label: &'static str) -> Arrow {
    Arrow { key, offset, label }
}

/// The four keys of the diagonals lie in a square on the keyboard, each towards its own corner.
pub(super) const ARROWS: [Arrow; 11] = [
    arrow(Key::Up, point(0, -1, 0), "↑"),
    arrow(Key::Down, point(0, 1, 0), "↓"),
    arrow(Key::Right, point(1, 0, 0), "→"),
    arrow(Key::Left, point(-1, 0, 0), "←"),
    arrow(Key::Character('w'), point(-1, -1, 0), "↖"),
    arrow(Key::Character('e'), point(1, -1, 0), "↗"),
    arrow(Key::Character('s'), point(-1, 1, 0), "↙"),
    arrow(Key::Character('d'), point(1, 1, 0), "↘"),
    arrow(Key::Character('<'), point(0, 0, 1), "up"),
    arrow(Key::Character('>'), point(0, 0, -1), "down"),
    arrow(Key::Character(' '), 0, "wait"),
];

/// The key that chooses the next piece.
pub(super) const NEXT_PIECE: Key = Key::Character('c');

impl Arrow {
    /// A hexagon spans two columns, so its neighbours in a row are twice as far.
    pub fn heading(&self, rules: &Rules) -> Value {
        let is_along_row = matches!(self.key, Key::Left | Key::Right);
        self.offset * if rules.grid.hex && is_along_row { 2 } else { 1 }
    }
}

/// The direction that a key stands for.
pub(super) fn heading(key: Key, rules: &Rules) -> Option<Value> {
    let arrow = ARROWS.iter().find(|arrow| arrow.key == key)?;
    Some(arrow.heading(rules))
}

impl Game {
    /// Whether a key has a use in this game. Any other is free for the host's own commands.
    pub fn uses(&self, key: Key) -> bool {
        let rules = &self.instance.rules;
        let is_diagonal = matches!(key, Key::Character('w' | 'e' | 's' | 'd'));
        match key {
            Key::Character(typed) if self.controls.has(Trigger::Key(typed)) => true,
            NEXT_PIECE => self.controls.pieces.len() > 1,
            Key::Enter => self.cursor.is_some(),
            _ if is_diagonal && self.cursor.is_some() => rules.grid.hex,
            _ if is_diagonal => self.has_arrow(key),
            _ => heading(key, rules).is_some(),
        }
    }

    fn has_arrow(&self, key: Key) -> bool {
        let heading = heading(key, &self.instance.rules);
        heading.is_some_and(|heading| self.controls.has(Trigger::Arrow(heading)))
    }

    /// The directions that moves take, and then the keys that the puzzle names.
    pub fn buttons(&self) -> Vec<Button> {
        let is_named =
            |key| matches!(key, Key::Character(typed) if self.controls.has(Trigger::Key(typed)));
        let arrows = ARROWS.iter();
        let arrows = arrows
            .filter(|arrow| self.has_arrow(arrow.key) && !is_named(arrow.key))
            .map(|arrow| Button {
                key: arrow.key,
                label: arrow.label.into(),
            });
        let named = self
            .controls
            .named_keys
            .iter()
            .map(|(typed, label)| Button {
                key: Key::Character(*typed),
                label: label.clone(),
            });
        arrows.chain(named).collect()
    }

    /// The button that makes an action, with the piece or the cell that is chosen now.
    pub(super) fn button_for(&self, action: usize) -> Option<Button> {
        let trigger = |key| match key {
            Key::Character(typed) if self.controls.has(Trigger::Key(typed)) => {
                Some(Trigger::Key(typed))
            }
            _ => heading(key, &self.instance.rules).map(Trigger::Arrow),
        };
        let makes = |trigger| self.controls.find(trigger, &self.targets()).ok() == Some(action);
        let mut buttons = self.buttons().into_iter();
        buttons.find(|button| trigger(button.key).is_some_and(makes))
    }

    /// What the keys do, each as a few words such as "arrows move".
    pub fn key_help(&self) -> Vec<String> {
        let has_cursor = self.cursor.is_some();
        let has_any = |arrows: &[Arrow]| arrows.iter().any(|arrow| self.has_arrow(arrow.key));
        let has_diagonals = ARROWS[4..8].iter().any(|arrow| self.uses(arrow.key));
        let usual = [
            (has_cursor, "arrows point"),
            (has_cursor, "Enter plays there"),
            (has_any(&ARROWS[..4]), "arrows move"),
            (has_diagonals, "w ↖  e ↗  s ↙  d ↘"),
            (self.instance.board().size[2] > 1, "< up   > down"),
            (self.has_arrow(Key::Character(' ')), "space waits"),
            (self.controls.pieces.len() > 1, "c next piece"),
        ];
        let usual = usual.into_iter().filter(|(applies, _)| *applies);
        let named = self
            .controls
            .named_keys
            .iter()
            .map(|(key, label)| match key {
                ' ' => format!("space {label}"),
                _ if key.to_string() == *label => label.clone(),
                _ => format!("{key} {label}"),
            });
        usual.map(|(_, text)| text.into()).chain(named).collect()
    }
}
