//! Snakebird with one bird and no loose blocks: breadth-first search over one byte a segment,
//! head lowest, with the set of uneaten fruit in the top 16 bits.

const FRUIT: u32 = 112;
const ESCAPED: u128 = 0;

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        super::report(solve(&level.lines().collect::<Vec<_>>()));
    }
}

fn solve(rows: &[&str]) -> Option<u32> {
    // The edge is as deadly as a spike, so the padding is made of spikes.
    let width = rows[0].len() + 1;
    assert!(width * (rows.len() + 2) <= 256, "too large for this solver");
    let mut cells = [b'%'; 256];
    for (y, row) in rows.iter().enumerate() {
        cells[(y + 1) * width..][..row.len()].copy_from_slice(row.as_bytes());
    }
    let (mut fruit, mut all_fruit) = ([0u16; 256], 0u16);
    for at in (0..256).filter(|&at| cells[at] == b'F') {
        fruit[at] = all_fruit + 1;
        all_fruit |= fruit[at];
    }
    let south = width as u8;
    let steps = [south.wrapping_neg(), south, 1, u8::MAX];

    // Each segment is an arrow that points at the one before it.
    let mut start = [0u8; 16];
    start[0] = cells.iter().position(|c| b"RGB".contains(c)).unwrap() as u8;
    let mut longest = 1;
    while let Some((at, _)) = (steps.iter().zip(b"V^<>"))
        .map(|(&step, &arrow)| (start[longest - 1].wrapping_add(step), arrow))
        .find(|&(at, arrow)| cells[at as usize] == arrow)
    {
        start[longest] = at;
        longest += 1;
    }
    longest += all_fruit.count_ones() as usize;
    assert!(longest <= 14, "too long for this solver");

    let crawl = |state: u128, step: u8| {
        let mut left = (state >> FRUIT) as u16;
        let length = |left: u16| longest - left.count_ones() as usize;
        let to = (state as u8).wrapping_add(step);
        if b"w%".contains(&cells[to as usize]) || state.to_le_bytes()[..length(left)].contains(&to)
        {
            return None;
        }
        left &= !fruit[to as usize];
        let mut bytes =
            ((state << 8 | u128::from(to)) & ((1 << (8 * length(left))) - 1)).to_le_bytes();
        let body = &mut bytes[..length(left)];
        let is_ground = |at: u8| cells[at as usize] == b'w' || fruit[at as usize] & left != 0;
        while left != 0 || cells[body[0] as usize] != b'E' {
            if body.iter().any(|&at| is_ground(at + south)) {
                return Some(u128::from(left) << FRUIT | u128::from_le_bytes(bytes));
            }
            body.iter_mut().for_each(|at| *at += south);
            if body.iter().any(|&at| cells[at as usize] == b'%') {
                return None;
            }
        }
        Some(ESCAPED)
    };
    super::bfs(
        u128::from(all_fruit) << FRUIT | u128::from_le_bytes(start),
        |state, out| out.extend(steps.iter().filter_map(|&step| crawl(state, step))),
        |state| state == ESCAPED,
    )
}
