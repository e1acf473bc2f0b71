//! The language's keywords, and an example of each kind of line.

use std::sync::LazyLock;

/// The words that can begin a declaration.
pub(crate) const DECLARATION_WORDS: &[&str] = &[
    "puzzle",
    "use",
    "replace",
    "remove",
    "param",
    "grid",
    "directions",
    "link",
    "tile",
    "piece",
    "pieces",
    "flag",
    "var",
    "table",
    "enum",
    "clock",
    "counter",
    "def",
    "action",
    "move",
    "after",
    "start",
    "never",
    "check",
    "goal",
    "minimize",
    "maximize",
    "input",
    "when",
    "level",
    "draw",
    "hide",
    "guide",
    "bound",
    "prefer",
    "alike",
    "keep",
    "legend",
    "event",
    "sprite",
    "ties",
];

/// The words that cannot be names.
pub(super) const RESERVED: &[&str] = &[
    "and", "or", "not", "in", "on", "at", "if", "then", "else", "match", "true", "false", "none",
];

/// Every keyword of the grammar.
pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    static KEYWORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let rules = concat!(
            include_str!("../../../grammar/daedal.pest"),
            include_str!("../../../grammar/input.pest")
        )
        .lines();
        rules
            .filter_map(|rule| {
                rule.split_once("= @{ \"")?
                    .1
                    .strip_suffix("\" ~ !name_char }")
            })
            .collect()
    });
    KEYWORDS.iter().copied()
}

/// First words, each with an example of a line that it begins.
type Shapes = &'static [(&'static str, &'static str)];

pub(super) const DECLARATIONS: Shapes = &[
    ("puzzle", "puzzle \"Title\""),
    ("use", "use \"pacman\""),
    ("replace", "replace goal player on exit"),
    ("remove", "remove tile ghost"),
    ("param", "param size = 4"),
    ("grid", "grid 8 by 8"),
    ("directions", "directions north, south, leap = offset(1, 2)"),
    ("link", "link(c: portal, d: direction) to cell(0, 0)"),
    ("tile", "tile wall '#' solid"),
    ("piece", "piece player '@' on floor"),
    ("pieces", "pieces crate '$' on floor, '*' on target"),
    ("legend", "legend '&' = player and key(size = 2) on floor"),
    ("flag", "flag powered"),
    ("var", "var fuel: 0..9 = 9"),
    ("table", "table far[c in cell] = distance(c, exit[0])"),
    ("enum", "enum colour { red, green }"),
    ("clock", "clock time period 4"),
    ("counter", "counter pushes"),
    ("def", "def near(c: cell) = distance(player, c) < 3"),
    ("action", "action pay(n: int) { coins -= n }"),
    (
        "move",
        "move walk(d: direction) when fuel > 0 { step player d }",
    ),
    ("after", "after move { fuel -= 1 }"),
    ("start", "start { fuel = 9 }"),
    ("never", "never player on lava"),
    ("check", "check width > 2 else \"the grid is too narrow\""),
    ("goal", "goal player on exit"),
    ("minimize", "minimize pushes, moves"),
    ("maximize", "maximize score"),
    ("input", "input { read n: int; level grid n by n }"),
    ("when", "when solved print \"{cost}\""),
    ("level", "level \"name\" \"\"\"…\"\"\" expect cost 6"),
    ("draw", "draw c in beam color \"gold\""),
    ("hide", "hide time"),
    ("event", "event braked"),
    ("ties", "ties first"),
    (
        "sprite",
        "sprite hero 'o' \"orange\", 'k' \"black\" \"\"\"…\"\"\"",
    ),
    ("guide", "guide distance(player, exit[0])"),
    ("bound", "bound cost >= count c in crate: c not on target"),
    ("prefer", "prefer more fuel"),
    ("alike", "alike tube"),
    ("keep", "keep bound, prefer"),
];

pub(super) const STATEMENTS: Shapes = &[
    ("step", "step player north"),
    ("place", "place player at cell(0, 0)"),
    ("spawn", "spawn egg at player + d"),
    ("change", "change here to floor"),
    ("require", "require fuel > 0"),
    ("let", "let next = player + d"),
    ("if", "if fuel > 0 { … } else { … }"),
    ("for", "for c in crate { … }"),
    ("while", "while player on ice { … }"),
    ("repeat", "repeat 2 { … }"),
    ("settle", "settle { … }"),
    ("try", "try { … } else { … }"),
    ("together", "together { step a north; step b south }"),
    ("add", "add here to visited"),
    ("remove", "remove here from visited"),
    ("note", "note braked"),
    ("append", "append card to pile"),
    ("drop", "drop last from pile"),
    ("return", "return n * 2"),
    ("print", "print \"{cost} moves: {path}\""),
];

pub(super) const INPUT_STEPS: Shapes = &[
    ("read", "read \"size\", n: int"),
    ("maybe", "maybe read int"),
    ("grid", "grid n by n"),
    ("level", "level grid n by n"),
    ("repeat", "repeat n { … }"),
    ("each", "each line { … }"),
    ("ignore", "ignore \"^;\""),
    ("rewrite", "rewrite \"->\" to \" \""),
    ("expand", "expand runs"),
    ("title", "title above \"^Level (.+)\""),
    ("accept", "accept 'p' as '@', 'b' as '$'"),
    ("for", "for x in 1..n { … }"),
    ("let", "let total = 0"),
    ("add", "add x to columns"),
    ("put", "put '#' at x, y"),
    ("if", "if n > 0 { … } else { … }"),
];

/// Parts that come in the middle of a line.
pub(super) const CLAUSES: Shapes = &[
    ("expect", "expect cost 6, unique"),
    ("all", "all c in crate: c on target"),
    ("any", "any c in crate: c on target"),
    ("count", "count c in crate: c on target"),
    ("sum", "sum s in shop: s.number"),
    ("first", "first c in crate: c on target"),
    ("sort", "sort c in crate: c.x"),
    ("list", "var pile: list of 1..13 at most 20"),
    ("reach", "reach c from player where c not on lava"),
    ("steps", "steps from player to exit"),
    ("match", "match fuel { 0: 5, else: 1 }"),
    ("then", "if fuel > 0 then 1 else 5"),
];
