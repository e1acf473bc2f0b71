//! Where each part of a state lies among the bits of a few words.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::rules::{NONE, Value};
use crate::reference::{Domain, Instance, State};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A state packed into `W` words: a node of the state graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed<const W: usize>(pub(crate) [u64; W]);

impl<const W: usize> Packed<W> {
    /// There are at most `W` words.
    #[inline(always)]
    pub(crate) fn from_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|word| {
            words.get(word).copied().unwrap_or(0)
        }))
    }
}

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
    pub fn read(self, words: &[u64]) -> u64 {
        words[usize::from(self.word)] >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn write(self, words: &mut [u64], code: u64) {
        let word = &mut words[usize::from(self.word)];
        *word = *word & !(self.mask << self.shift) | code << self.shift;
    }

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
    /// Those of a bitset are together, in the order of their cells.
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

    /// One variable for each slot, with room for all that the slot could hold. One that play never
    /// changes takes no bits.
    pub fn of_slots(instance: &Instance) -> Self {
        let mut domains = instance.domains.clone();
        let mut is_sorted = vec![false; domains.len()];
        for &slot in instance.groups.iter().flatten().flatten() {
            is_sorted[slot] = true;
        }
        let is_written = instance.rules.written_variables();
        for (array, is_written) in instance.arrays.iter().zip(is_written) {
            for slot in array.slots.clone() {
                if is_sorted[slot] {
                    domains[slot] = in_order(&domains[slot]);
                } else if !is_written {
                    domains[slot] = Arc::new(Domain::Range(instance.start[slot], 1));
                }
            }
        }
        Self::new((0..).map(Source::Slot).zip(domains))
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

    /// Nothing if a value is outside its variable's domain.
    #[cfg(test)]
    pub fn pack<const W: usize>(&self, instance: &Instance, state: &[Value]) -> Option<Packed<W>> {
        let mut packed = Packed([0; W]);
        self.pack_words(instance, state, &mut packed.0)
            .map(|()| packed)
    }

    pub fn pack_words(
        &self,
        instance: &Instance,
        state: &[Value],
        words: &mut [u64],
    ) -> Option<()> {
        // The pieces on the grid that a bitset has yet to find a bit for.
        let (mut bitset, mut unplaced) = (None, 0);
        for variable in &self.variables {
            let value = match variable.source {
                Source::Slot(slot) => state[slot],
                Source::Anchor(margin) => state[0] + margin,
                Source::Occupancy(kind, cell) => {
                    let cells = &state[instance.kinds[kind].clone()];
                    if bitset.replace(kind) != Some(kind) {
                        unplaced += cells.iter().filter(|&&cell| cell != NONE).count();
                    }
                    let is_occupied = cells.contains(&cell);
                    unplaced -= usize::from(is_occupied);
                    is_occupied.into()
                }
            };
            variable.field.write(words, variable.domain.code(value)?);
        }
        (unplaced == 0).then_some(())
    }

    pub fn unpack<const W: usize>(
        &self,
        instance: &Instance,
        packed: &Packed<W>,
        state: &mut State,
    ) {
        self.unpack_words(instance, &packed.0, state);
    }

    pub fn unpack_words(&self, instance: &Instance, words: &[u64], state: &mut [Value]) {
        // A bitset is filled from its last piece, so that any that are gone come first.
        let mut bitset = (usize::MAX, 0..0);
        for Variable {
            source,
            domain,
            field,
        } in self.variables.iter().rev()
        {
            let value = domain.value(field.read(words));
            match *source {
                Source::Slot(slot) => state[slot] = value,
                Source::Anchor(margin) => state[0] = value - margin,
                Source::Occupancy(kind, cell) => {
                    if bitset.0 != kind {
                        bitset = (kind, instance.kinds[kind].clone());
                        state[bitset.1.clone()].fill(NONE);
                    }
                    if let Some(piece) = if value == 0 {
                        None
                    } else {
                        bitset.1.next_back()
                    } {
                        state[piece] = cell;
                    }
                }
            }
        }
    }
}

/// The same values, with codes that compare as they do.
fn in_order(domain: &Arc<Domain>) -> Arc<Domain> {
    let Domain::List(values, _) = &**domain else {
        return Arc::clone(domain);
    };
    let mut values = values.clone();
    values.sort_unstable();
    Arc::new(Domain::list(values))
}

/// One variable for each slot, unless the state is too wide.
pub(crate) fn slot_layout(instance: &Instance) -> Result<Layout, Diagnostic> {
    let layout = Layout::of_slots(instance);
    if layout.bits <= limits::STATE_BITS {
        return Ok(layout);
    }
    let rules = &instance.rules;
    let narrow = "index variables by fewer things, such as one tile in place of `cell`, or narrow their ranges";
    let thin_out = "each piece takes room for its cell, so use fewer in the level, and tiles for those that never move";
    let variables = rules
        .variables
        .iter()
        .zip(&instance.arrays)
        .map(|(variable, array)| (array.slots.len(), variable.span, narrow));
    let kinds = rules
        .kinds
        .iter()
        .zip(&instance.kinds)
        .map(|(kind, pieces)| (pieces.len(), kind.span, thin_out));
    let (count, span, help) = variables
        .chain(kinds)
        .max()
        .unwrap_or((0, rules.span, narrow));
    let message = format!("a state of this level needs {} bits", layout.bits);
    Err(Diagnostic::new(Code::TooLarge, message)
        .label(
            instance.level.span,
            format!("the limit is {}", limits::STATE_BITS),
        )
        .label(span, format!("this has {count} parts"))
        .help(help))
}
