//! Chooses the indentation of each line and the blanks within it.

use super::{Atom, Line};
use crate::lang::syntax::token::TokenKind;

const INDENT: &str = "  ";

/// An open bracket.
struct Frame {
    /// The depth of its closing bracket; what it holds lies one deeper.
    depth: usize,
    is_block: bool,
    /// The depth of the statement that it is part of.
    statement: usize,
}

/// Where the layout has got to.
#[derive(Default)]
struct Place {
    frames: Vec<Frame>,
    /// The depth of the line on which the present declaration or statement began.
    statement: usize,
    follows_block: bool,
}

pub(super) fn lay_out(lines: &[Line]) -> String {
    let (mut text, mut place) = (String::new(), Place::default());
    let is_code = |atom: &&Atom| atom.kind != TokenKind::Comment;
    let (mut may_skip, mut skips) = (false, false);
    // The line of code that this one is, or that this comment is about.
    let mut subject = 0;
    for (index, line) in lines.iter().enumerate() {
        let Some(first) = line.first() else {
            skips = may_skip;
            continue;
        };
        subject = subject.max(index);
        while lines
            .get(subject)
            .is_some_and(|line| line.first().filter(is_code).is_none())
        {
            subject += 1;
        }
        let leader = lines.get(subject).map(|line| &line[0]);
        let depth = leader.map_or(0, |leader| {
            place.depth(leader) + usize::from(subject > index && leader.nesting < 0)
        });
        if std::mem::take(&mut skips) && first.nesting >= 0 {
            text.push('\n');
        }
        text += &INDENT.repeat(depth);
        text += first.text;
        for pair in line.windows(2) {
            text += gap(&pair[0], &pair[1]);
            text += pair[1].text;
        }
        text.push('\n');
        // A hook on a line of its own carries its block with it.
        let is_hook = first.text == "on";
        line.iter()
            .filter(is_code)
            .for_each(|atom| place.pass(atom, depth, is_hook));
        may_skip = line
            .iter()
            .rfind(is_code)
            .is_none_or(|last| last.nesting <= 0);
    }
    text
}

impl Place {
    /// The depth of a line that begins with `first`.
    fn depth(&self, first: &Atom) -> usize {
        let frame = self.frames.last();
        let inside = frame.map_or(0, |frame| frame.depth + 1);
        match frame {
            Some(frame) if first.nesting < 0 => frame.depth,
            Some(frame) if !frame.is_block => inside,
            _ if first.begins
                || first.text == ";"
                || first.text == "else" && self.follows_block =>
            {
                inside
            }
            _ => self.statement + 1,
        }
    }

    /// Goes past an atom of a line at `depth`.
    fn pass(&mut self, atom: &Atom, depth: usize, is_hook: bool) {
        self.follows_block = false;
        if atom.begins {
            self.statement = depth;
        }
        if atom.nesting > 0 {
            let depth = if atom.opens_block && !is_hook {
                self.statement
            } else {
                depth
            };
            self.frames.push(Frame {
                depth,
                is_block: atom.opens_block,
                statement: self.statement,
            });
        } else if let Some(frame) = self.frames.pop_if(|_| atom.nesting < 0) {
            (self.statement, self.follows_block) = (frame.statement, frame.is_block);
        }
    }
}

/// The blanks between two neighbours.
fn gap(left: &Atom, right: &Atom) -> &'static str {
    match (left.text, right.text) {
        _ if right.kind == TokenKind::Comment => "  ",
        ("-", "-") => " ",
        ("-", _) if left.is_prefix => "",
        ("(" | "[" | "." | "..", _)
        | (_, ")" | "]" | "." | ".." | "," | ";" | ":")
        | ("{", "}") => "",
        (_, "(" | "[") if !right.is_prefix => "",
        _ => " ",
    }
}
