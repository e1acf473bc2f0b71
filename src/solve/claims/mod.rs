//! Tests what an author has claimed with `bound` and `prefer`. A false claim could prove a falsehood.

mod exact;

pub(crate) use exact::check_exactly;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::{Advice, Binary, Bound, Bounded, Expr, Number, Value};
use crate::reference::{Instance, Machine, Replay, State};

/// All that is claimed of one subject, as one expression.
pub(super) fn tightest(advice: &Advice, subject: Bounded) -> Option<Expr> {
    let function = if subject == Bounded::Value {
        Binary::Min
    } else {
        Binary::Max
    };
    let bounds = advice
        .bounds
        .iter()
        .filter(|bound| bound.subject == subject);
    bounds
        .map(|bound| bound.limit.clone())
        .reduce(|a, b| a.with(function, b))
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
