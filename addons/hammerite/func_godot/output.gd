@tool
extends RefCounted
## The files that an import writes, and its warnings.

var warnings := PackedStringArray()
var written := PackedStringArray()
var has_failed := false

var _folder: String
var _overwrites: bool
## In lower case, as some file systems ignore case.
var _taken: Dictionary[String, bool] = {}


func _init(folder: String, overwrites: bool) -> void:
	_folder = folder
	_overwrites = overwrites


func warn(subject: String, text: String) -> void:
	var line := "%s: %s" % [subject, text]
	if line not in warnings:
		warnings.append(line)


## Returns the resource as it is now in its file, which is that of an earlier import if that stays.
func save(resource: Resource, subfolder: String, title: String, extension: String) -> Resource:
	var stem := _folder.path_join(subfolder).path_join(title.validate_filename())
	while (stem + extension).to_lower() in _taken:
		stem += "_"
	var path := stem + extension
	_taken[path.to_lower()] = true
	if FileAccess.file_exists(path) and not _overwrites:
		warn(path, "is already there, and is left as it is")
		return load(path)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	save_at(resource, path)
	return resource


func save_at(resource: Resource, path: String) -> void:
	var code := ResourceSaver.save(resource, path)
	if code == OK:
		resource.take_over_path(path)
		written.append(path)
	else:
		has_failed = true
		warn(path, "could not be written: " + error_string(code))


## Returns [param default] for a property that this release of func_godot lacks.
static func field(source: Object, property: StringName, default: Variant) -> Variant:
	return source.get(property) if property in source else default
