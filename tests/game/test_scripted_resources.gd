extends "res://tests/game/game_case.gd"
## Which scenes and resources with scripts another process takes from a save or from a host.

const Peer := preload("res://tests/game/peer.gd")

const FOLDER := "res://tests/game/probes/named/"
const NAMED := ["by_constant", "by_export", "by_player", "by_weapon", "by_class"]
const WEAPONS := ["axe", "bow"]

var _host := Peer.new()


func _ready() -> void:
	add_child(load(FOLDER + "hand.gd").new())
	add_child(_host)
	_host.begin(write_file("level.map", world() + named("probe_gunner", "gunner")))
	map_3d = _host.map_3d
	node("gunner").weapon = load(FOLDER + "axe.tres")
	node("gunner").spare = load(FOLDER + "bow.tres")
	_spawn(NAMED)


func test_the_author_is_told_at_once_of_a_scene_that_the_game_does_not_name() -> void:
	map_3d.save_state()
	check_eq(map_3d.warnings, [])
	_spawn(["unnamed"])
	check_has(map_3d.warnings, 'unnamed.tscn" has a script, so a co-op client')


func test_a_save_brings_what_the_game_names_or_this_installation_saved() -> void:
	if not OS.has_feature("editor"):
		return skip("an exported game runs no other script")
	_spawn(["unnamed", "menu"])
	var state := map_3d.save_state()
	var foreign := state.merged({"resource_signature": "0".repeat(32)}, true)
	var altered := state.merged({"resource_paths": state.resource_paths + "\nres://other"}, true)
	var found := await _run_other_process([foreign, altered, state])
	check_eq(found, [NAMED + WEAPONS, NAMED + WEAPONS, NAMED + ["unnamed", "menu"] + WEAPONS])


func test_a_client_gets_what_the_game_names_and_nothing_else() -> void:
	if not OS.has_feature("editor"):
		return skip("an exported game runs no other script")
	_spawn(["unnamed", "menu"])
	var found := await _run_other_process([{"map": map_3d.get_map_path()}], [_host.get_port()])
	check_eq(found, [NAMED + WEAPONS])


func _spawn(titles: Array) -> void:
	for title: String in titles:
		map_3d.spawn_scene(load(FOLDER + title + ".tscn"))


func _run_other_process(states: Array, more_arguments := []) -> Array:
	var file := write_file("states", var_to_bytes(states))
	var arguments := ["--headless", "--quiet", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["-s", "res://tests/game/other_computer.gd", "--", file] + more_arguments
	var process := OS.create_process(OS.get_executable_path(), arguments)
	while OS.is_process_running(process):
		OS.delay_msec(5)
		await get_tree().physics_frame
	return bytes_to_var(FileAccess.get_file_as_bytes(file))
