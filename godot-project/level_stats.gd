class_name DemoLevelStats
## Statistics about a built map, read from its nodes.


static func describe(map_3d: HammeriteMap3D) -> String:
	var instances := _mesh_instances(map_3d)
	var surfaces := 0
	var triangles := 0
	for instance in instances:
		var mesh := instance.mesh as ArrayMesh
		surfaces += mesh.get_surface_count()
		for surface in mesh.get_surface_count():
			triangles += roundi(mesh.surface_get_array_index_len(surface) / 3.0)
	var shapes := 0
	for body: PhysicsBody3D in map_3d.find_children("*", "PhysicsBody3D", true, false):
		shapes += PhysicsServer3D.body_get_shape_count(body.get_rid())
	var size := bounds(map_3d).size
	var lines: Array[String] = [
		"entities: %d" % map_3d.map.entities.size(),
		"meshes: %d, with %d surfaces and %d triangles" % [instances.size(), surfaces, triangles],
		"solid shapes: %d" % shapes,
		"size: %.0f x %.0f m, and %.0f m high" % [size.x, size.z, size.y],
		"warnings: %d" % map_3d.warnings.size(),
		"wiring problems: %d" % map_3d.check_wiring().size(),
	]
	return "\n".join(lines).indent("  ")


## Returns the bounding box of everything that is drawn, in global space.
static func bounds(map_3d: HammeriteMap3D) -> AABB:
	var whole := AABB()
	for instance in _mesh_instances(map_3d):
		var box := instance.global_transform * instance.get_aabb()
		whole = whole.merge(box) if whole.has_surface() else box
	return whole


static func _mesh_instances(map_3d: HammeriteMap3D) -> Array[MeshInstance3D]:
	var instances: Array[MeshInstance3D] = []
	for instance: MeshInstance3D in map_3d.find_children("*", "MeshInstance3D", true, false):
		if instance.mesh is ArrayMesh:
			instances.append(instance)
	return instances
