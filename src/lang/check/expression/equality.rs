//! `==` and `!=` between a list or set variable and any set. The variable says whether order counts;
//! of two other sets, nothing does.

use crate::diagnostic::Span;
use crate::lang::check::desugar::build::{Build, each};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;

impl Checker<'_> {
    /// Whether two sides have the same members, if one of them is a list or set variable.
    pub fn collections_equal(
        &mut self,
        left: &tree::Expr,
        right: &tree::Expr,
        span: Span,
    ) -> Option<Checked<Expr>> {
        self.lists_equal(left, right, span)
            .or_else(|| self.sets_equal(left, right, span))
    }

    fn sets_equal(
        &mut self,
        left: &tree::Expr,
        right: &tree::Expr,
        span: Span,
    ) -> Option<Checked<Expr>> {
        let (variable, other) = match self.is_set_variable(left) {
            true => (left, right),
            false => self.is_set_variable(right).then_some((right, left))?,
        };
        Some(self.set(variable).and_then(|(variable, of)| {
            let (other, build) = (self.set_of(other, of)?, Build(span));
            let mut within = |part: &Set, whole: &Set| {
                let member = self.temporary();
                let is_in = build.member(build.local(member), whole.clone());
                build.fold(Fold::All, each(member, part.clone(), None), is_in)
            };
            Ok(build.and(within(&variable, &other), within(&other, &variable)))
        }))
    }

    fn is_set_variable(&self, written: &tree::Expr) -> bool {
        let tree::ExprKind::Name(name) = &written.kind else {
            return false;
        };
        let declares_it = |item: &tree::Item| {
            matches!(&item.declaration, tree::Declaration::Variable(variable)
                if variable.is_set && variable.capacity.is_none() && variable.name.text == *name)
        };
        self.sort_of(name) == Some(tree::Sort::Var)
            && self
                .variables
                .iter()
                .filter_map(|(item, _)| *item)
                .any(declares_it)
    }

    fn lists_equal(
        &mut self,
        left: &tree::Expr,
        right: &tree::Expr,
        span: Span,
    ) -> Option<Checked<Expr>> {
        let (list, other) = match self.written_list(left) {
            Some(_) => (left, right),
            None => self.written_list(right).map(|_| (right, left))?,
        };
        Some(self.set(list).and_then(|(list, of)| {
            let (other, build) = (self.set_of(other, of)?, Build(span));
            let [a, b] = [(); 2].map(|()| self.temporary_list());
            let listed = build.block([Effect::LetList(a, list), Effect::LetList(b, other)]);
            Ok(build.after(listed, self.same_members([a, b], of, build)))
        }))
    }

    /// Whether two local lists have the same members in the same order.
    pub fn same_members(&mut self, [a, b]: [usize; 2], of: Type, build: Build) -> Expr {
        self.shows_order(of);
        let index = self.temporary();
        let size = |list| build.size(build.list(list));
        let nth = |list| build.nth(build.list(list), build.local(index));
        let indices = each(index, build.below(size(a)), None);
        build.and(
            build.equal(size(a), size(b)),
            build.fold(Fold::All, indices, build.equal(nth(a), nth(b))),
        )
    }
}
