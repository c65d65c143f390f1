extends "res://tests/level/level_case.gd"
## The .hcache beside an .hmap only ever saves time.

const CacheFile := preload("res://tests/level/cache_file.gd")

var _path := ""
var _cache := ""


func _ready() -> void:
	_path = write_file("wall.png", png(Vector2i(16, 16))).get_base_dir().path_join("level.hmap")
	_cache = _path.get_basename() + ".hcache"


func test_it_is_written_and_gives_the_same_level() -> void:
	for mode in [KEEP, COVERED, UNREACHABLE]:
		var first := _save(room_text(), mode)
		var second := _load(mode, true)
		check_same(describe(second), describe(first))
		var results := record_results(second)
		second.load_map_async(_path)
		await wait_for_results(results)
		check(second.get_build_times().has("cache"))
		check_same(describe(second), describe(first))


func test_a_level_from_it_follows_edits() -> void:
	_save(world(islands()), COVERED)
	var map_3d := _load(COVERED, true)
	map_3d.map.entities[0].remove_brush(map_3d.map.entities[0].get_brush(1))
	await frames()
	check_matches_fresh_build(map_3d)


func test_it_is_of_the_map_and_not_of_the_edited_level() -> void:
	var map_3d := build_text(room_text(), with_faces(UNREACHABLE))
	map_3d.map.entities[0].add_brush(HammeriteBrush.box(AABB(Vector3.ZERO, Vector3.ONE), "wall"))
	await frames()
	map_3d.save_map(_path)
	check_near(drawn_area(_load(UNREACHABLE, true)), 96.0, 0.01)


func test_a_leak_is_still_reported() -> void:
	var first := _save(room_text(false), UNREACHABLE)
	var second := _load(UNREACHABLE, false)
	check_has(second.warnings, "the map leaks")
	check_eq(second.get_leak_path(), first.get_leak_path())


func test_other_settings_or_textures_make_it_stale() -> void:
	_save(room_text(), UNREACHABLE)
	check_near(drawn_area(_load(COVERED, false)), 246.0, 0.01)
	write_file("wall.png", png(Vector2i(32, 16)))
	_load(UNREACHABLE, false)


func test_a_changed_map_makes_it_stale() -> void:
	var map := _save(room_text(), UNREACHABLE).map
	map.entities[1].set_property(&"origin", Vector3(9, 9, 9))
	HammeriteDataFile.write(map, _path)
	check(_load(UNREACHABLE, false).get_leak_path())
	map = _save(world(cube()), COVERED).map
	map.entities[0].get_brush(0).faces[0].texture = "skip"
	HammeriteDataFile.write(map, _path)
	check_near(drawn_area(_load(COVERED, false)), 5.0)


func test_one_that_is_damaged_or_another_maps_is_ignored() -> void:
	_save(world(islands()), COVERED)
	var bad := [FileAccess.get_file_as_bytes(_cache), FileAccess.get_file_as_bytes(_path)]
	var expected := describe(_save(room_text(), COVERED))
	var good := FileAccess.get_file_as_bytes(_cache)
	var flipped := good.duplicate()
	flipped[good.size() / 2] ^= 1
	bad += [flipped, good.slice(0, 12), good.slice(0, -1), "", "{}", png(Vector2i.ONE)]
	for content in bad:
		write_file(_cache.get_file(), content)
		var map_3d := _load(COVERED, false)
		check_eq(map_3d.warnings, [])
		check_same(describe(map_3d), expected)


func test_one_that_cannot_be_written_is_only_warned_of() -> void:
	DirAccess.make_dir_absolute(_cache)
	check_has(_save(room_text(), COVERED).warnings, "its cache could not be written")
	check_eq(_load(COVERED, false).warnings, [])


func test_only_saving_an_hmap_writes_one() -> void:
	var map_3d := _save(room_text(), COVERED)
	DirAccess.remove_absolute(_cache)
	map_3d.save_map(_path.get_basename() + ".map")
	_load(COVERED, false)
	check_eq(DirAccess.get_files_at(_path.get_base_dir()), ["level.hmap", "level.map", "wall.png"])


func test_a_downloaded_one_is_used_only_for_a_trusted_map() -> void:
	_save(room_text(), COVERED)
	var payload := CacheFile.payload(_cache)
	write_file(_cache.get_file(), CacheFile.with_payload(payload))
	_load(COVERED, true)
	# The signature comes just before the rooms, after its name and two bytes of length.
	var end := payload.hex_encode().find("rooms_signature".to_ascii_buffer().hex_encode()) / 2 - 1
	for from_end: int in [1, 35]:
		var changed := payload.duplicate()
		changed[end - from_end] ^= 1
		write_file(_cache.get_file(), CacheFile.with_payload(changed))
		var map_3d := _load(COVERED, false)
		map_3d.map.trusted = true
		map_3d.build()
		check(map_3d.get_build_times().has("cache"))


## These files are never written again. A later version ignores their cache.
func test_one_of_version_1_does_no_harm() -> void:
	var map_3d := with_faces(UNREACHABLE)
	check_eq(map_3d.load_map("res://tests/data/version_1/built.hmap"), OK, map_3d.error)
	check_eq(other_warnings(map_3d.warnings), [])
	var afresh := build_text(room_text().replace("wall", "old"), with_faces(UNREACHABLE))
	check_same(describe(map_3d), describe(afresh))


func _save(text: String, mode: int) -> HammeriteMap3D:
	var map_3d := build_text(text, with_faces(mode))
	check_eq(map_3d.save_map(_path), OK, map_3d.error)
	return map_3d


func _load(mode: int, uses_cache: bool) -> HammeriteMap3D:
	var map_3d := with_faces(mode)
	check_eq(map_3d.load_map(_path), OK, map_3d.error)
	var times := map_3d.get_build_times()
	check_eq([times.has("cache"), times.has("faces")], [uses_cache, not uses_cache])
	return map_3d
