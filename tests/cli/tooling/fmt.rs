//! `daedal fmt`.

use crate::run::Folder;

const UNTIDY: &str = "flag  a//é😀\ngoal   a\n";
const TIDY: &str = "flag a  //é😀\ngoal a\n";

#[track_caller]
fn formats(text: &str, expected: &str) {
    for text in [text, expected] {
        let output = Folder::new().pipe(&["fmt", "-"], text);
        assert_eq!(
            (output.status, &*output.stderr, &*output.stdout),
            (0, "", expected)
        );
    }
}

#[test]
fn blanks_within_a_line() {
    formats(
        "var a[ i in 1 .. 3 ] :0..n-1=i*2",
        "var a[i in 1..3]: 0..n - 1 = i * 2\n",
    );
    formats(
        "move m (d : direction)when(a)cost- 1{a=1 ;b+=2}",
        "move m(d: direction) when (a) cost -1 { a = 1; b += 2 }\n",
    );
    formats("start {  }\nenum e{a ,b}", "start {}\nenum e { a, b }\n");
    formats(
        "goal f( a,[ 1,2 ] )[0].x in[- -1]",
        "goal f(a, [1, 2])[0].x in [- -1]\n",
    );
    formats("tile t ' ',  '\\''..'/'", "tile t ' ', '\\''..'/'\n");
    formats(
        "when solved  print \"a  {b+1}  // c\"",
        "when solved print \"a  {b+1}  // c\"\n",
    );
}

#[test]
fn a_blank_that_has_a_meaning_stays() {
    formats(
        "start { step p  (d);step p - d; step p(d) e; let x = a -b }",
        "start { step p (d); step p -d; step p(d) e; let x = a - b }\n",
    );
}

#[test]
fn indentation() {
    let tidy = "\
tile t 'a'
  // why
  on enter {
    if a
      and b {
      x = 1
      // last
    }
    else {
      x =
        2
    }
  }
move m
  when a
  as \"m\" {
  x = f(g(
    1,
    2
  ))
}
def d =
  match x {
    1: 2
    else: 3
  }
level \"a\"
  expect cost 1
// the end
";
    formats(
        &tidy
            .lines()
            .map(|line| format!("\t {} \n", line.trim()))
            .collect::<String>(),
        tidy,
    );
}

#[test]
fn blank_lines() {
    formats(
        "\n\nflag a\n\n\n \nstart {\n\n  a = true\n\n\n  a = false\n\n}\n\n",
        "flag a\n\nstart {\n  a = true\n\n  a = false\n}\n",
    );
    formats("\n \n", "");
}

#[test]
fn level_text_is_kept_exactly() {
    let text = "\"\"\" \n\t  #  # \n\n\n     // #\n \"\"\"";
    formats(
        &format!("   level   {text}   expect  cost 1"),
        &format!("level {text} expect cost 1\n"),
    );
}

#[test]
fn shipped_puzzles_are_restored_from_scrambled_blanks() {
    let mut random = fastrand::Rng::with_seed(7);
    for (_, text) in super::shipped() {
        let (mut scrambled, mut in_level) = (String::new(), false);
        for line in text.lines() {
            let mut blanks = || [" ", "  ", "\t", " \t  "][random.usize(..4)];
            scrambled += &match line {
                _ if in_level || line.contains("\"\"\"") => line.to_owned(),
                _ if line.contains(['"', '\'', '/']) => format!("{}{line}{}", blanks(), blanks()),
                _ => line
                    .split(' ')
                    .map(|word| format!("{}{word}", blanks()))
                    .collect(),
            };
            scrambled.push('\n');
            in_level ^= line.matches("\"\"\"").count() % 2 == 1;
        }
        assert_ne!(scrambled, text);
        formats(&scrambled, &text);
    }
}

#[test]
fn check_names_files_and_writes_none() {
    let folder = Folder::new()
        .with("a.puzzle", TIDY)
        .with("b.puzzle", "flag a\ngoal  a\n")
        .with("c.txt", UNTIDY);
    let output = folder.run(&["fmt", "--check", "a.puzzle", "b.puzzle"]);
    assert_eq!(
        (output.status, &*output.stdout),
        (1, "b.puzzle:2: not formatted\n")
    );
    let records = folder
        .run(&["fmt", "--check", "--json", "."])
        .records("format");
    assert_eq!(
        records
            .iter()
            .map(|record| record["differs"].as_bool().unwrap())
            .collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(folder.read("b.puzzle"), "flag a\ngoal  a\n");
    assert_eq!(folder.run(&["fmt", "."]).status, 0);
    assert_eq!(folder.run(&["fmt", "--check", "."]).status, 0);
    assert_eq!(
        (&*folder.read("b.puzzle"), &*folder.read("c.txt")),
        ("flag a\ngoal a\n", UNTIDY)
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_broken_file_is_left_alone_and_costs_the_others_nothing() {
    let folder = Folder::new()
        .with("a.puzzle", "flag  a\ngoal (a\n")
        .with("b.puzzle", UNTIDY);
    let output = folder.run(&["fmt", "a.puzzle", "missing.puzzle", "b.puzzle", "--json"]);
    assert_eq!((output.status, output.records("diagnostic").len()), (1, 2));
    assert_eq!(
        (&*folder.read("a.puzzle"), &*folder.read("b.puzzle")),
        ("flag  a\ngoal (a\n", TIDY)
    );
}

#[test]
fn a_file_is_saved_as_it_was() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (index, encode) in encodings.into_iter().enumerate() {
        for (mark, end) in [
            ("", "\r\n"),
            ("\u{FEFF}", "\r\n"),
            ("\u{FEFF}", "\n"),
            ("", "\r"),
        ] {
            let save = |text: &str| encode(&format!("{mark}{}", text.replace('\n', end)));
            let folder = Folder::new().with("a.puzzle", save(UNTIDY));
            // UTF-16 with no mark is refused, and left as it is.
            let is_text = index == 0 || !mark.is_empty();
            let (status, saved) = if is_text { (0, TIDY) } else { (1, UNTIDY) };
            assert_eq!(folder.run(&["fmt", "a.puzzle"]).status, status);
            assert_eq!(
                std::fs::read(folder.path().join("a.puzzle")).unwrap(),
                save(saved)
            );
            assert_eq!(folder.run(&["fmt", "--check", "a.puzzle"]).status, status);
        }
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new()
        .with("real/a.puzzle", UNTIDY)
        .with("locked.puzzle", UNTIDY);
    let path = |name| folder.path().join(name);
    symlink("real/a.puzzle", path("link.puzzle")).unwrap();
    std::fs::set_permissions(path("real/a.puzzle"), PermissionsExt::from_mode(0o640)).unwrap();
    std::fs::set_permissions(path("locked.puzzle"), PermissionsExt::from_mode(0o444)).unwrap();
    let output = folder.run(&["fmt", "link.puzzle", "locked.puzzle"]);
    assert!(
        output.status == 1
            && output
                .stderr
                .contains("cannot write `locked.puzzle`: it is read-only")
    );
    assert!(path("link.puzzle").is_symlink());
    assert_eq!(
        (
            &*folder.read("real/a.puzzle"),
            &*folder.read("locked.puzzle")
        ),
        (TIDY, UNTIDY)
    );
    assert_eq!(
        path("real/a.puzzle")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}
