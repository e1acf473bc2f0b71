//! The grid's size, its directions and its links.

use crate::diagnostic::{Code, Span};
use crate::lang::check::resolve::scope::{Meaning, Phase, Role};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree;
use crate::limits;
use crate::model::rules::*;
use rustc_hash::FxHashMap;

impl Checker<'_> {
    pub fn grid(&mut self, grid: &tree::Grid) -> Checked<()> {
        let sides = grid.size.iter().map(|side| {
            self.within(Phase::Input, "a grid's size", |checker| {
                checker.value(side, Type::Int)
            })
        });
        self.rules.grid.size = every(sides)?;
        Ok(())
    }

    pub fn directions(&mut self, directions: &[tree::Direction]) -> Checked<()> {
        let (mut offsets, mut labels) = (FxHashMap::default(), FxHashMap::default());
        self.rules.directions = every(directions.iter().map(|direction| {
            let name = &direction.name;
            let built_in = COMPASS.iter().find(|(word, ..)| *word == name.text);
            let (offset, usual) = match (&direction.offset, built_in) {
                (Some(_), _) => match self.global(&name.text, name.span) {
                    Some(Ok(Meaning::Literal(offset, _))) => (offset, name.text.as_str()),
                    _ => return Err(Reported),
                },
                (None, Some((word, label, offset))) => (self.compass(word, *offset, name.span)?, *label),
                (None, None) => {
                    let known = COMPASS.map(|(word, ..)| word.to_owned());
                    let help = match name.text.as_str() {
                        "left" | "right" => {
                            "across the page is `west` and `east`; to print another word, write `west as \"left\"`"
                        }
                        _ => "give a new direction an offset, as in `leap = offset(1, 2)`",
                    };
                    return self.unknown_among("direction", &name.text, name.span, &known, help);
                }
            };
            let label = direction.label.as_ref().map_or(usual, |label| &label.text);
            if let Some(first) = offsets.insert(offset, name.span) {
                self.duplicate("this direction", name.span, first);
            } else if let Some(first) = labels.insert(label, name.span) {
                self.duplicate("the label of this direction", name.span, first);
            }
            self.rules.direction_labels.push((offset, label.to_owned()));
            Ok(offset)
        }))?;
        Ok(())
    }

    /// A built-in direction, if this grid has room for it.
    pub fn compass(&mut self, name: &str, offset: Value, span: Span) -> Checked<Value> {
        if coordinates(offset)[2] == 0 || self.rules.grid.layered {
            let point = self.rules.compass().find(|(word, ..)| *word == name);
            return point.map_or_else(|| self.no_such_side(name, span), |(.., offset)| Ok(offset));
        }
        let message = format!("`{name}` goes to another layer, and this grid has only one");
        let help = "up and down the page are `north` and `south`; for layers, declare `grid 3d`";
        self.error(Code::Misplaced, message, span, "needs a 3D grid", help)
    }

    pub fn custom_offset(&mut self, direction: &tree::Direction) -> Checked<Value> {
        fn known(expr: &Expr) -> Option<Value> {
            match &expr.op {
                Op::Literal(value) => Some(*value),
                Op::Offset(parts) => {
                    let part = |axis: usize| {
                        parts
                            .get(axis)
                            .map_or(Some(0), known)
                            .filter(|part| part.abs() <= limits::SIDE)
                    };
                    Some(point(part(0)?, part(1)?, part(2)?))
                }
                _ => None,
            }
        }
        let written = direction.offset.as_ref().ok_or(Reported)?;
        let offset = self.within(Phase::Literal, "a direction", |checker| {
            checker.value(written, Type::Direction)
        })?;
        known(&offset).ok_or(()).or_else(|()| {
            let help = "write it with plain numbers, as in `offset(1, -2)`";
            self.error(
                Code::BadLiteral,
                "this is not a fixed offset".into(),
                written.span,
                "expected an offset",
                help,
            )
        })
    }

    pub fn link(&mut self, link: &tree::Link, head: Span) -> Checked<Link> {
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
        let bound = every(
            [(from, Type::Cell), (along, Type::Direction)].map(|(parameter, of)| {
                let set = match &parameter.each {
                    Some(each) => self.misplaced_choices(each),
                    None => self.set_of(&parameter.domain, of),
                };
                let local = self.bind(Some(&parameter.name), Ok(of), Role::Fixed);
                Ok((local, set?))
            }),
        );
        let filter = link
            .guard
            .as_ref()
            .map(|guard| self.condition(guard))
            .transpose();
        let target = self.value(&link.target, Type::Cell)?;
        Ok(Link {
            binders: Binders {
                bound: bound?,
                filter: filter?,
            },
            target,
        })
    }
}
