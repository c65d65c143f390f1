extends "res://tests/test_case.gd"
## Plays a map of the corpus in the demo, only by pressing actions and turning the camera.
##
## A point is `[x, y, z]` in map units and axes, and a waypoint is where the player's feet go.

const MAIN := preload("res://main.tscn")
const UNIT := 1.0 / 32.0
## Frames that any one step may take.
const TIMEOUT_FRAMES := 900
## How near the player has to come to a waypoint, across and in height, in map units.
const REACH := 8.0
const HEIGHT_REACH := 20.0
## How near the player has to come to an item, in map units.
const ITEM_REACH := 47.0

var map_3d: HammeriteMap3D
var player: DemoPlayer
## The messages that the player has been shown.
var messages := []

var _next_map := ""
var _requested_maps := []
## After one step fails the rest are skipped, because each depends on the last.
var _has_failed := false


func _exit_tree() -> void:
	for action in DemoControls.KEYS:
		if InputMap.has_action(action):
			Input.action_release(action)


## Returns false if there is no corpus. [param next_map] is the map that the exit asks for.
func start(file: String, next_map: String) -> bool:
	if corpus().is_empty():
		skip("HAMMERITE_CORPUS is not set")
		return false
	# An exit asks only for a map that is beside this one, and the corpus lacks the next maps.
	_next_map = write_file(next_map + ".map", '{ "classname" "worldspawn" }')
	var text := FileAccess.get_file_as_bytes(corpus().path_join("maps").path_join(file))
	var main: DemoMain = MAIN.instantiate()
	main.options = DemoOptions.new(["--map=" + write_file(file.get_file(), text), "--no-bake"])
	map_3d = main.get_node("Map")
	player = main.get_node("Player")
	add_child(main)
	await main.started
	map_3d.message_shown.connect(_on_message_shown)
	map_3d.level_change_requested.connect(func(path, _landmark, _by): _requested_maps.append(path))
	player.respawned.connect(_give_up.bind("the player has died"))
	check_eq(map_3d.get_game_rules(), HammeriteMapSettings.GAME_RULES_QUAKE)
	return true


## Runs through [param waypoints], and stops at the last.
func walk(waypoints: Array) -> void:
	for point: Array in waypoints:
		await until("a walk to %s" % [point], _steer.bind(_vector(point)))
	await _stop()


## Runs from where the player stands toward [param landing], and jumps after [param run_up] units.
func jump(landing: Array, run_up := 0.0) -> void:
	var from := feet()
	var goal := _vector(landing)
	var has_run_up := func(): return _steer(goal) or feet().distance_to(from) >= run_up
	await until("a run-up", has_run_up)
	Input.action_press(&"jump")
	await until("a jump", func(): return not player.is_on_floor())
	Input.action_release(&"jump")
	await until("a landing at %s" % [landing], func(): return _steer(goal) and player.is_on_floor())
	await _stop()


## Swims to [param point], and holds `jump` to rise while the player is below it.
func swim(point: Array) -> void:
	var goal := _vector(point)
	var stroke := func():
		if feet().z < goal.z:
			Input.action_press(&"jump")
		else:
			Input.action_release(&"jump")
		return _steer(goal)
	await until("a swim to %s" % [point], stroke)
	Input.action_release(&"jump")
	await _stop()


## Walks toward [param point] until [param is_done] returns true.
func push(point: Array, what: String, is_done: Callable) -> void:
	var step := func():
		_steer(_vector(point))
		return is_done.call()
	await until(what, step)
	await _stop()


## Walks into the button at [param point], and waits until that is all the way in.
func press(point: Array) -> void:
	var button := mover_at(point)
	check_eq(button.progress, 0.0, "the button at %s is out" % [point])
	await push(point, "the button at %s" % [point], func(): return button.progress == 1.0)


## Walks toward [param point] until the player is shown [param message].
func touch(point: Array, message: String) -> void:
	await push(point, 'the message "%s"' % message, func(): return message in messages)
	await check_message(message)


func shoot(point: Array) -> void:
	_look_at(_vector(point))
	Input.action_press(&"shoot")
	await physics_frames(2)
	Input.action_release(&"shoot")
	await physics_frames(2)


## Does what the game would do for the item [param classname], which the player must have reached.
func take(classname: String) -> void:
	var is_taken := false
	for entity in map_3d.map.entities.filter(func(it): return it.classname == classname):
		var item := map_3d.get_entity_node(entity) as Node3D
		if item and item.global_position.distance_to(player.global_position) < ITEM_REACH * UNIT:
			map_3d.fire_targets(item, player)
			is_taken = true
	check(is_taken, "%s is in reach" % classname)


## Walks into the exit at [param point].
func leave(point: Array) -> void:
	check_eq(_requested_maps, [], "before the exit")
	await push(point, "the exit", func(): return not _requested_maps.is_empty())
	check_eq(_requested_maps, [_next_map])


func until(what: String, is_done: Callable) -> void:
	for _frame in TIMEOUT_FRAMES:
		if _has_failed or is_done.call():
			return
		await physics_frames(1)
	_give_up("waited in vain for " + what)


## Waits until [param mover] is at the end of its move.
func until_open(mover: HammeriteMover) -> void:
	await until(mover.entity.get_location(), func(): return mover.progress == 1.0)


## Checks that the player has been shown [param text] since the last call.
func check_message(text: String) -> void:
	await until('the message "%s"' % text, func(): return text in messages)
	check_has(messages, text)
	messages.clear()


func node(targetname: String) -> Node3D:
	return map_3d.find_entity_nodes(targetname)[0]


## Returns the mover whose brushes the map has around [param point].
func mover_at(point: Array) -> HammeriteMover:
	var place := _to_godot(_vector(point))
	for child in map_3d.get_children():
		if child is HammeriteMover and child.entity.get_aabb().has_point(place):
			return child
	return null


func feet() -> Vector3:
	var point := player.global_position / UNIT
	return Vector3(point.z, point.x, point.y)


## Returns whether the player has arrived.
func _steer(goal: Vector3) -> bool:
	var offset := goal - feet()
	var distance := Vector2(offset.x, offset.y).length()
	_look_at(Vector3(goal.x, goal.y, feet().z + DemoPlayer.EYE_HEIGHT / UNIT))
	# Slows down in time to turn there.
	Input.action_press(&"move_forward", clampf(distance / 48.0, 0.4, 1.0))
	return distance < REACH and absf(offset.z) < HEIGHT_REACH


func _stop() -> void:
	Input.action_release(&"move_forward")
	await until(
		"a stop", func(): return Vector2(player.velocity.x, player.velocity.z).length() < 0.1
	)


func _look_at(point: Vector3) -> void:
	var eye := player.global_position + Vector3.UP * DemoPlayer.EYE_HEIGHT
	var direction := _to_godot(point) - eye
	player.look(
		atan2(-direction.x, -direction.z),
		atan2(direction.y, Vector2(direction.x, direction.z).length())
	)


func _give_up(reason: String) -> void:
	if not _has_failed:
		_has_failed = true
		fail("%s, at %s" % [reason, feet()])


func _on_message_shown(text: String, activator: Node) -> void:
	if activator == null or activator == player:
		messages.append(text)


static func _vector(point: Array) -> Vector3:
	return Vector3(point[0], point[1], point[2])


static func _to_godot(point: Vector3) -> Vector3:
	return Vector3(point.y, point.z, point.x) * UNIT
