//! The Daedal library as a WebAssembly module. Requests and replies are JSON, and `src/protocol.ts`
//! gives their types on the other side.
//!
//! Each request carries all that it needs, so a worker can be ended and replaced at any time.

mod canvas;
mod design;
mod host;
mod offsets;
mod play;
mod search;
mod workspace;
mod write;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::RefCell;
use workspace::{Document, Workspace};

#[derive(Deserialize)]
struct Request {
    document: Document,
    #[serde(flatten)]
    task: Task,
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "camelCase")]
enum Task {
    Shipped,
    Check,
    Format,
    Complete {
        offset: usize,
    },
    Hover {
        offset: usize,
    },
    WithoutSpoilers,
    InputLevels,
    Play(play::Turn),
    Advise(play::Question),
    Canvas {
        level: usize,
    },
    Paint {
        level: usize,
        stroke: canvas::Stroke,
    },
    Survey {
        limits: search::Limits,
    },
    SolveInput {
        limits: search::Limits,
    },
    Solve(search::Job),
    Analyze(search::Job),
    Test(search::Job),
    Harden {
        #[serde(flatten)]
        job: search::Job,
        seed: u64,
    },
    Shrink(search::Job),
}

/// Why a request has no answer: reports, or a sentence, for the user to read.
struct Refusal(String);

impl From<daedal::Error> for Refusal {
    fn from(error: daedal::Error) -> Self {
        Self(error.to_string())
    }
}

type Reply<T> = Result<T, Refusal>;

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// Takes a request of `length` bytes from the host, and sends any events and then one outcome.
#[unsafe(no_mangle)]
pub extern "C" fn serve(length: usize) {
    daedal::set_clock(host::clock);
    std::panic::set_hook(Box::new(|panic| {
        host::send(&host::Message::<()>::Panic(panic.to_string()));
    }));
    let request = serde_json::from_slice(&host::receive(length));
    let reply = request
        .map_err(|error| Refusal(format!("The request could not be read: {error}.")))
        .and_then(|request| WORKSPACE.with_borrow_mut(|workspace| answer(request, workspace)));
    host::send(&match reply {
        Ok(value) => host::Message::Done(value),
        Err(Refusal(text)) => host::Message::Refused(text),
    });
}

fn answer(request: Request, workspace: &mut Workspace) -> Reply<Value> {
    workspace.open(request.document);
    match request.task {
        Task::Shipped => json(write::shipped()),
        Task::Check => json(write::check(workspace)),
        Task::Format => json(daedal::format(workspace::PUZZLE_NAME, workspace.source())?),
        Task::Complete { offset } => json(write::complete(workspace.source(), offset)),
        Task::Hover { offset } => json(write::hover(workspace.source(), offset)),
        Task::WithoutSpoilers => json(workspace.puzzle()?.without_spoilers()),
        Task::InputLevels => json(write::input_levels(workspace)?),
        Task::Play(turn) => json(play::play(workspace, turn)?),
        Task::Advise(question) => json(play::advise(workspace, question)?),
        Task::Canvas { level } => json(canvas::describe(workspace, level)?),
        Task::Paint { level, stroke } => json(canvas::paint(workspace, level, stroke)?),
        Task::Survey { limits } => json(search::survey(workspace, &limits)?),
        Task::SolveInput { limits } => json(search::solve_input(workspace, &limits)?),
        Task::Solve(job) => json(search::solve(workspace, &job)?),
        Task::Analyze(job) => json(search::analyze(workspace, &job)?),
        Task::Test(job) => json(search::test(workspace, &job)?),
        Task::Harden { job, seed } => json(design::harden(workspace, &job, seed)?),
        Task::Shrink(job) => json(design::shrink(workspace, &job)?),
    }
}

fn json(reply: impl Serialize) -> Reply<Value> {
    serde_json::to_value(reply).map_err(|error| Refusal(error.to_string()))
}
