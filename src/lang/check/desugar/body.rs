//! Pieces whose bodies change: chains, and groups of cells that grow.
//!
//! Such a piece is its first cell, the head. Each further cell is a segment: a piece of a hidden
//! kind, which is off the grid while it is not in use. What a rule says of the piece is spelled
//! out here for each of those parts, so nothing later has to know of bodies.

use super::build::{Build, each};
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::resolve::scope::{GROWS, Phase};
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{self, Declaration, Item};
use crate::model::rules::*;

impl Checker<'_> {
    /// Adds a kind of segments, after all declared kinds, for each kind that has a body.
    pub fn declare_bodies(&mut self, items: &[Item]) {
        let pieces = items.iter().filter_map(|item| match &item.declaration {
            Declaration::Piece(piece) => Some(piece),
            _ => None,
        });
        for (id, piece) in pieces.enumerate() {
            if piece.chain.is_empty() && piece.grows.is_none() {
                continue;
            }
            let segments = self.add_kind(piece);
            self.rules.kinds[segments] = Kind {
                many: true,
                joined: false,
                grouped: false,
                alike: false,
                removable: true,
                quota: None,
                body_of: Some(id),
                ..self.rules.kinds[segments].clone()
            };
            self.rules.kinds[id].body = Some(Body {
                segments,
                is_chain: !piece.chain.is_empty(),
                growth: None,
            });
        }
    }

    /// Checks `chain` and `grows`.
    pub fn body(&mut self, id: usize, piece: &tree::Piece) -> Checked<()> {
        let Some(Body { segments, .. }) = self.rules.kinds[id].body else {
            return Ok(());
        };
        if let Some(first) = piece.chain.first() {
            let (Some((_, under)), false) = (piece.spellings.first(), piece.joined) else {
                let message = "a `chain` has a symbol for its head, and is not `joined`".into();
                let help = "write `piece snake '@' on floor chain '^', 'v', '<', '>'`";
                return self.error(
                    Code::Misplaced,
                    message,
                    first.span,
                    "not allowed here",
                    help,
                );
            };
            let tile = self.tile_named(under)?;
            for range in &piece.chain {
                let symbol = symbol_value(range.first);
                if range.first != range.last || symbol_arrow(symbol) == 0 {
                    let message = "the body of a chain is drawn with arrows".into();
                    let help =
                        "each points at the cell before it, as in `chain '^', 'v', '<', '>'`";
                    return self.error(Code::BadLiteral, message, range.span, "not an arrow", help);
                }
                self.spell(range, tile, Some((segments, symbol)));
            }
        }
        let growth = piece.grows.as_ref().map(|growth| {
            self.within(Phase::Level, GROWS, |checker| {
                checker.value(growth, Type::Int)
            })
        });
        if let Some(body) = &mut self.rules.kinds[id].body {
            body.growth = growth.transpose()?;
        }
        Ok(())
    }

    /// Whether a piece of this kind, or of any kind, may have segments.
    pub fn may_have_body(&self, kind: Option<usize>) -> bool {
        let kinds = &self.rules.kinds;
        match kind {
            Some(kind) => kinds[kind].body.is_some(),
            None => kinds.iter().any(|kind| kind.body.is_some()),
        }
    }

    /// The pieces on the grid, without their segments.
    pub fn all_pieces(&self, build: Build) -> Set {
        if !self.may_have_body(None) {
            return build.set(SetOp::Pieces(None));
        }
        let kinds = self.rules.kinds.iter().enumerate();
        let declared = kinds.filter(|(_, kind)| kind.body_of.is_none());
        let pieces = declared.map(|(id, _)| build.set(SetOp::Pieces(Some(id))));
        build.set(SetOp::Join(pieces.collect()))
    }

    /// `kind at cell`.
    pub fn kind_at(&mut self, kind: Option<usize>, cell: Expr, build: Build) -> Expr {
        let at = |kind, cell| Op::KindAt(kind, Box::new(cell)).at(build.0);
        if !self.may_have_body(kind) {
            return at(kind, cell);
        }
        let body = kind.and_then(|kind| self.rules.kinds[kind].body.as_ref());
        let part = match body.map(|body| body.segments) {
            None => at(None, cell),
            Some(segments) => self.once(cell, |_, cell| {
                let head = at(kind, cell.clone());
                let arms = vec![(build.is_some(head.clone()), head)];
                build.cases(arms, at(Some(segments), cell))
            }),
        };
        Op::Unary(Unary::Owner, Box::new(part)).at(build.0)
    }

    /// `piece at cell`, for one piece.
    pub fn piece_at(&mut self, piece: Expr, kind: Option<usize>, cell: Expr, build: Build) -> Expr {
        let at = |piece, cell| Op::PieceAt(Box::new([piece, cell])).at(build.0);
        if !self.may_have_body(kind) {
            return at(piece, cell);
        }
        let part = self.temporary();
        let found = self.once(cell, |_, cell| {
            let parts = each(part, build.set(SetOp::Parts(piece)), None);
            build.fold(
                Fold::First,
                parts,
                build.is_some(at(build.local(part), cell)),
            )
        });
        Op::Unary(Unary::Owner, Box::new(found)).at(build.0)
    }

    /// `piece on tile`.
    pub fn piece_on(
        &mut self,
        piece: Expr,
        kind: Option<usize>,
        tile: usize,
        span: Span,
    ) -> Checked<Expr> {
        self.needs.tiles.insert(tile);
        if !self.may_have_body(kind) && self.is_constant_tile(tile) {
            return Ok(Op::PieceOn(Box::new(piece), tile).at(span));
        }
        let (build, cell) = (Build(span), self.temporary());
        let is_on = self.cell_on(build.local(cell), tile, span)?;
        Ok(self.once(piece, |_, piece| {
            let cells = each(cell, build.covered(piece.clone()), None);
            build.and(build.is_present(piece), build.fold(Fold::All, cells, is_on))
        }))
    }

    /// `piece.width`, `.height` or `.depth`.
    pub fn extent(&mut self, piece: Expr, kind: Option<usize>, axis: usize) -> Checked<Expr> {
        let build = Build(piece.span);
        if !self.may_have_body(kind) {
            return Ok(piece.apply(Unary::PieceExtent(axis)));
        }
        self.uses(Phase::State, "the size of a body", piece.span)?;
        Ok(self.once(piece, |checker, piece| {
            let [low, high] = [Fold::Min, Fold::Max].map(|fold| {
                let cell = checker.temporary();
                let cells = each(cell, build.covered(piece.clone()), None);
                let coordinate = build.local(cell).apply(Unary::Coordinate(axis));
                build.fold(fold, cells, coordinate).apply(Unary::Found)
            });
            let span = build.binary(Binary::Subtract, high, low);
            build.binary(Binary::Add, span, build.literal(1))
        }))
    }

    /// Does something to each segment of the piece in a local that is on the grid.
    fn each_segment(
        &mut self,
        piece: usize,
        build: Build,
        effect: impl Fn(Expr) -> Effect,
    ) -> Effect {
        let part = self.temporary();
        let is_segment = build.not(build.equal(build.local(part), build.local(piece)));
        let in_use = build.and(is_segment, build.is_present(build.local(part)));
        let parts = each(
            part,
            build.set(SetOp::Parts(build.local(piece))),
            Some(in_use),
        );
        Effect::For(parts, build.block([effect(build.local(part))]))
    }

    /// `step piece heading`. A body keeps its shape.
    pub fn step(
        &mut self,
        piece: Expr,
        kind: Option<usize>,
        heading: Expr,
        build: Build,
    ) -> Effect {
        if !self.may_have_body(kind) {
            return Effect::Step(piece, heading);
        }
        let (head, way) = (self.temporary(), self.temporary());
        let step = |part| Effect::Step(part, build.local(way));
        let body = build.block([
            Effect::Let(head, piece),
            Effect::Let(way, heading),
            step(build.local(head)),
            self.each_segment(head, build, step),
        ]);
        Effect::Together {
            swapping: false,
            body,
        }
    }

    /// `remove piece`.
    pub fn take_off(&mut self, piece: Expr, kind: Option<usize>, build: Build) -> Effect {
        if !self.may_have_body(kind) {
            return Effect::Remove(piece);
        }
        let head = self.temporary();
        build.sequence([
            Effect::Let(head, piece),
            Effect::Remove(build.local(head)),
            self.each_segment(head, build, Effect::Remove),
        ])
    }

    /// `place piece at target`, where the target is a cell or, for a body, a list of them.
    pub fn placing(
        &mut self,
        piece: Expr,
        kind: Option<usize>,
        target: &tree::Expr,
        build: Build,
    ) -> Checked<Effect> {
        let head = self.temporary();
        let is_clear = self.is_on_open_ground(build.local(head));
        let body = kind.and_then(|kind| self.rules.kinds[kind].body.as_ref());
        let is_chain = body.map(|body| body.is_chain);
        let placed = match (self.term(target)?, is_chain) {
            (Term::Set(cells, of), Some(is_chain)) => {
                let cells = self.fit_set(cells, of, Type::Cell)?;
                self.reshape(head, cells, is_chain, build)
            }
            (
                Term::Set(
                    Set {
                        op: SetOp::Join(_), ..
                    },
                    _,
                ),
                None,
            ) => {
                let help = "to give a piece other cells, declare it with `chain` or `grows`";
                return self.wrong_type("a cell", "a list", target.span, help);
            }
            (other, _) => {
                let cell = self.fit(other, target.span, Type::Cell)?;
                if self.may_have_body(kind) {
                    self.translate(head, cell, build)
                } else if is_clear.is_none() {
                    return Ok(Effect::Place(piece, cell));
                } else {
                    Effect::Place(build.local(head), cell)
                }
            }
        };
        let effects = [Effect::Let(head, piece), placed].into_iter();
        Ok(build.sequence(effects.chain(is_clear.map(Effect::Require))))
    }

    /// Puts the head of a piece on a cell, and its segments where they then keep their shape.
    fn translate(&mut self, head: usize, cell: Expr, build: Build) -> Effect {
        let (to, part) = (self.temporary(), self.temporary());
        let is_segment = build.not(build.equal(build.local(part), build.local(head)));
        let in_use = build.and(is_segment, build.is_present(build.local(part)));
        let parts = each(
            part,
            build.set(SetOp::Parts(build.local(head))),
            Some(in_use),
        );
        let [segment, first] = [part, head].map(|piece| build.position(build.local(piece)));
        let limb = build.binary(Binary::Between, segment, first);
        let rest = build.map(parts, build.binary(Binary::Shift, build.local(to), limb));
        let cells = build.set(SetOp::Join(vec![build.one(build.local(to)), rest]));
        build.sequence([
            Effect::Let(to, cell),
            self.reshape(head, cells, true, build),
        ])
    }

    /// Gives a piece new cells: in the order listed, or else in reading order.
    fn reshape(&mut self, head: usize, cells: Set, keeps_order: bool, build: Build) -> Effect {
        let mut list = self.temporary_list();
        let has_cells = build.binary(Binary::Less, build.literal(0), build.size(build.list(list)));
        let mut effects = vec![
            Effect::LetList(list, cells),
            Effect::Require(build.and(build.is_some(build.local(head)), has_cells)),
        ];
        if !keeps_order {
            let (given, cell) = (build.list(list), self.temporary());
            let is_whole = build.not(build.member(build.literal(NONE), given.clone()));
            let listed = each(
                cell,
                build.set(SetOp::Cells),
                Some(build.member(build.local(cell), given)),
            );
            list = self.temporary_list();
            let sorted = Effect::LetList(list, build.map(listed, build.local(cell)));
            effects.extend([Effect::Require(is_whole), sorted]);
        }
        let index = self.temporary();
        let parts = || build.set(SetOp::Parts(build.local(head)));
        let is_listed = |index| build.binary(Binary::Less, index, build.size(build.list(list)));
        let indices = each(
            index,
            build.below(build.size(parts())),
            Some(is_listed(build.local(index))),
        );
        let [part, cell] =
            [parts(), build.list(list)].map(|set| build.nth(set, build.local(index)));
        let failure = Effect::Fail {
            message: "this piece has no room for so many cells".into(),
            help: "give it more with `grows`, or `require` that it stays short enough".into(),
        };
        effects.extend([
            self.each_segment(head, build, Effect::Remove),
            Effect::For(indices, build.block([Effect::Place(part, cell)])),
            build.when(is_listed(build.size(parts())), build.block([failure])),
        ]);
        build.sequence(effects)
    }

    /// Makes hooks see a whole piece, and fire only where it newly covers or uncovers a cell.
    pub fn gather_hooks(&mut self) {
        if !self.may_have_body(None) {
            return;
        }
        let other = self.temporary();
        for tile in &mut self.rules.tiles {
            let build = Build(tile.span);
            for (hook, entering) in [(&mut tile.enter, true), (&mut tile.leave, false)] {
                let Some(hook) = hook else { continue };
                // `it` is now the whole piece, and a new local the part that has stepped.
                let whole = std::mem::replace(&mut hook.locals[0], self.rules.locals);
                self.rules.locals += 1;
                let [part, here, heading] = hook.locals.map(|local| build.local(local));
                let owner = || part.clone().apply(Unary::Owner);
                // The part that was on an entered cell is now one step beyond it.
                let beyond = build.binary(Binary::Shift, here.clone(), heading);
                let telling = if entering { beyond } else { here };
                let is_other = build.not(build.equal(build.local(other), part.clone()));
                let others = each(other, build.set(SetOp::Parts(owner())), Some(is_other));
                let is_there = Op::PieceAt(Box::new([build.local(other), telling])).at(tile.span);
                let was_covered = build.fold(Fold::Any, others, build.is_some(is_there));
                // An earlier hook may have taken a segment off the grid.
                let is_head = build.equal(owner(), part.clone());
                let counts = build.or(is_head, build.is_present(part.clone()));
                let mut body = build.block([Effect::Let(whole, owner())]);
                body.append(&mut hook.body);
                hook.body =
                    build.block([build.when(build.and(counts, build.not(was_covered)), body)]);
            }
        }
    }

    /// A body's steps are made in a plain `together`, which cannot lie inside a `swapping` one.
    pub fn refuse_swapping(&mut self, span: Span) -> Checked<()> {
        let Some(kind) = self.rules.kinds.iter().find(|kind| kind.body.is_some()) else {
            return Ok(());
        };
        let message = format!(
            "pieces cannot swap in a puzzle where {} changes its shape",
            quoted(&kind.name)
        );
        let help = "use a plain `together`, or `remove` and `place` the pieces";
        self.error(Code::Misplaced, message, span, "not allowed here", help)
    }
}
