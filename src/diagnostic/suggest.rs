//! Near misses, and the small wording that messages share.

/// The candidate that `word` is most likely a slip for, if any is close enough.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    if length > 64 {
        return None;
    }
    let lower = word.to_lowercase();
    let close = |candidate: &&str| *candidate != word && candidate.len() <= 256;
    let scored = candidates.into_iter().filter(close).map(|candidate| {
        let distance = strsim::osa_distance(&lower, &candidate.to_lowercase());
        let shared = candidate.chars().zip(word.chars()).take_while(|(a, b)| a == b).count();
        ((distance, std::cmp::Reverse(shared)), candidate)
    });
    let ((distance, _), best) = scored.min_by_key(|(score, _)| *score)?;
    (distance <= length.max(best.chars().count()).max(3) / 3).then_some(best)
}

/// A user's text in backticks, shortened if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// "1 row", "3 rows".
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b or c".
pub(crate) fn either(choices: &[String]) -> String {
    match choices {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} or {last}", most.join(", ")),
    }
}
