class_name ProbeKeeper
extends HammeritePointEntityCharacterBody3D
## A character with a runtime property, and with hooks that save whatever it is given.

var mood := 0
var kept := {}


func _physics_process(delta: float) -> void:
	position.z += delta


func _get_runtime_properties() -> Dictionary:
	return {"mood": mood}


func _set_runtime_property(_key: StringName, value: Variant) -> void:
	mood = value


func _save_state() -> Dictionary:
	return kept


func _load_state(state: Dictionary) -> void:
	kept = state
