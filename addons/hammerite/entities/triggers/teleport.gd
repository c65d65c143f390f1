class_name HammeriteTeleport
extends RefCounted
## Moves a body as the keys of a teleporter say.

const _MAX_VICTIMS := 256
const KEYS: Dictionary[StringName, Array] = {
	&"exit_speed":
	[0.0, "The speed at which a body leaves, in the direction that the destination faces.", true],
	&"keep_world_velocity":
	[false, "Whether a body keeps its velocity, in the direction that it had."],
	&"teleport_sound": ["teleport", "The sound that plays at both ends.", &"sound"],
	&"keep_facing": [false, "Whether a body is not turned."],
	&"landmark":
	[
		"",
		"An entity. A body keeps its direction, and its place as seen from that entity.",
		&"target"
	],
	&"aligns_feet":
	[false, "Whether the bottom of a body is put at the destination, and not its origin."],
	&"exit_height": [0.0, "How far above the destination a body is put.", true],
	&"takes_turns": [false, "Whether several destinations with one name are used in turn."],
	&"telefrag_damage":
	[0.0, "The damage that a body takes if it is in the way at the destination."],
}


## Returns one of the nodes that [param target] finds, or null. [param turn] chooses among several,
## and 0 gives the first.
static func find_destination(teleporter: Node3D, target: String, turn := 0) -> Node3D:
	var map_3d := HammeriteMap3D.get_level_of(teleporter)
	if map_3d == null or target.is_empty():
		return null
	var found := map_3d.find_entity_nodes(target, teleporter)
	return found[turn % found.size()] as Node3D if found else null


## Moves [param body] to [param goal]. It leaves at the `exit_speed`, or at [param speed] if that is
## more.
static func move(teleporter: Node3D, body: Node3D, goal: Node3D, speed := 0.0) -> void:
	var facing := goal.global_basis.z
	var landmark := HammeriteKeys.find(teleporter, HammeriteKeys.word(teleporter, &"landmark"))
	if landmark or HammeriteKeys.is_set(teleporter, &"keep_facing"):
		facing = -HammeriteTouch.view_direction(body)
	var arrival := Transform3D(Basis(Vector3.UP, atan2(facing.x, facing.z)), goal.global_position)
	var box := HammeriteTouch.bounds(body)
	box.position -= body.global_position
	arrival.origin.y += HammeriteKeys.amount(teleporter, &"exit_height")
	if landmark:
		arrival.origin += body.global_position - landmark.global_position
	elif HammeriteKeys.is_set(teleporter, &"aligns_feet"):
		arrival.origin.y -= box.position.y
	var velocity := -arrival.basis.z * maxf(speed, HammeriteKeys.amount(teleporter, &"exit_speed"))
	if speed == 0.0 and HammeriteKeys.is_set(teleporter, &"keep_world_velocity"):
		velocity = HammeritePush.get_velocity(body)
	var victims := _find_victims(teleporter, body, AABB(box.position + arrival.origin, box.size))
	for end: Node3D in [body, goal]:
		HammeriteEntitySounds.play(teleporter, &"teleport_sound", end)
	HammeriteMap3D.get_level_of(teleporter).teleport(
		body, arrival, HammeriteKeys.clamp_velocity(velocity)
	)
	for victim: Variant in victims:
		if is_instance_valid(victim):
			HammeriteTouch.hurt(
				victim, HammeriteKeys.amount(teleporter, &"telefrag_damage"), teleporter
			)


static func _find_victims(teleporter: Node3D, body: Node3D, box: AABB) -> Array[Node]:
	var victims: Array[Node] = []
	if HammeriteKeys.amount(teleporter, &"telefrag_damage") <= 0.0 or not box.has_volume():
		return victims
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = BoxShape3D.new()
	(query.shape as BoxShape3D).size = box.size
	query.transform.origin = box.get_center()
	for hit in body.get_world_3d().direct_space_state.intersect_shape(query, _MAX_VICTIMS):
		if hit.collider is CharacterBody3D and hit.collider != body and hit.collider not in victims:
			victims.append(hit.collider)
	return victims
