//! Harder and smaller versions of a level.

use crate::Reply;
use crate::host::{Message, send};
use crate::search::Job;
use crate::workspace::Workspace;
use daedal::{Design, Generate, Puzzle, Shrink};
use serde::Serialize;

/// How many harder levels are offered, and how many candidates they are chosen from.
const OFFERS: usize = 3;
const TRIES: u64 = 3_000;

#[derive(Serialize)]
pub struct Variation {
    /// The `level` declaration.
    text: String,
    optimum: Option<String>,
    svg: String,
}

/// It sends a few words on its progress now and then.
pub fn harden(workspace: &Workspace, job: &Job, seed: u64) -> Reply<Vec<Variation>> {
    let (level, options) = (workspace.level(job.level)?, job.limits.options());
    let present = level.solve(&options)?.value();
    let mut brief = Generate::default();
    brief.count = OFFERS;
    brief.tries = Some(TRIES);
    brief.seed = seed;
    let mut designs = level.generate(&brief, &options, |progress| {
        let best = progress.best.map(|best| format!("; the best is {best}"));
        let words = format!("{} of {TRIES} tried", progress.tries);
        send(&Message::Item(words + &best.unwrap_or_default()));
    })?;
    designs.retain(|design| design.value() > present);
    variations(workspace, &designs)
}

pub fn shrink(workspace: &Workspace, job: &Job) -> Reply<Vec<Variation>> {
    let level = workspace.level(job.level)?;
    let design = level.shrink(&Shrink::default(), &job.limits.options())?;
    if Some(design.grid()) == level.grid() {
        return Ok(Vec::new());
    }
    variations(workspace, &[design])
}

/// Each design is read back after the rules, so that its picture has the settings of its own `with`.
fn variations(workspace: &Workspace, designs: &[Design]) -> Reply<Vec<Variation>> {
    let find = |name: &str| (name == "base").then(|| workspace.source().into());
    let variation = |design: &Design| {
        let text = design.to_string();
        let puzzle = Puzzle::parse_with("version", format!("use \"base\"\n{text}"), find)?;
        let level = puzzle.levels().remove(0)?;
        Ok(Variation {
            optimum: design.value().map(|value| value.to_string()),
            svg: level.game()?.picture()?.svg,
            text,
        })
    };
    designs.iter().map(variation).collect()
}
