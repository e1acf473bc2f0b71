//! Numbers the variables and their values, and turns the facts of each run into literals.

use super::executor::CENTRE;
use super::questions::Fact;
use super::{Failure, Mode, Run, moves_ignore_order, piece_argument, reached::Reached};
use super::{Literal, Operator, Task, fixed, normalise};
use crate::model::rules::{NONE, Value, coordinates, point};
use crate::model::state::{Layout, Source};
use crate::reference::{Domain, Instance};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;

pub(super) struct Assembler<'a> {
    instance: &'a Instance,
    reached: &'a Reached,
    layout: &'a Layout,
    /// The variable of each slot that is not in a bitset, and of each cell of each bitset.
    slots: Vec<usize>,
    cells: FxHashMap<(usize, Value), usize>,
    sensors: Vec<Value>,
    /// For a kind that is no bitset, and a cell: the literals that keep all its pieces off that.
    vacancies: RefCell<FxHashMap<(usize, Value), Vec<Literal>>>,
}

impl<'a> Assembler<'a> {
    pub fn over(
        instance: &'a Instance,
        reached: &'a Reached,
        layout: &'a Layout,
        sensors: Vec<Value>,
    ) -> Self {
        let (mut slots, mut cells) = (vec![usize::MAX; instance.start.len()], FxHashMap::default());
        for (index, variable) in layout.variables.iter().enumerate() {
            match variable.source {
                Source::Slot(slot) => slots[slot] = index,
                Source::Occupancy(kind, cell) => _ = cells.insert((kind, cell), index),
                Source::Anchor(_) => {}
            }
        }
        Self {
            instance,
            reached,
            layout,
            slots,
            cells,
            sensors,
            vacancies: RefCell::default(),
        }
    }

    pub fn task(
        instance: &Instance,
        reached: &Reached,
        runs: Vec<Run>,
        facts: Vec<Fact>,
        budget: usize,
    ) -> Result<Task, Failure> {
        let sensors = if reached.mode == Mode::Local {
            sensors(&facts)
        } else {
            Vec::new()
        };
        let layout = layout(instance, reached, &sensors);
        if layout.bits > crate::limits::STATE_BITS {
            return Err(Failure::Unsupported(instance.rules.span));
        }
        let assembler = Assembler::over(instance, reached, &layout, sensors);
        let mut operators = Vec::with_capacity(runs.len());
        // A fact that a cell is vacant makes several literals.
        let room = facts.len() + (2 * facts.len()).min(1 << 14);
        let (mut literals, mut effects) = (Vec::with_capacity(room), Vec::new());
        let mut later = &facts[..];
        for run in runs {
            let facts;
            (facts, later) = later.split_at(run.facts as usize);
            operators.extend(assembler.operator(&run, facts, &mut literals, &mut effects));
            if literals.len() + operators.len() * layout.words() > budget.saturating_mul(16) {
                let cause = instance.action(run.action as usize).0.span;
                return Err(Failure::TooLarge {
                    cause,
                    least: 2 * budget as u64,
                });
            }
        }
        drop(facts);
        let variables = |member: &Vec<usize>| {
            member
                .iter()
                .map(|&slot| assembler.slots[slot] as u32)
                .collect()
        };
        let sorted = instance.groups.iter().filter(|group| {
            reached.mode != Mode::Labelled && assembler.bitset_kind(group[0][0]).is_none()
        });
        let groups = sorted
            .map(|group| group.iter().map(variables).collect())
            .collect();
        let is_solid = |slot: usize| {
            instance
                .pieces
                .get(slot)
                .is_some_and(|piece| instance.rules.kinds[piece.kind].solid)
        };
        let exclusive = layout
            .variables
            .iter()
            .map(|variable| matches!(variable.source, Source::Slot(slot) if is_solid(slot)))
            .collect();
        // Declared order; and within an action, an order that does not depend on where play starts.
        let ranks = assembler.ranks();
        let conditions = |operator: &Operator| {
            &literals[operator.conditions.start as usize..operator.conditions.end as usize]
        };
        // The first condition settles nearly every tie, and saves looking at the others.
        let key = |operator: &Operator| {
            let first = conditions(operator).first();
            let first = first.map_or((0, 0), |first| (first.variable, first.code));
            let (action, subject) = (operator.action, operator.subject);
            (ranks[action as usize] as u32, subject, action, first)
        };
        operators.sort_by_cached_key(key);
        for tied in operators.chunk_by_mut(|a, b| a.action == b.action && key(a) == key(b)) {
            tied.sort_by_key(|operator| conditions(operator));
        }
        let sensors = assembler.sensors;
        let may_fault = operators.iter().any(|operator| operator.is_faulty);
        // The order can also decide whether an error is met.
        let order_is_free =
            moves_ignore_order(instance) && !instance.rules.goal_needs.ordered && !may_fault;
        let task = Task {
            layout,
            operators,
            literals,
            groups,
            order_is_free,
            exclusive,
            sensors,
            pivot: None,
            may_fault,
        };
        Ok(Task {
            pivot: task.find_pivot(),
            ..task
        })
    }

    fn bitset_kind(&self, slot: usize) -> Option<usize> {
        self.instance
            .pieces
            .get(slot)
            .map(|piece| piece.kind)
            .filter(|&kind| self.reached.bitsets[kind])
    }

    /// The place and the value of an action's parameter that is a piece known only by its cell.
    fn nameless_piece(&self, action: usize) -> Option<(usize, usize)> {
        let (place, piece) = piece_argument(self.instance, action)?;
        (self.reached.mode == Mode::Labelled || self.bitset_kind(piece).is_some())
            .then_some((place, piece))
    }

    /// For each action, the first that differs from it only from its bitset parameter on. The
    /// reference takes a bitset in the order of its cells, so those sort by cell next.
    fn ranks(&self) -> Vec<usize> {
        let mut ranks: Vec<usize> = Vec::new();
        let beginning = |action: usize| {
            let (place, piece) = self.nameless_piece(action)?;
            Some((
                self.instance.actions[action].rule,
                &self.instance.action(action).1[..place],
                self.bitset_kind(piece)?,
            ))
        };
        for action in 0..self.instance.actions.len() {
            let follows = action > 0
                && beginning(action).is_some_and(|start| Some(start) == beginning(action - 1));
            ranks.push(if follows { ranks[action - 1] } else { action });
        }
        ranks
    }

    /// `effects` is working memory.
    fn operator(
        &self,
        run: &Run,
        facts: &[Fact],
        literals: &mut Vec<Literal>,
        effects: &mut Vec<Literal>,
    ) -> Option<Operator> {
        let first = literals.len();
        if !self.push_conditions(facts, literals) {
            literals.truncate(first);
            return None;
        }
        let (middle, mut drift) = (literals.len(), 0);
        let began_at = |piece: usize| {
            facts.iter().find_map(|fact| {
                if let Fact::Is(slot, cell) = *fact {
                    (slot == piece).then_some(cell)
                } else {
                    None
                }
            })
        };
        effects.clear();
        for fact in facts {
            let &Fact::Becomes(slot, value) = fact else {
                continue;
            };
            if let Some(kind) = self.bitset_kind(slot) {
                let bit = |cell: Option<Value>, code| {
                    Some(Literal::is(*self.cells.get(&(kind, cell?))?, code))
                };
                effects.extend(
                    bit(began_at(slot), 0)
                        .into_iter()
                        .chain(bit(Some(value), 1)),
                );
            } else if self.slots[slot] == usize::MAX {
                drift = value - CENTRE;
            } else {
                effects.extend(self.literal(slot, value, true));
            }
        }
        // Where one member of a bitset leaves a cell and another enters it, the cell stays full.
        effects.sort_by_key(|effect| (effect.variable, std::cmp::Reverse(effect.code)));
        effects.dedup_by_key(|effect| effect.variable);
        effects.retain(|effect| {
            self.size(effect.variable) > 1
                && fixed(&literals[first..middle], effect.variable) != Some(effect.code)
        });
        if effects.is_empty() && drift == 0 && !run.is_faulty {
            literals.truncate(first);
            return None;
        }
        literals.append(effects);
        Some(Operator {
            conditions: first as u32..middle as u32,
            effects: middle as u32..literals.len() as u32,
            cost: run.cost,
            action: run.action,
            subject: self
                .nameless_piece(run.action as usize)
                .and_then(|(_, piece)| began_at(piece))
                .unwrap_or(NONE),
            drift,
            is_faulty: run.is_faulty,
        })
    }

    fn size(&self, variable: u32) -> u64 {
        self.layout
            .variables
            .get(variable as usize)
            .map_or(u64::MAX, |variable| variable.domain.size())
    }

    /// Nothing if the slot never has that value.
    fn literal(&self, slot: usize, value: Value, equal: bool) -> Option<Literal> {
        let variable = self.slots[slot];
        Some(Literal {
            equal,
            ..Literal::is(
                variable,
                self.layout.variables[variable].domain.code(value)?,
            )
        })
    }

    fn push_vacancy(&self, kind: usize, cell: Value, literals: &mut Vec<Literal>) {
        let mut vacancies = self.vacancies.borrow_mut();
        literals.extend_from_slice(vacancies.entry((kind, cell)).or_insert_with(|| {
            let covers = self.reached.covers(kind, cell).iter();
            let off = covers.filter_map(|&(piece, at)| self.literal(piece, at, false));
            // Sorted once here, they need little sorting in each operator.
            let mut off: Vec<Literal> = off.collect();
            off.sort_unstable();
            off
        }));
    }

    /// Whether the facts look only at cells that the task has sensors for.
    pub fn can_express(&self, facts: &[Fact]) -> bool {
        facts
            .iter()
            .all(|fact| !matches!(fact, Fact::Entry(offset, _) if !self.sensors.contains(offset)))
    }

    /// What the facts say of the state before, unless no state is like that.
    pub fn conditions(&self, facts: &[Fact]) -> Option<Vec<Literal>> {
        let mut literals = Vec::new();
        self.push_conditions(facts, &mut literals)
            .then_some(literals)
    }

    fn push_conditions(&self, facts: &[Fact], literals: &mut Vec<Literal>) -> bool {
        let first = literals.len();
        let bit = |kind, cell, code| {
            self.cells
                .get(&(kind, cell))
                .map(|&variable| Literal::is(variable, code))
        };
        for fact in facts {
            match *fact {
                Fact::Is(slot, value) => match self.bitset_kind(slot) {
                    Some(kind) => literals.extend(bit(kind, value, 1)),
                    None => literals.extend(self.literal(slot, value, true)),
                },
                Fact::IsNot(slot, value) => literals.extend(self.literal(slot, value, false)),
                Fact::Vacant(kind, cell) if self.reached.bitsets[kind] => {
                    literals.extend(bit(kind, cell, 0))
                }
                // A piece whose cell was learned later was checked against this then, so for it
                // these literals hold too.
                Fact::Vacant(kind, cell) => self.push_vacancy(kind, cell, literals),
                Fact::Entry(offset, entry) => {
                    let sensor = self.sensors.iter().position(|&sensor| sensor == offset);
                    literals.extend(sensor.map(|sensor| {
                        Literal::is(self.layout.variables.len() + sensor, entry.into())
                    }));
                }
                Fact::Becomes(..) => {}
            }
        }
        self.simplify(literals, first)
    }

    /// Leaves each variable, from `first` on, with one equality or with the inequalities that
    /// matter. Says whether the literals can all hold.
    fn simplify(&self, literals: &mut Vec<Literal>, first: usize) -> bool {
        if !normalise(literals, first) {
            return false;
        }
        let (mut kept, mut next) = (first, first);
        while let Some(&head) = literals.get(next) {
            let same = literals[next..]
                .iter()
                .take_while(|literal| literal.variable == head.variable);
            let (count, size) = (same.count(), self.size(head.variable));
            let run = next..next + count;
            next = run.end;
            match if head.equal { 1 } else { size - count as u64 } {
                0 => return false,
                _ if size == 1 => {}
                1 if !head.equal => {
                    let shunned = (0..)
                        .zip(&literals[run])
                        .take_while(|(code, literal)| literal.code == *code);
                    literals[kept] = Literal::is(head.variable as usize, shunned.count() as u64);
                    kept += 1;
                }
                _ => {
                    if kept < run.start {
                        literals.copy_within(run, kept);
                    }
                    kept += count;
                }
            }
        }
        literals.truncate(kept);
        true
    }
}

/// The offsets that a local task looks at or goes to. The piece's own cell is always one.
fn sensors(facts: &[Fact]) -> Vec<Value> {
    let offsets = facts.iter().filter_map(|fact| {
        if let Fact::Entry(offset, _) = fact {
            Some(*offset)
        } else {
            None
        }
    });
    let mut sensors: Vec<Value> = offsets.chain([0]).collect();
    sensors.sort_unstable();
    sensors.dedup();
    sensors
}

/// Gives each variable just the values that were reached, in order, so that codes compare as values do.
fn layout(instance: &Instance, reached: &Reached, sensors: &[Value]) -> Layout {
    let bit = Arc::new(Domain::Range(0, 2));
    let mut parts: Vec<(Source, Arc<Domain>)> = Vec::new();
    for slot in 0..instance.start.len() {
        let mut values = reached.values(slot).to_vec();
        values.sort_unstable();
        match instance.pieces.get(slot).map(|piece| piece.kind) {
            Some(_) if reached.mode == Mode::Local => {
                let margin = [0, 1, 2].map(|axis| {
                    sensors
                        .iter()
                        .map(|&offset| coordinates(offset)[axis].abs())
                        .max()
                        .unwrap_or(0)
                });
                let board = instance.board().padded(margin.map(|cells| cells as usize));
                parts.push((
                    Source::Anchor(point(margin[0], margin[1], margin[2])),
                    Arc::new(Domain::Places(Arc::new(board))),
                ));
            }
            Some(kind) if reached.bitsets[kind] => {
                let cells = values
                    .into_iter()
                    .filter(|_| slot == instance.kinds[kind].start);
                parts.extend(cells.map(|cell| (Source::Occupancy(kind, cell), Arc::clone(&bit))));
            }
            _ => parts.push((Source::Slot(slot), Arc::new(Domain::list(values)))),
        }
    }
    Layout::new(parts)
}
