//! A valley of blizzards: breadth-first search over (cell, time modulo the period), looking up
//! in the first map where a blizzard would have had to begin.

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        super::report(solve(&level.lines().map(str::as_bytes).collect::<Vec<_>>()));
    }
}

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Coordinates count from the first cell inside the walls, so the walker starts in row -1.
fn solve(rows: &[&[u8]]) -> Option<u32> {
    let (width, height) = (rows[0].len() as i32 - 2, rows.len() as i32 - 2);
    let period = width * height / gcd(width, height);
    let drawn = |x: i32, y: i32| rows[(y + 1) as usize][(x + 1) as usize];
    let wrap = |n: i32, size: i32| if n >= size { n - size } else { n };
    let pack = |x: i32, y: i32, time: i32| time << 16 | (y + 1) << 8 | x;
    let unpack = |state: i32| (state & 255, (state >> 8 & 255) - 1, state >> 16);

    let successors = |state: i32, out: &mut Vec<i32>| {
        let (x, y, time) = unpack(state);
        let time = wrap(time + 1, period);
        let (across, down) = (time % width, time % height);
        let is_stormy = |x: i32, y: i32| {
            drawn(wrap(x + across, width), y) == b'<'
                || drawn(wrap(x + width - across, width), y) == b'>'
                || drawn(x, wrap(y + down, height)) == b'^'
                || drawn(x, wrap(y + height - down, height)) == b'v'
        };
        for (x, y) in [(x, y - 1), (x, y + 1), (x + 1, y), (x - 1, y), (x, y)] {
            if y >= -1 && drawn(x, y) != b'#' && !((0..height).contains(&y) && is_stormy(x, y)) {
                out.push(pack(x, y, time));
            }
        }
    };
    let gap = (0..width).find(|&x| drawn(x, -1) != b'#').unwrap();
    super::bfs(pack(gap, -1, 0), successors, |state| {
        unpack(state).1 == height
    })
}
