class_name HammeriteAmbient
extends HammeriteStockNode3D
## The base of the entities that play a sound which is found by its name.

## The name of the sound, such as `ambience/drip1.wav`.
@export var sound := ""
## How loud the sound is, from 0 to 1.
@export_range(0.0, 1.0) var volume := 1.0
## How fast the sound is played.
@export var pitch_scale := 1.0
## The distance at which the sound has faded to silence. At 0 it is as loud everywhere.
@export var radius := 25.0
## Whether the sound loops until it is stopped. Otherwise each trigger plays it once.
@export var loop := true
## Whether a looping sound plays from the start.
@export var start_on := true

## Whether a looping sound is on.
var is_playing := false

var _is_built := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.color = Color.HOT_PINK
	type.mark_sound(&"sound")
	type.mark_length(&"radius")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


## Every sound that plays has to be mixed, so the entity counts as several.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 10}


func play() -> void:
	if loop:
		_set_playing(true)
	else:
		_play_once(_get_source())


func stop() -> void:
	_set_playing(false)


func toggle() -> void:
	if is_playing:
		stop()
	else:
		play()


## Returns the node that the sound comes from, or null if that is gone.
func _get_source() -> Node3D:
	return self


func _play_once(at: Node3D) -> void:
	var map_3d := get_map_3d()
	if map_3d and at and at.is_inside_tree():
		map_3d.play_sound(sound, at.global_position, radius, volume, pitch_scale)


func _set_playing(playing: bool) -> void:
	is_playing = playing and loop
	_update_loop()


func _update_loop() -> void:
	_set_loop(is_playing, volume, pitch_scale)


func _set_loop(is_heard: bool, with_volume: float, with_pitch: float) -> void:
	var map_3d := get_map_3d()
	var source := _get_source()
	if map_3d and source:
		map_3d.set_looping_sound(source, sound if is_heard else "", radius, with_volume, with_pitch)


func _apply_entity_property(_prop_name: StringName, _value: Variant) -> void:
	if _is_built:
		_update_loop()


func _can_trigger() -> bool:
	return true


func _trigger(impulse: Variant) -> void:
	if impulse is not bool or impulse != is_playing:
		toggle()


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"playing", &"is_playing", _set_playing)


func _load_state(state: Dictionary) -> void:
	super(state)
	_update_loop()


func _reset_runtime_properties() -> void:
	_is_built = true
	_set_playing(start_on)


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
	if gizmos.picked and radius > 0.0:
		gizmos.draw_sphere(position, radius, HammeriteKeys.color(entity))
