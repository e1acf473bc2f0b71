//! Tiles, pieces and their symbols.

use super::legend::is_in_legend;
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::lang::check::resolve::scope::{Meaning, Phase, Role};
use crate::lang::check::{Checked, Checker, every};
use crate::lang::syntax::tree::{self, Name, Sort, Symbol, SymbolRange};
use crate::limits;
use crate::model::rules::*;

impl Checker<'_> {
    pub fn add_tile(&mut self, tile: &tree::Tile) -> usize {
        let (id, is_first) = (self.rules.tiles.len(), !self.names.has(&tile.name.text));
        // A second declaration is reported as such, and not for its symbols too.
        for range in tile.symbols.iter().filter(|_| is_first) {
            self.spell(range, id, None);
        }
        let look = self.look(&tile.name, &tile.traits);
        self.rules.tiles.push(Tile {
            name: tile.name.text.clone(),
            span: tile.name.span,
            symbol: tile
                .symbols
                .first()
                .map_or(NONE, |range| symbol_value(range.first)),
            solid: tile.solid,
            phases: Vec::new(),
            quota: tile.traits.quota,
            look,
            enter: None,
            leave: None,
        });
        id
    }

    pub fn add_kind(&mut self, piece: &tree::Piece) -> usize {
        let one = Quota {
            least: 1,
            most: 1,
            span: piece.name.span,
        };
        let look = self.look(&piece.name, &piece.traits);
        self.rules.kinds.push(Kind {
            name: piece.name.text.clone(),
            span: piece.name.span,
            many: piece.many,
            joined: piece.joined,
            grouped: piece.grouped,
            scattered: piece.scattered,
            alike: piece.alike,
            solid: !piece.passable,
            removable: false,
            quota: if piece.many {
                piece.traits.quota
            } else {
                Some(one)
            },
            look,
            position: None,
            positions: None,
            spares: None,
            body: None,
            body_of: None,
        });
        self.rules.kinds.len() - 1
    }

    pub fn spell(&mut self, range: &SymbolRange, tile: usize, piece: Option<(usize, Value)>) {
        let (first, last) = (symbol_value(range.first), symbol_value(range.last));
        if self.rules.spellings.len() >= limits::NAMES {
            if !std::mem::replace(&mut self.names.is_overwhelmed, true) {
                self.report(crate::lang::check::resolve::scope::too_many(
                    "symbols and ranges of symbols",
                    range.span,
                ));
            }
            return;
        } else if let Some(other) = self
            .rules
            .spellings
            .iter()
            .find(|other| other.first <= last && first <= other.last)
        {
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
        self.rules.grid.spaced |= matches!(range.first, Symbol::Number(_));
        self.rules.spellings.push(Spelling {
            first,
            last,
            tile,
            piece,
            span: range.span,
        });
    }

    pub fn hooks(&mut self, id: usize, tile: &tree::Tile) {
        if tile.solid && (tile.enter.is_some() || tile.leave.is_some()) {
            let error = Diagnostic::new(Code::Misplaced, "a solid tile cannot have a hook")
                .label(tile.name.span, "no piece ever enters or leaves this");
            self.report(
                error.help(
                    "for a door, leave out `solid`, and write `on enter { require unlocked }`",
                ),
            );
        }
        let mut hook = |body: &Option<tree::Block>| {
            self.scoped(|checker| {
                let body = body.as_ref()?;
                let declared = checker
                    .rules
                    .kinds
                    .iter()
                    .filter(|kind| kind.body_of.is_none());
                let only_kind = (declared.count() == 1).then_some(0);
                let names = [
                    ("it", Type::Piece(only_kind)),
                    ("here", Type::Cell),
                    ("heading", Type::Direction),
                ];
                let locals = names.map(|(name, of)| {
                    let local = checker.bind(None, Ok(of), Role::Fixed);
                    checker
                        .locals
                        .iter_mut()
                        .last()
                        .into_iter()
                        .for_each(|local| local.name = name.into());
                    local
                });
                let body = checker.within(Phase::State, "a hook", |checker| checker.block(body));
                Some(Hook {
                    locals,
                    body: body.ok()?,
                })
            })
        };
        let (enter, leave) = (hook(&tile.enter), hook(&tile.leave));
        (self.rules.tiles[id].enter, self.rules.tiles[id].leave) = (enter, leave);
    }

    /// Checks where the pieces of a kind come from.
    pub fn placement(
        &mut self,
        id: usize,
        piece: &tree::Piece,
        items: &[tree::Item],
    ) -> Checked<()> {
        let name = &piece.name;
        let length = |ranges: &[SymbolRange]| match ranges {
            [only] => Some(symbol_value(only.last) - symbol_value(only.first)),
            _ => None,
        };
        let is_first = self.rules.kinds[..id]
            .iter()
            .all(|kind| kind.name != name.text);
        let spelled = every(
            piece
                .spellings
                .iter()
                .filter(|_| is_first)
                .map(|(ranges, under)| {
                    let tile = self.tile_named(under)?;
                    let main = &piece.spellings[0].0;
                    for range in ranges {
                        // `'+' on target` spells the same piece as `'@' on floor`.
                        let same = length(ranges).is_some() && length(ranges) == length(main);
                        let known_as = if same { main[0].first } else { range.first };
                        self.spell(range, tile, Some((id, symbol_value(known_as))));
                    }
                    if self.rules.tiles[tile].solid {
                        let message =
                            format!("{} cannot start on a solid tile", quoted(&name.text));
                        return self.error(
                            Code::BadStart,
                            message,
                            under.span,
                            "this tile is solid",
                            "name the floor that it stands on",
                        );
                    }
                    Ok(())
                }),
        );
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
        if piece.alike && !piece.many || piece.joined && piece.spellings.is_empty() {
            let (word, help) = match piece.alike && !piece.many {
                true => (
                    "alike",
                    "it says that several `pieces` differ only in how they are drawn",
                ),
                false => (
                    "joined",
                    "it makes one piece of the cells that share a symbol",
                ),
            };
            return self.error(
                Code::Misplaced,
                format!("this piece cannot be `{word}`"),
                name.span,
                "declared here",
                help,
            );
        }
        match &piece.position {
            Some(cells) if piece.many && piece.spellings.is_empty() => {
                self.listed_places(id, cells)?
            }
            Some(position) if !piece.spellings.is_empty() => {
                let message = "`at` places pieces that have no symbol".into();
                let help = "write either `piece hero '@' on floor` or `piece hero at cell(0, 0)`";
                return self.error(
                    Code::Misplaced,
                    message,
                    position.span,
                    "not allowed here",
                    help,
                );
            }
            Some(written) => {
                // Where a piece starts is no part of how it moves.
                let check = |checker: &mut Self| checker.value(written, Type::Cell);
                let (position, _) = self
                    .apart(|checker| checker.within(Phase::Level, "a piece's first cell", check));
                self.rules.kinds[id].removable |= matches!(written.kind, tree::ExprKind::None);
                self.rules.kinds[id].position = Some(position?);
            }
            None if piece.spellings.is_empty()
                && piece.spare.is_none()
                && !is_in_legend(name, items) =>
            {
                let message = format!("{} has no place to start", quoted(&name.text));
                let help =
                    "give it a symbol, as in `'@' on floor`, or a cell, as in `at cell(0, 0)`";
                return self.error(
                    Code::Incomplete,
                    message,
                    name.span,
                    "it needs a symbol or a cell",
                    help,
                );
            }
            None => {}
        }
        spelled.map(|_| ())
    }

    /// `pieces name at cells`: one piece for each cell in a list.
    fn listed_places(&mut self, id: usize, written: &tree::Expr) -> Checked<()> {
        let check = |checker: &mut Self| checker.set_of(written, Type::Cell);
        let (cells, needs) =
            self.apart(|checker| checker.within(Phase::Level, "the first cells of pieces", check));
        let cells = cells?;
        if needs.lists_pieces {
            let message = "the first cells of pieces cannot depend on pieces".into();
            return self.error(
                Code::Misplaced,
                message,
                written.span,
                "this lists some",
                "count a tile, or use a `param`",
            );
        } else if let Some(quota) = self.rules.kinds[id].quota {
            let message = "the list after `at` says how many pieces there are".into();
            return self.error(
                Code::Misplaced,
                message,
                quota.span,
                "not allowed here",
                "test their number with `check`",
            );
        }
        // How many pieces there are bears on every move.
        self.needs.constants.extend(needs.constants);
        self.rules.kinds[id].positions = Some(cells);
        Ok(())
    }

    pub fn tile_named(&mut self, name: &Name) -> Checked<usize> {
        match self.global(&name.text, name.span).transpose()? {
            Some(Meaning::Tile(id)) => Ok(id),
            Some(_) => {
                let message = format!("{} is not a tile", quoted(&name.text));
                self.error(
                    Code::WrongType,
                    message,
                    name.span,
                    "expected a tile",
                    &match self.sort_of(&name.text) {
                        Some(Sort::Piece | Sort::Pieces) => format!("to test for a piece, write `{} at c`; `spawn` makes one, and `passable` lets pieces share a cell", name.text),
                        _ => "name a tile here; use `at` for a cell, and `in` for a set".into(),
                    },
                )
            }
            None if self.is_declared(&name.text) => {
                let message = format!("there is no tile {}", quoted(&name.text));
                let help = format!(
                    "`on` tests for a tile; for a piece on a cell, write `crate at {}`",
                    name.text
                );
                self.error(
                    Code::UnknownName,
                    message,
                    name.span,
                    "expected a tile",
                    &help,
                )
            }
            None => {
                let tiles = self.names.with_sort(|sort| sort == Sort::Tile);
                self.unknown_among(
                    "tile",
                    &name.text,
                    name.span,
                    &tiles,
                    "declare it, as in `tile floor '.'`",
                )
            }
        }
    }
}
