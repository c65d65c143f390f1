extends "res://tests/entities/entity_case.gd"
## What HammeriteTrenchBroom writes.

var _writer := HammeriteTrenchBroom.new()


func _ready() -> void:
	_writer.games_dir = write_file("games/other", "").get_base_dir()
	_writer.game_name = "Probe"
	_writer.settings = HammeriteMapSettings.new()


func test_the_folder_is_a_whole_game() -> void:
	_writer.settings.texture_dirs = ["user://elsewhere", "res://level/textures"]
	_writer.settings.palette_path = write_file("colours.lmp", "x".repeat(768))
	check_eq(_writer.write_game(), OK, _writer.error)
	var config := _config()
	check_eq([config.version, config.name], [9.0, "Probe"])
	check_eq(config.materials.root, "level/textures")
	check_has(_writer.warnings, "user://elsewhere")
	check("*_normal" in config.materials.excludes and ".png" in config.materials.extensions)
	check_eq(_text("assets/" + config.materials.palette), "x".repeat(768))
	check_eq(Image.load_from_file(_path(config.icon)).get_size(), Vector2i(32, 32))
	check_eq(Image.load_from_file(_path("assets/level/textures/clip.png")).get_width(), 64)
	check("Clip" in _face_tags())
	check(config.entities.setDefaultProperties, "a new light gets its keys")

	var fgd := _text(config.entities.definitions[0])
	check_has(fgd, "= func_door : ")
	check_has(fgd, "\tout.opened(string)")
	check(not fgd.contains("\toutput "), "releases before 2025.4 refuse it")
	var hammer := _text("other_editors/hammer.fgd")
	for line in [
		"input open(void)", "input set_value(string)", "input kill(void)", "output opened"
	]:
		check_has(hammer, "\t" + line)
	for editor in ["jack", "hammer", "netradiant"]:
		var text := _text("other_editors/%s.fgd" % editor)
		check(text.contains("= func_door : ") and not text.contains(" model("), editor)


## Returns the lines of a class, without those of its bases.
func _class_text(classname: String) -> String:
	var fgd := _text("entities.fgd")
	var start := fgd.find("= %s : " % classname)
	return fgd.substr(start, fgd.find("\n]\n", start) - start)


func test_the_keys_that_no_type_declares_are_offered_with_no_default() -> void:
	check_eq(_writer.write_game(), OK, _writer.error)
	var offered := {
		"worldspawn": ["_game_rules", "_fog", "_sky", "_wateralpha", "_sunlight"],
		"light": ["light", "_light", "wait", "target"],
		"light_environment": ["_light", "_ambient"],
		"func_door": ["alpha", "rendermode", "_shadow"],
		"prop_model": ["alpha"],
	}
	for classname: String in offered:
		for key: String in offered[classname]:
			var line := RegEx.create_from_string(r'\t%s\(\w+\) : "[^"]*" : : "' % key)
			check(line.search(_class_text(classname)) != null, "%s of %s" % [key, classname])
	for choice in ['"" : "Detect"', '"halflife" : "Half-Life"']:
		check_has(_class_text("worldspawn"), choice)
	check(not "alpha" in _class_text("trigger_once"))


## TrenchBroom turns a light only if it has `angles`, and gives a new one each key's default.
func test_a_new_sun_or_spotlight_can_be_turned() -> void:
	check_eq(_writer.write_game(), OK, _writer.error)
	check_has(_class_text("light_environment"), 'angles(string) : "Angles" : "60 30 0"')
	var fgd := _text("entities.fgd")
	var base := RegEx.create_from_string(r"base\((\w+)\).* = light_spot ").search(fgd)
	var start := fgd.find("= %s\n" % base.get_string(1))
	var keys := fgd.substr(start, fgd.find("\n]\n", start) - start)
	check_has(keys, 'angles(string) : "Pitch Yaw Roll" : "0 0 0"')


func test_tags_and_the_palette_follow_the_settings() -> void:
	_writer.settings.texture_rules = []
	_writer.settings.palette_path = "res://lost.lmp"
	check_eq(_writer.write_game(), OK, _writer.error)
	check_eq(_face_tags(), [])
	check(not FileAccess.file_exists(_path("assets/textures/clip.png")))
	check(not _config().materials.has("palette"))
	check_has(_writer.warnings, "res://lost.lmp")


func test_the_icon_is_the_projects() -> void:
	var icons := []
	for icon in ["res://tests/textures/tile.png", ""]:
		ProjectSettings.set_setting("application/config/icon", icon)
		check_eq(_writer.write_game(), OK, _writer.error)
		icons.append(FileAccess.get_md5(_path("icon.png")))
		check_eq(Image.load_from_file(_path("icon.png")).get_size(), Vector2i(32, 32))
	check(icons[0] != icons[1])


func test_a_scene_becomes_a_model() -> void:
	var root := Node3D.new()
	for shown in [true, false]:
		var part := MeshInstance3D.new()
		part.mesh = BoxMesh.new()
		part.position = Vector3(0, 2, 0)
		part.visible = shown
		root.add_child(part)
		part.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	register("../probe_box", HammeriteEntityType.from_scene(scene))
	check_eq(_writer.write_entities(), OK, _writer.error)
	check_has(_text("entities.fgd"), '"path": "hammerite/probe_box.glb", "scale": "-32 -32 32"')
	check(not FileAccess.file_exists(_path("GameConfig.cfg")))

	var state := GLTFState.new()
	check_eq(
		GLTFDocument.new().append_from_file(_path("assets/hammerite/probe_box.glb"), state), OK
	)
	var parts := state.get_nodes().filter(func(node): return node.mesh >= 0)
	check_eq(parts.map(func(node): return node.position), [Vector3(0, 2, 0)])


func test_a_model_is_named_or_comes_from_its_key() -> void:
	if not OS.has_feature("editor"):
		return skip("an export leaves a model's own file out")
	register("probe_shown", HammeriteEntityType.new()).model = PROBES + "model.gltf"
	register("probe_empty", HammeriteEntityType.new()).model = PROBES + "curve.tres"
	check_eq(_writer.write_entities(), OK, _writer.error)
	var fgd := _text("entities.fgd")
	check_has(fgd, '"path": "tests/entities/probes/model.gltf", "scale": 32 }) = probe_shown')
	check_has(fgd, '{ "path": model, "scale": "-32 -32 32" }) = prop_model')
	check_has(_writer.warnings, "curve.tres:0: the model has no mesh")
	check_has(_writer.warnings, "res://models/lamp.glb:0: the model was not found")
	check(not fgd.contains("lamp.glb"))


func test_a_name_stays_a_name() -> void:
	_writer.game_name = '../a", "version": 4\\'
	check_eq(_writer.write_game(), OK, _writer.error)
	check_eq(_writer.get_folder(), _writer.games_dir.path_join("a , version 4"))
	check_eq([_config().version, _config().name], [9.0, "a , version 4"])


func test_another_game_is_left_alone() -> void:
	write_file("games/Probe/GameConfig.cfg", "{}")
	check_eq(_writer.write_game(), ERR_ALREADY_EXISTS)
	check_has(_writer.error, "GameConfig.cfg")
	check_eq(DirAccess.get_files_at(_writer.get_folder()), PackedStringArray(["GameConfig.cfg"]))
	check_eq(_text("GameConfig.cfg"), "{}")


func test_a_folder_that_cannot_be_written_is_an_error() -> void:
	_writer.game_name = "other"
	check_eq(_writer.write_game(), ERR_FILE_CANT_WRITE)
	check_has(_writer.error, "cannot be written")
	_writer.games_dir = ""
	check_eq(_writer.write_game(), ERR_FILE_BAD_PATH)


func _path(file: String) -> String:
	return _writer.get_folder().path_join(file)


func _text(file: String) -> String:
	return FileAccess.get_file_as_string(_path(file))


func _config() -> Dictionary:
	var text := _text("GameConfig.cfg")
	return JSON.parse_string(text.substr(text.find("\n")))


func _face_tags() -> Array:
	return _config().tags.brushface.map(func(tag): return tag.name)
