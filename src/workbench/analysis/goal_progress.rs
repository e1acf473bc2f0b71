//! Which parts of the goal some state meets, and how near the others come. Each is tested on the VM.

use crate::diagnostic::{Diagnostic, Span};
use crate::model::rules::{Binary, Expr, Fold, Op, Rules, Type, Value};
use crate::reference::{Instance, Machine};
use crate::space::successors::{Processor, Vm};
use std::sync::Arc;

/// The score of an `all` is this many times the members that pass, plus the number of members.
/// No move may take so many turns of a loop.
const PASSED: Value = 1 << 31;

/// One of the conditions that `and` joins in the goal.
pub(crate) struct Part {
    pub span: Span,
    pub is_ever_met: bool,
    /// For an `all`: the most members that pass at once, and how many there are then.
    pub nearest: Option<(usize, usize)>,
}

/// For each part of the goal that the start does not meet, a VM whose score is about that part alone.
pub(super) struct Probes(Vec<Option<Vm>>);

/// The parts of the goal, as far as the states so far meet them.
pub(super) struct GoalProgress<'a> {
    pub parts: Vec<Part>,
    processors: Vec<Option<Processor<'a>>>,
}

impl Probes {
    pub fn new(instance: &Instance) -> Result<Self, Diagnostic> {
        let mut machine = Machine::new(instance);
        let mut probes = Vec::new();
        for part in &instance.rules.goal {
            machine.load(&instance.start);
            let is_met = machine.evaluate(part).is_ok_and(|value| value != 0);
            probes.push((!is_met).then(|| probe(instance, part)).transpose()?);
        }
        Ok(Self(probes))
    }

    /// The progress before any state has been visited.
    pub fn progress(&self, rules: &Rules) -> GoalProgress<'_> {
        let part = |(condition, probe): (&Expr, &Option<Vm>)| Part {
            span: condition.span,
            is_ever_met: probe.is_none(),
            nearest: None,
        };
        let probes = self.0.iter();
        GoalProgress {
            parts: rules.goal.iter().zip(&self.0).map(part).collect(),
            processors: probes.map(|vm| vm.as_ref().map(Vm::processor)).collect(),
        }
    }
}

impl GoalProgress<'_> {
    pub fn visit(&mut self, words: &[u64]) {
        for (part, slot) in self.parts.iter_mut().zip(&mut self.processors) {
            // A part may have no value unless those before it hold, and is then not met.
            let Some(Ok(Some(score))) = slot.as_mut().map(|processor| processor.score(words))
            else {
                continue;
            };
            let passed = (score / PASSED) as usize;
            let members = (score % PASSED) as usize;
            if passed == members {
                part.is_ever_met = true;
                *slot = None;
            } else {
                part.nearest = part.nearest.max(Some((passed, members)));
            }
        }
    }
}

/// A VM for the same level with `part` as its goal, which so scores 0 where that is met. For an
/// `all`, it scores every state by [`tally`]. The goal has no bearing on how states are packed.
fn probe(instance: &Instance, part: &Expr) -> Result<Vm, Diagnostic> {
    let mut rules = Rules::clone(&instance.rules);
    rules.maximize = tally(part).map(|score| (score, Type::Int));
    rules.goal = match rules.maximize {
        Some(_) => Vec::new(),
        None => vec![part.clone()],
    };
    let mut instance = instance.clone();
    instance.rules = Arc::new(rules);
    Vm::new(&Arc::new(instance))
}

/// For an `all` over one set, an expression for its score.
fn tally(part: &Expr) -> Option<Expr> {
    let Op::Fold(Fold::All, binders, body) = &part.op else {
        return None;
    };
    if binders.bound.len() != 1 {
        return None;
    }
    let span = part.span;
    let binary = |function, a, b| Op::Binary(function, Box::new([a, b])).at(span);
    let count = |body| Op::Fold(Fold::Count, binders.clone(), body).at(span);
    let passed = count(body.clone());
    let members = count(Box::new(Expr::constant(1, span)));
    let scaled = binary(Binary::Multiply, passed, Expr::constant(PASSED, span));
    Some(binary(Binary::Add, scaled, members))
}
