//! Solvable 15-puzzles, one a line: IDA* with incremental Manhattan distance, as in Korf 1985.

struct Search {
    tiles: [u8; 16],
    distance: [[u8; 16]; 16],
    neighbours: Vec<Vec<usize>>,
}

impl Search {
    fn within(&mut self, blank: usize, previous: usize, estimate: u8, budget: u8) -> bool {
        if estimate == 0 {
            return true;
        }
        for i in 0..self.neighbours[blank].len() {
            let from = self.neighbours[blank][i];
            let tile = self.tiles[from];
            let row = &self.distance[tile as usize];
            let estimate = estimate + row[blank] - row[from];
            if from != previous && estimate < budget {
                self.tiles[blank] = tile;
                if self.within(from, blank, estimate, budget - 1) {
                    return true;
                }
                self.tiles[from] = tile;
            }
        }
        false
    }
}

pub fn run(text: &str) {
    let apart = |a: usize, b: usize| ((a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)) as u8;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let numbers: Vec<u8> = line
            .split_whitespace()
            .map(|n| n.parse().unwrap())
            .collect();
        let tiles: [u8; 16] = numbers.try_into().unwrap();
        let mut search = Search {
            tiles,
            distance: std::array::from_fn(|tile| std::array::from_fn(|at| apart(tile, at))),
            neighbours: (0..16)
                .map(|a| (0..16).filter(|&b| apart(a, b) == 1).collect())
                .collect(),
        };
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        let estimate = (0..16)
            .filter(|&at| at != blank)
            .map(|at| apart(tiles[at] as usize, at))
            .sum();
        let mut budgets = (estimate..=80).step_by(2);
        super::report(budgets.find(|&budget| search.within(blank, blank, estimate, budget)));
    }
}
