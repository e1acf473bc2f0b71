//! Syntax trees to typed rules: `use`, names, types and lints.
//!
//! One run reports every independent mistake. A part that is wrong yields [`Reported`], and
//! whatever needs that part gives up in silence.

mod declaration;
mod desugar;
mod expression;
mod external_claims;
mod input;
mod lint;
mod query;
mod resolve;
mod setting;
mod statement;
#[cfg(test)]
mod tests;

pub(crate) use expression::attribute::ATTRIBUTES;
pub(crate) use expression::builtin::BUILT_INS;
pub(crate) use external_claims::check_with_claims;
pub(crate) use query::check_with_query;
pub(crate) use resolve::assemble::{Finder, PuzzleFile};
pub(crate) use resolve::index::{Entry, Index};
pub(crate) use setting::check_setting;

use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::syntax::tree;
use crate::limits;
use crate::model::rules::{Needs, Rules};
use resolve::names::Names;
use resolve::scope::{self, Context, Local};
use resolve::{assemble, dedup};

/// All that checking a puzzle gives.
pub(crate) struct CheckedPuzzle {
    /// Present if there is no error.
    pub rules: Option<Rules>,
    /// In source order. Warnings come only when there is no error.
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
}

/// Reads `root` and the files that it uses into `sources`, and checks them.
pub(crate) fn check(root: PuzzleFile, find: Finder, sources: &mut Sources) -> CheckedPuzzle {
    let mut diagnostics = Vec::new();
    let assembly = assemble::assemble(root, find, sources, &mut diagnostics);
    check_assembly(assembly, diagnostics, sources)
}

/// `diagnostics` are the mistakes that have been found in reading the files.
fn check_assembly(
    assembly: assemble::Assembly,
    diagnostics: Vec<Diagnostic>,
    sources: &Sources,
) -> CheckedPuzzle {
    let mut checker = Checker {
        diagnostics,
        names: Names::new(&assembly),
        ..Checker::default()
    };
    checker.rules.advice.dropped = assembly.dropped.clone();
    if !assembly.hopeless {
        checker.rules.span = sources.whole(assembly.root).part(0, 0);
        checker.puzzle(&assembly.items);
    }
    if !checker.diagnostics.iter().any(Diagnostic::is_error) {
        checker.prove_alike();
    }
    let sound = !checker.diagnostics.iter().any(Diagnostic::is_error);
    if sound {
        checker.lint(assembly.root, sources);
    }
    let sound = sound && checker.spell_out_reward().is_ok();
    let Checker {
        mut diagnostics,
        rules,
        names: Names { index, .. },
        ..
    } = checker;
    // A warning about an inherited part is for that file's author.
    let is_in_root = |warning: &Diagnostic| {
        warning
            .span()
            .is_some_and(|span| span.file == assembly.root)
    };
    diagnostics.retain(|diagnostic| diagnostic.is_error() || sound && is_in_root(diagnostic));
    diagnostics.sort_by_key(Diagnostic::span);
    diagnostics.dedup();
    let mut diagnostics = dedup::merge_uses(diagnostics, &index, sources);
    diagnostics.truncate(limits::ERRORS);
    CheckedPuzzle {
        rules: sound.then_some(rules),
        diagnostics,
        index,
    }
}

/// A mistake that has been reported already.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T> = Result<T, Reported>;

/// Every result, or `Reported` once all have been tried.
fn every<T>(results: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let tried: Vec<_> = results.into_iter().collect();
    tried.into_iter().collect()
}

#[derive(Default)]
struct Checker<'a> {
    rules: Rules,
    diagnostics: Vec<Diagnostic>,
    names: Names<'a>,
    /// The local names that are in scope, the innermost last.
    locals: Vec<Local>,
    context: Context,
    /// What the code checked so far in this context depends on.
    needs: Needs,
    /// How many definitions are being resolved, one inside the other.
    resolving: usize,
    usage: Usage,
    fields: input::field::Fields<'a>,
    returns: desugar::definition::Returns,
    pools: Vec<desugar::pool::Pool>,
    /// For each kind of piece, or for all, the variable that `.start` reads.
    starts: Vec<(Option<usize>, usize)>,
    /// Each variable's declaration, unless the checker made it; and its typed form once that is known.
    variables: Vec<(
        Option<&'a tree::Item>,
        Option<crate::model::rules::Variable>,
    )>,
}

/// What the code checked so far has used, where the typed rules do not show it.
#[derive(Default)]
struct Usage {
    /// The name of each sprite, and where it is declared.
    sprites: Vec<(String, Span)>,
    /// The entries in the index of the locals that are pointless unless they are read.
    purposeful: Vec<usize>,
    /// Whether a rule reads the symbol of a cell, and so can tell tiles apart without naming them.
    reads_symbols: bool,
    /// The variables whose first value is read from the state, as `p.cell` is.
    snapshots: Vec<usize>,
    /// The locals that run through cells whose tile never changes.
    fixed_cells: Vec<usize>,
    /// The names that `read` gives values to.
    fields: Vec<String>,
    /// The constants that `input` uses.
    input_constants: std::collections::BTreeSet<usize>,
    /// Each use of a local.
    local_reads: Vec<(usize, scope::Role)>,
    /// Each change to a list from `let`.
    changed_lists: Vec<usize>,
}
