//! What the editor says about the smaller words: those that only continue a declaration, a
//! statement or an expression.

#[rustfmt::skip]
pub(super) const SMALL_WORDS: &[(&str, &str)] = &[
    // Grids
    ("3d", "`grid 3d`: the grid has layers, written with a blank line between them"),
    ("wrap", "`grid wrap`: a step off one edge comes back at the opposite one"),
    ("ragged", "`grid ragged`: rows may differ in length"),
    ("spaced", "`grid spaced`: blanks or commas stand between cells, so a symbol may be a number"),
    ("hex", "`grid hex`: the cells are hexagons, written in every other column"),
    ("edges", "`grid edges`: walls lie between cells, and levels are drawn at double size"),
    ("by", "`grid 8 by 8` gives a size; `reach c from a by NEXT` says where a search goes on to"),
    // Tiles and pieces
    ("passable", "it neither blocks other pieces nor is blocked by them"),
    ("joined", "the cells with one symbol, which must touch, make one rigid piece"),
    ("scattered", "the cells with one symbol are one rigid piece, and need not touch"),
    ("grouped", "each group of touching cells with one symbol is a rigid piece of its own"),
    ("exactly", "`exactly 1`: a level must have so many of these"),
    ("least", "`at least 1`: a level must have so many of these, or more"),
    ("most", "`at most 1`: a level may have no more of these"),
    ("on", "`PIECE on TILE` tests what is under a piece; `'@' on floor` declares it; `on enter` begins a hook"),
    ("enter", "`on enter { … }`: runs when a piece steps onto this tile"),
    ("leave", "`on leave { … }`: runs when a piece steps off this tile"),
    ("at", "`KIND at CELL` is the piece there; `PIECE at CELL` tests, declares or sets where a piece is"),
    // State
    ("period", "`clock time period 4`: after so many moves the clock is 0 again"),
    ("set", "`var taken: set of gem`: a variable that holds any of these members"),
    ("of", "`set of gem` is a set's type; `3 of int` reads a list; `grid 8 by 8 of '.'` fills a grid"),
    ("more", "`prefer more fuel`: a state with more of it, and no other difference, is never worse"),
    ("less", "`prefer less heat`: a state with less of it, and no other difference, is never worse"),
    ("true", "the truth value of a condition that holds"),
    ("false", "the truth value of a condition that does not hold"),
    ("none", "no value: a piece that is off the grid, or a search that found nothing"),
    // Moves and statements
    ("as", "`as \"LABEL\"`: how a move or a direction is printed; `accept 'p' as '@'` gives another symbol"),
    ("key", "`key \"s\"`: the key that makes this move in a game"),
    ("let", "`let name = VALUE`: names a value for the rest of the block"),
    ("if", "`if CONDITION { … } else { … }` chooses statements; `if CONDITION then A else B` chooses a value"),
    ("then", "`if CONDITION then A else B`: the value when the condition holds"),
    ("else", "what happens when an `if` does not hold or a `try` fails; after `check`, the message"),
    ("match", "`match VALUE { … }`: chooses the first case that fits"),
    ("for", "`for x in SET`: goes through each member in order"),
    ("while", "`while CONDITION { … }`: runs the block for as long as the condition holds"),
    ("repeat", "`repeat N { … }`: runs the block so many times; in `input`, with no number, to the end"),
    ("also", "`goal also CONDITION`: must hold too; it is how a variant adds to a goal"),
    ("swapping", "`together swapping { … }`: two pieces may pass through each other"),
    ("add", "`add VALUE to SET`: puts a member into a set, or in `input` onto a list"),
    ("to", "where something goes, as in `add x to s`, `change c to floor` and `steps from a to b`"),
    ("from", "where something comes from, as in `remove x from s` and `reach c from a`"),
    // Expressions
    ("and", "`A and B`: both hold; `B` is looked at only if `A` holds"),
    ("or", "`A or B`: at least one holds; `B` is looked at only if `A` does not"),
    ("not", "`not A`: holds if `A` does not; `x not in SET` tests that it is no member"),
    ("in", "`x in SET`: tests for a member, or names each member in turn"),
    ("where", "`where CONDITION`: keeps only the members for which this holds"),
    ("all", "`all x in SET: CONDITION`: holds if it does for every member"),
    ("any", "`any x in SET: CONDITION`: holds if it does for some member; in `grid any by 3`, any length"),
    ("count", "`count x in SET: CONDITION`: how many members it holds for"),
    ("sum", "`sum x in SET: NUMBER`: the total over the members"),
    ("min", "`min(a, b)`, or `min x in SET: NUMBER`: the least"),
    ("max", "`max(a, b)`, or `max x in SET: NUMBER`: the greatest"),
    ("first", "`first x in SET: CONDITION`: the first member for which it holds, or `none`"),
    ("otherwise", "`steps from A to B otherwise N`: `N` if there is no way"),
    // Appearance
    ("draw", "`draw THINGS where CONDITION color … shape … text …`: how cells or pieces look"),
    ("hide", "`hide time`: leaves variables, pieces or tiles out of pictures"),
    ("color", "`color \"gold\"`: a CSS name or `\"#1a7f8e\"`; in a `draw`, any value has a colour"),
    ("shape", "`shape \"star\"`: square, circle, diamond, triangle, star, ring or cross"),
    ("text", "`text VALUE`: what a `draw` writes on a cell or a piece"),
    // Input
    ("read", "`read rows: int, columns: int`: reads values from the input, and names them"),
    ("maybe", "`maybe read …`: reads the fields if they all fit, and otherwise nothing"),
    ("many", "`sizes: many int`: a list, up to the end of the line"),
    ("each", "`each line { … }`: runs the block once for each line of the input"),
    ("line", "`each line { … }` reads line by line; `read line` skips the rest of one"),
    ("until", "`repeat until \"0 0\" { … }`: stops at this text"),
    ("flat", "`grid 4 by 4 flat`: reads the cells in order, with no regard to rows"),
    ("unless", "`ignore unless \"PATTERN\"`: lines that do not match count as blank"),
    ("notes", "`ignore notes`: lines that do not look like rows of the grid count as blank"),
    ("runs", "`expand runs`: in a row, a number repeats the symbol after it"),
    ("above", "`title above \"PATTERN\"`: titles stand before their levels"),
    ("below", "`title below \"PATTERN\"`: titles stand after their levels"),
    // Output
    ("print", "`print \"text {value}\"`: writes a line of the answer"),
    ("solved", "`when solved`: what to print for a level with a proved best solution"),
    ("unsolvable", "it is proved that no goal can be reached; used after `when` and `expect`"),
    ("unknown", "`when unknown`: what to print when a limit stops the search"),
    ("invalid", "`when invalid`: what to print for a level that cannot be read"),
    ("best", "`best states`: the states that lie on some best solution"),
    ("within", "`states within 50`: the states that can be reached for no more than this"),
    // Levels
    ("with", "`level with size = 3`: sets parameters for this level"),
    ("solvable", "`expect solvable`: the level has a solution"),
    ("unique", "`expect unique`: there is exactly one best solution"),
    ("no", "`expect no dead ends`: a goal can be reached from every reachable state"),
    ("dead", "`expect no dead ends`: a goal can be reached from every reachable state"),
    ("ends", "`expect no dead ends`: a goal can be reached from every reachable state"),
    ("needs", "`expect needs push`: every solution uses this move, tile or piece, or meets this condition"),
    ("prints", "`expect prints \"text\"`: the answer is printed as this"),
    ("wins", "`expect wins \"E E S\"`: these moves reach a goal"),
    ("fails", "`expect fails \"E E\"`: these moves stop short of a goal, or one is not allowed"),
];

#[cfg(test)]
mod tests {
    const GRAMMARS: [&str; 2] = [
        include_str!("../../../grammar/daedal.pest"),
        include_str!("../../../grammar/input.pest"),
    ];

    #[test]
    fn every_keyword_of_the_grammar_has_a_hover() {
        let rules = GRAMMARS.iter().flat_map(|grammar| grammar.lines());
        let keywords = rules.filter(|rule| rule.ends_with("\" ~ !name_char }"));
        let words: Vec<&str> = keywords.filter_map(|rule| rule.split('"').nth(1)).collect();
        assert!(words.len() > 100);
        let is_unexplained = |word: &&str| crate::hover(&format!("goal {word}"), 6).is_none();
        let unexplained: Vec<&str> = words.into_iter().filter(is_unexplained).collect();
        assert_eq!(unexplained, [""; 0]);
    }
}
