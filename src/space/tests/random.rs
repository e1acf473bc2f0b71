//! Seeded random puzzles: random rules, each with a random small level.

use fastrand::Rng;

/// Tiles other than wall, floor and exit: a symbol, and the declarations that go with it.
const TILES: &[(char, &str)] = &[
    ('k', "tile key 'k' on enter { lit = true }"),
    ('d', "tile door 'd' on enter { require lit }"),
    ('s', "tile switch 's' on enter { lit = not lit }"),
    ('u', "tile dark 'u' on leave { lit = false }"),
    (
        't',
        "tile pad 't' on enter { let far = first c in pad: c != here; if far != none { try { place it at far } } }",
    ),
    ('i', "tile ice 'i' on enter { try { step it heading } }"),
    (
        '>',
        "tile oneway '>' on leave { require heading == here.arrow }",
    ),
    ('3', "tile toll '3' on enter { cost += here.number }"),
    ('m', "tile mud 'm' on enter { cost += 0.25 }"),
    ('f', "tile fuel 'f' on enter { count = min(count + 1, 3) }"),
    (
        'g',
        "tile gate 'g' on enter { require count > 0; count -= 1 }",
    ),
    ('!', "tile risk '!' on enter { count += 1 }"),
    (
        'x',
        "tile weak 'x' on enter { require here not in gone } on leave { add here to gone }\nvar gone: set of weak",
    ),
    (
        'o',
        "tile pit 'o' on enter { require it != hero; remove it }",
    ),
    (
        'l',
        "tile warp 'l'\nlink(c: warp, d: [east, north]) to first e in exit: true",
    ),
];

const WALKS: &[&str] = &[
    "move walk(d: direction) { step hero d }",
    "move walk(d: direction) { step hero d }",
    "move walk(d: direction) cost abs(d.x) { step hero d }",
    "move walk(d: direction) cost 2 + d.y { step hero d }",
    "move walk(d: [direction, stay]) { step hero d }",
    "move slide(d: direction) { step hero d; while free(hero + d) and not lit { step hero d } }",
    "move hop(d: direction, n: 1..2) cost n { step hero d * n }",
];

/// Other pieces: their symbols in the level, their rules, and goals about them.
const PIECES: &[(&str, &str, &[&str])] = &[
    ("", "", &[]),
    ("", "", &[]),
    (
        "$$",
        "pieces crate '$' on floor\nmove push(d: direction) { step (crate at hero + d) d; step hero d; extra += 1 }",
        &[
            "all c in crate: c on exit",
            "any c in crate: c on exit",
            "(count c in crate: c.x == 0) == 2",
            "all e in exit: crate at e",
        ],
    ),
    (
        "$$$",
        "pieces crate '$' on floor\nmove pull(d: direction) cost 2 { let c = crate at hero - d; step hero d; step c d }",
        &[
            "all c in crate: c on exit",
            "(sum c in crate: c.y) <= 1",
            "(min c in crate where c.y > -1: c.x) >= 1 or lit",
        ],
    ),
    (
        "$$",
        "pieces crate '$' on floor\nmove step(d: direction) { let end = hero + d; require crate at end\n\
         while crate at end { end = end + d }\nplace (crate at hero + d) at end; step hero d }",
        &["all c in crate: c on exit"],
    ),
    (
        "$$",
        "pieces crate '$' on floor\nmove nudge(c: crate, d: direction) when lit or c.y > 0 { step c d }",
        &[
            "all c in crate: c on exit",
            "all a in crate, b in crate: a.x == b.x",
        ],
    ),
    (
        "$$",
        "pieces crate '$' on floor\nmove push(d: direction) { step (crate at hero + d) d; step hero d }\n\
         after move { settle { for c in crate { try { step c south } } } }",
        &["any c in crate: c on exit"],
    ),
    (
        "$$",
        "pieces crate '$' on floor\nvar wear[crate]: 0..1\nmove kick(d: direction) { let c = crate at hero + d; step c d; c.wear = 1 - c.wear }",
        &[
            "all c in crate: c.wear == 1",
            "any c in crate: c on exit and c.wear == 0",
        ],
    ),
    (
        "$$$",
        "pieces crate '$' on floor\nmove take(d: direction) { remove crate at hero + d }\nnever any c in crate: c on exit and lit",
        &["crate.size == 0", "all c in crate: c.x == 0"],
    ),
    (
        "AB",
        "pieces robot 'A'..'B' on floor\nmove drive(r: robot, d: direction) { step r d }",
        &[
            "all r in robot: r on exit",
            "all r in robot: r at cell(if r.symbol == 'A' then 0 else 1, if r.symbol == 'A' then 1 else 0)",
        ],
    ),
    (
        "AB",
        "pieces robot 'A'..'B' on floor\nmove trade(d: direction) { together swapping { step hero d; step (robot at hero + d) -d } }",
        &[
            "all r in robot: r on exit",
            "all r in robot: r at cell(if r.symbol == 'A' then 0 else 1, if r.symbol == 'A' then 1 else 0)",
        ],
    ),
    (
        "$$",
        "pieces twin '$' on floor\nmove tick(d[twin]: [east, west, south]) { together { for t in twin { step t d[t] } } }",
        &["all t in twin: t on exit"],
    ),
    (
        "$$",
        "pieces twin '$' on floor\nafter move { if hero.x == 1 {\n\
         together swapping { for a in twin, b in twin where a != b { step a (b - a) } } } }",
        &["hero on exit", "hero at cell(2, 2)"],
    ),
    (
        "M",
        "piece ghost 'M' on floor passable\nafter move { try { step ghost offset(sign(hero.x - ghost.x), 0) } }\nnever ghost at hero",
        &["ghost on exit"],
    ),
    (
        "=",
        "pieces log 'L' on floor joined\nmove roll(l: log, d: direction) { step l d }",
        &["any l in log: l at cell(0, 0)"],
    ),
];

const EXTRAS: &[&str] = &[
    "",
    "",
    "",
    "clock time period 3\nnever time == 2 and hero on exit",
    "move toggle cost 0 { lit = not lit }",
    "move rest when count < 2 { count += 1 }",
    "move recall cost 3 { place hero at cell(0, 0) }",
    "grid wrap",
    "never lit and count == 2",
    "never any d in direction, n in 1..2 where lit: hero + d * n on exit and count < n",
    "never 3 / (3 - count) == 3 and hero.x == 0",
];

const GOALS: &[&str] = &[
    "hero on exit",
    "hero on exit",
    "hero on exit and lit",
    "count == 2",
    "hero at cell(0, 0)",
    "lit or count == 3",
    "hero at cell(2, 1) or hero == cell(1, 2) or hero at cell(9, 9)",
    "not hero at cell(0, 1) and hero on exit",
    "count == 1 or hero at cell(1, 1)",
];

const OBJECTIVES: &[&str] = &[
    "",
    "",
    "",
    "",
    "minimize moves",
    "minimize cost, moves",
    "minimize extra, cost\nafter move { extra += count }",
    "maximize count",
];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A grid with each of `needed` once, on a ground drawn from `ground`. `=` is a piece of two cells.
pub fn grid(
    rng: &mut Rng,
    (width, height): (usize, usize),
    ground: &[char],
    needed: &str,
) -> String {
    let mut cells: Vec<char> = (0..width * height).map(|_| pick(rng, ground)).collect();
    let mut places: Vec<usize> = (if needed.contains('=') { 2 } else { 0 }..cells.len()).collect();
    rng.shuffle(&mut places);
    for (symbol, place) in needed.chars().zip(places) {
        if symbol == '=' {
            cells[..2].fill('L')
        } else {
            cells[place] = symbol
        }
    }
    cells
        .chunks(width)
        .map(|row| row.iter().chain(&['\n']).collect::<String>())
        .collect()
}

/// The text of a puzzle with one level.
pub fn puzzle(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    if seed.is_multiple_of(8) {
        return vaults(rng);
    }
    let (symbols, pieces, goals) = pick(rng, PIECES);
    let mut tiles = TILES.to_vec();
    rng.shuffle(&mut tiles);
    tiles.truncate(rng.usize(..4));
    let ground: Vec<char> = ".......#"
        .chars()
        .chain(tiles.iter().map(|(symbol, _)| *symbol))
        .collect();
    let size = if symbols.is_empty() {
        (rng.usize(3..8), rng.usize(3..7))
    } else {
        (rng.usize(3..5), 3)
    };
    let goal = match (goals.is_empty(), rng.usize(..4)) {
        (true, _) => pick(rng, GOALS).to_owned(),
        (false, 0) => format!("({}) and ({})", pick(rng, goals), pick(rng, GOALS)),
        (false, _) => pick(rng, goals).to_owned(),
    };
    let exits = "E".repeat(symbols.len().max(1));
    let parts = [
        "tile wall '#' solid\ntile floor '.'\ntile exit 'E'\npiece hero '@' on floor\nflag lit\nvar count: 0..3\ncounter extra",
        &tiles
            .iter()
            .map(|(_, rules)| *rules)
            .collect::<Vec<_>>()
            .join("\n"),
        pick(rng, WALKS),
        pieces,
        pick(rng, EXTRAS),
        pick(rng, OBJECTIVES),
        &format!(
            "goal {goal}\nlevel \"\"\"\n{}\"\"\"\n",
            grid(rng, size, &ground, &format!("@{symbols}{exits}"))
        ),
    ];
    parts.join("\n")
}

/// Corridors with keys and doors, and one walker or two that a wall keeps apart.
fn vaults(rng: &mut Rng) -> String {
    let door = pick(
        rng,
        &[
            "require here.letter in held",
            "require here.letter in held; remove here.letter from held",
            "require here.letter not in held",
        ],
    );
    let goal = pick(
        rng,
        &[
            "all k in key: k.letter in held",
            "all k in key: k.letter in held",
            "'a' in held and any w in walker: w on door",
        ],
    );
    let ground = ['.', '.', '.', '.', '#'];
    let rooms = match rng.bool() {
        true => grid(rng, (9, 6), &ground, "@abcAB"),
        false => {
            grid(rng, (5, 2), &ground, "@aB") + "#####\n" + &grid(rng, (5, 2), &ground, "@bcA")
        }
    };
    format!(
        "tile wall '#' solid\ntile floor '.'\ntile key 'a'..'c' on enter {{ add here.letter to held }}\n\
         tile door 'A'..'C' on enter {{ {door} }}\npieces walker '@' on floor\nvar held: set of 'a'..'c'\n\
         move walk(w: walker, d: direction) cost {} {{ step w d }}\ngoal {goal}\nlevel \"\"\"\n{rooms}\"\"\"\n",
        pick(rng, &["1", "1", "1 + d.x"]),
    )
}

/// Turns of the pocket cube in the usual notation. No face turns twice in a row.
pub fn scramble(rng: &mut Rng, turns: usize) -> String {
    const FACES: [char; 3] = ['U', 'R', 'F'];
    let mut face = rng.usize(..FACES.len());
    let turn = |_| {
        face = (face + rng.usize(1..FACES.len())) % FACES.len();
        format!("{}{}", FACES[face], pick(rng, &["", "2", "'"]))
    };
    (0..turns).map(turn).collect::<Vec<_>>().join(" ")
}

/// An input of one random level for a shipped puzzle, or else settings for its own first level.
pub fn level_for(name: &str, rng: &mut Rng) -> String {
    let mut plain = |size, ground: &str, needed: &str| {
        grid(rng, size, &ground.chars().collect::<Vec<_>>(), needed)
    };
    let drawn = match name {
        "pacman" | "pacman-timed" => plain((6, 5), "....#A@", "CX"),
        "inspector-cat" => plain((6, 4), ".", "C***1248"),
        "maze-bot" => plain((4, 3), "..#", "B") + "\n" + &plain((4, 3), "..#", "E"),
        "maze-two-bots" => plain((3, 2), "...#", "BA") + "\n" + &plain((3, 2), "...#", "E"),
        "keys-and-doors" => plain((5, 4), "...#", "@@abAB"),
        "sokoban" | "sokoban-pushes" => plain((5, 4), "------#", "@$$.."),
        "heavy-cart" => plain((5, 5), "0123456789", ""),
        "ice" => plain((7, 6), "......#,o", "SE"),
        "rolling-block" => plain((7, 5), ".......-!", "SE"),
        "lights-out" => plain((3, 3), ".O", ""),
        "minotaur" => plain((6, 5), "...#", "TME"),
        "peg-solitaire" => plain((4, 3), "oo.", ""),
        "klotski" => format!("KK..\nKK..\n{}", plain((4, 2), ".", "abc")),
        "blizzards" => format!(
            "#.####\n{}####.#\n",
            plain((4, 3), "....<>^v", "")
                .lines()
                .map(|row| format!("#{row}#\n"))
                .collect::<String>()
        ),
        "rush-hour" => {
            let mut cells = *b"......AA......................";
            for name in b'B'..b'H' {
                let (at, stride) = (rng.usize(..24), pick(rng, &[1, 6]));
                if (stride == 6 || at % 6 < 5) && cells[at] == b'.' && cells[at + stride] == b'.' {
                    (cells[at], cells[at + stride]) = (name, name);
                }
            }
            cells
                .chunks(6)
                .map(|row| String::from_utf8_lossy(row) + "\n")
                .collect()
        }
        "sliding-tiles" => plain((3, 2), ".", "012345")
            .chars()
            .flat_map(|symbol| [symbol, ' '])
            .collect(),
        "octile" => {
            let map = format!("........\n{}........\n", plain((8, 5), "..T", ""));
            return format!(
                "with start_x = {}, start_y = 0, goal_x = {}, goal_y = 6 \"\"\"\n{map}\"\"\"",
                rng.u8(..8),
                rng.u8(..8)
            );
        }
        "knight" => return format!("with size = {}", rng.u8(1..10)),
        "hanoi" => return format!("with discs = {}, pegs = {}", rng.u8(1..6), rng.u8(2..5)),
        "water-jugs" => {
            return format!(
                "with sizes = [{}, {}, {}], wanted = {}",
                rng.u8(1..9),
                rng.u8(1..9),
                rng.u8(..5),
                rng.u8(..9)
            );
        }
        "inspector-cat-walls" => plain((5, 3), "....#", "C**18"),
        "fire" => plain((5, 4), "....#", "JF"),
        "flood-it" => plain((4, 3), "123", ""),
        "vexed" => plain((4, 1), ".", "aa") + &plain((4, 1), "..#", "bb"),
        "snakebird" => plain((5, 1), "...F", "") + ">R..E\nwwwww\n",
        "ricochet-robots" => {
            let row = |row: &str| {
                let cells: Vec<String> = row.chars().map(String::from).collect();
                format!("#{}#\n", cells.join(" "))
            };
            let rows: Vec<String> = plain((3, 3), ".", "R*").lines().map(row).collect();
            format!("#######\n{}#######\n", rows.join("#     #\n"))
        }
        "multi-agent" => {
            return format!(
                "with agents = 2, start_x = [0, 2], start_y = [0, 0], goal_x = [{}, {}], goal_y = [0, 1] \"\"\"\n...\n...\n\"\"\"",
                rng.u8(..3),
                rng.u8(..3)
            );
        }
        "water-sort" => plain((2, 3), "A", "AABBCC") + "..\n",
        "travelling-salesman" => {
            let miles: Vec<String> = (0..25).map(|_| rng.u8(..30).to_string()).collect();
            return format!("input \"\"\"\n5 {}\n\"\"\"", miles.join(" "));
        }
        "river-crossing" => return String::new(),
        _ => panic!("no random levels for {name}"),
    };
    format!("\"\"\"\n{drawn}\"\"\"")
}
