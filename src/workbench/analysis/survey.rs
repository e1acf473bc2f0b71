//! The figures that `analyze` reports.

use super::{Best, Count, Explored, Grade, Mechanic};
use crate::diagnostic::Diagnostic;
use crate::model::rules::Rules;
use crate::reference::Replay;
use crate::search::Stop;

/// If `stop` is set, each count is a lower bound and nothing is known of best solutions.
pub(crate) struct Survey {
    pub stop: Option<Stop>,
    pub states: usize,
    pub edges: usize,
    pub goals: usize,
    pub dead_ends: usize,
    /// Some moves that lead into a dead end, and whether no fewer do.
    pub first_dead_end: Option<Replay>,
    pub is_shortest_way: bool,
    pub best_count: Option<Count>,
    /// The first of the best solutions.
    pub solution: Option<Replay>,
    /// The states that every solution passes through, as numbers of moves of `solution`.
    pub bottlenecks: Vec<usize>,
    pub grade: Option<Grade>,
    /// Each move, then each tile that has a hook.
    pub mechanics: Vec<(Mechanic, Need)>,
}

/// How much a level depends on a mechanic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// No legal move from any reachable state uses it.
    NeverUsed,
    /// Some solution does without it.
    Optional {
        in_some_best: bool,
        in_every_best: bool,
    },
    /// Every solution uses it.
    Needed,
    /// Some legal move uses it, and the level has no solution or the graph is incomplete.
    Used,
    /// It is not used in the part of the graph that was built.
    Unknown,
}

impl Survey {
    /// The names of the mechanics that every solution uses.
    pub fn needed<'r>(&self, rules: &'r Rules) -> Vec<&'r str> {
        let needed = self
            .mechanics
            .iter()
            .filter(|(_, need)| *need == Need::Needed);
        let name = |&(mechanic, _): &(Mechanic, Need)| match mechanic {
            Mechanic::Move(rule) => rules.moves[rule].name.as_str(),
            Mechanic::Event(counter) => &rules.counters[counter].name,
            Mechanic::Tile(tile) => &rules.tiles[tile].name,
        };
        needed.map(name).collect()
    }

    /// The moves that are `folded` are left out of the grade.
    pub fn new(explored: &Explored, folded: &[usize]) -> Result<Self, Diagnostic> {
        let (rules, is_complete) = (&explored.instance.rules, explored.stop.is_none());
        let dead_ends = explored.dead_ends();
        let best = Best::new(explored)?;
        let path = best.as_ref().map(Best::first_path);
        let need = |mechanic| {
            let need = match (
                explored.ever_uses(mechanic),
                best.as_ref().map(|best| best.uses(mechanic)),
            ) {
                (false, _) if is_complete => Need::NeverUsed,
                (false, _) => Need::Unknown,
                (true, None) => Need::Used,
                (true, Some((_, true))) if explored.solution_without(mechanic)?.is_none() => {
                    Need::Needed
                }
                (true, Some((in_some_best, in_every_best))) => Need::Optional {
                    in_some_best,
                    in_every_best,
                },
            };
            Ok((mechanic, need))
        };
        let hooked = rules
            .tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| tile.has_hook());
        let mechanics = (0..rules.moves.len())
            .map(Mechanic::Move)
            .chain(hooked.map(|(id, _)| Mechanic::Tile(id)))
            .chain(
                (0..rules.counters.len())
                    .filter(|&id| rules.counters[id].is_event)
                    .map(Mechanic::Event),
            );
        // Which goals have the best value is not known until all have been seen.
        let knows_goals = is_complete || rules.maximize.is_none();
        Ok(Self {
            stop: explored.stop,
            states: explored.graph.node_count(),
            edges: explored.graph.edge_count(),
            goals: if knows_goals { explored.goals.len() } else { 0 },
            dead_ends: dead_ends.len(),
            first_dead_end: dead_ends
                .first()
                .map(|&node| explored.way_to(node))
                .transpose()?,
            is_shortest_way: dead_ends
                .first()
                .is_some_and(|&node| explored.is_first_dead_end(node)),
            best_count: is_complete.then(|| best.as_ref().map_or(Count::ZERO, Best::count)),
            solution: path
                .as_ref()
                .map(|path| explored.replay(path))
                .transpose()?,
            bottlenecks: path
                .as_ref()
                .map(|path| explored.bottlenecks(path))
                .unwrap_or_default(),
            grade: best.as_ref().map(|best| best.grade(folded)),
            mechanics: mechanics.map(need).collect::<Result<_, Diagnostic>>()?,
        })
    }
}
