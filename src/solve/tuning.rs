//! Every count that decides when a technique is tried, and how large its tables are.
//!
//! None of them bears on whether an answer is right. Tests shrink them all, so that a level of a few
//! hundred states goes through every technique.

use super::finding::Effort;
use super::technique::Work;

#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    /// The states that a plain search expands before heuristics are derived from operators, where
    /// those look promising and where they do not.
    pub patience: Work,
    pub long_patience: Work,
    /// About how many operators a technique can go through in the time of one expansion.
    pub operators_per_state: u64,
    /// A new heuristic is tried at once, for one state for each so many operators.
    pub operators_per_glanced_state: u64,

    /// The work allowed for each try at grounding, in short runs of the program.
    pub groundings: [usize; 4],
    /// The moves that the VM makes before a later try, for each unit of its work. A move counts
    /// once for every two words of the state.
    pub moves_per_grounding_work: u64,
    /// The same in effort, which counts where moves are many and cheap.
    pub effort_per_grounding_work: Effort,
    /// A board with more cells than the first is tried with one table for every cell if the state is
    /// little more than where the piece is, and one with more than the second whatever it holds.
    pub large_boards: [usize; 2],

    /// A query on a shared map is easy if a plain search expands no more states than this.
    pub easy_query: Work,
    /// The queries that make landmarks and jump points worth their cost.
    pub many_queries: usize,

    /// The entries allowed in one pattern database, each time that larger ones are tried.
    pub database_entries: [usize; 3],
    /// About how many of those can be filled in the time of one expansion.
    pub entries_per_state: u64,
    /// The entries allowed in the tables of a matching.
    pub matching_entries: usize,
    /// The states that a rival, such as a backward search, is tried for.
    pub rival_trial: Work,
    /// The states in a perimeter, each time that a larger one is tried.
    pub perimeters: [usize; 2],
    /// Pieces are solved apart if there are this many places for each, for at most so many states.
    pub room_apart: usize,
    pub states_apart: Work,
    /// Once memory has run out, IDA* gets this many times the work so far, and at least so much.
    pub deepening_factor: u64,
    pub deepening_least: Work,

    /// The moves that the VM tries before errors are ruled out, before permutations are looked for,
    /// and before a relaxation is begun.
    pub moves_before_error_proof: u64,
    pub moves_before_permutations: u64,
    pub moves_before_relaxing: u64,
    /// The states that are first explored for a cycle that adds to a maximised total.
    pub first_cycle_search: Work,
    /// The moves before like indices are looked for.
    pub moves_before_like_indices: u64,
    /// The same for dominance: in a search by cost, and in a breadth-first one.
    pub moves_before_dominance: [u64; 2],
    /// The moves before an author's claims are used. A claim may be slow to work out, and a proof
    /// without it is worth more.
    pub moves_before_claims: u64,
    /// The instructions that a relaxation may run for each move tried. It then takes half as long.
    pub relaxing_per_move: u64,
    /// In a small space, the states before a relaxation is begun, for each value of the widest slot.
    pub states_per_relaxed_value: Work,
    /// About how many moves the VM tries in the time of one turn of the reference evaluator.
    pub moves_per_reference_turn: u64,
    /// The entries allowed in a database of two coordinates, each time that larger ones are tried.
    pub coordinate_entries: [usize; 4],
    /// The moves that a method which revisits states makes before a plain search first gets a turn.
    pub moves_before_rematch: u64,

    /// The moves that the VM tries before some solution is looked for.
    pub moves_before_finding: u64,
    /// The effort of proving that goes by before any is shared with the finders, and the effort of
    /// one stint of a finder.
    pub grace: Effort,
    pub stint: Effort,
    /// The finders get one part of effort for so many of proving, unless a proof is out of reach.
    pub proving_per_finding: u64,
    /// A proof is out of reach if it looks like taking more states than this.
    pub states_in_reach: Work,
}

impl Tuning {
    pub const USUAL: Self = Self {
        patience: 1 << 15,
        long_patience: 1 << 20,
        operators_per_state: 1,
        operators_per_glanced_state: 1 << 9,
        groundings: [1 << 15, 1 << 17, 1 << 19, 1 << 21],
        moves_per_grounding_work: 32,
        effort_per_grounding_work: 2000,
        large_boards: [10_000, 1_000_000],
        easy_query: 1 << 10,
        many_queries: 16,
        database_entries: [1 << 16, 1 << 20, 1 << 24],
        entries_per_state: 32,
        matching_entries: 1 << 18,
        rival_trial: 1 << 13,
        perimeters: [1 << 17, 1 << 21],
        room_apart: 16,
        states_apart: 1 << 23,
        deepening_factor: 16,
        deepening_least: 1 << 20,
        moves_before_error_proof: 1 << 17,
        moves_before_permutations: 1 << 16,
        moves_before_relaxing: 1 << 17,
        first_cycle_search: 1 << 10,
        moves_before_like_indices: 1 << 18,
        moves_before_dominance: [1 << 14, 1 << 18],
        moves_before_claims: 1 << 20,
        relaxing_per_move: 3,
        states_per_relaxed_value: 64,
        moves_per_reference_turn: 16,
        coordinate_entries: [0, 1 << 23, 1 << 25, 1 << 28],
        moves_before_rematch: 1 << 28,
        moves_before_finding: 1 << 17,
        grace: 1 << 24,
        stint: 1 << 20,
        proving_per_finding: 16,
        states_in_reach: 1 << 27,
    };
}
