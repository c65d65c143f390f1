@tool
class_name HammeritePropModel
extends HammeritePointEntityNode3D
## Shows one of the game's scenes or models.

## The scene or the model to show.
@export var model: PackedScene

## The instance of the model, or null.
var instance: Node


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.BURLYWOOD
	type.turns = true
	type.sizes = true
	type.needs_world_meshes = false


## Returns the bounding box of the meshes under [param root], in the space of its parent.
static func bounds_of(root: Node) -> AABB:
	if root == null:
		return AABB()
	var bounds := (root as VisualInstance3D).get_aabb() if root is GeometryInstance3D else AABB()
	for child in root.get_children():
		var box := bounds_of(child)
		if box.has_surface():
			bounds = bounds.merge(box) if bounds.has_surface() else box
	return (root as Node3D).transform * bounds if root is Node3D else bounds


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if prop_name != &"model":
		return
	if is_instance_valid(instance):
		instance.queue_free()
	instance = model.instantiate() if model else null
	if instance:
		HammeriteKeys.light_by_probes(instance)
		add_child(instance, true)


func _get_aabb() -> AABB:
	var bounds := bounds_of(instance) if is_instance_valid(instance) else AABB()
	return transform * bounds if bounds.has_surface() else HammeriteKeys.aabb(entity)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return instance != null


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
