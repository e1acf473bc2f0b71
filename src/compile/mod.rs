//! Rules and a level to a state graph: the layout of the bits, and moves specialised to the level.

mod bound;
mod cost;
mod distances;
mod goal_places;
mod graph;
mod ground;
mod ignorance;
mod interpreter;
mod layout;
mod local;
mod matcher;
mod open_ground;
mod program;
mod roads;
mod sequels;
mod state_test;
mod tables;
mod task;
#[cfg(test)]
mod tests;
mod visit;
mod walks;

pub(crate) use bound::{Blueprint, Bounds, Landmarks};
pub(crate) use cost::CostScale;
pub use graph::StateGraph;
pub(crate) use ground::{Failure, Form, Mode};
pub(crate) use interpreter::{Interpreter, slot_layout};
pub use layout::Packed;
pub(crate) use layout::{Layout, Source};
pub(crate) use program::{Compiled, Program};
pub(crate) use task::Formula;
pub use visit::Transition;

/// Evaluates `$body` with the constant `$width` set to a number of words that is at least `$words`.
macro_rules! with_width {
    ($words:expr, $width:ident => $body:expr) => {
        $crate::compile::with_width!(@try $words, $width => $body, 1, 2, 4, 16)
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
