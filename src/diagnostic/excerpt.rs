//! The few lines of a source that a report shows, made safe for `miette` and the terminal.
//!
//! `miette` panics on very long lines and on spans past the end, and drops an empty label at the
//! end of a file. So it never sees a source itself, only an excerpt that has none of these.

use super::{Label, Source, render::visible};
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use std::collections::BTreeSet;

/// Characters kept of one line.
const WIDTH: usize = 160;
/// Lines kept on each side of a label: one to show, one more in case two snippets are merged.
const MARGIN: usize = 2;

/// Cropped lines of one source, with their true numbers.
#[derive(Debug)]
pub(crate) struct Excerpt {
    name: String,
    text: String,
    numbers: Vec<usize>,
    /// The true column of the first label, from 0.
    column: usize,
    pub labels: Vec<LabeledSpan>,
}

impl Excerpt {
    /// Cuts out the surroundings of `labels`, of which there is at least one.
    /// A label over several lines marks only the first.
    pub fn new(source: &Source, labels: &[&Label]) -> Self {
        let line_of = |label: &Label| source.line_of(label.span.start());
        let starts = source.line_starts();
        let last = source.line_of(source.text.len().saturating_sub(1));
        let around =
            |line: usize| line.saturating_sub(MARGIN)..=(line + MARGIN).min(last).max(line);
        let numbers: BTreeSet<usize> = labels
            .iter()
            .flat_map(|label| around(line_of(label)))
            .collect();
        let column_of = |label: &Label| source.position(label.span.start()).1 - 1;
        let mut excerpt = Self {
            name: super::printable(&source.name),
            text: String::new(),
            numbers: numbers.iter().copied().collect(),
            column: column_of(labels[0]),
            labels: Vec::new(),
        };
        for number in numbers {
            // Neighbouring lines are cropped alike, so that a grid stays aligned.
            let closest = labels
                .iter()
                .min_by_key(|label| line_of(label).abs_diff(number));
            let focus = closest.map_or(0, |label| column_of(label));
            let skipped = if focus < WIDTH - 20 {
                0
            } else {
                focus - WIDTH / 2
            };
            let places = excerpt.push_line(source.line(number), skipped);
            let place = |offset: usize| {
                let index = places.partition_point(|&(from, _)| from < offset - starts[number]);
                places[index.min(places.len() - 1)].1
            };
            for (index, label) in labels
                .iter()
                .enumerate()
                .filter(|(_, label)| line_of(label) == number)
            {
                let (start, end) = (place(label.span.start()), place(label.span.end()));
                let text = Some(super::printable(&label.text));
                excerpt.labels.push(match index {
                    0 => LabeledSpan::new_primary_with_span(text, start..end),
                    _ => LabeledSpan::new_with_span(text, start..end),
                });
            }
        }
        excerpt
    }

    /// Appends a cropped line. Returns where each kept character was and is, and then the end.
    fn push_line(&mut self, line: &str, skipped: usize) -> Vec<(usize, usize)> {
        if skipped > 0 {
            self.text.push('…');
        }
        let mut characters = line.char_indices().skip(skipped);
        let mut places = Vec::new();
        for (offset, character) in characters.by_ref().take(WIDTH) {
            places.push((offset, self.text.len()));
            self.text.push(visible(character));
        }
        places.push((line.len(), self.text.len()));
        if characters.next().is_some() {
            self.text.push('…');
        }
        self.text.push('\n');
        places
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line_at = |offset: usize| self.text[..offset].matches('\n').count();
        let (first, last) = (line_at(span.offset()), line_at(span.offset() + span.len()));
        let (first, last) = (
            first.saturating_sub(before),
            (last + after).min(self.numbers.len() - 1),
        );
        let mut lengths = self.text.split_inclusive('\n').map(str::len);
        let start: usize = lengths.by_ref().take(first).sum();
        let length: usize = lengths.take(last + 1 - first).sum();
        // The header asks for a label alone, to learn its line and column.
        let primary = self
            .labels
            .iter()
            .any(|label| label.primary() && label.inner() == span);
        let column = match before {
            0 if primary => self.column,
            0 => self.text[start..span.offset()].chars().count(),
            _ => 0,
        };
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            &self.text.as_bytes()[start..start + length],
            (start, length).into(),
            self.numbers[first],
            column,
            last - first,
        )))
    }
}
