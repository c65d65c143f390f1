class_name HammeriteFuncBossgate
extends HammeriteFuncWall
## Quake's wall that stands until the player has every rune. The game kills it.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
