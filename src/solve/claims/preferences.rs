//! Tests that a state which was kept can keep up with one that was dropped for it.
//!
//! It keeps up if it can answer each move of the other with one move that costs no more and leaves it as
//! well off, or by staying where it is; and if it is a goal of no less value wherever the other is one.
//! Several moves would not do: the states between them may be dropped for the very state that they follow.

use super::{at_state, false_claim, unpack};
use crate::diagnostic::Diagnostic;
use crate::search::finding::{Explorer, Successors};
use crate::solve::resource::Resource;
use crate::space::CompiledLevel;

/// The most pairs that are held, and the most moves that each is followed for.
const MOST_PAIRS: usize = 1 << 9;
const LONGEST_WALK: usize = 1 << 5;
/// Finding the moves of a pair counts as so many comparisons.
const PER_STEP: usize = 1 << 5;

type Words = Vec<u64>;

/// Pairs of a kept and a dropped state, evenly spread over a search.
#[derive(Default)]
pub(crate) struct Drops {
    pairs: Vec<[Words; 2]>,
    count: u64,
    /// One drop in 2 to this power is held.
    thinning: u32,
}

/// A state that cannot keep up with another.
pub(crate) struct Lag {
    kept: Words,
    dropped: Words,
    feat: Feat,
}

/// What the dropped state can do, and the kept one cannot match.
pub(super) enum Feat {
    Goal,
    MoveTo(Words),
    Solution,
}

impl Drops {
    #[inline]
    pub fn note(&mut self, kept: &[u64], dropped: &[u64]) {
        self.count += 1;
        if self.count.trailing_zeros() < self.thinning || kept == dropped {
            return;
        }
        self.pairs.push([kept.to_vec(), dropped.to_vec()]);
        if self.pairs.len() == MOST_PAIRS {
            self.pairs = self.pairs.drain(..).step_by(2).collect();
            self.thinning += 1;
        }
    }

    /// Takes the pairs in a seeded order. The dropped state of each goes on a random walk, and the kept
    /// one follows, until about so many `comparisons` of two moves have been made.
    pub fn find_lag(
        mut self,
        level: &CompiledLevel,
        resources: &[Resource],
        mut comparisons: usize,
    ) -> Option<Lag> {
        let (mut random, mut lag) = (fastrand::Rng::with_seed(0), None);
        let ranks_goals = level.instance.rules.maximize.is_some();
        random.shuffle(&mut self.pairs);
        level.explore(&mut |explorer, _| {
            let mut follow = |mut pair: [Words; 2]| {
                for _ in 0..LONGEST_WALK {
                    comparisons = comparisons.checked_sub(PER_STEP)?;
                    match answers(explorer, ranks_goals, resources, &pair, &mut comparisons) {
                        Ok(pairs) => pair = random.choice(pairs)?,
                        Err(feat) => return Some(Lag::new(&pair[0], &pair[1], feat)),
                    }
                }
                None
            };
            lag = self.pairs.drain(..).find_map(&mut follow);
        });
        lag
    }
}

/// The pairs of unequal states that follow a pair, or else what has no answer.
/// A state that is in error says nothing.
fn answers(
    explorer: &mut dyn Explorer,
    ranks_goals: bool,
    resources: &[Resource],
    [kept, dropped]: &[Words; 2],
    comparisons: &mut usize,
) -> Result<Vec<[Words; 2]>, Feat> {
    let (mut pairs, mut moves, mut replies) =
        (Vec::new(), Successors::default(), Successors::default());
    let (Ok(ours), Ok(theirs)) = (explorer.score(kept), explorer.score(dropped)) else {
        return Ok(pairs);
    };
    if ours < theirs {
        return Err(Feat::Goal);
    } else if ours.is_some() && !ranks_goals
        || explorer.expand(dropped, &mut moves).is_err()
        || explorer.expand(kept, &mut replies).is_err()
    {
        return Ok(pairs);
    }
    for (target, most) in moves.iter() {
        let Some(left) = comparisons.checked_sub(replies.costs.len()) else {
            break;
        };
        *comparisons = left;
        let affordable = replies.iter().filter(|&(_, cost)| cost <= most);
        let mut states = affordable.map(|(state, _)| state).chain([&kept[..]]);
        let mut is_over = false;
        let answer = states.find(|state| {
            is_over = !ranks_goals && matches!(explorer.score(state), Ok(Some(_)));
            is_over || Resource::covers(resources, state, target)
        });
        match answer {
            None => return Err(Feat::MoveTo(target.to_vec())),
            Some(state) if is_over || state == target => {}
            Some(state) => pairs.push([state.to_vec(), target.to_vec()]),
        }
    }
    Ok(pairs)
}

impl Lag {
    pub(super) fn new(kept: &[u64], dropped: &[u64], feat: Feat) -> Self {
        Self {
            kept: kept.to_vec(),
            dropped: dropped.to_vec(),
            feat,
        }
    }

    /// Nothing unless the two states differ in a variable that the author has preferred.
    pub fn report(&self, level: &CompiledLevel) -> Option<Diagnostic> {
        let instance = &level.instance;
        let [kept, dropped] = [&self.kept, &self.dropped].map(|words| unpack(level, words));
        let preference = instance
            .rules
            .advice
            .preferences
            .iter()
            .find(|preference| {
                let slots = &instance.arrays[preference.variable].slots;
                kept[slots.clone()] != dropped[slots.clone()]
            })?;
        let breach = false_claim().label(
            preference.span,
            "a state that this prefers cannot keep up with another",
        );
        let other = instance.picture(&dropped);
        let feat = match &self.feat {
            Feat::MoveTo(target) => {
                let target = instance.picture(&unpack(level, target));
                format!("it has no move that is as good as the one from\n{other}to\n{target}")
            }
            Feat::Solution => format!("its best solution is worse than that of\n{other}"),
            Feat::Goal => format!("it is not as good a goal as\n{other}"),
        };
        Some(at_state(breach, instance, &kept).note(feat.trim_end()))
    }
}
