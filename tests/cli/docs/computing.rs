//! Tables, searches, lists, definitions with statements, and arithmetic.

use super::{MAZE, WALK, answers, fails, prints};

const NOTHING: &str = "move pass {}; goal true\n";

/// On a small maze, and with these declarations, `text` prints as `expected`.
#[track_caller]
fn shows(declarations: &str, text: &str, expected: &str) {
    let output = format!("when solved print \"{text}\"");
    let source = [MAZE, NOTHING, declarations, &output];
    prints(&source, "@#X\n...\n##.", expected);
}

#[track_caller]
fn refuses(declarations: &str, text: &str, code: &str) {
    let output = format!("when solved print \"{text}\"");
    fails(
        &[MAZE, NOTHING, declarations, &output],
        "@#X\n...\n##.",
        code,
    );
}

#[test]
fn a_table_has_a_formula_or_written_entries() {
    shows(
        "table t[i in 1..3, j in 0..1] = i * 10 + j",
        "{t[3, 0]}",
        "30",
    );
    shows(
        "table t[bool, 0..2] = [[1, 2, 3], [4, 5, 6]]",
        "{t[true, 1]}",
        "5",
    );
    shows(
        "enum e { a, b }; table w[e] = [1, 2.5]",
        "{a.w} {b.w}",
        "1 2.5",
    );
    shows(
        "table t[0..2] = [[], [7], [8, 9]]",
        "{t[0].size} {t[2]}",
        "0 8 9",
    );
    shows(
        "table t = [c.x for c in exit]",
        "{t} {t[0]} {2 in t}",
        "2 2 true",
    );
    shows("table t[c in exit]: cell = none", "{t[exit[0]]}", "none");
    refuses("table t[0..2] = [1, 2]", "{t[0]}", "E022");
    refuses("table t[0..1, 0..1] = [1, 2, 3, 4]", "{t[0, 0]}", "E021");
    refuses("table t[0..1] = [[1], 2]", "{t[0]}", "E021");
    refuses("table t[c in cell] = 1", "{t[none]}", "E060");
    refuses("table t[c in cell] = distance(c, p)", "{t[p]}", "E023");
    refuses(
        "table t[0..1] = [1, 2]; after move { t[0] = 1 }",
        "",
        "E024",
    );
    refuses(
        "table t[i in 0..9999, j in 0..9999] = 0",
        "{t[0, 0]}",
        "E005",
    );
}

#[test]
fn a_table_reads_its_earlier_entries() {
    let fibonacci = "table f[n in 0..80]: int = if n < 2 then n else before(n)
        def before(n: int) = f[n - 1] + f[n - 2]";
    shows(fibonacci, "{f[80]}", "23416728348467685");
    shows("table a = b + 1; table b = width", "{a}", "4");
    refuses("table f[n in 0..9]: int = f[9 - n]", "{f[0]}", "E065");
    refuses("table f[n in 0..9] = f[n - 1]", "{f[0]}", "E025");
    refuses(
        "table t = exit[0]; link(c: cell, d: direction) to t",
        "",
        "E023",
    );
}

#[test]
fn a_table_keeps_like_pieces_apart() {
    let rules = "pieces crate '$' on floor; table weight[crate] = [1, 10]
        move hop(c: crate, n: [1, 2]) cost c.weight { step c east * n }
        goal any c in crate: c on exit; when solved print cost";
    prints(&[MAZE, rules], "@$$....X", "3");
}

#[test]
fn a_table_gives_ranges_and_choices() {
    let rules = "table far = steps from cell(0, 0) to exit; var n: 0..far
        move count(k: 1..far) when n + k <= far { n += k }; goal n == far";
    answers(&[MAZE, rules], "@#X\n...", "cost 1: count(4)");
}

#[test]
fn steps_walk_round_walls() {
    shows("", "{steps from p to exit} {steps from p to p}", "4 0");
    shows("", "{steps from [p.cell, cell(2, 2)] to exit}", "2");
    shows("", "{steps from p to wall otherwise -1}", "-1");
    shows(
        "",
        "{steps c from p to exit where c.y == 0 otherwise 9}",
        "9",
    );
    shows("", "{steps c from p.cell to exit by neighbours(c)}", "2");
    shows("", "{steps n from 1 to 100 by [n + 1, n * 2]}", "8");
    refuses("", "{steps from p to wall}", "E065");
    refuses("", "{steps from 1 to 2}", "E021");
    refuses("", "{steps from p to exit where true}", "E001");
}

#[test]
fn reach_lists_the_nearest_first() {
    shows("", "{reach c from p where c.x < 2}", "(0,0) (0,1) (1,1)");
    shows("", "{reach c from p where false}", "(0,0)");
    shows("", "{(reach c from p + north).size}", "0");
    shows(
        "",
        "{reach n from 0 by [n + 3, n + 5] where n < 9}",
        "0 3 5 6 8",
    );
}

#[test]
fn a_search_that_is_kept_follows_what_it_depends_on() {
    let table = "table far[a in floor, b in exit] = steps from a to b";
    shows(table, "{[far[a, exit[0]] for a in floor]}", "4 3 2 1 2");
    let lists = "def sizes {
          let shut: set of cell = []; let found: set of int = []
          for s in floor { add s to shut; found = [found, (reach c from exit where c not in shut).size] }
          return found
        }";
    shows(lists, "{sizes}", "5 4 3 1 1");
    let crates = "pieces crate '$' on floor
        move take(b: crate) { remove b }
        goal (reach n from 0 by n + 1 where n <= crate.size).size == 1";
    prints(&[MAZE, crates, "when solved print cost"], "@$$", "2");
}

#[test]
fn a_push_goes_along_a_chain() {
    let rules = "pieces crate '$' on floor
        move push(d: direction) { together { for q in reach r from p by piece at r + d { step q d } } }
        goal all c in crate: c on exit";
    answers(&[MAZE, rules], "@$.$XX", "cost 3: E E E");
}

#[test]
fn let_names_a_list() {
    let run = |body: &str| format!("def f {{ {body}; return s }}");
    shows(
        &run("let s = [3, 1]; add 1 to s; add 2 to s"),
        "{f}",
        "3 1 2",
    );
    shows(&run("let s = [3, 1, 3]; remove 3 from s"), "{f}", "1");
    shows(
        &run("let s = []; while 2 not in s { add s.size to s }"),
        "{f}",
        "0 1 2",
    );
    shows(
        &run("let s = 5..9; s = [s[3..4], s[[1, 1]]]"),
        "{f}",
        "8 9 6 6",
    );
    let closure = "let s = [1]; settle { for n in s where n < 8 { add n * 2 to s } }";
    shows(&run(closure), "{f}", "1 2 4 8");
    refuses(&run("let s = []"), "{f}", "E021");
    refuses(&run("let s = [1]; s[0] = 2"), "{f}", "E024");
    refuses(&run("let s = [1]; s = s[0..1]"), "{f}", "E060");
    refuses(
        &run("let s = [1]; settle { s = [1 - s[0]] }"),
        "{f}",
        "E063",
    );
}

#[test]
fn try_and_hooks_keep_lists_apart() {
    let undone = "move walk(d: direction) {
          let s = [1]; try { add 2 to s; step p d }; cost += s.size
        }; goal p on exit";
    answers(&[MAZE, undone], "@X", "cost 3: E");
    let nested = "tile belt '>' on enter { let s = [here.x]; step it east; cost += s[0] }";
    answers(&[MAZE, WALK, nested], "@>>X", "cost 4: E");
}

#[test]
fn return_ends_a_definition_at_once() {
    let root =
        "def root(n: int) { for i in 0..n, j in [i] { if i * j >= n { return i } }; return -1 }";
    shows(root, "{root(50)} {root(-1)}", "8 -1");
    let halve = "def odd(n: int) { let m = n; while true { if m % 2 == 1 { return m }; m = m / 2 }; return 0 }";
    shows(halve, "{odd(40)}", "5");
    let count =
        "def f { let n = 0; repeat 9 { n += 1; if n == 3 { return n }; n += 0 }; return 0.5 }";
    shows(count, "{f}", "3");
    let sets = "def f(b: bool) { if b { return [] } else { return exit } }";
    shows(sets, "{f(true).size} {f(false)}", "0 (2,0)");
    refuses("def f { if width > 1 { return 1 } }", "{f}", "E027");
    refuses("def f { return 1; return 2 }", "{f}", "E023");
    refuses("def f { step p east; return 1 }", "{f}", "E023");
    refuses("action a { return 1 }; start { a() }", "", "E023");
}

#[test]
fn an_arm_may_have_several_values() {
    let size = "def size(n: int) = match n { 1, 2: 'a', 2 * 2..9: 'b', 3: 'c' }";
    shows(size, "{[size(n) for n in 1..5]}", "a a c b b");
    shows("", "{match p.cell { exit, wall: 1, else: 2 }}", "2");
    refuses(size, "{size(0)}", "E065");
    refuses("", "{match 1 { 1, 2: 0, 3, 2: 0 }}", "E013");
}

#[test]
fn symbols_and_members_can_be_counted_along() {
    shows("", "{'a' + 2} {'z' - 'a'} {'b' - 1}", "c 25 a");
    shows("enum e { a, b, c }", "{a + 2} {c - a}", "c 2");
    refuses("enum e { a, b, c }", "{c + 1}", "E060");
    refuses("", "{'a' - 999}", "E060");
    refuses("", "{'a' + 'b'}", "E021");
}

#[test]
fn bits_and_powers() {
    shows(
        "",
        "{bit_and(12, 10)} {bit_or(12, 10)} {bit_xor(12, 10)}",
        "8 14 6",
    );
    shows(
        "",
        "{bit_count(255)} {power(2, 10)} {power(0, 0)}",
        "8 1024 1",
    );
    refuses("", "{power(2, 63)}", "E064");
    refuses("", "{power(2, -1)}", "E065");
}

#[test]
fn a_list_places_pieces() {
    let robots = "pieces robot at [c for c in floor where c.y == 1]";
    shows(robots, "{[r.number * 10 + r.x for r in robot]}", "0 11 22");
    refuses("pieces robot at [exit, exit]", "", "E046");
    shows("pieces robot passable at [exit, exit]", "{robot.size}", "2");
}

#[test]
fn the_new_words_are_still_names() {
    let rules = "var steps: 0..1; var reach: set of 0..1; var table: 0..1; flag return
        start { remove steps from reach; add table to reach; return = true }";
    shows(rules, "{reach} {return}", "0 true");
}
