//! The settings as a build uses them: plain values, which no script can change midway.

use godot::classes::ProjectSettings;
use godot::classes::base_material_3d::TextureFilter;
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::prelude::*;
use hammerite_edit::LiveDocument;
use hammerite_map::files::Finder;
use hammerite_map::texture::SearchOptions;
use hammerite_map::{Budget, Cost, GameRules, Message};
use hammerite_rules::Play;
use hammerite_world::rules::Rules;
use hammerite_world::{BuildOptions, Collision, HiddenFaces, Space};

use super::{HammeriteMapSettings, NavigationSettings};
use crate::disk::{GameFiles, resolve};
use crate::engine::convert::{strings, text_of};
use crate::materials::MaterialOptions;
use crate::trust::Trust;

pub struct BuildSettings {
    pub space: Space,
    pub shared_folders: Vec<String>,
    pub sound_folders: Vec<String>,
    pub rules: Rules,
    /// `None` leaves the choice to the map.
    pub game_rules: Option<GameRules>,
    pub play: Play,
    pub materials: MaterialOptions,
    pub shows_fog: bool,
    pub shows_sky: bool,
    pub build: BuildOptions,
    /// The options of the world. Other entities use them too, unless their type overrides them.
    pub body: BodyOptions,
    pub area_layer: u32,
    pub area_mask: u32,
    pub player_clip_layer: u32,
    pub monster_clip_layer: u32,
    /// The size of a luxel in metres, if meshes are unwrapped for LightmapGI.
    pub uv2_luxel_size: Option<f64>,
    pub navigation: Option<NavigationSettings>,
    pub node_groups: Vec<StringName>,
    pub node_name_key: String,
    /// The budget of an untrusted map.
    budget: Budget,
    /// What is wrong with the settings themselves.
    pub warnings: Vec<String>,
}

/// How a model's meshes and shapes are made.
#[derive(Clone, Copy)]
pub struct BodyOptions {
    pub collision: Collision,
    pub layer: u32,
    pub mask: u32,
    pub priority: f32,
    pub margin: f32,
    pub render_layers: u32,
    pub shadows: ShadowCastingSetting,
    pub gi_mode: GiMode,
    pub occludes: bool,
}

/// Converts one of the `COLLISION_` constants.
pub fn collision(constant: i64) -> Option<Collision> {
    match constant {
        0 => Some(Collision::None),
        1 => Some(convex_collision()),
        2 => Some(Collision::Concave),
        _ => None,
    }
}

/// Characters catch on bare hulls under Godot Physics, which is also the engine that `DEFAULT` stands for.
fn convex_collision() -> Collision {
    let engine = ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine");
    match engine.to_string().as_str() {
        "DEFAULT" | "GodotPhysics3D" => Collision::ConvexInShell,
        _ => Collision::Convex,
    }
}

fn paths(all: &PackedStringArray) -> Vec<String> {
    strings(all).iter().map(|path| resolve(path.trim())).filter(|path| !path.is_empty()).collect()
}

fn extensions(all: &PackedStringArray) -> Vec<String> {
    strings(all).iter().map(|extension| extension.trim().trim_start_matches('.').to_ascii_lowercase()).collect()
}

/// Returns the rules, and a warning for each pattern that is invalid.
fn texture_rules(settings: &HammeriteMapSettings) -> (Rules, Vec<String>) {
    let (mut rules, mut warnings) = (Rules::default(), Vec::new());
    for rule in settings.texture_rules.0.iter_shared().flatten() {
        let rule = rule.bind();
        for pattern in strings(&rule.patterns) {
            if let Err(error) = rules.push(&pattern, rule.traits(), &rule.surface_type.to_string()) {
                warnings.push(format!("the texture rule {} is ignored: {error}", Message::quote(&pattern)));
            }
        }
    }
    (rules, warnings)
}

fn search_options(settings: &HammeriteMapSettings) -> SearchOptions {
    let map_patterns = settings.map_patterns.0.iter_shared().filter_map(|(slot, patterns)| {
        Some((text_of(&slot)?, text_of(&patterns)?.split(',').map(|pattern| pattern.trim().to_owned()).collect()))
    });
    SearchOptions {
        folders: paths(&settings.texture_dirs),
        wads: paths(&settings.wad_paths),
        palette: resolve(settings.palette_path.to_string().trim()),
        image_extensions: extensions(&settings.image_extensions),
        material_extensions: extensions(&settings.material_extensions),
        albedo_patterns: strings(&settings.albedo_patterns),
        map_patterns: map_patterns.collect(),
    }
}

fn build_options(settings: &HammeriteMapSettings) -> BuildOptions {
    BuildOptions {
        hidden_faces: match settings.hidden_faces {
            0 => HiddenFaces::Keep,
            2 => HiddenFaces::Unreachable,
            _ => HiddenFaces::Covered,
        },
        curve_tolerance: settings.curve_tolerance,
        smoothing: settings.smoothing,
        smoothing_key: settings.smoothing_key.to_string(),
        smoothing_angle_key: settings.smoothing_angle_key.to_string(),
        weld_key: settings.weld_key.to_string(),
        cull_key: settings.cull_key.to_string(),
        split_groups: settings.group_nodes,
        ..BuildOptions::default()
    }
}

fn body_options(settings: &HammeriteMapSettings) -> BodyOptions {
    let shadows = if settings.cast_shadows { ShadowCastingSetting::DOUBLE_SIDED } else { ShadowCastingSetting::OFF };
    BodyOptions {
        collision: collision(settings.collision).unwrap_or_default(),
        layer: settings.collision_layer as u32,
        mask: settings.collision_mask as u32,
        priority: settings.collision_priority as f32,
        margin: settings.collision_margin as f32,
        render_layers: settings.render_layers as u32,
        shadows,
        gi_mode: GiMode::try_from_ord(settings.gi_mode as i32).unwrap_or(GiMode::STATIC),
        occludes: settings.occluders,
    }
}

impl BuildSettings {
    pub fn new(settings: &Gd<HammeriteMapSettings>) -> Self {
        let budget = Budget::new(|cost| settings.get(cost.setting()).try_to::<i64>().unwrap_or_default().max(0) as u64);
        let settings = settings.bind();
        let (rules, warnings) = texture_rules(&settings);
        Self {
            space: Space { units_per_meter: settings.units_per_meter },
            shared_folders: paths(&settings.shared_dirs),
            sound_folders: paths(&settings.sound_dirs),
            rules,
            game_rules: GameRules::NAMES.iter().map(|&(_, it)| it).find(|&it| it as i64 == settings.game_rules),
            play: Play::from_numbers(settings.skill, settings.game_mode),
            materials: MaterialOptions {
                search: search_options(&settings),
                template: settings.material_template.clone(),
                albedo_uniform: settings.albedo_uniform.clone(),
                filter: (0..TextureFilter::MAX.ord())
                    .find(|&filter| i64::from(filter) == settings.texture_filter)
                    .and_then(TextureFilter::try_from_ord),
                liquids_ripple: settings.liquids_ripple,
            },
            shows_fog: settings.map_fog,
            shows_sky: settings.map_sky,
            build: build_options(&settings),
            body: body_options(&settings),
            area_layer: settings.area_layer as u32,
            area_mask: settings.area_mask as u32,
            player_clip_layer: settings.player_clip_layer as u32,
            monster_clip_layer: settings.monster_clip_layer as u32,
            uv2_luxel_size: settings.unwrap_uv2.then_some(settings.luxel_size.max(0.01)),
            navigation: settings
                .navigation_mesh
                .as_ref()
                .map(|mesh| NavigationSettings::new(mesh, settings.player_clip_layer as u32)),
            node_groups: strings(&settings.node_groups)
                .iter()
                .filter(|g| !g.is_empty())
                .map(StringName::from)
                .collect(),
            node_name_key: settings.node_name_key.to_string(),
            budget,
            warnings,
        }
    }

    pub fn game_rules(&self, document: &LiveDocument) -> GameRules {
        self.game_rules.unwrap_or_else(|| document.game_rules())
    }

    /// The same for a document that is not live, and that asks for `own` rules.
    pub fn game_rules_or(&self, own: GameRules) -> GameRules {
        self.game_rules.unwrap_or(own)
    }

    /// A map that the game vouches for, or has made in code, has no limits.
    pub fn budget(&self, trust: &Trust) -> Budget {
        if trust.is_from_untrusted_file() { self.budget.clone() } else { Budget::default() }
    }

    /// The most calls that a map's connections may make in a frame.
    pub fn io_calls(&self, trust: &Trust) -> u64 {
        self.allowance(Cost::IoCalls, trust)
    }

    /// The limit of a cost that even a trusted map may not exceed by much.
    pub fn allowance(&self, cost: Cost, trust: &Trust) -> u64 {
        const TRUSTED_FACTOR: u64 = 10;
        self.budget.limit(cost).saturating_mul(if trust.is_from_untrusted_file() { 1 } else { TRUSTED_FACTOR })
    }

    /// Returns a finder for the files that a map with this trust may name.
    pub fn finder(&self, trust: &Trust) -> Finder<'static> {
        let folders = [&self.materials.search.folders[..], &self.shared_folders].concat();
        trust.finder(&GameFiles, &folders)
    }
}
