#![no_main]

use hammerite_fuzz::data::{check_file, sealed};

// Text and whole binary files are read as they are. Anything else is taken for a binary file's payload.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_file(bytes);
    check_file(&sealed(bytes));
});
