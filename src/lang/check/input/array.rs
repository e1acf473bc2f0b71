//! Arrays that `input` fills: `let dist[1..n, 1..n] = 0`, and then `dist[a, b] = km`.
//!
//! An array is one flat list, with the last index running fastest. Two hidden values for each index
//! keep its least and its greatest, as they were when the array was made.

use super::PLACE;
use super::field::Computed;
use crate::diagnostic::{Code, Span, quoted};
use crate::lang::check::desugar::build::{Build, each};
use crate::lang::check::resolve::scope::{Meaning, Phase, Role};
use crate::lang::check::{Checked, Checker, every};
use crate::lang::syntax::tree::{self, Name, Operator};
use crate::model::rules::*;

#[derive(Clone, Debug)]
pub struct InputArray {
    /// The constant that lists its elements.
    elements: usize,
    of: Type,
    axes: Vec<Axis>,
}

/// An index: the constants that hold its ends, and its type.
#[derive(Clone, Copy, Debug)]
struct Axis {
    ends: [usize; 2],
    of: Type,
}

impl Axis {
    fn values(self, build: Build) -> Set {
        let [low, high] = self.ends.map(|id| Op::Constant(id).at(build.0));
        build.set(SetOp::Range(low, high))
    }
}

type WrittenAxes<'w> = &'w [(Option<Name>, tree::Expr)];

impl Checker<'_> {
    /// Works out the types of an array from the first `let` that makes it, and adds its constants.
    pub fn input_array(&mut self, computed: Computed, axes: WrittenAxes) -> Checked<Meaning> {
        let (types, of) = self.within(Phase::Grid, PLACE, |checker| {
            checker.foresee_loops(computed);
            let types = every(axes.iter().map(|(_, set)| checker.index_type(set)))?;
            for ((name, _), &of) in axes.iter().zip(&types) {
                name.iter().for_each(|name| checker.foresee(name, Ok(of)));
            }
            match checker.single(computed.value)? {
                (_, Type::Nothing) => Ok((types, Type::Cell)),
                (_, of) => Ok((types, of)),
            }
        })?;
        let mut add = |suffix: &str, of, is_list| {
            let text = format!("{}{suffix}", computed.name.text);
            self.add_given(
                &Name {
                    text,
                    span: computed.name.span,
                },
                of,
                is_list,
                None,
            );
            self.rules.constants.len() - 1
        };
        let elements = add("", of, true);
        let axis = |of| Axis {
            ends: [" from", " to"].map(|end| add(end, Type::Int, false)),
            of,
        };
        let axes = types.into_iter().map(axis).collect();
        Ok(Meaning::Array(InputArray { elements, of, axes }))
    }

    fn index_type(&mut self, written: &tree::Expr) -> Checked<Type> {
        match self.domain(written)?.1 {
            of @ (Type::Int | Type::Symbol | Type::Enum(_) | Type::Bool) => Ok(of),
            other => {
                let help = "index it by ranges or enums; for cells, use their coordinates";
                self.wrong_type("a range", &self.describe_set(other), written.span, help)
            }
        }
    }

    fn array_named(&mut self, name: &Name) -> Checked<InputArray> {
        let id = self.names.ids.get(name.text.as_str()).copied();
        if let Some(Meaning::Array(array)) = id.map(|id| self.mention(id, name.span)).transpose()? {
            return Ok(array);
        }
        let mut known: Vec<String> = self
            .fields
            .arrays
            .iter()
            .map(|&name| name.to_owned())
            .collect();
        known.sort();
        let help = format!(
            "make it first, under a name of its own, as in `let {}[1..n] = 0`",
            name.text
        );
        self.unknown_among("input array", &name.text, name.span, &known, &help)
    }

    /// `let name[axes] = value`.
    pub fn fill_array(
        &mut self,
        name: &Name,
        axes: WrittenAxes,
        value: &tree::Expr,
    ) -> Checked<Vec<Reading>> {
        let array = self.array_named(name)?;
        if axes.len() != array.axes.len() {
            let message = format!(
                "{} has another number of indices elsewhere",
                quoted(&name.text)
            );
            let help = "give this array a name of its own";
            return self.error(
                Code::WrongArguments,
                message,
                name.span,
                "made again here",
                help,
            );
        }
        self.distinct(axes.iter().filter_map(|(name, _)| name.as_ref()));
        let mut readings = Vec::new();
        for ((_, set), axis) in axes.iter().zip(&array.axes) {
            let (build, set, member) = (
                Build(set.span),
                self.set_of(set, axis.of)?,
                self.temporary(),
            );
            let is_empty = build.equal(build.size(set.clone()), build.literal(0));
            for (id, (fold, if_empty)) in
                axis.ends.into_iter().zip([(Fold::Min, 0), (Fold::Max, -1)])
            {
                let end = build.fold(fold, each(member, set.clone(), None), build.local(member));
                let end = build.cases(vec![(is_empty.clone(), build.literal(if_empty))], end);
                readings.push(Reading::Let(id, Term::Value(end, Type::Int)));
            }
        }
        let bound = axes.iter().zip(&array.axes).map(|((name, set), axis)| {
            (
                self.bind(name.as_ref(), Ok(axis.of), Role::Fixed),
                axis.values(Build(set.span)),
            )
        });
        let binders = Binders {
            bound: bound.collect(),
            filter: None,
        };
        let elements = Build(value.span).map(binders, self.value(value, array.of)?);
        readings.push(Reading::Let(array.elements, Term::Set(elements, array.of)));
        Ok(readings)
    }

    /// The number of an element in the flat list. An index that the array lacks is an error.
    fn element_number(
        &mut self,
        name: &str,
        array: &InputArray,
        indices: &[&tree::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let wanted: Vec<Type> = array.axes.iter().map(|axis| axis.of).collect();
        let indices = self.arguments(name, "index value", &wanted, indices, span)?;
        let (mut block, mut number) = (Vec::new(), Expr::constant(0, span));
        for (index, axis) in indices.into_iter().zip(&array.axes) {
            let (build, local) = (Build(index.span), self.temporary());
            let failure = Effect::Fail {
                message: format!("this is not an index of {}", quoted(name)),
                help: "make the array with a wider range; a range includes both ends".into(),
            };
            let is_outside = build.not(build.member(build.local(local), axis.values(build)));
            block.extend(build.block([
                Effect::Let(local, index),
                build.when(is_outside, build.block([failure])),
            ]));
            let [low, high] = axis.ends.map(|id| Op::Constant(id).at(build.0));
            let count = build.plus(build.binary(Binary::Subtract, high, low.clone()), 1);
            let offset = build.binary(Binary::Subtract, build.local(local), low);
            number = build.binary(
                Binary::Add,
                build.binary(Binary::Multiply, number, count),
                offset,
            );
            self.needs.constants.extend(axis.ends);
        }
        Ok(Build(span).after(block, number))
    }

    /// `name[indices]`.
    pub fn input_element(
        &mut self,
        name: &str,
        array: &InputArray,
        indices: &[&tree::Expr],
        span: Span,
    ) -> Checked<Term> {
        self.uses(Phase::Input, name, span)?;
        self.needs.constants.insert(array.elements);
        let (build, number) = (
            Build(span),
            self.element_number(name, array, indices, span)?,
        );
        Ok(Term::Value(
            build.nth(build.set(SetOp::Constant(array.elements)), number),
            array.of,
        ))
    }

    /// `name[indices] = value`, or with `+=` or `-=`.
    pub fn store_element(
        &mut self,
        name: &Name,
        indices: &[tree::Expr],
        operator: Option<Operator>,
        value: &tree::Expr,
    ) -> Checked<Reading> {
        let (array, span) = (self.array_named(name)?, name.span.to(value.span));
        let indices: Vec<&tree::Expr> = indices.iter().collect();
        let (build, number) = (
            Build(span),
            self.element_number(&name.text, &array, &indices, name.span)?,
        );
        let new = match operator {
            None => self.value(value, array.of)?,
            Some(operator) => {
                let old = build.nth(build.set(SetOp::Constant(array.elements)), number.clone());
                let amount = self.single(value)?;
                let (sum, of) = self.operate(operator, (old, array.of), amount, span)?;
                self.fit(Term::Value(sum, of), value.span, array.of)?
            }
        };
        Ok(Reading::Store(array.elements, number, new))
    }
}
