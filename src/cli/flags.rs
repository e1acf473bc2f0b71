//! The flags that several commands share.

use super::load::Loaded;
use super::{Abort, Run, console, host};
use daedal::wording::level_title;
use daedal::{Algorithm, Batch, Engine, Options, Puzzle};
use std::time::Duration;

/// A puzzle, and which of its levels to take.
#[derive(clap::Args, Clone)]
pub(super) struct Subject {
    /// A puzzle file, or the name of a shipped puzzle
    pub puzzle: String,
    /// Files of levels, read in order as one text; `-` is standard input. With none, the puzzle's own levels
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<String>,
    /// Give a `param` another value
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Take only these levels: a number, a range such as 1-90, a list such as 1,4, or a name
    #[arg(long, value_name = "LEVELS")]
    pub level: Vec<String>,
    /// Take every Nth level, from the Ith; I counts from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(usize, usize)>,
    /// Fail if there is a warning
    #[arg(long)]
    pub deny_warnings: bool,
}

/// How to search.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Search")]
pub(super) struct Effort {
    /// Give up on a level after this long, such as 500ms, 10s or 2m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Give up before using more memory than this, such as 500M or 2G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<usize>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub threads: Option<u16>,
    /// Which implementation solves
    #[arg(long, default_value = "compiled")]
    engine: EngineName,
    /// Override the engine's choice of algorithm
    #[arg(long)]
    algorithm: Option<AlgorithmName>,
    /// Check every stored state against the reference engine, and not only a sample
    #[arg(long)]
    certify: bool,
    /// Leave the puzzle's `bound` and `prefer` unused, so that no proof rests on them
    #[arg(long)]
    ignore_claims: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    Compiled,
    Reference,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AlgorithmName {
    Bfs,
    Dijkstra,
    Astar,
    Idastar,
}

impl Effort {
    /// The chosen levels, to be worked on with this effort.
    pub fn batch(&self, loaded: &Loaded) -> Run<Batch> {
        let options = self.options(loaded.levels.puzzle())?;
        Ok(loaded.levels.batch(loaded.chosen.clone(), options))
    }

    /// Options for searches that Ctrl-C interrupts, and that show their progress.
    pub fn options(&self, puzzle: &Puzzle) -> Run<Options> {
        let algorithm = self.algorithm.map(|name| match name {
            AlgorithmName::Bfs => Algorithm::Bfs,
            AlgorithmName::Dijkstra => Algorithm::Dijkstra,
            AlgorithmName::Astar => Algorithm::AStar,
            AlgorithmName::Idastar => Algorithm::IdaStar,
        });
        let engine = match self.engine {
            EngineName::Compiled => Engine::Compiled,
            EngineName::Reference => Engine::Reference,
        };
        let unfit = match algorithm {
            Some(_) if engine == Engine::Reference => {
                Some("the reference engine has one algorithm, so it takes no `--algorithm`")
            }
            Some(Algorithm::Bfs) if !puzzle.has_uniform_cost() => Some(
                "`bfs` needs every move to cost 1, with no `cost` or counter added; use `dijkstra` or `astar`",
            ),
            Some(Algorithm::IdaStar) if puzzle.maximizes() => {
                Some("`idastar` cannot `maximize`; use `dijkstra`")
            }
            _ => None,
        };
        if let Some(reason) = unfit {
            return Err(Abort::Usage(reason.into()));
        }
        let mut options = Options::default();
        options.time_limit = self.time_limit;
        options.memory_limit = host::memory_for_searches(self.memory_limit);
        options.threads = self.threads.map_or(options.threads, usize::from);
        options.engine = engine;
        options.algorithm = algorithm;
        options.certify = self.certify;
        options.ignore_claims = self.ignore_claims;
        options.cancel = Some(host::interrupt());
        if console::is_interactive() {
            let side = if puzzle.maximizes() { "most" } else { "least" };
            options.on_progress(move |report| {
                let bound = report
                    .bound
                    .map(|bound| format!(", at {side} {bound}"))
                    .unwrap_or_default();
                let best = report
                    .best
                    .map(|best| format!(", best so far {best}"))
                    .unwrap_or_default();
                let (millions, seconds) = (report.expanded as f64 / 1e6, report.elapsed.as_secs());
                let level = level_title(report.level);
                console::show_progress(&format!(
                    "{level}: {millions:.1} M states{bound}{best}, {} MiB, {seconds} s",
                    report.bytes >> 20
                ));
            });
        }
        Ok(options)
    }
}

/// Options for work that only the process's own limits hold.
pub(super) fn unlimited() -> Options {
    let mut options = Options::default();
    options.memory_limit = usize::MAX;
    options
}

/// A number and the unit after it, as a multiple of the first of `units`.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, scale) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number.trim().parse::<f64>().ok()? * scale).filter(|amount| *amount >= 0.0)
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let seconds = quantity(
        text,
        &[
            ("s", 1.0),
            ("", 1.0),
            ("ms", 0.001),
            ("m", 60.0),
            ("min", 60.0),
            ("h", 3600.0),
        ],
    );
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a time such as 500ms, 10s, 2m or 1h".into())
}

pub(super) fn size(text: &str) -> Result<usize, String> {
    let lower = text.to_ascii_lowercase();
    let bare = lower
        .strip_suffix("ib")
        .or(lower.strip_suffix('b'))
        .unwrap_or(&lower);
    let units = [("", 0), ("k", 10), ("m", 20), ("g", 30), ("t", 40)]
        .map(|(name, power)| (name, 2_f64.powi(power)));
    quantity(bare, &units)
        .filter(|_| lower.ends_with(char::is_alphabetic))
        .map(|bytes| (bytes as usize).min(usize::MAX / 8))
        .ok_or("write a size such as 500M or 2G".into())
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let parts = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parts
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write I/N, with I from 1 to N, such as 2/8".into())
}
