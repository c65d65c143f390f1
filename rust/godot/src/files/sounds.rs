//! Finds and loads the sounds that a level names, each once.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

use godot::classes::audio_stream_wav::{Format, LoopMode};
use godot::classes::{AudioStream, AudioStreamMp3, AudioStreamOggVorbis, AudioStreamWav, ResourceLoader};
use godot::prelude::*;
use hammerite_map::files::{self, Files, Finder};
use hammerite_map::sound::{self, Samples, Wav};
use hammerite_map::{Message, limits};

use crate::disk::{GameFiles, PROJECT};
use crate::settings::BuildSettings;
use crate::trust::Trust;

/// A save or a peer can name any number of sounds. Further names find nothing.
const MAX_NAMES: usize = 4096;
const MAX_NAME_BYTES: usize = 512;

/// Returns the finder of a map's sounds. A save or a peer may name one, so even a trusted map reaches only the folders
/// that hold sounds and sound scripts.
pub fn finder(trust: &Trust, settings: &BuildSettings) -> Finder<'static> {
    let mut folders = [&settings.sound_folders[..], &settings.shared_folders].concat();
    if trust.trusted && trust.path.contains('/') {
        folders.push(files::join(&files::parent(&trust.path), "../sound"));
        folders.push(files::join(&files::parent(&trust.path), "../scripts"));
    }
    let mut finder = trust.for_untrusted_file(trust.path.clone()).finder(&GameFiles, &folders);
    finder.budget = settings.budget(trust);
    finder
}

/// Whether the file is a WAV with a cue point, which Godot's import leaves out. An export packs such a file as it is.
pub fn has_cue(path: &str) -> bool {
    let bytes = (files::extension(path) == "wav").then(|| GameFiles.read(path, limits::FILE_BYTES).ok()).flatten();
    bytes.is_some_and(|bytes| Wav::read(&bytes).is_ok_and(|wav| wav.has_cue))
}

fn from_wav(wav: &Wav) -> Gd<AudioStream> {
    let (format, data) = match wav.samples() {
        Samples::Bits8(data) => (Format::FORMAT_8_BITS, data),
        Samples::Bits16(data) => (Format::FORMAT_16_BITS, data),
    };
    let (mut stream, looped) = (AudioStreamWav::new_gd(), wav.looped.clone().unwrap_or(0..wav.frame_count));
    stream.set_format(format);
    stream.set_stereo(wav.is_stereo);
    stream.set_mix_rate(wav.rate as i32);
    stream.set_data(&data.into());
    // Godot mixes the frame at `loop_end` too.
    let last = looped.end.min(wav.frame_count - 1);
    if looped.start < last {
        stream.set_loop_begin(looped.start as i32);
        stream.set_loop_end(last as i32);
    }
    stream.upcast()
}

fn decode(bytes: Vec<u8>, extension: &str) -> Result<Gd<AudioStream>, &'static str> {
    let stream = match extension {
        "wav" => Some(from_wav(&Wav::read(&bytes)?)),
        "ogg" if bytes.starts_with(b"OggS") => AudioStreamOggVorbis::load_from_buffer(&bytes.into()).map(Gd::upcast),
        "mp3" if !bytes.is_empty() => AudioStreamMp3::load_from_buffer(&bytes.into()).map(Gd::upcast),
        _ => None,
    };
    stream.filter(|stream| stream.get_length() > 0.0).ok_or("is not a sound that can be read")
}

/// Returns the stream, or a copy of it, that loops or not whatever its import settings say.
fn with_looping(stream: Gd<AudioStream>, loops: bool) -> Gd<AudioStream> {
    if let Ok(wav) = stream.clone().try_cast::<AudioStreamWav>() {
        if (wav.get_loop_mode() != LoopMode::DISABLED) == loops {
            return stream;
        }
        let mut copy = wav.duplicate_resource();
        if wav.get_loop_end() <= wav.get_loop_begin() {
            copy.set_loop_begin(0);
            copy.set_loop_end((wav.get_length() * f64::from(wav.get_mix_rate())).round() as i32 - 1);
        }
        let can_loop = loops && copy.get_loop_end() > copy.get_loop_begin();
        copy.set_loop_mode(if can_loop { LoopMode::FORWARD } else { LoopMode::DISABLED });
        return copy.upcast();
    }
    // Ogg Vorbis, MP3 and a playlist have this property. A player restarts any other stream when it ends.
    if stream.get("loop") != (!loops).to_variant() {
        return stream;
    }
    let mut copy = stream.duplicate_resource();
    copy.set("loop", &loops.to_variant());
    copy
}

/// A file's stream that plays once, and the one that loops.
type Streams = [Gd<AudioStream>; 2];

pub struct SoundLibrary {
    finder: Finder<'static>,
    folders: Vec<String>,
    untrusted: Trust,
    search: sound::Search,
    /// The files that each name may play.
    paths: HashMap<String, Vec<String>>,
    streams: HashMap<String, Option<Streams>>,
}

impl SoundLibrary {
    pub fn new(trust: &Trust, settings: &BuildSettings) -> Self {
        Self {
            finder: finder(trust, settings),
            folders: settings.sound_folders.clone(),
            untrusted: trust.for_untrusted_file(trust.path.clone()),
            search: sound::Search::default(),
            paths: HashMap::new(),
            streams: HashMap::new(),
        }
    }

    /// It is an error only the first time that a file cannot be used.
    pub fn stream(&mut self, name: &str, loops: bool) -> Result<Option<Gd<AudioStream>>, String> {
        if !self.paths.contains_key(name) && self.paths.len() < MAX_NAMES && name.len() <= MAX_NAME_BYTES {
            self.paths.insert(name.to_owned(), self.search.find_all(&mut self.finder, &self.folders, name));
        }
        let Some(paths) = self.paths.get(name).filter(|paths| !paths.is_empty()) else { return Ok(None) };
        // A loop is asked for again at each change of volume. The game's own random numbers are left alone.
        let chance = if loops { 0 } else { RandomState::new().hash_one(name) as usize };
        let path = paths[chance % paths.len()].clone();
        if !self.streams.contains_key(&path) {
            self.streams.insert(path.clone(), None);
            let stream = self.load(&path)?;
            self.streams.insert(path.clone(), Some([false, true].map(|loops| with_looping(stream.clone(), loops))));
        }
        Ok(self.streams.get(&path).and_then(Option::as_ref).map(|streams| streams[usize::from(loops)].clone()))
    }

    /// The names that have been asked for, and have no file.
    pub fn missing(&self) -> BTreeSet<&str> {
        self.paths.iter().filter(|(_, paths)| paths.is_empty()).flat_map(|(name, _)| sound::choices(name)).collect()
    }

    fn load(&mut self, path: &str) -> Result<Gd<AudioStream>, String> {
        let quoted = Message::quote(files::file_name(path));
        if path.starts_with(PROJECT) && ResourceLoader::singleton().exists(path) && !has_cue(path) {
            let resource = self.untrusted.resource(path, "AudioStream")?;
            return resource.try_cast().map_err(|_| format!("{quoted} is not a sound"));
        }
        let bytes = self.finder.read(path).map_err(|error| format!("{quoted}: {error}"))?;
        decode(bytes, &files::extension(path)).map_err(|reason| format!("{quoted} {reason}"))
    }
}
