//! Marking a map's text as untrusted.

use hammerite_map::files::mark_untrusted;

fn marked(text: &str, path: &str) -> Option<String> {
    mark_untrusted(text.as_bytes(), path).map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn the_key_goes_into_worldspawn_and_nothing_else_changes() {
    let key = "\n\"_untrusted_map\" \"1\"";
    let rest = "\r\n\"classname\" \"worldspawn\"\r\n}\r\n";
    for (start, path) in [("\u{feff}{", "a.map"), ("// {\r\n{", "a.map"), ("versioninfo\n{\n}\nworld\n{", "a.VMF")] {
        assert_eq!(marked(&format!("{start}{rest}"), path), Some(format!("{start}{key}{rest}")));
    }
}

#[test]
fn a_file_that_would_not_carry_it_is_refused() {
    assert_eq!(marked("{ \"classname\" \"light\" }\n{ \"classname\" \"worldspawn\" }", "a.map"), None);
    assert_eq!(marked("no map", "a.map"), None);
}
