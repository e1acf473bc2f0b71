//! The facts of a state that novelty is judged by.

use crate::model::rules::{NONE, Value};
use crate::model::state::{Field, Layout, Source};
use crate::reference::Instance;
use rustc_hash::FxHashMap;

/// Facts beyond this many share numbers with others, which only makes them seem less novel.
const MOST_ATOMS: u32 = 1 << 12;
/// A variable with more values has no table of its atoms.
const MOST_TABLED: u64 = 1 << 12;
/// In such a table: an atom that has no number yet, and a value that is no atom.
const UNSEEN: u32 = u32::MAX;
const NO_ATOM: u32 = u32::MAX - 1;

/// What a fact is about. Like pieces are one subject, so that the fact is "such a piece is on this
/// cell", whichever slot sorting has put it in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Variable(usize),
    Piece { kind: usize, symbol: Value },
}

pub(super) struct Atoms {
    /// Each variable that counts, its subject, and the atom of each of its codes.
    variables: Vec<(usize, Subject, Vec<u32>)>,
    /// For each word of a state, the bits that say where like pieces are. The atom of each is its place.
    occupancy: Vec<u64>,
    /// Other atoms are numbered as they are first seen.
    numbers: FxHashMap<(Subject, Value), u32>,
}

impl Atoms {
    /// The place of a `walker` is left out: only the region that it can walk in matters.
    pub fn new(instance: &Instance, layout: &Layout, walker: Option<u32>) -> Self {
        let (mut variables, mut occupancy) = (Vec::new(), Vec::new());
        for (index, variable) in layout.variables.iter().enumerate() {
            let size = variable.domain.size();
            let mut table = vec![
                UNSEEN;
                if size <= MOST_TABLED {
                    size as usize
                } else {
                    0
                }
            ];
            let mut leave_out = |value| {
                let code = variable
                    .domain
                    .code(value)
                    .and_then(|code| table.get_mut(code as usize));
                code.into_iter().for_each(|atom| *atom = NO_ATOM);
            };
            let subject = match variable.source {
                Source::Slot(slot) if let Some(piece) = instance.pieces.get(slot) => {
                    leave_out(NONE);
                    Subject::Piece {
                        kind: piece.kind,
                        symbol: piece.symbol,
                    }
                }
                Source::Occupancy(..) => {
                    let Field { word, shift, mask } = variable.field;
                    occupancy.resize(occupancy.len().max(usize::from(word) + 1), 0);
                    occupancy[usize::from(word)] |= mask << shift;
                    continue;
                }
                _ => Subject::Variable(index),
            };
            if size > 1 && walker != Some(index as u32) {
                variables.push((index, subject, table));
            }
        }
        Self {
            variables,
            occupancy,
            numbers: FxHashMap::default(),
        }
    }

    /// The variables that are looked at one by one.
    pub fn variables(&self) -> usize {
        self.variables.len()
    }

    pub fn of_state(&mut self, layout: &Layout, state: &[u64], atoms: &mut Vec<u64>) {
        atoms.clear();
        atoms.extend(
            state
                .iter()
                .zip(&self.occupancy)
                .map(|(word, mask)| word & mask),
        );
        for (index, subject, table) in &mut self.variables {
            let variable = &layout.variables[*index];
            let code = variable.field.read(state);
            let mut untabled = UNSEEN;
            let atom = table.get_mut(code as usize).unwrap_or(&mut untabled);
            if *atom == UNSEEN {
                let (fact, next) = (
                    (*subject, variable.domain.value(code)),
                    (64 * self.occupancy.len() + self.numbers.len()) as u32,
                );
                *atom = match self.numbers.get(&fact) {
                    Some(&number) => number,
                    None if next < MOST_ATOMS => *self.numbers.entry(fact).or_insert(next),
                    None => {
                        (code as u32)
                            .wrapping_mul(31)
                            .wrapping_add(*index as u32 * 577)
                            % MOST_ATOMS
                    }
                };
            }
            if *atom != NO_ATOM {
                let word = *atom as usize / 64;
                if atoms.len() <= word {
                    atoms.resize(word + 1, 0);
                }
                atoms[word] |= 1 << (*atom % 64);
            }
        }
    }
}
