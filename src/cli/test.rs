//! `daedal test`.

use super::console::Console;
use super::flags::{Effort, Subject};
use super::{Run, load};
use crate::rules::Claim;

/// Run the `expect` clauses in files and folders
#[derive(clap::Args)]
pub(super) struct Test {
    /// Puzzle files, folders of them, or names of shipped puzzles
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    effort: Effort,
}

impl Test {
    pub fn run(&self, console: &mut Console) -> Run {
        for path in load::puzzle_paths(&self.paths).map_err(|error| console.abort(&error, &Default::default()))? {
            let Ok(loaded) = Subject::file(&path).load(console) else { continue };
            let session = self.effort.session(&loaded)?;
            for (index, written) in loaded.rules.levels.iter().enumerate() {
                let solved = loaded
                    .instance(index)
                    .and_then(|instance| Ok((session.solve(&instance).map_err(|error| vec![error])?, instance)));
                let Ok((outcome, instance)) = solved.inspect_err(|errors| loaded.report(errors, console)) else {
                    continue;
                };
                let (solution, text) =
                    (outcome.solution.as_ref(), crate::output::text(&instance, &outcome).unwrap_or_default());
                for (claim, span) in &written.claims {
                    let holds = match claim {
                        Claim::Solvable => solution.is_some(),
                        Claim::Unsolvable => solution.is_none(),
                        Claim::Total(counter, total) => {
                            solution.is_some_and(|found| found.total(&loaded.rules, *counter) == *total)
                        }
                        Claim::Optimum(value) => solution.is_some_and(|found| found.value(&loaded.rules) == *value),
                        Claim::Prints(wanted) => text.trim_end() == wanted,
                        _ => false,
                    };
                    if !holds {
                        let found = solution
                            .map(|found| crate::output::solution_text(&loaded.rules, found))
                            .unwrap_or_default();
                        let error = crate::diagnostic::Diagnostic::new(
                            crate::diagnostic::Code::ExpectationFailed,
                            text.clone() + &found,
                        );
                        console.report(&error.label(*span, "expected"), &loaded.sources);
                    }
                }
            }
        }
        Ok(())
    }
}
