class_name ProbeNonEntity
extends Node3D
## Has the static methods of an entity and of a component, but extends neither base.


static func _define_type(_type: HammeriteEntityType) -> void:
	Engine.set_meta("probe_non_entity", true)


static func _get_tag() -> StringName:
	Engine.set_meta("probe_non_entity", true)
	return &"probe.non_entity"


func _init() -> void:
	Engine.set_meta("probe_non_entity", true)
