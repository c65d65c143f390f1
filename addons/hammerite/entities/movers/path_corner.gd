class_name HammeritePathCorner
extends HammeritePointEntityNode3D
## A point on the path of a train.

## A train has reached this corner.
@warning_ignore("unused_signal")
signal reached(train: Node)

## The name of the next corner.
@export var target := ""
## How long a train stays at this corner, in seconds. At -1 it stays until it is started again.
@export var wait := 0.0
## The speed of a train from this corner on. At 0 the train keeps its speed.
@export var speed := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.CORNFLOWER_BLUE
	type.turns = true
	type.mark_length(&"speed")
	type.alias_output(&"OnPass", &"reached")
	type.needs_world_meshes = false


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	var next := HammeriteKeys.find(self, target)
	gizmos.draw_box(get_aabb(), color)
	if next:
		gizmos.draw_arrow(position, next.position, color)
