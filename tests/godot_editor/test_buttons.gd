@tool
extends "res://tests/godot_editor/editor_case.gd"
## The buttons that bake a level and make it plain, and how a game then loads the result.

const BAKED_GAME := """extends SceneTree
func _initialize():
	var level = load("%s").instantiate().get_node("Level")
	level.build()
	print("lit ", level.has_baked_light(), " stale ", level.is_light_out_of_date())
	level.get_parent().free()
	quit()
"""
const PLAIN_GAME := """extends SceneTree
func _initialize():
	root.add_child(load("res://scene.tscn").instantiate())
	for _frame in 3:
		await physics_frame
	for x in [0.5, 2.5]:
		var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 3.5, 0.5), Vector3(x, -9, 0.5))
		print("hit ", roundi(root.world_3d.direct_space_state.intersect_ray(ray).position.y))
	for node in root.find_children("*", "MeshInstance3D", true, false):
		print("faces ", node.mesh.get_faces().size() / 3)
	print("Hammerite ", ClassDB.class_exists("HammeriteMap3D"))
	quit()
"""
const POINTING := """
[node name="Editor" type="HammeriteEditor" parent="." node_paths=PackedStringArray("map_3d")]
map_3d = NodePath("../Level")
[node name="Rules" type="Node" parent="." node_paths=PackedStringArray("any", "exact")]
script = ExtResource("2")
any = NodePath("../Level")
exact = NodePath("../Level")
"""
const LISTS := """extends Node
@export var any: Array[Node3D]
@export var exact: Array[HammeriteMap3D]
@export var by_name: Dictionary[String, Node]
@export var by_level: Dictionary[HammeriteMap3D, int]
@export var nested: Dictionary
"""


func _lit_room() -> String:
	var walls := "".join(room(Vector3.ZERO, Vector3.ONE * 128))
	var door := entity_text("func_door", {}, cube(Vector3(2, 0, 0)))
	return world(walls) + door + entity_text("light", {"origin": "64 64 96", "light": "200"})


func test_a_bake_is_kept_beside_the_map() -> void:
	var level := await open_level(_lit_room())
	var bake := folder + "level.map.hlight"
	(await button(level, "Bake Light")).pressed.emit()
	var bars := EditorInterface.get_inspector().find_children("*", "ProgressBar", true, false)
	check(bars[0].visible, "it shows its progress")
	# The bake is saved whatever is selected by then.
	EditorInterface.edit_node(level.get_parent())
	check(await until(func(): return FileAccess.file_exists(bake), 60))
	check(level.has_baked_light() and not saved_scene().contains("_baked_light"))
	var game := write_file("game.gd", BAKED_GAME % (folder + "scene.tscn"))
	check_has(run_godot("res://", ["--script", game]), "lit true stale false")

	var before := level.sample_light(Vector3.ONE * 2, Vector3.UP).g
	var saved := FileAccess.get_md5(bake)
	put("level.map", _lit_room().replace('"200"', '"100"'))
	check(await until(func(): return FileAccess.get_md5(bake) != saved), "it follows a save")
	check(level.sample_light(Vector3.ONE * 2, Vector3.UP).g < before * 0.7)
	check_has(run_godot("res://", ["--script", game]), "lit true stale false")

	level.settings.light_follows_edits = false
	put("level.map", _lit_room().replace('"200"', '"50"'))
	await until(level.is_light_out_of_date)

	check_has(await notices(), "since its light was baked")
	await press(level, "Clear Light")
	check(not level.has_baked_light() and not FileAccess.file_exists(bake))
	(await button(level, "Bake Light")).pressed.emit()
	level.cancel_bake()
	check(not (await button(level, "Bake Light")).disabled and not level.has_baked_light())


func test_plain_nodes_need_no_hammerite() -> void:
	var level := await open_level(_lit_room())
	var scene := level.get_parent()
	var area := drawn_area(level)
	level.bake_lighting()
	await press(level, "Make Plain")
	var plain := scene.get_node("Level")
	check_eq([plain.get_class(), plain.get_node("Own").owner], ["Node3D", scene])
	check_near(drawn_area(plain), area, 0.01)
	for surface in surfaces(plain):
		check(surface.arrays[Mesh.ARRAY_TEX_UV2] and surface.instance.mesh.lightmap_size_hint)
	check_eq(plain.find_children("*", "OmniLight3D").size(), 1)
	var text := saved_scene()
	check(not text.contains("Hammerite") and not text.contains("ext_resource"))

	write_file("scene.tscn", text)
	write_file("game.gd", PLAIN_GAME)
	var project := write_file("project.godot", "config_version=5\n").get_base_dir()
	var log := run_godot(project, ["--script", "res://game.gd", "--quit-after", "600"])
	for line in ["hit 0\nhit 1", "faces 12", "Hammerite false"]:
		check_has(log, line)

	await undo()
	check_eq([scene.get_node("Level"), level.get_node("Own").owner], [level, scene])
	check(level.has_baked_light())
	check_near(drawn_area(scene), area, 0.01)
	await undo(true)
	check_eq(saved_scene().count("[node "), text.count("[node "))


func test_a_level_that_is_the_root_is_emptied() -> void:
	var level: HammeriteMap3D = await open_scene(
		'[gd_scene format=3]\n[node name="Game" type="HammeriteMap3D"]'
	)
	level.map = load(put("level.map", world(cube())))
	await press(level, "Make Plain")
	check_eq([level.map, level.get_child_count()], [null, 1])
	check_has(saved_scene(), '[node name="Mesh" type="MeshInstance3D" parent="Level/worldspawn"')
	await undo()
	check_near(drawn_area(level), 6.0)


func test_what_points_at_the_level_follows_it_or_is_emptied() -> void:
	var script := put(
		"rules.gd", "extends Node\n@export var any: Node3D\n@export var exact: HammeriteMap3D"
	)
	var text := SCENE % put("level.map", world(cube())) + POINTING
	var scene := await open_scene(
		text.replace("[ext_", '[ext_resource type="Script" path="%s" id="2"]\n[ext_' % script)
	)
	var level := scene.get_node("Level")
	var pointed := func():
		return [
			scene.get_node("Editor").map_3d,
			scene.get_node("Rules").any,
			scene.get_node("Rules").exact
		]
	await press(level, "Make Plain")
	check_eq(saved_scene().count('NodePath("../Level")'), 1)
	check_eq(pointed.call(), [null, scene.get_node("Level"), null])
	await undo()
	check_eq(pointed.call(), [level, level, level])


func test_references_in_collections_follow_the_level_or_are_emptied() -> void:
	var text := SCENE % put("level.map", world(cube()))
	var script := put("lists.gd", LISTS)
	text = text.replace("[ext_", '[ext_resource type="Script" path="%s" id="2"]\n[ext_' % script)
	var scene := await open_scene(
		text + '[node name="Lists" type="Node" parent="."]\nscript = ExtResource("2")\n'
	)
	var level: HammeriteMap3D = scene.get_node("Level")
	var lists := scene.get_node("Lists")
	lists.any = [scene, level] as Array[Node3D]
	lists.exact = [level] as Array[HammeriteMap3D]
	lists.by_name = Dictionary({"a": level}, TYPE_STRING, "", null, TYPE_OBJECT, "Node", null)
	lists.by_level = Dictionary({level: 1}, TYPE_OBJECT, "HammeriteMap3D", null, TYPE_INT, "", null)
	lists.nested = {"rows": [[level, 2]], level: 3}
	var held := func():
		return [
			Array(lists.any),
			Array(lists.exact),
			lists.by_name.values(),
			lists.by_level.keys(),
			lists.nested.rows[0],
			lists.nested.find_key(3)
		]
	await press(level, "Make Plain")
	var plain := scene.get_node("Level")
	check_eq(held.call(), [[scene, plain], [null], [plain], [], [plain, 2], plain])
	lists.nested = {}
	check_eq(saved_scene().count('NodePath("../Level")'), 2)
	await undo()
	check_eq(held.call(), [[scene, level], [level], [level], [level], [level, 2], level])


func test_the_preview_sun_is_off_while_a_level_is_baked() -> void:
	var level := await open_level(_lit_room())
	var view := EditorInterface.get_base_control().find_children("*", "Node3DEditor", true, false)
	var has_sun := func():
		return not view[0].find_children("*", "DirectionalLight3D", false, false).is_empty()
	check(await until(has_sun))
	level.bake_lighting()
	check(await until(func(): return not has_sun.call(), 2))
	check(not saved_scene().contains("DirectionalLight3D"))
	await press(level, "Clear Light")
	check(await until(has_sun, 2))
