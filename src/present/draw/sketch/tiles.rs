//! How the cells of each tile are drawn.

use super::colours::{self, FLOOR};
use super::{Form, Mark, Pose, Sketch, Style};
use crate::model::level::Square;
use crate::model::rules::{NONE, Value, symbol_arrow, symbol_number, symbol_text};

impl Sketch<'_> {
    /// The tile that pieces start on, if it is written anywhere else and is plain or can change; or
    /// else the plain tile that has most cells.
    pub(super) fn find_floor(&self) -> Option<usize> {
        let rules = &self.instance.rules;
        let is_plain = |&id: &usize| {
            let tile = &rules.tiles[id];
            !tile.solid && !tile.has_hook() && tile.quota.is_none()
        };
        let extent = |&tile: &usize| {
            let cells = self.instance.board().cells_of(Some(tile)).iter();
            cells
                .filter(|cell| !self.marked_at_start.contains(cell))
                .count()
        };
        let mut spellings = rules.spellings.iter();
        let underfoot = spellings.find(|spelling| spelling.piece.is_some());
        let largest = || {
            let plain = (0..rules.tiles.len()).rev().filter(is_plain);
            plain.max_by_key(extent)
        };
        // The hooks of a tile that can change are most often what changes it.
        let is_ground = |&id: &usize| is_plain(&id) || !rules.tiles[id].phases.is_empty();
        let underfoot = underfoot.map(|spelling| spelling.tile).filter(is_ground);
        let is_written = |&id: &usize| rules.tiles[id].symbol != NONE;
        underfoot.filter(is_written).or_else(largest)
    }

    /// What a cell is made of, unless it is no cell, can change, or is drawn as bare ground.
    pub fn shown_square(&self, cell: Value) -> Option<&Square> {
        let square = self.instance.board().square(cell)?;
        let is_fixed = self.instance.rules.tiles[square.tile].phases.is_empty();
        (is_fixed && self.is_shown(cell, square)).then_some(square)
    }

    /// The cells whose tiles can change, as they are in `state`.
    pub(super) fn changing_tiles(&self, state: &[Value]) -> Vec<Mark> {
        let instance = self.instance;
        let array = instance
            .rules
            .terrain
            .and_then(|id| instance.arrays.get(id));
        let mark = |cell: Value| {
            let square = instance.square_in(state, cell)?;
            let style = self.tile_style(&square);
            let sign = match square.symbol {
                NONE => ".".into(),
                symbol => symbol_text(symbol),
            };
            let layer = None;
            self.is_shown(cell, &square).then_some(Mark {
                layer,
                order: 0,
                cell,
                style,
                is_over: false,
                sign,
            })
        };
        let cells = array.into_iter().flat_map(|array| array.axes[0].values());
        cells.filter_map(mark).collect()
    }

    /// What lies under every tile that does not fill its cell: the floor's sprite, if it has one.
    pub fn backdrop(&self) -> Style {
        let look = self
            .floor
            .map(|floor| &self.instance.rules.tiles[floor].look);
        let hidden = &self.instance.rules.appearance.hidden_tiles;
        let look = look.filter(|_| self.floor.is_some_and(|floor| !hidden.contains(&floor)));
        let style = look.and_then(|look| {
            let colour = look.color.as_deref();
            Some(Style {
                is_coloured: colour.is_some(),
                ..Style::plain(self.shape(look.shape.as_ref()?), colour.unwrap_or(FLOOR))
            })
        });
        style
            .filter(Style::is_sprite)
            .unwrap_or_else(|| Style::plain(Form::Fill, FLOOR))
    }

    /// Whether `hide` names the tile that a cell starts with.
    pub(super) fn is_hidden(&self, cell: Value) -> bool {
        let hidden = &self.instance.rules.appearance.hidden_tiles;
        let square = self.instance.board().square(cell);
        square.is_some_and(|square| hidden.contains(&square.tile))
    }

    fn is_shown(&self, cell: Value, square: &Square) -> bool {
        let rules = &self.instance.rules;
        let tile = &rules.tiles[square.tile];
        let has_look = tile.look.color.is_some() || tile.look.shape.is_some();
        let matters = tile.solid || tile.has_hook() || has_look;
        let is_hidden = rules.appearance.hidden_tiles.contains(&square.tile);
        let is_outdated = !matters && self.marked_at_start.contains(&cell);
        !is_hidden && !is_outdated
    }

    pub fn tile_style(&self, square: &Square) -> Style {
        let tile = &self.instance.rules.tiles[square.tile];
        let is_floor = Some(square.tile) == self.floor;
        let is_varied = self.palette.varied_tiles[square.tile]
            && tile.look.color.is_none()
            && colours::is_letter_or_number(square.symbol);
        let has_pieces = !self.instance.pieces.is_empty();
        let form = match &tile.look.shape {
            Some(shape) => self.shape(shape),
            // Pieces would be lost on strong colours.
            None if is_floor && is_varied && has_pieces => Form::Badge,
            None if is_floor || tile.solid => Form::Fill,
            None => Form::Badge,
        };
        let has_meaning =
            symbol_number(square.symbol).is_some() || symbol_arrow(square.symbol) != 0;
        let shows_symbol = match form {
            _ if square.symbol == NONE => false,
            Form::Shape(_) => is_varied || square.symbol != tile.symbol,
            Form::Fill | Form::Sprite(_) => is_varied || has_meaning,
            _ => true,
        };
        let colour = match is_varied {
            true => self.palette.of_symbol(square.symbol),
            false => self.tile_colour(square.tile),
        };
        let symbol = shows_symbol.then(|| symbol_text(square.symbol));
        Style {
            form,
            colour: colour.into(),
            is_coloured: is_varied || tile.look.color.is_some(),
            text: symbol.unwrap_or_default(),
            pose: Pose::default(),
        }
    }

    /// The colour of a tile as a whole.
    pub fn tile_colour(&self, id: usize) -> &str {
        let tiles = &self.instance.rules.tiles;
        let is_like =
            |&other: &usize| tiles[other].solid == tiles[id].solid && Some(other) != self.floor;
        let earlier = (0..id).filter(is_like).count();
        let declared = tiles[id].look.color.as_deref();
        match declared.or(colours::by_name(&tiles[id].name)) {
            Some(named) => named,
            None if Some(id) == self.floor => FLOOR,
            None if tiles[id].solid => colours::of_solid(earlier),
            None => colours::of_tile(earlier),
        }
    }
}
