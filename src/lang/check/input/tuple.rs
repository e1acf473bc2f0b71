//! Lists of tuples in `input`: `add (from, to, km) to road`.
//!
//! Each part is a hidden list. The list of tuples holds their numbers, from 0, so `r.km` is member
//! number `r` of one of those. A number does not say which list it is from, so no two share the name of a part.

use super::field::Computed;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::desugar::build::Build;
use crate::lang::check::resolve::names::Global;
use crate::lang::check::resolve::scope::{Meaning, Pending, Phase, Progress};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree::{self, InputStep, Name, Sort};
use crate::model::rules::*;

/// One part of the tuples in a list.
pub struct Part<'a> {
    pub list: &'a str,
    /// Its place among the global names, though it can only follow a dot.
    global: usize,
}

impl<'a> Checker<'a> {
    pub fn collect_tuple(
        &mut self,
        parts: &'a [(Name, tree::Expr)],
        list: &'a Name,
        step: &'a InputStep,
        outermost: &'a InputStep,
    ) {
        self.fields
            .undeclared
            .push((list, Pending::Tuples(list), step.span));
        for (name, value) in parts {
            if self.fields.parts.contains_key(name.text.as_str()) {
                continue;
            }
            let part = Part {
                list: &list.text,
                global: self.names.globals.len(),
            };
            self.fields.parts.insert(&name.text, part);
            let entry = self.names.enter(name, Sort::Field, step.span);
            let computed = Computed {
                name,
                value,
                is_added: true,
                outermost,
            };
            self.names.globals.push(Global {
                entry,
                progress: Progress::Pending(Pending::Computed(computed)),
                is_read: false,
                is_written: false,
            });
        }
    }

    pub fn gather_tuple(
        &mut self,
        parts: &[(Name, tree::Expr)],
        list: &Name,
    ) -> Checked<Vec<Reading>> {
        let id = match self.global(&list.text, list.span).ok_or(Reported)?? {
            Meaning::Constant(id)
                if self.rules.constants[id].is_list
                    && self.rules.constants[id].default.is_none() =>
            {
                id
            }
            _ => {
                let message = format!("{} is not a list of tuples", quoted(&list.text));
                let help = "give the list a name of its own";
                return self.error(Code::WrongType, message, list.span, "added to here", help);
            }
        };
        self.distinct(parts.iter().map(|(name, _)| name));
        let mut readings = every(
            parts
                .iter()
                .map(|(name, value)| self.gather_part(name, value, list)),
        )?;
        let known = self
            .fields
            .parts
            .iter()
            .filter(|(_, part)| part.list == list.text);
        let missing = known
            .map(|(name, _)| *name)
            .filter(|name| parts.iter().all(|(given, _)| given.text != *name));
        if let Some(missing) = missing.min() {
            let message = format!("this tuple has no {}", quoted(missing));
            let help = "give every tuple of a list the same parts";
            return self.error(
                Code::Incomplete,
                message,
                list.span,
                "others in this list have one",
                help,
            );
        }
        let build = Build(list.span);
        let number = build.size(build.set(SetOp::Constant(id)));
        readings.push(Reading::Gather(Term::Value(number, Type::Int), id));
        Ok(readings)
    }

    fn gather_part(&mut self, name: &Name, value: &tree::Expr, list: &Name) -> Checked<Reading> {
        let part = self.fields.parts.get(name.text.as_str()).ok_or(Reported)?;
        let rival = match self.names.ids.get(name.text.as_str()) {
            _ if part.list != list.text => Some(part.global),
            other => other
                .copied()
                .filter(|_| self.names.unary.contains(name.text.as_str())),
        };
        if let Some(rival) = rival {
            let error = Diagnostic::new(
                Code::Duplicate,
                format!("`.{}` would have two meanings", name.text),
            )
            .label(name.span, "a part of this tuple")
            .label(self.names.entry(rival).declared, "and this")
            .help(format!(
                "give the part another name, as in `{0}_{1}: {1}`",
                list.text, name.text
            ));
            return Err(self.report(error));
        }
        let (id, of) = self.part_list(name)?;
        let term = self.term(value)?;
        if let Term::Set(..) = term {
            let help = format!(
                "keep it out of the tuple, in a list of its own: `add {0} to all_{0}`; with `n` in each, rules read `all_{0}[t * n + i]` for `t in {1}`",
                name.text, list.text
            );
            return self.wrong_type("one value", &self.describe_term(&term), value.span, &help);
        }
        Ok(Reading::Gather(
            Term::Value(self.fit(term, value.span, of)?, of),
            id,
        ))
    }

    /// The constant that holds a part of each tuple, and the type of that part.
    fn part_list(&mut self, name: &Name) -> Checked<(usize, Type)> {
        let global = self
            .fields
            .parts
            .get(name.text.as_str())
            .ok_or(Reported)?
            .global;
        match self.mention(global, name.span)? {
            Meaning::Constant(id) => Ok((id, self.rules.constants[id].of)),
            _ => Err(Reported),
        }
    }

    /// `tuple.name`.
    pub fn tuple_part(&mut self, tuple: Expr, name: &Name, span: Span) -> Checked<Term> {
        let ((id, of), build) = (self.part_list(name)?, Build(span));
        self.uses(Phase::Input, &name.text, name.span)?;
        self.needs.constants.insert(id);
        Ok(Term::Value(
            build.nth(build.set(SetOp::Constant(id)), tuple),
            of,
        ))
    }
}
