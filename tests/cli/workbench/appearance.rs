//! Default colours, `draw` and `hide`, in each kind of picture.

use super::{MAZE, assert_has, with_level};
use crate::run::{Folder, puzzle};

/// The text pictures of the first level's solution.
fn pictures(text: &str) -> Vec<String> {
    let output = puzzle("solve", text, &["--show", "--json"]);
    let answers = output.records("answer");
    let pictures = answers
        .first()
        .and_then(|answer| answer["pictures"].as_array());
    let pictures = pictures.unwrap_or_else(|| panic!("{output:?}")).iter();
    pictures.map(|text| text.as_str().unwrap().into()).collect()
}

fn render(text: &str, file: &str) -> String {
    let folder = Folder::new().with("p.puzzle", text);
    let output = folder.run(&["render", "p.puzzle", "-o", file]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    folder.read(file)
}

/// The colour of the shape that a symbol is first written on.
fn colour_under<'a>(svg: &'a str, symbol: &str) -> &'a str {
    let (before, _) = svg.split_once(&format!(">{symbol}</text>")).unwrap();
    let (shapes, _) = before.rsplit_once("<text").unwrap();
    let (_, colour) = shapes.rsplit_once("fill=\"").unwrap();
    colour.split('"').next().unwrap()
}

fn maze(looks: &str, grid: &str) -> String {
    with_level(&format!("{MAZE}{looks}"), grid, "")
}

#[test]
fn each_symbol_has_a_colour_that_its_capital_shares() {
    let looks = "pieces box 'a'..'w' on floor\ntile dock 'D'..'H'";
    // By their places in the alphabet alone, `d` and `n` would get the same colour.
    let svg = render(&maze(looks, "CX#adnD"), "out.svg");
    let mut colours = ["C", "a", "d", "n"].map(|symbol| colour_under(&svg, symbol));
    assert_eq!(colour_under(&svg, "D"), colours[2]);
    colours.sort_unstable();
    assert!(
        colours.windows(2).all(|pair| pair[0] != pair[1]),
        "{colours:?}"
    );
}

#[test]
fn initials_and_names_ask_for_their_colours() {
    let named = "piece green '1' on floor\npiece big_yellow '2' on floor";
    let by_name = render(&maze(named, "CX12"), "out.svg");
    let by_initial = render(&maze("pieces robot 'Y', 'G' on floor", "CXGY"), "out.svg");
    assert_eq!(colour_under(&by_name, "1"), colour_under(&by_initial, "G"));
    assert_eq!(colour_under(&by_name, "2"), colour_under(&by_initial, "Y"));
}

#[test]
fn a_symbol_for_each_cell_is_drawn_even_at_the_first_of_its_values() {
    let rules = "tile paint '1'..'3'\nvar coat[c in cell]: '1'..'3' = c.symbol\n\
                 move strip(c: cell) { coat[c] = '1' }\ngoal all c in cell: coat[c] == '1'";
    assert_eq!(pictures(&with_level(rules, "131", "")), ["131", "111"]);
}

#[test]
fn a_variable_that_holds_cells_is_drawn_on_them() {
    let looks = "var shadow: cell\nafter move { shadow = hero + west }\nhide powered";
    assert_eq!(pictures(&maze(looks, "CX"))[1], "●C\nshadow = (0,0)");
}

#[test]
fn a_piece_changes_with_the_state_in_every_picture() {
    let looks = "draw hero where powered color \"teal\" shape \"star\" text \"<\"\nhide powered";
    let text = maze(looks, "C@X");
    assert_eq!(pictures(&text), ["C@X", ".<X", ".@<"]);
    let page = render(&text, "out.html");
    assert_has(&page, r#"<g data-from="0" data-until="1"><circle r="13""#);
    let (_, later) = page
        .split_once(r#"<g data-from="1" data-until="3"><polygon"#)
        .unwrap();
    assert_eq!(colour_under(later, "&lt;"), "teal");
}

#[test]
fn a_later_draw_lies_over_an_earlier_one() {
    let looks = "draw c in floor color c.x\ndraw cell(2, 0) text \"?\"\ndraw cell(9, 9)";
    assert_eq!(pictures(&maze(looks, "C...X"))[0], "C1?3X\npowered = false");
}

#[test]
fn cells_are_worked_out_for_each_choice_that_passes() {
    let looks = "draw hero + east * (4 / n) for n in 0..2 where n > 0 text n\nhide powered";
    assert_eq!(pictures(&maze(looks, "CX..."))[..2], ["CX2.1", ".C.2."]);
}

#[test]
fn a_variable_that_is_drawn_gets_no_spots_of_its_own() {
    let trail = "var seen: set of cell\nafter move { add hero to seen }\nhide powered\n";
    assert_eq!(pictures(&maze(trail, "C..X"))[3], ".●●C");
    let looks = format!("{trail}draw c in seen where c.x == 1 text \"!\"");
    assert_eq!(pictures(&maze(&looks, "C..X"))[3], ".!.C");
}

#[test]
fn tiles_and_pieces_can_be_hidden_and_a_variant_can_show_them_again() {
    let base = format!("{MAZE}hide pellet, hero, powered\n");
    assert_eq!(pictures(&with_level(&base, "C@X", ""))[0], "..X");
    let variant = with_level("use \"base\"\nremove hide", "C@X", "");
    let folder = Folder::new()
        .with("base.puzzle", base)
        .with("p.puzzle", variant);
    assert_has(
        &folder.run(&["solve", "p.puzzle", "--show"]).stdout,
        "powered = true",
    );
}

#[test]
fn a_variant_may_remove_what_an_inherited_draw_needs() {
    let base = format!("{MAZE}def glow = [hero + west]\nflag spare\ndraw glow\nhide spare\n");
    let variant = with_level("use \"base\"\nremove def glow\nremove flag spare", "CX", "");
    let folder = Folder::new()
        .with("base.puzzle", base)
        .with("p.puzzle", variant);
    let output = folder.run(&["solve", "p.puzzle", "--show"]);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    assert!(!output.stdout.contains('●'), "{}", output.stdout);
}

#[test]
fn the_blizzards_are_drawn_where_they_are_now() {
    let text = with_level("use \"blizzards\"", "#.###\n#>.<#\n#...#\n###.#", "");
    let second_rows: Vec<String> = pictures(&text)[..3]
        .iter()
        .map(|picture| picture.lines().nth(1).unwrap().replace('W', "."))
        .collect();
    assert_eq!(second_rows, ["#>.<#", "#.*.#", "#<.>#"]);
}

#[test]
fn an_error_in_a_draw_is_reported_and_spares_the_answer() {
    let text = maze("draw hero text 6 / (1 - hero.x)", "C.X");
    assert_eq!(puzzle("solve", &text, &[]).stdout, "level 1: cost 2: E E\n");
    let shown = puzzle("solve", &text, &["--show"]);
    assert_eq!(shown.status, 1);
    assert_has(&shown.stderr, "p.puzzle:10:");
    assert_has(&shown.stderr, "in drawing level `1` after 1 move");
}

#[test]
fn mistakes_are_found_before_anything_is_drawn() {
    let cases = [
        ("draw hero color \"teel\"", "did you mean `teal`?"),
        (
            "def tint = if powered then \"red\" else \"rouge\"\ndraw hero color tint",
            "`rouge` is not a colour",
        ),
        ("draw hero color \"#{hero.x}00\"", "text with a value in it"),
        (
            "draw hero color floor",
            "expected a colour's name or one value",
        ),
        ("draw hero shape \"blob\"", "`blob` is not a shape"),
        ("draw hero shape 3", "expected a shape's name"),
        ("draw n in 1..3", "expected cells or pieces"),
        ("draw hero text cost", "`cost` cannot be used in a `draw`"),
        ("draw hero text 1 text 2", "this is given twice"),
        ("hide powerd", "did you mean `powered`?"),
        ("param size = 1\nhide size", "`size` is not drawn"),
        ("move rest key \"zz\" {}", "`zz` is not a key"),
    ];
    for (looks, message) in cases {
        let output = puzzle("check", &maze(looks, "CX"), &[]);
        assert_eq!(output.status, 1, "{looks}");
        assert_has(&output.stderr, message);
    }
}

#[test]
fn the_new_words_are_still_free_as_names() {
    let rules = "var text: 0..3\nflag key\ndef draw = text + 1\naction hide { key = true }\n\
                 move color when not key or key key \"k\" {\ntext = draw\nhide()\n}\ngoal text == 2\nlevel";
    assert_eq!(
        puzzle("solve", rules, &[]).stdout,
        "level 1: cost 2: color color\n"
    );
}

#[test]
fn a_chain_and_a_tile_that_changes_are_drawn_as_they_are_now() {
    let text = with_level("use \"snakebird\"", ">RFE\nwwww", "");
    assert_eq!(pictures(&text)[..2], [">RFE\nwwww", ">>RE\nwwww"]);
    let page = render(&text, "out.html");
    assert_has(
        &page,
        r#"<g data-from="0" data-until="1"><g transform="translate(80 16)"><g shape-rendering"#,
    );
    assert_has(
        &page,
        r#"<g data-from="1" data-until="2"><path d="M0 0L-32 0L-64 0""#,
    );
}

#[test]
fn walls_are_drawn_between_their_cells() {
    let text = with_level(
        "use \"ricochet-robots\"",
        "#####\n#R#.#\n#   #\n#* .#\n#####",
        "",
    );
    assert_eq!(pictures(&text)[0], "+-+-+\n|R|.|\n+ + +\n|* .|\n+-+-+");
    assert_has(&render(&text, "out.svg"), "M32 0l0 32");
}

#[test]
fn hexagons_lie_half_a_cell_apart_in_the_next_row() {
    let page = render(&maze("grid hex", "C .\n X ."), "out.html");
    assert_has(&page, r#""places":[[16,19]]"#);
    assert_has(&page, r#""places":[[32,47]]"#);
}

#[test]
fn a_floor_that_crumbles_is_still_drawn_as_the_floor() {
    let rules = "tile floor '.' becomes hole on leave { change here to hole }\ntile hole 'O' solid\ntile exit 'X'\n\
        piece p '@' on floor\nmove walk(d: direction) { step p d }\ngoal p on exit\nlevel \"\"\"\n@..X\n\"\"\"\n";
    let folder = crate::run::Folder::new().with("p.puzzle", rules);
    assert_eq!(folder.run(&["render", "p.puzzle", "-o", "p.svg"]).status, 0);
    let picture = folder.read("p.svg");
    assert!(
        picture.contains(">X</text>") && !picture.contains("<circle r=\"5.6\""),
        "{picture}"
    );
}

#[test]
fn a_spawned_piece_is_drawn_with_the_symbol_that_it_has() {
    let rules = "tile floor '.'\npieces egg 'a'..'c' on floor alike spare 1\nflag laid\n\
        move relay { remove egg at cell(0, 0); spawn egg at cell(1, 0); laid = true }\ngoal laid\n\
        level \"\"\"\nc.\n\"\"\" expect after \"relay\": \"\"\"\n.a\n\"\"\"\n";
    let output = crate::run::puzzle("test", rules, &[]);
    assert_eq!(output.status, 0, "{output:?}");
}

const DUCK: &str = "tile floor '.'\ntile pond 'X'\npiece duck '@' on floor shape \"duck\"\n\
    move waddle(d: direction) { step duck d }\ngoal duck on pond\nlevel \"\"\"\nX@\n\"\"\"\n\
    sprite duck 'y' \"gold\", 'o' \"#f40\" \"\"\"\n  yyo\n  .y.\n\"\"\"\n";

#[test]
fn a_sprite_is_drawn_in_pictures_and_not_in_text() {
    let rules = format!("{DUCK}draw duck facing west size 50\n");
    let folder = crate::run::Folder::new().with("p.puzzle", rules);
    for file in ["p.svg", "p.html"] {
        assert_eq!(folder.run(&["render", "p.puzzle", "-o", file]).status, 0);
        let picture = folder.read(file);
        for part in [
            "M0 0h2v1h-2zM1 1h1v1h-1z",
            "#f40",
            "rotate(180) scale(0.5 -0.5)",
        ] {
            assert!(picture.contains(part), "{file} lacks {part}");
        }
    }
    assert!(
        folder
            .run(&["solve", "p.puzzle", "--show"])
            .stdout
            .contains("@←")
    );
}

#[test]
fn a_sprite_is_the_shape_of_its_namesake_and_a_colour_replaces_its_first() {
    let rules = DUCK.replace(" shape \"duck\"", "");
    assert_has(&render(&rules, "p.svg"), "gold");
    for recoloured in [
        format!("{rules}draw duck color \"teal\""),
        rules.replace("on floor", "on floor color \"teal\""),
    ] {
        let svg = render(&recoloured, "p.svg");
        assert_has(&svg, "teal");
        assert_has(&svg, "#f40");
        assert!(!svg.contains("gold"), "{svg}");
    }
}

#[test]
fn a_sprite_that_nothing_has_is_warned_of() {
    let rules = DUCK
        .replace(" shape \"duck\"", "")
        .replace("sprite duck", "sprite dock");
    let reports = puzzle("check", &rules, &["--json"]).records("diagnostic");
    let [report] = &reports[..] else {
        panic!("{reports:?}")
    };
    assert_eq!(
        (&report["code"], &report["fix"]["text"]),
        (&"W001".into(), &"duck".into())
    );
    assert!(
        puzzle("check", DUCK, &["--json"])
            .records("diagnostic")
            .is_empty()
    );
}

#[test]
fn a_tile_has_its_sprite_once_however_large_the_board() {
    let wall = "sprite wall 'b' \"sienna\" \"\"\"\nb.\n.b\n\"\"\"\n";
    let grid = format!("CX{}", "#.".repeat(200));
    let svg = render(
        &format!("{MAZE}{wall}level \"\"\"\n{grid}\n\"\"\""),
        "p.svg",
    );
    // The second is in the legend.
    assert_eq!(svg.matches("sienna").count(), 2);
}

#[test]
fn size_scales_every_cell_of_a_piece() {
    let rules = "use \"rush-hour\"\ndraw piece size 50\nlevel \"\"\"\nAA.\n\"\"\"";
    let svg = render(rules, "p.svg");
    assert_eq!(svg.matches("scale(0.5 0.5)").count(), 2 * 2 + 1);
    assert_has(&svg, "stroke-width=\"13\"");
}

#[test]
fn a_puzzle_with_no_grid_is_drawn_at_offsets() {
    let rules = "var n: 0..3\nmove rise when n < 3 { n += 1 }\ngoal n == 3\nlevel\n\
        draw offset(x, 0) for x in 0..2 color \"wheat\"\ndraw offset(n, 0) color \"plum\"\n";
    let page = render(rules, "p.html");
    assert_has(&page, "viewBox=\"-2 -2 100 36\"");
    // The last is beyond what was drawn at the start. Each has a fill and a stroke.
    assert_eq!(page.matches("plum").count(), 3 * 2);
    assert_eq!(pictures(rules), ["n = 0", "n = 1", "n = 2", "n = 3"]);
}

#[test]
fn a_variant_restyles_a_shipped_puzzle_as_if_it_had_no_art() {
    let level = "\nlevel \"\"\"\n@C.AX\n\"\"\"";
    let beam = format!("use \"pacman\"\ndef beam = floor\ndraw beam{level}");
    assert_eq!(pictures(&beam)[1], "C●●AX\npowered = true");

    let scared = "#a5d8f3";
    assert_has(&render(&format!("use \"pacman\"{level}"), "p.html"), scared);
    for change in [
        "replace tile ghost 'A' shape \"star\" on enter { require powered }",
        "hide ghost",
    ] {
        let page = render(&format!("use \"pacman\"\n{change}{level}"), "p.html");
        assert!(!page.contains(scared), "{change}");
    }
}

#[test]
fn inherited_art_never_makes_a_variant_wrong() {
    let names = "param x = 1\nparam west = 1\ndef abs = 1\ndef offset = 1\ndef post = 1\n\
        never x + west + abs + offset + post == 0\nlevel";
    let svg = render(&format!("use \"hanoi\"\n{names}"), "p.svg");
    assert_has(&svg, "rotate(180)");
    for change in [
        "tile floor '.'\nlevel \"\"\"\n..\n\"\"\"",
        "replace var peg[0..1]: 0..1\nreplace move shift { peg[0] = 1 }\nreplace goal peg[0] == 1\nlevel",
    ] {
        let svg = render(&format!("use \"hanoi\"\n{change}"), "p.svg");
        assert!(!svg.contains("rotate(180)"), "{change}");
    }
}

#[test]
fn a_mistake_in_a_sprite_is_pointed_at() {
    for (old, new, code, line) in [
        ("yyo", "yyk", "E040", 10),
        (".y.", ".y", "E041", 11),
        ("gold", "goldd", "E004", 9),
        ("shape \"duck", "shape \"dock", "E004", 3),
        ("'o'", "'y' \"red\", 'o'", "E013", 9),
    ] {
        let reports =
            crate::run::puzzle("check", &DUCK.replace(old, new), &["--json"]).records("diagnostic");
        assert_eq!(
            (reports.len(), &reports[0]["code"], &reports[0]["line"]),
            (1, &code.into(), &line.into()),
            "{new}"
        );
    }
}

#[test]
fn a_mark_lies_under_a_piece_unless_it_says_over() {
    for (clause, is_over) in [("", false), ("over", true)] {
        let rules = format!("{DUCK}draw duck.cell color \"orchid\" {clause}\n");
        let folder = crate::run::Folder::new().with("p.puzzle", rules);
        for file in ["p.svg", "p.html"] {
            assert_eq!(folder.run(&["render", "p.puzzle", "-o", file]).status, 0);
            let picture = folder.read(file);
            let [mark, piece] = ["orchid", "#f40"].map(|colour| picture.find(colour).unwrap());
            assert_eq!(mark > piece, is_over, "{file}");
        }
    }
}

#[test]
fn only_the_head_of_a_chain_has_its_sprite_among_the_swatches() {
    let swatches = daedal::Puzzle::shipped("snakebird").unwrap().swatches(&[]);
    let has_beak = |symbol: char| {
        let mut found = swatches.iter().filter(|it| it.symbol == symbol.into());
        found.next().unwrap().svg.contains("#ffa62b")
    };
    assert_eq!((has_beak('R'), has_beak('>')), (true, false));
}
