//! A solution as one SVG picture: a board with the path on it, or a row of boards.

use super::elements::*;
use super::ground::Ground;
use super::playback::{Playback, shorten};
use super::scene::Scene;
use super::sketch::View;
use crate::diagnostic::Diagnostic;
use std::ops::Range;

/// The most boards in a picture, the start included. A longer solution has several moves on each.
const MOST_PANELS: usize = 12;
/// The same, where there is no board to draw.
const MOST_CARDS: usize = 64;
/// Panels stand side by side up to this width, and a wider picture is scaled to twice this.
const WIDTH: i64 = 1000;
const MARGIN: i64 = 20;
/// The height of a line of small text, and about the width of one of its characters.
const LINE: i64 = 18;
const LETTER: i64 = 7;

/// `summary` is written under the title.
pub(crate) fn svg(playback: &Playback, summary: &str) -> Result<String, Diagnostic> {
    let scene = Scene::new(&playback.sketch)?;
    let runs = runs(
        playback,
        if scene.is_blank {
            MOST_CARDS
        } else {
            MOST_PANELS
        },
    );
    let shown = |run: &Range<usize>| playback.view(if playback.is_one_path { 0 } else { run.end });
    let views: Vec<View> = runs.iter().map(shown).collect::<Result<_, _>>()?;
    let when = if playback.is_one_path {
        "at the end, "
    } else {
        ""
    };
    let captions = |run: &Range<usize>| {
        playback
            .sketch
            .captions(&playback.frames[run.end].state)
            .into_iter()
            .map(|caption| format!("{when}{caption}"))
            .collect()
    };
    let captions: Vec<Vec<String>> = runs.iter().map(captions).collect();
    let texts = captions.iter().flatten().cloned().chain(
        playback
            .replay
            .labels
            .iter()
            .map(|label| format!("00: {label}")),
    );
    let longest = texts
        .map(|text| text.chars().count() as i64)
        .max()
        .unwrap_or(0)
        .min(60);
    let width = scene.geometry.size.0.max(longest * LETTER);
    let height = LINE + 4 + scene.geometry.size.1 + LINE * captions[0].len() as i64;
    let rows = runs
        .len()
        .div_ceil((WIDTH / (width + MARGIN)).max(1) as usize);
    let columns = runs.len().div_ceil(rows);
    let title = shorten(&playback.title(), 100);
    let across = (columns as i64 * (width + MARGIN) - MARGIN)
        .max(title.chars().count() as i64 * 10)
        .max(320);

    let mut body = format!(
        r#"<g font-weight="700">{}</g>"#,
        line((MARGIN, MARGIN + 14), 17, INK, &title)
    );
    body += &line(
        (MARGIN, MARGIN + 34),
        13,
        FAINT,
        &shorten(summary, (across / 8) as usize),
    );
    let top = MARGIN + 48 - if runs.len() == 1 { LINE } else { 0 };
    for (index, (run, captions)) in runs.iter().zip(&captions).enumerate() {
        let fitted = |text: &str| shorten(text, (width / LETTER) as usize);
        let mut panel = if runs.len() > 1 {
            line((0, 14), 12, INK, &fitted(&playback.caption(run.clone())))
        } else {
            String::new()
        };
        panel += &placed(
            (0, LINE + 4),
            &drawing(playback, &scene, &views[index], run.clone()),
        );
        for (row, caption) in (1..).zip(captions) {
            panel += &line(
                (0, LINE + scene.geometry.size.1 + row * LINE),
                12,
                FAINT,
                &fitted(caption),
            );
        }
        let (column, row) = ((index % columns) as i64, (index / columns) as i64);
        body += &(placed(
            (
                MARGIN + column * (width + MARGIN),
                top + row * (height + MARGIN / 2),
            ),
            &panel,
        ) + "\n");
    }
    let bottom = top + rows as i64 * (height + MARGIN / 2);
    let (key, key_height) = legend(&scene, &views, across);
    body += &placed((MARGIN, bottom), &key);

    let (across, down) = (across + 2 * MARGIN, bottom + key_height + MARGIN / 2);
    let Ground {
        fills,
        emblems,
        walls,
    } = &scene.ground;
    let shown = across.min(2 * WIDTH);
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {across} {down}\" width=\"{shown}\" height=\"{}\" \
         font-family=\"system-ui, sans-serif\" role=\"img\">\n<title>{}</title>\n<desc>{}</desc>\n\
         <defs><g id=\"ground\">{fills}</g><g id=\"tiles\">{emblems}</g><g id=\"walls\">{walls}</g></defs>\n\
         <rect width=\"{across}\" height=\"{down}\" rx=\"10\" fill=\"{PAPER}\"/>\n{body}\n</svg>\n",
        (down * shown / across).max(1),
        escape(&title),
        escape(summary),
    ))
}

/// The moves that each panel shows.
fn runs(playback: &Playback, most: usize) -> Vec<Range<usize>> {
    let moves = playback.moves();
    let count = moves.min(most - 1);
    let later = (0..count).map(|index| index * moves / count..(index + 1) * moves / count);
    if playback.is_one_path {
        std::iter::once(0..moves).collect()
    } else {
        std::iter::once(0..0).chain(later).collect()
    }
}

/// The board after some moves, with their trails. A lone path leads from its piece to a ring.
fn drawing(playback: &Playback, scene: &Scene, view: &View, turns: Range<usize>) -> String {
    let trails = scene.trails(playback.hops(turns.clone()));
    let [marks, covering] = scene.marks(view);
    // A trail runs under the symbols of tiles, but a mark could cover it altogether.
    let mut drawing = match marks.is_empty() {
        true => format!(r##"<use href="#ground"/>{trails}<use href="#tiles"/>"##),
        false => format!(r##"<use href="#ground"/><use href="#tiles"/>{marks}{trails}"##),
    };
    if !scene.ground.walls.is_empty() {
        drawing += r##"<use href="#walls"/>"##;
    }
    if playback.is_one_path {
        drawing.extend(playback.hops(turns).last().map(|hop| scene.finish(hop)));
    }
    let figures = view.figures.iter().rev();
    let sprites = figures.filter_map(|figure| scene.sprite(figure));
    drawing.extend(sprites.map(|sprite| placed(sprite.position, &sprite.drawing)));
    drawing + &covering
}

/// The legend in rows of at most `width`, and its height.
fn legend(scene: &Scene, views: &[View], width: i64) -> (String, i64) {
    let (mut drawn, mut x, mut y) = (String::new(), 0, 0);
    for (drawing, name) in scene.legend(views) {
        let name = shorten(name, 30);
        let length = 40 + name.chars().count() as i64 * LETTER;
        if drawn.is_empty() || x + length > width {
            (x, y) = (0, y + 26);
        }
        drawn += &placed(
            (x + 10, y - 12),
            &format!(r#"<g transform="scale(.65)">{drawing}</g>"#),
        );
        drawn += &line((x + 25, y - 8), 12, FAINT, &name);
        x += length;
    }
    (drawn, y)
}
