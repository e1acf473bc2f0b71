//! Claims that come from outside the puzzle file, such as those of `generate --expect`.

use super::{Finder, PuzzleFile, assemble, check_assembly};
use crate::diagnostic::{Code, Diagnostic, Sources, Span};
use crate::lang::syntax::{self, tree::Declaration};
use crate::limits;
use crate::model::rules::{Claim, Rules};

type Claims = Vec<(Claim, Span)>;

/// Checks a puzzle together with `claims`, which are written as after `expect`. They are checked as
/// those of one more level, which is then taken out again.
pub(crate) fn check_with_claims(
    root: PuzzleFile,
    find: Finder,
    claims: &str,
    sources: &mut Sources,
) -> Result<(Rules, Claims), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let mut assembly = assemble::assemble(root, find, sources, &mut errors);
    let text = format!("level expect {claims}");
    let file = sources
        .add("--expect", text.into(), limits::PUZZLE_BYTES)
        .map_err(|error| vec![error])?;
    let mut items = syntax::parse(file, &sources.get(file).text, &mut errors).items;
    if let Some(extra) = items.get(1) {
        let error = Diagnostic::new(Code::Misplaced, "only claims can be expected")
            .label(extra.head, "this is a declaration")
            .help("put it in the puzzle file");
        errors.push(error);
    }
    if errors.iter().any(Diagnostic::is_error) {
        return Err(errors);
    }
    for item in &mut items {
        // A level that is read through `input` is the one kind that suits any puzzle.
        if let Declaration::Level(level) = &mut item.declaration {
            level.text = Some(item.head);
            level.through_input = true;
        }
    }
    assembly.items.append(&mut items);
    assembly
        .heritage
        .extend(sources.files().map(|other| (file, other)));
    let checked = check_assembly(assembly, errors, sources);
    let mut rules = checked.rules.ok_or(checked.diagnostics)?;
    let claims = rules.levels.pop().map(|level| level.claims);
    Ok((rules, claims.unwrap_or_default()))
}
