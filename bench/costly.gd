extends "benchmark.gd"
## Small downloads that are made to cost as much as they can. Each is opened in the background and
## run for a second, in a process of its own.

const Maps := preload("costly/maps.gd")

const OPENER := "res://bench/costly/open.gd"
const FILES := "res://bench/costly/files"


func _measure() -> void:
	var paths := Maps.write_all("user://costly")
	paths.append_array(_copy_files("user://costly"))
	for path in paths:
		var title := path.trim_prefix("user://costly/")
		var figures := elsewhere(OPENER, [path])
		if not figures.has("frame"):
			push_error("%s did not end within its memory and time" % title)
			continue
		title += " (built)" if figures.built else " (refused)"
		report(title + ": longest frame (s)", figures.frame, {"at_most": 0.25})
		report(title + ": peak memory (MB)", figures.peak, {"at_most": 1000})


## Under res:// they would be trusted.
func _copy_files(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(FILES):
		paths.append(folder.path_join(file))
		DirAccess.copy_absolute(FILES.path_join(file), paths[-1])
	return paths
