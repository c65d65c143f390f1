@tool
class_name HammeriteEnvCubemap
extends HammeritePointEntityNode3D
## A reflection probe. Shiny materials within its box reflect what can be seen from the entity.

## The size of the box, whose middle is the entity.
@export var size := Vector3(16, 8, 16)
## How strong the reflections are.
@export var intensity := 1.0
## Whether reflections are lined up with the sides of the box. Use it if the box fits a room.
@export var box_projection := false

var probe: ReflectionProbe


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.LIGHT_CYAN
	type.mark_length(&"size")
	type.needs_world_meshes = false


func _enter_tree() -> void:
	var map_3d := get_map_3d()
	if map_3d and not map_3d.light_updated.is_connected(capture):
		map_3d.light_updated.connect(capture)
		map_3d.built.connect(capture)


## Takes the picture again. That also happens whenever the baked light has been brought up to date.
func capture() -> void:
	if is_instance_valid(probe):
		# The server takes a new picture when a probe enters the world.
		remove_child(probe)
		add_child(probe)


func _baked_light_changed() -> void:
	capture()


func _update_properties() -> void:
	if not is_instance_valid(probe):
		probe = ReflectionProbe.new()
		probe.name = "Probe"
		# The lightmaps and the light probes already give the ambient light.
		probe.ambient_mode = ReflectionProbe.AMBIENT_DISABLED
		add_child(probe)
	_apply_entity_property(&"size", size)


func _apply_entity_property(_prop_name: StringName, _value: Variant) -> void:
	if is_instance_valid(probe):
		probe.size = size.abs().clampf(0.1, HammeriteKeys.MAX_DISTANCE)
		probe.intensity = intensity
		probe.box_projection = box_projection


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	gizmos.draw_box(get_aabb(), color)
	if gizmos.picked:
		gizmos.draw_box(AABB(position - size.abs() / 2.0, size.abs()), color)
