//! A solution as one self-contained HTML page that steps through it.

use super::palette::escape;
use super::playback::Playback;
use super::scene::Scene;
use crate::analysis::Mark;
use crate::diagnostic::{Code, Diagnostic, printable};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

/// The page, with `$NAME$` wherever something is filled in.
const TEMPLATE: &str = include_str!("page.html");
const MOST_MOVES: usize = 100_000;

/// `summary` is written under the title.
pub(crate) fn page(playback: &Playback, summary: &str) -> Result<String, Diagnostic> {
    if playback.moves() > MOST_MOVES {
        return Err(
            Diagnostic::new(Code::TooLarge, "this solution is too long for a page")
                .label(
                    playback.sketch.instance.level.span,
                    format!(
                        "it has {} moves, and the limit is {MOST_MOVES}",
                        playback.moves()
                    ),
                )
                .help("write an `.svg` file"),
        );
    }
    let scene = Scene::new(playback)?;
    let sprites = scene.sprites();
    let frames = playback.frames.iter().enumerate().map(|(index, frame)| {
        json!({
            "move": index.checked_sub(1).map(|turn| printable(&playback.replay.labels[turn])),
            "totals": frame.totals,
            "variables": playback.sketch.captions(&frame.state),
            "places": sprites.iter().map(|sprite| scene.position(sprite, &frame.state)).collect::<Vec<_>>(),
        })
    });
    // No `<` may stand in a script, where it could begin the closing tag.
    let frames = frames
        .collect::<serde_json::Value>()
        .to_string()
        .replace('<', "\\u003c");

    let (mut drawing, tiles) = scene.board();
    // Where many things move, old trails would only hide the board.
    let lasts = if playback.is_one_path() {
        playback.frames.len()
    } else {
        1
    };
    for turn in (0..playback.moves()).filter(|&turn| playback.hops(turn..turn + 1).next().is_some())
    {
        drawing += &during(
            turn + 1,
            turn + 1 + lasts,
            &scene.trails(playback.hops(turn..turn + 1)),
        );
    }
    drawing += &(tiles + &marks(playback, &scene));
    drawing.extend(
        sprites
            .iter()
            .map(|sprite| format!(r#"<g class="piece">{}</g>"#, sprite.drawing)),
    );
    let (width, height) = (scene.size.0 + 4, scene.size.1 + 4);
    let board = format!(
        r#"<svg id="board" role="img" aria-label="The board" viewBox="-2 -2 {width} {height}" width="{}">{drawing}</svg>"#,
        width * 2
    );
    let entry = |(drawing, name): (String, &str)| {
        format!(
            r#"<li><svg viewBox="-16 -16 32 32">{drawing}</svg>{}</li>"#,
            escape(name)
        )
    };
    let legend: String = scene.legend().into_iter().map(entry).collect();
    let (title, summary) = (escape(&playback.title()), escape(summary));

    // One pass, so that what is filled in is never searched for names.
    let fill = |(index, part): (usize, &'static str)| match (index % 2, part) {
        (1, "TITLE") => title.as_str(),
        (1, "SUMMARY") => &summary,
        (1, "BOARD") if playback.sketch.instance.rules.has_grid() => &board,
        (1, "LEGEND") => &legend,
        (1, "FRAMES") => &frames,
        (1, _) => "",
        _ => part,
    };
    Ok(TEMPLATE.split('$').enumerate().map(fill).collect())
}

/// Each mark once for each unbroken run of frames that has it.
fn marks(playback: &Playback, scene: &Scene) -> String {
    let (mut drawn, mut since) = (String::new(), BTreeMap::<Mark, usize>::new());
    for index in 0..=playback.frames.len() {
        let frame = playback.frames.get(index);
        let present: BTreeSet<Mark> = frame
            .into_iter()
            .flat_map(|frame| playback.sketch.marks(&frame.state))
            .collect();
        for (mark, &first) in since.iter().filter(|(mark, _)| !present.contains(mark)) {
            drawn += &during(first, index, &scene.mark(mark));
        }
        since = present
            .into_iter()
            .map(|mark| (mark.clone(), since.get(&mark).copied().unwrap_or(index)))
            .collect();
    }
    drawn
}

/// Something that the page shows from one frame up to, but not in, another.
fn during(first: usize, end: usize, drawing: &str) -> String {
    format!(r#"<g data-from="{first}" data-until="{end}">{drawing}</g>"#)
}
