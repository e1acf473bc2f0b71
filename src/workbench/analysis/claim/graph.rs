//! Claims that take the state graph to decide: `unique`, `no dead ends` and `needs`.

use super::{Case, Ruling};
use crate::diagnostic::{Diagnostic, plural};
use crate::model::rules::Claim;
use crate::present::draw::Sketch;
use crate::reference::{Machine, Replay};
use crate::workbench::analysis::{Best, Explored, Mechanic};

impl Case<'_> {
    /// A claim about the whole graph. A part of the graph can refute some, and prove none.
    pub(super) fn structure(
        &self,
        claim: &Claim,
        explored: &Explored,
    ) -> Result<Ruling, Diagnostic> {
        let (rules, is_complete) = (&self.instance.rules, explored.stop.is_none());
        let instance = self.instance;
        let refuted = |how: &str, solution: Option<Replay>| {
            let knows_goals = is_complete || rules.maximize.is_none();
            let solution = solution.filter(|_| knows_goals)?;
            let failure = self.failure(&format!("it can be solved {how}"), "this does not hold");
            Some(self.showing(failure, "one such solution", &solution))
        };
        let failure = match *claim {
            _ if is_complete && explored.goals.is_empty() => return Ok(self.unsolvable()),
            Claim::NeedsMove(rule) => refuted(
                &format!("without `{}`", rules.moves[rule].name),
                explored.solution_without(Mechanic::Move(rule))?,
            ),
            Claim::NeedsTile(tile) => refuted(
                &format!("without `{}`", rules.tiles[tile].name),
                explored.solution_without(Mechanic::Tile(tile))?,
            ),
            Claim::NeedsEvent(counter) => refuted(
                &format!("without `{}`", rules.counters[counter].name),
                explored.solution_without(Mechanic::Event(counter))?,
            ),
            Claim::NeedsKind(kind) => {
                let slots = &instance.kinds[kind];
                let has_moved =
                    |state: &[_]| Ok(state[slots.clone()] != instance.start[slots.clone()]);
                refuted(
                    &format!("without moving `{}`", rules.kinds[kind].name),
                    explored.solution_avoiding(has_moved)?,
                )
            }
            Claim::NeedsState(ref condition) => {
                let mut machine = Machine::new(instance);
                let holds = |state: &[_]| {
                    machine.load(state);
                    Ok(machine.evaluate(condition)? != 0)
                };
                refuted(
                    "without this ever holding",
                    explored.solution_avoiding(holds)?,
                )
            }
            Claim::UniqueIn(ref counted) => self.differing_solution(explored, counted)?,
            Claim::NoDeadEnds => self.dead_end(explored)?,
            _ => self.second_solution(explored)?,
        };
        Ok(match failure {
            Some(failure) => Ruling::Fails(failure),
            None if is_complete => Ruling::Holds,
            None => Ruling::Undecided(explored.stop),
        })
    }

    fn dead_end(&self, explored: &Explored) -> Result<Option<Diagnostic>, Diagnostic> {
        let dead_ends = explored.dead_ends();
        let Some(&nearest) = dead_ends.first() else {
            return Ok(None);
        };
        let (way, hedge) = (
            explored.way_to(nearest)?,
            if explored.stop.is_some() {
                "at least "
            } else {
                ""
            },
        );
        let finding = format!("it has {hedge}{}", plural(dead_ends.len(), "dead end"));
        let note = format!(
            "{} into one is {}\n{}",
            if explored.is_first_dead_end(nearest) {
                "the shortest way"
            } else {
                "a way"
            },
            way.labels.join(" "),
            Sketch::new(self.instance).picture(&way.end)
        );
        Ok(Some(
            self.failure(&finding, "this does not hold")
                .note(note.trim_end()),
        ))
    }

    fn second_solution(&self, explored: &Explored) -> Result<Option<Diagnostic>, Diagnostic> {
        let Some(best) = Best::new(explored)? else {
            return Ok(None);
        };
        let [one, another] = &best.solutions().take(2).collect::<Result<Vec<_>, _>>()?[..] else {
            return Ok(None);
        };
        let failure = self.failure(
            &format!("it has {}", best.count().of("best solution")),
            "this does not hold",
        );
        Ok(Some(self.showing(
            self.showing(failure, "one", one),
            "another",
            another,
        )))
    }

    fn differing_solution(
        &self,
        explored: &Explored,
        counted: &[usize],
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let Some(best) = Best::new(explored)? else {
            return Ok(None);
        };
        let Some(another) = best.differing_in(counted)? else {
            return Ok(None);
        };
        let failure = self.failure(
            "its best solutions differ in these moves",
            "this does not hold",
        );
        let failure = self.showing(failure, "one", &explored.replay(&best.first_path())?);
        Ok(Some(self.showing(
            failure,
            "another",
            &explored.replay(&another)?,
        )))
    }
}
