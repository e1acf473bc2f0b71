//! Which operators breadth-first search need try after which.
//!
//! Say that `b` follows `a`, comes before it in order, and could change places with it. Then `b`
//! and `a` is as short a way to the same state, and an earlier one. Breadth-first search reaches
//! each state by its earliest shortest way, so `b` after `a` never finds anything new.
//!
//! Nor does it if `b` takes `a` back, or if one operator does what the two do, as when a car slides twice.
//! Their result is then no further from the start than that of `a`, so it has been reached already.

use super::{LANES, Lanes};
use crate::bits::set_bits;
use crate::task::{Literal, Operator, Task, fixed};

/// With more operators or keys than these, the table would take too long to fill.
const MOST_OPERATORS: usize = 2048;
const MOST_KEYS: usize = 4096;
/// The most operators that are looked at as the second of two, and as one that does the work of both.
const MOST_TRIED: usize = 16;

/// A set of the generator's positions for each hint. Hint 0 has them all; the hint after an operator is
/// its position plus 1.
pub(crate) struct MovePruning {
    sets: Vec<Lanes>,
    /// How many runs of positions each set has.
    runs: usize,
}

/// The operators that test and write one key, in one run of positions.
#[derive(Clone, Copy, Default)]
struct Users {
    need: Lanes,
    shun: Lanes,
    write: Lanes,
}

/// What the operators do with each **key**, which is a variable with one code, or with any.
struct Uses<'a> {
    task: &'a Task,
    /// The operator in each position.
    members: &'a [u32],
    /// For each variable, its key for any code. Those for single codes follow.
    firsts: Vec<usize>,
    /// For each run of positions, and each key.
    users: Vec<Vec<Users>>,
    /// For each position, `key_words` words: the keys of the codes in which its operator does not apply.
    ruled_out: Vec<u64>,
    key_words: usize,
    /// For each position: the key that its operator needs of the first variable that it writes, if any.
    sources: Vec<Option<usize>>,
}

#[inline(always)]
fn add_all(set: &mut Lanes, others: &Lanes) {
    *set = std::array::from_fn(|lane| set[lane] | others[lane]);
}

impl<'a> Uses<'a> {
    /// Nothing if the task is too large.
    fn new(task: &'a Task, members: &'a [u32]) -> Option<Self> {
        let mut firsts = vec![0];
        for variable in &task.layout.variables {
            firsts.push(firsts[firsts.len() - 1] + 1 + variable.domain.size() as usize);
        }
        let keys = firsts[firsts.len() - 1];
        (members.len() <= MOST_OPERATORS && keys <= MOST_KEYS).then_some(())?;
        let mut uses = Self {
            task,
            members,
            firsts,
            users: Vec::new(),
            ruled_out: vec![0; members.len() * keys.div_ceil(64)],
            key_words: keys.div_ceil(64),
            sources: vec![None; members.len()],
        };
        for first in (0..members.len()).step_by(64 * LANES) {
            let mut users = vec![Users::default(); keys];
            (first..members.len().min(first + 64 * LANES))
                .for_each(|position| uses.note(position, &mut users));
            for ends in uses.firsts.windows(2) {
                for key in ends[0] + 1..ends[1] {
                    let (one, any) = (users[key], &mut users[ends[0]]);
                    add_all(&mut any.need, &one.need);
                    add_all(&mut any.shun, &one.shun);
                    add_all(&mut any.write, &one.write);
                }
            }
            uses.users.push(users);
        }
        Some(uses)
    }

    fn note(&mut self, position: usize, users: &mut [Users]) {
        let (task, operator, firsts) = (self.task, self.operator(position), &self.firsts[..]);
        let (lane, bit) = (position / 64 % LANES, 1 << (position % 64));
        let ruled_out = &mut self.ruled_out[position * self.key_words..][..self.key_words];
        let mut rule_out = |key: usize| ruled_out[key / 64] |= 1 << (key % 64);
        let written = task.effects(operator).first().map(|effect| effect.variable);
        for literal in task.conditions(operator) {
            let first = firsts[literal.variable as usize] + 1;
            let key = first + literal.code as usize;
            if !literal.equal {
                users[key].shun[lane] |= bit;
                rule_out(key);
                continue;
            } else if written == Some(literal.variable) {
                self.sources[position] = Some(key);
            }
            users[key].need[lane] |= bit;
            (first..key)
                .chain(key + 1..firsts[literal.variable as usize + 1])
                .for_each(&mut rule_out);
        }
        for effect in task.effects(operator) {
            users[self.key(effect)].write[lane] |= bit;
        }
    }

    #[inline(always)]
    fn operator(&self, position: usize) -> &'a Operator {
        &self.task.operators[self.members[position] as usize]
    }

    #[inline(always)]
    fn any(&self, variable: u32) -> usize {
        self.firsts[variable as usize]
    }

    #[inline(always)]
    fn key(&self, literal: &Literal) -> usize {
        self.any(literal.variable) + 1 + literal.code as usize
    }

    /// Adds to `set` the operators of one run that could not change places with this one.
    fn add_dependants(&self, operator: &Operator, users: &[Users], mut set: Lanes) -> Lanes {
        let conditions = self.task.conditions(operator);
        // Those that would undo its conditions, if they came first.
        for literal in conditions {
            let key = if literal.equal {
                self.any(literal.variable)
            } else {
                self.key(literal)
            };
            add_all(&mut set, &users[key].write);
        }
        // Those that write what it writes, or may have had to wait for it.
        for effect in self.task.effects(operator) {
            let any = self.any(effect.variable);
            let before = fixed(conditions, effect.variable)
                .map_or(any, |code| self.key(&Literal { code, ..*effect }));
            add_all(&mut set, &users[any].write);
            add_all(&mut set, &users[any].need);
            add_all(&mut set, &users[before].shun);
        }
        set
    }

    /// Offers `takes` the first few operators that need one key and write another. Says whether it took one.
    #[inline(always)]
    fn any_between(&self, [from, to]: [usize; 2], mut takes: impl FnMut(usize) -> bool) -> bool {
        let mut tried = 0;
        for (run, users) in self.users.iter().enumerate() {
            let (need, write) = (&users[from].need, &users[to].write);
            for lane in 0..LANES {
                for bit in set_bits(need[lane] & write[lane]) {
                    tried += 1;
                    if tried > MOST_TRIED || takes((run * LANES + lane) * 64 + bit) {
                        return tried <= MOST_TRIED;
                    }
                }
            }
        }
        false
    }

    /// Takes out of `row` some operators that write the same variables as the one in position `first`, and
    /// with it lead no further than one operator would. `written` is working memory, for a set of keys.
    fn remove_detours(&self, first: usize, row: &mut [Lanes], written: &mut [u64]) {
        let (task, operator) = (self.task, self.operator(first));
        let (effects, Some(source)) = (task.effects(operator), self.sources[first]) else {
            return;
        };
        written.fill(0);
        for effect in effects {
            let keys = self.any(effect.variable)..self.any(effect.variable + 1);
            keys.for_each(|key| written[key / 64] |= 1 << (key % 64));
        }
        let ruled_out =
            |position: usize, word: usize| self.ruled_out[position * self.key_words + word];
        let is_detour = |second: usize| {
            let results = task.effects(self.operator(second));
            let is_alike = results.len() == effects.len()
                && results
                    .iter()
                    .zip(effects)
                    .all(|(a, b)| a.variable == b.variable);
            let restores = |result| task.conditions(operator).contains(result);
            // It must apply wherever the first does, and the second then does.
            let does_both = |single: usize| {
                let is_implied = |(word, written): (usize, &u64)| {
                    let by_either = ruled_out(first, word) | ruled_out(second, word) & !written;
                    ruled_out(single, word) & !by_either == 0
                };
                written.iter().enumerate().all(is_implied)
                    && task.effects(self.operator(single)) == results
            };
            let target = self.key(&results[0]);
            is_alike
                && (target == source && results[1..].iter().all(restores)
                    || self.any_between([source, target], does_both))
        };
        self.any_between(
            [self.key(&effects[0]), self.any(effects[0].variable)],
            |second| {
                row.as_flattened_mut()[second / 64] &=
                    !(u64::from(is_detour(second)) << (second % 64));
                false
            },
        );
    }
}

impl MovePruning {
    /// `members` gives the operator in each position, and `positions` the reverse. Nothing if it would not
    /// pay, or if a state on the other way might be in error or be sorted.
    pub fn new(task: &Task, members: &[u32], positions: &[u32]) -> Option<Self> {
        if task.pivot.is_some() || task.may_fault || !task.groups.is_empty() {
            return None;
        }
        let uses = Uses::new(task, members)?;
        let runs = uses.users.len();
        let mut sets = vec![[u64::MAX; LANES]; (members.len() + 1) * runs];
        let (mut later, mut written) = (vec![[u64::MAX; LANES]; runs], vec![0; uses.key_words]);
        for (operator, &position) in task.operators.iter().zip(positions) {
            let position = position as usize;
            let row = &mut sets[(position + 1) * runs..][..runs];
            for ((set, users), later) in row.iter_mut().zip(&uses.users).zip(&later) {
                *set = uses.add_dependants(operator, users, *later);
            }
            uses.remove_detours(position, row, &mut written);
            later.as_flattened_mut()[position / 64] &= !(1 << (position % 64));
        }
        Some(Self { sets, runs })
    }

    /// The positions that are worth trying after `hint`.
    #[inline(always)]
    pub fn after(&self, hint: u32) -> &[Lanes] {
        let first = hint as usize * self.runs;
        &self.sets[first..first + self.runs]
    }

    /// The same for some hints: `sets` gets the first run of each, then the second, and so on.
    #[inline(always)]
    pub fn after_each(&self, hints: &[u32], sets: &mut [Lanes]) {
        for (run, sets) in sets.chunks_mut(hints.len()).enumerate() {
            for (set, &hint) in sets.iter_mut().zip(hints) {
                *set = self.sets[hint as usize * self.runs + run];
            }
        }
    }
}
