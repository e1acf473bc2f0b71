//! Sparse linear equations modulo 2.

/// The unknowns whose sum is meant, in rising order.
pub(super) type Sum = Vec<u32>;

/// The sum of some unknowns, which may repeat. Each pair cancels.
pub(super) fn sum(mut unknowns: Vec<u32>) -> Sum {
    unknowns.sort_unstable();
    let mut kept = 0;
    for index in 0..unknowns.len() {
        if kept > 0 && unknowns[kept - 1] == unknowns[index] {
            kept -= 1;
        } else {
            unknowns[kept] = unknowns[index];
            kept += 1;
        }
    }
    unknowns.truncate(kept);
    unknowns
}

/// Equations that each say that a sum is 0, kept in echelon form.
pub(super) struct System {
    /// For each unknown, the equation in which it is the highest. It is empty if there is none.
    equations: Vec<Sum>,
    /// How many more terms may be added up.
    work: usize,
}

impl System {
    pub fn new(unknowns: usize, work: usize) -> Self {
        Self {
            equations: vec![Sum::new(); unknowns],
            work,
        }
    }

    /// Requires a sum to be 0. Nothing if the work has run out.
    pub fn require_even(&mut self, sum: Sum) -> Option<()> {
        let rest = self.reduce(sum)?;
        if let Some(&highest) = rest.last() {
            self.equations[highest as usize] = rest;
        }
        Some(())
    }

    /// Values for the unknowns that meet every equation and make `sum` 1, if there are any.
    pub fn solve_odd(&mut self, sum: Sum) -> Option<Vec<bool>> {
        // What is left has a highest unknown that no equation settles. It is given 1, and every
        // other free unknown 0, so all that lie below it come to 0.
        let free = *self.reduce(sum)?.last()? as usize;
        let mut values = vec![false; self.equations.len()];
        values[free] = true;
        for unknown in free + 1..values.len() {
            if let Some((_, lower)) = self.equations[unknown].split_last() {
                let ones = lower.iter().filter(|&&other| values[other as usize]);
                values[unknown] = ones.count() % 2 == 1;
            }
        }
        Some(values)
    }

    /// Adds equations to a sum until it is empty, or no equation has the same highest unknown.
    fn reduce(&mut self, mut rest: Sum) -> Option<Sum> {
        while let Some(&highest) = rest.last() {
            let equation = &self.equations[highest as usize];
            if equation.is_empty() {
                break;
            }
            rest.extend(equation);
            self.work = self.work.checked_sub(rest.len())?;
            rest = sum(rest);
        }
        Some(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_is_found_just_when_there_is_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut solvable = 0;
        for _ in 0..300 {
            let mut random_sum = || sum((0..rng.usize(1..5)).map(|_| rng.u32(0..6)).collect());
            let even: Vec<Sum> = (0..6).map(|_| random_sum()).collect();
            let odd = random_sum();
            let holds = |values: &[bool]| {
                let is_odd = |sum: &Sum| sum.iter().fold(false, |odd, &x| odd ^ values[x as usize]);
                is_odd(&odd) && !even.iter().any(is_odd)
            };
            let mut system = System::new(6, usize::MAX);
            for sum in &even {
                system.require_even(sum.clone()).unwrap();
            }
            let values = |bits: u32| [0, 1, 2, 3, 4, 5].map(|bit| bits >> bit & 1 == 1);
            let exists = (0..64).any(|bits| holds(&values(bits)));
            let found = system.solve_odd(odd.clone());
            assert_eq!(found.map(|values| holds(&values)), exists.then_some(true));
            solvable += usize::from(exists);
        }
        assert!((30..270).contains(&solvable), "{solvable}");
    }
}
