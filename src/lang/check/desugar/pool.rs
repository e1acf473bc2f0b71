//! `spare` pieces, and `spawn`.
//!
//! A spare piece is an ordinary one that starts off the grid. While a piece of a pool is off the
//! grid its fields hold their lowest values, so that states do not differ in what cannot be seen.

use super::build::{Build, each};
use crate::diagnostic::{Code, quoted};
use crate::lang::check::resolve::scope::{Meaning, Phase, Role, SPARE};
use crate::lang::check::{Checked, Checker, Reported};
use crate::lang::syntax::tree::{self, Declaration, Item, Name, Sort};
use crate::model::rules::*;

/// A kind that has `spare` pieces.
#[derive(Clone, Copy)]
pub struct Pool {
    kind: usize,
    /// The action that gives the fields of a new piece their first values.
    birth: usize,
}

impl Checker<'_> {
    pub fn declare_pools(&mut self, items: &[Item]) {
        let pieces = items.iter().filter_map(|item| match &item.declaration {
            Declaration::Piece(piece) => Some(piece),
            _ => None,
        });
        for (kind, _) in pieces
            .enumerate()
            .filter(|(_, piece)| piece.spare.is_some())
        {
            let (birth, parameters) = (self.rules.actions.len(), vec![self.temporary()]);
            let body = Vec::new();
            self.rules.actions.push(Routine { parameters, body });
            self.rules.kinds[kind].removable = true;
            self.pools.push(Pool { kind, birth });
        }
    }

    /// Checks `spare`.
    pub fn spares(&mut self, id: usize, piece: &tree::Piece) -> Checked<()> {
        let Some(count) = &piece.spare else {
            return Ok(());
        };
        let mut symbols = self.rules.spellings.iter().filter_map(|spelling| {
            let (_, known_as) = spelling.piece.filter(|(kind, _)| *kind == id)?;
            Some((known_as, spelling.first == spelling.last))
        });
        let first = symbols.clone().next().map_or(NONE, |(symbol, _)| symbol);
        let have_one_symbol =
            piece.position.is_none() && symbols.all(|symbol| symbol == (first, true));
        let (complaint, help) = if !piece.many {
            (
                "a `piece` is always exactly one",
                "declare it with `pieces`",
            )
        } else if piece.joined || self.may_have_body(Some(id)) {
            (
                "a spare piece has one cell",
                "leave out `joined`, `chain` and `grows`",
            )
        } else if !(piece.alike || have_one_symbol) {
            (
                "the pieces of a pool have one symbol",
                "keep what they differ in as a field, as in `var value[block]: 1..9`",
            )
        } else {
            let check = |checker: &mut Self| checker.value(count, Type::Int);
            let count = self.within(Phase::Level, SPARE, check)?;
            self.rules.kinds[id].spares = Some((count, first));
            return Ok(());
        };
        self.error(
            Code::Misplaced,
            complaint.into(),
            count.span,
            "not allowed here",
            help,
        )
    }

    /// Whether a piece of this kind, or of any kind, may be a spare one.
    pub fn may_be_spare(&self, kind: Option<usize>) -> bool {
        self.pools
            .iter()
            .any(|pool| kind.is_none_or(|kind| kind == pool.kind))
    }

    /// `spawn kind at cell`, perhaps after `let called =`.
    pub fn spawn(
        &mut self,
        name: &Name,
        cell: &tree::Expr,
        called: Option<&Name>,
        build: Build,
    ) -> Checked<Vec<Effect>> {
        let (cell, meaning) = (
            self.value(cell, Type::Cell),
            self.global(&name.text, name.span),
        );
        let of = match meaning {
            Some(Ok(Meaning::Kind(kind))) => Ok(Type::Piece(Some(kind))),
            _ => Err(Reported),
        };
        let new = match called {
            Some(called) => self.let_name(called, of, Role::Mutable),
            None => self.temporary(),
        };
        let Some(Meaning::Kind(kind)) = meaning.transpose()? else {
            let kinds = self.names.with_sort(|sort| sort == Sort::Pieces);
            let help = "declare it, as in `pieces egg spare 3`";
            return self.unknown_among("kind of pieces", &name.text, name.span, &kinds, help);
        };
        let Some(&pool) = self.pools.iter().find(|pool| pool.kind == kind) else {
            let message = format!("{} has no spare pieces", quoted(&name.text));
            let help = format!(
                "say how many more there can be, as in `pieces {} … spare 3`",
                name.text
            );
            return self.error(Code::Incomplete, message, name.span, "needed here", &help);
        };
        let (at, candidate) = (self.temporary(), self.temporary());
        let room = if self.rules.kinds[kind].solid {
            Unary::Free
        } else {
            Unary::Open
        };
        let has_room = self.is_clear(build.local(at), room)?;
        let roster = each(candidate, build.set(SetOp::Roster(kind)), None);
        let unused = build.fold(
            Fold::First,
            roster,
            build.not(build.is_present(build.local(candidate))),
        );
        let failure = Effect::Fail {
            message: format!("there is no spare {} left", quoted(&name.text)),
            help: format!(
                "raise its `spare`, or make the limit a rule: `require {}.size < …`",
                name.text
            ),
        };
        let birth = Call {
            callee: pool.birth,
            arguments: vec![build.local(new)],
        };
        Ok(vec![
            Effect::Let(at, cell?),
            Effect::Require(has_room),
            Effect::Let(new, unused),
            build.when(
                build.not(build.is_some(build.local(new))),
                build.block([failure]),
            ),
            Effect::Place(build.local(new), build.local(at)),
            Effect::Perform(birth),
        ])
    }

    /// Once every variable is known, adds what sets and clears the fields of each pool.
    pub fn complete_pools(&mut self) {
        for pool in self.pools.clone() {
            let build = Build(self.rules.kinds[pool.kind].span);
            let born = self.rules.actions[pool.birth].parameters[0];
            let mut clearing = Vec::new();
            for (id, (_, variable)) in self.variables.iter_mut().enumerate() {
                let Some(field) = variable.as_mut().filter(|field| is_field(field, pool.kind))
                else {
                    continue;
                };
                let (piece, lowest) = (field.axes[0].0, lowest_value(field, build));
                let place = Place {
                    variable: id,
                    indices: vec![build.local(piece)],
                };
                let is_present = || build.is_present(build.local(piece));
                let first = field.initial.clone().filter(|_| !field.is_set);
                self.rules.actions[pool.birth].body.extend(build.block([
                    Effect::Let(piece, build.local(born)),
                    Effect::Update(place.clone(), first.clone().unwrap_or(lowest.clone())),
                ]));
                if let Some(first) = first {
                    let is_of_pool =
                        build.member(build.local(piece), build.set(SetOp::Roster(pool.kind)));
                    let is_spare = build.and(is_of_pool, build.not(is_present()));
                    field.initial = Some(build.cases(vec![(is_spare, lowest.clone())], first));
                }
                let roster = build.set(SetOp::Roster(pool.kind));
                let absent = each(piece, roster, Some(build.not(is_present())));
                clearing.push(Effect::For(
                    absent,
                    build.block([Effect::Update(place, lowest)]),
                ));
            }
            if !clearing.is_empty() {
                self.rules.start.push(build.block(clearing.clone()));
                self.rules.after.push(build.block(clearing));
            }
        }
    }
}

/// Whether a variable has one element for each piece of a kind.
fn is_field(variable: &Variable, kind: usize) -> bool {
    fn has_all(set: &Set, kind: usize) -> bool {
        match &set.op {
            SetOp::Pieces(listed) => listed.is_none_or(|listed| listed == kind),
            SetOp::Join(parts) => parts.iter().any(|part| has_all(part, kind)),
            _ => false,
        }
    }
    matches!(&variable.axes[..], [(_, set, _)] if has_all(set, kind))
}

/// The value that a variable has if it is given none.
pub fn lowest_value(variable: &Variable, build: Build) -> Expr {
    match (variable.of, &variable.domain.op) {
        (Type::Cell | Type::Piece(_), _) => build.literal(NONE),
        (_, SetOp::Range(low, _)) => low.clone(),
        _ => build.nth(variable.domain.clone(), build.literal(0)),
    }
}
