//! `p.start`, the cell on which a piece began.
//!
//! It is a hidden field that is never set. So it travels with a piece that changes its number, and
//! a spawned piece gets the cell that it is put on.

use super::build::Build;
use crate::diagnostic::Code;
use crate::lang::check::resolve::scope::{FIRST_VALUE, Phase};
use crate::lang::check::{Checked, Checker};
use crate::model::rules::*;

impl Checker<'_> {
    pub fn starting_cell(&mut self, piece: Expr, kind: Option<usize>) -> Checked<Expr> {
        let build = Build(piece.span);
        self.uses(Phase::State, ".start", piece.span)?;
        // The field itself may not have been given its value yet.
        if self.context.place == FIRST_VALUE {
            return Ok(build.position(piece));
        }
        let known = self
            .starts
            .iter()
            .find(|(other, _)| *other == kind)
            .copied();
        let variable = known.map_or_else(|| self.declare_start(kind, build), |(_, id)| id);
        let indices = vec![piece];
        Ok(Op::Read(Place { variable, indices }).at(build.0))
    }

    /// Refuses a first value that reads `.start` through a `def`, since that field gets its value later.
    pub fn refuse_early_start(&mut self, initial: &Expr) -> Checked<()> {
        let is_start = |place: &Place| self.starts.iter().any(|(_, id)| *id == place.variable);
        if !Walk::of_exprs(&self.rules, [initial])
            .any(|node| matches!(node.op(), Some(Op::Read(place)) if is_start(place)))
        {
            return Ok(());
        }
        let message = "a first value cannot use a `def` that reads `.start`".into();
        self.error(
            Code::Misplaced,
            message,
            initial.span,
            "this does",
            "write the `def` out here; no piece has moved yet, so `.cell` will do",
        )
    }

    fn declare_start(&mut self, kind: Option<usize>, build: Build) -> usize {
        let (id, piece) = (self.variables.len(), self.temporary());
        let field = Variable {
            name: "start".into(),
            span: build.0,
            of: Type::Cell,
            axes: vec![(piece, build.set(SetOp::Pieces(kind)), Type::Piece(kind))],
            domain: build.set(SetOp::Cells),
            initial: Some(build.position(build.local(piece))),
            is_set: false,
            is_clock: false,
            length: None,
        };
        self.variables.push((None, Some(field)));
        self.rules.appearance.hidden_variables.insert(id);
        self.starts.push((kind, id));
        id
    }
}
