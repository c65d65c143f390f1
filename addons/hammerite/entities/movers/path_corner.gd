class_name HammeritePathCorner
extends HammeritePointEntityNode3D
## A point on the path of a train.

## A train has reached this corner.
signal reached(train: Node)

const _CORNER_KEYS: Dictionary[StringName, Array] = {
	&"pass_target":
	["", "The entities that are triggered when a train reaches this corner.", &"target"],
	&"fires_once": [false, "Whether only the first train triggers them."],
	&"teleports": [false, "Whether a train jumps to this corner."],
}

## The name of the next corner.
@export var target := ""
## How long a train stays at this corner, in seconds. At -1 it stays until it is started again.
@export var wait := 0.0
## The speed of a train from this corner on. At 0 the train keeps its speed.
@export var speed := 0.0

var _has_fired := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _CORNER_KEYS)
	type.color = Color.CORNFLOWER_BLUE
	type.turns = true
	type.node_groups = [&"path_corner"]
	type.mark_length(&"speed")
	type.alias_output(&"OnPass", &"reached")
	HammeriteKeys.skip_unused_work(type)


## Called by the train.
func _on_reached(train: Node) -> void:
	reached.emit(train)
	if not _has_fired:
		_has_fired = HammeriteKeys.is_set(self, &"fires_once")
		HammeriteKeys.fire_key(self, &"pass_target", train if is_instance_valid(train) else null)


func _reset_runtime_properties() -> void:
	_has_fired = false


func _save_state() -> Dictionary:
	return {"has_fired": true} if _has_fired else {}


func _load_state(state: Dictionary) -> void:
	_has_fired = "has_fired" in state


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity)
	var next := HammeriteKeys.find(self, target)
	gizmos.draw_box(get_aabb(), color)
	if next:
		gizmos.draw_arrow(position, next.position, color)
