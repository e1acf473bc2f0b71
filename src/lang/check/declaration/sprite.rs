//! `sprite`: a shape of the author's own, drawn in pixels.

use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::{Checked, Checker, every};
use crate::lang::syntax::appearance;
use crate::lang::syntax::tree::{Declaration, Item};
use crate::model::rules::Sprite;
use std::sync::Arc;

/// The most pixels along a side.
const SIDE: usize = 32;
const CLEAR: char = '.';

impl Checker<'_> {
    /// Checks every sprite. They come first, since any tile or piece may name one.
    pub fn sprites(&mut self, items: &[Item]) {
        let written = items.iter().filter_map(|item| match &item.declaration {
            Declaration::Sprite(sprite) => Some(sprite),
            _ => None,
        });
        self.distinct(written.clone().map(|sprite| &sprite.name));
        for sprite in written {
            // One with a mistake keeps its name, so that its uses get no reports of their own.
            let blank = Sprite {
                palette: Vec::new(),
                rows: vec![vec![None]],
            };
            let checked = self.sprite(sprite).unwrap_or(blank);
            (self.usage.sprites).push((sprite.name.text.clone(), sprite.name.span));
            self.rules
                .appearance
                .sprites
                .insert(sprite.name.text.clone(), Arc::new(checked));
        }
    }

    fn sprite(&mut self, written: &appearance::Sprite) -> Checked<Sprite> {
        let palette = &written.palette;
        every(
            palette
                .iter()
                .map(|(_, _, colour)| self.colour_name(colour, true)),
        )?;
        for (place, (character, span, _)) in palette.iter().enumerate() {
            if let Some((_, first, _)) = palette[..place]
                .iter()
                .find(|(other, ..)| other == character)
            {
                self.duplicate("this colour", *span, *first);
            }
        }
        let (mut rows, mut offset): (Vec<Vec<Option<usize>>>, _) = (Vec::new(), 0);
        for line in written.rows.text.split_inclusive('\n') {
            let row = line.trim();
            let span = written
                .rows
                .span
                .part(offset + line.len() - line.trim_start().len(), row.len());
            offset += line.len();
            if row.is_empty() {
                continue;
            }
            let pixels = self.pixels(row, span, written)?;
            if rows
                .first()
                .is_some_and(|first| first.len() != pixels.len())
            {
                let label = format!("expected {} pixels, as in the first", rows[0].len());
                let help = format!("fill it up with `{CLEAR}`, which is clear");
                return self.error(
                    Code::GridShape,
                    "the rows of this sprite differ in length".into(),
                    span,
                    &label,
                    &help,
                );
            }
            rows.push(pixels);
        }
        if !(1..=SIDE).contains(&rows.len()) || rows[0].len() > SIDE {
            let message = format!("a sprite has from 1 to {SIDE} pixels each way");
            return self.error(
                Code::GridShape,
                message,
                written.name.span,
                "this one does not",
                "draw it with a row on each line",
            );
        }
        let palette = palette
            .iter()
            .map(|(_, _, colour)| colour.text.clone())
            .collect();
        Ok(Sprite { palette, rows })
    }

    fn pixels(
        &mut self,
        row: &str,
        span: Span,
        sprite: &appearance::Sprite,
    ) -> Checked<Vec<Option<usize>>> {
        let pixel = |(offset, character): (usize, char)| {
            let place = sprite
                .palette
                .iter()
                .position(|(other, ..)| *other == character);
            if place.is_some() || character == CLEAR {
                return Ok(place);
            }
            let message = format!(
                "this sprite has no colour for {}",
                quoted(&character.to_string())
            );
            let help = format!(
                "list one before the rows, as in `'{character}' \"teal\"`; a clear pixel is `{CLEAR}`"
            );
            self.error(
                Code::UnknownSymbol,
                message,
                span.part(offset, character.len_utf8()),
                "used here",
                &help,
            )
        };
        row.char_indices().map(pixel).collect()
    }
}
