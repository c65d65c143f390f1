//! What must hold for any data file that is accepted.

use hammerite_data::document::{self, Reader};
use hammerite_data::{Encoding, File, Node};

const MAGIC: &[u8] = b"\x89HMR\r\n\x1a\n";

/// Adds what a fuzzer could never guess to `bytes`: a checksum, and a header and a frame if they have none.
pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut file = if bytes.starts_with(MAGIC) {
        bytes[..bytes.len() - 4].to_vec()
    } else {
        let frame = zstd::bulk::compress(bytes, -5).unwrap();
        [MAGIC, [1, bytes.len() as u32, frame.len() as u32].map(u32::to_le_bytes).as_flattened(), &frame].concat()
    };
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn written(file: &File, encoding: Encoding) -> Vec<u8> {
    file.clone().write(encoding).unwrap()
}

/// It can be saved in both encodings with nothing lost, its values can be read, and any map in it can be built.
pub fn check_file(bytes: &[u8]) {
    let Ok(file) = File::read(bytes, "fuzz.hmap") else { return };
    let text = written(&file, Encoding::Text);
    let packed = File::read(&written(&file, Encoding::Binary), "").unwrap();
    assert_eq!(written(&packed, Encoding::Text), text);
    assert_eq!(written(&File::read(&text, "").unwrap(), Encoding::Text), text);

    let from_text = File::read(&text, "").unwrap();
    if let Some(values) = crate::values::describe(&file) {
        assert_eq!(crate::values::describe(&packed).as_ref(), Some(&values));
        assert_eq!(crate::values::describe(&from_text).as_ref(), Some(&values));
    }
    assert_eq!(file.has_untrusted_map(), packed.has_untrusted_map());
    assert_eq!(file.has_untrusted_map(), from_text.has_untrusted_map());
    assert_eq!(file.documents("").len(), packed.documents("").len());

    let map_in = |file: &File| Reader::new("fuzz.hmap").whole(&file.root);
    assert_eq!(map_in(&file).err(), map_in(&packed).err());
    let Ok(map) = map_in(&file) else { return };
    crate::world::check_build(&map);
    let saved = |map: &_| written(&File { root: Node::Table(document::whole(map)), ..File::default() }, Encoding::Text);
    assert_eq!(saved(&map_in(&packed).unwrap()), saved(&map));
    assert_eq!(saved(&map_in(&File::read(&saved(&map), "").unwrap()).unwrap()), saved(&map));
    std::hint::black_box(hammerite_map::write_map(&map, "written.map", &|_| Some(crate::TEXTURE_SIZE)));
}
