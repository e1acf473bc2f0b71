//! Tiles, pieces, their symbols, and the grid's geometry.

use super::scope::{Meaning, Phase, Role};
use super::{Checked, Checker, Reported, every};
use crate::diagnostic::{Code, Diagnostic, Span, either, quoted};
use crate::limits;
use crate::rules::*;
use crate::syntax::tree::{self, Name, Symbol, SymbolRange};

impl Checker<'_> {
    pub(super) fn add_tile(&mut self, tile: &tree::Tile) -> usize {
        let id = self.rules.tiles.len();
        for range in &tile.symbols {
            self.spell(range, id, None);
        }
        let look = self.look(&tile.traits);
        self.rules.tiles.push(Tile {
            name: tile.name.text.clone(),
            span: tile.name.span,
            symbol: tile.symbols.first().map_or(NONE, |range| symbol_value(range.first)),
            solid: tile.solid,
            quota: tile.traits.quota,
            look,
            enter: None,
            leave: None,
        });
        id
    }

    pub(super) fn add_kind(&mut self, piece: &tree::Piece) -> usize {
        let one = Quota { least: 1, most: 1, span: piece.name.span };
        let look = self.look(&piece.traits);
        self.rules.kinds.push(Kind {
            name: piece.name.text.clone(),
            span: piece.name.span,
            many: piece.many,
            joined: piece.joined,
            alike: piece.alike,
            solid: !piece.passable,
            removable: false,
            quota: if piece.many { piece.traits.quota } else { Some(one) },
            look,
            position: None,
        });
        self.rules.kinds.len() - 1
    }

    fn look(&mut self, traits: &tree::Traits) -> Look {
        let is_colour = |text: &str| match text.strip_prefix('#') {
            Some(digits) => matches!(digits.len(), 3 | 6) && digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
            None => !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase()),
        };
        let mut refuse = |name: &Name, sort: &str, help: String| {
            let error = Diagnostic::new(Code::BadLiteral, format!("{} is not a {sort}", quoted(&name.text)));
            self.report(error.label(name.span, format!("expected a {sort}")).help(help));
        };
        if let Some(color) = traits.color.as_ref().filter(|color| !is_colour(&color.text)) {
            refuse(color, "colour", "write a CSS colour name such as \"teal\", or \"#1a7f8e\"".into());
        }
        if let Some(shape) = traits.shape.as_ref().filter(|shape| !SHAPES.contains(&shape.text.as_str())) {
            let shapes: Vec<String> = SHAPES.iter().map(|shape| format!("\"{shape}\"")).collect();
            refuse(shape, "shape", format!("choose {}", either(&shapes)));
        }
        let text = |name: &Option<Name>| name.as_ref().map(|name| name.text.clone());
        Look { color: text(&traits.color), shape: text(&traits.shape) }
    }

    fn spell(&mut self, range: &SymbolRange, tile: usize, piece: Option<(usize, Value)>) {
        let (first, last) = (symbol_value(range.first), symbol_value(range.last));
        if let Some(other) = self.rules.spellings.iter().find(|other| other.first <= last && first <= other.last) {
            let symbol = quoted(&symbol_text(first.max(other.first)));
            let (earlier, later) = match other.span.file == range.span.file {
                true => (other.span.min(range.span), other.span.max(range.span)),
                false => (other.span.max(range.span), other.span.min(range.span)),
            };
            let error = Diagnostic::new(Code::SymbolClash, format!("the symbol {symbol} has two meanings"))
                .label(later, "given a second meaning here")
                .label(earlier, "first given one here")
                .help("give each tile and piece symbols of its own; a range can be split, as in 'a'..'n', 'p'..'z'");
            self.report(error);
        }
        self.rules.grid.numeric |= matches!(range.first, Symbol::Number(_));
        self.rules.spellings.push(Spelling { first, last, tile, piece, span: range.span });
    }

    pub(super) fn hooks(&mut self, id: usize, tile: &tree::Tile) {
        let mut hook = |body: &Option<tree::Block>| {
            self.scoped(|checker| {
                let body = body.as_ref()?;
                let only_kind = (checker.rules.kinds.len() == 1).then_some(0);
                let names = [("it", Type::Piece(only_kind)), ("here", Type::Cell), ("heading", Type::Direction)];
                let locals = names.map(|(name, of)| {
                    let local = checker.bind(None, Ok(of), Role::Fixed);
                    checker.locals.iter_mut().last().into_iter().for_each(|local| local.name = name.into());
                    local
                });
                let body = checker.within(Phase::State, "a hook", |checker| checker.block(body));
                Some(Hook { locals, body: body.ok()? })
            })
        };
        let (enter, leave) = (hook(&tile.enter), hook(&tile.leave));
        (self.rules.tiles[id].enter, self.rules.tiles[id].leave) = (enter, leave);
    }

    /// Checks where the pieces of a kind come from.
    pub(super) fn placement(&mut self, id: usize, piece: &tree::Piece) -> Checked<()> {
        let name = &piece.name;
        let length = |ranges: &[SymbolRange]| match ranges {
            [only] => Some(symbol_value(only.last) - symbol_value(only.first)),
            _ => None,
        };
        let spelled = every(piece.spellings.iter().map(|(ranges, under)| {
            let tile = self.tile_named(under)?;
            let main = &piece.spellings[0].0;
            for range in ranges {
                // `'+' on target` spells the same piece as `'@' on floor`.
                let same = length(ranges).is_some() && length(ranges) == length(main);
                let known_as = if same { main[0].first } else { range.first };
                self.spell(range, tile, Some((id, symbol_value(known_as))));
            }
            if self.rules.tiles[tile].solid {
                let message = format!("{} cannot start on a solid tile", quoted(&name.text));
                return self.error(
                    Code::BadStart,
                    message,
                    under.span,
                    "this tile is solid",
                    "name the floor that it stands on",
                );
            }
            Ok(())
        }));
        if let Some(quota) = piece.traits.quota.filter(|_| !piece.many) {
            let help = "for any other number, declare it with `pieces`";
            return self.error(
                Code::Misplaced,
                "a `piece` is always exactly one".into(),
                quota.span,
                "not allowed here",
                help,
            );
        }
        match &piece.position {
            Some(position) if piece.many || !piece.spellings.is_empty() => {
                let message = "`at` places one piece that has no symbol".into();
                let help = "write either `piece hero '@' on floor` or `piece hero at cell(0, 0)`";
                return self.error(Code::Misplaced, message, position.span, "not allowed here", help);
            }
            Some(written) => {
                // Where a piece starts is no part of how it moves.
                let check = |checker: &mut Self| checker.value(written, Type::Cell);
                let (position, _) = self.apart(|checker| checker.within(Phase::Level, "a piece's first cell", check));
                self.rules.kinds[id].removable |= matches!(written.kind, tree::ExprKind::None);
                self.rules.kinds[id].position = Some(position?);
            }
            None if piece.spellings.is_empty() => {
                let message = format!("{} has no place to start", quoted(&name.text));
                let help = "give it a symbol, as in `'@' on floor`, or a cell, as in `at cell(0, 0)`";
                return self.error(Code::Incomplete, message, name.span, "it needs a symbol or a cell", help);
            }
            None => {}
        }
        spelled.map(|_| ())
    }

    pub(super) fn tile_named(&mut self, name: &Name) -> Checked<usize> {
        match self.global(&name.text, name.span).transpose()? {
            Some(Meaning::Tile(id)) => Ok(id),
            Some(_) => {
                let message = format!("{} is not a tile", quoted(&name.text));
                self.error(
                    Code::WrongType,
                    message,
                    name.span,
                    "expected a tile",
                    "to test for a piece, write `piece at cell`",
                )
            }
            None => {
                let tiles = self.names_where(|sort| sort == "tile");
                self.unknown_among("tile", &name.text, name.span, &tiles, "declare it, as in `tile floor '.'`")
            }
        }
    }

    pub(super) fn grid(&mut self, grid: &tree::Grid) -> Checked<()> {
        let sides = grid
            .size
            .iter()
            .map(|side| self.within(Phase::Input, "a grid's size", |checker| checker.value(side, Type::Int)));
        self.rules.grid.size = every(sides)?;
        Ok(())
    }

    pub(super) fn directions(&mut self, directions: &[tree::Direction]) -> Checked<()> {
        let mut seen: Vec<(Value, Span)> = Vec::new();
        self.rules.directions = every(directions.iter().map(|direction| {
            let name = &direction.name;
            let built_in = COMPASS.iter().find(|(word, ..)| *word == name.text);
            let (offset, usual) = match (&direction.offset, built_in) {
                (Some(_), _) => match self.global(&name.text, name.span) {
                    Some(Ok(Meaning::Constant(offset, _))) => (offset, name.text.as_str()),
                    _ => return Err(Reported),
                },
                (None, Some((_, label, offset))) => (*offset, *label),
                (None, None) => {
                    let known = COMPASS.map(|(word, ..)| word.to_owned());
                    let help = "give a new direction an offset, as in `leap = offset(1, 2)`";
                    return self.unknown_among("direction", &name.text, name.span, &known, help);
                }
            };
            if let Some(&(_, first)) = seen.iter().find(|(other, _)| *other == offset) {
                self.duplicate("this direction", name.span, first);
            }
            seen.push((offset, name.span));
            let label = direction.label.as_ref().map_or(usual, |label| &label.text);
            self.rules.direction_labels.push((offset, label.to_owned()));
            Ok(offset)
        }))?;
        Ok(())
    }

    pub(super) fn custom_offset(&mut self, direction: &tree::Direction) -> Checked<Value> {
        fn known(expr: &Expr) -> Option<Value> {
            match &expr.op {
                Op::Const(value) => Some(*value),
                Op::Offset(parts) => {
                    let part =
                        |axis: usize| parts.get(axis).map_or(Some(0), known).filter(|part| part.abs() <= limits::SIDE);
                    Some(point(part(0)?, part(1)?, part(2)?))
                }
                _ => None,
            }
        }
        let written = direction.offset.as_ref().ok_or(Reported)?;
        let offset = self.within(Phase::Literal, "a direction", |checker| checker.value(written, Type::Direction))?;
        known(&offset).ok_or(()).or_else(|()| {
            let help = "write it with plain numbers, as in `offset(1, -2)`";
            self.error(Code::BadLiteral, "this is not a fixed offset".into(), written.span, "expected an offset", help)
        })
    }

    pub(super) fn link(&mut self, link: &tree::Link, head: Span) -> Checked<Link> {
        let [from, along] = &link.parameters[..] else {
            let help = "write `link(c: portal, d: direction) to …`, which says what `c + d` is";
            return self.error(
                Code::WrongArguments,
                "a link has two parameters".into(),
                head,
                "a cell and a direction",
                help,
            );
        };
        let bound = every([(from, Type::Cell), (along, Type::Direction)].map(|(parameter, of)| {
            let set = match &parameter.each {
                Some(each) => self.misplaced_choices(each),
                None => self.set_of(&parameter.domain, of),
            };
            let local = self.bind(Some(&parameter.name), Ok(of), Role::Fixed);
            Ok((local, set?))
        }));
        let filter = link.guard.as_ref().map(|guard| self.condition(guard)).transpose();
        let target = self.value(&link.target, Type::Cell)?;
        Ok(Link { binders: Binders { bound: bound?, filter: filter? }, target })
    }
}
