//! Ricochet Robots, four robots on 16 by 16 squares drawn at double size: breadth-first search
//! over one byte a robot, with the helpers sorted and a table of where the walls stop each slide.

const DIRECTIONS: [(i32, i32); 4] = [(0, -1), (0, 1), (1, 0), (-1, 0)];

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        super::report(solve(&level.lines().map(str::as_bytes).collect::<Vec<_>>()));
    }
}

fn solve(rows: &[&[u8]]) -> Option<u32> {
    // What is drawn half a square from `at`, or on it.
    let drawn = |at: u8, (dx, dy): (i32, i32)| {
        let (x, y) = (i32::from(at % 16), i32::from(at / 16));
        rows[(2 * y + 1 + dy) as usize][(2 * x + 1 + dx) as usize]
    };
    let find = |symbol| (0..=255).filter(move |&at| drawn(at, (0, 0)) == symbol);
    let target = find(b'*').next().unwrap();
    let start: Vec<u8> = find(b'R').chain(find(b'o')).collect();

    let mut stops = [[0u8; 4]; 256];
    for from in 0..=255u8 {
        for (d, (dx, dy)) in DIRECTIONS.into_iter().enumerate() {
            let mut at = from;
            while drawn(at, (dx, dy)) != b'#' {
                at = at.wrapping_add_signed((16 * dy + dx) as i8);
            }
            stops[from as usize][d] = at;
        }
    }

    let successors = |state: u32, out: &mut Vec<u32>| {
        let robots = state.to_le_bytes();
        for (r, from) in robots.into_iter().enumerate() {
            let [mut north, mut south, mut east, mut west] = stops[from as usize];
            for other in robots {
                let same_column = other % 16 == from % 16;
                if same_column && (north..from).contains(&other) {
                    north = other + 16;
                } else if same_column && from < other && other <= south {
                    south = other - 16;
                } else if from < other && other <= east {
                    east = other - 1;
                } else if (west..from).contains(&other) {
                    west = other + 1;
                }
            }
            for to in [north, south, east, west]
                .into_iter()
                .filter(|&to| to != from)
            {
                let mut moved = robots;
                moved[r] = to;
                moved[1..].sort_unstable();
                out.push(u32::from_le_bytes(moved));
            }
        }
    };
    let start = u32::from_le_bytes(start.try_into().unwrap());
    super::bfs(start, successors, |state| state as u8 == target)
}
