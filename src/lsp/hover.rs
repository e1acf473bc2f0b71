//! What the thing under the cursor is: a name, a keyword, or a cell of a level.

use super::Query;
use super::analysis::Analysis;
use super::vocabulary::{self, HOOK_NAMES, look_up};
use crate::check::{ATTRIBUTES, BUILT_INS};
use crate::diagnostic::{Span, printable};
use crate::input::text::{self, Text};
use crate::syntax::token::TokenKind;
use crate::syntax::tree::Sort;
use serde_json::{Value, json};

/// The lines of a declaration that are quoted.
const QUOTED_LINES: usize = 12;

pub(super) fn hover(query: &Query) -> Option<Value> {
    let (analysis, cursor) = (&query.document.analysis, query.cursor()?);
    let (span, text) = name(analysis, cursor)
        .or_else(|| cell(analysis, cursor))
        .or_else(|| word(analysis, cursor))?;
    Some(
        json!({ "range": analysis.range(span), "contents": { "kind": "markdown", "value": printable(&text) } }),
    )
}

fn name(analysis: &Analysis, cursor: usize) -> Option<(Span, String)> {
    if let Some((name, inherited)) = analysis.superseded_at(cursor) {
        return Some((
            name.span,
            format!("in place of:\n\n{}", quote(analysis, inherited.span)),
        ));
    }
    let (span, entry) = analysis.entry_at(cursor)?;
    let detail = entry
        .detail
        .as_ref()
        .map(|detail| format!("`{}`: {detail}", entry.name));
    let declaration =
        (entry.sort != Sort::Local || detail.is_none()).then(|| quote(analysis, entry.extent));
    Some((
        span,
        detail
            .into_iter()
            .chain(declaration)
            .collect::<Vec<_>>()
            .join("\n\n"),
    ))
}

/// A declaration with the comments above and beside it, and the file that it is from.
fn quote(analysis: &Analysis, extent: Span) -> String {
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
    let origin = if extent.file == analysis.root {
        String::new()
    } else {
        format!("\n\nfrom `{}`", source.name)
    };
    format!("```daedal\n{}\n```{origin}", lines.join("\n"))
}

/// A built-in name or a keyword.
fn word(analysis: &Analysis, cursor: usize) -> Option<(Span, String)> {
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
        _ => None,
    };
    Some((span, meaning?.into()))
}

fn cell(analysis: &Analysis, cursor: usize) -> Option<(Span, String)> {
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
    let quotes: String = items
        .map(|item| format!("\n\n{}", quote(analysis, item.span)))
        .collect();
    Some((
        cells[x].span,
        format!("{piece}`{}`{place}{quotes}", tile.name),
    ))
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
