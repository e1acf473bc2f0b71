//! The cost for each piece to go home alone, with its fields, for rules that cannot be grounded.
//!
//! A piece's [slice](crate::ir::abstraction::slice) follows every real move at no greater cost, so its
//! distances are bounds on each objective. They are added up for a total that is only ever charged in
//! the turn of one piece. Where pieces move at once, this takes their choices one at a time.
//!
//! If the slices leave nothing out that could be in error, and meet no error, the moves have none.

use crate::ir::abstraction::{Homes, Part, Slice, is_error_free, slice};
use crate::model::rules::{NONE, Type};
use crate::model::state::{Field, Layout, Variable};
use crate::reference::{Halt, Instance, Machine};
use crate::search::{Cost, Distances, Progress, Stop, UNREACHED, Watch};
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::CompiledLevel;
use rustc_hash::FxHashSet;
use std::sync::Arc;

const MOST_PIECES: usize = 16;
/// The most states of one slice.
const MOST_STATES: u64 = 1 << 18;
/// A larger charge might overflow when those of several pieces are added.
const SAFE_CHARGE: i64 = 1 << 56;

pub(super) struct PiecesAlone;

/// The slice of one piece, or of any one of some like pieces.
struct Projection {
    slice: Slice,
    /// For each piece that it serves: the slot of its cell, then those that the slice follows.
    slots: Vec<Vec<usize>>,
    /// One of each set of actions that differ only in what other pieces choose.
    actions: Vec<usize>,
    size: u64,
}

/// The states of a projection are numbered by their codes, with the cell's running fastest.
struct Graph {
    /// For each state, where the edges into it come from, and their costs.
    arrivals: Vec<Vec<(u32, Cost)>>,
    homes: Vec<u32>,
    has_error: bool,
}

pub(super) struct DistancesAlone {
    /// Whether the state is only where the pieces are, and all their costs are added up. A relaxation of
    /// each slot then has nothing to add.
    pub is_sum_of_all: bool,
    tables: Vec<Table>,
    /// The bits of each objective, and whether the pieces' costs add up there.
    objectives: Vec<(Cost, bool)>,
}

struct Table {
    /// For each piece that it serves: its cell, and other fields with the weights of their codes in a
    /// state's number.
    pieces: Vec<(Field, Vec<(Field, u64)>)>,
    /// Each objective is at its own least.
    costs: Vec<Cost>,
}

impl Technique for PiecesAlone {
    fn name(&self) -> &'static str {
        "pieces alone"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::OwnStates, Property::OnVm, Property::MayBeGuided]
    }

    fn price(&self, _: &Plan, situation: &Situation) -> Option<Work> {
        let Instance { rules, pieces, .. } = &**situation.instance;
        let applies = rules.maximize.is_none()
            && (2..=MOST_PIECES).contains(&pieces.len())
            && rules.kinds.iter().all(|kind| kind.body.is_none());
        applies.then(|| situation.work_of(situation.tuning.moves_before_relaxing))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let (level, situation) = (plan.level(), context.situation);
        let (instance, layout) = (&level.instance, level.layout());
        let classes = like_pieces(instance);
        let projections = classes
            .iter()
            .filter_map(|pieces| Projection::new(instance, layout, pieces));
        let projections: Vec<_> = projections.collect();
        let is_whole =
            projections.len() == classes.len() && projections.iter().all(|one| one.slice.is_whole);
        if projections.is_empty() || level.may_fault() && !is_whole {
            return Ok(Improvement::None);
        }
        let turns: u64 = projections
            .iter()
            .map(|one| one.size * one.actions.len() as u64)
            .sum();
        let price = situation.work_of(turns * situation.tuning.moves_per_reference_turn);
        if situation.work < price {
            return Ok(Improvement::Later(price));
        }
        let (mut homes, mut tables, mut has_error) =
            (Homes::new(instance, layout), Vec::new(), false);
        for projection in &projections {
            let graph = projection.explore(level, &mut homes, context.monitor)?;
            has_error |= graph.has_error;
            tables.push(projection.tabulate(level, &graph));
        }
        if level.may_fault() {
            let is_sound = |part| is_error_free(instance, layout, part);
            if has_error || !is_sound(Part::Never) || !is_sound(Part::Goal) {
                return Ok(Improvement::None);
            }
            level.rule_out_errors();
        }
        let adds_up = |counter| {
            projections
                .iter()
                .all(|one| one.slice.private_counters.contains(&counter))
        };
        let objectives: Vec<_> = level
            .costs
            .objectives()
            .map(|(counter, bits)| (bits, adds_up(counter)))
            .collect();
        let is_of_use = tables.iter().any(|table| {
            table
                .costs
                .iter()
                .any(|&cost| cost != 0 && cost != UNREACHED)
        });
        let is_sum_of_all = projections.len() == classes.len()
            && layout.varying() <= instance.pieces.len()
            && objectives.iter().all(|&(_, adds_up)| adds_up);
        Ok(match is_of_use {
            true => Improvement::Heuristic(Arc::new(DistancesAlone {
                is_sum_of_all,
                tables,
                objectives,
            })),
            false => Improvement::None,
        })
    }
}

/// All the pieces, in sets among which sorting may exchange them.
fn like_pieces(instance: &Instance) -> Vec<Vec<usize>> {
    let cells = |group: &Vec<Vec<usize>>| group.iter().map(|slots| slots[0]).collect();
    let mut sets: Vec<Vec<usize>> = instance.groups.iter().map(cells).collect();
    let sorted = sets.concat();
    let others = (0..instance.pieces.len()).filter(|piece| !sorted.contains(piece));
    sets.extend(others.map(|piece| vec![piece]));
    sets
}

/// The slot that a piece's slice follows of a variable, if it can follow one.
fn slot_for(instance: &Instance, variable: usize, piece: usize) -> Option<usize> {
    let array = &instance.arrays[variable];
    match instance.rules.variables[variable].axes[..] {
        [] => Some(array.slots.start),
        [(.., Type::Piece(_))] => {
            Some(array.slots.start + array.axes[0].code(piece as i64)? as usize)
        }
        _ => None,
    }
}

impl Projection {
    fn new(instance: &Instance, layout: &Layout, pieces: &[usize]) -> Option<Self> {
        let (piece, domain) = (pieces[0], |slot: usize| &layout.variables[slot].domain);
        let mut size = domain(piece).size();
        let mut variables: Vec<usize> = (0..instance.arrays.len()).collect();
        // A piece's fields are the likeliest to matter.
        variables.sort_by_key(|&variable| instance.arrays[variable].axes.is_empty());
        variables.retain(|&variable| {
            let values = slot_for(instance, variable, piece).map_or(1, |slot| domain(slot).size());
            let fits = values > 1 && size.saturating_mul(values) <= MOST_STATES;
            size *= if fits { values } else { 1 };
            fits
        });
        let slice = slice(instance, piece, variables)?;
        let slots_of = |&piece: &usize| {
            let followed = slice
                .variables
                .iter()
                .map(|&variable| slot_for(instance, variable, piece));
            [Some(piece)].into_iter().chain(followed).collect()
        };
        let slots: Vec<Vec<usize>> = pieces.iter().map(slots_of).collect::<Option<_>>()?;
        let size = slots[0].iter().map(|&slot| domain(slot).size()).product();
        let is_like_first = |other: &Vec<usize>| {
            slots[0]
                .iter()
                .zip(other)
                .all(|(&a, &b)| domain(a) == domain(b))
        };
        (size <= MOST_STATES && slots.iter().all(is_like_first)).then_some(())?;

        let mut seen = FxHashSet::default();
        let is_new = |&action: &usize| {
            let (rule, arguments) = instance.action(action);
            let (given, choices) = arguments.split_at(rule.parameters.len());
            let index = instance.actions[action].rule;
            let chooser = rule
                .choices
                .as_ref()
                .and_then(|_| instance.choosers[index].code(piece as i64));
            seen.insert((index, given, chooser.map(|place| choices[place as usize])))
        };
        let actions = (0..instance.actions.len()).filter(is_new).collect();
        Some(Self {
            slice,
            slots,
            actions,
            size,
        })
    }

    /// All that the slice can reach from where its pieces start.
    fn explore(
        &self,
        level: &CompiledLevel,
        homes: &mut Homes,
        watch: &mut dyn Watch,
    ) -> Result<Graph, Stop> {
        let mut alone = (*level.instance).clone();
        alone.rules = Arc::new(self.slice.rules.clone());
        let (slots, variables) = (&self.slots[0], &level.layout().variables);
        let number = |state: &[i64], slots: &[usize]| {
            slots.iter().rev().try_fold(0, |number, &slot| {
                let domain = &variables[slot].domain;
                Some(number * domain.size() as u32 + domain.code(state[slot])? as u32)
            })
        };
        // The slice never asks where the other pieces are, but only those on the grid have a choice.
        let mut state = alone.start.clone();
        state[..alone.pieces.len()]
            .iter_mut()
            .filter(|cell| **cell == NONE)
            .for_each(|cell| *cell = 0);

        let size = self.size as usize;
        let mut graph = Graph {
            arrivals: vec![Vec::new(); size],
            homes: Vec::new(),
            has_error: false,
        };
        let (mut machine, mut is_expanded) = (Machine::new(&alone), vec![false; size]);
        let mut is_home = vec![None; variables[slots[0]].domain.size() as usize];
        let mut frontier: Vec<u32> = self
            .slots
            .iter()
            .filter_map(|slots| number(&alone.start, slots))
            .collect();
        let mut progress = Progress::default();
        while let Some(from) = frontier.pop() {
            if std::mem::replace(&mut is_expanded[from as usize], true) {
                continue;
            }
            watch.check(&progress)?;
            let mut rest = u64::from(from);
            for &slot in slots {
                let domain = &variables[slot].domain;
                (state[slot], rest) = (domain.value(rest % domain.size()), rest / domain.size());
            }
            let place = from as usize % is_home.len();
            let may_be_home = || {
                self.slots
                    .iter()
                    .any(|slots| homes.may_hold(slots[0], place as u64))
            };
            graph.homes.extend(
                is_home[place]
                    .get_or_insert_with(may_be_home)
                    .then_some(from),
            );
            for &action in &self.actions {
                machine.load(&state);
                match machine.turn(action).map(|()| number(&machine.slots, slots)) {
                    Ok(Some(to)) => {
                        graph.has_error |= machine.tally.iter().any(|&total| total > SAFE_CHARGE);
                        graph.arrivals[to as usize].push((from, level.costs.pack(&machine.tally)));
                        progress.bytes += 2 * size_of::<(u32, Cost)>();
                        frontier.push(to);
                    }
                    Err(Halt::Blocked) => {}
                    Ok(None) | Err(Halt::Fault) => graph.has_error = true,
                }
            }
        }
        // A move that a limit has cut short looks like an error.
        watch.check(&progress).map(|()| graph)
    }

    fn tabulate(&self, level: &CompiledLevel, graph: &Graph) -> Table {
        let (mut costs, mut search) = (vec![0; graph.arrivals.len()], Distances::default());
        for (_, bits) in level.costs.objectives() {
            search.begin_from(costs.len(), &graph.homes);
            while let Some((state, so_far)) = search.settle() {
                for &(from, cost) in &graph.arrivals[state as usize] {
                    search.offer(from, (so_far + (cost & bits)).min(bits));
                }
            }
            costs
                .iter_mut()
                .zip(&search.costs)
                .for_each(|(all, one)| *all |= one);
        }
        let weighted = |slots: &Vec<usize>| {
            let variables = slots.iter().map(|&slot| &level.layout().variables[slot]);
            let weigh = |weight: &mut u64, Variable { field, domain, .. }: &Variable| {
                Some((*field, std::mem::replace(weight, *weight * domain.size())))
            };
            let cell = level.layout().variables[slots[0]].field;
            (cell, variables.scan(1, weigh).skip(1).collect())
        };
        Table {
            pieces: self.slots.iter().map(weighted).collect(),
            costs,
        }
    }
}

impl Heuristic for DistancesAlone {
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        let mut estimate = 0;
        for &(bits, adds_up) in &self.objectives {
            let (mut most, mut sum) = (0, 0 as Cost);
            for Table { pieces, costs } in &self.tables {
                for (cell, others) in pieces {
                    let weighted = others
                        .iter()
                        .map(|(field, weight)| field.read(state) * weight);
                    let alone = costs[(cell.read(state) + weighted.sum::<u64>()) as usize];
                    if alone == UNREACHED {
                        return None;
                    }
                    (most, sum) = (most.max(alone & bits), sum.saturating_add(alone & bits));
                }
            }
            estimate += if adds_up { sum.min(bits) } else { most };
        }
        Some(estimate)
    }

    fn describe(&self) -> Vec<String> {
        vec!["pieces alone".into()]
    }

    fn bytes(&self) -> usize {
        self.tables
            .iter()
            .map(|table| size_of_val(&table.costs[..]))
            .sum()
    }
}
