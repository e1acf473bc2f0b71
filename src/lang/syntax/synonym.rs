//! Looks a word or a sign up in `synonyms.txt`, for the parser and the checker alike.

use std::sync::LazyLock;

/// One entry of the file.
pub(crate) struct Synonym {
    place: &'static str,
    words: &'static str,
    pub replacement: Option<&'static str>,
    pub help: Option<&'static str>,
}

impl Synonym {
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.words.split(' ')
    }
}

static SYNONYMS: LazyLock<Vec<Synonym>> = LazyLock::new(|| {
    let split = |text: &'static str, mark| {
        text.split_once(mark)
            .map_or((text, None), |(before, after)| (before, Some(after)))
    };
    let (mut synonyms, mut place) = (Vec::new(), "");
    for line in include_str!("synonyms.txt").lines() {
        if let Some(name) = line.strip_prefix("place: ") {
            place = name;
        } else if !line.is_empty() && !line.starts_with('#') {
            let (line, help) = split(line, " · ");
            let (words, replacement) = split(line, " → ");
            synonyms.push(Synonym {
                place,
                words,
                replacement: replacement.map(|text| text.trim_start_matches("NOTHING")),
                help,
            });
        }
    }
    synonyms
});

/// The entries for a place, in the order written.
pub(crate) fn all(place: &str) -> impl Iterator<Item = &'static Synonym> {
    SYNONYMS
        .iter()
        .filter(move |synonym| synonym.place == place)
}

/// Those of them that are for `word`.
pub(crate) fn find(place: &str, word: &str) -> impl Iterator<Item = &'static Synonym> {
    all(place).filter(move |synonym| synonym.words().any(|known| known == word))
}

/// The word to write for `name`, where a name of this sort is expected.
pub(crate) fn counterpart(sort: &str, name: &str) -> Option<&'static str> {
    let place = if matches!(sort, "attribute" | "type") {
        sort
    } else {
        "name"
    };
    find(place, name).find_map(|synonym| synonym.replacement)
}

pub(crate) fn advice(place: &str, word: &str) -> Option<&'static str> {
    let help = find(place, word).find_map(|synonym| synonym.help);
    help.or_else(|| (place == "attribute").then(|| advice("name", word))?)
}
