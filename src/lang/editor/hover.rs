//! What the thing under the cursor is: a name, a keyword, or a cell of a level.

use super::analysis::Analysis;
use super::vocabulary::{self, HOOK_NAMES, look_up};
use crate::diagnostic::{Span, printable};
use crate::lang::check::{ATTRIBUTES, BUILT_INS};
use crate::lang::input::text::{self, Text};
use crate::lang::syntax::token::TokenKind;
use crate::lang::syntax::tree::Sort;

/// The lines of a declaration that are quoted.
const QUOTED_LINES: usize = 12;

/// Part of a description.
pub(crate) enum Paragraph {
    /// Names and code in it stand between backquotes.
    Prose(String),
    /// Lines of a puzzle.
    Code(String),
}

impl Paragraph {
    pub fn plain(all: &[Self]) -> String {
        Self::join(all, |code| code.into())
    }

    pub fn markdown(all: &[Self]) -> String {
        Self::join(all, |code| {
            // A fence is longer than any run of backquotes inside it.
            let longest = code.split(|other| other != '`').map(str::len).max();
            let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
            format!("{fence}daedal\n{code}\n{fence}")
        })
    }

    fn join(all: &[Self], show_code: impl Fn(&str) -> String) -> String {
        let texts = all.iter().map(|paragraph| match paragraph {
            Self::Prose(prose) => prose.clone(),
            Self::Code(code) => show_code(code),
        });
        printable(&texts.collect::<Vec<_>>().join("\n\n"))
    }
}

type Description = (Span, Vec<Paragraph>);

/// The thing at the cursor, and what there is to say about it.
pub(crate) fn hover(analysis: &Analysis, cursor: usize) -> Option<Description> {
    name(analysis, cursor)
        .or_else(|| cell(analysis, cursor))
        .or_else(|| word(analysis, cursor))
}

fn name(analysis: &Analysis, cursor: usize) -> Option<Description> {
    let mut paragraphs = Vec::new();
    if let Some((name, inherited)) = analysis.superseded_at(cursor) {
        paragraphs.push(Paragraph::Prose("in place of:".into()));
        paragraphs.extend(quote(analysis, inherited.span));
        return Some((name.span, paragraphs));
    }
    let (span, entry) = analysis.entry_at(cursor)?;
    if let Some(detail) = &entry.detail {
        paragraphs.push(Paragraph::Prose(format!("`{}`: {detail}", entry.name)));
    }
    if entry.sort != Sort::Local || entry.detail.is_none() {
        paragraphs.extend(quote(analysis, entry.extent));
    }
    Some((span, paragraphs))
}

/// A declaration with the comments above and beside it, and the file that it is from.
fn quote(analysis: &Analysis, extent: Span) -> Vec<Paragraph> {
    let source = analysis.sources.get(extent.file);
    let (first, last) = (source.line_of(extent.start()), source.line_of(extent.end()));
    let comments = (0..first)
        .rev()
        .take_while(|&line| source.line(line).trim_start().starts_with("//"))
        .count();
    let mut lines: Vec<&str> = (first - comments..=last)
        .take(comments + QUOTED_LINES)
        .map(|line| source.line(line))
        .collect();
    lines.extend((last - first >= QUOTED_LINES).then_some("…"));
    let mut paragraphs = vec![Paragraph::Code(lines.join("\n"))];
    if extent.file != analysis.root {
        paragraphs.push(Paragraph::Prose(format!("from `{}`", source.name)));
    }
    paragraphs
}

/// A built-in name or a keyword.
fn word(analysis: &Analysis, cursor: usize) -> Option<Description> {
    let tokens = analysis.tokens();
    let token = tokens
        .iter()
        .find(|token| token.span.range().contains(&cursor))?;
    let (before, after) = analysis.source().text.split_at(cursor);
    let before = before.trim_end_matches(pest::unicode::XID_CONTINUE);
    let end = cursor
        + after
            .find(|character| !pest::unicode::XID_CONTINUE(character))
            .unwrap_or(after.len());
    let span = Span::new(analysis.root, before.len(), end);
    let word = analysis.sources.text(span);
    let begins_item = analysis
        .own_items()
        .any(|item| item.head.range().contains(&cursor));
    let meaning = match token.kind {
        TokenKind::Word if begins_item => vocabulary::meaning(word),
        TokenKind::String if before.rfind('{') <= before.rfind(['}', '"']) => None,
        TokenKind::Word | TokenKind::String if before.ends_with('.') && !before.ends_with("..") => {
            look_up(ATTRIBUTES, word)
        }
        TokenKind::Word | TokenKind::String => look_up(BUILT_INS, word)
            .or(look_up(HOOK_NAMES, word))
            .or(vocabulary::meaning(word)),
        TokenKind::Number => vocabulary::meaning(word),
        _ => None,
    };
    Some((span, vec![Paragraph::Prose(meaning?.into())]))
}

fn cell(analysis: &Analysis, cursor: usize) -> Option<Description> {
    let rules = analysis.rules.as_ref()?;
    let mut texts = rules
        .levels
        .iter()
        .filter_map(|level| Some((level.text?, level.through_input)));
    let (whole, through_input) = texts.find(|(text, _)| text.range().contains(&cursor))?;
    let (y, z, row) = rows(Text::new(&analysis.sources, whole))
        .into_iter()
        .find(|(.., row)| row.span.range().contains(&cursor))?;
    let keeps_indent = rules.grid.ragged || rules.space_is_tile();
    let cells: Vec<Text> = if keeps_indent { row } else { row.trimmed() }
        .cells(rules)
        .collect();
    let is_pointed_at = |cell: &Text| cell.span.range().contains(&cursor);
    let x = cells.iter().position(is_pointed_at)?;
    let spelling = rules.spelling(rules.symbol_written(cells[x].text)?)?;
    // An input also holds words and numbers, and only its format knows where its grid begins.
    let run = cells
        .split(|cell| cell.text == " ")
        .find(|run| run.iter().any(is_pointed_at))
        .unwrap_or_default();
    let place = match (through_input, rules.grid.layered) {
        (true, _)
            if run
                .iter()
                .any(|cell| rules.symbol_written(cell.text).is_none()) =>
        {
            return None;
        }
        (true, _) => String::new(),
        (false, true) => format!(" at `cell({x}, {y}, {z})`"),
        (false, false) => format!(" at `cell({x}, {y})`"),
    };
    let (tile, kind) = (
        &rules.tiles[spelling.tile],
        spelling.piece.map(|(kind, _)| &rules.kinds[kind]),
    );
    let piece = kind
        .map(|kind| format!("`{}` on ", kind.name))
        .unwrap_or_default();
    let declared = kind.map(|kind| kind.span).into_iter().chain([tile.span]);
    let items = declared.filter_map(|span| {
        analysis
            .items
            .iter()
            .find(|item| item.span.file == span.file && item.span.range().contains(&span.start()))
    });
    let mut paragraphs = vec![Paragraph::Prose(format!("{piece}`{}`{place}", tile.name))];
    paragraphs.extend(items.flat_map(|item| quote(analysis, item.span)));
    Some((cells[x].span, paragraphs))
}

/// The rows of a level's text, each after its `y` and `z`.
fn rows(level: Text<'_>) -> Vec<(usize, usize, Text<'_>)> {
    let mut lines: Vec<Text> = level.lines().collect();
    text::dedent(&mut lines);
    let layers = lines
        .split(|line| line.text.is_empty())
        .filter(|layer| !layer.is_empty());
    layers
        .enumerate()
        .flat_map(|(z, layer)| layer.iter().enumerate().map(move |(y, &row)| (y, z, row)))
        .collect()
}
