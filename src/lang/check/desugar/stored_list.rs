//! Lists in the state: `var pile: list of card at most 20`.
//!
//! Such a list is two plain variables: an array with one more index, for its places, and its length.
//! The places that are not in use hold their lowest value, so that equal lists are equal states.

use super::build::{Build, each};
use super::pool::lowest_value;
use crate::diagnostic::{Code, Span};
use crate::lang::check::resolve::scope::{Meaning, Phase};
use crate::lang::check::{Checked, Checker, Reported, every};
use crate::lang::syntax::tree::{self, Declaration, End, ExprKind, Item};
use crate::model::rules::*;

/// Where a list variable is named, with its indices.
pub struct WrittenList<'w> {
    pub name: &'w str,
    at: Span,
    indices: Vec<&'w tree::Expr>,
    span: Span,
}

/// One list of a variable.
pub struct StoredList {
    id: usize,
    pub of: Type,
    lowest: Expr,
    places: Set,
    /// Each is a local or a literal, once `setup` has run.
    indices: Vec<Expr>,
    setup: Vec<Effect>,
    build: Build,
}

impl StoredList {
    fn length(&self) -> Place {
        Place {
            variable: self.id + 1,
            indices: self.indices.clone(),
        }
    }

    fn size(&self) -> Expr {
        Op::Read(self.length()).at(self.build.0)
    }

    fn place(&self, number: Expr) -> Place {
        Place {
            variable: self.id,
            indices: self.indices.iter().cloned().chain([number]).collect(),
        }
    }

    fn read(&self, number: Expr) -> Expr {
        Op::Read(self.place(number)).at(self.build.0)
    }

    /// `number`, or an error if the list has no such member.
    fn checked(&self, number: Expr) -> Expr {
        self.build.nth(self.build.below(self.size()), number)
    }

    fn end(&self, end: End) -> Expr {
        match end {
            End::First => self.build.literal(0),
            End::Last => self.build.plus(self.size(), -1),
        }
    }

    fn value(&self, value: Expr) -> Expr {
        match self.setup.is_empty() {
            true => value,
            false => self
                .build
                .after(self.build.block(self.setup.clone()), value),
        }
    }

    fn effect(&self, effects: impl IntoIterator<Item = Effect>) -> Effect {
        self.build
            .sequence(self.setup.iter().cloned().chain(effects))
    }

    /// The member in place `number` of the local list `members`, or else what an unused place holds.
    fn padded(build: Build, members: usize, number: usize, lowest: Expr) -> Expr {
        let is_used = build.binary(
            Binary::Less,
            build.local(number),
            build.size(build.list(members)),
        );
        let member = build.nth(build.list(members), build.local(number));
        build.cases(vec![(is_used, member)], lowest)
    }
}

impl<'a> Checker<'a> {
    /// If the variable that was last added holds lists, keeps the next number for their lengths.
    pub fn reserve_length(&mut self, item: &'a Item) {
        if let Declaration::Variable(list) = &item.declaration
            && list.capacity.is_some()
        {
            self.names.lists.insert(&list.name.text, list.axes.len());
            self.rules
                .appearance
                .hidden_variables
                .insert(self.variables.len());
            self.variables.push((None, None));
        }
    }

    /// Completes `blank`, which is variable number `id`, and adds the variable of its lengths.
    pub fn list_variable(
        &mut self,
        id: usize,
        blank: Variable,
        written: &tree::Variable,
        capacity: &tree::Expr,
    ) -> Checked<Variable> {
        let build = Build(capacity.span);
        let (domain, capacity) = (
            self.domain(&written.domain),
            self.value(capacity, Type::Int),
        );
        let axes = written.axes.iter();
        let mut axes = every(axes.map(|(name, set)| self.axis(name.as_ref(), set)))?;
        let ((domain, of), capacity) = (domain?, capacity?);
        let is_of_pool = |of: &Type| matches!(of, Type::Piece(kind) if self.may_be_spare(*kind));
        if let Some((_, pieces, _)) = axes.iter().find(|(.., of)| is_of_pool(of)) {
            let message = "a spare piece cannot have a list".into();
            let help = "index the list by a number, and keep that in a field of the piece";
            return self.error(
                Code::Misplaced,
                message,
                pieces.span,
                "these can be spawned",
                help,
            );
        }
        self.variables[id + 1].1 = Some(Variable {
            name: format!("{}.size", blank.name),
            of: Type::Int,
            axes: axes.clone(),
            domain: build.set(SetOp::Range(build.literal(0), capacity.clone())),
            ..blank.clone()
        });
        axes.push((self.temporary(), build.below(capacity), Type::Int));
        Ok(Variable {
            of,
            axes,
            domain,
            length: Some(id + 1),
            ..blank
        })
    }

    /// The first value of each place of a list that begins as `written`. Its length gets one too.
    pub fn first_members(&mut self, id: usize, written: &tree::Expr) -> Checked<Expr> {
        let build = Build(written.span);
        let list = self.variables[id].1.as_ref().ok_or(Reported)?;
        let (of, lowest) = (list.of, lowest_value(list, build));
        let (number, ..) = *list.axes.last().ok_or(Reported)?;
        let (set, members) = (self.set_of(written, of)?, self.temporary_list());
        self.shows_order(of);
        let length = self.variables[id + 1].1.as_mut().ok_or(Reported)?;
        length.initial = Some(build.size(set.clone()));
        let listed = build.block([Effect::LetList(members, set)]);
        Ok(build.after(listed, StoredList::padded(build, members, number, lowest)))
    }

    /// The list that `written` names, if it is `s`, `piles[i]` or `i.pile`.
    pub fn written_list<'w>(&self, written: &'w tree::Expr) -> Option<WrittenList<'w>> {
        let axes = |name: &str| {
            let axes = self.names.lists.get(name).copied();
            axes.filter(|_| self.sort_of(name) == Some(tree::Sort::Var))
        };
        let (name, at, indices) = match &written.kind {
            ExprKind::Name(name) if axes(name).is_some() => (name, written.span, Vec::new()),
            ExprKind::Index(array, indices) => match &array.kind {
                ExprKind::Name(name) if axes(name)? > 0 => {
                    (name, array.span, indices.iter().collect())
                }
                _ => return None,
            },
            ExprKind::Member(index, name)
                if self.names.lists.contains_key(name.text.as_str())
                    && self.is_declared_attribute(name) =>
            {
                (&name.text, name.span, vec![&**index])
            }
            _ => return None,
        };
        Some(WrittenList {
            name,
            at,
            indices,
            span: written.span,
        })
    }

    pub fn stored_list(&mut self, written: &WrittenList, is_changed: bool) -> Checked<StoredList> {
        let WrittenList { name, at, span, .. } = *written;
        let meaning = match is_changed {
            true => self.written_to(name, at)?,
            false => self.global(name, at).ok_or(Reported)??,
        };
        let (Meaning::Variable(id), build) = (meaning, Build(span)) else {
            return Err(Reported);
        };
        let list = self.variables[id].1.as_ref().ok_or(Reported)?;
        let ((_, places, _), axes) = list.axes.split_last().ok_or(Reported)?;
        let wanted: Vec<Type> = axes.iter().map(|(.., of)| *of).collect();
        let mut list = StoredList {
            id,
            of: list.of,
            lowest: lowest_value(list, build),
            places: places.clone(),
            indices: Vec::new(),
            setup: Vec::new(),
            build,
        };
        self.uses(Phase::State, name, at)?;
        for index in self.arguments(name, "index value", &wanted, &written.indices, span)? {
            if matches!(index.op, Op::Local(_) | Op::Literal(_)) {
                list.indices.push(index);
            } else {
                let local = self.temporary();
                list.indices.push(Build(index.span).local(local));
                list.setup.push(Effect::Let(local, index));
            }
        }
        Ok(list)
    }

    /// The value of `written`, if it is a list variable, its size or one of its members.
    pub fn list_term(&mut self, written: &tree::Expr) -> Option<Checked<Term>> {
        let (subject, is_whole) = match &written.kind {
            _ if self.written_list(written).is_some() => (written, true),
            ExprKind::Index(subject, indices) if indices.len() == 1 => (&**subject, false),
            ExprKind::Member(subject, name)
                if matches!(&*name.text, "size" | "first" | "last")
                    && !self.is_declared_attribute(name) =>
            {
                (&**subject, false)
            }
            _ => return None,
        };
        let subject = self.written_list(subject)?;
        Some(self.stored_list(&subject, false).and_then(|list| {
            let number = match &written.kind {
                ExprKind::Member(_, name) if !is_whole => match &*name.text {
                    "size" => return Ok(Term::Value(list.value(list.size()), Type::Int)),
                    "first" => list.end(End::First),
                    _ => list.end(End::Last),
                },
                ExprKind::Index(_, indices) if !is_whole => match self.term(&indices[0])? {
                    Term::Set(numbers, Type::Int) => {
                        let members = self.members(&list);
                        return Ok(Term::Set(
                            self.slice(members, numbers, written.span),
                            list.of,
                        ));
                    }
                    number => self.fit(number, indices[0].span, Type::Int)?,
                },
                _ => return Ok(Term::Set(self.members(&list), list.of)),
            };
            let member = list.value(list.read(list.checked(number)));
            Ok(Term::Value(
                Expr {
                    span: written.span,
                    ..member
                },
                list.of,
            ))
        }))
    }

    fn members(&mut self, list: &StoredList) -> Set {
        let (build, number) = (list.build, self.temporary());
        let numbers = each(number, build.below(list.size()), None);
        let members = build.map(numbers, list.read(build.local(number)));
        match list.setup.is_empty() {
            true => members,
            false => build.set(SetOp::After(
                build.block(list.setup.clone()),
                Box::new(members),
            )),
        }
    }

    /// The place and type of `written`, if it is one member of a list variable that is to be changed.
    pub fn list_member_target(&mut self, written: &tree::Expr) -> Option<Checked<(Place, Type)>> {
        let (subject, index, end) = match &written.kind {
            ExprKind::Index(subject, indices) if indices.len() == 1 => {
                (subject, indices.first(), End::First)
            }
            ExprKind::Member(_, name) if self.is_declared_attribute(name) => return None,
            ExprKind::Member(subject, name) if name.text == "first" => (subject, None, End::First),
            ExprKind::Member(subject, name) if name.text == "last" => (subject, None, End::Last),
            _ => return None,
        };
        let subject = self.written_list(subject)?;
        Some(self.stored_list(&subject, true).and_then(|list| {
            let number = index.map_or(Ok(list.end(end)), |index| self.value(index, Type::Int))?;
            let mut place = list.place(list.checked(number));
            // A place has no statements before it, so each index works out what it needs.
            place.indices = place
                .indices
                .into_iter()
                .map(|index| list.value(index))
                .collect();
            Ok((place, list.of))
        }))
    }

    /// `list = set`, which `together` holds back.
    pub fn refill_stored(&mut self, list: &StoredList, written: &tree::Expr) -> Checked<Effect> {
        let members = self.set_of(written, list.of)?;
        self.shows_order(list.of);
        Ok(list.effect(self.store(list, members, Effect::Assign)))
    }

    fn store(
        &mut self,
        list: &StoredList,
        set: Set,
        write: fn(Place, Expr) -> Effect,
    ) -> [Effect; 3] {
        let (build, members, number) = (list.build, self.temporary_list(), self.temporary());
        let value = StoredList::padded(build, members, number, list.lowest.clone());
        let fill = build.block([write(list.place(build.local(number)), value)]);
        [
            Effect::LetList(members, set),
            write(list.length(), build.size(build.list(members))),
            Effect::For(each(number, list.places.clone(), None), fill),
        ]
    }

    /// `append value to list`.
    pub fn append_stored(&mut self, list: &StoredList, written: &tree::Expr) -> Checked<Effect> {
        let (build, value, number) = (list.build, self.temporary(), self.temporary());
        Ok(list.effect([
            Effect::Let(value, self.value(written, list.of)?),
            Effect::Let(number, list.size()),
            Effect::Update(list.length(), build.plus(build.local(number), 1)),
            Effect::Update(list.place(build.local(number)), build.local(value)),
        ]))
    }

    /// `drop first from list`, or `drop last`.
    pub fn drop_stored(&mut self, list: &StoredList, end: End) -> Effect {
        let (build, last, number) = (list.build, self.temporary(), self.temporary());
        let next = list.read(build.plus(build.local(number), 1));
        let shift = Effect::For(
            each(number, build.below(build.local(last)), None),
            build.block([Effect::Update(list.place(build.local(number)), next)]),
        );
        let shorten = [
            Effect::Let(last, list.end(End::Last)),
            Effect::Update(list.length(), build.local(last)),
        ];
        let clear = Effect::Update(list.place(build.local(last)), list.lowest.clone());
        list.effect(
            shorten
                .into_iter()
                .chain((end == End::First).then_some(shift))
                .chain([clear]),
        )
    }

    /// `remove value from list`, which takes out each member that equals it.
    pub fn remove_stored(&mut self, list: &StoredList, written: &tree::Expr) -> Checked<Effect> {
        let (build, value, other) = (list.build, self.temporary(), self.temporary());
        let given = Effect::Let(value, self.value(written, list.of)?);
        let differs = build.not(build.equal(build.local(other), build.local(value)));
        let rest = build.map(
            each(other, self.members(list), Some(differs)),
            build.local(other),
        );
        let stored = self.store(list, rest, Effect::Update);
        Ok(list.effect([given].into_iter().chain(stored)))
    }
}
