@tool
extends "res://tests/godot_editor/editor_case.gd"
## What an export holds. `tests/packed/` checks that a game can use it.

const OtherGames := preload("../other_games.gd")

const PRESET := """[preset.0]
name="Game"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter="*/spare.wad"
exclude_filter="*/secret.wad, case_*/*.tscn"
[preset.0.options]
binary_format/architecture="x86_64"
"""
const SCALED_SCENE := """[gd_scene format=3]
[ext_resource type="HammeriteMap" path="%s" id="1"]
[sub_resource type="HammeriteMapSettings" id="2"]
units_per_meter = 16.0
[node name="Level" type="HammeriteMap3D"]
map = ExtResource("1")
settings = SubResource("2")
"""


func test_filters_are_kept_and_a_wad_from_elsewhere_is_packed() -> void:
	var wad := FileAccess.get_file_as_bytes("res://tests/packed/ignored/named.wad")
	write_file("palette.lmp", FileAccess.get_file_as_bytes("res://tests/packed/wads/palette.lmp"))
	var keys := {"wad": write_file("elsewhere.wad", wad)}
	var instance := entity_text("func_instance", {"file": write_file("far.map", world())})
	put("level.map", world(cube(Vector3.ZERO, "named") + cube(Vector3.ONE, "a"), keys) + instance)
	var image := png(Vector2i.ONE)
	var contents := {"scripts/used.shader": "a { { map used } }", "scripts/unused.shader": "b { }"}
	OtherGames.write_pk3(
		folder + "a.pk3", contents.merged({"used.png": image, "unused.png": image})
	)
	put("secret.wad", wad)
	put("autosave/level.1.map", world())
	put("ignored/.gdignore", "")
	put("ignored/unused.wad", wad)
	put("../export_presets.cfg", PRESET)
	await scan()
	var path := write_file("game.zip", "")
	check_has(run_godot("res://", ["--export-pack", "Game", path]), "far.map, which is not packed")

	var zip := ZIPReader.new()
	zip.open(path)
	var packed := Array(zip.get_files())
	var own := packed.filter(func(it): return it.begins_with(folder.trim_prefix("res://")))
	own.sort()
	var expected := ["used.shader", "used.png", "elsewhere.wad", "level.map", "palette.lmp"]
	check_eq(own.map(func(it): return it.get_file()), expected)
	check_eq(packed.count("tests/packed/wads/spare.wad"), 1)


func test_an_export_names_each_bake_that_is_out_of_date() -> void:
	var lit := world("".join(room(Vector3.ZERO, Vector3.ONE * 128)))
	lit += entity_text("light", {"origin": "64 64 96", "light": "200"})
	for file_name in ["fresh.map", "stale.map", "scaled.map"]:
		var level := new_map_3d()
		level.settings.units_per_meter = 16.0 if file_name == "scaled.map" else 32.0
		level.load_map(put(file_name, lit))
		check_eq([level.bake_lighting(), level.save_lighting()], [OK, OK])
		if file_name == "fresh.map":
			level.map.entities[1].set_property(&"light", "50")
			HammeriteDataFile.write(level.map, folder + "stale.hmap")
		level.free()
	put("stale.map", lit.replace('"200"', '"50"'))
	put("scaled.scene.tscn", SCALED_SCENE % (folder + "scaled.map"))
	put("../export_presets.cfg", PRESET.replace("case_*/*.tscn", "case_*/scene.tscn"))
	await scan()
	var log := run_godot("res://", ["--export-pack", "Game", write_file("game.zip", "")])
	for file_name in ["fresh.map", "scaled.map", "stale.map", "stale.hmap"]:
		var is_named := log.contains(folder + file_name + " has changed since its light was baked")
		check_eq(is_named, file_name.begins_with("stale"), file_name)


func test_a_data_file_tells_godot_its_dependencies() -> void:
	var curve := put("curve.tres", '[gd_resource type="Curve" format=3]\n[resource]\n')
	var map := read_text(world())
	map.custom_data["curves"] = [load(curve)]
	for is_text in [false, true]:
		HammeriteDataFile.write(map, folder + "level.hmap", is_text)
		check_eq(ResourceLoader.get_dependencies(folder + "level.hmap"), [curve])
