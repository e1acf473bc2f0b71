//! Tables: their declarations, and looking up their entries.

use crate::diagnostic::{Code, Span};
use crate::lang::check::resolve::scope::{Meaning, Phase, Progress};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree::{self, ExprKind};
use crate::model::rules::*;

/// What a use of a table needs to know of it.
#[derive(Clone, Debug)]
pub struct TableType {
    pub id: usize,
    pub indices: Vec<Type>,
    pub of: Type,
    pub holds_lists: bool,
}

impl Checker<'_> {
    /// Keeps a place for a table, so that its own entries can refer to it.
    pub fn add_table(&mut self, table: &tree::Table) -> usize {
        self.rules.tables.push(Table {
            name: table.name.text.clone(),
            span: table.name.span,
            axes: Vec::new(),
            of: Type::Nothing,
            entries: Entries::Rows(Vec::new(), table.name.span),
        });
        self.rules.tables.len() - 1
    }

    pub fn table(&mut self, id: usize, table: &tree::Table) -> Checked<Meaning> {
        let names = || table.axes.iter().filter_map(|(name, _)| name.as_ref());
        self.distinct(names());
        let axes = table.axes.iter();
        let axes = every(axes.map(|(name, set)| self.axis(name.as_ref(), set)))?;
        let meaning = |of, holds_lists| {
            Meaning::Table(TableType {
                id,
                indices: axes.iter().map(|(.., of)| *of).collect(),
                of,
                holds_lists,
            })
        };
        let declared = table.holds.as_ref();
        let declared = declared.map(|holds| self.type_of(&holds.members));
        let declared = declared.transpose()?;
        let holds_lists = table.holds.as_ref().map(|holds| holds.is_set);
        if let (Some(of), Some(holds_lists)) = (declared, holds_lists) {
            let global = self.names.ids[table.name.text.as_str()];
            self.names.globals[global].progress = Progress::Done(Ok(meaning(of, holds_lists)));
        }
        let mut types = Vec::new();
        let entries = if axes.is_empty() || names().next().is_some() {
            self.formula(&table.value, &mut types)?
        } else {
            self.written_rows(&table.value, axes.len(), &mut types)?
        };
        let of = declared.map_or_else(|| self.entry_type(types, table.value.span), Ok)?;
        let holds_lists = holds_lists.unwrap_or(has_lists(&entries));
        let meaning = meaning(of, holds_lists);
        self.rules.tables[id].entries = self.fit_entries(entries, of, holds_lists)?;
        self.rules.tables[id].axes = axes;
        self.rules.tables[id].of = of;
        self.rules.table_order.push(id);
        Ok(meaning)
    }

    fn formula(&mut self, written: &tree::Expr, types: &mut Types) -> Checked<Draft> {
        let term = self.term(written)?;
        match term {
            Term::Value(_, of) | Term::Set(_, of) => types.push((of, written.span)),
            Term::Text(_) => return self.mismatch(&term, written.span, "a value or a set"),
        }
        Ok(Draft::Entry(term, written.span))
    }

    /// Entries that are written out, in a list inside a list for each of `depth` indices.
    fn written_rows(
        &mut self,
        written: &tree::Expr,
        depth: usize,
        types: &mut Types,
    ) -> Checked<Draft> {
        let is_list = |item: &tree::Expr| matches!(item.kind, ExprKind::List(_));
        match &written.kind {
            _ if depth == 0 => self.formula(written, types),
            ExprKind::List(rows) if depth > 1 || rows.iter().any(is_list) => {
                let rows = rows.iter();
                let rows = every(rows.map(|row| self.written_rows(row, depth - 1, types)))?;
                Ok(Draft::Rows(rows, written.span))
            }
            _ => match self.term(written)? {
                Term::Set(set, of) if depth == 1 => {
                    types.push((of, written.span));
                    Ok(Draft::Row(set, of))
                }
                other => {
                    let wanted = if depth == 1 {
                        "a list"
                    } else {
                        "a list of rows"
                    };
                    let help = "list the entries, as in `table t[0..1, 0..1] = [[1, 2], [3, 4]]`, or name the indices and give a formula, as in `table t[i in 0..9] = i * i`";
                    self.wrong_type(wanted, &self.describe_term(&other), written.span, help)
                }
            },
        }
    }

    fn entry_type(&mut self, types: Types, span: Span) -> Checked<Type> {
        let known = types.into_iter().filter(|(of, _)| *of != Type::Nothing);
        match self.unify(known)? {
            Type::Nothing => {
                let message = "nothing says what this table holds".into();
                let help = "give its type, as in `table t[i in 0..9]: cell = …`";
                self.error(Code::WrongType, message, span, "it has no type", help)
            }
            of => Ok(of),
        }
    }

    fn fit_entries(&mut self, draft: Draft, to: Type, holds_lists: bool) -> Checked<Entries> {
        match draft {
            Draft::Entry(Term::Set(set, from), _) if holds_lists => {
                self.fit_set(set, from, to).map(Entries::List)
            }
            Draft::Entry(other, span) if holds_lists => {
                self.wrong_type("a list", &self.describe_term(&other), span, "")
            }
            Draft::Entry(term, span) => self.fit(term, span, to).map(Entries::Value),
            Draft::Row(set, from) if holds_lists => {
                let found = self.describe_set(from);
                self.wrong_type("a list of lists", &found, set.span, "")
            }
            Draft::Row(set, from) => self.fit_set(set, from, to).map(Entries::Row),
            Draft::Rows(rows, span) => {
                let rows = rows.into_iter();
                let rows = every(rows.map(|row| self.fit_entries(row, to, holds_lists)))?;
                Ok(Entries::Rows(rows, span))
            }
        }
    }

    /// An entry of the table `name`, which is written at `at`.
    pub fn entry(
        &mut self,
        name: &str,
        at: Span,
        indices: &[&tree::Expr],
        span: Span,
    ) -> Checked<Term> {
        let Some(Meaning::Table(table)) = self.global(name, at).transpose()? else {
            return Err(Reported);
        };
        self.uses(Phase::Table, name, at)?;
        // Like pieces change places in play, and a table would not follow them.
        for &of in table.indices.iter().chain([&table.of]) {
            self.shows_order(of);
        }
        // The indices of one list may follow those of its table.
        if table.holds_lists && table.indices.is_empty() && !indices.is_empty() {
            let list = self.entry(name, at, &[], at)?;
            return self.pick(list, at, indices, span);
        }
        let lookup = Lookup {
            table: table.id,
            indices: self.arguments(name, "index value", &table.indices, indices, span)?,
        };
        Ok(if table.holds_lists {
            let op = SetOp::Entry(lookup);
            Term::Set(Set { op, span }, table.of)
        } else {
            Term::Value(Op::Entry(lookup).at(span), table.of)
        })
    }
}

/// The type of each part of a table's entries, and where it is written.
type Types = Vec<(Type, Span)>;

/// Entries that have not yet been converted to one type.
enum Draft {
    Entry(Term, Span),
    Row(Set, Type),
    Rows(Vec<Draft>, Span),
}

fn has_lists(draft: &Draft) -> bool {
    match draft {
        Draft::Entry(term, _) => matches!(term, Term::Set(..)),
        Draft::Row(..) => false,
        Draft::Rows(rows, _) => rows.iter().any(has_lists),
    }
}
