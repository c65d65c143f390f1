extends "res://tests/level/level_case.gd"
## Meshes are written straight in Godot's own layout, so each is compared with what Godot would
## store. The values of their UVs are checked in test_cases.gd.

## Godot keeps a direction in two numbers of 16 bits.
const DIRECTION_TOLERANCE := 0.0005


func test_faces_keep_their_normals_and_tangents() -> void:
	var signs := {}
	for file in ["valve220_uv.map", "standard_uv_45_degree_faces.map", "brushdef_uv.map"]:
		var map_3d := with_faces(KEEP)
		map_3d.load_map(CASES + file)
		var stored := []
		for surface in surfaces(map_3d):
			_check_layout(surface)
			stored += _corners(surface.arrays)
		for face in map_3d.map.entities[0].get_brush(0).faces:
			for wanted in _corners(_through_godot(face).surface_get_arrays(0)):
				check(stored.any(_is_same_corner.bind(wanted)), "%s: %s" % [file, wanted])
				signs[wanted.tangent.w] = true
	check_eq(signs.size(), 2, "both signs of the binormal are tried")


func test_a_displacements_blend_is_the_alpha_of_its_colours() -> void:
	var text := FileAccess.get_file_as_string(CASES + "vmf_displacement.vmf")
	var rows := ""
	for row in 5:
		rows += '"row%d" "0 51 102 204 255"\n' % row
	text = RegEx.create_from_string(r"alphas\s*\{[^}]*\}").sub(text, "")
	var map_3d := new_map_3d()
	map_3d.load_map(write_file("a.vmf", text.replace('"power"', 'alphas\n{\n%s}\n"power"' % rows)))
	var alphas := {}
	for surface in surfaces(map_3d):
		_check_layout(surface)
		for color: Color in surface.arrays[Mesh.ARRAY_COLOR]:
			check_eq(Color(color, 1), Color.WHITE)
			alphas[color.a8] = true
	alphas.sort()
	check_eq(alphas.keys(), [0, 51, 102, 204, 255])


func test_more_vertices_than_16_bits_can_count() -> void:
	const COUNT := 2744
	var map_3d := build_text(world())
	map_3d.settings.collision = HammeriteMapSettings.COLLISION_NONE
	var entity := HammeriteEntity.new()
	entity.classname = "func_wall"
	for index in COUNT:
		var corner := Vector3(Vector3i(index % 14, index / 14 % 14, index / 196)) * 2
		entity.add_brush(HammeriteBrush.box(AABB(corner, Vector3.ONE), "wall"))
	map_3d.map.add_entity(entity)
	map_3d.map.trusted = true
	map_3d.build()
	var surface := surface_named(map_3d, "wall")
	check(surface.arrays[Mesh.ARRAY_VERTEX].size() > 65536)
	_check_layout(surface)
	check_near(drawn_area(map_3d), COUNT * 6.0, 0.1)


func _check_layout(surface: Dictionary) -> void:
	var mesh: ArrayMesh = surface.instance.mesh
	var index := range(mesh.get_surface_count()).map(mesh.surface_get_name).find(surface.name)
	var again := ArrayMesh.new()
	again.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, surface.arrays)
	var ours: Dictionary = mesh.get("_surfaces")[index]
	var theirs: Dictionary = again.get("_surfaces")[0]
	for key in ["format", "vertex_count", "index_count", "index_data", "attribute_data"]:
		check_eq(ours[key], theirs[key], key)
	check_eq(ours.vertex_data.size(), theirs.vertex_data.size())
	check_near(ours.aabb, theirs.aabb)


static func _through_godot(face: HammeriteFace) -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = face.vertices
	arrays[Mesh.ARRAY_NORMAL] = face.normals
	arrays[Mesh.ARRAY_TANGENT] = face.tangents
	arrays[Mesh.ARRAY_INDEX] = face.indices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


static func _corners(arrays: Array) -> Array:
	var corners := []
	for index: int in arrays[Mesh.ARRAY_VERTEX].size():
		var t: PackedFloat32Array = arrays[Mesh.ARRAY_TANGENT].slice(index * 4, index * 4 + 4)
		var corner := {"point": arrays[Mesh.ARRAY_VERTEX][index]}
		corner.normal = arrays[Mesh.ARRAY_NORMAL][index]
		corner.tangent = Vector4(t[0], t[1], t[2], t[3])
		corners.append(corner)
	return corners


static func _is_same_corner(a: Dictionary, b: Dictionary) -> bool:
	return (
		a.point.distance_to(b.point) < 0.001
		and a.normal.distance_to(b.normal) < DIRECTION_TOLERANCE
		and a.tangent.distance_to(b.tangent) < DIRECTION_TOLERANCE
	)
