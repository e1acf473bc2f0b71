//! Tiles that change, spare pieces, bodies, hexagons, walls between cells, and output over states.

use super::{MAZE, WALK, answers, fails, prints};

const COST: &str = "when solved print cost; when unsolvable print \"none\"";

#[track_caller]
fn costs(source: &[&str], input: &str, expected: &str) {
    prints(&[source, &[COST]].concat(), input, expected);
}

/// After `start { body }`, `text` prints as `expected`.
#[track_caller]
fn leaves(declarations: &str, input: &str, body: &str, text: &str, expected: &str) {
    let rules =
        format!("start {{ {body} }}; move pass {{}}; goal true; when solved print \"{text}\"");
    prints(&[MAZE, declarations, &rules], input, expected);
}

#[track_caller]
fn refuses(declarations: &str, input: &str, body: &str, code: &str) {
    let rules = format!("start {{ {body} }}; move pass {{}}; goal true");
    fails(&[MAZE, declarations, &rules], input, code);
}

const ROCK: &str = "tile rock 'O' solid becomes ice; tile ice '~' becomes floor, wall";

#[test]
fn every_question_sees_the_present_tile() {
    let asks = "{p + east on rock} {open(p + east)} {free(p + east)} {(p + east).symbol} {rock.size} {floor}";
    let level = "@OX.";
    leaves(ROCK, level, "", asks, "true false false O 1 (0,0) (3,0)");
    let dig = "change p + east to floor";
    leaves(
        ROCK,
        level,
        dig,
        asks,
        "false true true . 0 (0,0) (1,0) (3,0)",
    );
    leaves(ROCK, level, dig, "{steps from p to exit}", "2");
    let cross = "change p + east to ice; step p east";
    leaves(ROCK, level, cross, "{p on ice} {p on rock}", "true false");
    leaves(ROCK, level, "change p to floor", "{p on floor}", "true");
}

#[test]
fn a_solid_tile_that_changes_stops_pieces() {
    refuses(ROCK, "@O", "step p east", "E046");
    refuses(ROCK, "@O", "place p at p + east", "E046");
    refuses(ROCK, "@~", "change p + east to wall; step p east", "E046");
    refuses(ROCK, "@~", "step p east; change p to wall", "E046");
    refuses(&format!("{ROCK}; piece q at rock[0]"), "@O", "", "E047");
}

#[test]
fn a_tile_changes_only_as_declared() {
    refuses(ROCK, "@O", "change p to ice", "E060");
    refuses(ROCK, "@O", "change p to exit", "E024");
    refuses(ROCK, "@O", "change none to ice", "E046");
    let table = format!("{ROCK}; table t = steps from floor to exit");
    refuses(&table, "@OX", "", "E023");
}

#[test]
fn hooks_and_moves_follow_a_changing_tile() {
    let tiles = "tile mud '%' becomes toll on enter { cost += 10 } on leave { change here to toll }
        tile toll on enter { cost += 100 }; flag far; tile key 'k' on enter { far = true }
        goal also far";
    costs(&[MAZE, WALK, tiles], "k%@X", "115");
    let digging = "tile dirt 'D' solid becomes floor; var dug: 0..2
        move dig(c: dirt) { change c to floor; dug += 1 }; goal also dug == 2";
    costs(&[MAZE, WALK, digging], "@DX\n\n@DXD", "none\n4");
}

const EGGS: &str = "pieces egg 'e' on floor spare 1; var age[e in egg]: 0..9 = e.x";

#[test]
fn spawn_takes_a_spare_piece() {
    let ages = "{[e.age for e in egg]}";
    leaves(EGGS, "@e..", "spawn egg at cell(3, 0)", ages, "1 3");
    let again = "spawn egg at cell(2, 0); remove egg at cell(1, 0); spawn egg at cell(3, 0)";
    leaves(EGGS, "@e..", again, ages, "2 3");
    let full = "spawn egg at cell(1, 0); try { spawn egg at cell(1, 0) }";
    leaves(EGGS, "@..", full, ages, "1");
    refuses(
        EGGS,
        "@..",
        "for c in floor where free(c) { try { spawn egg at c } }",
        "E060",
    );
    refuses(
        "pieces egg 'e' on floor",
        "@.",
        "spawn egg at p + east",
        "E027",
    );
    refuses("pieces egg 'a'..'c' on floor spare 1", "@.", "", "E023");
    refuses("pieces egg spare 99999", "@.", "", "E005");
}

#[test]
fn a_removed_piece_leaves_no_trace_in_the_state() {
    let rules = "pieces egg spare 1; var age[egg]: 0..9
        move lay when egg.size == 0 { spawn egg at p + east }
        move wait(e: egg) when e.age < 9 { e.age += 1 }
        move eat(e: egg) { remove e }
        goal true; when solved print count states within 99: true";
    prints(&[MAZE, rules], "@.", "11");
}

const SNAKE: &str = "piece snake 'S' on floor chain '^', 'v', '<', '>' grows 1";
const COILED: &str = "@>S.\n.^<.";

#[test]
fn a_chain_is_one_piece() {
    let cells = "{snake.cells}";
    leaves(SNAKE, COILED, "", cells, "(2,0) (1,0) (1,1) (2,1)");
    let asks = "{piece at cell(2, 1)} {snake at cell(1, 1)} {piece.size} {snake.height} {free(cell(1, 1))}";
    leaves(SNAKE, COILED, "", asks, "snake snake 2 2 false");
    let moved = "(3,0) (2,0) (2,1) (3,1)";
    leaves(SNAKE, COILED, "step snake east", cells, moved);
    leaves(SNAKE, COILED, "place snake at cell(3, 0)", cells, moved);
    leaves(
        SNAKE,
        COILED,
        "remove snake; step p east",
        "{snake.cells.size}",
        "0",
    );
    refuses(SNAKE, COILED, "step p east", "E046");
    refuses(SNAKE, "@>S<", "", "E041");
    refuses(SNAKE, "@<S.", "", "E041");
    refuses(SNAKE, COILED, "together swapping {}", "E023");
}

#[test]
fn place_gives_a_body_new_cells() {
    let grow = "place snake at [snake + east, snake.cells]";
    leaves(SNAKE, "@>S..", grow, "{snake.cells}", "(3,0) (2,0) (1,0)");
    refuses(SNAKE, "@>S..", &format!("repeat 2 {{ {grow} }}"), "E060");
    refuses(SNAKE, "@>S", grow, "E046");
    refuses(
        SNAKE,
        "@>S",
        "place snake at [snake.cell, snake.cell]",
        "E046",
    );
    refuses(SNAKE, "@>S", "place snake at []", "E046");
    refuses("", "@.", "place p at [p + east]", "E021");
    let blob = "pieces blob 'a', 'b' on floor joined grows 2";
    let merge = "let both = [c for b in blob, c in b.cells]; remove blob[1]; place blob[0] at both";
    leaves(blob, "@bba", merge, "{blob[0].cells}", "(1,0) (2,0) (3,0)");
}

#[test]
fn a_body_fires_the_hooks_of_the_cells_that_it_gains_and_loses() {
    let counted = "var entered: 0..9; var left: 0..9
        tile pad '_' on enter { entered += 1; require it == snake } on leave { left += 1 }
        piece snake 'S' on pad chain '^', 'v', '<', '>'";
    leaves(
        counted,
        "@>>S_",
        "step snake east",
        "{entered} {left}",
        "1 1",
    );
    leaves(
        counted,
        "@>>S\n.___",
        "step snake south",
        "{entered} {left}",
        "3 3",
    );
}

#[test]
fn one_symbol_can_draw_several_pieces() {
    let blocks = "pieces block 'a', 'b' on floor grouped";
    let sizes = "{[b.cells.size for b in block]}";
    leaves(blocks, "a.ab@\naaa.a", "", sizes, "5 1 1");
    refuses("pieces block 'a' on floor joined", "a@a", "", "E041");
}

#[test]
fn hexagons() {
    let level = " . . .\n@ # X";
    answers(&[MAZE, WALK, "grid hex"], level, "cost 3: NE E SE");
    let asks =
        "{distance(p, exit[0])} {east.left} {southwest.right} {neighbours(p).size} {cell.size}";
    leaves("grid hex", level, "", asks, "2 NE W 2 6");
    let bar = "grid hex; pieces bar 'a' on floor joined";
    leaves(
        bar,
        "@ a .\n . a .",
        "step bar[0] east",
        "{bar[0].cells}",
        "(4,0) (5,1)",
    );
    fails(&[MAZE, WALK, "grid hex"], "@ .\n. X", "E041");
    refuses("grid hex", level, "step p north", "E023");
    refuses("grid hex wrap", level, "", "E023");
}

#[test]
fn walls_between_cells() {
    let edges = [MAZE, WALK, "grid edges"];
    answers(&edges, "#####\n#@#X#\n# + #\n#. .#\n#####", "cost 3: S E N");
    answers(&edges, "#####\n#@#X#\n#####", "unsolvable");
    let wrapped = [MAZE, WALK, "grid edges wrap"];
    costs(
        &wrapped,
        "#####\n @#X\n#####\n\n#####\n @#X#\n#####",
        "1\nnone",
    );
    fails(&edges, "#####\n#@.X#\n#####", "E041");
    fails(&edges, "#####\n#@ X#", "E041");
    fails(&edges, "#####\n#@ X#\n#   #\n#.\n#####", "E041");
    let sized = "input { read w: int, h: int; level grid w by h }";
    let sized = [MAZE, WALK, "grid edges", sized];
    answers(&sized, "2 1\n#####\n#@ X#\n#####", "cost 1: E");
    fails(&sized, "3 1\n#####\n#@ X#\n#####", "E041");
}

#[test]
fn output_looks_at_many_states() {
    let shows = |extra: &str, text: &str, expected| {
        let output = format!("when solved print \"{text}\"");
        prints(&[MAZE, WALK, extra, &output], "@..\n.X.\n#..", expected);
    };
    shows("", "{[p for best states]}", "(0,0) (0,1) (1,0) (1,1)");
    shows("", "{[p.y for states within 3 where p.x > 0]}", "0 1 2");
    shows(
        "",
        "{count states within 1: true} {max states within 9: p.x + p.y}",
        "3 4",
    );
    let toll = "after move { if p at cell(1, 0) { cost += 0.5 } }";
    shows(
        toll,
        "{count best states: true} {count states within 1.2: true}",
        "3 2",
    );
    shows(
        "goal also true; maximize 0",
        "{count best states: true}",
        "4",
    );
    fails(&[MAZE, WALK, "never any best states: true"], "@X", "E023");
}
