//! One 3D maze: breadth-first search over a padded flat array, one byte a cube.

pub fn run(text: &str) {
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let depth: usize = lines.next().unwrap().parse().unwrap();
    let rows: Vec<&[u8]> = lines.map(str::as_bytes).collect();
    let (height, width) = (rows.len() / depth, rows[0].len());
    let (row, layer) = (width + 2, (width + 2) * (height + 2));
    let mut cubes = vec![b'#'; layer * (depth + 2)];
    for (i, line) in rows.iter().enumerate() {
        let at = (i / height + 1) * layer + (i % height + 1) * row + 1;
        cubes[at..at + width].copy_from_slice(line);
    }
    let find = |symbol| cubes.iter().position(|&c| c == symbol).unwrap();
    let (start, end) = (find(b'B'), find(b'E'));
    let steps = [
        -(row as isize),
        row as isize,
        1,
        -1,
        layer as isize,
        -(layer as isize),
    ];
    cubes[start] = 0;
    let (mut frontier, mut next, mut moves) = (vec![start], Vec::new(), 0);
    while !frontier.is_empty() && cubes[end] == b'E' {
        for at in frontier.drain(..) {
            for (came_by, step) in steps.into_iter().enumerate() {
                let to = at.wrapping_add_signed(step);
                if cubes[to] > b'#' {
                    cubes[to] = came_by as u8;
                    next.push(to);
                }
            }
        }
        std::mem::swap(&mut frontier, &mut next);
        moves += 1;
    }
    super::report((cubes[end] != b'E').then_some(moves));
}
