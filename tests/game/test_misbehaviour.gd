extends "res://tests/entities/entity_case.gd"
## Whatever a script does while it is saved, loaded or spawned, nothing panics or crashes.

const SOURCE := """extends %s
@export var health := 1:
	get: return _enter("getter", health)
	set(value): health = _enter("setter", value)
var mood := 0
func _ready(): _enter("_ready", null)
func _save_state(): return _enter("_save_state", {"own": self})
func _load_state(_state): _enter("_load_state", null)
func _get_runtime_properties(): return _enter("_get_runtime_properties", {"mood": mood})
func _set_runtime_property(_key, _value): _enter("_set_runtime_property", null)
func _enter(hook, result):
	Engine.get_meta("probe_test").enter(self, hook)
	return result
"""
const HOOKS := [
	"getter",
	"setter",
	"_ready",
	"_save_state",
	"_load_state",
	"_get_runtime_properties",
	"_set_runtime_property",
]

var _hook := ""
var _action := Callable()
var _map_3d: HammeriteMap3D
var _state := {}
var _entered := {}


func enter(node: Node, hook: String) -> void:
	if hook == _hook:
		_hook = ""
		_entered[hook] = true
		_action.call(node)


func test_in_each_hook() -> void:
	var actions := [
		func(node): node.queue_free(),
		func(node): _free_others(node),
		func(_node): _map_3d.clear(),
		func(_node): _map_3d.build(),
		func(_node): _map_3d.reset_simulation(),
		func(_node): _map_3d.spawn_entity("probe"),
		func(_node): _map_3d.queue_free(),
	]
	for base in ["HammeritePointEntityCharacterBody3D", "RigidBody3D"]:
		_define_scene(base)
		for hook: String in HOOKS:
			for action: Callable in actions:
				await _save_and_load(hook, action)
	check_eq(_entered.size(), HOOKS.size())


func _define_scene(base: String) -> void:
	var root: Node = compile(SOURCE % base).new()
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	register("probe", HammeriteEntityType.from_scene(scene))


func _free_others(node: Node) -> void:
	for other in _map_3d.get_children():
		if other != node and other.is_node_ready():
			other.free()


func _save_and_load(hook: String, action: Callable) -> void:
	_map_3d = build_text(world() + entity_text("probe").repeat(2))
	_map_3d.spawn_entity("probe")
	for node in _map_3d.get_children().slice(1):
		node.health = 5
		node.mood = 1
	_state = _map_3d.save_state()
	_map_3d.get_child(1).health = 7
	_map_3d.get_child(1).mood = 2
	_map_3d.get_child(2).free()
	_hook = hook
	_action = action
	_map_3d.save_state()
	if _map_3d.get_map_path():
		_map_3d.load_state(_state)
	_hook = ""
	_map_3d.queue_free()
	await frames(1)
