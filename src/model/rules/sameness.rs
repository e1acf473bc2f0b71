//! Whether two expressions are written alike, wherever they stand. Where that is hard to tell, they are not.

use super::{Expr, Op, Place, Set, SetOp};

impl Expr {
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (&self.op, &other.op) {
            (Op::Literal(a), Op::Literal(b)) => a == b,
            (Op::Constant(a), Op::Constant(b))
            | (Op::Local(a), Op::Local(b))
            | (Op::Extent(a), Op::Extent(b))
            | (Op::Single(a), Op::Single(b)) => a == b,
            (Op::Read(a), Op::Read(b)) => a.is_same_as(b),
            (Op::Entry(a), Op::Entry(b)) => a.table == b.table && are_same(&a.indices, &b.indices),
            (Op::Call(a), Op::Call(b)) => {
                a.callee == b.callee && are_same(&a.arguments, &b.arguments)
            }
            (Op::Position(a), Op::Position(b)) => a.is_same_as(b),
            (Op::Unary(f, a), Op::Unary(g, b)) => f == g && a.is_same_as(b),
            (Op::Binary(f, a), Op::Binary(g, b)) => f == g && are_same(&**a, &**b),
            (Op::Size(a), Op::Size(b)) => a.is_same_as(b),
            (Op::Nth(a, i), Op::Nth(b, j)) => a.is_same_as(b) && i.is_same_as(j),
            _ => false,
        }
    }
}

impl Place {
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.variable == other.variable && are_same(&self.indices, &other.indices)
    }
}

impl Set {
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (&self.op, &other.op) {
            (SetOp::Constant(a), SetOp::Constant(b)) | (SetOp::Tile(a), SetOp::Tile(b)) => a == b,
            (SetOp::One(a), SetOp::One(b)) => a.is_same_as(b),
            (SetOp::Range(a, b), SetOp::Range(c, d)) => a.is_same_as(c) && b.is_same_as(d),
            (SetOp::Join(a), SetOp::Join(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same_as(b))
            }
            (SetOp::Call(a), SetOp::Call(b)) => {
                a.callee == b.callee && are_same(&a.arguments, &b.arguments)
            }
            _ => false,
        }
    }
}

fn are_same(a: &[Expr], b: &[Expr]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same_as(b))
}
