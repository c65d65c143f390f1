extends "res://tests/map_case.gd"
## What HammeriteNetRadiant writes.

var _writer := HammeriteNetRadiant.new()


func _ready() -> void:
	_writer.games_dir = write_file("gamepacks/other", "").get_base_dir()
	_writer.game_name = "Tom & Jerry's"
	_writer.settings = HammeriteMapSettings.new()


func test_the_pack_is_a_whole_game() -> void:
	_writer.settings.texture_dirs = ["res://level/textures", "user://more"]
	check_eq(_writer.write_game(), OK, _writer.error)
	var xml := XMLParser.new()
	xml.open(_writer.games_dir + "/games/Tom & Jerry's.game")
	while xml.read() == OK and xml.get_node_type() != XMLParser.NODE_ELEMENT:
		pass
	check_eq(xml.get_named_attribute_value("name"), _writer.game_name)
	check(xml.get_named_attribute_value("enginepath_linux").ends_with("level/"))
	check_eq(xml.get_named_attribute_value("texturetypes"), "png jpg webp tga bmp")
	check_has(_writer.warnings, "user://more")
	check_has(
		FileAccess.get_file_as_string(_writer.get_folder() + "/entities.fgd"), "= func_door : "
	)
	for file in ["default_build_menu.xml", "textures/tools/clip.png"]:
		check(FileAccess.file_exists(_writer.get_folder().path_join(file)), file)
	check_eq(_writer.write_game(), OK, "its own pack may be written again")


func test_another_game_is_left_alone() -> void:
	var path := write_file("gamepacks/games/Tom & Jerry's.game", "<game/>")
	check_eq(
		[_writer.write_game(), FileAccess.get_file_as_string(path)], [ERR_ALREADY_EXISTS, "<game/>"]
	)
