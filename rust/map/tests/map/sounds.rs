use hammerite_map::files::Finder;
use hammerite_map::sound::{self, Samples, Wav};

use crate::disk::MemoryDisk;

fn find(paths: &[&str], name: &str) -> Option<String> {
    let (disk, folders) = (MemoryDisk::of_empty_files(paths), ["res://sounds".to_owned()]);
    sound::find(&mut Finder::new(&disk, "/mod/maps/a.map", &folders, false), &folders, name)
}

#[test]
fn a_name_is_found_as_each_game_writes_it() {
    let path = "res://sounds/Doors/DR1.ogg";
    let names = ["doors/dr1.wav", "doors/dr1", "sound/doors/dr1.WAV", r")doors\dr1.mp3", " res://sounds/doors/dr1"];
    for name in names {
        assert_eq!(find(&[path], name).as_deref(), Some(path), "{name}");
    }
    assert!(find(&["res://sounds/Doors.Move1.wav"], "Doors.Move1").is_some());
    for name in ["", ".wav", "none", "doors", "sound/"] {
        assert_eq!(find(&[path, "res://sounds/none.wav"], name), None, "{name}");
    }
}

#[test]
fn the_games_folders_come_before_the_maps_own() {
    let paths = ["res://sounds/a.ogg", "res://sounds/a.wav", "/mod/maps/sound/a.ogg", "/mod/maps/a.ogg"];
    for first in 0..paths.len() {
        assert_eq!(find(&paths[first..], "a.ogg").as_deref(), Some(paths[first]));
    }
}

#[test]
fn an_untrusted_map_finds_no_sound_outside_its_folder_and_no_resource_in_it() {
    for name in ["a", "../a", "../sound/a", "/mod/a", "b", "b.tres"] {
        assert_eq!(find(&["/mod/a.wav", "/mod/sound/a.wav", "/mod/maps/b.tres"], name), None, "{name}");
    }
}

fn chunk(id: &[u8], contents: &[u8]) -> Vec<u8> {
    [id, &(contents.len() as u32).to_le_bytes(), contents, &[0][..contents.len() % 2]].concat()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn wav(format: u32, bits: u32, data: &[u8], more: &[u8]) -> Vec<u8> {
    let header = chunk(b"fmt ", &longs(&[format | 1 << 16, 11025, 0, bits << 16]));
    chunk(b"RIFF", &[b"WAVE", &header[..], &chunk(b"data", data), more].concat())
}

fn cue(start: u32, length: Option<u32>) -> Vec<u8> {
    let mark = length.map(|length| chunk(b"ltxt", &[&longs(&[1, length])[..], b"mark"].concat()));
    let list = mark.map(|mark| [chunk(b"LIST", b"INFO"), chunk(b"LIST", &[b"adtl", &mark[..]].concat())].concat());
    [chunk(b"cue ", &longs(&[1, 1, 0, 0, 0, 0, start])), list.unwrap_or_default()].concat()
}

#[test]
fn a_cue_or_a_sampler_chunk_marks_the_loop() {
    let looped = |more: &[u8]| Wav::read(&wav(1, 8, &[128; 9], more)).unwrap().looped;
    assert_eq!(looped(&[]), None);
    assert_eq!(looped(&cue(2, None)), Some(2..9));
    assert_eq!(looped(&cue(2, Some(4))), Some(2..6));
    assert_eq!(looped(&cue(2, Some(u32::MAX))), Some(2..9));
    assert_eq!(looped(&cue(9, None)), None);
    assert_eq!(looped(&chunk(b"smpl", &longs(&[0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 3, 5]))), Some(3..6));
}

#[test]
fn samples_become_signed_and_of_16_bits_at_most() {
    let samples = |format, bits, data: &[u8]| Wav::read(&wav(format, bits, data, &[])).map(|wav| wav.samples());
    assert_eq!(samples(1, 8, &[0, 128, 255]), Ok(Samples::Bits8(vec![128, 0, 127])));
    assert_eq!(samples(1, 16, &[1, 2, 3]), Ok(Samples::Bits16(vec![1, 2])));
    assert_eq!(samples(1, 24, &[1, 2, 3]), Ok(Samples::Bits16(vec![2, 3])));
    assert_eq!(samples(3, 32, &9.0f32.to_le_bytes()), Ok(Samples::Bits16(vec![255, 127])));
    assert!(samples(2, 4, &[1, 2]).is_err() && samples(1, 16, &[1]).is_err());
}

#[test]
fn a_damaged_file_is_refused_or_stays_within_its_samples() {
    let whole = wav(1, 16, &[7; 20], &cue(2, Some(4)));
    for index in 0..whole.len() {
        for byte in [0, 3, 255] {
            let mut bytes = whole.clone();
            bytes[index] = byte;
            for wav in [&bytes[..], &bytes[..index]].into_iter().flat_map(Wav::read) {
                wav.samples();
                assert!(wav.looped.is_none_or(|frames| frames.end <= wav.frame_count));
            }
        }
    }
}
