//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample(bytes), false);
    // A Western domain tilts the guess to Latin-1, which a word or two would often lose otherwise.
    let (text, encoding, _) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// The first lines that are not ASCII. The detector is slow, and learns nothing from lines of numbers.
fn sample(bytes: &[u8]) -> Vec<u8> {
    const SAMPLE_BYTES: usize = 32 << 10;
    const LEAD_IN_BYTES: usize = 64;
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(LEAD_IN_BYTES);
    let lines = bytes[start..].split_inclusive(|&b| b == b'\n').filter(|line| !line.is_ascii());
    // The line end keeps a last Latin-1 letter from passing for the start of a UTF-8 sequence.
    lines.flatten().copied().chain(*b"\n").take(SAMPLE_BYTES).collect()
}
