//! Coordinates: parts of a state that the moves change without regard to the rest.
//!
//! The facts that the moves can turn a fact into are its **orbit**. A state's facts in one orbit
//! say, for example, where one corner of a cube is. Each way that they can be is numbered, and
//! small coordinates are then joined into larger ones.

use crate::ir::abstraction::Permutations;
use crate::search::{Progress, Stop, Watch};
use rustc_hash::FxHashMap;

/// The most values of a coordinate. One more marks a pair that is not reached.
const MOST_VALUES: usize = u16::MAX as usize;
const NO_VALUE: u16 = u16::MAX;
const VALUES_PER_CHECK: usize = 1 << 10;

pub(super) struct Coordinate {
    numbering: Numbering,
    /// For each value in turn, what each move makes of it.
    pub next: Vec<u16>,
    /// For each value, a bit for each goal that it may be part of. Goals take the bits in rotation.
    pub goals: Vec<u64>,
}

/// How a state's value is found.
enum Numbering {
    Orbit {
        has_fact: Vec<bool>,
        values: FxHashMap<Vec<u16>, u16>,
    },
    Pair {
        parts: Box<[Numbering; 2]>,
        columns: usize,
        values: Vec<u16>,
    },
}

/// The coordinates of the states that can follow `start`, and whether no orbit was too large for one.
pub(super) fn all(
    rules: &Permutations,
    start: &[u16],
    watch: &mut dyn Watch,
) -> Result<(Vec<Coordinate>, bool), Stop> {
    let (mut coordinates, mut is_whole) = (Vec::<Coordinate>::new(), true);
    let mut is_seen = vec![false; rules.facts.len()];
    for fact in 0..rules.facts.len() {
        if is_seen[fact] {
            continue;
        }
        let has_fact = orbit(rules, fact);
        is_seen
            .iter_mut()
            .zip(&has_fact)
            .for_each(|(is_seen, has)| *is_seen |= has);
        let Some(next) = Coordinate::of_orbit(rules, has_fact, start, watch)? else {
            is_whole = false;
            continue;
        };
        let joined = match coordinates.pop_if(|last| last.size() * next.size() <= MOST_VALUES) {
            Some(last) => last.join(next),
            None => next,
        };
        coordinates.push(joined);
    }
    Ok((coordinates, is_whole))
}

fn orbit(rules: &Permutations, fact: usize) -> Vec<bool> {
    let (mut has_fact, mut pending) = (vec![false; rules.facts.len()], vec![fact]);
    while let Some(fact) = pending.pop() {
        if !std::mem::replace(&mut has_fact[fact], true) {
            pending.extend(
                rules
                    .moves
                    .iter()
                    .map(|turn| usize::from(turn.images[fact])),
            );
        }
    }
    has_fact
}

fn within(has_fact: &[bool], state: &[u16]) -> Vec<u16> {
    let facts = state.iter().copied();
    facts.filter(|&fact| has_fact[usize::from(fact)]).collect()
}

impl Coordinate {
    /// The start has the value 0. Nothing if there are too many values.
    fn of_orbit(
        rules: &Permutations,
        has_fact: Vec<bool>,
        start: &[u16],
        watch: &mut dyn Watch,
    ) -> Result<Option<Self>, Stop> {
        let mut found = vec![within(&has_fact, start)];
        let mut values = FxHashMap::from_iter([(found[0].clone(), 0)]);
        let (mut next, mut value) = (Vec::new(), 0);
        while value < found.len() {
            if value % VALUES_PER_CHECK == 0 {
                watch.check(&Progress::default())?;
            }
            for permutation in &rules.moves {
                let image = permutation.apply(&found[value]);
                next.push(*values.entry(image).or_insert_with_key(|image| {
                    found.push(image.clone());
                    (found.len() - 1) as u16
                }));
            }
            if found.len() > MOST_VALUES {
                return Ok(None);
            }
            value += 1;
        }
        let mut goals = vec![0; found.len()];
        for (index, goal) in rules.goals.iter().enumerate() {
            // A slot that can meet the goal with no fact outside the orbit must have one inside.
            let mut is_needed = vec![true; goal.len()];
            for (fact, &(slot, _)) in (0..).zip(&rules.facts) {
                is_needed[slot] &= has_fact[usize::from(fact)] || !rules.allows(goal, fact);
            }
            let needed = is_needed.iter().filter(|&&is| is).count();
            let meets_need = |&&fact: &&u16| is_needed[rules.facts[usize::from(fact)].0];
            for (bits, facts) in goals.iter_mut().zip(&found) {
                let fits = facts.iter().all(|&fact| rules.allows(goal, fact))
                    && facts.iter().filter(meets_need).count() == needed;
                *bits |= u64::from(fits) << (index % 64);
            }
        }
        let numbering = Numbering::Orbit { has_fact, values };
        Ok(Some(Self {
            numbering,
            next,
            goals,
        }))
    }

    /// A coordinate for the pairs of values that can follow the start.
    fn join(self, other: Self) -> Self {
        let columns = other.size();
        let mut values = vec![NO_VALUE; self.size() * columns];
        values[0] = 0;
        let (mut found, mut next, mut goals) = (vec![[0, 0]], Vec::new(), Vec::new());
        while let Some(&[a, b]) = found.get(goals.len()) {
            goals.push(self.goals[usize::from(a)] & other.goals[usize::from(b)]);
            for (&a, &b) in self.after(a).iter().zip(other.after(b)) {
                let value = &mut values[usize::from(a) * columns + usize::from(b)];
                if *value == NO_VALUE {
                    *value = found.len() as u16;
                    found.push([a, b]);
                }
                next.push(*value);
            }
        }
        let numbering = Numbering::Pair {
            parts: Box::new([self.numbering, other.numbering]),
            columns,
            values,
        };
        Self {
            numbering,
            next,
            goals,
        }
    }

    pub fn size(&self) -> usize {
        self.goals.len()
    }

    /// What each move makes of a value.
    pub fn after(&self, value: u16) -> &[u16] {
        let moves = self.next.len() / self.size();
        &self.next[usize::from(value) * moves..][..moves]
    }

    pub fn locate(&self, state: &[u16]) -> Option<u16> {
        self.numbering.locate(state)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.next[..]) + self.size() * 64
    }
}

impl Numbering {
    fn locate(&self, state: &[u16]) -> Option<u16> {
        match self {
            Self::Orbit { has_fact, values } => values.get(&within(has_fact, state)).copied(),
            Self::Pair {
                parts,
                columns,
                values,
            } => {
                let (a, b) = (parts[0].locate(state)?, parts[1].locate(state)?);
                let value = values[usize::from(a) * columns + usize::from(b)];
                (value != NO_VALUE).then_some(value)
            }
        }
    }
}
