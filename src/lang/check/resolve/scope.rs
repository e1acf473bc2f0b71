//! What names mean, and what may be used where.

use super::names::Global;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::lang::check::expression::builtin::{is_built_in, may_be_supplied};
use crate::lang::check::{Checked, Checker, Entry, Reported};
use crate::lang::syntax::tree::{self, Name, Sort};
use crate::limits;
use crate::model::rules::{Needs, Type, Value};

/// The place, in words, that sees nothing of a level but its number.
pub const INVALID: &str = "`when invalid`";

/// The place, in words, whose choices a guard can narrow.
pub const PARAMETER: &str = "the set of a move's parameter";

/// The place, in words, that sees the levels only through folds.
pub const DRAW: &str = "a `draw`";
pub const FINISHED: &str = "`when finished`";

/// The places, in words, that say how much room a level needs.
pub const SPARE: &str = "`spare`";
pub const GROWS: &str = "`grows`";
pub const RANGE: &str = "a variable's range";

/// The place, in words, where no piece has yet moved.
pub const FIRST_VALUE: &str = "a first value";

/// When a value becomes known. Code may use only what is known by the time that it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Literal,
    Parameter,
    Input,
    /// The tiles of the grid, which `input` can see as it goes.
    Grid,
    Level,
    /// Once links and the first cells of pieces are known.
    Table,
    State,
    /// When any verdict is printed.
    Output,
    Answer,
}

/// Where in the puzzle the checker is.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub allowed: Phase,
    /// The place in words, such as "a variable's range".
    pub place: &'static str,
    /// The latest phase used so far.
    pub reached: Phase,
    /// The longest chain of definitions used so far.
    pub chain: usize,
    /// The declaration being checked.
    pub extent: Span,
}

/// What a global name stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    Literal(Value, Type),
    Enum(usize),
    Tile(usize),
    Kind(usize),
    Constant(usize),
    Variable(usize),
    Table(crate::lang::check::declaration::table::TableType),
    Array(crate::lang::check::input::array::InputArray),
    Counter(usize),
    Definition(Signature),
    Action(Signature),
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub id: usize,
    pub parameters: Vec<Type>,
    pub phase: Phase,
    pub chain: usize,
    pub needs: Needs,
}

/// A declaration whose meaning is worked out when it is first needed.
#[derive(Clone, Copy)]
pub enum Pending<'a> {
    Param(&'a Name, &'a tree::Expr),
    Field {
        name: &'a Name,
        kind: &'a tree::Expr,
        is_list: bool,
    },
    Computed(crate::lang::check::input::field::Computed<'a>),
    Direction(&'a tree::Direction),
    /// A list of tuples, which holds their numbers.
    Tuples(&'a Name),
    Array(
        crate::lang::check::input::field::Computed<'a>,
        &'a [(Option<Name>, tree::Expr)],
    ),
    Variable(usize, &'a tree::Item),
    Table(usize, &'a tree::Table),
    Definition(&'a [tree::Parameter], &'a tree::Expr),
    Action(&'a [tree::Parameter], &'a tree::Block),
}

pub enum Progress<'a> {
    Pending(Pending<'a>),
    Busy,
    Done(Checked<Meaning>),
}

#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub id: usize,
    pub of: Checked<Type>,
    pub role: Role,
    pub entry: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Fixed,
    /// Declared by `let`, so it may change.
    Mutable,
    /// A list that `let` has named. Its type is that of its members.
    List,
    /// The number of a move in `for m in path`.
    Turn,
    /// A move's parameter with one value for each member of a set of this type.
    Choices(Type),
}

impl<'a> Checker<'a> {
    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.diagnostics.push(diagnostic);
        Reported
    }

    pub fn error<T>(
        &mut self,
        code: Code,
        message: String,
        span: Span,
        label: &str,
        help: &str,
    ) -> Checked<T> {
        Err(self.report(Diagnostic::new(code, message).label(span, label).help(help)))
    }

    /// Adds a global name, unless it is taken.
    pub fn declare(&mut self, name: &'a Name, sort: Sort, extent: Span, progress: Progress<'a>) {
        if let Some(&first) = self.names.ids.get(name.text.as_str()) {
            let first = self.names.entry(first).declared;
            self.duplicate(&quoted(&name.text), name.span, first);
            let sorts = [sort, self.names.sort(self.names.ids[name.text.as_str()])];
            if let [Sort::Read, Sort::Var] = sorts
                && let Some(error) = self.diagnostics.pop()
            {
                self.report(error.help("what `input` reads is fixed for the level: read it under another name, and start the variable from that, as in `var n: 0..9 = first_n`"));
            }
            let is_inherited = self.names.heritage.contains(&(name.span.file, first.file));
            let is_replaceable = !matches!(
                sort,
                Sort::Member | Sort::Direction | Sort::Read | Sort::Minimize
            ) && self.names.sort(self.names.ids[name.text.as_str()]) == sort
                && !self.names.superseded.contains_key(name.text.as_str());
            if let Some(error) = self.diagnostics.pop_if(|_| is_inherited && is_replaceable) {
                self.report(error.fix(extent.part(0, 0), "replace "));
            }
            return;
        }
        if self.names.globals.len() == limits::NAMES {
            self.names.is_overwhelmed = true;
            self.report(too_many("names", name.span));
        }
        let entry = self.names.enter(name, sort, extent);
        self.names.ids.insert(&name.text, self.names.globals.len());
        self.names.globals.push(Global {
            entry,
            progress,
            is_read: false,
            is_written: false,
        });
    }

    pub fn duplicate(&mut self, what: &str, second: Span, first: Span) {
        let help = match first.file == second.file {
            true if what == "`goal`" => "a puzzle has one goal; join the two with `and` or `or`",
            true if what.starts_with("`when ") => {
                "put both in one block, as in `when solved { print cost; print path }`"
            }
            true => "rename one, merge the two, or delete one",
            false if what == "`goal`" => {
                "write `replace goal` to change the inherited goal, or `goal also` to add to it"
            }
            false => "to change an inherited declaration, begin this one with `replace`",
        };
        let error = Diagnostic::new(Code::Duplicate, format!("{what} is declared twice"));
        self.report(
            error
                .label(second, "declared again here")
                .label(first, "first declared here")
                .help(help),
        );
    }

    /// Brings a local into scope, and returns its id.
    pub fn bind(&mut self, name: Option<&Name>, of: Checked<Type>, role: Role) -> usize {
        if let (Some(name), limits::NAMES) = (name, self.locals.len()) {
            // The names past the limit are forgotten, and must not be reported as unknown.
            self.names.is_overwhelmed = true;
            self.report(too_many("local names", name.span));
        }
        let id = if role == Role::List {
            self.temporary_list()
        } else {
            self.temporary()
        };
        let entry = name.map(|name| self.names.enter(name, Sort::Local, self.context.extent));
        if let (Some(entry), Ok(of)) = (entry, of) {
            self.names.index.entries[entry].detail = Some(match (role, of) {
                (Role::List, Type::Nothing) => "a set".into(),
                (Role::Turn, _) => "a move of the solution".into(),
                (Role::List, _) => self.describe_set(of),
                _ => self.describe(of),
            });
        }
        self.locals.truncate(limits::NAMES);
        self.locals.push(Local {
            name: name.map(|name| name.text.clone()).unwrap_or_default(),
            id,
            of,
            role,
            entry,
        });
        id
    }

    pub fn local(&mut self, name: &str, span: Span) -> Option<Local> {
        let local = self
            .locals
            .iter()
            .rfind(|local| local.name == name)?
            .clone();
        self.names
            .index
            .mentions
            .extend(local.entry.map(|entry| (span, entry)));
        self.usage.local_reads.push((local.id, local.role));
        Some(local)
    }

    /// Whether the author has given `name` a meaning, which hides any built-in one.
    pub fn is_declared(&self, name: &str) -> bool {
        self.global_id(name).is_some() || self.locals.iter().any(|local| local.name == name)
    }

    /// In an inherited `draw`, a built-in name keeps its meaning though a variant declares it too.
    pub fn global_id(&self, name: &str) -> Option<usize> {
        let id = *self.names.ids.get(name)?;
        let is_passed_over = self.context.place == DRAW
            && self.names.is_out_of_sight(id, self.context.extent)
            && is_built_in(name)
            && !may_be_supplied(name);
        (!is_passed_over).then_some(id)
    }

    /// The sort of the global `name`, unless a local hides it.
    pub fn sort_of(&self, name: &str) -> Option<Sort> {
        let id = self
            .global_id(name)
            .filter(|_| self.locals.iter().all(|local| local.name != name))?;
        Some(self.names.sort(id))
    }

    /// The meaning of a global that is read here.
    pub fn global(&mut self, name: &str, span: Span) -> Option<Checked<Meaning>> {
        let id = self.global_id(name)?;
        self.names.globals[id].is_read = true;
        Some(self.mention(id, span))
    }

    pub fn mention(&mut self, id: usize, span: Span) -> Checked<Meaning> {
        let entry = self.names.globals[id].entry;
        self.names.index.mentions.push((span, entry));
        let Entry { name, declared, .. } = &self.names.index.entries[entry];
        if self.names.is_out_of_sight(id, span) && is_built_in(name) && !may_be_supplied(name) {
            let error = Diagnostic::new(
                Code::Duplicate,
                format!("`{name}` hides a built-in name that inherited rules use"),
            )
            .label(*declared, "declared here")
            .label(span, "this means the built-in one")
            .help("choose another name");
            self.names.globals[id].progress = Progress::Done(Err(Reported));
            self.names.superseded.insert(
                self.names
                    .ids
                    .get_key_value(name.as_str())
                    .map_or("", |(name, _)| name),
                span,
            );
            return Err(self.report(error));
        }
        if let Progress::Busy = self.names.globals[id].progress {
            let error = Diagnostic::new(Code::Recursive, format!("{} needs itself", quoted(name)))
                .label(span, "needed here, before it is complete")
                .label(*declared, "declared here")
                .help(instead_of_recursion(self.names.sort(id)));
            return Err(self.report(error));
        }
        if self.resolving > limits::CHAIN
            && matches!(self.names.globals[id].progress, Progress::Pending(_))
        {
            self.names.globals[id].progress = Progress::Done(Err(Reported));
            return self.chain_too_long(span);
        }
        self.resolve(id)
    }

    pub fn chain_too_long<T>(&mut self, span: Span) -> Checked<T> {
        let label = format!("more than {} in a row", limits::CHAIN);
        self.error(
            Code::TooLarge,
            "too many definitions each need the next".into(),
            span,
            &label,
            "merge some of them",
        )
    }

    /// Runs `check` with the locals that it binds going out of scope afterwards.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.locals.len();
        let result = limits::with_stack(|| check(self));
        self.locals.truncate(depth);
        result
    }

    /// Runs `check` in a place that may use only what is known by `allowed`.
    pub fn within<T>(
        &mut self,
        allowed: Phase,
        place: &'static str,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.context;
        (self.context.allowed, self.context.place) = (allowed, place);
        let result = check(self);
        (self.context.allowed, self.context.place) = (outer.allowed, outer.place);
        result
    }

    /// Runs `check`, and gives what that code depends on instead of adding it to the whole.
    pub fn apart<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Needs) {
        let outer = std::mem::take(&mut self.needs);
        let result = check(self);
        (result, std::mem::replace(&mut self.needs, outer))
    }

    /// Notes a use of `name`, which is known only from `phase` on.
    pub fn uses(&mut self, phase: Phase, name: &str, span: Span) -> Checked<()> {
        self.context.reached = self.context.reached.max(phase);
        if phase <= self.context.allowed {
            return Ok(());
        }
        let (label, help) = match phase {
            _ if self.context.place == INVALID => (
                "a level with a mistake may have no such value",
                "print plain words, and `{level}` for the level's number",
            ),
            _ if self.context.place == FINISHED => (
                "each level has its own",
                "take it from the levels with a fold, as in `sum solved levels: cost` or `count levels: true`",
            ),
            Phase::Answer => (
                "this is known only once a level is solved",
                "print it in `when solved`; for a count that rules can read, use a `var`",
            ),
            Phase::Output => (
                "this is only for printing",
                "use it in `when solved`, `when unsolvable` or `when unknown`",
            ),
            Phase::State if self.context.place != PARAMETER => (
                "this changes during play",
                "use what is fixed for the level: the greatest value of a variable, or a tile that a piece starts on; only a `def` follows the state",
            ),
            Phase::State => (
                "this changes during play",
                "use a set or value that is fixed for the level, and test the rest with `when` or `require`",
            ),
            Phase::Table => ("tables are worked out later than this", "use a `def` here"),
            Phase::Level if self.context.allowed == Phase::Grid => (
                "this is known only once the level is made",
                "`input` sees parameters, its own names and the tiles of the grid; work this out in the rules",
            ),
            Phase::Grid | Phase::Level => (
                "this depends on the level's grid",
                "use a number, a `param`, or a value read earlier",
            ),
            _ => ("this is not known yet", "write the value out"),
        };
        self.error(
            Code::Misplaced,
            format!("{} cannot be used in {}", quoted(name), self.context.place),
            span,
            label,
            help,
        )
    }
}

pub fn too_many(what: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, format!("this puzzle has too many {what}"))
        .label(
            span,
            format!("the limit of {} is passed here", limits::NAMES),
        )
        .help("use arrays, ranges and parameters in place of many near-copies")
}

fn instead_of_recursion(sort: Sort) -> &'static str {
    match sort {
        Sort::Table => {
            "a table that reads its own earlier entries says what it holds, as in `table t[i in 0..9]: int = …`"
        }
        Sort::Def => {
            "Daedal has no recursion; a `table` may read its own earlier entries, and `reach` and `steps` search"
        }
        Sort::Action => "Daedal has no recursion; repeat with `while` or `settle`",
        Sort::Read => "give it a first value before this, as in `let n = 0`",
        _ => "give it a value that does not depend on itself",
    }
}
