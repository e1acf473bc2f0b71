//! `sort x in set: key`, spelled out as counting: a member's place is the number that come before it.

use super::build::{Build, each};
use crate::diagnostic::{Code, Span};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;

impl Checker<'_> {
    pub fn sorting(
        &mut self,
        written: &tree::Binders,
        key: &tree::Expr,
        span: Span,
    ) -> Checked<Term> {
        if let Some((second, _)) = written.bound.get(1) {
            let message = "`sort` orders one set".into();
            let help = "list the values first, as in `sort v in [a + b for a in s, b in t]: v`";
            return self.error(
                Code::WrongArguments,
                message,
                second.span,
                "a second name",
                help,
            );
        }
        // Members with equal keys stay in the order of their set.
        let binders = self.binders(written, true);
        self.expect_use_in_fold(Fold::All, written, key);
        let (key, key_type) = self.single(key)?;
        if !matches!(
            key_type,
            Type::Int | Type::Decimal | Type::Symbol | Type::Enum(_)
        ) {
            let help = "sort by a number, a symbol or a member of an enum; reading order is `c.y * width + c.x`";
            return self.wrong_type(
                "a key that has an order",
                &self.describe(key_type),
                key.span,
                help,
            );
        }
        let ((binders, of), build) = (binders?, Build(span));
        let member = binders.bound[0].0;
        let [members, keys, places] = [(); 3].map(|()| self.temporary_list());
        let [one, other, place] = [(); 3].map(|()| self.temporary());
        let through = |local| each(local, build.below(build.size(build.list(members))), None);
        let nth = |list, local| build.nth(build.list(list), build.local(local));
        let less = |a, b| build.binary(Binary::Less, a, b);

        let is_tied = build.equal(nth(keys, other), nth(keys, one));
        let is_earlier = build.and(is_tied, less(build.local(other), build.local(one)));
        let comes_before = build.or(less(nth(keys, other), nth(keys, one)), is_earlier);
        let counted = build.block([
            Effect::LetList(members, build.map(binders, build.local(member))),
            Effect::LetList(
                keys,
                build.map(each(member, build.list(members), None), key),
            ),
            Effect::LetList(
                places,
                build.map(
                    through(one),
                    build.fold(Fold::Count, through(other), comes_before),
                ),
            ),
        ]);
        let is_here = build.equal(nth(places, one), build.local(place));
        let number = build
            .fold(Fold::First, through(one), is_here)
            .apply(Unary::Found);
        let sorted = build.map(through(place), build.nth(build.list(members), number));
        Ok(Term::Set(
            build.set(SetOp::After(counted, Box::new(sorted))),
            of,
        ))
    }
}
