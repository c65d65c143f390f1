@tool
extends EditorExportPlugin
## Reports an export to a platform for which the addon has no library.

# The plugin starts before a new project's classes are known by name.
const LibraryCheck := preload("../library_check.gd")


func _get_name() -> String:
	return "HammeritePlatformCheck"


func _export_begin(features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var platform := get_export_platform()
	var problem := LibraryCheck.new().find_problem(
		features.has, platform.get_os_name() + " with this architecture"
	)
	if problem:
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Hammerite", problem)
