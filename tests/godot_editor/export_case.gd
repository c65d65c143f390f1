@tool
extends "res://tests/godot_editor/editor_case.gd"
## What tests of whole exports share: a project of their own, which is exported and played.

const SETTINGS := """config_version=5
[application]
run/main_scene="res://main.tscn"
run/flush_stdout_on_print=true
"""
const PRESET := """[preset.0]
name="Game"
platform="Linux"
runnable=true
export_filter="%s"
export_files=PackedStringArray("res://main.tscn")
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="%s"
binary_format/architecture="x86_64"
"""

var project := ""


## Returns false if the test is skipped.
func make_project(contents: Dictionary) -> bool:
	if OS.get_name() != "Linux":
		skip("it runs a game that is exported for Linux")
		return false
	project = write_file("project/project.godot", SETTINGS).get_base_dir()
	write_file("project/.godot/extension_list.cfg", "res://addons/hammerite/hammerite.gdextension")
	_copy_folder("res://addons/hammerite", project.path_join("addons/hammerite"))
	for file_name in contents:
		write_file("project/" + file_name, contents[file_name])
	return true


## Returns the export's log.
func export_game(filter: String) -> String:
	# If there is no template, the editor build runs the game.
	var template := OS.get_environment("HAMMERITE_TEMPLATE")
	write_file(
		"project/export_presets.cfg",
		PRESET % [filter, template if template else OS.get_executable_path()]
	)
	return run_godot(project, ["--export-release", "Game", write_file("game/game.x86_64", "")])


func beside_game(file_name: String) -> String:
	return project.path_join("../game").path_join(file_name).simplify_path()


## Returns what the exported game printed.
func play_game() -> String:
	var output := []
	var arguments := ["--headless", "--no-header", "--quit-after", "5"]
	check_eq(OS.execute(beside_game("game.x86_64"), arguments, output, true), 0)
	check(not output[0].contains("ERROR") and not output[0].contains("WARNING"), output[0])
	return output[0]


func _copy_folder(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	for file_name in DirAccess.get_files_at(from):
		DirAccess.copy_absolute(from.path_join(file_name), to.path_join(file_name))
	for folder_name in DirAccess.get_directories_at(from):
		_copy_folder(from.path_join(folder_name), to.path_join(folder_name))
