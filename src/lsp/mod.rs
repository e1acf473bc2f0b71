//! The language server. Only this knows the protocol.
//!
//! One thread owns every document and answers every request. Another reads messages, and a third
//! solves levels; both send it [`Event`]s.

mod client;
mod diagnostics;
mod hints;
mod library;
mod navigation;
mod place;
mod query;
mod rename;
mod server;
mod solver;
mod spellings;
mod typing;
mod workspace;

pub(crate) use solver::Limits;

use lsp_server::Message;
use query::Query;
use server::Server;
use std::io::{self, ErrorKind};
use std::sync::mpsc;

enum Event {
    Message(Message),
    /// A message that could not be understood, and why.
    Garbled(String),
    /// The solver has found out more about a document.
    News(solver::News),
    Closed,
}

/// Serves standard input and output until told to stop. Returns whether the client asked for that
/// in due form.
pub(crate) fn serve(limits: Limits) -> io::Result<bool> {
    let (sender, events) = mpsc::channel();
    let mut server = Server::new(solver::Solver::start(sender.clone(), limits)?);
    std::thread::Builder::new().spawn(move || {
        loop {
            let event = match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => Event::Message(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    Event::Garbled(error.to_string())
                }
                Ok(None) | Err(_) => break,
            };
            // The send fails only once the server has ended, and the process with it.
            let _ = sender.send(event);
        }
        let _ = sender.send(Event::Closed);
    })?;
    // A burst of edits is checked once, at its end.
    while let Ok(event) = events.recv() {
        let burst = std::iter::once(event).chain(events.try_iter());
        for event in burst {
            match event {
                Event::Closed => return server.flush().map(|()| server.is_shut_down()),
                Event::Message(Message::Notification(note)) if note.method == "exit" => {
                    return server.flush().map(|()| server.is_shut_down());
                }
                Event::Message(Message::Notification(note)) => server.take_note(note),
                Event::Message(Message::Request(request)) => server.respond(request),
                Event::Message(Message::Response(_)) => {}
                Event::Garbled(reason) => server.take_garbled(&reason),
                Event::News(news) => server.take_news(news),
            }
        }
        server.catch_up();
        server.flush()?;
    }
    Ok(false)
}

/// Runs `work`, so that a bug in it costs one answer and not the whole editing session.
fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}
