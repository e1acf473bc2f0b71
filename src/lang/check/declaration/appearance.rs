//! `draw`, `hide`, and a move's `key`.

use super::look::colour_names;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::resolve::scope::{DRAW, Meaning, Phase, Progress};
use crate::lang::check::{Checked, Checker, every};
use crate::lang::syntax::appearance::{Draw, Subject};
use crate::lang::syntax::tree::{self, ExprKind, Name, Sort};
use crate::model::rules::*;
use rustc_hash::FxHashSet;

/// The texts that an expression may give.
#[derive(Default)]
struct Wordings {
    /// Those that are written out.
    fixed: Vec<String>,
    /// Whether some other text has a value in it.
    has_holes: bool,
    /// The definitions that have been looked into.
    visited: FxHashSet<usize>,
}

impl Wordings {
    fn of(text: &Text, rules: &Rules) -> Self {
        let mut wordings = Self::default();
        wordings.gather(text, rules);
        wordings
    }

    fn gather(&mut self, text: &Text, rules: &Rules) {
        match text {
            Text::Wording(wording) => self.fixed.push(wording.clone()),
            Text::Join(parts) if parts.is_empty() => self.fixed.push(String::new()),
            Text::Join(parts) if parts.len() == 1 => self.gather(&parts[0], rules),
            Text::Select(select) => {
                let arms = select.arms.iter().map(|(_, arm)| arm);
                for arm in arms.chain(&select.otherwise) {
                    crate::limits::with_stack(|| self.gather(arm, rules));
                }
            }
            Text::Call(call) => {
                if self.visited.insert(call.callee)
                    && let Term::Text(body) = &rules.definitions[call.callee].body
                {
                    self.gather(body, rules);
                }
            }
            _ => self.has_holes = true,
        }
    }
}

impl Checker<'_> {
    pub fn draw(&mut self, written: &Draw) -> Checked<()> {
        let first_mention = self.names.index.mentions.len();
        let (drawing, _) = self.apart(|checker| {
            checker.unless_outdated(|checker| {
                checker.within(Phase::State, DRAW, |checker| checker.drawing(written))
            })
        });
        self.note_drawn_variables(first_mention);
        self.rules.appearance.drawings.extend(drawing?);
        Ok(())
    }

    /// Whether the `draw` in hand is inherited, and a variant has since given its subject a shape.
    fn has_new_shape(&self, subject: &Subject) -> bool {
        let tiles = self.rules.tiles.iter();
        let tiles = tiles.map(|tile| (&tile.name, tile.span, &tile.look));
        let kinds = self.rules.kinds.iter();
        let kinds = kinds.map(|kind| (&kind.name, kind.span, &kind.look));
        let mut things = tiles.chain(kinds);
        let found = things.find(|(name, ..)| Some(*name) == subject_name(subject));
        found.is_some_and(|(name, declared, look)| {
            self.is_inherited()
                && declared.file != self.context.extent.file
                && self.names.superseded.iter().any(|(gone, _)| gone == name)
                && look.shape.as_ref().is_some_and(|shape| shape != name)
        })
    }

    fn is_inherited(&self) -> bool {
        self.context.extent.file != self.rules.span.file
    }

    /// Runs `check` on a part of the appearance. If a variant has removed or replaced what an
    /// inherited part needs, that part is dropped without a report, since play does not need it.
    fn unless_outdated<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let (extent, reported) = (self.context.extent, self.diagnostics.len());
        let result = check(self);
        if self.is_inherited() && !self.names.superseded.is_empty() {
            let is_inside = |span| is_within(span, extent);
            let fresh = self.diagnostics.split_off(reported).into_iter();
            self.diagnostics
                .extend(fresh.filter(|report| !report.span().is_some_and(is_inside)));
        }
        result
    }

    /// Nothing if it is inherited, and does not suit the variant.
    fn drawing(&mut self, written: &Draw) -> Checked<Option<Drawing>> {
        let subject = self.drawn_subject(&written.subject);
        let colour = written.color.as_ref().map(|colour| self.colouring(colour));
        let shape = written.shape.as_ref().map(|shape| self.shape_choice(shape));
        let text = written.text.as_ref().map(|text| self.text(text));
        let facing = written
            .facing
            .as_ref()
            .map(|facing| self.value(facing, Type::Direction));
        let size = written
            .size
            .as_ref()
            .map(|size| self.value(size, Type::Int));
        let (binders, things, of) = subject?;
        let is_of_pieces = matches!(of, Type::Piece(_));
        if written.is_over && is_of_pieces {
            let help = "to draw on top of a piece, draw on its cell: `draw p.cell … over`";
            return self.wrong_type("cells", "a piece", things.span, help);
        }
        let mut drawing = Drawing {
            name: self.legend_name(&written.subject),
            binders,
            things,
            is_of_pieces,
            colour: colour.transpose()?,
            shape: shape.transpose()?,
            text: text.transpose()?,
            facing: facing.transpose()?,
            size: size.transpose()?,
            is_over: written.is_over,
            is_ornament: false,
            is_inherited: self.is_inherited(),
        };
        drawing.is_ornament = of == Type::Direction || self.only_adorns(&drawing, written);
        // Offsets are for a puzzle with no grid, but a variant may have given it one.
        let is_misplaced = of == Type::Direction && self.rules.has_grid();
        let is_overruled = drawing.is_ornament && self.has_new_shape(&written.subject);
        Ok((!is_misplaced && !is_overruled).then_some(drawing))
    }

    /// Whether a `draw` only turns or scales a piece, or gives a sprite to a piece or to a tile.
    fn only_adorns(&self, drawing: &Drawing, written: &Draw) -> bool {
        let always = |text: &Text, holds: &dyn Fn(&String) -> bool| {
            let wordings = Wordings::of(text, &self.rules);
            !wordings.has_holes && wordings.fixed.iter().all(holds)
        };
        let is_sprite = |name: &String| self.rules.appearance.sprites.contains_key(name);
        let has_sprite = (drawing.shape.as_ref()).is_some_and(|shape| always(shape, &is_sprite));
        let is_silent = (drawing.text.as_ref()).is_none_or(|text| always(text, &String::is_empty));
        let has_pose = drawing.facing.is_some() || drawing.size.is_some();
        let sort = subject_name(&written.subject).and_then(|name| self.sort_of(name));
        let adorns = match drawing.is_of_pieces {
            true => has_sprite || has_pose,
            false => has_sprite && sort == Some(Sort::Tile),
        };
        adorns && is_silent && drawing.colour.is_none()
    }

    /// The binders, what is drawn for each choice of them, and its type.
    fn drawn_subject(&mut self, subject: &Subject) -> Checked<(Binders, Set, Type)> {
        let (binders, (things, of)) = match subject {
            Subject::Bound(written) => {
                let (binders, of) = self.binders(written, false)?;
                let span = written.bound[0].1.span;
                let op = SetOp::One(Op::Local(binders.bound[0].0).at(span));
                (binders, (Set { op, span }, of))
            }
            Subject::Mapped { things, binders } => {
                let binders = self.binders(binders, false);
                let things = self.one_or_many(things);
                (binders?.0, things?)
            }
            Subject::Plain { things, filter } => {
                let filter = filter.as_ref().map(|filter| self.condition(filter));
                let things = self.one_or_many(things);
                let bound = Vec::new();
                (
                    Binders {
                        bound,
                        filter: filter.transpose()?,
                    },
                    things?,
                )
            }
        };
        let takes_offsets = !self.rules.has_grid() || self.is_inherited();
        if matches!(of, Type::Cell | Type::Piece(_)) || of == Type::Direction && takes_offsets {
            return Ok((binders, things, of));
        }
        let help = match self.rules.has_grid() {
            true => "begin with what is to be drawn, as in `draw cell(x, 0) for x in 0..3`",
            false => "with no grid, begin with an offset, as in `draw offset(x, 0) for x in 0..3`",
        };
        self.wrong_type("cells or pieces", &self.describe_set(of), things.span, help)
    }

    fn one_or_many(&mut self, written: &tree::Expr) -> Checked<(Set, Type)> {
        let span = written.span;
        match self.term(written)? {
            Term::Set(set, of) => Ok((Set { span, ..set }, of)),
            Term::Value(one, of) => Ok((
                Set {
                    op: SetOp::One(one),
                    span,
                },
                of,
            )),
            text => self.mismatch(&text, span, "cells or pieces"),
        }
    }

    /// The name of the definition or the variable that is drawn, if that is all that is written.
    fn legend_name(&self, subject: &Subject) -> Option<String> {
        let name = subject_name(subject)?;
        matches!(self.sort_of(name)?, Sort::Def | Sort::Var).then(|| name.clone())
    }

    /// Notes the variables that the declaration in hand names, from this mention on.
    fn note_drawn_variables(&mut self, first_mention: usize) {
        let extent = self.context.extent;
        let named: FxHashSet<usize> = self.names.index.mentions[first_mention..]
            .iter()
            .filter(|(span, _)| is_within(*span, extent))
            .map(|(_, entry)| *entry)
            .collect();
        for global in &self.names.globals {
            if let Progress::Done(Ok(Meaning::Variable(id))) = global.progress
                && named.contains(&global.entry)
            {
                self.rules.appearance.drawn_variables.insert(id);
            }
        }
    }

    fn colouring(&mut self, written: &tree::Expr) -> Checked<Colouring> {
        self.refuse_unquoted(written, |name| colour_names().any(|known| known == name))?;
        match self.term(written)? {
            Term::Value(value, of) => Ok(Colouring::ByValue(value, of)),
            Term::Text(text) => {
                let help = "give the value itself, as in `color c.symbol`: each value has a colour";
                self.each_wording(&text, written, help, Self::colour_name)?;
                Ok(Colouring::Named(text))
            }
            set => self.mismatch(&set, written.span, "a colour's name or one value"),
        }
    }

    fn shape_choice(&mut self, written: &tree::Expr) -> Checked<Text> {
        let sprites = self.rules.appearance.sprites.clone();
        self.refuse_unquoted(written, |name| {
            SHAPES.contains(&name) || sprites.contains_key(name)
        })?;
        self.mention_sprites(written);
        let help = "choose among names, as in `shape if lit then \"star\" else \"ring\"`";
        match self.term(written)? {
            Term::Text(text) => self
                .each_wording(&text, written, help, Self::shape_name)
                .map(|()| text),
            other => {
                let found = self.describe_term(&other);
                self.wrong_type("a shape's name", &found, written.span, help)
            }
        }
    }

    /// `color red`, where nothing declares `red`.
    fn refuse_unquoted(
        &mut self,
        written: &tree::Expr,
        is_known: impl Fn(&str) -> bool,
    ) -> Checked<()> {
        match &written.kind {
            ExprKind::Name(name) if !self.is_declared(name) && is_known(name) => {
                let error =
                    Diagnostic::new(Code::UnknownName, format!("there is no name `{name}`"))
                        .label(written.span, "expected text")
                        .help(format!("write it in double quotes: \"{name}\""))
                        .fix(written.span, format!("\"{name}\""));
                Err(self.report(error))
            }
            _ => Ok(()),
        }
    }

    /// Checks every name that `text` can give, so that no picture meets an unknown one.
    fn each_wording(
        &mut self,
        text: &Text,
        written: &tree::Expr,
        help: &str,
        check: fn(&mut Self, &Name, bool) -> Checked<()>,
    ) -> Checked<()> {
        let span = written.span;
        let wordings = Wordings::of(text, &self.rules);
        if wordings.has_holes {
            let found = "text with a value in it";
            return self.wrong_type("a name that is written out", found, span, help);
        }
        let is_literal = matches!(written.kind, ExprKind::Template(_));
        let checked = wordings.fixed.into_iter();
        every(checked.map(|text| check(self, &Name { text, span }, is_literal))).map(drop)
    }

    pub fn hide(&mut self, names: &[Name]) -> Checked<()> {
        every(
            names
                .iter()
                .map(|name| self.unless_outdated(|checker| checker.hide_one(name))),
        )
        .map(drop)
    }

    fn hide_one(&mut self, name: &Name) -> Checked<()> {
        let Some(&global) = self.names.ids.get(name.text.as_str()) else {
            let can_hide = |sort: Sort| {
                sort.is_piece() || matches!(sort, Sort::Var | Sort::Flag | Sort::Clock | Sort::Tile)
            };
            let candidates = self.names.with_sort(can_hide);
            let help = "name a variable, a tile or a kind of piece";
            return self.unknown_among("name", &name.text, name.span, &candidates, help);
        };
        let meaning = self.mention(global, name.span)?;
        let appearance = &mut self.rules.appearance;
        match meaning {
            Meaning::Variable(id) => appearance.hidden_variables.insert(id),
            Meaning::Tile(id) => appearance.hidden_tiles.insert(id),
            Meaning::Kind(id) => appearance.hidden_kinds.insert(id),
            _ => {
                return self.error(
                    Code::WrongType,
                    format!(
                        "{} is not drawn, so it cannot be hidden",
                        quoted(&name.text)
                    ),
                    name.span,
                    "expected a variable, a tile or a kind of piece",
                    "take it out of this list",
                );
            }
        };
        Ok(())
    }

    /// The key that makes a move in `play`.
    pub fn key(&mut self, written: &tree::Expr) -> Checked<Text> {
        let text = self.apart(|checker| checker.text(written)).0?;
        let wordings = Wordings::of(&text, &self.rules).fixed;
        match wordings.iter().find(|key| key.chars().count() > 1) {
            Some(long) => self.error(
                Code::BadLiteral,
                format!("{} is not a key", quoted(long)),
                written.span,
                "expected one character",
                "write the character that the key types, as in `key \"f\"`",
            ),
            None => Ok(text),
        }
    }
}

/// The name of what is drawn, if that is all that is written.
fn subject_name(subject: &Subject) -> Option<&String> {
    let things = match subject {
        Subject::Bound(binders) => &binders.bound[0].1,
        Subject::Plain { things, .. } | Subject::Mapped { things, .. } => things,
    };
    match &things.kind {
        ExprKind::Name(name) => Some(name),
        _ => None,
    }
}

fn is_within(span: Span, extent: Span) -> bool {
    span.file == extent.file && extent.range().contains(&span.start())
}
