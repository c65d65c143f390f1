class_name DemoBakeCache
## Decides whether a map needs a bake, and caches the bakes of the demo's levels between runs.
##
## The levels are saved side by side under their own names, so that each finds the other.

## In metres. This is fine enough to show the shadow of a lattice.
const DEMO_LUXEL_SIZE := 0.2
const DEMO_BOUNCES := 2
## The keys of worldspawn that give light without a light entity.
const SKY_KEYS: Array[StringName] = [&"_sunlight", &"_sunlight2"]
## Holds a hash of every input of the bakes, so a change to any of them misses the cache.
const STAMP_FILE := "inputs.md5"


## A map of Quake 3 may have all of its lights in its shaders.
static func may_have_lights(map_3d: HammeriteMap3D) -> bool:
	if map_3d.get_game_rules() == HammeriteMapSettings.GAME_RULES_QUAKE_3:
		return true
	for entity: HammeriteEntity in map_3d.map.entities:
		if entity.classname.matchn("light*") or SKY_KEYS.any(entity.has_property):
			return true
	return false


static func cache_path(options: DemoOptions, level: String) -> String:
	return options.bake_dir.path_join(level.get_file().get_basename() + ".hmap")


static func is_current(options: DemoOptions) -> bool:
	var stamp := options.bake_dir.path_join(STAMP_FILE)
	return FileAccess.file_exists(stamp) and FileAccess.get_file_as_string(stamp) == _hash(options)


## Deletes the older bakes.
static func clear(options: DemoOptions) -> void:
	DirAccess.make_dir_recursive_absolute(options.bake_dir)
	for file in DirAccess.get_files_at(options.bake_dir):
		if file.get_extension() in ["hmap", "hcache", "md5"]:
			DirAccess.remove_absolute(options.bake_dir.path_join(file))


## Call this once every level has been saved.
static func mark_current(options: DemoOptions) -> void:
	var stamp := FileAccess.open(options.bake_dir.path_join(STAMP_FILE), FileAccess.WRITE)
	if stamp:
		stamp.store_string(_hash(options))


static func _hash(options: DemoOptions) -> String:
	var sources: Array = [options.unreachable, options.luxel_size, DEMO_BOUNCES]
	for level in DemoOptions.DEMO_LEVELS:
		sources.append(FileAccess.get_md5(level))
	for folder in options.texture_dirs:
		for file in DirAccess.get_files_at(folder):
			sources.append(FileAccess.get_md5(folder.path_join(file)))
	return str(sources).md5_text()
