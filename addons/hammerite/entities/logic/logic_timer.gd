class_name HammeriteLogicTimer
extends HammeriteClocked
## Fires repeatedly, at a fixed or a random interval.

signal timer
signal timer_low
signal timer_high

const _TIMER_KEYS: Dictionary[StringName, Array] = {
	&"alternates":
	[false, "Whether it fires `timer_low` and `timer_high` in turn, in place of `timer`."],
}

## The time between firings, in seconds. Source's `RefireTime` key also sets it.
@export var interval := 1.0
## The shortest random interval, in seconds.
@export var random_min := 0.0
## The longest random interval, in seconds. If this is above 0, every interval is random.
@export var random_max := 0.0
## Whether the timer stops after it has fired once.
@export var once := false
## Whether the timer waits to be started.
@export var start_disabled := false

## It is seeded from Godot's global generator, whose own state cannot be saved.
var _random := RandomNumberGenerator.new()
var _was_low := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _TIMER_KEYS)
	HammeriteKeys.declare_targets(type)
	type.alias_input(&"Enable", &"start")
	type.alias_input(&"ResetTimer", &"start")
	type.alias_input(&"Disable", &"stop")
	type.alias_input(&"FireTimer", &"fire")
	type.alias_input(&"RefireTime", &"interval")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func start() -> void:
	var seconds := _random.randf_range(random_min, random_max) if random_max > 0.0 else interval
	time_left = maxf(seconds, 0.0)


func stop() -> void:
	time_left = -1.0


func toggle() -> void:
	if time_left >= 0.0:
		stop()
	else:
		start()


## Fires the timer now, without changing its countdown.
func fire() -> void:
	if HammeriteKeys.is_set(self, &"alternates"):
		_was_low = not _was_low
		(timer_low if _was_low else timer_high).emit()
	else:
		timer.emit()
	HammeriteKeys.fire_targets(self, null)


func _elapsed() -> void:
	if not once:
		start()
	fire()


func _trigger(_impulse: Variant) -> void:
	toggle()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	# A random interval is another in each run, so even the first one has to be saved.
	state.add_saved([&"_random"])
	state.add_saved_if_set([&"_was_low"])
	if random_max > 0.0:
		state.add_saved([&"time_left"])


func _reset_runtime_properties() -> void:
	_was_low = false
	_random.seed = randi()
	start()
	if start_disabled:
		stop()
