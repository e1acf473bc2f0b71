//! A level in play.

use super::{Answer, Cell, Error, Level, Place, Symbol, Value};
use crate::diagnostic::{Diagnostic, Sources, Span, printable};
use crate::model::rules::{self, NONE, Number};
use crate::present::draw::Sketch;
use crate::reference::{self, Instance, Machine, Replay};
use crate::solve::{Options, Session};
use crate::workbench::analysis::{follow, legal_moves, refusal_weight};
use std::fmt;
use std::sync::Arc;

/// A state of a level, and the moves that led to it. It displays as its board and its variables.
///
/// ```
/// use daedal::{Cell, MoveError, Options, Puzzle, Value};
///
/// let level = Puzzle::shipped("pacman").unwrap().levels().remove(0)?;
/// let mut position = level.start()?;
/// assert_eq!(position.legal_moves(), ["W"]);
/// let Err(MoveError::Refused(refusal)) = position.play("E") else { panic!() };
/// assert_eq!(refusal.rule(), "require powered");
///
/// position.play("W")?;
/// position.play("W")?;
/// assert_eq!(position.pieces()[0].cells, [Cell::from((1, 1))]);
/// assert_eq!(position.tile((1, 1)), Some("pellet"));
/// assert_eq!(position.variable("powered"), Some(Value::Bool(true)));
/// assert_eq!(position.solve(&Options::default())?.moves(), ["E"; 4]);
///
/// assert!(position.undo());
/// assert_eq!(position.to_string(), "#######\n#@C.AX#\n#######\npowered = false\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Position {
    instance: Arc<Instance>,
    sources: Sources,
    pub(super) replay: Replay,
    is_goal: bool,
}

/// A piece, where it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// The name of its kind.
    pub kind: &'a str,
    /// The symbol that it was drawn with, unless the rules placed it.
    pub symbol: Option<Symbol>,
    /// The cells that it covers, head first; none while it is off the grid.
    pub cells: Vec<Cell>,
}

/// A flag or a variable, or one element of an array or a set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable<'a> {
    /// Its name.
    pub name: &'a str,
    /// Which element this is; empty for a single value.
    pub indices: Vec<Value>,
    /// What it holds.
    pub value: Value,
}

/// Why a move was not made. The position is as it was.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MoveError {
    /// The rules do not allow it here.
    Refused(Refusal),
    /// No move has that label here.
    NoSuchMove,
    /// A goal has ended play.
    AlreadyWon,
    /// It met an error in the rules.
    Rules(Error),
}

/// The rule that refuses a move. It displays as a phrase, such as "`wall` is solid at (0,1)".
#[derive(Clone)]
pub struct Refusal {
    reason: String,
    cell: Option<Cell>,
    span: Span,
    sources: Sources,
}

impl Level {
    /// Its first position. An error is one in the rules for the goal.
    pub fn start(&self) -> Result<Position, Error> {
        let mut replay = Replay::new(self.instance());
        let is_goal = replay.wins(&mut Machine::new(self.instance()));
        Ok(Position {
            instance: Arc::clone(self.instance()),
            sources: self.sources().clone(),
            is_goal: is_goal.map_err(|error| self.error(error))?,
            replay,
        })
    }
}

impl Position {
    /// Whether the goal is met.
    pub fn is_goal(&self) -> bool {
        self.is_goal
    }

    /// Play stops at a goal, except under `maximize`.
    fn is_over(&self) -> bool {
        self.is_goal && self.instance.rules.maximize.is_none()
    }

    /// The labels of the moves made so far.
    pub fn history(&self) -> &[String] {
        &self.replay.labels
    }

    /// The total so far of `moves`, `cost` or a counter.
    pub fn total(&self, name: &str) -> Option<Number> {
        let rules = &self.instance.rules;
        let counter = rules.counter(name)?;
        Some(self.replay.total(rules, counter))
    }

    /// The labels of the moves that the rules allow, in declared order.
    pub fn legal_moves(&self) -> Vec<String> {
        if self.is_over() {
            return Vec::new();
        }
        let moves = legal_moves(&self.instance, &self.replay.end);
        moves.into_iter().map(|(_, label)| label).collect()
    }

    /// Makes the move with this label. Of several that share it, the first that is allowed is made.
    pub fn play(&mut self, label: &str) -> Result<(), MoveError> {
        if self.is_over() {
            return Err(MoveError::AlreadyWon);
        }
        let broken = |error| MoveError::Rules(Error::new([error], &self.sources));
        let mut machine = Machine::new(&self.instance);
        machine.load(&self.replay.end);
        let has_label = |&action: &usize| {
            machine
                .label(action)
                .is_ok_and(|known| known == label || printable(&known) == label)
        };
        let actions: Vec<usize> = (0..self.instance.actions.len()).filter(has_label).collect();
        let mut next = self.replay.clone();
        let mut refusals = Vec::new();
        for action in actions {
            if let Err(refusal) = next.push(&mut machine, action).map_err(broken)? {
                refusals.push(refusal);
                continue;
            }
            self.is_goal = next.wins(&mut machine).map_err(broken)?;
            self.replay = next;
            return Ok(());
        }
        let heaviest = refusals.into_iter().rev().max_by_key(refusal_weight);
        Err(heaviest.map_or(MoveError::NoSuchMove, |refusal| self.refused(&refusal)))
    }

    fn refused(&self, refusal: &reference::Refusal) -> MoveError {
        let is_on_grid =
            refusal.cell != NONE && self.instance.board().index(refusal.cell).is_some();
        MoveError::Refused(Refusal {
            reason: self.instance.explain_refusal(refusal),
            cell: is_on_grid.then(|| Cell::unpack(refusal.cell)),
            span: refusal.span,
            sources: self.sources.clone(),
        })
    }

    /// Takes back the last move. Says whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some((_, earlier)) = self.replay.actions.split_last() else {
            return false;
        };
        let made_before = "these moves have been made without an error";
        self.replay = follow(&self.instance, earlier.iter().copied()).expect(made_before);
        self.is_goal = self
            .replay
            .wins(&mut Machine::new(&self.instance))
            .expect(made_before);
        true
    }

    /// Solves the level from here. The answer has only the moves and totals still to come, so its
    /// first move is a hint, and "unsolvable" means that the position is lost.
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        let Instance { rules, level, .. } = &*self.instance;
        let wrong = |error: Diagnostic| Error::new([error], &self.sources);
        let mut onward = Instance::new(Arc::clone(rules), level.clone()).map_err(wrong)?;
        onward.start = self.replay.end.clone();
        // Tables that levels share are built for their true starts, so this shares none.
        let session = Session::new(options.clone(), rules, []);
        Answer::find(&session, &Arc::new(onward), &self.sources)
    }

    /// How many columns, rows and layers the grid has; zeros if there is none.
    pub fn size(&self) -> [usize; 3] {
        self.instance.board().size
    }

    /// The name of the tile that is now in a cell, if there is such a cell.
    pub fn tile(&self, cell: impl Into<Cell>) -> Option<&str> {
        let parts = cell.into().parts();
        if parts
            .iter()
            .zip(self.size())
            .any(|(&part, side)| part >= side)
        {
            return None;
        }
        let [x, y, z] = parts.map(|part| part as i64);
        let square = self
            .instance
            .square_in(&self.replay.end, rules::point(x, y, z))?;
        Some(&self.instance.rules.tiles[square.tile].name)
    }

    /// Every piece. Each keeps its index in this list throughout play.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let instance = &*self.instance;
        let mut slots: Vec<usize> = (0..instance.pieces.len()).collect();
        slots.sort_by_key(|&slot| self.replay.identities[slot]);
        let cells = |slot| {
            let parts = instance
                .parts(slot)
                .filter(|&part| self.replay.end[part] != NONE);
            parts
                .flat_map(|part| instance.footprint(part, self.replay.end[part]))
                .map(Cell::unpack)
                .collect()
        };
        let piece = |(slot, first): (usize, &crate::model::level::Piece)| Piece {
            kind: &instance.rules.kinds[first.kind].name,
            symbol: (first.glyph != NONE).then_some(Symbol(first.glyph)),
            cells: cells(slot),
        };
        let pieces = slots.into_iter().zip(&instance.pieces);
        pieces
            .filter(|(_, first)| instance.rules.kinds[first.kind].body_of.is_none())
            .map(piece)
            .collect()
    }

    /// Every flag and variable, and every element of each array and set, in declared order.
    pub fn variables(&self) -> Vec<Variable<'_>> {
        let instance = &*self.instance;
        let value = |value, of| Value::new(value, of, instance, &self.replay.identities);
        let mut found = Vec::new();
        for (id, (variable, array)) in instance
            .rules
            .variables
            .iter()
            .zip(&instance.arrays)
            .enumerate()
        {
            if instance.rules.terrain == Some(id) {
                continue;
            }
            for slot in array.slots.clone() {
                let indices = array.indices(slot).into_iter().zip(&variable.axes);
                found.push(Variable {
                    name: &variable.name,
                    indices: indices
                        .map(|(index, &(_, _, of))| value(index, of))
                        .collect(),
                    value: value(self.replay.end[slot], variable.of),
                });
            }
        }
        found
    }

    /// The value of the flag or single variable of this name.
    pub fn variable(&self, name: &str) -> Option<Value> {
        let mut variables = self.variables().into_iter();
        let found = variables.find(|variable| variable.name == name && variable.indices.is_empty());
        Some(found?.value)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "{}",
            Sketch::new(&self.instance).picture(&self.replay.end)
        )
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Position")
            .field("level", &self.instance.level.name)
            .field("history", &self.history())
            .finish_non_exhaustive()
    }
}

impl Refusal {
    /// The text of the rule that refuses the move.
    pub fn rule(&self) -> &str {
        self.sources.text(self.span)
    }

    /// Where that rule is written.
    pub fn place(&self) -> Place<'_> {
        Place::new(self.span, &self.sources)
    }

    /// The cell at which the move is stopped, if there is one.
    pub fn cell(&self) -> Option<Cell> {
        self.cell
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.reason)
    }
}

impl fmt::Debug for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}`: {self}", self.rule())
    }
}

impl fmt::Display for MoveError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(refusal) => write!(out, "that move is not allowed: {refusal}"),
            Self::NoSuchMove => out.write_str("there is no such move here"),
            Self::AlreadyWon => out.write_str("the level is already won"),
            Self::Rules(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for MoveError {}
