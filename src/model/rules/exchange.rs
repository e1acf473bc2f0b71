//! Shows that the members of an index set can be exchanged without the rules noticing.
//!
//! That is so if the rules treat a member as **opaque**: they get one only by going through the whole
//! set, and then only index with it, store it, or ask whether it equals another (Ip and Dill, "Better
//! Verification Through Symmetry", 1996). The start need not be symmetric.

use super::{
    Binders, Block, Call, Effect, Expr, Fold, NONE, Node, Op, Place, Rules, Set, SetOp, Term, Walk,
};
use crate::diagnostic::Span;
use rustc_hash::FxHashSet;

/// How the state depends on the names of the members of a set.
pub(crate) struct Exchange {
    /// Each variable that the set indexes, with which of its indices.
    pub axes: Vec<(usize, usize)>,
    /// The variables whose values are members.
    pub holders: Vec<usize>,
    /// Whether the moves, or the goal, have an `any` or an `all` over members. Where that stops
    /// depends on their order, and so may whether it meets an error.
    pub stops_early_in_moves: bool,
    pub stops_early_in_goal: bool,
}

/// The first rule that can tell one member from another, and how.
pub(crate) struct Telltale {
    pub span: Span,
    pub why: &'static str,
}

type Shown<T = ()> = Result<T, Telltale>;

const COMPUTES: &str = "this uses a member for more than indexing and `==`";
const PICKS: &str = "this picks out a particular member";
const ORDERS: &str = "this depends on the order of the members";

fn require(holds: bool, span: Span, why: &'static str) -> Shown {
    holds.then_some(()).ok_or(Telltale { span, why })
}

impl Exchange {
    pub fn of(rules: &Rules, members: &Set) -> Shown<Self> {
        let (mut axes, mut holders) = (Vec::new(), Vec::new());
        for (id, variable) in rules.variables.iter().enumerate() {
            let indices = variable.axes.iter().enumerate();
            let before = axes.len();
            axes.extend(
                indices
                    .filter(|(_, (_, set, _))| set.is_same_as(members))
                    .map(|(axis, _)| (id, axis)),
            );
            holders.extend((variable.domain.is_same_as(members) && !variable.is_set).then_some(id));
            let uses = axes.len() - before + usize::from(holders.last() == Some(&id));
            require(
                uses <= 1 && !(uses == 1 && variable.is_clock),
                variable.span,
                "this is declared with the set twice",
            )?;
        }
        let mut prover = Prover {
            rules,
            members,
            axes: &axes,
            holders: &holders,
            opaque: FxHashSet::default(),
            stops_early: false,
        };
        prover.moves()?;
        let stops_early_in_moves = std::mem::take(&mut prover.stops_early);
        let maximized = rules.maximize.iter().map(|(value, _)| value);
        rules
            .goal
            .iter()
            .chain(maximized)
            .try_for_each(|part| prover.plain(part))?;
        Ok(Self {
            stops_early_in_moves,
            stops_early_in_goal: prover.stops_early,
            axes,
            holders,
        })
    }
}

struct Prover<'a> {
    rules: &'a Rules,
    members: &'a Set,
    axes: &'a [(usize, usize)],
    holders: &'a [usize],
    /// The locals that hold members.
    opaque: FxHashSet<usize>,
    stops_early: bool,
}

impl Prover<'_> {
    fn moves(&mut self) -> Shown {
        let rules = self.rules;
        for rule in &rules.moves {
            for parameter in &rule.parameters {
                let is_opaque = self.set(&parameter.domain)?;
                self.bind(parameter.local, is_opaque);
            }
            if let Some((choosers, parameter)) = &rule.choices {
                require(
                    !self.set(choosers)? && !self.set(&parameter.domain)?,
                    rule.span,
                    ORDERS,
                )?;
            }
            let cost = rule.cost.iter().map(|cost| &cost.amount);
            rule.guard
                .iter()
                .chain(cost)
                .try_for_each(|part| self.plain(part))?;
            self.block(&rule.body)?;
        }
        let mut blocks = rules.consequences();
        blocks.try_for_each(|block| self.block(block))?;
        rules.never.iter().try_for_each(|part| self.plain(part))
    }

    fn bind(&mut self, local: usize, is_opaque: bool) {
        match is_opaque {
            true => self.opaque.insert(local),
            false => self.opaque.remove(&local),
        };
    }

    fn block(&mut self, block: &Block) -> Shown {
        for statement in block {
            let span = statement.span;
            match &statement.effect {
                Effect::Assign(place, value) | Effect::Update(place, value) => {
                    let holds_members = self.place(place)?;
                    require(
                        self.expr(value)? == holds_members || is_none(value),
                        value.span,
                        PICKS,
                    )?;
                }
                Effect::Let(local, value) => {
                    let is_opaque = self.expr(value)?;
                    require(
                        !is_opaque || self.rules.assignments_to(*local) == 1,
                        span,
                        COMPUTES,
                    )?;
                    self.bind(*local, is_opaque);
                }
                Effect::Fill(variable, set) => {
                    let is_empty = matches!(&set.op, SetOp::Join(parts) if parts.is_empty());
                    require(
                        self.set(set)? == self.is_indexed(*variable) || is_empty,
                        span,
                        PICKS,
                    )?;
                }
                Effect::LetList(_, set) => require(!self.set(set)?, span, ORDERS)?,
                Effect::For(binders, body) => {
                    let is_opaque = self.binders(binders)?;
                    require(
                        !is_opaque || self.turns_commute(binders, body),
                        span,
                        ORDERS,
                    )?;
                }
                Effect::If(arms, _) => arms
                    .iter()
                    .try_for_each(|(condition, _)| self.plain(condition))?,
                Effect::While(value, _)
                | Effect::Repeat(value, _)
                | Effect::Remove(value)
                | Effect::Require(value) => self.plain(value)?,
                Effect::Charge(charge) => self.plain(&charge.amount)?,
                Effect::Step(piece, to) | Effect::Place(piece, to) => [piece, to]
                    .into_iter()
                    .try_for_each(|part| self.plain(part))?,
                Effect::Perform(call) => {
                    let action = &self.rules.actions[call.callee];
                    self.pass(call, &action.parameters)?;
                    self.block(&action.body)?;
                }
                Effect::Settle(_)
                | Effect::Try(..)
                | Effect::Together { .. }
                | Effect::Print(_)
                | Effect::Fail { .. } => {}
            }
            if !matches!(statement.effect, Effect::Let(..)) {
                statement
                    .effect
                    .blocks()
                    .into_iter()
                    .try_for_each(|inner| self.block(inner))?;
            }
        }
        Ok(())
    }

    /// Whether each turn of a loop changes, and looks at, only its own elements of what the loop changes.
    fn turns_commute(&self, binders: &Binders, body: &Block) -> bool {
        let ([(local, _)], mut written) = (&binders.bound[..], Vec::new()) else {
            return false;
        };
        let is_its_own = |place: &Place| {
            let axis = self
                .axes
                .iter()
                .find(|(variable, _)| *variable == place.variable);
            axis.is_some_and(
                |&(_, axis)| matches!(place.indices[axis].op, Op::Local(index) if index == *local),
            )
        };
        for statement in Walk::of_block(self.rules, body).filter_map(Node::statement) {
            match &statement.effect {
                Effect::Assign(place, _) | Effect::Update(place, _) if is_its_own(place) => {
                    written.push(place.variable)
                }
                Effect::If(..) | Effect::Charge(_) => {}
                _ => return false,
            }
        }
        Walk::of_block(self.rules, body)
            .chain(Walk::of_exprs(self.rules, &binders.filter))
            .all(|node| match node {
                Node::Expr(Expr {
                    op: Op::Read(place),
                    ..
                }) => !written.contains(&place.variable) || is_its_own(place),
                Node::Set(Set {
                    op: SetOp::Variable(variable),
                    ..
                }) => !written.contains(variable),
                _ => true,
            })
    }

    fn is_indexed(&self, variable: usize) -> bool {
        self.axes.iter().any(|&(indexed, _)| indexed == variable)
    }

    /// Whether a place holds a member.
    fn place(&mut self, place: &Place) -> Shown<bool> {
        for (axis, index) in place.indices.iter().enumerate() {
            let is_member = self.axes.contains(&(place.variable, axis));
            require(
                self.expr(index)? == is_member,
                index.span,
                if is_member { PICKS } else { COMPUTES },
            )?;
        }
        Ok(self.holders.contains(&place.variable))
    }

    /// Whether any of the locals goes through members.
    fn binders(&mut self, binders: &Binders) -> Shown<bool> {
        let mut has_members = false;
        for (local, set) in &binders.bound {
            let is_opaque = self.set(set)?;
            self.bind(*local, is_opaque);
            has_members |= is_opaque;
        }
        binders
            .filter
            .iter()
            .try_for_each(|filter| self.plain(filter))?;
        Ok(has_members)
    }

    fn pass(&mut self, call: &Call, parameters: &[usize]) -> Shown {
        let sorts: Vec<bool> = call
            .arguments
            .iter()
            .map(|argument| self.expr(argument))
            .collect::<Shown<_>>()?;
        for (&parameter, is_opaque) in parameters.iter().zip(sorts) {
            require(
                !is_opaque || self.rules.assignments_to(parameter) == 0,
                call.arguments[0].span,
                COMPUTES,
            )?;
            self.bind(parameter, is_opaque);
        }
        Ok(())
    }

    fn plain(&mut self, expr: &Expr) -> Shown {
        require(!self.expr(expr)?, expr.span, COMPUTES)
    }

    /// Whether a value is a member.
    fn expr(&mut self, expr: &Expr) -> Shown<bool> {
        let span = expr.span;
        match &expr.op {
            Op::Local(local) => return Ok(self.opaque.contains(local)),
            Op::Read(place) => return self.place(place),
            Op::Equal(sides) => {
                let are_alike = self.expr(&sides[0])? == self.expr(&sides[1])?;
                require(are_alike || sides.iter().any(is_none), span, PICKS)?;
            }
            Op::Not(operand)
            | Op::Unary(_, operand)
            | Op::Position(operand)
            | Op::KindAt(_, operand)
            | Op::PieceOn(operand, _)
            | Op::CellOn(operand, _) => self.plain(operand)?,
            Op::And(sides) | Op::Or(sides) | Op::Binary(_, sides) | Op::PieceAt(sides) => {
                sides.iter().try_for_each(|side| self.plain(side))?
            }
            Op::Cell(parts) | Op::Offset(parts) => {
                parts.iter().try_for_each(|part| self.plain(part))?
            }
            Op::Entry(lookup) => lookup
                .indices
                .iter()
                .try_for_each(|index| self.plain(index))?,
            Op::Member(member, set) => require(self.expr(member)? == self.set(set)?, span, PICKS)?,
            Op::Size(set) => _ = self.set(set)?,
            Op::Nth(set, index) => {
                require(!self.set(set)?, span, ORDERS)?;
                self.plain(index)?;
            }
            Op::Select(select) => {
                self.plain(&select.subject)?;
                select
                    .arms
                    .iter()
                    .try_for_each(|(pattern, _)| self.plain(pattern))?;
                let results = select
                    .arms
                    .iter()
                    .map(|(_, result)| result)
                    .chain(&select.otherwise);
                let sorts: Vec<bool> = results
                    .filter(|result| !is_none(result))
                    .map(|result| self.expr(result))
                    .collect::<Shown<_>>()?;
                require(sorts.iter().all(|&sort| sort == sorts[0]), span, PICKS)?;
                return Ok(sorts.contains(&true));
            }
            Op::Fold(fold, binders, body) => {
                let has_members = self.binders(binders)?;
                let has_statements =
                    Walk::of_exprs(self.rules, [&**body]).any(|node| node.statement().is_some());
                require(
                    !has_members
                        || *fold != Fold::First
                            && !(has_statements && matches!(body.op, Op::After(..))),
                    span,
                    ORDERS,
                )?;
                self.stops_early |= has_members && matches!(fold, Fold::All | Fold::Any);
                self.plain(body)?;
            }
            Op::After(block, value) => {
                self.block(block)?;
                return self.expr(value);
            }
            Op::Call(call)
                if let Term::Value(body, _) = &self.rules.definitions[call.callee].body =>
            {
                self.pass(call, &self.rules.definitions[call.callee].parameters)?;
                return self.expr(body);
            }
            _ => require(
                self.is_apart(Walk::of_exprs(self.rules, [expr])),
                span,
                COMPUTES,
            )?,
        }
        Ok(false)
    }

    /// Whether a set's values are members. Their order must then play no part.
    fn set(&mut self, set: &Set) -> Shown<bool> {
        match &set.op {
            _ if set.is_same_as(self.members) => Ok(true),
            SetOp::Variable(variable) => Ok(self.is_indexed(*variable)),
            SetOp::One(member) => self.expr(member),
            SetOp::Range(low, high) => self
                .plain(low)
                .and_then(|()| self.plain(high))
                .map(|()| false),
            SetOp::Map(binders, member) => {
                let (has_members, is_opaque) = (self.binders(binders)?, self.expr(member)?);
                require(is_opaque || !has_members, set.span, ORDERS)?;
                Ok(is_opaque)
            }
            SetOp::Join(parts) => {
                let sorts: Vec<bool> = parts
                    .iter()
                    .map(|part| self.set(part))
                    .collect::<Shown<_>>()?;
                require(sorts.iter().all(|&sort| sort == sorts[0]), set.span, PICKS)?;
                Ok(sorts.contains(&true))
            }
            SetOp::Call(call)
                if let Term::Set(body, _) = &self.rules.definitions[call.callee].body =>
            {
                self.pass(call, &self.rules.definitions[call.callee].parameters)?;
                self.set(body)
            }
            _ => require(
                self.is_apart(Walk::of_set(self.rules, set)),
                set.span,
                COMPUTES,
            )
            .map(|()| false),
        }
    }

    /// Whether some code has nothing to do with members.
    fn is_apart(&self, mut code: Walk) -> bool {
        let is_touched =
            |variable: &usize| self.is_indexed(*variable) || self.holders.contains(variable);
        !code.any(|node| match node {
            Node::Expr(Expr {
                op: Op::Local(local),
                ..
            }) => self.opaque.contains(local),
            Node::Expr(Expr {
                op: Op::Read(place),
                ..
            }) => is_touched(&place.variable),
            Node::Set(set) => matches!(&set.op, SetOp::Variable(variable) if is_touched(variable)),
            _ => false,
        })
    }
}

fn is_none(expr: &Expr) -> bool {
    matches!(expr.op, Op::Literal(NONE))
}
