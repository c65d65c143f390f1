@tool
extends "point_class.gd"

@export var spawn_type := 2
@export var origin_type := 3
@export var build_visuals := true
@export var use_in_baked_light := true
@export var shadow_casting_setting := 1
@export var build_occlusion := false
@export var render_layers := 1
@export var collision_shape_type := 1
@export var collision_layer := 1
@export var collision_mask := 1
@export var collision_priority := 1.0
@export var collision_shape_margin := 0.04
@export var add_textures_metadata := false
