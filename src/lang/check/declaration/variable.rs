//! Flags, variables and clocks: their indices, their ranges and their first values.

use crate::diagnostic::Code;
use crate::lang::check::resolve::scope::{FIRST_VALUE, Phase, Role};
use crate::lang::check::{Checked, Checker, every};
use crate::lang::syntax::tree::{self, Declaration, Item, Name};
use crate::model::rules::*;

impl Checker<'_> {
    /// A variable with all but its first value, which may need other variables.
    pub fn variable(&mut self, id: usize, item: &Item) -> Checked<Variable> {
        let (_, Some(name)) = item.declaration.identity() else {
            return Err(crate::lang::check::Reported);
        };
        let span = name.span;
        let mut variable = Variable {
            name: name.text.clone(),
            span,
            of: Type::Bool,
            axes: Vec::new(),
            domain: Set::numbers(0, 1, span),
            initial: None,
            is_set: false,
            is_clock: false,
            length: None,
        };
        match &item.declaration {
            Declaration::Clock(_, period) => {
                let (period, span) = (self.value(period, Type::Int)?, period.span);
                let last = Op::Binary(
                    Binary::Subtract,
                    Box::new([period, Expr::constant(1, span)]),
                )
                .at(span);
                variable.domain = Set {
                    op: SetOp::Range(Expr::constant(0, span), last),
                    span,
                };
                (variable.of, variable.is_clock) = (Type::Int, true);
            }
            Declaration::Variable(
                written @ tree::Variable {
                    capacity: Some(capacity),
                    ..
                },
            ) => {
                return self.list_variable(id, variable, written, capacity);
            }
            Declaration::Variable(written) if written.is_set => {
                if let Some((_, axis)) = written.axes.first() {
                    let help = "use an array of truth values with one more index, `var seen[robot, cell]: bool`, or of lists: `var bag[robot]: list of item at most 3`";
                    return self.error(
                        Code::Misplaced,
                        "an array cannot hold sets".into(),
                        axis.span,
                        "an index",
                        help,
                    );
                }
                variable.axes.push(self.axis(None, &written.domain)?);
                variable.is_set = true;
            }
            Declaration::Variable(written) => {
                let axes = every(
                    written
                        .axes
                        .iter()
                        .map(|(name, set)| self.axis(name.as_ref(), set)),
                );
                (variable.domain, variable.of) = self.domain(&written.domain)?;
                variable.axes = axes?;
            }
            _ => {}
        }
        Ok(variable)
    }

    pub fn axis(
        &mut self,
        name: Option<&Name>,
        written: &tree::Expr,
    ) -> Checked<(usize, Set, Type)> {
        // One index may not depend on another: an array is a box.
        let outer = std::mem::take(&mut self.locals);
        let set = self.domain(written);
        self.locals = outer;
        let local = self.bind(
            name,
            set.as_ref()
                .map(|(_, of)| *of)
                .map_err(|reported| *reported),
            Role::Fixed,
        );
        let (set, of) = set?;
        self.note_fixed_cells(local, &set);
        Ok((local, set, of))
    }

    /// Checks the first value of a variable whose type is known.
    pub fn initial_value(&mut self, id: usize) -> Checked<()> {
        let (Some(item), Some(variable)) = &self.variables[id] else {
            return Ok(());
        };
        let (written, names) = match &item.declaration {
            Declaration::Flag(_, Some(written)) => (written, &[][..]),
            Declaration::Variable(tree::Variable {
                initial: Some(written),
                axes,
                ..
            }) => (written, &axes[..]),
            _ => return Ok(()),
        };
        let (of, is_set, is_list) = (variable.of, variable.is_set, variable.length.is_some());
        let axes: Vec<(usize, Type)> = variable
            .axes
            .iter()
            .map(|(local, _, of)| (*local, *of))
            .collect();
        (self.context.extent, self.context.reached) = (item.span, Phase::Literal);
        let initial = self.scoped(|checker| {
            for ((name, _), &(id, of)) in names.iter().zip(&axes) {
                let Some(name) = name else { continue };
                let entry = checker.names.index.entries.iter().rposition(|entry| entry.declared == name.span);
                checker.locals.push(crate::lang::check::Local { name: name.text.clone(), id, of: Ok(of), role: Role::Fixed, entry });
            }
            checker.within(Phase::State, FIRST_VALUE, |checker| match is_set {
                _ if is_list => checker.first_members(id, written),
                true => {
                    let members = checker.set_of(written, axes[0].1)?;
                    Ok(Op::Member(Box::new(Op::Local(axes[0].0).at(written.span)), Box::new(members)).at(written.span))
                }
                false => match checker.term(written)? {
                    Term::Set(..) if !axes.is_empty() => {
                        let help = "name the index, and pick from the list with it: `var a[i in 0..2]: 0..9 = [4, 1, 7][i]`";
                        checker.wrong_type("the value of one element", "a list", written.span, help)
                    }
                    term => checker.fit(term, written.span, of),
                },
            })
        })?;
        self.fits_range(id, &initial)?;
        self.refuse_early_start(&initial)?;
        if self.context.reached == Phase::State {
            self.usage.snapshots.push(id);
        }
        if let Some(variable) = &mut self.variables[id].1 {
            variable.initial = Some(initial);
        }
        Ok(())
    }
}
