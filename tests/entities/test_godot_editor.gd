extends "res://tests/entities/entity_case.gd"
## Opens a small project in the Godot editor itself.

const DOOR := """class_name %s
extends HammeriteBrushEntityAnimatableBody3D
@export var lift := 3.0
static func _define_type(type): type.mark_length(&"lift")
func _trigger(_impulse): print("triggered ", entity.classname)
"""


func test_the_editor_builds_bare_bases_and_shows_the_help() -> void:
	if not OS.has_feature("editor"):
		return skip("an exported game has no editor")
	var addon := "res://addons/hammerite/"
	var extension := FileAccess.get_file_as_string(addon + "hammerite.gdextension")
	var libraries := ProjectSettings.globalize_path(addon + "bin/")
	write_file("hammerite.gdextension", extension.replace('"bin/', '"' + libraries))
	write_file(".godot/extension_list.cfg", "res://hammerite.gdextension\n")
	write_file("addons/probe/plugin.gd", FileAccess.get_file_as_string(PROBES + "editor_plugin.gd"))
	var plugin := '[plugin]\nname="Probe"\ndescription=""\nauthor=""\nversion=""\nscript="plugin.gd"'
	write_file("addons/probe/plugin.cfg", plugin)
	write_file("plain.gd", DOOR % "ProbePlain")
	write_file("tool.gd", "@tool\n" + DOOR % "ProbeTool")
	var doors := entity_text("probe_plain", {}, cube())
	write_file("level.map", world() + doors + entity_text("probe_tool", {"lift": "64"}, cube()))
	var enabled := 'enabled=PackedStringArray("res://addons/probe/plugin.cfg")'
	var project := write_file("project.godot", "config_version=5\n[editor_plugins]\n" + enabled)

	var output := []
	var arguments := ["--headless", "-e", "--quit-after", "3000", "--path", project.get_base_dir()]
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	var lines: PackedStringArray = output[0].split("\n")
	check_eq(Array(lines).filter(func(line): return line.contains("ERROR")), [])
	check_has(lines, 'probe_plain ["%s", false, true] 3.0 <null>' % BRUSH_BASES[1])
	check_has(lines, 'probe_tool ["%s", true, true] 2.0 2.0' % BRUSH_BASES[1])
	check_eq(Array(lines).filter(func(line): return line.begins_with("triggered")).size(), 1)
	check_has(lines, "running false")
	for help in ["a volume which detects bodies", "Override this to", "The entity's occluder"]:
		check_has(lines, help)
