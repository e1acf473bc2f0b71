//! Labels of moves, and what a puzzle's output prints.

use super::{Flow, Instance, Machine, Replay};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use crate::model::rules::*;
use unicode_width::UnicodeWidthStr;

impl Instance {
    /// A value as it is printed. A piece that has no name of its own goes by its cell in `state`.
    pub fn show(&self, value: Value, of: Type, state: &[Value]) -> String {
        let rules = &self.rules;
        let tuple = |point| {
            let [x, y, z] = coordinates(point);
            if rules.grid.layered {
                format!("({x},{y},{z})")
            } else {
                format!("({x},{y})")
            }
        };
        match of {
            _ if value == NONE => "none".into(),
            Type::Bool => (value != 0).to_string(),
            Type::Int | Type::Nothing => value.to_string(),
            Type::Decimal => Number::new(value, true).to_string(),
            Type::Symbol => symbol_text(value),
            Type::Cell => tuple(value),
            Type::Direction => match rules
                .direction_labels
                .iter()
                .find(|(offset, _)| *offset == value)
            {
                Some((_, label)) => label.clone(),
                None => tuple(value),
            },
            Type::Enum(id) => rules.enums[id].members[value as usize].clone(),
            Type::Piece(_) => {
                let piece = &self.pieces[value as usize];
                let kin = &self.pieces[self.kinds[piece.kind].clone()];
                let namesakes = kin
                    .iter()
                    .filter(|other| other.symbol == piece.symbol)
                    .count();
                match state.get(value as usize) {
                    _ if namesakes == 1 && kin.len() > 1 => symbol_text(piece.symbol),
                    Some(&cell) if kin.len() > 1 => self.show(cell, Type::Cell, state),
                    _ => rules.kinds[piece.kind].name.clone(),
                }
            }
        }
    }
}

impl<'a> Machine<'a> {
    /// How an action is written when it is made from the loaded state.
    pub fn label(&mut self, action: usize) -> Result<String, Diagnostic> {
        let instance = self.instance;
        let (rule, arguments) = self.choose(action);
        if let Some(text) = &rule.label {
            return self.wording(text, rule.span);
        }
        let types = rule
            .parameters
            .iter()
            .chain(rule.choices.iter().map(|(_, parameter)| parameter).cycle());
        // The only piece of its kind needs no mention.
        let is_lone = |of| matches!(of, Type::Piece(Some(kind)) if instance.kinds[kind].len() == 1);
        let mut shown = types
            .zip(arguments)
            .filter(|(parameter, _)| !is_lone(parameter.of));
        let show = |(parameter, &value): (&Parameter, &Value)| {
            instance.show(value, parameter.of, &self.slots)
        };
        Ok(match (shown.next(), shown.clone().next()) {
            (None, _) => rule.name.clone(),
            (Some(only), None)
                if only.0.of == Type::Direction && instance.actions[action].rule == 0 =>
            {
                show(only)
            }
            (Some(only), None) if only.0.of == Type::Cell && *only.1 != NONE => {
                format!("{}{}", rule.name, show(only))
            }
            (Some(first), _) => {
                format!(
                    "{}({})",
                    rule.name,
                    [first]
                        .into_iter()
                        .chain(shown)
                        .map(show)
                        .collect::<Vec<_>>()
                        .join(",")
                )
            }
        })
    }

    /// The words that a text gives on the loaded state.
    pub fn wording(&mut self, text: &Text, span: Span) -> Result<String, Diagnostic> {
        let mut words = String::new();
        self.finish(|machine| machine.write(text, &mut words, span))
            .map(|()| words)
    }

    /// What an output block prints: on the end of `solution`, or with none, on the loaded state.
    pub fn print(
        &mut self,
        block: &Block,
        solution: Option<&'a Replay>,
    ) -> Result<String, Diagnostic> {
        if let Some(solution) = solution {
            self.load(&solution.end);
        }
        self.solution = solution;
        self.finish(|machine| machine.run(block))
            .map(|()| std::mem::take(&mut self.printed))
    }
}

impl Machine<'_> {
    pub(super) fn write(&mut self, text: &Text, out: &mut String, span: Span) -> Flow<()> {
        if out.len() > limits::TEXT_BYTES {
            return self.fail(Code::TooLarge, "this text is too long", span, "print less");
        }
        match text {
            Text::Wording(wording) => *out += wording,
            Text::Join(parts) => parts
                .iter()
                .try_for_each(|part| self.write(part, out, span))?,
            Text::Value(expr, of) => {
                *out += &self.instance.show(self.eval(expr)?, *of, &self.slots)
            }
            Text::Places(expr, is_decimal, places) => {
                *out += &Number::new(self.eval(expr)?, *is_decimal).with_places(*places)
            }
            Text::Hexadecimal(expr) => {
                let number = self.eval(expr)?;
                let sign = if number < 0 { "-" } else { "" };
                *out += &format!("{sign}{:x}", number.unsigned_abs());
            }
            Text::Label(turn) => {
                let index = self.locals[*turn] as usize - 1;
                *out += self.solution.map_or("", |solution| &solution.labels[index]);
            }
            Text::Padded(inner, padding, columns) => {
                let mut plain = String::new();
                self.write(inner, &mut plain, span)?;
                *out += &padded(&plain, *padding, *columns);
            }
            Text::List(items, separator) => *out += &self.items(items, span)?.join(separator),
            Text::Upper(inner) | Text::Lower(inner) => {
                let mut plain = String::new();
                self.write(inner, &mut plain, span)?;
                *out += &if matches!(text, Text::Upper(_)) {
                    plain.to_uppercase()
                } else {
                    plain.to_lowercase()
                };
            }
            Text::Select(select) => {
                let arm = self.select(select)?;
                self.write(arm, out, span)?;
            }
            Text::Call(call) => {
                if let Term::Text(body) = self.enter(call, &self.rules.definitions, span)? {
                    limits::with_stack(|| self.write(body, out, span))?;
                }
            }
        }
        Ok(())
    }

    fn items(&mut self, items: &Items, span: Span) -> Flow<Vec<String>> {
        let instance = self.instance;
        Ok(match (items, self.solution) {
            (Items::Members(set, of), _) => {
                let first = self.list(set)?;
                self.stack
                    .drain(first..)
                    .map(|member| instance.show(member, *of, &self.slots))
                    .collect()
            }
            (Items::Path, Some(solution)) => solution.labels.clone(),
            (Items::Path, None) => Vec::new(),
            (Items::Each(binders, text), _) => {
                let (mut all, mut ends) = (String::new(), vec![0]);
                self.each(&binders.bound, binders.filter.as_ref(), &mut |machine| {
                    machine.write(text, &mut all, span)?;
                    ends.push(all.len());
                    Ok(true)
                })?;
                ends.windows(2)
                    .map(|end| all[end[0]..end[1]].to_owned())
                    .collect()
            }
        })
    }
}

fn padded(text: &str, padding: Padding, columns: usize) -> String {
    let lacking = columns.saturating_sub(text.width());
    match padding {
        Padding::BlanksBefore => " ".repeat(lacking) + text,
        Padding::BlanksAfter => text.to_owned() + &" ".repeat(lacking),
        Padding::Zeros => {
            let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
            [sign, &"0".repeat(lacking), digits].concat()
        }
    }
}
