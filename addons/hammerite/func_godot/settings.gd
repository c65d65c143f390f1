@tool
extends RefCounted
## Makes Hammerite's settings of a FuncGodotMapSettings.

const Output := preload("output.gd")

## Hammerite's setting for each of func_godot's that has the same values.
const _SAME: Dictionary[StringName, StringName] = {
	&"inverse_scale_factor": &"units_per_meter",
	&"use_trenchbroom_groups_hierarchy": &"group_nodes",
	&"use_groups_hierarchy": &"group_nodes",
	&"entity_smoothing_property": &"smoothing_key",
	&"entity_smoothing_angle_property": &"smoothing_angle_key",
	&"vertex_merge_distance_property": &"weld_key",
	&"cull_interior_faces_property": &"cull_key",
}
const _MAPS: Dictionary[String, String] = {
	"normal": "normal_texture",
	"metallic": "metallic_texture",
	"roughness": "roughness_texture",
	"emission": "emission_texture",
	"ao": "ao_texture",
	"height": "heightmap_texture",
	"orm": "orm_texture",
}


static func import(source: Resource, output: Output) -> HammeriteMapSettings:
	var settings := HammeriteMapSettings.new()
	for property in _SAME:
		if property in source:
			settings.set(_SAME[property], source.get(property))
	# func_godot knows nothing of Quake's skill flags, and gives a texture's name no meaning.
	settings.game_rules = HammeriteMapSettings.GAME_RULES_HAMMERITE
	settings.texture_rules = _make_rules(source)
	settings.node_groups = Output.field(source, &"entity_node_groups", [])
	settings.luxel_size = maxf(source.get(&"uv_unwrap_texel_size") / settings.units_per_meter, 0.03)
	_import_textures(source, settings)
	_import_material(source, settings, output)
	var is_own_file := source.resource_path and not source.is_built_in()
	var title := source.resource_path.get_file().get_basename() if is_own_file else "settings"
	return output.save(settings, "", title, ".tres") as HammeriteMapSettings


static func _make_rules(source: Resource) -> Array[HammeriteTextureRule]:
	var rules: Array[HammeriteTextureRule] = []
	for property: StringName in [&"origin_texture", &"clip_texture", &"skip_texture"]:
		var texture: String = Output.field(source, property, "")
		if texture:
			var rule := HammeriteTextureRule.new()
			rule.patterns = [
				"/" + texture.replace("[", "[[]").replace("?", "[?]").replace("*", "#")
			]
			rule.draw = HammeriteTextureRule.DRAW_HIDDEN
			rule.hides = false
			rule.in_concave_collision = property != &"skip_texture"
			if property == &"origin_texture":
				rule.contents = HammeriteTextureRule.CONTENTS_ORIGIN
			rules.append(rule)
	return rules


static func _import_textures(source: Resource, settings: HammeriteMapSettings) -> void:
	var folders := PackedStringArray()
	for property: StringName in [&"base_material_dir", &"base_texture_dir"]:
		var folder: String = Output.field(source, property, "")
		if folder and folder not in folders:
			folders.append(folder)
	settings.texture_dirs = folders
	settings.image_extensions = source.get(&"texture_file_extensions")
	settings.material_extensions = [source.get(&"material_file_extension")]
	var wads := PackedStringArray()
	for wad: Resource in source.get(&"texture_wads"):
		if wad:
			wads.append(wad.resource_path)
	settings.wad_paths = wads
	settings.albedo_patterns = _make_patterns(source.get(&"albedo_map_pattern") as String)
	var patterns := {}
	for map in _MAPS:
		var pattern: String = Output.field(source, map + "_map_pattern", "")
		if pattern:
			patterns[_MAPS[map]] = ", ".join(_make_patterns(pattern))
	var of_uniforms: Dictionary = Output.field(source, &"shader_material_uniform_map_patterns", {})
	for uniform: String in of_uniforms:
		patterns[uniform] = ", ".join(_make_patterns(of_uniforms[uniform] as String))
	settings.map_patterns = patterns


## func_godot looks beside a texture, and in a folder of the texture's name. Before 2025, its
## patterns ended with the extension.
static func _make_patterns(pattern: String) -> PackedStringArray:
	var stem := pattern.trim_suffix(".%s")
	return PackedStringArray([stem, "%s/" + stem] if stem else [])


static func _import_material(
	source: Resource, settings: HammeriteMapSettings, output: Output
) -> void:
	var material: Material = source.get(&"default_material")
	if source.get(&"default_material_albedo_uniform"):
		settings.albedo_uniform = source.get(&"default_material_albedo_uniform")
	# A copy of func_godot's own material stays when that addon is removed.
	if material is BaseMaterial3D and material.resource_path.contains("/addons/"):
		material = material.duplicate()
		(material as BaseMaterial3D).albedo_texture = null
	settings.material_template = material
	if Output.field(source, &"unshaded", false):
		output.warn(
			source.resource_path, "unshaded is not carried over; set it in material_template"
		)
