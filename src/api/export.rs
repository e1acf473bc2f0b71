//! A level's state graph, written out.

use super::{Error, Level, Reason, Report};
use crate::diagnostic::{Code, Diagnostic, plural};
use crate::present::draw::Diagram;
use crate::present::report::to_json;
use crate::search::Stop;
use crate::solve::Options;
use crate::workbench::analysis::{Explored, Folding};

/// With moves folded away, how many states may be explored for each node that may be drawn.
const STATES_PER_NODE: usize = 1_000;

/// A way to write a state graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Graphviz's DOT language.
    Dot,
    /// The `graph` record, on one line with no line end.
    Json,
}

impl Level {
    /// The state graph in Graphviz's DOT language, as `daedal graph` writes it, with the moves named
    /// in `fold` folded away. Nothing if a limit is reached first.
    ///
    /// ```
    /// let level = daedal::Puzzle::shipped("sokoban").unwrap().levels().remove(0)?;
    /// let dot = level.to_dot(&["walk"], &daedal::Options::default())?.unwrap();
    /// assert_eq!(dot.matches(" -> ").count(), 2);
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn to_dot(&self, fold: &[&str], options: &Options) -> Result<Option<String>, Error> {
        match self.export(GraphFormat::Dot, fold, usize::MAX, options) {
            Err(error) if error.reason().is_some() => Ok(None),
            result => result.map(Some),
        }
    }

    /// The same in either format. More than `most_nodes` is an error, and so is a [limit](Error::reason).
    pub fn export(
        &self,
        format: GraphFormat,
        fold: &[&str],
        most_nodes: usize,
        options: &Options,
    ) -> Result<String, Error> {
        let (session, instance) = (self.session(options), self.instance());
        let too_large = |what: String| {
            let help = "take a smaller level, or raise `--max-states`; `daedal analyze` sums up a graph of any size";
            let error =
                Diagnostic::new(Code::GraphTooLarge, "this state graph is too large to draw");
            self.error(
                error
                    .label(instance.level.span, format!("it has more than {what}"))
                    .help(help),
            )
        };
        let folded = self.collection().puzzle().moves_named(fold)?;
        let most_states = match folded.is_empty() {
            true => most_nodes,
            false => most_nodes.saturating_mul(STATES_PER_NODE),
        };
        let explored =
            Explored::new(&session, instance, most_states).map_err(|error| self.error(error))?;
        match explored.stop {
            Some(Stop::Budget) => return Err(too_large(plural(most_states, "state"))),
            Some(stop) => return Err(Report::from(Reason::of(stop)).into()),
            None => {}
        }
        let folding = Folding::new(&explored, &folded);
        if folding.groups.len() > most_nodes {
            return Err(too_large(plural(most_nodes, "state") + " after folding"));
        }
        let diagram = Diagram::new(&explored, &folding).map_err(|error| self.error(error))?;
        Ok(match format {
            GraphFormat::Dot => diagram.dot(),
            GraphFormat::Json => to_json(&diagram.record()),
        })
    }
}
