//! What the screen shows of a game, as lines of coloured text.

use super::game::{Game, Notice, Outlook};
use crate::analysis::Sketch;
use crate::diagnostic::{Sources, Style, plural};
use crate::output::level_title;
use crate::reference::Machine;
use crate::render::Frame;
use crate::rules::{NONE, Number, Value, coordinates, point};
use unicode_width::UnicodeWidthStr;

/// The most lines that the list of moves takes.
const LIST_LINES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ink {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    /// One of the terminal's 256 colours.
    Tint(u8),
    /// The selected piece, or the cursor.
    Chosen,
}

impl Ink {
    /// The nearest to a CSS colour in the terminal's cube of six levels of red, green and blue.
    fn tint(colour: &str) -> Self {
        let level = |part: u8| part.saturating_sub(35) / 40;
        csscolorparser::parse(colour).map_or(Self::Plain, |colour| {
            let [red, green, blue, _] = colour.to_rgba8().map(level);
            Self::Tint(16 + 36 * red + 6 * green + blue)
        })
    }
}

pub(super) type Line = Vec<(String, Ink)>;

fn line(text: impl Into<String>, ink: Ink) -> Line {
    vec![(text.into(), ink)]
}

/// `place` is the level's position among those chosen, and how many they are.
pub(super) fn lines(
    game: &Game,
    sources: &Sources,
    place: (usize, usize),
    (columns, rows): (usize, usize),
) -> Vec<Line> {
    let (instance, sketch) = (&game.instance, Sketch::new(&game.instance));
    let frame = Frame::at_end(instance, &game.replay);
    let title = instance
        .rules
        .title
        .iter()
        .cloned()
        .chain([level_title(&instance.level.name)])
        .collect::<Vec<_>>();
    let numbering = if place.1 > 1 {
        format!("  {} of {}", place.0 + 1, place.1)
    } else {
        String::new()
    };
    let mut lines = vec![
        vec![(title.join(": "), Ink::Strong), (numbering, Ink::Faint)],
        Line::new(),
    ];

    let mut below = vec![Line::new()];
    let mut facts = [
        vec![frame.totals],
        sketch.captions(&frame.state),
        sketch.legend(),
    ]
    .concat();
    facts.extend(
        game.replay
            .labels
            .last()
            .map(|label| format!("last move {label}")),
    );
    below.extend(
        wrap(&facts, columns)
            .into_iter()
            .map(|text| line(text, Ink::Plain)),
    );
    below.extend([standing(game)].into_iter().chain(notice(game, sources)));
    if !game.is_over() && !game.controls.others.is_empty() {
        let entries = game
            .controls
            .others
            .iter()
            .zip(1..)
            .map(|((_, label), number)| format!("[{number}] {label}"));
        let list = wrap(&entries.collect::<Vec<_>>(), columns);
        let pages = list.len().div_ceil(LIST_LINES);
        let page = game.page.rem_euclid(pages as isize) as usize;
        below.extend(
            list.into_iter()
                .skip(page * LIST_LINES)
                .take(LIST_LINES)
                .map(|text| line(text, Ink::Plain)),
        );
        below.extend((pages > 1).then(|| {
            line(
                format!("page {} of {pages}; PgUp and PgDn turn it", page + 1),
                Ink::Faint,
            )
        }));
    }
    below.extend(
        wrap(&keys(game, place.1), columns)
            .into_iter()
            .map(|text| line(text, Ink::Faint)),
    );

    lines.extend(board(
        game,
        &frame.state,
        (
            columns,
            rows.saturating_sub(lines.len() + below.len()).max(3),
        ),
    ));
    lines.extend(below);
    lines.truncate(rows);
    lines
}

/// The board with its layers side by side, or as much of it as fits around what the player moves.
fn board(game: &Game, state: &[Value], (columns, rows): (usize, usize)) -> Vec<Line> {
    let (instance, sketch) = (&game.instance, Sketch::new(&game.instance));
    let (board, view) = (instance.board(), sketch.view(state));
    let glyphs = sketch.glyphs(&view);
    let on_grid = || (0..instance.pieces.len()).filter(|&piece| state[piece] != NONE);
    let selected = game.selected.filter(|_| game.controls.pieces.len() > 1);
    let glyph = |cell: Value| {
        let glyph = glyphs.at(cell);
        let is_solid = board.square(cell).is_some_and(|square| square.solid);
        let ink = match glyph.colour {
            _ if game.cursor == Some(cell) => Ink::Chosen,
            _ if selected.is_some() && glyph.piece == selected => Ink::Chosen,
            Some(colour) => Ink::tint(&colour),
            None if is_solid => Ink::Faint,
            None => Ink::Plain,
        };
        (glyph.text, ink)
    };
    let focus = game
        .cursor
        .or(selected.or(on_grid().next()).map(|piece| state[piece]))
        .unwrap_or(0);
    let ([x, y, z], [width, height, depth]) = (coordinates(focus), board.size);
    let window = |focus: i64, room: usize, length: usize| {
        let first = (focus as usize)
            .saturating_sub(room / 2)
            .min(length.saturating_sub(room));
        first as i64..(first + room).min(length) as i64
    };
    let near = window(y, rows, height)
        .flat_map(|y| window(x, columns / 2, width).map(move |x| point(x, y, z)));
    let pitch = near
        .chain(on_grid().map(|piece| state[piece]))
        .map(|cell| glyph(cell).0.width())
        .max()
        .unwrap_or(1)
        + 1;
    let row = |y: i64| {
        let mut row = Line::new();
        for z in window(z, (columns / (width * pitch + 3)).max(1), depth) {
            for (text, ink) in window(x, columns / pitch, width).map(|x| glyph(point(x, y, z))) {
                row.extend([
                    (" ".repeat(pitch.saturating_sub(text.width())), Ink::Plain),
                    (text, ink),
                ]);
            }
            row.push(("   ".into(), Ink::Plain));
        }
        row
    };
    window(y, rows, height).map(row).collect()
}

/// Whether the game is won or lost.
fn standing(game: &Game) -> Line {
    let rules = &game.instance.rules;
    let (reached, number) = (game.replay.optimum, |value| {
        Number::new(value, rules.optimum_is_decimal())
    });
    match (&game.outlook, game.optimum) {
        (_, Some(best)) if game.is_goal && reached == best => line(
            format!("Solved, and {} is the best possible.", number(best)),
            Ink::Good,
        ),
        (_, Some(best)) if game.is_over() => line(
            format!(
                "Solved with {}; the best is {}.",
                number(reached),
                number(best)
            ),
            Ink::Good,
        ),
        _ if game.is_over() => line("Solved.", Ink::Good),
        (Outlook::Lost, _) if game.replay.actions.is_empty() => {
            line("This level is unsolvable.", Ink::Bad)
        }
        (Outlook::Lost, _) => line("Lost: no goal can be reached from here.", Ink::Bad),
        (&Outlook::Plan { value, .. }, Some(best)) if rules.maximize.is_some() && value < best => {
            line(
                format!(
                    "Lost: from here the value can reach only {}, and the best is {}.",
                    number(value),
                    number(best)
                ),
                Ink::Bad,
            )
        }
        _ if game.is_goal => line(format!("Value {} so far.", number(reached)), Ink::Plain),
        _ => Line::new(),
    }
}

fn notice(game: &Game, sources: &Sources) -> Vec<Line> {
    let (text, ink) = match (&game.notice, &game.outlook) {
        (Notice::None, _) if game.entry > 0 => {
            (format!("Move {}… Enter makes it.", game.entry), Ink::Plain)
        }
        (Notice::None, _) => (String::new(), Ink::Plain),
        (Notice::Text(text), _) => (text.clone(), Ink::Plain),
        (Notice::Refused(refusal), _) => {
            let (source, rule) = (
                sources.get(refusal.span.file),
                sources
                    .text(refusal.span)
                    .lines()
                    .next()
                    .unwrap_or_default(),
            );
            let (reason, line) = (
                game.instance.explain_refusal(refusal),
                source.position(refusal.span.start()).0,
            );
            (
                format!("Not allowed: {reason}.\n{}:{line}: {rule}", source.name),
                Ink::Bad,
            )
        }
        (Notice::Fault(fault), _) | (Notice::Hint, Outlook::Faulty(fault)) => {
            (fault.render(sources, Style::Plain), Ink::Plain)
        }
        (Notice::Hint, Outlook::Plan { actions, .. }) => (hint(game, actions), Ink::Good),
        (Notice::Hint, Outlook::Pending) => ("Looking for a hint…".into(), Ink::Plain),
        (Notice::Hint, Outlook::Lost) => ("Hint: undo, or restart.".into(), Ink::Plain),
        (Notice::Hint, Outlook::Unknown) => {
            ("No hint: the search reached a limit.".into(), Ink::Plain)
        }
    };
    // Two lines are always kept, so that the rest of the screen stays still.
    let padding = std::iter::repeat_n("", 2_usize.saturating_sub(text.lines().count()));
    text.lines()
        .chain(padding)
        .map(|text| line(text, ink))
        .collect()
}

fn hint(game: &Game, plan: &[usize]) -> String {
    let Some(&action) = plan.first() else {
        return "Hint: stop here.".into();
    };
    let mut machine = Machine::new(&game.instance);
    machine.load(&game.replay.end);
    let number = game
        .controls
        .others
        .iter()
        .position(|(other, _)| *other == action)
        .map(|index| format!("[{}] ", index + 1));
    let label = machine.label(action).unwrap_or_default();
    format!(
        "Hint: {}{label} ({} to go).",
        number.unwrap_or_default(),
        plural(plan.len(), "move")
    )
}

fn keys(game: &Game, levels: usize) -> Vec<String> {
    let controls = &game.controls;
    let keys = [
        (game.cursor.is_some(), "arrows point"),
        (game.cursor.is_some(), "Enter plays there"),
        (controls.has_arrows(), "arrows move"),
        (game.instance.board().size[2] > 1, "< up   > down"),
        (controls.has_heading(0), "space waits"),
        (controls.pieces.len() > 1, "Tab next piece"),
        (!controls.others.is_empty(), "a number makes that move"),
        (true, "u undo   r restart   h hint"),
        (levels > 1, "n/p level"),
        (true, "q quit"),
    ];
    keys.into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| text.into())
        .collect()
}

/// Sets items in lines of at most `columns`, never breaking one.
fn wrap(items: &[String], columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(last) if last.width() + 3 + item.width() <= columns => {
                *last += &format!("   {item}")
            }
            _ => lines.push(item.clone()),
        }
    }
    lines
}
