//! The declarations that say how a puzzle looks: their trees, and how those are built.

use super::expression::{binders, exprs, inner};
use super::node::{Built, Node};
use super::tree::{Binders, Expr, Name};
use super::{Rule, literal};
use crate::diagnostic::Span;

/// `draw … color … shape … text …`
#[derive(Debug)]
pub(crate) struct Draw {
    pub subject: Subject,
    pub color: Option<Expr>,
    pub shape: Option<Expr>,
    pub text: Option<Expr>,
    pub facing: Option<Expr>,
    pub size: Option<Expr>,
    pub is_over: bool,
}

/// `sprite hero 'o' "orange" """…"""`
#[derive(Debug)]
pub(crate) struct Sprite {
    pub name: Name,
    /// Each character with its place, and its colour.
    pub palette: Vec<(char, Span, Name)>,
    /// What lies between the triple quotes.
    pub rows: Name,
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
        facing: clause(Rule::FACING)?,
        size: clause(Rule::SIZE)?,
        is_over: node.option(Rule::OVER)?,
    })
}

pub(super) fn sprite(node: &Node) -> Built<Sprite> {
    let ink = |ink: Node| {
        let symbol = ink.get(Rule::symbol)?;
        Ok((
            literal::character(&symbol)?,
            symbol.span(),
            literal::string(&ink.get(Rule::string)?)?,
        ))
    };
    let block = node.get(Rule::block_text)?;
    let inside = &block.text()[3..block.text().len() - 3];
    Ok(Sprite {
        name: node.name()?,
        palette: node.all(Rule::ink).map(ink).collect::<Built<_>>()?,
        rows: Name {
            text: inside.into(),
            span: block.span().part(3, inside.len()),
        },
    })
}
