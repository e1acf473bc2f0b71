//! Seeded makers of the large inputs.

use fastrand::Rng;

/// A cube of cubes, 35% solid, from one corner to the opposite one. Two solid floors, each with
/// one hole, force a detour.
pub fn maze(side: usize) -> String {
    let (mut rng, mut text) = (Rng::with_seed(1), format!("{side}\n"));
    for z in 0..side {
        let hole = [(side / 3, side - 5), (2 * side / 3, 0)]
            .into_iter()
            .find(|(floor, _)| *floor == z)
            .map(|(_, at)| at..at + 5);
        for y in 0..side {
            let is_end_row = (y, z) == (0, 0) || (y, z) == (side - 1, side - 1);
            text.extend((0..side).map(|x| match &hole {
                _ if x + y + z == 0 => 'B',
                _ if x + y + z == 3 * (side - 1) => 'E',
                Some(hole) if hole.contains(&x) && hole.contains(&y) => '.',
                None if is_end_row || rng.u8(..100) >= 35 => '.',
                _ => '#',
            }));
            text.push('\n');
        }
        text.push('\n');
    }
    text
}

/// A maze of corridors, with an odd `side`, in which each door is dug after its key.
pub fn vault(side: usize, keys: u8, seed: u64) -> String {
    let (mut rng, mut cells) = (Rng::with_seed(seed), vec![b'#'; side * side]);
    let start = (side / 2) | 1;
    let (mut trail, mut dug) = (vec![(start, start)], Vec::new());
    cells[start * side + start] = b'@';
    while let Some(&(x, y)) = trail.last() {
        let beyond = [
            (x + 2, y),
            (x.wrapping_sub(2), y),
            (x, y + 2),
            (x, y.wrapping_sub(2)),
        ];
        let fresh: Vec<_> = beyond
            .into_iter()
            .filter(|&(x, y)| x < side - 1 && y < side - 1 && cells[y * side + x] == b'#')
            .collect();
        let Some((next_x, next_y)) = rng.choice(fresh) else {
            trail.pop();
            continue;
        };
        cells[(y + next_y) / 2 * side + (x + next_x) / 2] = b'.';
        cells[next_y * side + next_x] = b'.';
        trail.push((next_x, next_y));
        dug.push(next_y * side + next_x);
    }
    // A few loops.
    for _ in 0..side / 8 {
        cells[(2 * rng.usize(..side / 2) + 1) * side + 2 * rng.usize(1..side / 2)] = b'.';
    }
    let mut spots = rng.choose_multiple(0..dug.len(), 2 * usize::from(keys));
    spots.sort_unstable();
    let (mut unused, mut doorless) = (b'a'..b'a' + keys, Vec::new());
    for spot in spots {
        let key = if doorless.is_empty() || rng.bool() {
            unused.next()
        } else {
            None
        };
        doorless.extend(key);
        cells[dug[spot]] = key.unwrap_or_else(|| {
            doorless
                .swap_remove(rng.usize(..doorless.len()))
                .to_ascii_uppercase()
        });
    }
    cells
        .chunks(side)
        .map(|row| String::from_utf8_lossy(row) + "\n")
        .collect()
}
