use std::collections::BTreeMap;

use hammerite_map::{Budget, Cost, Message, steps};

use crate::reader::{VALUE_COST, cost};
use crate::{Node, binary, limits, text};

/// The version of the container format. Each class has its own version too.
pub const VERSION: i64 = 1;
/// The key that makes a table a record.
pub const CLASS: &str = "$class";
pub const VERSION_KEY: &str = "$version";
/// The mark that stands for an entry of [`File::shared`].
pub const REFERENCE: &str = "$ref";
const FORMAT: &str = "hammerite";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Text,
    Binary,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub root: Node,
    /// The values that have more than one reference, by name.
    pub shared: BTreeMap<String, Node>,
}

impl File {
    /// Reads a file in either encoding. `path` is only used in the error.
    pub fn read(bytes: &[u8], path: &str) -> Result<Self, Message> {
        Self::read_within(bytes, path, &mut Budget::default())
    }

    /// Like [`Self::read`], but fails if the file unpacks to more than `budget` allows.
    pub fn read_within(bytes: &[u8], path: &str, budget: &mut Budget) -> Result<Self, Message> {
        /// A value in a real map takes about this many bytes in a file, and far more in memory.
        const BYTES_PER_VALUE: u64 = 12;
        let max_values = usize::try_from(budget.limit(Cost::FileBytes) / BYTES_PER_VALUE).unwrap_or(usize::MAX);
        let whole = |text: String| Message::new(path, 0, text);
        limits::check(bytes.len(), limits::BYTES, "bytes in a file").map_err(whole)?;
        let start = &bytes[..bytes.len().min(binary::MAGIC.len())];
        let opens_a_table = || bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{');
        let tree = match start {
            [] => return Err(whole("the file is empty".to_owned())),
            _ if binary::MAGIC.starts_with(start) => binary::read(bytes, budget, max_values).map_err(whole)?,
            [_, b'H', b'M', b'R', ..] => {
                return Err(whole("the file is damaged, as by a change of line ends".to_owned()));
            }
            _ if opens_a_table() => {
                text::read(bytes, max_values).map_err(|(line, text)| Message::new(path, line, text))?
            }
            _ => Node::Null,
        };
        Self::of_tree(tree).map_err(whole)
    }

    fn of_tree(tree: Node) -> Result<Self, String> {
        if tree.get("format") != Some(&FORMAT.into()) {
            return Err("it is not a Hammerite data file".to_owned());
        }
        check_version(tree.required("version", Node::as_int)?)?;
        tree.required("root", Node::as_table)?;
        tree.field("shared", Node::as_table)?;
        let mut file = Self::default();
        for (key, value) in if let Node::Table(fields) = tree { fields } else { Vec::new() } {
            match (key.as_str(), value) {
                ("root", root) => file.root = root,
                ("shared", Node::Table(shared)) => file.shared = shared.into_iter().collect(),
                _ => {}
            }
        }
        file.check().map(|()| file)
    }

    /// Encodes the file. It fails for a file that [`Self::read`] would reject.
    pub fn write(self, encoding: Encoding) -> Result<Vec<u8>, String> {
        self.check()?;
        let mut shared: Vec<_> = self.shared.into_iter().collect();
        shared.sort_by_key(|(name, _)| name.len());
        let mut fields = vec![("format", FORMAT.into()), ("version", Node::Int(VERSION)), ("root", self.root)];
        fields.extend((!shared.is_empty()).then_some(("shared", Node::Table(shared))));
        let tree = Node::Table(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect());
        limits::check(nesting(&tree), limits::NESTING, "levels of nesting")?;
        let values = cost(&tree) / VALUE_COST;
        limits::check(values, limits::VALUES, "values")?;
        let bytes = match encoding {
            Encoding::Text => text::write(&tree),
            Encoding::Binary => binary::write(&tree, values)?,
        };
        limits::check(bytes.len(), limits::BYTES, "bytes in a file").map(|()| bytes)
    }

    /// Checks that every reference has a target, and that no chain of references is too deep to follow or to free.
    pub fn check(&self) -> Result<(), String> {
        let mut walk = DepthCheck { file: self, heights: BTreeMap::new(), records: self.shared.len() };
        walk.height(&self.root, 0).map(drop)
    }

    /// The name and the entry that `node` refers to, if it is a reference.
    pub fn follow(&self, node: &Node) -> Result<Option<(&str, &Node)>, String> {
        let Some(name) = node.field(REFERENCE, Node::as_text)? else { return Ok(None) };
        match self.shared.get_key_value(name) {
            Some((name, entry)) if entry.get(REFERENCE).is_none() => Ok(Some((name, entry))),
            _ => Err(format!("the reference {} leads to nothing", Message::quote(name))),
        }
    }
}

pub(crate) fn check_version(version: i64) -> Result<(), String> {
    match version {
        VERSION => Ok(()),
        ..VERSION => Err(format!("{version} is no version of the format")),
        _ => Err(format!("it is in version {version} of the format, and this Hammerite reads up to {VERSION}")),
    }
}

fn nesting(node: &Node) -> usize {
    match node {
        Node::Rows(rows) => nesting(&rows.unpack()),
        Node::Numbers(_) | Node::List(_) | Node::Table(_) => 1 + node.children().map(nesting).max().unwrap_or_default(),
        _ => 0,
    }
}

struct DepthCheck<'a> {
    file: &'a File,
    /// The height of each shared entry that has been visited. It is 0 while the entry is being visited.
    heights: BTreeMap<&'a str, usize>,
    records: usize,
}

impl<'a> DepthCheck<'a> {
    fn height(&mut self, node: &'a Node, depth: usize) -> Result<usize, String> {
        let too_deep = |depth| limits::check(depth, limits::DEPTH, "levels of values within values");
        too_deep(depth)?;
        steps::add(1);
        if let Some((name, entry)) = self.file.follow(node)? {
            if !self.heights.contains_key(name) {
                self.heights.insert(name, 0);
                let height = self.height(entry, depth)?;
                self.heights.insert(name, height);
            }
            return too_deep(depth + self.heights[name]).map(|()| self.heights[name]);
        }
        self.records += usize::from(node.get(CLASS).is_some());
        limits::check(self.records, limits::RECORDS, "records")?;
        let is_deep = |child: &Node| matches!(child, Node::List(_) | Node::Table(_));
        let mut children: Vec<_> = match node {
            Node::Table(fields) => fields.iter().filter(|it| is_deep(&it.1)).map(|it| (it.0.as_str(), &it.1)).collect(),
            _ => node.children().filter(|child| is_deep(child)).map(|child| ("", child)).collect(),
        };
        // The depth of a cycle depends on where it is entered, so the writer must visit keys in the same order as the
        // reader.
        children.sort_by_key(|(key, _)| *key);
        children.into_iter().try_fold(0, |height, (_, child)| Ok(height.max(1 + self.height(child, depth + 1)?)))
    }
}
