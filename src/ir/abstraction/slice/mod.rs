//! The rules as they concern one piece: a program slice.
//!
//! It keeps the statements that move that piece or write some **followed** variables, and the tests
//! and charges that depend on nothing else. Other pieces are never in its way. So whenever a real move
//! is made, the slice makes the same changes to the piece and to those variables, at no greater cost.

mod sight;

use crate::diagnostic::Span;
use crate::model::rules::{
    Binders, Block, COST, Charge, Effect, Expr, Joint, MOVES, Move, Node, Op, Place, Rules, Set,
    SetOp, Statement, Value, Walk,
};
use crate::reference::Instance;
use sight::{Sight, Standing, is_harmless};
use std::collections::BTreeSet;

/// The statements that may be gone through. Actions are written out wherever they are used.
const MOST_STATEMENTS: usize = 1 << 12;

pub(crate) struct Slice {
    pub rules: Rules,
    /// The variables that it follows. Of one that pieces index, it follows this piece's element.
    pub variables: Vec<usize>,
    /// The counters that it adds to only in turns of this piece, which no other piece's slice has.
    pub private_counters: BTreeSet<usize>,
    /// Whether all that it leaves out is in another piece's slice, or cannot be in error.
    pub is_whole: bool,
}

/// What is changed in a way that depends on something that the slice cannot see.
enum Entangled {
    Piece,
    Variable(usize),
}

type Sliced<T = Block> = Result<T, Entangled>;

/// The slice for a piece, which follows as many of `variables` as it can. Those have no index, or one
/// for a piece. Nothing if where the piece goes depends on the others.
pub(crate) fn slice(instance: &Instance, piece: usize, mut variables: Vec<usize>) -> Option<Slice> {
    loop {
        let mut slicer = Slicer {
            sight: Sight::new(instance, piece, &variables),
            rules: &instance.rules,
            statements: 0,
            is_in_turn: false,
            shared_counters: BTreeSet::from([MOVES]),
            is_whole: true,
        };
        match slicer.rules() {
            Ok(rules) => {
                let counters = 0..rules.counters.len();
                let shared = &slicer.shared_counters;
                return Some(Slice {
                    private_counters: counters.filter(|id| !shared.contains(id)).collect(),
                    is_whole: slicer.is_whole,
                    rules,
                    variables,
                });
            }
            Err(Entangled::Variable(lost)) => variables.retain(|&variable| variable != lost),
            Err(Entangled::Piece) => return None,
        }
    }
}

struct Slicer<'a> {
    sight: Sight<'a>,
    rules: &'a Rules,
    statements: usize,
    /// Whether the code in hand runs for this piece as one of several, in a loop, a hook or a move.
    is_in_turn: bool,
    shared_counters: BTreeSet<usize>,
    is_whole: bool,
}

impl Slicer<'_> {
    fn rules(&mut self) -> Sliced<Rules> {
        let mut sliced = self.rules.clone();
        sliced.never.clear();
        sliced.kinds.iter_mut().for_each(|kind| kind.solid = false);
        for rule in &mut sliced.moves {
            self.slice_move(rule)?;
        }
        for block in &mut sliced.after {
            *block = self.block(block)?;
        }
        for hook in Rules::hooks_mut(&mut sliced.tiles) {
            let [it, here, heading] = hook.locals;
            hook.body = self.in_turns(it, |slicer| {
                let standing = match slicer.sight.standing_of(it) {
                    Standing::Ours => Standing::Known,
                    _ => Standing::Unknown,
                };
                slicer.sight.bind(here, standing);
                slicer.sight.bind(heading, standing);
                slicer.block(&hook.body)
            })?;
        }
        Ok(sliced)
    }

    /// The guard and the cost become the first statements.
    fn slice_move(&mut self, rule: &mut Move) -> Sliced<()> {
        let span = rule.span;
        let free = Charge {
            counter: COST,
            amount: Expr::constant(0, span),
            is_decimal: false,
        };
        let cost = rule.cost.as_mut().map(|cost| std::mem::replace(cost, free));
        if cost.is_none() {
            self.shared_counters.insert(COST);
        }
        let first = [
            rule.guard.take().map(Effect::Require),
            cost.map(Effect::Charge),
        ];
        let first = first
            .into_iter()
            .flatten()
            .map(|effect| Statement { effect, span });
        let body: Block = first.chain(rule.body.drain(..)).collect();
        for parameter in &rule.parameters {
            self.sight.bind(parameter.local, Standing::Known);
        }
        let mut parameters = rule.parameters.iter();
        rule.body = match parameters.find(|parameter| parameter.domain.holds_pieces()) {
            None => self.block(&body)?,
            Some(mover) => {
                let turn = self.in_turns(mover.local, |slicer| slicer.block(&body))?;
                let effect =
                    Effect::If(vec![(self.is_this_piece(mover.local, span), turn)], vec![]);
                vec![Statement { effect, span }]
            }
        };
        Ok(())
    }

    fn is_this_piece(&self, local: usize, span: Span) -> Expr {
        let piece = Expr::constant(self.sight.piece as Value, span);
        Op::Equal(Box::new([Op::Local(local).at(span), piece])).at(span)
    }

    /// Slices code that runs with a local standing for one piece or another. It gives this piece's
    /// turn. The others' turns must not concern it.
    fn in_turns(&mut self, local: usize, mut turn: impl FnMut(&mut Self) -> Sliced) -> Sliced {
        let (was_in_turn, was_whole) =
            (std::mem::replace(&mut self.is_in_turn, true), self.is_whole);
        self.sight.bind(local, Standing::Theirs);
        let theirs = turn(self)?;
        self.check_idle(&theirs)?;
        // A turn of another piece within a turn of this one is in neither's slice.
        self.is_whole = was_whole && !was_in_turn;
        self.sight.bind(local, Standing::Ours);
        let ours = turn(self);
        self.is_in_turn = was_in_turn;
        ours
    }

    /// Fails if some sliced code changes anything.
    fn check_idle(&self, sliced: &Block) -> Sliced<()> {
        let mut statements = Walk::of_block(self.rules, sliced).filter_map(Node::statement);
        statements.try_for_each(|statement| match &statement.effect {
            Effect::Assign(place, _) | Effect::Update(place, _) => {
                Err(Entangled::Variable(place.variable))
            }
            Effect::Step(..) | Effect::Place(..) | Effect::Remove(_) => Err(Entangled::Piece),
            _ => Ok(()),
        })
    }

    fn block(&mut self, block: &[Statement]) -> Sliced {
        let mut sliced = Block::new();
        for statement in block {
            self.statements += 1;
            if self.statements > MOST_STATEMENTS {
                return Err(Entangled::Piece);
            }
            let span = statement.span;
            let effects = self.statement(statement)?.into_iter();
            sliced.extend(effects.map(|effect| Statement { effect, span }));
        }
        Ok(sliced)
    }

    /// What is kept of a statement.
    fn statement(&mut self, statement: &Statement) -> Sliced<Vec<Effect>> {
        let (sight, span) = (&self.sight, statement.span);
        let whole = || Ok(vec![statement.effect.clone()]);
        match &statement.effect {
            Effect::Assign(place, value) | Effect::Update(place, value) => {
                self.write(statement, place, value)
            }
            Effect::Fill(variable, _) if sight.follows(*variable) => {
                Err(Entangled::Variable(*variable))
            }
            Effect::Step(piece, value) | Effect::Place(piece, value) => {
                self.motion(statement, piece, value)
            }
            Effect::Remove(piece) => self.motion(statement, piece, piece),
            Effect::Charge(charge) if sight.knows(&charge.amount) => {
                self.shared_counters
                    .extend((!self.is_in_turn).then_some(charge.counter));
                whole()
            }
            Effect::Require(condition) if let Some(sides) = condition.sides(Joint::And) => {
                let parts = sides.clone().map(|side| Statement {
                    effect: Effect::Require(side),
                    span,
                });
                self.effects(&parts)
            }
            Effect::Require(condition) if sight.knows(condition) => whole(),
            Effect::Fail { .. } => whole(),
            Effect::Let(local, value) => match self.sight.define(*local, value) {
                Standing::Ours | Standing::Known => whole(),
                Standing::Theirs | Standing::Unknown => self.leave_out(statement),
            },
            Effect::If(arms, otherwise) if arms.is_empty() => self.effects(otherwise),
            Effect::If(arms, otherwise) if sight.knows(&arms[0].0) => {
                let effect = Effect::If(arms[1..].to_vec(), otherwise.clone());
                let rest = self.block(&[Statement { effect, span }])?;
                Ok(vec![Effect::If(
                    vec![(arms[0].0.clone(), self.block(&arms[0].1)?)],
                    rest,
                )])
            }
            Effect::For(binders, body) => self.each(statement, binders, body),
            Effect::While(test, body) if sight.knows(test) => {
                Ok(vec![Effect::While(test.clone(), self.block(body)?)])
            }
            Effect::Repeat(count, body) if sight.knows(count) => {
                Ok(vec![Effect::Repeat(count.clone(), self.block(body)?)])
            }
            &Effect::Together { swapping, ref body } => Ok(vec![Effect::Together {
                swapping,
                body: self.block(body)?,
            }]),
            Effect::Perform(call) => {
                let action = &self.rules.actions[call.callee];
                let arguments = action.parameters.iter().zip(&call.arguments);
                let named = arguments.map(|(&local, value)| Statement {
                    effect: Effect::Let(local, value.clone()),
                    span,
                });
                self.effects(&named.chain(action.body.iter().cloned()).collect::<Block>())
            }
            _ => self.leave_out(statement),
        }
    }

    fn effects(&mut self, block: &[Statement]) -> Sliced<Vec<Effect>> {
        Ok(self
            .block(block)?
            .into_iter()
            .map(|statement| statement.effect)
            .collect())
    }

    /// Drops a statement, which is sound only if nothing within it changes what the slice follows.
    fn leave_out(&mut self, statement: &Statement) -> Sliced<Vec<Effect>> {
        for block in statement.effect.blocks() {
            let sliced = self.block(block)?;
            self.check_idle(&sliced)?;
        }
        self.is_whole &= is_harmless(self.rules, statement);
        Ok(Vec::new())
    }

    /// Drops a statement about another piece. Unless it is in a turn of this one, that piece's slice has it.
    fn leave_to_other(&mut self) -> Sliced<Vec<Effect>> {
        self.is_whole &= !self.is_in_turn;
        Ok(Vec::new())
    }

    fn motion(&mut self, statement: &Statement, piece: &Expr, value: &Expr) -> Sliced<Vec<Effect>> {
        match self.sight.standing(piece) {
            Standing::Ours if self.sight.knows(value) => Ok(vec![statement.effect.clone()]),
            Standing::Theirs => self.leave_to_other(),
            _ => Err(Entangled::Piece),
        }
    }

    fn write(&mut self, statement: &Statement, place: &Place, value: &Expr) -> Sliced<Vec<Effect>> {
        if !self.sight.follows(place.variable) {
            return self.leave_out(statement);
        }
        match place
            .indices
            .first()
            .map_or(Standing::Ours, |piece| self.sight.standing(piece))
        {
            Standing::Ours if self.sight.knows(value) => Ok(vec![statement.effect.clone()]),
            Standing::Theirs => self.leave_to_other(),
            _ => Err(Entangled::Variable(place.variable)),
        }
    }

    /// A loop, one binder at a time.
    fn each(
        &mut self,
        statement: &Statement,
        binders: &Binders,
        body: &Block,
    ) -> Sliced<Vec<Effect>> {
        let span = statement.span;
        let [(local, set), inner @ ..] = &binders.bound[..] else {
            return match &binders.filter {
                None => self.effects(body),
                Some(filter) => {
                    let effect = Effect::If(vec![(filter.clone(), body.clone())], Vec::new());
                    self.effects(&[Statement { effect, span }])
                }
            };
        };
        let inner = Binders {
            bound: inner.to_vec(),
            filter: binders.filter.clone(),
        };
        let turn = [Statement {
            effect: Effect::For(inner, body.clone()),
            span,
        }];
        let over = |set: &Set, filter, body| {
            Ok(vec![Effect::For(
                Binders {
                    bound: vec![(*local, set.clone())],
                    filter,
                },
                body,
            )])
        };
        let is_known = self.sight.knows_set(set);
        if matches!(set.op, SetOp::Pieces(_)) || is_known && set.holds_pieces() {
            let body = self.in_turns(*local, |slicer| slicer.block(&turn))?;
            over(set, Some(self.is_this_piece(*local, span)), body)
        } else if is_known {
            self.sight.bind(*local, Standing::Known);
            over(set, None, self.block(&turn)?)
        } else {
            for (local, _) in &binders.bound {
                self.sight.bind(*local, Standing::Unknown);
            }
            self.leave_out(statement)
        }
    }
}
