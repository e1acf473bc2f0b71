//! Statements that change a list, be it a variable or a name from `let`.

use super::Purpose;
use crate::diagnostic::{Code, Diagnostic};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{self, ExprKind, StatementKind};
use crate::model::rules::Effect;

impl Checker<'_> {
    /// The effect of `statement`, if it changes a list variable as a whole.
    pub fn stored_list_change(
        &mut self,
        statement: &tree::Statement,
        purpose: Purpose,
    ) -> Option<Checked<Effect>> {
        use StatementKind::{Add, Append, Assign, Drop, Remove};
        let (Assign(target, ..)
        | Add(_, target)
        | Append(_, target)
        | Drop(_, target)
        | Remove(_, Some(target))) = &statement.kind
        else {
            return None;
        };
        let (written, span) = (self.written_list(target)?, statement.span);
        Some(
            self.stored_list(&written, true)
                .and_then(|list| match &statement.kind {
                    _ if purpose != Purpose::Rule => self.changes_nothing(purpose, span),
                    Assign(_, None, value) => self.refill_stored(&list, value),
                    Append(value, _) => self.append_stored(&list, value),
                    Drop(end, _) => Ok(self.drop_stored(&list, *end)),
                    Remove(tree::Expr { kind: ExprKind::Member(other, end), .. }, _)
                if matches!(&*end.text, "first" | "last") && self.written_list(other).is_some_and(|other| other.name == written.name) =>
            {
                let help = format!("write `drop {} from …`; to take out all its equals, name it with `let` first", end.text);
                self.error(Code::NotAssignable, "this would take out every member that is equal".into(), span, "not only the one at the end", &help)
            }
            Remove(value, _) => self.remove_stored(&list, value),
                    other => {
                        let error = Diagnostic::new(
                            Code::NotAssignable,
                            "a list grows by `append`",
                        )
                        .label(span, "changed here")
                        .help("write `append x to s`, which keeps repeats, or `drop last from s`");
                        Err(self.report(match other {
                            Add(..) => error.fix(span.part(0, "add".len()), "append"),
                            _ => error,
                        }))
                    }
                }),
        )
    }

    /// Refuses `append` or `drop` on what is neither a list variable nor a list from `let`.
    pub fn no_list<T>(&mut self, list: &tree::Expr) -> Checked<T> {
        let found = self.term(list).map(|term| self.describe_term(&term))?;
        let help = "declare one, as in `var pile: list of 1..9 at most 5` or `let pile = []`; a set changes by `add` and `remove`";
        self.wrong_type("a list that can change", &found, list.span, help)
    }
}
