use hammerite_wiring::{NameIndex, Target};

#[test]
fn a_target_is_read_in_any_letter_case_and_spacing() {
    let cases = [
        (" door ", Target::Name("door")),
        ("!SELF", Target::Sender),
        ("!Caller ", Target::Sender),
        ("!player", Target::Player),
        (" @Enemies", Target::Group("Enemies")),
        ("/root/Game", Target::Path("/root/Game")),
        ("!other", Target::Name("!other")),
    ];
    for (text, target) in cases {
        assert_eq!(Target::parse(text), target);
    }
}

#[test]
fn a_name_is_found_in_any_letter_case_or_by_its_start() {
    let mut index = NameIndex::default();
    for (value, name) in ["Door", "door_2", " TÜR ", "", "lamp", "door"].into_iter().enumerate() {
        index.insert(name, value);
    }
    let find = |target: &str| index.find(target).copied().collect::<Vec<_>>();
    assert_eq!(
        [find("DOOR"), find("door*"), find("tür"), find(""), find("do")],
        [vec![0, 5], vec![0, 5, 1], vec![2], vec![], vec![]]
    );
    assert_eq!(find("*").len(), 5);
}
