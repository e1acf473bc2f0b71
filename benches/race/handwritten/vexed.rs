//! Vexed on a walled 10 by 8 board: breadth-first search over bitboards of the inner 8 by 6.

/// Eight cells and a guard bit, so that a shift cannot carry a block into the next row.
const ROW: u32 = 9;

/// The cells that hold a block, then the three bits of each block's colour.
type Board = [u64; 4];

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        let (mut open, mut start) = (0u64, [0; 4]);
        for (y, row) in level.lines().skip(1).take(6).enumerate() {
            for (x, symbol) in row[1..9].bytes().enumerate() {
                let at = y * ROW as usize + x;
                open |= u64::from(symbol != b'#') << at;
                if symbol.is_ascii_lowercase() {
                    let code = (symbol - b'a') << 1 | 1;
                    for (i, plane) in start.iter_mut().enumerate() {
                        *plane |= u64::from(code >> i & 1) << at;
                    }
                }
            }
        }
        let successors = |board: Board, out: &mut Vec<Board>| {
            for step in [1, 63] {
                let mut movable = board[0] & (open & !board[0]).rotate_right(step);
                while movable != 0 {
                    let block = 1 << movable.trailing_zeros();
                    movable ^= block;
                    out.push(settle(shift(board, block, step), open));
                }
            }
        };
        super::report(super::bfs(start, successors, |board| board[0] == 0));
    }
}

fn shift(board: Board, blocks: u64, step: u32) -> Board {
    board.map(|plane| plane & !blocks | (plane & blocks).rotate_left(step))
}

/// Lets the blocks fall and takes away like blocks that touch, until nothing changes.
fn settle(mut board: Board, open: u64) -> Board {
    loop {
        let falling = board[0] & (open & !board[0]) >> ROW;
        if falling != 0 {
            board = shift(board, falling, ROW);
            continue;
        }
        let mut touching = 0;
        for step in [1, ROW] {
            let differ = board.iter().fold(0, |m, plane| m | plane ^ plane >> step);
            let pairs = board[0] & !differ;
            touching |= pairs | pairs << step;
        }
        if touching == 0 {
            return board;
        }
        board = board.map(|plane| plane & !touching);
    }
}
