class_name HammeriteOscillator
extends HammeriteStockAnimatableBody3D
## The base of brushes that move to and fro without end.
##
## A subclass overrides [method _pose_at] and [method _get_period].

## How far it is behind in its cycle, from 0 to 1.
@export var phase := 0.0
## Whether it moves from the start. A trigger starts or stops it.
@export var start_on := true

## Whether it is moving.
var is_moving := false

var _rest_position := Vector3.ZERO
## From 0 to 1.
var _cycle := 0.0


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.color = Color.CORNFLOWER_BLUE
	# A lightmap would have to be worked out again in every frame.
	type.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	HammeriteKeys.skip_unused_work(type)


func _physics_process(delta: float) -> void:
	var next := fposmod(_cycle + delta / maxf(_get_period(), 0.05), 1.0)
	var pose := _pose_at(TAU * next)
	if not _is_blocked(pose, delta):
		_cycle = next
		transform = pose


func start() -> void:
	_set_moving(true)


func stop() -> void:
	_set_moving(false)


func toggle() -> void:
	_set_moving(not is_moving)


## Returns the entity's transform when it is the given angle into its cycle.
func _pose_at(_radians: float) -> Transform3D:
	return Transform3D(Basis.IDENTITY, _rest_position)


## Returns the seconds that one cycle takes.
func _get_period() -> float:
	return 1.0


func _set_moving(moving: bool) -> void:
	is_moving = moving
	_entity_state.update_processing()


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"origin":
		_rest_position = value


func _needs_physics_frames() -> bool:
	return is_moving


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	toggle()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"moving", &"is_moving", _set_moving)
	state.add_saved([&"_cycle"])


func _reset_runtime_properties() -> void:
	super()
	_cycle = fposmod(-phase, 1.0)
	_set_moving(start_on)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	for quarter in 4:
		var from_rest := _pose_at(quarter * PI / 2).translated_local(-_rest_position)
		gizmos.draw_box(HammeriteKeys.aabb(entity), HammeriteKeys.color(entity), from_rest)
