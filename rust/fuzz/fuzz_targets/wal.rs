#![no_main]

use std::sync::Arc;

use hammerite_map::texture::{Indexed, Palette, Wal};

// The same bytes are also read as the palette, which may be a `palette.lmp` or a PCX image.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let palette = Palette::parse(bytes).map(Arc::new);
    if let Ok(wal) = Wal::parse(bytes) {
        hammerite_fuzz::check_image(&Indexed { palette, ..wal.image });
    }
});
