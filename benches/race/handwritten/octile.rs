//! A Moving AI map and its scenarios: A* with the octile heuristic over flat arrays.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const STRAIGHT: u64 = 100_000_000;
const DIAGONAL: u64 = 141_421_356;

pub fn run(text: &str) {
    let (map, scenarios) = text.split_once("version 1").unwrap();
    let rows: Vec<&str> = map.lines().skip(4).filter(|row| !row.is_empty()).collect();
    let width = rows[0].len() + 2;
    let mut open = vec![false; width * (rows.len() + 2)];
    for (y, row) in rows.iter().enumerate() {
        for (x, symbol) in row.bytes().enumerate() {
            open[(y + 1) * width + x + 1] = matches!(symbol, b'.' | b'G' | b'S');
        }
    }
    let w = width as isize;
    let steps = [
        (0, -w),
        (0, w),
        (1, 0),
        (-1, 0),
        (1, -w),
        (-1, -w),
        (1, w),
        (-1, w),
    ];
    // (query that last reached the cell, best cost in that query)
    let mut best = vec![(usize::MAX, 0u64); open.len()];
    let mut heap = BinaryHeap::new();
    for (query, line) in scenarios
        .lines()
        .filter(|line| line.contains('\t'))
        .enumerate()
    {
        let n: Vec<usize> = line
            .split('\t')
            .skip(4)
            .take(4)
            .map(|n| n.parse().unwrap())
            .collect();
        let (start, goal) = ((n[1] + 1) * width + n[0] + 1, (n[3] + 1) * width + n[2] + 1);
        let estimate = |at: usize| {
            let dx = (at % width).abs_diff(n[2] + 1) as u64;
            let dy = (at / width).abs_diff(n[3] + 1) as u64;
            dx.min(dy) * DIAGONAL + dx.abs_diff(dy) * STRAIGHT
        };
        heap.clear();
        heap.push((Reverse(estimate(start)), 0, start));
        best[start] = (query, 0);
        let mut answer = None;
        while let Some((_, cost, at)) = heap.pop() {
            if at == goal {
                answer = Some(cost as f64 / STRAIGHT as f64);
                break;
            }
            if cost > best[at].1 {
                continue;
            }
            for (dx, dy) in steps {
                if [dx, dy, dx + dy]
                    .iter()
                    .all(|&d| open[at.wrapping_add_signed(d)])
                {
                    let to = at.wrapping_add_signed(dx + dy);
                    let cost = cost
                        + if dx != 0 && dy != 0 {
                            DIAGONAL
                        } else {
                            STRAIGHT
                        };
                    if best[to].0 != query || cost < best[to].1 {
                        best[to] = (query, cost);
                        heap.push((Reverse(cost + estimate(to)), cost, to));
                    }
                }
            }
        }
        super::report(answer);
    }
}
