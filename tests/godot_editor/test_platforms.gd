@tool
extends "res://tests/godot_editor/export_case.gd"
## What the user is told where the addon has no library.

const RISC_V_PRESET := """[preset.0]
name="Game"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/architecture="rv64"
"""


## Returns the log of an editor that may report errors.
func _run_editor(arguments: Array) -> String:
	var output := []
	var start := ["--headless", "--path", ProjectSettings.globalize_path(project)]
	OS.execute(OS.get_executable_path(), start + arguments, output, true)
	return output[0]


func test_the_editor_says_that_this_computer_has_no_library() -> void:
	if not make_project({}):
		return
	var bin := project.path_join("addons/hammerite/bin")
	for file_name in DirAccess.get_files_at(bin):
		DirAccess.remove_absolute(bin.path_join(file_name))
	write_file("project/addons/hammerite/bin/hammerite.dll", "")
	# As when the zip has just been unpacked.
	DirAccess.remove_absolute(project.path_join(".godot/extension_list.cfg"))
	var printed := _run_editor(["--import"])
	check_has(printed, "Hammerite has no library for Linux on " + Engine.get_architecture_name())
	check_has(printed, "This copy has libraries for: windows.x86_64.")


func test_an_export_says_that_its_platform_has_no_library() -> void:
	if not make_project({"export_presets.cfg": RISC_V_PRESET}):
		return
	var printed := _run_editor(["--export-pack", "Game", write_file("game/game.pck", "")])
	check_has(printed, "Hammerite has no library for Linux with this architecture")
