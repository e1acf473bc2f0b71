//! Seeded random puzzles that use every statement and operator, on states of every sort.
//!
//! They test lowering, and are seldom solvable. Wherever a form stands, `p` is a piece, `c` a cell,
//! `d` a direction and `k` a number.

use super::random::{grid, pick};
use fastrand::Rng;

/// What `<name>` may become, and how many of its first forms lead to nothing further.
#[rustfmt::skip]
const FORMS: &[(&str, usize, &[&str])] = &[
    ("num", 7, &["0", "1", "2", "k", "n", "time", "width",
        "(<num> + <num>)", "(<num> - <num>)", "(<num> * <num>)", "(<num> / (abs(<num>) + 1))", "(<num> % 3)",
        "((<num> - 4) / 3)", "(7 % (k + <num> + 1))", "(-<num>)", "abs(<num>)", "sign(<num>)", "min(<num>, <num>)",
        "max(<num>, <num>, 1)", "gcd(<num>, 6)", "lcm(<num>, 2)", "(<num> * 2305843009213693951)", "<near>.x",
        "<near>.y", "<dir>.x", "<dir>.y", "distance(<near>, <near>)", "p.width", "p.height", "pile[<small>]",
        "wide[not <test>, <small>]", "jug[<small>]", "odd", "fixed[<small>]", "primes[<small>]", "<nums>.size",
        "<cells>.size", "<pieces>.size", "[<num>, <named>][0]", "(if <test> then <num> else <num>)",
        "(match <small> { 0: <num>, 1: 5, else: <num> })", "(match hue { red: 1, green: <num>, blue: 3 })",
        "(count c in <cells>: <test>)", "(sum k in <nums> where <test>: <num>)", "(min k in [0, <named>]: <num>)",
        "(max p in [hero, box], d in direction: <num>)", "(first k in [<named>, 9]: k == 9 or <test>)",
        "twice(<num>)", "rank(<near>)", "(sum p in box: p.load)", "(sum c in digit: c.number)",
        "(steps c from <near> to <cells> where <test> otherwise 7)", "bit_xor(<num>, 5)", "bit_count(<num>)"]),
    ("small", 4, &["0", "2", "n", "time", "(<num> % 3)", "min(abs(<num>), 2)"]),
    ("test", 4, &["lit", "(k == 1)", "(c on pad)", "(p on floor)",
        "(not <test>)", "(<test> and <test>)", "(<test> or <test>)", "(lit != (not <test>))", "(<num> < <num>)",
        "(<num> <= <num>)", "(<num> > <num>)", "(<num> == <num>)", "(<num> * 0.5 >= 1.5)", "(<cell> == <cell>)",
        "(<dir> == <dir>)", "((piece at <cell>) == <piece>)", "(<piece> == none)", "(<num> in <nums>)", "(<cell> in <cells>)",
        "(<cell> not in seen)", "(<piece> in box)", "(<piece> on pad)", "(<cell> not on floor)", "free(<cell>)",
        "open(<cell>)", "(box at <cell>)", "(<piece> at <cell>)", "(<cell>.symbol == 'o')", "(<piece>.symbol < 'M')",
        "(p.symbol.letter == 'l')", "(hue > red)", "(all c in <cells>: <test>)", "(any k in <nums>: <test>)",
        "(any p in <pieces>, k in 0..1 where <test>: <test>)", "(<small> in bag)", "crowded(<cell>)"]),
    ("near", 2, &["hero.cell", "pad[0]", "(first c in [<cell>, hero.cell]: c != none)", "cell(<small>, 1)"]),
    ("cell", 3, &["c", "p.cell", "mark", "<near>", "(<cell> + <dir>)", "(<cell> - <dir>)", "cell(<num>, <num>)",
        "<piece>.cell", "(first c in <cells>: <test>)", "spot", "(if <test> then <cell> else none)"]),
    ("dir", 4, &["d", "d", "south", "facing", "(-<dir>)", "<dir>.left", "<dir>.right", "(<dir> * <small>)",
        "(<dir> + <dir>)", "(<near> - <near>)", "offset(<small> - 1, 0)", "<cell>.arrow", "direction[<small>]"]),
    ("piece", 2, &["p", "hero", "(box at <cell>)", "(piece at <cell>)", "(first p in <pieces>: <test>)", "log"]),
    ("nums", 3, &["(0..2)", "bag", "primes", "(<small>..<small> + 1)", "[<num>, <num>]", "[<named>, <named>]",
        "[<num> for k in <nums> where <test>]", "(if <test> then <nums> else <nums>)", "upto(<small>)"]),
    ("named", 3, &["(0..2)", "bag", "primes", "upto(<small>)", "(if <test> then <nums> else <nums>)"]),
    ("cells", 3, &["pad", "seen", "p.cells", "cell", "neighbours(<cell>)", "[<cell>, <cell>]",
        "[c for c in <cells> where <test>]", "[p.cell for p in <pieces>]", "(reach c from <cells> where <test>)"]),
    ("pieces", 2, &["box", "piece", "[hero, box]", "[p for p in box where <test>]"]),
    ("do", 4, &["lit = not lit", "try { step p d }", "n = (n + 1) % 3", "cost += 1",
        "<do>; <do>", "step <piece> <dir>", "try { step <piece> <dir> }", "try { place <piece> at <cell> }",
        "try { remove box at <cell> }", "remove <piece>", "require <test>", "lit = not <test>", "n = <small>",
        "n += (if n < 2 and <test> then 1 else 0)", "pile[<small>] = <small>", "pile[<small>] -= pile[0] / 2", "wide[not <test>, <small>] = <small>",
        "jug[<small>] = <small>", "jug[1] = 3", "odd = [5, 3, 1][<small>]", "hue = [blue, red, green][<small>]",
        "facing = direction[<small>]", "mark = first c in pad: <test>", "spot = <cell>", "add <near> to seen",
        "remove <near> from seen", "seen = [c for c in <cells> where c != none]", "bag = [k % 3 for k in <nums>]",
        "add <small> to bag", "for p in box { p.load = <small> }", "extra += abs(<num>)", "cost += 0.25",
        "for c in seen, e in neighbours(c) where e on floor { add e to seen }", "seen = reach c from seen where c on floor",
        "if <test> { <do> }", "if <test> { <do> } else if <test> { <do> } else { <do> }",
        "for p in <pieces> { <do> }", "for c in <cells>, d in [east, north] where <test> { <do> }",
        "for k in <nums> { <do> }", "repeat <small> { <do> }", "while n < 2 and <test> { n += 1; <do> }",
        "settle { for p in box { try { step p south } } }", "settle { if <test> { lit = true } }",
        "try { <do>; <do>; require <test> } else { <do> }", "try { <do>; <do> }", "together { <do>; <do> }",
        "together { for p in <pieces> { step p <dir> } }", "together { try { <do>; require <test> }; <do> }",
        "together swapping { step hero d; step <piece> -d }", "together { pile[0] = pile[1]; pile[1] = pile[0] }",
        "if true { let v$ = <num>; try { v$ += 1; <do> }; n = v$ % 3 }",
        "if true { let v$ = <cell>; repeat 2 { v$ += d; <do> }; spot = v$ }",
        "if true { let v$ = <cells>; <do>; for c in v$ { <do> } }", "shove(<piece>, <dir>)"]),
];

const STATE: &str = "tile wall '#' solid\ntile floor '.', '>'\ntile digit '7'\npiece hero '@' on floor
enum colour { red, green, blue }\nparam primes = [2, 3, 5]\ncounter extra\nflag lit\nclock time period 3
var n: 0..2\nvar pile[0..2]: 0..2 = 1\nvar wide[bool, 0..2]: -1..2\nvar jug[j in 0..2]: 0..2 + j\nvar odd: [5, 1, 3]
var fixed[j in 0..2]: 0..9 = j * 2\nvar hue: colour\nvar facing: direction\nvar mark: pad\nvar spot: cell
var seen: set of cell = [pad[0]]\nvar bag: set of 0..2
def twice(m: int) = m + m\ndef rank(e: cell) = count o in pad: distance(o, e) < 3\ndef upto(m: int) = 0..m
def crowded(e: cell) = any o in neighbours(e): not free(o)
action shove(q: piece, e: direction) { try { step (piece at q + e) e }; step q e }\n";

#[rustfmt::skip]
const BOXES: &[(&str, &str)] = &[
    ("'$' on floor", "$$"), ("'$' on floor", "$$$$"), ("'$' on floor passable", "$$"), ("'A'..'B' on floor", "AAB"),
];

/// The moves. Each gives `p`, `c`, `d` and `k` a meaning in its own way.
#[rustfmt::skip]
const MOVES: &[&str] = &[
    "move m(p: [hero, box], d: [east, north], c: [pad[0]], k: 0..1) when <test> { <do> }",
    "move m(d: direction, p: [hero], k: 0..abs(d.x), c: pad) when k < 2 and <test> cost abs(<num>) % 4 { <do>; <do> }",
    "move m(d: direction) { for p in [hero], c in [hero + d], k in [n] { <do>; <do> } }",
    "move m(k: 1..1, e[box]: [stay, east]) { for p in box, c in [p.cell], d in [e[p]] { <do> } }",
    "move m(p: [log], d: direction, c: [pad[1]], k: 2..2) { step p d; <do> }",
    "after move { for p in [hero], c in [mark], d in [facing], k in [time] { <do> } }",
    "never any p in [hero], c in [spot], d in [west], k in [n]: <test> and <test> and <test>",
];

/// Fills in a form. `v$` becomes a name that is the form's own.
fn fill(rng: &mut Rng, form: &str, depth: usize) -> String {
    let form = form.replace("v$", &format!("v{}", rng.u32(..)));
    let (mut text, mut rest) = (String::new(), &form[..]);
    while let Some((before, after)) = rest.split_once('<') {
        text += before;
        let name = after.split_once('>').map_or("", |(name, _)| name);
        let Some(&(_, plain, forms)) = FORMS.iter().find(|(known, ..)| *known == name) else {
            (text, rest) = (text + "<", after);
            continue;
        };
        let is_plain = depth == 0 || rng.usize(..5) == 0;
        let form = pick(rng, if is_plain { &forms[..plain] } else { forms });
        text += &fill(rng, form, depth.saturating_sub(1));
        rest = &after[name.len() + 1..];
    }
    text + rest
}

/// The text of a puzzle with one level.
pub fn puzzle(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let (boxes, symbols) = pick(rng, BOXES);
    let hook = pick(rng, &["", "", "on enter", "on leave"]);
    let body = "{ for p in [it], c in [here], d in [heading], k in [1] { <do> } }";
    let mut lines = vec![
        format!(
            "tile pad 'o' {hook} {}",
            if hook.is_empty() { "" } else { body }
        ),
        format!("pieces box {boxes}\nvar load[box]: 0..2\npiece log 'L' on floor joined"),
        "move walk(d: direction) { step hero d; extra += 1 }".into(),
        "goal any p in [hero], c in [mark], d in [facing], k in [n]: <test>".into(),
        pick(
            rng,
            &[
                "",
                "",
                "grid wrap",
                "link(e: pad, f: [east]) to digit[0]",
                "minimize extra, cost",
            ],
        )
        .into(),
    ];
    lines.extend((0..2).map(|index| pick(rng, MOVES).replace("move m", &format!("move m{index}"))));
    let level = grid(
        rng,
        (5, 3),
        &['.', '.', '.', '.', '>', '#'],
        &format!("=@oo7{symbols}"),
    );
    format!(
        "{STATE}{}\nlevel \"\"\"\n{level}\"\"\"\n",
        fill(rng, &lines.join("\n"), 3)
    )
}
