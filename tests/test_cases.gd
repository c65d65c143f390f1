extends "res://tests/map_case.gd"
## Checks the small maps in cases/ against their expected.json.


func test_every_case() -> void:
	var cases: Dictionary = JSON.parse_string(
		FileAccess.get_file_as_string(CASES + "expected.json")
	)
	check(cases.size() >= 30)
	for file: String in cases:
		var map_3d := new_map_3d()
		var failures := []
		map_3d.build_failed.connect(failures.append)
		var code := map_3d.load_map(CASES + file)
		var expected: Dictionary = cases[file]
		if expected.get("fails", false) or expected.has("error_line"):
			check(code != OK and failures == [map_3d.error] and map_3d.get_child_count() == 0, file)
			if expected.has("error_line"):
				check_has(map_3d.error, "%s:%d: " % [file, expected.error_line])
		else:
			check_eq(map_3d.error, "", file)
			await physics_frames()
			for key: String in expected.keys().filter(func(key): return key != "about"):
				call("_check_" + key, map_3d, expected[key], "%s, %s" % [file, key])
		map_3d.free()


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func _brushes(map_3d) -> Array:
	return map_3d.map.entities.reduce(func(all, entity): return all + Array(entity.brushes), [])


## The area and the volume, from the faces' own vertices.
static func _measure(map_3d) -> Array:
	var totals := [0.0, 0.0]
	for brush in _brushes(map_3d):
		var inside: Vector3 = brush.get_aabb().get_center()
		for face in brush.faces:
			for at in range(0, face.indices.size(), 3):
				var corners := [0, 1, 2].map(func(k): return face.vertices[face.indices[at + k]])
				var twice: Vector3 = (corners[2] - corners[0]).cross(corners[1] - corners[0])
				totals[0] += twice.length() / 2
				totals[1] += twice.dot(corners[0] - inside) / 6
	return totals


func _check_warns(map_3d, expected, what) -> void:
	check_eq(not other_warnings(map_3d.warnings).is_empty(), expected, what)
	var report := HammeriteMapFile.read(
		map_3d.map.entities[0].get_location().rsplit(":", true, 1)[0]
	)
	check_eq(not report.warnings.is_empty(), expected, what + " on reading")


func _check_entities(map_3d, expected, what) -> void:
	check_eq(map_3d.map.entities.size(), expected, what)


func _check_brushes(map_3d, expected, what) -> void:
	check_eq(_brushes(map_3d).size(), expected, what)


func _check_patches(map_3d, expected, what) -> void:
	check_eq(map_3d.map.entities.reduce(func(n, e): return n + e.patches.size(), 0), expected, what)


func _check_area_m2(map_3d, expected, what) -> void:
	check_near(_measure(map_3d)[0], expected, expected * 0.001, what)


func _check_volume_m3(map_3d, expected, what) -> void:
	check_near(_measure(map_3d)[1], expected, expected * 0.001, what)


func _check_properties(map_3d, expected, what) -> void:
	for row in expected:
		check_eq(map_3d.map.entities[row[0]].get_property_text(row[1]), row[2], what)


func _check_textures(map_3d, expected, what) -> void:
	var names := {}
	for brush in _brushes(map_3d):
		for face in brush.faces:
			names[face.texture] = true
	names.sort()
	check_eq(names.keys(), expected, what)


func _check_groups(map_3d, expected, what) -> void:
	var names: Array = map_3d.map.groups.map(func(group): return group.name)
	names.sort()
	check_eq(names, expected, what)


func _check_connections(map_3d, expected, what) -> void:
	var rows := []
	for index in map_3d.map.entities.size():
		for it in map_3d.map.entities[index].connections:
			rows.append([index, it.output, it.target, it.input, it.parameter, it.delay, it.times])
	check_eq(rows, expected, what)


func _check_drawn_area_m2(map_3d, expected, what) -> void:
	check_near(drawn_area(map_3d), expected, expected * 0.001, what)


func _check_drawn_bounds(map_3d, expected, what) -> void:
	check_near(drawn_bounds(map_3d).position, _vector(expected[0]), 0.001, what)
	check_near(drawn_bounds(map_3d).end, _vector(expected[1]), 0.001, what)


func _check_uvs(map_3d, expected, what) -> void:
	for row in expected:
		var misses := []
		for surface in surfaces(map_3d):
			var points = surface.instance.global_transform * surface.arrays[Mesh.ARRAY_VERTEX]
			for at in points.size():
				var facing = surface.arrays[Mesh.ARRAY_NORMAL][at].dot(_vector(row[1]).normalized())
				if points[at].distance_to(_vector(row[0])) < 0.001 and facing > 0.999:
					var off = surface.arrays[Mesh.ARRAY_TEX_UV][at] - Vector2(row[2][0], row[2][1])
					misses.append((off - off.round()).length())
		check(misses and misses.min() < 0.002, "%s at %s: off by %s" % [what, row, misses])


func _check_rays(_map_3d, expected, what) -> void:
	for row in expected:
		var hit := ray(_vector(row[0]), _vector(row[1]))
		if row[2] == null:
			check_eq(hit, {}, what)
		else:
			check_near(hit.get("position"), _vector(row[2]), 0.001, what)


func _check_nodes(map_3d, expected, what) -> void:
	for row in expected:
		var nodes: Array = map_3d.find_entity_nodes(row[0])
		check_eq(nodes.size(), 1, what)
		for node in nodes:
			check_near(node.global_position, _vector(row[1]), 0.001, what)
			if row[2] != null:
				check_near(-node.global_basis.z, _vector(row[2]), 0.001, what)
