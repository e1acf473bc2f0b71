//! Makes levels of what has been read, and gives each the mistakes that spoil it.

use super::{Read, Reader};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::lang::input::Entry;
use crate::lang::input::grid::builder::BoardBuilder;
use crate::lang::input::recovery::trivial_goal;
use crate::limits;
use crate::model::level::Level;
use std::sync::Arc;

/// What has been read towards the next level.
#[derive(Default)]
pub(crate) struct Draft<'a> {
    /// The grid in hand.
    pub builder: Option<BoardBuilder<'a>>,
    /// Whether that has not yet been part of a level.
    pub is_fresh: bool,
    /// Whether it is the puzzle's declared grid.
    pub is_implied: bool,
    /// Where the level's first values are.
    pub opening: Option<Span>,
    /// The number of its first line.
    pub first_line: Option<usize>,
    /// Mistakes in lists, past which reading went on. They spoil each later level that may depend on them.
    pub pending: Vec<Diagnostic>,
    /// How many of those a level has been given.
    pending_given: usize,
}

impl Reader<'_> {
    pub(crate) fn level(&mut self, declared: Option<Span>) -> Read<()> {
        if let Some(failure) = &self.cursor.failure {
            return Err(failure.clone());
        }
        self.scope
            .follow_defaults()
            .map_err(|error| self.so_far(error))?;
        let mut level = self.scope.instance.level.clone();
        level.span = self.draft.opening.unwrap_or_else(|| self.cursor.last());
        if self.level_count() >= limits::LEVELS {
            return Err(self.refuse(level.span, "the limit is passed here"));
        }
        let is_fresh = std::mem::take(&mut self.draft.is_fresh);
        let had_draft = self.draft.builder.is_some();
        let opening = self.draft.opening;
        let mut errors = hand_out(&self.draft.pending, &mut self.draft.pending_given);
        let entry = if !self.rules.has_grid() {
            if errors.is_empty() {
                Ok(level)
            } else {
                Err(errors)
            }
        } else {
            let builder = self.builder(declared)?;
            if builder.is_stray {
                errors.append(&mut builder.errors);
                self.levels().errors.extend(errors);
                return Ok(());
            }
            errors.extend(hand_out(&builder.errors, &mut builder.given));
            errors.sort_by_key(Diagnostic::span);
            // A level on a shared grid is where its own values are.
            if is_fresh && opening.is_none_or(|opening| opening <= builder.span) {
                level.span = builder.span;
            }
            level.board = Arc::clone(&builder.board);
            match errors.is_empty() {
                true => builder.pieces().map(|pieces| Level { pieces, ..level }),
                false => Err(errors),
            }
        };
        if let Some(warning) = entry
            .as_ref()
            .ok()
            .and_then(|level| trivial_goal::warning(self.rules, level))
        {
            self.levels().warn(warning);
        }
        self.push(entry);
        self.draft.opening = None;
        // The declared grid's size may depend on what is read next.
        if !had_draft {
            self.drop_draft();
        }
        Ok(())
    }

    /// Gives up on an input that has too many levels.
    pub(crate) fn refuse(&mut self, span: Span, label: &str) -> Diagnostic {
        self.loops.is_refused = true;
        Diagnostic::new(
            Code::TooLarge,
            format!("this input has more than {} levels", limits::LEVELS),
        )
        .label(span, label)
        .help("split the input")
    }

    /// Adds an entry, and gives the titles above its end to it or to the one before.
    fn push(&mut self, entry: Entry) {
        let end = self.cursor.last_read();
        let start = self.draft.first_line.take().unwrap_or(end);
        let levels = &mut *self.levels();
        let names = levels.titles.share(start, end, levels.entries.is_empty());
        levels.entries.name_last(names.earlier);
        levels.entries.push(entry);
        levels.entries.name_last(names.later);
    }

    /// Gives the level being read its place among the others, with its mistakes so far. If what was
    /// being read `lasts`, the levels after it are spoiled too.
    pub(crate) fn abandon_level(&mut self, mut error: Diagnostic, lasts: bool) {
        let mut errors = match &mut self.draft.builder {
            Some(builder) if std::mem::take(&mut self.draft.is_fresh) => {
                hand_out(&builder.errors, &mut builder.given)
            }
            _ => Vec::new(),
        };
        errors.extend(hand_out(&self.draft.pending, &mut self.draft.pending_given));
        if lasts && self.draft.pending.is_empty() {
            error = error.note("later levels may depend on this, so they are not answered");
            self.draft.pending = vec![error.clone()];
            self.draft.pending_given = 1;
        }
        errors.push(error);
        self.push(Err(errors));
    }

    /// Gives the last level one more mistake. If it has been handed on, the mistake stands alone.
    pub(crate) fn spoil_last(&mut self, error: Diagnostic) {
        let levels = &mut *self.levels();
        let is_open = levels.settled < levels.entries.len();
        match levels.entries.last_mut() {
            Some(Err(errors)) if is_open => errors.push(error),
            Some(last) if is_open => *last = Err(vec![error]),
            Some(_) => levels.errors.push(error.note(
                "this came after the last level had been answered, so that answer may be wrong",
            )),
            None => levels.errors.push(error),
        }
    }

    /// Forgets the grid in hand, and reports those of its mistakes that no level has been given.
    pub(crate) fn drop_draft(&mut self) {
        self.draft.is_implied = false;
        if let Some(builder) = self.draft.builder.take() {
            self.levels()
                .errors
                .extend(builder.errors.into_iter().skip(builder.given));
        }
    }

    /// The same, for the pending mistakes after the first `kept`.
    pub(crate) fn drop_pending(&mut self, kept: usize) {
        let given = self.draft.pending_given.saturating_sub(kept);
        self.levels()
            .errors
            .extend(self.draft.pending.drain(kept..).skip(given));
        self.draft.pending_given = self.draft.pending_given.min(kept);
    }
}

/// The mistakes for one level: those that no level has been `given` yet, or else the last again.
fn hand_out(errors: &[Diagnostic], given: &mut usize) -> Vec<Diagnostic> {
    let first = std::mem::replace(given, errors.len());
    errors[first.min(errors.len().saturating_sub(1))..].to_vec()
}
