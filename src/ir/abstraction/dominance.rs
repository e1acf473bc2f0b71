//! Finds the variables of which more, or less, is never worse: fuel, money, time, a score.
//!
//! Take two states that differ only in such **resources**, and call the one with more (or less) of each the
//! better. The proof shows that whatever move the worse can make, the better can make too, at no
//! greater cost, and is then still the better; and that if the worse is a goal, so is the better, with
//! no lower score. It also shows that if a move of the worse is in error, so is that of the better.
//! For that, each use of a resource must have a **trend** that is known, and no `if`, loop or index
//! may depend on it.

use super::ranges::{Range, Ranges};
use crate::model::rules::{
    Binary, Binders, Block, Effect, Expr, Fold, Node, Op, Rules, SetOp, Term, Type, Unary, Walk,
};
use crate::reference::Instance;
use rustc_hash::FxHashMap;

/// How a value differs in the better state. `true` is greater than `false`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trend {
    Same,
    NoLess,
    NoMore,
}

/// The resources, each with whether more of it is better. One may depend on those before it, as a
/// score does on the time that is left.
pub(crate) fn resources(instance: &Instance) -> Vec<(usize, bool)> {
    let is_written = instance.rules.written_variables();
    let mut candidates: Vec<usize> = (0..is_written.len())
        .filter(|&variable| is_written[variable] && limits(instance, variable).is_some())
        .collect();
    let mut proved: Vec<(usize, Trend)> = Vec::new();
    loop {
        let holds = |next: &(usize, Trend)| {
            let mut prover = Prover {
                instance,
                rules: &instance.rules,
                resources: [&proved[..], &[*next]].concat(),
                locals: FxHashMap::default(),
                ranges: Ranges::new(instance),
                may_be_taken_back: false,
            };
            prover.whole().is_some()
        };
        let mut tries = candidates
            .iter()
            .flat_map(|&variable| [(variable, Trend::NoLess), (variable, Trend::NoMore)]);
        let Some(next) = tries.find(holds) else {
            return proved
                .into_iter()
                .map(|(variable, trend)| (variable, trend == Trend::NoLess))
                .collect();
        };
        candidates.retain(|&variable| variable != next.0);
        proved.push(next);
    }
}

/// The range of a variable whose elements all hold any number in it, of three or more.
fn limits(instance: &Instance, variable: usize) -> Option<Range> {
    let declared = &instance.rules.variables[variable];
    let domains = &instance.domains[instance.arrays[variable].slots.clone()];
    let limits = Range::of_domain(domains.first()?);
    let is_amount = matches!(declared.of, Type::Int | Type::Decimal)
        && !declared.is_clock
        && limits.high > limits.low + 1;
    let is_gapless = limits.high - limits.low + 1 == domains[0].size().into();
    (is_amount && is_gapless && domains.iter().all(|domain| *domain == domains[0]))
        .then_some(limits)
}

impl Trend {
    fn reversed(self) -> Self {
        match self {
            Self::Same => Self::Same,
            Self::NoLess => Self::NoMore,
            Self::NoMore => Self::NoLess,
        }
    }

    fn and(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Same, trend) | (trend, Self::Same) => Some(trend),
            _ => (self == other).then_some(self),
        }
    }

    /// The trend of a product with a number that is the same in both states.
    fn times(self, factor: Range) -> Option<Self> {
        match self {
            _ if self == Self::Same || factor.low >= 0 => Some(self),
            _ => (factor.high <= 0).then(|| self.reversed()),
        }
    }
}

struct Prover<'r> {
    rules: &'r Rules,
    instance: &'r Instance,
    /// The variables in which the two states may differ, with their trends.
    resources: Vec<(usize, Trend)>,
    locals: FxHashMap<usize, Trend>,
    ranges: Ranges<'r>,
    /// Whether a refusal here might only take back a part of the move, which then goes another way.
    may_be_taken_back: bool,
}

/// Each method gives nothing where the proof fails.
impl<'r> Prover<'r> {
    fn of_variable(&self, variable: usize) -> Trend {
        let resource = self
            .resources
            .iter()
            .find(|resource| resource.0 == variable);
        resource.map_or(Trend::Same, |resource| resource.1)
    }

    fn whole(&mut self) -> Option<()> {
        let (instance, rules) = (self.instance, self.rules);
        for rule in &rules.moves {
            self.ranges = Ranges::new(instance);
            self.ranges.bind_parameters(rule);
            rule.guard
                .iter()
                .try_for_each(|guard| self.require(guard))?;
            rule.cost
                .iter()
                .try_for_each(|cost| self.charge(&cost.amount))?;
            self.block(&rule.body)?;
        }
        for block in &rules.after {
            self.ranges = Ranges::new(instance);
            self.block(block)?;
        }
        let mut statements = Walk::of_moves(rules).filter_map(Node::statement);
        self.may_be_taken_back = statements
            .any(|statement| matches!(statement.effect, Effect::Try(..) | Effect::Settle(_)));
        for hook in rules.hooks() {
            self.ranges = Ranges::new(instance);
            self.block(&hook.body)?;
        }
        self.ranges = Ranges::new(instance);
        rules
            .never
            .iter()
            .try_for_each(|part| self.has_trend(part, Trend::NoMore))?;
        let maximized = rules.maximize.iter().map(|(value, _)| value);
        rules
            .goal
            .iter()
            .chain(maximized)
            .try_for_each(|part| self.has_trend(part, Trend::NoLess))
    }

    fn require(&mut self, condition: &'r Expr) -> Option<()> {
        self.has_trend(
            condition,
            if self.may_be_taken_back {
                Trend::Same
            } else {
                Trend::NoLess
            },
        )?;
        self.ranges.assume(condition, true);
        Some(())
    }

    fn charge(&self, amount: &Expr) -> Option<()> {
        self.has_trend(amount, Trend::NoMore)
    }

    fn block(&mut self, block: &'r Block) -> Option<()> {
        for statement in block {
            match &statement.effect {
                Effect::Require(condition) => self.require(condition)?,
                Effect::Charge(charge) => self.charge(&charge.amount)?,
                Effect::Assign(place, value) | Effect::Update(place, value) => {
                    place
                        .indices
                        .iter()
                        .try_for_each(|index| self.has_trend(index, Trend::Same))?;
                    self.has_trend(value, self.of_variable(place.variable))?;
                    // If the worse state passes the other end of the range, so does the better.
                    let range = self.ranges.of(value);
                    let stays_in_range = match self.trend(value)? {
                        Trend::Same => true,
                        Trend::NoLess => range.low >= limits(self.instance, place.variable)?.low,
                        Trend::NoMore => range.high <= limits(self.instance, place.variable)?.high,
                    };
                    stays_in_range.then_some(())?;
                    self.ranges.forget(|node| reads(node, place.variable));
                }
                Effect::Let(local, value) => {
                    let (trend, is_set_once) = (self.trend(value)?, self.is_set_once(*local));
                    (trend == Trend::Same || is_set_once).then_some(())?;
                    self.locals.insert(*local, trend);
                    let range = if is_set_once {
                        self.ranges.of(value)
                    } else {
                        Range::ANY
                    };
                    self.ranges
                        .forget(|node| matches!(node.op(), Some(Op::Local(read)) if read == local));
                    self.ranges.bind(*local, range);
                    // A loop that can `return` runs statements of its own.
                    if !statement.effect.blocks().is_empty() {
                        self.ranges.forget(|_| true);
                    }
                }
                Effect::If(arms, otherwise) => {
                    let before = self.ranges.clone();
                    for (condition, body) in arms {
                        self.has_trend(condition, Trend::Same)?;
                        self.ranges.assume(condition, true);
                        self.block(body)?;
                        self.ranges = before.clone();
                    }
                    self.block(otherwise)?;
                    self.ranges.forget(|_| true);
                }
                Effect::For(binders, body) => {
                    self.are_apart(binders).then_some(())?;
                    self.ranges.forget(|_| true);
                    self.block(body)?;
                    self.ranges.forget(|_| true);
                }
                Effect::Perform(call) => {
                    let parameters = &self.rules.actions[call.callee].parameters;
                    let trends: Vec<Trend> = call
                        .arguments
                        .iter()
                        .map(|argument| self.trend(argument))
                        .collect::<Option<_>>()?;
                    for (&parameter, trend) in parameters.iter().zip(trends) {
                        (trend == Trend::Same || self.rules.assignments_to(parameter) == 0)
                            .then_some(())?;
                        self.locals.insert(parameter, trend);
                    }
                    self.ranges.forget(|_| true);
                    self.block(&self.rules.actions[call.callee].body)?;
                    self.ranges.forget(|_| true);
                }
                Effect::Step(piece, to) | Effect::Place(piece, to) => {
                    [piece, to]
                        .into_iter()
                        .try_for_each(|part| self.has_trend(part, Trend::Same))?;
                    self.forget_motion();
                }
                // Whatever else there is must leave the resources alone.
                _ => {
                    self.is_apart(Walk::of_statement(self.rules, statement))
                        .then_some(())?;
                    self.ranges.forget(|_| true);
                }
            }
        }
        Some(())
    }

    /// A step changes where pieces are, and whatever a hook writes.
    fn forget_motion(&mut self) {
        let has_hooks = self.rules.tiles.iter().any(|tile| tile.has_hook());
        self.ranges.forget(|node| {
            let is_arithmetic = |op: &Op| {
                matches!(
                    op,
                    Op::Literal(_)
                        | Op::Constant(_)
                        | Op::Local(_)
                        | Op::Read(_)
                        | Op::Binary(..)
                        | Op::Entry(_)
                )
            };
            has_hooks || !node.op().is_some_and(is_arithmetic)
        });
    }

    fn is_set_once(&self, local: usize) -> bool {
        let mut parameters = self
            .rules
            .actions
            .iter()
            .flat_map(|action| &action.parameters);
        self.rules.assignments_to(local) == 1 && !parameters.any(|&parameter| parameter == local)
    }

    fn are_apart(&self, binders: &Binders) -> bool {
        let mut sets = binders
            .bound
            .iter()
            .map(|(_, set)| Walk::of_set(self.rules, set));
        sets.all(|set| self.is_apart(set))
            && self.is_apart(Walk::of_exprs(self.rules, &binders.filter))
    }

    /// Whether some code neither reads nor writes a resource, nor anything that depends on one.
    fn is_apart(&self, mut code: Walk) -> bool {
        !code.any(|node| match node {
            Node::Statement(statement) => {
                matches!(&statement.effect, Effect::Assign(place, _) | Effect::Update(place, _) if self.of_variable(place.variable) != Trend::Same)
            }
            Node::Expr(Expr { op: Op::Local(local), .. }) => self.locals.get(local).is_some_and(|&trend| trend != Trend::Same),
            _ => self.resources.iter().any(|&(variable, _)| reads(node, variable)),
        })
    }

    fn has_trend(&self, expr: &Expr, wanted: Trend) -> Option<()> {
        let trend = self.trend(expr)?;
        (trend == Trend::Same || trend == wanted).then_some(())
    }

    /// A part of a condition that only the better state passes over could hide an error. So a part
    /// that decides whether later ones are tested may only make the better state go on.
    fn trend(&self, expr: &Expr) -> Option<Trend> {
        if self.is_apart(Walk::of_exprs(self.rules, [expr])) {
            return Some(Trend::Same);
        }
        let in_order = |part: &Expr, goes_on: Trend| {
            let trend = self.trend(part)?;
            (trend == Trend::Same || trend == goes_on).then_some(trend)
        };
        match &expr.op {
            Op::Read(place) => {
                place
                    .indices
                    .iter()
                    .try_for_each(|index| self.has_trend(index, Trend::Same))?;
                Some(self.of_variable(place.variable))
            }
            Op::Local(local) => self.locals.get(local).copied(),
            Op::Not(operand) => Some(self.trend(operand)?.reversed()),
            Op::Unary(Unary::Negate, operand) => Some(self.trend(operand)?.reversed()),
            Op::Unary(Unary::ToDecimal, operand) => self.trend(operand),
            Op::And(sides) => in_order(&sides[0], Trend::NoLess)?.and(self.trend(&sides[1])?),
            Op::Or(sides) => in_order(&sides[0], Trend::NoMore)?.and(self.trend(&sides[1])?),
            Op::Binary(function, sides) => {
                let (first, second) = (self.trend(&sides[0])?, self.trend(&sides[1])?);
                match function {
                    Binary::Add | Binary::Min | Binary::Max => first.and(second),
                    Binary::Subtract => first.and(second.reversed()),
                    Binary::Less | Binary::AtMost => first.reversed().and(second),
                    Binary::Multiply if first == Trend::Same => {
                        second.times(self.ranges.of(&sides[0]))
                    }
                    Binary::Multiply | Binary::Divide if second == Trend::Same => {
                        first.times(self.ranges.of(&sides[1]))
                    }
                    _ => None,
                }
            }
            Op::Select(select) => {
                self.has_trend(&select.subject, Trend::Same)?;
                select
                    .arms
                    .iter()
                    .try_for_each(|(pattern, _)| self.has_trend(pattern, Trend::Same))?;
                let mut results = select
                    .arms
                    .iter()
                    .map(|(_, result)| result)
                    .chain(&select.otherwise);
                results.try_fold(Trend::Same, |trend, result| trend.and(self.trend(result)?))
            }
            Op::Fold(fold, binders, body) => {
                self.are_apart(binders).then_some(())?;
                match fold {
                    Fold::All => in_order(body, Trend::NoLess),
                    Fold::Any => in_order(body, Trend::NoMore),
                    Fold::Count | Fold::Sum | Fold::Min | Fold::Max => self.trend(body),
                    Fold::First => None,
                }
            }
            Op::Call(call)
                if let Term::Value(body, _) = &self.rules.definitions[call.callee].body =>
            {
                call.arguments
                    .iter()
                    .try_for_each(|argument| self.has_trend(argument, Trend::Same))?;
                self.trend(body)
            }
            _ => None,
        }
    }
}

fn reads(node: Node, variable: usize) -> bool {
    match node {
        Node::Expr(Expr {
            op: Op::Read(place),
            ..
        }) => place.variable == variable,
        Node::Set(set) => matches!(set.op, SetOp::Variable(read) if read == variable),
        _ => false,
    }
}
