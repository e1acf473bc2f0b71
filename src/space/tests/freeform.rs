//! Seeded random puzzles whose rules are made up a word at a time, so that constructs meet in ways
//! that nobody would think to write.

use super::random::{grid, pick};
use fastrand::Rng;

/// What `<name>` may become. The first few of each lead to nothing further, or soon stop.
/// `$p`, `$c`, `$d` and `$n` are a piece, a cell, a direction and a number that are in scope.
#[rustfmt::skip]
const FORMS: &[(&str, usize, &[&str])] = &[
    ("piece", 3, &["hero", "$p", "$p", "(box at <cell>)", "(box at hero + <dir>)", "(piece at <cell>)",
        "(first #p in box: <test>)"]),
    ("cell", 4, &["hero.cell", "$c", "exit[0]", "$p.cell", "(<cell> + <dir>)", "(hero + <dir>)", "cell(<num>, 1)", "mark",
        "(first #c in floor: <test>)"]),
    ("dir", 5, &["$d", "$d", "$d", "east", "south", "(-<dir>)", "<dir>.left", "(<dir> * 2)", "(if <test> then <dir> else stay)"]),
    ("num", 5, &["0", "1", "2", "n", "$n", "box.size", "hero.x", "abs(<dir>.y)", "min(<num>, <num>)", "((<num> + 1) % 3)",
        "(count #p in box: <test>)", "(sum #p in box: $p.y)", "seen.size", "(max #d in direction: <num>)"]),
    ("test", 5, &["lit", "(not lit)", "(n == 1)", "($p on exit)", "($c on floor)", "(<piece> on exit)", "free(<cell>)",
        "open(<cell>)", "(box at <cell>)", "(<piece> at <cell>)", "(<piece> == none)", "(<cell> == <cell>)", "($p in box)",
        "(<num> < <num>)", "(<num> == <num>)", "(<test> and <test>)", "(<test> or <test>)", "(not <test>)",
        "(<cell> in seen)", "(seen == [<cell>])", "(any #p in box: <test>)", "(all #p in box: <test>)", "(any #c in neighbours(hero): <test>)",
        "(all #c in exit: <test>)", "(any #p in piece: <test>)", "(<dir> == east)",
        "(box at $c and (box at $c).worn)"]),
    ("do", 5, &["lit = not lit", "n = (n + 1) % 3", "step $p $d", "cost += 1", "lit = true", "step <piece> <dir>",
        "try { step <piece> <dir> }", "try { <do>; <do> } else { <do> }", "place <piece> at <cell>", "remove <piece>",
        "try { remove box at <cell> }", "require <test>", "lit = <test>", "n = min(<num>, 2)", "extra += <num>",
        "if <test> { <do> }", "if <test> { <do> } else { <do> }", "for #p in box { <do> }", "<do>; <do>",
        "for #p in box where <test> { try { step $p <dir> } }", "together { <do>; <do> }", "repeat <num> { <do> }",
        "together swapping { step hero <dir>; step <piece> <dir> }", "together swapping { for #p in box { step $p <dir> } }",
        "settle { try { step <piece> south } }", "while free($p + $d) and $d != stay { step $p $d }",
        "if $c on pad { add $c to seen }", "if <test> { seen = [] }", "if $c on pad { mark = $c }",
        "for #p in box { $p.worn = <test> }"]),
];

/// More of what `<name>` may become: searches, tables, lists, and what changes the board.
/// Every third puzzle has them, as they often keep the compact forms from being tried.
#[rustfmt::skip]
const FURTHER_FORMS: &[(&str, &[&str])] = &[
    ("piece", &["worm", "worm", "scout", "(egg at <cell>)", "(worm at <cell>)", "(reach #p from hero by piece at $p + east)[0]"]),
    ("cell", &["worm.cell", "stop(<cell>, <dir>)", "(first #c in ray(hero, $d): <test>)",
        "(first #c in worm.cells: <test>)", "(first #c in around[hero]: <test>)", "hero.start", "$p.start",
        "(sort #c in [hero.cell, exit]: <num>).last"]),
    ("num", &["(steps from <cell> to exit otherwise 2)", "(steps #c from hero to exit where <test> otherwise 0)",
        "(reach #c from hero where <test>).size", "(reach #n from 0 by [$n + 1, $n * 2] where $n < 3).size",
        "depths[$c]", "weights[n, <test>]", "bit_xor(<num>, <num>)", "bit_and(<num>, bit_or(<num>, 1))", "bit_count(<num>)",
        "power(2, n)", "(match <num> { 0, 2: <num>, 3..9: 1, else: 0 })", "(('a' + <num>) - 'a')", "(light + n % 2 - light)",
        "spread(<num>).size", "worm.width", "pad.size", "egg.size", "(sum e in egg: e.age)", "queue.size", "(sum #n in queue: $n)",
        "(if queue.size > 0 then queue.last else 0)", "piles[<test>].size", "piles[<test>][<num>]", "(('a' + n).upper - 'A')"]),
    ("test", &["(worm on floor)", "(queue == piles[<test>])", "(<cell> on pad)", "($c.symbol == 'o')", "(<cell> in ray(hero, <dir>))"]),
    ("do", &["if $c on pad { change $c to floor }", "try { if $c + $d on pad { change $c + $d to wall } }",
        "if egg.size < 2 { spawn egg at <cell> }", "try { spawn egg at hero + $d }", "for e in egg { e.age = n }",
        "place worm at [worm + $d, worm.cells[0..worm.cells.size - 2]]", "try { place worm at [worm + <dir>, worm.cell] }",
        "together { for #p in reach q from hero by piece at q + $d { step $p $d } }", "sweep(<dir>)",
        "seen = reach c from seen where c on pad", "if scout == none { place scout at <cell> }",
        "if egg.size < 2 { let laid = spawn egg at <cell>; laid.age = n }", "if queue.size < 2 { append n to queue }",
        "if queue.size > 0 { drop first from queue }", "append n to piles[<test>]", "drop last from piles[<test>]",
        "queue = [k for k in queue where k != <num>]", "remove n from queue", "piles[<test>].first = n"]),
];

/// What rules may name. Each is declared only if it is used, since state that no rule uses would
/// keep the compact forms from being tried.
#[rustfmt::skip]
const ON_DEMAND: &[(&str, &str)] = &[
    ("lit", "flag lit"),
    ("seen", "var seen: set of pad"),
    ("mark", "var mark: pad"),
    ("worn", "var worn[box]: bool"),
    ("worm", "piece worm 'W' on floor chain '>' grows 1"),
    ("scout", "piece scout at none"),
    ("egg", "pieces egg spare 2\nvar age[e in egg]: 0..2 = e.x % 2"),
    ("queue", "var queue: list of 0..2 at most 2 = [1]"),
    ("piles", "var piles[full in bool]: list of 0..2 at most 2 = if full then [2, 0] else [1]"),
    ("light", "enum shade { light, dark }"),
    ("depths", "table depths[c in cell]: int = if c.y == 0 then c.x % 2 else depths[cell(c.x, c.y - 1)] + 1"),
    ("weights", "table weights[0..2, bool] = [[0, 1], [2, 0], [1, 1]]"),
    ("around", "table around[c in cell] = neighbours(c)"),
    ("ray(", "def ray(from: cell, d: direction) {\n  let cells = []\n  let c = from + d\n  \
        while free(c) and c not in cells { add c to cells; c += d }\n  return cells\n}"),
    ("stop(", "def stop(from: cell, d: direction) {\n  \
        let last = from\n  \
        for i in 1..3 { let c = from + d * i; if not free(c) { return last }; last = c }\n  return none\n}"),
    ("spread(", "def spread(k: int) {\n  let all = [k % 3]\n  \
        settle { for i in all where i < 3 { add i + 1 to all } }\n  remove 1 from all\n  return all\n}"),
    ("sweep(", "action sweep(d: direction) {\n  let stuck = box\n  \
        for b in stuck { try { remove b from stuck; step b d } }\n  cost += stuck.size\n}"),
];

const BOXES: &[(&str, &str)] = &[
    ("'$' on floor", "$$"),
    ("'$' on floor", "$$"),
    ("'$' on floor", "$$$"),
    ("'$' on floor", "$"),
    ("'$' on floor", ""),
    ("'$' on floor passable", "$$"),
    ("'L', 'M' on floor joined alike passable", "=M"),
    ("'A'..'B' on floor", "AB"),
    ("'A'..'B' on floor", "AAB"),
    ("'L', 'M' on floor joined", "=M"),
    ("'L', 'M' on floor joined alike", "=M"),
];

/// Boxes that share a symbol but not a shape, and boxes that a list places.
const FURTHER_BOXES: &[(&str, &str)] = &[
    ("'L' on floor grouped", "=L"),
    ("'L' on floor grouped", "LLL"),
    ("'L', 'M' on floor grouped alike", "LLM"),
    ("at [c for c in pad]", ""),
    ("alike at [c for c in pad]", ""),
    ("passable at [pad[0], pad[0]]", ""),
];

const DECLARATIONS: &[&str] = &[
    "move act { <do> }",
    "move act(#d: direction) { <do> }",
    "move act(#d: direction) when <test> { <do>; <do> }",
    "move act(#p: box, #d: direction) { step $p $d }",
    "move act(#p: box, #d: [east, north]) when <test> cost <num> { <do> }",
    "move act(#p: box) when not ($p at <cell>) and <test> { <do> }",
    "move act(#c: pad, #n: 0..1) { <do> }",
    "move act(#d: direction) { step (box at hero + $d) $d; step hero $d }",
    "move act(#d: direction) { step (box at hero + $d) $d; step hero $d; <do> }",
    "pieces drum 'D' on floor\nmove act(#d: direction) { step (drum at hero + $d) $d; step hero $d; <do> }\n\
        goal also all #p in drum: $p on pad",
    "after move { <do> }",
    "never <test> and <test>",
    "goal also <test>",
    "link(c: pad, d: [east, north]) to exit[0]",
];

struct Writer {
    rng: Rng,
    /// For each sort of name, the one in scope.
    scope: Vec<(char, String)>,
    names: usize,
    goes_further: bool,
}

impl Writer {
    /// Fills in a form. `#p` declares a name, which `$p` then means up to the form's end.
    fn fill(&mut self, form: &str, depth: usize) -> String {
        let (outer, mut text, mut rest) = (self.scope.len(), String::new(), form);
        while let Some(next) = rest.chars().next() {
            let hole = FORMS
                .iter()
                .find(|(name, ..)| rest.starts_with(&format!("<{name}>")));
            let sort = rest.chars().nth(1).filter(|sort| "pcdn".contains(*sort));
            rest = &rest[match (hole, next, sort) {
                (Some(&(name, plain, forms)), ..) => {
                    let further = FURTHER_FORMS.iter().find(|(known, _)| *known == name);
                    let forms = match further {
                        _ if depth == 0 => &forms[..plain],
                        Some((_, further)) if self.goes_further && self.rng.bool() => further,
                        _ => forms,
                    };
                    let form = pick(&mut self.rng, forms);
                    text += &self.fill(form, depth.saturating_sub(1));
                    name.len() + 2
                }
                (_, '#' | '$', Some(sort)) => {
                    self.names += 1;
                    self.scope
                        .extend((next == '#').then(|| (sort, format!("{sort}{}", self.names))));
                    text += self
                        .scope
                        .iter()
                        .rfind(|(other, _)| *other == sort)
                        .map_or("", |(_, name)| name);
                    2
                }
                _ => {
                    text.push(next);
                    1
                }
            }..];
        }
        self.scope.truncate(outer);
        text
    }
}

/// The text of a puzzle with one level.
pub fn puzzle(seed: u64) -> String {
    let scope = |names: [&str; 4]| {
        "pcdn"
            .chars()
            .zip(names.map(str::to_owned))
            .collect::<Vec<_>>()
    };
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        scope: scope(["it", "here", "heading", "n"]),
        names: 0,
        goes_further: seed % 3 == 2,
    };
    let (boxes, symbols) = if writer.goes_further && writer.rng.bool() {
        pick(&mut writer.rng, FURTHER_BOXES)
    } else {
        pick(&mut writer.rng, BOXES)
    };
    let hooks = pick(
        &mut writer.rng,
        &[
            "",
            "on enter { <do> }",
            "on enter { <do> }",
            "on leave { <do> }",
        ],
    );
    let mut lines = vec![format!(
        "tile pad 'o' {}\npieces box {boxes}",
        writer.fill(hooks, 2)
    )];
    writer.scope = scope(["hero", "hero.cell", "west", "n"]);
    for index in 0..writer.rng.usize(1..4) {
        let form = pick(&mut writer.rng, DECLARATIONS).replace("act", &format!("act{index}"));
        if form.contains("drum") && lines.iter().any(|line| line.contains("drum")) {
            continue;
        }
        lines.push(writer.fill(&form, 2));
    }
    let goal = pick(
        &mut writer.rng,
        &[
            "hero on exit",
            "all b in box: b on exit",
            "all c in exit: box at c",
            "(count #p in box: <test>) == 0",
            "(count #p in box: <test>) >= box.size",
            "<num> >= (sum #c in exit where <test>: <num>)",
            "seen.size == 2",
            "hero on exit and <test>",
            "<test> and <test>",
        ],
    );
    let extra = pick(
        &mut writer.rng,
        &[
            "",
            "",
            "",
            "grid wrap",
            "maximize <num>",
            "minimize moves",
            "minimize cost, moves",
        ],
    );
    lines.extend([
        writer.fill(&format!("goal {goal}"), 2),
        writer.fill(extra, 2),
    ]);
    let mut rules = lines.join("\n");
    if rules.contains("change") {
        rules = rules.replace("tile pad 'o'", "tile pad 'o' becomes floor, wall");
    }
    if rules.contains("worm") {
        rules = rules.replace(" swapping", "");
    }
    let state = ON_DEMAND.iter().filter(|(name, _)| rules.contains(name));
    let state: Vec<&str> = state.map(|(_, line)| *line).collect();
    let mut state = state.join("\n");
    if rules.contains("worm") && writer.rng.usize(..3) == 0 {
        // A body that is no chain keeps its cells in reading order.
        state = state.replace(" chain '>'", "");
    }
    let drums = if rules.contains("drum") { "DD" } else { "" };
    let worm = if rules.contains("worm") { "W" } else { "" };
    let size = (writer.rng.usize(4..6), 3);
    let mut level = grid(
        &mut writer.rng,
        size,
        &['.', '.', '.', '.', '.', '#'],
        &format!("@EEoo{symbols}{drums}{worm}"),
    );
    let has_shapes = boxes.contains("joined") || boxes.contains("grouped");
    if writer.goes_further && !has_shapes && !rules.contains("grid wrap") {
        match writer.rng.usize(..4) {
            0 if !rules.contains("change") => {
                rules += "\ngrid edges";
                level = with_walls(&mut writer.rng, &level);
            }
            1 if worm.is_empty() && !rules.contains("depths") => {
                rules = rules
                    .replace("north", "northwest")
                    .replace("south", "southeast")
                    + "\ngrid hex";
                level = as_hexagons(&level);
            }
            _ => {}
        }
    }
    format!(
        "tile wall '#' solid\ntile floor '.'\ntile exit 'E'\npiece hero '@' on floor\nvar n: 0..2\ncounter extra\n{state}\n\
         move walk(d: direction) {{ step hero d }}\n{rules}\nlevel \"\"\"\n{level}\"\"\"\n"
    )
}

/// The same cells at double size, with a few walls between them.
fn with_walls(rng: &mut Rng, level: &str) -> String {
    let mut edge = || if rng.usize(..6) == 0 { '#' } else { ' ' };
    let width = level.lines().next().map_or(0, str::len);
    let mut drawn = "#".repeat(2 * width + 1);
    for row in level.lines() {
        drawn += "\n#";
        drawn.extend(row.chars().flat_map(|cell| [cell, edge()]));
        drawn += "\n+";
        drawn.extend(row.chars().flat_map(|_| [edge(), '+']));
    }
    drawn + "\n"
}

fn as_hexagons(level: &str) -> String {
    let shifted = |(y, row): (usize, &str)| {
        let cells: String = row.chars().flat_map(|cell| [cell, ' ']).collect();
        format!("{}{cells}\n", " ".repeat(y % 2))
    };
    level.lines().enumerate().map(shifted).collect()
}

#[test]
fn the_usual_seeds_use_every_way_to_declare_a_board_and_its_pieces() {
    let texts: Vec<String> = (0..500).step_by(2).map(puzzle).collect();
    for construct in [
        "grid hex",
        "grid edges",
        "becomes",
        "grouped",
        "at [",
        "at none",
        "spare",
        "chain",
        "floor grows",
    ] {
        let starts = |text: &String| text.contains(construct) && super::instance(text).is_some();
        assert!(texts.iter().any(starts), "no level with `{construct}`");
    }
}
