//! How a state and a cost are packed into machine words.

mod canonical;
mod cost;
mod layout;
mod runs;
mod writes;

pub(crate) use canonical::Sorter;
pub(crate) use cost::CostScale;
pub use layout::Packed;
pub(crate) use layout::{Field, Layout, Source, Variable, slot_layout};
pub(crate) use runs::RunTables;

/// Evaluates `$body` with the constant `$width` set to a number of words that is at least `$words`.
macro_rules! with_width {
    ($words:expr, $width:ident => $body:expr) => {
        $crate::model::state::with_width!(@try $words, $width => $body, 1, 2, 3, 4, 8, 16)
    };
    (@try $words:expr, $width:ident => $body:expr, $($size:literal),*) => {
        match $words {
            $(words if words <= $size => {
                const $width: usize = $size;
                $body
            })*
            _ => {
                const $width: usize = $crate::limits::STATE_BITS / 64;
                $body
            }
        }
    };
}
pub(crate) use with_width;
