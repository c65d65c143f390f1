@tool
extends Resource

@export var classname := ""
@export var description := ""
@export var func_godot_internal := false
@export var class_properties := {}
@export var class_property_descriptions := {}
@export var meta_properties := {}
@export var auto_apply_to_matching_node_properties := false
@export var node_class := ""
@export var name_property := ""
@export var node_groups: Array[String] = []
@export var scene_file: PackedScene
@export var script_class: Script
@export var apply_rotation_on_map_build := true
@export var apply_scale_on_map_build := true
