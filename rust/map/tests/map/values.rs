//! Converting a key's text to a typed value and back.

use hammerite_map::value::{Choice, Kind, Value};

fn choices() -> Vec<Choice> {
    vec![("Starts Off".to_owned(), 1), ("Silent".to_owned(), 4)]
}

fn numbers(numbers: &[f64]) -> Value {
    Value::Numbers(numbers.into())
}

#[test]
fn text_converts_as_mappers_write_it() {
    let speeds = Kind::TextChoice(vec!["Slow".to_owned(), "Very Fast".to_owned()]);
    for (kind, text, value) in [
        (Kind::Bool, " TRUE ", Value::Bool(true)),
        (Kind::Bool, "1.0", Value::Bool(true)),
        (Kind::Bool, "-1", Value::Bool(false)),
        (Kind::Int, "+12", Value::Int(12)),
        (Kind::Int, "12.000", Value::Int(12)),
        (Kind::Int, "9007199254740993", Value::Int(9_007_199_254_740_993)),
        (Kind::Float, ".5", Value::Float(0.5)),
        (Kind::Text, " as it is ", Value::Text(" as it is ".to_owned())),
        (Kind::Vector(3), " 1\t2  -3e1", numbers(&[1.0, 2.0, -30.0])),
        (Kind::Vector(3), "(1,2,3)", numbers(&[1.0, 2.0, 3.0])),
        (Kind::Color, "255 51 0", numbers(&[1.0, 0.2, 0.0, 1.0])),
        (Kind::Color, "1 0.2 0", numbers(&[1.0, 0.2, 0.0, 1.0])),
        (Kind::Color, "255 51 0 400", numbers(&[1.0, 0.2, 0.0, 1.0])),
        (Kind::Color, "#FF330033", numbers(&[1.0, 0.2, 0.0, 0.2])),
        (Kind::Choice(choices()), "4", Value::Int(4)),
        (Kind::Choice(choices()), "STARTS_OFF", Value::Int(1)),
        (speeds.clone(), "very_fast", Value::Text("Very Fast".to_owned())),
        (speeds, "0", Value::Text("Slow".to_owned())),
        (Kind::Flags(choices()), "2053", Value::Int(2053)),
        (Kind::Flags(choices()), "starts off | silent", Value::Int(5)),
    ] {
        assert_eq!(kind.parse(text), Ok(value), "{text}");
    }
}

#[test]
fn text_that_would_be_misread_is_refused() {
    for (kind, text) in [
        (Kind::Bool, "maybe"),
        (Kind::Int, "1.5"),
        (Kind::Float, "1,5"),
        (Kind::Float, "nan"),
        (Kind::Float, "12abc"),
        (Kind::Vector(3), "1 2"),
        (Kind::Vector(3), "1,5 2,5"),
        (Kind::Vector(3), "1e300 0 0"),
        (Kind::IntVector(2), "1 2.5"),
        (Kind::Color, "#+12345"),
        (Kind::Color, "-1 0 0"),
        (Kind::Choice(choices()), "2"),
        (Kind::Flags(choices()), "silent | loud"),
    ] {
        assert!(kind.parse(text).is_err_and(|error| error.contains(text)), "{text}");
    }
}

#[test]
fn values_are_spelled_so_that_they_read_back() {
    let dim = 1.0 / 255.0;
    assert_eq!(Kind::Vector(2).format(&numbers(&[f64::from(3.2f32), -0.0])), "3.2 0");
    assert_eq!(Kind::Color.format(&numbers(&[1.0, 0.2, 0.0, 1.0])), "255 51 0");
    assert_eq!(Kind::Color.format(&numbers(&[1.0, 0.5, 0.0, 0.25])), "1 0.5 0 0.25");
    assert_eq!(Kind::Color.format(&numbers(&[dim, 0.0, 0.0, 1.0])), "0.003921569 0 0");
}
