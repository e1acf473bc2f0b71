//! Tests what an author has claimed with `bound` and `prefer`. A false claim could prove a falsehood.

mod exact;
mod preferences;

pub(crate) use exact::check_exactly;
pub(super) use preferences::Drops;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::{Advice, Binary, Bound, Bounded, Expr, Number, Rules, Value};
use crate::reference::{Instance, Machine, Replay, State};
use crate::space::CompiledLevel;

/// All that is claimed of one subject, as one expression. At a goal it gives way to the truth.
///
/// That is how every edge of a search tests a claim. No claim keeps the search from a goal that an edge
/// has led to, and an edge along which the claim falls by more than its cost is the next to be followed.
/// If either leads to a solution that the claim denies, [`check_along`] reports that.
pub(super) fn tightest(rules: &Rules, subject: Bounded) -> Option<Expr> {
    let bounds = rules.advice.bounds.iter();
    let limits = bounds
        .filter(|bound| bound.subject == subject)
        .map(|bound| bound.limit.clone());
    let number = |value| Expr::constant(value, rules.span);
    let if_goal = |truth: Expr, otherwise: Value| {
        let parts = rules.goal.iter().rev().cloned();
        parts.fold(truth, |rest, part| part.choose(rest, number(otherwise)))
    };
    Some(match subject {
        Bounded::Remaining(_) => {
            let limit = limits.reduce(|a, b| a.with(Binary::Max, b))?;
            if_goal(number(1), 0).choose(number(0), limit)
        }
        Bounded::Value => {
            let limit = limits.reduce(|a, b| a.with(Binary::Min, b))?;
            let (value, _) = rules.maximize.clone()?;
            limit.with(Binary::Max, if_goal(value, -Value::MAX))
        }
    })
}

/// Every bound must hold at every state of a solution, of the rest of that solution.
pub(super) fn check_along(instance: &Instance, solution: &Replay) -> Result<(), Diagnostic> {
    if instance.rules.advice.bounds.is_empty() {
        return Ok(());
    }
    let (mut machine, mut state) = (Machine::new(instance), instance.start.clone());
    let mut left = solution.totals.clone();
    for turn in 0..=solution.actions.len() {
        for bound in &instance.rules.advice.bounds {
            let truth = match bound.subject {
                Bounded::Remaining(counter) => left[counter],
                Bounded::Value => solution.optimum,
            };
            check_bound(&mut machine, bound, &state, truth).map_err(|breach| {
                breach.note(match &solution.labels[turn..] {
                    [] => "this state is a goal".into(),
                    rest => format!("the way from there is {}", rest.join(" ")),
                })
            })?;
        }
        let Some(Ok(next)) = solution
            .actions
            .get(turn)
            .map(|&action| machine.play(&state, action))
            .transpose()?
        else {
            break;
        };
        left.iter_mut()
            .zip(&machine.tally)
            .for_each(|(left, amount)| *left -= amount);
        state = next;
    }
    Ok(())
}

/// `truth` is what some way from the state to a goal adds to the bound's counter, or is worth.
fn check_bound(
    machine: &mut Machine,
    bound: &Bound,
    state: &State,
    truth: Value,
) -> Result<(), Diagnostic> {
    let (instance, rules) = (machine.instance, &machine.instance.rules);
    machine.load(state);
    let claimed = machine
        .evaluate(&bound.limit)
        .map_err(|error| at_state(error, instance, state))?;
    let label = match bound.subject {
        Bounded::Remaining(counter) if claimed > truth => {
            let [claimed, truth] = [claimed, truth]
                .map(|amount| Number::new(amount, rules.counters[counter].is_decimal));
            format!("this says at least {claimed}, but {truth} is enough")
        }
        Bounded::Value if claimed < truth => {
            let [claimed, truth] =
                [claimed, truth].map(|value| Number::new(value, rules.optimum_is_decimal()));
            format!("this says at most {claimed}, but {truth} can be had")
        }
        _ => return Ok(()),
    };
    Err(at_state(
        false_claim().label(bound.span, label),
        instance,
        state,
    ))
}

/// The report for claims that have made a search pass a goal by, with no board to show it on.
pub(super) fn refuted(instance: &Instance) -> Diagnostic {
    let Advice {
        bounds,
        preferences,
        ..
    } = &instance.rules.advice;
    let spans = bounds
        .iter()
        .map(|bound| bound.span)
        .chain(preferences.iter().map(|preference| preference.span));
    let breach = spans.fold(false_claim(), |breach, span| {
        breach.label(span, "the search took this for true, and missed a solution")
    });
    breach.note(format!(
        "in level `{}`; on a smaller level, `daedal test` shows the board",
        instance.level.name
    ))
}

fn false_claim() -> Diagnostic {
    Diagnostic::new(Code::FalseClaim, "this claim is false")
        .help("weaken it or take it out; `--ignore-claims` solves without any")
}

fn at_state(report: Diagnostic, instance: &Instance, state: &State) -> Diagnostic {
    report.note(
        format!(
            "in level `{}`, at\n{}",
            instance.level.name,
            instance.picture(state)
        )
        .trim_end(),
    )
}

fn unpack(level: &CompiledLevel, words: &[u64]) -> State {
    let mut state = level.instance.start.clone();
    level
        .layout()
        .unpack_words(&level.instance, words, &mut state);
    state
}
