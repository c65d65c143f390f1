@tool
extends "editor_case.gd"
## Finding a level's entities in the Godot editor, linking to them, and importing from func_godot.

const Picking := preload("res://addons/hammerite/godot_editor/picking.gd")
const STAND_IN := "res://tests/func_godot/stand_in/"
const FUNC_GODOT_SCENE := """[gd_scene format=3]
[ext_resource type="Script" path="{stand_in}func_godot_map.gd" id="1"]
[ext_resource type="Script" path="{stand_in}func_godot_map_settings.gd" id="2"]
[ext_resource type="Script" path="{stand_in}fgd_file.gd" id="3"]
[sub_resource type="Resource" id="fgd"]
script = ExtResource("3")
[sub_resource type="Resource" id="settings"]
script = ExtResource("2")
inverse_scale_factor = 16.0
entity_fgd = SubResource("fgd")
[node name="Game" type="Node3D"]
[node name="Level" type="Node3D" parent="."]
position = Vector3(1, 2, 3)
script = ExtResource("1")
local_map_file = "{map}"
map_settings = SubResource("settings")
[node name="entity_1_door" type="Node3D" parent="Level"]
[node name="Music" type="AudioStreamPlayer" parent="Level"]
[connection signal="build_complete" from="Level" to="." method="show"]
[connection signal="ready" from="Level/entity_1_door" to="." method="hide"]
"""


func test_a_ray_picks_the_nearest_entity_and_a_trigger_only_before_the_world() -> void:
	var text := world(cube(Vector3(0, 0, 8)) + cube(Vector3(2, 0, 8)) + cube(Vector3(4, 0, 8)))
	text += entity_text("func_wall", {}, cube(Vector3(0, 0, 4)))
	text += entity_text("trigger_once", {}, cube(Vector3(0, 0, 2)) + cube(Vector3(2, 0, 2)))
	var level := await open_level(text + entity_text("info_target", {"origin": "384 144 16"}))
	var picking := Picking.new()
	var picked := []
	for x: float in [0.5, 2.5, 4.5]:
		picking.pick_along([level], Vector3(x, 0.4, 0), Vector3.BACK)
		picked.append(picking.get_picked(level).classname)
	check_eq(picked, ["func_wall", "trigger_once", "worldspawn"])


func test_the_list_finds_an_entity_whose_link_gets_its_outputs_as_signals() -> void:
	var button_keys := {"out.pressed": "gate,open"}
	var text := entity_text("func_door", {"targetname": "gate"}, cube())
	var level := await open_level(world() + text + entity_text("func_button", button_keys, cube()))
	var panel := (await button(level, "Add a Link")).get_parent()
	panel.get_child(0).text = "DOOR"
	panel.get_child(0).text_changed.emit("DOOR")
	check_eq(panel.get_child(1).item_count, 1)
	panel.get_child(1).item_selected.emit(0)
	for part: String in ["level.map:4", "targetname = gate", "func_button: pressed → open()"]:
		check_has(panel.get_child(2).get_parsed_text(), part)
	await press(level, "Add a Link")
	await frames(4)
	var link: HammeriteEntityLink = level.get_node("GateLink")
	check(link.get_script().has_script_signal(&"opened"))
	level.build()
	check_eq(link.node, level.find_entity_nodes("gate")[0])
	check_has(saved_scene(), "signal opened()")


func test_a_lightmap_finds_the_meshes_which_are_still_not_saved() -> void:
	var level := await open_level(world(cube()) + entity_text("light"))
	level.settings.unwrap_uv2 = true
	level.build()
	var mesh: MeshInstance3D = level.get_node("worldspawn/Mesh")
	check_eq(
		[mesh.owner, mesh.get_parent().owner, level.get_node("light/Light").owner],
		[level, level, level]
	)
	check_eq(level.get_node("light/Light").light_bake_mode, Light3D.BAKE_STATIC)
	check(mesh.mesh.lightmap_size_hint.x > 0 and not saved_scene().contains("worldspawn"))


func test_an_import_replaces_a_func_godot_map_and_keeps_the_old_scene() -> void:
	var text := FUNC_GODOT_SCENE.format(
		{"stand_in": STAND_IN, "map": put("level.map", world(cube()))}
	)
	var path := put("scene.tscn", text)
	await scan()
	var importer := HammeriteFuncGodotImporter.new()
	importer.source_dir = folder
	importer.output_dir = folder + "imported"
	importer.sets_default_settings = false
	check_eq([importer.run(), FileAccess.get_file_as_string(path)], [OK, text])
	importer.replaces_maps = true
	check_eq([importer.run(), FileAccess.get_file_as_string(path + ".bak")], [OK, text])
	check_has(importer.warnings, "entity_1_door.ready is no longer connected to Game")
	EditorInterface.open_scene_from_path(path)
	await frames()
	var level: HammeriteMap3D = EditorInterface.get_edited_scene_root().get_node("Level")
	check_eq(drawn_bounds(level), AABB(Vector3(1, 2, 3), Vector3.ONE * 2))
	check(level.built.is_connected(level.get_parent().show))
	check(level.has_node("Music") and not level.has_node("entity_1_door"))
