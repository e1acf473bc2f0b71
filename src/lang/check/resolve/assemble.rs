//! Follows `use`, and applies `replace` and `remove`, to give one list of declarations.

use super::inheritance;
use crate::diagnostic::{Code, Diagnostic, FileId, Sources, Span, nearest, quoted};
use crate::lang::syntax::{self, tree::*};
use crate::{limits, shipped};
use rustc_hash::FxHashSet;

/// A puzzle file's contents.
pub(crate) struct PuzzleFile {
    /// The name to report it by.
    pub name: String,
    /// The same for every way of naming one file.
    pub identity: String,
    pub bytes: Vec<u8>,
}

impl PuzzleFile {
    pub fn shipped(name: &str) -> Option<Self> {
        let bytes = shipped::text(name)?.into();
        let name = format!("{}{name}.puzzle", shipped::FOLDER);
        Some(Self {
            identity: name.clone(),
            name,
            bytes,
        })
    }
}

/// Finds a file, given the name of the file that uses it and the path that it wrote. One that is
/// there but cannot be read is an error.
pub(crate) type Finder<'a> = &'a dyn Fn(&str, &str) -> Option<Result<PuzzleFile, Diagnostic>>;

/// Every declaration in force.
#[derive(Default)]
pub struct Assembly {
    pub root: FileId,
    pub items: Vec<Item>,
    /// Names that a broken declaration may have declared.
    pub doubtful: Vec<String>,
    /// The names that `replace` or `remove` took out, each with the words that did so.
    pub superseded: Vec<(String, Span)>,
    /// Each file, with each one that it uses, directly or not.
    pub heritage: FxHashSet<(FileId, FileId)>,
    /// The files that change play by a `replace` or a `remove`.
    pub replacers: FxHashSet<FileId>,
    /// The inherited advice that is not in force, since the rules have changed.
    pub dropped: Vec<Span>,
    /// A whole file is missing, so no name can be trusted to be unknown.
    pub hopeless: bool,
}

struct Assembler<'a> {
    sources: &'a mut Sources,
    errors: &'a mut Vec<Diagnostic>,
    find: Finder<'a>,
    assembly: Assembly,
    /// The files being read, outermost first, each with the `use` that led to it.
    open: Vec<(String, Option<Span>)>,
    done: Vec<(String, FileId)>,
    /// What has been replaced or removed.
    gone: Vec<Item>,
}

pub fn assemble(
    root: PuzzleFile,
    find: Finder,
    sources: &mut Sources,
    errors: &mut Vec<Diagnostic>,
) -> Assembly {
    let mut assembler = Assembler {
        sources,
        errors,
        find,
        assembly: Assembly::default(),
        open: Vec::new(),
        done: Vec::new(),
        gone: Vec::new(),
    };
    assembler.include(root, None);
    let mut assembly = assembler.assembly;
    if !assembly.hopeless {
        inheritance::drop_stale_advice(&mut assembly, sources, errors);
    }
    assembly
}

impl Assembler<'_> {
    fn include(&mut self, file: PuzzleFile, used_at: Option<Span>) {
        let id = match self
            .sources
            .add(&file.name, file.bytes, limits::PUZZLE_BYTES)
        {
            Ok(id) => id,
            Err(error) => return self.give_up(error),
        };
        if let Some(error) = undecoded_code(id, self.sources) {
            return self.give_up(error);
        }
        let tree = syntax::parse(id, &self.sources.get(id).text, self.errors);
        self.assembly.hopeless |= tree.abandoned || tree.doubtful.iter().any(|word| word == "use");
        self.assembly.doubtful.extend(tree.doubtful);
        self.open.push((file.identity, used_at));
        for item in &tree.items {
            if let Declaration::Use(path) = &item.declaration {
                self.import(&file.name, path);
            }
        }
        self.assembly.root = id;
        let declarations = |item: &&Item| !matches!(item.declaration, Declaration::Level(_));
        if let Some(extra) = self
            .assembly
            .items
            .iter()
            .chain(&tree.items)
            .filter(declarations)
            .nth(limits::NAMES)
        {
            let error = super::scope::too_many("declarations", extra.head);
            self.give_up(error);
        }
        for item in tree.items {
            match item.declaration {
                Declaration::Use(_) => {}
                Declaration::Level(_) | Declaration::Title(_) if used_at.is_some() => {}
                _ if self.assembly.hopeless => {}
                Declaration::Goal(_, true) if item.replaces => {
                    let error =
                        Diagnostic::new(Code::Misplaced, "`goal also` cannot replace anything")
                            .label(item.head, "this only adds");
                    self.errors.push(
                        error.help(
                            "leave out `replace`, or write the whole goal with `replace goal`",
                        ),
                    );
                }
                Declaration::Remove(..) => self.supersede(item),
                _ if item.replaces => self.supersede(item),
                _ => self.assembly.items.push(item),
            }
        }
        self.done
            .extend(self.open.pop().map(|(identity, _)| (identity, id)));
    }

    fn import(&mut self, user: &str, path: &Name) {
        let nearby = if user.starts_with(shipped::FOLDER) {
            None
        } else {
            (self.find)(user, &path.text)
        };
        let nearby = match nearby.transpose() {
            Ok(nearby) => nearby,
            Err(error) => return self.give_up(error.label(path.span, "needed here")),
        };
        // A file may build on the shipped puzzle whose name it shares.
        let is_itself = |file: &PuzzleFile| {
            self.open
                .last()
                .is_some_and(|(identity, _)| *identity == file.identity)
        };
        let found = match (nearby, PuzzleFile::shipped(&path.text)) {
            (Some(file), Some(shipped)) if is_itself(&file) => Some(shipped),
            (nearby, shipped) => nearby.or(shipped),
        };
        let Some(file) = found else {
            let inside = path.span.part(1, path.span.range().len() - 2);
            return self.give_up(
                Diagnostic::new(
                    Code::MissingImport,
                    format!("cannot find the puzzle {}", quoted(&path.text)),
                )
                .label(
                    path.span,
                    "no such file beside this one, and no such shipped puzzle",
                )
                .help("give a path from this file's folder, or a name from `daedal list`")
                .suggest(inside, nearest(&path.text, shipped::names())),
            );
        };
        if let Some(first) = self
            .open
            .iter()
            .position(|(identity, _)| *identity == file.identity)
        {
            let cycle = Diagnostic::new(Code::ImportCycle, "this `use` goes round in a circle")
                .label(path.span, "this file is already being read")
                .help("move what the files share into another, and `use` that from each");
            let earlier = self.open[first + 1..]
                .iter()
                .filter_map(|(_, used_at)| *used_at);
            self.give_up(earlier.fold(cycle, |cycle, span| {
                cycle.label(span, "the circle goes through here")
            }));
        } else if self.open.len() >= limits::CHAIN {
            self.give_up(
                Diagnostic::new(Code::TooLarge, "too many files each `use` the next")
                    .label(path.span, format!("more than {} so far", limits::CHAIN))
                    .help("merge some of them"),
            );
        } else {
            let identity = file.identity.clone();
            if self.done.iter().all(|(done, _)| *done != identity) {
                self.include(file, Some(path.span));
            }
            let Some(&(_, used)) = self.done.iter().find(|(done, _)| *done == identity) else {
                return;
            };
            let heritage = &mut self.assembly.heritage;
            let further = heritage
                .iter()
                .filter(|(heir, _)| *heir == used)
                .map(|&(_, base)| base);
            let bases: Vec<FileId> = further.chain([used]).collect();
            heritage.extend(bases.into_iter().map(|base| (path.span.file, base)));
        }
    }

    fn give_up(&mut self, error: Diagnostic) {
        self.errors.push(error);
        self.assembly.hopeless = true;
    }

    /// Takes out what `item` names among the inherited declarations. A replacement takes its place.
    fn supersede(&mut self, item: Item) {
        let (sort, name) = item.declaration.identity();
        let is_removal = matches!(item.declaration, Declaration::Remove(..));
        // A replacement may change the sort, as from `flag` to `var`.
        let comparable = |other: &Item| {
            let (other_sort, other_name) = other.declaration.identity();
            let same_class = match name {
                Some(_) if is_removal => {
                    sort == other_sort || sort.is_piece() && other_sort.is_piece()
                }
                Some(_) => other_name.is_some() && sort.shares_names_with(other_sort),
                None => sort == other_sort,
            };
            same_class && other.span.file != item.span.file
        };
        fn name_of(item: &Item) -> Option<&str> {
            item.declaration.identity().1.map(|name| name.text.as_str())
        }
        // What may appear many times is taken only from the files that this one uses.
        let (items, heritage) = (&mut self.assembly.items, &self.assembly.heritage);
        let is_in_reach = |other: &Item| {
            !other.declaration.may_repeat() || heritage.contains(&(item.span.file, other.span.file))
        };
        let gone = self
            .gone
            .iter()
            .filter(|other| other.declaration.may_repeat());
        let mut wanted = name.map(|name| name.text.clone());
        if !items.iter().chain(gone).any(|other| {
            comparable(other) && is_in_reach(other) && name_of(other) == wanted.as_deref()
        }) {
            let names = items
                .iter()
                .filter(|other| comparable(other))
                .filter_map(name_of);
            let near = name.and_then(|name| nearest(&name.text, names));
            let word = wanted.as_deref().or(sort.words().split(' ').next());
            if !self
                .assembly
                .doubtful
                .iter()
                .any(|doubtful| Some(doubtful.as_str()) == word)
            {
                self.errors.push(nothing_inherited(&item, is_removal, near));
            }
            wanted = near.map(str::to_owned).or(wanted);
            self.assembly.doubtful.extend(wanted.clone());
        }
        let is_target = |other: &Item| {
            comparable(other) && name_of(other) == wanted.as_deref() && is_in_reach(other)
        };
        let place = items.iter().position(is_target).unwrap_or(items.len());
        for old in items.extract_if(.., |other| is_target(other)) {
            if inheritance::replacement_changes_play(&old, &item) {
                self.assembly.replacers.insert(item.span.file);
            }
            self.gone.push(old);
        }
        self.assembly
            .superseded
            .extend(wanted.map(|name| (name, item.head)));
        if !is_removal {
            items.insert(place, item);
        }
    }
}

fn nothing_inherited(item: &Item, is_removal: bool, near: Option<&str>) -> Diagnostic {
    let (sort, name) = item.declaration.identity();
    let verb = if is_removal { "remove" } else { "replace" };
    let what = name.map_or(sort.to_string(), |name| format!("{sort} {}", name.text));
    let span = name.map_or(item.head, |name| name.span);
    let error = Diagnostic::new(
        Code::NothingToReplace,
        format!("there is no {} to {verb}", quoted(&what)),
    )
    .label(span, "no file that this one uses declares it");
    let built_in = name.filter(|name| {
        sort != Sort::Move && crate::lang::check::expression::builtin::is_built_in(&name.text)
    });
    let error = match built_in {
        _ if is_removal => error.help("delete this line"),
        Some(name) => {
            return error.help(format!(
                "`{}` is built in, and inherited rules keep that meaning; give yours another name, and `replace` the rules that should use it",
                name.text
            ));
        }
        None => error
            .help("to add something new, leave out `replace`")
            .fix(item.span.part(0, "replace ".len()), ""),
    };
    error.suggest(span, near)
}

/// The error for bytes that were not text, if there are any outside the comments.
fn undecoded_code(file: FileId, sources: &Sources) -> Option<Diagnostic> {
    sources.undecoded(sources.whole(file))?;
    let tokens = syntax::token::scan(file, &sources.get(file).text).ok()?;
    let mut code = tokens
        .iter()
        .filter(|token| token.kind != syntax::token::TokenKind::Comment);
    code.find_map(|token| sources.undecoded(token.span))
}
