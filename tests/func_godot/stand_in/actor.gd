extends Node3D
## An entity's script as a game writes it for func_godot.

@export var func_godot_properties := {}
@export var speed := 1.0
@export var first: Node

var events := []


func _ready() -> void:
	events.append("ready")


func _func_godot_apply_properties(properties: Dictionary) -> void:
	first = get_parent().get_node_or_null("entity_1_actor")
	events.append("apply" if is_inside_tree() and properties == func_godot_properties else "early")


func _func_godot_build_complete() -> void:
	events.append("complete with %d" % get_parent().get_child_count())
