//! `daedal generate`.

use super::chosen_level;
use crate::cli::console::{self, Console};
use crate::cli::flags::{Effort, Subject};
use crate::cli::load::Loaded;
use crate::cli::paths::open_puzzle;
use crate::cli::{Abort, Run};
use crate::diagnostic::{FileId, Sources, plural};
use crate::files::find_import;
use crate::model::level::Cell;
use crate::present::report::{level_title, stop_text};
use crate::reference::Instance;
use crate::workbench::generate::{self, Design, GenerateProgress, Judge, Origin, Seek};
use std::sync::Arc;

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

    /// A judge of changes to one level, and the texts that its reports point into.
    pub fn judge(
        &self,
        instance: &Arc<Instance>,
        subject: &Subject,
        effort: &Effort,
        loaded: &Loaded,
        console: &mut Console,
    ) -> Run<(Judge, Sources)> {
        let mut options = effort.session(loaded)?.options;
        options.state_limit = self.max_states;
        let mut sources = loaded.sources.clone();
        let mut file =
            open_puzzle(&subject.puzzle).map_err(|error| console.abort(&error, &sources))?;
        // A pipe gives its text only once, and a file may have been saved since.
        file.bytes = sources.get(FileId::default()).text.clone().into();
        let origin = Origin {
            instance,
            file,
            find: &find_import,
        };
        match Judge::new(origin, &self.claims(), &options, &mut sources) {
            Ok(judge) => Ok((judge, sources)),
            Err(errors) => {
                errors
                    .iter()
                    .for_each(|error| console.report(error, &sources));
                Err(Abort::Reported)
            }
        }
    }
}

impl Generate {
    pub(super) fn run(&self, console: &mut Console) -> Run {
        let loaded = self.subject.load(console)?;
        let instance = chosen_level(&loaded, &self.subject, 0, console)?;
        let (judge, sources) =
            self.terms
                .judge(&instance, &self.subject, &self.effort, &loaded, console)?;
        if loaded.chosen.len() > 1 {
            let title = level_title(&instance.level.name);
            console.remark(&format!(
                "starting from {title}; `--level` chooses another\n"
            ));
        }
        let is_counter = loaded.rules.counter(&self.seek).is_some();
        let brief = generate::Generate {
            seek: match self.seek.as_str() {
                "longest" if !is_counter => Seek::Longest,
                "hardest" if !is_counter => Seek::Hardest,
                counter => Seek::Most(counter.into()),
            },
            expect: self.terms.claims(),
            count: self.count.into(),
            seed: self.seed,
            tries: self.tries,
            cells: self
                .cells
                .iter()
                .flat_map(|region| &region.0)
                .copied()
                .collect(),
            symbols: self.symbols.clone(),
            keep: self.keep.clone().unwrap_or_default(),
        };
        let mut last = GenerateProgress::default();
        let designs = judge.generate(&brief, |progress| {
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
        if let Some(stop) = judge.stop().filter(|_| found > 0) {
            console.remark(&format!(
                "{} after {} tries\n",
                stop_text(Some(stop)),
                last.tries
            ));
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
        designs
            .map(drop)
            .map_err(|error| console.abort(&error, &sources))
    }
}

/// Writes a level, after so many others.
pub(super) fn print(design: &Design, earlier: usize, console: &mut Console) {
    match (console.json, earlier) {
        (true, _) => console.record(design),
        (false, 0) => console.print(&design.text),
        (false, _) => console.print(&format!("\n{}", design.text)),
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
