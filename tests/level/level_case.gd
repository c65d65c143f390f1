extends "res://tests/entities/entity_case.gd"
## What tests of whole levels share: maps of several chunks, and a way to compare two builds.

## In metres. This is more than the width of a chunk.
const ISLAND_SPACING := 128.0
const KEEP := HammeriteMapSettings.HIDDEN_FACES_KEEP
const COVERED := HammeriteMapSettings.HIDDEN_FACES_COVERED
const UNREACHABLE := HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE


## Returns islands along Godot's X axis, each in its own chunk. An island is a floor of 4 by 4
## metres whose top is at 0, with a cube on it.
static func islands(count := 3) -> String:
	var brushes := ""
	for index in count:
		var along := index * ISLAND_SPACING * 32
		brushes += box(Vector3(0, along, -32), Vector3(128, along + 128, 0), "floor")
		brushes += cube(Vector3(index * ISLAND_SPACING + 1, 0, 1), "crate")
	return brushes


## A room of 4 by 4 by 4 metres inside, with an entity in it.
static func room_text(has_ceiling := true) -> String:
	var walls := room(Vector3.ZERO, Vector3.ONE * 128).slice(0, 6 if has_ceiling else 5)
	return world("".join(walls)) + entity_text("info_null", {"origin": "32 64 96"})


func with_faces(hidden_faces: int) -> HammeriteMap3D:
	var map_3d := new_map_3d()
	map_3d.settings.hidden_faces = hidden_faces
	return map_3d


static func world_node(map_3d: HammeriteMap3D) -> Node3D:
	return map_3d.get_entity_node(map_3d.map.entities[0])


static func live_nodes(root: Node, type := "Node3D") -> Array:
	var is_standing := func(node: Node) -> bool:
		while node != root and not node.is_queued_for_deletion():
			node = node.get_parent()
		return node == root
	return root.find_children("*", type, true, false).filter(is_standing)


## Returns a line for each node in tree order, with everything that a build gives it.
static func describe(map_3d: HammeriteMap3D) -> PackedStringArray:
	var lines := PackedStringArray()
	for node: Node3D in live_nodes(map_3d):
		var facts := [map_3d.get_path_to(node), node.get_class(), node.position, node.visible]
		# A node that has been turned in steps differs from a new one in the last bit.
		facts.append([0, 1, 2].map(func(axis): return Vector3i((node.basis[axis] * 1e4).round())))
		if node is MeshInstance3D:
			facts.append(node.cast_shadow)
			for index in node.mesh.get_surface_count():
				facts.append(node.mesh.surface_get_name(index))
				facts.append(_digest(node.mesh.surface_get_arrays(index)))
		if node is OccluderInstance3D:
			facts.append(_digest([node.occluder.get_vertices(), node.occluder.get_indices()]))
		if node is CollisionObject3D:
			for holder: int in node.get_shape_owners():
				facts.append(node.shape_owner_get_transform(holder).origin)
				facts.append(_shape_digest(node.shape_owner_get_shape(holder, 0)))
		if "mesh_metadata" in node:
			facts += [node.shapes.map(_shape_digest), _digest(node.mesh_metadata)]
		lines.append(str(facts))
	return lines


## Compares two descriptions, and shows only the first line that differs.
func check_same(actual: PackedStringArray, expected: PackedStringArray, what := "") -> void:
	var line := 0
	while line < mini(actual.size(), expected.size()) and actual[line] == expected[line]:
		line += 1
	check_eq(actual.slice(line, line + 1), expected.slice(line, line + 1), what)


## Returns a full build of the same map, which the caller frees.
func fresh_build_of(map_3d: HammeriteMap3D) -> HammeriteMap3D:
	var fresh := new_map_3d()
	fresh.settings = map_3d.settings
	fresh.editor_active = map_3d.editor_active
	fresh.map = map_3d.map
	check_eq(fresh.build(), OK, fresh.error)
	return fresh


func check_matches_fresh_build(map_3d: HammeriteMap3D, what := "") -> void:
	var fresh := fresh_build_of(map_3d)
	check_same(describe(map_3d), describe(fresh), what)
	fresh.free()


## Returns an array that gains "built", or the error, for each load that ends from now on.
static func record_results(map_3d: HammeriteMap3D) -> Array:
	var results := []
	map_3d.built.connect(func(): results.append("built"))
	map_3d.build_failed.connect(func(error): results.append(error))
	return results


## Waits for a frame that is long enough for the workers to make progress, so that a load takes few
## frames.
func slow_frame() -> void:
	OS.delay_msec(1)
	await get_tree().process_frame


func wait_for_results(results: Array, count := 1) -> void:
	while results.size() < count:
		await slow_frame()


static func _digest(value: Variant) -> int:
	return hash(var_to_bytes(value))


static func _shape_digest(shape: Shape3D) -> int:
	return _digest([shape.get_class(), shape.get("size"), shape.get("points"), shape.get("data")])
