//! Near misses, and the small wording that messages share.

/// The candidate that `word` is most likely a slip for, if any is close enough.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    near_misses(word, candidates)
        .first()
        .map(|(_, candidate)| *candidate)
}

/// The candidates that `word` may be a slip for, each with its number of edits, the likeliest first.
pub(crate) fn near_misses<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Vec<(usize, &'a str)> {
    let length = word.chars().take(65).count();
    if length > 64 {
        return Vec::new();
    }
    let lower = word.to_lowercase();
    let score = |candidate: &'a str| {
        let other = candidate.chars().take(100).count();
        let allowed = length.max(other).max(3) / 3;
        let is_close = candidate != word && length.abs_diff(other) <= allowed;
        let distance = is_close.then(|| strsim::osa_distance(&lower, &candidate.to_lowercase()))?;
        (distance <= allowed).then_some((distance, candidate))
    };
    let mut misses: Vec<_> = candidates.into_iter().filter_map(score).collect();
    // Of equally close ones, prefer the same letters, doubled or swapped, and then the same beginning.
    misses.sort_by_key(|&(distance, candidate)| {
        let same_letters = word.chars().all(|letter| candidate.contains(letter))
            && candidate.chars().all(|letter| word.contains(letter));
        let shared = candidate
            .chars()
            .zip(word.chars())
            .take_while(|(a, b)| a == b)
            .count();
        (
            distance,
            !same_letters,
            std::cmp::Reverse(shared),
            candidate.len(),
        )
    });
    misses
}

/// A user's text in backticks, shortened if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// "1 row", "3 rows".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a tile", "an action".
pub(crate) fn with_article(noun: &str) -> String {
    format!(
        "{} {noun}",
        if noun
            .trim_start_matches('`')
            .starts_with(['a', 'e', 'i', 'o'])
        {
            "an"
        } else {
            "a"
        }
    )
}

/// "a, b or c".
pub(crate) fn either(choices: &[String]) -> String {
    match choices {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} or {last}", most.join(", ")),
    }
}
