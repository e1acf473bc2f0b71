//! Which key makes which move, worked out from the moves' parameters and from what they do.

use crate::analysis::{legal_moves, refusal_weight};
use crate::reference::{Event, Instance, Machine, Refusal, Replay};
use crate::rules::{COMPASS, Move, NONE, Rules, Type, Value};
use rustc_hash::FxHashSet;

/// What the player indicates to make a move without the list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gesture {
    /// A direction and, if the move takes a piece, the number with which that piece began.
    Arrow(Value, Option<usize>),
    /// The cell under the cursor.
    Point(Value),
}

/// The moves of one state.
#[derive(Default)]
pub(super) struct Controls {
    /// In declared order, each with its action and, if it is not allowed, why.
    gestures: Vec<(Gesture, usize, Option<Refusal>)>,
    /// The legal moves that no gesture makes, with their labels.
    pub others: Vec<(usize, String)>,
    /// The pieces on the grid that moves take, by the numbers with which they began.
    pub pieces: Vec<usize>,
}

impl Controls {
    pub fn new(instance: &Instance, replay: &Replay) -> Self {
        let (mut machine, mut controls) = (Machine::new(instance), Self::default());
        let mut taken = FxHashSet::default();
        let mut within_reach = FxHashSet::default();
        for action in 0..instance.actions.len() {
            let refusal = machine.play(&replay.end, action).ok().and_then(Result::err);
            let Some(gesture) = gesture(&machine, replay, action, refusal) else {
                continue;
            };
            if let Gesture::Arrow(_, Some(piece)) = gesture {
                controls.pieces.push(piece);
            }
            if refusal.is_none() && taken.insert(gesture) {
                within_reach.insert(action);
            }
            controls.gestures.push((gesture, action, refusal));
        }
        controls.pieces.sort_unstable();
        controls.pieces.dedup();
        controls.others = legal_moves(instance, &replay.end);
        controls
            .others
            .retain(|(action, _)| !within_reach.contains(action));
        controls
    }

    /// The first legal move that one of `gestures` makes, or else the most telling refusal, if any.
    pub fn find(&self, gestures: &[Gesture]) -> Result<usize, Option<Refusal>> {
        let fitting = || {
            self.gestures
                .iter()
                .filter(|(gesture, ..)| gestures.contains(gesture))
        };
        let legal = fitting()
            .find(|(.., refusal)| refusal.is_none())
            .map(|&(_, action, _)| action);
        legal.ok_or_else(|| {
            fitting()
                .rev()
                .filter_map(|&(.., refusal)| refusal)
                .max_by_key(refusal_weight)
        })
    }

    pub fn has_heading(&self, heading: Value) -> bool {
        self.gestures
            .iter()
            .any(|(gesture, ..)| matches!(gesture, Gesture::Arrow(own, _) if *own == heading))
    }

    pub fn has_arrows(&self) -> bool {
        keyed_headings().any(|heading| self.has_heading(heading))
    }
}

/// North, south, east, west, up, down, and staying put.
fn keyed_headings() -> impl Iterator<Item = Value> {
    COMPASS[..6].iter().map(|&(.., offset)| offset).chain([0])
}

fn takes_directions(rules: &Rules) -> bool {
    rules
        .moves
        .iter()
        .flat_map(|rule| &rule.parameters)
        .any(|parameter| parameter.of == Type::Direction)
}

fn takes_one_cell(rule: &Move) -> bool {
    rule.choices.is_none() && matches!(&rule.parameters[..], [only] if only.of == Type::Cell)
}

/// Whether the arrow keys move a cursor, and not a piece.
pub(super) fn has_cursor(rules: &Rules) -> bool {
    !takes_directions(rules) && rules.moves.iter().any(takes_one_cell)
}

/// The gesture for the move that `machine` has just tried.
fn gesture(
    machine: &Machine,
    replay: &Replay,
    action: usize,
    refusal: Option<Refusal>,
) -> Option<Gesture> {
    let (instance, (rule, arguments)) = (machine.instance, machine.instance.action(action));
    if has_cursor(&instance.rules) {
        return takes_one_cell(rule).then(|| Gesture::Point(arguments[0]));
    }
    let given = |wanted: fn(Type) -> bool| -> Vec<Value> {
        rule.parameters
            .iter()
            .zip(arguments)
            .filter(|(parameter, _)| wanted(parameter.of))
            .map(|(_, &value)| value)
            .collect()
    };
    let piece = match given(|of| matches!(of, Type::Piece(_)))[..] {
        _ if rule.choices.is_some() => return None,
        [] => None,
        [piece] if piece != NONE && replay.end[piece as usize] != NONE => Some(piece as usize),
        _ => return None,
    };
    let heading = match given(|of| of == Type::Direction)[..] {
        [heading] => heading,
        [] if !takes_directions(&instance.rules) => {
            bearing(machine, replay, piece.unwrap_or(0), refusal)?
        }
        _ => return None,
    };
    keyed_headings()
        .any(|keyed| keyed == heading)
        .then(|| Gesture::Arrow(heading, piece.map(|piece| replay.identities[piece])))
}

/// Which way a move that names no direction took a piece, or tried to.
fn bearing(
    machine: &Machine,
    replay: &Replay,
    piece: usize,
    refusal: Option<Refusal>,
) -> Option<Value> {
    let (instance, position) = (
        machine.instance,
        *replay.end[..machine.instance.pieces.len()].get(piece)?,
    );
    let stepped = machine.events.iter().find_map(|event| match *event {
        Event::Moved {
            piece: mover,
            heading,
            ..
        } if mover == piece => heading,
        _ => None,
    });
    stepped.or_else(|| {
        let obstacle = refusal
            .map(|refusal| refusal.cell)
            .filter(|&cell| cell != NONE && position != NONE)?;
        keyed_headings().find(|&heading| {
            instance
                .footprint(piece, position)
                .any(|cell| instance.board().displace(cell, heading) == obstacle)
        })
    })
}
