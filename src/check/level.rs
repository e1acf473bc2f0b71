//! Levels written in the puzzle file, and their `expect` clauses.

use super::scope::{Meaning, Phase};
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use crate::rules::*;
use crate::syntax::tree::{self, Sort};

impl Checker<'_> {
    pub(super) fn setting(
        &mut self,
        written: &tree::Expr,
        of: Type,
        is_list: bool,
    ) -> Checked<Term> {
        self.within(
            Phase::Literal,
            "a level's `with`",
            |checker| match is_list {
                true => Ok(Term::Set(checker.set_of(written, of)?, of)),
                false => Ok(Term::Value(checker.value(written, of)?, of)),
            },
        )
    }

    pub(super) fn level(&mut self, level: &tree::Level, head: Span) -> Checked<WrittenLevel> {
        let span = level.name.as_ref().map_or(head, |name| head.to(name.span));
        self.distinct(level.settings.iter().map(|(name, _)| name));
        let settings = every(level.settings.iter().map(|(name, value)| {
            let Some(Meaning::Constant(id)) = self.global(&name.text, name.span).transpose()?
            else {
                let known = self.names_where(Sort::is_given);
                return self.unknown_among(
                    "parameter",
                    &name.text,
                    name.span,
                    &known,
                    "`with` sets a `param`, or a name that `input` reads",
                );
            };
            Ok((
                id,
                self.setting(
                    value,
                    self.rules.constants[id].of,
                    self.rules.constants[id].is_list,
                )?,
            ))
        }));
        let claims = every(
            level
                .claims
                .iter()
                .map(|(claim, span)| Ok((self.claim(claim)?, *span))),
        );
        if let Some(blank) = level
            .name
            .as_ref()
            .filter(|name| name.text.trim().is_empty())
        {
            let error = Diagnostic::new(Code::BadLiteral, "a level's name cannot be blank")
                .label(blank.span, "written here");
            self.report(error.help("give it a name, or leave this out"));
        }
        let name = level.name.as_ref().map(|name| name.text.clone());
        if let Some(first) = name
            .clone()
            .and_then(|name| self.level_names.insert(name, span))
        {
            self.duplicate("a level with this name", span, first);
        }

        let needs_text = self.rules.has_grid() && self.rules.grid.size.is_empty();
        let problem = match level.text {
            None if needs_text => Some((
                "this level has no grid",
                "draw it between `\"\"\"` marks, or declare `grid 8 by 8`",
            )),
            Some(_) if !self.rules.has_grid() && !level.through_input => Some((
                "this level has a grid, and the puzzle has no tiles",
                "declare the tiles, or write `input` before the text",
            )),
            _ => None,
        };
        let is_sound = || {
            self.doubtful.is_empty()
                && self
                    .diagnostics
                    .iter()
                    .take(limits::ERRORS)
                    .all(|report| !report.is_error() || report.code == Code::Incomplete)
        };
        if let Some((message, help)) = problem.filter(|_| is_sound()) {
            self.report(
                Diagnostic::new(Code::Incomplete, message)
                    .label(span, "in this level")
                    .help(help),
            );
        }
        Ok(WrittenLevel {
            name,
            span,
            extent: self.context.extent,
            settings: settings?,
            text: level.text,
            through_input: level.through_input,
            claims: claims?,
        })
    }

    fn claim(&mut self, claim: &tree::Claim) -> Checked<Claim> {
        Ok(match claim {
            tree::Claim::Solvable => Claim::Solvable,
            tree::Claim::Unsolvable => Claim::Unsolvable,
            tree::Claim::Unique => Claim::Unique,
            tree::Claim::NoDeadEnds => Claim::NoDeadEnds,
            tree::Claim::Wins(moves) => Claim::Wins(moves.text.clone(), moves.span),
            tree::Claim::Fails(moves) => Claim::Fails(moves.text.clone(), moves.span),
            tree::Claim::Prints(text) => Claim::Prints(text.text.clone()),
            tree::Claim::Needs(name) => {
                if let Some(&(id, entry)) = self.move_names.get(name.text.as_str()) {
                    self.index.mentions.push((name.span, entry));
                    return Ok(Claim::NeedsMove(id));
                }
                let Some(Meaning::Tile(id)) = self.global(&name.text, name.span).transpose()?
                else {
                    let mut known: Vec<String> = self
                        .move_names
                        .keys()
                        .map(|name| (*name).to_owned())
                        .collect();
                    known.sort();
                    known.extend(self.names_where(|sort| sort == Sort::Tile));
                    return self.unknown_among(
                        "move or tile",
                        &name.text,
                        name.span,
                        &known,
                        "`needs` takes the name of a move or a tile",
                    );
                };
                Claim::NeedsTile(id)
            }
            tree::Claim::Total(name, amount) => {
                let number = match amount.kind {
                    tree::ExprKind::Integer(value) => Number::new(value, false),
                    tree::ExprKind::Decimal(value) => Number::new(value, true),
                    _ => return Err(Reported),
                };
                match (
                    self.global(&name.text, name.span).transpose()?,
                    name.text.as_str(),
                ) {
                    (Some(Meaning::Counter(id)), _) => Claim::Total(id, number),
                    (_, "moves") => Claim::Total(MOVES, number),
                    (_, "cost") => Claim::Total(COST, number),
                    (_, "value") => Claim::Optimum(number),
                    _ => {
                        let counters = self
                            .rules
                            .counters
                            .iter()
                            .map(|counter| counter.name.clone());
                        let known: Vec<String> = counters.chain(["value".into()]).collect();
                        return self.unknown_among(
                            "total",
                            &name.text,
                            name.span,
                            &known,
                            "expect `cost`, `moves`, `value` or a counter",
                        );
                    }
                }
            }
        })
    }
}
