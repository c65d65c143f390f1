@tool
extends "res://tests/map_case.gd"
## What tests in the Godot editor share: project files, an open scene, and the Inspector's buttons.

const SCENE := """[gd_scene format=3]
[ext_resource type="HammeriteMap" path="%s" id="1"]
[node name="Game" type="Node3D"]
[node name="Level" type="HammeriteMap3D" parent="."]
map = ExtResource("1")
[node name="Own" type="Marker3D" parent="Level"]
"""

var folder := "res://case_%d/" % Time.get_ticks_usec()
var files := EditorInterface.get_resource_filesystem()


## Writes a file into the project as another program would, and returns its path.
func put(file_name: String, content: Variant) -> String:
	var path := folder + file_name
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer(content.to_utf8_buffer() if content is String else content)
	return path


## Scans the project's files, as the editor does when its window gets the focus back.
func scan() -> void:
	files.scan()
	await frames()
	await until(func(): return not files.is_scanning())
	await frames()


func until(condition: Callable, seconds := 20.0) -> bool:
	var deadline := Time.get_ticks_msec() + seconds * 1000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	return true if condition.call() else false


func open_scene(text: String) -> Node:
	var path := put("scene.tscn", text)
	await scan()
	EditorInterface.open_scene_from_path(path)
	await frames()
	return EditorInterface.get_edited_scene_root()


func open_level(text: String) -> HammeriteMap3D:
	return (await open_scene(SCENE % put("level.map", text))).get_node("Level")


func saved_scene() -> String:
	EditorInterface.save_scene_as(folder + "scene.tscn", false)
	return FileAccess.get_file_as_string(folder + "scene.tscn")


## Undoes or redoes with the editor's own shortcut.
func undo(is_redo := false) -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.command_or_control_autoremap = true
	key.shift_pressed = is_redo
	key.pressed = true
	get_viewport().push_input(key)
	await frames()


func button(level: HammeriteMap3D, text: String) -> Button:
	EditorInterface.edit_node(level)
	await frames()
	var buttons := EditorInterface.get_inspector().find_children("*", "Button", true, false)
	return buttons.filter(func(it): return it.text == text).front()


func press(level: HammeriteMap3D, text: String) -> void:
	var found := await button(level, text)
	check(not found.disabled, text)
	found.pressed.emit()
	await frames()


## Returns the tooltips of the Scene dock's buttons for the level, which include its warnings.
func notices() -> String:
	await frames(3)
	var dock := EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)
	var editors := dock[0].find_children("*", "SceneTreeEditor", true, false)
	var shown: Node = editors.filter(func(it): return it.get_window() == get_window()).front()
	var tree: Tree = shown.find_children("*", "Tree", false, false)[0]
	var item := tree.get_root().get_first_child()
	var texts := range(item.get_button_count(0)).map(
		func(at): return item.get_button_tooltip_text(0, at)
	)
	return " ".join(" ".join(texts).replace("\n", " ").split(" ", false))


## Runs another Godot, and returns what it printed.
func run_godot(project: String, arguments: Array) -> String:
	var output := []
	var start := ["--headless", "--no-header", "--path", ProjectSettings.globalize_path(project)]
	check_eq(OS.execute(OS.get_executable_path(), start + arguments, output, true), 0)
	check(not output[0].contains("ERROR"), output[0])
	return output[0]
