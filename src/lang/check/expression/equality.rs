//! `==` and `!=` between a list variable and another list. Sets in general have no such test, since
//! their order may mean nothing.

use crate::diagnostic::Span;
use crate::lang::check::desugar::build::{Build, each};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;

impl Checker<'_> {
    /// Whether two sides have the same members in the same order, if one of them is a list variable.
    pub fn lists_equal(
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
