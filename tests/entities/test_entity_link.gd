extends "res://tests/map_case.gd"
## HammeriteEntityLink in a running game.

var _level: HammeriteMap3D
var _link := HammeriteEntityLink.new()
var _heard := []


func _ready() -> void:
	_level = new_map_3d()
	_link.map_3d = _level
	_link.target = "Door"
	add_child(_link)


func test_it_follows_its_entity_and_emits_its_outputs_through_rebuilds() -> void:
	var child := Node3D.new()
	child.position = Vector3.RIGHT
	_link.add_child(child)
	build_text(_door_at(Vector3.ZERO), _level)
	_link.connect(&"opened", _heard.append.bind("opened"))
	for corner: Vector3 in [Vector3(4, 0, 0), Vector3(8, 0, 0)]:
		build_text(_door_at(corner), _level)
		check_eq(_link.node, _level.find_entity_nodes("door")[0])
		_link.node.open()
		await physics_frames(12)
		check_near(child.global_position, corner + Vector3(1.5, 1.5, 0.5))
	check_eq(_heard, ["opened", "opened"])


func test_it_has_no_node_while_the_name_finds_nothing() -> void:
	build_text(_door_at(Vector3.ZERO), _level)
	_link.node_changed.connect(func() -> void: _heard.append(_link.node != null))
	_link.node.free()
	await frames()
	check_has(_link._get_configuration_warnings(), 'no entity that is named "Door"')
	_level.reset_simulation()
	await frames(3)
	check_eq([_heard, _link._get_configuration_warnings()], [[false, true], []])


func test_it_follows_a_rename_and_keeps_its_scale_under_a_scaled_level() -> void:
	_link.reparent(_level)
	_level.scale = Vector3.ONE * 2
	build_text(_door_at(Vector3.ZERO), _level)
	var door := _link.node
	door.open()
	await physics_frames(6)
	check_near(_link.scale, Vector3.ONE)
	for targetname in ["other", "door"]:
		_level.map.entities[1].set_property(&"targetname", targetname)
		await frames(3)
		check_eq(_link.node, door if targetname == "door" else null)


func test_a_packed_scene_keeps_its_connection_and_passes_the_arguments() -> void:
	var text := world() + entity_text("logic_counter", {"targetname": "door"})
	build_text(text, _level)
	var root := Node3D.new()
	var label := Node.new()
	remove_child(_link)
	for node: Node in [_link, label]:
		root.add_child(node)
		node.owner = root
	_link.map_3d = null
	_link.connect(&"changed", label.set_process_priority, CONNECT_PERSIST)
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	root = scene.instantiate()
	_level.add_child(root)
	await frames()
	_level.find_entity_nodes("door")[0].add(3)
	check_eq(root.get_child(1).process_priority, 3)


func _door_at(corner: Vector3) -> String:
	var keys := {"targetname": "door", "travel": "0 0 32", "speed": 640, "wait": -1}
	return world() + entity_text("func_door", keys, cube(corner))
