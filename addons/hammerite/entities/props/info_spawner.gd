class_name HammeriteInfoSpawner
extends HammeriteClocked
## Puts copies of a scene where it stands, as its children.

signal spawned(node: Node)
## The last of its copies has gone.
signal all_dead
## It has made its total.
signal exhausted

@export var scene: PackedScene
## How many it makes at a time.
@export_range(1, 64) var count := 1
## It makes no more while this many are there.
@export_range(1, 256) var max_alive := 16
## How many it makes in all; 0 is without end.
@export var total := 0
## Seconds between spawns, once it is started.
@export var interval := 1.0
## It is started as soon as the world runs.
@export var start_on := false

## How many it has made.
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


## As many of its scene may be there at once.
static func _get_cost(source: HammeriteEntity) -> Dictionary:
	return {"entities": 20, "copies": source.get_property(&"max_alive")}


func spawn() -> void:
	for _copy in count:
		if scene == null or _alive.size() >= max_alive or (total > 0 and made >= total):
			return
		var node := scene.instantiate()
		HammeriteKeys.light_by_probes(node)
		made += 1
		var is_last := made == total
		_alive.append(node)
		node.tree_exiting.connect(_forget.bind(node), CONNECT_ONE_SHOT)
		if not _is_running:
			node.process_mode = Node.PROCESS_MODE_DISABLED
		add_child(node, true)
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


func _forget(node: Node) -> void:
	if _alive == [node]:
		# Outputs may add nodes, which cannot be done while one is leaving.
		_report_deaths.call_deferred()
	_alive.erase(node)


func _report_deaths() -> void:
	if _alive.is_empty() and is_inside_tree():
		all_dead.emit()


func _elapsed() -> void:
	time_left = maxf(interval, 0.0)
	spawn()


func _trigger(_impulse: Variant) -> void:
	spawn()


func _start_simulation() -> void:
	super()
	for node in _alive:
		node.set_deferred(&"process_mode", Node.PROCESS_MODE_INHERIT)


func _stop_simulation() -> void:
	super()
	for node in _alive:
		node.set_deferred(&"process_mode", Node.PROCESS_MODE_DISABLED)


func _state_variables() -> Array[StringName]:
	return [&"time_left", &"made"]


func _reset_runtime_properties() -> void:
	kill_all()
	_alive.clear()
	made = 0
	time_left = 0.0 if start_on else -1.0
