//! One mistake gives one report: those that have one cause are merged.

use crate::diagnostic::{Code, Diagnostic, Sources, Span, quoted};
use crate::lang::check::{Checker, Index};
use crate::lang::syntax::synonym::advice;
use crate::lang::syntax::tree::{self, ExprKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// The label on a name that nothing declares.
pub const NOT_DECLARED: &str = "not declared";
/// The places that a merged report shows.
const MOST_LABELS: usize = 4;

impl Checker<'_> {
    /// Of the reports after the first `earlier`, keeps one of those that say the same of members of a list.
    pub fn merge_in_list(&mut self, earlier: usize, members: &[tree::Expr]) {
        if self.diagnostics.len() < earlier + 2 {
            return;
        }
        let places: FxHashSet<Span> = members.iter().map(|member| member.span).collect();
        // A near miss is a slip of its own.
        let is_on_member = |report: &Diagnostic| {
            report.fix.is_none() && report.span().is_some_and(|span| places.contains(&span))
        };
        let alike: Vec<Diagnostic> = self
            .diagnostics
            .extract_if(earlier.., |report| is_on_member(report))
            .collect();
        for same in alike.chunk_by(|one, next| one.code == next.code) {
            let first = same[0].clone();
            self.diagnostics.push(match same.len() {
                1 => first,
                count if first.code == Code::UnknownName => {
                    let names = members.iter().filter_map(|member| match &member.kind {
                        ExprKind::Name(name) => Some(name.as_str()),
                        _ => None,
                    });
                    let names: Vec<&str> = names.take(MOST_LABELS).collect();
                    let rest = if members.len() > names.len() { ", …" } else { "" };
                    let advice = names.iter().find_map(|name| advice("name", name));
                    let advice = advice.map_or(String::new(), |advice| format!("{advice}; "));
                    first.note(format!("{count} names in this list are not declared")).help(format!(
                        "{advice}if they are the values of a new type, declare `enum kind {{ {}{rest} }}`; a symbol takes single quotes",
                        names.join(", ")
                    ))
                }
                count => first.note(format!("{count} members of this list have this mistake")),
            });
        }
    }
}

/// What the reports of one mistake have in common, if this one is on words that may be wrong wherever they stand.
fn cause<'a>(report: &Diagnostic, sources: &'a Sources) -> Option<(&'a str, Option<String>)> {
    let label = report.labels.first()?;
    let text = sources.text(label.span);
    if label.text == NOT_DECLARED {
        return Some((text, None));
    }
    let is_misused =
        report.code == Code::WrongType && report.labels.len() == 1 && report.fix.is_none();
    is_misused.then(|| (text, Some(format!("{} {:?}", report.message, report.help))))
}

/// Merges the reports on each use of one unknown name, and on each like misuse of a known one.
/// `reports` are in source order.
pub fn merge_uses(reports: Vec<Diagnostic>, index: &Index, sources: &Sources) -> Vec<Diagnostic> {
    let mut groups: Vec<Vec<Diagnostic>> = Vec::new();
    let mut group_of: FxHashMap<_, usize> = FxHashMap::default();
    for report in reports {
        let group = cause(&report, sources).map_or(groups.len(), |cause| {
            *group_of.entry(cause).or_insert(groups.len())
        });
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(report);
    }
    let merge = |mut uses: Vec<Diagnostic>| {
        let places: Vec<Span> = uses.iter().filter_map(Diagnostic::span).collect();
        let first = uses.swap_remove(0);
        if uses.is_empty() {
            return first;
        }
        let (mut report, shown) = match misspelt_declaration(&first, index, sources) {
            Some(report) => (report, &places[..]),
            None => (first, &places[1..]),
        };
        for place in shown.iter().take(MOST_LABELS - 1) {
            report = report.label(*place, "used here");
        }
        if places.len() >= MOST_LABELS {
            report.note(format!("it is used in {} places", places.len()))
        } else {
            report
        }
    };
    let mut merged: Vec<Diagnostic> = groups.into_iter().map(merge).collect();
    merged.sort_by_key(Diagnostic::span);
    merged
}

/// If the name that `report` offers is used nowhere, the slip is more likely in its declaration.
fn misspelt_declaration(
    report: &Diagnostic,
    index: &Index,
    sources: &Sources,
) -> Option<Diagnostic> {
    let (place, fix) = (report.span()?, report.fix.as_ref()?);
    let mut entries = index.entries.iter().enumerate();
    let (id, entry) =
        entries.rfind(|(_, entry)| entry.name == fix.text && entry.declared.file == place.file)?;
    if index
        .mentions
        .iter()
        .any(|(span, mentioned)| *mentioned == id && *span != entry.declared)
    {
        return None;
    }
    let used = sources.text(place);
    let message = format!(
        "{} is used, but the declaration spells it {}",
        quoted(used),
        quoted(&entry.name)
    );
    Some(
        Diagnostic::new(Code::UnknownName, message)
            .label(entry.declared, "nothing uses this name")
            .suggest(entry.declared, Some(used)),
    )
}
