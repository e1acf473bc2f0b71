//! Which key makes which move, worked out from the moves' parameters and from what they do.

use super::drag::{Shift, shift};
use super::keys::ARROWS;
use super::pointer::{Landing, landings};
use crate::diagnostic::printable;
use crate::model::rules::{Move, NONE, Rules, Type, Value};
use crate::reference::{Event, Instance, Machine, Refusal, Replay};
use crate::workbench::analysis::{legal_moves, refusal_weight};
use rustc_hash::FxHashSet;

/// What the player presses to make a move without the list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Trigger {
    /// The key of a direction.
    Arrow(Value),
    /// The key that the puzzle names for the move.
    Key(char),
    Enter,
}

/// What must be chosen when a trigger is pressed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Anything,
    /// A piece, by the number with which it began.
    Piece(usize),
    /// The cell under the cursor.
    Cell(Value),
}

/// A way to make a move.
struct Binding {
    trigger: Trigger,
    target: Target,
    action: usize,
    /// Why the move is not allowed, if it is not.
    refusal: Option<Refusal>,
}

/// The moves of one state.
#[derive(Default)]
pub(crate) struct Controls {
    /// In declared order.
    bindings: Vec<Binding>,
    /// The keys that the puzzle names, each with the label of a move that it makes.
    pub(super) named_keys: Vec<(char, String)>,
    /// Where a click makes each legal move.
    pub(super) landings: Vec<Landing>,
    /// Where a drag makes each.
    pub(super) shifts: Vec<Shift>,
    /// The legal moves that no key makes, with their labels.
    pub others: Vec<(usize, String)>,
    /// The pieces on the grid that moves take, by the numbers with which they began.
    pub pieces: Vec<usize>,
}

impl Controls {
    pub(super) fn new(instance: &Instance, replay: &Replay) -> Self {
        let (mut machine, mut controls) = (Machine::new(instance), Self::default());
        let mut taken = FxHashSet::default();
        let mut within_reach = FxHashSet::default();
        for action in 0..instance.actions.len() {
            let key = controls.named_key(&mut machine, replay, action);
            // A move that meets an error counts as allowed, so that making it shows the error.
            let refusal = machine.play(&replay.end, action).ok().and_then(Result::err);
            let attempt = Attempt {
                machine: &machine,
                replay,
                action,
                refusal,
            };
            let target = attempt.target();
            if let Some(Target::Piece(piece)) = target {
                controls.pieces.push(piece);
            }
            if refusal.is_none() {
                controls.landings.extend(landings(&attempt));
                controls.shifts.extend(shift(&attempt));
            }
            let trigger = key.map(Trigger::Key).or_else(|| attempt.trigger());
            let (Some(trigger), Some(target)) = (trigger, target) else {
                continue;
            };
            if refusal.is_none() && taken.insert((trigger, target)) {
                within_reach.insert(action);
            }
            controls.bindings.push(Binding {
                trigger,
                target,
                action,
                refusal,
            });
        }
        controls.pieces.sort_unstable();
        controls.pieces.dedup();
        controls.others = legal_moves(instance, &replay.end);
        let others = &mut controls.others;
        others.retain(|(action, _)| !within_reach.contains(action));
        controls
    }

    /// The key that the puzzle names for an action. A move whose key has no value here has none.
    fn named_key(&mut self, machine: &mut Machine, replay: &Replay, action: usize) -> Option<char> {
        let (rule, _) = machine.instance.action(action);
        rule.key.as_ref()?;
        machine.load(&replay.end);
        let key = machine.key(action).ok()??;
        if self.named_keys.iter().all(|(known, _)| *known != key) {
            // The label would speak of one piece or cell, where the key serves them all.
            let is_aimed = |of| matches!(of, Type::Piece(_) | Type::Cell);
            let mut parameters = rule.parameters.iter();
            let label = match parameters.any(|parameter| is_aimed(parameter.of)) {
                true => None,
                false => machine.label(action).ok(),
            };
            let label = printable(label.as_ref().unwrap_or(&rule.name));
            self.named_keys.push((key, label));
        }
        Some(key)
    }

    /// The first legal move that a trigger makes with one of `targets` chosen, or else the most
    /// telling refusal, if there is any.
    pub(super) fn find(
        &self,
        trigger: Trigger,
        targets: &[Target],
    ) -> Result<usize, Option<Refusal>> {
        let fits =
            |binding: &&Binding| binding.trigger == trigger && targets.contains(&binding.target);
        let fitting = self.bindings.iter().filter(fits);
        match fitting.clone().find(|binding| binding.refusal.is_none()) {
            Some(legal) => Ok(legal.action),
            None => {
                let refusals = fitting.rev().filter_map(|binding| binding.refusal);
                Err(refusals.max_by_key(refusal_weight))
            }
        }
    }

    pub(super) fn has(&self, trigger: Trigger) -> bool {
        let mut bindings = self.bindings.iter();
        bindings.any(|binding| binding.trigger == trigger)
    }
}

fn takes_directions(rules: &Rules) -> bool {
    let mut parameters = rules.moves.iter().flat_map(|rule| &rule.parameters);
    parameters.any(|parameter| parameter.of == Type::Direction)
}

fn takes_one_cell(rule: &Move) -> bool {
    rule.choices.is_none() && matches!(&rule.parameters[..], [only] if only.of == Type::Cell)
}

/// Whether the arrow keys move a cursor, and not a piece.
pub(super) fn has_cursor(rules: &Rules) -> bool {
    !takes_directions(rules) && rules.moves.iter().any(takes_one_cell)
}

/// A move that `machine` has just tried, from the end of `replay`.
pub(super) struct Attempt<'a> {
    pub machine: &'a Machine<'a>,
    pub replay: &'a Replay,
    pub action: usize,
    refusal: Option<Refusal>,
}

impl Attempt<'_> {
    /// The move's arguments whose types are `wanted`.
    pub fn arguments(&self, wanted: fn(Type) -> bool) -> Vec<Value> {
        let (rule, arguments) = self.machine.instance.action(self.action);
        let typed = rule.parameters.iter().zip(arguments);
        typed
            .filter(|(parameter, _)| wanted(parameter.of))
            .map(|(_, &value)| value)
            .collect()
    }

    /// The piece that the move takes, if it takes just one and that is on the grid.
    pub fn piece(&self) -> Option<usize> {
        match self.arguments(is_piece)[..] {
            [piece] if piece != NONE && self.replay.end[piece as usize] != NONE => {
                Some(piece as usize)
            }
            _ => None,
        }
    }

    /// The first piece that the move moved.
    pub fn first_mover(&self) -> Option<usize> {
        self.machine.events.iter().find_map(|event| match event {
            Event::Moved { piece, .. } => Some(self.machine.instance.owner(*piece)),
            _ => None,
        })
    }

    /// What the player must have chosen; nothing if the move takes more than can be.
    fn target(&self) -> Option<Target> {
        let instance = self.machine.instance;
        let (rule, arguments) = instance.action(self.action);
        if has_cursor(&instance.rules) && takes_one_cell(rule) {
            Some(Target::Cell(arguments[0]))
        } else if self.arguments(is_piece).is_empty() {
            Some(Target::Anything)
        } else {
            Some(Target::Piece(self.replay.identities[self.piece()?]))
        }
    }

    /// The key that suits a move for which the puzzle names none.
    fn trigger(&self) -> Option<Trigger> {
        let rules = &self.machine.instance.rules;
        let (rule, _) = self.machine.instance.action(self.action);
        if has_cursor(rules) {
            return takes_one_cell(rule).then_some(Trigger::Enter);
        }
        let heading = match self.arguments(|of| of == Type::Direction)[..] {
            _ if rule.choices.is_some() => return None,
            [heading] => heading,
            [] if !takes_directions(rules) => self.bearing(self.piece().unwrap_or(0))?,
            _ => return None,
        };
        let has_key = ARROWS.iter().any(|arrow| arrow.heading(rules) == heading);
        has_key.then_some(Trigger::Arrow(heading))
    }

    /// Which way a move that names no direction took a piece, or tried to.
    fn bearing(&self, piece: usize) -> Option<Value> {
        let instance = self.machine.instance;
        let position = *self.replay.end[..instance.pieces.len()].get(piece)?;
        let stepped = self.machine.events.iter().find_map(|event| match *event {
            Event::Moved {
                piece: mover,
                heading,
                ..
            } if mover == piece => heading,
            _ => None,
        });
        if stepped.is_some() {
            return stepped;
        }
        let obstacle = self.refusal?.cell;
        if obstacle == NONE || position == NONE {
            return None;
        }
        let leads_there = |&heading: &Value| {
            let mut cells = instance.footprint(piece, position);
            cells.any(|cell| instance.board().displace(cell, heading) == obstacle)
        };
        let mut headings = ARROWS.iter().map(|arrow| arrow.heading(&instance.rules));
        headings.find(leads_there)
    }
}

fn is_piece(of: Type) -> bool {
    matches!(of, Type::Piece(_))
}
