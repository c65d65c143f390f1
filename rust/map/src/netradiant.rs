//! The files of a NetRadiant game pack.

use crate::trenchbroom::safe_name;

/// A line of the game's file. It identifies a pack that Hammerite may overwrite.
pub const MARK: &str = "<!-- Written by Hammerite. Changes are lost when it is written again. -->";
pub const BUILD_MENU_FILE: &str = "default_build_menu.xml";
/// NetRadiant does not start without this file. A level needs no compiler, so the menu is empty.
pub const BUILD_MENU: &str = "<?xml version=\"1.0\"?>\n<project version=\"2.0\">\n</project>\n";

/// The folder in which NetRadiant looks for packs. It is empty where that depends on where it was unpacked.
pub fn installed_packs_folder() -> String {
    let home = std::env::var("HOME").ok().filter(|_| cfg!(target_os = "linux"));
    home.map(|home| crate::files::join(&home, ".config/netradiant/gamepacks")).unwrap_or_default()
}

/// The name of the pack's folder, and of its file in `games`.
pub fn pack_name(game: &str) -> String {
    format!("{}.game", safe_name(game))
}

pub struct Game {
    pub name: String,
    /// The folder that holds `textures`, as a path of the operating system.
    pub folder: String,
    /// The pack's own folder, relative to the user's home. NetRadiant searches it for the tool textures.
    pub pack_in_home: Option<String>,
    /// Extensions without the dot.
    pub image_extensions: Vec<String>,
}

fn attribute(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Game {
    pub fn description(&self) -> String {
        // NetRadiant does not start if it is asked for a kind of image that it cannot read.
        let is_known = |extension: &&str| ["png", "jpg", "tga", "bmp", "webp"].contains(extension);
        let images: Vec<&str> = self.image_extensions.iter().map(String::as_str).filter(is_known).collect();
        let (name, folder) = (safe_name(&self.name), format!("{}/", self.folder.trim_end_matches('/')));
        let keys = [
            ("type", "q3"),
            ("index", "1"),
            ("name", &name),
            ("enginepath_linux", &folder),
            ("enginepath_macos", &folder),
            ("enginepath_win32", &folder),
            ("engine_linux", "project.godot"),
            ("engine_macos", "project.godot"),
            ("engine_win32", "project.godot"),
            ("prefix", self.pack_in_home.as_deref().unwrap_or_default()),
            ("basegame", "."),
            ("basegamename", &name),
            ("unknowngamename", &name),
            ("shaderpath", "scripts"),
            ("archivetypes", "pk3 pak"),
            ("texturetypes", &if images.is_empty() { "png".to_owned() } else { images.join(" ") }),
            ("modeltypes", "obj"),
            ("soundtypes", "wav ogg"),
            ("maptypes", "mapq3"),
            ("shaders", "quake3"),
            ("entityclass", "halflife"),
            ("entityclasstype", "fgd"),
            ("entities", "quake3"),
            // Faces with Quake 3's flags would give a map that game's rules.
            ("brushtypes", "quake"),
            ("patchtypes", "quake3"),
            ("default_scale", "1"),
            ("no_bsp_monitor", "1"),
            ("shader_caulk", "textures/tools/skip"),
            ("shader_trigger", "textures/tools/trigger"),
        ];
        let lines = keys.map(|(key, value)| format!("  {key}=\"{}\"\n", attribute(value)));
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{MARK}\n<game\n{}/>\n", lines.concat())
    }
}
