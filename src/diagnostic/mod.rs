//! Mistakes as plain data, the source texts that they point into, and their one renderer.

mod code;
mod decode;
mod excerpt;
mod record;
mod render;
mod source;
mod suggest;

pub(crate) use code::Code;
pub(crate) use excerpt::Excerpt;
pub(crate) use record::LabelRecord;
pub(crate) use render::excerpts;
pub use render::{Style, printable};
pub(crate) use source::{FileId, Source, Sources, Span};
pub(crate) use suggest::{either, near_misses, with_article};
pub use suggest::{nearest, plural, quoted};

/// An error or a warning. It is boxed, so that a `Result` that carries one stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic(Box<Details>);

/// What a [`Diagnostic`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Details {
    pub code: Code,
    pub message: String,
    /// The place of the mistake comes first; other places involved follow.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    /// Preformatted text shown after the report, such as a board.
    pub notes: Vec<String>,
    /// An edit that mends the mistake.
    pub fix: Option<Label>,
}

/// Some text about a place, or to put in that place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            message: message.into(),
            labels: Vec::new(),
            help: None,
            notes: Vec::new(),
            fix: None,
        }))
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    /// Makes `span` the place of the mistake, ahead of the labels so far.
    pub fn lead(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.insert(
            0,
            Label {
                span,
                text: text.into(),
            },
        );
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(text.into());
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.0.notes.push(text.into());
        self
    }

    pub fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(Label {
            span,
            text: replacement.into(),
        });
        self
    }

    /// Offers the near miss, if there is one, as the help and the fix for the word at `span`.
    pub fn suggest(self, span: Span, near_miss: Option<&str>) -> Self {
        match near_miss {
            Some(word) => self.help(format!("did you mean `{word}`?")).fix(span, word),
            None => self,
        }
    }

    /// The place of the mistake.
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    pub fn is_error(&self) -> bool {
        !self.code.is_warning()
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}
