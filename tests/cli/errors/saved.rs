//! Puzzles and inputs give the same answers however they were saved.

use super::places;
use crate::run::Folder;

/// A shipped puzzle, an input, and its answers.
const SAMPLES: &[(&str, &str, &[&str])] = &[
    (
        "pacman",
        "2\n3\nCAX\n.#.\n...\n2\nC#\n#X\n",
        &["6", "unsolvable"],
    ),
    ("maze-bot", "2\nB#\n..\n\n#E\n..\n\n1\nB.E\n", &["4", "2"]),
    ("ice", "S..\n..E\n\nS.E\n", &["2", "1"]),
    (
        "sokoban",
        "; one\n #####\n##@$.#\n######\n\n; two\n######\n#@ $.#\n######\n",
        &["1", "2"],
    ),
    (
        "rush-hour",
        "2 ooooooooooBoAAooBooooooooooooooooooo 9\nooooooooooooAAoooooooooooooooooooooo\n",
        &["2", "1"],
    ),
    (
        "sliding-tiles",
        "1 2 0 3 4 5 6 7 8 9 10 11 12 13 14 15\n",
        &["2"],
    ),
    (
        "octile",
        "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\nversion 1\n0\ta.map\t3\t2\t0\t0\t2\t0\t4\n",
        &["4"],
    ),
];

fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("byte-order mark", marked.clone().into()),
        (
            "UTF-16 LE",
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "UTF-16 BE",
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ),
        ("trailing blanks", text.replace('\n', " \t\n").into()),
        ("no last newline", text.trim_end().into()),
        ("Ctrl-Z", format!("{text}\u{1A}").into()),
        (
            "extra blank lines",
            format!("\n \n{}\n\n", text.replace("\n\n", "\n\n\n")).into(),
        ),
        (
            "indented",
            text.lines()
                .map(|line| format!("    {line}\n"))
                .collect::<String>()
                .into(),
        ),
        (
            "indented by tabs",
            text.lines()
                .map(|line| format!("\t{line}\n"))
                .collect::<String>()
                .into(),
        ),
    ]
}

#[test]
fn every_form_of_every_format() {
    for (name, input, answers) in SAMPLES {
        let puzzle = Folder::new().run(&["list", name]).stdout;
        for ((form, puzzle), (_, input)) in forms(&puzzle).into_iter().zip(forms(input)) {
            let folder = Folder::new()
                .with("p.puzzle", puzzle)
                .with("levels.txt", input);
            let output = folder.run(&["solve", "p.puzzle", "levels.txt", "--json"]);
            assert_eq!(
                (places(&output).as_str(), output.values()),
                (
                    "",
                    answers.iter().map(|answer| answer.to_string()).collect()
                ),
                "{name}, {form}"
            );
        }
    }
}

#[test]
fn several_files_are_one_text_and_errors_name_the_right_one() {
    let folder = Folder::new()
        .with("a.txt", "S.E")
        .with("b.txt", "\u{FEFF}S..\r\n.?E\r\n")
        .with("c.txt", "S..\n..E\n");
    let output = folder.run(&["solve", "ice", "a.txt", "b.txt", "c.txt", "--json"]);
    assert_eq!(
        (places(&output).as_str(), output.values()),
        ("E040 2:2", vec!["1".into(), "2".into()])
    );
    assert_eq!(output.records("diagnostic")[0]["file"], "b.txt");
}

#[test]
fn an_older_encoding_is_named() {
    let output = Folder::new().pipe(
        &["solve", "sokoban", "-", "--json"],
        b"#####\xE9\n#@$.#\n#####\n",
    );
    assert!(
        places(&output) == "E006 1:6" && output.stdout.contains("Windows-1252"),
        "{}",
        output.stdout
    );
}

#[test]
fn utf32_and_unmarked_utf16_are_refused() {
    let utf16: Vec<u8> = "S.E\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let units = "\u{FEFF}S.E\n".chars().map(u32::from);
    for bytes in [utf16, units.flat_map(u32::to_le_bytes).collect()] {
        let output = Folder::new().pipe(&["solve", "ice", "-", "--json"], bytes);
        assert!(places(&output).starts_with("E006") && output.stdout.contains("in UTF-8"));
        assert_eq!((output.status, output.values()), (1, vec![]));
    }
}
