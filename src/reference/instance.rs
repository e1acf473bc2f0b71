//! The rules applied to one level: its slots, its moves and its first state.

use super::{Domain, TableData};
use crate::model::level::{Board, Level, Piece, Square};
use crate::model::rules::{Move, Rules, Type, Value};
use rustc_hash::FxHashMap;
use std::{ops::Range, sync::Arc};

/// A value for each slot: first the cell of each piece, then each element of each variable.
pub(crate) type State = Vec<Value>;

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub rules: Arc<Rules>,
    pub level: Level,
    /// A piece's index is also the slot of its cell.
    pub pieces: Vec<Piece>,
    /// The pieces of each kind.
    pub kinds: Vec<Range<usize>>,
    /// The segments of each piece that has a body, and the piece that each segment belongs to.
    pub(super) segments: FxHashMap<usize, Range<usize>>,
    pub(super) owners: FxHashMap<usize, usize>,
    pub tables: Vec<TableData>,
    /// Where each variable lies among the slots.
    pub arrays: Vec<Array>,
    /// The values that each slot may hold.
    pub domains: Vec<Arc<Domain>>,
    /// Pieces that no rule can tell apart. A state keeps each group sorted.
    pub groups: Vec<Group>,
    /// What a cell plus a direction is, where a `link` says so.
    pub links: FxHashMap<(Value, Value), Value>,
    /// Every move with every choice of its parameters, in declared order.
    pub actions: Vec<Action>,
    pub(super) arguments: Vec<Value>,
    /// For each move, the members that its last parameter makes a choice for, if it does.
    pub choosers: Vec<Domain>,
    pub start: State,
}

/// The slots of one variable. The last index runs fastest.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub slots: Range<usize>,
    pub axes: Vec<Domain>,
}

impl Array {
    /// The indices of the element in `slot`.
    pub fn indices(&self, slot: usize) -> Vec<Value> {
        let mut rest = (slot - self.slots.start) as u64;
        let mut index = |axis: &Domain| {
            let code = rest % axis.size();
            rest /= axis.size();
            axis.value(code)
        };
        let mut indices: Vec<Value> = self.axes.iter().rev().map(&mut index).collect();
        indices.reverse();
        indices
    }
}

/// For each interchangeable piece: the slot of its cell, then those of its fields.
pub(crate) type Group = Vec<Vec<usize>>;

/// A move with its parameters chosen.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    /// Its index among the rules' moves.
    pub rule: usize,
    pub(super) arguments: Range<usize>,
}

impl Instance {
    /// The type of what each slot holds.
    pub fn slot_types(&self) -> Vec<Type> {
        let mut types = vec![Type::Cell; self.pieces.len()];
        for (variable, array) in self.rules.variables.iter().zip(&self.arrays) {
            types.resize(array.slots.end, variable.of);
        }
        types
    }

    /// An instance with no pieces or variables, enough to evaluate what depends on constants alone.
    pub fn bare(rules: Arc<Rules>, level: Level) -> Self {
        Self {
            rules,
            level,
            pieces: Vec::new(),
            kinds: Vec::new(),
            segments: FxHashMap::default(),
            owners: FxHashMap::default(),
            tables: Vec::new(),
            arrays: Vec::new(),
            domains: Vec::new(),
            groups: Vec::new(),
            links: FxHashMap::default(),
            actions: Vec::new(),
            arguments: Vec::new(),
            choosers: Vec::new(),
            start: Vec::new(),
        }
    }

    pub fn board(&self) -> &Board {
        &self.level.board
    }

    /// What a cell is made of in `state`, if there is such a cell.
    pub fn square_in(&self, state: &[Value], cell: Value) -> Option<Square> {
        let square = *self.board().square(cell)?;
        let now = self
            .rules
            .terrain
            .and_then(|id| self.arrays.get(id))
            .and_then(|array| {
                Some(state[array.slots.start + array.axes[0].code(cell)? as usize] as usize)
            });
        let tile = now.unwrap_or(square.tile);
        let present = &self.rules.tiles[tile];
        Some(Square {
            tile,
            symbol: if tile == square.tile {
                square.symbol
            } else {
                present.symbol
            },
            solid: present.solid,
        })
    }

    /// Whether another level of the same rules surely has the same moves and goal, whatever its start.
    pub fn plays_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.board(), other.board());
        let mut constants = self
            .rules
            .dynamics
            .constants
            .union(&self.rules.goal_needs.constants);
        let same_axes = |(a, b): (&Array, &Array)| a.axes == b.axes;
        fn shape(piece: &Piece) -> (usize, Value, &[Value]) {
            (piece.kind, piece.symbol, &piece.limbs)
        }
        let same_action = |(a, b): (&Action, &Action)| a.rule == b.rule;
        (ours.size, &ours.legend, &ours.cells) == (theirs.size, &theirs.legend, &theirs.cells)
            && self
                .pieces
                .iter()
                .map(shape)
                .eq(other.pieces.iter().map(shape))
            && (&self.groups, &self.owners) == (&other.groups, &other.owners)
            && constants.all(|&id| self.level.constants[id] == other.level.constants[id])
            && self
                .tables
                .iter()
                .zip(&other.tables)
                .all(|(a, b)| a.is_like(b))
            && self.arrays.iter().zip(&other.arrays).all(same_axes)
            && self.choosers == other.choosers
            && (&self.links, &self.arguments, self.actions.len())
                == (&other.links, &other.arguments, other.actions.len())
            && self.actions.iter().zip(&other.actions).all(same_action)
    }

    /// An action's move, and the values of its parameters.
    pub fn action(&self, action: usize) -> (&Move, &[Value]) {
        let action = &self.actions[action];
        (
            &self.rules.moves[action.rule],
            &self.arguments[action.arguments.clone()],
        )
    }

    /// The cells that `piece` covers when its first is `cell`, which is not `NONE`.
    #[inline(always)]
    pub fn footprint(&self, piece: usize, cell: Value) -> impl Iterator<Item = Value> {
        let limbs = self.pieces[piece].limbs.iter();
        std::iter::once(cell).chain(limbs.map(move |&limb| self.board().displace(cell, limb)))
    }

    /// Whether `piece` covers `cell` when its first cell is `position`.
    #[inline(always)]
    pub fn covers(&self, piece: usize, position: Value, cell: Value) -> bool {
        if position == cell || position < 0 {
            return position == cell;
        }
        for &limb in &self.pieces[piece].limbs {
            if self.board().displace(position, limb) == cell {
                return true;
            }
        }
        false
    }

    /// Sorts each group, so that states which differ only in who is who become equal.
    pub fn canonicalize(&self, state: &mut [Value]) {
        self.sort_groups(state, |_, _| {});
    }

    /// The same, telling `exchanged` of each two pieces that change places. Equals keep their order.
    pub(super) fn sort_groups(&self, state: &mut [Value], mut exchanged: impl FnMut(usize, usize)) {
        for group in &self.groups {
            for next in 1..group.len() {
                for pair in group[..=next].windows(2).rev() {
                    if pair[0]
                        .iter()
                        .map(|&slot| state[slot])
                        .le(pair[1].iter().map(|&slot| state[slot]))
                    {
                        break;
                    }
                    pair[0]
                        .iter()
                        .zip(&pair[1])
                        .for_each(|(&a, &b)| state.swap(a, b));
                    exchanged(pair[0][0], pair[1][0]);
                }
            }
        }
    }
}
