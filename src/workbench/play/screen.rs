//! What the screen shows of a game, as lines of coloured text.

use super::{Game, Notice, Outlook, Standing};
use crate::diagnostic::Sources;
use crate::model::rules::{NONE, Value, coordinates, point};
use crate::present::draw::{Frame, Sketch};
use crate::present::report::level_title;
use unicode_width::UnicodeWidthStr;

/// The most lines that the list of moves takes.
const LIST_LINES: usize = 4;

/// How a piece of text on the screen is to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// As the terminal writes by default.
    Plain,
    /// A heading.
    Strong,
    /// Of less interest.
    Faint,
    /// Good news.
    Good,
    /// Bad news.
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

/// One line of a screen, in pieces.
pub type Line = Vec<(String, Ink)>;

fn line(text: impl Into<String>, ink: Ink) -> Line {
    vec![(text.into(), ink)]
}

/// `place` is the level's position among those chosen, and how many they are.
pub(crate) fn lines(
    game: &Game,
    sources: &Sources,
    place: (usize, usize),
    commands: &[String],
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
    if let Some(fault) = sketch.plain_view(&frame.state).fault {
        below.push(line(
            format!("A `draw` is left out: {}", fault.message),
            Ink::Bad,
        ));
    }
    if !game.is_over() && !game.controls.others.is_empty() {
        let entries = game
            .controls
            .others
            .iter()
            .zip(1..)
            .map(|((_, label), number)| format!("[{number}] {label}"));
        let list = wrap(&entries.collect::<Vec<_>>(), columns);
        below.extend(paged(list, LIST_LINES, game.page));
    }
    if game.shows_trace {
        let told = game.last_turn(sources).map(|turn| turn.to_string());
        let told = told.as_deref().unwrap_or("No move has been made.");
        let told = told.lines().map(String::from).collect();
        below.extend(paged(told, (rows / 3).max(1), game.page));
    }
    below.extend(
        wrap(&keys(game, commands), columns)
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

/// One page of some lines, and its number if there are others. Pages go round in a circle.
fn paged(texts: Vec<String>, length: usize, page: isize) -> Vec<Line> {
    let pages = texts.len().div_ceil(length);
    let page = page.rem_euclid(pages as isize) as usize;
    let shown = texts.into_iter().skip(page * length).take(length);
    let footer = format!("page {} of {pages}; PgUp and PgDn turn it", page + 1);
    let footer = (pages > 1).then(|| line(footer, Ink::Faint));
    shown
        .map(|text| line(text, Ink::Plain))
        .chain(footer)
        .collect()
}

/// The board with its layers side by side, or as much of it as fits around what the player moves.
fn board(game: &Game, state: &[Value], (columns, rows): (usize, usize)) -> Vec<Line> {
    let (instance, sketch) = (&game.instance, Sketch::new(&game.instance));
    let (board, view) = (instance.board(), sketch.plain_view(state));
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

fn standing(game: &Game) -> Line {
    match game.standing() {
        (Standing::Won, text) => line(text, Ink::Good),
        (Standing::Lost, text) => line(text, Ink::Bad),
        (_, text) => line(text, Ink::Plain),
    }
}

fn notice(game: &Game, sources: &Sources) -> Vec<Line> {
    let ink = match (&game.notice, &game.outlook) {
        (Notice::Refused(_), _) => Ink::Bad,
        (Notice::Hint, Outlook::Plan { .. }) => Ink::Good,
        _ => Ink::Plain,
    };
    let text = game.notice_text(sources);
    // Two lines are always kept, so that the rest of the screen stays still.
    let padding = std::iter::repeat_n("", 2_usize.saturating_sub(text.lines().count()));
    let lines = text.lines().chain(padding);
    lines.map(|text| line(text, ink)).collect()
}

/// What the keys do.
fn keys(game: &Game, commands: &[String]) -> Vec<String> {
    let mut keys = game.key_help();
    if !game.controls.others.is_empty() {
        keys.push("a number makes that move".into());
    }
    [&keys, commands].concat()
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
