//! The life of a session, and which part answers which message.

use super::client::Client;
use super::query::{Params, Query};
use super::solver::{News, Solver};
use super::spellings::Spellings;
use super::workspace::{Document, Workspace};
use super::{contained, diagnostics, hints, navigation, place, rename, typing};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as note, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    DidChangeWatchedFilesRegistrationOptions, DidCloseTextDocumentParams, FileSystemWatcher,
    InitializeParams, InitializeResult, LogMessageParams, MessageType, PublishDiagnosticsParams,
    Registration, RegistrationParams, ServerInfo, TextDocumentContentChangeEvent, Uri,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Unborn,
    Running,
    ShutDown,
}

type Reply = Result<Value, (ErrorCode, String)>;

/// What `didOpen` and `didChange` hold.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edit {
    text_document: Edited,
    #[serde(default)]
    content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
struct Edited {
    uri: Uri,
    version: Option<i32>,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Cancellation {
    id: RequestId,
}

pub(super) struct Server {
    stage: Stage,
    client: Client,
    workspace: Workspace,
    solver: Solver,
    /// Requests for each level's optimum, which wait until the solver has it.
    waiting: Vec<Request>,
    outbox: Vec<Message>,
    requests_made: i32,
    spellings: Spellings,
}

impl Server {
    pub fn new(solver: Solver) -> Self {
        Self {
            stage: Stage::Unborn,
            client: Client::default(),
            workspace: Workspace::default(),
            solver,
            waiting: Vec::new(),
            outbox: Vec::new(),
            requests_made: 0,
            spellings: Spellings::default(),
        }
    }

    pub fn is_shut_down(&self) -> bool {
        self.stage == Stage::ShutDown
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.outbox.drain(..).try_for_each(|message| {
            self.spellings
                .restore(message)?
                .write(&mut io::stdout().lock())
        })
    }

    /// Takes note of a message that could not be read. It may have been a change to any document.
    pub fn take_garbled(&mut self, reason: &str) {
        self.workspace.lose_track(None);
        self.log(&format!("a message was skipped: {reason}"));
    }

    fn log(&mut self, message: &str) {
        self.notify::<note::LogMessage>(LogMessageParams {
            typ: MessageType::ERROR,
            message: message.into(),
        });
    }

    pub fn respond(&mut self, mut request: Request) {
        self.spellings.escape(&mut request.params);
        self.catch_up();
        let reply = match (self.stage, request.method.as_str()) {
            (Stage::Unborn, request::Initialize::METHOD) => Ok(self.initialize(&request.params)),
            (Stage::Unborn, _) => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".into(),
            )),
            (Stage::ShutDown, _) | (_, request::Initialize::METHOD) => {
                Err((ErrorCode::InvalidRequest, "too late for that".into()))
            }
            (_, request::Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                self.release_waiting();
                Ok(Value::Null)
            }
            (_, request::CodeLensRequest::METHOD | request::InlayHintRequest::METHOD) => {
                self.waiting.push(request);
                return self.release_waiting();
            }
            _ => self.answer(&request),
        };
        self.reply(request.id, reply);
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let params = InitializeParams::deserialize(params).unwrap_or_else(|error| {
            self.log(&format!(
                "the editor's capabilities are not understood: {error}"
            ));
            InitializeParams::default()
        });
        self.stage = Stage::Running;
        self.client = Client::new(params.capabilities);
        let folders = params.workspace_folders.iter().flatten();
        #[expect(deprecated, reason = "older editors send only this")]
        let uris = folders.map(|folder| &folder.uri).chain(&params.root_uri);
        self.workspace.folders = uris.filter_map(place::path_of).collect();
        json(InitializeResult {
            capabilities: self.client.offer(),
            server_info: Some(ServerInfo {
                name: "daedal".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        })
    }

    fn answer(&self, Request { method, params, .. }: &Request) -> Reply {
        type Handler = fn(&Query) -> Result<Value, String>;
        let handler: Handler = match method.as_str() {
            request::CodeActionRequest::METHOD => |query| Ok(json(diagnostics::quick_fixes(query))),
            request::Completion::METHOD => |query| Ok(json(typing::complete(query))),
            request::HoverRequest::METHOD => |query| Ok(json(typing::hover(query))),
            request::GotoDefinition::METHOD => |query| Ok(json(navigation::definition(query))),
            request::References::METHOD => |query| Ok(json(navigation::references(query))),
            request::DocumentSymbolRequest::METHOD => |query| Ok(json(navigation::symbols(query))),
            request::PrepareRenameRequest::METHOD => |query| rename::prepare(query).map(json),
            request::Rename::METHOD => |query| rename::rename(query).map(json),
            request::Formatting::METHOD => |query| query.document.formatting().map(json),
            request::CodeLensRequest::METHOD => |query| Ok(json(hints::lenses(query))),
            request::InlayHintRequest::METHOD => |query| Ok(json(hints::inlays(query))),
            _ => {
                let reason = format!("`{method}` is not supported");
                return Err((ErrorCode::MethodNotFound, reason));
            }
        };
        let params = Params::deserialize(params)
            .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        let Some(document) = self.document(&params) else {
            return Ok(Value::Null);
        };
        let query = Query {
            client: &self.client,
            workspace: &self.workspace,
            document,
            params: &params,
        };
        let reply = contained(|| handler(&query))
            .ok_or((ErrorCode::InternalError, "this is a bug in Daedal".into()))?;
        reply.map_err(|reason| (ErrorCode::RequestFailed, reason))
    }

    fn document(&self, params: &Params) -> Option<&Document> {
        self.workspace
            .documents
            .get(params.text_document.uri.as_str())
    }

    /// The open document that a request is about.
    fn subject(&self, request: &Request) -> Option<&Document> {
        self.document(&Params::deserialize(&request.params).ok()?)
    }

    pub fn take_note(&mut self, Notification { method, mut params }: Notification) {
        self.spellings.escape(&mut params);
        if self.stage == Stage::Running
            && let Err(error) = self.act_on(&method, params)
        {
            self.log(&format!("`{method}` was skipped: {error}"));
        }
    }

    fn act_on(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            note::Initialized::METHOD if self.client.watches_files => self.watch_puzzles(),
            note::DidOpenTextDocument::METHOD | note::DidChangeTextDocument::METHOD => {
                // Unless the change is understood, the text here is no longer the editor's.
                self.workspace
                    .lose_track(params["textDocument"]["uri"].as_str());
                let mut edit = Edit::deserialize(params)?;
                let Edited { uri, version, text } = edit.text_document;
                // Only whole texts were asked for.
                let whole = edit
                    .content_changes
                    .pop()
                    .filter(|change| change.range.is_none());
                if let Some(text) = whole.map(|change| change.text).or(text) {
                    self.workspace.write(&uri, version, &text);
                }
            }
            note::DidCloseTextDocument::METHOD => {
                let uri = DidCloseTextDocumentParams::deserialize(params)?
                    .text_document
                    .uri;
                self.workspace.close(&uri);
                let none = PublishDiagnosticsParams::new(uri, Vec::new(), None);
                self.notify::<note::PublishDiagnostics>(none);
            }
            note::DidSaveTextDocument::METHOD | note::DidChangeWatchedFiles::METHOD => {
                self.workspace.is_stale = true;
            }
            note::Cancel::METHOD => {
                let Cancellation { id } = Cancellation::deserialize(params)?;
                if let Some(index) = self.waiting.iter().position(|request| request.id == id) {
                    self.waiting.remove(index);
                    self.reply(id, Err((ErrorCode::RequestCanceled, "cancelled".into())));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn watch_puzzles(&mut self) {
        let watchers = vec![FileSystemWatcher {
            glob_pattern: String::from("**/*.puzzle").into(),
            kind: None,
        }];
        let registrations = vec![Registration {
            id: "puzzles".into(),
            method: note::DidChangeWatchedFiles::METHOD.into(),
            register_options: Some(json(DidChangeWatchedFilesRegistrationOptions { watchers })),
        }];
        self.ask::<request::RegisterCapability>(RegistrationParams { registrations });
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
            document.uri.to_string(),
            !news.errors.is_empty(),
            news.answers.is_some(),
        );
        document.level_errors.extend(news.errors);
        document.answers = news.answers;
        if has_errors {
            self.publish(&uri);
        }
        let mut awaited = self
            .waiting
            .iter()
            .filter_map(|request| self.subject(request));
        let is_awaited = awaited.any(|document| document.uri.as_str() == uri);
        if is_done && !is_awaited && self.client.refreshes_optima {
            match self.client.takes_inlay_hints {
                true => self.ask::<request::InlayHintRefreshRequest>(()),
                false => self.ask::<request::CodeLensRefresh>(()),
            }
        }
    }

    fn release_waiting(&mut self) {
        for request in std::mem::take(&mut self.waiting) {
            let is_unsolved = self
                .subject(&request)
                .is_some_and(|document| document.answers.is_none());
            match is_unsolved && self.stage == Stage::Running {
                true => self.waiting.push(request),
                false => self.reply(request.id.clone(), self.answer(&request)),
            }
        }
    }

    fn publish(&mut self, uri: &str) {
        let report = diagnostics::report(
            &self.client,
            &self.workspace,
            &self.workspace.documents[uri],
        );
        self.notify::<note::PublishDiagnostics>(report);
    }

    fn reply(&mut self, id: RequestId, reply: Reply) {
        self.outbox.push(Message::Response(match reply {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }));
    }

    fn notify<N: note::Notification>(&mut self, params: N::Params) {
        self.outbox
            .push(Notification::new(N::METHOD.into(), params).into());
    }

    /// Makes a request whose answer does not matter.
    fn ask<R: request::Request>(&mut self, params: R::Params) {
        self.requests_made += 1;
        let id = self.requests_made.into();
        self.outbox
            .push(Request::new(id, R::METHOD.into(), params).into());
    }
}

fn json(message: impl Serialize) -> Value {
    serde_json::to_value(message).expect("the protocol's types are JSON")
}
