//! A diagnostic as JSON.

use super::{Diagnostic, Label, Sources};
use serde_json::{Value, json};

impl Diagnostic {
    /// The `diagnostic` record of the JSON output.
    pub fn to_json(&self, sources: &Sources) -> Value {
        let locate = |label: &Label| label.to_json(sources);
        let labels: Vec<Value> = self.labels.iter().map(locate).collect();
        let place = labels.first().unwrap_or(&Value::Null);
        json!({
            "type": "diagnostic", "severity": self.severity(), "code": self.code.as_str(),
            "message": self.message, "help": self.help,
            "file": place["file"], "line": place["line"], "column": place["column"],
            "labels": labels, "notes": self.notes, "fix": self.fix.as_ref().map(locate),
        })
    }
}

impl Label {
    /// Its place and its text, as the JSON output gives them.
    pub fn to_json(&self, sources: &Sources) -> Value {
        let source = sources.get(self.span.file);
        let (line, column) = source.position(self.span.start());
        let (end_line, end_column) = source.position(self.span.end());
        json!({
            "file": source.name, "line": line, "column": column,
            "end_line": end_line, "end_column": end_column, "text": self.text,
        })
    }
}
