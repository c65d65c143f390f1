//! The Godot editor's menu items, and the watch that keeps the FGDs current.

use godot::classes::{
    AcceptDialog, EditorInterface, EditorPlugin, EditorSettings, IEditorPlugin, ProjectSettings, Timer,
};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use hammerite_map::files;
use hammerite_map::trenchbroom::FGD_FILE;

use super::{Game, MapEditor, Part, project_name};
use crate::disk::{PROJECT, exists, on_disk};
use crate::engine::connect::Connect;
use crate::engine::convert;
use crate::types::HammeriteEntityTypes;

/// How the Godot editor offers one map editor.
struct Offer {
    editor: MapEditor,
    menu_item: &'static str,
    /// This is an editor setting, because the folder differs from machine to machine.
    games_dir_setting: &'static str,
    /// The entry of the project's metadata that holds the folder which the menu item last wrote.
    written_entry: &'static str,
    /// What the user has to do next. The project's path follows it.
    next_step: &'static str,
}

const OFFERS: [Offer; 2] = [
    Offer {
        editor: MapEditor::TrenchBroom,
        menu_item: "Write TrenchBroom Game",
        games_dir_setting: "hammerite/trenchbroom/games_dir",
        written_entry: "trenchbroom_folder",
        next_step: "Restart TrenchBroom, and in its preferences set the game's path to",
    },
    Offer {
        editor: MapEditor::NetRadiant,
        menu_item: "Write NetRadiant Game Pack",
        games_dir_setting: "hammerite/netradiant/games_dir",
        written_entry: "netradiant_folder",
        next_step: "Restart NetRadiant, choose the game, and save your maps under",
    },
];
const SECTION: &str = "hammerite";
/// This delay lets Godot reload the scripts first, and turns many saves into one write.
const SETTLE_SECONDS: f64 = 0.5;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct HammeriteMapEditorsPlugin {
    #[init(val = OnReady::new(Timer::new_alloc))]
    timer: OnReady<Gd<Timer>>,
    base: Base<EditorPlugin>,
}

fn editor_settings() -> Option<Gd<EditorSettings>> {
    EditorInterface::singleton().get_editor_settings()
}

fn declare_setting(mut settings: Gd<EditorSettings>, offer: &Offer) {
    let (name, default) = (offer.games_dir_setting, offer.editor.installed_games_dir().to_variant());
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default, false);
    let info: VarDictionary =
        vdict! { "name" => name, "type" => VariantType::STRING.ord(), "hint" => PropertyHint::GLOBAL_DIR.ord() };
    settings.add_property_info(&info);
}

fn write_game(offer: &Offer) {
    let Some(mut settings) = editor_settings() else { return };
    let chosen = convert::text_of(&settings.get_setting(offer.games_dir_setting)).filter(|path| !path.is_empty());
    let games_dir = chosen.unwrap_or_else(|| offer.editor.installed_games_dir().to_string());
    if games_dir.is_empty() {
        return show_dialog(offer.menu_item, &format!("First set {} in the Editor Settings.", offer.games_dir_setting));
    }
    let game = Game { editor: offer.editor, name: project_name().to_string(), games_dir, settings: None };
    HammeriteEntityTypes::refresh();
    let (report, folder) = (game.write(Part::Everything), game.folder());
    let mut lines = convert::strings(&report.warnings);
    if report.code == Error::OK {
        settings.set_project_metadata(SECTION, offer.written_entry, &folder.to_variant());
        lines.insert(0, format!("Wrote {folder}\nIts entities will follow this project's scripts."));
        lines.insert(1, format!("{}\n{}", offer.next_step, on_disk(PROJECT)));
    } else {
        lines.insert(0, report.error.to_string());
    }
    show_dialog(offer.menu_item, &lines.join("\n\n"));
}

fn show_dialog(title: &str, text: &str) {
    let mut dialog = AcceptDialog::new_alloc();
    dialog.set_title(title);
    dialog.set_text(text);
    let free = dialog.callable("queue_free");
    dialog.connect_to(&"confirmed".into(), &free);
    dialog.connect_to(&"canceled".into(), &free);
    EditorInterface::singleton().popup_dialog_centered(&dialog);
}

/// Writes the entities again, if the folder that the menu item last wrote still exists.
fn update_entities(offer: &Offer) {
    let written = editor_settings().map(|settings| {
        settings.get_project_metadata_ex(SECTION, offer.written_entry).default(&"".to_variant()).done()
    });
    let folder = written.as_ref().and_then(convert::text_of).unwrap_or_default();
    if folder.is_empty() || !exists(&files::join(&folder, FGD_FILE)) {
        return;
    }
    let name = files::file_name(&folder);
    let name = name.strip_suffix(".game").filter(|_| offer.editor == MapEditor::NetRadiant).unwrap_or(name).to_owned();
    HammeriteEntityTypes::refresh();
    let report =
        Game { editor: offer.editor, name, games_dir: files::parent(&folder), settings: None }.write(Part::Entities);
    if report.code != Error::OK {
        godot_warn!("Hammerite: {}", report.error);
    }
}

// Signals go to methods, since gdext warns at the editor's exit of each closure that is still connected.
#[godot_api]
impl HammeriteMapEditorsPlugin {
    #[func(gd_self)]
    fn on_menu_item(_this: Gd<Self>, index: i64) {
        if let Some(offer) = OFFERS.get(index as usize) {
            write_game(offer);
        }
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
        OFFERS.iter().for_each(update_entities);
    }
}

#[godot_api]
impl IEditorPlugin for HammeriteMapEditorsPlugin {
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
        for (index, offer) in (0_i64..).zip(&OFFERS) {
            if let Some(settings) = editor_settings() {
                declare_setting(settings, offer);
            }
            let on_menu_item = self.base().callable("on_menu_item").bind(&[index.to_variant()]);
            self.base_mut().add_tool_menu_item(offer.menu_item, &on_menu_item);
        }
    }

    fn exit_tree(&mut self) {
        for offer in &OFFERS {
            self.base_mut().remove_tool_menu_item(offer.menu_item);
        }
    }
}
