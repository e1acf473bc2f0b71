//! The editor's side of the language server protocol, over standard input and output.

use crate::run::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

pub struct Editor {
    pub folder: Folder,
    /// What the server says that it can do.
    pub capabilities: Value,
    child: Child,
    incoming: Receiver<Value>,
    /// Messages that came while another was awaited.
    unread: Vec<Value>,
    count: u32,
}

impl Editor {
    /// An editor that can do all but show inlay hints.
    pub fn new(folder: Folder) -> Self {
        let kinds = json!({ "valueSet": (1..=25).collect::<Vec<_>>() });
        let fixes = json!({ "codeActionKind": { "valueSet": ["quickfix"] } });
        let text = json!({
            "hover": { "contentFormat": ["markdown", "plaintext"] },
            "completion": { "completionItemKind": kinds },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "codeAction": { "codeActionLiteralSupport": fixes, "isPreferredSupport": true },
            "publishDiagnostics": { "relatedInformation": true },
            "rename": { "prepareSupport": true },
        });
        Self::with_capabilities(folder, json!({ "textDocument": text }))
    }

    pub fn with_capabilities(folder: Folder, capabilities: Value) -> Self {
        // Only a count of bytes ends a search, so that no answer depends on the speed of the machine.
        let mut child = folder
            .command(&["lsp", "--time-limit", "1000h", "--memory-limit", "16M"])
            .env("XDG_CACHE_HOME", folder.path().join(".cache"))
            .spawn()
            .unwrap();
        let ((sender, incoming), mut stdout) =
            (channel(), BufReader::new(child.stdout.take().unwrap()));
        std::thread::spawn(move || {
            while let [header, _] = &stdout
                .by_ref()
                .lines()
                .take(2)
                .map(Result::unwrap)
                .collect::<Vec<_>>()[..]
            {
                let mut body = vec![
                    0;
                    header
                        .strip_prefix("Content-Length: ")
                        .unwrap()
                        .parse()
                        .unwrap()
                ];
                stdout.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        let mut editor = Self {
            folder,
            capabilities: Value::Null,
            child,
            incoming,
            unread: Vec::new(),
            count: 0,
        };
        let reply = editor.request(
            "initialize",
            json!({ "rootUri": editor.uri(""), "capabilities": capabilities }),
        );
        editor.capabilities = reply["result"]["capabilities"].clone();
        editor.notify("initialized", json!({}));
        editor
    }

    /// The URI of a file in the folder. A name that is a URI already stays as it is.
    pub fn uri(&self, name: &str) -> String {
        let path = self
            .folder
            .path()
            .canonicalize()
            .unwrap()
            .join(name)
            .display()
            .to_string();
        if name.contains(':') {
            name.into()
        } else {
            format!("file://{}", path.replace(' ', "%20").replace('é', "%C3%A9"))
        }
    }

    pub fn send(&mut self, body: &str) {
        write!(
            self.child.stdin.as_ref().unwrap(),
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The first message that passes a test. The wait is there only to turn a hang into a failure.
    #[track_caller]
    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            let message = self.incoming.recv_timeout(Duration::from_secs(120));
            self.unread.push(
                message.unwrap_or_else(|_| panic!("nothing more came after {:?}", self.unread)),
            );
        }
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
        self.receive(|message| message["id"] == id && message["method"].is_null())
    }

    /// The response to a request about a document.
    pub fn about(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Opens or changes a document, and returns its first diagnostics.
    pub fn write(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.count += 1;
        let (uri, version) = (self.uri(name), self.count);
        self.unread
            .retain(|message| message["params"]["uri"] != uri);
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "version": version, "text": text } }),
        );
        diagnostics(self.receive(|message| message["params"]["version"] == version))
    }

    /// The next diagnostics of a document.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        diagnostics(self.receive(|message| message["params"]["uri"] == uri))
    }

    /// Opens a text whose `‸` marks the cursor, and gives the result of a request there.
    pub fn at(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.write(name, &marked.replace('‸', ""));
        let mut response = self.about(
            method,
            name,
            json!({ "position": position(marked, marked.find('‸').unwrap()) }),
        );
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn diagnostics(message: Value) -> Vec<Value> {
    message["params"]["diagnostics"].as_array().unwrap().clone()
}

pub fn position(text: &str, offset: usize) -> Value {
    let lines: Vec<_> = text[..offset].split('\n').collect();
    json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() })
}

/// The bytes of `text` that a range covers.
pub fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |place: &Value| {
        let start: usize = text
            .split_inclusive('\n')
            .take(place["line"].as_u64().unwrap() as usize)
            .map(str::len)
            .sum();
        (start..=text.len())
            .find(|&at| text.is_char_boundary(at) && position(text, at) == *place)
            .unwrap()
    };
    offset(&range["start"])..offset(&range["end"])
}

/// `text` after some edits, which are in order.
pub fn edited(text: &str, edits: &Value) -> String {
    let mut result = text.to_owned();
    for edit in edits.as_array().into_iter().flatten().rev() {
        result.replace_range(
            bytes(text, &edit["range"]),
            edit["newText"].as_str().unwrap(),
        );
    }
    result
}
