class_name HammeriteAmbientGeneric
extends HammeriteAmbient
## Plays a sound that is found by its name. A looping sound can fade, and can spin up and down.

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


static func _define_type(type: HammeriteEntityType) -> void:
	type.alias_input(&"PlaySound", &"play")
	type.alias_input(&"StopSound", &"stop")
	type.alias_input(&"ToggleSound", &"toggle")
	type.alias_input(&"Volume", &"play_at_volume")
	type.alias_input(&"Pitch", &"change_pitch")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func _physics_process(delta: float) -> void:
	var volume_goal := volume if is_playing else minf(start_volume, _present_volume)
	var pitch_goal := pitch_scale if is_playing else minf(start_pitch, _present_pitch)
	var has_ended := false
	if _fade_time > 0.0:
		_present_volume = move_toward(_present_volume, volume_goal, delta / _fade_time)
		has_ended = _present_volume == volume_goal
		_fade_time = 0.0 if has_ended else _fade_time
	if _spin_time > 0.0:
		_present_pitch = move_toward(_present_pitch, pitch_goal, delta / _spin_time)
		has_ended = has_ended or _present_pitch == pitch_goal
		_spin_time = 0.0 if _present_pitch == pitch_goal else _spin_time
	_is_heard = is_playing or not has_ended
	_update_loop()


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
	_is_heard = is_playing or (_is_heard and _fade_time + _spin_time > 0.0)
	_update_loop()


func _update_loop() -> void:
	if not _is_heard:
		_fade_time = 0.0
		_spin_time = 0.0
	if is_playing or not _is_heard:
		_present_volume = _present_volume if _fade_time > 0.0 else volume
		_present_pitch = _present_pitch if _spin_time > 0.0 else pitch_scale
	_set_loop(_is_heard, _present_volume, _present_pitch)
	_entity_state.update_processing()


func _needs_physics_frames() -> bool:
	return _fade_time + _spin_time > 0.0


## A steady sound follows from the keys and from `playing`, so a patch can change it.
func _save_state() -> Dictionary:
	if not _needs_physics_frames():
		return {}
	return {
		"volume": _present_volume, "pitch": _present_pitch, "fade": _fade_time, "spin": _spin_time
	}


func _load_state(state: Dictionary) -> void:
	_is_heard = is_playing or not state.is_empty()
	_present_volume = state.get("volume", volume)
	_present_pitch = state.get("pitch", pitch_scale)
	_fade_time = state.get("fade", 0.0)
	_spin_time = state.get("spin", 0.0)
	_update_loop()


func _save_shared_state() -> Dictionary:
	return _save_state().merged({"playing": is_playing})


func _load_shared_state(state: Dictionary) -> void:
	is_playing = state.get("playing", false)
	state.erase("playing")
	_load_state(state)


func _reset_runtime_properties() -> void:
	_switch(false, 0.0, 0.0)
	super()
