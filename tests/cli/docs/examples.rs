//! Runs the examples in the README and the manual. Each page has a folder of its own.
//!
//! - A `daedal` block is a whole puzzle file, which must pass `daedal test --deny-warnings`.
//! - A `daedal NAME` or `text NAME` block is saved under that name.
//! - A `console` block holds `$ daedal …` lines, each followed by its standard output and then its
//!   standard error. A line `…` stands for any lines.

use super::{in_repository, read};
use crate::run::Folder;
use std::path::PathBuf;

/// The README and every page of the manual.
pub(super) fn pages() -> Vec<PathBuf> {
    let manual = std::fs::read_dir(in_repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_page = |path: &PathBuf| {
        path.is_file() && path.extension().is_some_and(|extension| extension == "md")
    };
    let mut pages: Vec<PathBuf> = manual
        .chain([in_repository("README.md")])
        .filter(is_page)
        .collect();
    pages.sort();
    pages
}

/// A fenced block.
struct Block<'a> {
    line: usize,
    language: &'a str,
    file: Option<&'a str>,
    body: Vec<&'a str>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines) = (Vec::new(), page.lines().zip(1..));
    while let Some((opening, line)) = lines.find(|(text, _)| text.trim_start().starts_with("```")) {
        let margin = opening.len() - opening.trim_start().len();
        let info = opening.trim_start().trim_start_matches('`');
        let fence = &opening[..opening.len() - info.len()];
        let body = lines
            .by_ref()
            .map(|(text, _)| text)
            .take_while(|text| *text != fence);
        let body = body
            .map(|text| text.get(margin..).unwrap_or_default())
            .collect();
        let mut words = info.split_whitespace();
        blocks.push(Block {
            line,
            language: words.next().unwrap_or_default(),
            file: words.next(),
            body,
        });
    }
    blocks
}

/// The words of a command line, in which quotes of either kind keep blanks.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for character in command.chars() {
        match (quote, character) {
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, ' ') => words.push(String::new()),
            _ => words.last_mut().unwrap().push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Editors drop blanks from the ends of lines, so those do not count.
fn matches(expected: &[&str], found: &[&str]) -> bool {
    match (expected, found) {
        (["…", rest @ ..], _) => {
            (0..=found.len()).any(|skipped| matches(rest, &found[skipped..]))
        }
        ([wanted, rest @ ..], [line, later @ ..]) => {
            wanted.trim_end() == line.trim_end() && matches(rest, later)
        }
        _ => expected
            .iter()
            .chain(found)
            .all(|line| line.trim().is_empty()),
    }
}

/// What is wrong with a command and the output shown after it.
fn transcript_mistake(folder: &Folder, transcript: &[&str]) -> Option<String> {
    let (command, expected) = transcript.split_first()?;
    let Some(arguments) = command.strip_prefix("$ daedal ").map(words) else {
        return Some(format!(
            "`{command}` is not a `$ daedal` command; put others in an `sh` block"
        ));
    };
    let output = folder.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    let found = output.stdout + &output.stderr;
    (!matches(expected, &found.lines().collect::<Vec<_>>()))
        .then(|| format!("`{command}` printed\n{found}"))
}

/// What is wrong with a page's examples, each with its line.
fn mistakes(page: &str) -> Vec<String> {
    let (mut folder, mut mistakes) = (Folder::new(), Vec::new());
    for Block {
        line,
        language,
        file,
        body,
    } in blocks(page)
    {
        let file = file.or((language == "daedal").then_some("unnamed-example.puzzle"));
        if let Some(file) = file {
            folder = folder.with(file, body.join("\n") + "\n");
        }
        let found: Vec<String> = match (language, file) {
            ("daedal", Some(file)) => {
                let output = folder.run(&["test", file, "--deny-warnings"]);
                (output.status != 0)
                    .then(|| output.stdout + &output.stderr)
                    .into_iter()
                    .collect()
            }
            ("console", _) => {
                let transcripts = body.chunk_by(|_, next| !next.starts_with("$ "));
                transcripts
                    .filter_map(|transcript| transcript_mistake(&folder, transcript))
                    .collect()
            }
            _ => Vec::new(),
        };
        mistakes.extend(found.iter().map(|mistake| format!("{line}: {mistake}")));
    }
    mistakes
}

#[test]
fn every_example_runs_as_shown() {
    // The error index holds files that are wrong on purpose, and is tested with the errors.
    let pages = pages()
        .into_iter()
        .filter(|page| !page.ends_with("errors.md"));
    let located = |page: PathBuf| {
        mistakes(&read(&page))
            .into_iter()
            .map(move |mistake| format!("{}:{mistake}", page.display()))
    };
    let found: Vec<String> = pages.flat_map(located).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_wrong_example_is_caught() {
    let page = |claim: &str, shown: &str| {
        format!(
            "```daedal a.puzzle\nflag lit\nmove light {{ lit = true }}\ngoal lit\nlevel \"a b\" expect {claim}\n```\n\
             ```console\n$ daedal solve a.puzzle --level \"a b\"\n{shown}```\n"
        )
    };
    let right = "a b: cost 1: light\n";
    assert_eq!(mistakes(&page("cost 1", right)), [""; 0]);
    assert_eq!(mistakes(&page("cost 1", "…\n")), [""; 0]);
    assert_eq!(mistakes(&page("cost 2", right)).len(), 1);
    for wrong in [
        "",
        "a b: cost 2: light\n",
        "…\nmore\n",
        "a b: cost 1: light\n$ ls\n",
    ] {
        assert_eq!(mistakes(&page("cost 1", wrong)).len(), 1, "{wrong}");
    }
}
