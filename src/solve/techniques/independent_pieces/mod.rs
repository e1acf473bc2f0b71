//! Solves pieces apart, and joins only those that get in each other's way (Standley, 2010).
//!
//! Each operator belongs to one piece. The pieces are put in groups, at first one each, and each
//! group is solved in its own [projection](projection). No cost is charged twice, so the sum
//! of their optima is a lower bound. Then real moves are played at random, but only ones that keep
//! every group on one of its cheapest solutions. If they reach the goal, they cost just that bound.
//! If they are stuck time after time, the two groups that met most often are joined.
//!
//! Only the bound has to be right: the moves are replayed, and are best only if they cost no more.
//! The operators and the goal must be the whole of the rules.

mod projection;

use crate::solve::plan::Plan;
use crate::solve::plan::{Description, Method, Run};
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::Move;
use projection::Projection;

use crate::search::{Algorithm, Cost, Ending, Progress, Searched, Stop, Watch};
use crate::task::Problem;
use crate::task::{Literal, Operator, Task};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The plays that are tried before two groups are joined, and the most moves in one.
const PLAYS: usize = 64;
const LONGEST_PLAY: usize = 1 << 15;
/// At most one operator in so many may be no piece's.
const RARITY: usize = 8;

pub(super) struct IndependentPieces;

/// A task's pieces: the variables that the goal restricts, but for the pivot.
struct Pieces {
    /// For each piece, the variables that its operators depend on or set. They are sorted.
    variables: Vec<Vec<u32>>,
    /// The piece of each operator.
    owners: Vec<usize>,
    /// The fewest places that a piece has.
    places: usize,
}

/// Some pieces, and their cheapest solutions.
struct Group {
    pieces: Vec<usize>,
    projection: Projection,
}

/// How often each two groups have got in each other's way.
type Conflicts = BTreeMap<[usize; 2], usize>;

impl Technique for IndependentPieces {
    fn name(&self) -> &'static str {
        "independent pieces"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::Grounded,
            Property::Whole,
            Property::FreeChoice,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        (plan.level().layout().varying() > 1).then(|| situation.table_patience(plan))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let tuning = context.situation.tuning;
        let pieces = plan.problem().and_then(|problem| Pieces::new(&problem));
        Ok(
            match pieces.filter(|pieces| pieces.room() >= tuning.room_apart) {
                Some(pieces) => Improvement::Attempt(plan.with_method(pieces), tuning.states_apart),
                None => Improvement::None,
            },
        )
    }
}

impl Method for Pieces {
    /// It stops for want of budget even if it has a solution, which is best if it meets the bound.
    fn search(&self, plan: &Plan, run: &mut Run) -> Searched<Move> {
        let mut progress = Progress::default();
        let problem = plan.level().problem().ok_or(Stop::Budget);
        let ending =
            problem.and_then(|problem| self.join_until_solved(&problem, run, &mut progress));
        (
            ending.unwrap_or_else(|stop| Ending::Stopped(stop, None)),
            progress,
        )
    }

    fn describe(&self, description: &mut Description) {
        description.algorithm = Algorithm::AStar.name();
        description.heuristics.push("one-piece distances".into());
        description.methods.push("independent pieces".into());
    }

    fn bytes(&self) -> usize {
        0
    }
}

impl Pieces {
    /// Nothing unless there are several, and nearly every operator concerns just one.
    pub fn new(problem: &Problem) -> Option<Self> {
        let task = problem.task;
        let is_piece = |&variable: &u32| {
            let size = task.size(variable) as usize;
            task.pivot != Some(variable) && size > 2 && problem.goal_codes(variable).len() < size
        };
        let places: Vec<u32> = (0..problem.start.len() as u32).filter(is_piece).collect();
        if places.len() < 2 || !task.groups.is_empty() {
            return None;
        }
        let piece = |literal: &Literal| places.binary_search(&literal.variable).ok();
        let mut owners = Vec::new();
        for operator in &task.operators {
            let mut moved = task.effects(operator).iter().filter_map(piece);
            let read = task
                .conditions(operator)
                .iter()
                .filter(|literal| literal.equal);
            owners.push(moved.next().or_else(|| read.filter_map(piece).next()));
            if moved.next().is_some() {
                return None;
            }
        }
        if owners.iter().filter(|owner| owner.is_none()).count() * RARITY > owners.len() {
            return None;
        }
        let owners: Vec<usize> = owners.iter().map(|owner| owner.unwrap_or(0)).collect();
        let variables = |(piece, &place): (usize, &u32)| {
            let operators = task.operators.iter().zip(&owners);
            let of_piece = operators.filter(|(_, owner)| **owner == piece);
            let mut variables = concerns(task, of_piece.map(|(operator, _)| operator));
            variables.retain(|variable| !places.contains(variable));
            variables.push(place);
            variables.sort_unstable();
            variables
        };
        Some(Self {
            variables: places.iter().enumerate().map(variables).collect(),
            places: places
                .iter()
                .map(|&place| task.size(place) as usize)
                .min()?,
            owners,
        })
    }

    /// How many places there are for each piece.
    pub fn room(&self) -> usize {
        self.places / self.variables.len()
    }

    fn join_until_solved(
        &self,
        problem: &Problem,
        Run { watch, audit, .. }: &mut Run,
        progress: &mut Progress,
    ) -> Result<Ending<Move>, Stop> {
        let watch = &mut **watch;
        let mut groups = Vec::new();
        for piece in 0..self.variables.len() {
            groups.push(self.group(vec![piece], problem, watch, progress)?);
        }
        let mut rng = fastrand::Rng::with_seed(0);
        loop {
            let optima = groups
                .iter()
                .map(|group| group.projection.to_go(&problem.start));
            let Some(optima) = optima.collect::<Option<Vec<Cost>>>() else {
                audit.each(1, watch, |_| {
                    check_projections(problem.task, &groups, &problem.start)
                });
                return Ok(Ending::Exhausted);
            };
            progress.bound = optima.into_iter().fold(0, Cost::saturating_add);
            let mut conflicts = Conflicts::new();
            for _ in 0..PLAYS {
                watch.check(progress)?;
                let mut play = Play::new(self, problem, &groups);
                let is_won = play.run(&mut rng);
                progress.expanded += play.moves.len() as u64;
                if is_won {
                    audit.each(play.moves.len(), watch, |turn| {
                        let operators = play.moves[..turn]
                            .iter()
                            .map(|step| &problem.task.operators[step.label as usize]);
                        let state = operators.fold(problem.start.clone(), |state, operator| {
                            problem.task.result(operator, state)
                        });
                        check_projections(problem.task, &groups, &state)
                    });
                    return Ok(Ending::Stopped(Stop::Budget, Some(play.moves)));
                }
                play.blame(&mut conflicts);
            }
            // The work grows steeply with the size of a group, so small ones are joined first.
            let size = |pair: [usize; 2]| {
                pair.map(|group| groups[group].pieces.len())
                    .iter()
                    .sum::<usize>()
            };
            let worst = conflicts
                .iter()
                .max_by_key(|&(&pair, &count)| (count / size(pair), Reverse(size(pair))));
            let (&[first, second], _) = worst.ok_or(Stop::Budget)?;
            let pieces = [groups.remove(second).pieces, groups.remove(first).pieces].concat();
            groups.push(self.group(pieces, problem, watch, progress)?);
        }
    }

    fn group(
        &self,
        pieces: Vec<usize>,
        problem: &Problem,
        watch: &mut dyn Watch,
        progress: &mut Progress,
    ) -> Result<Group, Stop> {
        let variables = pieces.iter().flat_map(|&piece| &self.variables[piece]);
        let mut variables: Vec<u32> = variables.copied().collect();
        variables.sort_unstable();
        variables.dedup();
        let is_charged = |operator: usize| pieces.contains(&self.owners[operator]);
        let mut projection = Projection::new(problem, variables, is_charged).ok_or(Stop::Budget)?;
        projection.solve(problem, watch, progress)?;
        Ok(Group { pieces, projection })
    }
}

/// For the audit: each real move from a state is one of every projection, and they charge no more than it costs.
fn check_projections(task: &Task, groups: &[Group], state: &[u32]) -> Result<(), &'static str> {
    let is_met = |literal: &Literal| literal.admits(state[literal.variable as usize]);
    for operator in task
        .operators
        .iter()
        .filter(|operator| task.conditions(operator).iter().all(is_met))
    {
        let next = task.result(operator, state.to_vec());
        let charged: Option<Cost> = groups
            .iter()
            .map(|group| group.projection.cost_between(state, &next))
            .sum();
        if charged.is_none_or(|charged| charged > operator.cost) {
            return Err("the pieces' separate tasks leave a move out");
        }
    }
    Ok(())
}

/// The variables that some operators need a certain code in, or give several different codes.
fn concerns<'a>(task: &Task, operators: impl Iterator<Item = &'a Operator>) -> Vec<u32> {
    let mut is_concerned = vec![false; task.layout.variables.len()];
    let mut written = vec![None; is_concerned.len()];
    for operator in operators {
        for condition in task.conditions(operator) {
            is_concerned[condition.variable as usize] |= condition.equal;
        }
        for effect in task.effects(operator) {
            let first = *written[effect.variable as usize].get_or_insert(effect.code);
            is_concerned[effect.variable as usize] |= first != effect.code;
        }
    }
    let concerned = (0..).zip(is_concerned).filter(|&(_, is)| is);
    concerned.map(|(variable, _)| variable).collect()
}

/// Real moves from the start, each of which keeps every group on a cheapest solution.
struct Play<'a> {
    pieces: &'a Pieces,
    problem: &'a Problem<'a>,
    groups: &'a [Group],
    state: Vec<u32>,
    moves: Vec<Move>,
}

impl<'a> Play<'a> {
    fn new(pieces: &'a Pieces, problem: &'a Problem, groups: &'a [Group]) -> Self {
        Self {
            pieces,
            problem,
            groups,
            state: problem.start.clone(),
            moves: Vec::new(),
        }
    }

    /// Plays until it is stuck, and says whether it reached the goal.
    fn run(&mut self, rng: &mut fastrand::Rng) -> bool {
        while !self
            .problem
            .goal
            .holds(|variable| self.state[variable as usize])
        {
            let mut wishes = self.wishes();
            rng.shuffle(&mut wishes);
            let step = wishes
                .into_iter()
                .find_map(|(group, label)| Some((label, self.after(group, label).ok()?)));
            let Some((label, next)) = step.filter(|_| self.moves.len() < LONGEST_PLAY) else {
                return false;
            };
            let cost = self.problem.task.operators[label as usize].cost;
            self.moves.push(Move { label, cost });
            self.state = next;
        }
        true
    }

    /// Each group, with each operator that it would be glad to use now.
    fn wishes(&self) -> Vec<(usize, u32)> {
        let mut wishes = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            let wish = |operator| wishes.push((index, operator));
            group.projection.each_best_move(&self.state, wish);
        }
        wishes
    }

    /// The state after a group's operator; or else the group that is in the way, if there is one.
    fn after(&self, mover: usize, operator: u32) -> Result<Vec<u32>, Option<usize>> {
        let task = self.problem.task;
        let operator = &task.operators[operator as usize];
        let is_unmet = |literal: &&Literal| !literal.admits(self.state[literal.variable as usize]);
        if let Some(unmet) = task.conditions(operator).iter().find(is_unmet) {
            let has_it = |&piece: &usize| self.pieces.variables[piece].contains(&unmet.variable);
            return Err(self
                .groups
                .iter()
                .position(|group| group.pieces.iter().any(has_it)));
        }
        let next = task.result(operator, self.state.clone());
        let is_upset = |&(index, group): &(usize, &Group)| {
            index != mover && group.projection.to_go(&next) != group.projection.to_go(&self.state)
        };
        match self.groups.iter().enumerate().find(is_upset) {
            Some((upset, _)) => Err(Some(upset)),
            None => Ok(next),
        }
    }

    /// Counts the conflicts that it is stuck on.
    fn blame(&self, conflicts: &mut Conflicts) {
        for (mover, operator) in self.wishes() {
            if let Err(Some(other)) = self.after(mover, operator)
                && other != mover
            {
                *conflicts
                    .entry([mover.min(other), mover.max(other)])
                    .or_default() += 1;
            }
        }
    }
}
