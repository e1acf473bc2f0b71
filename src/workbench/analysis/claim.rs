//! Decides the `expect` clauses of a level.

use super::expected_board::first_difference;
use super::{Best, Ending, Explored, Mechanic, Reading};
use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::model::rules::{Aftermath, Claim, Number, Term, Verdict};
use crate::present::draw::Sketch;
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

    /// A claim about the whole graph. A part of the graph can refute some, and prove none.
    fn structure(&self, claim: &Claim, explored: &Explored) -> Result<Ruling, Diagnostic> {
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

    /// An `after`.
    fn after(&self, text: &str, place: Span, aftermath: &Aftermath) -> Result<Ruling, Diagnostic> {
        let instance = self.instance;
        let reading = Reading::new(instance, text)?;
        if let Some(misstep) = reading.misstep(instance, text, inside_quotes(place)) {
            return Ok(Ruling::Fails(misstep));
        }
        let (end, sketch) = (&reading.replay.end, Sketch::new(instance));
        let failure = match aftermath {
            Aftermath::Condition(condition) => {
                let mut machine = Machine::new(instance);
                machine.load(end);
                let is_false = machine.evaluate(condition)? == 0;
                is_false.then(|| {
                    self.failure(
                        "the condition is false after these moves",
                        "this does not hold",
                    )
                })
            }
            Aftermath::Board(expected) => {
                let row =
                    first_difference(&instance.rules, expected, &sketch.board_text(end, |_| None));
                row.map(|row| {
                    self.failure(
                        "these moves lead to another board",
                        format!("row {row} differs"),
                    )
                })
            }
        };
        Ok(failure.map_or(Ruling::Holds, |failure| {
            Ruling::Fails(failure.note(format!("they end at\n{}", sketch.picture(end))))
        }))
    }

    /// A `wins` or a `fails`. Under `maximize` there is an outcome, and only its value wins.
    fn moves(
        &self,
        text: &str,
        place: Span,
        should_win: bool,
        outcome: Option<&Outcome>,
    ) -> Result<Ruling, Diagnostic> {
        let (instance, reading) = (self.instance, Reading::new(self.instance, text)?);
        let (rules, replay) = (&instance.rules, &reading.replay);
        let misstep = reading.misstep(instance, text, inside_quotes(place));
        let ranked = outcome.filter(|_| rules.maximize.is_some() && reading.ending == Ending::Goal);
        let better = ranked
            .and_then(|outcome| outcome.solution.as_ref())
            .filter(|best| best.optimum > replay.optimum);
        Ok(Ruling::Fails(match (reading.ending, misstep, better) {
            // A slip of the pen must not pass for moves that fail.
            (Ending::Unknown, Some(misstep), _) => misstep,
            (_, Some(misstep), _) if should_win => misstep,
            (Ending::Short, ..) if should_win => self
                .failure("these moves do not reach the goal", "this does not hold")
                .note(
                    format!(
                        "they end at\n{}",
                        Sketch::new(instance).picture(&replay.end)
                    )
                    .trim_end(),
                ),
            (_, _, Some(best)) if should_win => {
                let finding = format!("these moves reach only the value {}", replay.value(rules));
                self.showing(
                    self.failure(&finding, "this does not hold"),
                    "the solution found",
                    best,
                )
            }
            (_, _, Some(_)) => return Ok(Ruling::Holds),
            _ if ranked.is_some_and(|outcome| outcome.stop.is_some()) => {
                return Ok(Ruling::Undecided(ranked.and_then(|outcome| outcome.stop)));
            }
            (Ending::Goal | Ending::Overrun, ..) if !should_win => self.showing(
                self.failure("these moves win", "this does not hold"),
                "the win",
                replay,
            ),
            _ => return Ok(Ruling::Holds),
        }))
    }
}

fn inside_quotes(string: Span) -> Span {
    string.part(1, string.range().len().saturating_sub(2))
}
