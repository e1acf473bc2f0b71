//! The puzzles that are built into the program.

macro_rules! shipped {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../puzzles/", $name, ".puzzle"))),)*]
    };
}

/// Each shipped puzzle's name and text.
pub(crate) const PUZZLES: &[(&str, &str)] = shipped![
    "pacman",
    "inspector-cat",
    "inspector-cat-walls",
    "maze-bot",
    "maze-two-bots",
    "blizzards",
    "fire",
    "flood-it",
    "hanoi",
    "heavy-cart",
    "ice",
    "keys-and-doors",
    "klotski",
    "knight",
    "lights-out",
    "minotaur",
    "multi-agent",
    "octile",
    "pacman-timed",
    "peg-solitaire",
    "ricochet-robots",
    "river-crossing",
    "rolling-block",
    "rubiks-cube",
    "rush-hour",
    "sliding-tiles",
    "snakebird",
    "sokoban",
    "sokoban-pushes",
    "travelling-salesman",
    "vexed",
    "water-jugs",
    "water-sort",
];

/// What the file name of a shipped puzzle begins with in a report.
pub(crate) const FOLDER: &str = "<shipped>/";

pub(crate) fn text(name: &str) -> Option<&'static str> {
    PUZZLES
        .iter()
        .find(|(shipped, _)| *shipped == name)
        .map(|(_, text)| *text)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    PUZZLES.iter().map(|(name, _)| *name)
}
