//! A level played by a person: keys and clicks in, moves and messages out. Nothing here knows of
//! terminals or browsers.

mod advice;
mod controls;
mod drag;
mod game;
mod keys;
mod pointer;
pub(crate) mod screen;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use advice::{Outlook, outlook};
pub use drag::{Gesture, Point};
pub(crate) use game::{Game, Input, Notice};
pub use keys::{Button, Key};
pub use wording::Standing;
