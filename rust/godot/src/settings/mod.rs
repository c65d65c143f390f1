mod inherited;
pub mod project;
mod recipe;
mod texture_rule;

use godot::classes::{IResource, Material, ResourceLoader};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use hammerite_light::{Options, Quality};
use hammerite_map::Cost;

pub use self::recipe::{BodyOptions, Recipe, collision};
use self::texture_rule::HammeriteTextureRule;
use crate::convert::packed;
use crate::lenient::{List, Table};

pub const SCALES: std::ops::RangeInclusive<f64> = 0.001..=100_000.0;

pub fn accepts_scale(units_per_meter: f64) -> bool {
    let accepted = SCALES.contains(&units_per_meter);
    if !accepted {
        godot_error!("Hammerite: units_per_meter must be from {} to {}", SCALES.start(), SCALES.end());
    }
    accepted
}

/// How a `HammeriteMap3D` builds its map, and where it finds the textures.
///
/// They are read when a build begins. The project setting `hammerite/maps/default_settings` names the
/// ones that a node starts with.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteMapSettings {
    /// The scale of a `.map` or a `.vmf`. It starts as the project's `hammerite/maps/units_per_meter`.
    #[export(range = (1.0, 256.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = project::space().units_per_meter)]
    units_per_meter: f64,
    /// Folders whose scenes and instances any map may use, even one that is not trusted.
    #[export(dir)]
    shared_dirs: PackedStringArray,

    /// Folders of materials, images and WADs, searched in order and before the map's own folder.
    #[export_group(name = "Textures")]
    #[export(dir)]
    #[init(val = packed(["res://textures"]))]
    texture_dirs: PackedStringArray,
    /// WADs to search before those that the map names.
    #[export(file = "*.wad")]
    wad_paths: PackedStringArray,
    /// The palette of WAD2 and `.wal` textures. When empty, it is the `palette.lmp` or `colormap.pcx` near them.
    #[export(file = "*.lmp,*.pcx")]
    palette_path: GString,
    /// The kinds of image that are looked for, the most wanted first.
    #[export]
    #[init(val = packed(["png", "jpg", "jpeg", "webp", "tga", "bmp", "wal"]))]
    image_extensions: PackedStringArray,
    /// Tool textures, liquids and sky. The first rule that matches a name wins; with none, a face is drawn and solid.
    #[export]
    #[init(val = List(HammeriteTextureRule::defaults()))]
    texture_rules: List<Option<Gd<HammeriteTextureRule>>>,

    /// The kinds of material file that are looked for. One named like a texture, under `res://`, is used as it is.
    #[export_group(name = "Materials")]
    #[export]
    #[init(val = packed(["tres", "material", "res"]))]
    material_extensions: PackedStringArray,
    /// Copied for each texture that has only images. When null, that is a matte StandardMaterial3D.
    #[export]
    material_template: Option<Gd<Material>>,
    /// The filter of materials that are made from images, as one of `BaseMaterial3D.TextureFilter`. A nearest one
    /// keeps pixel art crisp. `TEXTURE_FILTER_AUTOMATIC` is nearest for WAD and `.wal` textures and linear for other
    /// images, and leaves a `material_template` its own.
    #[export(enum = (
        Automatic = -1, Nearest = 0, Linear = 1, NearestMipmap = 2, LinearMipmap = 3,
        NearestMipmapAnisotropic = 4, LinearMipmapAnisotropic = 5
    ))]
    #[init(val = -1)]
    texture_filter: i64,
    /// The uniform that holds a ShaderMaterial's main image. A shader that has only one sampler needs no name.
    #[export]
    #[init(val = "albedo_texture".into())]
    albedo_uniform: StringName,
    /// Other names for a texture's own image; `%s` stands for the texture's name.
    #[export]
    #[init(val = packed(["%s_albedo", "%s_basecolor", "%s_diffuse", "%s/%s_albedo"]))]
    albedo_patterns: PackedStringArray,
    /// The further images of a material. Each key is a property or a uniform of the template, and its
    /// value lists the names that the image may have, set apart by commas.
    #[export]
    #[init(val = default_map_patterns())]
    map_patterns: Table,

    /// Which faces are left undrawn: one of the `HIDDEN_FACES_` constants.
    #[export_group(name = "Meshes")]
    #[export(enum = (Keep, Covered, Unreachable))]
    #[init(val = 1)]
    hidden_faces: i64,
    /// Whether `_phong` and Hammer's smoothing groups round off the shading.
    #[export]
    #[init(val = true)]
    smoothing: bool,
    /// Map units that a patch's triangles may stray from its curve.
    #[export(range = (0.05, 16.0, 0.05))]
    #[init(val = 0.5)]
    curve_tolerance: f64,
    /// The render layers of the meshes.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: i64,
    /// Whether the meshes cast shadows. The world's are double-sided, so that no light enters from outside.
    #[export]
    #[init(val = true)]
    cast_shadows: bool,
    /// The world's `GeometryInstance3D.gi_mode`.
    #[export(enum = (Disabled, Static, Dynamic))]
    #[init(val = 1)]
    gi_mode: i64,
    /// Whether the world's large faces become an OccluderInstance3D, for a project that has occlusion culling on.
    #[export]
    #[init(val = true)]
    occluders: bool,
    /// Whether meshes get a UV2 for LightmapGI. This is slow, and works only where Godot has its unwrapper.
    #[export]
    unwrap_uv2: bool,

    /// Metres along the side of a lightmap's texel.
    #[export_group(name = "Light")]
    #[export(range = (0.03, 4.0, 0.01, or_greater))]
    #[init(val = 0.5)]
    luxel_size: f64,
    /// How often baked light bounces. Unless this is 0, a map's own `_bounce` key comes first.
    #[export(range = (0.0, 16.0))]
    #[init(val = 1)]
    light_bounces: i64,
    /// How many rays a bake spends: one of the `LIGHT_QUALITY_` constants.
    #[export(enum = (Draft, Normal, Fine))]
    #[init(val = 1)]
    light_quality: i64,

    /// The shapes that brushes become: one of the `COLLISION_` constants.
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
    /// The bodies' `CollisionObject3D.collision_priority`.
    #[export]
    #[init(val = 1.0)]
    collision_priority: f64,
    /// The shapes' `Shape3D.margin`. Jolt rounds each brush by it, which leaves a groove at every seam.
    #[export(range = (0.0, 1.0, 0.001))]
    collision_margin: f64,
    /// The physics layers of `clip` brushes. Give them one that shots do not scan. With none they are not built.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    player_clip_layer: i64,
    /// The physics layers of monster clip brushes. With none they are not built.
    #[export(flags_3d_physics)]
    monster_clip_layer: i64,
    /// The physics layers of triggers and liquids.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    area_layer: i64,
    /// The physics layers that triggers and liquids watch.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX.into())]
    area_mask: i64,

    /// Whether each group and layer gets a Node3D, named like `layer_2_Cellar`, that holds what is in it.
    #[export_group(name = "Nodes")]
    #[export]
    group_nodes: bool,
    /// Godot groups that every entity's node joins.
    #[export]
    node_groups: PackedStringArray,

    /// The key that names an entity's node. Without it, the node is named for the classname.
    #[export_group(name = "Keys")]
    #[export]
    #[init(val = "targetname".into())]
    node_name_key: GString,
    /// The key that switches smoothing on for an entity or a group.
    #[export]
    #[init(val = "_phong".into())]
    smoothing_key: GString,
    /// The key that holds the widest angle that is smoothed over, in degrees.
    #[export]
    #[init(val = "_phong_angle".into())]
    smoothing_angle_key: GString,
    /// The key that holds the distance within which corners are merged, in map units.
    #[export]
    #[init(val = "_vertex_merge_distance".into())]
    weld_key: GString,
    /// The key that drops an entity's faces where its own brushes cover them whole.
    #[export]
    #[init(val = "_cull_interior_faces".into())]
    cull_key: GString,

    /// Bytes of the map's file once unpacked. Its instances and the WADs beside it may have as many again.
    #[export_group(name = "Budget of an untrusted map")]
    #[export]
    #[init(val = Cost::FileBytes.default_limit() as i64)]
    max_file_bytes: i64,
    /// Entities, with those that instances place.
    #[export]
    #[init(val = Cost::Entities.default_limit() as i64)]
    max_entities: i64,
    /// Brushes and patches.
    #[export]
    #[init(val = Cost::Brushes.default_limit() as i64)]
    max_brushes: i64,
    /// Brushes' faces and patches' control points.
    #[export]
    #[init(val = Cost::Faces.default_limit() as i64)]
    max_faces: i64,
    /// Triangles that patches and displacements become.
    #[export]
    #[init(val = Cost::Triangles.default_limit() as i64)]
    max_triangles: i64,
    /// Triangles of any one patch or brush entity, which is built within a frame.
    #[export]
    #[init(val = Cost::PartTriangles.default_limit() as i64)]
    max_part_triangles: i64,
    /// Brushes and patches of any one entity that is no part of the world.
    #[export]
    #[init(val = Cost::EntityBrushes.default_limit() as i64)]
    max_entity_brushes: i64,
    /// Physics bodies and areas. One that moves counts twice, as it may have a sensor.
    #[export]
    #[init(val = Cost::Bodies.default_limit() as i64)]
    max_bodies: i64,
    /// Rigid bodies.
    #[export]
    #[init(val = Cost::RigidBodies.default_limit() as i64)]
    max_rigid_bodies: i64,
    /// Brushes and patches of entities that move.
    #[export]
    #[init(val = Cost::MovingShapes.default_limit() as i64)]
    max_moving_shapes: i64,
    /// Pairs of shapes that lie in each other, of which one moves or senses. A pair with a rigid body counts 20 times.
    #[export]
    #[init(val = Cost::Overlaps.default_limit() as i64)]
    max_overlaps: i64,
    /// Lights.
    #[export]
    #[init(val = Cost::Lights.default_limit() as i64)]
    max_lights: i64,
    /// Nodes of the scenes that entities place or may spawn.
    #[export]
    #[init(val = Cost::SceneNodes.default_limit() as i64)]
    max_scene_nodes: i64,
    /// Connections.
    #[export]
    #[init(val = Cost::Connections.default_limit() as i64)]
    max_connections: i64,
    /// Bytes of all keys, values and connections.
    #[export]
    #[init(val = Cost::TextBytes.default_limit() as i64)]
    max_text_bytes: i64,
    /// Bytes of any one key's value or connection.
    #[export]
    #[init(val = Cost::ValueBytes.default_limit() as i64)]
    max_value_bytes: i64,
    /// Different textures.
    #[export]
    #[init(val = Cost::Textures.default_limit() as i64)]
    max_textures: i64,
    /// Pixels of the textures that have to be decoded, which those imported into the project do not.
    #[export]
    #[init(val = Cost::Pixels.default_limit() as i64)]
    max_pixels: i64,
    /// Pixels along a side of any one such texture.
    #[export]
    #[init(val = Cost::ImageSide.default_limit() as i64)]
    max_image_side: i64,
    /// Cells in the grid of a bake's probes.
    #[export]
    #[init(val = Cost::LightCells.default_limit() as i64)]
    max_light_cells: i64,
    /// Calls that connections may make in one frame. A tenth of that may go on in every frame. This holds for
    /// trusted maps too, which may make ten times as many.
    #[export]
    #[init(val = Cost::IoCalls.default_limit() as i64)]
    max_io_calls: i64,

    /// For a node's own copy of the project's default settings, those as they were when it was made.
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
    /// Every face is drawn, just as its brush has it.
    #[constant]
    const HIDDEN_FACES_KEEP: i32 = 0;
    /// Faces are cut away where opaque brushes of the same body cover them.
    #[constant]
    const HIDDEN_FACES_COVERED: i32 = 1;
    /// In a sealed map, the world's faces that no point entity can reach are dropped too.
    #[constant]
    const HIDDEN_FACES_UNREACHABLE: i32 = 2;

    /// The `texture_filter` that suits each kind of image.
    #[constant]
    const TEXTURE_FILTER_AUTOMATIC: i32 = -1;

    /// Quick, with ragged shadows and blurred bounces.
    #[constant]
    const LIGHT_QUALITY_DRAFT: i32 = 0;
    /// Good enough to ship.
    #[constant]
    const LIGHT_QUALITY_NORMAL: i32 = 1;
    /// Several times as slow, with smoother shadows and more detail in the bounces.
    #[constant]
    const LIGHT_QUALITY_FINE: i32 = 2;

    /// Nothing collides.
    #[constant]
    const COLLISION_NONE: i32 = 0;
    /// A convex shape for each brush. It has an inside, so nothing fast slips through.
    #[constant]
    const COLLISION_CONVEX: i32 = 1;
    /// Triangle meshes, which have only a surface.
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
        Options { luxel_size: self.luxel_size, bounces, quality, glows: true }.within_reason()
    }

    /// A copy, so that changing one node's settings leaves the others' alone.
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
