//! A move: its parameters, guard, cost, label and body.

use crate::diagnostic::Code;
use crate::lang::check::desugar::build::Build;
use crate::lang::check::resolve::scope::{Phase, Role};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree;
use crate::limits;
use crate::model::rules::*;

impl Checker<'_> {
    pub fn move_rule(&mut self, written: &tree::Move) -> Checked<Move> {
        self.distinct(written.parameters.iter().map(|parameter| &parameter.name));
        let last = written.parameters.len().saturating_sub(1);
        let parameters = every(
            written
                .parameters
                .iter()
                .enumerate()
                .map(|(index, parameter)| {
                    if index == limits::CHAIN {
                        let (message, label) = (
                            "this move has too many parameters".into(),
                            format!("more than {index}"),
                        );
                        let _: Checked<()> = self.error(
                            Code::TooLarge,
                            message,
                            parameter.name.span,
                            &label,
                            "split it into smaller moves",
                        );
                    }
                    let set = self.within(
                        Phase::Table,
                        crate::lang::check::resolve::scope::PARAMETER,
                        |checker| checker.domain(&parameter.domain),
                    );
                    let each = parameter.each.as_ref().map(|each| match index == last {
                        true => self.choosers(each),
                        false => self.misplaced_choices(each),
                    });
                    let each = each.transpose();
                    let of = each
                        .as_ref()
                        .and(set.as_ref())
                        .map(|(_, of)| *of)
                        .map_err(|_| Reported);
                    let role = if let Ok(Some((_, index))) = each {
                        Role::Choices(index)
                    } else {
                        Role::Fixed
                    };
                    let local = self.bind(Some(&parameter.name), of, role);
                    self.usage
                        .purposeful
                        .push(self.names.index.entries.len() - 1);
                    Ok((
                        each?.map(|(set, _)| set),
                        Parameter {
                            local,
                            domain: set?.0,
                            of: of?,
                        },
                    ))
                }),
        );
        let guard = written.guard.as_ref().map(|guard| {
            self.condition(guard)
                .inspect(|guard| self.guard_lint(guard))
        });
        let cost = written.cost.as_ref().map(|cost| self.charge(COST, cost));
        let label = written
            .label
            .as_ref()
            .map(|label| self.apart(|checker| checker.text(label)).0);
        let key = written.key.as_ref().map(|key| self.key(key));
        let body = self.block(&written.body)?;
        let mut parameters = parameters?;
        let are_tiles = self.tile_guards(&written.parameters, &parameters)?;
        let choices = parameters
            .pop_if(|(each, _)| each.is_some())
            .and_then(|(each, last)| Some((each?, last)));
        Ok(Move {
            name: written.name.text.clone(),
            span: written.name.span,
            parameters: parameters
                .into_iter()
                .map(|(_, parameter)| parameter)
                .collect(),
            choices,
            guard: are_tiles
                .into_iter()
                .chain(guard.transpose()?)
                .reduce(|a, b| Build(b.span).and(a, b)),
            cost: cost.transpose()?,
            label: label.transpose()?,
            key: key.transpose()?,
            body,
        })
    }

    /// For each parameter whose set is a tile that changes, a test that its cell is that tile now.
    fn tile_guards(
        &mut self,
        written: &[tree::Parameter],
        parameters: &[(Option<Set>, Parameter)],
    ) -> Checked<Vec<Expr>> {
        let mut guards = Vec::new();
        for (written, (each, parameter)) in written.iter().zip(parameters) {
            let span = written.domain.span;
            if let (tree::ExprKind::Name(name), None) = (&written.domain.kind, each)
                && let Some(tile) = self.rules.tiles.iter().position(|tile| tile.name == *name)
                && !self.is_constant_tile(tile)
            {
                guards.push(self.cell_on(Build(span).local(parameter.local), tile, span)?);
            }
        }
        Ok(guards)
    }

    /// The set whose members each get a choice. It does not see the other parameters.
    fn choosers(&mut self, written: &tree::Expr) -> Checked<(Set, Type)> {
        let outer = std::mem::take(&mut self.locals);
        let set = self.within(
            Phase::Table,
            crate::lang::check::resolve::scope::PARAMETER,
            |checker| checker.set(written),
        );
        self.locals = outer;
        set
    }
}
