class_name HammeriteEnvSound
extends HammeriteStockNode3D
## Plays a sound at its position.

## The sound has played to its end.
signal finished

## The sound to play.
@export var sound: AudioStream
## The volume, in decibels.
@export_range(-80.0, 12.0) var volume_db := 0.0
## How far away the sound can be heard. At 0 there is no limit.
@export var radius := 0.0
## Whether the sound plays as soon as the world runs.
@export var start_on := false
## Whether the sound starts again when it ends.
@export var loop := false

## Whether the sound is playing, or will play when the world runs.
var is_playing := false

var _player := HammeriteMap3D.new_audio_player()
## How often the sound has been started. On a client it is -1 until the host has said.
var _starts := -1
## Where in the sound it goes on when the world next runs, in seconds.
var _resume_position := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.HOT_PINK
	type.mark_length(&"radius")
	type.alias_input(&"PlaySound", &"play")
	type.alias_input(&"StopSound", &"stop")
	type.alias_input(&"ToggleSound", &"toggle")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


## Every sound that plays has to be mixed, so the entity counts as several.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 10}


func _init() -> void:
	_player.name = "Player"
	_player.finished.connect(_on_finished)
	add_child(_player)


func play() -> void:
	_starts = maxi(_starts, 0) + 1
	_play_from(0.0)


func stop() -> void:
	is_playing = false
	_player.stop()


func toggle() -> void:
	if is_playing:
		stop()
	else:
		play()


func _play_from(seconds: float) -> void:
	is_playing = sound != null
	_resume_position = seconds
	if is_playing and _entity_state.is_running and is_inside_tree():
		_player.play(seconds)


func _on_finished() -> void:
	is_playing = false
	if loop:
		_play_from(0.0)
	finished.emit()


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	_player.volume_db = volume_db
	_player.max_distance = maxf(radius, 0.0)
	if prop_name == &"sound":
		_player.stream = sound


func _running_changed(is_running: bool) -> void:
	if not is_running:
		_player.stream_paused = true
	elif _player.stream_paused:
		_player.stream_paused = false
	elif is_playing:
		_play_from(_resume_position)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	if loop:
		toggle()
	else:
		play()


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"playing", &"is_playing", _set_playing)


func _save_state() -> Dictionary:
	var has_begun := _player.has_stream_playback()
	return {"position": _player.get_playback_position() if has_begun else _resume_position}


func _load_state(state: Dictionary) -> void:
	if is_playing:
		_player.stop()
		_play_from(state.get("position", 0.0))


func _runs_on_clients() -> bool:
	return true


func _save_shared_state() -> Dictionary:
	return {"playing": is_playing, "starts": maxi(_starts, 0)}


## A short sound may have ended on the host before it was sent, and is played all the same.
func _load_shared_state(state: Dictionary) -> void:
	var is_started: bool = state.playing if _starts < 0 else state.starts != _starts
	_starts = state.starts
	if is_started and (state.playing or not loop):
		_play_from(0.0)
	elif not state.playing:
		stop()


func _set_playing(playing: bool) -> void:
	if playing != is_playing:
		toggle()


func _reset_runtime_properties() -> void:
	stop()
	_starts = -1
	if start_on:
		_play_from(0.0)


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
	if gizmos.picked and radius > 0.0:
		gizmos.draw_sphere(position, radius, HammeriteKeys.color(entity))


func _get_editor_handles() -> Array:
	var edge := position + Vector3.RIGHT * maxf(radius, 1.0)
	return [HammeriteEditorHandle.create(&"radius", edge, Vector3.RIGHT)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"radius", position.distance_to(to))
