class_name HammeriteTriggerMonsterjump
extends HammeriteTrigger
## Quake's volume that makes a walking character jump, unless it is a player.

## The direction of the jump, in degrees.
@export var angle := 0.0
## The forward speed of the jump.
@export var speed := 6.25
## The upward speed of the jump.
@export var height := 6.25


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.mark_length(&"speed")
	type.mark_length(&"height")
	type.set_default(&"by_players", false)
	type.set_default(&"by_rigid_bodies", false)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _affect(body: Node3D, _is_new: bool, _delta: float) -> void:
	var character := body as CharacterBody3D
	if character and character.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED:
		var jump := global_basis * HammeriteKeys.direction(self, angle) * speed
		jump.y = height if character.is_on_floor() else character.velocity.y
		character.velocity = HammeriteKeys.clamp_velocity(jump)
