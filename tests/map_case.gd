extends "res://tests/test_case.gd"
## What tests of maps share: writing small maps, building them, and looking at the result.

const CASES := "res://tests/cases/"


## A box between two corners in map units, as the text of a brush.
static func box(low: Vector3, high: Vector3, texture := "wall") -> String:
	var text := "{\n"
	for axis in 3:
		var a := Vector3.ZERO
		var b := Vector3.ZERO
		a[(axis + 1) % 3] = 1
		b[(axis + 2) % 3] = 1
		for points in [[low + b, low, low + a], [high + a, high, high + b]]:
			for point in points:
				text += "( %s %s %s ) " % [point.x, point.y, point.z]
			text += texture + " 0 0 0 1 1\n"
	return text + "}\n"


## A cube of one metre whose lowest corner is at `corner`, in metres and Godot's axes.
static func cube(corner := Vector3.ZERO, texture := "wall") -> String:
	var low := Vector3(corner.z, corner.x, corner.y) * 32
	return box(low, low + Vector3.ONE * 32, texture)


## Six walls, 16 units thick, about the space between two corners in map units. The ceiling is last.
static func room(low: Vector3, high: Vector3, texture := "wall") -> Array[String]:
	var walls: Array[String] = []
	for axis in 3:
		for start: float in [low[axis] - 16, high[axis]]:
			var from := low - Vector3.ONE * 16
			var to := high + Vector3.ONE * 16
			from[axis] = start
			to[axis] = start + 16
			walls.append(box(from, to, texture))
	return walls


static func entity_text(classname: String, keys := {}, brushes := "") -> String:
	var text := '{\n"classname" "%s"\n' % classname
	for key in keys:
		text += '"%s" "%s"\n' % [key, keys[key]]
	return text + brushes + "}\n"


static func world(brushes := "", keys := {}) -> String:
	return entity_text("worldspawn", keys, brushes)


func new_map_3d() -> HammeriteMap3D:
	var map_3d := HammeriteMap3D.new()
	add_child(map_3d)
	return map_3d


func build_text(text: String, map_3d: HammeriteMap3D = null) -> HammeriteMap3D:
	map_3d = map_3d if map_3d else new_map_3d()
	var code := map_3d.load_map(write_file("level.map", text))
	check_eq(code, OK, map_3d.error)
	return map_3d


func read_text(text: String) -> HammeriteMap:
	var report := HammeriteMapFile.read(write_file("level.map", text))
	check_eq(report.error, "")
	return report.resource


## The node of the one entity in a map of its own.
func build_one(classname: String, keys := {}, brushes := "") -> Node3D:
	var map_3d := build_text(world() + entity_text(classname, keys, brushes))
	return map_3d.get_entity_node(map_3d.map.entities[1])


func frames(count := 2) -> void:
	for _frame in count:
		await get_tree().process_frame


func ray(from: Vector3, to: Vector3, mask := 0xFFFFFFFF) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, mask)
	return get_viewport().world_3d.direct_space_state.intersect_ray(query)


## Returns what a ray hits under the middle of the square metre whose minimum corner is (x, z).
func ray_down(x: float, z: float, mask := 0xFFFFFFFF) -> Dictionary:
	return ray(Vector3(x + 0.5, 50, z + 0.5), Vector3(x + 0.5, -50, z + 0.5), mask)


## Each drawn surface under `root`: its name, material, arrays and mesh instance.
static func surfaces(root: Node) -> Array:
	var found := []
	for instance: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		if instance.is_visible_in_tree() and not instance.is_queued_for_deletion():
			for index in instance.mesh.get_surface_count():
				var surface := {"instance": instance, "name": instance.mesh.surface_get_name(index)}
				surface.material = instance.mesh.surface_get_material(index)
				surface.arrays = instance.mesh.surface_get_arrays(index)
				found.append(surface)
	return found


static func surface_named(root: Node, texture: String) -> Dictionary:
	var named := surfaces(root).filter(func(surface): return surface.name == texture)
	return named[0] if named else {}


## Three corners for each drawn triangle, in global space.
static func triangles(root: Node) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for surface in surfaces(root):
		var points = surface.instance.global_transform * surface.arrays[Mesh.ARRAY_VERTEX]
		for index in surface.arrays[Mesh.ARRAY_INDEX]:
			corners.append(points[index])
	return corners


static func drawn_area(root: Node) -> float:
	var corners := triangles(root)
	var area := 0.0
	for at in range(0, corners.size(), 3):
		area += (corners[at + 1] - corners[at]).cross(corners[at + 2] - corners[at]).length() / 2
	return area


static func drawn_bounds(root: Node) -> AABB:
	var corners := triangles(root)
	var bounds := AABB(corners[0], Vector3.ZERO) if corners else AABB()
	for corner in corners:
		bounds = bounds.expand(corner)
	return bounds


## Returns the warnings other than those about missing textures, which nearly every test map has.
static func other_warnings(warnings: PackedStringArray) -> Array:
	return Array(warnings).filter(
		func(line): return not (line.contains("is missing") or line.contains("have no type"))
	)


static func png(size: Vector2i, color := Color.RED) -> PackedByteArray:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return image.save_png_to_buffer()


## A WAD2 of 16x16 textures, each filled with one palette index.
static func wad(indices: Dictionary) -> PackedByteArray:
	var body := StreamPeerBuffer.new()
	var directory := StreamPeerBuffer.new()
	for texture: String in indices:
		var label := texture.to_ascii_buffer()
		label.resize(16)
		for number in [12 + body.get_size(), 380, 380, 0x44]:
			directory.put_32(number)
		directory.put_data(label)
		body.put_data(label)
		for number in [16, 16, 40, 296, 360, 376]:
			body.put_32(number)
		for _texel in 340:
			body.put_u8(indices[texture])
	var header := PackedInt32Array([indices.size(), 12 + body.get_size()]).to_byte_array()
	return "WAD2".to_ascii_buffer() + header + body.data_array + directory.data_array


## A silent mono file of 8-bit samples. If `cue` is not negative, its loop starts there.
static func wav(rate: int, frame_count: int, cue := -1) -> PackedByteArray:
	var samples := PackedByteArray()
	samples.resize(frame_count)
	samples.fill(128)
	var chunks := _wav_chunk(
		"fmt ", PackedInt32Array([0x10001, rate, rate, 0x80001]).to_byte_array()
	)
	chunks += _wav_chunk("data", samples)
	if cue >= 0:
		chunks += _wav_chunk("cue ", PackedInt32Array([1, 1, 0, 0, 0, 0, cue]).to_byte_array())
	return _wav_chunk("RIFF", "WAVE".to_ascii_buffer() + chunks)


static func _wav_chunk(id: String, contents: PackedByteArray) -> PackedByteArray:
	return id.to_ascii_buffer() + PackedInt32Array([contents.size()]).to_byte_array() + contents
