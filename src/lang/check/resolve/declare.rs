//! Global names: collecting them, and working out each one's meaning when it is first needed.

use super::scope::{Context, Meaning, Pending, Phase, Progress, RANGE, Role, Signature};
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::{Checked, Checker, every};
use crate::lang::syntax::tree::{self, Declaration, Item, Name, Sort};
use crate::limits;
use crate::model::rules::*;

impl<'a> Checker<'a> {
    /// Enters every global name, so that declarations may come in any order.
    pub fn collect(&mut self, items: &'a [Item]) {
        self.rules.counters = ["moves", "cost"]
            .map(|name| Counter {
                name: name.into(),
                is_decimal: false,
                is_charged: false,
                is_event: false,
            })
            .into();
        self.sprites(items);
        for item in items {
            let (sort, name) = item.declaration.identity();
            let known = |meaning| Progress::Done(Ok(meaning));
            let progress = match &item.declaration {
                Declaration::Param(name, default) => {
                    Progress::Pending(Pending::Param(name, default))
                }
                Declaration::Tile(tile) => known(Meaning::Tile(self.add_tile(tile))),
                Declaration::Piece(piece) => known(Meaning::Kind(self.add_kind(piece))),
                Declaration::Flag(..) | Declaration::Variable(_) | Declaration::Clock(..) => {
                    let id = self.variables.len();
                    self.variables.push((Some(item), None));
                    self.reserve_length(item);
                    Progress::Pending(Pending::Variable(id, item))
                }
                Declaration::Table(table) => {
                    Progress::Pending(Pending::Table(self.add_table(table), table))
                }
                Declaration::Enum(name, members) => {
                    let id = self.rules.enums.len();
                    for (index, member) in members.iter().enumerate() {
                        self.declare(
                            member,
                            Sort::Member,
                            item.span,
                            known(Meaning::Literal(index as Value, Type::Enum(id))),
                        );
                    }
                    let members = members.iter().map(|member| member.text.clone()).collect();
                    self.rules.enums.push(Enum {
                        name: name.text.clone(),
                        members,
                    });
                    known(Meaning::Enum(id))
                }
                Declaration::Counter(name) => known(self.add_counter(name, false)),
                Declaration::Event(name) => known(self.add_counter(name, true)),
                Declaration::Definition(_, parameters, body) => {
                    Progress::Pending(Pending::Definition(parameters, body))
                }
                Declaration::Action(_, parameters, body) => {
                    Progress::Pending(Pending::Action(parameters, body))
                }
                Declaration::Directions(directions) => {
                    for direction in directions
                        .iter()
                        .filter(|direction| direction.offset.is_some())
                    {
                        self.declare(
                            &direction.name,
                            Sort::Direction,
                            item.span,
                            Progress::Pending(Pending::Direction(direction)),
                        );
                    }
                    continue;
                }
                Declaration::Sprite(sprite) => {
                    self.names.enter(&sprite.name, sort, item.span);
                    continue;
                }
                Declaration::Input(steps) => {
                    self.collect_fields(steps);
                    continue;
                }
                Declaration::Move(rule) => {
                    let place = (
                        self.names.moves.len(),
                        self.names.enter(&rule.name, sort, item.span),
                    );
                    if let Some((_, first)) = self.names.moves.insert(&rule.name.text, place) {
                        let what = format!("the move {}", quoted(&rule.name.text));
                        self.duplicate(
                            &what,
                            rule.name.span,
                            self.names.index.entries[first].declared,
                        );
                    }
                    continue;
                }
                _ => continue,
            };
            let arity = match &item.declaration {
                Declaration::Variable(variable) => variable.axes.len(),
                Declaration::Table(table) => table.axes.len(),
                Declaration::Definition(_, parameters, _) => parameters.len(),
                _ => 0,
            };
            if let Some(name) = name {
                if matches!(
                    (sort, name.text.as_str(), arity),
                    (Sort::Counter | Sort::Event, "cost" | "moves", _) | (Sort::Var, "cost", 0)
                ) {
                    let error = Diagnostic::new(
                        Code::Duplicate,
                        format!("`{}` is a built-in counter", name.text),
                    )
                    .label(name.span, "this would hide it, and would not be minimised");
                    self.report(
                        error.help("choose another name; `cost += 2` adds to the built-in cost"),
                    );
                }
                if arity == 1 && !self.names.has(&name.text) {
                    self.names.unary.insert(&name.text);
                }
                self.declare(name, sort, item.span, progress);
            }
        }
    }

    pub fn add_counter(&mut self, name: &Name, is_event: bool) -> Meaning {
        self.rules.counters.push(Counter {
            name: name.text.clone(),
            is_decimal: false,
            is_charged: false,
            is_event,
        });
        Meaning::Counter(self.rules.counters.len() - 1)
    }

    pub fn resolve(&mut self, id: usize) -> Checked<Meaning> {
        let pending = match &self.names.globals[id].progress {
            Progress::Pending(pending) => *pending,
            Progress::Done(meaning) => return meaning.clone(),
            Progress::Busy => return Err(crate::lang::check::Reported),
        };
        self.names.globals[id].progress = Progress::Busy;
        let entry = self.names.globals[id].entry;
        let fresh = Context {
            extent: self.names.index.entries[entry].extent,
            ..Context::default()
        };
        let outer = (
            std::mem::replace(&mut self.context, fresh),
            std::mem::take(&mut self.locals),
        );
        self.resolving += 1;
        let (meaning, needs) = self.apart(|checker| checker.meaning(pending, entry));
        self.resolving -= 1;
        (self.context, self.locals) = outer;
        if let Pending::Variable(..) | Pending::Table(..) = pending {
            self.rules.dynamics.constants.extend(needs.constants);
        }
        self.names.index.entries[entry].detail = meaning
            .as_ref()
            .ok()
            .and_then(|meaning| self.detail(meaning));
        self.names.globals[id].progress = Progress::Done(meaning.clone());
        meaning
    }

    fn detail(&self, meaning: &Meaning) -> Option<String> {
        Some(match meaning {
            Meaning::Constant(id) if self.rules.constants[*id].is_list => {
                self.describe_set(self.rules.constants[*id].of)
            }
            Meaning::Constant(id) => self.describe(self.rules.constants[*id].of),
            Meaning::Table(table) if table.holds_lists => self.describe_set(table.of),
            Meaning::Table(table) => self.describe(table.of),
            Meaning::Definition(signature) => {
                self.describe_term(&self.rules.definitions[signature.id].body)
            }
            Meaning::Variable(id) => match self.variables[*id].1.as_ref()? {
                set if set.is_set => self.describe_set(set.axes[0].2),
                list if list.length.is_some() => self.describe_set(list.of),
                variable => self.describe(variable.of),
            },
            _ => return None,
        })
    }

    fn meaning(&mut self, pending: Pending<'a>, entry: usize) -> Checked<Meaning> {
        let span = self.names.index.entries[entry].declared;
        match pending {
            Pending::Param(name, default) => {
                let term = self.within(Phase::Parameter, "a `param`", |checker| {
                    checker.term(default)
                })?;
                let (of, is_list) = match term {
                    Term::Value(_, of) | Term::Set(_, of) if of != Type::Nothing => {
                        (of, matches!(term, Term::Set(..)))
                    }
                    _ => {
                        return self.mismatch(
                            &term,
                            default.span,
                            "a number, a truth value, a symbol or a list of them",
                        );
                    }
                };
                Ok(self.add_given(name, of, is_list, Some(term)))
            }
            Pending::Field {
                name,
                kind,
                is_list,
            } => {
                let of = self.field_type(kind)?;
                Ok(self.add_given(name, of, is_list || self.is_letters(kind), None))
            }
            Pending::Computed(computed) => {
                let (of, is_list) = self.computed_type(computed)?;
                Ok(self.add_given(computed.name, of, is_list, None))
            }
            Pending::Tuples(name) => Ok(self.add_given(name, Type::Int, true, None)),
            Pending::Array(computed, axes) => self.input_array(computed, axes),
            Pending::Direction(direction) => Ok(Meaning::Literal(
                self.custom_offset(direction)?,
                Type::Direction,
            )),
            Pending::Variable(id, item) => {
                let variable =
                    self.within(Phase::Table, RANGE, |checker| checker.variable(id, item))?;
                self.variables[id].1 = Some(variable);
                Ok(Meaning::Variable(id))
            }
            Pending::Table(id, table) => self.within(Phase::Table, "a `table`", |checker| {
                checker.table(id, table)
            }),
            Pending::Definition(parameters, body) => {
                let parameters = self.routine_parameters(parameters);
                let body = self.within(Phase::Answer, "a `def`", |checker| checker.term(body));
                let ((parameters, types), body) = (parameters?, body?);
                self.rules.definitions.push(Routine { parameters, body });
                self.signature(self.rules.definitions.len() - 1, types, span)
                    .map(Meaning::Definition)
            }
            Pending::Action(parameters, body) => {
                let parameters = self.routine_parameters(parameters);
                let body = self.within(Phase::State, "an `action`", |checker| checker.block(body));
                let ((parameters, types), body) = (parameters?, body?);
                self.rules.actions.push(Routine { parameters, body });
                self.signature(self.rules.actions.len() - 1, types, span)
                    .map(Meaning::Action)
            }
        }
    }

    pub fn add_given(
        &mut self,
        name: &Name,
        of: Type,
        is_list: bool,
        default: Option<Term>,
    ) -> Meaning {
        self.rules.constants.push(Constant {
            name: name.text.clone(),
            span: name.span,
            of,
            is_list,
            default,
        });
        Meaning::Constant(self.rules.constants.len() - 1)
    }

    fn signature(&mut self, id: usize, parameters: Vec<Type>, span: Span) -> Checked<Signature> {
        if self.context.chain >= limits::CHAIN {
            return self.chain_too_long(span);
        }
        let (phase, chain) = (self.context.reached, self.context.chain + 1);
        Ok(Signature {
            id,
            parameters,
            phase,
            chain,
            needs: self.needs.clone(),
        })
    }

    /// Binds the parameters of a `def` or an `action`. Their sets give only their types.
    fn routine_parameters(
        &mut self,
        parameters: &[tree::Parameter],
    ) -> Checked<(Vec<usize>, Vec<Type>)> {
        self.distinct(parameters.iter().map(|parameter| &parameter.name));
        let bound = every(parameters.iter().map(|parameter| {
            let of = match &parameter.each {
                Some(each) => self.misplaced_choices(each),
                None => self.type_of(&parameter.domain),
            };
            let local = self.bind(Some(&parameter.name), of, Role::Fixed);
            Ok((local, of?))
        }));
        Ok(bound?.into_iter().unzip())
    }

    pub fn misplaced_choices<T>(&mut self, each: &tree::Expr) -> Checked<T> {
        let message =
            "only the last parameter of a move can have a choice for each member of a set".into();
        self.error(
            Code::Misplaced,
            message,
            each.span,
            "not allowed here",
            "write `move tick(d[robot]: direction)`",
        )
    }

    pub fn distinct<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = rustc_hash::FxHashMap::default();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.duplicate(&quoted(&name.text), name.span, first);
            }
        }
    }

    /// The type that `int`, `decimal`, `symbol` or a set stands for.
    pub fn type_of(&mut self, written: &tree::Expr) -> Checked<Type> {
        match &written.kind {
            tree::ExprKind::Name(name) if !self.is_declared(name) && name == "int" => Ok(Type::Int),
            tree::ExprKind::Name(name) if !self.is_declared(name) && name == "decimal" => {
                Ok(Type::Decimal)
            }
            tree::ExprKind::Name(name) if !self.is_declared(name) && name == "symbol" => {
                Ok(Type::Symbol)
            }
            _ => {
                let outer = self.context;
                let (set, _) = self.apart(|checker| {
                    checker.within(Phase::Answer, "", |checker| checker.set(written))
                });
                self.context = outer;
                Ok(set?.1)
            }
        }
    }
}
