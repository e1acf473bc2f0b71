//! Where each cell lies in a picture.

use crate::model::rules::{Value, coordinates};
use crate::reference::Instance;

/// The width of a cell, in the picture's units.
pub(super) const CELL: i64 = 32;
/// From one row of hexagons to the next, and from the middle of one to its top corner.
const HEX_ROW: i64 = 28;
const HEX_RADIUS: i64 = 19;
/// Layers stand side by side up to about this many cells across.
const LAYERS_ACROSS: usize = 36;
/// The room between layers, and above each for its name.
const GAP: i64 = 24;

/// A place in a picture: so far to the right, and so far down.
pub(crate) type Point = (i64, i64);

pub(super) struct Geometry {
    pub is_hex: bool,
    /// From one column to the next, and from one row to the next. A hexagon spans two columns.
    pitch: Point,
    /// The size of one cell.
    cell: Point,
    /// The size of one layer, without its heading.
    pub layer: Point,
    /// The room above each layer.
    heading: i64,
    /// Layers in one row.
    across: i64,
    /// The size of the whole.
    pub size: Point,
}

impl Geometry {
    pub fn new(instance: &Instance) -> Self {
        Self::of_size(instance.board().size, instance.rules.grid.hex)
    }

    pub fn of_size([width, height, depth]: [usize; 3], is_hex: bool) -> Self {
        let (pitch, cell) = match is_hex {
            true => ((CELL / 2, HEX_ROW), (CELL, 2 * HEX_RADIUS)),
            false => ((CELL, CELL), (CELL, CELL)),
        };
        let layer = (
            (width as i64 - 1) * pitch.0 + cell.0,
            (height as i64 - 1) * pitch.1 + cell.1,
        );
        let across = (LAYERS_ACROSS / width.max(1)).max(depth.isqrt());
        let across = across.clamp(1, depth.max(1));
        let rows = depth.div_ceil(across) as i64;
        let heading = if depth > 1 { GAP } else { 0 };
        Self {
            is_hex,
            pitch,
            cell,
            layer,
            heading,
            across: across as i64,
            size: (
                across as i64 * (layer.0 + GAP) - GAP,
                rows * (layer.1 + heading),
            ),
        }
    }

    /// The top left corner of a layer.
    pub fn corner(&self, z: i64) -> Point {
        (
            z % self.across * (self.layer.0 + GAP),
            z / self.across * (self.layer.1 + self.heading) + self.heading,
        )
    }

    /// The middle of a cell.
    pub fn centre(&self, cell: Value) -> Point {
        let (left, top) = self.corner(coordinates(cell)[2]);
        let (across, down) = self.span(cell);
        (
            left + across + self.cell.0 / 2,
            top + down + self.cell.1 / 2,
        )
    }

    /// How far an offset goes within a layer.
    pub fn span(&self, offset: Value) -> Point {
        let [x, y, _] = coordinates(offset);
        (x * self.pitch.0, y * self.pitch.1)
    }

    /// The path round a row of `count` cells, given the middle of the first. Hexagons come singly.
    pub fn outline(&self, (x, y): Point, count: i64) -> String {
        let half = CELL / 2;
        if !self.is_hex {
            let length = count * CELL;
            return format!("M{} {}h{length}v{CELL}h-{length}z", x - half, y - half);
        }
        let slope = 2 * HEX_RADIUS - HEX_ROW;
        let side = HEX_ROW - slope;
        format!(
            "M{x} {}l{half} {slope}v{side}l-{half} {slope}l-{half} -{slope}v-{side}z",
            y - HEX_RADIUS
        )
    }
}

/// Whether two middles are those of cells that share a side.
pub(super) fn are_adjacent(a: Point, b: Point) -> bool {
    a != b && (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2) <= (CELL + 1).pow(2)
}

/// The middle of a cell in a level's picture.
pub(crate) fn centre_of(instance: &Instance, cell: Value) -> [f64; 2] {
    let (x, y) = Geometry::new(instance).centre(cell);
    [x as f64, y as f64]
}

/// The cell at a point of a level's picture, if there is one.
pub(crate) fn cell_at(instance: &Instance, x: f64, y: f64) -> Option<Value> {
    let geometry = Geometry::new(instance);
    let distance = |cell: Value| {
        let centre = geometry.centre(cell);
        (centre.0 as f64 - x).hypot(centre.1 as f64 - y)
    };
    let cells = instance.board().cells_of(None).iter().copied();
    let nearest = cells.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    // No corner of a cell is further from its middle than this.
    nearest.filter(|&cell| distance(cell) < CELL as f64 * 0.72)
}
