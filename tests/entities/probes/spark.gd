class_name ProbeSpark
extends HammeriteEntityComponent


static func _get_tag() -> StringName:
	return &"probe.spark"
