//! Shares out the work of finding solutions among the finders of a level.
//!
//! Nothing here bears on a proof. What a finder gives is replayed, and is then only an incumbent.

mod atoms;
mod goal_order;
mod landscape;
mod unmet;

use super::plan::Plan;
use super::resource::Resource;
use super::standing::Incumbent;
use crate::ir::abstraction::Agenda;
use crate::search::finding::Finder;
use crate::search::{Budget, Stop, Watch};
use crate::space::Move;
use atoms::Atoms;
pub(crate) use goal_order::GoalOrder;
use landscape::{Account, Instruments, Measures, View};
use std::cmp::Reverse;

/// Work of any sort, in one unit: very roughly a nanosecond. It is reckoned from counts alone.
pub(crate) type Effort = u64;

/// The instructions of a program that machine code runs for one unit of effort.
pub(crate) const STEPS_PER_EFFORT: u64 = 2;

/// Where any solution will do, the finders get so many parts of effort for one of proving. That is
/// left a part since only it can show that there is none.
pub(crate) const FINDING_PER_PROVING: Effort = 8;

/// A finder gets so many times its share if it gave the last solution, or has just come nearer to the
/// goal than it ever was.
const BOOST: u64 = 3;

/// A finder, and the terms on which it works.
pub(crate) struct Prospect {
    pub finder: Box<dyn Finder>,
    /// The plan whose graph it searches.
    pub plan: Plan,
    /// What is left of these counts against the goal distance. That keeps it from running dry near the goal.
    pub spared: Vec<Resource>,
    pub compass: Compass,
    /// Its share of the work while there is no solution, and once there is one.
    pub shares: [u64; 2],
}

/// Where a finder gets its distance to the goal from.
pub(crate) enum Compass {
    /// The author's guide, or else the goal as it is written.
    Goal,
    /// The members of the goal, one at a time.
    Agenda(Agenda),
    Order(GoalOrder),
}

#[derive(Default)]
pub(super) struct Finders {
    members: Vec<Member>,
    measures: Measures,
    /// The technique whose finder gave the last solution.
    leader: Option<usize>,
    /// By all finders, past and present.
    pub spent: Effort,
}

struct Member {
    /// The technique that offered it.
    technique: usize,
    prospect: Prospect,
    atoms: Atoms,
    account: Account,
    /// Its effort over its share. The member with the least goes next.
    turn: Effort,
}

impl Finders {
    /// It takes the place of any that the same technique offered for the same direction.
    pub fn add(&mut self, technique: usize, prospect: Prospect) {
        let plan = prospect.plan.clone();
        let is_outdated = |old: &Member| {
            old.technique == technique
                && old.prospect.plan.has_level_states() == plan.has_level_states()
        };
        self.members.retain(|old| !is_outdated(old));
        let level = plan.level();
        let walker = level.compiled().and_then(|compiled| compiled.task().pivot);
        self.members.push(Member {
            technique,
            prospect,
            atoms: Atoms::new(
                &level.instance,
                level.layout(),
                walker.filter(|_| !level.walks.is_empty()),
            ),
            account: Account::default(),
            turn: self
                .members
                .iter()
                .map(|member| member.turn)
                .min()
                .unwrap_or(0),
        });
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.members.iter().map(|member| member.account.bytes).sum()
    }

    /// Gives the next finder a stint of about so much effort. All of them together may hold `room`
    /// bytes. It gives any solution that is better than the incumbent, as moves of a plan's level.
    pub fn advance(
        &mut self,
        effort: Effort,
        room: usize,
        incumbent: Option<&Incumbent>,
        watch: &mut dyn Watch,
    ) -> Result<Option<(Plan, Vec<Move>)>, Stop> {
        let stage = usize::from(incumbent.is_some());
        self.members.retain(|member| {
            member.prospect.shares[stage..]
                .iter()
                .any(|&share| share > 0)
        });
        let held = self.bytes();
        let working = self
            .members
            .iter_mut()
            .enumerate()
            .filter(|(_, member)| member.prospect.shares[stage] > 0);
        let Some((index, member)) = working.min_by_key(|(_, member)| member.turn) else {
            self.spent += effort;
            return Ok(None);
        };
        let Member {
            prospect:
                Prospect {
                    finder,
                    plan,
                    spared,
                    compass,
                    ..
                },
            atoms,
            account,
            ..
        } = member;
        let (before, held_by_others) = (account.spent, held - account.bytes);
        let nearest = account.nearest;
        account.allowed = before + effort;
        account.most_bytes = room.saturating_sub(held_by_others).min(room / 2);
        let mut result = Ok(None);
        plan.explore(&mut |explorer, spell_out| {
            let mut view = View {
                plan,
                explorer,
                atoms,
                instruments: Instruments::new(&self.measures, plan, compass),
                spared,
                best: incumbent.map(|best| &*best.replay),
                account,
                watch: &mut Budget::beside(held_by_others, watch),
            };
            let merit = incumbent.map(|best| (best.score, Reverse(best.cost)));
            result = finder
                .advance(&mut view, merit)
                .map(|way| way.map(|way| spell_out(&way)));
        });
        let spent = (account.spent - before).max(1);
        let has_neared = incumbent.is_none() && account.nearest != nearest;
        let is_boosted = has_neared || self.leader == Some(member.technique);
        let boost = if is_boosted { BOOST } else { 1 };
        member.turn += spent.div_ceil(member.prospect.shares[stage] * boost);
        if matches!(result, Ok(Some(_))) {
            self.leader = Some(member.technique);
        }
        self.spent += spent;
        // One that has been waiting for a solution does not make up for lost time.
        let turn = member.turn;
        let idle = self
            .members
            .iter_mut()
            .filter(|member| member.prospect.shares[stage] == 0);
        idle.for_each(|member| member.turn = turn);
        match result {
            Ok(Some(moves)) => Ok(Some((self.members[index].prospect.plan.clone(), moves))),
            Err(Stop::Budget) => Ok(None),
            Ok(None) | Err(Stop::Memory) => {
                self.members.remove(index);
                Ok(None)
            }
            Err(stop) => Err(stop),
        }
    }
}
