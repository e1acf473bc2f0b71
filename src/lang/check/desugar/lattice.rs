//! What is different on a grid of hexagons, and on one with walls between its cells.
//!
//! Hexagons keep the columns that they are drawn in, so neighbours in a row are two apart.

use super::build::Build;
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree;
use crate::model::rules::*;

impl Checker<'_> {
    /// Refuses the options of `grid` that do not go with `hex` or `edges`.
    pub fn lattice(&mut self, grid: &tree::Grid, span: Span) -> Checked<()> {
        let option = if grid.hex { "hex" } else { "edges" };
        let clashes = [
            (grid.hex && grid.edges, "`edges`"),
            (grid.layered, "`3d`"),
            (grid.ragged, "`ragged`"),
            (
                self.rules.grid.spaced,
                "`spaced`, or cells that are numbers",
            ),
            (grid.hex && grid.wrap, "`wrap`"),
            (!grid.size.is_empty(), "a size"),
        ];
        let clash = clashes.iter().find(|(is_given, _)| *is_given);
        let (Some((_, other)), true) = (clash, grid.hex || grid.edges) else {
            return Ok(());
        };
        let message = format!("`grid {option}` does not go with {other}");
        let help = "such a grid is drawn in one layer, with one character for each cell";
        self.error(Code::Misplaced, message, span, "declared here", help)
    }

    /// Refuses a piece that this grid cannot hold.
    pub fn fits_lattice(&mut self, piece: &tree::Piece) -> Checked<()> {
        let grid = &self.rules.grid;
        let (what, help) = if grid.edges && piece.joined && piece.grows.is_none() {
            (
                "`joined`",
                "add `grows 0`: each of its cells then steps for itself, and meets the walls",
            )
        } else if grid.hex && !piece.chain.is_empty() {
            (
                "a `chain`",
                "arrows have only four directions; use `joined` and `grows`",
            )
        } else {
            return Ok(());
        };
        let message = format!("on this grid {} cannot be {what}", quoted(&piece.name.text));
        self.error(
            Code::Misplaced,
            message,
            piece.name.span,
            "declared here",
            help,
        )
    }

    /// The fewest steps between two hexagons.
    pub fn hex_distance(&mut self, a: Expr, b: Expr, build: Build) -> Expr {
        self.once(build.binary(Binary::Between, a, b), |_, offset| {
            let [x, y] = [0, 1].map(|axis| {
                offset
                    .clone()
                    .apply(Unary::Component(axis))
                    .apply(Unary::Abs)
            });
            let half = build.binary(
                Binary::Divide,
                build.binary(Binary::Add, x, y.clone()),
                build.literal(2),
            );
            build.binary(Binary::Max, y, half)
        })
    }

    /// A direction turned to the left or the right: by a quarter, or among hexagons by a sixth.
    pub fn turned(&mut self, direction: Expr, turn: Unary) -> Expr {
        if !self.rules.grid.hex {
            return direction.apply(turn);
        }
        let build = Build(direction.span);
        let clockwise = if turn == Unary::Right { 1 } else { -1 };
        self.once(direction, |_, direction| {
            let part = |axis, factor| {
                let part = direction.clone().apply(Unary::Component(axis));
                build.binary(Binary::Multiply, part, build.literal(factor))
            };
            let mean = |a, b| {
                build.binary(
                    Binary::Divide,
                    build.binary(Binary::Add, a, b),
                    build.literal(2),
                )
            };
            let x = mean(part(0, 1), part(1, -3 * clockwise));
            let y = mean(part(0, clockwise), part(1, 1));
            Op::Offset(vec![x, y]).at(build.0)
        })
    }

    pub fn no_such_side<T>(&mut self, what: &str, span: Span) -> Checked<T> {
        let message = format!("`{what}` has no meaning among hexagons");
        let help = "the directions are `east`, `west`, `northeast`, `northwest`, `southeast` and `southwest`";
        self.error(Code::Misplaced, message, span, "needs a square grid", help)
    }
}
