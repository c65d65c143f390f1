class_name HammeriteFuncEpisodegate
extends HammeriteFuncWall
## Quake's wall that shuts an episode which is finished. It is hidden until it is triggered.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"start_hidden", true)
