//! Builds the tree of a `level` and its claims.

use super::Rule;
use super::declaration::{optional_string, settings, string};
use super::expression::{inner, primary};
use super::node::{Built, Node};
use super::tree::*;

pub(super) fn level(node: &Node) -> Built<Level> {
    Ok(Level {
        name: optional_string(node)?,
        settings: node
            .find(Rule::settings)
            .as_ref()
            .map_or(Ok(Vec::new()), settings)?,
        text: node
            .find(Rule::block_text)
            .map(|text| text.span().part(3, text.text().len() - 6)),
        through_input: node.has(Rule::INPUT),
        claims: node
            .all(Rule::expected)
            .map(|part| Ok((expected(&part)?, part.span())))
            .collect::<Built<_>>()?,
    })
}

fn expected(node: &Node) -> Built<Claim> {
    let claim = claim(&node.find(Rule::claim).ok_or_else(|| node.unforeseen())?)?;
    let settings = settings(node)?;
    Ok(match settings.is_empty() {
        true => claim,
        false => Claim::With(Box::new(claim), settings),
    })
}

fn claim(node: &Node) -> Built<Claim> {
    Ok(match node.parts().next().map(|word| word.rule()) {
        Some(Rule::SOLVABLE) => Claim::Solvable,
        Some(Rule::UNSOLVABLE) => Claim::Unsolvable,
        Some(Rule::UNIQUE) => Claim::Unique(node.all(Rule::name).map(|name| name.word()).collect()),
        Some(Rule::NO) => Claim::NoDeadEnds,
        Some(Rule::NEEDS) => Claim::Needs(inner(node)?),
        Some(Rule::AFTER) => match node.find(Rule::block_text) {
            None => Claim::HoldsAfter(string(node)?, inner(node)?),
            Some(block) => {
                let Name { text, span } = block.word();
                let text = text[3..text.len() - 3].to_owned();
                Claim::BoardAfter(string(node)?, Name { text, span })
            }
        },
        Some(Rule::WINS) => Claim::Wins(string(node)?),
        Some(Rule::FAILS) => Claim::Fails(string(node)?),
        Some(Rule::PRINTS) => Claim::Prints(string(node)?),
        _ => {
            let mut number = primary(&node.parts().next_back().ok_or_else(|| node.unforeseen())?)?;
            if let (ExprKind::Integer(value) | ExprKind::Decimal(value), true) =
                (&mut number.kind, node.has(Rule::minus))
            {
                *value = -*value;
            }
            Claim::Total(node.name()?, number)
        }
    })
}
