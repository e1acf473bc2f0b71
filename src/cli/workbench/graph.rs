//! `daedal graph`.

use crate::cli::answers::{Answer, answer_each};
use crate::cli::console::{Console, Status, json_line};
use crate::cli::flags::{Effort, Subject};
use crate::cli::{Abort, Run};
use crate::diagnostic::{Code, Diagnostic, plural};
use crate::present::draw::Diagram;
use crate::present::report::{level_title, stop_text};
use crate::search::Stop;
use crate::workbench::analysis::{Explored, Folding};

/// Graphviz takes minutes to lay out much more than this.
const MOST_FOR_DOT: usize = 1_000;
const MOST_FOR_JSON: usize = 20_000;
/// With `--fold`, how many states may be explored for each node that may be drawn.
const STATES_PER_NODE: usize = 1_000;

/// Write each level's state graph as DOT, or as JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal graph river-crossing | dot -Tsvg > river.svg
  daedal graph sokoban --level 2 --fold walk
  daedal graph hanoi --level 2 --json")]
pub(in crate::cli) struct Graph {
    #[command(flatten)]
    subject: Subject,
    /// Draw as one the states that this move leads back and forth between
    #[arg(long, value_name = "MOVE")]
    fold: Vec<String>,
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
        let folded = Folding::moves_named(&loaded.rules, self.fold.iter().map(String::as_str))
            .map_err(|complaint| Abort::Usage(format!("`--fold`: {complaint}")))?;
        let most_explored = most.saturating_mul(if folded.is_empty() {
            1
        } else {
            STATES_PER_NODE
        });
        answer_each(&loaded, &session, console, |instance| {
            let too_large = |what: String| {
                let help = "take a smaller level, or raise `--max-states`; `daedal analyze` sums up a graph of any size";
                Diagnostic::new(Code::GraphTooLarge, "this state graph is too large to draw")
                    .label(instance.level.span, format!("it has more than {what}"))
                    .help(help)
            };
            let explored = Explored::new(&session, instance, most_explored)?;
            if explored.stop == Some(Stop::Budget) {
                return Err(too_large(plural(most_explored, "state")));
            } else if explored.stop.is_some() {
                let title = level_title(&instance.level.name);
                return Ok(Answer {
                    output: String::new(),
                    remarks: format!("{title}: no graph: {}\n", stop_text(explored.stop)),
                    status: Status::Unknown,
                });
            }
            let folding = Folding::new(&explored, &folded);
            if folding.groups.len() > most {
                return Err(too_large(plural(most, "state") + " after folding"));
            }
            let diagram = Diagram::new(&explored, &folding)?;
            Ok(Answer {
                output: if json {
                    json_line(&diagram.record())
                } else {
                    diagram.dot()
                },
                remarks: String::new(),
                status: Status::Answered,
            })
        });
        Ok(())
    }
}
