//! A game, one input at a time.

use crate::search::Limits;
use crate::workspace::{LevelId, Workspace};
use crate::{Refusal, Reply};
use daedal::{Game, Key, Standing};
use serde::{Deserialize, Serialize};

/// The most cells on a board that the page draws again after every move.
const MOST_CELLS: usize = 40_000;

/// The keys that have names, as browsers give them.
const NAMED_KEYS: [(&str, Key); 5] = [
    ("ArrowUp", Key::Up),
    ("ArrowDown", Key::Down),
    ("ArrowLeft", Key::Left),
    ("ArrowRight", Key::Right),
    ("Enter", Key::Enter),
];

/// The moves so far, and what the player does next.
#[derive(Deserialize)]
pub struct Turn {
    level: LevelId,
    choices: Vec<usize>,
    input: Input,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Input {
    Look,
    Press {
        key: String,
    },
    Click {
        x: f64,
        y: f64,
    },
    Choose {
        choice: usize,
    },
    /// Makes again the moves of a game under earlier rules.
    Resume {
        labels: Vec<String>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// Whether the game had a use for the input.
    is_used: bool,
    is_won: bool,
    choices: Vec<usize>,
    labels: Vec<String>,
    svg: String,
    legend: Vec<(String, String)>,
    variables: Vec<String>,
    totals: String,
    notice: String,
    summary: String,
    buttons: Vec<Button>,
    listed: Vec<(usize, String)>,
    key_help: Vec<String>,
}

#[derive(Serialize)]
struct Button {
    key: String,
    label: String,
}

pub fn play(workspace: &mut Workspace, turn: Turn) -> Reply<View> {
    let cells: usize = workspace
        .level(turn.level)?
        .start()?
        .size()
        .iter()
        .product();
    if cells > MOST_CELLS {
        return Err(Refusal(format!(
            "This level has {cells} cells, and the page draws at most {MOST_CELLS}. It can still be solved."
        )));
    }
    let game = workspace.game(turn.level)?;
    follow(game, &turn.choices);
    let mut is_used = true;
    match &turn.input {
        Input::Look => game.rewind(turn.choices.len()),
        Input::Press { key } => is_used = key_named(key).is_some_and(|key| game.press(key)),
        Input::Click { x, y } => game.click(*x, *y),
        Input::Choose { choice } => _ = game.choose(*choice),
        Input::Resume { labels } => game.resume(labels),
    }
    let picture = game.picture()?;
    let buttons = game.buttons().into_iter().map(|button| Button {
        key: name_of(button.key),
        label: button.label,
    });
    Ok(View {
        is_used,
        is_won: game.standing() == Standing::Won,
        choices: game.choices().into(),
        labels: game.history().into(),
        svg: picture.svg,
        legend: picture.legend,
        variables: picture.variables,
        totals: picture.totals,
        notice: game.notice(),
        summary: game.summary(),
        buttons: buttons.collect(),
        listed: game.listed_moves().into(),
        key_help: game.key_help(),
    })
}

/// Brings a game to the end of `choices`, keeping the moves that it shares with them.
fn follow(game: &mut Game, choices: &[usize]) {
    let pairs = game.choices().iter().zip(choices);
    let shared = pairs.take_while(|(made, wanted)| made == wanted).count();
    if shared < game.choices().len() {
        game.rewind(shared);
    }
    for &choice in &choices[shared..] {
        if !game.choose(choice) {
            break;
        }
    }
}

fn key_named(name: &str) -> Option<Key> {
    let named = NAMED_KEYS.iter().find(|(known, _)| *known == name);
    let named = named.map(|(_, key)| *key);
    named.or_else(|| name.parse().ok().map(Key::Character))
}

fn name_of(key: Key) -> String {
    if let Key::Character(character) = key {
        return character.into();
    }
    let named = NAMED_KEYS.iter().filter(|(_, known)| *known == key);
    named.map(|(name, _)| *name).collect()
}

/// A position to be solved.
#[derive(Deserialize)]
pub struct Question {
    level: LevelId,
    choices: Vec<usize>,
    limits: Limits,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    is_won: bool,
    is_lost: bool,
    summary: String,
    hint: String,
    choice: Option<usize>,
}

pub fn advise(workspace: &mut Workspace, question: Question) -> Reply<Advice> {
    let game = workspace.game(question.level)?;
    follow(game, &question.choices);
    game.advise(&question.limits.options());
    Ok(Advice {
        is_won: game.standing() == Standing::Won,
        is_lost: game.standing() == Standing::Lost,
        summary: game.summary(),
        hint: game.hint(),
        choice: game.hinted_choice(),
    })
}
