//! Files are written whole or not at all.

use super::EASY_THEN_HARD;
use crate::run::Folder;

#[cfg(unix)]
fn names(folder: &Folder) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path()).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn a_bad_path_is_reported_before_the_search() {
    let folder = Folder::new()
        .with("p.puzzle", EASY_THEN_HARD)
        .with("folder.svg/file", "");
    for path in ["missing/a.svg", "folder.svg"] {
        let output = folder.run(&["render", "p.puzzle", "--level", "hard", "-o", path]);
        assert!(
            output.status == 1 && output.stderr.contains("cannot write"),
            "{output:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_what_was_there() {
    let long = format!("var n:0..1\n{}", "// A comment.\n".repeat(200));
    for (name, old, arguments) in [
        ("a.html", "keep me", "render pacman -o a.html"),
        ("a.puzzle", &long, "fmt a.puzzle"),
        ("other", "", "new mine"),
    ] {
        let folder = Folder::new().with(name, old);
        let output = super::limits::after("trap '' XFSZ; ulimit -f 0", &folder, arguments);
        assert!(
            output.status == 1 && output.stderr.contains("cannot write"),
            "{output:?}"
        );
        assert_eq!(
            (names(&folder), folder.read(name)),
            (vec![name.into()], old.into())
        );
    }
}

#[cfg(unix)]
#[test]
fn a_picture_is_written_through_a_link_with_the_usual_permissions() {
    let folder = Folder::new().with("usual", "");
    std::os::unix::fs::symlink("real.svg", folder.path().join("link.svg")).unwrap();
    assert_eq!(
        folder.run(&["render", "pacman", "-o", "link.svg"]).status,
        0
    );
    assert!(folder.read("real.svg").contains("<svg"));
    let permissions = |name| folder.path().join(name).metadata().unwrap().permissions();
    assert_eq!(permissions("real.svg"), permissions("usual"));
}

#[cfg(unix)]
#[test]
#[ignore = "only root can act as two users"]
fn fmt_keeps_the_owner_or_refuses() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    let folder = Folder::new().with("a.puzzle", "var n:0..1\n");
    let (file, program) = (folder.path().join("a.puzzle"), folder.path().join("daedal"));
    std::fs::copy(env!("CARGO_BIN_EXE_daedal"), &program).unwrap();
    for path in [folder.path(), &file] {
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o777)).unwrap();
    }
    chown(&file, Some(60001), Some(60001)).unwrap();
    let mut stranger = std::process::Command::new(program);
    let refusal = stranger.arg("fmt").arg(&file).uid(60002).output().unwrap();
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("owner"));
    assert_eq!(folder.read("a.puzzle"), "var n:0..1\n");

    assert_eq!(folder.run(&["fmt", "a.puzzle"]).status, 0);
    assert_eq!(folder.read("a.puzzle"), "var n: 0..1\n");
    assert_eq!(file.metadata().unwrap().uid(), 60001);
}

/// The list lets user 60001 read, and the file's group do nothing. Its mask shows as the group's bits.
#[cfg(target_os = "linux")]
#[test]
fn fmt_keeps_an_access_control_list_and_gains_none() {
    const ACCESS: &str = "system.posix_acl_access";
    let entries: [(u16, u16, u32); 5] = [
        (1, 6, !0),
        (2, 4, 60001),
        (4, 0, !0),
        (16, 4, !0),
        (32, 0, !0),
    ];
    let mut list = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        list.extend(
            [
                &tag.to_le_bytes()[..],
                &rights.to_le_bytes(),
                &id.to_le_bytes(),
            ]
            .concat(),
        );
    }
    let folder = Folder::new()
        .with("listed.puzzle", "var n:0..1\n")
        .with("plain.puzzle", "var n:0..1\n");
    let path = |name| folder.path().join(name);
    if let Err(error) = xattr::set(path("listed.puzzle"), ACCESS, &list) {
        return assert_eq!(error.kind(), std::io::ErrorKind::Unsupported);
    }
    xattr::set(folder.path(), "system.posix_acl_default", &list).unwrap();
    assert_eq!(folder.run(&["fmt", "."]).status, 0);
    assert_eq!(folder.read("listed.puzzle"), "var n: 0..1\n");
    assert_eq!(
        xattr::get(path("listed.puzzle"), ACCESS).unwrap(),
        Some(list)
    );
    assert_eq!(xattr::get(path("plain.puzzle"), ACCESS).unwrap(), None);
}
