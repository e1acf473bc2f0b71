//! `graph` and `render`.

use super::{ENDLESS, MAZE, assert_has, with_level};
use crate::run::{Folder, puzzle};
use serde_json::{Value, json};

const TRAP: &str = "var n: 0..3\nmove go(k: 1..2) when n == 0 cost k { n = k }\nmove end when n == 2 { n = 3 }\ngoal n == 3\nlevel";

/// Markup of every format, in each place where a puzzle has words of its own.
const MARKUP: &str = r#"puzzle "</title><b>&amp; $FRAMES$"
tile floor '.'
tile exit '<'
piece hero '&' on floor
move walk(d: direction) as "</script><!-- \"\\N {d}" { step hero d }
goal hero on exit
level "\"]; <b>" """
  &.<
"""
"#;

fn render(text: &str, file: &str) -> String {
    let folder = Folder::new().with("p.puzzle", text);
    let output = folder.run(&["render", "p.puzzle", "-o", file]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    folder.read(file)
}

fn frames(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_graph_marks_the_start_goals_dead_ends_and_a_best_path() {
    let graph = puzzle("graph", TRAP, &["--json"])
        .records("graph")
        .remove(0);
    let column = |list: &str, field: &str| {
        graph[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item[field].clone())
            .collect::<Value>()
    };
    assert_eq!(column("nodes", "start"), json!([true, false, false, false]));
    assert_eq!(
        column("nodes", "dead_end"),
        json!([false, true, false, false])
    );
    assert_eq!(column("nodes", "goal"), json!([false, false, false, true]));
    assert_eq!(column("nodes", "best"), json!([true, false, true, true]));
    assert_eq!(column("edges", "best"), json!([false, true, true]));
    assert_eq!(
        graph["edges"][1],
        json!({"from": 0, "to": 2, "move": "go(2)", "costs": {"cost": 2}, "best": true})
    );
    let dot = puzzle("graph", TRAP, &[]).stdout;
    assert_has(&dot, r#"0 [label="n = 0\l", class="start best""#);
    assert_has(&dot, r#"1 [label="n = 1\l", class="dead-end""#);
    assert_has(&dot, r#"0 -> 1 [label=" go(1) (1)"];"#);
}

#[test]
fn a_graph_that_is_too_large_is_refused() {
    let output = puzzle("graph", &format!("{ENDLESS}level"), &[]);
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    assert_has(&output.stderr, "it has more than 1000 states");
    assert_eq!(
        ["3", "4"].map(|most| puzzle("graph", TRAP, &["--max-states", most]).status),
        [1, 0]
    );
}

#[test]
fn text_from_the_puzzle_stays_text() {
    let (svg, page) = (render(MARKUP, "out.svg"), render(MARKUP, "out.html"));
    for drawing in [&svg, &page] {
        assert_has(
            drawing,
            "<title>&lt;/title&gt;&lt;b&gt;&amp;amp; $FRAMES$: &quot;]; &lt;b&gt;</title>",
        );
        assert!(
            !drawing.contains("<b>") && !drawing.contains("<!--") && !drawing.contains(">&<"),
            "{drawing}"
        );
    }
    assert_eq!(frames(&page)[1]["move"], r#"</script><!-- "\N E"#);
    let dot = puzzle("graph", MARKUP, &[]).stdout;
    assert_has(&dot, r#"digraph "\"]; <b>" {"#);
    assert_has(&dot, r#"[label=" </script><!-- \"\\N E""#);
    assert_has(&dot, r#"[label="&amp;.<\l""#);
}

#[test]
fn the_page_has_each_frame_and_needs_nothing_else() {
    let page = render(&with_level(MAZE, "C@AX", ""), "out.html");
    assert_eq!(frames(&page).as_array().unwrap().len(), 4);
    assert_eq!(
        frames(&page)[1],
        json!({"move": "E", "totals": "cost 1", "variables": ["powered = true"], "places": [[48, 16]]})
    );
    assert!(
        !page.contains("src=") && !page.contains("href=") && !page.contains("//"),
        "{page}"
    );
}

#[test]
fn layers_stand_side_by_side() {
    let page = render(
        &with_level(&format!("grid 3d\n{MAZE}"), "C#\n\n.X", ""),
        "out.html",
    );
    let places: Vec<Value> = (0..3)
        .map(|frame| frames(&page)[frame]["places"][0].clone())
        .collect();
    assert_eq!(
        places,
        [json!([16, 40]), json!([104, 40]), json!([136, 40])]
    );
}

#[test]
fn a_tile_or_a_piece_may_name_its_colour_and_shape() {
    let rules = MAZE
        .replace("'X'", "'X' color \"teal\" shape \"star\"")
        .replace("on floor", "on floor color \"#123456\"");
    let svg = render(&with_level(&rules, "C.X", ""), "out.svg");
    assert_has(&svg, r##"<circle r="13" fill="#123456"/>"##);
    assert!(
        svg.split("<polygon").skip(1).any(|rest| rest
            .split('>')
            .next()
            .unwrap()
            .contains(r#"fill="teal""#)),
        "{svg}"
    );
}

#[test]
fn an_unsolvable_level_is_drawn_as_it_starts() {
    assert_has(
        &render(&with_level(MAZE, "CAX", ""), "out.svg"),
        "<desc>unsolvable</desc>",
    );
}

#[test]
fn a_file_that_cannot_be_written_is_reported() {
    assert_eq!(puzzle("render", TRAP, &["-o", "out.png"]).status, 2);
    let output = puzzle("render", TRAP, &["-o", "missing/out.svg"]);
    assert_eq!(output.status, 1);
    assert_has(&output.stderr, "cannot write `missing/out.svg`");
}
