//! Sokoban in the fewest moves: breadth-first search over (player, crate bitset), never pushing
//! a crate onto a square from which no target can be reached.

pub fn run(text: &str) {
    let is_row = |line: &str| line.contains('#') && line.chars().all(|c| "#@+$*. -_".contains(c));
    let lines: Vec<&str> = text.lines().collect();
    for rows in lines
        .split(|line| !is_row(line))
        .filter(|rows| !rows.is_empty())
    {
        super::report(solve(rows));
    }
}

fn solve(rows: &[&str]) -> Option<u32> {
    let width = rows.iter().map(|row| row.len()).max().unwrap() + 2;
    let mut cells = vec![b'#'; width * (rows.len() + 2)];
    for (r, row) in rows.iter().enumerate() {
        cells[(r + 1) * width + 1..][..row.len()].copy_from_slice(row.as_bytes());
    }
    let steps = [-(width as isize), width as isize, 1, -1];
    let start = cells.iter().position(|c| b"@+".contains(c)).unwrap();

    // A square is live if a crate can be pulled to it from a target. Only live squares get a bit.
    let mut live: Vec<usize> = (0..cells.len())
        .filter(|&i| b".*+".contains(&cells[i]))
        .collect();
    let targets = (1u128 << live.len()) - 1;
    let mut next = 0;
    while let Some(&at) = live.get(next) {
        for step in steps {
            let to = at.wrapping_add_signed(step);
            if cells[to] != b'#'
                && cells[to.wrapping_add_signed(step)] != b'#'
                && !live.contains(&to)
            {
                live.push(to);
            }
        }
        next += 1;
    }
    assert!(live.len() <= 112, "too large for this solver");
    let mut bit = vec![0u128; cells.len()];
    for (i, &at) in live.iter().enumerate() {
        bit[at] = 1 << i;
    }
    let mut crates = 0;
    for at in (0..cells.len()).filter(|&i| b"$*".contains(&cells[i])) {
        crates |= Some(bit[at]).filter(|&b| b != 0)?;
    }

    let pack = |player: usize, crates: u128| (player as u128) << 112 | crates;
    let successors = |state: u128, out: &mut Vec<u128>| {
        let (player, crates) = ((state >> 112) as usize, state << 16 >> 16);
        for step in steps {
            let to = player.wrapping_add_signed(step);
            let beyond = to.wrapping_add_signed(step);
            if cells[to] == b'#' {
            } else if crates & bit[to] == 0 {
                out.push(pack(to, crates));
            } else if bit[beyond] & !crates != 0 {
                out.push(pack(to, crates ^ bit[to] ^ bit[beyond]));
            }
        }
    };
    super::bfs(pack(start, crates), successors, |state| {
        state & targets == targets
    })
}
