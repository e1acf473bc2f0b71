//! What an editor can say about a puzzle's text, sound or broken. Places are bytes of the text, and
//! nothing here knows of files or of the language server's protocol.

mod analysis;
mod completion;
mod glossary;
mod hover;
mod vocabulary;

pub(crate) use analysis::{Analysis, is_shipped, key, touches};
pub(crate) use completion::complete;
pub(crate) use hover::{Paragraph, hover};
