//! When the editor autosaves, and recovering an autosave.

use std::rc::Rc;

use godot::prelude::*;

use super::HammeriteEditor;
use super::autosave::{Autosave, Standing};
use super::open_file::{OpenFile, Saved};
use super::session::{Refused, Session};
use crate::convert::alive;
use crate::data::Access;
use crate::files::resolve;
use crate::map_3d::HammeriteMap3D;
use crate::pace::{Pace, at_once};
use crate::saving::versions;
use crate::script::name;

impl HammeriteEditor {
    fn autosave_folder(&self) -> String {
        hammerite_map::files::join(&resolve(&self.maps_dir.to_string()), "autosave")
    }

    /// For the level's present map. Unsaved work on the one before it is autosaved.
    pub(super) fn open_file(this: &Gd<Self>) -> Option<Rc<OpenFile>> {
        let mut this = alive(this).filter(|_| godot::init::is_main_thread())?;
        let map = this.bind().get_map_3d().and_then(|level| level.bind().map.clone());
        let known = this.bind().open_file.clone();
        if known.as_ref().zip(map.as_ref()).is_some_and(|(known, map)| known.is_of(map)) {
            return known;
        }
        let file = map.map(|map| Rc::new(OpenFile::new(map)));
        this.bind_mut().open_file.clone_from(&file);
        // One that was read again had no unsaved edits.
        if let Some(former) = known.filter(|former| file.as_ref().is_none_or(|file| file.map != former.map)) {
            Self::autosave(&this, &former);
        }
        file
    }

    pub(super) fn autosave(this: &Gd<Self>, file: &OpenFile) {
        let (folder, seconds) = (this.bind().autosave_folder(), this.bind().autosave_seconds);
        if seconds <= 0.0 || godot::init::is_editor_hint() {
            return;
        }
        if let Err(error) = file.write_autosave(&folder) {
            godot_warn!("Hammerite: the autosave has failed: {error}");
            Self::emit(this, name!(c"autosave_failed"), &[error.to_variant()]);
        }
    }

    /// Call it in each frame. It goes by the wall clock, whatever `Engine.time_scale` is.
    pub(super) fn autosave_if_due(this: &Gd<Self>) {
        let Some(file) = Self::open_file(this) else { return };
        let Some(this) = alive(this) else { return };
        let is_in_step = this.bind().session.as_ref().is_some_and(|session| session.open_step.borrow().is_some());
        // A drag is not interrupted, unless it seems never to end.
        let seconds = this.bind().autosave_seconds * if is_in_step { 2.0 } else { 1.0 };
        if file.checked.get().elapsed().as_secs_f64() >= seconds {
            Self::autosave(&this, &file);
        }
    }
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Autosaves the map now if it has unsaved edits, and answers with the path of the copy, or "".
    ///
    /// @experimental It serves the editor's own panels, and may change with them.
    #[func(gd_self)]
    pub(super) fn write_autosave(this: Gd<Self>) -> GString {
        let Some(file) = Self::open_file(&this).filter(|_| this.is_instance_valid()) else { return GString::new() };
        Self::autosave(&this, &file);
        file.autosave.borrow().as_ref().map(|autosave| GString::from(&autosave.path)).unwrap_or_default()
    }

    /// The `path` of the newest autosave that is not of the map in hand, and the `original` that it is of; or nothing.
    ///
    /// @experimental It serves the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn find_autosave(this: Gd<Self>) -> VarDictionary {
        let (folder, file) = (this.bind().autosave_folder(), Self::open_file(&this));
        let mut own: Vec<Autosave> = file.iter().filter_map(|file| file.autosave.borrow().clone()).collect();
        // The game has made its edits to this map again.
        own.extend(
            file.filter(|file| file.is_modified()).map(|file| Autosave::of_the_game(&folder, &file.path.borrow())),
        );
        let newest = Autosave::all_in(&folder).into_iter().find(|autosave| !own.contains(autosave));
        newest
            .map(|it| vdict! { "path" => it.path.as_str(), "original" => it.original().0.as_str() })
            .unwrap_or_default()
    }

    /// Deletes one of the autosaves.
    ///
    /// @experimental It serves the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn remove_autosave(this: Gd<Self>, path: GString) {
        let folder = this.bind().autosave_folder();
        if let Some(autosave) = Autosave::all_in(&folder).iter().find(|autosave| path == autosave.path.as_str()) {
            autosave.remove();
        }
    }

    /// Opens the autosave at `path` as unsaved work on the map that it is of, beside which its textures are looked for.
    ///
    /// @experimental It serves the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn recover_autosave(this: Gd<Self>, path: GString) -> bool {
        let recover = |session: &Session| {
            let autosave = Autosave { path: resolve(&path.to_string()) };
            let standing = autosave.standing();
            let read = at_once(crate::map_file::load(
                &autosave.path,
                Access::new(standing.is_some()),
                &mut Default::default(),
                &Pace::default(),
            ));
            let ((mut map, _), (original, version)) =
                (read.map_err(|failure| Refused(failure.text))?, autosave.original());
            map.bind_mut().source = None;
            let home = map.bind().home.clone();
            home.lock().trust.trusted = standing == Some(Standing::Trusted);
            // A path that is not empty keeps a map that is not trusted a stranger's.
            if standing == Some(Standing::New) {
                home.lock().trust.path.clear();
            } else if !original.is_empty() {
                home.lock().trust.path = resolve(&original);
            }
            if let Some(version) = version {
                versions::note(map.instance_id(), &original, version);
            }
            HammeriteMap3D::set_map(session.node()?, Some(map));
            let code = HammeriteMap3D::build(session.node()?);
            if let Some(file) = Self::open_file(&this) {
                file.saved.replace(Saved::Nothing);
                file.path.replace(original);
                file.autosave.replace(Some(autosave));
            }
            session.check(code)
        };
        Self::act(&this, recover).is_some()
    }
}
