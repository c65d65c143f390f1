#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(read) = hammerite_map::parse_vmf(bytes, "fuzz.vmf") {
        hammerite_fuzz::check_document(&read.document);
    }
});
