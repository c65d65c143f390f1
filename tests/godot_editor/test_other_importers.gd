@tool
extends "res://tests/godot_editor/export_case.gd"
## Maps and textures that another addon imports, or once did.

const PLUGIN_CONFIG := """[plugin]
name="Other"
description=""
author=""
version=""
script="plugin.gd"
"""
const PLUGIN := """@tool
extends EditorPlugin
var importer = preload("importer.gd").new()
func _enter_tree():
	add_import_plugin(importer)
func _exit_tree():
	remove_import_plugin(importer)
func _process(_delta):
	if EditorInterface.get_resource_filesystem().get_file_type("res://a.map") == "HammeriteMap":
		if "--until-listed" in OS.get_cmdline_user_args():
			print("listed as a map")
			set_process(false)
			get_tree().quit()
"""
const IMPORTER := """@tool
extends EditorImportPlugin
func _get_importer_name(): return "other.anything"
func _get_visible_name(): return "Anything"
func _get_recognized_extensions(): return ["map", "vmf", "hmap", "wad", "lmp"]
func _get_save_extension(): return "tres"
func _get_resource_type(): return "Resource"
func _get_preset_count(): return 0
func _get_import_options(_path, _preset): return []
func _get_import_order(): return 0
func _get_priority(): return 1.0
func _can_import_threaded(): return false
func _import(_source, save_path, _options, _variants, _files):
	var resource := Resource.new()
	resource.resource_name = "imported"
	return ResourceSaver.save(resource, save_path + ".tres")
"""
const MAIN_SCENE := """[gd_scene format=3]
[ext_resource type="HammeriteMap" path="res://a.map" id="1"]
[ext_resource type="Script" path="res://main.gd" id="2"]
[node name="Game" type="Node3D"]
script = ExtResource("2")
[node name="Level" type="HammeriteMap3D" parent="."]
map = ExtResource("1")
"""
const MAIN := """extends Node3D
func _ready():
	var mesh = $Level.find_children("*", "MeshInstance3D", true, false)[0].mesh
	print("wall ", mesh.surface_get_material(0).albedo_texture.get_image().get_pixel(0, 0).to_html())
	for path in ["res://a.map", "res://b.vmf", "res://c.hmap"]:
		print(path, " ", load(path).get_class(), " ", $Level.load_map(path), " ", $Level.warnings)
	if ResourceLoader.exists("res://addons/other/plugin.gd"):
		print("its own WAD is ", load("res://named.wad").resource_name)
"""
const PLAYED := """wall 00ff00ff
res://a.map HammeriteMap 0 []
res://b.vmf HammeriteMap 0 []
res://c.hmap HammeriteMap 0 []
"""
const ENABLED := '[editor_plugins]\nenabled=PackedStringArray("res://addons/other/plugin.cfg")\n'


func test_maps_load_with_the_other_addon_and_after_its_removal() -> void:
	var contents := {
		"project.godot": SETTINGS + ENABLED,
		"addons/other/plugin.cfg": PLUGIN_CONFIG,
		"addons/other/plugin.gd": PLUGIN,
		"addons/other/importer.gd": IMPORTER,
		"main.tscn": MAIN_SCENE,
		"main.gd": MAIN,
		"a.map": world(cube(Vector3.ZERO, "named"), {"wad": "named.wad"}),
		"b.vmf": 'world\n{\n"classname" "worldspawn"\n}\n',
		"c.hmap": HammeriteDataFile.to_text(read_text(world())),
		"named.wad": FileAccess.get_file_as_bytes("res://tests/packed/ignored/named.wad"),
		"palette.lmp": FileAccess.get_file_as_bytes("res://tests/packed/ignored/palette.lmp"),
	}
	if not make_project(contents):
		return
	var log := run_godot(project, ["--editor", "--quit-after", "2000", "--", "--until-listed"])
	check_has(log, "listed as a map")
	check(FileAccess.file_exists(project.path_join("a.map.import")))
	check_has(run_godot(project, ["--quit-after", "5"]), PLAYED + "its own WAD is imported")
	export_game("all_resources")
	check_has(play_game(), PLAYED + "its own WAD is imported")

	# As in a fresh checkout, which has the .import files but not what they point to.
	write_file("project/project.godot", SETTINGS)
	for removed in ["addons/other", ".godot/imported", ".godot/editor"]:
		for file_name in DirAccess.get_files_at(project.path_join(removed)):
			DirAccess.remove_absolute(project.path_join(removed).path_join(file_name))
	export_game("all_resources")
	check_has(play_game(), PLAYED)
	check_has(run_godot(project, ["--quit-after", "5"]), PLAYED)
