//! Rush Hour: breadth-first search over three bits a vehicle, with a bitboard for collisions.

/// A vehicle's footprint at each offset along its lane.
type Lane = Vec<u64>;

pub fn run(text: &str) {
    for board in text.split_whitespace().filter(|word| word.len() == 36) {
        super::report(solve(board.as_bytes()));
    }
}

fn solve(board: &[u8]) -> Option<u32> {
    let footprint = |symbol| {
        (0..36)
            .filter(|&i| board[i] == symbol)
            .fold(0u64, |m, i| m | 1 << i)
    };
    let walls = footprint(b'x');
    let (mut lanes, mut start) = (Vec::<Lane>::new(), 0u64);
    for mask in (b'A'..=b'Z').map(footprint).filter(|&mask| mask != 0) {
        let first = mask.trailing_zeros();
        let (stride, offset) = if mask >> first & 2 != 0 {
            (1, first % 6)
        } else {
            (6, first / 6)
        };
        start |= u64::from(offset) << (3 * lanes.len());
        let home = mask >> (offset * stride);
        lanes.push(
            (0..=6 - mask.count_ones())
                .map(|i| home << (i * stride))
                .collect(),
        );
    }
    let offset = |state: u64, vehicle: usize| (state >> (3 * vehicle) & 7) as usize;
    let successors = |state: u64, out: &mut Vec<u64>| {
        let taken = lanes
            .iter()
            .enumerate()
            .fold(walls, |m, (v, lane)| m | lane[offset(state, v)]);
        for (v, lane) in lanes.iter().enumerate() {
            let at = offset(state, v);
            let is_free = |&to: &usize| lane[to] & (taken ^ lane[at]) == 0;
            let back = (0..at).rev().take_while(is_free);
            for to in back.chain((at + 1..lane.len()).take_while(is_free)) {
                out.push(state & !(7 << (3 * v)) | (to as u64) << (3 * v));
            }
        }
    };
    super::bfs(start, successors, |state| {
        offset(state, 0) == lanes[0].len() - 1
    })
}
