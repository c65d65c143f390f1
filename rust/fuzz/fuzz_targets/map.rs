#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(read) = hammerite_map::parse_map(bytes, "fuzz.map") {
        hammerite_fuzz::check_document(&read.document);
    }
});
