extends "res://bench/benchmark.gd"
## Quake 3 maps with their game's archives, against the same maps with plain images.

const GAME_VARIABLE := "HAMMERITE_NEXUIZ"
const MAPS := [
	"quake3/nexuiz_stove01.map",
	"quake3/nexuiz_aggressor.map",
	"quake3/nexuiz_basementctf.map",
	"quake3_brushdef/nexuiz_starship.map",
	"quake3/nexuiz_ons-reborn.map",
]
const SUFFIXES := {
	"albedo_texture": "",
	"normal_texture": "_normal",
	"roughness_texture": "_roughness",
	"emission_texture": "_emission",
}
const LOADS := 3


func _measure() -> void:
	var archives := OS.get_environment(GAME_VARIABLE)
	if corpus().is_empty() or archives.is_empty():
		return report("Skipped, without --corpus and " + GAME_VARIABLE, 0)
	for map_file: String in MAPS:
		var path := corpus().path_join("maps").path_join(map_file)
		var plain := "user://plain".path_join(map_file.get_file().get_basename())
		var title := map_file.get_file()
		var level := _new_level(archives)
		level.load_map(path)
		report(title + ", share of its textures found", _extract(level, plain), {"at_least": 0.98})
		level.free()
		var times := {archives: INF, plain: INF}
		for _load in LOADS:
			for folder: String in times:
				level = _new_level(folder)
				times[folder] = minf(times[folder], milliseconds(level.load_map.bind(path)))
				level.free()
				await process_frame
		report(title + ", load from the archives, ms", times[archives])
		report(
			title + ", over a load of plain images",
			times[archives] / times[plain],
			{"at_most": 1.5}
		)


func _new_level(folder: String) -> HammeriteMap3D:
	var level := HammeriteMap3D.new()
	level.settings = HammeriteMapSettings.new()
	level.settings.texture_dirs = [folder]
	root.add_child(level)
	return level


## Saves the images of the level's standard materials, and returns the share that were found.
func _extract(level: HammeriteMap3D, folder: String) -> float:
	var materials := {}
	for node: MeshInstance3D in level.find_children("*", "MeshInstance3D", true, false):
		for surface in node.mesh.get_surface_count() if node.mesh is ArrayMesh else 0:
			materials[node.mesh.surface_get_name(surface)] = node.mesh.surface_get_material(surface)
	for title: String in materials:
		for slot: String in SUFFIXES:
			_save(materials[title].get(slot), folder.path_join(title + SUFFIXES[slot] + ".png"))
	var missing := Array(level.warnings).filter(func(line): return line.ends_with("is missing"))
	return 1.0 - float(missing.size()) / materials.size()


func _save(texture: Texture2D, path: String) -> void:
	if texture is AnimatedTexture:
		texture = texture.get_frame_texture(0)
	if texture and not FileAccess.file_exists(path):
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
		texture.get_image().save_png(path)
