//! Input text to levels, by a puzzle's `input` format.
//!
//! A mistake costs only the level that it is in, as long as the next one can still be found.

mod builder;
mod constants;
mod cursor;
mod field;
mod grid;
mod pieces;
mod reader;
mod recovery;
mod repeat;
mod rows;
pub(crate) mod text;

use crate::diagnostic::{Code, Diagnostic, Sources, Span};
use crate::level::Level;
use crate::limits;
use crate::rules::{Format, FormatStep, GridFormat, Reading, Rules, Term};
use cursor::Cursor;
use reader::Reader;
use std::sync::Arc;

/// Values for parameters, which take the place of their defaults.
pub(crate) type Settings = [(usize, Term)];

/// What was read.
#[derive(Debug, Default)]
pub(crate) struct Levels {
    /// Each level in order, or the mistakes that spoil it.
    pub entries: Vec<Result<Level, Vec<Diagnostic>>>,
    /// Mistakes that belong to no level, and come after those that do.
    pub errors: Vec<Diagnostic>,
}

impl Levels {
    /// Moves each mistake that belongs to no level ahead of the mistakes in later levels.
    fn in_order(mut self) -> Self {
        let mut loose = std::mem::take(&mut self.errors).into_iter().peekable();
        for errors in self
            .entries
            .iter_mut()
            .filter_map(|entry| entry.as_mut().err())
        {
            let first = errors.first().and_then(Diagnostic::span);
            errors.splice(
                ..0,
                std::iter::from_fn(|| loose.next_if(|error| error.span() < first)),
            );
        }
        Self {
            errors: loose.collect(),
            ..self
        }
    }
}

/// Reads `texts` in order, as one input.
pub(crate) fn read(
    rules: &Arc<Rules>,
    settings: &Settings,
    sources: &Sources,
    texts: &[Span],
) -> Levels {
    // Only a very large input need have its lines counted.
    if texts.iter().map(|text| text.range().len()).sum::<usize>() > limits::LINES {
        let ends = |text: &Span| {
            sources
                .text(*text)
                .bytes()
                .filter(|byte| *byte == b'\n')
                .count()
        };
        if texts.iter().map(ends).sum::<usize>() > limits::LINES {
            let error = Diagnostic::new(
                Code::TooLarge,
                format!("this input has more than {} lines", limits::LINES),
            );
            return Levels {
                entries: Vec::new(),
                errors: vec![
                    error
                        .label(texts[0].part(0, 0), "it begins here")
                        .help("split it"),
                ],
            };
        }
    }
    let bare = Format::bare_grids();
    let format = rules.format.as_ref().unwrap_or(&bare);
    let cursor = Cursor::new(sources, texts, &format.ignored, false);
    // A format may make a level of nothing, as from an empty list, but an empty file is more likely a failed export.
    match cursor.emptiness(format.span) {
        Some(error) => Levels {
            entries: Vec::new(),
            errors: vec![error],
        },
        None => Reader::read(rules, settings.iter(), cursor, &format.steps, format.span),
    }
}

/// The levels written in the puzzle file, one entry for each.
pub(crate) fn written(rules: &Arc<Rules>, settings: &Settings, sources: &Sources) -> Levels {
    let step = |reading| FormatStep {
        reading,
        span: None,
    };
    let (drawn, plain) = (
        [
            step(Reading::Grid(GridFormat::default())),
            step(Reading::Level),
        ],
        [step(Reading::Level)],
    );
    let entries = rules.levels.iter().enumerate().map(|(index, written)| {
        let format = rules.format.as_ref().filter(|_| written.through_input);
        let steps = format.map_or(
            if written.text.is_some() {
                &drawn[..]
            } else {
                &plain[..]
            },
            |format| &format.steps,
        );
        let text = [written.text.unwrap_or(written.span.part(0, 0))];
        let cursor = Cursor::new(
            sources,
            &text,
            format.map_or(&[], |format| &format.ignored),
            true,
        );
        let settings = settings.iter().chain(&written.settings);
        let Levels {
            entries,
            mut errors,
        } = Reader::read(
            rules,
            settings,
            cursor,
            steps,
            format.and_then(|format| format.span),
        );
        let mut levels = Vec::new();
        for entry in entries {
            match entry {
                Ok(level) => levels.push(level),
                Err(mistakes) => errors.extend(mistakes),
            }
        }
        if errors.is_empty() && levels.len() != 1 {
            errors.push(reader::not_one_level(written.span, levels.len()));
        }
        errors.sort_by_key(Diagnostic::span);
        // The help for a file does not fit a drawing.
        let explain = |error: Diagnostic| match error.code {
            Code::LeftoverInput | Code::InputEndsEarly if format.is_none() => {
                error.help("a `level` draws one grid, and a blank line ends it")
            }
            _ => error,
        };
        match levels.pop() {
            Some(level) if errors.is_empty() => {
                let name = written.name.clone().unwrap_or((index + 1).to_string());
                Ok(Level {
                    number: index + 1,
                    name,
                    span: written.span,
                    ..level
                })
            }
            _ => Err(errors.into_iter().map(explain).collect()),
        }
    });
    Levels {
        entries: entries.collect(),
        errors: Vec::new(),
    }
}
