//! Reads WAV files. Godot's own reader ignores the cue point by which the games loop a sound.

use std::ops::Range;

const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;
/// The real format is then further on in the chunk.
const EXTENSIBLE: u16 = 0xfffe;
const MAX_RATE: u32 = 384_000;

/// Signed samples, with the channels by turns.
#[derive(Debug, PartialEq)]
pub enum Samples {
    Bits8(Vec<u8>),
    /// The low byte of each comes first.
    Bits16(Vec<u8>),
}

pub struct Wav<'a> {
    /// In frames per second.
    pub rate: u32,
    pub is_stereo: bool,
    pub frame_count: usize,
    /// The frames that repeat, if the file marks any.
    pub looped: Option<Range<usize>>,
    /// Whether a cue point marks them, and not a sampler's chunk.
    pub has_cue: bool,
    format: u16,
    sample_bytes: usize,
    data: &'a [u8],
}

fn number<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn long(bytes: &[u8], at: usize) -> Option<usize> {
    number(bytes, at).map(|bytes| u32::from_le_bytes(bytes) as usize)
}

/// The contents of the first chunk with this id. One that runs past the end of the file is cut short.
fn chunk<'a>(mut rest: &'a [u8], id: &[u8; 4]) -> Option<&'a [u8]> {
    loop {
        let (length, contents) = (long(rest, 4)?, rest.get(8..)?);
        if rest.starts_with(id) {
            return Some(contents.get(..length).unwrap_or(contents));
        }
        rest = contents.get(length.checked_next_multiple_of(2)?..)?;
    }
}

/// The first cue point starts the loop, and a mark that goes with it may give its length.
fn cue_loop(chunks: &[u8]) -> Option<Range<usize>> {
    let start = long(chunk(chunks, b"cue ")?, 24)?;
    let each_chunk =
        std::iter::successors(Some(chunks), |rest| rest.get(8..)?.get(long(rest, 4)?.checked_next_multiple_of(2)?..));
    let lists = each_chunk.filter(|rest| rest.starts_with(b"LIST")).filter_map(|rest| chunk(rest, b"LIST"));
    let marks = lists.filter_map(|list| chunk(list.strip_prefix(b"adtl")?, b"ltxt"));
    let length = marks.filter(|mark| number(mark, 8) == Some(*b"mark")).find_map(|mark| long(mark, 4));
    Some(start..length.filter(|&length| length > 0).map_or(usize::MAX, |length| start.saturating_add(length)))
}

fn sampler_loop(chunks: &[u8]) -> Option<Range<usize>> {
    let sampler = chunk(chunks, b"smpl").filter(|sampler| long(sampler, 28) != Some(0))?;
    Some(long(sampler, 44)?..long(sampler, 48)?.saturating_add(1))
}

impl<'a> Wav<'a> {
    /// The error completes a sentence about the file.
    pub fn read(bytes: &'a [u8]) -> Result<Self, &'static str> {
        const DAMAGED: &str = "is not a WAV file that can be read";
        let chunks =
            bytes.strip_prefix(b"RIFF").and_then(|rest| rest.get(4..)?.strip_prefix(b"WAVE")).ok_or(DAMAGED)?;
        let (header, data) = chunk(chunks, b"fmt ").zip(chunk(chunks, b"data")).ok_or(DAMAGED)?;
        let short = |at| number(header, at).map(u16::from_le_bytes).ok_or(DAMAGED);
        let format = if short(0)? == EXTENSIBLE { short(24)? } else { short(0)? };
        let (channels, rate, bits) = (short(2)?, long(header, 4).ok_or(DAMAGED)? as u32, short(14)?);
        if !matches!((format, bits), (INTEGERS, 8 | 16 | 24 | 32) | (FLOATS, 32)) {
            return Err("is compressed; save it as plain PCM, or as Ogg Vorbis");
        }
        if !(1..=2).contains(&channels) || !(1..=MAX_RATE).contains(&rate) {
            return Err(DAMAGED);
        }
        let sample_bytes = usize::from(bits / 8);
        let frame_count = data.len() / sample_bytes / usize::from(channels);
        if frame_count == 0 {
            return Err("is empty");
        }
        let cue = cue_loop(chunks);
        let looped = sampler_loop(chunks).or(cue.clone()).map(|frames| frames.start..frames.end.min(frame_count));
        Ok(Self {
            rate,
            is_stereo: channels == 2,
            frame_count,
            looped: looped.filter(|frames| !frames.is_empty()),
            has_cue: cue.is_some(),
            format,
            sample_bytes,
            data: &data[..frame_count * sample_bytes * usize::from(channels)],
        })
    }

    pub fn samples(&self) -> Samples {
        if self.sample_bytes == 1 {
            return Samples::Bits8(self.data.iter().map(|sample| sample ^ 0x80).collect());
        }
        let to_16_bits = |sample: &[u8]| match (self.format, sample) {
            (FLOATS, &[a, b, c, d]) => ((f32::from_le_bytes([a, b, c, d]) * 32767.0) as i16).to_le_bytes(),
            _ => sample.last_chunk().copied().unwrap_or_default(),
        };
        Samples::Bits16(self.data.chunks_exact(self.sample_bytes).flat_map(to_16_bits).collect())
    }
}
