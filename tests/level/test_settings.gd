extends "level_case.gd"
## What a scene stores of a level's settings.

const DEFAULT_SETTINGS := "hammerite/maps/default_settings"


func _exit_tree() -> void:
	super()
	ProjectSettings.set_setting(DEFAULT_SETTINGS, "")


func _save(resource: Resource, file: String) -> String:
	var path := write_file(file, "")
	check_eq(ResourceSaver.save(resource, path), OK)
	return path


func _save_scene(map_3d: HammeriteMap3D) -> String:
	var scene := PackedScene.new()
	check_eq(scene.pack(map_3d), OK)
	return _save(scene, "level.tscn")


func _open_scene(path: String) -> HammeriteMap3D:
	var scene: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var map_3d: HammeriteMap3D = scene.instantiate()
	add_child(map_3d)
	return map_3d


func _set_project_default(values: Dictionary) -> void:
	var settings := HammeriteMapSettings.new()
	for property: String in values:
		settings.set(property, values[property])
	ProjectSettings.set_setting(DEFAULT_SETTINGS, _save(settings, "%d.tres" % values.hash()))


func test_a_scene_stores_only_what_was_changed_and_follows_a_later_default() -> void:
	_set_project_default({"light_bounces": 3, "smoothing": false})
	var map_3d := new_map_3d()
	check_eq(map_3d.settings.light_bounces, 3)
	check("settings" not in FileAccess.get_file_as_string(_save_scene(map_3d)))
	map_3d.settings.luxel_size = 2.0
	map_3d.settings.smoothing = true
	var path := _save_scene(map_3d)
	check("sub_resource" not in FileAccess.get_file_as_string(path))
	_set_project_default({"light_bounces": 5, "smoothing": false, "luxel_size": 1.0})
	var settings := _open_scene(path).settings
	check_eq([settings.light_bounces, settings.luxel_size, settings.smoothing], [5, 2.0, true])


func test_a_changed_rule_and_assigned_settings_are_stored() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.texture_rules[0].patterns = ["pivot"]
	check_eq(_open_scene(_save_scene(map_3d)).settings.texture_rules[0].patterns, ["pivot"])
	map_3d.settings = HammeriteMapSettings.new()
	var path := _save_scene(map_3d)
	check("HammeriteTextureRule" not in FileAccess.get_file_as_string(path))
	_set_project_default({"light_bounces": 5})
	check_eq(_open_scene(path).settings.light_bounces, 1)


func test_a_duplicate_has_the_same_settings() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.luxel_size = 2.0
	var copy := map_3d.duplicate()
	check_eq(copy.settings.luxel_size, 2.0)
	copy.free()
