//! A TrenchBroom game's `GameConfig.cfg`, in version 9.

use serde_json::{Value, json};

pub const CONFIG_FILE: &str = "GameConfig.cfg";
pub const FGD_FILE: &str = "entities.fgd";
pub const ICON_FILE: &str = "icon.png";
/// TrenchBroom looks here for whatever the game's own folder lacks.
pub const ASSETS_FOLDER: &str = "assets";
/// The first line of the file. It identifies a file that Hammerite may overwrite.
pub const MARK: &str = "// Written by Hammerite. Changes are lost when it is written again.";

const NAME_BYTES: usize = 100;

/// All paths are relative to the project's folder.
#[derive(Clone, Debug, Default)]
pub struct Game {
    pub name: String,
    pub texture_folder: String,
    /// Extensions without the dot.
    pub image_extensions: Vec<String>,
    /// Patterns for a material's secondary images, in which `%s` is the material's name.
    pub hidden_images: Vec<String>,
    /// The file has to exist, or TrenchBroom shows no textures at all.
    pub palette: Option<String>,
    pub face_tags: Vec<FaceTag>,
}

/// Faces that TrenchBroom draws see-through, and can hide.
#[derive(Clone, Copy, Debug)]
pub struct FaceTag {
    pub name: &'static str,
    /// The pattern uses TrenchBroom's wildcard syntax.
    pub pattern: &'static str,
    /// A texture that it matches.
    pub example: &'static str,
}

/// A tag has one pattern, and a game at most 64 tags, so these are only the usual ones.
pub const FACE_TAGS: [FaceTag; 9] = [
    FaceTag { name: "Clip", pattern: "*clip", example: "clip" },
    FaceTag { name: "Skip", pattern: "skip", example: "skip" },
    FaceTag { name: "Origin", pattern: "origin", example: "origin" },
    FaceTag { name: "Hint", pattern: "hint*", example: "hint" },
    FaceTag { name: "Caulk", pattern: "caulk", example: "caulk" },
    FaceTag { name: "No draw", pattern: "nodraw*", example: "nodraw" },
    FaceTag { name: "Liquid", pattern: "#*", example: "#water" },
    FaceTag { name: "Liquid (Quake)", pattern: "\\**", example: "*water" },
    FaceTag { name: "Liquid (Half-Life)", pattern: "!*", example: "!water" },
];

/// The folder in which an installed TrenchBroom looks for the user's games. It is empty if the user has no home.
pub fn installed_games_folder() -> String {
    let (variable, folder) = match std::env::consts::OS {
        "windows" => ("APPDATA", "TrenchBroom/games"),
        "macos" => ("HOME", "Library/Application Support/TrenchBroom/games"),
        _ => ("HOME", ".TrenchBroom/games"),
    };
    std::env::var(variable).map(|home| crate::files::join(&home, folder)).unwrap_or_default()
}

/// Returns `name` as a folder name that is valid on every system. TrenchBroom uses a game's name in paths.
pub fn safe_name(name: &str) -> String {
    let plain = name.replace(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c), " ");
    let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain = plain[..plain.floor_char_boundary(NAME_BYTES)].trim_matches([' ', '.']);
    match plain {
        "" => "Hammerite".to_owned(),
        _ if crate::files::is_device(plain) => format!("_{plain}"),
        _ => plain.to_owned(),
    }
}

/// TrenchBroom's strings have JSON's escapes for a quote and a backslash, and no others.
fn text(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Converts a pattern to an exclusion for the file name alone, which is all that TrenchBroom compares. Returns `None`
/// if that would hide every image.
fn exclusion(pattern: &str) -> Option<String> {
    let name = crate::files::file_name(pattern);
    let literal = |part: &str| text(part).replace('*', "\\*").replace('?', "\\?").replace('%', "\\%");
    (!name.replace("%s", "").is_empty()).then(|| name.split("%s").map(literal).collect::<Vec<_>>().join("*"))
}

impl Game {
    fn materials(&self) -> Value {
        // TrenchBroom shows a WAD2's textures as `.D` files, and a WAD3's as `.C`.
        let extensions = self.image_extensions.iter().map(String::as_str).chain(["D", "C"]);
        let extensions: Vec<_> = extensions.map(|extension| format!(".{}", text(extension))).collect();
        let mut excludes: Vec<_> = self.hidden_images.iter().filter_map(|pattern| exclusion(pattern)).collect();
        excludes.sort();
        excludes.dedup();
        let mut materials = json!({
            "root": text(&self.texture_folder),
            "extensions": extensions,
            "excludes": excludes,
            "attribute": "wad",
        });
        if let Some(palette) = &self.palette {
            materials["palette"] = text(palette).into();
        }
        materials
    }

    fn tags(&self) -> Value {
        let face = |tag: &FaceTag| json!({ "name": tag.name, "match": "material", "pattern": tag.pattern, "attribs": ["transparent"] });
        let brush = |name, pattern| json!({ "name": name, "match": "classname", "pattern": pattern, "attribs": [] });
        let mut trigger = brush("Trigger", "trigger*");
        (trigger["attribs"], trigger["material"]) = (json!(["transparent"]), json!("trigger"));
        json!({
            "brush": [trigger, brush("Detail", "func_detail*")],
            "brushface": self.face_tags.iter().map(face).collect::<Vec<_>>(),
        })
    }

    pub fn config(&self) -> String {
        let formats = ["Valve", "Standard", "Quake3 (Valve)", "Quake3 (legacy)", "Quake2 (Valve)", "Quake2"];
        let config = json!({
            "version": 9,
            "name": safe_name(&self.name),
            "icon": ICON_FILE,
            "fileformats": formats.map(|format| json!({ "format": format })),
            "filesystem": { "searchpath": ".", "packageformat": { "extension": ".pak", "format": "idpak" } },
            "materials": self.materials(),
            // A new light needs its keys: without them it would be baked as Quake's, and could not be turned.
            "entities": { "definitions": [FGD_FILE], "defaultcolor": "0.8 0.8 0.8 1.0", "setDefaultProperties": true },
            "tags": self.tags(),
        });
        format!("{MARK}\n{config:#}\n")
    }
}
