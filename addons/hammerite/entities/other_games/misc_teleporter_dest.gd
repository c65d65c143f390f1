class_name HammeriteMiscTeleporterDest
extends HammeriteInfoTeleportDestination
## Quake 3's name for info_teleport_destination.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
