//! `daedal lsp`: every capability but renaming.

use super::editor::{Editor, bytes, edited, position};
use crate::run::Folder;
use serde_json::{Value, json};

const MAZE: &str = r#"// Bricks.
tile wall '🧱' solid
tile floor '.'
tile exit '🚪' on enter { require ready }
piece player '😀' on floor
param ready = true
move walk(way: direction) { step player way }
goal player on exit
level "open" """
  🧱🧱🧱🧱
  🧱😀.🚪
"""
level "shut" """
  😀🧱🚪
"""
"#;

fn editor() -> Editor {
    Editor::new(Folder::new())
}

fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap().as_str().unwrap())
        .collect()
}

#[test]
fn a_session_outlives_bad_messages_and_ends_in_due_form() {
    let mut editor = editor();
    editor.send("{ not json");
    assert_eq!(
        editor.request("workspace/nonsense", json!({}))["error"]["code"],
        -32601
    );
    assert_eq!(
        editor.request("textDocument/hover", json!([7]))["result"],
        Value::Null
    );
    editor.notify("textDocument/didChange", json!({ "contentChanges": 3 }));
    editor.write("untitled:Untitled-1", MAZE);
    let far = json!({ "position": { "line": 4_000_000_000_u32, "character": 9 } });
    assert_eq!(
        editor.about("hover", "untitled:Untitled-1", far)["error"],
        Value::Null
    );
    assert_eq!(
        editor.request("shutdown", Value::Null)["error"],
        Value::Null
    );
    assert_eq!(
        editor.request("textDocument/hover", json!({}))["error"]["code"],
        -32600
    );
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(self::editor().exit(), Some(1));
}

#[test]
fn a_mistake_is_placed_in_utf16_and_its_quick_fix_mends_it() {
    let mut editor = editor();
    for good in [
        MAZE.to_owned(),
        MAZE.replace('\n', "\r\n"),
        format!("\u{FEFF}{}", &MAZE[MAZE.find("tile exit").unwrap()..])
            + "tile wall '🧱' solid; tile floor '.'",
    ] {
        let bad = good.replace("require ready", "require raedy");
        let errors = editor.write("my café/a.puzzle", &bad);
        assert_eq!(
            (errors.len(), &bad[bytes(&bad, &errors[0]["range"])]),
            (1, "raedy")
        );
        assert_eq!(
            (&errors[0]["code"], &errors[0]["severity"]),
            (&json!("E020"), &json!(1))
        );
        let actions = editor.about(
            "codeAction",
            "my café/a.puzzle",
            json!({ "range": errors[0]["range"] }),
        )["result"]
            .take();
        assert_eq!(each(&actions, "/title"), ["Change `raedy` to `ready`"]);
        assert_eq!(
            edited(
                &bad,
                &actions[0]["edit"]["changes"][editor.uri("my café/a.puzzle")]
            ),
            good
        );
        let elsewhere = json!({ "range": { "start": position("", 0), "end": position("", 0) } });
        assert_eq!(
            editor.about("codeAction", "my café/a.puzzle", elsewhere)["result"],
            json!([])
        );
    }
}

#[test]
fn diagnostics_follow_changes_and_go_on_close() {
    let mut editor = editor();
    assert_eq!(
        editor.write("a.puzzle", &format!("{MAZE}flag spare\n"))[0]["severity"],
        2
    );
    let document = json!({ "uri": editor.uri("a.puzzle"), "version": 50 });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": [{ "text": "goal (" }] }),
    );
    assert_eq!(
        editor.receive(|message| message["params"]["version"] == 50)["params"]["diagnostics"][0]["severity"],
        1
    );
    editor.notify("textDocument/didClose", json!({ "textDocument": document }));
    assert!(editor.diagnostics("a.puzzle").is_empty());
}

#[test]
fn mistakes_in_levels_and_searches_are_reported() {
    let mut editor = editor();
    let cases = [
        (MAZE.replace("😀.🚪", "😀?🚪"), "?"),
        (
            "var n: 0..1\nmove up { n += 2 }\ngoal n == 1\nlevel".into(),
            "n += 2",
        ),
    ];
    for (text, place) in cases {
        assert!(editor.write("a.puzzle", &text).is_empty());
        assert_eq!(
            &text[bytes(&text, &editor.diagnostics("a.puzzle")[0]["range"])],
            place
        );
    }
}

#[test]
fn a_used_file_is_taken_from_the_editor_or_else_from_the_disk() {
    let mut editor = Editor::new(
        Folder::new()
            .with("base.puzzle", MAZE)
            .with("other.puzzle", ""),
    );
    let top = "use \"other\"\nuse \"base\"\n";
    assert!(editor.write("top.puzzle", top).is_empty());
    editor.write("base.puzzle", &MAZE.replace("on exit", "on exti"));
    let error = &editor.diagnostics("top.puzzle")[0];
    assert_eq!(&top[bytes(top, &error["range"])], "\"base\"");
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .starts_with("base.puzzle:8: ")
    );
    assert_eq!(
        error["relatedInformation"][0]["location"]["uri"],
        editor.uri("base.puzzle")
    );
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("base.puzzle") } }),
    );
    assert!(editor.diagnostics("top.puzzle").is_empty());
    std::fs::remove_file(editor.folder.path().join("base.puzzle")).unwrap();
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(editor.diagnostics("top.puzzle")[0]["code"], "E010");
}

#[test]
fn completion_depends_on_the_place() {
    let mut editor = Editor::new(Folder::new().with("base.puzzle", MAZE));
    let cases: [(&str, &[&str], &[&str]); 9] = [
        ("ti‸", &["tile", "move"], &["player", "step"]),
        (
            "move run(far: 1..2) {\n  let gap = 1\n  step pl‸",
            &["player", "far", "gap", "north", "require"],
            &["way", "walk", "it"],
        ),
        (
            "def near(c: cell) = true\nnever player.‸",
            &["x", "near"],
            &["player"],
        ),
        (
            "tile pit 'o' on enter { remove ‸ }",
            &["it", "here"],
            &["way"],
        ),
        ("level \"a\"\n  exp‸", &["expect"], &[]),
        ("level expect needs ‸", &["walk"], &[]),
        ("when solved print \"at {pl‸}\"", &["player", "cost"], &[]),
        ("use \"so‸", &["sokoban", "base"], &["tile", "a"]),
        ("use \"‸\"", &["sokoban"], &["tile"]),
    ];
    for (tail, present, absent) in cases {
        let head = if tail.starts_with("use") {
            ""
        } else {
            "use \"base\"\n"
        };
        let items = editor.at("completion", "a.puzzle", &format!("{head}{tail}"));
        let labels = each(&items, "/label");
        assert!(
            present.iter().all(|word| labels.contains(word)),
            "{tail}: {labels:?}"
        );
        assert!(
            !absent.iter().any(|word| labels.contains(word)),
            "{tail}: {labels:?}"
        );
    }
    for silent in [
        "// pl‸",
        "level \"\"\"\n  .‸\n\"\"\"",
        "puzzle \"pl‸\"",
        "tile a '‸'",
        "goal 1.5‸",
        "puzzle \"a\"‸",
    ] {
        assert_eq!(
            editor.at("completion", "a.puzzle", silent),
            json!([]),
            "{silent}"
        );
    }
    let items = editor.at("completion", "a.puzzle", "use \"rush-h‸\"");
    assert_eq!(
        bytes("use \"rush-h\"", &items[0]["textEdit"]["range"]),
        5..11
    );
}

#[test]
fn hover_explains_names_keywords_and_cells() {
    let mut editor = editor();
    let mut hover = |marked: &str| {
        editor.at("hover", "a.puzzle", marked)["contents"]["value"]
            .as_str()
            .unwrap_or("")
            .to_owned()
    };
    let cases = [
        ("require re‸ady", "```daedal\nparam ready = true\n```"),
        ("player w‸ay }", "`way`: a direction"),
        ("way: dir‸ection", "the set of the puzzle's directions"),
        ("{ st‸ep", "`step PIECE DIRECTION`"),
        ("‸piece", "one thing that moves"),
        ("🧱‸😀.", "`player` on `floor` at `cell(1, 1)`"),
        ("😀.‸🚪", "`exit` at `cell(3, 1)`"),
        ("😀‸🧱", "```daedal\n// Bricks.\ntile wall '🧱' solid\n```"),
    ];
    for (marked, expected) in cases {
        let text = hover(&MAZE.replace(&marked.replace('‸', ""), marked));
        assert!(text.contains(expected), "{marked}: {text}");
    }
    let others = [
        (
            "maze-bot",
            "\"\"\"\n B.\n ..\n\n ..\n .‸E\n\"\"\"",
            "`exit` at `cell(1, 1, 1)`",
        ),
        (
            "sliding-tiles",
            "\"\"\"\n 10 11\n  0 1‸2\n\"\"\"",
            "`block` on `tray` at `cell(1, 1)`",
        ),
        (
            "sokoban",
            "\"\"\"\n  ###\n   @‸*\n\"\"\"",
            "`crate` on `target` at `cell(2, 1)`",
        ),
        ("octile", "input \"\"\"\n map\n .‸T\n\"\"\"", "`blocked`\n"),
    ];
    for (base, level, expected) in others {
        let text = hover(&format!("use \"{base}\"\nlevel {level}"));
        assert!(text.starts_with(expected), "{base}: {text}");
    }
    assert_eq!(
        hover("use \"octile\"\nlevel input \"\"\"\n ‸Type\n\"\"\""),
        ""
    );
    assert_eq!(hover("// ‸step"), "");
}

#[test]
fn definitions_are_found_across_use_even_in_a_broken_file() {
    let mut editor = Editor::new(Folder::new().with("my café/base.puzzle", MAZE));
    let cases = [
        ("never re‸ady\ngoal (", "ready = true"),
        ("replace move wa‸lk {}", "walk(way"),
        ("remove tile ‸wall", "wall '"),
    ];
    for (tail, expected) in cases {
        let target = editor.at(
            "definition",
            "a.puzzle",
            &format!("use \"my café/base\"\n{tail}"),
        );
        assert_eq!(target["uri"], editor.uri("my café/base.puzzle"));
        assert_eq!(
            bytes(MAZE, &target["range"]).start,
            MAZE.find(expected).unwrap()
        );
    }
    assert_eq!(
        editor.at("definition", "a.puzzle", "use \"my ‸café/base\"")["uri"],
        editor.uri("my café/base.puzzle")
    );
    let local = editor.at(
        "definition",
        "a.puzzle",
        &MAZE.replace("player way", "player way‸"),
    );
    assert_eq!(
        bytes(MAZE, &local["range"]).start,
        MAZE.find("way:").unwrap()
    );
}

#[test]
fn a_shipped_definition_lies_in_a_read_only_file() {
    let mut editor = editor();
    let target = editor.at("definition", "a.puzzle", "use \"pacman\"\nnever pow‸ered");
    let copy = format!(".cache/daedal/{}/pacman.puzzle", env!("CARGO_PKG_VERSION"));
    assert_eq!(target["uri"], editor.uri(&copy));
    let text = editor.folder.read(&copy);
    assert!(text[..bytes(&text, &target["range"]).end].ends_with("\nflag powered"));
    assert!(
        editor
            .folder
            .path()
            .join(&copy)
            .metadata()
            .unwrap()
            .permissions()
            .readonly()
    );
    editor.write(&copy, &text);
    let response = editor.about(
        "prepareRename",
        &copy,
        json!({ "position": target["range"]["start"] }),
    );
    assert!(
        response["error"]["message"]
            .as_str()
            .unwrap()
            .contains("cannot be changed")
    );
}

#[test]
fn the_outline_has_each_sound_declaration() {
    let mut editor = editor();
    editor.write(
        "a.puzzle",
        "enum side { near, far }\nflag (\nmove cross {}\ngoal true\nlevel \"first\"\nlevel \"\"\n",
    );
    let symbols = editor.about("documentSymbol", "a.puzzle", json!({}))["result"].take();
    assert_eq!(
        each(&symbols, "/name"),
        ["side", "cross", "goal", "first", "level"]
    );
    assert_eq!(each(&symbols[0]["children"], "/name"), ["near", "far"]);
}

#[test]
fn formatting_keeps_line_ends_and_spares_a_broken_file() {
    let mut editor = editor();
    let mut format = |text: &str| {
        editor.write("a.puzzle", text);
        edited(
            text,
            &editor.about("formatting", "a.puzzle", json!({}))["result"],
        )
    };
    assert_eq!(format(&MAZE.replace(" { ", "{")), MAZE);
    assert_eq!(
        format("\u{FEFF}flag  a\r\ngoal a//😀"),
        "\u{FEFF}flag a\r\ngoal a  //😀\r\n"
    );
    assert_eq!(format("flag  a\ngoal ("), "flag  a\ngoal (");
}

#[test]
fn each_optimum_is_a_lens_or_else_an_inlay_hint() {
    let mut lenses = editor();
    assert!(
        lenses.capabilities["codeLensProvider"].is_object()
            && lenses.capabilities["inlayHintProvider"].is_null()
    );
    lenses.write("a.puzzle", MAZE);
    assert_eq!(
        each(
            &lenses.about("codeLens", "a.puzzle", json!({}))["result"],
            "/command/title"
        ),
        ["cost 2: E E", "unsolvable"]
    );

    let capabilities = json!({ "textDocument": { "inlayHint": {} }, "workspace": { "inlayHint": { "refreshSupport": true } } });
    let mut inlays = Editor::with_capabilities(Folder::new(), capabilities);
    assert!(
        inlays.capabilities["codeLensProvider"].is_null()
            && inlays.capabilities["inlayHintProvider"] == true
    );
    inlays.write("a.puzzle", MAZE);
    inlays.receive(|message| message["method"] == "workspace/inlayHint/refresh");
    let range = json!({ "start": position(MAZE, 0), "end": position(MAZE, MAZE.find("level \"shut").unwrap()) });
    let hints = inlays.about("inlayHint", "a.puzzle", json!({ "range": range }))["result"].take();
    assert_eq!(each(&hints, "/label"), ["cost 2"]);
    assert_eq!(hints[0]["position"], json!({ "line": 8, "character": 12 }));
}

#[test]
fn a_hard_level_is_given_up_and_delays_no_other_request() {
    let mut editor = editor();
    editor.write("a.puzzle", super::EASY_THEN_HARD);
    let params = json!({ "textDocument": { "uri": editor.uri("a.puzzle") } });
    editor.send(
        &json!({ "id": "lens", "method": "textDocument/codeLens", "params": params }).to_string(),
    );
    assert_eq!(
        editor.about("documentSymbol", "a.puzzle", json!({}))["result"][0]["name"],
        "top"
    );
    let lenses = editor.receive(|message| message["id"] == "lens")["result"].take();
    let verdicts: Vec<_> = each(&lenses, "/command/title")
        .iter()
        .map(|title| title.split(':').next().unwrap())
        .collect();
    assert_eq!(verdicts, ["cost 3", "unknown", "cost 3"]);
}

#[test]
fn no_request_fails_on_a_mutilated_file() {
    let (mut editor, mut random) = (editor(), fastrand::Rng::with_seed(11));
    for (_, text) in super::shipped()
        .into_iter()
        .chain([(String::new(), MAZE.into())])
    {
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..3 {
            let at = random.usize(..characters.len());
            characters[at] = random
                .choice("\"'{}(.\n\r😀é\0 ".chars().collect::<Vec<_>>())
                .unwrap();
            let text = String::from_iter(&characters);
            editor.write("a.puzzle", &text);
            for near in [at, at + 1, random.usize(..characters.len())] {
                let place = position(
                    &text,
                    characters[..near]
                        .iter()
                        .map(|character| character.len_utf8())
                        .sum(),
                );
                let params =
                    json!({ "position": place, "range": { "start": place, "end": place } });
                for method in [
                    "hover",
                    "completion",
                    "definition",
                    "codeAction",
                    "documentSymbol",
                    "formatting",
                ] {
                    assert_eq!(
                        editor.about(method, "a.puzzle", params.clone())["error"],
                        Value::Null,
                        "{method}: {text}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_editor_gets_nothing_that_it_has_not_asked_for() {
    let mut editor = Editor::with_capabilities(Folder::new(), json!({}));
    assert_eq!(editor.capabilities["renameProvider"], true);
    assert_eq!(editor.capabilities["codeActionProvider"], Value::Null);

    let text = "tile wall '#'\nenum hue { red }\nflag lit\nflag lit\ngoal ‸lit and lot\n";
    let hover = editor.at("hover", "a.puzzle", text);
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(!hover["contents"]["value"].as_str().unwrap().contains("```"));

    let reports = editor.write("a.puzzle", &text.replace('‸', ""));
    assert_eq!(reports[0]["code"], "E013");
    assert_eq!(reports[0]["relatedInformation"], Value::Null);
    assert_eq!(
        editor.about("codeAction", "a.puzzle", json!({}))["result"],
        json!([])
    );

    let symbols = editor.at("documentSymbol", "a.puzzle", text);
    assert_eq!(
        (&symbols[2]["name"], &symbols[2]["containerName"]),
        (&json!("red"), &json!("hue"))
    );
    assert!(symbols[2]["location"]["range"].is_object());
    for list in [symbols, editor.at("completion", "a.puzzle", text)] {
        let items = list.as_array().unwrap();
        assert!(items.len() > 2 && items.iter().all(|item| item["kind"].as_u64() <= Some(18)));
    }
}

#[test]
fn a_folder_with_brackets_keeps_the_editors_spelling() {
    let mut editor = Editor::new(Folder::new().with(
        "[old]/base.puzzle",
        "flag done\nmove finish { done = true }\ngoal done\n",
    ));
    let (name, text) = ("[old]/top.puzzle", "use \"base\"\nnever done\n");
    assert_eq!(editor.write(name, text), [Value::Null; 0]);
    let params = json!({ "position": { "line": 1, "character": 7 }, "newName": "over" });
    let changes = editor.about("rename", name, params)["result"]["changes"].take();
    assert_eq!(
        edited(text, &changes[editor.uri(name)]),
        text.replace("done", "over")
    );
}

#[test]
fn no_edit_is_made_from_a_text_that_may_be_stale() {
    let mut editor = editor();
    let document = json!({ "uri": editor.uri("a.puzzle"), "version": 99 });
    let start = json!({ "line": 0, "character": 0 });
    let change = |change: Value| {
        let params = json!({ "textDocument": document, "contentChanges": [change] });
        json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params })
            .to_string()
    };
    for unread in [
        change(json!({ "text": "HALF" })).replace("HALF", "\\ud83d"),
        change(json!({ "text": 7 })),
        change(json!({ "range": { "start": start, "end": start }, "text": "flag  b\n" })),
    ] {
        editor.write("a.puzzle", "flag  a\n");
        assert!(editor.about("formatting", "a.puzzle", json!({}))["result"].is_array());
        editor.send(&unread);
        let refusal = editor.about("formatting", "a.puzzle", json!({}));
        assert!(
            refusal["error"]["message"]
                .as_str()
                .unwrap()
                .contains("could not be read"),
            "{unread}"
        );
    }
}
