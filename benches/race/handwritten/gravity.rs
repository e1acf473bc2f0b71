//! Crates that fall: breadth-first search over one byte for the player and one for each crate,
//! in a walled map of at most 256 cells.

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        super::report(solve(level));
    }
}

fn solve(level: &str) -> Option<u32> {
    let width = level.lines().next().unwrap().len() as u8;
    let cells: Vec<u8> = level.bytes().filter(|&c| c != b'\n').collect();
    assert!(cells.len() <= 256, "too large for this solver");
    let is_wall = |at: u8| cells[at as usize] == b'#';

    // The player comes first, then the crates in reading order.
    let (mut start, mut end) = ([0u8; 8], 1);
    for (at, &symbol) in cells.iter().enumerate() {
        if symbol == b'@' {
            start[0] = at as u8;
        } else if symbol == b'$' {
            start[end] = at as u8;
            end += 1;
        }
    }

    let successors = |state: u64, out: &mut Vec<u64>| {
        for step in [width.wrapping_neg(), width, 1, u8::MAX] {
            let mut pieces = state.to_le_bytes();
            let to = pieces[0].wrapping_add(step);
            if is_wall(to) {
                continue;
            }
            if let Some(pushed) = (1..end).find(|&i| pieces[i] == to) {
                let beyond = to.wrapping_add(step);
                if is_wall(beyond) || pieces.contains(&beyond) {
                    continue;
                }
                pieces[pushed] = beyond;
            }
            pieces[0] = to;
            // The lowest crates fall first.
            for i in (1..end).rev() {
                while !is_wall(pieces[i] + width) && !pieces.contains(&(pieces[i] + width)) {
                    pieces[i] += width;
                }
            }
            pieces[1..end].sort_unstable();
            out.push(u64::from_le_bytes(pieces));
        }
    };
    super::bfs(u64::from_le_bytes(start), successors, |state| {
        cells[state as u8 as usize] == b'X'
    })
}
