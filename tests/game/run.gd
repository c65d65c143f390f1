extends Node
## Plays a map with a player that jumps from entity to entity and sets things off, and writes down
## what happens in each physics frame.

const Visitor := preload("res://tests/io/visitor.gd")


class Wanderer:
	extends Visitor

	var map_3d: HammeriteMap3D
	var random := RandomNumberGenerator.new()

	func _physics_process(delta: float) -> void:
		position += velocity * delta
		if random.randi() % 6 != 0:
			return
		var entities := map_3d.map.entities
		var entity := entities[random.randi() % entities.size()]
		while not _is_of_interest(entity):
			entity = entities[random.randi() % entities.size()]
		var node := map_3d.get_entity_node(entity)
		if node and random.randi() % 2 == 0:
			map_3d.fire_input(node, ["use", "trigger"][random.randi() % 2], null, self)
		elif node:
			position = entity.get_aabb().get_center()
			velocity = Vector3(random.randfn(), 0, random.randfn()) * 3

	func _is_of_interest(entity: HammeriteEntity) -> bool:
		var is_wired := entity.has_property(&"targetname") or entity.get_brush_count() > 0
		return is_wired and entity.classname != "trigger_changelevel"

	func _save_state() -> Dictionary:
		return {"random": random}

	func _load_state(state: Dictionary) -> void:
		random = state.random


var map_3d := HammeriteMap3D.new()

var _player := Wanderer.new()
var _calls := []
var _watched := []


func begin(path: String, random_seed: int) -> void:
	_player.map_3d = map_3d
	_player.random.seed = random_seed
	_player.position.y = 1000
	_player.add_to_group(&"player")
	map_3d.settings.texture_dirs = ["res://level/textures"]
	map_3d.level_change_requested.connect(func(_path, _landmark, _activator): pass)
	map_3d.input_called.connect(_on_input_called)
	add_child(map_3d)
	add_child(_player)
	map_3d.load_map(path)
	for entity in map_3d.map.entities:
		var node := map_3d.get_entity_node(entity)
		# Physics does not repeat the motion of rigid bodies exactly.
		if node is RigidBody3D:
			node.free()
		elif node and node.get_script() and _player._is_of_interest(entity):
			_watched.append(entity)


## Returns a line for each of the next frames: the inputs, and what has changed in the entities.
func record(frame_count: int) -> Array:
	var lines := []
	var states := {}
	for _frame in frame_count:
		_calls = []
		await get_tree().physics_frame
		var line := [_player.position, _calls.duplicate()]
		for entity: HammeriteEntity in _watched:
			var node := map_3d.get_entity_node(entity)
			var state := (
				[node.transform, node.visible, node.get_runtime_properties()] if node else []
			)
			if states.get(entity) != state:
				states[entity] = state
				line.append([entity.get_location().get_file(), state])
		lines.append(line)
	return lines


func _on_input_called(sender, output, receiver, input, parameter, activator) -> void:
	var nodes := [sender, receiver, activator].map(_describe)
	_calls.append([nodes, output, input, parameter])


func _describe(node: Node) -> String:
	return node.entity.get_location().get_file() if node and "entity" in node else str(node != null)
