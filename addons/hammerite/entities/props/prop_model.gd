@tool
class_name HammeritePropModel
extends HammeritePointEntityNode3D
## Shows one of the game's scenes or models. In a bake it casts a shadow and gets a lightmap.

enum Collision { NONE, CONVEX, MESH }

## The scene or the model to show.
@export var model: PackedScene
## Gives the model's meshes collision: a convex hull for each, or their own triangles.
@export var collision := Collision.NONE

## The instance of the model, or null.
var instance: Node

var _body: StaticBody3D


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.BURLYWOOD
	type.turns = true
	type.sizes = true
	type.casts_baked_shadow = true
	type.gi_mode = GeometryInstance3D.GI_MODE_STATIC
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
	if prop_name == &"model":
		_replace_instance()
	if prop_name in [&"model", &"collision"]:
		_replace_body()


func _replace_instance() -> void:
	if is_instance_valid(instance):
		instance.queue_free()
	instance = model.instantiate() if model else null
	if instance:
		# The probes light whatever gets no lightmap, such as a mesh with a skeleton.
		HammeriteKeys.light_by_probes(instance)
		add_child(instance, true)


func _replace_body() -> void:
	if is_instance_valid(_body):
		_body.queue_free()
		_body = null
	if collision == Collision.NONE or not is_instance_valid(instance):
		return
	_body = StaticBody3D.new()
	_body.name = "Body"
	var map_3d := get_map_3d()
	if map_3d:
		_body.collision_layer = map_3d.settings.collision_layer
		_body.collision_mask = map_3d.settings.collision_mask
	_add_shapes(instance, Transform3D.IDENTITY)
	add_child(_body, true)


func _add_shapes(node: Node, parent_transform: Transform3D) -> void:
	var own := parent_transform * (node as Node3D).transform if node is Node3D else parent_transform
	var mesh := (node as MeshInstance3D).mesh if node is MeshInstance3D else null
	if mesh and mesh.get_faces():
		var shape := CollisionShape3D.new()
		if collision == Collision.CONVEX:
			shape.shape = mesh.create_convex_shape()
		else:
			shape.shape = mesh.create_trimesh_shape()
		shape.transform = own
		_body.add_child(shape, true)
	for child in node.get_children():
		_add_shapes(child, own)


func _get_aabb() -> AABB:
	var bounds := bounds_of(instance) if is_instance_valid(instance) else AABB()
	return transform * bounds if bounds.has_surface() else HammeriteKeys.aabb(entity)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return instance != null


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
