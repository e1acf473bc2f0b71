//! A value for a `param` that comes from outside the puzzle file.

use super::Checker;
use super::resolve::scope::{Meaning, Progress};
use crate::diagnostic::{Span, nearest, quoted};
use crate::lang::syntax::tree::Sort;
use crate::lang::syntax::{self, tree::Name};
use crate::limits;
use crate::model::rules::*;

/// Checks a value given from outside for the `param` called `name`. A failure says what is wrong.
pub(crate) fn check_setting(
    rules: &Rules,
    name: &str,
    value: &str,
) -> Result<(usize, Term), String> {
    let parameters = || {
        rules
            .constants
            .iter()
            .enumerate()
            .filter(|(_, given)| given.default.is_some())
    };
    let Some((id, _)) = parameters().find(|(_, given)| given.name == name.trim()) else {
        let names: Vec<&str> = parameters().map(|(_, given)| given.name.as_str()).collect();
        let hint = match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => "it has none".into(),
            None => format!("it has {}", names.join(", ")),
        };
        return Err(format!(
            "this puzzle has no `param` {}; {hint}",
            quoted(name)
        ));
    };
    let term = plain_value(rules, id, value.trim());
    term.map(|term| (id, term))
        .map_err(|wanted| format!("`{name}` needs {wanted}, not {}", quoted(value)))
}

/// Reads `text` as a value for `given`. A failure says what was expected.
fn plain_value(rules: &Rules, given: usize, text: &str) -> Result<Term, String> {
    let Constant { of, is_list, .. } = rules.constants[given];
    let span = Span::default();
    let mut constants = Vec::new();
    if let Type::Enum(id) = of {
        let members = rules.enums[id].members.iter().zip(0..);
        constants.extend(members.map(|(member, value)| {
            (
                Name {
                    text: member.clone(),
                    span,
                },
                value,
            )
        }));
    }
    if of == Type::Direction {
        constants.extend(rules.direction_labels.iter().map(|(offset, label)| {
            (
                Name {
                    text: label.clone(),
                    span,
                },
                *offset,
            )
        }));
    }
    let mut checker = Checker::default();
    checker.rules.grid.layered = rules.grid.layered;
    checker.rules.enums = rules.enums.clone();
    checker.rules.counters = rules.counters.clone();
    checker.rules.objectives = vec![COST];
    for (name, value) in &constants {
        checker.declare(
            name,
            Sort::Member,
            span,
            Progress::Done(Ok(Meaning::Literal(*value, of))),
        );
    }
    // The shell eats quotes and dislikes brackets, so both may be left out.
    let spellings = [text.to_owned(), format!("[{text}]"), format!("'{text}'")];
    let term = spellings.iter().find_map(|text| {
        checker
            .setting(
                &syntax::parse_expression(span.file, text).ok()?,
                of,
                is_list,
            )
            .ok()
    });
    // The text is in no file, so nothing that could fail later, and need a place, is let through.
    fn is_literal(set: &Set) -> bool {
        match &set.op {
            SetOp::One(member) => matches!(member.op, Op::Literal(_)),
            SetOp::Range(low, high) => {
                matches!((&low.op, &high.op), (Op::Literal(low), Op::Literal(high)) if high.abs_diff(*low) < limits::MEMBERS as u64 / 4)
            }
            SetOp::Join(parts) => parts.iter().all(is_literal),
            _ => false,
        }
    }
    let plain = term.filter(|term| match term {
        Term::Value(value, _) => matches!(value.op, Op::Literal(_)),
        Term::Set(set, _) => is_literal(set),
        Term::Text(_) => false,
    });
    plain.ok_or_else(|| {
        if is_list {
            checker.describe_set(of)
        } else {
            checker.describe(of)
        }
    })
}
