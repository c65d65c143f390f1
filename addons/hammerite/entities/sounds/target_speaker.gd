class_name HammeriteTargetSpeaker
extends HammeriteAmbient
## Plays a sound that is found by its name, once for each trigger, as a loop, or at intervals.

## Whether a sound that plays once comes from the activator.
@export var at_activator := false
## The seconds between the times that the sound plays by itself.
@export var interval := 0.0
## The most seconds by which each interval is randomly longer or shorter.
@export var interval_variance := 0.0

var _time_left := 0.0
var _random := RandomNumberGenerator.new()


static func _define_type(type: HammeriteEntityType) -> void:
	type.set_default(&"loop", false)
	type.set_default(&"start_on", false)
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _physics_process(delta: float) -> void:
	_time_left -= delta
	if _time_left <= 0.0:
		_time_left = maxf(interval + interval_variance * _random.randf_range(-1.0, 1.0), 0.1)
		_play_once(self)


func play() -> void:
	var activator := HammeriteKeys.activator(self) as Node3D
	if at_activator and activator and not loop:
		_play_once(activator)
	else:
		super()


func _needs_physics_frames() -> bool:
	return interval > 0.0 or interval_variance > 0.0


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_time_left", &"_random"])


func _reset_runtime_properties() -> void:
	_time_left = 0.0
	super()
	_entity_state.update_processing()
