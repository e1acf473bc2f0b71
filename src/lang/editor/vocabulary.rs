//! What the editor says about the language's own words.

use crate::lang::syntax::tree::Sort;

/// The words that say most about a puzzle, and what each does.
const MEANINGS: &[(&str, &str)] = &[
    ("puzzle", "`puzzle \"Title\"`: the puzzle's title"),
    (
        "use",
        "`use \"sokoban\"`: inherits the rules, input and output of a file or a shipped puzzle",
    ),
    (
        "replace",
        "`replace tile …`: takes the place of an inherited declaration",
    ),
    (
        "remove",
        "drops an inherited declaration; in a block, takes a piece off the grid or a member out of a set",
    ),
    (
        "param",
        "`param size = 8`: a constant that `--set` or a level's `with` may change",
    ),
    (
        "grid",
        "the grid's size and kind (`3d`, `wrap`, `ragged`, `spaced`); in `input`, reads a grid",
    ),
    (
        "directions",
        "`directions north, south`: the members of `direction`, and how they are printed",
    ),
    (
        "link",
        "says where a cell plus a direction leads, in place of the next cell",
    ),
    (
        "tile",
        "`tile wall '#' solid`: a kind of cell, with its symbols and hooks",
    ),
    ("piece", "`piece player '@' on floor`: one thing that moves"),
    (
        "pieces",
        "`pieces crate '$' on floor`: any number of things that move",
    ),
    (
        "flag",
        "`flag powered`: a truth value in the state, false at first",
    ),
    (
        "var",
        "`var fuel: 0..9 = 9`: a variable, an array or a set in the state",
    ),
    (
        "table",
        "`table far[c in cell] = …`: values that are worked out once for a level",
    ),
    (
        "reach",
        "`reach c from START by NEXT where CONDITION`: all that a search finds, nearest first",
    ),
    (
        "steps",
        "`steps from A to B`: the walking distance; `steps c from …` takes `by` and `where` too",
    ),
    (
        "return",
        "`return VALUE`: ends a `def` that has statements, and gives its value",
    ),
    ("enum", "`enum colour { red, blue }`: a set of named values"),
    (
        "clock",
        "`clock time period 4`: counts the moves, and starts again after its period",
    ),
    (
        "counter",
        "`counter pushes`: a total that moves add to; it is not part of the state",
    ),
    ("def", "`def near(c: cell) = …`: a name for an expression"),
    (
        "action",
        "`action chase(d: direction) { … }`: a name for some statements",
    ),
    (
        "move",
        "`move walk(d: direction) { … }`: what the player may do; it happens whole or not at all",
    ),
    ("after", "`after move { … }`: runs after every move"),
    ("start", "`start { … }`: runs once, before the first move"),
    (
        "never",
        "`never CONDITION`: no move may end in such a state",
    ),
    (
        "check",
        "`check CONDITION else \"message\"`: refuses a level where this does not hold",
    ),
    ("goal", "`goal CONDITION`: the states that win"),
    (
        "minimize",
        "`minimize pushes, moves`: the totals to keep low, most important first",
    ),
    (
        "maximize",
        "`maximize VALUE`: the goal state with the greatest value wins",
    ),
    (
        "guide",
        "`guide NUMBER`: smaller is nearer the goal; it helps to find a solution, and proves nothing",
    ),
    (
        "bound",
        "`bound cost >= NUMBER`: at least so much is still to pay; `bound value <= NUMBER`: no goal from here is worth more",
    ),
    (
        "prefer",
        "`prefer more fuel`, or `less`: a state with more of it, and no other difference, is never worse",
    ),
    (
        "alike",
        "`alike tube`: the members of this index set can be exchanged; on `pieces`, all get one symbol",
    ),
    (
        "keep",
        "`keep bound, prefer`: the inherited claims hold for this variant's rules too",
    ),
    ("input", "`input { … }`: how input files are laid out"),
    (
        "ignore",
        "`ignore \"PATTERN\"` or `ignore notes`: such lines of the input count as blank",
    ),
    (
        "rewrite",
        "`rewrite \"PATTERN\" to \"TEXT\"`: replaces each match in each line of the input",
    ),
    (
        "expand",
        "`expand runs`: reads run-length encoded rows, such as `3#|#@#`",
    ),
    (
        "title",
        "`title above \"PATTERN\"`, or `below`: a line that matches names a level",
    ),
    (
        "accept",
        "`accept 'p' as '@'`: another way to write a symbol in a grid",
    ),
    (
        "put",
        "`put SYMBOL at X, Y`: writes a tile or a piece into the grid being read",
    ),
    (
        "when",
        "a move's guard; `when solved`, `unsolvable` or `unknown` says what to print",
    ),
    (
        "level",
        "a level to solve or test; in `input`, ends one level",
    ),
    ("expect", "what `daedal test` checks about a level"),
    (
        "step",
        "`step PIECE DIRECTION`: moves a piece and runs hooks; if it is blocked, the move fails",
    ),
    ("place", "`place PIECE at CELL`: puts a piece on a cell"),
    (
        "require",
        "`require CONDITION`: the move fails unless this holds",
    ),
    (
        "settle",
        "`settle { … }`: runs again and again until nothing changes",
    ),
    (
        "try",
        "`try { … } else { … }`: if the block fails, undoes it and goes on",
    ),
    ("together", "`together { … }`: its steps happen at once"),
    (
        "becomes",
        "`tile hole 'O' becomes floor`: what `change` may turn this tile's cells into",
    ),
    ("change", "`change CELL to TILE`: gives a cell another tile"),
    (
        "spare",
        "`pieces egg spare 3`: so many more start off the grid, for `spawn`",
    ),
    (
        "spawn",
        "`spawn KIND at CELL`: puts a spare piece on the grid",
    ),
    (
        "chain",
        "`chain '^', 'v', '<', '>'`: the piece has a body, drawn with arrows that lead to its head",
    ),
    (
        "grows",
        "`grows 3`: `place` may give the piece a list of cells, up to so many more than at first",
    ),
    (
        "states",
        "in output, `count states within 50: …` and `[… for best states]` look at many states",
    ),
    (
        "legend",
        "`legend '&' = player and key(size = 2) on floor`: one symbol for several pieces, with their fields",
    ),
    (
        "list",
        "`var pile: list of 1..13 at most 20`: a stack, a queue or a path in the state",
    ),
    (
        "append",
        "`append VALUE to LIST`: puts a value at the end of a list, even if it is in it already",
    ),
    (
        "drop",
        "`drop last from LIST`, or `first`: takes one end off a list",
    ),
    (
        "last",
        "`s.last` is the last member of a set, and `drop last from s` takes it off a list",
    ),
    (
        "sort",
        "`sort x in SET: KEY`: the members in rising order of their keys",
    ),
    (
        "event",
        "`event braked`: something that a rule can `note`, and `needs` and `analyze` can speak of; it is not part of the state",
    ),
    (
        "note",
        "`note braked`: says that an `event` has happened in this move",
    ),
    (
        "ties",
        "`ties first`: of the best solutions, the answer is the first in declared order",
    ),
    (
        "finished",
        "`when finished print …`: printed once, after the last level",
    ),
    (
        "levels",
        "in `when finished`, `sum solved levels: cost` and `count levels: true` go through the levels",
    ),
    (
        "sprite",
        "`sprite hero 'o' \"orange\" \"\"\"…\"\"\"`: rows of pixels, which draw the `hero`, or whatever has `shape \"hero\"`",
    ),
    ("over", "in a `draw` on cells, puts it on top of the pieces"),
    (
        "facing",
        "in a `draw`, turns a shape that is drawn facing east to this direction",
    ),
    (
        "size",
        "in a `draw`, the size in percent of the usual; `s.size` is the number of members of a set",
    ),
    ("solid", "no piece may enter this tile"),
];

/// The names that exist only in `on enter` and `on leave`.
pub(super) const HOOK_NAMES: &[(&str, &str)] = &[
    ("it", "in a hook, the piece that enters or leaves"),
    ("here", "in a hook, the cell that is entered or left"),
    ("heading", "in a hook, the direction of the step"),
];

pub(super) fn meaning(keyword: &str) -> Option<&'static str> {
    look_up(MEANINGS, keyword).or_else(|| look_up(super::glossary::SMALL_WORDS, keyword))
}

pub(super) fn look_up(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(known, _)| *known == word)
        .map(|(_, meaning)| *meaning)
}

/// What a word is.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Declared(Sort),
    Attribute,
    BuiltIn,
    Keyword,
}

impl Kind {
    pub fn words(self) -> &'static str {
        match self {
            Self::Declared(sort) => sort.words(),
            Self::Attribute => "attribute",
            Self::BuiltIn => "constant",
            Self::Keyword => "keyword",
        }
    }
}

impl From<Sort> for Kind {
    fn from(sort: Sort) -> Self {
        Self::Declared(sort)
    }
}
