//! Rules that can tell in which order interchangeable pieces are met, which the compact forms change.

use crate::run::puzzle;

const TILES: &str = "tile wall '#' solid\ntile floor '.'\ntile pad 'o'\ntile mark '1'..'9'\n";

/// Each way to search gives `expected`, which is a value or an error's code.
fn assert_result(rules: &str, grid: &str, expected: &str) {
    let text = format!("{TILES}{rules}\nlevel \"\"\"\n{grid}\n\"\"\"\n");
    for flags in [
        ["--engine", "reference"],
        ["--engine", "compiled"],
        ["--algorithm", "astar"],
    ] {
        let output = puzzle("solve", &text, &[&flags[..], &["--json"]].concat());
        let errors = output
            .records("diagnostic")
            .into_iter()
            .filter(|report| report["severity"] == "error");
        let found: Vec<_> = errors
            .map(|error| error["code"].as_str().unwrap().into())
            .chain(output.values())
            .collect();
        assert_eq!(
            found.first().map(String::as_str),
            Some(expected),
            "{flags:?}: {output:?}"
        );
    }
}

#[test]
fn a_wide_never_finds_the_same_piece_on_a_shared_cell() {
    let rules = "pieces ghost 'g' on floor passable\nvar angry[g in ghost]: bool = g.x == 0\nvar lit[1..20]: bool\n\
        move walk(g: ghost, d: direction) { step g d }\n\
        move light(i: 1..20) when i == 1 or lit[max(i - 1, 1)] { lit[i] = true }\n\
        never (all g in ghost: g on pad) and not (ghost at pad[0]).angry\nnever (count i in 1..20: lit[i]) == 20\n\
        goal all g in ghost: g on pad";
    assert_result(rules, "gog", "2");
}

#[test]
fn bounds_allow_for_which_piece_is_first_on_a_shared_cell() {
    let twins = "pieces box '$' on floor passable\ngoal all b in box: b on pad\n\
        move hop(p: box) { require box at p + east; step p east; require (box at p.cell) == p; step p east }";
    assert_result(twins, "$$..oo", "4");
    let shapes = "pieces box 'A'..'C' on floor joined alike passable\ngoal all b in box: b.width == 2 or b on pad\n\
        move go(p: box, d: [east, west]) when p.width == 1 { step p d }\n\
        move drop when box at cell(1, 0) and (box at cell(1, 0)).width == 1 { place (box at cell(1, 0)) at pad[0] }";
    assert_result(shapes, "ABBC\n...o", "5");
}

#[test]
fn an_error_where_no_piece_can_be_spoils_no_argument() {
    let rules = "piece hero '@' on floor\npieces box '$' on floor\ndef same(n: int) = n\ngoal hero on pad\n\
        move walk(d: direction) { try { step (box at hero + d) d }; step hero d\n\
        require same(count b in box: any k in 5..6: k / distance(b, hero) > 0) == 2 }";
    assert_result(rules, "@.$.\n.$.o", "4");
}

#[test]
fn any_meets_an_error_only_before_it_stops() {
    let rules = "pieces box '$' on floor, '*' on mark\ngoal box at pad[0]\n\
        move push(b: box) { step b east; require any c in box: c.cell.number > 0 }";
    assert_result(rules, "*##$.o", "2");
    assert_result(rules, "$##$1#o", "E065");
    assert_result(
        &rules.replace("any c in box", "any c in box, e in box"),
        "*##$.o",
        "2",
    );
}

#[test]
fn a_move_names_its_piece_though_it_never_asks_where_that_is() {
    let rules = "pieces robot 'R' on floor\nflag rung\nmove walk(r: robot, d: direction) { step r d }\n\
        move ring(r: robot) when not (r at pad[0]) and robot at pad[0] { rung = true }\ngoal rung";
    assert_result(rules, "R##\n.#R\n.##\no##", "4");
}

#[test]
fn like_pieces_among_others_of_their_kind_get_bounds() {
    let text = "use \"sliding-tiles\"\nremove check\nreplace goal all b in block: b.number == b.y + 1\n\
        level \"\"\"\n3 2 3\n2 0 1\n1 2 1\n\"\"\"\n";
    let answer = |flags: [&str; 2]| {
        super::only_answer(&puzzle("solve", text, &[&flags[..], &["--json"]].concat()))
    };
    let (guided, plain) = (
        answer(["--algorithm", "astar"]),
        answer(["--engine", "reference"]),
    );
    assert_eq!(
        (&guided["status"], &guided["value"]),
        (&"solved".into(), &plain["value"])
    );
    assert!(
        guided["stats"]["expanded"].as_u64().unwrap() * 5
            < plain["stats"]["expanded"].as_u64().unwrap()
    );
}

#[test]
fn pieces_whose_fields_have_other_ranges_are_not_alike() {
    let rules = "pieces bot 'b' on floor\ndef rank(p: bot) = [if q == p then 1 else 2 for q in bot][0]\n\
        var load[p in bot]: [0, rank(p)] = rank(p)\nmove hop(p: bot) { step p (east * 2) }\n\
        move never_legal(i: 0..199, j: 0..199) { require i > j + 200 }\n\
        goal any p in bot: p.load == 1 and p.x == 2";
    assert_result(rules, "bb.", "1");
}

#[test]
fn a_piece_off_the_grid_has_no_choice_to_make() {
    let exit = "tile floor '.'\ntile exit 'E' on enter { remove it }\ndirections east, west\n";
    let alike = "pieces bot 'b' on floor\ngoal bot.size == 0\n\
        move tick(d[bot]: direction) { together { for r in bot { step r d[r] } } }\n\
        level \"\"\"\nb..Eb\n\"\"\" expect cost 3, unique";
    let named = "piece a 'a' on floor\npiece b 'b' on floor\ngoal a == none and b == none\n\
        move tick(d[[a, b]]: [direction, stay]) { together { step a d[a]; step b d[b] } }\n\
        level \"\"\"\na..Eb\n\"\"\" expect cost 3";
    for rules in [alike, named] {
        let output = puzzle("test", &format!("{exit}{rules}\n"), &[]);
        assert_eq!(output.status, 0, "{output:?}");
    }
}

/// Each names the crate that is first in reading order.
const FIRST_CRATES: &[&str] = &[
    "def lead = crate[0]",
    "def lead = crate[0..1][0]",
    "def lead = first c in crate: true",
    "def lead = crate at [c.cell for c in crate][0]",
    "def lead { for c in crate { return c }; return none }",
    "def lead { let both = crate; return both[0] }",
    "def lead = crate at (first c in (reach k from crate where false): true)",
    "def lead = crate at (reach k from [crate] by none)[0]",
    "def lead = crate at (reach k from cell(2, 0) by crate)[1]",
    "def lead = (reach k from crate by k)[0]",
    "def leads(c: crate) {
       let both = reach k from c by crate; let runs = 0
       settle { both = crate; runs += 1 }
       return runs == 1
     }
     def lead = crate at (first c in cell: crate at c and leads(crate at c))",
];

#[test]
fn a_move_meets_like_pieces_in_reading_order() {
    for lead in FIRST_CRATES {
        let rules = format!(
            "pieces crate '$' on floor grouped\n{lead}\n\
             move shove(d: direction) {{ step lead d }}\ngoal all c in crate: c on pad"
        );
        assert_result(&rules, "$$#oo\n.....\n$$.oo", "10");
    }
}

#[test]
fn a_goal_meets_like_pieces_in_reading_order() {
    for lead in FIRST_CRATES {
        let rules = format!(
            "pieces crate '$' on floor\n{lead}\n\
             move shove(c: crate, d: direction) {{ step c d }}\ngoal lead on pad"
        );
        assert_result(&rules, "$##\n.#$\n.#o\n.#.", "4");
    }
}
