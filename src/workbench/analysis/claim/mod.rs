//! Decides the `expect` clauses of a level.

mod expected_board;
mod graph;
mod moves;

use super::Explored;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::rules::{Claim, Number, Term, Verdict};
use crate::present::report::{self, level_title, solution_text};
use crate::reference::{Instance, Machine, Replay};
use crate::search::Stop;
use crate::solve::{Options, Outcome, Quality, Session};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What became of one claim.
pub(crate) enum Ruling {
    Holds,
    Fails(Diagnostic),
    /// A limit was reached first.
    Undecided(Option<Stop>),
}

/// The rulings on a level's claims, and the moves that were seen to apply on the way.
pub(crate) struct Examination {
    pub rulings: Vec<Ruling>,
    pub applied: BTreeSet<usize>,
}

/// Decides each claim, solving and exploring only if one needs it. An error is one in the rules.
pub(crate) fn examine(
    session: &Session,
    instance: &Arc<Instance>,
    claims: &[(Claim, Span)],
) -> Result<Examination, Diagnostic> {
    let needs_graph = |claim: &Claim| {
        matches!(
            claim,
            Claim::Unique
                | Claim::UniqueIn(_)
                | Claim::NoDeadEnds
                | Claim::NeedsMove(_)
                | Claim::NeedsTile(_)
                | Claim::NeedsKind(_)
                | Claim::NeedsEvent(_)
                | Claim::NeedsState(_)
        )
    };
    let needs_answer = |claim: &Claim| match claim {
        Claim::Wins(..) | Claim::Fails(..) => instance.rules.maximize.is_some(),
        Claim::After(..) | Claim::With(..) => false,
        other => !needs_graph(other),
    };
    let outcome = claims
        .iter()
        .any(|(claim, _)| needs_answer(claim))
        .then(|| {
            let mut answered = claims
                .iter()
                .map(|(claim, _)| claim)
                .filter(|claim| needs_answer(claim));
            match answered.all(|claim| matches!(claim, Claim::Solvable)) {
                true => find_any(session, instance),
                false => super::solve_with_ties(session, instance),
            }
        })
        .transpose()?;
    let mut structural = claims
        .iter()
        .map(|(claim, _)| claim)
        .filter(|claim| needs_graph(claim))
        .peekable();
    let explored = match structural.peek() {
        None => None,
        Some(_) => Some(
            match structural.all(|claim| matches!(claim, Claim::Unique | Claim::UniqueIn(_))) {
                true => Explored::for_best(session, instance)?,
                false => Explored::new(session, instance, usize::MAX)?,
            },
        ),
    };
    let rule = |(claim, span): &(Claim, Span)| {
        let case = Case {
            instance,
            span: *span,
        };
        match (claim, &explored, &outcome) {
            (Claim::Wins(text, place), ..) => case.moves(text, *place, true, outcome.as_ref()),
            (Claim::Fails(text, place), ..) => case.moves(text, *place, false, outcome.as_ref()),
            (Claim::After(text, place, aftermath), ..) => case.after(text, *place, aftermath),
            (Claim::With(claim, settings), ..) => case.with(session, claim, settings),
            (_, Some(explored), _) if needs_graph(claim) => case.structure(claim, explored),
            (_, _, Some(outcome)) => case.answer(claim, outcome),
            _ => Ok(Ruling::Undecided(None)),
        }
    };
    let rulings = claims.iter().map(rule).collect::<Result<_, _>>()?;
    let solution = outcome
        .iter()
        .flat_map(|outcome| &outcome.solution)
        .flat_map(|solution| &solution.actions);
    Ok(Examination {
        rulings,
        applied: solution
            .map(|&action| instance.actions[action].rule)
            .collect(),
    })
}

/// Looks for any solution, since that is all that `solvable` asks for.
fn find_any(session: &Session, instance: &Arc<Instance>) -> Result<Outcome, Diagnostic> {
    let options = Options {
        quality: Quality::Any,
        ..session.options.clone()
    };
    apart(session, options, instance).solve(instance)
}

/// A session that shares nothing with `session` but its gauge.
fn apart(session: &Session, options: Options, instance: &Instance) -> Session {
    let mut other = Session::new(options, &instance.rules, []);
    other.gauge = session.gauge;
    other
}

/// One claim about one level.
struct Case<'a> {
    instance: &'a Instance,
    span: Span,
}

impl Case<'_> {
    fn failure(&self, finding: &str, label: impl Into<String>) -> Diagnostic {
        Diagnostic::new(
            Code::ExpectationFailed,
            format!("{}: {finding}", level_title(&self.instance.level.name)),
        )
        .label(self.span, label)
        .help("mend the level or the rules, or else change what is expected")
    }

    fn showing(&self, failure: Diagnostic, what: &str, solution: &Replay) -> Diagnostic {
        let rules = &self.instance.rules;
        let failure = failure.note(format!("{what} has {}", solution_text(rules, solution)));
        let has_hooks = rules.hooks().next().is_some();
        match has_hooks.then(|| self.instance.caught_requirement(&solution.actions)).flatten() {
            Some((number, span)) => failure
                .label(span, format!("this fails in move {number}, but inside a `try`, so the move goes on"))
                .help("if that should forbid the whole move, set a `flag lost` there and add `never lost`; or else change what is expected"),
            None => failure,
        }
    }

    fn unsolvable(&self) -> Ruling {
        Ruling::Fails(
            self.failure("there is no solution", "this needs one")
                .help("`daedal solve --why` says what is in the way"),
        )
    }

    /// A claim about the same level under other parameters.
    fn with(
        &self,
        session: &Session,
        claim: &Claim,
        settings: &[(usize, Term)],
    ) -> Result<Ruling, Diagnostic> {
        let (mut level, mut machine) = (self.instance.level.clone(), Machine::new(self.instance));
        for (id, term) in settings {
            level.constants[*id] = Some(machine.datum(term)?);
        }
        let claims = [(claim.clone(), self.span)];
        let decide = || {
            let instance = Arc::new(Instance::new(Arc::clone(&self.instance.rules), level)?);
            examine(
                &apart(session, session.options.clone(), &instance),
                &instance,
                &claims,
            )
        };
        let examination =
            decide().map_err(|error| error.label(self.span, "under this claim's parameters"))?;
        Ok((examination.rulings.into_iter().next()).unwrap_or(Ruling::Undecided(None)))
    }

    /// A claim about what `solve` says.
    fn answer(&self, claim: &Claim, outcome: &Outcome) -> Result<Ruling, Diagnostic> {
        let rules = &self.instance.rules;
        let compare = |name: &str, found: Number, wanted: Number| {
            (found != wanted).then(|| {
                self.failure(
                    &format!("expected {name} {wanted}, found {found}"),
                    format!("it is {found}"),
                )
            })
        };
        let failure = match (claim, &outcome.solution) {
            (Claim::Solvable, Some(_)) => None,
            (Claim::Unsolvable, Some(_)) => {
                Some(self.failure("there is a solution", "this does not hold"))
            }
            _ if outcome.verdict == Verdict::Unknown => return Ok(Ruling::Undecided(outcome.stop)),
            (Claim::Unsolvable, None) => None,
            (Claim::Prints(wanted), _) => {
                let printed = report::text(self.instance, outcome)?;
                (printed.trim_end() != wanted.trim_end()).then(|| {
                    let failure = self.failure("something else is printed", "this does not hold");
                    failure.note(format!("what is printed:\n{}", printed.trim_end()))
                })
            }
            (Claim::Total(counter, wanted), Some(solution)) => compare(
                &rules.counters[*counter].name,
                solution.total(rules, *counter),
                *wanted,
            ),
            (Claim::Optimum(wanted), Some(solution)) => {
                compare("value", solution.value(rules), *wanted)
            }
            _ => return Ok(self.unsolvable()),
        };
        Ok(match (failure, &outcome.solution) {
            (None, _) => Ruling::Holds,
            (Some(failure), None) => Ruling::Fails(failure),
            (Some(failure), Some(solution)) => {
                Ruling::Fails(self.showing(failure, "the solution found", solution))
            }
        })
    }
}
