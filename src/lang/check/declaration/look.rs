//! The colours and shapes that a puzzle may name.

use crate::diagnostic::{Code, Diagnostic, Span, either, nearest, quoted};
use crate::lang::check::resolve::index::Entry;
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{Expr, ExprKind, Fragment, Name, Sort, Traits};
use crate::model::rules::{Look, SHAPES};

/// The named colours of CSS.
pub fn colour_names() -> impl Iterator<Item = &'static str> {
    let opaque = csscolorparser::NAMED_COLORS
        .keys()
        .map(|name| name.as_str());
    let mut names: Vec<&str> = opaque.chain(["transparent"]).collect();
    names.sort_unstable();
    names.into_iter()
}

fn within_quotes(name: &Name) -> Span {
    name.span.part(1, name.span.range().len().saturating_sub(2))
}

impl Checker<'_> {
    /// A tile or a piece that names no shape has the sprite of its own name, if there is one.
    pub fn look(&mut self, name: &Name, traits: &Traits) -> Look {
        let color = traits.color.as_ref();
        let shape = traits.shape.as_ref();
        // A mistake has been reported, and the rules will not be used.
        let _ = color.map(|name| self.colour_name(name, true));
        let _ = shape.map(|name| self.shape_name(name, true));
        shape.inspect(|name| self.mention_sprite(name));
        let namesake =
            Some(name).filter(|_| self.rules.appearance.sprites.contains_key(&name.text));
        Look {
            color: color.map(|name| name.text.clone()),
            shape: shape.or(namesake).map(|name| name.text.clone()),
        }
    }

    /// With `is_literal`, the name's span is the quoted name itself, so a fix can be offered.
    pub fn colour_name(&mut self, name: &Name, is_literal: bool) -> Checked<()> {
        let is_colour = match name.text.strip_prefix('#') {
            Some(digits) => {
                matches!(digits.len(), 3 | 6) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
            }
            None => colour_names().any(|known| known == name.text),
        };
        if is_colour {
            return Ok(());
        }
        let help = "write a CSS colour name such as \"teal\", or \"#1a7f8e\"";
        let near = nearest(&name.text, colour_names()).filter(|_| is_literal);
        self.unknown_look(name, "colour", help, near)
    }

    /// With `is_literal`, the name's span is the quoted name itself, so a fix can be offered.
    pub fn shape_name(&mut self, name: &Name, is_literal: bool) -> Checked<()> {
        let sprites = self.rules.appearance.sprites.keys().map(String::as_str);
        let known = SHAPES.iter().copied().chain(sprites);
        if known.clone().any(|shape| shape == name.text)
            || self.names.doubtful.contains(name.text.as_str())
        {
            return Ok(());
        }
        let shapes: Vec<String> = SHAPES.iter().map(|shape| format!("\"{shape}\"")).collect();
        let help = format!("choose {}, or draw a `sprite`", either(&shapes));
        let near = nearest(&name.text, known)
            .filter(|_| is_literal)
            .map(str::to_owned);
        self.unknown_look(name, "shape", &help, near.as_deref())
    }

    /// Notes for the editor that a quoted name is that of a sprite, if it is.
    fn mention_sprite(&mut self, name: &Name) {
        let index = &mut self.names.index;
        let is_named = |entry: &Entry| entry.sort == Sort::Sprite && entry.name == name.text;
        let sprite = index.entries.iter().position(is_named);
        index
            .mentions
            .extend(sprite.map(|sprite| (within_quotes(name), sprite)));
    }

    /// The same for each name that a choice of shapes can give.
    pub fn mention_sprites(&mut self, choice: &Expr) {
        match &choice.kind {
            ExprKind::Template(parts) if let [Fragment::Wording(text)] = &parts[..] => self
                .mention_sprite(&Name {
                    text: text.clone(),
                    span: choice.span,
                }),
            ExprKind::If(parts) => parts[1..].iter().for_each(|arm| self.mention_sprites(arm)),
            ExprKind::Match(_, arms) => arms.iter().for_each(|(_, arm)| self.mention_sprites(arm)),
            _ => {}
        }
    }

    fn unknown_look(
        &mut self,
        name: &Name,
        sort: &str,
        help: &str,
        near: Option<&str>,
    ) -> Checked<()> {
        let message = format!("{} is not a {sort}", quoted(&name.text));
        let error = Diagnostic::new(Code::BadLiteral, message)
            .label(name.span, format!("expected a {sort}"))
            .help(help)
            .suggest(within_quotes(name), near);
        Err(self.report(error))
    }
}
