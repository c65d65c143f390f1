//! The frames of an animated texture.

use super::{Found, Picture, Search};
use crate::files;

/// Returns the texture that a pressed button shows in place of `name`: `+aname` for `+0name`, and the other way round.
pub fn alternate_name(name: &str) -> Option<String> {
    let (subfolder, stem) = name.split_at(name.len() - files::file_name(name).len());
    let mut letters = stem.strip_prefix('+')?.chars();
    let first = match letters.next()?.to_ascii_lowercase() {
        '0'..='9' => 'a',
        'a'..='j' => '0',
        _ => return None,
    };
    Some(format!("{subfolder}+{first}{}", letters.as_str()))
}

impl Search<'_, '_> {
    /// Returns the frames `+0name` to `+9name`, or `+aname` to `+jname`, of the animation that includes `name`.
    pub(super) fn numbered_frames(&mut self, name: &str) -> Option<Vec<Picture>> {
        let (subfolder, stem) = name.split_at(name.len() - files::file_name(name).len());
        let mut letters = stem.strip_prefix('+')?.chars();
        let own = letters.next()?.to_ascii_lowercase();
        let series = ['0'..='9', 'a'..='j'].into_iter().find(|series| series.contains(&own))?;
        let is_wal = |picture: &Picture| matches!(picture, Picture::File(path) if files::extension(path) == "wal");
        let frames = series.clone().map_while(|frame| {
            self.picture(&format!("{subfolder}+{frame}{}", letters.as_str())).filter(|p| !is_wal(p))
        });
        let frames: Vec<Picture> = frames.collect();
        series.take(frames.len()).any(|frame| frame == own).then_some(frames)
    }

    /// Each `.wal` names the frame after it.
    pub(super) fn wal_frames(&mut self, first: &str, found: &mut Found) {
        const MAX_FRAMES: usize = 64;
        let mut seen = vec![first.to_owned()];
        found.frame_seconds = 0.5;
        while let Some(wal) = seen.last().and_then(|path| self.loader.wal(path, &mut self.warnings)) {
            found.flags = found.flags.or(Some(wal.flags));
            found.frames.push(Picture::Indexed(wal.image));
            match self.loader.folders.file(&wal.next_frame, &["wal".to_owned()], |_| true) {
                Some(next) if !seen.contains(&next) && seen.len() < MAX_FRAMES => seen.push(next),
                _ => break,
            }
        }
    }
}
