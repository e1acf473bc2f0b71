//! Sprites in SVG, and turning and scaling any shape.

use super::elements::escape;
use super::geometry::CELL;
use super::sketch::Pose;
use crate::model::rules::{Sprite, coordinates};
use std::ops::RangeInclusive;

/// The sizes that are drawn, in percent. Any other is taken as the nearest of them.
const SIZES: RangeInclusive<i64> = 10..=300;

/// A sprite about the origin, with its longer side as long as a cell's. Each colour is one
/// path, and `main_colour` takes the place of the first.
pub(super) fn sprite(sprite: &Sprite, main_colour: &str) -> String {
    let mut paths = vec![String::new(); sprite.palette.len()];
    for (y, row) in sprite.rows.iter().enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if let Some(colour) = run[0] {
                paths[colour] += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
            }
            x += run.len();
        }
    }
    let others = sprite.palette[1..].iter().map(String::as_str);
    let used = paths
        .iter()
        .zip([main_colour].into_iter().chain(others))
        .filter(|(path, _)| !path.is_empty());
    let paths: String = used
        .map(|(path, colour)| format!(r#"<path d="{path}" fill="{}"/>"#, escape(colour)))
        .collect();
    let (width, height) = (sprite.rows[0].len() as f64, sprite.rows.len() as f64);
    let scale = CELL as f64 / width.max(height);
    format!(
        r#"<g shape-rendering="crispEdges" transform="scale({scale:.3}) translate({} {})">{paths}</g>"#,
        -width / 2.0,
        -height / 2.0
    )
}

/// How many times its usual size a thing is drawn.
pub(super) fn scale(pose: Pose) -> f64 {
    pose.size.unwrap_or(100).clamp(*SIZES.start(), *SIZES.end()) as f64 / 100.0
}

/// A drawing about the origin, in a pose. What faces west is a mirror image, and so stays upright.
pub(super) fn posed(drawing: String, pose: Pose) -> String {
    if pose == Pose::default() {
        return drawing;
    }
    let [x, y, _] = coordinates(pose.facing.unwrap_or(0));
    let degrees = (y as f64).atan2(x as f64).to_degrees();
    let scale = scale(pose);
    let upright = if x < 0 { -scale } else { scale };
    format!(r#"<g transform="rotate({degrees:.0}) scale({scale} {upright})">{drawing}</g>"#)
}
