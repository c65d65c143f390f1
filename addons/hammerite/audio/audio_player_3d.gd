class_name HammeriteAudioPlayer3D
extends AudioStreamPlayer3D
## Plays a sound that is heard through the level's portals.
##
## It seems to come from the doorway that it last passes, is as weak as the length of its path
## makes it, and is muffled by each shut door. Its own position and volume stay as you set them.

## It runs after the game's own nodes, which therefore never see it displaced.
const _PRIORITY := 1 << 20
## The fewest seconds between two searches for the path.
const _SEARCH_INTERVAL := 0.1
## A long search is made less often, so that it takes no more than this share of the time.
const _SEARCH_SHARE := 0.002
## A listener that goes this many metres in one step has been teleported.
const _JUMP := 3.0
## Seconds in which the sound moves most of the way to a new path.
const _GLIDE := 0.08
## What the filter of distant sounds is set to behind a door.
const _MUFFLED_HZ := 700.0
const _MUFFLED_DB := -36.0

## The level that it is heard through. By default, that is the one that it is under, or else the
## first in its world.
@export var map_3d: HammeriteMap3D

## The result of [method HammeriteMap3D.trace_sound].
var _way := {}
## Where the listener was in the last step.
var _ear := Vector3.ZERO
## Seconds until the next search. It is NAN while the sound is not playing.
var _countdown := NAN
## From its true position to where it seems to be.
var _offset := Vector3.ZERO
var _gain := 1.0
## Its own properties, while it is displaced.
var _own: Array = []
## A script that extends this one may have an `_init` that does not call that of its base.
var _displacer := _add_displacer()


## Displaces its parent just before Godot works out that player's volume for each speaker.
class Displacer:
	extends Node

	func _physics_process(delta: float) -> void:
		get_parent().call(&"_displace", delta)


func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PHYSICS_PROCESS:
		_restore()
	elif what == NOTIFICATION_ENTER_TREE:
		process_physics_priority = _PRIORITY
		_displacer.process_physics_priority = _PRIORITY - 1


## Returns the global position that the sound now seems to come from.
func get_heard_position() -> Vector3:
	return global_position + _offset


## Returns the share of the sound that reaches the listener through shut doors, from 0 to 1. It is 0
## if there is no way within [member AudioStreamPlayer3D.max_distance].
func get_heard_gain() -> float:
	return _gain


func _add_displacer() -> Node:
	var displacer := Displacer.new()
	add_child(displacer, false, INTERNAL_MODE_FRONT)
	# Godot emits this while the player is displaced.
	finished.connect(_restore)
	return displacer


func _displace(delta: float) -> void:
	if not is_physics_processing_internal():
		_countdown = NAN
		return
	_follow_listener(delta)
	if _offset.is_zero_approx() and is_equal_approx(_gain, 1.0):
		return
	_own = [position, volume_db, attenuation_filter_cutoff_hz, attenuation_filter_db]
	global_position += _offset
	volume_db += linear_to_db(maxf(_gain, 1e-5))
	var muffling := minf((1.0 - _gain) * 2.0, 1.0)
	var cutoff := minf(attenuation_filter_cutoff_hz, _MUFFLED_HZ)
	attenuation_filter_cutoff_hz = lerpf(attenuation_filter_cutoff_hz, cutoff, muffling)
	attenuation_filter_db = minf(attenuation_filter_db, _MUFFLED_DB * muffling)


func _restore() -> void:
	if not _own.is_empty():
		position = _own[0]
		volume_db = _own[1]
		attenuation_filter_cutoff_hz = _own[2]
		attenuation_filter_db = _own[3]
		_own.clear()


func _follow_listener(delta: float) -> void:
	var listener: Node3D = get_viewport().get_audio_listener_3d()
	listener = listener if listener else get_viewport().get_camera_3d()
	var is_everywhere := attenuation_model == ATTENUATION_DISABLED and max_distance == 0.0
	if listener == null or is_everywhere:
		_offset = Vector3.ZERO
		_gain = 1.0
		return
	var is_new := is_nan(_countdown) or listener.global_position.distance_to(_ear) > _JUMP
	_ear = listener.global_position
	_countdown -= delta
	if is_new or _countdown <= 0.0:
		var began := Time.get_ticks_usec()
		var level := _find_level()
		_way = level.trace_sound(global_position, _ear, max_distance) if level else {"gain": 1.0}
		_countdown = maxf(_SEARCH_INTERVAL, (Time.get_ticks_usec() - began) / 1e6 / _SEARCH_SHARE)
	var weight := 1.0 if is_new else 1.0 - exp(-delta / _GLIDE)
	_gain = lerpf(_gain, _way.get("gain", 0.0) as float, weight)
	if not _way.is_empty():
		_offset = _offset.lerp(_get_offset(), weight)


## The sound seems to lie behind the last bend of its path, as far away as the path is long.
func _get_offset() -> Vector3:
	var path: PackedVector3Array = _way.get("path", PackedVector3Array())
	if path.size() < 3:
		return Vector3.ZERO
	var rest: float = _way.length - path[-2].distance_to(path[-1])
	return path[-2] + _ear.direction_to(path[-2]) * rest - global_position


func _find_level() -> HammeriteMap3D:
	if is_instance_valid(map_3d):
		return map_3d
	var found: HammeriteMap3D = null
	for level: HammeriteMap3D in get_tree().get_nodes_in_group(&"_hammerite_levels"):
		if level.is_ancestor_of(self):
			return level
		if found == null and level.get_world_3d() == get_world_3d():
			found = level
	return found
