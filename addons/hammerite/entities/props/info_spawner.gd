class_name HammeriteInfoSpawner
extends HammeriteClocked
## Spawns entities of a class at its position, or instances of a scene as its children.

signal spawned(node: Node)
## The last living instance has been removed.
signal all_dead
## The spawner has made its total.
signal exhausted

## The classname of the entities to spawn. If it is empty, the scene is spawned.
@export var spawn_class := ""
## The targetname that entities of that class are given.
@export var spawn_name := ""
## The scene to spawn.
@export var scene: PackedScene
## How many instances are spawned at a time.
@export_range(1, 64) var count := 1
## The spawner makes no more instances while this many exist.
@export_range(1, 256) var max_alive := 16
## How many instances the spawner makes in all. At 0 there is no limit.
@export var total := 0
## The time between spawns once the spawner is started, in seconds.
@export var interval := 1.0
## Whether the spawner starts as soon as the world runs.
@export var start_on := false

## How many instances the spawner has made.
var made := 0

var _alive: Array[Node] = []


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.ORANGE_RED
	type.turns = true
	type.alias_input(&"Enable", &"start")
	type.alias_input(&"Disable", &"stop")
	type.alias_output(&"OnSpawnNPC", &"spawned")
	type.alias_output(&"OnAllSpawned", &"exhausted")
	type.needs_world_meshes = false


## Up to `max_alive` instances may exist at once.
static func _get_cost(source: HammeriteEntity) -> Dictionary:
	return {
		"entities": 20,
		"copies": source.get_property(&"max_alive"),
		"spawns": source.get_property(&"spawn_class"),
	}


func spawn() -> void:
	for _copy in count:
		if _alive.size() >= max_alive or (total > 0 and made >= total):
			return
		var node := _make_instance()
		if node == null:
			return
		made += 1
		var is_last := made == total
		_watch(node)
		spawned.emit(node)
		if is_last:
			stop()
			exhausted.emit()


func start() -> void:
	if time_left < 0.0:
		time_left = 0.0


func stop() -> void:
	time_left = -1.0


func toggle() -> void:
	time_left = 0.0 if time_left < 0.0 else -1.0


func kill_all() -> void:
	for node in _alive:
		node.queue_free()


func _make_instance() -> Node:
	var map_3d := get_map_3d()
	if map_3d == null:
		return null
	if spawn_class.strip_edges().is_empty():
		return map_3d.spawn_scene(scene, self) if scene else null
	# A map's yaw of 0 faces its +X, which is Godot's +Z.
	var keys := {"origin": position, "angle": rad_to_deg(rotation.y) + 180.0}
	if spawn_name:
		keys["targetname"] = spawn_name
	return map_3d.spawn_entity(spawn_class, keys)


func _watch(node: Node) -> void:
	_alive.append(node)
	node.tree_exiting.connect(_on_instance_exiting.bind(node), CONNECT_ONE_SHOT)


func _on_instance_exiting(node: Node) -> void:
	if _alive == [node]:
		# An output may add nodes, which Godot forbids while a node is leaving the tree.
		_emit_all_dead.call_deferred()
	_alive.erase(node)


func _emit_all_dead() -> void:
	if _alive.is_empty() and is_inside_tree():
		all_dead.emit()


func _elapsed() -> void:
	time_left = maxf(interval, 0.0)
	spawn()


func _trigger(_impulse: Variant) -> void:
	spawn()


func _save_state() -> Dictionary:
	return super().merged({"alive": _alive})


func _load_state(state: Dictionary) -> void:
	super(state)
	for node: Variant in state.get("alive", []):
		if node is Node and node not in _alive:
			_watch(node)


func _state_variables() -> Array[StringName]:
	return [&"time_left", &"made"]


func _reset_runtime_properties() -> void:
	kill_all()
	_alive.clear()
	made = 0
	time_left = 0.0 if start_on else -1.0
