extends "res://tests/test_case.gd"
## The demo's level, and where its player starts in any map.

const PLAYER := preload("res://player/player.tscn")
const UNIT := 1.0 / 32.0

## An axial brush, from its lowest and its highest corner.
const BOX := """{
( {0} 0 0 ) ( {0} 1 0 ) ( {0} 0 1 ) wall 0 0 0 1 1
( 0 {1} 0 ) ( 0 {1} 1 ) ( 1 {1} 0 ) wall 0 0 0 1 1
( 0 0 {2} ) ( 1 0 {2} ) ( 0 1 {2} ) wall 0 0 0 1 1
( {3} 0 0 ) ( {3} 0 1 ) ( {3} 1 0 ) wall 0 0 0 1 1
( 0 {4} 0 ) ( 1 {4} 0 ) ( 0 {4} 1 ) wall 0 0 0 1 1
( 0 0 {5} ) ( 0 1 {5} ) ( 1 0 {5} ) wall 0 0 0 1 1
}
"""
const FLOOR := [-512, -512, -16, 512, 512, 0]
const CEILING := [-512, -512, 128, 512, 512, 144]

var _map_3d: HammeriteMap3D
var _player: DemoPlayer


func _ready() -> void:
	_map_3d = HammeriteMap3D.new()
	_map_3d.settings.texture_dirs = DemoOptions.new([]).texture_dirs
	add_child(_map_3d)
	_player = PLAYER.instantiate()
	add_child(_player)


func test_the_level_builds_cleanly() -> void:
	# Clear of the ornament that turns at the origin, which would carry it.
	_player.teleport(Vector3.UP * 100)
	check_eq(await _start_in(DemoOptions.DEMO_LEVEL), "info_player_start")
	check_eq(_map_3d.warnings, [])
	check_eq(_map_3d.check_wiring(), [])
	check_eq(get_tree().get_first_node_in_group(&"player"), _player)
	_check_feet(-752, 0, 0)


func test_an_untrusted_map_can_hurt_the_player_but_not_call_its_other_methods() -> void:
	await _start_among([FLOOR], _point("info_player_start", "0 0 24"))
	_map_3d.fire_input("!player", "take_damage", "30")
	_map_3d.fire_input("!player", "respawn")
	check_eq(_player.health, 70.0)
	check_has(_map_3d.warnings, "respawn")


func test_it_climbs_a_brush_of_18_units_but_not_one_of_20() -> void:
	var steps := [FLOOR, [64, -64, 0, 512, 64, 18], [160, -64, 0, 512, 64, 38]]
	await _start_among(steps, _point("info_player_start", "0 0 24"))
	await _walk(60)
	_check_feet(144.5, 0, 18)


func test_the_single_player_start_wins_and_turns_the_player() -> void:
	var entities := _point("info_player_deathmatch", "0 0 24")
	await _start_among([FLOOR], entities + _point("info_player_start", "64 128 24", 90))
	_check_feet(64, 128, 0)
	check_near(-_player.camera.global_basis.z, Vector3.RIGHT)


func test_other_games_starts_are_found_even_on_the_floor_itself() -> void:
	for classname: String in [
		"info_player_deathmatch",
		"info_player_coop",
		"info_player_teamspawn",
		"info_player_counterterrorist",
		"team_CTF_redspawn",
	]:
		var entities := _point("info_player_intermission", "0 0 64") + _point(classname, "96 0 0")
		check_eq(await _start_among([FLOOR], entities), classname)
		_check_feet(96, 0, 0)


func test_a_start_inside_a_wall_or_over_nothing_is_ignored() -> void:
	var entities := _point("info_player_start", "0 0 24") + _point("info_player_start", "900 0 24")
	await _start_among([FLOOR, [-8, -8, 0, 8, 8, 99]], entities + _point("light", "200 0 64"))
	_check_feet(200, 0, 0)


func test_with_no_entity_it_starts_indoors() -> void:
	await _start_among([FLOOR, CEILING], "")
	_check_feet(0, 0, 0)


func test_with_no_floor_it_flies() -> void:
	await _start_among([], "")
	check(_player.flying)


func test_a_named_map_replaces_the_level_and_its_textures() -> void:
	var options := DemoOptions.new(["--textures=/a", "--map=/b=c.map", "--eye=1,2,-3"])
	check_eq([options.map, options.texture_dirs, options.eye], ["/b=c.map", ["/a"], [1, 2, -3]])
	check_eq(options.error, "")
	check_has(DemoOptions.new(["--eye=1"]).error, "3 numbers")
	check_has(DemoOptions.new(["--fly"]).error, "--fly")


func _point(classname: String, origin: String, angle := 0) -> String:
	return '{\n"classname" "%s"\n"origin" "%s"\n"angle" "%d"\n}\n' % [classname, origin, angle]


func _start_among(boxes: Array, entities: String) -> String:
	var brushes := "".join(boxes.map(func(box: Array) -> String: return BOX.format(box)))
	var text := '{\n"classname" "worldspawn"\n%s}\n%s' % [brushes, entities]
	return await _start_in(write_file("level.map", text))


func _start_in(path: String) -> String:
	check_eq(_map_3d.load_map(path), OK, _map_3d.error)
	await physics_frames()
	var description := DemoSpawn.place_player(_player, _map_3d)
	await physics_frames(10)
	return description


func _walk(frames: int) -> void:
	Input.action_press(&"move_forward")
	await physics_frames(frames)
	Input.action_release(&"move_forward")


## In map units and axes.
func _check_feet(x: float, y: float, z: float) -> void:
	check_near(_player.global_position / UNIT, Vector3(y, z, x), 1.0)
