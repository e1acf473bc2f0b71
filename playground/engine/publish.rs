//! A game for players, made from the author's texts.

use crate::workspace::Workspace;
use crate::{Outcome, offsets, play};
use daedal::{Error, Level};
use daedal_protocol::{LevelId, Publication, Texts};

pub fn publish(workspace: &Workspace, wanted: LevelId) -> Outcome<Publication> {
    let bare = workspace.puzzle()?.without_spoilers();
    let bare_puzzle = workspace.parse(&bare)?;
    let written = workspace.written_levels()?.iter();
    let written = written.zip(bare_puzzle.level_texts()).enumerate();
    let written = written.map(|(index, (level, text))| {
        // A text that is read as input may hold notes, so only a bare grid is taken as it stands.
        let block = (!text.is_input).then(|| bare[offsets::bytes(&bare, &text.place)].to_owned());
        let name = text
            .name
            .map_or(format!("level {}", index + 1), str::to_owned);
        (LevelId::Puzzle(index), name, declaration(level, block))
    });
    let read = workspace.input_levels()?.iter().enumerate();
    let read = read.map(|(index, level)| {
        let name = format!("input {}", index + 1);
        (LevelId::Input(index), name, declaration(level, None))
    });

    let uses = workspace.uses().iter();
    let uses = uses.map(|(name, text)| (name.clone(), daedal::without_levels(text)));
    let mut publication = Publication {
        texts: Texts {
            source: daedal::without_levels(&bare).trim_end().to_owned() + "\n",
            input: String::new(),
            uses: uses.collect(),
        },
        index: 0,
        level_count: 0,
        omissions: Vec::new(),
    };
    for (id, name, block) in written.chain(read) {
        match block {
            Ok(block) => {
                if id == wanted {
                    publication.index = publication.level_count;
                }
                publication.level_count += 1;
                publication.texts.source += &format!("\n{}\n", block.trim_end());
            }
            Err(reason) => publication.omissions.push(format!("{name} {reason}")),
        }
    }
    Ok(publication)
}

/// A level's `block`, or else one that is made for it, or else why it cannot be played.
fn declaration(
    level: &Result<Level, Error>,
    block: Option<String>,
) -> Result<String, &'static str> {
    const BROKEN: &str = "has a mistake";
    let level = level.as_ref().map_err(|_| BROKEN)?;
    play::check_size(level).map_err(|_| "is too large to play")?;
    level
        .game()
        .and_then(|game| game.picture())
        .map_err(|_| BROKEN)?;
    (block.or_else(|| level.declaration())).ok_or("cannot be written in the puzzle's symbols")
}
