@tool
extends "res://tests/godot_editor/editor_case.gd"
## A level in the Godot editor follows its files, scripts and settings.

const LAMP := """class_name ProbeLamp
extends HammeritePointEntityNode3D
@export var light_energy := %s
static func _define_type(type):
	type.aabb = AABB(Vector3.ZERO, Vector3.ONE * %d)
	type.add_component(&"light.visual")
"""


func test_a_save_rebuilds_and_a_broken_one_does_not() -> void:
	var level := await open_level(world(cube()))
	var two := world(cube() + cube(Vector3.UP * 2))
	expect_error("level.map:")
	put("level.map", two.left(-30))
	check(await until(func(): return level.error))
	check_has(await notices(), level.error.left(20))
	await scan()
	check_near(drawn_area(level), 6.0)

	put("level.map", two)
	check(await until(func(): return drawn_area(level) > 7.0))
	check_eq([level.error, level.map.resource_path], ["", folder + "level.map"])
	check(not saved_scene().contains("_data"))


func test_saves_are_still_followed_after_godot_has_reloaded_the_map() -> void:
	var level := await open_level(world(cube()))
	var other := load(put("other.map", world(cube())))
	put("other.map", world(cube() + cube(Vector3.UP * 2)))
	ResourceLoader.load(other.resource_path, "", ResourceLoader.CACHE_MODE_REPLACE)
	level.map = other
	await frames()
	check_near(drawn_area(level), 12.0)
	put("other.map", world())
	check(await until(func(): return drawn_area(level) == 0.0))


func test_a_scene_opens_while_its_map_is_broken() -> void:
	expect_error("level.map:")
	var level := await open_level(world(cube()).left(-30))
	check_has(level.error, "level.map:")
	check_has(saved_scene(), 'path="%slevel.map"' % folder)
	check(level.save_map(folder + "level.map") != OK, "the stand-in is not saved over the file")
	put("level.map", world(cube()))
	check(await until(func(): return drawn_area(level) > 0.0))


func test_a_script_without_tool_gives_its_type_and_changes_it() -> void:
	var script := put("lamp.gd", LAMP % [2.0, 1])
	var level := await open_level(world() + entity_text("probe_lamp"))
	var seen := func() -> Array:
		var lights := level.find_children("*", "OmniLight3D", true, false)
		return [
			level.map.entities[1].get_aabb().size.x, lights.map(func(it): return it.light_energy)
		]
	await until(func(): return seen.call() == [1.0, [2.0]])
	check_eq(seen.call(), [1.0, [2.0]])
	# Godot compares the times of files in whole seconds.
	var written := FileAccess.get_modified_time(script)
	await until(func(): return Time.get_unix_time_from_system() > written + 1.1)
	put("lamp.gd", LAMP % [3.0, 4])
	await scan()
	await until(func(): return seen.call() == [4.0, [3.0]])
	check_eq(seen.call(), [4.0, [3.0]])


func test_a_saved_type_is_known_as_soon_as_it_is_saved() -> void:
	put("imp.tscn", '[gd_scene format=3]\n[node name="Imp" type="CharacterBody3D"]\n')
	var level := await open_level(world() + entity_text("probe_imp"))
	var type := HammeriteEntityType.new()
	type.classname = "probe_imp"
	type.scene = load(folder + "imp.tscn")
	check_eq(ResourceSaver.save(type, folder + "imp.tres"), OK)
	await scan()
	check(await until(func(): return level.get_child(-1) is CharacterBody3D))
	check(level.get_child(-1).process_mode == Node.PROCESS_MODE_INHERIT)
	check_has(HammeriteEntityTypes.get_fgd_text(), "= probe_imp")


func test_a_new_texture_and_a_changed_setting_show() -> void:
	var level := await open_level(world(cube()))
	put("wall.png", png(Vector2i(8, 8)))
	await scan()
	check(await until(func(): return level.warnings.is_empty()))
	var undo_redo := EditorInterface.get_editor_undo_redo()
	undo_redo.create_action("Scale", UndoRedo.MERGE_DISABLE, level)
	undo_redo.add_do_property(level.settings, &"units_per_meter", 16.0)
	undo_redo.commit_action()
	check(await until(func(): return drawn_area(level) > 23.0))
	level.settings.units_per_meter = 32.0
	await press(level, "Rebuild")
	check_near(drawn_area(level), 6.0)


func _wall_color(level: HammeriteMap3D) -> Color:
	var material: StandardMaterial3D = surfaces(level)[0].material
	if material.albedo_texture == null:
		return material.albedo_color
	return material.albedo_texture.get_image().get_pixel(0, 0)


static func _palette(color: Color) -> PackedByteArray:
	var bytes := PackedByteArray()
	for _index in 256:
		bytes.append_array([color.r8, color.g8, color.b8])
	return bytes


func test_a_new_or_changed_wad_palette_or_material_shows() -> void:
	var level := await open_level(world(cube(Vector3.ZERO, "named"), {"wad": "art.wad"}))
	var builds := []
	level.built.connect(func(): builds.append(true))
	put("palette.lmp", _palette(Color.RED))
	put("art.wad", FileAccess.get_file_as_bytes("res://tests/packed/ignored/named.wad"))
	check(await until(func(): return _wall_color(level) == Color.RED), "a new WAD")
	put("palette.lmp", _palette(Color.BLUE))
	check(await until(func(): return _wall_color(level) == Color.BLUE), "a changed palette")
	put("art.wad", FileAccess.get_file_as_bytes("res://tests/packed/wads/spare.wad"))
	check(await until(func(): return not level.warnings.is_empty()), "a changed WAD")
	var material := StandardMaterial3D.new()
	material.albedo_color = Color.YELLOW
	ResourceSaver.save(material, folder + "named.tres")
	check(await until(func(): return _wall_color(level) == Color.YELLOW), "a new material")

	builds.clear()
	put("notes.txt", "")
	check(not await until(func(): return builds, 1.5), "another file in its folder is no reason")


func test_a_changed_model_shows() -> void:
	var scene_text := '[gd_scene format=3]\n[node name="%s" type="Node3D"]\n'
	var model := put("model.tscn", scene_text % "Crate")
	var level := await open_level(world() + entity_text("prop_model", {"model": "model.tscn"}))
	check(level.find_child("Crate", true, false) != null)
	var written := FileAccess.get_modified_time(model)
	await until(func(): return Time.get_unix_time_from_system() > written + 1.1)
	put("model.tscn", scene_text % "Barrel")
	files.scan_sources()
	check(await until(func(): return level.find_child("Barrel", true, false)))
