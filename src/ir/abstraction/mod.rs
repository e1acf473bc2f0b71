//! What can be told of a level's moves when they have too many cases to ground.
//!
//! Each analysis runs the level's program on abstract values in place of numbers, so that one run
//! stands for a great many states.

mod known;
mod permutations;
mod relaxation;
mod tracker;
mod unary;

pub(crate) use permutations::{Permutation, Permutations};
pub(crate) use relaxation::{Relaxation, Relaxer};

use crate::ir::{Effort, Storage, Target};
use crate::reference::Instance;
use std::sync::Arc;

/// What to lower for, so that a program asks for each slot that it reads or writes.
fn by_slots(instance: &Arc<Instance>, effort: Effort) -> Target<'_> {
    let storage = Storage::Symbolic {
        bitsets: &[],
        is_relative: false,
        tests_limbs: true,
    };
    Target {
        instance,
        storage,
        effort,
    }
}
