//! Where each part of a state lies among the bits of a few words.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::reference::{Domain, Instance, State};
use crate::rules::{NONE, Value};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A state packed into `W` words: a node of the state graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed<const W: usize>(pub(crate) [u64; W]);

impl<const W: usize> Hash for Packed<W> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// A run of bits inside one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub word: u16,
    pub shift: u8,
    /// As many low bits as the field is wide.
    pub mask: u64,
}

impl Field {
    #[inline(always)]
    pub fn get<const W: usize>(self, state: &Packed<W>) -> u64 {
        state.0[usize::from(self.word) % W] >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn set<const W: usize>(self, state: &mut Packed<W>, code: u64) {
        let word = &mut state.0[usize::from(self.word) % W];
        *word = *word & !(self.mask << self.shift) | code << self.shift;
    }
}

/// Hands out fields, each in the first word that has room.
#[derive(Default)]
pub(crate) struct Allocator {
    used: Vec<u32>,
    /// Words before this one are full.
    first_open: usize,
}

impl Allocator {
    /// A field for the numbers below `size`.
    pub fn field(&mut self, size: u64) -> Field {
        if size <= 1 {
            return Field::default();
        }
        let bits = (size - 1).ilog2() + 1;
        let word = (self.first_open..self.used.len())
            .find(|&word| self.used[word] + bits <= 64)
            .unwrap_or_else(|| {
                self.used.push(0);
                self.used.len() - 1
            });
        let field = Field {
            word: word as u16,
            shift: self.used[word] as u8,
            mask: u64::MAX >> (64 - bits),
        };
        self.used[word] += bits;
        self.first_open = (self.first_open..self.used.len())
            .find(|&word| self.used[word] < 64)
            .unwrap_or(self.used.len());
        field
    }

    /// The bits up to the last one in use.
    pub fn bits(&self) -> usize {
        self.used
            .last()
            .map_or(0, |&last| (self.used.len() - 1) * 64 + last as usize)
    }
}

/// What a packed variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Source {
    Slot(usize),
    /// Whether a piece of this kind is on this cell.
    Occupancy(usize, Value),
    /// The cell of a level's one piece, on a copy of the board whose margin moves it by this much.
    Anchor(Value),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub source: Source,
    pub domain: Arc<Domain>,
    pub field: Field,
}

/// Turns the evaluator's states into packed ones, and back.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// Those of a crowd are together, in the order of their cells.
    pub variables: Vec<Variable>,
    pub bits: usize,
}

impl Layout {
    pub fn new(parts: impl IntoIterator<Item = (Source, Arc<Domain>)>) -> Self {
        let mut allocator = Allocator::default();
        let variable = |(source, domain): (Source, Arc<Domain>)| Variable {
            source,
            field: allocator.field(domain.size()),
            domain,
        };
        Self {
            variables: parts.into_iter().map(variable).collect(),
            bits: allocator.bits(),
        }
    }

    /// One variable for each slot, with room for all that the slot could hold.
    pub fn of_slots(instance: &Instance) -> Self {
        Self::new(
            instance
                .domains
                .iter()
                .enumerate()
                .map(|(slot, domain)| (Source::Slot(slot), Arc::clone(domain))),
        )
    }

    /// How many variables have more than one code.
    pub fn varying(&self) -> usize {
        self.variables
            .iter()
            .filter(|variable| variable.domain.size() > 1)
            .count()
    }

    /// The words that a state needs.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(64).max(1)
    }

    /// Packs a state whose values are all in the variables' domains.
    pub fn pack<const W: usize>(&self, instance: &Instance, state: &[Value]) -> Packed<W> {
        let mut packed = Packed([0; W]);
        for Variable {
            source,
            domain,
            field,
        } in &self.variables
        {
            let value = match *source {
                Source::Slot(slot) => state[slot],
                Source::Anchor(margin) => state[0] + margin,
                Source::Occupancy(kind, cell) => {
                    Value::from(state[instance.kinds[kind].clone()].contains(&cell))
                }
            };
            field.set(&mut packed, domain.code(value).unwrap_or(0));
        }
        packed
    }

    pub fn unpack<const W: usize>(
        &self,
        instance: &Instance,
        packed: &Packed<W>,
        state: &mut State,
    ) {
        // A crowd is filled from its last piece, so that any that are gone come first.
        let mut crowd = (usize::MAX, 0..0);
        for Variable {
            source,
            domain,
            field,
        } in self.variables.iter().rev()
        {
            let value = domain.value(field.get(packed));
            match *source {
                Source::Slot(slot) => state[slot] = value,
                Source::Anchor(margin) => state[0] = value - margin,
                Source::Occupancy(kind, cell) => {
                    if crowd.0 != kind {
                        crowd = (kind, instance.kinds[kind].clone());
                        state[crowd.1.clone()].fill(NONE);
                    }
                    if let Some(piece) = if value == 0 {
                        None
                    } else {
                        crowd.1.next_back()
                    } {
                        state[piece] = cell;
                    }
                }
            }
        }
    }
}

/// One variable for each slot, unless the state is too wide.
pub(crate) fn slot_layout(instance: &Instance) -> Result<Layout, Diagnostic> {
    let layout = Layout::of_slots(instance);
    if layout.bits <= limits::STATE_BITS {
        return Ok(layout);
    }
    let rules = &instance.rules;
    let variables = rules
        .variables
        .iter()
        .zip(&instance.arrays)
        .map(|(variable, array)| (array.slots.len(), variable.span));
    let kinds = rules
        .kinds
        .iter()
        .zip(&instance.kinds)
        .map(|(kind, pieces)| (pieces.len(), kind.span));
    let (count, span) = variables.chain(kinds).max().unwrap_or((0, rules.span));
    Err(Diagnostic::new(Code::TooLarge, format!("a state of this level needs {} bits", layout.bits))
        .label(instance.level.span, format!("the limit is {}", limits::STATE_BITS))
        .label(span, format!("this has {count} parts"))
        .help("index variables by fewer things, such as one tile in place of `cell`, or narrow their ranges"))
}
