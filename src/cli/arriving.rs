//! Hands on the levels of a pipe in batches, as they arrive.

use super::console::Console;
use super::flags::Subject;
use super::load::{Loaded, Prepared, Reported};
use super::pipe::Pipe;
use super::{Run, host};
use crate::allowance::{self, Limit};
use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::files::{self, unreadable};
use crate::lang::input::text::Text;
use crate::lang::input::{self, Levels};
use crate::limits;
use bumpalo::Bump;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// After a pause this long, the writer may be waiting for the answers.
const PAUSE: Duration = Duration::from_millis(5);
/// How long levels wait for an answer while more input keeps coming.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

type Work<'w> = &'w mut dyn FnMut(&Loaded, &mut Console) -> Run;

impl Subject {
    /// Loads the levels and gives them to `work`. If the last input is a pipe that is still being
    /// written, `work` gets each batch that has arrived.
    pub fn load_in_batches(&self, console: &mut Console, work: Work) -> Run {
        // `--level` may name any level, and `--watch` reads its files again.
        let may_stream = self.level.is_empty() && !files::ledger::is_open();
        let Some((path, earlier)) = self
            .inputs
            .split_last()
            .filter(|(path, _)| may_stream && Pipe::is_at(path))
        else {
            return work(&self.load(console)?, console);
        };
        let mut prepared = self.prepare(earlier, console)?;
        let name = if path == "-" { "<stdin>" } else { path };
        let opened =
            Pipe::open(path).and_then(|mut pipe| Ok((pipe.whole(limits::INPUT_BYTES)?, pipe)));
        match opened.map_err(|error| console.abort(&unreadable(path, &error), &prepared.sources))? {
            (Some(bytes), _) => {
                prepared.add(name, bytes, console)?;
                work(&self.read(prepared, console)?, console)
            }
            (None, pipe) => self.stream(prepared, name, pipe, console, work),
        }
    }

    fn stream(
        &self,
        prepared: Prepared,
        name: &str,
        pipe: Pipe,
        console: &mut Console,
        work: Work,
    ) -> Run {
        let Prepared {
            rules,
            mut sources,
            settings,
            texts,
        } = prepared;
        let earlier = sources.clone();
        let file = sources
            .add(name, Vec::new(), 0)
            .map_err(|error| console.abort(&error, &sources))?;
        let (levels, arena) = (RefCell::default(), Bump::new());
        let mut arrivals = Arrivals {
            subject: self,
            pipe,
            file,
            arena: &arena,
            lines: texts
                .iter()
                .flat_map(|&span| Text::new(&earlier, span).lines())
                .collect(),
            is_over: false,
            levels: &levels,
            loaded: Loaded::empty(rules.clone(), sources),
            reported: Reported::default(),
            last_batch: Instant::now(),
            console,
            work,
            result: Ok(()),
        };
        input::read_lines(&rules, &settings, &mut arrivals, &levels);
        arrivals.hand_on(true);
        arrivals.result
    }
}

/// The lines of a pipe. Before it waits for more, it hands on the levels that have been read.
struct Arrivals<'a> {
    subject: &'a Subject,
    pipe: Pipe,
    /// The source that grows as lines arrive. The reader has its own copy of them, in `arena`.
    file: FileId,
    arena: &'a Bump,
    /// The lines that have arrived, and that the reader has not asked for.
    lines: VecDeque<Text<'a>>,
    is_over: bool,
    levels: &'a RefCell<Levels>,
    /// The last batch.
    loaded: Loaded,
    reported: Reported,
    last_batch: Instant,
    console: &'a mut Console,
    work: Work<'a>,
    result: Run,
}

impl<'a> Iterator for Arrivals<'a> {
    type Item = Result<Text<'a>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.lines.is_empty() && !self.is_over && self.result.is_ok() {
            if let Err(error) = self.take_in() {
                return Some(Err(error));
            }
        }
        self.lines.pop_front().map(Ok)
    }
}

impl Arrivals<'_> {
    /// Takes in the lines that have arrived, or else waits a little.
    fn take_in(&mut self) -> Result<(), Diagnostic> {
        let bytes = self.pipe.take_lines();
        let sources = &mut self.loaded.sources;
        if !bytes.is_empty() || self.pipe.is_closed {
            let span = sources.extend(self.file, bytes, limits::INPUT_BYTES)?;
            let text = Text {
                text: self.arena.alloc_str(sources.text(span)),
                span,
                is_verbatim: true,
            };
            self.is_over = self.pipe.is_closed;
            match self.is_over {
                true => self.lines.extend(text.lines()),
                false => self
                    .lines
                    .extend(text.slice(0..text.text.len() - 1).split_lines()),
            }
            return Ok(());
        }
        let name = &sources.get(self.file).name;
        if self.pipe.waiting() > limits::INPUT_BYTES {
            let error = Diagnostic::new(Code::TooLarge, format!("a line of `{name}` has no end"));
            return Err(error.help("check that this is the right input"));
        }
        let has_paused = !self
            .pipe
            .receive(PAUSE)
            .map_err(|error| unreadable(name, &error))?;
        if has_paused || self.last_batch.elapsed() > LONGEST_WAIT {
            // In mid-flow, the next line may still belong to the last level.
            self.hand_on(has_paused && self.pipe.waiting() == 0);
        }
        // The time limit is for each level, and none is under way.
        allowance::note_progress();
        match host::interrupt().load(Relaxed) {
            true => Err(Limit::Interrupt.report()),
            false => Ok(()),
        }
    }

    /// Gives `work` the levels that it has not had, with the last one or without.
    fn hand_on(&mut self, with_last: bool) {
        let levels = &mut *self.levels.borrow_mut();
        let loaded = &mut self.loaded;
        loaded.batch = levels.settle(&loaded.sources, with_last);
        loaded.errors = levels.take_reports();
        if self.result.is_err() || loaded.batch.is_empty() && loaded.errors.is_empty() {
            return;
        }
        let (index, shards) = self.subject.shard.unwrap_or((1, 1));
        loaded.chosen = loaded
            .batch
            .clone()
            .filter(|level| level % shards == index - 1)
            .collect();
        std::mem::swap(&mut loaded.entries, &mut levels.entries);
        loaded.report_each_once(&mut self.reported);
        self.result = (self.work)(loaded, self.console);
        std::mem::swap(&mut loaded.entries, &mut levels.entries);
        self.last_batch = Instant::now();
    }
}
