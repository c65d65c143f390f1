class_name HammeriteAmbientGeneric
extends HammeriteAmbient
## Plays a sound that is found by its name. A looping sound can fade, spin up and down, and waver.

const _MIN_PITCH := 0.01
const _MAX_PITCH := 2.55
## How often a co-op client is told of the oscillator, in seconds.
const _SHARED_LFO_STEP := 0.2

const _GENERIC_KEYS: Dictionary[StringName, Array] = {
	&"lfo_shape":
	[
		"none",
		"The wave of an oscillator that makes a looping sound waver.",
		["none", "square", "triangle", "random"]
	],
	&"lfo_period": [1.0, "How long one wave of the oscillator takes, in seconds."],
	&"lfo_pitch": [0.0, "The most that the oscillator adds to the pitch scale, or takes from it."],
	&"lfo_volume": [0.0, "The most that the oscillator adds to the volume, or takes from it."],
	&"spin_up_steps":
	[
		0,
		(
			"If this is above 0, the pitch rises from `start_pitch` to 2.55 in so many steps. "
			+ "An input that would stop the sound takes the next step."
		)
	],
	&"source_entity": ["", "The entity that the sound comes from, and moves with.", &"target"],
}

## How long the volume takes to rise from 0 to 1 when the sound starts, in seconds.
@export var fade_in_time := 0.0
## How long the volume takes to fall from 1 to 0 when the sound stops, in seconds.
@export var fade_out_time := 0.0
## The volume that the sound fades from and to.
@export_range(0.0, 1.0) var start_volume := 0.0
## How long the pitch takes to rise by 1 when the sound starts, in seconds.
@export var spin_up_time := 0.0
## How long the pitch takes to fall by 1 when the sound stops, in seconds.
@export var spin_down_time := 0.0
## The pitch scale that the sound spins up from and down to.
@export var start_pitch := 0.0

## Whether the sound is heard. It goes on after it has been stopped, until it has faded out.
var _is_heard := false
var _present_volume := 0.0
var _present_pitch := 1.0
## In seconds for a change by 1. Each is 0 while that value is not changing.
var _fade_time := 0.0
var _spin_time := 0.0
## How many of the `spin_up_steps` it has taken after the first.
var _further_steps := 0
## How long the oscillator has run, in seconds.
var _lfo_time := 0.0
## A node under the `source_entity`, which may have a looping sound of its own.
var _emitter: Node3D
var _has_had_emitter := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _GENERIC_KEYS)
	type.alias_input(&"PlaySound", &"play")
	type.alias_input(&"StopSound", &"stop")
	type.alias_input(&"ToggleSound", &"toggle")
	type.alias_input(&"Volume", &"play_at_volume")
	type.alias_input(&"Pitch", &"change_pitch")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_emitter):
		_emitter.queue_free()


func _physics_process(delta: float) -> void:
	_lfo_time += delta if _wavers() else 0.0
	var volume_goal := volume if is_playing else minf(start_volume, _present_volume)
	var pitch_goal := _get_running_pitch() if is_playing else minf(start_pitch, _present_pitch)
	var has_ended := false
	if _fade_time > 0.0:
		_present_volume = move_toward(_present_volume, volume_goal, delta / _fade_time)
		has_ended = _present_volume == volume_goal
		_fade_time = 0.0 if has_ended else _fade_time
	if _spin_time > 0.0:
		_present_pitch = move_toward(_present_pitch, pitch_goal, delta / _spin_time)
		has_ended = has_ended or _present_pitch == pitch_goal
		_spin_time = 0.0 if _present_pitch == pitch_goal else _spin_time
	_is_heard = is_playing or (_is_heard and not has_ended)
	_update_loop()


func stop() -> void:
	var steps := int(HammeriteKeys.amount(self, &"spin_up_steps"))
	if is_playing and steps > 0:
		_further_steps = mini(_further_steps + 1, steps)
		_switch(true, _fade_time, spin_up_time)
	else:
		super()


## Starts the sound, and raises its volume at a rate of 1 in [param seconds].
func fade_in(seconds := 1.0) -> void:
	_switch(true, seconds, spin_up_time)


## Lowers the volume at a rate of 1 in [param seconds], and then stops the sound.
func fade_out(seconds := 1.0) -> void:
	_switch(false, seconds, 0.0)


## Sets the volume, from 0 to 10, and starts the sound. At 0 it stops.
func play_at_volume(tenths := 10.0) -> void:
	if tenths > 0.0:
		volume = minf(tenths / 10.0, 1.0)
	if loop:
		_switch(tenths > 0.0, 0.0, 0.0)
	elif tenths > 0.0:
		play()


## Sets the pitch, in percent of the file's own.
func change_pitch(percent := 100.0) -> void:
	pitch_scale = clampf(percent, 1.0, 255.0) / 100.0
	_update_loop()


func _set_playing(playing: bool) -> void:
	if playing and not is_playing:
		_switch(true, fade_in_time, spin_up_time)
	elif is_playing and not playing:
		_switch(false, fade_out_time, spin_down_time)


func _switch(on: bool, fade_time: float, spin_time: float) -> void:
	is_playing = on and loop
	_fade_time = fade_time if fade_time > 0.0 else 0.0
	_spin_time = spin_time if spin_time > 0.0 else 0.0
	if not _is_heard:
		_present_volume = start_volume
		_present_pitch = start_pitch
		_further_steps = 0
		_lfo_time = 0.0
	_is_heard = is_playing or (_is_heard and _fade_time + _spin_time > 0.0)
	_update_loop()


func _update_loop() -> void:
	if not _is_heard:
		_fade_time = 0.0
		_spin_time = 0.0
	if is_playing or not _is_heard:
		_present_volume = _present_volume if _fade_time > 0.0 else volume
		_present_pitch = _present_pitch if _spin_time > 0.0 else _get_running_pitch()
	var heard_volume := _present_volume
	var heard_pitch := _present_pitch
	if _wavers():
		var wave := _get_wave()
		heard_volume = clampf(heard_volume + wave * HammeriteKeys.amount(self, &"lfo_volume"), 0, 1)
		heard_pitch += wave * HammeriteKeys.amount(self, &"lfo_pitch")
		heard_pitch = clampf(heard_pitch, _MIN_PITCH, _MAX_PITCH)
	_set_loop(_is_heard, heard_volume, heard_pitch)
	_entity_state.update_processing()


func _get_running_pitch() -> float:
	var steps := HammeriteKeys.amount(self, &"spin_up_steps")
	if steps < 1.0:
		return pitch_scale
	return lerpf(start_pitch, _MAX_PITCH, minf((_further_steps + 1) / steps, 1.0))


func _wavers() -> bool:
	return _is_heard and HammeriteKeys.word(self, &"lfo_shape") not in ["", "none"]


## Returns the oscillator's value, from -1 to 1. It follows from the time alone.
func _get_wave() -> float:
	var period := HammeriteKeys.amount(self, &"lfo_period")
	var waves := _lfo_time / period if period > 0.001 else 0.0
	var triangle := pingpong(waves * 4.0, 2.0) - 1.0
	match HammeriteKeys.word(self, &"lfo_shape"):
		"square":
			return 1.0 if triangle < 0.0 else -1.0
		"random":
			return rand_from_seed(hash(roundi(waves)))[0] % 256 / 127.5 - 1.0
	return triangle


func _get_source() -> Node3D:
	var source := HammeriteKeys.find(self, HammeriteKeys.word(self, &"source_entity"))
	if is_instance_valid(_emitter) and _emitter.get_parent() != source:
		_emitter.queue_free()
		_emitter = null
	if source == null:
		return null if _has_had_emitter else self
	if not is_instance_valid(_emitter):
		get_map_3d().set_looping_sound(self, "")
		_emitter = Node3D.new()
		_emitter.tree_exited.connect(_entity_state.update_processing, CONNECT_DEFERRED)
		source.add_child(_emitter, false, INTERNAL_MODE_BACK)
		_has_had_emitter = true
	return _emitter


## The source may have no node yet when this entity is built.
func _running_changed(is_running: bool) -> void:
	if is_running:
		_update_loop()


## A reset gives a source that has been freed a new node, which it has to look out for.
func _needs_physics_frames() -> bool:
	var has_source := is_instance_valid(_emitter) and _emitter.is_inside_tree()
	return _is_changing() or (_is_heard and _has_had_emitter and not has_source)


func _is_changing() -> bool:
	return _fade_time + _spin_time > 0.0 or _wavers()


## A steady sound follows from the keys and from `playing`, so a patch can change it.
func _save_state() -> Dictionary:
	if not _is_changing() and not (_is_heard and _further_steps > 0):
		return {}
	return {
		"volume": _present_volume,
		"pitch": _present_pitch,
		"fade": _fade_time,
		"spin": _spin_time,
		"steps": _further_steps,
		"lfo": _lfo_time,
	}


func _load_state(state: Dictionary) -> void:
	_is_heard = is_playing or not state.is_empty()
	_present_volume = state.get("volume", volume)
	_present_pitch = state.get("pitch", pitch_scale)
	_fade_time = state.get("fade", 0.0)
	_spin_time = state.get("spin", 0.0)
	_further_steps = state.get("steps", 0)
	_lfo_time = state.get("lfo", 0.0)
	_update_loop()


func _save_shared_state() -> Dictionary:
	var state := _save_state()
	if state:
		state.lfo = snappedf(_lfo_time, _SHARED_LFO_STEP)
	return state.merged({"playing": is_playing})


func _load_shared_state(state: Dictionary) -> void:
	is_playing = state.get("playing", false)
	state.erase("playing")
	_load_state(state)


func _reset_runtime_properties() -> void:
	_switch(false, 0.0, 0.0)
	super()
