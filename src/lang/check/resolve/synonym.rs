//! What Daedal has in place of names that authors expect it to have.

/// Names with a counterpart that can simply take their place.
const COUNTERPARTS: &[(&[&str], &str)] = &[
    (&["null", "nil", "nothing"], "none"),
    (&["manhattan", "manhattan_distance", "dist"], "distance"),
    (
        &["is_free", "is_empty", "empty", "vacant", "unoccupied"],
        "free",
    ),
    (&["is_open", "walkable", "is_walkable"], "open"),
    (&["directions", "dirs"], "direction"),
    (&["cells", "all_cells"], "cell"),
    (&["pieces"], "piece"),
    (&["yes"], "true"),
    (&["no"], "false"),
    (&["boolean"], "bool"),
    (&["integer"], "int"),
    (&["dir"], "direction"),
    (&["self", "this", "mover"], "it"),
    (&["pow"], "power"),
    (&["xor"], "bit_xor"),
    (&["popcount"], "bit_count"),
    (&["cols", "columns", "grid_width"], "width"),
    (&["rows", "grid_height"], "height"),
];

/// Names that need more than another word, with what to write.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &["it", "here", "heading"],
        "this name exists only inside `on enter` and `on leave`",
    ),
    (
        &["_", "default", "otherwise"],
        "the arm of a `match` for all other values is `else: …`",
    ),
    (
        &["left", "right"],
        "across the page is `west` and `east`; `d.left` and `d.right` turn a direction",
    ),
    (
        &["opposite", "reverse", "back"],
        "`-d` is the direction opposite to `d`; to go through `0..n` backwards, use `n - i`",
    ),
    (
        &["until"],
        "what ends a loop in `input` is text, as in `repeat until \"-1\" { … }`",
    ),
    (
        &["range"],
        "a range is written `1..3`, and includes both ends",
    ),
    (
        &["len", "length", "size"],
        "`s.size` is the number of members of a set",
    ),
    (
        &["count"],
        "`s.size` is the number of members of a set, a tile or a kind; to count some, write `count c in crate: c on target`, which takes no brackets",
    ),
    (
        &["sum", "total"],
        "a sum names its terms, and takes no brackets: `sum i in 0..3: a[i]`",
    ),
    (
        &["all", "any", "first"],
        "this names each member, and takes no brackets: `all c in crate: c on target`",
    ),
    (
        &["N", "S", "E", "W"],
        "in rules, the directions are `north`, `south`, `east` and `west`",
    ),
    (
        &[
            "rotate",
            "turn_left",
            "turn_right",
            "clockwise",
            "cw",
            "ccw",
        ],
        "`d.left` and `d.right` turn a direction",
    ),
    (
        &["diagonal", "diagonals"],
        "list them: `[northeast, northwest, southeast, southwest]`",
    ),
    (
        &["reversed"],
        "to count down, write `for k in 0..3 { let i = 3 - k; … }`",
    ),
    (
        &["sorted", "is_sorted"],
        "write `all i in 1..n - 1: a[i - 1] <= a[i]`",
    ),
    (
        &["list", "array", "vec"],
        "an array has its indices after its name, as in `var a[0..3]: 0..9`, and a fixed list is written `[4, 1, 7]`; `input` reads one as `n of int` or `many int`",
    ),
    (
        &["string", "str"],
        "text is only for printing; for a choice among names, declare an `enum`",
    ),
    (
        &["inf", "infinity", "INF"],
        "every number is finite; write one that is large enough",
    ),
    (
        &["sqrt"],
        "there are no roots; compare the squares, as in `a * a <= n`",
    ),
    (
        &["ceil", "round"],
        "`/` rounds down, so `(a + b - 1) / b` rounds up; `{x | places 2}` rounds what is printed",
    ),
    (
        &["case", "case_number", "test_case"],
        "in output, `level` is the number of the level, from 1",
    ),
    (
        &["self", "this"],
        "name the piece; in a hook, `it` is the one that has stepped",
    ),
    (
        &["position", "pos", "location"],
        "`p.cell` is where a piece is, and `p.x` and `p.y` are its coordinates",
    ),
    (
        &["row", "col", "column"],
        "`c.x` is the column of a cell or a piece, and `c.y` its row",
    ),
    (
        &["adjacent", "next_to", "touches", "touching", "beside"],
        "write `a in neighbours(b)`",
    ),
    (
        &["occupied", "piece_at", "occupant"],
        "`piece at c` is the piece on a cell, and holds as a condition if there is one",
    ),
    (
        &["blocked", "solid", "is_wall", "is_solid"],
        "`not open(c)` holds for a solid cell, and `not free(c)` for a taken one too",
    ),
    (
        &["in_bounds", "inside", "on_grid", "valid"],
        "a cell beyond the edge is `none`, so write `c != none`",
    ),
    (
        &["tile", "tile_at", "grid", "board"],
        "test the tile of a cell with `c on wall`, or read its symbol as `c.symbol`; `solve --show` draws the whole board",
    ),
    (&["contains"], "write `x in s`"),
    (&["even", "odd", "mod"], "`n % 2` is the remainder"),
    (&["last"], "the last member of a set is `s[s.size - 1]`"),
    (
        &[
            "path_length",
            "shortest_path",
            "walking_distance",
            "path_distance",
            "bfs",
        ],
        "`steps from a to b` is the length of a shortest walk; in `when solved`, `moves` is the length of the solution",
    ),
    (
        &[
            "reachable",
            "connected",
            "flood",
            "flood_fill",
            "region",
            "component",
        ],
        "`reach c from start where open(c)` is the set of cells that can be walked to",
    ),
    (
        &[
            "steps",
            "num_moves",
            "move_count",
            "total_moves",
            "num_steps",
            "solution_length",
        ],
        "in `when solved`, `moves` is the number of moves; for a count that rules can read, keep a `var`",
    ),
    (
        &["total_cost", "best", "answer", "result"],
        "in `when solved`, `cost` is the total cost and `value` the optimum",
    ),
    (
        &["solution", "sequence"],
        "in `when solved`, `path` is the list of moves",
    ),
    (
        &["time", "turn", "tick"],
        "declare `clock time period 4` for a time that goes round, or count in a `var` in `after move`",
    ),
    (
        &["random", "rand"],
        "rules have no randomness; give a move a parameter, and every value is tried",
    ),
];

/// Counterparts of a name after a dot.
const ATTRIBUTE_COUNTERPARTS: &[(&[&str], &str)] = &[
    (&["count", "len", "length"], "size"),
    (&["position", "pos", "location"], "cell"),
    (&["row", "dy"], "y"),
    (&["col", "column", "dx"], "x"),
    (&["value", "digit"], "number"),
    (&["char", "character"], "symbol"),
    (&["turn_left", "ccw"], "left"),
    (&["turn_right", "cw", "clockwise"], "right"),
    (&["lower", "lowercase"], "letter"),
];

const ATTRIBUTE_ADVICE: &[(&[&str], &str)] = &[
    (&["neighbours", "neighbors"], "write `neighbours(c)`"),
    (
        &[
            "north", "south", "east", "west", "up", "down", "above", "below",
        ],
        "add a direction to the cell, as in `c + north`",
    ),
    (
        &["empty", "is_empty", "free", "open"],
        "write `s.size == 0` for a set, and `free(c)` or `open(c)` for a cell",
    ),
    (
        &["exists", "alive", "removed"],
        "`p != none` holds while a piece is on the grid",
    ),
    (&["first"], "the first member of a set is `s[0]`"),
];

/// Counterparts of the type of a field.
const TYPE_COUNTERPARTS: &[(&[&str], &str)] = &[
    (&["number", "integer", "long", "nat"], "int"),
    (&["float", "double", "real"], "decimal"),
    (&["char", "character", "letter"], "symbol"),
    (&["boolean"], "bool"),
];

const TYPE_ADVICE: &[(&[&str], &str)] = &[
    (
        &["string", "str", "text", "chars", "digits"],
        "`word` keeps a name as one value, and `letters` as a list of symbols, of which `.number` gives a digit's value",
    ),
    (
        &["grid", "map", "board"],
        "a grid is read by a step of its own, with no `read`: `level grid`",
    ),
    (
        &["list", "array", "ints"],
        "write `n of int` for a list of known length, or `many int` for the rest of the line",
    ),
];

/// Advice on a name that is assigned to.
const VARIABLE_ADVICE: &[(&[&str], &str)] = &[(
    &["tile", "grid", "board", "map"],
    "to give a cell another tile, write `change c to floor`, and `becomes floor` on its tile; in a hook, the cell is `here`",
)];

const ACTION_ADVICE: &[(&[&str], &str)] = &[
    (
        &["swap"],
        "swap values with `together { a = b; b = a }`, and pieces with `together swapping { step a d; step b -d }`",
    ),
    (
        &["reverse", "rotate", "shift"],
        "assign the elements at once, as in `together { for i in 0..k { a[i] = a[k - i] } }`",
    ),
    (&["toggle"], "write `x = not x`"),
    (
        &["move", "step"],
        "write `step p d`, which takes no brackets",
    ),
    (
        &["place", "teleport"],
        "write `place p at c`, which takes no brackets",
    ),
    (
        &["set_tile", "change"],
        "write `change c to floor`, and `becomes floor` on the cell's tile",
    ),
    (
        &["fail", "lose", "die"],
        "`require false` blocks this move, and `never …` forbids a state",
    ),
];

/// The word to write for `name`, where a name of this sort is expected.
pub fn counterpart(sort: &str, name: &str) -> Option<&'static str> {
    match sort {
        "attribute" => look_up(ATTRIBUTE_COUNTERPARTS, name),
        "type" => look_up(TYPE_COUNTERPARTS, name),
        _ => look_up(COUNTERPARTS, name),
    }
}

pub fn advice(sort: &str, name: &str) -> Option<&'static str> {
    match sort {
        "name" => look_up(ADVICE, name),
        "attribute" => look_up(ATTRIBUTE_ADVICE, name).or_else(|| look_up(ADVICE, name)),
        "type" => look_up(TYPE_ADVICE, name),
        "variable" => look_up(VARIABLE_ADVICE, name),
        "action" => look_up(ACTION_ADVICE, name),
        _ => None,
    }
}

fn look_up(table: &[(&[&str], &'static str)], name: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(names, _)| names.contains(&name))
        .map(|(_, answer)| *answer)
}
