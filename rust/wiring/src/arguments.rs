//! Fills an input's arguments from a connection's parameter, the activator and the values that the output carried.

use hammerite_map::Message;

use crate::{Parameter, Placeholder};

/// One argument that an input takes. `V` is the engine's value, and `T` its description of a type.
pub struct Argument<V, T> {
    pub name: String,
    pub kind: ArgumentKind,
    pub engine_type: T,
    pub default: Option<V>,
}

/// As much of an argument's type as decides what it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Untyped,
    Text,
    Array,
    Object,
    Other,
}

/// The engine's values, as one call sees them.
pub trait Values {
    type Value: Clone;
    type Type;

    fn null(&self) -> Self::Value;
    fn list(&self, items: &[Self::Value]) -> Self::Value;
    fn placeholder(&self, placeholder: Placeholder) -> Self::Value;

    /// `None` unless the value is text.
    fn text_of(&self, value: &Self::Value) -> Option<String>;

    /// `None` if the value cannot be converted to that type.
    fn cast(&self, value: &Self::Value, wanted: &Self::Type) -> Option<Self::Value>;

    /// `None` if the text is no value of that type. For an object, the text is a target.
    fn parse(&self, text: &str, wanted: &Self::Type) -> Option<Self::Value>;

    /// For a message.
    fn spell(&self, value: &Self::Value) -> String;

    /// For a message.
    fn type_name(&self, wanted: &Self::Type) -> String;
}

type ArgumentOf<E> = Argument<<E as Values>::Value, <E as Values>::Type>;

/// What the parameter has for one argument.
enum Given<'a, V> {
    Text(&'a str),
    ListItem(&'a V),
    WholeList(&'a [V]),
    Value(&'a V),
}

impl<V, T> Argument<V, T> {
    fn takes_activator(&self) -> bool {
        self.kind == ArgumentKind::Object
            || (self.kind == ArgumentKind::Untyped && self.name.trim_start_matches('_') == "activator")
    }

    fn takes_null(&self) -> bool {
        matches!(self.kind, ArgumentKind::Untyped | ArgumentKind::Object)
    }
}

/// Returns the arguments of a call, or why there can be none.
///
/// The parameter fills the first ones. Of the rest, the first that can take the activator gets that, and if there is no
/// parameter the others get the `carried` values. Any that are left have their defaults.
pub fn fill<E: Values>(
    wanted: &[ArgumentOf<E>],
    parameter: &Parameter<E::Value>,
    carried: &[E::Value],
    values: &E,
) -> Result<Vec<E::Value>, String> {
    let given = split(parameter, wanted);
    let mut carried = carried.iter().filter(|_| given.is_empty());
    let (mut arguments, mut has_activator, mut needed) = (Vec::with_capacity(wanted.len()), false, 0);
    for (index, argument) in wanted.iter().enumerate() {
        let value = match given.get(index) {
            Some(given) => Some(convert(given, argument, values)?),
            None if argument.takes_activator() && !has_activator => {
                has_activator = true;
                let activator = values.cast(&values.placeholder(Placeholder::Activator), &argument.engine_type);
                Some(activator.unwrap_or_else(|| values.null()))
            }
            None => carried.next().and_then(|value| values.cast(value, &argument.engine_type)),
        };
        if value.is_some() || argument.default.is_none() {
            needed = index + 1;
        }
        let value = value.or_else(|| argument.default.clone()).or_else(|| argument.takes_null().then(|| values.null()));
        arguments.push(value.ok_or_else(|| format!("it needs a parameter for \"{}\"", argument.name))?);
    }
    // Defaults at the end are left to the script, since a default may be an expression.
    arguments.truncate(needed);
    Ok(arguments)
}

/// A list gives one item to each argument, unless the input has only one argument and that can take the whole list.
fn split<'a, V, T>(parameter: &'a Parameter<V>, wanted: &[Argument<V, T>]) -> Vec<Given<'a, V>> {
    let only_kind = if let [only] = wanted { Some(only.kind) } else { None };
    match parameter {
        _ if wanted.is_empty() => Vec::new(),
        Parameter::None => Vec::new(),
        Parameter::Text(text) => vec![Given::Text(text)],
        Parameter::Values(values) => values.iter().map(Given::Value).collect(),
        Parameter::List(text, items) => match only_kind {
            Some(ArgumentKind::Array) => vec![Given::WholeList(items)],
            Some(ArgumentKind::Text) if items.len() != 1 => vec![Given::Text(text)],
            Some(ArgumentKind::Object | ArgumentKind::Other) if items.len() != 1 => vec![Given::WholeList(items)],
            _ => items.iter().map(Given::ListItem).collect(),
        },
    }
}

fn convert<E: Values>(given: &Given<E::Value>, argument: &ArgumentOf<E>, values: &E) -> Result<E::Value, String> {
    let wanted = &argument.engine_type;
    let mismatch = |text: &str| {
        format!("{} gives no {} for \"{}\"", Message::quote(text), values.type_name(wanted), argument.name)
    };
    let cast = |value: &E::Value| values.cast(value, wanted).ok_or_else(|| mismatch(&values.spell(value)));
    let parse = |text: &str| {
        let value = match Placeholder::parse(text) {
            Some(placeholder) => values.cast(&values.placeholder(placeholder), wanted),
            None => values.parse(text, wanted),
        };
        value.ok_or_else(|| mismatch(text))
    };
    match *given {
        Given::Text(text) => parse(text),
        Given::Value(value) => cast(value),
        Given::WholeList(items) => cast(&values.list(items)),
        Given::ListItem(item) => match values.text_of(item) {
            // The quotes in the list have already said that it is text, so an untyped argument does not guess.
            Some(text) if argument.kind != ArgumentKind::Untyped || Placeholder::parse(&text).is_some() => parse(&text),
            _ => cast(item),
        },
    }
}
