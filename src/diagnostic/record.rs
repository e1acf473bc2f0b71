//! A diagnostic as JSON.

use super::{Diagnostic, Label, Sources};
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "type", rename = "diagnostic")]
pub(crate) struct DiagnosticRecord<'a> {
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    labels: Vec<LabelRecord>,
    notes: &'a [String],
    fix: Option<LabelRecord>,
}

/// A label's place and its text.
#[derive(Serialize)]
pub(crate) struct LabelRecord {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    text: String,
}

impl Diagnostic {
    pub fn record(&self, sources: &Sources) -> DiagnosticRecord<'_> {
        let locate = |label: &Label| label.record(sources);
        let labels: Vec<LabelRecord> = self.labels.iter().map(locate).collect();
        let place = labels.first();
        DiagnosticRecord {
            severity: self.severity(),
            code: self.code.as_str(),
            message: &self.message,
            help: self.help.as_deref(),
            file: place.map(|place| place.file.clone()),
            line: place.map(|place| place.line),
            column: place.map(|place| place.column),
            labels,
            notes: &self.notes,
            fix: self.fix.as_ref().map(locate),
        }
    }

    /// The record, as a reader of the output would find it.
    #[cfg(test)]
    pub fn to_json(&self, sources: &Sources) -> serde_json::Value {
        serde_json::to_value(self.record(sources)).unwrap()
    }
}

impl Label {
    pub fn record(&self, sources: &Sources) -> LabelRecord {
        let source = sources.get(self.span.file);
        let (line, column) = source.position(self.span.start());
        let (end_line, end_column) = source.position(self.span.end());
        LabelRecord {
            file: source.name.clone(),
            line,
            column,
            end_line,
            end_column,
            text: self.text.clone(),
        }
    }
}
