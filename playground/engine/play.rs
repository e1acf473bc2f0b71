//! A game, one input at a time.

use crate::workspace::Workspace;
use crate::{Outcome, Refusal, reports, search};
use daedal::{Button, Cell, Game, Key, Level, Standing, TracedTurn};
use daedal_protocol::{
    Advice, GameInput, Happening, HintedMove, KeyButton, Question, Selection, Turn, View,
};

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

pub fn check_size(level: &Level) -> Outcome<()> {
    let cells: usize = level.start()?.size().iter().product();
    if cells > MOST_CELLS {
        return Err(Refusal(format!(
            "This level has {cells} cells, and the page draws at most {MOST_CELLS}. It can still be solved."
        )));
    }
    Ok(())
}

pub fn play(workspace: &mut Workspace, turn: Turn) -> Outcome<View> {
    check_size(workspace.level(turn.level)?)?;
    let game = workspace.game(turn.level)?;
    follow(game, &turn.choices);
    match &turn.input {
        GameInput::Look => game.rewind(turn.choices.len()),
        GameInput::Resume { labels } => game.resume(labels),
        _ => {}
    }
    // The game may last have served another board, so the page says what is chosen on this one.
    if let Some(selection) = &turn.selection {
        select(game, selection);
    }
    let mut is_used = true;
    match turn.input {
        GameInput::Look | GameInput::Resume { .. } => {}
        GameInput::Press { key } => is_used = key_named(&key).is_some_and(|key| game.press(key)),
        GameInput::Click { at: [x, y] } => game.click(x, y),
        GameInput::Drag { from, to } => game.drag(from, to),
        GameInput::Choose { choice } => _ = game.choose(choice),
    }
    let (picture, fault) = (game.picture()?, game.fault());
    let last_turn = turn
        .choices
        .len()
        .min(game.choices().len().saturating_sub(1));
    let mut view = View {
        is_used,
        is_won: game.standing() == Standing::Won,
        is_goal: game.is_goal(),
        choices: game.choices().into(),
        labels: game.history().into(),
        selection: selection(game),
        svg: picture.svg,
        routes: game.routes(last_turn),
        picked: picture.picked,
        offered: picture.offered,
        legend: picture.legend,
        variables: picture.variables,
        totals: picture.totals,
        notice: reports::for_page(&game.notice()),
        trace: (turn.traces.then(|| game.trace()).flatten()).map_or(Vec::new(), happenings),
        problems: Vec::new(),
        summary: game.summary(),
        buttons: game.buttons().into_iter().map(key_button).collect(),
        listed: game.listed_moves().into(),
        key_help: game.key_help(),
    };
    if let Some(fault) = fault {
        view.problems = reports::problems(fault.reports(), workspace);
    }
    Ok(view)
}

fn happenings(turn: TracedTurn) -> Vec<Happening> {
    let told = turn.happenings.into_iter().map(|happening| Happening {
        place: reports::for_page(&format!("{}:{}", happening.file, happening.line)),
        depth: happening.depth,
        text: happening.text
            + if happening.taken_back {
                " (taken back)"
            } else {
                ""
            },
    });
    let rest = (turn.left_out > 0).then(|| Happening {
        place: String::new(),
        depth: 0,
        text: format!("… and {} more", turn.left_out),
    });
    told.chain(rest).collect()
}

fn selection(game: &Game) -> Selection {
    let (selection, parts) = (game.selection(), |cell: Cell| [cell.x, cell.y, cell.z]);
    Selection {
        piece: selection.piece,
        cursor: selection.cursor.map(parts),
        picked: selection.picked.into_iter().map(parts).collect(),
    }
}

fn select(game: &mut Game, wanted: &Selection) {
    let cell = |[x, y, z]: [usize; 3]| Cell { x, y, z };
    let mut selection = daedal::Selection::default();
    selection.piece = wanted.piece;
    selection.cursor = wanted.cursor.map(cell);
    selection.picked = wanted.picked.iter().copied().map(cell).collect();
    game.select(&selection);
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

fn key_button(Button { key, label, .. }: Button) -> KeyButton {
    let named = NAMED_KEYS.iter().filter(|(_, known)| *known == key);
    let key = match key {
        Key::Character(character) => character.into(),
        _ => named.map(|(name, _)| *name).collect(),
    };
    KeyButton { key, label }
}

pub fn advise(workspace: &mut Workspace, question: Question) -> Outcome<Advice> {
    let game = workspace.game(question.level)?;
    follow(game, &question.choices);
    select(game, &question.selection);
    game.advise(&search::options(&question.limits));
    let hinted = |choice| {
        let gesture = game.gesture(choice);
        HintedMove {
            choice,
            button: gesture.button.map(key_button),
            drag: gesture.drag,
            clicks: gesture.clicks,
        }
    };
    Ok(Advice {
        is_won: game.standing() == Standing::Won,
        is_lost: game.standing() == Standing::Lost,
        summary: game.summary(),
        hint: reports::for_page(&game.hint()),
        next: game.hinted_choice().map(hinted),
    })
}
