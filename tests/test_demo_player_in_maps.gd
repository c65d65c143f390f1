extends "res://tests/physics/physics_case.gd"
## The demo's player in small maps. Lengths are in map units and axes.

const MAIN := preload("res://main.tscn")

var _main: DemoMain = MAIN.instantiate()
var _player: DemoPlayer = _main.get_node("Player")


func _exit_tree() -> void:
	Input.action_release(&"move_forward")
	Input.action_release(&"shoot")


func test_a_clip_brush_stops_the_player_but_not_its_shot() -> void:
	var ground := box(Vector3(-64, -64, -16), Vector3(256, 64, 0))
	var clip := box(Vector3(64, -64, 0), Vector3(80, 64, 128), "clip")
	var keys := {"targetname": "button", "health": 1, "wait": -1}
	var button := entity_text("func_button", keys, box(Vector3(128, -16, 32), Vector3(144, 16, 64)))
	await _start(world(ground + clip) + button)
	Input.action_press(&"shoot")
	Input.action_press(&"move_forward")
	await physics_frames(60)
	check_eq(_player.map_3d.find_entity_nodes("button")[0].progress, 1.0)
	check_near(_player.position.z * 32, 48.5, 1.0)


func test_a_swimmer_climbs_steps() -> void:
	var brushes := box(Vector3(-64, -64, -16), Vector3(512, 64, 0))
	brushes += box(Vector3(-64, -64, 0), Vector3(512, 64, 200), "*water")
	for step in 3:
		brushes += box(Vector3(64 + 32 * step, -64, 0), Vector3(512, 64, 16 * (step + 1)))
	await _start(world(brushes))
	Input.action_press(&"move_forward")
	await physics_frames(90)
	check(DemoSwimming.can_swim(_player))
	check(_player.position.z * 32 > 200, str(_player.position * 32))


func test_the_player_starts_above_the_edge_of_a_brush() -> void:
	# Four pieces of a slope meet under the start.
	var brushes := ""
	for x: float in [-1, 1]:
		for z: float in [-1, 1]:
			var corners := [Vector3(0, -2, 0), Vector3(x, x / 4 - 2, 0), Vector3(x, x / 4 - 2, z)]
			brushes += prism(corners + [Vector3(0, -2, z)], Vector3.DOWN)
	await _start(world(brushes))
	check_eq(DemoSpawn.place_player(_player, _player.map_3d), "info_player_start")


func _start(text: String) -> void:
	var start := entity_text("info_player_start", {"origin": "0 0 24"})
	_main.options = DemoOptions.new(["--map=" + write_file("level.map", text + start), "--no-bake"])
	add_child(_main)
	await _main.started
