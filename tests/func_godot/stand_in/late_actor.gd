extends Node3D

var parent_when_applied: Node

@onready var parent := get_parent()


func _func_godot_apply_properties(_properties: Dictionary) -> void:
	parent_when_applied = parent
