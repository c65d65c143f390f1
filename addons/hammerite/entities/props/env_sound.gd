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

var _player := AudioStreamPlayer3D.new()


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
	is_playing = sound != null
	if is_playing and _entity_state.is_running and is_inside_tree():
		_player.play()


func stop() -> void:
	is_playing = false
	_player.stop()


func toggle() -> void:
	if is_playing:
		stop()
	else:
		play()


func _on_finished() -> void:
	is_playing = false
	if loop:
		play()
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
		play()


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	if loop:
		toggle()
	else:
		play()


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"playing", &"is_playing", _set_playing)


func _set_playing(playing: bool) -> void:
	if playing != is_playing:
		toggle()


func _reset_runtime_properties() -> void:
	stop()
	if start_on:
		play()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
	if gizmos.picked and radius > 0.0:
		gizmos.draw_sphere(position, radius, HammeriteKeys.color(entity))


func _get_editor_handles() -> Array:
	var edge := position + Vector3.RIGHT * maxf(radius, 1.0)
	return [HammeriteEditorHandle.create(&"radius", edge, Vector3.RIGHT)]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"radius", position.distance_to(to))
