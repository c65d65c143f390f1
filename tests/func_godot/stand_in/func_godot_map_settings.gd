@tool
extends Resource
## This folder stands in for func_godot. Its scripts have the names and the properties that an
## import reads.

@export var inverse_scale_factor := 32.0
@export var entity_fgd: Resource
@export var entity_name_property := ""
@export var uv_unwrap_texel_size := 2.0
@export var base_texture_dir := "res://textures"
@export var texture_file_extensions: Array[String] = ["png"]
@export var material_file_extension := "tres"
@export var clip_texture := "special/clip"
@export var skip_texture := "special/skip"
@export var texture_wads: Array[Resource] = []
@export var albedo_map_pattern := "%s_albedo.%s"
@export var normal_map_pattern := "%s_bump"
@export var default_material: Material
@export var default_material_albedo_uniform := ""
