extends "res://tests/data/data_case.gd"
## The files in version_1/ must open in every later release. They are never written again.

const FOLDER := "res://tests/data/version_1/"


## What each `.hcache` holds: a value for each mark.
static func values() -> Array:
	var image := Image.create_from_data(2, 1, false, Image.FORMAT_RGB8, [1, 2, 3, 4, 5, 6])
	var curve := Curve.new()
	curve.add_point(Vector2(0.25, 0.5), 1, 2)
	var shared := {"a": 1, "b": [1.0]}
	var basis := Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9))
	var typed: Dictionary[StringName, int] = {&"z": 1, &"a": 2}
	var all := [null, true, 0x7FFFFFFFFFFFFFFF, 1.0, -INF, NAN, "é", &"name", ^"a/b:c"]
	all += [Vector2(0.1, 2), Vector2i(1, 2), Vector3(1, 2, INF), Vector3i(1, 2, 3)]
	all += [Vector4(1, 2, 3, 4), Vector4i(1, 2, 3, 4), Rect2(1, 2, 3, 4), Rect2i(1, 2, 3, 4)]
	all += [Plane(1, 2, 3, 4), Quaternion(1, 2, 3, 4), Color(1, 2, 3, 4), AABB(basis.x, basis.y)]
	all += [Transform2D(Vector2(1, 2), Vector2(3, 4), Vector2(5, 6)), basis]
	all += [Transform3D(basis, Vector3(10, 11, 12)), Projection(Transform3D(basis, basis.x))]
	all += [PackedByteArray([1, 255]), PackedInt32Array([-1]), PackedInt64Array([1 << 60])]
	all += [PackedFloat32Array([0.1]), PackedFloat64Array([0.1]), PackedStringArray(["a"])]
	all += [PackedVector2Array([Vector2(1, 2)]), PackedVector3Array([basis.x])]
	all += [PackedVector4Array([Vector4(1, 2, 3, 4)]), PackedColorArray([Color(1, 2, 3, 4)])]
	all += [shared, shared, typed, [1] as Array[int], {"$ref": 1, 2: 3}]
	return all + [[DataTestNote.new()] as Array[DataTestNote], image, curve, Gradient.new()]


func _both(extension: String) -> Array:
	var read := func(encoding: String) -> Resource:
		var report := HammeriteDataFile.read_report("%s%s.%s" % [FOLDER, encoding, extension])
		check_eq([report.error, report.warnings], ["", []])
		return report.resource
	return ["text", "binary"].map(read)


func test_the_maps() -> void:
	for map: HammeriteMap in _both("hmap"):
		var classnames := map.entities.map(func(entity): return entity.classname)
		check_eq(classnames, ["worldspawn", "data_test_spawner"])
		check_eq([map.units_per_meter, map.custom_data.entity], [16, map.entities[1]])
		check_eq(map.custom_data.texture.get_image().get_data(), [7])
		check_eq(map.references.entity_types.keys(), ["data_test_spawner"])
		var spawner := map.entities[1]
		check_eq([spawner.group.name, spawner.group.parent.name], ["inner", "outer"])
		check_eq([spawner.visible, spawner.get_property("count")], [false, 3])
		check_eq(spawner.get_property("skin"), load(GLASS))
		check_eq(spawner.get_property("origin"), Vector3(2, 3, 1))
		var wire := spawner.connections[0]
		check_eq([wire.output, wire.target, wire.input], ["opened", "door", "close"])
		check_eq([wire.parameter, wire.delay, wire.times], ["a", 1.5, 2])
		check_eq(_geometry(map.entities[0]), _geometry(world_from_cases()))


func test_the_prefab_sets() -> void:
	for prefabs: HammeritePrefabSet in _both("hprefabs"):
		var objects := prefabs.get_prefab("all")
		check_eq([objects[0].classname, objects[1].faces.size()], ["data_test_spawner", 6])
		check_eq(objects[2].points, world_from_cases().patches[0].points)


func test_the_values() -> void:
	for note: DataTestNote in _both("hcache"):
		check_eq(exact_text(note.anything), exact_text(values()))


## A worldspawn with each kind of geometry and projection.
static func world_from_cases() -> HammeriteEntity:
	var settings := HammeriteMapSettings.new()
	settings.units_per_meter = 16
	var read := func(file: String) -> HammeriteEntity:
		return HammeriteMapFile.read(CASES + file, settings).resource.entities[0]
	var all: HammeriteEntity = read.call("patch_between_brushes.map").duplicate()
	for file: String in [
		"valve220_uv.map", "brushdef_uv.map", "quake2_face_flags.map", "vmf_displacement.vmf"
	]:
		var source: HammeriteEntity = read.call(file)
		all.add_brush(source.get_brush(0))
	return all


static func _geometry(entity: HammeriteEntity) -> Array:
	var all := entity.patches.map(func(patch): return [patch.texture, patch.points, patch.uvs])
	for brush in entity.brushes:
		for face in brush.faces:
			all.append([face.texture, face.vertices, face.uv_axes, face.displacement != null])
	return all
