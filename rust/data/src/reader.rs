//! Builds the tree for both JSON and MessagePack, and enforces the limits while it does.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use hammerite_map::Message;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::node::as_integer;
use crate::{Node, limits};

/// What a value costs, where a number in a list of numbers costs 1.
pub(crate) const VALUE_COST: usize = 4;
/// At most this many items are preallocated, whatever length a file claims for a list.
pub(crate) const MAX_PREALLOCATION: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    spent: &'a Cell<usize>,
    /// The limit on the number of values.
    max_values: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(spent: &'a Cell<usize>, max_values: usize) -> Self {
        Self { spent, max_values: max_values.min(limits::VALUES), depth: 0 }
    }

    /// Returns a reader for data that has already been counted.
    pub fn unlimited(spent: &'a Cell<usize>) -> Self {
        Self { spent, max_values: usize::MAX, depth: 0 }
    }

    fn check_cost<E: Error>(self, cost: usize) -> Result<(), E> {
        let what = if self.max_values < limits::VALUES { "values that a file of its size may hold" } else { "values" };
        limits::check(cost / VALUE_COST, self.max_values, what).map_err(E::custom)
    }

    pub fn spend<E: Error>(self, cost: usize) -> Result<(), E> {
        self.spent.set(self.spent.get().saturating_add(cost));
        self.check_cost(self.spent.get())
    }

    pub fn has_room_for(self, levels: usize) -> bool {
        self.depth + levels <= limits::NESTING
    }

    /// Returns the reader for a nested list or table. It fails at once if the stated length is over the limit.
    fn within<E: Error>(self, length: usize) -> Result<Self, E> {
        self.check_cost::<E>(length)?;
        limits::check(self.depth + 1, limits::NESTING, "levels of nesting").map_err(E::custom)?;
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// `length` is 0 where the file does not say.
    pub fn list<E: Error>(
        self,
        length: usize,
        mut next: impl FnMut(Self) -> Result<Option<Node>, E>,
    ) -> Result<Node, E> {
        let (inner, capacity) = (self.within::<E>(length)?, length.min(MAX_PREALLOCATION));
        let mut numbers = Vec::new();
        let other = loop {
            let number = match next(inner)? {
                Some(Node::Int(integer)) if integer.unsigned_abs() < 1 << 53 => integer as f64,
                Some(Node::Float(number)) if as_integer(number).is_none() => number,
                Some(other) => break other,
                None => return Ok(Node::Numbers(numbers)),
            };
            if numbers.is_empty() {
                numbers.reserve_exact(capacity);
            }
            self.spend::<E>(1)?;
            numbers.push(number);
        };
        self.spend::<E>(numbers.len() * (VALUE_COST - 1) + VALUE_COST)?;
        let mut items = Vec::with_capacity(capacity);
        items.extend(numbers.into_iter().map(Node::number).chain([other]));
        while let Some(item) = next(inner)? {
            self.spend::<E>(VALUE_COST)?;
            items.push(item);
        }
        Ok(Node::List(items))
    }

    pub fn table<E: Error>(
        self,
        length: usize,
        mut next: impl FnMut(Self) -> Result<Option<(String, Node)>, E>,
    ) -> Result<Node, E> {
        let inner = self.within::<E>(length)?;
        let mut fields = Vec::with_capacity(length.min(MAX_PREALLOCATION));
        while let Some(field) = next(inner)? {
            self.spend::<E>(2 * VALUE_COST)?;
            fields.push(field);
        }
        fields.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        match fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(E::custom(format!("the key {} comes twice in one table", Message::quote(&pair[0].0)))),
            None => Ok(Node::Table(fields)),
        }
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

    fn visit_i64<E>(self, integer: i64) -> Result<Node, E> {
        Ok(Node::Int(integer))
    }

    fn visit_u64<E: Error>(self, integer: u64) -> Result<Node, E> {
        integer
            .try_into()
            .map(Node::Int)
            .map_err(|_| E::custom(format!("{integer} is too large for 64 bits with a sign")))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Node, E> {
        number.is_finite().then_some(Node::Float(number)).ok_or_else(|| E::custom("a number is not finite"))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        self.list(0, |inner| list.next_element_seed(inner))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Node, A::Error> {
        self.table(0, |inner| table.next_entry_seed(PhantomData, inner))
    }
}

/// What reading `node` will cost.
pub(crate) fn cost(node: &Node) -> usize {
    let own = match node {
        Node::Numbers(numbers) => numbers.len(),
        Node::Rows(rows) => cost(&rows.unpack()),
        Node::List(items) => items.len() * VALUE_COST,
        Node::Table(fields) => fields.len() * 2 * VALUE_COST,
        _ => 0,
    };
    own + node.children().map(cost).sum::<usize>()
}
