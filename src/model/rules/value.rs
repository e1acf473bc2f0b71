//! Values and their types. Every value is one integer; its type says how to read it.

use crate::lang::syntax::{DECIMAL_ONE, tree::Symbol};

/// A truth value (0 or 1), a number, a symbol's code, a cell, an offset, or the index of a piece
/// or of an enum's member.
pub(crate) type Value = i64;

/// No cell, or no piece. Arithmetic never yields this value or the one after it.
pub(crate) const NONE: Value = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Int,
    /// Held in billionths.
    Decimal,
    Symbol,
    Cell,
    Direction,
    /// A piece, and its kind where that is known.
    Piece(Option<usize>),
    Enum(usize),
    /// The type of `none` and of the members of `[]`, which fit in with others.
    Nothing,
}

const AXIS_BITS: u32 = 21;

/// Packs a cell or an offset. Adding packed values adds their coordinates, and cells order as a
/// grid is read.
pub(crate) const fn point(x: i64, y: i64, z: i64) -> Value {
    x + (y << AXIS_BITS) + (z << (2 * AXIS_BITS))
}

/// The x, y and z of a cell or an offset.
pub(crate) fn coordinates(point: Value) -> [i64; 3] {
    let low = |value: i64| (value << (64 - AXIS_BITS)) >> (64 - AXIS_BITS);
    let x = low(point);
    let rest = point.wrapping_sub(x) >> AXIS_BITS;
    let y = low(rest);
    [x, y, (rest - y) >> AXIS_BITS]
}

/// The directions that have a name in every puzzle: name, printed label, offset.
pub(crate) const COMPASS: [(&str, &str, Value); 11] = [
    ("north", "N", point(0, -1, 0)),
    ("south", "S", point(0, 1, 0)),
    ("east", "E", point(1, 0, 0)),
    ("west", "W", point(-1, 0, 0)),
    ("up", "U", point(0, 0, 1)),
    ("down", "D", point(0, 0, -1)),
    ("northeast", "NE", point(1, -1, 0)),
    ("northwest", "NW", point(-1, -1, 0)),
    ("southeast", "SE", point(1, 1, 0)),
    ("southwest", "SW", point(-1, 1, 0)),
    ("stay", "wait", 0),
];

/// Numbers that serve as symbols lie above every character, on both sides of this.
const ZERO: Value = 1 << 33;
const NUMBERS: Value = ZERO + i32::MIN as Value;

/// Words lie above those: six bits for each letter, the first the highest, so that they sort.
const WORDS: Value = 1 << 61;
const WORD_LETTERS: &[u8; 63] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
pub(crate) const LONGEST_WORD: usize = 10;

/// The symbol for a short word of ASCII letters, digits and `_`. One letter is that character.
pub(crate) fn word_symbol(word: &str) -> Option<Value> {
    let code = |letter: u8| {
        WORD_LETTERS
            .iter()
            .position(|&known| known == letter)
            .map(|index| index as Value + 1)
    };
    let packed = word
        .bytes()
        .take(LONGEST_WORD)
        .try_fold(0, |packed, letter| Some(packed << 6 | code(letter)?))?;
    match word.len() {
        1 => word.bytes().next().map(Value::from),
        2..=LONGEST_WORD => Some(WORDS + (packed << (6 * (LONGEST_WORD - word.len())))),
        _ => None,
    }
}

pub(crate) fn symbol_value(symbol: Symbol) -> Value {
    match symbol {
        Symbol::Character(character) => character as Value,
        Symbol::Number(number) => ZERO + Value::from(number),
    }
}

pub(crate) fn symbol_character(symbol: Value) -> Option<char> {
    char::from_u32(u32::try_from(symbol).ok()?)
}

/// Whether a value is a character or a number. Words are symbols too, but have no neighbours.
pub(crate) fn is_plain_symbol(value: Value) -> bool {
    symbol_character(value).is_some()
        || value
            .checked_sub(ZERO)
            .is_some_and(|number| i32::try_from(number).is_ok())
}

/// The number that a symbol spells, be it a digit or a whole number.
pub(crate) fn symbol_number(symbol: Value) -> Option<i64> {
    match symbol {
        NUMBERS..WORDS => Some(symbol - ZERO),
        _ => symbol_character(symbol)?.to_digit(10).map(i64::from),
    }
}

pub(crate) fn symbol_text(symbol: Value) -> String {
    match (symbol_character(symbol), symbol_number(symbol)) {
        (Some(character), _) => character.to_string(),
        (_, Some(number)) => number.to_string(),
        _ if symbol >= WORDS => {
            let codes = (0..LONGEST_WORD)
                .rev()
                .map(|place| (symbol >> (6 * place) & 63) as usize);
            codes
                .map_while(|code| code.checked_sub(1))
                .map(|index| char::from(WORD_LETTERS[index]))
                .collect()
        }
        _ => "none".into(),
    }
}

/// A symbol in upper case, if it has one that is a single character.
pub(crate) fn symbol_upper(symbol: Value) -> Value {
    let upper = symbol_character(symbol).map(char::to_uppercase);
    let single = upper
        .filter(|letters| letters.len() == 1)
        .and_then(|mut letters| letters.next());
    single.map_or(symbol, |letter| letter as Value)
}

/// The direction in which a symbol points, or no offset at all.
pub(crate) fn symbol_arrow(symbol: Value) -> Value {
    let arrows = ["^↑▲⬆", "vV↓▼⬇", ">→▶➡", "<←◀⬅"];
    let found = symbol_character(symbol)
        .and_then(|character| arrows.iter().position(|set| set.contains(character)));
    found.map_or(0, |index| COMPASS[index].2)
}

/// An exact number: a total, or the value of an objective.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number {
    billionths: i128,
}

impl Number {
    pub(crate) fn new(value: Value, is_decimal: bool) -> Self {
        Self {
            billionths: i128::from(value) * i128::from(if is_decimal { 1 } else { DECIMAL_ONE }),
        }
    }

    /// The number, if it is whole.
    pub fn as_integer(self) -> Option<i64> {
        let one = i128::from(DECIMAL_ONE);
        (self.billionths / one)
            .try_into()
            .ok()
            .filter(|_| self.billionths % one == 0)
    }

    /// The nearest floating-point number.
    pub fn as_f64(self) -> f64 {
        self.billionths as f64 / DECIMAL_ONE as f64
    }

    /// With just `places` digits after the point, at most nine. A half is rounded away from 0.
    pub(crate) fn with_places(self, places: u32) -> String {
        let (unit, one) = (10_u128.pow(9 - places), 10_u128.pow(places));
        let size = (self.billionths.unsigned_abs() + unit / 2) / unit;
        let sign = if self.billionths < 0 && size > 0 {
            "-"
        } else {
            ""
        };
        match places as usize {
            0 => format!("{sign}{size}"),
            digits => format!("{sign}{}.{:0digits$}", size / one, size % one),
        }
    }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        Self::new(whole, false)
    }
}

impl std::ops::Add for Number {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            billionths: self.billionths + other.billionths,
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(
            self.with_places(9)
                .trim_end_matches('0')
                .trim_end_matches('.'),
        )
    }
}

/// How many digits a decimal has after its point.
pub(crate) fn decimal_places(billionths: Value) -> u32 {
    (0..9)
        .find(|places| billionths % 10_i64.pow(9 - places) == 0)
        .unwrap_or(9)
}

pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
