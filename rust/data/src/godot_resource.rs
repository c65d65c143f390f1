//! Inspects Godot's own resource files without loading them.

use std::borrow::Cow;

/// Enough for [`header`], in all but a very large compressed file.
pub const HEADER_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// The engine's class, such as `AudioStreamWAV`.
    pub class: String,
    /// The `class_name` of its script.
    pub script_class: Option<String>,
    /// The path of its script. It is known only for a text file.
    pub script_path: Option<String>,
}

/// Reads the header from the start of a text or binary resource. Returns `None` for any other format.
pub fn header(bytes: &[u8]) -> Option<Header> {
    if let Some(body) = binary_body(bytes, 1) {
        return Binary::new(&body).header();
    }
    let text = text_of(bytes)?;
    let first = tags(&text).next()?;
    if first.starts_with("[gd_scene") {
        return Some(Header { class: "PackedScene".to_owned(), ..Header::default() });
    }
    Some(Header {
        class: attribute(first, "type")?.to_owned(),
        script_class: attribute(first, "script_class").map(str::to_owned),
        script_path: script_path(&text).map(str::to_owned),
    })
}

/// Returns the classes of the built-in resources of a whole file, or `None` if it has another format or is damaged.
pub fn built_in_classes(bytes: &[u8]) -> Option<Vec<String>> {
    if let Some(body) = binary_body(bytes, usize::MAX) {
        return Binary::new(&body).built_in_classes();
    }
    let text = text_of(bytes)?;
    let built_in = tags(&text).filter(|tag| tag.starts_with("[sub_resource"));
    built_in.map(|tag| attribute(tag, "type").map(str::to_owned)).collect()
}

fn text_of(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(bytes);
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(';'))?;
    (first.starts_with("[gd_resource") || first.starts_with("[gd_scene")).then_some(text)
}

/// The lines such as `[sub_resource type="Curve" id="1"]`.
fn tags(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| line.starts_with('['))
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = tag.split_once(&format!(" {name}=\""))?;
    Some(rest.split_once('"')?.0)
}

fn script_path(text: &str) -> Option<&str> {
    let mut own_lines = text.lines().skip_while(|line| line.trim() != "[resource]");
    let id = own_lines.find_map(|line| line.strip_prefix("script = ExtResource("))?.split('"').nth(1)?;
    let tag = tags(text).find(|tag| tag.starts_with("[ext_resource") && attribute(tag, "id") == Some(id))?;
    attribute(tag, "path")
}

/// Returns the bytes that a binary resource's offsets refer to. For a compressed file, at most `max_blocks` blocks are
/// unpacked.
fn binary_body(bytes: &[u8], max_blocks: usize) -> Option<Cow<'_, [u8]>> {
    const ZSTD: u32 = 2;
    /// Godot writes blocks of 4 KiB.
    const LARGEST_BLOCK: usize = 1 << 20;
    if bytes.starts_with(b"RSRC") {
        return Some(bytes.into());
    }
    let mut table = Binary { bytes, rest: bytes.strip_prefix(b"RSCC")? };
    let (mode, block_size, total) = (table.word()?, table.word()? as usize, table.word()? as usize);
    if mode != ZSTD || !(1..=LARGEST_BLOCK).contains(&block_size) || total > crate::limits::BYTES {
        return None;
    }
    let count = total / block_size + 1;
    let mut blocks = Binary { bytes, rest: table.rest.get(count * 4..)? };
    let mut body = Vec::new();
    for _ in 0..count.min(max_blocks) {
        let block = blocks.take(table.word()? as usize)?;
        body.extend(zstd::bulk::decompress(block, block_size).ok()?);
    }
    Some(body.into())
}

struct Binary<'a> {
    bytes: &'a [u8],
    /// What has not been read yet.
    rest: &'a [u8],
}

impl<'a> Binary<'a> {
    const HAS_UIDS: u32 = 2;
    const HAS_SCRIPT_CLASS: u32 = 8;
    const RESERVED_BYTES: usize = 44;

    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, rest: bytes.strip_prefix(b"RSRC").unwrap_or(bytes) }
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    fn text(&mut self) -> Option<String> {
        let length = self.word()? as usize;
        Some(String::from_utf8_lossy(self.take(length)?).trim_end_matches('\0').to_owned())
    }

    fn header(&mut self) -> Option<Header> {
        self.header_and_flags().map(|(header, _)| header)
    }

    fn header_and_flags(&mut self) -> Option<(Header, u32)> {
        let is_big_endian = self.word()? != 0;
        if is_big_endian {
            return None;
        }
        // The size of a float, and three version numbers.
        self.take(16)?;
        let class = self.text()?;
        // The offset of the import's metadata.
        self.take(8)?;
        let flags = self.word()?;
        // The UID.
        self.take(8)?;
        let script_class = if flags & Self::HAS_SCRIPT_CLASS != 0 { Some(self.text()?) } else { None };
        Some((Header { class, script_class, script_path: None }, flags))
    }

    fn built_in_classes(&mut self) -> Option<Vec<String>> {
        let (_, flags) = self.header_and_flags()?;
        self.take(Self::RESERVED_BYTES)?;
        // The names of properties.
        for _ in 0..self.word()? {
            self.text()?;
        }
        // The class, the path and the UID of each external resource.
        for _ in 0..self.word()? {
            self.text()?;
            self.text()?;
            self.take(if flags & Self::HAS_UIDS != 0 { 8 } else { 0 })?;
        }
        let mut classes = Vec::new();
        for _ in 0..self.word()? {
            self.text()?;
            let offset = usize::try_from(u64::from_le_bytes(self.take(8)?.try_into().ok()?)).ok()?;
            classes.push(Self { bytes: self.bytes, rest: self.bytes.get(offset..)? }.text()?);
        }
        // The last is the file's own resource.
        classes.pop();
        Some(classes)
    }
}
