//! What a game says to its player.

use super::advice::score;
use super::{Game, Notice, Outlook};
use crate::diagnostic::{Sources, Style, plural, printable};
use crate::model::rules::Number;
use crate::present::report::{TracedTurn, trace};
use crate::reference::Machine;

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// It is not won, and is not known to be lost.
    Open,
    /// A goal is reached; under `maximize`, one that is known to have the best value.
    Won,
    /// It is proved that it can no longer be won.
    Lost,
}

impl Game {
    /// Whether the game is won or lost, and a sentence that says so, which may be empty.
    pub fn standing(&self) -> (Standing, String) {
        let rules = &self.instance.rules;
        let reached = score(rules, &self.replay);
        match (&self.outlook, self.best.as_deref()) {
            (_, Some(best)) if self.is_over() || self.is_goal && reached[0] == best[0] => {
                (Standing::Won, self.comparison(&reached, best))
            }
            _ if self.is_over() => (Standing::Won, "Solved.".into()),
            (Outlook::Lost, _) if self.replay.actions.is_empty() => {
                (Standing::Lost, "This level is unsolvable.".into())
            }
            (Outlook::Lost, _) => (
                Standing::Lost,
                "Lost: no goal can be reached from here.".into(),
            ),
            (
                Outlook::Plan {
                    score,
                    is_best: true,
                    ..
                },
                Some(best),
            ) if rules.maximize.is_some() && score[0] < best[0] => {
                let (value, best) = (score[0], best[0]);
                let text = format!(
                    "Lost: from here the value can reach only {value}, and the best is {best}."
                );
                (Standing::Lost, text)
            }
            _ if self.is_goal => (Standing::Open, format!("Value {} so far.", reached[0])),
            _ => (Standing::Open, String::new()),
        }
    }

    /// Compares a win with the best, by the first part of their scores that differs.
    fn comparison(&self, reached: &[Number], best: &[Number]) -> String {
        let rules = &self.instance.rules;
        let Some(rank) = (0..best.len()).find(|&rank| reached[rank] != best[rank]) else {
            return format!("Solved, and {} is the best possible.", best[0]);
        };
        let (reached, best) = (reached[rank], best[rank]);
        if rank == 0 {
            return format!("Solved with {reached}; the best is {best}.");
        }
        let counter = rules.objectives[rank - usize::from(rules.maximize.is_some())];
        let name = &rules.counters[counter].name;
        format!("Solved with {name} {reached}; the best is {best}.")
    }

    /// The response to the last input, which may be empty. A refusal has its rule on a second line.
    pub fn notice_text(&self, sources: &Sources) -> String {
        match &self.notice {
            Notice::None if self.entry > 0 => format!("Move {}… Enter makes it.", self.entry),
            Notice::None => String::new(),
            Notice::Text(text) => text.clone(),
            Notice::Refused(refusal) => {
                let reason = self.instance.explain_refusal(refusal);
                let source = sources.get(refusal.span.file);
                let (line, _) = source.position(refusal.span.start());
                let rule = sources.text(refusal.span).lines().next();
                let rule = rule.unwrap_or_default();
                format!("Not allowed: {reason}.\n{}:{line}: {rule}", source.name)
            }
            Notice::Fault(fault) => fault.render(sources, Style::Plain),
            Notice::Hint => self.hint(sources, true),
        }
    }

    /// What the rules did in the last move, without the board that it left.
    pub fn last_turn(&self, sources: &Sources) -> Option<TracedTurn> {
        let actions = &self.replay.actions;
        let earlier = actions.len().checked_sub(1)?;
        let turn = trace(&self.instance, sources, actions.iter().copied(), earlier).pop()?;
        Some(TracedTurn {
            picture: None,
            ..turn
        })
    }

    /// With `is_numbered`, a move that is in the list comes with its number.
    pub fn hint(&self, sources: &Sources, is_numbered: bool) -> String {
        match &self.outlook {
            Outlook::Plan {
                actions, is_best, ..
            } => self.next_move(actions, *is_best, is_numbered),
            Outlook::Pending => "Looking for a hint…".into(),
            Outlook::Lost => "Hint: undo, or restart.".into(),
            Outlook::Unknown => "No hint: the search reached a limit.".into(),
            Outlook::Faulty(fault) => fault.render(sources, Style::Plain),
        }
    }

    fn next_move(&self, plan: &[usize], is_best: bool, is_numbered: bool) -> String {
        let Some(&action) = plan.first() else {
            let doubt = if is_best {
                ""
            } else {
                " (a way, perhaps not the best)"
            };
            return format!("Hint: stop here{doubt}.");
        };
        let mut machine = Machine::new(&self.instance);
        machine.load(&self.replay.end);
        let label = printable(&machine.label(action).unwrap_or_default());
        let mut listed = self.controls.others.iter();
        let place = listed.position(|(other, _)| is_numbered && *other == action);
        let number = place.map_or(String::new(), |index| format!("[{}] ", index + 1));
        let rest = plural(plan.len(), "move");
        let doubt = if is_best {
            ""
        } else {
            "a way, perhaps not the best: "
        };
        format!("Hint: {number}{label} ({doubt}{rest} to go).")
    }
}
