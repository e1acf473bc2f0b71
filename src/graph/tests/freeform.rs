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
        "(<cell> in seen)", "(any #p in box: <test>)", "(all #p in box: <test>)", "(any #c in neighbours(hero): <test>)",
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
                    let form = pick(
                        &mut self.rng,
                        if depth == 0 { &forms[..plain] } else { forms },
                    );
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
    };
    let (boxes, symbols) = pick(&mut writer.rng, BOXES);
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
    let rules = lines.join("\n");
    // State that no rule uses would only keep the compact forms from being tried.
    let state = [
        ("lit", "flag lit"),
        ("seen", "var seen: set of pad"),
        ("mark", "var mark: pad"),
        ("worn", "var worn[box]: bool"),
    ];
    let state: Vec<&str> = state
        .iter()
        .filter(|(name, _)| rules.contains(name))
        .map(|(_, line)| *line)
        .collect();
    let drums = if rules.contains("drum") { "DD" } else { "" };
    let size = (writer.rng.usize(4..6), 3);
    let level = grid(
        &mut writer.rng,
        size,
        &['.', '.', '.', '.', '.', '#'],
        &format!("@EEoo{symbols}{drums}"),
    );
    format!(
        "tile wall '#' solid\ntile floor '.'\ntile exit 'E'\npiece hero '@' on floor\nvar n: 0..2\ncounter extra\n{}\n\
         move walk(d: direction) {{ step hero d }}\n{rules}\nlevel \"\"\"\n{level}\"\"\"\n",
        state.join("\n")
    )
}
