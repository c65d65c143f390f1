## The paths of the maps that were last opened or saved, in a text file in the editor's `maps_dir`.

const FILE_NAME := "recent.txt"
const MAX_PATHS := 10


## Returns the latest first, and leaves out the files that are gone.
static func read(maps_dir: String) -> PackedStringArray:
	var paths := PackedStringArray()
	var text := (
		FileAccess.get_file_as_string(maps_dir.path_join(FILE_NAME)) if _exists(maps_dir) else ""
	)
	for line in text.split("\n", false, MAX_PATHS).slice(0, MAX_PATHS):
		if FileAccess.file_exists(line.strip_edges()):
			paths.append(line.strip_edges())
	return paths


static func add(maps_dir: String, path: String) -> void:
	var paths := read(maps_dir)
	if path in paths:
		paths.remove_at(paths.find(path))
	paths.insert(0, path)
	DirAccess.make_dir_recursive_absolute(maps_dir)
	var file := FileAccess.open(maps_dir.path_join(FILE_NAME), FileAccess.WRITE)
	if file:
		file.store_string("\n".join(paths.slice(0, MAX_PATHS)))


static func _exists(maps_dir: String) -> bool:
	return FileAccess.file_exists(maps_dir.path_join(FILE_NAME))
