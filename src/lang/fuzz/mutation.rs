//! Seeded mutations of puzzles and inputs, through the parser, the checker, the renderer, the input
//! reader, set-up and a few moves. None may panic, or give a report with no place or no help.
//!
//! `FUZZ_SECONDS=600 FUZZ_SEED=7 cargo test --lib fuzz -- --nocapture` makes a long run.

use crate::diagnostic::{Code, Diagnostic, FileId, Sources, Style};
use crate::lang::input;
use crate::lang::syntax::token;
use crate::present::report;
use crate::reference::{Instance, Machine, Replay};
use crate::solve::{Options, Session};
use crate::{limits, shipped};
use fastrand::Rng;
use std::sync::Arc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Words and signs that the seeds seldom have, with blanks between them.
const ODDITIES: &str = "0 1 -1 255 256 65536 250000 4294967296 9223372036854775807 -9223372036854775807 0.5 \
    9000000000.5 none true stay [] () {} \"\" \"\"\" \" ' '\\'' \\ { } ( ) [ ] , ; : .. = - % / * # /* “ ” é 壁 🧱 \u{FE0F} \
    \u{301} \u{202E} \u{FEFF} \u{A0} \x1B \r \t \n \n\n wrap ragged spaced 3d flat any many maybe of until joined alike passable \
    replace remove first piece cell int decimal symbol line word path value width try settle together swapping";

/// Inputs for the shipped puzzles that have formats of their own, and for the formats below.
const INPUTS: &[(&str, &str)] = &[
    ("pacman", "2\n4\n####\n#CX#\n#A@#\n####\n3\nC.A\n.@.\n..X\n"),
    ("maze-bot", "2\nB#\n..\n\n#E\n..\n1\nB.E\n"),
    (
        "sokoban",
        "; 1\n\n #####\n##@$.#\n######\nTitle: two\n####\n#+$ #\n#   #\n####\n",
    ),
    (
        "rush-hour",
        "02 ooooooooooBoAAooBooooooooooooooooooo 9\nooooooooooooAAooxooooooooooooooooooo\n",
    ),
    ("sliding-tiles", "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n"),
    (
        "octile",
        "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\nversion 1\n0\ta.map\t3\t2\t0\t0\t2\t0\t4.0\n",
    ),
    ("keys-and-doors", "#a@Ab#\n\n@.\n.a\n"),
    ("klotski", "aKKb\naKKb\n....\n"),
];

/// What no shipped puzzle shows, with an input.
const RARITIES: (&str, &str) = (
    r#"grid 4 by 3 wrap
directions north, east, leap = offset(1, 2) as "L"
enum mood { calm, cross }
tile floor '.' on leave { try { step it heading } else { seen = true } }
tile gate '壁', 'a'..'b' at most 4 color "teal"
pieces bot '@' on floor passable at least 1
flag seen
var state[b in bot]: mood = first_mood
clock time period 2
link(c: gate, d: [north]) when c.symbol != 'a' to first g in gate: g != c
start { settle { seen = false } }
move tick(d[bot]: [east, stay]) cost match time { 0: 0.5, else: rate } {
  together { for b in bot where state[b] == calm { step b d[b] } }
}
goal any b in bot: b on gate
when unknown print "{sizes | commas}"
input {
  ignore "^;"
  read rate: decimal, first_mood: mood, n: 1..3, sizes: n of int
  repeat until "end" {
    read "at", x: int, y: int, rest: many symbol
    if x > 0 { put '@' at x, y } else { put 'a' at 0, 0 }
    put 'b' at 2, 2
    level
  }
}
param shy = false
var met: set of mood
never shy and met == [cross]
level with rate = 1, first_mood = calm """
  @a..
""" expect solvable with shy = true, unique with shy = false with rate = 2
"#,
    "; two levels\n1.5 calm 2 7,8\nat 1,1 xy\nat 3 0 z\nend\n",
);

/// The examples of the error index, wrong and then mended, as plain blocks.
static MISTAKES: LazyLock<String> = LazyLock::new(|| {
    let index = include_str!("../../../docs/errors.md").replace("```diff\n", "```daedal\n");
    let side = |left_out: char| {
        let lines = index
            .lines()
            .filter(move |line| !line.starts_with(left_out));
        lines.map(|line| line.trim_start_matches(['-', '+']).to_owned() + "\n")
    };
    side('+').chain(side('-')).collect()
});

/// Puzzles, each with an input.
fn seeds() -> Vec<(&'static str, &'static str)> {
    let input = |name: &str, text: &'static str| match INPUTS
        .iter()
        .find(|(known, _)| name.starts_with(known))
    {
        Some((_, input)) => *input,
        None => text.split("\"\"\"").nth(1).unwrap_or("1\n"),
    };
    let pages = [
        MISTAKES.as_str(),
        include_str!("../../../docs/cookbook.md"),
        include_str!("../../../docs/language.md"),
        include_str!("../../../docs/input.md"),
    ];
    let blocks = pages
        .iter()
        .flat_map(|page| page.split("```daedal").skip(1));
    let examples =
        blocks.filter_map(|block| Some(("", block.split_once('\n')?.1.split_once("```")?.0)));
    let puzzles = shipped::PUZZLES
        .iter()
        .copied()
        .cycle()
        .take(3 * shipped::PUZZLES.len())
        .chain(examples);
    puzzles
        .map(|(name, text)| (text, input(name, text)))
        .chain([RARITIES; 12])
        .collect()
}

/// `text` with one word, line or byte changed, perhaps to something from `other`.
fn mutate(text: &[u8], other: &str, random: &mut Rng) -> Vec<u8> {
    let lossy = String::from_utf8_lossy(text);
    let tokens = |text| token::scan(FileId::default(), text).unwrap_or_default();
    let (native, foreign) = (tokens(&lossy), tokens(other));
    let (Some(&target), Some(&donor)) = (random.choice(&native), random.choice(&foreign)) else {
        return other.into();
    };
    let splice = |range: std::ops::Range<usize>, new: &str| {
        [&lossy[..range.start], new, &lossy[range.end..]].concat()
    };
    let (range, oddity) = (
        target.span.range(),
        random
            .choice(ODDITIES.split(' ').collect::<Vec<_>>())
            .unwrap(),
    );
    let alike: Vec<&str> = native
        .iter()
        .filter(|token| token.kind == target.kind)
        .map(|token| token.text)
        .collect();
    let mut lines: Vec<&str> = lossy.split_inclusive('\n').collect();
    let (line, any_line) = (random.usize(..lines.len()), random.usize(..lines.len()));
    match random.u8(..16) {
        0..4 => return splice(range, random.choice(alike).unwrap()).into(),
        4 => return splice(range, donor.text).into(),
        5 => return splice(range, "").into(),
        6 | 7 => return splice(range, oddity).into(),
        8 => return splice(range.end..range.end, &format!(" {oddity} ")).into(),
        9 => _ = lines.remove(line),
        10 => lines.insert(line, lines[any_line]),
        11 | 12 => lines.insert(
            line,
            random
                .choice(other.split_inclusive('\n').collect::<Vec<_>>())
                .unwrap(),
        ),
        _ => {
            let (mut bytes, at) = (text.to_vec(), random.usize(..text.len()));
            match random.u8(..8) {
                0 => bytes.truncate(at),
                1 => bytes[at] = random.u8(..),
                2 | 3 => _ = bytes.remove(at),
                4 | 5 => _ = bytes.splice(at..at, oddity.bytes()),
                _ => bytes[at] = text[random.usize(..text.len())],
            }
            return bytes;
        }
    }
    lines.concat().into()
}

fn inspect(report: &Diagnostic, sources: &Sources) {
    let drawn = report.render(sources, Style::Plain);
    assert!(
        report.code != Code::Internal && report.help.as_ref().is_some_and(|help| !help.is_empty()),
        "{drawn}"
    );
    assert!(
        report.to_json(sources)["line"].is_u64() && drawn.contains('╭'),
        "{drawn}"
    );
    assert!(
        !drawn.contains(|character: char| character.is_control() && !matches!(character, '\n' | '\t')),
        "{drawn:?}"
    );
}

/// Makes random moves, and then a short search.
fn play(instance: Instance, random: &mut Rng) -> Result<(), Diagnostic> {
    let (mut machine, mut replay) = (Machine::new(&instance), Replay::new(&instance));
    for _ in 0..instance.actions.len().min(8) {
        replay.wins(&mut machine)?;
        let _ = replay.push(&mut machine, random.usize(..instance.actions.len()))?;
    }
    let options = Options {
        time_limit: Some(Duration::from_millis(5)),
        threads: 1,
        ..Options::default()
    };
    let (session, instance) = (
        Session::new(options, &instance.rules, [&instance.level]),
        Arc::new(instance),
    );
    report::text(&instance, &session.solve(&instance)?).map(drop)
}

/// Takes a puzzle and an input as far as they go. Says whether a level was played.
fn exercise(puzzle: &[u8], text: &[u8], random: &mut Rng) -> bool {
    let (checked, mut sources) = super::check(puzzle);
    checked
        .diagnostics
        .iter()
        .for_each(|report| inspect(report, &sources));
    let Some(rules) = checked.rules.map(Arc::new) else {
        assert!(
            checked.diagnostics.iter().any(Diagnostic::is_error),
            "refused in silence"
        );
        return false;
    };
    let levels = match sources.add("levels.txt", text.into(), limits::INPUT_BYTES) {
        Ok(_) if random.u8(..4) == 0 || rules.format.is_none() && !rules.has_grid() => {
            input::written(&rules, &[], &sources)
        }
        Ok(file) => input::read(&rules, &[], &sources, &[sources.whole(file)]),
        Err(error) => input::Levels::refused(error),
    };
    let (mut reports, mut sound) = (levels.errors, Vec::new());
    for entry in levels.entries.iter().take(20) {
        match entry
            .and_then(|level| Instance::new(Arc::clone(&rules), level).map_err(|error| vec![error]))
        {
            Ok(instance) => sound.push(instance),
            Err(errors) => reports.extend(errors),
        }
    }
    let played = random
        .choice(sound)
        .map(|instance| reports.extend(play(instance, random).err()));
    reports.iter().for_each(|report| inspect(report, &sources));
    played.is_some()
}

#[test]
fn damaged_puzzles_and_inputs() {
    let setting = |name| {
        std::env::var(name)
            .ok()
            .map(|number| number.parse::<u64>().unwrap())
    };
    let (seconds, seeds, start) = (setting("FUZZ_SECONDS"), seeds(), Instant::now());
    let (mut cases, mut played, mut failures) = (0, 0, 0);
    while seconds.map_or(cases < 2000, |seconds| start.elapsed().as_secs() < seconds) {
        let mut random = Rng::with_seed(setting("FUZZ_SEED").unwrap_or(0) << 32 | cases);
        let ((puzzle, text), other) = (
            *random.choice(&seeds).unwrap(),
            *random.choice(&seeds).unwrap(),
        );
        let (mut puzzle, mut text) = (puzzle.as_bytes().to_vec(), text.as_bytes().to_vec());
        let (damaged, donor) = if random.u8(..3) == 0 {
            (&mut text, other.1)
        } else {
            (&mut puzzle, other.0)
        };
        for _ in 0..[1, 1, 1, 2, 2, 5][random.usize(..6)] {
            *damaged = mutate(damaged, donor, &mut random);
        }
        let began = Instant::now();
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            exercise(&puzzle, &text, &mut random)
        }));
        if result.is_err() || seconds.is_some() && began.elapsed().as_secs() >= 20 {
            let [puzzle, text] = [&puzzle, &text].map(|bytes| String::from_utf8_lossy(bytes));
            println!(
                "case {cases} took {:?}:\n{puzzle}\nwith the input {text:?}\n",
                began.elapsed()
            );
        }
        (cases, failures) = (cases + 1, failures + usize::from(result.is_err()));
        played += u64::from(result.unwrap_or(false));
    }
    println!(
        "{cases} cases in {:?}; {played} reached play",
        start.elapsed()
    );
    assert_eq!(failures, 0);
    assert!(
        played > cases / 20,
        "only {played} of {cases} cases reached play"
    );
}
