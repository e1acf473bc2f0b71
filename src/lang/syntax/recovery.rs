//! Going on after a mistake: where a broken declaration ends, and what else is wrong in it.

use super::token::{Token, TokenKind};
use super::vocabulary::DECLARATION_WORDS;
use super::{Grammar, Rule, idiom, mistake, too_deep};
use crate::diagnostic::{Diagnostic, Span, nearest};
use pest::Parser;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;

/// How many bytes of one file may be parsed again in search of repairs and further mistakes.
pub(super) const PATIENCE: usize = 300_000;

/// Where the grammar gave up, and the words and signs that it would have taken there.
#[derive(Default)]
pub(super) struct Failure {
    pub offset: usize,
    expected: Vec<String>,
    pub too_deep: bool,
}

impl Failure {
    pub fn expects(&self, sign: &str) -> bool {
        self.expected.iter().any(|expected| expected == sign)
    }
}

/// Where the item that begins `text` ends, or else how it fails.
pub(super) fn examine(text: &str) -> Result<usize, Failure> {
    // The switch belongs to the whole process, and slows every parse while it is on.
    static DETAIL: Mutex<()> = Mutex::new(());
    let turn = DETAIL.lock();
    pest::set_error_detail(true);
    let parsed = Grammar::parse(Rule::item, text);
    pest::set_error_detail(false);
    drop(turn);
    parsed
        .map(|mut pairs| pairs.next().map_or(0, |item| item.as_span().end()))
        .map_err(|error| {
            let too_deep = matches!(error.variant, pest::error::ErrorVariant::CustomError { .. });
            let Some(attempts) = error.parse_attempts() else {
                return Failure {
                    too_deep,
                    ..Failure::default()
                };
            };
            let expected = attempts
                .expected_tokens()
                .iter()
                .map(ToString::to_string)
                .collect();
            Failure {
                offset: attempts.max_position,
                expected,
                too_deep,
            }
        })
}

/// The grammar ends a declaration, of `length` tokens, before a later line of it that has a mistake.
/// If it has done so, this is the file with that line joined on, so that the mistake can be found.
pub(super) fn rejoin(file: &str, tokens: &[Token], length: usize) -> Option<String> {
    let (parsed, later) = tokens.split_at(length);
    let mut later = later
        .iter()
        .filter(|token| token.kind != TokenKind::Newline);
    let next = later.next()?;
    let word = parsed.iter().find(|token| token.text != "replace")?;
    let belongs = match (word.text, next.text) {
        ("draw", word) => {
            let clauses = ["for", "color", "shape", "text", "facing", "size"];
            clauses.contains(&word)
                || indent(file, next) > indent(file, &parsed[0]) && nearest(word, clauses).is_some()
        }
        ("level", "expect") | ("goal" | "never" | "def", "and" | "or") => true,
        ("tile", "on") => {
            indent(file, next) > 0
                || later
                    .next()
                    .is_some_and(|hook| matches!(hook.text, "enter" | "leave"))
        }
        _ => false,
    };
    let gap = parsed.last()?.span.end()..next.span.start();
    belongs.then(|| {
        let mut joined = file.to_owned();
        joined.replace_range(gap.clone(), &" ".repeat(gap.len()));
        joined
    })
}

/// A declaration that does not parse. Offsets are those of the file, whatever has been mended.
pub(super) struct Broken<'a> {
    pub file: &'a str,
    /// The last is not a line end.
    pub tokens: &'a [Token<'a>],
    /// Its text, with the mistakes so far repaired or blanked out.
    mended: String,
    /// Where the last of those ended; later edits come after it.
    pub settled: usize,
    /// How much longer they have made the text.
    growth: isize,
    patience: &'a Cell<usize>,
}

/// What is left of a broken declaration.
pub(super) struct Salvage {
    /// How many tokens it has.
    pub length: usize,
    /// Its text with the bad lines of its blocks blanked out, if that parses.
    pub remainder: Option<String>,
    /// The words that were skipped, and those that were meant.
    pub doubtful: Vec<String>,
}

impl Salvage {
    /// Keeps nothing of the declaration that `tokens` begin with.
    pub fn give_up(&mut self, tokens: &[Token]) {
        self.remainder = None;
        let words = tokens[..self.length]
            .iter()
            .map(|token| token.text.to_owned());
        self.doubtful.extend(words);
    }
}

impl<'a> Broken<'a> {
    /// The declaration that begins `rest`, and fails at `offset`.
    pub fn new(
        file: &'a str,
        rest: &'a [Token<'a>],
        offset: usize,
        patience: &'a Cell<usize>,
    ) -> Self {
        let tokens = &rest[..extent(file, rest, offset)];
        let tokens = &tokens[..=tokens
            .iter()
            .rposition(|token| token.kind != TokenKind::Newline)
            .unwrap_or(0)];
        let whole = tokens[0].span.to(tokens[tokens.len() - 1].span);
        Self {
            file,
            tokens,
            mended: file[whole.range()].to_owned(),
            settled: whole.start(),
            growth: 0,
            patience,
        }
    }

    /// Reports each of its mistakes that can be told apart from those before.
    pub fn report(mut self, mut failure: Failure, errors: &mut Vec<Diagnostic>) -> Salvage {
        let mut salvage = Salvage {
            length: self.tokens.len(),
            remainder: None,
            doubtful: Vec::new(),
        };
        let (mut skipped, mut is_guess) = (Vec::new(), false);
        loop {
            if failure.too_deep {
                errors.push(too_deep(self.tokens[0].span));
                break;
            }
            let (at, expected) = self.culprit(failure);
            let error = mistake::explain(&self, at, &expected);
            let line = self.match_statement(at).or_else(|| self.statement_line(at));
            let fix = error.fix.clone();
            errors.push(error);
            salvage
                .doubtful
                .extend(fix.iter().map(|fix| fix.text.clone()));
            let (span, replacement) = match (line, fix) {
                (Some(line), _) => {
                    let span = self.tokens[line.start]
                        .span
                        .to(self.tokens[line.end - 1].span);
                    skipped.extend(&self.tokens[line]);
                    (span, " ".repeat(span.range().len()))
                }
                (None, Some(fix)) if self.can_edit(fix.span) && (at > 0 || fix.text != "//") => {
                    is_guess = true;
                    (fix.span, fix.text)
                }
                _ => break,
            };
            let result = self.attempt(span, &replacement);
            self.mended.replace_range(
                self.local(span.start())..self.local(span.end()),
                &replacement,
            );
            (self.growth, self.settled) = (self.growth + growth(span, &replacement), span.end());
            match result {
                Ok(end) if end >= span.end() => {
                    salvage.length = self
                        .tokens
                        .partition_point(|token| token.span.start() < end)
                        .max(1);
                    salvage.remainder = (!is_guess).then(|| self.mended.clone());
                    break;
                }
                Err(next) if next.offset > span.end() => failure = next,
                _ => break,
            }
        }
        if matches!(self.tokens[0].text, "#" | "/*" | "-") {
            // The words of a comment declare nothing.
            skipped = vec![&self.tokens[0]];
        } else if salvage.remainder.is_none() {
            skipped = self.tokens[..salvage.length].iter().collect();
        }
        // A name may be meant inside a text too, as in a pattern `"{x} {y}"`.
        let names = skipped.iter().flat_map(|token| {
            let inside = token.text.split(['{', '}']).skip(1).step_by(2);
            inside.chain([token.text])
        });
        salvage.doubtful.extend(names.map(str::to_owned));
        salvage
    }

    /// Whether `span` lies in the part of the declaration that no edit has passed. A fix may reach
    /// beyond the last token, as over the blanks that end a comment.
    fn can_edit(&self, span: Span) -> bool {
        let last = self.tokens[self.tokens.len() - 1].span;
        self.settled <= span.start() && span.end() <= last.end().max(self.settled)
    }

    fn local(&self, offset: usize) -> usize {
        (offset - self.tokens[0].span.start()).saturating_add_signed(self.growth)
    }

    /// Parses the text with `replacement` at `span`. Once patience has run out, it gets nowhere.
    pub fn attempt(&self, span: Span, replacement: &str) -> Result<usize, Failure> {
        let before = self.mended.get(..self.local(span.start()));
        let after = self.mended.get(self.local(span.end())..);
        let (before, after) = before.zip(after).ok_or_else(Failure::default)?;
        let left = self
            .patience
            .get()
            .checked_sub(before.len() + after.len())
            .ok_or_else(Failure::default)?;
        self.patience.set(left);
        let edited = before.len() + replacement.len();
        let global = |offset: usize| {
            offset
                .checked_sub(edited)
                .map_or(span.start(), |beyond| span.end() + beyond)
        };
        let result = examine(&[before, replacement, after].concat());
        result.map(global).map_err(|failure| Failure {
            offset: global(failure.offset),
            ..failure
        })
    }

    /// Whether the grammar accepts the text up to the end of `token`.
    fn is_taken(&self, token: &Token) -> bool {
        let kept = self.local(token.span.end());
        kept > self.patience.get()
            || examine(&[&self.mended[..kept], " \u{1}"].concat())
                .is_err_and(|failure| failure.offset > kept)
    }

    /// What the grammar makes of the text up to `offset`, followed by something that fits nowhere.
    fn probe(&self, offset: usize) -> Option<Failure> {
        let last = self.tokens[self.tokens.len() - 1].span;
        let tail = Span::new(
            last.file,
            offset.clamp(self.settled, last.end()),
            last.end(),
        );
        self.attempt(tail, " \u{1}")
            .err()
            .filter(|failure| !failure.expected.is_empty())
    }

    /// The index of the token to blame, which may be a line end or one past the last, and what
    /// was expected in its place.
    fn culprit(&self, failure: Failure) -> (usize, Failure) {
        let tokens = self.tokens;
        let mut at = tokens.partition_point(|token| token.span.end() <= failure.offset);
        let line = self.line(at);
        let is_unclosed =
            |token: &Token| token.kind == TokenKind::Unclosed && token.span.start() >= self.settled;
        if let Some(quote) = tokens[line.start..at].iter().position(is_unclosed) {
            return (line.start + quote, failure);
        }
        // The grammar gets to the end of `onn`, or of a keyword used as a name, before it fails.
        if let Some(last) = tokens[..at]
            .last()
            .filter(|last| last.span.start() >= self.settled)
            && last.span.end() == failure.offset
            && matches!(last.kind, TokenKind::Word | TokenKind::Number)
            && !self.is_taken(last)
        {
            at -= 1;
        }
        if tokens.get(at).is_some_and(|token| {
            token.kind == TokenKind::String && token.span.start() < failure.offset
        }) {
            return (at, failure);
        }
        let here = tokens
            .get(at)
            .map_or(usize::MAX, |token| token.span.start());
        let expected = self.probe(here).map(|probed| Failure {
            offset: here,
            ..probed
        });
        (at, expected.unwrap_or(failure))
    }

    /// What could have gone on the line before the token `at`, if that token begins a line.
    pub fn line_before(&self, at: usize) -> Option<(usize, Failure)> {
        let end = self.tokens[..at]
            .iter()
            .rposition(|token| token.kind != TokenKind::Newline)?
            + 1;
        (end < at).then(|| Some((end, self.probe(self.tokens[end - 1].span.end())?)))?
    }

    /// The tokens of the line of the token `at`.
    pub fn line(&self, at: usize) -> Range<usize> {
        let is_break = |token: &Token| token.kind == TokenKind::Newline;
        let start = self.tokens[..at]
            .iter()
            .rposition(is_break)
            .map_or(0, |before| before + 1);
        start
            ..self.tokens[at..]
                .iter()
                .position(is_break)
                .map_or(self.tokens.len(), |length| at + length)
    }

    /// The `match` that the token `at` is directly in, if that is written as a statement.
    fn match_statement(&self, at: usize) -> Option<Range<usize>> {
        let word = idiom::statement_match(self.tokens, at)?;
        let mut depth = 0;
        let last = self.tokens[word..].iter().position(|token| {
            depth += token.nesting();
            depth == 0 && token.text == "}"
        })?;
        (self.tokens[word].span.start() >= self.settled).then_some(word..word + last + 1)
    }

    /// The line of the token `at`, if it is a whole statement of a block, which the rest can do without.
    fn statement_line(&self, at: usize) -> Option<Range<usize>> {
        let line = self.line(at);
        let depth = |tokens: &[Token]| tokens.iter().map(Token::nesting).sum::<isize>();
        let (before, words) = (&self.tokens[..line.start], &self.tokens[line.clone()]);
        let is_whole = |last: &Token| {
            last.kind != TokenKind::Sign || matches!(last.text, "{" | "}" | ")" | "]" | ";")
        };
        let follows_whole = before
            .iter()
            .rfind(|token| token.kind != TokenKind::Newline)
            .is_some_and(is_whole);
        let next = self.tokens[line.end..]
            .iter()
            .find(|token| token.kind != TokenKind::Newline)?;
        let stands_alone = follows_whole
            && words.first()?.nesting() == 0
            && !continues(next)
            && !continues(&words[0]);
        let is_open = matches!(
            words[words.len() - 1].text,
            "," | "+" | "-" | "=" | ":" | "and" | "or"
        );
        (depth(before) > 0
            && depth(words) == 0
            && stands_alone
            && !is_open
            && words[0].span.start() >= self.settled)
            .then_some(line)
    }
}

fn growth(span: Span, replacement: &str) -> isize {
    replacement.len() as isize - span.range().len() as isize
}

/// Whether a line that begins with `token` goes on from the one before.
fn continues(token: &Token) -> bool {
    token.kind == TokenKind::BlockText
        || matches!(
            token.text,
            "expect" | "else" | "then" | "and" | "or" | "on" | "{"
        )
}

/// How many of `tokens` belong to the declaration that they begin with, which fails at `offset`.
fn extent(text: &str, tokens: &[Token], offset: usize) -> usize {
    let margin = indent(text, &tokens[0]);
    let declares = |token: &Token| DECLARATION_WORDS.contains(&token.text);
    if tokens[0].text == "/*" {
        let close = tokens
            .windows(2)
            .position(|pair| pair[0].text == "*" && pair[1].text == "/");
        return close.map_or(tokens.len(), |star| star + 2);
    }
    // If every bracket finds a partner, they can be trusted more than the layout.
    let is_balanced = tokens.iter().map(Token::nesting).sum::<isize>() <= 0;
    let failing_line = text[..offset].rfind('\n').unwrap_or(0);
    let mut depth = 0;
    let ends = tokens.windows(2).position(|pair| {
        depth += pair[0].nesting();
        let next = &pair[1];
        if pair[0].kind != TokenKind::Newline
            || next.kind == TokenKind::Newline
            || next.span.end() < failing_line
        {
            return false;
        }
        let outdented = indent(text, next) <= margin;
        if declares(next)
            && (depth <= 0 && next.text != "when" || outdented && (depth <= 0 || !is_balanced))
        {
            return true;
        }
        // A run of lines that are no declarations at all is one mistake.
        let is_new =
            declares(&tokens[0]) || nearest(next.text, DECLARATION_WORDS.iter().copied()).is_some();
        depth <= 0 && outdented && is_new && next.nesting() == 0 && !continues(next)
    });
    ends.map_or(tokens.len(), |last| last + 1)
}

/// The blanks before a token that begins its line.
pub(super) fn indent(text: &str, token: &Token) -> usize {
    text[..token.span.start()]
        .bytes()
        .rev()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}
