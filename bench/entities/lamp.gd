extends HammeritePointEntityNode3D
## Five properties, and the hooks that a typical entity has.

@export var energy := 1.0
@export var count := 0
@export var lit := false
@export var title := ""
@export var tint := Color.WHITE

var applied := 0


func _apply_entity_property(_prop_name: StringName, _value: Variant) -> void:
	applied += 1


func _set_editor_active(_active: bool) -> void:
	applied += 1
