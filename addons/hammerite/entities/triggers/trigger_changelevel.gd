class_name HammeriteTriggerChangelevel
extends HammeriteTrigger
## A volume that takes the players to another level when one of them enters it.

## Physics reports the bodies that a level starts with within this many frames.
const _ARRIVAL_FRAMES := 4

## The next map, relative to this one. The extension may be left off.
@export var map := ""
## The name of an entity that both maps have, such as an info_landmark. The players keep their place
## beside it. If this is empty, they are put at the next map's start.
@export var landmark := ""

## While this is above 0, a player in the volume has arrived there, and has to leave it first.
var _arrival_frames := 0


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.SPRING_GREEN
	type.mark_level(&"map")
	type.alias_input(&"ChangeLevel", &"trigger")
	type.alias_output(&"OnChangeLevel", &"triggered")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _physics_process(delta: float) -> void:
	super(delta)
	if _arrival_frames > 0:
		_arrival_frames -= 1
		_entity_state.update_processing()


func _start_simulation() -> void:
	_arrival_frames = _ARRIVAL_FRAMES
	super()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_arrival_frames"])


func _load_state(state: Dictionary) -> void:
	super(state)
	if HammeriteKeys.is_revisited(self):
		_arrival_frames = _ARRIVAL_FRAMES


func _accepts(body: Node3D) -> bool:
	return body.is_in_group(&"player") and super(body)


func _affect(body: Node3D, is_new: bool, delta: float) -> void:
	if _arrival_frames == 0:
		super(body, is_new, delta)


func _fire_targets(activator: Node) -> void:
	super(activator)
	var map_3d := get_map_3d()
	if map_3d and map.strip_edges():
		map_3d.request_level_change(
			map, landmark, activator if is_instance_valid(activator) else null
		)
