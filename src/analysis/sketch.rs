//! How a state is shown: variables that have a value for each cell go on the board, the rest beside it.

use crate::reference::Instance;
use crate::rules::{NONE, Type, Value};
use unicode_width::UnicodeWidthStr;

/// How the truth values of the first, second, … such variable are written.
const SIGNS: [&str; 4] = ["●", "◆", "▲", "■"];

pub(crate) struct Sketch<'a> {
    pub instance: &'a Instance,
    /// The variables that are indexed by a cell alone, sets of cells among them.
    pub overlays: Vec<usize>,
}

/// A cell on which a variable has something other than the first of its values.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub cell: Value,
    /// An index into [`Sketch::overlays`].
    pub overlay: usize,
    /// The value, unless it is just `true`.
    pub text: Option<String>,
}

impl<'a> Sketch<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let variables = &instance.rules.variables;
        let is_per_cell = |&id: &usize| matches!(variables[id].axes[..], [(_, _, Type::Cell)]);
        Self {
            instance,
            overlays: (0..variables.len()).filter(is_per_cell).collect(),
        }
    }

    fn mark(&self, state: &[Value], cell: Value, overlay: usize) -> Option<Mark> {
        let (instance, id) = (self.instance, self.overlays[overlay]);
        let (array, of) = (&instance.arrays[id], instance.rules.variables[id].of);
        let slot = array.slots.start + array.axes[0].code(cell)? as usize;
        let blank = if of == Type::Bool {
            0
        } else {
            instance.domains[slot].value(0)
        };
        let text = || (of != Type::Bool).then(|| instance.show(state[slot], of, state));
        (state[slot] != blank).then(|| Mark {
            cell,
            overlay,
            text: text(),
        })
    }

    /// The first mark on a cell.
    pub fn mark_at(&self, state: &[Value], cell: Value) -> Option<Mark> {
        (0..self.overlays.len()).find_map(|overlay| self.mark(state, cell, overlay))
    }

    pub fn marks(&self, state: &[Value]) -> impl Iterator<Item = Mark> {
        self.overlays
            .iter()
            .enumerate()
            .flat_map(move |(overlay, &id)| {
                let cells = self.instance.arrays[id].axes[0]
                    .values()
                    .filter(|&cell| cell != NONE);
                cells.filter_map(move |cell| self.mark(state, cell, overlay))
            })
    }

    /// Whether a cell starts with a mark. Its symbol then most likely stands for that first value,
    /// as a lit light's does, and would mislead once the value has changed.
    pub fn starts_marked(&self, cell: Value) -> bool {
        self.mark_at(&self.instance.start, cell).is_some()
    }

    /// What is written on a cell in place of its tile's symbol.
    pub fn sign(&self, state: &[Value], cell: Value) -> Option<String> {
        match self.mark_at(state, cell) {
            // Wide cells are written with no gap between them.
            Some(Mark {
                text: Some(text), ..
            }) => Some(if text.width() > 1 {
                format!(" {text}")
            } else {
                text
            }),
            Some(Mark { overlay, .. }) => Some(SIGNS[overlay % SIGNS.len()].into()),
            None => self.starts_marked(cell).then(|| ".".into()),
        }
    }

    /// What the signs stand for, as in "● lit".
    pub fn legend(&self) -> Vec<String> {
        let variables = self
            .overlays
            .iter()
            .map(|&id| &self.instance.rules.variables[id])
            .zip(SIGNS.iter().cycle());
        let signed = variables.filter(|(variable, _)| variable.of == Type::Bool);
        signed
            .map(|(variable, sign)| format!("{sign} {}", variable.name))
            .collect()
    }

    /// The variables that the board does not show, each as `name = value`.
    pub fn captions(&self, state: &[Value]) -> Vec<String> {
        let variables = self.instance.variables(state).into_iter().enumerate();
        let beside = variables.filter(|(id, _)| !self.overlays.contains(id));
        beside
            .map(|(_, (name, value))| format!("{name} = {value}"))
            .collect()
    }

    /// The board and then the captions, with no line end after the last. `extra` may draw on any
    /// cell that has no piece.
    pub fn annotated(&self, state: &[Value], extra: impl Fn(Value) -> Option<String>) -> String {
        let board = self
            .instance
            .draw(state, |cell| extra(cell).or_else(|| self.sign(state, cell)));
        (board + &self.captions(state).join("\n")).trim_end().into()
    }

    pub fn picture(&self, state: &[Value]) -> String {
        self.annotated(state, |_| None)
    }
}
