//! IDA* for moves that [only permute facts](Permutations), in the way of cube solvers.
//!
//! A state is followed as a few [coordinates](super::coordinate), and a move is one look-up for each.
//! [Pattern databases](super::database) over one or two coordinates are exact costs in a projection, so
//! their greatest never overestimates. A sequence of one or two moves is left out if another does
//! the same to every fact and comes before it in one fixed order: by cost, by length, and then move
//! by move. The first cheapest solution in that order holds no such sequence (Burch and Holte,
//! "Automatic Move Pruning Revisited").
//!
//! Databases cut off only what holds no solution within the bound, so the solution that is found
//! does not depend on them.

use super::coordinate::{self, Coordinate};
use crate::ir::abstraction::{Permutation, Permutations};
use crate::model::rules::gcd;
use crate::search::finding::Successors;
use crate::search::{Cost, Stop, Watch};
use crate::space::CompiledLevel;
use rustc_hash::FxHashMap;

/// A move may cost at most so many times the unit that all costs are multiples of.
const DEAREST: Cost = 16;
/// The most coordinates that are followed.
pub(super) const WIDTH: usize = 8;
/// The states in which the permutations are compared with the state graph.
const COMPARED: usize = 8;

/// The value of each coordinate.
pub(super) type Place = [u16; WIDTH];

/// All that is derived from a level's permutations, and serves any start that it can locate.
pub(crate) struct Permuting {
    pub rules: Permutations,
    pub(super) coordinates: Vec<Coordinate>,
    /// Whether the coordinates are the whole of a state.
    pub is_whole: bool,
    pub(super) unit: Cost,
    /// The cost of each move, in units.
    pub(super) prices: Vec<u8>,
    /// The moves that may follow each move, and last those that may come first.
    pub(super) allowed_successors: Vec<Vec<u8>>,
}

impl Permuting {
    /// Whether the moves cost something, and much the same.
    pub fn suits(rules: &Permutations) -> bool {
        let costs = rules.moves.iter().map(|turn| turn.cost);
        let unit = costs.clone().fold(0, gcd);
        unit > 0
            && unit < 1 << 48
            && costs
                .into_iter()
                .all(|cost| (1..=DEAREST).contains(&(cost / unit)))
    }

    /// The rules must [suit](Self::suits).
    pub fn new(rules: Permutations, start: &[u16], watch: &mut dyn Watch) -> Result<Self, Stop> {
        let costs = rules.moves.iter().map(|turn| turn.cost);
        let unit = costs.clone().fold(0, gcd);
        let (mut coordinates, is_whole) = coordinate::all(&rules, start, watch)?;
        coordinates.sort_by_key(|coordinate| std::cmp::Reverse(coordinate.size()));
        let is_whole = is_whole && coordinates.len() <= WIDTH;
        coordinates.truncate(WIDTH);
        Ok(Self {
            coordinates,
            is_whole,
            unit,
            prices: costs.map(|cost| (cost / unit) as u8).collect(),
            allowed_successors: allowed_successors(&rules.moves, rules.facts.len()),
            rules,
        })
    }

    /// Whether a state has a value in every coordinate.
    pub fn covers(&self, state: &[u16]) -> bool {
        self.locate(state).is_some()
    }

    pub(super) fn locate(&self, state: &[u16]) -> Option<Place> {
        let mut place = [0; WIDTH];
        for (value, coordinate) in place.iter_mut().zip(&self.coordinates) {
            *value = coordinate.locate(state)?;
        }
        Some(place)
    }

    pub fn bytes(&self) -> usize {
        self.coordinates.iter().map(Coordinate::bytes).sum()
    }
}

/// Whether each state of a seeded random walk passes a test, which is given its words, whether it is
/// a goal, and its edges. One that is in error fails.
fn holds_along_a_walk(
    level: &CompiledLevel,
    mut test: impl FnMut(&[u64], bool, &Successors) -> bool,
) -> bool {
    let (mut random, mut holds) = (fastrand::Rng::with_seed(0), false);
    let (mut state, mut edges) = (level.start.clone(), Successors::default());
    level.explore(&mut |explorer, _| {
        holds = (0..COMPARED).all(|_| {
            let score = explorer.score(&state);
            let passes = explorer.expand(&state, &mut edges).is_ok()
                && score.is_ok_and(|score| test(&state, score.is_some(), &edges));
            if let Some((next, _)) = edges.iter().nth(random.usize(..edges.costs.len().max(1))) {
                state = next.to_vec();
            }
            passes
        });
    });
    holds
}

/// A quick test that most other rules fail. Permutations are the same moves in every state, and two
/// states differ in as many slots after one as before it.
pub(super) fn may_permute(level: &CompiledLevel) -> bool {
    let differences = |a: &[u64], b: &[u64]| {
        let fields = level
            .layout()
            .variables
            .iter()
            .map(|variable| variable.field);
        fields
            .filter(|field| field.read(a) != field.read(b))
            .count()
    };
    let mut first = None;
    holds_along_a_walk(level, |state, _, edges| {
        let (start, its_edges) = first.get_or_insert_with(|| (state.to_vec(), edges.clone()));
        let (before, mut pairs) = (
            differences(start, state),
            its_edges.iter().zip(edges.iter()),
        );
        its_edges.labels == edges.labels
            && pairs.all(|((a, cost), (b, other_cost))| {
                cost == other_cost && differences(a, b) == before
            })
    })
}

/// Whether the state graph has the same moves and the same goal test as the permutations.
pub(super) fn agrees(rules: &Permutations, level: &CompiledLevel) -> bool {
    let facts = |state: &[u64]| rules.facts_of(level.layout(), state);
    holds_along_a_walk(level, |state, is_goal, edges| {
        let state = facts(state);
        let real = edges
            .iter()
            .zip(&edges.labels)
            .map(|((target, cost), &label)| (label, cost, facts(target)));
        let derived = rules
            .moves
            .iter()
            .map(|turn| (turn.action, turn.cost, turn.apply(&state)));
        is_goal == rules.is_goal(&state) && real.eq(derived)
    })
}

fn allowed_successors(moves: &[Permutation], facts: usize) -> Vec<Vec<u8>> {
    let each = || (0..).zip(moves);
    let none: Vec<u16> = (0..facts as u16).collect();
    // Each sequence, by its place in the order, with what it makes of each fact.
    let mut sequences = vec![((0, 0, [0, 0]), none)];
    for (a, first) in each() {
        sequences.push((
            (first.cost, 1, [moves.len() as u8, a]),
            first.images.clone(),
        ));
        for (b, second) in each() {
            let images = first
                .images
                .iter()
                .map(|&fact| second.images[usize::from(fact)]);
            sequences.push(((first.cost + second.cost, 2, [a, b]), images.collect()));
        }
    }
    sequences.sort_unstable_by_key(|&(order, _)| order);
    let mut firsts = FxHashMap::default();
    for ((_, length, pair), images) in sequences {
        firsts.entry(images).or_insert((length > 0).then_some(pair));
    }
    let mut allowed_successors = vec![Vec::new(); moves.len() + 1];
    for [before, after] in firsts.into_values().flatten() {
        allowed_successors[usize::from(before)].push(after);
    }
    allowed_successors
        .iter_mut()
        .for_each(|successors| successors.sort_unstable());
    allowed_successors
}
