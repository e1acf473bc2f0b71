//! Flood-It on boards of up to 8 by 8: breadth-first search over a bitboard of the owned cells.

const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
const EAST_EDGE: u64 = WEST_EDGE << 7;

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        let mut colours = [0u64; 6];
        for (y, row) in level.lines().enumerate() {
            for (x, symbol) in row.bytes().enumerate() {
                colours[(symbol - b'1') as usize] |= 1 << (y * 8 + x);
            }
        }
        let all = colours.iter().fold(0, |all, colour| all | colour);
        let corner = colours.into_iter().find(|colour| colour & 1 != 0).unwrap();
        let successors = |owned: u64, out: &mut Vec<u64>| {
            let grown = colours.iter().map(|&colour| spread(owned, colour));
            out.extend(grown.filter(|&grown| grown != owned));
        };
        let start = spread(1, corner);
        super::report(super::bfs(start, successors, |owned| owned == all));
    }
}

/// Adds every cell of one colour that is connected to the owned cells.
fn spread(mut owned: u64, colour: u64) -> u64 {
    loop {
        let beside = (owned & !EAST_EDGE) << 1 | (owned & !WEST_EDGE) >> 1;
        let grown = owned | (beside | owned << 8 | owned >> 8) & colour;
        if grown == owned {
            return owned;
        }
        owned = grown;
    }
}
