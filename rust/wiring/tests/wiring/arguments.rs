use hammerite_map::value::Value;
use hammerite_wiring::arguments::ArgumentKind::{Array, Object, Other, Text, Untyped};
use hammerite_wiring::arguments::{Argument, ArgumentKind, Values, fill};
use hammerite_wiring::{Parameter, Placeholder, guess_value};

/// A value is its own description. Text is in quotes, and the only other type that can be parsed is a number.
struct Descriptions;

impl Values for Descriptions {
    type Value = String;
    type Type = ArgumentKind;

    fn null(&self) -> String {
        "null".into()
    }

    fn list(&self, items: &[String]) -> String {
        format!("list({})", items.join(" "))
    }

    fn placeholder(&self, placeholder: Placeholder) -> String {
        format!("{placeholder:?}")
    }

    fn text_of(&self, value: &String) -> Option<String> {
        Some(value.strip_prefix('"')?.trim_end_matches('"').to_owned())
    }

    fn cast(&self, value: &String, _: &ArgumentKind) -> Option<String> {
        Some(value.clone())
    }

    fn parse(&self, text: &str, wanted: &ArgumentKind) -> Option<String> {
        (*wanted != Other || text.parse::<f64>().is_ok()).then(|| format!("parsed({text})"))
    }

    fn spell(&self, value: &String) -> String {
        value.clone()
    }

    fn type_name(&self, _: &ArgumentKind) -> String {
        "number".into()
    }
}

/// An argument whose name ends in `=` has a default.
fn call(wanted: &[(&str, ArgumentKind)], parameter: &str, carried: &[&str]) -> Result<String, String> {
    let argument = |&(name, kind): &(&str, ArgumentKind)| Argument {
        name: name.into(),
        kind,
        engine_type: kind,
        default: name.ends_with('=').then(|| "default".to_owned()),
    };
    let split =
        |text: &str| Some(text.trim().strip_prefix('[')?.strip_suffix(']')?.split(',').map(str::to_owned).collect());
    let (wanted, carried): (Vec<_>, Vec<_>) =
        (wanted.iter().map(argument).collect(), carried.iter().map(|&it| it.into()).collect());
    fill(&wanted, &Parameter::parse(parameter, split), &carried, &Descriptions).map(|arguments| arguments.join(", "))
}

#[test]
fn the_parameter_comes_first_then_the_activator_and_then_what_the_output_carried() {
    let wanted = [("amount", Other), ("who", Object), ("other", Object)];
    assert_eq!(call(&wanted, "5", &["9"]).unwrap(), "parsed(5), Activator, null");
    assert_eq!(call(&wanted, " ", &["9", "Wall"]).unwrap(), "9, Activator, Wall");
    assert_eq!(call(&[("value", Untyped), ("_activator", Untyped)], "", &[]).unwrap(), "null, Activator");
    assert_eq!(call(&[], "5", &["9"]).unwrap(), "");
}

#[test]
fn defaults_at_the_end_are_left_to_the_script() {
    assert_eq!(call(&[("a=", Other), ("who=", Object), ("b=", Other)], "", &[]).unwrap(), "default, Activator");
}

#[test]
fn a_list_is_spread_unless_the_only_argument_can_take_it_whole() {
    assert_eq!(call(&[("a", Other), ("b", Text)], "[1,\"x\"]", &[]).unwrap(), "1, parsed(x)");
    assert_eq!(call(&[("vector", Other)], "[1,2,3]", &[]).unwrap(), "list(1 2 3)");
    assert_eq!(call(&[("items", Array)], "[1]", &[]).unwrap(), "list(1)");
    assert_eq!(call(&[("text", Text)], "[1,2]", &[]).unwrap(), "parsed([1,2])");
    assert_eq!(call(&[("text", Text)], "[unclosed", &[]).unwrap(), "parsed([unclosed)");
}

#[test]
fn quoted_text_in_a_list_stays_text_for_an_untyped_argument_unless_it_is_a_placeholder() {
    assert_eq!(call(&[("a", Untyped), ("b", Untyped)], "[\"5\",\"$Self\"]", &[]).unwrap(), "\"5\", Receiver");
}

#[test]
fn a_call_that_cannot_be_made_says_why() {
    assert_eq!(call(&[("amount", Other)], "much", &[]).unwrap_err(), "\"much\" gives no number for \"amount\"");
    assert_eq!(call(&[("amount", Other)], "", &[]).unwrap_err(), "it needs a parameter for \"amount\"");
}

#[test]
fn untyped_text_is_read_as_what_it_looks_like() {
    assert_eq!(guess_value(" 5 "), Value::Int(5));
    assert_eq!(guess_value("0.5"), Value::Float(0.5));
    assert_eq!(guess_value("TRUE"), Value::Bool(true));
    assert_eq!(guess_value("1 2 3"), Value::Numbers([1.0, 2.0, 3.0][..].into()));
    assert_eq!(guess_value("inf"), Value::Text("inf".into()));
}
