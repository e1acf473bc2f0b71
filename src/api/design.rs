//! Making levels from a level.

use super::{Error, Grid, Level, Reason};
use crate::diagnostic::Diagnostic;
use crate::model::rules::Number;
use crate::solve::Options;
use crate::workbench::generate::{self, Generate, GenerateProgress, Judge, Origin, Shrink};
use serde::{Serialize, Serializer};
use std::fmt;

/// A level that has been generated or shrunk. It displays as a `level` block with the claims that
/// have been proved of it, and serialises as the `level` record of `--json`.
#[derive(Clone, Debug)]
pub struct Design(generate::Design, Option<Reason>);

impl Level {
    /// Searches for better levels by changing this one's grid, and gives the best first. `watch` is
    /// called on this thread after every few tries.
    ///
    /// The time limit and the cancel flag of `options` end the search, which keeps what it has found.
    /// The limit on states is for each candidate, and is 200,000 unless it is set. It is an error if
    /// no level is found.
    ///
    /// ```
    /// use daedal::{Generate, Options, Puzzle};
    ///
    /// let ice = Puzzle::shipped("ice").unwrap();
    /// let mut brief = Generate::default();
    /// (brief.tries, brief.expect) = (Some(400), "unique".into());
    /// let found = ice.levels().remove(0)?.generate(&brief, &Options::default(), |_| {})?;
    /// assert!(found[0].value() > Some(2.into()) && found[0].to_string().ends_with(", unique\n"));
    ///
    /// let answer = ice.level(&found[0].grid())?.solve(&Options::default())?;
    /// assert_eq!(answer.value(), found[0].value());
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn generate(
        &self,
        brief: &Generate,
        options: &Options,
        watch: impl FnMut(&GenerateProgress),
    ) -> Result<Vec<Design>, Error> {
        self.judged(&brief.expect, options, |judge| {
            let designs = judge.generate(brief, watch)?.into_iter();
            let reason = judge.stop().map(Reason::of);
            Ok(designs.map(|design| Design(design, reason)).collect())
        })
    }

    /// Takes away rows, columns, pieces and tiles, until no single step keeps what `brief` asks for.
    /// The limits are as for [`Level::generate`].
    ///
    /// ```
    /// use daedal::{Options, Puzzle, Shrink};
    ///
    /// let roomy = "#######\n#     #\n#@$ . #\n#######\n";
    /// let level = Puzzle::shipped("sokoban").unwrap().read("mine", roomy).remove(0)?;
    /// let small = level.shrink(&Shrink::default(), &Options::default())?;
    /// assert_eq!(small.grid().to_string(), "######\n#@$ .#\n######\n");
    /// # Ok::<(), daedal::Error>(())
    /// ```
    pub fn shrink(&self, brief: &Shrink, options: &Options) -> Result<Design, Error> {
        self.judged(&brief.expect, options, |judge| {
            let design = judge.shrink(brief)?;
            let reason = judge.stop().map_or(Reason::States, Reason::of);
            let reason = design.is_cut_short.then_some(reason);
            Ok(Design(design, reason))
        })
    }

    fn judged<T>(
        &self,
        claims: &str,
        options: &Options,
        work: impl FnOnce(&Judge) -> Result<T, Diagnostic>,
    ) -> Result<T, Error> {
        let files = &self.collection().puzzle().files;
        let origin = Origin {
            instance: self.instance(),
            file: files.root(),
            find: &|user, path| files.find(user, path),
        };
        let mut sources = self.sources().clone();
        let judge = Judge::new(origin, claims, options, &mut sources);
        judge
            .and_then(|judge| work(&judge).map_err(|error| vec![error]))
            .map_err(|errors| Error::new(errors, &sources))
    }
}

impl Design {
    /// Its grid, for [`Puzzle::level`](super::Puzzle::level).
    pub fn grid(&self) -> Grid {
        Grid(self.0.symbols.clone())
    }

    /// Its optimum, unless it is unsolvable or shows an error.
    pub fn value(&self) -> Option<Number> {
        self.0.value
    }

    /// The labels of a best solution's moves; empty if it has none.
    pub fn moves(&self) -> &[String] {
        self.0.moves.as_deref().unwrap_or_default()
    }

    /// The limit that ended the search for it, if one did.
    pub fn reason(&self) -> Option<Reason> {
        self.1
    }

    /// Whether a limit kept [`Level::shrink`] from deciding every step, so that it may not be done.
    pub fn is_cut_short(&self) -> bool {
        self.0.is_cut_short
    }
}

impl fmt::Display for Design {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.text)
    }
}

impl Serialize for Design {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
