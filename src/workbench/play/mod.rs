//! A level played by a person: keys and clicks in, moves and messages out. Nothing here knows of
//! terminals or browsers.

mod advice;
mod controls;
mod game;
mod keys;
mod pointer;
mod wording;

pub(crate) use advice::{Outlook, outlook};
pub(crate) use game::{Game, Input, Notice};
pub use keys::{Button, Key};
pub use wording::Standing;
