//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The detector is slow, and learns nothing from lines of numbers.
    const SAMPLE_LINES: usize = 256;
    const SAMPLE_LINE_BYTES: usize = 4096;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let start = encoding_rs::Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
    for line in bytes[start..].split_inclusive(|&b| b == b'\n').filter(|line| !line.is_ascii()).take(SAMPLE_LINES) {
        detector.feed(&line[..line.len().min(SAMPLE_LINE_BYTES)], false);
        if line.len() > SAMPLE_LINE_BYTES {
            break;
        }
    }
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}
