class_name HammeriteFilterActivatorName
extends HammeriteLogic
## Lets only the entities with a given name activate a trigger, whose `filter` key names this
## entity.

## The targetname that passes. It may end in `*`, or be `!player`.
@export var activator_name := ""
## Whether everything else passes instead.
@export var negated := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_target(&"activator_name")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


## Called by a trigger.
func _passes(body: Node) -> bool:
	return (body in get_map_3d().find_entity_nodes(activator_name)) != negated
