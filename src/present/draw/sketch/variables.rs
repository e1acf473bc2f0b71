//! How variables are shown: those about cells go on the board, and the rest beside it.

use super::{Form, Mark, Sketch, Style, colours, sign_of};
use crate::model::rules::{NONE, Rules, Type, Value, Variable};
use crate::reference::Instance;
use rustc_hash::FxHashSet;

/// Whether a variable has one value for each cell, as a set of cells has.
fn is_per_cell(variable: &Variable) -> bool {
    matches!(variable.axes[..], [(_, _, Type::Cell)])
}

/// The variable that holds the tiles which change is drawn as those tiles.
fn is_hidden(rules: &Rules, id: usize) -> bool {
    rules.appearance.hidden_variables.contains(&id) || rules.terrain == Some(id)
}

/// The variables that get marks on the board.
pub(super) fn overlays(instance: &Instance) -> Vec<usize> {
    let rules = &instance.rules;
    let appearance = &rules.appearance;
    let is_overlay = |id: &usize| {
        let variable = &rules.variables[*id];
        (is_per_cell(variable) || variable.of == Type::Cell)
            && !is_hidden(rules, *id)
            && !appearance.drawn_variables.contains(id)
    };
    (0..instance.arrays.len()).filter(is_overlay).collect()
}

impl Sketch<'_> {
    pub(super) fn variable_marks(&self, state: &[Value]) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (layer, &id) in self.overlays.iter().enumerate() {
            if is_per_cell(&self.instance.rules.variables[id]) {
                let values = self.values_on_cells(id, state);
                marks
                    .extend(values.map(|(cell, value)| self.value_mark(layer, cell, value, state)));
            } else {
                marks.extend(self.held_cells(layer, state));
            }
        }
        marks
    }

    /// Each cell on which a variable has something to show, and its value there. The first value
    /// of a type stands for nothing, unless it is a symbol or names a colour.
    fn values_on_cells(&self, id: usize, state: &[Value]) -> impl Iterator<Item = (Value, Value)> {
        let instance = self.instance;
        let array = &instance.arrays[id];
        let of = instance.rules.variables[id].of;
        let is_blank = move |slot: usize, value: Value| match of {
            Type::Bool => value == 0,
            Type::Symbol => matches!(u8::try_from(value), Ok(b'.' | b' ')),
            Type::Enum(id) => {
                value == 0 && colours::by_name(&instance.rules.enums[id].members[0]).is_none()
            }
            _ => value == instance.domains[slot].value(0),
        };
        let slots = array.axes[0].values().zip(array.slots.clone());
        slots
            .filter(move |&(cell, slot)| cell != NONE && !is_blank(slot, state[slot]))
            .map(|(cell, slot)| (cell, state[slot]))
    }

    fn value_mark(&self, layer: usize, cell: Value, value: Value, state: &[Value]) -> Mark {
        let instance = self.instance;
        let of = instance.rules.variables[self.overlays[layer]].of;
        if of == Type::Bool {
            return self.spot(layer, cell, None);
        }
        let text = instance.show(value, of, state);
        let form = self
            .sprite_of(layer)
            .unwrap_or(Form::Shape("square".into()));
        let style = Style {
            is_coloured: true,
            text: text.clone(),
            ..Style::plain(form, &self.palette.of_value(instance, value, of))
        };
        Mark {
            layer: Some(layer),
            order: 0,
            cell,
            style,
            is_over: false,
            sign: text,
        }
    }

    /// The cells that a variable holds. With several indices, each value of the first has a colour.
    fn held_cells(&self, layer: usize, state: &[Value]) -> impl Iterator<Item = Mark> {
        let (instance, id) = (self.instance, self.overlays[layer]);
        let (array, axes) = (&instance.arrays[id], &instance.rules.variables[id].axes);
        let held = array.slots.clone().filter(|&slot| state[slot] != NONE);
        held.map(move |slot| {
            let colour = match axes[..] {
                [(_, _, of), _, ..] => {
                    Some(self.palette.of_value(instance, array.indices(slot)[0], of))
                }
                _ => None,
            };
            self.spot(layer, state[slot], colour)
        })
    }

    /// The sprite that has the name of a layer's variable.
    fn sprite_of(&self, layer: usize) -> Option<Form> {
        let rules = &self.instance.rules;
        let name = &rules.variables[self.overlays[layer]].name;
        let sprite = rules.appearance.sprites.get(name);
        sprite.cloned().map(Form::Sprite)
    }

    fn spot(&self, layer: usize, cell: Value, colour: Option<String>) -> Mark {
        let form = self.sprite_of(layer).unwrap_or(Form::Spot);
        Mark {
            layer: Some(layer),
            order: 0,
            cell,
            style: Style {
                is_coloured: colour.is_some(),
                ..Style::plain(form, colour.as_deref().unwrap_or(colours::of_layer(layer)))
            },
            is_over: false,
            sign: sign_of(layer).into(),
        }
    }

    pub(super) fn cells_marked_at_start(&self) -> FxHashSet<Value> {
        let rules = &self.instance.rules;
        let is_shown = |id: &usize| is_per_cell(&rules.variables[*id]) && !is_hidden(rules, *id);
        let shown = (0..self.instance.arrays.len()).filter(is_shown);
        let values = shown.flat_map(|id| self.values_on_cells(id, &self.instance.start));
        values.map(|(cell, _)| cell).collect()
    }

    /// The variables that the board does not show in full, each as `name = value`.
    pub fn captions(&self, state: &[Value]) -> Vec<String> {
        let rules = &self.instance.rules;
        let is_beside = |id: &usize| {
            let variable = &rules.variables[*id];
            let is_on_board =
                is_per_cell(variable) || variable.of == Type::Cell && variable.axes.len() > 1;
            !is_on_board && !is_hidden(rules, *id)
        };
        let caption = |id: usize| {
            let value = self.instance.variable_text(id, state);
            format!("{} = {value}", rules.variables[id].name)
        };
        let beside = (0..rules.variables.len()).filter(is_beside);
        beside.map(caption).collect()
    }
}
