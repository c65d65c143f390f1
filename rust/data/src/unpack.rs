//! Reads MessagePack into the tree, and leaves a map's brushes and faces encoded as [`Rows`].
//!
//! This is written by hand because serde cannot skip a value and come back to it. Building the whole tree with
//! rmp-serde adds 13 % to the load of lq_e1m1 (37 ms of CPU time) and 21 % to that of nexuiz_ons-reborn (143 ms).

use std::cell::Cell;
use std::hint::select_unpredictable as select;
use std::sync::Arc;

use serde::de::Error as _;
use serde::de::value::Error;

use crate::Node;
use crate::reader::{MAX_PREALLOCATION, Reader, VALUE_COST};

/// The encoded size of a 64-bit float or of an integer of up to 32 bits, indexed by its first byte. Other entries are
/// 0.
static NUMBER_SIZES: [u8; 256] = {
    let (mut sizes, mut first) = ([0; 256], 0);
    while first < 256 {
        sizes[first] = match first {
            0x00..=0x7f | 0xe0..=0xff => 1,
            0xcc | 0xd0 => 2,
            0xcd | 0xd1 => 3,
            0xce | 0xd2 => 5,
            0xcb => 9,
            _ => 0,
        };
        first += 1;
    }
    sizes
};

/// Brushes for one worker at a time.
const BATCH: usize = 128;

enum Token<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a [u8]),
    Bytes(&'a [u8]),
    List(usize),
    Table(usize),
}

/// The bytes that are left to read. Each method returns `None` if the next value has another type.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*taken)
    }

    /// A length of `1 << power` bytes.
    #[inline(always)]
    fn length(&mut self, power: u8) -> Option<usize> {
        Some(match power {
            0 => u8::from_be_bytes(self.take()?).into(),
            1 => u16::from_be_bytes(self.take()?).into(),
            _ => u32::from_be_bytes(self.take()?) as usize,
        })
    }

    #[inline(always)]
    fn token(&mut self) -> Option<Token<'a>> {
        let finite = |number: f64| number.is_finite().then_some(Token::Float(number));
        let [first] = self.take()?;
        Some(match first {
            0x00..=0x7f | 0xe0..=0xff => Token::Int((first as i8).into()),
            0x80..=0x8f => Token::Table(usize::from(first & 0x0f)),
            0x90..=0x9f => Token::List(usize::from(first & 0x0f)),
            0xa0..=0xbf => Token::Text(self.0.split_off(..usize::from(first & 0x1f))?),
            0xc0 => Token::Null,
            0xc2 | 0xc3 => Token::Bool(first == 0xc3),
            0xc4..=0xc6 => Token::Bytes(self.length(first - 0xc4).and_then(|length| self.0.split_off(..length))?),
            0xca => finite(f32::from_be_bytes(self.take()?).into())?,
            0xcb => finite(f64::from_be_bytes(self.take()?))?,
            0xcc => Token::Int(u8::from_be_bytes(self.take()?).into()),
            0xcd => Token::Int(u16::from_be_bytes(self.take()?).into()),
            0xce => Token::Int(u32::from_be_bytes(self.take()?).into()),
            0xcf => Token::Int(u64::from_be_bytes(self.take()?).try_into().ok()?),
            0xd0 => Token::Int(i8::from_be_bytes(self.take()?).into()),
            0xd1 => Token::Int(i16::from_be_bytes(self.take()?).into()),
            0xd2 => Token::Int(i32::from_be_bytes(self.take()?).into()),
            0xd3 => Token::Int(i64::from_be_bytes(self.take()?)),
            0xd9..=0xdb => Token::Text(self.length(first - 0xd9).and_then(|length| self.0.split_off(..length))?),
            0xdc | 0xdd => Token::List(self.length(first - 0xdb)?),
            0xde | 0xdf => Token::Table(self.length(first - 0xdd)?),
            _ => return None,
        })
    }

    /// Reads the header of a list, and returns its length.
    #[inline(always)]
    pub fn list(&mut self) -> Option<usize> {
        if let Token::List(length) = self.token()? { Some(length) } else { None }
    }

    /// Reads the header of a table, and returns its length.
    pub fn table(&mut self) -> Option<usize> {
        if let Token::Table(length) = self.token()? { Some(length) } else { None }
    }

    pub fn integer(&mut self) -> Option<i64> {
        if let Token::Int(integer) = self.token()? { Some(integer) } else { None }
    }

    pub fn flag(&mut self) -> Option<bool> {
        if let Token::Bool(on) = self.token()? { Some(on) } else { None }
    }

    #[inline(always)]
    pub fn bytes_of_text(&mut self) -> Option<&'a [u8]> {
        if let Token::Text(bytes) = self.token()? { Some(bytes) } else { None }
    }

    fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes_of_text()?).ok()
    }

    /// Reads a list. Returns `None` unless `read` accepts every item.
    #[inline]
    pub fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let length = self.list()?;
        let mut all = Vec::with_capacity(length.min(MAX_PREALLOCATION));
        for _ in 0..length {
            all.push(read(self)?);
        }
        Some(all)
    }

    /// The sizes of a map's numbers are unpredictable, so the common sizes are read without branches.
    #[inline(always)]
    fn number(&mut self) -> Option<f64> {
        if let Some(&[first, ref rest @ ..]) = self.0.first_chunk::<9>()
            && let size @ 1.. = NUMBER_SIZES[usize::from(first)]
        {
            let (bits, unused) = (u64::from_be_bytes(*rest), 72 - 8 * u32::from(size));
            let integer = select(first < 0xd0, bits.wrapping_shr(unused) as i64, (bits as i64).wrapping_shr(unused));
            let integer = select(size == 1, (first as i8).into(), integer) as f64;
            let number = f64::from_bits(select(size == 9, bits, integer.to_bits()));
            self.0 = self.0.get(size.into()..)?;
            return number.is_finite().then_some(number);
        }
        match self.token()? {
            Token::Int(integer) => Some(integer as f64),
            Token::Float(number) => Some(number),
            _ => None,
        }
    }

    #[inline(always)]
    fn skip_number(&mut self) -> Option<()> {
        match self.0.first_chunk() {
            Some(&[first, high, low]) if NUMBER_SIZES[usize::from(first)] > 0 => {
                self.0 = self.0.get(NUMBER_SIZES[usize::from(first)].into()..)?;
                // A float whose exponent is all ones is not finite.
                (u32::from_be_bytes([0, first, high, low]) & 0xff7ff0 != 0xcb7ff0).then_some(())
            }
            _ => self.number().map(drop),
        }
    }

    /// Reads a list of numbers that fits in `buffer`.
    #[inline]
    pub fn numbers<'r>(&mut self, buffer: &'r mut [f64]) -> Option<&'r [f64]> {
        let numbers = buffer.get_mut(..self.list()?)?;
        for number in &mut *numbers {
            *number = self.number()?;
        }
        Some(numbers)
    }

    /// Skips a list of rows that hold text, numbers and lists of numbers, and returns its cost.
    fn skip_rows(&mut self) -> Option<usize> {
        let mut cost = 0;
        for _ in 0..self.list()? {
            cost += VALUE_COST;
            for _ in 0..self.list()? {
                if self.0.first().is_some_and(|&first| NUMBER_SIZES[usize::from(first)] > 0) {
                    cost += self.skip_number().map(|()| 1)?;
                    continue;
                }
                cost += match self.token()? {
                    Token::Text(bytes) if bytes.is_ascii() || str::from_utf8(bytes).is_ok() => VALUE_COST,
                    Token::List(length) => {
                        (0..length).try_for_each(|_| self.skip_number()).map(|()| VALUE_COST + length)?
                    }
                    _ => return None,
                };
            }
        }
        Some(cost)
    }

    /// Skips a list of brushes that have only the common fields, and returns its cost. `batch_starts` receives the
    /// number of bytes that remain at the start of each batch except the first.
    fn skip_brushes(&mut self, batch_starts: &mut Vec<usize>) -> Option<usize> {
        let mut cost = 0;
        for number in 0..self.list()? {
            batch_starts.extend((number > 0 && number % BATCH == 0).then_some(self.0.len()));
            let mut seen = [false; 4];
            cost += VALUE_COST;
            for _ in 0..self.table()? {
                let (index, inner) = match self.bytes_of_text()? {
                    b"faces" => (0, self.skip_rows()?),
                    b"group" => (1, self.integer().map(|_| 0)?),
                    b"omit" => (2, self.flag().map(|_| 0)?),
                    b"hidden" => (3, self.flag().map(|_| 0)?),
                    _ => return None,
                };
                cost += (!std::mem::replace(&mut seen[index], true)).then_some(2 * VALUE_COST + inner)?;
            }
        }
        Some(cost)
    }
}

struct Unpacker<'a> {
    payload: &'a Arc<Vec<u8>>,
    cursor: Cursor<'a>,
}

impl Unpacker<'_> {
    /// Reads a field's value. The lists that make up most of a map are left encoded.
    fn value_of(&mut self, key: &str, reader: Reader) -> Result<Node, Error> {
        let (mut ahead, mut batch_starts) = (self.cursor, Vec::new());
        let cost = match key {
            "brushes" if reader.has_room_for(5) => ahead.skip_brushes(&mut batch_starts),
            "faces" | "points" if reader.has_room_for(3) => ahead.skip_rows(),
            _ => None,
        };
        let Some(cost) = cost else { return self.node(reader) };
        reader.spend::<Error>(cost)?;
        let start = self.payload.len() - std::mem::replace(&mut self.cursor, ahead).0.len();
        Ok(Node::Rows(Rows { payload: self.payload.clone(), start, batch_starts: batch_starts.into() }))
    }

    fn node(&mut self, reader: Reader) -> Result<Node, Error> {
        let malformed = || Error::custom("what it unpacks to is cut short, or is not plain MessagePack");
        Ok(match self.cursor.token().ok_or_else(malformed)? {
            Token::Null => Node::Null,
            Token::Bool(on) => Node::Bool(on),
            Token::Int(integer) => Node::Int(integer),
            Token::Float(number) => Node::Float(number),
            Token::Text(bytes) => str::from_utf8(bytes).map_err(|_| Error::custom("some text is not UTF-8"))?.into(),
            Token::Bytes(bytes) => Node::Bytes(bytes.to_vec()),
            Token::List(length) => {
                let mut left = 0..length;
                reader.list(length, |inner| left.next().map(|_| self.node(inner)).transpose())?
            }
            Token::Table(length) => {
                let mut left = 0..length;
                reader.table(length, |inner| {
                    let Some(_) = left.next() else { return Ok(None) };
                    let key = self.cursor.text().ok_or_else(malformed)?;
                    Ok(Some((key.to_owned(), self.value_of(key, inner)?)))
                })?
            }
        })
    }
}

/// A list of brushes, faces or points that has been validated but is still encoded. The map is read directly from it,
/// because making a tree of it takes longer than parsing a `.map`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    payload: Arc<Vec<u8>>,
    start: usize,
    batch_starts: Box<[usize]>,
}

impl Rows {
    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor(&self.payload[self.start..])
    }

    /// Splits the items into batches that can be read independently. Returns each batch's start and length.
    pub(crate) fn batches(&self) -> Option<Vec<(Cursor<'_>, usize)>> {
        let mut first = self.cursor();
        let (length, last) = (first.list()?, self.batch_starts.len());
        let others = self.batch_starts.iter().map(|left| Cursor(&self.payload[self.payload.len() - left..]));
        let count = |at: usize| if at < last { BATCH } else { length - last * BATCH };
        Some([first].into_iter().chain(others).enumerate().map(|(at, cursor)| (cursor, count(at))).collect())
    }

    pub(crate) fn unpack(&self) -> Node {
        let mut unpacker = Unpacker { payload: &self.payload, cursor: self.cursor() };
        unpacker.node(Reader::unlimited(&Cell::new(0))).unwrap_or_default()
    }
}

/// Fails if there are more than `max_values` values.
pub fn read(payload: Vec<u8>, max_values: usize) -> Result<Node, String> {
    let payload = Arc::new(payload);
    let mut unpacker = Unpacker { payload: &payload, cursor: Cursor(&payload) };
    let node = unpacker.node(Reader::new(&Cell::new(0), max_values)).map_err(|error| error.to_string())?;
    unpacker.cursor.0.is_empty().then_some(node).ok_or_else(|| "what it unpacks to goes on past its end".to_owned())
}
