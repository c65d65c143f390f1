class_name HammeriteClocked
extends HammeriteLogic
## The base of a logic entity that counts down time while the world runs.

## The seconds until [method _elapsed] is called. It is negative while the countdown is stopped.
var time_left := -1.0:
	set(seconds):
		var starts_or_stops := (seconds >= 0.0) != (time_left >= 0.0)
		time_left = seconds
		if starts_or_stops:
			_entity_state.update_processing()


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


## The entity may fire in every frame, so it counts as several.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 20}


func _physics_process(delta: float) -> void:
	# The tolerance absorbs rounding, so that sixty frames make exactly one second.
	if time_left - delta > 0.0001:
		time_left -= delta
	else:
		time_left = -1.0
		_elapsed()


## Called when [member time_left] runs out.
func _elapsed() -> void:
	pass


func _state_variables() -> Array[StringName]:
	return [&"time_left"]


## Only the host counts down, so a waiting entity has nothing to send.
func _save_shared_state() -> Dictionary:
	var properties := _get_runtime_properties()
	properties.erase(&"time_left")
	return properties


func _load_shared_state(state: Dictionary) -> void:
	_entity_state.set_properties(state)


func _needs_physics_frames() -> bool:
	return time_left >= 0.0


func _can_trigger() -> bool:
	return true
