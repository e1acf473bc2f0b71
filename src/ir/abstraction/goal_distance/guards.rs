//! The conditions under which each statement that changes something is run.

use crate::model::rules::{
    Binders, Block, Effect, Expr, Node, Op, Rules, SetOp, Type, Unary, Walk,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// Something that statements change, and that conditions read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Variable(usize),
    /// Which pieces of a kind are on the grid.
    Presence(usize),
}

/// The conditions round one statement, each with the truth value that it needs. Those that name the
/// parameters of a move, or other locals, are left out.
pub(super) type Site<'r> = Vec<(&'r Expr, bool)>;

pub(super) struct Guards<'r> {
    rules: &'r Rules,
    sites: BTreeMap<Subject, Vec<Site<'r>>>,
    /// The kind of piece in each local, where that is known.
    kinds: FxHashMap<usize, usize>,
}

impl<'r> Guards<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        let mut guards = Self {
            rules,
            sites: BTreeMap::new(),
            kinds: FxHashMap::default(),
        };
        for rule in &rules.moves {
            for parameter in &rule.parameters {
                if let Type::Piece(Some(kind)) = parameter.of {
                    guards.kinds.insert(parameter.local, kind);
                }
            }
            guards.visit(
                &rule.body,
                &guards.with(&Site::new(), rule.guard.as_ref(), true),
            );
        }
        for block in rules.consequences() {
            guards.visit(block, &Site::new());
        }
        guards
    }

    /// For each thing that a condition reads: the sites of the statements that change it. One with
    /// no guards says nothing, and is often there only to undo another.
    pub fn in_the_way_of(&self, condition: &Expr) -> Vec<Vec<Site<'r>>> {
        let subject = |node| match node {
            Node::Expr(Expr {
                op: Op::Read(place),
                ..
            }) => Some(Subject::Variable(place.variable)),
            Node::Set(set) => match set.op {
                SetOp::Variable(variable) => Some(Subject::Variable(variable)),
                SetOp::Pieces(Some(kind)) => Some(Subject::Presence(kind)),
                _ => None,
            },
            _ => None,
        };
        let read: BTreeSet<Subject> = Walk::of_exprs(self.rules, [condition])
            .filter_map(subject)
            .collect();
        let sites = read.iter().filter_map(|subject| self.sites.get(subject));
        sites.cloned().collect()
    }

    fn visit(&mut self, block: &'r Block, outer: &Site<'r>) {
        let required = block
            .iter()
            .filter_map(|statement| match &statement.effect {
                Effect::Require(condition) => Some(condition),
                _ => None,
            });
        let site = required.fold(outer.clone(), |site, condition| {
            self.with(&site, Some(condition), true)
        });
        for statement in block {
            let mut changes = |subject| self.sites.entry(subject).or_default().push(site.clone());
            match &statement.effect {
                Effect::Assign(place, _) | Effect::Update(place, _) => {
                    changes(Subject::Variable(place.variable))
                }
                Effect::Fill(variable, _) => changes(Subject::Variable(*variable)),
                Effect::Remove(piece) => {
                    if let Some(kind) = self.kind_of(piece) {
                        self.sites
                            .entry(Subject::Presence(kind))
                            .or_default()
                            .push(site.clone());
                    }
                }
                Effect::If(arms, otherwise) => {
                    let mut passed = site.clone();
                    for (condition, body) in arms {
                        self.visit(body, &self.with(&passed, Some(condition), true));
                        passed = self.with(&passed, Some(condition), false);
                    }
                    self.visit(otherwise, &passed);
                }
                Effect::For(binders, body) => {
                    self.note_kinds(binders);
                    self.visit(body, &self.with(&site, binders.filter.as_ref(), true));
                }
                Effect::Let(local, value) if let Some(kind) = self.kind_of(value) => {
                    _ = self.kinds.insert(*local, kind)
                }
                Effect::Perform(call) => self.visit(&self.rules.actions[call.callee].body, &site),
                effect => effect
                    .blocks()
                    .into_iter()
                    .for_each(|body| self.visit(body, &site)),
            }
        }
    }

    /// A site with the parts of one more condition.
    fn with(&self, site: &Site<'r>, condition: Option<&'r Expr>, wanted: bool) -> Site<'r> {
        let Some(condition) = condition else {
            return site.clone();
        };
        match (&condition.op, wanted) {
            (Op::Not(operand), _) => self.with(site, Some(operand), !wanted),
            (Op::And(sides), true) | (Op::Or(sides), false) => {
                sides.iter().fold(site.clone(), |site, side| {
                    self.with(&site, Some(side), wanted)
                })
            }
            _ if self.is_closed(condition) => [&site[..], &[(condition, wanted)]].concat(),
            _ => site.clone(),
        }
    }

    /// Whether an expression names no local but those that it binds itself.
    fn is_closed(&self, expr: &Expr) -> bool {
        let (mut bound, mut used) = (FxHashSet::<usize>::default(), Vec::new());
        for node in Walk::of_exprs(self.rules, [expr]) {
            bound.extend(node.binds(self.rules));
            match node {
                Node::Expr(Expr {
                    op: Op::Local(local),
                    ..
                }) => used.push(*local),
                Node::Expr(Expr {
                    op: Op::Choice(..), ..
                }) => return false,
                Node::Set(set) if matches!(set.op, SetOp::Local(_)) => return false,
                _ => {}
            }
        }
        used.iter().all(|local| bound.contains(local))
    }

    fn note_kinds(&mut self, binders: &Binders) {
        for (local, set) in &binders.bound {
            if let SetOp::Pieces(Some(kind)) = set.op {
                self.kinds.insert(*local, kind);
            }
        }
    }

    fn kind_of(&self, piece: &Expr) -> Option<usize> {
        match &piece.op {
            Op::Single(kind) | Op::KindAt(Some(kind), _) | Op::Unary(Unary::OfKind(kind), _) => {
                Some(*kind)
            }
            Op::Unary(Unary::Owner | Unary::Found, inner) => self.kind_of(inner),
            Op::Local(local) => self.kinds.get(local).copied(),
            _ => None,
        }
    }
}
