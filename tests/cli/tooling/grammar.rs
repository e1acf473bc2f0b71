//! The editors' grammars stay in step with the language's.

#[test]
fn the_editors_know_every_keyword() {
    let textmate = include_str!("../../../grammar/daedal.tmLanguage.json");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(textmate).unwrap()["scopeName"],
        "source.daedal"
    );
    let rules = concat!(
        include_str!("../../../grammar/daedal.pest"),
        include_str!("../../../grammar/input.pest")
    )
    .lines()
    .filter(|line| line.starts_with(char::is_uppercase));
    let keywords: Vec<_> = rules
        .filter(|rule| rule.contains("!name_char"))
        .filter_map(|rule| rule.split('"').nth(1))
        .collect();
    assert!(keywords.len() > 80);
    for grammar in [textmate, include_str!("../../../grammar/daedal.vim")] {
        let words: Vec<_> = grammar
            .split(|character: char| !character.is_alphanumeric())
            .collect();
        assert_eq!(
            keywords
                .iter()
                .filter(|keyword| !words.contains(keyword))
                .collect::<Vec<_>>(),
            [] as [&&str; 0]
        );
    }
}
