extends "res://tests/navigation/navigation_case.gd"
## An agent leads the player over the navigation mesh of the demo's level, and over links.

const PLAYER := preload("res://player/player.tscn")

const CRYPT := Vector3(-28, -3, 0)
const STOREROOM := Vector3(20.5, 0, -0.5)
const QUAY := Vector3(0, 3, 18)
## Frames that one walk may take.
const TIMEOUT_FRAMES := 1500

var _player: DemoPlayer
var _agent: NavigationAgent3D


func _ready() -> void:
	new_level().settings.texture_dirs = DemoOptions.new([]).texture_dirs
	level.settings.navigation_mesh.agent_radius = 0.75
	_player = PLAYER.instantiate()
	add_child(_player)
	_player.teleport(CRYPT)
	_agent = NavigationAgent3D.new()
	_agent.path_desired_distance = 0.6
	_player.add_child(_agent)


func _exit_tree() -> void:
	Input.action_release(&"move_forward")


func test_an_agent_crosses_the_demo() -> void:
	check_eq(level.load_map(DemoOptions.DEMO_LEVEL), OK, level.error)
	await settle()
	# Up the crypt's stairs, round the fountain, and through doors that are shut but not locked.
	var walked := await _walk_to(STOREROOM)
	walked += await _walk_to(QUAY)
	check(walked > 70.0, "walked %.1f m" % walked)


func test_an_agent_takes_a_teleporter_and_rides_a_lift() -> void:
	var text := two_rooms(doorway() + box(Vector3(160, -128, 0), Vector3(256, 128, 128)))
	var volume := box(Vector3(-256, -32, 0), Vector3(-240, 32, 96), "trigger")
	text += entity_text("trigger_teleport", {target = "exit"}, volume)
	text += entity_text("info_teleport_destination", {targetname = "exit", origin = "40 -96 8"})
	text += entity_text("func_plat", {}, box(Vector3(64, -48, 0), Vector3(160, 48, 128)))
	await build(text)
	_player.teleport(global(Vector3(-100, 0, 1)))
	await physics_frames(2)
	await _walk_to(global(Vector3(210, 90, 128)))


## Returns the distance walked, in metres.
func _walk_to(goal: Vector3) -> float:
	_agent.target_position = goal
	var walked := 0.0
	Input.action_press(&"move_forward", 0.6)
	for _frame in TIMEOUT_FRAMES:
		var before := _player.global_position
		var way := _agent.get_next_path_position() - before
		if _agent.is_navigation_finished():
			break
		_player.look(atan2(-way.x, -way.z), 0.0)
		await physics_frames(1)
		walked += before.distance_to(_player.global_position)
	Input.action_release(&"move_forward")
	check_near(_player.global_position, goal, _agent.target_desired_distance)
	check(_player.is_on_floor())
	return walked
