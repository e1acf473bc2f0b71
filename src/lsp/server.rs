//! The life of a session, and which part answers which message.

use super::solver::{News, Solver};
use super::workspace::{Document, Workspace};
use super::{Query, completion, contained, diagnostics, hints, hover, navigation, place, rename};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};
use std::io;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Unborn,
    Running,
    ShutDown,
}

type Reply = Result<Value, (ErrorCode, String)>;

pub(super) struct Server {
    stage: Stage,
    /// What the client says that it can do.
    client: Value,
    workspace: Workspace,
    solver: Solver,
    /// Requests for each level's optimum, which wait until the solver has it.
    waiting: Vec<Request>,
    outbox: Vec<Message>,
    requests_made: i32,
}

impl Server {
    pub fn new(solver: Solver) -> Self {
        Self {
            stage: Stage::Unborn,
            client: Value::Null,
            workspace: Workspace::default(),
            solver,
            waiting: Vec::new(),
            outbox: Vec::new(),
            requests_made: 0,
        }
    }

    pub fn is_shut_down(&self) -> bool {
        self.stage == Stage::ShutDown
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.outbox
            .drain(..)
            .try_for_each(|message| message.write(&mut io::stdout().lock()))
    }

    pub fn log(&mut self, message: &str) {
        self.notify(
            "window/logMessage",
            json!({ "type": 1, "message": message }),
        );
    }

    pub fn respond(&mut self, request: Request) {
        self.catch_up();
        let reply = match (self.stage, request.method.as_str()) {
            (Stage::Unborn, "initialize") => Ok(self.initialize(&request.params)),
            (Stage::Unborn, _) => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".into(),
            )),
            (Stage::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, "too late for that".into()))
            }
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                self.release_waiting();
                Ok(Value::Null)
            }
            (_, "textDocument/codeLens" | "textDocument/inlayHint") => {
                self.waiting.push(request);
                return self.release_waiting();
            }
            _ => self.answer(&request),
        };
        self.reply(request.id, reply);
    }

    fn initialize(&mut self, params: &Value) -> Value {
        (self.stage, self.client) = (Stage::Running, params["capabilities"].clone());
        let folders = params["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|folder| &folder["uri"]);
        let uris = folders
            .chain([&params["rootUri"]])
            .filter_map(Value::as_str);
        self.workspace.folders = uris.filter_map(place::path_of).collect();
        let mut capabilities = json!({
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "completionProvider": { "triggerCharacters": [".", "\""] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
        });
        // One or the other, or each optimum would be shown twice.
        match self.takes_inlay_hints() {
            true => capabilities["inlayHintProvider"] = true.into(),
            false => capabilities["codeLensProvider"] = json!({ "resolveProvider": false }),
        }
        json!({ "capabilities": capabilities, "serverInfo": { "name": "daedal", "version": env!("CARGO_PKG_VERSION") } })
    }

    fn takes_inlay_hints(&self) -> bool {
        self.client["textDocument"]["inlayHint"].is_object()
    }

    fn answer(&self, Request { method, params, .. }: &Request) -> Reply {
        type Handler = fn(&Query) -> Result<Value, String>;
        let handler: Handler = match method.strip_prefix("textDocument/").unwrap_or_default() {
            "codeAction" => |query| Ok(diagnostics::quick_fixes(query)),
            "completion" => |query| Ok(completion::complete(query).into()),
            "hover" => |query| Ok(hover::hover(query).into()),
            "definition" => |query| Ok(navigation::definition(query).into()),
            "references" => |query| Ok(navigation::references(query).into()),
            "documentSymbol" => |query| Ok(navigation::symbols(query)),
            "prepareRename" => rename::prepare,
            "rename" => rename::rename,
            "formatting" => |query| Ok(query.document.formatting().into()),
            "codeLens" => |query| Ok(hints::lenses(query)),
            "inlayHint" => |query| Ok(hints::inlays(query)),
            _ => {
                return Err((
                    ErrorCode::MethodNotFound,
                    format!("`{method}` is not supported"),
                ));
            }
        };
        let Some(document) = self.document(params) else {
            return Ok(Value::Null);
        };
        let query = Query {
            workspace: &self.workspace,
            document,
            params,
        };
        let reply = contained(|| handler(&query))
            .ok_or((ErrorCode::InternalError, "this is a bug in Daedal".into()))?;
        reply.map_err(|reason| (ErrorCode::RequestFailed, reason))
    }

    fn document(&self, params: &Value) -> Option<&Document> {
        self.workspace
            .documents
            .get(params["textDocument"]["uri"].as_str()?)
    }

    pub fn take_note(&mut self, method: &str, params: &Value) {
        let document = &params["textDocument"];
        let (uri, version) = (
            document["uri"].as_str().unwrap_or_default(),
            document["version"].as_i64(),
        );
        let last_change = params["contentChanges"]
            .as_array()
            .and_then(|changes| changes.last());
        let text = last_change.unwrap_or(document)["text"].as_str();
        match (method, text) {
            _ if self.stage != Stage::Running => {}
            ("initialized", _)
                if self.client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
                    == true =>
            {
                let options = json!({ "watchers": [{ "globPattern": "**/*.puzzle" }] });
                let watch = json!({ "id": "puzzles", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
                self.ask(
                    "client/registerCapability",
                    json!({ "registrations": [watch] }),
                );
            }
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.workspace.write(uri, version, text)
            }
            ("textDocument/didClose", _) => {
                self.workspace.close(uri);
                self.notify(
                    "textDocument/publishDiagnostics",
                    json!({ "uri": uri, "diagnostics": [] }),
                );
            }
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {
                self.workspace.is_stale = true
            }
            ("$/cancelRequest", _) => {
                if let Some(index) = self
                    .waiting
                    .iter()
                    .position(|request| json!(request.id) == params["id"])
                {
                    let id = self.waiting.remove(index).id;
                    self.reply(id, Err((ErrorCode::RequestCanceled, "cancelled".into())));
                }
            }
            _ => {}
        }
    }

    /// Checks what has changed, reports on it and sets the solver to work.
    pub fn catch_up(&mut self) {
        for uri in self.workspace.refresh() {
            self.workspace
                .documents
                .entry(uri.clone())
                .and_modify(|document| self.solver.take_on(document));
            self.publish(&uri);
        }
        self.release_waiting();
    }

    pub fn take_news(&mut self, news: News) {
        let documents = &mut self.workspace.documents;
        let Some(document) = documents
            .values_mut()
            .find(|document| document.job.is_same(&news.job))
        else {
            return;
        };
        let (uri, has_errors, is_done) = (
            document.uri.clone(),
            !news.errors.is_empty(),
            news.answers.is_some(),
        );
        document.level_errors.extend(news.errors);
        document.answers = news.answers;
        if has_errors {
            self.publish(&uri);
        }
        let kind = if self.takes_inlay_hints() {
            "inlayHint"
        } else {
            "codeLens"
        };
        let is_awaited = self
            .waiting
            .iter()
            .any(|request| request.params["textDocument"]["uri"] == uri);
        if is_done && !is_awaited && self.client["workspace"][kind]["refreshSupport"] == true {
            self.ask(&format!("workspace/{kind}/refresh"), Value::Null);
        }
    }

    fn release_waiting(&mut self) {
        for request in std::mem::take(&mut self.waiting) {
            let is_unsolved = self
                .document(&request.params)
                .is_some_and(|document| document.answers.is_none());
            match is_unsolved && self.stage == Stage::Running {
                true => self.waiting.push(request),
                false => self.reply(request.id.clone(), self.answer(&request)),
            }
        }
    }

    fn publish(&mut self, uri: &str) {
        let report = diagnostics::report(&self.workspace, &self.workspace.documents[uri]);
        self.notify("textDocument/publishDiagnostics", report);
    }

    fn reply(&mut self, id: RequestId, reply: Reply) {
        self.outbox.push(Message::Response(match reply {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }));
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.outbox.push(Message::Notification(Notification {
            method: method.into(),
            params,
        }));
    }

    /// Makes a request whose answer does not matter.
    fn ask(&mut self, method: &str, params: Value) {
        self.requests_made += 1;
        self.outbox.push(Message::Request(Request {
            id: self.requests_made.into(),
            method: method.into(),
            params,
        }));
    }
}
