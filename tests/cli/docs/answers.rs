//! The wording of answers: loops over a solution, and padding.

use super::{MAZE, WALK, fails, prints};

#[test]
fn a_loop_over_the_path_sees_the_state_after_each_move() {
    let output = "when solved {\n for m in path { print \"{m.number}. {m} {p.cell}\" }\n\
        print \"{count m in path: p.y == 1} {[\"{m | lower}\" for m in path where m.number > 1] | commas} {p.cell}\"\n}";
    prints(
        &[MAZE, WALK, output],
        "@#\n.X",
        "1. S (0,1)\n2. E (1,1)\n2 e (1,1)",
    );
    fails(
        &[MAZE, WALK, "when unsolvable { for m in path { print m } }"],
        "@X",
        "E023",
    );
}

#[test]
fn numbers_and_words_are_padded() {
    let output = "when solved print \"[{cost | pad 3}][{path | pad_right 4}][{-cost | zeros 4}][{0xBEEF | hex | upper | zeros 6}][{'é'.upper | pad 1}]\"";
    prints(&[MAZE, WALK, output], "@.X", "[  2][E E ][-002][00BEEF][É]");
    fails(
        &[MAZE, WALK, "when solved print \"{cost | pad}\""],
        "@X",
        "E022",
    );
}
