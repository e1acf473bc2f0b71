//! Which values a slice can work out: those that depend only on its piece and its variables.

use crate::model::rules::{
    Binary, Call, Effect, Expr, Node, Op, Rules, Set, SetOp, Statement, Type, Unary, Walk,
};
use crate::reference::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a slice can tell of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It is the slice's piece.
    Ours,
    /// It is not that piece.
    Theirs,
    /// It is the same in the slice as in the real move.
    Known,
    Unknown,
}

pub(super) struct Sight<'a> {
    instance: &'a Instance,
    pub piece: usize,
    followed: &'a [usize],
    /// The variables that some move changes.
    changing: FxHashSet<usize>,
    /// The locals that some `let` gives a value, and those that more than one does.
    defined: FxHashSet<usize>,
    reassigned: FxHashSet<usize>,
    /// The locals that the statements so far have bound.
    locals: FxHashMap<usize, Standing>,
}

impl<'a> Sight<'a> {
    pub fn new(instance: &'a Instance, piece: usize, followed: &'a [usize]) -> Self {
        let rules = &*instance.rules;
        let clocks =
            (0..rules.variables.len()).filter(|&variable| rules.variables[variable].is_clock);
        let (mut changing, mut reassigned): (FxHashSet<_>, _) =
            (clocks.collect(), FxHashSet::default());
        let mut defined = FxHashSet::default();
        for statement in Walk::of_moves(rules).filter_map(Node::statement) {
            match &statement.effect {
                Effect::Assign(place, _) | Effect::Update(place, _) => {
                    _ = changing.insert(place.variable)
                }
                Effect::Fill(variable, _) => _ = changing.insert(*variable),
                Effect::Let(local, _) if !defined.insert(*local) => _ = reassigned.insert(*local),
                _ => {}
            }
        }
        Self {
            instance,
            piece,
            followed,
            changing,
            defined,
            reassigned,
            locals: FxHashMap::default(),
        }
    }

    pub fn follows(&self, variable: usize) -> bool {
        self.followed.contains(&variable)
    }

    pub fn bind(&mut self, local: usize, standing: Standing) {
        self.locals.insert(local, standing);
    }

    pub fn define(&mut self, local: usize, value: &Expr) -> Standing {
        let standing = match self.reassigned.contains(&local) {
            true => Standing::Unknown,
            false => self.standing(value),
        };
        self.bind(local, standing);
        standing
    }

    pub fn standing_of(&self, local: usize) -> Standing {
        self.locals
            .get(&local)
            .copied()
            .unwrap_or(Standing::Unknown)
    }

    pub fn standing(&self, value: &Expr) -> Standing {
        match &uncast(value).op {
            &Op::Local(local) => self.standing_of(local),
            &Op::Single(kind) if self.instance.kinds[kind].start == self.piece => Standing::Ours,
            Op::Single(_) => Standing::Theirs,
            _ if self.knows(value) => Standing::Known,
            _ => Standing::Unknown,
        }
    }

    pub fn knows(&self, value: &Expr) -> bool {
        self.knows_all(Walk::of_exprs(&self.instance.rules, [value]).collect())
    }

    pub fn knows_set(&self, set: &Set) -> bool {
        self.knows_all(Walk::of_set(&self.instance.rules, set).collect())
    }

    fn knows_all(&self, nodes: Vec<Node>) -> bool {
        let parameters = self.parameters_that_are_ours(&nodes);
        let is_ours = |piece: &Expr| self.is_ours(piece, &parameters);
        let inner: FxHashSet<usize> = nodes
            .iter()
            .flat_map(|node| node.binds(&self.instance.rules))
            .collect();
        nodes.into_iter().all(|node| match node {
            Node::Expr(expr) => match &expr.op {
                Op::Local(local) => match self.locals.get(local) {
                    Some(standing) => matches!(standing, Standing::Ours | Standing::Known),
                    None => inner.contains(local),
                },
                Op::Read(place) => {
                    // Sorting moves the fields of like pieces about.
                    !self.changing.contains(&place.variable)
                        && (place.indices.is_empty() || self.instance.groups.is_empty())
                        || self.follows(place.variable) && place.indices.iter().all(is_ours)
                }
                Op::Position(piece) | Op::PieceOn(piece, _) | Op::Choice(piece, _) => {
                    is_ours(piece)
                }
                Op::PieceAt(sides) => is_ours(&sides[0]),
                Op::KindAt(..) | Op::Unary(Unary::Free, _) | Op::Steps(_) => false,
                Op::Total(_) | Op::Optimum | Op::InState(..) => false,
                Op::Literal(_)
                | Op::Constant(_)
                | Op::Entry(_)
                | Op::Extent(_)
                | Op::LevelNumber
                | Op::Single(_) => true,
                Op::Not(_)
                | Op::And(_)
                | Op::Or(_)
                | Op::Equal(_)
                | Op::Unary(..)
                | Op::Binary(..) => true,
                Op::Cell(_)
                | Op::Offset(_)
                | Op::CellOn(..)
                | Op::Member(..)
                | Op::Size(_)
                | Op::Nth(..) => true,
                Op::Select(_) | Op::Fold(..) | Op::After(..) | Op::Call(_) => true,
            },
            Node::Set(set) => match &set.op {
                SetOp::Covered(piece) => is_ours(piece),
                SetOp::One(_)
                | SetOp::Join(_)
                | SetOp::Map(..)
                | SetOp::Range(..)
                | SetOp::Constant(_) => true,
                SetOp::Cells
                | SetOp::Tile(_)
                | SetOp::Directions
                | SetOp::Neighbours(_)
                | SetOp::Entry(_) => true,
                SetOp::After(..) | SetOp::Select(_) | SetOp::Call(_) => true,
                _ => false,
            },
            // Within an expression, statements change only its locals.
            Node::Statement(_) => true,
        })
    }

    fn is_ours(&self, piece: &Expr, parameters: &FxHashSet<usize>) -> bool {
        match uncast(piece).op {
            Op::Local(local) if parameters.contains(&local) => true,
            Op::Local(_) | Op::Single(_) => self.standing(piece) == Standing::Ours,
            _ => false,
        }
    }

    /// The parameters of definitions to which every call among some nodes gives the slice's piece.
    fn parameters_that_are_ours(&self, nodes: &[Node]) -> FxHashSet<usize> {
        let calls = nodes.iter().filter_map(|node| match node {
            Node::Expr(Expr {
                op: Op::Call(call), ..
            })
            | Node::Set(Set {
                op: SetOp::Call(call),
                ..
            }) => Some(call),
            _ => None,
        });
        let definitions = &self.instance.rules.definitions;
        let given: Vec<(&usize, &Expr)> = calls
            .flat_map(|call: &Call| {
                definitions[call.callee]
                    .parameters
                    .iter()
                    .zip(&call.arguments)
            })
            .collect();
        let mut ours: FxHashSet<usize> = given.iter().map(|(local, _)| **local).collect();
        ours.retain(|local| !self.defined.contains(local));
        while let Some((local, _)) = given
            .iter()
            .find(|(local, value)| ours.contains(local) && !self.is_ours(value, &ours))
        {
            ours.remove(local);
        }
        ours
    }
}

/// A piece, without the tests of its kind. Pieces that have bodies are never sliced.
fn uncast(piece: &Expr) -> &Expr {
    match &piece.op {
        Op::Unary(Unary::OfKind(_) | Unary::Owner, inner) => uncast(inner),
        _ => piece,
    }
}

/// Whether a statement is so plain that it cannot be in error.
pub(super) fn is_harmless(rules: &Rules, statement: &Statement) -> bool {
    Walk::of_statement(rules, statement).all(|node| match node {
        Node::Statement(statement) => match &statement.effect {
            Effect::Assign(place, _) => place.indices.is_empty() && is_flag(rules, place.variable),
            effect => matches!(
                effect,
                Effect::Require(_) | Effect::If(..) | Effect::Let(..)
            ),
        },
        Node::Expr(expr) => match &expr.op {
            Op::Read(place) => place.indices.is_empty(),
            Op::Literal(_)
            | Op::Local(_)
            | Op::Single(_)
            | Op::Not(_)
            | Op::And(_)
            | Op::Or(_)
            | Op::Equal(_) => true,
            Op::Position(_)
            | Op::PieceAt(_)
            | Op::KindAt(..)
            | Op::PieceOn(..)
            | Op::CellOn(..) => true,
            op => matches!(op, Op::Binary(Binary::Less | Binary::AtMost, _)),
        },
        Node::Set(_) => false,
    })
}

/// Whether a variable may hold either truth value.
fn is_flag(rules: &Rules, variable: usize) -> bool {
    let variable = &rules.variables[variable];
    let is = |end: &Expr, value| matches!(end.op, Op::Literal(literal) if literal == value);
    variable.of == Type::Bool
        && matches!(&variable.domain.op, SetOp::Range(first, last) if is(first, 0) && is(last, 1))
}
