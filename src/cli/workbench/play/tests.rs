//! Games played without a terminal, from keys to the text of the screen.

use super::terminal::Command;
use super::{Play, Sitting};
use crate::cli::console::{Color, Console};
use clap::Parser;
use daedal::{Control, Game, Key};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    play: Play,
}

const RULES: &str = r#"
tile wall '#' solid
tile floor '.'
tile exit 'X'
tile gate 'G' on enter { require false }
piece hero '@' on floor
move walk(d: direction) { step hero d }
goal hero on exit
"#;

fn sit(puzzle: &str) -> Sitting {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.puzzle");
    std::fs::write(&path, puzzle).unwrap();
    let Arguments { play } = Arguments::parse_from(["play", path.to_str().unwrap()]);
    let console = &mut Console::new(false, Color::Never);
    let loaded = play.subject.load(console).ok().unwrap();
    let batch = play.effort.batch(&loaded).ok().unwrap();
    super::sit(batch, 0, console).ok().unwrap()
}

fn level(rules: &str, grid: &str) -> Sitting {
    sit(&format!("{rules}\nlevel \"\"\"\n{grid}\n\"\"\""))
}

/// The screen after these keys, once every search has ended. Arrows are written `^v<>`.
fn press(sitting: &mut Sitting, keys: &str) -> String {
    let Sitting { game, adviser, .. } = sitting;
    for key in keys.chars() {
        let input = match key {
            '^' => Control::Press(Key::Up),
            'v' => Control::Press(Key::Down),
            '<' => Control::Press(Key::Left),
            '>' => Control::Press(Key::Right),
            '\t' => Control::NextPiece,
            '\n' => Control::Press(Key::Enter),
            typed => match Command::typed(typed, Some(game)) {
                Some(Command::Play(input)) => input,
                _ => panic!("`{typed}` does nothing to the game"),
            },
        };
        game.control(input);
    }
    while adviser.advise(game) || adviser.is_busy() {
        std::thread::yield_now();
    }
    let lines = sitting.screen(0, (80, 24));
    lines
        .iter()
        .map(|line| {
            line.iter()
                .map(|(text, _)| text.as_str())
                .collect::<String>()
                + "\n"
        })
        .collect()
}

fn moves(game: &Game) -> String {
    game.history().join(" ")
}

#[track_caller]
fn shows(screen: String, text: &str) {
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

#[test]
fn a_win_is_compared_with_the_best_and_ends_play() {
    let sitting = &mut level(RULES, "..@.X.");
    shows(press(sitting, "<>>>>"), "Solved with 4; the best is 2.");
    assert_eq!(moves(&sitting.game), "W E E E");
    shows(press(sitting, "r>>"), "Solved, and 2 is the best possible.");
}

#[test]
fn a_refusal_names_its_rule() {
    let screen = press(&mut level(RULES, "G@X"), "<");
    shows(screen, "p.puzzle:5: require false");
    shows(
        press(&mut level("use \"sokoban\"", "#.@$#"), ">"),
        "Not allowed: `wall` is solid at (4,0).",
    );
}

#[test]
fn the_trace_follows_the_last_move_until_it_is_turned_off() {
    let sitting = &mut level("use \"pacman\"", "C.@X");
    shows(press(sitting, "t"), "No move has been made.");
    let screen = press(sitting, ">>");
    assert!(!screen.contains("from (0,0)"), "{screen}");
    shows(screen, "powered = true, was false");
    shows(press(sitting, "u"), "pacman steps from (0,0) to (1,0)");
    shows(press(sitting, ">>"), "3: E");
    assert!(!press(sitting, "t").contains("steps from"));
}

#[test]
fn a_lost_position_is_noted_until_it_is_undone() {
    let sitting = &mut level("use \"sokoban\"", "#@$ .#");
    shows(press(sitting, ">h"), "Hint: R (1 move to go).");
    let sitting = &mut level("use \"sokoban\"", "######\n#    #\n#@$. #\n#    #\n######");
    shows(
        press(sitting, "v>^"),
        "Lost: no goal can be reached from here.",
    );
    shows(press(sitting, "uh"), "(3 moves to go)");
}

#[test]
fn tab_chooses_the_piece_and_it_stays_chosen_when_pieces_are_renumbered() {
    let sitting = &mut level("use \"keys-and-doors\"", "..@.\n@..a");
    shows(press(sitting, "\t^>"), "cost 2");
    assert_eq!(moves(&sitting.game), "walk((0,1),N) walk((0,0),E)");
}

#[test]
fn the_cursor_chooses_a_cell() {
    let sitting = &mut level("use \"lights-out\"", "..O\n.OO");
    shows(press(sitting, ">>>v"), " . ● ●");
    shows(press(sitting, "\n"), "Solved, and 1 is the best possible.");
}

#[test]
fn numbers_choose_from_the_list() {
    let sitting = &mut sit("var n: 0..12\nmove set(k: 1..12) { n = k }\ngoal n == 11\nlevel");
    shows(press(sitting, "1"), "Move 1… Enter makes it.");
    shows(press(sitting, "\n513"), "There is no move 13 in the list.");
    shows(press(sitting, "11"), "Solved with 3; the best is 1.");
    assert_eq!(moves(&sitting.game), "set(1) set(5) set(11)");
}

#[test]
fn a_reload_keeps_the_moves_that_are_still_allowed() {
    let sitting = &mut level(RULES, "@.#.X");
    sitting.game.reload(&["E".into(), "E".into(), "W".into()]);
    shows(
        press(sitting, ""),
        "Reloaded. Move 2 is no longer possible.",
    );
    assert_eq!(moves(&sitting.game), "E");
}

#[test]
fn a_large_board_scrolls_with_the_piece() {
    let rows = format!("{}\n", ".".repeat(100)).repeat(59);
    let screen = press(
        &mut level(RULES, &format!("{rows}{}@.X", ".".repeat(97))),
        "",
    );
    assert!(
        screen.lines().count() <= 24 && screen.contains("q quit"),
        "{screen}"
    );
    shows(screen, ". . @ . X");
}

#[test]
fn a_move_may_name_its_key_and_takes_it_from_a_command() {
    let rules = "var n: 0..9\nmove rise when n < 2 key \"r\" { n += 1 }\n\
                 move jump(k: 5..6) key k { n = k }\ngoal n == 9\nlevel";
    let sitting = &mut sit(rules);
    shows(
        press(sitting, "rr"),
        "r rise   5 jump(5)   6 jump(6)   u undo   Home restart",
    );
    shows(press(sitting, "r"), "p.puzzle:2: n < 2");
    press(sitting, "6");
    assert_eq!(moves(&sitting.game), "rise rise jump(6)");
}

#[test]
fn a_named_key_acts_on_the_cell_under_the_cursor() {
    let rules = "use \"lights-out\"\nmove snuff(c: cell) key \"x\" { lit[c] = false }";
    let sitting = &mut level(rules, "OO..");
    press(sitting, ">x>\n");
    assert_eq!(moves(&sitting.game), "snuff(1,0) press(2,0)");
}

#[test]
fn diagonals_have_keys() {
    let rules = format!("{RULES}directions northeast, southeast, southwest, northwest");
    let sitting = &mut level(&rules, "...X\n@...\n....");
    shows(press(sitting, "edsw"), "w ↖  e ↗  s ↙  d ↘");
    assert_eq!(moves(&sitting.game), "NE SE SW NW");
}
