#![no_main]

use hammerite_map::texture::Wad;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(wad) = Wad::parse(bytes.to_vec()) {
        for image in wad.names().filter_map(|name| wad.texture(name)?.ok()) {
            hammerite_fuzz::check_image(&image);
        }
    }
});
