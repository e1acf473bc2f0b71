//! URIs as editors spell them. Some leave in characters such as `[`, which `lsp_types` refuses.

use lsp_server::Message;
use serde_json::Value;
use std::collections::HashMap;

/// What may stand in a URI as it is, besides letters and digits.
const PLAIN: &[u8] = b"-._~:/?#@!$&'()*+,;=%";

/// The editor's spelling of each URI that had to be escaped, by the escaped form.
#[derive(Default)]
pub(super) struct Spellings(HashMap<String, String>);

impl Spellings {
    /// Escapes the URIs in the parameters of a message from the editor.
    pub fn escape(&mut self, params: &mut Value) {
        let escape = |byte: u8| match byte.is_ascii_alphanumeric() || PLAIN.contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        each_uri(params, &mut |uri| {
            let escaped: String = uri.bytes().map(escape).collect();
            if escaped != *uri {
                self.0
                    .insert(escaped.clone(), std::mem::replace(uri, escaped));
            }
        });
    }

    /// Spells the URIs in a message to the editor as it does, or it would not know them.
    pub fn restore(&self, message: Message) -> serde_json::Result<Message> {
        if self.0.is_empty() {
            return Ok(message);
        }
        let mut message = serde_json::to_value(message)?;
        each_uri(&mut message, &mut |uri| {
            if let Some(original) = self.0.get(uri) {
                uri.clone_from(original);
            }
        });
        serde_json::from_value(message)
    }
}

fn each_uri(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_uri(item, visit)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match (name.as_str(), field) {
                    ("uri" | "rootUri", Value::String(uri)) => visit(uri),
                    // The edits of a rename or a fix are keyed by their files.
                    ("changes", Value::Object(edits)) => {
                        for (mut uri, list) in std::mem::take(edits) {
                            visit(&mut uri);
                            edits.insert(uri, list);
                        }
                    }
                    (_, field) => each_uri(field, visit),
                }
            }
        }
        _ => {}
    }
}
