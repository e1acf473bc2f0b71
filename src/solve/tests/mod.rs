//! The techniques against the reference: each [alone], and [in combination](combinations) by the
//! path that users take.

mod alone;
mod anytime;
mod cases;
mod combinations;
mod derived;
mod fleets;
mod like_levels;
mod mixtures;
mod threads;
mod ungrounded;

pub(crate) use alone::assert_sound;

use super::tuning::Tuning;

impl Tuning {
    /// With this, a level of a few hundred states goes through every technique.
    const TINY: Self = Self {
        patience: 4,
        long_patience: 8,
        operators_per_state: 1 << 10,
        operators_per_glanced_state: 1 << 5,
        groundings: [1 << 15, 1 << 15, 1 << 15, 1 << 15],
        moves_per_grounding_work: 0,
        large_boards: Self::USUAL.large_boards,
        easy_query: 1,
        many_queries: 2,
        database_entries: [1 << 5, 1 << 9, 1 << 14],
        entries_per_state: 1 << 8,
        matching_entries: 1 << 16,
        rival_trial: 32,
        perimeters: [4, 64],
        room_apart: 0,
        states_apart: 1 << 20,
        deepening_factor: 16,
        deepening_least: 1 << 10,
        moves_before_error_proof: 0,
        moves_before_permutations: 16,
        moves_before_relaxing: 16,
        first_cycle_search: 1 << 10,
        moves_before_like_indices: 32,
        moves_before_dominance: [32; 2],
        moves_before_claims: 16,
        relaxing_per_move: 1 << 30,
        moves_per_reference_turn: 0,
        coordinate_entries: [0, 1 << 8, 1 << 12, 1 << 20],
        moves_before_rematch: 1 << 12,
        moves_before_finding: 16,
        grace: 0,
        effort_per_grounding_work: 0,
        states_per_relaxed_value: 0,
        stint: 1 << 10,
        proving_per_finding: 1,
        states_in_reach: 1 << 10,
    };
}
