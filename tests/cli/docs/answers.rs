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

#[test]
fn totals_over_levels_come_last_and_only_if_each_has_a_verdict() {
    let output = "when solved print cost; when unsolvable print \"no\"\n\
        when finished print \"{sum solved levels: level * cost} {[level for unsolvable levels]} {count levels where width > 2: p.x == 0}\"";
    prints(&[MAZE, WALK, output], "@X\n\n@#X\n\n@.X", "1\nno\n2\n7 2 2");
    let spoilt = super::solve(&[MAZE, WALK, output], "@X\n\n@?X", &[]);
    assert_eq!((spoilt.stdout.as_str(), spoilt.status), ("1\n", 1));
    assert!(spoilt.stderr.contains("`when finished` is left out"));
    let streamed = super::solve(&[MAZE, WALK, output], "@X\n\n@.X\n", &["--stream"]);
    assert_eq!(streamed.stdout, "1\n2\n5  1\n");
    fails(&[MAZE, WALK, "when finished print cost"], "@X", "E023");
    fails(
        &[MAZE, WALK, "when finished print sum levels: cost"],
        "@X",
        "E023",
    );
}

#[test]
fn ties_go_to_the_first_solution_in_declared_order() {
    // Going south first is dearer at first, so a search by cost comes to that way last.
    let rules = "move walk(d: direction) cost (if d == south and p.x == 0 then 3 else if d == east and p.y == 1 then 1 else 2) { step p d }\n\
        goal p on exit; when solved print path; ties first";
    prints(&[MAZE, rules], "@.\n.X", "S E");
}

#[test]
fn an_event_can_be_needed_and_is_no_part_of_the_state() {
    let rules = "event bumped\nmove walk(d: direction) { step p d; if p + d on wall { note bumped } }\ngoal p on exit\n";
    let run = |command, grid: &str| {
        let text = format!("{MAZE}{rules}level \"\"\"\n{grid}\n\"\"\" expect needs bumped\n");
        crate::run::puzzle(command, &text, &["--json"])
    };
    assert_eq!(run("test", "@.#\n#X#").status, 0);
    assert_eq!(run("test", "@.#\n.X.\n...").status, 1);
    let analysis = &run("analyze", "@.#\n#X#").records("analysis")[0];
    let event = analysis["mechanics"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&event["kind"], &event["use"], &analysis["states"]),
        (&"event".into(), &"needed".into(), &3.into())
    );
}
