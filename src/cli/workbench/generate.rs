//! `daedal generate`.

use super::pack::Pack;
use super::{chosen_level, folded};
use crate::cli::Run;
use crate::cli::console::{self, Console};
use crate::cli::flags::{Effort, Subject};
use daedal::wording::{level_title, plural};
use daedal::{Batch, Cell, Design, GenerateProgress, Options, Seek};
use std::path::PathBuf;

/// The most cells that `--cells` may name.
const MOST_CELLS: usize = 1 << 22;

/// Search for better levels by changing the grid of one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daedal generate ice --count 3
  daedal generate sokoban room.xsb --expect \"unique push\" --time-limit 1m
  daedal generate pacman --level 2 --seek hardest --expect \"needs pellet\" --keep C

`--time-limit` is for the whole search. It and Ctrl-C keep the best levels so far.")]
pub(in crate::cli) struct Generate {
    #[command(flatten)]
    subject: Subject,
    /// What makes a level better: `longest`, `hardest`, or the name of a counter
    #[arg(long, value_name = "WHAT", default_value = "longest")]
    seek: String,
    /// Leave this move, such as walking, out of the difficulty that `hardest` seeks
    #[arg(long, value_name = "MOVE")]
    fold: Vec<String>,
    #[command(flatten)]
    terms: Terms,
    /// How many levels to give
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    /// The same seed and tries give the same levels
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// How many candidates to judge [default: 5000, or all that fit in --time-limit]
    #[arg(long, value_name = "N")]
    tries: Option<u64>,
    /// Change only these cells: one such as 3,1 or a box such as 1,1-5,3 [default: all inside the outer wall]
    #[arg(long, value_name = "CELLS", value_parser = region)]
    cells: Vec<Region>,
    /// Add and take away these symbols, and only move the rest [default: the tiles that the goal does not name]
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    symbols: Option<String>,
    /// Leave these symbols just where they are
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    keep: Option<String>,
    /// Also add the levels to the end of this puzzle file or input file
    #[arg(long, value_name = "FILE")]
    append: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

/// How `generate` and `shrink` judge a candidate.
#[derive(clap::Args)]
pub(super) struct Terms {
    /// Claims that must hold, written as after `expect`
    #[arg(long, value_name = "CLAIMS")]
    expect: Vec<String>,
    /// Pass over a candidate that takes more states than this [default: 200000]
    #[arg(long, value_name = "N")]
    max_states: Option<u64>,
}

#[derive(Clone)]
struct Region(Vec<Cell>);

impl Terms {
    pub fn claims(&self) -> String {
        self.expect.join(", ")
    }

    /// The options for the whole search, with the limit on states for one candidate.
    pub fn options(&self, batch: &Batch) -> Options {
        let mut options = batch.options().clone();
        options.state_limit = self.max_states;
        options
    }
}

impl Generate {
    fn brief(&self, batch: &Batch) -> Run<daedal::Generate> {
        let puzzle = batch.collection().puzzle();
        folded(&self.fold, puzzle)?;
        let mut brief = daedal::Generate::default();
        brief.seek = match self.seek.as_str() {
            "longest" if !puzzle.has_total("longest") => Seek::Longest,
            "hardest" if !puzzle.has_total("hardest") => Seek::Hardest,
            counter => Seek::Most(counter.into()),
        };
        brief.fold = self.fold.clone();
        brief.expect = self.terms.claims();
        brief.count = self.count.into();
        brief.seed = self.seed;
        brief.tries = self.tries;
        brief.cells = self
            .cells
            .iter()
            .flat_map(|region| region.0.clone())
            .collect();
        brief.symbols = self.symbols.clone();
        brief.keep = self.keep.clone().unwrap_or_default();
        Ok(brief)
    }

    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        loaded.require_levels(&self.subject)?;
        let batch = self.effort.batch(&loaded)?;
        let (level, brief) = (chosen_level(&batch, 0, console)?, self.brief(&batch)?);
        let pack = self
            .append
            .as_deref()
            .map(|path| Pack::open(path, loaded.levels.puzzle()));
        let pack = pack.transpose().map_err(|error| console.abort(error))?;
        if loaded.chosen.len() > 1 {
            let title = level_title(level.name());
            console.remark(&format!(
                "starting from {title}; `--level` chooses another\n"
            ));
        }
        let mut last = GenerateProgress::default();
        let designs = level.generate(&brief, &self.terms.options(&batch), |progress| {
            last = *progress;
            if console::is_interactive() {
                let best = progress
                    .best
                    .map_or("none yet".into(), |best| best.to_string());
                let seconds = progress.elapsed.as_secs();
                console::show_progress(&format!(
                    "{} tries, best {best}, {seconds} s",
                    progress.tries
                ));
            }
        });
        let found = designs.as_ref().map_or(0, Vec::len);
        for (index, design) in designs.iter().flatten().enumerate() {
            print(design, index, console);
        }
        if let Some(reason) = designs.iter().flatten().find_map(Design::reason) {
            console.remark(&format!("{reason} after {} tries\n", last.tries));
        }
        if (1..brief.count).contains(&found) {
            console.remark(&format!(
                "only {} found, as the others were too like one of these\n",
                plural(found, "level")
            ));
        }
        if last.undecided > 0 {
            let count = plural(last.undecided as usize, "candidate");
            console.remark(&format!(
                "passed over {count} that took too many states; `--max-states` allows more\n"
            ));
        }
        if last.faulty > 0 {
            let count = plural(last.faulty as usize, "candidate");
            console.remark(&format!(
                "passed over {count} in which play met an error in the rules\n"
            ));
        }
        let designs = designs.map_err(|error| console.abort(error))?;
        if let Some(pack) = pack {
            let remark = pack
                .append(&designs)
                .map_err(|error| console.abort(error))?;
            console.remark(&remark);
        }
        Ok(())
    }
}

/// Writes a level, after so many others.
pub(super) fn print(design: &Design, earlier: usize, console: &mut Console) {
    match (console.json, earlier) {
        (true, _) => console.record(design),
        (false, 0) => console.print(&design.to_string()),
        (false, _) => console.print(&format!("\n{design}")),
    }
}

/// `x,y` or `x,y,z`, or two of them with a dash between for the corners of a box.
fn region(text: &str) -> Result<Region, String> {
    let corner = |text: &str| {
        let parts: Option<Vec<usize>> = text
            .split(',')
            .map(|part| part.trim().parse().ok())
            .collect();
        match parts?[..] {
            [x, y] => Some([x, y, 0]),
            [x, y, z] => Some([x, y, z]),
            _ => None,
        }
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let usage =
        "write a cell such as 3,1 or a box such as 1,1-5,3; x comes first, and both count from 0";
    let (first, last) = corner(first).zip(corner(last)).ok_or(usage)?;
    let side = |axis: usize| first[axis].min(last[axis])..=first[axis].max(last[axis]);
    let cells =
        side(2).flat_map(|z| side(1).flat_map(move |y| side(0).map(move |x| Cell { x, y, z })));
    let cells: Vec<Cell> = cells.take(MOST_CELLS + 1).collect();
    match cells.len() > MOST_CELLS {
        true => Err(format!("a box may have at most {MOST_CELLS} cells")),
        false => Ok(Region(cells)),
    }
}
