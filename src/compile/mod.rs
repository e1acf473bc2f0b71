//! Rules and a level to a state graph: the layout of the bits, and moves specialised to the level.

mod cost;
mod graph;
mod interpreter;
mod layout;

pub(crate) use cost::CostScale;
pub(crate) use graph::{Program, StateGraph};
pub(crate) use interpreter::{Interpreter, slot_layout};
pub(crate) use layout::{Layout, Packed};

/// Evaluates `$body` with the constant `$width` set to a number of words that is at least `$words`.
macro_rules! with_width {
    ($words:expr, $width:ident => $body:expr) => {
        $crate::compile::with_width!(@try $words, $width => $body, 1, 2, 4, 8, 32)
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
