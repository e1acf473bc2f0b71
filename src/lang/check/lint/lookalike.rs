//! Warnings of what is legal here, and means something else in other languages.

use crate::diagnostic::{Code, Diagnostic, FileId, Sources};
use crate::lang::check::Checker;
use crate::lang::syntax::token::{self, Token, TokenKind};
use crate::lang::syntax::tree::{Block, Expr, ExprKind, StatementKind};

/// Comments that read as Python's division, as in `n = n // 2`.
pub fn divisions(file: FileId, sources: &Sources) -> Vec<Diagnostic> {
    let text = sources.text(sources.whole(file));
    let tokens = token::scan(file, text).unwrap_or_default();
    let lines = tokens.split(|token| token.kind == TokenKind::Newline);
    lines.filter_map(division).collect()
}

fn division(line: &[Token]) -> Option<Diagnostic> {
    let [before @ .., value, comment] = line else {
        return None;
    };
    let divisor = comment
        .text
        .strip_prefix("//")?
        .trim()
        .parse::<u32>()
        .ok()?;
    let is_value = value.kind == TokenKind::Word || value.text == ")";
    let is_assigned = before
        .iter()
        .any(|token| matches!(token.text, "=" | "+=" | "-=" | "return"));
    // A comment that has been set apart by more blanks is meant as one.
    let is_close = comment.span.start() - value.span.end() <= 1;
    (is_value && is_assigned && is_close && divisor > 1).then(|| {
        Diagnostic::new(
            Code::CommentedDivisor,
            "`//` begins a comment, and does not divide",
        )
        .label(comment.span, "this is ignored")
        .help("write `/`, which rounds down; if this is a comment, put two blanks before it")
        .fix(comment.span.part(0, 2), "/")
    })
}

impl Checker<'_> {
    /// `while true { step p d }` looks like a slide up to a wall.
    pub fn warn_of_endless_steps(&mut self, test: &Expr, body: &Block) {
        let step = body
            .iter()
            .find(|statement| matches!(statement.kind, StatementKind::Step(..)));
        if let (ExprKind::Bool(true), Some(step)) = (&test.kind, step) {
            let message = "this loop ends only when it is blocked, and then none of it happens";
            self.report(
                Diagnostic::new(Code::BlockedLoop, message)
                    .label(test.span, "always true")
                    .label(step.span, "a blocked step takes back the earlier ones too")
                    .help("stop before the obstacle: `while free(p + d) { step p d }`"),
            );
        }
    }
}
