//! `maximize` of a total. A variable follows the total, and that is what is maximised.

use super::build::Build;
use crate::diagnostic::Code;
use crate::lang::check::{Checked, Checker};
use crate::lang::syntax::tree::{self, Sort};
use crate::model::rules::*;

/// The most that such a total may come to.
const MOST: Value = 1 << 48;

/// Adds to the variable whatever is added to the counter.
struct Mirror {
    counter: usize,
    variable: usize,
}

impl Checker<'_> {
    /// Whether an expression is just the name of a total.
    pub fn names_total(&self, value: &tree::Expr) -> bool {
        let tree::ExprKind::Name(name) = &value.kind else {
            return false;
        };
        match self.sort_of(name) {
            None => name == "moves" || name == "cost",
            Some(sort) => matches!(sort, Sort::Counter | Sort::Minimize | Sort::Event),
        }
    }

    /// It comes last, once every charge is known.
    pub fn spell_out_reward(&mut self) -> Checked<()> {
        let Some((
            Expr {
                op: Op::Total(counter),
                span,
            },
            _,
        )) = self.rules.maximize
        else {
            return Ok(());
        };
        if self.rules.counters[counter].is_decimal {
            let message = "only a total of whole numbers can be maximised".into();
            let help = "count it in smaller units, such as cents";
            return self.error(
                Code::WrongType,
                message,
                span,
                "decimals are added to this",
                help,
            );
        }
        let (build, rules) = (Build(span), &mut self.rules);
        let mirror = Mirror {
            counter,
            variable: rules.variables.len(),
        };
        rules.variables.push(Variable {
            name: rules.counters[counter].name.clone(),
            span,
            of: Type::Int,
            axes: Vec::new(),
            domain: Set::numbers(0, MOST, span),
            initial: None,
            is_set: false,
            is_clock: false,
            length: None,
        });
        let routines = Rules::hooks_mut(&mut rules.tiles)
            .map(|hook| &mut hook.body)
            .chain(rules.actions.iter_mut().map(|action| &mut action.body));
        routines
            .chain(&mut rules.after)
            .for_each(|block| mirror.follow(block));
        for rule in &mut rules.moves {
            mirror.follow(&mut rule.body);
            let amount = match (counter, &rule.cost) {
                (COST, Some(cost)) => cost.amount.clone(),
                (COST | MOVES, _) => Expr::constant(1, rule.span),
                _ => continue,
            };
            rule.body.insert(0, mirror.add(amount));
        }
        // What the hooks and actions of `start` add is not counted.
        if !rules.start.is_empty() {
            rules
                .start
                .push(build.block([Effect::Assign(mirror.place(), build.literal(0))]));
        }
        rules.maximize = Some((Op::Read(mirror.place()).at(span), Type::Int));
        rules.reward = Some(mirror.variable);
        Ok(())
    }
}

impl Mirror {
    fn place(&self) -> Place {
        Place {
            variable: self.variable,
            indices: Vec::new(),
        }
    }

    fn add(&self, amount: Expr) -> Statement {
        let span = amount.span;
        let sum = Op::Read(self.place()).at(span).with(Binary::Add, amount);
        Build(span).statement(Effect::Update(self.place(), sum))
    }

    fn follow(&self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            let mut added = None;
            match &mut statement.effect {
                Effect::Charge(charge) if charge.counter == self.counter => {
                    added = Some(self.add(charge.amount.clone()))
                }
                Effect::If(arms, otherwise) => {
                    arms.iter_mut().for_each(|(_, body)| self.follow(body));
                    self.follow(otherwise);
                }
                Effect::Try(body, otherwise) => [body, otherwise]
                    .into_iter()
                    .for_each(|body| self.follow(body)),
                Effect::For(_, body)
                | Effect::While(_, body)
                | Effect::Repeat(_, body)
                | Effect::Settle(body)
                | Effect::Together { body, .. } => self.follow(body),
                _ => {}
            }
            block.push(statement);
            block.extend(added);
        }
    }
}
