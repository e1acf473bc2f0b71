//! Harder and smaller versions of a level.

use crate::host::send;
use crate::workspace::Workspace;
use crate::{Outcome, search};
use daedal::{Design, Error, Generate, Level, Number, Puzzle, Shrink, Verdict};
use daedal_protocol::{Item, Job, Limits, Message, Ruling, Variation};

/// How many harder levels are offered, and how many candidates they are chosen from.
const OFFERS: usize = 3;
const TRIES: u64 = 3_000;
/// The line by which an offer is read after the rules. No file can have this name.
const PREAMBLE: &str = "use \"<rules>\"\n";

/// It sends a few words on its progress now and then.
pub fn harden(workspace: &Workspace, job: &Job, seed: u32) -> Outcome<Vec<Variation>> {
    let (level, options) = (workspace.level(job.level)?, search::options(&job.limits));
    let present = level.solve(&options)?.value();
    let mut brief = Generate::default();
    brief.count = OFFERS;
    brief.tries = Some(TRIES);
    brief.seed = seed.into();
    let mut designs = level.generate(&brief, &options, |progress| {
        let best = progress.best.map(|best| format!("; the best is {best}"));
        let words = format!("{} of {TRIES} tried", progress.tries);
        send(&Message::Item(Item::Harden(
            words + &best.unwrap_or_default(),
        )));
    })?;
    designs.retain(|design| design.value() > present);
    variations(workspace, &designs)
}

pub fn shrink(workspace: &Workspace, job: &Job) -> Outcome<Vec<Variation>> {
    let level = workspace.level(job.level)?;
    let design = level.shrink(&Shrink::default(), &search::options(&job.limits))?;
    if Some(design.grid()) == level.grid() {
        return Ok(Vec::new());
    }
    variations(workspace, &[design])
}

fn variations(workspace: &Workspace, designs: &[Design]) -> Outcome<Vec<Variation>> {
    let variation = |design: &Design| {
        let text = design.to_string();
        let (_, level) = read_offer(workspace, &text)?;
        Ok(Variation {
            caption: caption(design.value()),
            svg: level.game()?.picture()?.svg,
            text,
        })
    };
    designs.iter().map(variation).collect()
}

/// Judges offers again under the present rules. One whose claims no longer hold loses them.
pub fn appraise(workspace: &Workspace, offers: Vec<String>, limits: &Limits) -> Vec<Variation> {
    let options = search::options(limits);
    let judge = |text: &str| {
        let (puzzle, level) = read_offer(workspace, text)?;
        let answer = level.solve(&options)?;
        let claims = search::claims(&level, &options)?;
        let claims_hold = claims.iter().all(|claim| claim.ruling == Ruling::Passed);
        Ok::<_, Error>(Variation {
            text: match claims_hold {
                true => text.into(),
                false => puzzle.without_spoilers().split_off(PREAMBLE.len()),
            },
            caption: match answer.verdict() {
                Verdict::Unknown => "unknown".into(),
                _ => caption(answer.value()),
            },
            svg: level.game()?.picture()?.svg,
        })
    };
    let appraise = |text: String| {
        judge(&text).unwrap_or_else(|_| Variation {
            text,
            caption: "not valid under these rules".into(),
            svg: String::new(),
        })
    };
    offers.into_iter().map(appraise).collect()
}

fn caption(optimum: Option<Number>) -> String {
    optimum.map_or("unsolvable".into(), |optimum| format!("best {optimum}"))
}

/// Reads a `level` declaration after the rules, so that it has the settings of its own `with`.
fn read_offer(workspace: &Workspace, text: &str) -> Result<(Puzzle, Level), Error> {
    let find = |name: &str| match name {
        "<rules>" => Some(workspace.source().into()),
        _ => workspace.find(name),
    };
    let puzzle = Puzzle::parse_with("version", format!("{PREAMBLE}{text}"), find)?;
    let level = puzzle.levels().remove(0)?;
    Ok((puzzle, level))
}
