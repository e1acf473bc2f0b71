//! What a state looks like, whatever it is drawn on: the terminal, a text, an SVG picture or a page.
//!
//! A [`Sketch`] holds what is fixed for a level, and gives a [`View`] of each state.

mod colours;
mod text;
mod tiles;
mod variables;

pub(crate) use colours::{FLOOR, is_light};

use crate::diagnostic::Diagnostic;
use crate::model::rules::{Drawing, NONE, Sprite, Type, Value};
use crate::reference::{Drawn, Instance, Machine, Paint};
use colours::Palette;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// How the marks of the first, second, … layer are written, where they have no text.
const SIGNS: [&str; 4] = ["●", "◆", "▲", "■"];

pub(crate) struct Sketch<'a> {
    pub instance: &'a Instance,
    palette: Palette,
    /// The tile that is drawn as bare ground.
    pub floor: Option<usize>,
    /// The variables that are drawn on the board. They are the first layers, and each `draw` is a further one.
    overlays: Vec<usize>,
    /// The cells on which a variable starts with a mark. The symbol of such a cell most likely
    /// stands for that first value, as a lit light's does, and would mislead once it has changed.
    marked_at_start: FxHashSet<Value>,
}

/// All of a picture that may differ from one state to the next.
#[derive(Default)]
pub(crate) struct View {
    /// From the lowest to the highest.
    pub marks: Vec<Mark>,
    /// One for each piece. Those that are hidden or off the grid have no cells, and nor have the
    /// segments of a body, which is all drawn with its head.
    pub figures: Vec<Figure>,
    /// The error that a `draw` met, which is then left out.
    pub fault: Option<Diagnostic>,
}

/// Something drawn on a cell, over its tile.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    /// The variable or the `draw` that it comes from. A tile that can change has none, and lies lowest.
    pub layer: Option<usize>,
    pub cell: Value,
    pub style: Style,
    /// It lies on top of any piece, and not under it.
    pub is_over: bool,
    /// What stands for it in a picture made of characters.
    pub sign: String,
}

/// A piece as it is drawn.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Figure {
    /// Its first cell, then the others.
    pub cells: Vec<Value>,
    /// Whether each cell leads to the next, as in a snake.
    pub is_chain: bool,
    pub style: Style,
    /// What a `draw` writes for it in a picture made of characters, in place of its symbol.
    pub sign: Option<String>,
}

/// How a tile, a mark or a piece is drawn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Style {
    pub form: Form,
    /// A CSS colour.
    pub colour: String,
    pub text: String,
    pub pose: Pose,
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
    fn after(self, drawn: &Drawn) -> Self {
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

/// What the marks of one layer stand for.
pub(crate) struct LegendEntry<'a> {
    pub name: &'a str,
    pub layer: usize,
    /// The sign, if all of the layer's marks are written with it.
    pub sign: Option<&'static str>,
}

impl<'a> Sketch<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let mut sketch = Self {
            instance,
            palette: Palette::new(instance),
            floor: None,
            overlays: variables::overlays(instance),
            marked_at_start: FxHashSet::default(),
        };
        sketch.marked_at_start = sketch.cells_marked_at_start();
        sketch.floor = sketch.find_floor();
        sketch
    }

    pub fn view(&self, state: &[Value]) -> View {
        let pieces = 0..self.instance.pieces.len();
        let mut view = View {
            marks: [self.changing_tiles(state), self.variable_marks(state)].concat(),
            figures: pieces.map(|piece| self.figure(state, piece)).collect(),
            fault: None,
        };
        let drawings = &self.instance.rules.appearance.drawings;
        if drawings.is_empty() {
            return view;
        }
        let mut machine = Machine::new(self.instance);
        for (layer, drawing) in (self.overlays.len()..).zip(drawings) {
            machine.load(state);
            match machine.drawn(drawing) {
                Ok(all) => self.apply(drawing, layer, all, &mut view),
                Err(fault) => view.fault = view.fault.or(Some(fault)),
            }
        }
        view
    }

    /// A piece before any `draw` has had its say.
    fn figure(&self, state: &[Value], piece: usize) -> Figure {
        let instance = self.instance;
        let hidden = &instance.rules.appearance.hidden_kinds;
        let kind = instance.pieces[piece].kind;
        let is_shown =
            state[piece] != NONE && !hidden.contains(&kind) && instance.owner(piece) == piece;
        let parts = instance
            .parts(piece)
            .filter(|&part| is_shown && state[part] != NONE);
        let cells = parts.flat_map(|part| instance.footprint(part, state[part]));
        let body = instance.rules.kinds[kind].body.as_ref();
        let mut style = self.piece_style(piece);
        // A piece may have a symbol of its own for this tile, as a crate has on a target.
        let underfoot = is_shown.then(|| instance.square_in(state, state[piece]));
        if let Some(square) = underfoot.flatten().filter(|_| !style.text.is_empty()) {
            style.text = instance.glyph(piece, square.tile);
        }
        Figure {
            cells: cells.collect(),
            is_chain: body.is_some_and(|body| body.is_chain),
            style,
            sign: None,
        }
    }

    /// How a piece is drawn where no `draw` says otherwise.
    pub fn piece_style(&self, piece: usize) -> Style {
        let instance = self.instance;
        let details = &instance.pieces[piece];
        let kind = &instance.rules.kinds[details.kind];
        let kin = &instance.pieces[instance.kinds[details.kind].clone()];
        let is_chain = kind.body.as_ref().is_some_and(|body| body.is_chain);
        let usual = if (kind.many || kind.joined) && !is_chain {
            "square"
        } else {
            "circle"
        };
        let needs_name =
            kind.look.shape.is_none() || kin.iter().any(|other| other.glyph != details.glyph);
        let name = needs_name.then(|| instance.glyph(piece, usize::MAX));
        Style {
            form: self.shape(kind.look.shape.as_deref().unwrap_or(usual)),
            colour: self.palette.of_piece(instance, piece),
            text: name.unwrap_or_default(),
            pose: Pose::default(),
        }
    }

    /// The sprite or the built-in shape with this name.
    fn shape(&self, name: &str) -> Form {
        let sprite = self.instance.rules.appearance.sprites.get(name);
        sprite
            .cloned()
            .map_or_else(|| Form::Shape(name.into()), Form::Sprite)
    }

    fn apply(&self, drawing: &Drawing, layer: usize, all: Vec<Drawn>, view: &mut View) {
        for drawn in all {
            if drawing.is_of_pieces {
                let piece = self.instance.owner(drawn.subject as usize);
                self.restyle(&mut view.figures[piece], drawn);
            } else {
                view.marks
                    .push(self.drawn_mark(layer, drawn, drawing.is_over));
            }
        }
    }

    fn restyle(&self, figure: &mut Figure, drawn: Drawn) {
        figure.style.pose = figure.style.pose.after(&drawn);
        if let Some(paint) = &drawn.colour {
            figure.style.colour = self.colour(paint);
        }
        if let Some(shape) = drawn.shape {
            figure.style.form = self.shape(&shape);
            // A sprite says what a piece is, so it needs no symbol.
            if matches!(figure.style.form, Form::Sprite(_)) && figure.sign.is_none() {
                figure.style.text.clear();
            }
        }
        if let Some(text) = drawn.text {
            figure.sign = Some(text.clone()).filter(|text| !text.is_empty());
            figure.style.text = text;
        }
    }

    fn drawn_mark(&self, layer: usize, drawn: Drawn, is_over: bool) -> Mark {
        // A colour alone would be lost in a picture made of characters, so its value is written too.
        let value = match drawn.colour {
            Some(Paint::ByValue(value, of)) => self.short_name(value, of),
            _ => None,
        };
        let pose = Pose::default().after(&drawn);
        let form = match (drawn.shape, &drawn.colour, &drawn.text) {
            (Some(shape), ..) => self.shape(&shape),
            (None, Some(_), _) => Form::Fill,
            (None, None, Some(_)) => Form::Badge,
            (None, None, None) => Form::Spot,
        };
        let colour = match (&drawn.colour, &form) {
            (Some(paint), _) => self.colour(paint),
            (None, Form::Badge) => colours::of_tile(layer).into(),
            (None, _) => colours::of_layer(layer).into(),
        };
        let text = drawn.text.or(value.clone()).unwrap_or_default();
        let sign = Some(text.clone()).filter(|text| !text.is_empty()).or(value);
        Mark {
            layer: Some(layer),
            cell: drawn.subject,
            is_over,
            style: Style {
                form,
                colour,
                text,
                pose,
            },
            sign: sign.unwrap_or_else(|| sign_of(layer).into()),
        }
    }

    /// What is written on a cell that is coloured by this value.
    fn short_name(&self, value: Value, of: Type) -> Option<String> {
        let name = || self.instance.show(value, of, &[]);
        match of {
            Type::Symbol | Type::Int | Type::Direction => Some(name()),
            Type::Enum(_) => Some(name().chars().take(1).collect()),
            _ => None,
        }
    }

    fn colour(&self, paint: &Paint) -> String {
        match paint {
            Paint::Named(name) => name.clone(),
            Paint::ByValue(value, of) => self.palette.of_value(self.instance, *value, *of),
        }
    }

    /// The layers that have names.
    pub fn named_layers(&self) -> Vec<LegendEntry<'a>> {
        let rules = &*self.instance.rules;
        let variables = self.overlays.iter().map(|&id| {
            let variable = &rules.variables[id];
            let is_signed = matches!(variable.of, Type::Bool | Type::Cell);
            (Some(&variable.name), is_signed)
        });
        let drawings = rules.appearance.drawings.iter().map(|drawing| {
            let name = drawing.name.as_ref().filter(|_| !drawing.is_of_pieces);
            let is_by_value = matches!(
                drawing.colour,
                Some(crate::model::rules::Colouring::ByValue(..))
            );
            (name, drawing.text.is_none() && !is_by_value)
        });
        let layers = variables.chain(drawings).enumerate();
        layers
            .filter_map(|(layer, (name, is_signed))| {
                Some(LegendEntry {
                    name: name?,
                    layer,
                    sign: is_signed.then(|| sign_of(layer)),
                })
            })
            .collect()
    }
}

fn sign_of(layer: usize) -> &'static str {
    SIGNS[layer % SIGNS.len()]
}
