extends "res://tests/map_case.gd"
## What a game can ask of a level's rooms.

const CacheFile := preload("res://tests/level/cache_file.gd")
const Halls := preload("halls.gd")

## From the middle of one hall, round the two corners of the doorway, to the middle of the other.
const WAY_ROUND := 2 * sqrt(4 * 4 + 3.75 * 3.75) + 0.5

var level: HammeriteMap3D


func test_a_load_does_not_wait_and_answers_safely_until_the_rooms_are_found() -> void:
	level = build_text(Halls.text())
	check_eq([level.get_room_at(Halls.NEAR), level.get_room_count()], [-1, 0])
	check(level.is_potentially_visible(Halls.NEAR, Halls.FAR))
	check_eq(level.find_sound_path(Halls.NEAR, Halls.FAR), [Halls.NEAR, Halls.FAR])
	await level.rooms_found
	var rooms := [Halls.NEAR, Halls.FAR].map(level.get_room_at)
	check(rooms[0] >= 0 and rooms[1] >= 0 and rooms[0] != rooms[1])
	check_eq(
		[Vector3(0, 2, 0), Vector3(0, 30, 0), Vector3.INF].map(level.get_room_at), [-1, -1, -1]
	)
	check(not level.is_potentially_visible(Halls.NEAR, Halls.FAR))
	check(level.is_potentially_visible(Halls.NEAR_DOORWAY, Halls.FAR_DOORWAY))


func test_the_answers_are_in_global_space() -> void:
	await _build()
	level.transform = Transform3D(Basis(Vector3.UP, 1.0).scaled(Vector3.ONE * 2), Vector3(50, 9, 0))
	var ends := [Halls.NEAR, Halls.FAR].map(level.to_global)
	check(not level.is_potentially_visible(ends[0], ends[1]))
	check_near(level.trace_sound(ends[0], ends[1]).length, WAY_ROUND * 2, 0.02)


func test_a_door_hides_only_while_it_is_in_place_drawn_and_opaque() -> void:
	await _build("door")
	var door: Node3D = level.find_entity_nodes("door")[0]
	var mesh: MeshInstance3D = door.get_node("Mesh")
	var glass := StandardMaterial3D.new()
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var changes := [[door, "visible", false], [mesh, "position", Vector3.UP]]
	changes += [[mesh, "material_override", glass], [mesh, "transparency", 0.5]]
	for change: Array in changes:
		check(not level.is_potentially_visible(Halls.NEAR_DOORWAY, Halls.FAR_DOORWAY))
		var former: Variant = change[0].get(change[1])
		change[0].set(change[1], change[2])
		check(level.is_potentially_visible(Halls.NEAR_DOORWAY, Halls.FAR_DOORWAY), change[1])
		change[0].set(change[1], former)
	door.free()
	check(level.is_potentially_visible(Halls.NEAR_DOORWAY, Halls.FAR_DOORWAY))


func test_a_noise_is_weaker_by_its_path_and_by_a_shut_door() -> void:
	await _build("door")
	var open := 1.0 - WAY_ROUND / 20.0
	check_near(level.get_loudness(Halls.FAR, Halls.NEAR, 20.0), open * 0.35, 0.01)
	check_eq(level.trace_sound(Halls.FAR, Halls.NEAR).doors, 1)
	level.find_entity_nodes("door")[0].open()
	await physics_frames(10)
	check_near(level.get_loudness(Halls.FAR, Halls.NEAR, 20.0), open, 0.01)
	check_eq(level.get_loudness(Halls.FAR, Halls.NEAR, 10.0), 0.0)
	check_near(level.find_sound_path(Halls.FAR, Halls.NEAR)[-2], Vector3(4, 2, -0.25), 0.05)


func test_the_portals_of_a_room_lead_to_its_neighbours_and_name_their_door() -> void:
	await _build("door")
	var rooms := [level.get_room_at(Halls.NEAR)]
	var doors := {}
	for room: int in rooms:
		for portal in level.get_room_portals(room):
			doors[portal.door] = true
			check(portal.corners.size() >= 3)
			if portal.room not in rooms:
				rooms.append(portal.room)
	check_eq(rooms.size(), level.get_room_count())
	check(level.find_entity_nodes("door")[0] in doors)
	check_eq(level.get_room_portals(-1) + level.get_room_portals(rooms.size()), [])


func test_an_edit_of_a_brush_has_them_found_again_and_that_of_a_point_does_not() -> void:
	await _build()
	level.map.entities[1].set_property(&"origin", Vector3(1, 1, -4))
	await frames()
	check(level.get_room_count() > 0)
	level.map.entities[0].add_brush(
		HammeriteBrush.box(AABB(Vector3(3, 0, 0), Vector3(4, 4, 1)), "wall")
	)
	await frames()
	check_eq(level.get_room_count(), 0)
	await level.rooms_found
	check_eq(level.find_sound_path(Halls.NEAR, Halls.FAR), [])
	level.clear()
	check_eq(level.get_room_at(Halls.NEAR), -1)


func test_the_cache_keeps_them() -> void:
	await _build("door")
	var path := write_file("saved.hmap", "")
	check_eq(level.save_map(path, true), OK)
	var cache := path.get_basename() + ".hcache"
	var payload := CacheFile.payload(cache)
	# The lowest corner of the divided space is stored as three doubles. Raising its last one leaves
	# the floor outside, which shows whether the stored rooms are used.
	var corner := PackedFloat64Array([-336, -336, -80]).to_byte_array()
	payload.encode_double(payload.hex_encode().find(corner.hex_encode()) / 2 + 16, 96.0)
	write_file(cache.get_file(), CacheFile.with_payload(payload))
	for is_trusted: bool in [false, true]:
		var loaded := new_map_3d()
		loaded.load_map(path)
		loaded.map.trusted = is_trusted
		loaded.build()
		await loaded.rooms_found
		check_eq(loaded.get_room_at(Halls.NEAR) == -1, is_trusted)


func _build(filling := "") -> void:
	level = build_text(Halls.text(filling))
	await level.rooms_found
