//! Evaluates `draw` declarations and the keys of moves.

use super::{Flow, Machine};
use crate::diagnostic::Diagnostic;
use crate::model::rules::{Colouring, Drawing, NONE, Text, Type, Value};

/// What a `draw` says of one cell or piece.
pub(crate) struct Drawn {
    pub subject: Value,
    pub colour: Option<Paint>,
    pub shape: Option<String>,
    pub text: Option<String>,
    pub facing: Option<Value>,
    pub size: Option<Value>,
}

/// A colour that a `draw` has chosen.
pub(crate) enum Paint {
    Named(String),
    ByValue(Value, Type),
}

impl Machine<'_> {
    /// All that a `draw` says of the loaded state, in order. It skips `none`.
    pub fn drawn(&mut self, drawing: &Drawing) -> Result<Vec<Drawn>, Diagnostic> {
        let binders = &drawing.binders;
        let mut all = Vec::new();
        self.finish(|machine| {
            machine.each(&binders.bound, binders.filter.as_ref(), &mut |machine| {
                let first = machine.list(&drawing.things)?;
                let things = machine.stack.split_off(first);
                for subject in things.into_iter().filter(|&thing| thing != NONE) {
                    all.push(machine.draw_one(drawing, subject)?);
                }
                Ok(true)
            })
        })?;
        Ok(all)
    }

    fn draw_one(&mut self, drawing: &Drawing, subject: Value) -> Flow<Drawn> {
        let colour = match &drawing.colour {
            Some(Colouring::Named(name)) => self.words(Some(name))?.map(Paint::Named),
            Some(Colouring::ByValue(value, of)) => Some(Paint::ByValue(self.eval(value)?, *of)),
            None => None,
        };
        Ok(Drawn {
            subject,
            colour,
            shape: self.words(drawing.shape.as_ref())?,
            text: self.words(drawing.text.as_ref())?,
            facing: drawing
                .facing
                .as_ref()
                .map(|facing| self.eval(facing))
                .transpose()?,
            size: drawing
                .size
                .as_ref()
                .map(|size| self.eval(size))
                .transpose()?,
        })
    }

    /// The key that makes an action from the loaded state, if its move names one character.
    pub fn key(&mut self, action: usize) -> Result<Option<char>, Diagnostic> {
        let (rule, _) = self.choose(action);
        let written = self.finish(|machine| machine.words(rule.key.as_ref()))?;
        Ok(written.and_then(|text| text.parse().ok()))
    }

    fn words(&mut self, text: Option<&Text>) -> Flow<Option<String>> {
        let Some(text) = text else {
            return Ok(None);
        };
        let mut words = String::new();
        self.write(text, &mut words, self.rules.span)?;
        Ok(Some(words))
    }
}
