//! Which levels `--level` and `--shard` ask for.

use super::flags::Subject;
use super::{Abort, Run};
use daedal::wording::{nearest, plural, quoted};
use daedal::{Collection, Report};
use std::ops::Range;

impl Subject {
    /// The indices of the levels that are asked for, in order.
    pub(super) fn choose(&self, levels: &Collection) -> Run<Vec<usize>> {
        let count = levels.indices().len();
        let mut wanted = vec![self.level.is_empty(); count];
        for choice in &self.level {
            let ranges: Option<Vec<Range<usize>>> = choice.split(',').map(level_range).collect();
            let are_all_there = ranges
                .as_ref()
                .is_some_and(|ranges| ranges.iter().all(|range| range.start < count));
            let named = levels.names().filter(|(_, name)| name == choice);
            let named: Vec<usize> = named.map(|(index, _)| index).collect();
            // The author of a puzzle file chose its names; a title in an input may look like numbers by chance.
            if !named.is_empty() && (self.inputs.is_empty() || !are_all_there) {
                named.into_iter().for_each(|index| wanted[index] = true);
                continue;
            }
            // A level may lie beyond a mistake in the input, which will be reported.
            let may_be_unread = levels.reports().iter().any(Report::is_error);
            let Some(ranges) = ranges.filter(|_| are_all_there || may_be_unread) else {
                let hint = match nearest(choice, levels.names().map(|(_, name)| name)) {
                    Some(name) => format!("; did you mean {}?", quoted(name)),
                    None => format!(" among {}", plural(count, "level")),
                };
                return Err(Abort::Usage(format!(
                    "there is no level {}{hint}",
                    quoted(choice)
                )));
            };
            for range in ranges {
                wanted[range.start.min(count)..range.end.min(count)].fill(true);
            }
        }
        let (index, shards) = self.shard.unwrap_or((1, 1));
        Ok((0..count)
            .filter(|&level| wanted[level])
            .skip(index - 1)
            .step_by(shards)
            .collect())
    }
}

/// The indices that `3`, `2-5` or `4-` stands for.
fn level_range(text: &str) -> Option<Range<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let start = first.trim().parse::<usize>().ok()?.checked_sub(1)?;
    let end = if last.is_empty() {
        usize::MAX
    } else {
        last.trim().parse().ok()?
    };
    (start < end).then_some(start..end)
}
