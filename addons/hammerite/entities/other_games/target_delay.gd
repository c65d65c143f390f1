class_name HammeriteTargetDelay
extends HammeriteClocked
## Quake 3's delay. A trigger during the wait starts the wait again.

## The time from a trigger until the targets fire, in seconds.
@export var wait := 1.0
## The most seconds by which the wait is longer or shorter, at random.
@export var random := 0.0

var _activator: Node
## It is seeded from Godot's global generator, whose own state cannot be saved.
var _random := RandomNumberGenerator.new()


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	HammeriteKeys.declare_targets(type)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _trigger(_impulse: Variant) -> void:
	_activator = HammeriteKeys.activator(self)
	_start_waiting()


func _start_waiting() -> void:
	time_left = maxf(wait + _random.randf_range(-random, random), 0.0)


func _elapsed() -> void:
	HammeriteKeys.fire_targets(self, _activator if is_instance_valid(_activator) else null)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_random"])
	state.add_saved_if_set([&"_activator"])


func _reset_runtime_properties() -> void:
	time_left = -1.0
	_activator = null
	_random.seed = randi()
