class_name ProbeStranger
extends Node3D
## No entity, though it looks like one.


static func _define_type(_type: HammeriteEntityType) -> void:
	Engine.set_meta("probe_stranger", true)


static func _get_tag() -> StringName:
	Engine.set_meta("probe_stranger", true)
	return &"probe.stranger"


func _init() -> void:
	Engine.set_meta("probe_stranger", true)
