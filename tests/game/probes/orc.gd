class_name ProbeOrc
extends HammeritePointEntityCharacterBody3D
## An enemy with the habits of real ones: setters, work in `_ready()`, stats, and a slow death.

const Stats := preload("res://tests/game/probes/stats.gd")

@export var max_health := 10:
	set(value):
		max_health = value
		health = value
@export var health := 10
@export var strength := 1
@export var escorts := 0
@export var stats := Stats.new()
@export var awake := false:
	set(value):
		awake = value
		set_physics_process(value)

var _is_dying := false


func _ready() -> void:
	strength *= 2
	set_physics_process(awake)
	for _escort in escorts:
		get_map_3d().spawn_entity("info_target", {"targetname": "escort"})


func _physics_process(_delta: float) -> void:
	pass


func die() -> void:
	_is_dying = true
	collision_layer = 0
	create_tween().tween_callback(queue_free).set_delay(0.1)
