//! Keys and doors with one walker in a walled map: breadth-first search over (cell, keys held).

pub fn run(text: &str) {
    for level in text.split("\n\n") {
        let width = level.lines().next().unwrap().len() as i32;
        let cells: Vec<u8> = level.bytes().filter(|&c| c != b'\n').collect();
        let keys = cells.iter().filter(|c| c.is_ascii_lowercase());
        let all = keys.fold(0u32, |all, c| all | 1 << (c - b'a'));
        let start = cells.iter().position(|&c| c == b'@').unwrap() as i32;
        let successors = |(at, held): (i32, u32), out: &mut Vec<_>| {
            for to in [at - width, at + width, at + 1, at - 1] {
                match cells[to as usize] {
                    b'#' => {}
                    door @ b'A'..=b'Z' if held >> (door - b'A') & 1 == 0 => {}
                    key @ b'a'..=b'z' => out.push((to, held | 1 << (key - b'a'))),
                    _ => out.push((to, held)),
                }
            }
        };
        super::report(super::bfs((start, 0), successors, |(_, held)| held == all));
    }
}
