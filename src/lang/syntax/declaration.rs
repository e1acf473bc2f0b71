//! Builds top-level declarations.

use super::expression::{expr, exprs, inner};
use super::input::input_block;
use super::level::level;
use super::node::{Built, Node};
use super::statement::{body, statement};
use super::tree::*;
use super::{Rule, literal};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn item(node: Node) -> Built<Item> {
    let part = node
        .parts()
        .find(|part| part.rule() != Rule::REPLACE)
        .ok_or_else(|| node.unforeseen())?;
    let declaration = declaration(&part)?;
    let span = node.span().to(part.span());
    if let (Some(word), Rule::import) = (node.find(Rule::REPLACE), part.rule()) {
        let error = Diagnostic::new(Code::Misplaced, "a `use` cannot be replaced")
            .label(word.span(), "not allowed here");
        return Err(error.help("`use` the puzzle that you want in the first place"));
    }
    let head = match declaration.identity() {
        (_, Some(name)) => span.to(name.span),
        (sort, None) if part.text().starts_with(sort.words()) => {
            span.to(part.span().part(0, sort.words().len()))
        }
        _ => span,
    };
    Ok(Item {
        head,
        span,
        replaces: node.has(Rule::REPLACE),
        declaration,
    })
}

fn declaration(node: &Node) -> Built<Declaration> {
    let names = || node.all(Rule::name).map(|name| name.word());
    Ok(match node.rule() {
        Rule::removal => {
            let words = node
                .parts()
                .skip(1)
                .filter(|part| part.rule() != Rule::name);
            let sort =
                Sort::from_words(&words.map(|word| word.text()).collect::<Vec<_>>().join(" "));
            Declaration::Remove(sort.ok_or_else(|| node.unforeseen())?, names().next())
        }
        Rule::title => Declaration::Title(string(node)?),
        Rule::import => Declaration::Use(string(node)?),
        Rule::param => Declaration::Param(node.name()?, inner(node)?),
        Rule::grid => {
            let size = node
                .find(Rule::grid_size)
                .as_ref()
                .map_or(Ok(Vec::new()), exprs)?;
            let layered = node.option(Rule::THREE_D)? || size.len() == 3;
            if let (true, [width, height]) = (layered, &size[..]) {
                let error = Diagnostic::new(Code::WrongArguments, "a 3D grid has three sizes");
                let error = error.label(width.span.to(height.span), "only two are given");
                return Err(error.help("add the number of layers, as in `grid 8 by 8 by 2`"));
            }
            let lattice =
                |word| Node::once(node.all(Rule::lattice).filter(|option| option.has(word)));
            Declaration::Grid(Grid {
                layered,
                wrap: node.option(Rule::WRAP)?,
                ragged: node.option(Rule::RAGGED)?,
                spaced: node.option(Rule::SPACED)?,
                hex: lattice(Rule::HEX)?.is_some(),
                edges: lattice(Rule::EDGES)?.is_some(),
                size,
            })
        }
        Rule::directions => {
            let direction = |part: Node| {
                Ok(Direction {
                    name: part.name()?,
                    offset: exprs(&part)?.pop(),
                    label: optional_string(&part)?,
                })
            };
            Declaration::Directions(
                node.all(Rule::direction)
                    .map(direction)
                    .collect::<Built<_>>()?,
            )
        }
        Rule::link => Declaration::Link(Link {
            parameters: parameters(node)?,
            guard: clause(node, Rule::guard)?,
            target: inner(node)?,
        }),
        Rule::tile => Declaration::Tile(tile(node)?),
        Rule::piece => Declaration::Piece(piece(node)?),
        Rule::flag => Declaration::Flag(node.name()?, exprs(node)?.pop()),
        Rule::legend => Declaration::Legend(legend(node)?),
        Rule::variable => {
            let mut amounts = node.all(Rule::amount).map(expr);
            Declaration::Variable(Variable {
                name: node.name()?,
                axes: axes(node)?,
                is_set: node.has(Rule::SET),
                domain: amounts.next().unwrap_or_else(|| inner(node))?,
                capacity: amounts.next().transpose()?,
                initial: clause(node, Rule::initial)?,
            })
        }
        Rule::table => Declaration::Table(Table {
            name: node.name()?,
            axes: axes(node)?,
            holds: holds(node)?,
            value: inner(node)?,
        }),
        Rule::enumeration => Declaration::Enum(node.name()?, names().skip(1).collect()),
        Rule::clock => Declaration::Clock(node.name()?, inner(node)?),
        Rule::counter if node.has(Rule::EVENT) => Declaration::Event(node.name()?),
        Rule::counter => Declaration::Counter(node.name()?),
        Rule::definition => {
            let value = match node.find(Rule::block) {
                Some(block) => Expr {
                    kind: ExprKind::Computed(body(node)?),
                    span: block.span(),
                    height: 1,
                },
                None => inner(node)?,
            };
            Declaration::Definition(node.name()?, parameters(node)?, value)
        }
        Rule::action => Declaration::Action(node.name()?, parameters(node)?, body(node)?),
        Rule::move_rule => Declaration::Move(Move {
            name: node.name()?,
            parameters: parameters(node)?,
            guard: clause(node, Rule::guard)?,
            cost: clause(node, Rule::price)?,
            label: clause(node, Rule::label)?,
            key: clause(node, Rule::hotkey)?,
            body: body(node)?,
        }),
        Rule::after_move => Declaration::After(body(node)?),
        Rule::start => Declaration::Start(body(node)?),
        Rule::never => Declaration::Never(inner(node)?),
        Rule::check => {
            Declaration::Check(inner(node)?, literal::message(&node.get(Rule::string)?)?)
        }
        Rule::goal => Declaration::Goal(inner(node)?, node.has(Rule::ALSO)),
        Rule::minimize => Declaration::Minimize(names().collect()),
        Rule::maximize => Declaration::Maximize(inner(node)?),
        Rule::ties => Declaration::Ties,
        Rule::input => Declaration::Input(input_block(node.get(Rule::input_block)?)?),
        Rule::output => {
            let block = node
                .find(Rule::print)
                .map_or_else(|| body(node), |print| Ok(vec![statement(print)?]))?;
            match node.get(Rule::verdict)?.text() {
                "solved" => Declaration::Output(Verdict::Solved, block),
                "unsolvable" => Declaration::Output(Verdict::Unsolvable, block),
                "unknown" => Declaration::Output(Verdict::Unknown, block),
                "finished" => Declaration::ClosingOutput(block),
                _ => Declaration::InvalidOutput(block),
            }
        }
        Rule::draw => Declaration::Draw(super::appearance::draw(node)?),
        Rule::sprite => Declaration::Sprite(super::appearance::sprite(node)?),
        Rule::hide => Declaration::Hide(names().collect()),
        Rule::guide => Declaration::Guide(inner(node)?),
        Rule::bound => Declaration::Bound(Bound {
            subject: node.name()?,
            sign: node.get(Rule::limit)?.word(),
            limit: inner(node)?,
        }),
        Rule::prefer => Declaration::Prefer(node.has(Rule::MORE), names().collect()),
        Rule::alike => Declaration::Alike(node.name()?),
        Rule::keep => {
            let words = node.all(Rule::advice_sort);
            Declaration::Keep(
                words
                    .filter_map(|word| Sort::from_words(word.text()))
                    .collect(),
            )
        }
        Rule::level => Declaration::Level(level(node)?),
        _ => return Err(node.unforeseen()),
    })
}

pub(super) fn string(node: &Node) -> Built<Name> {
    literal::string(&node.get(Rule::string)?)
}

pub(super) fn optional_string(node: &Node) -> Built<Option<Name>> {
    node.find(Rule::string)
        .as_ref()
        .map(literal::string)
        .transpose()
}

/// The expression of an optional part such as `when …`.
pub(super) fn clause(node: &Node, rule: Rule) -> Built<Option<Expr>> {
    Node::once(node.all(rule))?.as_ref().map(inner).transpose()
}

pub(super) fn axes(node: &Node) -> Built<Vec<(Option<Name>, Expr)>> {
    let axis = |axis: Node| Ok((axis.find(Rule::name).map(|name| name.word()), inner(&axis)?));
    node.all(Rule::axis).map(axis).collect()
}

pub(super) fn holds(node: &Node) -> Built<Option<Holds>> {
    let holds = |part: Node| {
        Ok(Holds {
            is_set: part.has(Rule::SET),
            members: inner(&part)?,
        })
    };
    node.find(Rule::holds).map(holds).transpose()
}

fn parameters(node: &Node) -> Built<Vec<Parameter>> {
    let parameter = |part: Node| {
        let mut sets = exprs(&part)?;
        let domain = sets.pop().ok_or_else(|| part.unforeseen())?;
        Ok(Parameter {
            name: part.name()?,
            each: sets.pop(),
            domain,
        })
    };
    node.all(Rule::parameters)
        .flat_map(|list| list.parts())
        .map(parameter)
        .collect()
}

fn symbols(node: &Node) -> Built<Vec<SymbolRange>> {
    node.all(Rule::symbols)
        .flat_map(|list| list.parts())
        .map(|range| literal::symbol_range(&range))
        .collect()
}

fn traits(node: &Node) -> Built<Traits> {
    let look = |word| {
        Node::once(node.all(Rule::look).filter(|look| look.has(word)))?
            .as_ref()
            .map(string)
            .transpose()
    };
    let part = |word| {
        Node::once(
            node.all(Rule::quota)
                .filter(|quota| quota.has(word) || quota.has(Rule::EXACTLY)),
        )
    };
    let (least, most) = (part(Rule::LEAST)?, part(Rule::MOST)?);
    let number = |bound: &Option<Node>, open| {
        bound.as_ref().map_or(Ok(open), |bound| {
            literal::integer(&bound.get(Rule::integer)?)
        })
    };
    let quota = match least.as_ref().or(most.as_ref()) {
        Some(first) => Some(Quota {
            least: number(&least, 0)?,
            most: number(&most, usize::MAX)?,
            span: first.span(),
        }),
        None => None,
    };
    if let Some(quota) = quota.filter(|quota| quota.least > quota.most) {
        let error = Diagnostic::new(
            Code::BadLiteral,
            format!(
                "no count is at least {} and at most {}",
                quota.least, quota.most
            ),
        );
        return Err(error
            .label(quota.span, "no level could meet this")
            .help("swap the two numbers"));
    }
    Ok(Traits {
        quota,
        color: look(Rule::COLOR)?,
        shape: look(Rule::SHAPE)?,
    })
}

fn tile(node: &Node) -> Built<Tile> {
    let hook = |word| {
        Node::once(node.all(Rule::hook).filter(|hook| hook.has(word)))?
            .as_ref()
            .map(body)
            .transpose()
    };
    let becomes = Node::once(node.all(Rule::becomes))?;
    Ok(Tile {
        name: node.name()?,
        symbols: symbols(node)?,
        solid: node.option(Rule::SOLID)?,
        becomes: becomes
            .iter()
            .flat_map(|list| list.all(Rule::name))
            .map(|name| name.word())
            .collect(),
        traits: traits(node)?,
        enter: hook(Rule::ENTER)?,
        leave: hook(Rule::LEAVE)?,
    })
}

fn piece(node: &Node) -> Built<Piece> {
    let spelling = |part: Node| Ok((symbols(&part)?, part.name()?));
    let amount = |rule| {
        Node::once(node.all(rule))?
            .map(|part| expr(part.get(Rule::amount)?))
            .transpose()
    };
    let is_joining =
        |part: &Node| matches!(part.rule(), Rule::JOINED | Rule::GROUPED | Rule::SCATTERED);
    let joining = Node::once(node.parts().filter(is_joining))?;
    Ok(Piece {
        name: node.name()?,
        many: node.has(Rule::PIECES),
        spellings: node
            .all(Rule::spelling)
            .map(spelling)
            .collect::<Built<_>>()?,
        joined: joining.is_some(),
        grouped: node.has(Rule::GROUPED),
        scattered: node.has(Rule::SCATTERED),
        alike: node.option(Rule::ALIKE)?,
        passable: node.option(Rule::PASSABLE)?,
        chain: Node::once(node.all(Rule::chain))?
            .as_ref()
            .map_or(Ok(Vec::new()), symbols)?,
        grows: amount(Rule::grows)?,
        spare: amount(Rule::spare)?,
        traits: traits(node)?,
        position: clause(node, Rule::position)?,
    })
}

fn legend(node: &Node) -> Built<Legend> {
    let occupant = |part: Node| Ok((part.name()?, settings(&part)?));
    let symbol = node.parts().nth(1).ok_or_else(|| node.unforeseen())?;
    let written = literal::symbol(&symbol)?;
    Ok(Legend {
        symbol: SymbolRange {
            first: written,
            last: written,
            span: symbol.span(),
        },
        occupants: node
            .all(Rule::occupant)
            .map(occupant)
            .collect::<Built<_>>()?,
        tile: node.name()?,
    })
}

/// Each `name = value` among the parts of `node`.
pub(super) fn settings(node: &Node) -> Built<Vec<(Name, Expr)>> {
    let setting = |part: Node| Ok((part.name()?, inner(&part)?));
    node.all(Rule::setting).map(setting).collect()
}
