class_name HammeriteInfodecal
extends HammeriteStockNode3D
## Puts an image on the nearest face, and is lit like that face. A decal that has a name appears
## when it is triggered.

## The decal's texture, which is found like that of a face.
@export var texture := ""
## The size of one texel, in map units.
@export var texture_scale := 1.0
## How far the image is turned clockwise, in degrees.
@export var texture_angle := 0.0

## Whether the decal has appeared.
var is_applied := true


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.MEDIUM_PURPLE
	type.aabb = AABB(Vector3.ONE * -0.125, Vector3.ONE * 0.25)
	type.is_decal = true
	type.alias_input(&"Activate", &"apply")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


## Makes the decal appear.
func apply() -> void:
	_set_applied(true)


func _set_applied(applied: bool) -> void:
	is_applied = applied
	visible = applied


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	apply()


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name == &"targetname":
		_reset_runtime_properties()


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"applied", &"is_applied", _set_applied)


func _reset_runtime_properties() -> void:
	_set_applied(not HammeriteKeys.is_named(entity))


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
