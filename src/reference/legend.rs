//! The first values that a `legend` gives to the fields of its pieces.

use crate::model::level::Piece;
use crate::model::rules::{Expr, Rules, Value};
use rustc_hash::FxHashMap;

/// By variable, and by piece if the variable has that index.
pub(super) struct Presets<'r>(FxHashMap<(usize, Option<Value>), &'r Expr>);

impl<'r> Presets<'r> {
    /// Finds them by the glyph of each piece, and leaves it the glyph that it has when it stands alone.
    pub fn take(rules: &'r Rules, pieces: &mut [Piece]) -> Self {
        let (mut presets, mut met) = (FxHashMap::default(), FxHashMap::default());
        for (number, piece) in (0..).zip(pieces) {
            let Some(legend) = rules.legend(piece.glyph) else {
                continue;
            };
            piece.glyph = piece.symbol;
            // Pieces of one kind on one cell are in the order of the legend.
            let earlier = met.entry((piece.kind, piece.cell)).or_insert(0);
            let mut occupants = legend
                .occupants
                .iter()
                .filter(|occupant| occupant.kind == piece.kind);
            for (variable, value) in occupants
                .nth(*earlier)
                .into_iter()
                .flat_map(|occupant| &occupant.fields)
            {
                let index = rules.variables[*variable].axes.first().map(|_| number);
                presets.insert((*variable, index), value);
            }
            *earlier += 1;
        }
        Self(presets)
    }

    pub fn of(&self, variable: usize, indices: &[Value]) -> Option<&'r Expr> {
        self.0.get(&(variable, indices.first().copied())).copied()
    }
}
