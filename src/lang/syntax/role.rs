//! What the grammar makes of the tokens that look alike, so that the formatter need not guess.

use super::{Grammar, Rule, tree::Item};
use pest::Parser;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The `{` of a block, not of an `enum` or a `match`.
    Block,
    /// The first token of a declaration or a statement.
    Beginning,
    /// A `-` that negates, or a bracket that is not a call, an index or a list of parameters.
    Prefix,
}

/// The offset in `text` of each token of `item` that has a role. A token may have two.
pub(crate) fn roles(text: &str, item: &Item) -> Vec<(usize, Role)> {
    let base = item.span.start();
    let mut roles = vec![(base, Role::Beginning)];
    for pair in Grammar::parse(Rule::item, &text[base..])
        .into_iter()
        .flat_map(|pairs| pairs.flatten())
    {
        let start = base + pair.as_span().start();
        match pair.as_rule() {
            Rule::minus | Rule::group | Rule::list => roles.push((start, Role::Prefix)),
            Rule::block | Rule::input_block => {
                roles.push((start, Role::Block));
                roles.extend(
                    pair.into_inner()
                        .map(|inner| (base + inner.as_span().start(), Role::Beginning)),
                );
            }
            _ => {}
        }
    }
    roles
}
