//! What the rules show of the values that their local names have in play.

use crate::diagnostic::Span;
use crate::model::rules::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Locals<'r> {
    /// What `let` and `=` give each local.
    assigned: FxHashMap<usize, Vec<&'r Expr>>,
    /// The kind of piece that a parameter or a binder runs through.
    kinds: FxHashMap<usize, usize>,
}

impl<'r> Locals<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        let (mut assigned, mut kinds) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for parameter in rules.moves.iter().flat_map(|rule| &rule.parameters) {
            if let Type::Piece(Some(kind)) = parameter.of {
                kinds.insert(parameter.local, kind);
            }
        }
        for node in Walk::of_play(rules) {
            let binders = match (
                node.op(),
                node.statement().map(|statement| &statement.effect),
            ) {
                (Some(Op::Fold(_, binders, _)), _) => &binders.bound[..],
                (_, Some(Effect::For(binders, _))) => &binders.bound,
                (_, Some(Effect::Let(local, value))) => {
                    assigned.entry(*local).or_default().push(value);
                    continue;
                }
                _ => continue,
            };
            kinds.extend(binders.iter().filter_map(|(local, set)| match set.op {
                SetOp::Pieces(kind) => Some((*local, kind?)),
                _ => None,
            }));
        }
        Self { assigned, kinds }
    }

    /// Whether `expr` is a local that is assigned to after its `let`.
    pub fn varies(&self, expr: &Expr) -> bool {
        matches!(expr.op, Op::Local(local) if self.assigned.get(&local).is_some_and(|values| values.len() > 1))
    }

    /// What `expr` stands for if it is a name that is given one value, or else `expr` itself.
    pub fn meaning<'e>(&'e self, expr: &'e Expr) -> &'e Expr {
        let step = |expr: &&'e Expr| match expr.op {
            Op::Local(local) if let [only] = self.assigned.get(&local)?[..] => Some(only),
            _ => None,
        };
        let chain = std::iter::successors(Some(expr), step).take(LONGEST_CHAIN);
        chain.last().unwrap_or(expr)
    }

    /// The kind of piece that `piece` gives, if it is always the same.
    pub fn kind_of(&self, piece: &Expr) -> Option<usize> {
        match &self.meaning(piece).op {
            Op::Single(kind) | Op::KindAt(Some(kind), _) | Op::Unary(Unary::OfKind(kind), _) => {
                Some(*kind)
            }
            Op::Local(local) => self.kinds.get(local).copied(),
            _ => None,
        }
    }
}

/// How many names are followed, each of which stands for the next.
const LONGEST_CHAIN: usize = 8;

/// Every block of statements that can change the state, at any depth.
pub fn blocks(rules: &Rules) -> Vec<&Block> {
    let mut blocks: Vec<&Block> = rules.consequences().chain(&rules.start).collect();
    blocks.extend(rules.moves.iter().map(|rule| &rule.body));
    blocks.extend(rules.actions.iter().map(|action| &action.body));
    let mut next = 0;
    while let Some(&block) = blocks.get(next) {
        blocks.extend(block.iter().flat_map(|statement| statement.effect.blocks()));
        next += 1;
    }
    blocks
}

/// The statements that run inside one that passes `is_outer`, perhaps by way of an action.
pub fn inside(rules: &Rules, is_outer: fn(&Effect) -> bool) -> FxHashSet<Span> {
    let mut spans = FxHashSet::default();
    for outer in Walk::of_play(rules).filter_map(Node::statement) {
        if is_outer(&outer.effect) && !spans.contains(&outer.span) {
            let inner = Walk::of_statement(rules, outer).filter_map(Node::statement);
            spans.extend(inner.skip(1).map(|statement| statement.span));
        }
    }
    spans
}

/// The statements whose steps and assignments a `together` holds back.
pub fn held(rules: &Rules) -> FxHashSet<Span> {
    inside(rules, |effect| matches!(effect, Effect::Together { .. }))
}
