//! The Godot editor's menu item, and the watch that keeps the FGD current.

use godot::classes::{
    AcceptDialog, EditorInterface, EditorPlugin, EditorSettings, IEditorPlugin, ProjectSettings, Timer,
};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use hammerite_map::files;
use hammerite_map::trenchbroom::FGD_FILE;

use super::{HammeriteTrenchBroom, installed_games_dir};
use crate::disk::{PROJECT, exists, on_disk};
use crate::engine::connect::Connect;
use crate::engine::convert;
use crate::types::HammeriteEntityTypes;

const MENU_ITEM: &str = "Write TrenchBroom Game";
/// This is an editor setting, because the folder differs from machine to machine.
const GAMES_DIR: &str = "hammerite/trenchbroom/games_dir";
/// The entry of the project's metadata that holds the folder which the menu item last wrote.
const SECTION: &str = "hammerite";
const WRITTEN: &str = "trenchbroom_folder";
/// This delay lets Godot reload the scripts first, and turns many saves into one write.
const SETTLE_SECONDS: f64 = 0.5;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct HammeriteTrenchBroomPlugin {
    #[init(val = OnReady::new(Timer::new_alloc))]
    timer: OnReady<Gd<Timer>>,
    base: Base<EditorPlugin>,
}

fn editor_settings() -> Option<Gd<EditorSettings>> {
    EditorInterface::singleton().get_editor_settings()
}

fn declare_setting(mut settings: Gd<EditorSettings>) {
    let default = installed_games_dir().to_variant();
    if !settings.has_setting(GAMES_DIR) {
        settings.set_setting(GAMES_DIR, &default);
    }
    settings.set_initial_value(GAMES_DIR, &default, false);
    let info: VarDictionary =
        vdict! { "name" => GAMES_DIR, "type" => VariantType::STRING.ord(), "hint" => PropertyHint::GLOBAL_DIR.ord() };
    settings.add_property_info(&info);
}

fn write_game() {
    let Some(mut settings) = editor_settings() else { return };
    let mut writer = HammeriteTrenchBroom::new_gd();
    if let Some(games_dir) = convert::text_of(&settings.get_setting(GAMES_DIR)).filter(|path| !path.is_empty()) {
        writer.bind_mut().games_dir = GString::from(&games_dir);
    }
    HammeriteEntityTypes::refresh();
    let is_written = HammeriteTrenchBroom::write_game(writer.clone()) == Error::OK;
    let (folder, error) = (writer.bind().get_folder(), writer.bind().error.to_string());
    let mut lines = convert::strings(&writer.bind().warnings);
    if is_written {
        settings.set_project_metadata(SECTION, WRITTEN, &folder.to_variant());
        lines.insert(0, format!("Wrote {folder}\nIts entities will follow this project's scripts."));
        lines.insert(
            1,
            format!("Restart TrenchBroom, and in its preferences set the game's path to\n{}", on_disk(PROJECT)),
        );
    } else {
        lines.insert(0, error);
    }
    show_dialog(&lines.join("\n\n"));
}

fn show_dialog(text: &str) {
    let mut dialog = AcceptDialog::new_alloc();
    dialog.set_title(MENU_ITEM);
    dialog.set_text(text);
    let free = dialog.callable("queue_free");
    dialog.connect_to(&"confirmed".into(), &free);
    dialog.connect_to(&"canceled".into(), &free);
    EditorInterface::singleton().popup_dialog_centered(&dialog);
}

/// Writes the entities again, if the folder that the menu item last wrote still exists.
fn update_entities() {
    let written = editor_settings()
        .map(|settings| settings.get_project_metadata_ex(SECTION, WRITTEN).default(&"".to_variant()).done());
    let folder = written.as_ref().and_then(convert::text_of).unwrap_or_default();
    if folder.is_empty() || !exists(&files::join(&folder, FGD_FILE)) {
        return;
    }
    let mut writer = HammeriteTrenchBroom::new_gd();
    writer.bind_mut().games_dir = GString::from(&files::parent(&folder));
    writer.bind_mut().game_name = files::file_name(&folder).into();
    HammeriteEntityTypes::refresh();
    if HammeriteTrenchBroom::write_entities(writer.clone()) != Error::OK {
        godot_warn!("Hammerite: {}", writer.bind().error);
    }
}

// Signals go to methods, since gdext warns at the editor's exit of each closure that is still connected.
#[godot_api]
impl HammeriteTrenchBroomPlugin {
    #[func(gd_self)]
    fn on_menu_item(_this: Gd<Self>) {
        write_game();
    }

    #[func]
    fn on_change(&mut self) {
        if self.timer.is_inside_tree() {
            self.timer.start();
        }
    }

    #[func]
    fn on_change_of(&mut self, _what: Variant) {
        self.on_change();
    }

    #[func(gd_self)]
    fn on_settled(_this: Gd<Self>) {
        update_entities();
    }
}

#[godot_api]
impl IEditorPlugin for HammeriteTrenchBroomPlugin {
    fn ready(&mut self) {
        let (mut this, mut timer) = (self.base().clone(), self.timer.clone());
        timer.set_one_shot(true);
        timer.set_wait_time(SETTLE_SECONDS);
        timer.connect_to(&"timeout".into(), &this.callable("on_settled"));
        self.base_mut().add_child(&timer);
        let (on_change, on_change_of) = (this.callable("on_change"), this.callable("on_change_of"));
        this.connect_to(&"resource_saved".into(), &on_change_of);
        ProjectSettings::singleton().connect_to(&"settings_changed".into(), &on_change);
        if let Some(mut file_system) = EditorInterface::singleton().get_resource_filesystem() {
            // This is also emitted after the scan at startup, which catches what changed while the editor was closed.
            file_system.connect_to(&"filesystem_changed".into(), &on_change);
            file_system.connect_to(&"script_classes_updated".into(), &on_change);
            file_system.connect_to(&"resources_reload".into(), &on_change_of);
        }
    }

    fn enter_tree(&mut self) {
        if let Some(settings) = editor_settings() {
            declare_setting(settings);
        }
        let on_menu_item = self.base().callable("on_menu_item");
        self.base_mut().add_tool_menu_item(MENU_ITEM, &on_menu_item);
    }

    fn exit_tree(&mut self) {
        self.base_mut().remove_tool_menu_item(MENU_ITEM);
    }
}
