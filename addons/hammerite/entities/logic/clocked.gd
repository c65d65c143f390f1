class_name HammeriteClocked
extends HammeriteLogic
## The base of a logic entity that counts time down, while the world runs.

## Seconds until [method _elapsed]; negative while it is stopped.
var time_left := -1.0:
	set(seconds):
		time_left = seconds
		set_physics_process(_is_running and seconds >= 0.0)

var _is_running := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.needs_world_meshes = false


## It may fire in every frame.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 20}


func _ready() -> void:
	time_left = time_left


func _physics_process(delta: float) -> void:
	# A frame's length is not exact, and sixty of them must make a second.
	if time_left - delta > 0.0001:
		time_left -= delta
	else:
		time_left = -1.0
		_elapsed()


func _elapsed() -> void:
	pass


func _state_variables() -> Array[StringName]:
	return [&"time_left"]


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_is_running = true
	time_left = time_left


func _stop_simulation() -> void:
	_is_running = false
	time_left = time_left


func _can_trigger() -> bool:
	return true
