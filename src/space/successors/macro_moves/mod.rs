//! Collapses runs of moves that change nothing but where one piece is.
//!
//! From a state, the piece is walked everywhere that it can go while all else stays as it is. Each
//! move from there that changes something else, and each goal or error met on the way, becomes
//! one edge with the cost of the cheapest walk to it. Every solution is a chain of such edges, so
//! the optimum is unchanged, and the states in between are never stored.
//!
//! With several walkers, a walk may be interleaved with the moves of others. It can be put off
//! until its own next event if those moves neither see that walker nor spoil anything that it
//! needs, and if the goal does not care where walkers stop. Only then are several collapsed.

mod layers;
mod narrow;
mod wide;

use super::Tables;
use crate::model::state::{Field, Packed, Source, Variable};
use crate::search::{Cost, Distances, Edge, Fault};
use crate::task::{Formula, Literal, Operator, Task, allow, fixed};
use layers::Layers;
use std::ops::Range;

/// The moves of one walker, by its place.
pub(crate) struct MacroMoves {
    pub field: Field,
    pub source: Source,
    stops: Vec<Stop>,
    plain_steps: Vec<Segment>,
    events: Vec<Segment>,
    tests: Vec<(Field, Literal)>,
    /// The cost of every plain step, if they all cost the same and no event can turn out to be one.
    pace: Option<Cost>,
    /// A quicker way to flood at that pace, if it applies.
    layers: Option<Layers>,
}

#[derive(Clone)]
struct Stop {
    /// Segments that change only the place, and whose conditions lie in one word.
    plain_steps: Range<u32>,
    /// All other segments, the faulty ones first.
    events: Range<u32>,
    /// Whether coming here might reach the goal.
    may_win: bool,
}

/// An operator, perhaps after a walk that nothing can hinder.
struct Segment {
    /// The equalities that it needs in one word.
    mask: u64,
    value: u64,
    word: u16,
    is_faulty: bool,
    to: u32,
    operator: u32,
    /// Its other conditions.
    tests: Range<u32>,
    cost: Cost,
}

impl Segment {
    #[inline(always)]
    fn passes<const W: usize>(&self, state: &Packed<W>) -> bool {
        state.0[usize::from(self.word) % W] & self.mask == self.value
    }
}

/// An operator as it applies at one place: its number, where it leads, and the cost so far.
type Way = (u32, u32, Cost);

/// Working memory for a flood.
#[derive(Default)]
pub(crate) struct Flood {
    distances: Distances,
    /// For a flood at one pace: the places in order with their numbers of steps, and a mark on each.
    queue: Vec<(u32, u32)>,
    marks: Vec<u32>,
    round: u32,
}

/// The walks of a task, if collapsing them is safe and likely to save states.
pub(crate) fn collapse(
    task: &Task,
    formula: &Formula,
    overflow_bits: Cost,
    start: impl Fn(Field) -> u32,
) -> Vec<MacroMoves> {
    let place = |walker: u32| vec![start(task.layout.variables[walker as usize].field)];
    collapse_from(task, formula, overflow_bits, place)
}

/// The same for a task with several starts. `starts` gives the places that a walker may begin at.
pub(crate) fn collapse_from(
    task: &Task,
    formula: &Formula,
    overflow_bits: Cost,
    starts: impl Fn(u32) -> Vec<u32>,
) -> Vec<MacroMoves> {
    let walkers = walkers(task, formula);
    let only_walks = |operator: &&Operator| matches!(task.effects(operator), [only] if walkers.contains(&only.variable));
    if walkers.is_empty()
        || task.layout.varying() == walkers.len()
        || task.operators.iter().filter(only_walks).count() * 4 < task.operators.len()
    {
        return Vec::new();
    }
    // An edge's cost is checked only once it is whole, so no total may overflow on the way.
    let dearest = task
        .operators
        .iter()
        .fold(0, |bits, operator| bits | operator.cost);
    let doublings = walkers
        .iter()
        .map(|&walker| task.size(walker).ilog2() + 2)
        .max()
        .unwrap_or(0);
    if (0..=doublings).any(|times| dearest << times & overflow_bits != 0) {
        return Vec::new();
    }
    let walks =
        |&walker: &u32| MacroMoves::new(task, formula, walker, &starts(walker), walkers.len() == 1);
    walkers.iter().map(walks).collect()
}

/// The variables whose runs of moves may be collapsed.
pub(crate) fn walkers(task: &Task, formula: &Formula) -> Vec<u32> {
    if let Some(pivot) = task.pivot {
        return vec![pivot];
    }
    let is_place = |literal: &&Literal| task.exclusive[literal.variable as usize];
    let owner = |operator: &Operator| {
        let mut places = task
            .conditions(operator)
            .iter()
            .chain(task.effects(operator))
            .filter(is_place);
        let first = places.next().filter(|first| {
            first.equal && fixed(task.conditions(operator), first.variable).is_some()
        })?;
        places
            .all(|other| other.variable == first.variable)
            .then_some(first.variable)
    };
    let Some(owners) = task
        .operators
        .iter()
        .map(owner)
        .collect::<Option<Vec<u32>>>()
    else {
        return Vec::new();
    };
    // For each variable, the codes that operators give it, each with the walker that does so.
    let mut writes: Vec<Vec<(u32, u32)>> = vec![Vec::new(); task.layout.variables.len()];
    for (operator, &owner) in task.operators.iter().zip(&owners) {
        task.effects(operator)
            .iter()
            .filter(|effect| !is_place(effect))
            .for_each(|effect| writes[effect.variable as usize].push((effect.code, owner)));
    }
    for codes in &mut writes {
        codes.sort_unstable();
        codes.dedup();
    }
    let is_safe = |(operator, owner): (&Operator, &u32)| {
        let mut literals = task
            .conditions(operator)
            .iter()
            .chain(task.effects(operator));
        literals.all(|literal| {
            writes[literal.variable as usize]
                .iter()
                .all(|(code, writer)| writer == owner || literal.admits(*code))
        })
    };
    let mut walkers = owners.clone();
    walkers.sort_unstable();
    walkers.dedup();
    let is_free = |&walker: &u32| !formula.mentions(walker) && !task.is_grouped(walker);
    let is_sound = !formula.is_partial
        && !task.may_fault
        && walkers.iter().all(is_free)
        && task.operators.iter().zip(&owners).all(is_safe);
    if is_sound { walkers } else { Vec::new() }
}

impl MacroMoves {
    fn new(task: &Task, formula: &Formula, walker: u32, starts: &[u32], is_alone: bool) -> Self {
        let size = task.size(walker);
        let mut ways: Vec<Vec<Way>> = vec![Vec::new(); size as usize];
        for (index, operator) in (0..).zip(&task.operators) {
            let conditions = task.conditions(operator);
            let places = fixed(conditions, walker)
                .map_or(0..if is_alone { size } else { 0 }, |place| place..place + 1);
            for place in places.filter(|&place| allow(conditions, walker, place)) {
                ways[place as usize].push((
                    index,
                    fixed(task.effects(operator), walker).unwrap_or(place),
                    operator.cost,
                ));
            }
        }
        let may_win = if formula.is_partial || formula.mentions(walker) {
            formula.allowed(walker, size)
        } else {
            vec![false; size as usize]
        };
        let ways = contract(task, walker, &ways, &may_win, starts).unwrap_or(ways);

        let Variable { field, source, .. } = task.layout.variables[walker as usize];
        let mut walks = Self {
            field,
            source,
            stops: Vec::new(),
            plain_steps: Vec::new(),
            events: Vec::new(),
            tests: Vec::new(),
            pace: None,
            layers: None,
        };
        // Sorting may take back a change to interchangeable pieces.
        let is_grouped: Vec<bool> = (0..task.exclusive.len() as u32)
            .map(|variable| task.is_grouped(variable))
            .collect();
        let mut events_always_change = true;
        for (mut ways, may_win) in ways.into_iter().zip(may_win) {
            ways.sort_by_key(|&(operator, ..)| !task.operators[operator as usize].is_faulty);
            let (plain_steps, events) = (walks.plain_steps.len() as u32, walks.events.len() as u32);
            for way in ways {
                let operator = &task.operators[way.0 as usize];
                let segment = walks.segment(task, walker, way);
                let mut changes = task
                    .effects(operator)
                    .iter()
                    .filter(|effect| effect.variable != walker);
                if changes.clone().next().is_none()
                    && segment.tests.is_empty()
                    && !segment.is_faulty
                {
                    walks.plain_steps.push(segment);
                } else {
                    events_always_change &= segment.is_faulty
                        || changes.any(|effect| {
                            !is_grouped[effect.variable as usize]
                                && !allow(task.conditions(operator), effect.variable, effect.code)
                        });
                    walks.events.push(segment);
                }
            }
            walks.stops.push(Stop {
                plain_steps: plain_steps..walks.plain_steps.len() as u32,
                events: events..walks.events.len() as u32,
                may_win,
            });
        }
        let pace = walks.plain_steps.first().map(|segment| segment.cost);
        walks.pace = pace.filter(|&pace| {
            events_always_change && walks.plain_steps.iter().all(|segment| segment.cost == pace)
        });
        walks.layers = (walks.pace).and_then(|_| Layers::new(&walks, task.layout.words()));
        walks
    }

    #[inline(always)]
    fn plain_steps(&self, stop: &Stop) -> &[Segment] {
        &self.plain_steps[stop.plain_steps.start as usize..stop.plain_steps.end as usize]
    }

    #[inline(always)]
    fn events(&self, stop: &Stop) -> &[Segment] {
        &self.events[stop.events.start as usize..stop.events.end as usize]
    }

    fn segment(&mut self, task: &Task, walker: u32, (operator, to, cost): Way) -> Segment {
        let source = &task.operators[operator as usize];
        let first = self.tests.len() as u32;
        let mut segment = Segment {
            mask: 0,
            value: 0,
            word: 0,
            is_faulty: source.is_faulty,
            to,
            operator,
            tests: first..first,
            cost,
        };
        let field_of = |literal: &Literal| task.layout.variables[literal.variable as usize].field;
        let others = task
            .conditions(source)
            .iter()
            .filter(|literal| literal.variable != walker);
        // A bit that must be set rules out most states.
        let most_telling = others
            .clone()
            .filter(|literal| literal.equal)
            .min_by_key(|literal| literal.code == 0);
        segment.word = most_telling.map_or(0, |literal| field_of(literal).word);
        for &literal in others {
            let field = field_of(&literal);
            if literal.equal && segment.word == field.word {
                segment.mask |= field.mask << field.shift;
                segment.value |= u64::from(literal.code) << field.shift;
            } else {
                self.tests.push((field, literal));
                segment.tests.end += 1;
            }
        }
        segment
    }

    /// Appends the collapsed edges from `state`, each labelled with `label`.
    /// `wins` says whether a state is a goal, or cannot be scored.
    pub fn expand<const W: usize>(
        &self,
        (tables, label): (&Tables, u32),
        state: &Packed<W>,
        flood: &mut Flood,
        mut wins: impl FnMut(&Packed<W>) -> bool,
        edges: &mut Vec<Edge<Packed<W>>>,
    ) -> Result<(), Fault> {
        let source = self.field.get(state) as u32;
        // Deals with the events at one place, and says whether walks go on from it.
        let mut visit = |place: u32, cost: Cost, plain_step: &mut dyn FnMut(u32, Cost)| {
            let (stop, mut here) = (&self.stops[place as usize], *state);
            self.field.set(&mut here, place.into());
            if stop.may_win && place != source && wins(&here) {
                edges.push(Edge {
                    target: here,
                    cost,
                    label,
                });
                return Ok(false);
            }
            for segment in self
                .events(stop)
                .iter()
                .filter(|segment| segment.passes(state))
            {
                let tests = &self.tests[segment.tests.start as usize..segment.tests.end as usize];
                if !tests
                    .iter()
                    .all(|(field, literal)| literal.admits(field.get(state) as u32))
                {
                    continue;
                } else if segment.is_faulty {
                    // The search is to meet the error in the state where it is.
                    edges.push(Edge {
                        target: here,
                        cost,
                        label,
                    });
                    return if place == source {
                        Err(Fault)
                    } else {
                        Ok(false)
                    };
                }
                let (mut target, cost) = (
                    tables.apply(segment.operator, state).0,
                    cost.saturating_add(segment.cost),
                );
                self.field.set(&mut target, segment.to.into());
                let mut back = target;
                self.field.set(&mut back, source.into());
                if back == *state {
                    plain_step(segment.to, cost)
                } else {
                    edges.push(Edge {
                        target,
                        cost,
                        label,
                    })
                }
            }
            Ok(true)
        };
        let plain_steps = |place: u32| self.plain_steps(&self.stops[place as usize]);
        let Some(pace) = self.pace else {
            let distances = &mut flood.distances;
            distances.begin(self.stops.len(), source);
            while let Some((place, cost)) = distances.settle() {
                if visit(place, cost, &mut |to, cost| distances.offer(to, cost))? {
                    plain_steps(place)
                        .iter()
                        .filter(|segment| segment.passes(state))
                        .for_each(|segment| {
                            distances.offer(segment.to, cost.saturating_add(segment.cost))
                        });
                }
            }
            return Ok(());
        };
        if let Some(layers) = &self.layers {
            let at = |place, steps| visit(place, pace * Cost::from(steps), &mut |_, _| {});
            return layers.flood(state, source, at);
        }
        flood.round = flood.round.wrapping_add(1);
        if flood.round == 0 || flood.marks.len() < self.stops.len() {
            (flood.marks, flood.queue, flood.round) = (
                vec![0; self.stops.len()],
                vec![(0, 0); self.stops.len() + 1],
                1,
            );
        }
        let (marks, queue, round) = (&mut flood.marks[..], &mut flood.queue[..], flood.round);
        (queue[0], marks[source as usize]) = ((source, 0), round);
        let (mut next, mut length) = (0, 1);
        while next < length {
            let (place, steps) = queue[next];
            next += 1;
            if visit(place, pace * Cost::from(steps), &mut |_, _| {})? {
                // Whether a step leads somewhere new cannot be predicted, so this does not branch on it.
                for segment in plain_steps(place) {
                    let mark = &mut marks[segment.to as usize];
                    let is_new = segment.passes(state) & (*mark != round);
                    *mark = std::hint::select_unpredictable(is_new, round, *mark);
                    queue[length] = (segment.to, steps + 1);
                    length += usize::from(is_new);
                }
            }
        }
        Ok(())
    }
}

/// Folds corridors, where nothing can hinder the walker and nothing happens, into the operators
/// at their ends. Only the ways from places where a flood usually begins or pauses are folded. The
/// others stay as they are, since symmetry can put an idle walker anywhere. Nothing if a flood would
/// not meet far fewer ways.
fn contract(
    task: &Task,
    walker: u32,
    ways: &[Vec<Way>],
    may_win: &[bool],
    starts: &[u32],
) -> Option<Vec<Vec<Way>>> {
    let may_fault: Vec<bool> = ways
        .iter()
        .map(|ways| {
            ways.iter()
                .any(|way| task.operators[way.0 as usize].is_faulty)
        })
        .collect();
    let is_plain = |&(operator, to, _): &Way| {
        let operator = &task.operators[operator as usize];
        let mut literals = task
            .conditions(operator)
            .iter()
            .chain(task.effects(operator));
        literals.all(|literal| literal.variable == walker)
            && !may_win[to as usize]
            && !may_fault[to as usize]
    };
    let mut stops: Vec<u32> = ways
        .iter()
        .flatten()
        .filter(|way| !is_plain(way))
        .map(|&(_, to, _)| to)
        .chain(starts.iter().copied())
        .collect();
    stops.sort_unstable();
    stops.dedup();
    let mut allowance = ways.iter().map(Vec::len).sum::<usize>() / 2;
    if stops.len() * 4 > ways.len() || stops.len() * ways.len() > 1 << 25 {
        return None;
    }
    let (mut contracted, mut distances) = (ways.to_vec(), Distances::default());
    for stop in stops {
        contracted[stop as usize].clear();
        distances.begin(ways.len(), stop);
        while let Some((place, so_far)) = distances.settle() {
            for way @ &(operator, to, cost) in &ways[place as usize] {
                if is_plain(way) {
                    distances.offer(to, so_far.saturating_add(cost));
                } else {
                    allowance = allowance.checked_sub(1)?;
                    contracted[stop as usize].push((operator, to, so_far.saturating_add(cost)));
                }
            }
        }
    }
    Some(contracted)
}
