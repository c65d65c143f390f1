class_name DemoSea
extends HammeriteFuncIllusionary
## Water that reaches the horizon. Its shader reflects the sky, so it needs no lightmap, which would
## be huge.


static func _define_type(type: HammeriteEntityType) -> void:
	type.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	type.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
