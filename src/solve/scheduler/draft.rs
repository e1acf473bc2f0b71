//! A plan that is being refined, and where each technique stands with it.

use crate::solve::plan::Plan;
use crate::solve::technique::{Situation, Technique, Work};

pub(super) struct Draft {
    pub plan: Plan,
    /// Whether it has changed since it was last searched.
    pub is_untried: bool,
    /// For each technique.
    turns: Vec<Turn>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// It may be applied at its price, but not before this much work.
    NotBefore(Work),
    /// It found too little memory beside the search that was waiting.
    ShortOfMemory,
    Done,
    /// It made this plan, or one that this came from.
    Spent,
}

impl Draft {
    pub fn new(plan: Plan, techniques: usize) -> Self {
        Self {
            plan,
            is_untried: true,
            turns: vec![Turn::NotBefore(0); techniques],
        }
    }

    /// A draft of a new plan, on which every technique but those that led to it has a turn.
    pub fn restarted(&self, plan: Plan, maker: usize) -> Self {
        let mut draft = Self::new(plan, self.turns.len());
        for (index, turn) in draft.turns.iter_mut().enumerate() {
            if index == maker || self.turns[index] == Turn::Spent {
                *turn = Turn::Spent;
            }
        }
        draft
    }

    pub fn refine(&mut self, plan: Plan) {
        (self.plan, self.is_untried) = (plan, true);
    }

    /// The price and the index of the next technique. Of equal prices, the first in the list.
    pub fn cheapest(
        &self,
        techniques: &[Box<dyn Technique + '_>],
        situation: &Situation,
    ) -> Option<(Work, usize)> {
        let offer = |(index, technique): (usize, &dyn Technique)| {
            let Turn::NotBefore(earliest) = self.turns[index] else {
                return None;
            };
            let mut required = technique.requires().iter();
            required
                .all(|&property| situation.holds(property, &self.plan))
                .then_some(())?;
            Some((technique.price(&self.plan, situation)?.max(earliest), index))
        };
        techniques
            .iter()
            .map(|technique| &**technique)
            .enumerate()
            .filter_map(offer)
            .min()
    }

    pub fn mark_done(&mut self, technique: usize) {
        self.turns[technique] = Turn::Done;
    }

    pub fn mark_short_of_memory(&mut self, technique: usize) {
        self.turns[technique] = Turn::ShortOfMemory;
    }

    pub fn postpone(&mut self, technique: usize, until: Work) {
        self.turns[technique] = Turn::NotBefore(until);
    }

    /// Gives another turn to the techniques that lacked memory, now that no search holds any.
    pub fn retry_with_more_memory(&mut self) {
        let starved = self
            .turns
            .iter_mut()
            .filter(|turn| **turn == Turn::ShortOfMemory);
        starved.for_each(|turn| *turn = Turn::NotBefore(0));
    }
}
