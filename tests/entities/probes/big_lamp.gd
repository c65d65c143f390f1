class_name ProbeBigLamp
extends ProbeLamp

@export var weight := 40


static func _define_type(type: HammeriteEntityType) -> void:
	type.classname = "probe_floodlight"
	type.description = 'Say "hello"] @include'
	type.sizes = type.turns
	type.set_default(&"energy", 9)
