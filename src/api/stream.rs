//! Levels that are handed on one by one, as the lines of their input arrive.

use super::{Collection, Puzzle, Report};
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::lang::input::text::Text;
use crate::lang::input::{self, Levels};
use crate::limits;
use bumpalo::Bump;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::ControlFlow;

impl Puzzle {
    /// Reads the `earlier` inputs, and then `lines` of UTF-8, each with its line end. Reports call
    /// those `name`. Before another line is asked for, `take` is given the levels and the reports
    /// that are new; so what it gets does not depend on how fast the lines come.
    ///
    /// A level is final once it is handed on. A title that comes later is lost, and a later line that
    /// would have spoiled it is a mistake of its own.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let lines = ["S.E\n", "\n", "SE\n"].map(|line| Ok(line.into()));
    /// let mut arrivals = Vec::new();
    /// daedal::Puzzle::shipped("ice").unwrap().stream([], "pipe", lines, |collection| {
    ///     arrivals.push(collection.indices());
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(arrivals, [0..1, 1..2]);
    /// ```
    pub fn stream(
        &self,
        earlier: impl IntoIterator<Item = (String, Vec<u8>)>,
        name: &str,
        lines: impl IntoIterator<Item = Result<Vec<u8>, Report>>,
        mut take: impl FnMut(Collection) -> ControlFlow<()>,
    ) {
        let mut sources = self.sources.clone();
        let inputs = earlier.into_iter().chain([(name.into(), Vec::new())]);
        let added = inputs.map(|(name, bytes)| sources.add(&name, bytes, limits::INPUT_BYTES));
        let (file, earlier) = match added.collect::<Result<Vec<_>, _>>() {
            Ok(mut files) => (files.pop().unwrap_or_default(), files),
            Err(error) => {
                let _ = take(Collection::new(
                    self,
                    sources,
                    Levels::refused(error),
                    false,
                ));
                return;
            }
        };
        let (first_sources, levels, arena) = (sources.clone(), RefCell::default(), Bump::new());
        let earlier = earlier.iter().map(|&file| first_sources.whole(file));
        let mut arrivals = Arrivals {
            puzzle: self,
            sources,
            file,
            arena: &arena,
            ready: earlier
                .flat_map(|span| Text::new(&first_sources, span).lines())
                .collect(),
            lines: Some(&mut lines.into_iter()),
            levels: &levels,
            take: Some(&mut take),
        };
        input::read_lines(&self.rules, &self.settings, &mut arrivals, &levels);
        arrivals.hand_on();
    }
}

/// The lines of a stream. Before it asks for more, it hands on the levels that have been read.
struct Arrivals<'a> {
    puzzle: &'a Puzzle,
    sources: Sources,
    /// The source that grows as lines arrive. The reader has its own copy of them, in `arena`.
    file: FileId,
    arena: &'a Bump,
    /// The lines that have arrived, and that the reader has not asked for.
    ready: VecDeque<Text<'a>>,
    /// Nothing once they have ended.
    lines: Option<&'a mut dyn Iterator<Item = Result<Vec<u8>, Report>>>,
    levels: &'a RefCell<Levels>,
    /// Nothing once it wants no more.
    take: Option<&'a mut dyn FnMut(Collection) -> ControlFlow<()>>,
}

impl<'a> Iterator for Arrivals<'a> {
    type Item = Result<Text<'a>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() && self.lines.is_some() {
            self.hand_on();
            self.take.as_ref()?;
            if let Err(error) = self.take_in() {
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl Arrivals<'_> {
    fn take_in(&mut self) -> Result<(), Diagnostic> {
        let line = self.lines.as_mut().and_then(|lines| lines.next());
        let line = line.transpose().map_err(|report| report.diagnostic)?;
        // An empty line marks the end, as it does that of a file.
        self.lines.take_if(|_| line.is_none());
        let span = self
            .sources
            .extend(self.file, line.unwrap_or_default(), limits::INPUT_BYTES)?;
        let text = self.arena.alloc_str(self.sources.text(span));
        let length = text.strip_suffix('\n').unwrap_or(text).len();
        let text = Text {
            text,
            span,
            is_verbatim: true,
        };
        self.ready.extend(text.slice(0..length).split_lines());
        Ok(())
    }

    fn hand_on(&mut self) {
        let Some(news) = self.levels.borrow_mut().take_news(&self.sources) else {
            return;
        };
        let collection = Collection::new(self.puzzle, self.sources.clone(), news, false);
        self.take.take_if(|take| take(collection).is_break());
    }
}
