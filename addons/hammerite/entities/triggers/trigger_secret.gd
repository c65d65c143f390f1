class_name HammeriteTriggerSecret
extends HammeriteTriggerOnce
## A secret place. The game counts the nodes in the Godot group `trigger_secret`, and those whose
## `is_found` is true.

## Whether a player has been here.
var is_found := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteEntitySounds.declare_message(type, "")
	HammeriteEntitySounds.declare(
		type, &"fire_sound", "secret", "The sound that plays when it is found."
	)
	type.color = Color.GOLD
	type.node_groups = [&"trigger_secret"]
	type.set_default(&"message", "You have found a secret.")
	type.set_default(&"by_characters", false)
	type.set_default(&"by_rigid_bodies", false)
	type.set_default(&"rearms", false)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _fire_targets(activator: Node) -> void:
	is_found = true
	super(activator)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"found", &"is_found")


func _reset_runtime_properties() -> void:
	is_found = false
	super()
