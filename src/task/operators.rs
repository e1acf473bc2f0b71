//! A level's moves as plain operators on numbered variables, with no trace of the language left.

use crate::model::rules::Value;
use crate::model::state::Layout;
use crate::search::Cost;
use std::ops::Range;

/// "This variable has this code", or has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal {
    pub variable: u32,
    pub code: u32,
    pub equal: bool,
}

impl Literal {
    pub fn is(variable: usize, code: u64) -> Self {
        Self {
            variable: variable as u32,
            code: code as u32,
            equal: true,
        }
    }

    pub fn admits(self, code: u32) -> bool {
        (self.code == code) == self.equal
    }
}

/// The code that `literals` give a variable, if they give it one.
pub(crate) fn fixed(literals: &[Literal], variable: u32) -> Option<u32> {
    literals
        .iter()
        .find(|literal| literal.variable == variable && literal.equal)
        .map(|literal| literal.code)
}

/// Whether `literals` let a variable have a code.
pub(crate) fn allow(literals: &[Literal], variable: u32, code: u32) -> bool {
    literals
        .iter()
        .all(|literal| literal.variable != variable || literal.admits(code))
}

/// Sorts the literals from `first` on, drops any that repeat, and leaves each equality alone on its
/// variable. Says whether the equalities agree with the rest.
pub(crate) fn normalise(literals: &mut Vec<Literal>, first: usize) -> bool {
    literals[first..].sort_unstable_by_key(|literal| {
        u64::from(literal.variable) << 33
            | u64::from(!literal.equal) << 32
            | u64::from(literal.code)
    });
    let (mut kept, mut can_hold) = (literals.len().min(first + 1), true);
    for next in first + 1..literals.len() {
        let (last, literal) = (literals[kept - 1], literals[next]);
        let is_settled = last.equal && last.variable == literal.variable;
        can_hold &= !is_settled || literal.admits(last.code);
        literals[kept] = literal;
        kept += usize::from(!is_settled && literal != last);
    }
    literals.truncate(kept);
    can_hold
}

/// One way in which one move can go.
#[derive(Clone, Debug)]
pub(crate) struct Operator {
    /// Sorted. A variable has one equality, or any number of inequalities.
    pub conditions: Range<u32>,
    /// Sorted equalities, none of which repeats a condition.
    pub effects: Range<u32>,
    pub cost: Cost,
    pub action: u32,
    /// Where pieces are not numbered as the evaluator numbers them: the cell of the one that the
    /// action's parameter means. Otherwise `NONE`.
    pub subject: Value,
    /// In a local task, how far the piece goes.
    pub drift: Value,
    /// The rules are in error wherever this applies.
    pub is_faulty: bool,
}

/// Every operator that can apply in a reachable state, and perhaps some that cannot, in declared
/// order. In a given state an action has at most one. Those that change nothing are left out.
#[derive(Debug)]
pub(crate) struct Task {
    pub layout: Layout,
    pub operators: Vec<Operator>,
    pub literals: Vec<Literal>,
    /// Interchangeable pieces that are sorted after each move: for each piece, its variables.
    pub groups: Vec<Vec<Vec<u32>>>,
    /// Whether play would go the same way if they were never sorted. Heuristics can then follow single ones.
    pub order_is_free: bool,
    /// For each variable, whether it is the cell of a solid piece. No two such are ever equal.
    pub exclusive: Vec<bool>,
    /// In a local task: the offsets of the cells that operators look at. Each is a variable,
    /// numbered after those of the layout, whose code is that cell's entry in the legend.
    pub sensors: Vec<Value>,
    /// The variable with the most codes among those that nearly every operator tests for equality.
    /// In most puzzles it is where the player is.
    pub pivot: Option<u32>,
    /// Whether any operator is faulty.
    pub may_fault: bool,
}

impl Task {
    fn span(&self, range: &Range<u32>) -> &[Literal] {
        &self.literals[range.start as usize..range.end as usize]
    }

    pub fn conditions(&self, operator: &Operator) -> &[Literal] {
        self.span(&operator.conditions)
    }

    pub fn effects(&self, operator: &Operator) -> &[Literal] {
        self.span(&operator.effects)
    }

    /// The code of each variable after an operator.
    pub fn result(&self, operator: &Operator, mut codes: Vec<u32>) -> Vec<u32> {
        for effect in self.effects(operator) {
            codes[effect.variable as usize] = effect.code;
        }
        codes
    }

    /// The words of the state that has these codes.
    pub fn pack(&self, codes: &[u32]) -> Vec<u64> {
        let mut words = vec![0; self.layout.words()];
        for (variable, &code) in self.layout.variables.iter().zip(codes) {
            variable.field.write(&mut words, code.into());
        }
        words
    }

    /// How many codes a variable has.
    pub fn size(&self, variable: u32) -> u32 {
        self.layout.variables[variable as usize].domain.size() as u32
    }

    pub fn value(&self, variable: u32, code: u32) -> Value {
        self.layout.variables[variable as usize]
            .domain
            .value(code.into())
    }

    pub fn is_grouped(&self, variable: u32) -> bool {
        self.groups
            .iter()
            .flatten()
            .flatten()
            .any(|&member| member == variable)
    }

    /// Whether a bound may take it that only operators change a variable.
    pub fn can_follow(&self, variable: u32) -> bool {
        self.order_is_free || !self.is_grouped(variable)
    }

    /// Works out `pivot` from the rest.
    pub(crate) fn find_pivot(&self) -> Option<u32> {
        let mut tests = vec![0; self.layout.variables.len() + self.sensors.len()];
        for literal in self
            .operators
            .iter()
            .flat_map(|operator| self.conditions(operator))
            .filter(|literal| literal.equal)
        {
            tests[literal.variable as usize] += 1;
        }
        let is_central = |&variable: &u32| {
            self.operators.len() - tests[variable as usize] <= self.operators.len().min(64) / 8
        };
        let candidates = (0..self.layout.variables.len() as u32)
            .rev()
            .filter(is_central);
        candidates
            .filter(|&variable| self.size(variable) > 2 && !self.is_grouped(variable))
            .max_by_key(|&variable| self.size(variable))
    }

    /// Whether the two have the same variables and operators, so that one's tables serve the other.
    pub fn is_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.layout.variables, &other.layout.variables);
        let same_operator = |(a, b): (&Operator, &Operator)| {
            (a.cost, a.is_faulty, self.conditions(a), self.effects(a))
                == (b.cost, b.is_faulty, other.conditions(b), other.effects(b))
        };
        (
            ours.len(),
            self.operators.len(),
            &self.groups,
            &self.exclusive,
        ) == (
            theirs.len(),
            other.operators.len(),
            &other.groups,
            &other.exclusive,
        ) && ours
            .iter()
            .zip(theirs)
            .all(|(a, b)| a.source == b.source && a.domain.values().eq(b.domain.values()))
            && self
                .operators
                .iter()
                .zip(&other.operators)
                .all(same_operator)
    }

    /// About the memory that the task and the tables made from it take.
    pub fn bytes(&self) -> usize {
        self.operators.len() * (size_of::<Operator>() + 32 + 16 * self.layout.words())
            + self.literals.len() * 2 * size_of::<Literal>()
    }
}

/// A goal, or another condition on one state, in terms of a task's variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Formula {
    /// Every state that meets it satisfies each clause: all the literals of at least one of its cubes.
    pub clauses: Vec<Vec<Vec<Literal>>>,
    /// The clauses are not the whole of it: a state that satisfies them must still be evaluated.
    pub is_partial: bool,
}

impl Formula {
    pub fn mentions(&self, variable: u32) -> bool {
        self.clauses
            .iter()
            .flatten()
            .flatten()
            .any(|literal| literal.variable == variable)
    }

    /// For each of a variable's `size` codes, whether a goal state might have it.
    pub fn allowed(&self, variable: u32, size: u32) -> Vec<bool> {
        let mut allowed = vec![true; size as usize];
        let restricts =
            |cube: &Vec<Literal>| cube.iter().any(|literal| literal.variable == variable);
        for clause in self
            .clauses
            .iter()
            .filter(|clause| clause.iter().all(restricts))
        {
            let mut possible = vec![false; size as usize];
            for cube in clause {
                match fixed(cube, variable) {
                    Some(code) => possible[code as usize] = true,
                    None => (0..size)
                        .for_each(|code| possible[code as usize] |= allow(cube, variable, code)),
                }
            }
            allowed
                .iter_mut()
                .zip(possible)
                .for_each(|(allowed, possible)| *allowed &= possible);
        }
        allowed
    }
}
