//! The declarations that say how a puzzle looks: their trees, and how those are built.

use super::Rule;
use super::expression::{binders, exprs, inner};
use super::node::{Built, Node};
use super::tree::{Binders, Expr};

/// `draw … color … shape … text …`
#[derive(Debug)]
pub(crate) struct Draw {
    pub subject: Subject,
    pub color: Option<Expr>,
    pub shape: Option<Expr>,
    pub text: Option<Expr>,
}

/// The cells or pieces that a `draw` is about.
#[derive(Debug)]
pub(crate) enum Subject {
    /// `draw c in beam`: each value of the first binder.
    Bound(Binders),
    /// `draw a.home for a in agent`.
    Mapped { things: Expr, binders: Binders },
    /// `draw beam`, `draw player where powered`.
    Plain { things: Expr, filter: Option<Expr> },
}

pub(super) fn draw(node: &Node) -> Built<Draw> {
    let subject = if node.has(Rule::FOR) {
        Subject::Mapped {
            things: inner(node)?,
            binders: binders(node)?,
        }
    } else if node.has(Rule::binders) {
        Subject::Bound(binders(node)?)
    } else {
        Subject::Plain {
            things: inner(node)?,
            filter: exprs(node)?.into_iter().nth(1),
        }
    };
    let clause = |word| {
        let given = node.all(Rule::styling).filter(|clause| clause.has(word));
        Node::once(given)?.as_ref().map(inner).transpose()
    };
    Ok(Draw {
        subject,
        color: clause(Rule::COLOR)?,
        shape: clause(Rule::SHAPE)?,
        text: clause(Rule::TEXT)?,
    })
}
