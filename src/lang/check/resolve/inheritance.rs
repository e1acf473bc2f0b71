//! Which inherited advice a variant keeps.
//!
//! A `bound` that is true of one game may be false of its variant, and would then prove a falsehood.
//! So advice stays only if some file that vouches for it has seen every change to the rules. A file
//! vouches for its own advice, and for the inherited sorts that it names after `keep`.

use super::assemble::Assembly;
use crate::diagnostic::{Code, Diagnostic, FileId, Sources};
use crate::lang::syntax::token::{self, TokenKind};
use crate::lang::syntax::tree::{Declaration, Item, Sort};

/// Moves the advice that no file vouches for from `items` to `dropped`.
pub fn drop_stale_advice(assembly: &mut Assembly, sources: &Sources, errors: &mut Vec<Diagnostic>) {
    errors.extend(
        assembly
            .items
            .iter()
            .flat_map(|item| idle_keeps(item, assembly)),
    );
    let is_stale = |advice: &Item| {
        sort(advice).is_advice()
            && !vouchers(advice, assembly).any(|file| has_seen_all(file, assembly, sources))
    };
    let stale = assembly.items.iter().filter(|item| is_stale(item));
    assembly.dropped = stale.map(|item| item.span).collect();
    assembly
        .items
        .retain(|item| !assembly.dropped.contains(&item.span));
}

/// Whether putting `new` in the place of `old`, or removing it, can change how the game is played.
pub fn replacement_changes_play(old: &Item, new: &Item) -> bool {
    match (&old.declaration, &new.declaration) {
        // Advice is for every value of a parameter, as `--set` can give it any.
        (Declaration::Param(..), Declaration::Param(..)) => false,
        // It may rest on what a `check` asks of a level.
        (Declaration::Check(..), _) => true,
        _ => bears_on_play(sort(old)),
    }
}

fn sort(item: &Item) -> Sort {
    item.declaration.identity().0
}

fn bears_on_play(sort: Sort) -> bool {
    use Sort::*;
    let is_output = matches!(
        sort,
        WhenSolved | WhenUnsolvable | WhenUnknown | WhenInvalid | WhenFinished
    );
    let is_aside = matches!(
        sort,
        Puzzle | Level | Input | Check | Draw | Hide | Sprite | Ties | Keep
    );
    !(is_output || is_aside || sort.is_advice())
}

/// The files that say that a piece of advice is true.
fn vouchers<'a>(advice: &'a Item, assembly: &'a Assembly) -> impl Iterator<Item = FileId> {
    let keeps = move |item: &&Item| {
        matches!(&item.declaration, Declaration::Keep(sorts) if sorts.contains(&sort(advice)))
            && assembly
                .heritage
                .contains(&(item.span.file, advice.span.file))
    };
    let keepers = assembly.items.iter().filter(keeps);
    keepers.chain([advice]).map(|item| item.span.file)
}

/// Whether all that bears on play is in `author`, or in the files that it uses.
fn has_seen_all(author: FileId, assembly: &Assembly, sources: &Sources) -> bool {
    let is_seen = |file: FileId| file == author || assembly.heritage.contains(&(author, file));
    // A file may leave a name for its variants to declare.
    let is_awaited = |name: &str| {
        sources.files().filter(|&file| is_seen(file)).any(|file| {
            let tokens = token::scan(file, &sources.get(file).text).unwrap_or_default();
            tokens
                .iter()
                .any(|token| token.kind == TokenKind::Word && token.text == name)
        })
    };
    let changes_play = |item: &Item| match item.declaration.identity() {
        (Sort::Def | Sort::Table | Sort::Param | Sort::Action | Sort::Enum, Some(name)) => {
            !item.replaces && is_awaited(&name.text)
        }
        (sort, _) => bears_on_play(sort),
    };
    let mut unseen = assembly
        .items
        .iter()
        .filter(|item| !is_seen(item.span.file));
    assembly.replacers.iter().all(|&file| is_seen(file)) && !unseen.any(changes_play)
}

/// An error for each sort that `item` keeps and that no inherited file has.
fn idle_keeps(item: &Item, assembly: &Assembly) -> Vec<Diagnostic> {
    let Declaration::Keep(sorts) = &item.declaration else {
        return Vec::new();
    };
    let is_inherited = |other: &&Item| {
        assembly
            .heritage
            .contains(&(item.span.file, other.span.file))
    };
    let inherited: Vec<Sort> = assembly
        .items
        .iter()
        .filter(is_inherited)
        .map(sort)
        .collect();
    let error = |sort: &Sort| {
        Diagnostic::new(
            Code::NothingToReplace,
            format!("there is no `{sort}` to keep"),
        )
        .label(item.span, "no file that this one uses has one")
        .help("leave it out")
    };
    let missing = sorts.iter().filter(|sort| !inherited.contains(sort));
    missing
        .filter(|_| assembly.doubtful.is_empty())
        .map(error)
        .collect()
}
