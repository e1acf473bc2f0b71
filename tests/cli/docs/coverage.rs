//! The manual leaves nothing out, and its links lead somewhere.

use super::examples::pages;
use super::read;
use crate::run::Folder;
use std::path::Path;

#[test]
fn the_reference_shows_every_keyword() {
    let grammar = read("grammar/daedal.pest") + &read("grammar/input.pest");
    let reference = read("docs/language.md") + &read("docs/input.md");
    let shown: Vec<&str> = reference.split('`').skip(1).step_by(2).collect();
    let shown: Vec<&str> = shown
        .iter()
        .flat_map(|code| code.split(|c: char| !c.is_alphanumeric()))
        .collect();
    let keywords: Vec<&str> = grammar
        .lines()
        .filter_map(|line| {
            line.split_once("= @{ \"")?
                .1
                .strip_suffix("\" ~ !name_char }")
        })
        .collect();
    assert!(keywords.contains(&"settle"));
    assert_eq!(
        keywords
            .into_iter()
            .filter(|keyword| !shown.contains(keyword))
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn the_table_lists_every_shipped_puzzle() {
    let page = read("docs/puzzles.md");
    let rows = page.lines().filter(|line| line.starts_with('|'));
    let mut listed: Vec<&str> = rows.filter_map(|row| row.split('`').nth(1)).collect();
    let records = Folder::new().run(&["list", "--json"]).records("puzzle");
    let mut shipped: Vec<&str> = records
        .iter()
        .map(|record| record["name"].as_str().unwrap())
        .collect();
    listed.sort_unstable();
    shipped.sort_unstable();
    assert_eq!(listed, shipped);
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let slug = |heading: &str| {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(
            |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'),
            "",
        )
    };
    read(page)
        .lines()
        .any(|line| line.starts_with('#') && slug(line) == anchor)
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let prose: String = read(&page).split('`').step_by(2).collect();
        let links = prose
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            if !target.exists() || !anchor.is_empty() && !has_heading(&target, anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
