//! The mistakes of a first draft: each gives one report, whose help says what to write.

use super::{assert_fix_mends, check};

const BASE: &str = "tile wall '#' solid\ntile floor '.'\ntile exit 'X'\npiece p '@' on floor\npieces crate '$' on floor
move walk(d: direction) { step p d }\ngoal p on exit\n";

/// Each case is added to `BASE`, unless it begins with `use`. It gives one error, with these words
/// in its help.
fn assert_helps(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(draft, words)| {
        let base = if draft.starts_with("use") { "" } else { BASE };
        let text = format!("{base}{draft}\n");
        let output = check(&text);
        let reports = output.records("diagnostic");
        assert_fix_mends(&text, &reports);
        let holds = matches!(&reports[..], [only] if only["help"].as_str().is_some_and(|help| help.contains(words)));
        (!holds).then(|| format!("{draft}: expected {words}\n{}", output.stdout))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn names_that_mean_a_built_in() {
    assert_helps(&[
        ("never path_length(p, exit[0]) > 3", "`steps from a to b`"),
        ("never manhattan(p, exit[0]) > 3", "`distance`"),
        ("never is_free(p + east)", "`free`"),
        ("never adjacent(p, crate[0])", "in neighbours"),
        ("never p == null", "`none`"),
        ("when solved print \"{num_moves}\"", "`moves`"),
        ("tile ice '~' on enter { step it d }", "`heading`"),
        ("never n > 3", "declare it"),
        ("var n: 0..3\nnever a[n] > 3", "an array is declared"),
        (
            "var size[crate]: 1..3\nnever crate.size > 9",
            "hides the built-in",
        ),
    ]);
}

#[test]
fn one_mistake_gives_one_report() {
    assert_helps(&[
        (
            "var fule: 0..9\nmove a when fuel > 0 { fuel -= 1 }\nmove b { fuel = 3 }",
            "did you mean `fuel`",
        ),
        ("move a when fuel > 0 { fuel -= 1 }", "declare it"),
        (
            "var c: [red, green, blue]",
            "enum kind { red, green, blue }",
        ),
        ("param xs = [[1, 2], [3, 4], [5, 6]]", "in a table"),
        ("param xs = [\"a\", \"b\", \"c\"]", "single quotes"),
        ("input { read n; level grid n by n }", "`read n: int`"),
        ("flag lit # one\n  # two  ", "//"),
        (
            "var on[0..3]: bool\nmove m(i: 1..3) when on[i - 1] and all j in 0..1: not on[j] {\n  on[i] = not on[i]\n}\nnever on[0]",
            "choose another word",
        ),
        (
            "input { repeat 2 { read row: 3 of symbol; add row to rows }; level grid }\nnever rows[0][1] == rows[0][2]",
            "`xs[row * n + i]`",
        ),
        (
            "input { repeat 2 { read a: int }; level grid }\nnever a[0] > a[1]",
            "`add x to xs`",
        ),
        (
            "input {\n  line \"{a} -> {b}\"\n  level grid\n}\nnever a > b",
            "`read` lists",
        ),
    ]);
}

#[test]
fn words_rows_and_tables_in_the_input() {
    assert_helps(&[
        ("param words = [\"cat\", \"cot\"]", "letter by letter"),
        ("param first_word = 'cat'", "list its letters"),
        (
            "input { read s: string; level grid }",
            "`letters` as a list",
        ),
        ("input { read s: many letters; level grid }", "in a loop"),
        (
            "input { read s: word; level grid }\nnever s.size > 2",
            "`letters`",
        ),
        (
            "input { read s: 4 of int; level grid }\nnever s[0, 1] > 2",
            "flat",
        ),
        (
            "input { read s: 2 of int; level grid }\nvar a[0..1]: 0..9 = s",
            "name the index",
        ),
        ("input { repeat until -1 { level grid } }", "is text"),
        ("when solved print \"Case \" + level", "inside one text"),
        ("enum hue { red, blue }\nvar h: hue = \"red\"", "no quotes"),
        (
            "enum hue { red, blue }\nvar h: hue\nnever h == \"red\"",
            "no quotes",
        ),
        (
            "table t[0..1, 0..1] = [[1, 2], [3, 4]]\nnever t[0] == 1",
            "a whole row",
        ),
        (
            "input { read t: int[2][4]; level grid }",
            "rows * columns of int",
        ),
        (
            "var n: 0..9\nmove m(i: 0..1) {\n  match i {\n    0: n = 1\n    1: { n = 2; n += 1 }\n  }\n}",
            "else if",
        ),
    ]);
}

#[test]
fn operands_that_do_not_fit() {
    assert_helps(&[
        ("never p.cell < exit[0]", "`a.y < b.y`"),
        ("var d: direction\nmove turn { d += 1 }", "`d.left`"),
        ("var d: direction\nnever d == 'N'", "`d == north`"),
        (
            "enum hue { red, blue }\nvar h: hue\nnever h == 0",
            "`== red`",
        ),
        (
            "enum hue { red, blue }\nvar h: hue\nnever [3, 4][h] == 3",
            "`x - red`",
        ),
        ("enum hue { red, blue }\nvar h: hue = 1", "`red + n`"),
        ("move m cost 1.0 / 3 {}", "every divisor"),
        ("var n: 0..3\nnever n == none", "only a cell or a piece"),
        ("flag lit\nnever lit == 1", "by itself"),
        ("never p + east == '#'", "`c.symbol`"),
        (
            "move m { for d in direction { step p direction } }",
            "write `d`",
        ),
        ("move m(c: crate) { step crate north }", "write `c`"),
    ]);
}

#[test]
fn phrases_from_other_languages() {
    assert_helps(&[
        (
            "move m { match p.x { 0: step p north, 1: step p south } }",
            "else if",
        ),
        (
            "move m { cost += match p.x { 0: 1; else: 2 } }",
            "`match` is written",
        ),
        (
            "move m {\n  cost += match p.x {\n    0: 1\n    default 2\n  }\n}",
            "`match` is written",
        ),
        ("never for c in crate: c on exit", "`all c in crate: …`"),
        ("never all(c on exit for c in crate)", "`all x in set: …`"),
        ("never no c in crate: c on exit", "not any"),
        ("move m { if p on exit then remove p }", "in braces"),
        ("move m { if p on exit { win } }", "only the `goal`"),
        (
            "move m(d: direction) { step crate at p + d d }",
            "bracket it",
        ),
        ("var a: list of 0..3", "use an array"),
        (
            "tile ice '~' on enter when p.x > 0 { }",
            "`require condition`",
        ),
        ("when solved print cost, path", "put the values in it"),
        ("input { while true { level grid } }", "`repeat { … }`"),
        ("input { var n: 0..9; level grid }", "`let n = 0`"),
        (
            "input { read n: int; grid; put n + 1 at 0, 0; level }",
            "bracket it",
        ),
        ("def f(n: int) = if n == 0 then 1 else f(n - 1)", "`table`"),
    ]);
}

#[test]
fn variants() {
    assert_helps(&[
        (
            "use \"inspector-cat\"\nreplace def distance(a: cell, b: cell) = 1",
            "another name",
        ),
        (
            "use \"pacman\"\ntile ghost 'A'",
            "begin this one with `replace`",
        ),
        (
            "use \"pacman\"\nreplace tile lava 'L' solid",
            "leave out `replace`",
        ),
    ]);
}

#[test]
fn sets_tiles_and_cells() {
    assert_helps(&[
        (
            "var keys: set of 'a'..'z'\nnever [k for k in keys] == []",
            "`a.size == 0`",
        ),
        (
            "var keys: set of 'a'..'z'\nmove m { keys.add('a') }",
            "`add x to s`",
        ),
        ("never crate.count == 0", "`size`"),
        ("never p.position == cell(1, 1)", "`cell`"),
        ("never p at 1, 1", "`cell(x, y)`"),
        (
            "move m(d: direction) { if p + d is wall { } }",
            "`c on wall`",
        ),
        ("move m(d: direction) { step p + d }", "leave out the `+`"),
        (
            "tile key 'k' on enter { remove here }",
            "`change c to floor`",
        ),
        (
            "tile key 'k' on enter { here = floor }",
            "`change here to floor`",
        ),
        (
            "flag shut\ntile door 'D' solid when shut",
            "`on enter { require condition }`",
        ),
        ("pieces coin 'c' on floor on enter { }", "`after move`"),
        ("flag done\nmove m { set done }", "`done = true`"),
        ("flag done\nmove m { done = yes }", "`true`"),
        ("input { skip line; level grid }", "`read line`"),
    ]);
}

/// Each entry of the table of idioms is reached by its own draft.
#[test]
fn every_idiom() {
    let (mut place, mut draft, mut tried) = ("", None, 0);
    let mut wrong = Vec::new();
    for line in include_str!("../../../src/lang/syntax/idioms.txt").lines() {
        match line.split_once(": ") {
            Some(("place", name)) => place = name,
            Some(("  draft", text)) => draft = Some(text),
            Some(("  help", help)) => {
                let draft = draft
                    .take()
                    .unwrap_or_else(|| panic!("no draft for {help}"));
                let text = match place {
                    "statement" | "match as a statement" => {
                        format!("move m(d: direction) {{\n  {draft}\n}}")
                    }
                    "input" => format!("input {{\n  {draft}\n  level grid\n}}"),
                    _ => draft.replace("\\n", "\n"),
                };
                let reports = check(&format!("{BASE}{text}\n")).records("diagnostic");
                let mut said = reports.iter().filter_map(|report| report["help"].as_str());
                // A `$` and the letter after it stand for words of the draft.
                let is_it = |said: &str| {
                    let mut parts = help.split('$');
                    parts.next().is_some_and(|first| said.starts_with(first))
                        && parts.all(|part| said.contains(&part[1..]))
                };
                if !said.any(is_it) {
                    wrong.push(format!("{draft}: {reports:?}"));
                }
                tried += 1;
            }
            _ => {}
        }
    }
    assert!(tried > 100 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn symbols_lists_and_fields_that_are_misnamed() {
    assert_helps(&[
        ("never 'a' on exit", "r.symbol == 'a'"),
        ("never crate['a'] on exit", "r.symbol == 'a'"),
        ("never p.symbol == \"a\"", "single quotes"),
        ("never cell(0, 0).piece == p", "`piece at c`"),
        ("var hp: 0..3\nmove hit { p.hp += 1 }", "`var hp[robot]: …`"),
        (
            "never p.x == a + b\ninput { read a, b: int; level grid }",
            "read a: int, b: int",
        ),
        (
            "var s: list of 1..3 at most 3\nmove m { remove s[0] }",
            "`drop first from s`",
        ),
        (
            "input { read row: letters; add (row, n: 1) to line_of; level grid }",
            "`add row to all_row`",
        ),
    ]);
}

#[test]
fn help_uses_the_words_of_the_draft() {
    assert_helps(&[
        ("param size: int = 2 * 4", "`param size = 2 * 4`"),
        ("move turn-left { }", "`turn_left`"),
        ("tile lava 'L' deadly", "`never player on lava`"),
        ("never no crate", "`crate.size == 0`"),
        ("never crate on exit", "`all p in crate: p on exit`"),
        ("var wheel[4]: 0..9", "`0..3` has 4"),
    ]);
}

#[test]
fn a_word_that_is_meant_is_not_taken_for_a_slip() {
    assert_helps(&[
        ("tile air ' '\nmove go(d: dir) { step p d }", "`direction`"),
        ("move go(way: direction) { step p dir }", "`way`"),
        ("var a: array[4] of 0..9", "use an array"),
        ("never p.x > 0 xor p.y > 0", "`a != b`"),
        (
            "var n: 0..9\nmove m { if n > 0 { n-- } }",
            "taking one away",
        ),
        ("pieces box 'B' on floor pushable", "`move push"),
        ("never p at (1, 2)", "`cell(x, y)`"),
        ("move m { steps += 1 }", "declare it"),
        ("action flip(i: int) { }\nmove m { flip 2 }", "`flip()`"),
    ]);
}

#[test]
fn arrays_and_folds() {
    assert_helps(&[
        ("var a[0..1]: 0..9\nnever a == [1, 2]", "`a[i]`"),
        ("var a[0..1, 0..1]: bool\nnever a[0][1]", "`a[i, j]`"),
        ("var a: bool[4]", "after its name"),
        ("var a: 0..9[4]", "after its name"),
        ("var a[0..1]: 0..9\nnever sum(a) > 3", "`sum i in"),
        ("var a[0..1]: 0..9\nnever max(a) > 3", "`max i in"),
        ("never sum c in crate: c.x == 3", "bracket it"),
        ("never count c in crate: c on exit == 3", "bracket it"),
        ("never count c in crate: c.x == 3", "bracket it"),
        ("never count(crate) == 0", "`s.size`"),
        ("never cell[0, 0] on wall", "`cell(x, y)`"),
        (
            "var a[0..1]: 0..9\nmove m { swap(a[0], a[1]) }",
            "`together",
        ),
    ]);
}

#[test]
fn kinds_and_tiles_where_one_value_is_needed() {
    assert_helps(&[
        ("move m(k: crate or crate) { step k north }", "in a list"),
        (
            "tile pit 'O' on enter { require it == crate }",
            "`p in crate`",
        ),
        (
            "tile pit 'O' on enter { tile = floor }",
            "`change c to floor`",
        ),
        ("tile pit 'O' on enter { step self heading }", "`it`"),
        ("never wall(p)", "`c on wall`"),
        ("never p.tile == wall", "`c on wall`"),
        ("never all c in exit: crate on c", "`crate at c`"),
        ("never p on [exit, wall]", "`p on a or p on b`"),
    ]);
}

#[test]
fn fields_of_an_input() {
    assert_helps(&[
        (
            "param n = 1\ninput { read n, m: int; level grid }",
            "`n: int`",
        ),
        ("input { read n: int, a: int[n]; level grid }", "`n of int`"),
        ("input { read c: char; level grid }", "`symbol`"),
        ("input { read grid }", "`level grid`"),
        ("input { read 'x'; level grid }", "double quotes"),
        (
            "input { read n: int; level grid }\nnever n[0] == 1",
            "`add x to xs`",
        ),
        (
            "input { read n: int; level grid }\nmove m { n -= 1 }",
            "start a variable",
        ),
    ]);
}

#[test]
fn a_mistake_on_a_later_line_of_a_declaration() {
    assert_helps(&[
        ("tile ice '~'\n  on enter { require !open(here) }", "`not`"),
        (
            "tile ice '~'  // slippery\n  on enter {\n    try step it heading\n  }",
            "`try { step p d }`",
        ),
        ("tile ice '~'\n  on exit { }", "`on leave"),
        ("tile ice '~'\n  onn enter { }", "`on`"),
        ("level \"\"\"\n  @X\n\"\"\"\nexpect 1", "`expect cost 6`"),
        ("never p on wall\n  and !open(p)", "`not`"),
        ("draw exit\n  colour \"red\"", "`color`"),
        ("draw exit\n  color red", "\"red\""),
        ("draw exit\n  shape star", "\"star\""),
    ]);
}

#[test]
fn what_follows_a_bare_level_need_not_be_its_grid() {
    let help = |text: &str| {
        let reports = check(&format!(
            "var n: 0..3\nmove m {{ n = 1 }}\ngoal n == 1\nlevel\n{text}\n"
        ))
        .records("diagnostic");
        reports[0]["help"].as_str().unwrap().to_owned()
    };
    assert!(help("strategy greedy").contains("a list of declarations"));
    assert!(help("heuristic 3 - n").contains("`bound cost >= …`"));
    assert!(help("  @.X").contains("\"\"\""));
}

#[test]
fn a_puzzlescript_game_gets_one_report() {
    let game = "title Push\n\n=======\nOBJECTS\n=======\n\nWall\nbrown\n\nCOLLISIONLAYERS\n\nPlayer, Wall\n\n\
        RULES\n[ > Player | Crate ] -> [ > Player | > Crate ]\n";
    let reports = check(game).records("diagnostic");
    assert_eq!(reports.len(), 1);
    assert_eq!(reports[0]["message"], "this is a PuzzleScript game");
}
