//! The colours that things have when the puzzle names none.

use crate::model::rules::{NONE, Rules, Spelling, Type, Value, symbol_character, symbol_number};
use crate::reference::Instance;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const FLOOR: &str = "#f5f2ea";
const SOLIDS: [&str; 3] = ["#3d4759", "#6b7a90", "#7c6a58"];
const TILES: [&str; 6] = [
    "#15915b", "#d98a06", "#9255d6", "#0e8fa8", "#d6457f", "#7a8b1c",
];
const LAYERS: [&str; 4] = ["#f7b928", "#58b7e8", "#ee8fb6", "#8fd177"];
const GREY: &str = "#8b93a1";

/// The colours of pieces and symbols, in the order in which they are handed out, with their names.
const HUES: [(&str, &str); 11] = [
    ("red", "#e5484d"),
    ("blue", "#2f6fde"),
    ("orange", "#e08a12"),
    ("green", "#1d9a6c"),
    ("purple", "#8e57d9"),
    ("cyan", "#0f9bb5"),
    ("pink", "#d9539f"),
    ("olive", "#7d8f21"),
    ("brown", "#a4663a"),
    ("indigo", "#4b4fa8"),
    ("yellow", "#f0cb2c"),
];
/// Colours that only a name can ask for.
const SHADES: [(&str, &str); 4] = [
    ("white", "#ffffff"),
    ("black", "#22262e"),
    ("grey", GREY),
    ("gray", GREY),
];
/// The colours that a single letter may stand for.
const INITIALS: [&str; 7] = [
    "red", "green", "blue", "yellow", "orange", "purple", "white",
];

/// The colours of one level's pieces and symbols.
pub(super) struct Palette {
    /// The colour of each kind, unless each of its symbols has its own.
    kinds: Vec<Option<&'static str>>,
    /// Whether each letter or number of a tile has its own colour.
    pub varied_tiles: Vec<bool>,
    /// The colours of the symbols in the level. A capital goes by its small letter.
    symbols: BTreeMap<Value, &'static str>,
    /// The hues that no kind has taken.
    free: Vec<&'static str>,
}

impl Palette {
    pub fn new(instance: &Instance) -> Self {
        let rules = &*instance.rules;
        let kinds = kind_colours(instance);
        let hues = HUES.iter().map(|(_, hue)| *hue);
        let mut free: Vec<&str> = hues.clone().collect();
        free.retain(|hue| !kinds.contains(&Some(hue)));
        if free.len() < 2 {
            free = hues.collect();
        }
        let tiles = 0..rules.tiles.len();
        let mut palette = Self {
            kinds,
            varied_tiles: tiles.map(|tile| is_varied_tile(rules, tile)).collect(),
            symbols: BTreeMap::new(),
            free,
        };
        palette.take_initials(rules);
        palette.deal_colours(instance);
        palette
    }

    /// Where all the letters of a tile or a kind are the initials of colours, as in `'R', 'G', 'B'`,
    /// they get those colours.
    fn take_initials(&mut self, rules: &Rules) {
        let mut families: BTreeMap<_, Vec<&Spelling>> = BTreeMap::new();
        for spelling in &rules.spellings {
            let kind = spelling.piece.map(|(kind, _)| kind);
            let owner = kind.ok_or(spelling.tile);
            families.entry(owner).or_default().push(spelling);
        }
        for family in families.values().filter(|family| family.len() > 1) {
            let colour = |spelling: &&Spelling| {
                let is_single = spelling.first == spelling.last;
                let colour = by_initial(spelling.first).filter(|_| is_single)?;
                Some((lower_case(spelling.first), colour))
            };
            let colours: Option<Vec<_>> = family.iter().map(colour).collect();
            self.symbols.extend(colours.unwrap_or_default());
        }
    }

    /// Gives each symbol in the level its usual colour or, if another has that, an unused one.
    fn deal_colours(&mut self, instance: &Instance) {
        let pieces = instance.pieces.iter();
        let of_pieces = pieces
            .filter(|piece| self.kinds[piece.kind].is_none())
            .map(|piece| piece.symbol);
        let squares = instance.board().legend.iter();
        let of_tiles = squares
            .filter(|square| self.varied_tiles.get(square.tile) == Some(&true))
            .map(|square| square.symbol)
            .filter(|&symbol| is_letter_or_number(symbol));
        let present: BTreeSet<Value> = of_pieces.chain(of_tiles).map(lower_case).collect();
        let mut unused = self.free.clone();
        unused.retain(|hue| self.symbols.values().all(|taken| taken != hue));
        for symbol in present {
            if self.symbols.contains_key(&symbol) || unused.is_empty() {
                continue;
            }
            let usual = self.of_symbol(symbol);
            let index = unused.iter().position(|hue| *hue == usual).unwrap_or(0);
            self.symbols.insert(symbol, unused.remove(index));
        }
    }

    /// The first colour is for 1 and for `a`.
    fn nth(&self, ordinal: i64) -> &'static str {
        self.free[ordinal.wrapping_sub(1).rem_euclid(self.free.len() as i64) as usize]
    }

    pub fn of_symbol(&self, symbol: Value) -> &'static str {
        let symbol = lower_case(symbol);
        let ordinal = symbol_number(symbol).unwrap_or(symbol.wrapping_sub('a' as Value - 1));
        let dealt = self.symbols.get(&symbol).copied();
        dealt.unwrap_or_else(|| self.nth(ordinal))
    }

    /// Whether each symbol of a kind has its own colour.
    pub fn is_varied_kind(&self, kind: usize) -> bool {
        self.kinds[kind].is_none()
    }

    pub fn of_piece(&self, instance: &Instance, piece: usize) -> String {
        let piece = &instance.pieces[piece];
        let declared = instance.rules.kinds[piece.kind].look.color.as_deref();
        let colour = declared.or(self.kinds[piece.kind]);
        colour.unwrap_or(self.of_symbol(piece.symbol)).into()
    }

    /// The colour that stands for a value.
    pub fn of_value(&self, instance: &Instance, value: Value, of: Type) -> String {
        let rules = &instance.rules;
        let colour = match of {
            _ if value == NONE => GREY,
            Type::Piece(_) => return self.of_piece(instance, value as usize),
            Type::Symbol => self.of_symbol(value),
            Type::Bool if value == 0 => FLOOR,
            Type::Bool => LAYERS[0],
            Type::Enum(id) => {
                let name = &rules.enums[id].members[value as usize];
                by_name(name).unwrap_or(self.nth(value + 1))
            }
            Type::Direction => {
                let place = rules.directions.iter().position(|&known| known == value);
                place.map_or(GREY, |place| self.nth(place as i64 + 1))
            }
            _ => self.nth(value),
        };
        colour.into()
    }
}

/// A kind has the colour that its name says, or else the next that is free.
fn kind_colours(instance: &Instance) -> Vec<Option<&'static str>> {
    let kinds = &instance.rules.kinds;
    let named: Vec<_> = kinds.iter().map(|kind| by_name(&kind.name)).collect();
    let hues = HUES.iter().map(|(_, hue)| *hue);
    let mut next = hues.filter(|hue| !named.contains(&Some(hue))).cycle();
    let colour = |(kind, name): (usize, &Option<&'static str>)| match name {
        Some(_) => *name,
        None if is_varied_kind(instance, kind) => None,
        None => next.next().or(Some(GREY)),
    };
    named.iter().enumerate().map(colour).collect()
}

/// Whether rules can tell the pieces of a kind apart by their symbols, and colours would help.
fn is_varied_kind(instance: &Instance, id: usize) -> bool {
    let kind = &instance.rules.kinds[id];
    let mut declared = BTreeSet::new();
    for spelling in &instance.rules.spellings {
        if let Some((_, first)) = spelling.piece.filter(|(owner, _)| *owner == id) {
            declared.extend([first, first + (spelling.last - spelling.first)]);
        }
    }
    let pieces = &instance.pieces[instance.kinds[id].clone()];
    let present: BTreeSet<Value> = pieces.iter().map(|piece| piece.symbol).collect();
    let is_too_many = present.len() > HUES.len() && !kind.joined;
    kind.many && !kind.alike && declared.len().max(present.len()) > 1 && !is_too_many
}

/// Whether a tile is spelled with a range of letters or of a few numbers, or with colours' initials.
fn is_varied_tile(rules: &Rules, tile: usize) -> bool {
    let spellings = rules.spellings.iter();
    let own: Vec<&Spelling> = spellings
        .filter(|spelling| spelling.tile == tile && spelling.piece.is_none())
        .filter(|spelling| is_letter_or_number(spelling.first))
        .collect();
    let count: Value = own.iter().map(|run| run.last - run.first + 1).sum();
    let is_measure = own.iter().any(|run| symbol_number(run.first).is_some());
    // Single letters are most often other spellings of one thing.
    let has_range = own.iter().any(|run| run.first < run.last);
    let are_initials = own.iter().all(|run| by_initial(run.first).is_some());
    if is_measure {
        (2..=HUES.len() as Value).contains(&count)
    } else {
        count > 1 && (has_range || are_initials)
    }
}

pub(super) fn is_letter_or_number(symbol: Value) -> bool {
    symbol_number(symbol).is_some() || symbol_character(symbol).is_some_and(char::is_alphabetic)
}

fn lower_case(symbol: Value) -> Value {
    let lower = symbol_character(symbol).and_then(|letter| letter.to_lowercase().next());
    lower.map_or(symbol, |letter| letter as Value)
}

/// The colour that a name such as `red` or `blue_key` speaks of.
pub(super) fn by_name(name: &str) -> Option<&'static str> {
    let mut colours = HUES.iter().chain(&SHADES);
    let found = colours.find(|(word, _)| name.split('_').any(|part| part == *word));
    found.map(|(_, colour)| *colour)
}

fn by_initial(symbol: Value) -> Option<&'static str> {
    let letter = symbol_character(lower_case(symbol))?;
    by_name(INITIALS.iter().find(|name| name.starts_with(letter))?)
}

pub(super) fn of_solid(index: usize) -> &'static str {
    SOLIDS[index % SOLIDS.len()]
}

pub(super) fn of_tile(index: usize) -> &'static str {
    TILES[index % TILES.len()]
}

pub(super) fn of_layer(layer: usize) -> &'static str {
    LAYERS[layer % LAYERS.len()]
}

/// Whether dark text reads better on a CSS colour than white text does.
pub(crate) fn is_light(colour: &str) -> bool {
    csscolorparser::parse(colour)
        .is_ok_and(|rgb| rgb.a == 0.0 || 0.299 * rgb.r + 0.587 * rgb.g + 0.114 * rgb.b > 0.62)
}
