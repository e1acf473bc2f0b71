//! The canonical form of a packed state: interchangeable pieces in sorted order.

use super::{Field, Layout, Packed};

/// The largest group that is sorted in registers.
const SMALL: usize = 32;

/// Sorts the groups of like pieces. Codes must compare as their values do.
pub(crate) struct Sorter {
    /// For each group, for each piece: the field of its cell, then those of its own variables.
    groups: Vec<Vec<Vec<Field>>>,
    /// The small groups whose pieces have nothing but a cell.
    bare: Vec<Vec<Field>>,
}

impl Sorter {
    /// `groups` has, for each piece of each group, its variables in `layout`.
    pub fn new<Index: Copy + TryInto<usize>>(layout: &Layout, groups: &[Vec<Vec<Index>>]) -> Self {
        let field = |&variable: &Index| Some(layout.variables[variable.try_into().ok()?].field);
        let mut sorter = Self {
            groups: Vec::new(),
            bare: Vec::new(),
        };
        for group in groups {
            let fields = group
                .iter()
                .map(|piece| piece.iter().filter_map(field).collect::<Vec<_>>());
            if group[0].len() == 1 && group.len() <= SMALL {
                sorter.bare.push(fields.flatten().collect());
            } else {
                sorter.groups.push(fields.collect());
            }
        }
        sorter
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.bare.is_empty()
    }

    #[inline(always)]
    pub fn sort<const W: usize>(&self, state: &mut Packed<W>) {
        for cells in &self.bare {
            let in_order = |pair: &[Field]| pair[0].get(state) <= pair[1].get(state);
            if !cells.windows(2).all(in_order) {
                sort_cells(cells, state);
            }
        }
        for group in &self.groups {
            sort_pieces(group, state);
        }
    }
}

fn sort_cells<const W: usize>(cells: &[Field], state: &mut Packed<W>) {
    let mut codes = [0; SMALL];
    for (count, field) in cells.iter().enumerate() {
        // Each code sinks into place with no branch, as few could be predicted.
        let mut code = field.get(state);
        for earlier in &mut codes[..count] {
            (*earlier, code) = (code.min(*earlier), code.max(*earlier));
        }
        codes[count] = code;
    }
    for (field, code) in cells.iter().zip(codes) {
        field.set(state, code);
    }
}

/// An insertion sort, since a move seldom displaces more than one piece.
fn sort_pieces<const W: usize>(group: &[Vec<Field>], state: &mut Packed<W>) {
    for last in 1..group.len() {
        for pair in group[..=last].windows(2).rev() {
            let read = |field: &Field| field.get(state);
            if pair[0].iter().map(read).le(pair[1].iter().map(read)) {
                break;
            }
            for (a, b) in pair[0].iter().zip(&pair[1]) {
                let (first, second) = (a.get(state), b.get(state));
                a.set(state, second);
                b.set(state, first);
            }
        }
    }
}
