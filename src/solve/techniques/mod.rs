//! Everything that is derived from a level's rules to shorten its search.
//!
//! Each technique is a file or a folder that begins with the reason why it is sound, and a line in
//! [`all`].

mod backward;
mod databases;
mod deepening;
mod dominance;
mod error_proof;
mod expressed_bounds;
mod finders;
mod gaining_cycles;
mod independent_pieces;
mod jump_points;
mod landmarks;
mod like_indices;
mod macro_moves;
mod one_piece_distances;
mod parity;
mod perimeter;
mod permutations;
mod pieces_alone;
mod reachability;
mod relaxed_distances;
mod symmetry;
mod tables;

pub(crate) use gaining_cycles::rule_out_gaining_cycles;
pub(crate) use parity::{Fact, Invariant};
pub(crate) use symmetry::Orbits;

use super::technique::Technique;
use crate::space::successors::Vm;

/// The techniques for one level. Of those with the same price, the earlier is applied first.
pub(super) fn all<'a>(vm: &'a Vm) -> Vec<Box<dyn Technique + 'a>> {
    vec![
        Box::new(tables::Tables::default()),
        Box::new(permutations::FindPermutations),
        Box::new(permutations::EnlargeDatabases { rung: 1 }),
        Box::new(permutations::EnlargeDatabases { rung: 2 }),
        Box::new(permutations::EnlargeDatabases { rung: 3 }),
        Box::new(error_proof::ErrorProof),
        Box::new(gaining_cycles::GainingCycles),
        Box::new(pieces_alone::PiecesAlone),
        Box::new(relaxed_distances::Relax::new(vm)),
        Box::new(like_indices::LikeIndices),
        Box::new(landmarks::Landmarks),
        Box::new(jump_points::JumpPoints),
        Box::new(parity::Parity),
        Box::new(reachability::Reachability),
        Box::new(macro_moves::CollapseWalks),
        Box::new(one_piece_distances::OnePieceDistances),
        Box::new(expressed_bounds::Counting),
        Box::new(expressed_bounds::StatedBounds),
        Box::new(independent_pieces::IndependentPieces),
        Box::new(symmetry::Symmetry),
        Box::new(databases::MatchHomes),
        Box::new(databases::PatternDatabases { rung: 0 }),
        Box::new(finders::WIDTH_SEARCH),
        Box::new(finders::ALTERNATION),
        Box::new(finders::THRIFTY_WIDTH_SEARCH),
        Box::new(finders::RESTARTING_SEARCH),
        Box::new(finders::FIRST_MEMBER_FIRST),
        Box::new(finders::LAST_MEMBER_FIRST),
        Box::new(finders::GOAL_ORDER),
        Box::new(finders::BEAM),
        Box::new(finders::EDITS),
        Box::new(finders::FALLING_WEIGHTS),
        Box::new(finders::SHORT_CUTS),
        Box::new(dominance::Prune {
            takes_claims: false,
        }),
        Box::new(dominance::Prune { takes_claims: true }),
        Box::new(backward::Reverse),
        Box::new(perimeter::Surround { rung: 0 }),
        Box::new(perimeter::Surround { rung: 1 }),
        Box::new(databases::PatternDatabases { rung: 1 }),
        Box::new(databases::PatternDatabases { rung: 2 }),
        Box::new(deepening::Deepening),
    ]
}
