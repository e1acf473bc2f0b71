//! A diagnostic as a report for people.

use super::{Diagnostic, Label, Sources, excerpt::Excerpt};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, Severity, SourceCode};
use std::fmt::{self, Display};

/// Whether a report has colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// No escape codes.
    Plain,
    /// Colours for a terminal.
    Colored,
}

impl Diagnostic {
    /// The report for people. It ends with a line end.
    pub fn render(&self, sources: &Sources, style: Style) -> String {
        let paint = |colour: &str, text: &str| match style {
            Style::Plain => text.to_owned(),
            Style::Colored => format!("\x1b[1;{colour}m{text}\x1b[0m"),
        };
        let heading = format!("{}[{}]", self.severity(), self.code.as_str());
        let heading = paint(if self.is_error() { "31" } else { "33" }, &heading);
        let mut report = format!("{heading}: {}\n", printable(&self.message));
        report += &excerpts(&self.labels, self.is_error(), sources, style);
        let notes = self.notes.iter().map(|note| ("note:", note));
        for (kind, text) in notes.chain(self.help.iter().map(|help| ("help:", help))) {
            let text = printable(text).replace('\n', "\n        ");
            report += &format!("  {} {text}\n", paint("36", kind));
        }
        report
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }

    pub(super) fn severity(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }
}

/// The lines that `labels` point at, framed, with the labels under them.
pub(crate) fn excerpts(
    labels: &[Label],
    is_error: bool,
    sources: &Sources,
    style: Style,
) -> String {
    let mut by_file: Vec<Vec<&Label>> = Vec::new();
    for label in labels {
        match by_file
            .iter_mut()
            .find(|group| group[0].span.file == label.span.file)
        {
            Some(group) => group.push(label),
            None => by_file.push(vec![label]),
        }
    }
    let excerpts = by_file
        .iter()
        .map(|group| Excerpt::new(sources.get(group[0].span.file), group));
    let theme = match style {
        Style::Plain => GraphicalTheme::unicode_nocolor(),
        Style::Colored => GraphicalTheme::unicode(),
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_links(false);
    let draw = |excerpt: Excerpt| {
        let mut drawn = String::new();
        // Writing to a string cannot fail, and an excerpt holds all its labels.
        let _ = handler.render_report(&mut drawn, &Snippet(excerpt, is_error));
        // What comes before the frame is the snippet's empty message.
        let frame = drawn
            .find('╭')
            .and_then(|corner| drawn[..corner].rfind('\n'));
        drawn.split_off(frame.map_or(0, |end| end + 1))
    };
    excerpts.map(draw).collect()
}

/// Text from a file with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|character| {
            if character == '\n' {
                character
            } else {
                visible(character)
            }
        })
        .collect()
}

/// A stand-in for a character that would move the cursor or reorder the text.
pub(super) fn visible(character: char) -> char {
    match character {
        '\t' => character,
        '\0'..='\x1F' => char::from_u32(0x2400 + character as u32).unwrap_or(' '),
        '\x7F'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' => {
            '\u{FFFD}'
        }
        _ => character,
    }
}

/// The labelled lines of one file, and whether they belong to an error.
#[derive(Debug)]
struct Snippet(Excerpt, bool);

impl Display for Snippet {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet {}

impl miette::Diagnostic for Snippet {
    fn severity(&self) -> Option<Severity> {
        Some(if self.1 {
            Severity::Error
        } else {
            Severity::Warning
        })
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.0)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.0.labels.iter().cloned()))
    }
}
