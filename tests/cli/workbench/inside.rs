//! Seeing inside the rules: `verify --trace` and `--show`, `eval`, and `render --moves`.

use crate::run::{Folder, puzzle};

const RINK: &str = "tile wall '#' solid
tile floor '.'
tile ice '~' on enter { try { slips += 1; step it heading } }
piece p '@' on floor
var slips: 0..9
var trail[i in 0..1]: list of 0..9 at most 2 = [i]
table twice[i in 1..2] = 2 * i
move walk(d: direction) { step p d }
goal p.y == 1 and p.x == 2
level \"\"\"
  @~~#
  ##.#
\"\"\"
";

#[test]
fn a_trace_tells_hooks_and_what_is_taken_back() {
    let output = puzzle("verify", RINK, &["--moves", "E N", "--trace"]);
    let told = "1: E
  p.puzzle:8  p steps from (0,0) to (1,0)
  p.puzzle:3  `on enter` of ice at (1,0)
  p.puzzle:3    slips = 1, was 0
  p.puzzle:3    p steps from (1,0) to (2,0)
  p.puzzle:3    `on enter` of ice at (2,0)
  p.puzzle:3      slips = 2, was 1 (taken back)
  p.puzzle:3      a `try` gives up: `wall` is solid at (3,0)
  .~@#
  ##.#
  slips = 1
  trail = [0: [0], 1: [1]]
2: N
  p.puzzle:8  the move is not allowed: that is off the grid
";
    assert_eq!((output.stdout.as_str(), output.status), (told, 1));
    let records = puzzle(
        "verify",
        RINK,
        &["--moves", "E S", "--trace", "--show", "--json"],
    )
    .records("playthrough");
    assert_eq!(records[0]["turns"][0]["happenings"][5]["taken_back"], true);
    assert_eq!(records[0]["pictures"].as_array().unwrap().len(), 3);
}

#[test]
fn a_trace_tells_a_move_up_to_its_error() {
    let tight = RINK.replace("slips: 0..9", "slips: 0..1");
    let output = puzzle("verify", &tight, &["--moves", "E", "--trace"]);
    let told = "1: E
  p.puzzle:8  p steps from (0,0) to (1,0)
  p.puzzle:3  `on enter` of ice at (1,0)
  p.puzzle:3    slips = 1, was 0
  p.puzzle:3    p steps from (1,0) to (2,0)
  p.puzzle:3    `on enter` of ice at (2,0)
  p.puzzle:3  error: 2 is outside the range of `slips`
";
    assert_eq!((output.stdout.as_str(), output.status), (told, 1));
    assert_eq!(
        output.stderr.matches("error[E060]").count(),
        1,
        "{output:?}"
    );
}

#[test]
fn eval_prints_any_value_in_a_state() {
    for (expression, moves, expected) in [
        ("slips + p.x", "E", "3\n"),
        (" p.start ", "E", "(0,0)\n"),
        ("twice", "", "twice[1] = 2\ntwice[2] = 4\n"),
        ("trail", "", "trail[0] = 0\ntrail[1] = 1\n"),
    ] {
        let output = puzzle("eval", RINK, &["--expr", expression, "--moves", moves]);
        assert_eq!(output.stdout, expected, "{output:?}");
    }
    for (expression, moves, code) in [
        ("slip", "", "E020"),
        ("slips +", "", "E001"),
        ("", "", "E001"),
        ("1 / slips", "", "E062"),
        ("slips", "W", "E081"),
    ] {
        let output = puzzle("eval", RINK, &["--expr", expression, "--moves", moves]);
        assert!(
            output.status == 1 && output.stderr.contains(code),
            "{output:?}"
        );
    }
}

#[test]
fn any_moves_can_be_drawn() {
    let folder = Folder::new().with("p.puzzle", RINK);
    let render = |moves| {
        folder
            .run(&["render", "p.puzzle", "--moves", moves, "-o", "p.svg"])
            .status
    };
    assert_eq!((render("E"), render("W")), (0, 1));
    assert!(folder.read("p.svg").contains("reaches no goal: E"));
    assert!(
        folder
            .run(&["verify", "p.puzzle", "--moves", "E", "--show"])
            .stdout
            .contains("1: E")
    );
}
