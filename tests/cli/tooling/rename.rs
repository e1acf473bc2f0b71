//! `daedal lsp`: references and renaming.

use super::editor::{Editor, edited, position};
use crate::run::Folder;
use serde_json::{Value, json};

const BASE: &str = "\
param top = 2
var n: 0..top
move raise(by: 1..2) when n + by <= top { n += by }
def is_done(top: int) = n == top
goal is_done(top)
when solved print \"😀 top: {top}\"  // top
level with top = 3 expect needs raise
";
const VARIANT: &str = "use \"../base\"\nreplace param top = 4\nreplace move raise when n < top { n += 1 }\nflag spare\n";
const STRANGER: &str = "param top = 1\nmove raise {}\ngoal top == 1\n";
const FILES: [(&str, &str); 3] = [
    ("base.puzzle", BASE),
    ("sub/variant.puzzle", VARIANT),
    ("other.puzzle", STRANGER),
];

fn editor() -> Editor {
    Editor::new(FILES.iter().fold(Folder::new(), |folder, (name, text)| {
        folder.with(name, text)
    }))
}

/// Renames what begins `place` in a text. Gives the edits by URI, or the reason for refusing.
fn rename(
    editor: &mut Editor,
    (name, text): (&str, &str),
    place: &str,
    new: &str,
) -> Result<Value, String> {
    editor.write(name, text);
    let params = json!({ "position": position(text, text.find(place).unwrap()), "newName": new });
    let response = editor.about("rename", name, params);
    response["error"]["message"]
        .as_str()
        .map_or(Ok(response["result"]["changes"].clone()), |reason| {
            Err(reason.into())
        })
}

#[test]
fn a_rename_reaches_bases_and_variants_from_either_end() {
    let base = BASE
        .replace("top", "peak")
        .replace("(peak: int) = n == peak", "(top: int) = n == top");
    let base = base
        .replace("peak: {", "top: {")
        .replace("// peak", "// top");
    for (file, place) in [(FILES[0], "top = 3"), (FILES[1], "top {")] {
        let mut editor = editor();
        let changes = rename(&mut editor, file, place, "peak").unwrap();
        let texts = FILES.map(|(name, text)| edited(text, &changes[editor.uri(name)]));
        assert_eq!(
            texts,
            [
                base.clone(),
                VARIANT.replace("top", "peak"),
                STRANGER.into()
            ]
        );
    }
}

#[test]
fn moves_and_locals_are_renamed() {
    let mut editor = editor();
    let changes = rename(&mut editor, FILES[1], "raise", "lift").unwrap();
    assert_eq!(
        edited(BASE, &changes[editor.uri("base.puzzle")]),
        BASE.replace("raise", "lift")
    );
    let changes = rename(&mut editor, FILES[0], "by:", "größe").unwrap();
    assert_eq!(
        edited(BASE, &changes[editor.uri("base.puzzle")]),
        BASE.replace("by", "größe")
    );
}

#[test]
fn a_rename_that_could_do_harm_is_refused() {
    let cases = [
        (BASE, "top", "not", "cannot be a name"),
        (BASE, "top", "a b", "cannot be a name"),
        (BASE, "top", "n", "would break"),
        (BASE, "top", "spare", "variant.puzzle"),
        (BASE, "by:", "top", "already means something else"),
        (BASE, "int", "whole", "only a name that a puzzle declares"),
        (
            "flag a\nmove m { a = true }\ngoal a\nnever (a",
            "a\n",
            "b",
            "mend",
        ),
        (
            "use \"pacman\"\nnever powered",
            "powered",
            "strong",
            "<shipped>/pacman.puzzle",
        ),
        (
            "use \"pacman\"\nreplace flag powered = true",
            "powered",
            "strong",
            "<shipped>/pacman.puzzle",
        ),
    ];
    let mut editor = editor();
    for (text, place, new, expected) in cases {
        let name = if text == BASE {
            "base.puzzle"
        } else {
            "a.puzzle"
        };
        let reason = rename(&mut editor, (name, text), place, new).unwrap_err();
        assert!(reason.contains(expected), "{new}: {reason}");
    }
}

#[test]
fn references_span_files() {
    let mut editor = editor();
    editor.write("base.puzzle", BASE);
    let mut lines = |declaration: bool| {
        let params = json!({ "position": position(BASE, BASE.find("n:").unwrap()), "context": { "includeDeclaration": declaration } });
        let found = editor.about("references", "base.puzzle", params)["result"].take();
        found
            .as_array()
            .unwrap()
            .iter()
            .map(|place| place["range"]["start"]["line"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(true), [1, 2, 2, 3, 2, 2]);
    assert_eq!(lines(false), [2, 2, 3, 2, 2]);
}

/// The server checks its own edit, so a use that the index missed shows here as a refusal.
#[test]
fn every_name_that_a_shipped_puzzle_declares_can_be_renamed() {
    let (mut editor, mut count) = (Editor::new(Folder::new()), 0);
    for (name, text) in super::shipped()
        .iter()
        .filter(|(_, text)| !text.contains("\nuse "))
    {
        editor.write("a.puzzle", text);
        let symbols = editor.about("documentSymbol", "a.puzzle", json!({}))["result"].take();
        let outer = symbols.as_array().unwrap();
        for symbol in outer.iter().chain(
            outer
                .iter()
                .flat_map(|symbol| symbol["children"].as_array().unwrap()),
        ) {
            if symbol["name"] != symbol["detail"]
                && symbol["detail"] != "level"
                && symbol["detail"] != "puzzle"
            {
                let params =
                    json!({ "position": symbol["selectionRange"]["start"], "newName": "fresh" });
                assert_eq!(
                    editor.about("rename", "a.puzzle", params)["error"],
                    Value::Null,
                    "{name}: {}",
                    symbol["name"]
                );
                count += 1;
            }
        }
    }
    assert!(count > 100);
}
