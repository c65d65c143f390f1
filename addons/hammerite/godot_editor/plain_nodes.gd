@tool
extends RefCounted
## Copies a level into nodes of Godot's own classes, with no scripts.


## Returns null if the level cannot be built. The reason is logged.
static func copy_level(level: HammeriteMap3D) -> Node3D:
	# The map is built again, because LightmapGI cannot use the UV2 of a baked level.
	var source := HammeriteMap3D.new()
	source.settings = level.settings.duplicate()
	source.settings.unwrap_uv2 = true
	source.map = level.map.duplicate()
	source.clear_lighting()
	var plain: Node3D = null
	if source.build() == OK:
		plain = Node3D.new()
		_copy_children(source, plain)
	source.free()
	return plain


static func _copy_children(from: Node, to: Node) -> void:
	# A decal is an internal child of the mesh that it lies on.
	for child in from.get_children(from is MeshInstance3D):
		if child is HammeriteEntityComponent or child.is_queued_for_deletion():
			continue
		var copy := _copy(child)
		copy.name = child.name
		to.add_child(copy)


static func _copy(node: Node) -> Node:
	var kind := node.get_class()
	if node.scene_file_path and not kind.begins_with("Hammerite"):
		var scene: PackedScene = load(node.scene_file_path)
		var instance := scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
		_copy_properties(node, instance)
		return instance
	if kind == "VisualInstance3D":
		return _copy_shadow(node as VisualInstance3D)
	while kind.begins_with("Hammerite"):
		kind = ClassDB.get_parent_class(kind)
	var copy: Node = ClassDB.instantiate(kind)
	_copy_properties(node, copy)
	for group in node.get_groups():
		if not group.begins_with("_"):
			copy.add_to_group(group, true)
	_copy_children(node, copy)
	if node is CollisionObject3D:
		_copy_shapes(node as CollisionObject3D, copy)
	if copy is Light3D:
		(copy as Light3D).light_bake_mode = Light3D.BAKE_STATIC
	return copy


static func _copy_properties(from: Node, to: Node) -> void:
	for property in ClassDB.class_get_property_list(to.get_class()):
		var key: StringName = property.name
		if property.usage & PROPERTY_USAGE_STORAGE and to.get(key) != from.get(key):
			to.set(key, from.get(key))


## Most of a level's shapes have no node, but a scene can store a shape only in a node.
static func _copy_shapes(body: CollisionObject3D, to: Node) -> void:
	for shape_owner in body.get_shape_owners():
		if body.shape_owner_get_owner(shape_owner) != body:
			continue
		for index in body.shape_owner_get_shape_count(shape_owner):
			var node := CollisionShape3D.new()
			node.name = "Shape%d" % (to.get_child_count() + 1)
			node.shape = body.shape_owner_get_shape(shape_owner, index)
			node.transform = body.shape_owner_get_transform(shape_owner)
			to.add_child(node)


## Copies the outside of a sealed level, which only casts a shadow.
static func _copy_shadow(shell: VisualInstance3D) -> MeshInstance3D:
	var copy := MeshInstance3D.new()
	copy.mesh = shell.get_meta(&"_mesh") if shell.has_meta(&"_mesh") else null
	copy.layers = shell.layers
	copy.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	copy.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	return copy
