//! The stable codes of errors and warnings. `docs/errors.md` explains each one.

macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        /// A kind of mistake. Its text never changes once released.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($(#[$doc])* $name,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Code::$name => $text,)*
                }
            }
        }
    };
}

codes! {
    /// The text does not follow the grammar.
    Syntax = "E001",
    /// A spelling from another language.
    Habit = "E002",
    /// A bracket or quote has no partner.
    Unclosed = "E003",
    /// A number, symbol, string or pattern that cannot be taken as written.
    BadLiteral = "E004",
    /// One of the limits is passed.
    TooLarge = "E005",
    /// A file cannot be read or written, or is not text.
    Unreadable = "E006",
    /// A `use` names no file and no shipped puzzle.
    MissingImport = "E010",
    /// Files `use` each other.
    ImportCycle = "E011",
    /// A `replace` or `remove` names nothing inherited.
    NothingToReplace = "E012",
    /// Something is declared twice.
    Duplicate = "E013",
    /// A name that nothing declares.
    UnknownName = "E020",
    /// A value of the wrong type.
    WrongType = "E021",
    /// Too many or too few arguments or indices.
    WrongArguments = "E022",
    /// Something used where it has no meaning.
    Misplaced = "E023",
    /// A change to something that cannot change.
    NotAssignable = "E024",
    /// A definition that needs itself.
    Recursive = "E025",
    /// One symbol with two meanings.
    SymbolClash = "E026",
    /// A part that every such puzzle needs is absent.
    Incomplete = "E027",
    /// An objective that no rule adds to.
    IdleCounter = "E028",
    /// A grid holds a symbol that no tile or piece has.
    UnknownSymbol = "E040",
    /// A row or layer of the wrong size.
    GridShape = "E041",
    /// Too many or too few of a tile or piece.
    WrongCount = "E042",
    /// The input does not match its format.
    UnexpectedInput = "E043",
    /// The input stops too soon.
    InputEndsEarly = "E044",
    /// The input goes on after its format has ended.
    LeftoverInput = "E045",
    /// A level's first position is impossible.
    BadStart = "E046",
    /// A level breaks a `check`.
    CheckFailed = "E047",
    /// A level lacks a value that the rules need.
    MissingValue = "E048",
    /// A variable or an index leaves its range.
    OutOfRange = "E060",
    /// A cost below zero.
    NegativeCost = "E061",
    /// A division by zero.
    DivisionByZero = "E062",
    /// A loop that never ends.
    EndlessLoop = "E063",
    /// A number too large to hold.
    Overflow = "E064",
    /// An expression with no value to give.
    NoValue = "E065",
    /// A `bound`, a `prefer` or an `alike` that does not hold.
    FalseClaim = "E066",
    /// An `expect` does not hold.
    ExpectationFailed = "E080",
    /// A replayed move is unknown or not allowed.
    IllegalMove = "E081",
    /// A state graph too large to draw.
    GraphTooLarge = "E082",
    /// A level from which no other can be made as asked.
    NothingToChange = "E083",
    /// `generate` found no level to offer.
    NothingFound = "E084",
    /// A limit or an interrupt ended some work other than a search.
    Stopped = "E090",
    /// Daedal caught itself in a mistake.
    Internal = "E099",
    /// A declaration that nothing uses.
    Unused = "W001",
    /// A flag or variable that is read but never set.
    NeverSet = "W002",
    /// A condition that can never hold.
    AlwaysFalse = "W003",
    /// A move that applies in none of the levels.
    NeverApplied = "W004",
    /// An input that may not have been read as it was meant.
    DoubtfulInput = "W010",
    /// A change inside `together` that is made at once.
    NotTogether = "W011",
    /// An inherited hook that fires for pieces which a variant adds.
    InheritedHook = "W012",
    /// A definition that ignores links in one place, and follows them in another.
    PlainGrid = "W013",
    /// A goal that holds because a level lacks what it is about.
    VacuousGoal = "W014",
    /// A comment that reads as a division.
    CommentedDivisor = "W015",
    /// A loop that nothing but a blocked step can end.
    BlockedLoop = "W016",
    /// A variable that keeps a removed piece, and is compared with `none`.
    KeptRemoved = "W017",
    /// A piece is compared with a definition that gives its present cell.
    FollowsPiece = "W018",
    /// A value is replaced before it has been used.
    Overwritten = "W019",
    /// A level of a pack that is another, turned or reflected.
    RepeatedLevel = "W020",
    /// A `try` inside `together` holds only steps.
    IdleTry = "W021",
}

impl Code {
    pub fn is_warning(self) -> bool {
        self.as_str().starts_with('W')
    }

    /// This code's section of the error index, from its heading on.
    pub fn explanation(self) -> Option<&'static str> {
        let index = include_str!("../../docs/errors.md");
        let section = &index[index.find(&format!("## {}", self.as_str()))?..];
        Some(section[..section.find("\n## ").unwrap_or(section.len())].trim_end())
    }
}
