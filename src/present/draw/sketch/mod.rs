//! What a state looks like, whatever it is drawn on: the terminal, a text, an SVG picture or a page.
//!
//! A [`Sketch`] holds what is fixed for a level, and gives a [`View`] of each state.

mod colours;
mod drawings;
mod style;
mod text;
mod tiles;
mod variables;

pub(crate) use colours::{FLOOR, is_light};
pub(crate) use style::{Form, Pose, Style};

use crate::diagnostic::Diagnostic;
use crate::model::rules::{NONE, Type, Value};
use crate::reference::Instance;
use colours::Palette;
use rustc_hash::FxHashSet;

/// How the marks of the first, second, … layer are written, where they have no text.
const SIGNS: [&str; 4] = ["●", "◆", "▲", "■"];

pub(crate) struct Sketch<'a> {
    pub instance: &'a Instance,
    palette: Palette,
    /// The tile that is drawn as bare ground.
    pub floor: Option<usize>,
    /// The variables that are drawn on the board. They are the first layers, and each `draw`
    /// but an ornament is a further one.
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
    /// The variable or the `draw` that it comes from. An ornament and a tile that can change
    /// have none, and lie lowest.
    pub layer: Option<usize>,
    /// The place of its `draw` among all of them, from 1; or 0.
    pub order: usize,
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

    /// A state for a picture.
    pub fn view(&self, state: &[Value]) -> View {
        self.view_with(state, true)
    }

    /// A state for text, which has no use for ornaments.
    pub fn plain_view(&self, state: &[Value]) -> View {
        self.view_with(state, false)
    }

    fn view_with(&self, state: &[Value], with_ornaments: bool) -> View {
        let pieces = 0..self.instance.pieces.len();
        let mut view = View {
            marks: [self.changing_tiles(state), self.variable_marks(state)].concat(),
            figures: pieces.map(|piece| self.figure(state, piece)).collect(),
            fault: None,
        };
        self.apply_drawings(state, with_ornaments, &mut view);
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
        let form = self.shape(kind.look.shape.as_deref().unwrap_or(usual));
        let needs_name = match form {
            Form::Sprite(_) => kin.iter().any(|other| other.symbol != details.symbol),
            _ => kind.look.shape.is_none() || kin.iter().any(|other| other.glyph != details.glyph),
        };
        let name = needs_name.then(|| instance.glyph(piece, usize::MAX));
        Style {
            form,
            colour: self.palette.of_piece(instance, piece),
            is_coloured: kind.look.color.is_some() || self.palette.is_varied_kind(details.kind),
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

    /// The layers that have names.
    pub fn named_layers(&self) -> Vec<LegendEntry<'a>> {
        let rules = &*self.instance.rules;
        let variables = self.overlays.iter().map(|&id| {
            let variable = &rules.variables[id];
            let is_signed = matches!(variable.of, Type::Bool | Type::Cell);
            (Some(&variable.name), is_signed)
        });
        let drawings = rules.appearance.drawings.iter();
        let drawings = drawings
            .filter(|drawing| !drawing.is_ornament)
            .map(|drawing| {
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
