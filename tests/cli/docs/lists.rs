//! Lists in the state, the tuples and arrays of an input, and symbols that stand for several pieces.

use super::{MAZE, answers, fails, prints};

/// After `start` has run `statements`, `text` prints as `expected`; and so it does after a move that runs them.
#[track_caller]
fn leaves(declarations: &str, statements: &str, text: &str, expected: &str) {
    let output = format!("when solved print \"{text}\"\nlevel");
    let in_start = format!("start {{ {statements} }}; move pass {{}}; goal true");
    let in_move =
        format!("flag done; move act when not done {{ {statements}; done = true }}; goal done");
    for rules in [in_start, in_move] {
        prints(&[declarations, &rules, &output], "", expected);
    }
}

const QUEUE: &str = "var s: list of 0..9 at most 4 = [3, 1, 3]";

#[test]
fn a_list_variable_is_a_stack_and_a_queue() {
    leaves(QUEUE, "append 3 to s", "{s} {s.size}", "3 1 3 3 4");
    leaves(QUEUE, "drop first from s", "{s}", "1 3");
    leaves(
        QUEUE,
        "drop last from s; append s.first + 1 to s",
        "{s} {s.last}",
        "3 1 4 4",
    );
    leaves(QUEUE, "remove 3 from s", "{s}", "1");
    leaves(
        QUEUE,
        "s[1] += 5; s.last = 0",
        "{s[1..2]} {0 in s}",
        "6 0 true",
    );
    leaves(
        QUEUE,
        "drop first from s",
        "{s == [1, 3]} {[3, 1] == s} {s != []}",
        "true false true",
    );
    leaves(QUEUE, "s = [9, s]", "{s}", "9 3 1 3");
    let piles = "var pile[i in 1..2]: list of -2..2 at most 2 = [k for k in 1..i]";
    leaves(
        piles,
        "together { pile[1] = pile[2]; pile[2] = pile[1] }",
        "{pile[1]}/{pile[2]}",
        "1 2/1",
    );
    leaves(piles, "pile[pile[2].last][0] = -2", "{pile[2]}", "-2 2");
    leaves(
        QUEUE,
        "let t = s; append 3 to t; drop first from t; s = t; drop last from t; s[0] = t.size",
        "{s}",
        "2 3 3",
    );
}

#[test]
fn a_list_never_passes_its_ends_in_silence() {
    for statements in [
        "append 1 to s; append 1 to s",
        "s = []; drop last from s",
        "s[3] = 1",
        "s = []; s = [s.last]",
        "append 10 to s",
        "let t = s; t = []; drop last from t; s = t",
    ] {
        let rules = format!("move act {{ {statements} }}; goal s.size == 0 and s.size == 1\nlevel");
        fails(&[QUEUE, &rules], "", "E060");
    }
    fails(
        &["var s: list of 0..9 at most 1 = [1, 2]; move pass {}; goal s.size == 0; level"],
        "",
        "E060",
    );
    fails(
        &[QUEUE, "move act { add 1 to s }; goal true; level"],
        "",
        "E024",
    );
}

#[test]
fn equal_lists_are_one_state() {
    // The lists of up to two bits, however they came about.
    let rules = "var s: list of bool at most 2\n\
        move grow(b: bool) when s.size < 2 { append b to s }\n\
        move shrink when s.size > 0 { drop first from s }\n\
        move undo when s.size > 0 { drop last from s }\n\
        goal s.size == 2; when solved print count states within 9: true; level";
    prints(&[rules], "", "7");
}

#[test]
fn sort_keeps_the_order_of_equal_keys() {
    leaves(QUEUE, "s = sort n in [s, 2]: n", "{s}", "1 2 3 3");
    leaves(
        QUEUE,
        "s = sort n in 1..9 where n > 5: -(n % 2)",
        "{s}",
        "7 9 6 8",
    );
    leaves(QUEUE, "s = sort n in s where n > 5: n", "{s.size}", "0");
}

#[test]
fn input_fills_tuples_and_arrays() {
    let format = "input { repeat { read n: int, m: int\n\
        let toll[i in 1..n, j in 1..n] = if i == j then 0 else 99\n\
        repeat m { read a: int, b: int, x: hex; add (from: a, to: b, x) to road; toll[a, b] = min(toll[a, b], x); toll[b, a] += 1 }\n\
        level } }\n\
        var town: 1..n; move drive(r: road) when town == r.from cost toll[r.from, r.to] { town = r.to }; goal town == n\n\
        when solved print \"{cost} {[r.x for r in road]} {toll[n, 1]}\"";
    prints(
        &[format],
        "3 3\n1 2 a\n2 3 0x10\n1 3 FF\n2 1\n1 2 7\n",
        "26 10 16 255 100\n7 7 100",
    );
    fails(&[format], "2 1\n1 3 7\n", "E060");
    let two_lists = "input { read x: int, y: int; add (x, y) to a; add (x, y) to b; level }; move pass {}; goal true";
    fails(&[two_lists], "1 2", "E013");
}

#[test]
fn a_legend_puts_several_pieces_on_a_cell() {
    let rules = "pieces ball 'o' on floor passable; var size[ball]: 1..3; var facing: direction\n\
        legend '3' = ball(size = 3) and ball(size = 2) on exit\n\
        legend '&' = p(facing = west) and ball on floor\n\
        move walk(d: direction) { step p d }; goal p on exit\n\
        when solved print \"{cost} {facing} {[b.size for b in ball]} {[b.symbol for b in ball]} {p.cell.symbol}\"";
    prints(&[MAZE, rules], "&o.3", "3 W 1 1 2 3 o o o o X");
    fails(&[MAZE, rules], "&@X", "E042");
    fails(&[MAZE, &rules.replace(" passable", "")], "&X", "E046");
}

#[test]
fn a_piece_knows_where_it_began() {
    let trip = "flag there; move walk(d: direction) { step p d; there = there or p on exit }; goal there and p at p.start";
    answers(&[MAZE, trip], "@.X", "cost 4: E E W W");
    fails(
        &[MAZE, trip, "def home = p.start; var mark: cell = home"],
        "@.X",
        "E023",
    );
    // The crates must pass each other, and so cannot be taken for one another.
    let swap = "pieces crate '$' on floor; move shove(c: crate, d: direction) { step c d }\n\
        goal all c in crate: c != c.start and any other in crate: c at other.start; when solved print cost";
    prints(&[MAZE, swap], "$$#@\n..##", "4");
    let lay = "pieces egg spare 1; var age[egg]: 0..9\n\
        move lay when egg.size == 0 { let e = spawn egg at p + east; e.age = 7; step e east }; goal egg.size == 1\n\
        when solved print \"{egg[0].age} {egg[0].start} {egg[0].cell}\"";
    prints(&[MAZE, lay], "@..", "7 (1,0) (2,0)");
}

#[test]
fn a_set_variable_equals_any_set_with_the_same_members() {
    for (goal, optimum) in [
        ("s == [3, 1, 3]", "2"),
        ("1..3 == s", "3"),
        ("s != []", "1"),
        ("s == [1, 7]", "unsolvable"),
    ] {
        let text = format!(
            "var s: set of 1..3\nmove take(n: 1..3) {{ add n to s }}\ngoal {goal}\nlevel\n"
        );
        for engine in ["compiled", "reference"] {
            let output = crate::run::puzzle("solve", &text, &["--json", "--engine", engine]);
            assert_eq!(output.values(), [optimum], "{goal}");
        }
    }
}
