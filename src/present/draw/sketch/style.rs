//! How one thing is drawn.

use crate::model::rules::{Sprite, Value};
use crate::reference::Drawn;
use std::sync::Arc;

/// How a tile, a mark or a piece is drawn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Style {
    pub form: Form,
    /// A CSS colour.
    pub colour: String,
    /// Whether the colour means something, and is not just a default. A sprite takes only such a one.
    pub is_coloured: bool,
    pub text: String,
    pub pose: Pose,
}

impl Style {
    /// With a default colour, no text and no pose.
    pub fn plain(form: Form, colour: &str) -> Self {
        Self {
            form,
            colour: colour.into(),
            is_coloured: false,
            text: String::new(),
            pose: Pose::default(),
        }
    }

    pub fn is_sprite(&self) -> bool {
        matches!(self.form, Form::Sprite(_))
    }

    /// The colour that is seen, which for a sprite is the first of its palette.
    pub fn main_colour(&self) -> &str {
        match &self.form {
            Form::Sprite(sprite) if !self.is_coloured => &sprite.palette[0],
            _ => &self.colour,
        }
    }
}

/// How a shape is turned and scaled. Its text stays as it is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pose {
    /// The direction that its east side is turned to.
    pub facing: Option<Value>,
    /// In percent of the usual.
    pub size: Option<Value>,
}

impl Pose {
    /// This pose, but for what a `draw` says.
    pub(super) fn after(self, drawn: &Drawn) -> Self {
        Self {
            facing: drawn.facing.or(self.facing),
            size: drawn.size.or(self.size),
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// The colour covers the whole cell.
    Fill,
    /// The cell is tinted, and the text has the colour.
    Badge,
    /// A spot that lets the tile show through. Those of later layers are smaller.
    Spot,
    /// One of [`crate::model::rules::SHAPES`].
    Shape(String),
    Sprite(Arc<Sprite>),
}
