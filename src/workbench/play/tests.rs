//! Games played through the library's own entrance, by pointer and with advice.

use super::Point;
use crate::{Game, Key, Options, Puzzle, Standing};

fn game(rules: &str, rows: &str) -> Game {
    let puzzle = Puzzle::parse("mine", format!("{rules}\nlevel \"\"\"\n{rows}\n\"\"\"")).unwrap();
    puzzle.levels().remove(0).unwrap().game().unwrap()
}

fn middle(x: u8, y: u8) -> Point {
    [x, y].map(|part| f64::from(part) * 32.0 + 16.0)
}

fn click(game: &mut Game, x: u8) {
    let [x, y] = middle(x, 0);
    game.click(x, y);
}

const BLOCKS: &str = "tile floor '.'\npieces block 'a'..'b' on floor
move slide(b: block, d: direction) as \"{b.symbol}{d}\" { step b d }\ngoal false";

#[test]
fn a_dragged_piece_goes_as_far_as_it_is_dragged() {
    let mut game = game(BLOCKS, "a....\nb....");
    game.drag(middle(0, 1), middle(3, 1));
    assert_eq!(game.history(), ["bE", "bE", "bE"]);
    game.drag(middle(3, 1), middle(9, 1));
    assert_eq!(game.history().len(), 4);
}

#[test]
fn a_drag_makes_one_move_where_one_goes_all_the_way() {
    let rules = "tile floor '.'\npiece car 'A' on floor\ngoal false
move drive(n: 1..4) { repeat n { step car east } }";
    let mut game = game(rules, "A....");
    game.drag(middle(0, 0), middle(3, 0));
    assert_eq!(game.choices(), [2]);
}

#[test]
fn a_swipe_beside_the_pieces_moves_the_chosen_one() {
    let mut game = game(BLOCKS, "a....\nb....");
    game.drag(middle(2, 1), middle(4, 1));
    assert_eq!(game.history(), ["aE"]);
}

#[test]
fn a_selection_carries_over_to_another_game() {
    let mut first = game(BLOCKS, "a.b.");
    click(&mut first, 2);
    let mut second = game(BLOCKS, "a.b.");
    second.select(&first.selection());
    second.press(Key::Right);
    assert_eq!(second.history(), ["bE"]);
}

#[test]
fn a_move_that_takes_several_cells_is_made_by_clicking_each() {
    let mut game = game("use \"inspector-cat\"", "C*8.*1");
    click(&mut game, 4);
    assert_eq!(game.notice(), "Now choose the next cell of `raid`.");
    assert_eq!(game.picture().unwrap().offered, [middle(5, 0)]);
    click(&mut game, 3);
    assert!(game.picture().unwrap().picked.is_empty());
    [4, 5, 4].into_iter().for_each(|x| click(&mut game, x));
    assert_eq!(game.history(), ["raid from (4,0) to (4,0): rob (5,0)"]);
    game.rewind(0);
    let mut again = self::game("use \"inspector-cat\"", "C*8.*1");
    [4, 5, 4].into_iter().for_each(|x| click(&mut again, x));
    let clicks = game.gesture(again.choices()[0]).clicks;
    assert_eq!(clicks, [4, 5, 4].map(|x| middle(x, 0)));
}

#[test]
fn a_win_is_the_best_only_if_every_objective_is() {
    let mut game = game("use \"sokoban-pushes\"", "######\n# @$.#\n######");
    for key in [Key::Left, Key::Right, Key::Right] {
        game.press(key);
    }
    game.advise(&Options::default());
    assert_eq!(game.standing(), Standing::Won);
    assert_eq!(game.summary(), "Solved with moves 3; the best is 1.");
}

#[test]
fn a_solution_that_is_not_proved_best_still_gives_a_hint() {
    let rules = "tile floor '.'\ntile rock '#' solid\ntile exit 'X'\npiece hero '@' on floor
move walk(d: direction) { step hero d }\ngoal hero on exit";
    let mut game = game(rules, "@.#X\n..#.\n....");
    let unproved = super::Outlook::Plan {
        actions: vec![2; 7],
        score: vec![7.into()],
        is_best: false,
    };
    let start = game.game.replay.start.clone();
    game.game.learn(&start, unproved);
    assert_eq!(
        game.hint(),
        "Hint: E (a way, perhaps not the best: 7 moves to go)."
    );
    assert!(game.game.best.is_none());
}

#[test]
fn a_route_has_each_step_of_a_slide() {
    let rules = "tile floor '.'\npiece puck '@' on floor\ngoal false
move shove { repeat 2 { step puck east } }";
    let mut game = game(rules, "@..");
    game.choose(0);
    let route = [0, 1, 2].map(|x| middle(x, 0)).to_vec();
    assert_eq!(game.routes(0), [(0, route)]);
}

#[test]
fn conveyors_that_face_each_other_are_a_fault_of_the_move() {
    let rules = "tile floor '.'\npiece hero '@' on floor\ngoal false
tile right '>' on enter { step it east }\ntile left '<' on enter { step it west }
move walk { step hero east }";
    let mut game = game(rules, "@><");
    game.choose(0);
    assert_eq!(game.fault().unwrap().reports()[0].code(), "E063");
}
