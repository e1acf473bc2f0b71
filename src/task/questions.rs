//! The oracle of grounding: a tree of questions, with a branch for every answer.

use super::executor::CENTRE;
use super::oracle::{Answer, Oracle, UNKNOWN};
use super::{Mode, reached::Reached};
use crate::ir::Exit;
use crate::model::level::Board;
use crate::model::rules::{NONE, Value, coordinates};
use crate::reference::Instance;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;

/// How far from its piece a local task may look.
const REACH: i64 = 4;
/// A slot that could hold so many values is taken to have more than one, without waiting to see.
const MANY_VALUES: u64 = 16;

/// Something that a run has learned of the state before it, or has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    Is(usize, Value),
    IsNot(usize, Value),
    /// No piece of this kind covers the cell, among those of which no `Is` is known.
    Vacant(usize, Value),
    /// The cell at this offset from the piece has this entry in the legend.
    Entry(Value, u32),
    Becomes(usize, Value),
}

/// What a question may get more answers about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    /// Each value of a slot.
    Value(usize),
    /// That a slot can have this value.
    Equal(usize, Value),
    /// That a slot can have a second value.
    Varies(usize),
    /// Each piece of a kind that can cover a cell.
    Cover(usize, Value),
}

/// One answer, after those of its ancestors. A root holds what is being run.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    piece: u32,
    value: Value,
}

const NO_PARENT: u32 = u32::MAX;

#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    /// The nodes that no run has reached yet. The answers that a new value gives go first, and then the
    /// oldest: more values are then found early, and so is the size of the tree.
    unexplored: VecDeque<u32>,
    waiting: FxHashMap<Topic, Vec<u32>>,
}

impl Tree {
    fn grow(&mut self, parent: u32, piece: usize, value: Value) {
        self.unexplored.push_back(self.nodes.len() as u32);
        self.nodes.push(Node {
            parent,
            piece: piece as u32,
            value,
        });
    }

    fn wake(&mut self, topic: Topic, piece: usize, value: Value) {
        for &parent in self.waiting.get(&topic).into_iter().flatten() {
            self.unexplored.push_front(self.nodes.len() as u32);
            self.nodes.push(Node {
                parent,
                piece: piece as u32,
                value,
            });
        }
    }
}

pub(super) struct QuestionTree<'a> {
    instance: &'a Instance,
    pub reached: Arc<Reached>,
    /// Whether more values may still be found.
    is_growing: bool,
    tree: Tree,
    /// The answers that lead to the present node and have not been given yet, last first.
    script: Vec<Node>,
    node: u32,
    pub facts: Vec<Fact>,
    /// How many paths there would be if all asked for the same values as the present one.
    pub breadth: u64,
}

impl<'a> QuestionTree<'a> {
    pub fn new(instance: &'a Instance, reached: Arc<Reached>, is_growing: bool) -> Self {
        Self {
            instance,
            reached,
            is_growing,
            tree: Tree::default(),
            script: Vec::new(),
            node: 0,
            facts: Vec::new(),
            breadth: 1,
        }
    }

    pub fn plant(&mut self, roots: impl IntoIterator<Item = usize>) {
        roots
            .into_iter()
            .for_each(|root| self.tree.grow(NO_PARENT, 0, root as Value));
    }

    pub fn size(&self) -> usize {
        self.tree.nodes.len()
    }

    /// How many more runs there are sure to be.
    pub fn pending(&self) -> usize {
        self.tree.unexplored.len()
    }

    /// Prepares to answer along a path that has not been run, and returns its root.
    pub fn next_path(&mut self) -> Option<usize> {
        self.node = self.tree.unexplored.pop_front()?;
        self.facts.clear();
        self.breadth = 1;
        self.script.clear();
        let mut node = self.tree.nodes[self.node as usize];
        while node.parent != NO_PARENT {
            self.script.push(node);
            node = self.tree.nodes[node.parent as usize];
        }
        Some(node.value as usize)
    }

    /// Notes that a slot can hold a value, and gives that answer to the questions that wait for it.
    pub fn publish(&mut self, slot: usize, value: Value) {
        let is_in_bitset = self
            .instance
            .pieces
            .get(slot)
            .is_some_and(|piece| self.reached.bitsets[piece.kind]);
        if self.is_anchor(slot) || is_in_bitset && value == NONE || self.reached.has(slot, value) {
            return;
        }
        let (tree, reached) = (&mut self.tree, Arc::make_mut(&mut self.reached));
        reached.add(self.instance, slot, value, |kind, cell, piece| {
            tree.wake(Topic::Cover(kind, cell), piece, value)
        });
        let keeper = reached.keeper(slot);
        tree.wake(Topic::Value(keeper), 0, value);
        tree.wake(Topic::Equal(keeper, value), 0, 1);
        if reached.values(slot).len() == 2 {
            tree.wake(Topic::Varies(keeper), 0, 0);
        }
    }

    /// Whether this is the slot of a local task's piece.
    fn is_anchor(&self, slot: usize) -> bool {
        slot == 0 && self.reached.mode == Mode::Local
    }

    /// The next answer of the script. Past its end, `branch` gives the present node a child for
    /// each answer known now, and names what more to wait for; one child is then taken at once.
    fn ask(
        &mut self,
        branch: impl FnOnce(&Reached, &mut dyn FnMut(usize, Value)) -> Option<Topic>,
    ) -> Answer<Node> {
        if let Some(answer) = self.script.pop() {
            return Ok(answer);
        }
        let (tree, parent) = (&mut self.tree, self.node);
        let before = tree.nodes.len();
        if let Some(topic) = branch(&self.reached, &mut |piece, value| {
            tree.grow(parent, piece, value)
        })
        .filter(|_| self.is_growing)
        {
            tree.waiting.entry(topic).or_default().push(parent);
        }
        self.node = (tree.nodes.len() > before)
            .then(|| tree.unexplored.pop_back())
            .flatten()
            .ok_or(Exit::Refused)?;
        Ok(tree.nodes[self.node as usize])
    }

    /// Whether a solid piece is known to have begun on `cell`, so that no other solid one can have.
    fn is_taken(&self, cell: Value) -> bool {
        let instance = self.instance;
        self.facts.iter().any(|fact| match *fact {
            Fact::Is(piece, position) if piece < instance.pieces.len() => {
                instance.covers(piece, position, cell)
                    && instance.rules.kinds[instance.pieces[piece].kind].solid
            }
            _ => false,
        })
    }

    /// Learns a slot's value, unless that goes against what is known.
    fn learn(&mut self, slot: usize, value: Value) -> Answer<Value> {
        let instance = self.instance;
        let clashes = |piece: &crate::model::level::Piece| {
            let is_solid = instance.rules.kinds[piece.kind].solid;
            instance.footprint(slot, value).any(|cell| {
                self.facts.contains(&Fact::Vacant(piece.kind, cell))
                    || is_solid && self.is_taken(cell)
            })
        };
        if !self.facts.is_empty()
            && (self.facts.contains(&Fact::IsNot(slot, value))
                || value != NONE && instance.pieces.get(slot).is_some_and(clashes))
        {
            return Err(Exit::Refused);
        }
        self.facts.push(Fact::Is(slot, value));
        Ok(value)
    }

    /// Whether what is known already keeps the unknown pieces of a solid kind off `cell`.
    fn is_vacant(&self, kind: usize, cell: Value) -> bool {
        self.facts.contains(&Fact::Vacant(kind, cell)) || self.is_taken(cell)
    }
}

impl Oracle for QuestionTree<'_> {
    fn choose(&mut self, cases: usize) -> Answer<usize> {
        let answer = self.ask(|_, offer| {
            (0..cases).for_each(|case| offer(0, case as Value));
            None
        })?;
        Ok(answer.value as usize)
    }

    fn value(&mut self, slot: usize) -> Answer<Value> {
        let values = self.reached.values(slot).len() as u64;
        self.breadth = self.breadth.saturating_mul(values);
        let answer = self.ask(|reached, offer| {
            reached
                .values(slot)
                .iter()
                .for_each(|&value| offer(0, value));
            Some(Topic::Value(reached.keeper(slot)))
        })?;
        self.learn(slot, answer.value)
    }

    fn equals(&mut self, slot: usize, value: Value) -> Answer<bool> {
        if self
            .instance
            .pieces
            .get(slot)
            .is_some_and(|piece| self.reached.bitsets[piece.kind])
        {
            return Err(Exit::Defer);
        } else if self.facts.contains(&Fact::IsNot(slot, value)) {
            return Ok(false);
        }
        let answer = self.ask(|reached, offer| {
            let (keeper, can_equal) = (reached.keeper(slot), reached.has(slot, value));
            let can_differ = !can_equal || reached.values(slot).len() > 1;
            [(can_differ, 0), (can_equal, 1)]
                .into_iter()
                .filter(|(can, _)| *can)
                .for_each(|(_, answer)| offer(0, answer));
            if can_equal {
                (!can_differ).then_some(Topic::Varies(keeper))
            } else {
                Some(Topic::Equal(keeper, value))
            }
        })?;
        if answer.value == 0 {
            self.facts.push(Fact::IsNot(slot, value));
            return Ok(false);
        }
        self.learn(slot, value).map(|_| true)
    }

    fn assume_differs(&mut self, slot: usize, value: Value) -> bool {
        let piece = self.instance.pieces.get(slot);
        let assumes = self.instance.domains[slot].size() >= MANY_VALUES
            && !piece.is_some_and(|piece| self.reached.bitsets[piece.kind]);
        if assumes && !self.facts.contains(&Fact::IsNot(slot, value)) {
            self.facts.push(Fact::IsNot(slot, value));
        }
        assumes
    }

    fn occupant(
        &mut self,
        kind: usize,
        cell: Value,
        slots: &[Value],
    ) -> Answer<Option<(usize, Value)>> {
        let Some(spare) = self.instance.kinds[kind]
            .clone()
            .find(|&piece| slots[piece] == UNKNOWN)
        else {
            return Ok(None);
        };
        if self.is_vacant(kind, cell) {
            return Ok(None);
        }
        let answer = self.ask(|reached, offer| {
            offer(0, NONE);
            reached
                .covers(kind, cell)
                .iter()
                .for_each(|&(piece, position)| offer(piece, position));
            Some(Topic::Cover(kind, cell))
        })?;
        let piece = if self.reached.bitsets[kind] {
            spare
        } else {
            answer.piece as usize
        };
        if answer.value == NONE {
            self.facts.push(Fact::Vacant(kind, cell));
            Ok(None)
        } else if slots[piece] == UNKNOWN {
            self.learn(piece, answer.value)
                .map(|position| Some((piece, position)))
        } else {
            Err(Exit::Refused)
        }
    }

    fn assume_vacant(&mut self, kind: usize, cell: Value) {
        if !self.is_vacant(kind, cell) {
            self.facts.push(Fact::Vacant(kind, cell));
        }
    }

    #[inline]
    fn entry(&mut self, board: &Board, cell: Value) -> Answer<u32> {
        let offset = cell - CENTRE;
        let known = self.facts.iter().find_map(|fact| match *fact {
            Fact::Entry(other, entry) if other == offset => Some(entry),
            _ => None,
        });
        if let Some(entry) = known {
            return Ok(entry);
        } else if coordinates(offset).iter().any(|part| part.abs() > REACH) {
            return Err(Exit::Defer);
        }
        let answer = self.ask(|_, offer| {
            (0..)
                .zip(&board.legend)
                .filter(|(_, square)| offset != 0 || !square.solid)
                .for_each(|(entry, _)| offer(0, entry));
            None
        })?;
        self.facts.push(Fact::Entry(offset, answer.value as u32));
        Ok(answer.value as u32)
    }
}
