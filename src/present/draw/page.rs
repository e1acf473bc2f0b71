//! A solution as one self-contained HTML page that steps through it.

use super::elements::escape;
use super::geometry::Point;
use super::playback::Playback;
use super::scene::Scene;
use crate::diagnostic::{Code, Diagnostic, printable};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// The page, with `$NAME$` wherever something is filled in.
const TEMPLATE: &str = include_str!("page.html");
const MOST_MOVES: usize = 100_000;

/// What the page's script knows of one frame.
#[derive(Serialize)]
struct FrameRecord<'a> {
    #[serde(rename = "move")]
    label: Option<String>,
    totals: &'a str,
    variables: Vec<String>,
    /// Where each piece is, from the last piece to the first.
    places: Places,
}

type Places = Vec<Option<Point>>;

/// `summary` is written under the title.
pub(crate) fn page(playback: &Playback, summary: &str) -> Result<String, Diagnostic> {
    let (instance, moves) = (playback.sketch.instance, playback.moves());
    if moves > MOST_MOVES {
        let label = format!("it has {moves} moves, and the limit is {MOST_MOVES}");
        let error = Diagnostic::new(Code::TooLarge, "this solution is too long for a page")
            .label(instance.level.span, label)
            .help("write an `.svg` file");
        return Err(error);
    }
    let scene = Scene::new(&playback.sketch)?;
    let (board, places) = board(playback, &scene)?;
    let frames = frame_records(playback, places);
    let entry = |(drawing, name): (String, &str)| {
        let name = escape(name);
        format!(r#"<li><svg viewBox="-16 -16 32 32">{drawing}</svg>{name}</li>"#)
    };
    let samples = [0, moves / 2, moves].map(|frame| playback.view(frame));
    let samples: Vec<_> = samples.into_iter().collect::<Result<_, _>>()?;
    let entries = scene.legend(&samples).into_iter();
    let legend: String = entries.map(entry).collect();
    let (title, summary) = (escape(&playback.title()), escape(summary));

    // One pass, so that what is filled in is never searched for names.
    let fill = |(index, part): (usize, &'static str)| match (index % 2, part) {
        (1, "TITLE") => title.as_str(),
        (1, "SUMMARY") => &summary,
        (1, "BOARD") if !scene.is_blank => &board,
        (1, "LEGEND") => &legend,
        (1, "FRAMES") => &frames,
        (1, _) => "",
        _ => part,
    };
    Ok(TEMPLATE.split('$').enumerate().map(fill).collect())
}

/// Every frame, as JSON that may stand in a script.
fn frame_records(playback: &Playback, places: Vec<Places>) -> String {
    let labels = playback.replay.labels.iter();
    let labels = [None].into_iter().chain(labels.map(Some));
    let frames = playback.frames.iter().zip(labels).zip(places);
    let records = frames.map(|((frame, label), places)| FrameRecord {
        label: label.map(|label| printable(label)),
        totals: &frame.totals,
        variables: playback.sketch.captions(&frame.state),
        places,
    });
    let json = serde_json::to_string(&records.collect::<Vec<_>>()).unwrap_or_default();
    // No `<` may stand in a script, where it could begin the closing tag.
    json.replace('<', "\\u003c")
}

/// The picture with all that it ever shows, and for each frame where the pieces are.
fn board(playback: &Playback, scene: &Scene) -> Result<(String, Vec<Places>), Diagnostic> {
    let (mut marks, mut covering) = (Timeline::default(), Timeline::default());
    let mut pieces: Vec<Timeline<String>> = Vec::new();
    let mut places = Vec::new();
    for frame in 0..playback.frames.len() {
        let view = playback.view(frame)?;
        pieces.resize_with(view.figures.len(), Timeline::default);
        let mut positions = Vec::new();
        for (timeline, figure) in pieces.iter_mut().zip(view.figures.iter().rev()) {
            let sprite = scene.sprite(figure);
            positions.push(sprite.as_ref().map(|sprite| sprite.position));
            timeline.advance(sprite.map(|sprite| sprite.drawing));
        }
        places.push(positions);
        let (over, under): (Vec<_>, _) = view.marks.into_iter().partition(|mark| mark.is_over);
        marks.advance(under);
        covering.advance(over);
    }
    let [marks, covering] = [marks, covering].map(|marks| marks.draw(|mark| scene.mark(mark)));
    let piece = |timeline: Timeline<String>| {
        format!(r#"<g class="piece">{}</g>"#, timeline.draw(String::clone))
    };
    let pieces: String = pieces.into_iter().map(piece).collect();
    let (ground, trails) = (&scene.ground, trails(playback, scene));
    let middle = match marks.is_empty() {
        true => trails + &ground.emblems,
        false => format!("{}{marks}{trails}", ground.emblems),
    };
    let (width, height) = (scene.geometry.size.0 + 4, scene.geometry.size.1 + 4);
    let board = format!(
        r#"<svg id="board" role="img" aria-label="The board" viewBox="-2 -2 {width} {height}" width="{}">{}{middle}{}{pieces}{covering}</svg>"#,
        width * 2,
        ground.fills,
        ground.walls,
    );
    Ok((board, places))
}

fn trails(playback: &Playback, scene: &Scene) -> String {
    // Where many things move, old trails would only hide the board.
    let lasts = match playback.is_one_path {
        true => playback.frames.len(),
        false => 1,
    };
    let trail = |turn: usize| {
        let drawing = scene.trails(playback.hops(turn..turn + 1));
        (!drawing.is_empty()).then(|| during(turn + 1, turn + 1 + lasts, &drawing))
    };
    (0..playback.moves()).filter_map(trail).collect()
}

/// Things that come and go, each kept once for each unbroken run of frames that has it.
struct Timeline<T> {
    frames: usize,
    /// What the last frame has, each with the frame in which it came.
    present: BTreeMap<T, usize>,
    /// What has gone, each with the frames in which it came and went.
    past: Vec<(T, usize, usize)>,
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self {
            frames: 0,
            present: BTreeMap::new(),
            past: Vec::new(),
        }
    }
}

impl<T: Ord> Timeline<T> {
    /// Adds a frame that has just these things.
    fn advance(&mut self, things: impl IntoIterator<Item = T>) {
        let things: BTreeSet<T> = things.into_iter().collect();
        let gone = self
            .present
            .extract_if(.., |thing, _| !things.contains(thing));
        self.past
            .extend(gone.map(|(thing, first)| (thing, first, self.frames)));
        for thing in things {
            self.present.entry(thing).or_insert(self.frames);
        }
        self.frames += 1;
    }

    /// Everything in its own order, so that higher layers lie on top.
    fn draw(mut self, drawing: impl Fn(&T) -> String) -> String {
        self.advance([]);
        self.past.sort();
        let runs = self.past.iter();
        runs.map(|(thing, first, end)| during(*first, *end, &drawing(thing)))
            .collect()
    }
}

/// Something that the page shows from one frame up to, but not in, another.
fn during(first: usize, end: usize, drawing: &str) -> String {
    format!(r#"<g data-from="{first}" data-until="{end}">{drawing}</g>"#)
}
