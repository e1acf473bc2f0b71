//! Visits every part of some typed rules, for whatever looks for one kind of part.

use super::*;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub(crate) enum Node<'r> {
    Expr(&'r Expr),
    Set(&'r Set),
    Statement(&'r Statement),
}

impl<'r> Node<'r> {
    /// The definition that it calls, if it is a call of one.
    pub fn definition(self) -> Option<usize> {
        match self {
            Self::Expr(Expr {
                op: Op::Call(call), ..
            })
            | Self::Set(Set {
                op: SetOp::Call(call),
                ..
            }) => Some(call.callee),
            _ => None,
        }
    }

    /// The locals that it gives a value: by `let`, as binders, or as the parameters of a definition.
    pub fn binds(self, rules: &Rules) -> Vec<usize> {
        let binders = match self {
            _ if let Some(callee) = self.definition() => {
                return rules.definitions[callee].parameters.clone();
            }
            Self::Statement(Statement {
                effect: Effect::Let(local, _),
                ..
            }) => return vec![*local],
            Self::Statement(Statement {
                effect: Effect::For(binders, _),
                ..
            }) => binders,
            Self::Expr(Expr {
                op: Op::Fold(_, binders, _),
                ..
            })
            | Self::Set(Set {
                op: SetOp::Map(binders, _),
                ..
            }) => &**binders,
            _ => return Vec::new(),
        };
        binders.bound.iter().map(|(local, _)| *local).collect()
    }

    pub fn op(self) -> Option<&'r Op> {
        match self {
            Self::Expr(expr) => Some(&expr.op),
            _ => None,
        }
    }

    pub fn statement(self) -> Option<&'r Statement> {
        match self {
            Self::Statement(statement) => Some(statement),
            _ => None,
        }
    }
}

/// An iterator over some parts and all that is in them. It goes into each `def` and `action` that
/// they call, once. It does not go into text.
pub(crate) struct Walk<'r> {
    rules: &'r Rules,
    ahead: Vec<Node<'r>>,
    definitions: FxHashSet<usize>,
    actions: FxHashSet<usize>,
}

impl<'r> Walk<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self {
            rules,
            ahead: Vec::new(),
            definitions: FxHashSet::default(),
            actions: FxHashSet::default(),
        }
    }

    pub fn of_block(rules: &'r Rules, block: &'r Block) -> Self {
        let mut walk = Self::new(rules);
        walk.block(block);
        walk
    }

    pub fn of_exprs(rules: &'r Rules, exprs: impl IntoIterator<Item = &'r Expr>) -> Self {
        let mut walk = Self::new(rules);
        walk.exprs(exprs);
        walk
    }

    pub fn of_set(rules: &'r Rules, set: &'r Set) -> Self {
        let mut walk = Self::new(rules);
        walk.sets([set]);
        walk
    }

    pub fn of_statement(rules: &'r Rules, statement: &'r Statement) -> Self {
        let mut walk = Self::new(rules);
        walk.ahead.push(Node::Statement(statement));
        walk
    }

    /// All that runs in a move: its guard, cost and body, the hooks, `after move` and `never`.
    pub fn of_moves(rules: &'r Rules) -> Self {
        let mut walk = Self::of_exprs(rules, &rules.never);
        for rule in &rules.moves {
            walk.exprs(&rule.guard);
            walk.exprs(rule.cost.iter().map(|cost| &cost.amount));
            walk.block(&rule.body);
        }
        for block in rules.consequences() {
            walk.block(block);
        }
        walk
    }

    /// All that runs during play, or decides it.
    pub fn of_play(rules: &'r Rules) -> Self {
        let mut walk = Self::of_moves(rules);
        walk.exprs(&rules.goal);
        rules.start.iter().for_each(|block| walk.block(block));
        walk
    }

    pub fn term(&mut self, term: &'r Term) {
        match term {
            Term::Value(value, _) => self.exprs([value]),
            Term::Set(set, _) => self.sets([set]),
            Term::Text(_) => {}
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'r Expr>) {
        self.ahead.extend(exprs.into_iter().map(Node::Expr));
    }

    fn sets(&mut self, sets: impl IntoIterator<Item = &'r Set>) {
        self.ahead.extend(sets.into_iter().map(Node::Set));
    }

    fn block(&mut self, block: &'r Block) {
        self.ahead.extend(block.iter().rev().map(Node::Statement));
    }

    fn binders(&mut self, binders: &'r Binders) {
        self.sets(binders.bound.iter().map(|(_, set)| set));
        self.exprs(&binders.filter);
    }

    fn search(&mut self, search: &'r Search) {
        self.sets([&search.starts, &search.next]);
        self.exprs(&search.filter);
    }

    fn call(&mut self, call: &'r Call) {
        self.exprs(&call.arguments);
        if self.definitions.insert(call.callee) {
            self.term(&self.rules.definitions[call.callee].body);
        }
    }

    /// Takes in a choice's subject and patterns, and gives its results.
    fn select<T>(&mut self, select: &'r Select<T>) -> Vec<&'r T> {
        self.exprs([&select.subject]);
        self.exprs(select.arms.iter().map(|(pattern, _)| pattern));
        select
            .arms
            .iter()
            .map(|(_, result)| result)
            .chain(&select.otherwise)
            .collect()
    }

    fn open_expr(&mut self, op: &'r Op) {
        match op {
            Op::Choice(inner, _)
            | Op::InState(_, inner)
            | Op::Position(inner)
            | Op::Not(inner)
            | Op::Unary(_, inner)
            | Op::KindAt(_, inner)
            | Op::PieceOn(inner, _)
            | Op::CellOn(inner, _) => self.exprs([&**inner]),
            Op::And(sides)
            | Op::Or(sides)
            | Op::Equal(sides)
            | Op::Binary(_, sides)
            | Op::PieceAt(sides) => self.exprs(&**sides),
            Op::Cell(parts)
            | Op::Offset(parts)
            | Op::Read(Place { indices: parts, .. })
            | Op::Entry(Lookup { indices: parts, .. }) => self.exprs(parts),
            Op::Member(value, set) | Op::Nth(set, value) => {
                self.exprs([&**value]);
                self.sets([&**set]);
            }
            Op::Size(set) => self.sets([&**set]),
            Op::Select(select) => {
                let results = self.select(select);
                self.exprs(results);
            }
            Op::Fold(_, binders, body) => {
                self.binders(binders);
                self.exprs([&**body]);
            }
            Op::Call(call) => self.call(call),
            Op::Steps(steps) => {
                self.search(&steps.search);
                self.sets([&steps.targets]);
                self.exprs(&steps.otherwise);
            }
            Op::After(block, value) => {
                self.block(block);
                self.exprs([&**value]);
            }
            _ => {}
        }
    }

    fn open_set(&mut self, op: &'r SetOp) {
        match op {
            SetOp::One(value)
            | SetOp::Neighbours(value)
            | SetOp::Covered(value)
            | SetOp::Parts(value)
            | SetOp::Route(value)
            | SetOp::Trail(value)
            | SetOp::States(Some(value)) => self.exprs([value]),
            SetOp::Join(parts) => self.sets(parts),
            SetOp::Map(binders, value) => {
                self.binders(binders);
                self.exprs([value]);
            }
            SetOp::Range(low, high) => self.exprs([low, high]),
            SetOp::Select(select) => {
                let results = self.select(select);
                self.sets(results);
            }
            SetOp::Call(call) => self.call(call),
            SetOp::Entry(lookup) => self.exprs(&lookup.indices),
            SetOp::Reach(search) => self.search(search),
            SetOp::After(block, set) => {
                self.block(block);
                self.sets([&**set]);
            }
            _ => {}
        }
    }

    fn open_statement(&mut self, effect: &'r Effect) {
        match effect {
            Effect::Assign(place, value) | Effect::Update(place, value) => {
                self.exprs(place.indices.iter().chain([value]))
            }
            Effect::Fill(_, set) | Effect::LetList(_, set) => self.sets([set]),
            Effect::Charge(Charge { amount: value, .. })
            | Effect::Let(_, value)
            | Effect::Remove(value)
            | Effect::Require(value) => self.exprs([value]),
            Effect::Step(piece, value) | Effect::Place(piece, value) => self.exprs([piece, value]),
            Effect::If(arms, otherwise) => {
                for (test, body) in arms {
                    self.exprs([test]);
                    self.block(body);
                }
                self.block(otherwise);
            }
            Effect::For(binders, body) => {
                self.binders(binders);
                self.block(body);
            }
            Effect::While(value, body) | Effect::Repeat(value, body) => {
                self.exprs([value]);
                self.block(body);
            }
            Effect::Settle(body) | Effect::Together { body, .. } => self.block(body),
            Effect::Try(body, otherwise) => {
                self.block(body);
                self.block(otherwise);
            }
            Effect::Perform(call) => {
                self.exprs(&call.arguments);
                if self.actions.insert(call.callee) {
                    self.block(&self.rules.actions[call.callee].body);
                }
            }
            _ => {}
        }
    }
}

impl<'r> Iterator for Walk<'r> {
    type Item = Node<'r>;

    fn next(&mut self) -> Option<Node<'r>> {
        let node = self.ahead.pop()?;
        match node {
            Node::Expr(expr) => self.open_expr(&expr.op),
            Node::Set(set) => self.open_set(&set.op),
            Node::Statement(statement) => self.open_statement(&statement.effect),
        }
        Some(node)
    }
}

impl Rules {
    /// How many statements of play give a local a value, its `let` included.
    pub fn assignments_to(&self, local: usize) -> usize {
        let maximized = Walk::of_exprs(self, self.maximize.iter().map(|(value, _)| value));
        let statements = Walk::of_play(self)
            .chain(maximized)
            .filter_map(Node::statement);
        statements
            .filter(|statement| matches!(statement.effect, Effect::Let(set, _) if set == local))
            .count()
    }
}
