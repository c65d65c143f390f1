//! The one reader of the tree, which JSON and MessagePack both drive. It holds the file to its limits.

use std::cell::Cell;
use std::fmt;

use hammerite_map::Message;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::node::as_whole;
use crate::{Node, limits};

/// What a value costs, where a number in a list of numbers costs 1.
pub(crate) const VALUE_COST: usize = 4;
/// Items that a list's own word for its length is believed up to.
const BELIEVED_LENGTH: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    spent: &'a Cell<usize>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(spent: &'a Cell<usize>) -> Self {
        Self { spent, depth: 0 }
    }

    fn spend<E: Error>(self, cost: usize) -> Result<(), E> {
        self.spent.set(self.spent.get().saturating_add(cost));
        limits::check(self.spent.get() / VALUE_COST, limits::VALUES, "values").map_err(E::custom)
    }

    /// Refuses at once a list or a table that says it is too long.
    fn within<E: Error>(self, length: Option<usize>) -> Result<Self, E> {
        limits::check(length.unwrap_or_default() / VALUE_COST, limits::VALUES, "values").map_err(E::custom)?;
        limits::check(self.depth + 1, limits::NESTING, "levels of nesting").map_err(E::custom)?;
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a plain value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, on: bool) -> Result<Node, E> {
        Ok(Node::Bool(on))
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Node, E> {
        Ok(Node::Int(whole))
    }

    fn visit_u64<E: Error>(self, whole: u64) -> Result<Node, E> {
        whole.try_into().map(Node::Int).map_err(|_| E::custom(format!("{whole} is too large for 64 bits with a sign")))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Node, E> {
        number.is_finite().then_some(Node::Float(number)).ok_or_else(|| E::custom("a number is not finite"))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(text.into())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Node, E> {
        Ok(Node::Bytes(bytes.to_vec()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (inner, room) = (self.within(list.size_hint())?, list.size_hint().unwrap_or_default().min(BELIEVED_LENGTH));
        let mut numbers = Vec::new();
        let other = loop {
            let number = match list.next_element_seed(inner)? {
                Some(Node::Int(whole)) if whole.unsigned_abs() < 1 << 53 => whole as f64,
                Some(Node::Float(number)) if as_whole(number).is_none() => number,
                Some(other) => break other,
                None => return Ok(Node::Numbers(numbers)),
            };
            if numbers.is_empty() {
                numbers.reserve_exact(room);
            }
            self.spend(1)?;
            numbers.push(number);
        };
        self.spend(numbers.len() * (VALUE_COST - 1) + VALUE_COST)?;
        let mut items = Vec::with_capacity(room);
        items.extend(numbers.into_iter().map(Node::number).chain([other]));
        while let Some(item) = list.next_element_seed(inner)? {
            self.spend(VALUE_COST)?;
            items.push(item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Node, A::Error> {
        let inner = self.within(table.size_hint())?;
        let mut fields = Vec::with_capacity(table.size_hint().unwrap_or_default().min(BELIEVED_LENGTH));
        while let Some(key) = table.next_key::<String>()? {
            self.spend(2 * VALUE_COST)?;
            fields.push((key, table.next_value_seed(inner)?));
        }
        fields.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        match fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => {
                Err(A::Error::custom(format!("the key {} comes twice in one table", Message::quote(&pair[0].0))))
            }
            None => Ok(Node::Table(fields)),
        }
    }
}

/// What reading `node` will cost.
pub(crate) fn cost(node: &Node) -> usize {
    let own = match node {
        Node::Numbers(numbers) => numbers.len(),
        Node::List(items) => items.len() * VALUE_COST,
        Node::Table(fields) => fields.len() * 2 * VALUE_COST,
        _ => 0,
    };
    own + node.children().map(cost).sum::<usize>()
}
