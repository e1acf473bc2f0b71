//! `daedal graph`.

use crate::analysis::Explored;
use crate::cli::Run;
use crate::cli::answers::{Answer, answer_each};
use crate::cli::console::{Console, Status, json_line};
use crate::cli::flags::{Effort, Subject};
use crate::diagnostic::{Code, Diagnostic, plural};
use crate::output::{level_title, stop_text};
use crate::render::Diagram;
use crate::search::Stop;

/// Graphviz takes minutes to lay out much more than this.
const MOST_FOR_DOT: usize = 1_000;
const MOST_FOR_JSON: usize = 20_000;

/// Write each level's state graph as DOT, or as JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal graph river-crossing | dot -Tsvg > river.svg
  daedal graph hanoi --level 2 --json")]
pub(in crate::cli) struct Graph {
    #[command(flatten)]
    subject: Subject,
    /// Refuse a graph with more states than this [default: 1000, or 20000 with --json]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    #[command(flatten)]
    effort: Effort,
}

impl Graph {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let (session, json) = (self.effort.session(&loaded)?, console.json);
        let most = self
            .max_states
            .unwrap_or(if json { MOST_FOR_JSON } else { MOST_FOR_DOT });
        answer_each(&loaded, &session, console, |instance| {
            let explored = Explored::new(&session, instance, most)?;
            match explored.stop {
                Some(Stop::Budget) => Err(Diagnostic::new(
                    Code::GraphTooLarge,
                    "this state graph is too large to draw",
                )
                .label(instance.level.span, format!("it has more than {}", plural(most, "state")))
                .help("take a smaller level, or raise `--max-states`; `daedal analyze` sums up a graph of any size")),
                Some(_) => Ok(Answer {
                    output: String::new(),
                    remarks: format!("{}: no graph: {}\n", level_title(&instance.level.name), stop_text(explored.stop)),
                    status: Status::Unknown,
                }),
                None => {
                    let diagram = Diagram::new(&explored)?;
                    let output = if json { json_line(&diagram.record()) } else { diagram.dot() };
                    Ok(Answer { output, remarks: String::new(), status: Status::Answered })
                }
            }
        });
        Ok(())
    }
}
