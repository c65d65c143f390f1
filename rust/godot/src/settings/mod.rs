mod build_settings;
mod inherited;
mod navigation;
pub mod project;
mod texture_rule;

use godot::classes::{IResource, Material, NavigationMesh, ResourceLoader};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use hammerite_light::{Options, Quality};
use hammerite_map::Cost;

pub use self::build_settings::{BodyOptions, BuildSettings, collision};
pub use self::navigation::{NavigationSettings, RecastOptions};
use self::texture_rule::HammeriteTextureRule;
use crate::engine::convert::packed;
use crate::engine::lenient::{List, Table};
use crate::engine::optional::optional;

pub const SCALES: std::ops::RangeInclusive<f64> = 0.001..=100_000.0;

pub fn accepts_scale(units_per_meter: f64) -> bool {
    let accepted = SCALES.contains(&units_per_meter);
    if !accepted {
        godot_error!("Hammerite: units_per_meter must be from {} to {}", SCALES.start(), SCALES.end());
    }
    accepted
}

/// The settings that a `HammeriteMap3D` builds its map with: the scale, where textures are found, meshes, light and
/// collision.
///
/// The settings are read when a build begins, so build again after you change them. To choose the settings that every
/// node starts with, name a resource in the project setting `hammerite/maps/default_settings`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteMapSettings {
    /// How many map units of a `.map` or a `.vmf` make a metre. The default is the project setting
    /// `hammerite/maps/units_per_meter`.
    #[export(range = (1.0, 256.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = project::space().units_per_meter)]
    units_per_meter: f64,
    /// The folders whose scenes and instances any map may use, even an untrusted map.
    #[export(dir)]
    shared_dirs: PackedStringArray,
    /// The folders that hold the sounds which entities name. They are searched in order, and before the map's own folder.
    #[export(dir)]
    #[init(val = packed(["res://sounds"]))]
    sound_dirs: PackedStringArray,

    /// The game whose flags, defaults and units the entities follow: one of the `GAME_RULES_` constants.
    #[export_group(name = "Game")]
    #[export(enum = (FromFile = -1, Hammerite = 0, Quake = 1, Quake2 = 2, Quake3 = 3, HalfLife = 4, Source = 5))]
    #[init(val = -1)]
    game_rules: i64,
    /// The difficulty, from 0 for easy to 3 for nightmare. In a map for Quake or Quake 2, it decides which entities are
    /// built.
    #[export(enum = (Easy, Normal, Hard, Nightmare))]
    #[init(val = 1)]
    skill: i64,
    /// One of the `GAME_MODE_` constants. In a map for another game, it decides which entities are built.
    #[export(enum = (SinglePlayer, Coop, Deathmatch))]
    game_mode: i64,

    /// The folders that hold materials, images, WADs, and archives such as `.pk3` and `.vpk`. They are searched in
    /// order, and before the map's own folder.
    #[export_group(name = "Textures")]
    #[export(dir)]
    #[init(val = packed(["res://textures"]))]
    texture_dirs: PackedStringArray,
    /// The WADs to search before those that the map names.
    #[export(file = "*.wad")]
    wad_paths: PackedStringArray,
    /// The palette of WAD2 and `.wal` textures. If this is empty, a `palette.lmp` or `colormap.pcx` near the textures
    /// is used.
    #[export(file = "*.lmp,*.pcx")]
    palette_path: GString,
    /// The extensions of the image files to look for, in order of preference.
    #[export]
    #[init(val = packed(["png", "jpg", "jpeg", "webp", "tga", "bmp", "wal"]))]
    image_extensions: PackedStringArray,
    /// The rules that define tool textures, liquids and sky. The first rule that matches a texture's name is used. A
    /// face that matches no rule is drawn and solid.
    #[export]
    #[init(val = List(HammeriteTextureRule::defaults()))]
    texture_rules: List<Option<Gd<HammeriteTextureRule>>>,

    /// The extensions of the material files to look for. A material under `res://` that is named after a texture is
    /// used unchanged.
    #[export_group(name = "Materials")]
    #[export]
    #[init(val = packed(["tres", "material", "res"]))]
    material_extensions: PackedStringArray,
    /// The material that is copied for each texture that has images but no material of its own. If this is null, a
    /// matte StandardMaterial3D is used.
    #[export]
    material_template: Option<Gd<Material>>,
    /// The texture filter of materials that are made from images, as a `BaseMaterial3D.TextureFilter`. Choose a nearest
    /// filter to keep pixel art crisp.
    ///
    /// `TEXTURE_FILTER_AUTOMATIC` uses nearest for WAD and `.wal` textures, and linear for other images. It leaves the
    /// filter of a `material_template` unchanged.
    #[export(enum = (
        Automatic = -1, Nearest = 0, Linear = 1, NearestMipmap = 2, LinearMipmap = 3,
        NearestMipmapAnisotropic = 4, LinearMipmapAnisotropic = 5
    ))]
    #[init(val = -1)]
    texture_filter: i64,
    /// Whether liquids ripple. A liquid that has a material of its own, or a shader as its template, never does.
    #[export]
    #[init(val = true)]
    liquids_ripple: bool,
    /// The uniform that holds a ShaderMaterial's main image. If the shader has only one sampler, that sampler is used
    /// whatever its name.
    #[export]
    #[init(val = "albedo_texture".into())]
    albedo_uniform: StringName,
    /// Other file names for a texture's main image. `%s` stands for the texture's name.
    #[export]
    #[init(val = packed(["%s_albedo", "%s_basecolor", "%s_diffuse", "%s/%s_albedo"]))]
    albedo_patterns: PackedStringArray,
    /// The file names of a material's other images, such as its normal map. Each key is a property or a uniform of the
    /// template. Its value lists the names that the image may have, separated by commas.
    #[export]
    #[init(val = default_map_patterns())]
    map_patterns: Table,

    /// Which hidden faces are removed: one of the `HIDDEN_FACES_` constants.
    #[export_group(name = "Meshes")]
    #[export(enum = (Keep, Covered, Unreachable))]
    #[init(val = 1)]
    hidden_faces: i64,
    /// Whether the key `_phong` and Hammer's smoothing groups smooth the shading.
    #[export]
    #[init(val = true)]
    smoothing: bool,
    /// How far a patch's triangles may be from its true curve, in map units.
    #[export(range = (0.05, 16.0, 0.05))]
    #[init(val = 0.5)]
    curve_tolerance: f64,
    /// The render layers of the meshes.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: i64,
    /// Whether the meshes cast shadows. The world's shadows are double-sided, so that no light enters from outside.
    #[export]
    #[init(val = true)]
    cast_shadows: bool,
    /// The `GeometryInstance3D.gi_mode` of the world's meshes.
    #[export(enum = (Disabled, Static, Dynamic))]
    #[init(val = 1)]
    gi_mode: i64,
    /// Whether the world's large faces become an OccluderInstance3D. It takes effect if the project has occlusion
    /// culling on.
    #[export]
    #[init(val = true)]
    occluders: bool,
    /// Whether the world and its entities are drawn only where a camera can see them through the level's portals. A
    /// change takes effect in the next frame.
    #[export]
    #[init(val = true)]
    pub visibility_culling: bool,
    /// Whether the meshes that stand still get a UV2 at `luxel_size`, so that a LightmapGI can bake them.
    #[export]
    unwrap_uv2: bool,

    /// Whether the fog that a map asks for is shown, in place of that of your environment.
    #[export_group(name = "Environment")]
    #[export]
    #[init(val = true)]
    map_fog: bool,
    /// Whether the sky of six images that a map names is shown, in place of the background of your environment.
    #[export]
    #[init(val = true)]
    map_sky: bool,

    /// The width of one lightmap texel, in metres.
    #[export_group(name = "Light")]
    #[export(range = (0.03, 4.0, 0.01, or_greater))]
    #[init(val = 0.5)]
    luxel_size: f64,
    /// How many times baked light bounces. A map's own `_bounce` key overrides this setting. Set it to 0 to turn
    /// bounces off for every map.
    #[export(range = (0.0, 16.0))]
    #[init(val = 1)]
    light_bounces: i64,
    /// The quality of a bake, which sets how many rays it casts: one of the `LIGHT_QUALITY_` constants.
    #[export(enum = (Draft, Normal, Fine))]
    #[init(val = 1)]
    light_quality: i64,
    /// Whether a baked level works out its light again after each edit, in the background.
    #[export]
    #[init(val = true)]
    pub light_follows_edits: bool,

    /// The kind of collision shape that brushes get: one of the `COLLISION_` constants.
    #[export_group(name = "Collision")]
    #[export(enum = (None, Convex, Concave))]
    #[init(val = 1)]
    collision: i64,
    /// The physics layers of solid brushes.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: i64,
    /// The physics layers that solid brushes scan.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,
    /// The `CollisionObject3D.collision_priority` of the level's bodies.
    #[export]
    #[init(val = 1.0)]
    collision_priority: f64,
    /// The `Shape3D.margin` of the collision shapes. Keep it at 0 under Jolt, which rounds each brush by the margin and
    /// so leaves a groove at every seam.
    #[export(range = (0.0, 1.0, 0.001))]
    collision_margin: f64,
    /// The physics layers of `clip` brushes. To let shots pass through them, choose a layer that shots do not scan.
    /// With no layer, clip brushes are not built.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    player_clip_layer: i64,
    /// The physics layers of monster clip brushes. With no layer, those brushes are not built.
    #[export(flags_3d_physics)]
    monster_clip_layer: i64,
    /// The physics layers of triggers and liquids.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    area_layer: i64,
    /// The physics layers that triggers and liquids scan.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX.into())]
    area_mask: i64,

    /// Gives the level a navigation mesh, which is made in the background after each build and edit. This resource holds
    /// the agent's size and the other parameters of the bake, and is never changed. If it is null, no mesh is made.
    #[export_group(name = "Navigation")]
    #[export]
    navigation_mesh: Option<Gd<NavigationMesh>>,

    /// Whether each group and layer becomes a Node3D that holds its members, with a name like `layer_2_Cellar`.
    #[export_group(name = "Nodes")]
    #[export]
    group_nodes: bool,
    /// The Godot groups that every entity's node joins.
    #[export]
    node_groups: PackedStringArray,

    /// The key that names an entity's node. An entity that lacks the key is named after its classname.
    #[export_group(name = "Keys")]
    #[export]
    #[init(val = "targetname".into())]
    node_name_key: GString,
    /// The key that switches smoothing on for an entity or a group.
    #[export]
    #[init(val = "_phong".into())]
    smoothing_key: GString,
    /// The key that holds the widest angle that is smoothed, in degrees.
    #[export]
    #[init(val = "_phong_angle".into())]
    smoothing_angle_key: GString,
    /// The key that holds the distance within which corners are merged, in map units.
    #[export]
    #[init(val = "_vertex_merge_distance".into())]
    weld_key: GString,
    /// The key that removes the faces which an entity's own brushes cover completely.
    #[export]
    #[init(val = "_cull_interior_faces".into())]
    cull_key: GString,

    /// The largest file that an untrusted map may have, in bytes once unpacked. Its instances and the WADs beside it
    /// may add as many bytes again.
    #[export_group(name = "Budget of an untrusted map")]
    #[export]
    #[init(val = Cost::FileBytes.default_limit() as i64)]
    max_file_bytes: i64,
    /// The most entities in an untrusted map, including those that its instances place.
    #[export]
    #[init(val = Cost::Entities.default_limit() as i64)]
    max_entities: i64,
    /// The most brushes and patches in an untrusted map.
    #[export]
    #[init(val = Cost::Brushes.default_limit() as i64)]
    max_brushes: i64,
    /// The most brush faces and patch control points in an untrusted map.
    #[export]
    #[init(val = Cost::Faces.default_limit() as i64)]
    max_faces: i64,
    /// The most triangles that an untrusted map's patches and displacements may become.
    #[export]
    #[init(val = Cost::Triangles.default_limit() as i64)]
    max_triangles: i64,
    /// The most triangles in any one patch or brush entity of an untrusted map. Each of those is built within a single
    /// frame.
    #[export]
    #[init(val = Cost::PartTriangles.default_limit() as i64)]
    max_part_triangles: i64,
    /// The most brushes and patches in any one entity of an untrusted map, unless that entity is part of the world.
    #[export]
    #[init(val = Cost::EntityBrushes.default_limit() as i64)]
    max_entity_brushes: i64,
    /// The most physics bodies and areas in an untrusted map. A body that moves counts twice, because it may have a
    /// sensor.
    #[export]
    #[init(val = Cost::Bodies.default_limit() as i64)]
    max_bodies: i64,
    /// The most rigid bodies in an untrusted map.
    #[export]
    #[init(val = Cost::RigidBodies.default_limit() as i64)]
    max_rigid_bodies: i64,
    /// The most brushes and patches in all the moving entities of an untrusted map.
    #[export]
    #[init(val = Cost::MovingShapes.default_limit() as i64)]
    max_moving_shapes: i64,
    /// The most pairs of overlapping shapes in an untrusted map. A pair counts if one of its shapes moves or detects
    /// bodies. A pair with a rigid body counts 20 times.
    #[export]
    #[init(val = Cost::Overlaps.default_limit() as i64)]
    max_overlaps: i64,
    /// The most lights in an untrusted map.
    #[export]
    #[init(val = Cost::Lights.default_limit() as i64)]
    max_lights: i64,
    /// The most nodes in the scenes that an untrusted map's entities place or may spawn.
    #[export]
    #[init(val = Cost::SceneNodes.default_limit() as i64)]
    max_scene_nodes: i64,
    /// The most connections in an untrusted map.
    #[export]
    #[init(val = Cost::Connections.default_limit() as i64)]
    max_connections: i64,
    /// The most bytes in all the keys, values and connections of an untrusted map.
    #[export]
    #[init(val = Cost::TextBytes.default_limit() as i64)]
    max_text_bytes: i64,
    /// The most bytes in any one value or connection of an untrusted map.
    #[export]
    #[init(val = Cost::ValueBytes.default_limit() as i64)]
    max_value_bytes: i64,
    /// The most different textures in an untrusted map.
    #[export]
    #[init(val = Cost::Textures.default_limit() as i64)]
    max_textures: i64,
    /// The most pixels that may be decoded for an untrusted map's textures. Textures that are imported into the project
    /// do not count.
    #[export]
    #[init(val = Cost::Pixels.default_limit() as i64)]
    max_pixels: i64,
    /// The most pixels along a side of any one texture that is decoded for an untrusted map.
    #[export]
    #[init(val = Cost::ImageSide.default_limit() as i64)]
    max_image_side: i64,
    /// The most cells in the grid of light probes when an untrusted map is baked.
    #[export]
    #[init(val = Cost::LightCells.default_limit() as i64)]
    max_light_cells: i64,
    /// The most cells that the faces of an untrusted map may cover when its navigation mesh is made. A map that is over
    /// this limit is built with a warning, and has no navigation mesh. A trusted map gets ten times the allowance.
    #[export]
    #[init(val = Cost::NavigationCells.default_limit() as i64)]
    max_navigation_cells: i64,
    /// The most calls that an untrusted map's connections may make in one frame. A tenth of this allowance is refilled
    /// in each physics frame. A trusted map is limited too, but gets ten times the allowance.
    #[export]
    #[init(val = Cost::IoCalls.default_limit() as i64)]
    max_io_calls: i64,

    /// If this is a node's copy of the project's default settings, this holds the defaults that it was copied from.
    inherited: Option<Gd<HammeriteMapSettings>>,
}

#[godot_api]
impl IResource for HammeriteMapSettings {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        // Godot compares objects by identity, so it would save the default rules as if they had been changed.
        let is_default = || {
            let defaults = HammeriteTextureRule::defaults().to_variant();
            inherited::are_equal(&self.texture_rules.0.to_variant(), &defaults, 0)
        };
        if property.property_name == "texture_rules" && is_default() {
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }
}

fn default_map_patterns() -> Table {
    Table::from(vdict! {
        "normal_texture" => "%s_normal, %s_norm, %s/%s_normal",
        "roughness_texture" => "%s_roughness, %s_rough, %s/%s_roughness",
        "metallic_texture" => "%s_metallic, %s/%s_metallic",
        "emission_texture" => "%s_emission, %s_glow, %s_luma, %s_fbr, %s/%s_emission",
        "ao_texture" => "%s_ao, %s/%s_ao",
        "heightmap_texture" => "%s_height, %s/%s_height",
        "orm_texture" => "%s_orm, %s/%s_orm",
    })
}

#[godot_api]
impl HammeriteMapSettings {
    /// A value of `game_rules` that leaves the choice to the map's file.
    #[constant]
    const GAME_RULES_FROM_FILE: i32 = -1;
    /// The rules of the manual, for maps that are made for your game.
    #[constant]
    const GAME_RULES_HAMMERITE: i32 = 0;
    /// Quake's rules.
    #[constant]
    const GAME_RULES_QUAKE: i32 = 1;
    /// Quake 2's rules.
    #[constant]
    const GAME_RULES_QUAKE_2: i32 = 2;
    /// Quake 3's rules.
    #[constant]
    const GAME_RULES_QUAKE_3: i32 = 3;
    /// Half-Life's rules.
    #[constant]
    const GAME_RULES_HALF_LIFE: i32 = 4;
    /// The Source engine's rules.
    #[constant]
    const GAME_RULES_SOURCE: i32 = 5;

    /// One player, at the chosen `skill`.
    #[constant]
    const GAME_MODE_SINGLE_PLAYER: i32 = 0;
    /// Several players together, at the chosen `skill`.
    #[constant]
    const GAME_MODE_COOP: i32 = 1;
    /// Players against each other. The `skill` does not count.
    #[constant]
    const GAME_MODE_DEATHMATCH: i32 = 2;

    /// Every face is drawn whole.
    #[constant]
    const HIDDEN_FACES_KEEP: i32 = 0;
    /// The parts of faces that an opaque brush of the same entity covers are removed.
    #[constant]
    const HIDDEN_FACES_COVERED: i32 = 1;
    /// Covered faces are removed, and so is the outside of a sealed map. That is every world face that borders no space
    /// which can be reached from a point entity.
    #[constant]
    const HIDDEN_FACES_UNREACHABLE: i32 = 2;

    /// A value of `texture_filter` that chooses the filter to suit each kind of image.
    #[constant]
    const TEXTURE_FILTER_AUTOMATIC: i32 = -1;

    /// A quick bake, with ragged shadows and blurred bounces.
    #[constant]
    const LIGHT_QUALITY_DRAFT: i32 = 0;
    /// A bake that is good enough to ship.
    #[constant]
    const LIGHT_QUALITY_NORMAL: i32 = 1;
    /// A bake that takes several times as long, with smoother shadows and more detail in the bounces.
    #[constant]
    const LIGHT_QUALITY_FINE: i32 = 2;

    /// Brushes get no collision.
    #[constant]
    const COLLISION_NONE: i32 = 0;
    /// Each brush gets a convex shape. The shape is solid inside, so fast bodies do not slip through.
    #[constant]
    const COLLISION_CONVEX: i32 = 1;
    /// Brushes get triangle meshes, which are hollow.
    #[constant]
    const COLLISION_CONCAVE: i32 = 2;

    /// See `units_per_meter`.
    #[func]
    fn set_units_per_meter(&mut self, units_per_meter: f64) {
        if accepts_scale(units_per_meter) {
            self.units_per_meter = units_per_meter;
        }
    }
}

impl HammeriteMapSettings {
    pub fn light_options(&self) -> Options {
        let quality = match self.light_quality {
            0 => Quality::DRAFT,
            2 => Quality::FINE,
            _ => Quality::NORMAL,
        };
        let bounces = self.light_bounces.clamp(0, 16) as u32;
        Options { luxel_size: self.luxel_size, bounces, quality }.clamped()
    }

    /// Returns a copy of the project's defaults, so that changing one node's settings does not change another's.
    pub fn project_default() -> Gd<Self> {
        let path = project::default_settings_path();
        if path.is_empty() {
            return Self::new_gd();
        }
        match ResourceLoader::singleton().load(&path).and_then(|resource| resource.try_cast::<Self>().ok()) {
            Some(settings) => settings.duplicate_resource_ex().deep_internal().done(),
            None => {
                godot_error!("Hammerite: the project's default settings, {path}, are not a HammeriteMapSettings");
                Self::new_gd()
            }
        }
    }
}

optional!(OptionalSettings, Option<Gd<HammeriteMapSettings>>);
