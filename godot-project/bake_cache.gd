class_name DemoBakeCache
## Decides whether a map needs a bake, and caches the bake of the demo's level between runs.

## In metres. This is fine enough to show the shadow of a lattice.
const DEMO_LUXEL_SIZE := 0.2
const DEMO_BOUNCES := 2
## The keys of worldspawn that give light without a light entity.
const SKY_KEYS: Array[StringName] = [&"_sunlight", &"_sunlight2"]


static func has_lights(map: HammeriteMap) -> bool:
	for entity: HammeriteEntity in map.entities:
		if entity.classname.matchn("light*") or SKY_KEYS.any(entity.has_property):
			return true
	return false


## The file's name is a hash of every input of the bake, so a change to any of them misses the
## cache.
static func cache_path(options: DemoOptions) -> String:
	var sources: Array = [FileAccess.get_md5(options.map), options.unreachable]
	sources.append_array([options.luxel_size, DEMO_BOUNCES])
	for folder in options.texture_dirs:
		for file in DirAccess.get_files_at(folder):
			sources.append(FileAccess.get_md5(folder.path_join(file)))
	return options.bake_dir.path_join(str(sources).md5_text() + ".hmap")


## Saves the baked map at [param path], and deletes the older bakes in that folder.
static func store(map_3d: HammeriteMap3D, path: String) -> void:
	var folder := path.get_base_dir()
	if DirAccess.make_dir_recursive_absolute(folder) != OK:
		return
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in ["hmap", "hcache"]:
			DirAccess.remove_absolute(folder.path_join(file))
	map_3d.save_map(path)
