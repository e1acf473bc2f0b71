//! The warning of an `input` loop that reads many values into one name.

use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::model::rules::*;
use std::collections::BTreeSet;

/// Each name that the rules use, and that a loop which makes no level reads anew at every turn.
/// `used` has the names that `input` itself does something with.
pub fn lost_values(rules: &Rules, used: &BTreeSet<usize>) -> Vec<Diagnostic> {
    let is_lost = |id: &usize| {
        !used.contains(id)
            && [&rules.dynamics, &rules.goal_needs]
                .iter()
                .any(|needs| needs.constants.contains(id))
    };
    let mut steps: Vec<&FormatStep> = rules
        .format
        .iter()
        .flat_map(|format| &format.steps)
        .collect();
    let mut warnings = Vec::new();
    while let Some(step) = steps.pop() {
        steps.extend(step.reading.blocks().into_iter().flatten());
        let (Reading::Repeat { body, .. } | Reading::For(.., body)) = &step.reading else {
            continue;
        };
        let fields = body.iter().flat_map(|inner| match &inner.reading {
            Reading::Fields {
                optional: false,
                fields,
            } if !makes_levels(body) => &fields[..],
            _ => &[],
        });
        warnings.extend(fields.filter_map(|field| {
            let name = &rules.constants[field.given.filter(is_lost)?].name;
            let help = format!(
                "for a level at each turn, put `level` inside the loop; for one level with all the values, write `add {name} to all_{name}` there"
            );
            let message = format!("only the last {} that this loop reads is kept", quoted(name));
            Some(Diagnostic::new(Code::Overwritten, message).label(field.span, "each turn replaces it").help(help))
        }));
    }
    warnings
}
