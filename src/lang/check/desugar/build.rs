//! Short ways to write typed rules, for the constructs that the checker spells out in plainer ones.

use crate::diagnostic::Span;
use crate::lang::check::Checker;
use crate::model::rules::*;

/// Makes nodes that all have one span: that of the construct which they stand for.
#[derive(Clone, Copy)]
pub struct Build(pub Span);

impl Build {
    pub fn literal(self, value: Value) -> Expr {
        Expr::constant(value, self.0)
    }

    pub fn local(self, local: usize) -> Expr {
        Op::Local(local).at(self.0)
    }

    pub fn not(self, condition: Expr) -> Expr {
        Op::Not(Box::new(condition)).at(self.0)
    }

    pub fn and(self, a: Expr, b: Expr) -> Expr {
        Op::And(Box::new([a, b])).at(self.0)
    }

    pub fn or(self, a: Expr, b: Expr) -> Expr {
        Op::Or(Box::new([a, b])).at(self.0)
    }

    /// Whether a cell or a piece is not `none`.
    pub fn is_some(self, value: Expr) -> Expr {
        self.not(self.equal(value, self.literal(NONE)))
    }

    /// Whether a piece is on the grid.
    pub fn is_present(self, piece: Expr) -> Expr {
        self.is_some(self.position(piece))
    }

    pub fn equal(self, a: Expr, b: Expr) -> Expr {
        Op::Equal(Box::new([a, b])).at(self.0)
    }

    pub fn binary(self, function: Binary, a: Expr, b: Expr) -> Expr {
        Op::Binary(function, Box::new([a, b])).at(self.0)
    }

    pub fn plus(self, number: Expr, amount: Value) -> Expr {
        self.binary(Binary::Add, number, self.literal(amount))
    }

    pub fn position(self, piece: Expr) -> Expr {
        Op::Position(Box::new(piece)).at(self.0)
    }

    pub fn member(self, value: Expr, set: Set) -> Expr {
        Op::Member(Box::new(value), Box::new(set)).at(self.0)
    }

    pub fn size(self, set: Set) -> Expr {
        Op::Size(Box::new(set)).at(self.0)
    }

    pub fn nth(self, set: Set, index: Expr) -> Expr {
        Op::Nth(Box::new(set), Box::new(index)).at(self.0)
    }

    pub fn fold(self, fold: Fold, binders: Binders, body: Expr) -> Expr {
        Op::Fold(fold, Box::new(binders), Box::new(body)).at(self.0)
    }

    pub fn after(self, block: Block, value: Expr) -> Expr {
        Op::After(block, Box::new(value)).at(self.0)
    }

    /// The value beside the first condition that holds.
    pub fn cases(self, arms: Vec<(Expr, Expr)>, otherwise: Expr) -> Expr {
        let select = Select {
            subject: self.literal(1),
            subject_type: Type::Bool,
            arms,
            otherwise: Some(otherwise),
        };
        Op::Select(Box::new(select)).at(self.0)
    }

    pub fn set(self, op: SetOp) -> Set {
        Set { op, span: self.0 }
    }

    pub fn one(self, member: Expr) -> Set {
        self.set(SetOp::One(member))
    }

    pub fn covered(self, piece: Expr) -> Set {
        self.set(SetOp::Covered(piece))
    }

    pub fn list(self, list: usize) -> Set {
        self.set(SetOp::Local(list))
    }

    /// The numbers from 0 that are less than `count`.
    pub fn below(self, count: Expr) -> Set {
        let last = self.binary(Binary::Subtract, count, self.literal(1));
        self.set(SetOp::Range(self.literal(0), last))
    }

    pub fn map(self, binders: Binders, member: Expr) -> Set {
        self.set(SetOp::Map(Box::new(binders), member))
    }

    pub fn statement(self, effect: Effect) -> Statement {
        Statement {
            effect,
            span: self.0,
        }
    }

    pub fn block(self, effects: impl IntoIterator<Item = Effect>) -> Block {
        let statement = |effect| self.statement(effect);
        effects.into_iter().map(statement).collect()
    }

    pub fn when(self, condition: Expr, body: Block) -> Effect {
        Effect::If(vec![(condition, body)], Vec::new())
    }

    /// Several effects as one.
    pub fn sequence(self, effects: impl IntoIterator<Item = Effect>) -> Effect {
        Effect::If(Vec::new(), self.block(effects))
    }
}

/// One local that runs through the members of a set which pass a filter.
pub fn each(local: usize, set: Set, filter: Option<Expr>) -> Binders {
    Binders {
        bound: vec![(local, set)],
        filter,
    }
}

impl Checker<'_> {
    /// What `using` makes of a value that it may repeat, though the value is worked out only once.
    pub fn once(&mut self, value: Expr, using: impl FnOnce(&mut Self, Expr) -> Expr) -> Expr {
        if matches!(value.op, Op::Local(_) | Op::Literal(_) | Op::Single(_)) {
            return using(self, value);
        }
        let (build, local) = (Build(value.span), self.temporary());
        let result = using(self, build.local(local));
        build.after(build.block([Effect::Let(local, value)]), result)
    }
}
