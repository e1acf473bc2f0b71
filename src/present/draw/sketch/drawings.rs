//! What each `draw` adds to a view.

use super::{Figure, Form, Mark, Pose, Sketch, Style, View, colours, sign_of};
use crate::model::rules::{Drawing, Type, Value};
use crate::reference::{Drawn, Machine, Paint};

impl Sketch<'_> {
    /// Applies each `draw` that is wanted.
    pub(super) fn apply_drawings(&self, state: &[Value], with_ornaments: bool, view: &mut View) {
        let drawings = &self.instance.rules.appearance.drawings;
        let (mut machine, mut layers) = (None, self.overlays.len()..);
        for (order, drawing) in (1..).zip(drawings) {
            let layer = match drawing.is_ornament {
                true if with_ornaments => None,
                true => continue,
                false => layers.next(),
            };
            let machine = machine.get_or_insert_with(|| Machine::new(self.instance));
            machine.load(state);
            match machine.drawn(drawing) {
                Ok(all) => self.apply(drawing, layer, order, all, view),
                // It was made for other rules, and a picture can do without it.
                Err(_) if drawing.is_ornament && drawing.is_inherited => {}
                Err(fault) => _ = view.fault.get_or_insert(fault),
            }
        }
        view.marks.sort_by_key(|mark| mark.layer);
    }

    fn apply(
        &self,
        drawing: &Drawing,
        layer: Option<usize>,
        order: usize,
        all: Vec<Drawn>,
        view: &mut View,
    ) {
        for drawn in all {
            if drawing.is_of_pieces {
                let piece = self.instance.owner(drawn.subject as usize);
                self.restyle(&mut view.figures[piece], drawn);
            } else if !(drawing.is_ornament && self.is_hidden(drawn.subject)) {
                view.marks
                    .push(self.drawn_mark(layer, order, drawn, drawing.is_over));
            }
        }
    }

    fn restyle(&self, figure: &mut Figure, drawn: Drawn) {
        figure.style.pose = figure.style.pose.after(&drawn);
        if let Some(paint) = &drawn.colour {
            figure.style.colour = self.colour(paint);
            figure.style.is_coloured = true;
        }
        if let Some(shape) = drawn.shape {
            figure.style.form = self.shape(&shape);
            // A sprite says what a piece is, so it needs no symbol.
            if figure.style.is_sprite() && figure.sign.is_none() {
                figure.style.text.clear();
            }
        }
        if let Some(text) = drawn.text {
            figure.sign = Some(text.clone()).filter(|text| !text.is_empty());
            figure.style.text = text;
        }
    }

    fn drawn_mark(&self, layer: Option<usize>, order: usize, drawn: Drawn, is_over: bool) -> Mark {
        let rank = layer.unwrap_or(order);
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
            (None, Form::Badge) => colours::of_tile(rank).into(),
            (None, _) => colours::of_layer(rank).into(),
        };
        let text = drawn.text.or(value.clone()).unwrap_or_default();
        let sign = Some(text.clone()).filter(|text| !text.is_empty()).or(value);
        Mark {
            layer,
            order,
            cell: drawn.subject,
            is_over,
            style: Style {
                form,
                colour,
                is_coloured: drawn.colour.is_some(),
                text,
                pose,
            },
            sign: sign.unwrap_or_else(|| sign_of(rank).into()),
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
}
