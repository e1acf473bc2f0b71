//! The sizes beyond which Daedal refuses, all far above real use. `docs/limits.md` lists them.

/// Bytes in one puzzle file.
pub(crate) const PUZZLE_BYTES: usize = 16 << 20;
/// Bytes in one input file.
pub(crate) const INPUT_BYTES: usize = 1 << 30;
/// Words and signs in one puzzle file.
pub(crate) const TOKENS: usize = 200_000;
/// Brackets open at once.
pub(crate) const BRACKETS: usize = 64;
/// Depth of a tree of blocks and expressions. Each link of a chain like `a + b + c` counts.
pub(crate) const DEPTH: usize = 256;
/// Definitions that each need the next, and files that each `use` the next.
pub(crate) const CHAIN: usize = 64;
/// Declarations other than levels, global names, symbol ranges, and local names in scope.
pub(crate) const NAMES: usize = 4096;
/// Errors reported for one file.
pub(crate) const ERRORS: usize = 100;
/// Cells along one side of a grid, and the length of an offset.
pub(crate) const SIDE: i64 = 250_000;
/// Cells in a grid.
pub(crate) const CELLS: usize = 1 << 29;
/// Cells of a grid that hold a piece, or a tile whose number is limited.
pub(crate) const MARKS: usize = 1 << 22;
/// Lines in one input.
pub(crate) const LINES: usize = 1 << 25;
/// Bytes that one run-length encoded line, or list of moves, stands for.
pub(crate) const RUN_BYTES: usize = 16 << 20;
/// Bytes of all the lines of one input that are rewritten.
pub(crate) const REWRITTEN_BYTES: usize = 1 << 30;
/// Turns in a row that the loops of an input format take without reading.
pub(crate) const IDLE_TURNS: u64 = 1 << 24;
/// Levels in one run.
pub(crate) const LEVELS: usize = 4_000_000;
/// Bits in a packed state.
pub(crate) const STATE_BITS: usize = 16_384;
/// Pieces, variables and array elements in a level.
pub(crate) const SLOTS: usize = 1 << 16;
/// Values in all the tables of a level.
pub(crate) const TABLE_VALUES: usize = 1 << 25;
/// States that the output of one level walks through.
pub(crate) const LISTED_STATES: usize = 1 << 22;
/// Moves in a level, counting each choice of parameters.
pub(crate) const MOVE_INSTANCES: usize = 1 << 20;
/// Members of a set that a loop or a quantifier walks through.
pub(crate) const MEMBERS: usize = 1 << 25;
/// Loop turns and calls in one move.
pub(crate) const FUEL: u64 = 1 << 26;
/// Hooks that each set off the next.
pub(crate) const HOOK_DEPTH: u32 = 10_000;
/// Ranked objectives.
pub(crate) const OBJECTIVES: usize = 4;
/// Bytes in one printed answer or label.
pub(crate) const TEXT_BYTES: usize = 1 << 28;

/// Runs one level of a recursion over a user's tree, with enough stack on any thread.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
