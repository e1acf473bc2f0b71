//! The rules and walls that can be taken out of a level, and the level without some of them.

use super::LARGEST_SET;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::level::{Board, Square, Wall};
use crate::model::rules::{Block, Effect, Expr, Joint, NONE, Op, Rules, Value};
use crate::reference::{Instance, Reason};
use crate::workbench::analysis::sweep::Sweep;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

/// One thing that a remedy may take away. Rules sort before walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Removable {
    /// One [part](Expr::parts) of a guard, a `require` or a `never`.
    Rule(Span),
    /// A cell that begins as a solid tile.
    Wall(Value),
    /// A wall between two cells, by the first of them and the direction of the other.
    Partition { cell: Value, side: Value },
}

impl Removable {
    pub(super) fn is_wall(self) -> bool {
        !matches!(self, Self::Rule(_))
    }
}

/// The removables of one level.
pub(super) struct Catalogue<'a> {
    pub instance: &'a Instance,
    rules: BTreeSet<Span>,
    /// The tile that takes the place of a wall. Without one, no cell can be opened.
    pub floor: Option<usize>,
}

impl<'a> Catalogue<'a> {
    pub fn new(instance: &'a Instance, keeps_rules: bool) -> Self {
        let mut rules = BTreeSet::new();
        each_part(&mut Rules::clone(&instance.rules), &mut |_, _, span| {
            rules.extend((!keeps_rules).then_some(span));
        });
        Self {
            instance,
            rules,
            floor: plainest_tile(instance),
        }
    }

    /// Every removable, in order.
    pub fn all(&self) -> impl Iterator<Item = Removable> {
        let board = self.instance.board();
        let rules = self.rules.iter().copied().map(Removable::Rule);
        let cells = (0..board.volume()).map(|index| board.cell(index));
        let walls = cells.filter_map(|cell| self.wall_at(board, cell));
        let partitions: BTreeSet<_> = (board.walls.iter())
            .filter_map(|wall| partition(board, wall))
            .collect();
        rules.chain(walls).chain(partitions)
    }

    /// The removables that refused a move in a sweep of `loosened`, the likeliest to help first.
    pub fn refusing(&self, loosened: &Instance, sweep: &Sweep) -> Vec<Removable> {
        let board = loosened.board();
        let starts: BTreeSet<Value> = (0..loosened.pieces.len())
            .filter(|&piece| loosened.start[piece] != NONE)
            .flat_map(|piece| loosened.footprint(piece, loosened.start[piece]))
            .collect();
        let is_reached = |cell| sweep.entered.contains(&cell) || starts.contains(&cell);
        let mut found = BTreeSet::new();
        for refusal in sweep.refusals.keys() {
            if self.rules.contains(&refusal.span) {
                found.insert(Removable::Rule(refusal.span));
            }
            found.extend(self.wall_at(board, refusal.cell));
        }
        // A step into a wall between cells leads nowhere, so its refusal does not say which wall.
        if (sweep.refusals.keys()).any(|refusal| refusal.reason == Reason::Edge) {
            let met = board.walls.iter().filter(|wall| is_reached(wall.cell));
            found.extend(met.filter_map(|wall| partition(board, wall)));
        }

        let sides = loosened.rules.sides();
        let is_new_ground =
            |cell| board.square(cell).is_some_and(|square| !square.solid) && !is_reached(cell);
        // A wall is promising if a piece could go straight through it to somewhere new.
        let leads_on = |cell, depth: usize| {
            let beyond = |&side: &Value| board.displace(cell, side * depth as Value);
            sides.iter().map(beyond).any(is_new_ground)
        };
        let thickness = |removable: &Removable| match *removable {
            Removable::Rule(_) => Some(0),
            Removable::Wall(cell) => (1..=LARGEST_SET).find(|&depth| leads_on(cell, depth)),
            Removable::Partition { cell, side } => {
                (is_new_ground(cell) || is_new_ground(board.displace(cell, side))).then_some(1)
            }
        };
        let mut found = Vec::from_iter(found);
        found.sort_by_cached_key(|removable| thickness(removable).unwrap_or(usize::MAX));
        found
    }

    fn wall_at(&self, board: &Board, cell: Value) -> Option<Removable> {
        if cell == NONE || self.floor.is_none() {
            return None;
        }
        let tile = &self.instance.rules.tiles[board.square(cell)?.tile];
        tile.solid.then_some(Removable::Wall(cell))
    }

    /// The level without some removables. An error says that it cannot then be set up.
    pub fn without(&self, set: &[Removable]) -> Result<Instance, Diagnostic> {
        let mut rules = Arc::clone(&self.instance.rules);
        // The author's advice is for the rules and the levels as they are.
        Arc::make_mut(&mut rules).advice = Default::default();
        let mut level = self.instance.level.clone();
        for &removable in set {
            match removable {
                Removable::Rule(span) => drop_rule(Arc::make_mut(&mut rules), span),
                Removable::Wall(cell) => self.open(Arc::make_mut(&mut level.board), cell),
                Removable::Partition { .. } => {
                    let original = self.instance.board();
                    let walls = &mut Arc::make_mut(&mut level.board).walls;
                    walls.retain(|wall| partition(original, wall) != Some(removable));
                }
            }
        }
        Instance::new(rules, level)
    }

    fn open(&self, board: &mut Board, cell: Value) {
        let (Some(tile), Some(index)) = (self.floor, board.index(cell)) else {
            return;
        };
        let square = Square {
            tile,
            symbol: self.instance.rules.tiles[tile].symbol,
            solid: false,
        };
        let known = board.legend.iter().position(|&entry| entry == square);
        let entry = known.map_or_else(|| board.introduce(square), |entry| entry as u32);
        board.set(index, entry);
        board.forget_lists();
    }
}

/// The removable that one side of a wall belongs to, unless the wall lies on the edge of the grid.
fn partition(board: &Board, wall: &Wall) -> Option<Removable> {
    let beyond = board.displace(wall.cell, wall.side);
    board.square(beyond)?;
    let (cell, side) = (wall.cell, wall.side).min((beyond, -wall.side));
    Some(Removable::Partition { cell, side })
}

/// The commonest tile that is not solid, of those that mean nothing to the rules if there are any.
fn plainest_tile(instance: &Instance) -> Option<usize> {
    let (rules, board) = (&instance.rules, instance.board());
    let mut counts = vec![0_usize; board.legend.len()];
    for index in 0..board.volume() {
        counts[board.entry_at(index) as usize] += 1;
    }
    let rank = |&id: &usize| {
        let tile = &rules.tiles[id];
        let is_named = rules.dynamics.tiles.contains(&id) || rules.goal_needs.tiles.contains(&id);
        let is_special =
            is_named || tile.has_hook() || tile.quota.is_some() || !tile.phases.is_empty();
        let entries = board.legend.iter().zip(&counts);
        let of_tile = entries.filter(|(square, _)| square.tile == id);
        let count: usize = of_tile.map(|(_, count)| count).sum();
        (is_special, Reverse(count))
    };
    let open = (0..rules.tiles.len()).filter(|&id| !rules.tiles[id].solid);
    open.min_by_key(rank)
}

/// Makes the part at `dropped` refuse nothing.
fn drop_rule(rules: &mut Rules, dropped: Span) {
    each_part(rules, &mut |part, joint, span| {
        if span == dropped {
            part.op = Op::Literal(Value::from(joint == Joint::And));
        }
    });
}

/// Is shown a part of a condition, what joins it to the others, and the span of its refusals.
type PartVisitor<'v> = &'v mut dyn FnMut(&mut Expr, Joint, Span);

/// Visits each part of each guard, `require` and `never` that the author wrote.
fn each_part(rules: &mut Rules, visit: PartVisitor) {
    for rule in &mut rules.moves {
        // The checker adds a part for each parameter that runs through a tile which changes.
        let domains: Vec<Span> = rule
            .parameters
            .iter()
            .map(|parameter| parameter.domain.span)
            .collect();
        let mut unless_added = |part: &mut Expr, joint, span| {
            if !domains.contains(&span) {
                visit(part, joint, span);
            }
        };
        if let Some(guard) = &mut rule.guard {
            in_condition(guard, Joint::And, guard.span, &mut unless_added);
        }
        in_block(&mut rule.body, visit);
    }
    for condition in &mut rules.never {
        in_condition(condition, Joint::Or, condition.span, visit);
    }
    let hooks = (rules.tiles.iter_mut()).flat_map(|tile| [&mut tile.enter, &mut tile.leave]);
    let hooks = hooks.flatten().map(|hook| &mut hook.body);
    let actions = rules.actions.iter_mut().map(|action| &mut action.body);
    for block in hooks.chain(actions).chain(&mut rules.after) {
        in_block(block, visit);
    }
}

fn in_condition(condition: &mut Expr, joint: Joint, whole: Span, visit: PartVisitor) {
    let is_joined = condition.sides(joint).is_some();
    match &mut condition.op {
        Op::And(sides) | Op::Or(sides) if is_joined => {
            for side in sides.iter_mut() {
                in_condition(side, joint, side.span, visit);
            }
        }
        _ => visit(condition, joint, whole),
    }
}

fn in_block(block: &mut Block, visit: PartVisitor) {
    for statement in block {
        match &mut statement.effect {
            // One that the checker made has no `require` before its condition. It keeps the state
            // sound, as by keeping pieces off solid tiles, and is no rule of the puzzle.
            Effect::Require(condition) if condition.span.start() > statement.span.start() => {
                in_condition(condition, Joint::And, statement.span, visit);
            }
            Effect::If(arms, otherwise) => {
                for (_, body) in arms {
                    in_block(body, visit);
                }
                in_block(otherwise, visit);
            }
            Effect::Try(body, otherwise) => {
                in_block(body, visit);
                in_block(otherwise, visit);
            }
            Effect::For(_, body)
            | Effect::While(_, body)
            | Effect::Repeat(_, body)
            | Effect::Settle(body)
            | Effect::Together { body, .. } => in_block(body, visit),
            _ => {}
        }
    }
}
