//! An expression that comes from outside the puzzle file, such as that of `daedal eval`.

use super::resolve::scope::{Meaning, Phase};
use super::{Checked, Checker, Finder, PuzzleFile, assemble, check_assembly};
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::lang::syntax::{self, tree};
use crate::model::rules::*;

/// Checks a puzzle together with the expression in the file `query`, which becomes [`Rules::query`].
/// The rules read the same levels as they do without it.
pub(crate) fn check_with_query(
    root: PuzzleFile,
    find: Finder,
    query: FileId,
    sources: &mut Sources,
) -> Result<Rules, Vec<Diagnostic>> {
    let written =
        syntax::parse_expression(query, &sources.get(query).text).map_err(|error| vec![error])?;
    let mut errors = Vec::new();
    let mut assembly = assemble::assemble(root, find, sources, &mut errors);
    assembly.items.push(tree::Item {
        head: written.span,
        span: written.span,
        replaces: false,
        declaration: tree::Declaration::Query(written),
    });
    assembly
        .heritage
        .extend(sources.files().map(|other| (query, other)));
    let checked = check_assembly(assembly, errors, sources);
    checked.rules.ok_or(checked.diagnostics)
}

impl Checker<'_> {
    /// Any expression as text. The bare name of an array or a table gives each element on a line.
    pub fn query(&mut self, written: &tree::Expr) -> Checked<Text> {
        self.within(
            Phase::Output,
            "an expression that is asked for",
            |checker| {
                let tree::ExprKind::Name(name) = &written.kind else {
                    return checker.text(written);
                };
                let mut axes = match checker.global(name, written.span).transpose()? {
                    Some(Meaning::Table(table)) => checker.rules.tables[table.id].axes.clone(),
                    Some(Meaning::Variable(id)) => checker.variables[id]
                        .1
                        .iter()
                        .filter(|array| !array.is_set)
                        .flat_map(|array| {
                            &array.axes[..array.axes.len() - usize::from(array.length.is_some())]
                        })
                        .cloned()
                        .collect(),
                    _ => Vec::new(),
                };
                if axes.is_empty() {
                    return checker.text(written);
                }
                let node = |kind| tree::Expr {
                    kind,
                    span: written.span,
                    height: 1,
                };
                let (mut line, mut indices) = (vec![Text::Wording(format!("{name}["))], Vec::new());
                for (number, (local, _, of)) in axes.iter_mut().enumerate() {
                    // No author can write such a name, so it hides nothing.
                    let index = tree::Name {
                        text: format!("#{number}"),
                        span: written.span,
                    };
                    *local = checker.bind(Some(&index), Ok(*of), super::scope::Role::Fixed);
                    indices.push(node(tree::ExprKind::Name(index.text)));
                    line.extend((number > 0).then(|| Text::Wording(", ".into())));
                    line.push(Text::Value(Op::Local(*local).at(written.span), *of));
                }
                let element = node(tree::ExprKind::Index(
                    Box::new(node(tree::ExprKind::Name(name.clone()))),
                    indices,
                ));
                line.extend([Text::Wording("] = ".into()), checker.text(&element)?]);
                let bound = axes
                    .into_iter()
                    .map(|(local, set, _)| (local, set))
                    .collect();
                let binders = Box::new(Binders {
                    bound,
                    filter: None,
                });
                Ok(Text::List(
                    Items::Each(binders, Box::new(Text::Join(line))),
                    "\n",
                ))
            },
        )
    }
}
