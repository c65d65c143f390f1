@tool
class_name HammeriteFuncGodotImporter
extends RefCounted
## Turns a project's func_godot settings and entity definitions into Hammerite's.
##
## It changes none of the game's scripts. func_godot has to be in the project while it runs.

const Output := preload("output.gd")
const Scenes := preload("scenes.gd")
const Settings := preload("settings.gd")
const Types := preload("types.gd")

const _DEFAULT_SETTINGS := "hammerite/maps/default_settings"

## The folder that is searched for func_godot's settings and for scenes, less any `addons` in it.
var source_dir := "res://"
## The folder that gets the settings and, in `types`, a type for each class.
var output_dir := "res://hammerite"
## Whether a file that is already in [member output_dir] is written again.
var overwrites := false
## Whether each `FuncGodotMap` in the scenes is replaced by a [HammeriteMap3D]. The scene as it was
## is kept beside the new one, with `.bak` added to its name.
var replaces_maps := false
## Whether the project's default settings become the first that are imported, if it has none yet.
var sets_default_settings := true

## What the last run could not carry over.
var warnings := PackedStringArray()
## The files that the last run wrote.
var written := PackedStringArray()


## Returns ERR_DOES_NOT_EXIST if there is nothing to import, and ERR_CANT_CREATE if a file could not
## be written.
func run() -> Error:
	var output := Output.new(output_dir, overwrites)
	var paths := _list_files(source_dir)
	var scenes := Scenes.new(output, paths)
	var sources := scenes.get_settings_in_use()
	for path in paths:
		if _is_settings_file(path) and load(path) not in sources:
			sources.append(load(path))
	var types := Types.new(output)
	var imported: Dictionary[Resource, HammeriteMapSettings] = {}
	for source in sources:
		imported[source] = Settings.import(source, output)
		types.import(source)
	if sources.is_empty():
		output.warn(source_dir, "has no FuncGodotMapSettings and no FuncGodotMap")
	elif sets_default_settings and not ProjectSettings.get_setting(_DEFAULT_SETTINGS):
		ProjectSettings.set_setting(_DEFAULT_SETTINGS, imported[sources[0]].resource_path)
		ProjectSettings.save()
	HammeriteEntityTypes.refresh()
	if replaces_maps:
		scenes.replace_maps(imported)
	warnings = output.warnings
	written = output.written
	if sources.is_empty():
		return ERR_DOES_NOT_EXIST
	return ERR_CANT_CREATE if output.has_failed else OK


## Returns the paths of the scenes that [member replaces_maps] would change.
func find_scenes() -> PackedStringArray:
	return Scenes.new(Output.new(output_dir, false), _list_files(source_dir)).paths


static func _is_settings_file(path: String) -> bool:
	return (
		path.get_extension() in ["tres", "res"]
		and Scenes.uses_script(path, "func_godot_map_settings.gd")
		and "entity_fgd" in load(path)
	)


static func _list_files(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	if (
		not DirAccess.dir_exists_absolute(folder)
		or FileAccess.file_exists(folder.path_join(".gdignore"))
	):
		return paths
	for file in DirAccess.get_files_at(folder):
		paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if child != "addons" and not child.begins_with("."):
			paths.append_array(_list_files(folder.path_join(child)))
	return paths
