//! Levels written in the puzzle file, and their `expect` clauses.

use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::resolve::scope::{Meaning, Phase};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree::{self, Sort};
use crate::limits;
use crate::model::rules::*;

impl Checker<'_> {
    pub fn setting(&mut self, written: &tree::Expr, of: Type, is_list: bool) -> Checked<Term> {
        self.within(
            Phase::Literal,
            "a level's `with`",
            |checker| match is_list {
                true => Ok(Term::Set(checker.set_of(written, of)?, of)),
                false => Ok(Term::Value(checker.value(written, of)?, of)),
            },
        )
    }

    fn settings(&mut self, written: &[(tree::Name, tree::Expr)]) -> Checked<Vec<(usize, Term)>> {
        self.distinct(written.iter().map(|(name, _)| name));
        every(written.iter().map(|(name, value)| {
            let Some(Meaning::Constant(id)) = self.global(&name.text, name.span).transpose()?
            else {
                let known = self.names.with_sort(Sort::is_given);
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
        }))
    }

    /// Refuses a claim under a parameter that would make another level of the same text.
    pub fn refuse_claims_on_other_levels(&mut self) {
        let (rules, mut reading) = (&self.rules, self.usage.input_constants.clone());
        let mut walk = Walk::of_exprs(rules, &rules.grid.size);
        rules
            .constants
            .iter()
            .flat_map(|constant| &constant.default)
            .for_each(|default| walk.term(default));
        reading.extend(walk.filter_map(|node| match node {
            Node::Expr(Expr {
                op: Op::Constant(id),
                ..
            })
            | Node::Set(Set {
                op: SetOp::Constant(id),
                ..
            }) => Some(*id),
            _ => None,
        }));
        for (claim, span) in rules.levels.iter().flat_map(|level| &level.claims) {
            let Claim::With(_, settings) = claim else {
                continue;
            };
            for (id, _) in settings.iter().filter(|(id, _)| reading.contains(id)) {
                let name = quoted(&rules.constants[*id].name);
                self.diagnostics.push(
                    Diagnostic::new(Code::Misplaced, format!("a claim cannot change {name}"))
                        .label(
                            *span,
                            "the grid's size, `input` or another parameter depends on it",
                        )
                        .help("write the level again, with this `with` after its name"),
                );
            }
        }
    }

    pub fn level(&mut self, level: &tree::Level, head: Span) -> Checked<WrittenLevel> {
        let span = level.name.as_ref().map_or(head, |name| head.to(name.span));
        let settings = self.settings(&level.settings);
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
            .and_then(|name| self.names.levels.insert(name, span))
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
            self.names.doubtful.is_empty()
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

    fn claimed_condition(&mut self, written: &tree::Expr) -> Checked<Expr> {
        let check = |checker: &mut Self| checker.apart(|checker| checker.condition(written)).0;
        self.within(Phase::State, "an `expect`", check)
    }

    /// The move of this name, if there is one.
    fn move_named(&mut self, name: &str, span: Span) -> Option<usize> {
        let &(id, entry) = self.names.moves.get(name)?;
        self.names.index.mentions.push((span, entry));
        Some(id)
    }

    fn all_move_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .names
            .moves
            .keys()
            .map(|&name| name.to_owned())
            .collect();
        names.sort();
        names
    }

    fn counted_move(&mut self, name: &tree::Name) -> Checked<usize> {
        if let Some(id) = self.move_named(&name.text, name.span) {
            return Ok(id);
        }
        let help = "`unique` takes the names of the moves that count, joined by `and`";
        self.unknown_among("move", &name.text, name.span, &self.all_move_names(), help)
    }

    /// What follows `needs`.
    fn needed(&mut self, what: &tree::Expr) -> Checked<Claim> {
        let tree::ExprKind::Name(name) = &what.kind else {
            return self.claimed_condition(what).map(Claim::NeedsState);
        };
        if let Some(id) = self.move_named(name, what.span) {
            return Ok(Claim::NeedsMove(id));
        }
        let is_mechanic = |sort: Sort| matches!(sort, Sort::Tile | Sort::Event) || sort.is_piece();
        let mechanics = self.names.with_sort(is_mechanic);
        if !self.names.has(name) {
            let known = [
                self.all_move_names(),
                mechanics,
                self.names.with_sort(|sort| sort == Sort::Flag),
            ]
            .concat();
            let help = "`needs` takes the name of a move, a tile, a piece or an event, or else a condition";
            return self.unknown_among("move, tile or piece", name, what.span, &known, help);
        }
        let meaning = mechanics
            .contains(name)
            .then(|| self.global(name, what.span));
        match meaning.flatten().transpose()? {
            Some(Meaning::Tile(id)) if !self.is_constant_tile(id) => {
                let message = "`needs` cannot follow a tile that changes".into();
                let help = format!("write a condition, as in `needs player on {name}`");
                self.error(
                    Code::Misplaced,
                    message,
                    what.span,
                    "its cells change in play",
                    &help,
                )
            }
            Some(Meaning::Tile(id)) => Ok(Claim::NeedsTile(id)),
            Some(Meaning::Kind(id)) => Ok(Claim::NeedsKind(id)),
            Some(Meaning::Counter(id)) => Ok(Claim::NeedsEvent(id)),
            _ => self.claimed_condition(what).map(Claim::NeedsState),
        }
    }

    pub fn claim(&mut self, claim: &tree::Claim) -> Checked<Claim> {
        Ok(match claim {
            tree::Claim::With(claim, settings) => {
                let (claim, settings) = (self.claim(claim), self.settings(settings));
                Claim::With(Box::new(claim?), settings?)
            }
            tree::Claim::Solvable => Claim::Solvable,
            tree::Claim::Unsolvable => Claim::Unsolvable,
            tree::Claim::Unique(names) if names.is_empty() => Claim::Unique,
            tree::Claim::Unique(names) => {
                Claim::UniqueIn(every(names.iter().map(|name| self.counted_move(name)))?)
            }
            tree::Claim::NoDeadEnds => Claim::NoDeadEnds,
            tree::Claim::Wins(moves) => Claim::Wins(moves.text.clone(), moves.span),
            tree::Claim::Fails(moves) => Claim::Fails(moves.text.clone(), moves.span),
            tree::Claim::Prints(text) => Claim::Prints(text.text.clone()),
            tree::Claim::Needs(what) => self.needed(what)?,
            tree::Claim::HoldsAfter(moves, condition) => {
                let condition = Aftermath::Condition(self.claimed_condition(condition)?);
                Claim::After(moves.text.clone(), moves.span, condition)
            }
            tree::Claim::BoardAfter(_, board) if !self.rules.has_grid() => {
                let error =
                    Diagnostic::new(Code::Misplaced, "this puzzle has no tiles, and so no board")
                        .label(board.span, "this is a board")
                        .help("write a condition in its place, as in `after \"up up\": n == 2`");
                return Err(self.report(error));
            }
            tree::Claim::BoardAfter(moves, board) => {
                let board = Aftermath::Board(board.text.clone());
                Claim::After(moves.text.clone(), moves.span, board)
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
