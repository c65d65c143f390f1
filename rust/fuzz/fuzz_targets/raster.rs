#![no_main]

use hammerite_map::texture::Raster;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in ["a.vtf", "a.pcx"] {
        if let Ok(Raster { size: [width, height], rgba }) = Raster::decode(path, bytes) {
            assert_eq!(rgba.len(), width as usize * height as usize * 4);
        }
    }
});
