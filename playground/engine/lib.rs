//! The Daedal library as a WebAssembly module. It answers the requests of `daedal_protocol`.

mod canvas;
mod design;
mod host;
mod offsets;
mod play;
mod publish;
mod reports;
mod search;
mod workspace;
mod write;

use daedal_protocol::{Message, Reply, Request, Task};
use std::cell::RefCell;
use workspace::Workspace;

/// Why a request has no answer: reports, or a sentence, for the user to read.
struct Refusal(String);

impl From<daedal::Error> for Refusal {
    fn from(error: daedal::Error) -> Self {
        Self(reports::for_page(&error))
    }
}

type Outcome<T> = Result<T, Refusal>;

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// Takes a request of `length` bytes from the host, and sends any events and then one outcome.
#[unsafe(no_mangle)]
pub extern "C" fn serve(length: usize) {
    daedal::set_clock(host::clock);
    std::panic::set_hook(Box::new(|panic| {
        host::send(&Message::Panic(panic.to_string()));
    }));
    let request = serde_json::from_slice(&host::receive(length));
    let reply = request
        .map_err(|error| Refusal(format!("The request could not be read: {error}.")))
        .and_then(|request| WORKSPACE.with_borrow_mut(|workspace| answer(request, workspace)));
    host::send(&match reply {
        Ok(reply) => Message::Done(reply),
        Err(Refusal(text)) => Message::Refused(text),
    });
}

fn answer(request: Request, workspace: &mut Workspace) -> Outcome<Reply> {
    workspace.open(request.texts);
    Ok(match request.task {
        Task::Shipped => Reply::Shipped(write::shipped()),
        Task::Decode { file, bytes } => {
            let bytes: Vec<u8> = bytes.chars().map(|byte| byte as u8).collect();
            Reply::Decode(daedal::decode(&file, bytes)?)
        }
        Task::Check => Reply::Check(write::check(workspace)),
        Task::Format => Reply::Format(daedal::format(workspace::PUZZLE_NAME, workspace.source())?),
        Task::Complete { offset } => Reply::Complete(write::complete(workspace, offset)),
        Task::Hover { offset } => Reply::Hover(write::hover(workspace, offset)),
        Task::Publish { level } => Reply::Publish(publish::publish(workspace, level)?),
        Task::Play(turn) => Reply::Play(Box::new(play::play(workspace, turn)?)),
        Task::Advise(question) => Reply::Advise(play::advise(workspace, question)?),
        Task::Canvas { level } => Reply::Canvas(canvas::describe(workspace, level)?),
        Task::Paint { level, stroke } => Reply::Paint(canvas::paint(workspace, level, stroke)?),
        Task::Survey(batch) => Reply::Survey(search::survey(workspace, &batch)?),
        Task::SolveInput(batch) => Reply::SolveInput(search::solve_input(workspace, &batch)?),
        Task::Solve(job) => Reply::Solve(search::solve(workspace, &job)?),
        Task::Analyze(job) => Reply::Analyze(search::analyze(workspace, &job)?),
        Task::Test(job) => Reply::Test(search::test(workspace, &job)?),
        Task::Harden { job, seed } => Reply::Harden(design::harden(workspace, &job, seed)?),
        Task::Shrink(job) => Reply::Shrink(design::shrink(workspace, &job)?),
        Task::Appraise { levels, limits } => {
            Reply::Appraise(design::appraise(workspace, levels, &limits))
        }
    })
}
