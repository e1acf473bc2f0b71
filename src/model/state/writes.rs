//! What the statements of play write.

use crate::model::rules::{Block, Effect, Expr, Op, Rules};

impl Effect {
    /// The blocks that are written inside it.
    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(arms, otherwise) => arms
                .iter()
                .map(|(_, block)| block)
                .chain([otherwise])
                .collect(),
            Self::Try(body, otherwise) => vec![body, otherwise],
            Self::For(_, body)
            | Self::While(_, body)
            | Self::Repeat(_, body)
            | Self::Settle(body)
            | Self::Together { body, .. } => vec![body],
            // A loop that can `return` is a fold over its turns.
            Self::Let(
                _,
                Expr {
                    op: Op::Fold(_, _, turn),
                    ..
                },
            ) => match &turn.op {
                Op::After(body, _) => vec![body],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

impl Rules {
    /// For each variable, whether a move may change it. One that only `start` writes is a constant.
    pub fn written_variables(&self) -> Vec<bool> {
        let mut is_written: Vec<bool> = self
            .variables
            .iter()
            .map(|variable| variable.is_clock)
            .collect();
        let mut is_called = vec![false; self.actions.len()];
        let mut blocks: Vec<&Block> = self.consequences().collect();
        blocks.extend(self.moves.iter().map(|rule| &rule.body));
        while let Some(block) = blocks.pop() {
            for effect in block.iter().map(|statement| &statement.effect) {
                blocks.extend(effect.blocks());
                match effect {
                    Effect::Assign(place, _) | Effect::Update(place, _) => {
                        is_written[place.variable] = true
                    }
                    Effect::Fill(variable, _) => is_written[*variable] = true,
                    Effect::Perform(call) if !is_called[call.callee] => {
                        is_called[call.callee] = true;
                        blocks.push(&self.actions[call.callee].body);
                    }
                    _ => {}
                }
            }
        }
        is_written
    }
}
