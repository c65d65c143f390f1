//! Decodes the bytes of a file as text. chardetng chooses the encoding, and encoding_rs decodes it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample(bytes), false);
    // A Western top-level domain biases the guess toward Latin-1, which is otherwise often missed in short text.
    let (text, encoding, _) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// Returns the first lines that are not ASCII. The detector learns nothing from the others, and is slow: given all
/// of lq_e1m1 with one accented letter, it adds 600 ms to a load of 290 ms.
fn sample(bytes: &[u8]) -> Vec<u8> {
    const SAMPLE_BYTES: usize = 32 << 10;
    const LEAD_IN_BYTES: usize = 64;
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(LEAD_IN_BYTES);
    let lines = bytes[start..].split_inclusive(|&b| b == b'\n').filter(|line| !line.is_ascii());
    // The newline keeps a final Latin-1 letter from looking like the start of a UTF-8 sequence.
    lines.flatten().copied().chain(*b"\n").take(SAMPLE_BYTES).collect()
}
