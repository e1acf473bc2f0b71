//! The sorts of thing that a puzzle declares.

use std::fmt;

macro_rules! sorts {
    ($($sort:ident $words:literal,)*) => {
        /// What a declaration or a name is. The last five are declared inside another declaration.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Sort {
            $($sort,)*
        }

        impl Sort {
            /// The keywords that begin such a declaration, or else a word for such a name.
            pub fn words(self) -> &'static str {
                match self {
                    $(Self::$sort => $words,)*
                }
            }

            pub(super) fn from_words(words: &str) -> Option<Self> {
                match words {
                    $($words => Some(Self::$sort),)*
                    _ => None,
                }
            }
        }
    };
}

sorts! {
    Puzzle "puzzle",
    Use "use",
    Param "param",
    Grid "grid",
    Directions "directions",
    Link "link",
    Tile "tile",
    Piece "piece",
    Pieces "pieces",
    Legend "legend",
    Flag "flag",
    Var "var",
    Table "table",
    Enum "enum",
    Clock "clock",
    Counter "counter",
    Event "event",
    Def "def",
    Action "action",
    Move "move",
    AfterMove "after move",
    Start "start",
    Never "never",
    Check "check",
    Goal "goal",
    Minimize "minimize",
    Maximize "maximize",
    Ties "ties",
    Input "input",
    WhenSolved "when solved",
    WhenUnsolvable "when unsolvable",
    WhenUnknown "when unknown",
    WhenInvalid "when invalid",
    WhenFinished "when finished",
    Level "level",
    Draw "draw",
    Hide "hide",
    Sprite "sprite",
    Guide "guide",
    Bound "bound",
    Prefer "prefer",
    Alike "alike",
    Keep "keep",
    Member "member",
    Direction "direction",
    Read "read",
    Field "field",
    Local "local",
}

impl Sort {
    pub fn is_piece(self) -> bool {
        matches!(self, Self::Piece | Self::Pieces)
    }

    /// Whether a name of this sort and one of `other` must differ. Moves and sprites have names of their own.
    pub fn shares_names_with(self, other: Self) -> bool {
        let is_apart = |sort| matches!(sort, Self::Move | Self::Sprite);
        self == other || !is_apart(self) && !is_apart(other)
    }

    /// Whether it only helps the search, and is no rule of the game.
    pub fn is_advice(self) -> bool {
        matches!(self, Self::Guide | Self::Bound | Self::Prefer | Self::Alike)
    }

    /// Whether a level gives it a value.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Param | Self::Read)
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.words())
    }
}
