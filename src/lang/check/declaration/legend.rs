//! `legend`: one symbol for several pieces, with values for their fields.

use crate::diagnostic::{Code, quoted};
use crate::lang::check::resolve::scope::{Meaning, Phase};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree::{self, Declaration, Item, Name, Sort};
use crate::model::rules::*;

/// Whether some `legend` puts a piece of this kind on the grid.
pub fn is_in_legend(kind: &Name, items: &[Item]) -> bool {
    items.iter().any(|item| {
        matches!(&item.declaration, Declaration::Legend(legend)
            if legend.occupants.iter().any(|(name, _)| name.text == kind.text))
    })
}

impl Checker<'_> {
    /// The pieces and the variables must be known.
    pub fn legend(&mut self, written: &tree::Legend) -> Checked<()> {
        let occupants = written.occupants.iter();
        let occupants = every(occupants.map(|(name, fields)| self.legend_occupant(name, fields)));
        let (tile, occupants) = (self.tile_named(&written.tile)?, occupants?);
        if self.rules.tiles[tile].solid {
            let message = "a piece cannot start on a solid tile".into();
            let help = "name the floor that it stands on";
            return self.error(
                Code::BadStart,
                message,
                written.tile.span,
                "this tile is solid",
                help,
            );
        }
        let named = occupants.iter().zip(&written.occupants);
        let mut solid = named.filter(|(occupant, _)| self.rules.kinds[occupant.kind].solid);
        if let Some((_, (second, _))) = solid.nth(1) {
            let message = "these pieces cannot share a cell".into();
            let help = "declare all but one of them `passable`";
            return self.error(
                Code::BadStart,
                message,
                second.span,
                "another is there already",
                help,
            );
        }
        let symbol = symbol_value(written.symbol.first);
        self.spell(&written.symbol, tile, Some((occupants[0].kind, symbol)));
        self.rules.legends.push(Legend { symbol, occupants });
        Ok(())
    }

    fn legend_occupant(&mut self, name: &Name, fields: &[(Name, tree::Expr)]) -> Checked<Occupant> {
        let Some(Meaning::Kind(id)) = self.global(&name.text, name.span).transpose()? else {
            let kinds = self.names.with_sort(Sort::is_piece);
            let help = "a legend lists pieces, and then names the one tile under them after `on`";
            return self.unknown_among("piece", &name.text, name.span, &kinds, help);
        };
        let kind = &self.rules.kinds[id];
        if kind.joined || kind.body.is_some() || kind.position.is_some() || kind.positions.is_some()
        {
            let message = format!("{} cannot be in a legend", quoted(&name.text));
            let help = "a legend is for pieces of one cell that no `at` places";
            return self.error(
                Code::Misplaced,
                message,
                name.span,
                "not allowed here",
                help,
            );
        }
        self.distinct(fields.iter().map(|(field, _)| field));
        let fields = every(
            fields
                .iter()
                .map(|(field, value)| self.preset(id, field, value)),
        )?;
        Ok(Occupant { kind: id, fields })
    }

    /// A field of a kind, and its first value. Any plain variable serves as a field of a single `piece`.
    fn preset(&mut self, kind: usize, name: &Name, value: &tree::Expr) -> Checked<(usize, Expr)> {
        let Kind {
            name: owner, many, ..
        } = &self.rules.kinds[kind];
        let (help, is_single) = (
            format!("declare it as in `var {}[{owner}]: 0..9`", name.text),
            !many,
        );
        let meaning = self.names.ids.get(name.text.as_str()).copied();
        let meaning = meaning.map(|id| self.mention(id, name.span)).transpose()?;
        let Some(Meaning::Variable(id)) = meaning else {
            let variables = self
                .names
                .with_sort(|sort| matches!(sort, Sort::Var | Sort::Flag));
            return self.unknown_among("field", &name.text, name.span, &variables, &help);
        };
        let variable = self.variables[id].1.as_ref().ok_or(Reported)?;
        let is_field = match variable.axes[..] {
            [] => is_single && !variable.is_clock,
            [(_, _, Type::Piece(index))] => index.is_none_or(|index| index == kind),
            _ => false,
        };
        let of = variable.of;
        if !is_field {
            let message = format!("{} is not a field of this piece", quoted(&name.text));
            return self.error(
                Code::WrongType,
                message,
                name.span,
                "expected a field",
                &help,
            );
        }
        self.usage.snapshots.push(id);
        let check = |checker: &mut Self| checker.value(value, of);
        let (value, _) = self.apart(|checker| checker.within(Phase::Level, "a `legend`", check));
        let value = value?;
        self.fits_range(id, &value)?;
        Ok((id, value))
    }
}
