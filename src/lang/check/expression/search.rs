//! `reach` and `steps`.

use crate::diagnostic::Span;
use crate::lang::check::desugar::build::{Build, each};
use crate::lang::check::resolve::scope::{Phase, Role};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;

impl Checker<'_> {
    pub fn search(&mut self, written: &tree::Search, span: Span) -> Checked<Term> {
        let search = self.scoped(|checker| checker.repeatable_search(written, span))?;
        let Some(targets) = &written.targets else {
            let of = search.of;
            let op = SetOp::Reach(Box::new(search));
            return Ok(Term::Set(Set { op, span }, of));
        };
        let targets = self.term(targets).and_then(|term| {
            let (set, from) = self.as_set(term, targets.span)?;
            self.places_or_members(set, from, search.of)
        });
        let otherwise = written.otherwise.as_ref();
        let otherwise = otherwise.map(|value| self.value(value, Type::Int));
        let steps = Steps {
            search,
            targets: targets?,
            otherwise: otherwise.transpose()?,
        };
        Ok(Term::Value(Op::Steps(Box::new(steps)).at(span), Type::Int))
    }

    /// A search, with the locals that decide its result if nothing else in play does.
    fn repeatable_search(&mut self, written: &tree::Search, span: Span) -> Checked<Search> {
        let (outer, first_read) = (self.locals.clone(), self.usage.local_reads.len());
        let before = std::mem::take(&mut self.context.reached);
        let (search, needs) = self.apart(|checker| checker.plain_search(written, span));
        let is_fixed = self.context.reached < Phase::State && !needs.lists_pieces;
        self.context.reached = self.context.reached.max(before);
        self.needs.absorb(&needs);
        let reads = &self.usage.local_reads[first_read..];
        let inputs = outer
            .iter()
            .filter(|local| reads.contains(&(local.id, local.role)))
            .map(|local| matches!(local.role, Role::Fixed | Role::Mutable).then_some(local.id));
        Ok(Search {
            inputs: inputs.collect::<Option<_>>().filter(|_| is_fixed),
            ..search?
        })
    }

    fn plain_search(&mut self, written: &tree::Search, span: Span) -> Checked<Search> {
        let build = Build(span);
        let starts = self.term(&written.starts)?;
        let (starts, from) = self.as_set(starts, written.starts.span)?;
        let of = match (from, &written.next) {
            (Type::Cell | Type::Piece(_), None) | (Type::Nothing, _) => Type::Cell,
            (Type::Piece(_), Some(_)) => Type::Piece(None),
            (_, Some(_)) => from,
            (_, None) => {
                let help = "to search other things than cells, say what is next to each, as in `reach n from 1 by [n + 1, n * 2] where n < 99`";
                let found = self.describe(from);
                return self.wrong_type("a cell", &found, written.starts.span, help);
            }
        };
        let starts = self.places_in_turn(written, starts, from, of)?;
        let local = self.bind(written.name.as_ref(), Ok(of), Role::Fixed);
        let next = written.next.as_ref().map(|next| {
            let term = self.term(next)?;
            let (set, from) = self.as_set(term, next.span)?;
            if let (Type::Cell, Type::Piece(_)) = (from, of) {
                let help = "to search cells, start from `p.cell` and not from the piece `p`";
                return self.wrong_type("pieces", "cells", next.span, help);
            }
            self.places_in_turn(written, set, from, of)
        });
        let filter = written.filter.as_ref().map(|test| self.condition(test));
        let (next, filter) = (next.transpose()?, filter.transpose()?);
        let (next, filter) = match next {
            Some(next) => (next, filter),
            None => {
                let open = self.is_clear(build.local(local), Unary::Open)?;
                let filter = filter.into_iter().fold(open, |a, b| build.and(a, b));
                let next = build.set(SetOp::Neighbours(build.local(local)));
                (next, Some(filter))
            }
        };
        Ok(Search {
            local,
            of,
            starts,
            next,
            filter,
            inputs: None,
        })
    }

    /// A set as it is, or a value as a set of one.
    fn as_set(&mut self, term: Term, span: Span) -> Checked<(Set, Type)> {
        match term {
            Term::Set(set, of) => Ok((set, of)),
            Term::Value(value, of) => Ok((Build(span).one(value), of)),
            Term::Text(_) => self.mismatch(&term, span, "a value or a set"),
        }
    }

    /// The same as `places_or_members`, for what a search finds one after another. The cells of a
    /// `reach` come in the order of the pieces that they stand for; `steps` gives only a distance.
    fn places_in_turn(
        &mut self,
        search: &tree::Search,
        set: Set,
        from: Type,
        to: Type,
    ) -> Checked<Set> {
        if search.targets.is_none() && to == Type::Cell && !matches!(set.op, SetOp::One(_)) {
            self.shows_order(from);
        }
        self.places_or_members(set, from, to)
    }

    /// `set` as a set of `to`, in which pieces stand for their cells if need be.
    fn places_or_members(&mut self, set: Set, from: Type, to: Type) -> Checked<Set> {
        if !matches!((from, to), (Type::Piece(_), Type::Cell)) {
            return self.fit_set(set, from, to);
        }
        let (build, piece) = (Build(set.span), self.temporary());
        self.converts(from, to, set.span)?;
        Ok(build.map(each(piece, set, None), build.position(build.local(piece))))
    }
}
