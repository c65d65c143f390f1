class_name HammeriteTriggerRelay
extends HammeriteLogicRelay
## Quake's name for logic_relay.


static func _define_type(type: HammeriteEntityType) -> void:
	# Quake maps often give this entity a brush, which is neither drawn nor solid.
	type.drawn = false
	type.collision = HammeriteEntityType.COLLISION_NONE
