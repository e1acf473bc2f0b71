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
        "`-d` is the direction opposite to `d`",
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
        &["count", "sum", "all", "any", "first"],
        "this takes no brackets: write `count c in crate: c on target`",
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
        "test the tile of a cell with `c on wall`, or read its symbol as `c.symbol`",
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

pub(super) fn counterpart(name: &str) -> Option<&'static str> {
    look_up(COUNTERPARTS, name)
}

/// The same, for a name after a dot.
pub(super) fn attribute_counterpart(name: &str) -> Option<&'static str> {
    let table: &[(&[&str], &str)] = &[
        (&["count", "len", "length"], "size"),
        (&["position", "pos", "location"], "cell"),
        (&["row"], "y"),
        (&["col", "column"], "x"),
    ];
    look_up(table, name)
}

pub(super) fn advice(name: &str) -> Option<&'static str> {
    look_up(ADVICE, name)
}

fn look_up(table: &[(&[&str], &'static str)], name: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(names, _)| names.contains(&name))
        .map(|(_, answer)| *answer)
}
