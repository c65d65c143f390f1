class_name HammeriteTriggerRelay
extends HammeriteLogicRelay
## Quake's name for logic_relay.


static func _define_type(type: HammeriteEntityType) -> void:
	# It is often drawn as a brush, which is neither seen nor solid.
	type.drawn = false
	type.collision = HammeriteEntityType.COLLISION_NONE
