//! A `pest` pair with its place in the file, and ways to pick out its parts.

use super::{Rule, token::Token, token::TokenKind, too_deep, tree::Name};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use pest::iterators::Pair;

pub(super) type Built<T> = Result<T, Diagnostic>;

/// Where the parsed text lies in its file, and its tokens, of which there is at least one.
pub(super) struct Context<'a> {
    pub base: usize,
    pub tokens: &'a [Token<'a>],
}

#[derive(Clone)]
pub(super) struct Node<'a> {
    pair: Pair<'a, Rule>,
    context: &'a Context<'a>,
    depth: usize,
}

impl<'a> Node<'a> {
    pub fn new(pair: Pair<'a, Rule>, context: &'a Context<'a>) -> Self {
        Self {
            pair,
            context,
            depth: 0,
        }
    }

    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    /// Its place, less the blanks and comments that `pest` counts in at either end.
    pub fn span(&self) -> Span {
        let Context { base, tokens } = self.context;
        let text = self.text();
        let start = base + self.pair.as_span().start();
        let end = start + text.trim_end().len();
        let before = &tokens[..tokens.partition_point(|token| token.span.start() < end)];
        let last = before
            .iter()
            .rfind(|token| token.kind != TokenKind::Newline);
        let end = last.map_or(end, |token| end.min(token.span.end()));
        let start = start + text.len() - text.trim_start().len();
        Span::new(tokens[0].span.file, start.min(end), end)
    }

    /// This node one level further in, unless that is too deep.
    pub fn deeper(mut self) -> Built<Self> {
        self.depth += 1;
        if self.depth > limits::DEPTH {
            Err(too_deep(self.span()))
        } else {
            Ok(self)
        }
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Node<'a>> + use<'a> {
        let (context, depth) = (self.context, self.depth);
        self.pair.clone().into_inner().map(move |pair| Node {
            pair,
            context,
            depth,
        })
    }

    pub fn all(&self, rule: Rule) -> impl DoubleEndedIterator<Item = Node<'a>> + use<'a> {
        self.parts().filter(move |part| part.rule() == rule)
    }

    pub fn find(&self, rule: Rule) -> Option<Node<'a>> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.find(rule).is_some()
    }

    /// A part that the grammar guarantees.
    pub fn get(&self, rule: Rule) -> Built<Node<'a>> {
        self.nth(rule, 0)
    }

    pub fn nth(&self, rule: Rule, index: usize) -> Built<Node<'a>> {
        self.all(rule).nth(index).ok_or_else(|| self.unforeseen())
    }

    /// The one part among `candidates`; an option given twice is an error.
    pub fn once(mut candidates: impl Iterator<Item = Node<'a>>) -> Built<Option<Node<'a>>> {
        match (candidates.next(), candidates.next()) {
            (Some(first), Some(second)) => {
                Err(Diagnostic::new(Code::Duplicate, "this is given twice")
                    .label(second.span(), "given again here")
                    .label(first.span(), "first given here")
                    .help("merge the two, or delete one"))
            }
            (first, _) => Ok(first),
        }
    }

    /// Whether it has a keyword that may be given once.
    pub fn option(&self, keyword: Rule) -> Built<bool> {
        Ok(Self::once(self.all(keyword))?.is_some())
    }

    pub fn word(&self) -> Name {
        Name {
            text: self.text().to_owned(),
            span: self.span(),
        }
    }

    /// The first name among its parts.
    pub fn name(&self) -> Built<Name> {
        Ok(self.get(Rule::name)?.word())
    }

    /// The error for a shape that the grammar allows and the tree builder does not know.
    pub fn unforeseen(&self) -> Diagnostic {
        Diagnostic::new(Code::Internal, "the parser lost its way")
            .label(self.span(), "while reading this")
            .help("this is a bug in Daedal; please report it with this file")
    }
}
