class_name HammeriteEntitySounds
extends RefCounted
## Helpers that give an entity keys for its sounds, and play the sounds that those name.
##
## If the game has no file for the value of such a key, the key's default is played. The key
## `sound_radius`, if the entity has one, says how far its sounds are heard.

## How far a sound is heard by default, in metres.
const RADIUS := 1000.0 / 32
## How far Quake's steady sounds are heard, in metres.
const AMBIENT_RADIUS := 333.0 / 32
const RADIUS_KEY: Dictionary[StringName, Array] = {
	&"sound_radius": [RADIUS, "The distance at which its sounds have faded to silence.", true],
}


## Declares [param key] as the name of a sound, unless the type's script exports such a variable.
static func declare(
	type: HammeriteEntityType, key: StringName, default: String, help: String
) -> void:
	HammeriteKeys.declare_keys(type, {key: [default, help, &"sound"]})


## Declares the keys of an entity that moves. Their defaults are [param kind] with `_move` and
## `_stop`, or nothing if that is empty.
static func declare_movement(type: HammeriteEntityType, kind: String) -> void:
	declare(type, &"start_sound", "", "The sound that plays when it starts to move.")
	declare(
		type, &"move_sound", kind + "_move" if kind else "", "The sound that loops as it moves."
	)
	declare(
		type, &"stop_sound", kind + "_stop" if kind else "", "The sound that plays as it stops."
	)
	HammeriteKeys.declare_keys(type, RADIUS_KEY)


## Declares `message_sound`, which the input `show_message` plays.
static func declare_message(type: HammeriteEntityType, default := "message") -> void:
	declare(type, &"message_sound", default, "The sound that plays with its message.")


## Plays the sound of [param key] once, at [param source] or else at [param node] itself. Co-op
## clients hear it too.
static func play(node: Node3D, key: StringName, source: Node = null) -> void:
	var map_3d := HammeriteMap3D.get_level_of(node)
	var place: Node3D = source if source is Node3D else node
	if map_3d and place.is_inside_tree():
		var names := HammeriteMap3D.get_sound_names(node, key)
		map_3d.play_sound(names, place.global_position, _get_radius(node))


## Makes the sound of [param key] the one that loops at [param node]. An empty key ends it.
static func set_loop(node: Node3D, key: StringName, volume := 1.0) -> void:
	var map_3d := HammeriteMap3D.get_level_of(node)
	if map_3d:
		var names := HammeriteMap3D.get_sound_names(node, key)
		map_3d.set_looping_sound(node, names, _get_radius(node), volume)


static func _get_radius(node: Node3D) -> float:
	var radius: Variant = HammeriteMap3D.get_entity_value(node, &"sound_radius")
	return radius if radius is float else RADIUS
