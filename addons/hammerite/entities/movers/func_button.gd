class_name HammeriteFuncButton
extends HammeriteMover
## A button that slides in when it is touched, used or shot, and fires its targets.

signal pressed(activator: Node)
## The button has moved all the way in.
signal went_in
## The button has moved all the way out.
signal released
## Something tried to press the button while it was locked.
signal locked_use(activator: Node)

const _SOURCE_DONT_MOVE := 1
const _TOGGLE := 32
const _SOURCE_TOUCH := 256
const _SOURCE_LOCKED := 2048

## The direction in which the button moves in, in degrees. -1 is up and -2 is down.
@export var angle := 0.0
## How much of the button still shows when it is in.
@export var lip := 0.125
## The offset from out to in. If it is zero, it follows from the button's angle, size and lip.
@export var travel := Vector3.ZERO
## Whether the button is locked. A locked button cannot be pressed.
@export var locked := false
## Whether a body presses the button by touching it.
@export var touch := true
## If this is above 0, the button is pressed by damage, and not by touch.
@export var health := 0.0
@export_flags("Toggle:32") var spawnflags := 0

## Whether the button is locked now.
var is_locked := false

var _offset := Vector3.ZERO


static func _define_type(type: HammeriteEntityType) -> void:
	type.mark_length(&"speed")
	type.mark_length(&"lip")
	type.mark_offset(&"travel")
	type.set_default(&"speed", 1.25)
	type.set_default(&"wait", 1.0)
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnIn", &"went_in")
	type.alias_output(&"OnOut", &"released")
	type.alias_output(&"OnUseLocked", &"locked_use")
	type.alias_input(&"PressIn", &"press")
	type.alias_input(&"PressOut", &"release")
	type.needs_world_meshes = false


func press(activator: Node = null) -> void:
	if is_locked:
		locked_use.emit(activator)
	elif _goal != 1.0:
		_start_moving_to(1.0)
		pressed.emit(activator)
		HammeriteKeys.fire_targets(self, activator)
		if progress == 1.0 and _goal == 1.0:
			_arrived()


func release() -> void:
	if _goal != 0.0:
		_start_moving_to(0.0)
		if progress == 0.0:
			_arrived()


func lock() -> void:
	is_locked = true


func unlock() -> void:
	is_locked = false


func use(activator: Node = null) -> void:
	if spawnflags & _TOGGLE and progress == 1.0 and not is_locked:
		release()
		pressed.emit(activator)
		HammeriteKeys.fire_targets(self, activator)
	else:
		press(activator)


func take_damage(_amount := 0.0, source: Node = null) -> void:
	if health > 0.0:
		use(source)


func _trigger(_impulse: Variant) -> void:
	use(HammeriteKeys.activator(self))


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"locked":
		is_locked = locked


func _update_geometry() -> void:
	_offset = travel if travel else HammeriteKeys.slide_offset(entity, lip, angle)
	if spawnflags & _SOURCE_DONT_MOVE and HammeriteKeys.is_source(self):
		_offset = Vector3.ZERO


func _update_sensor() -> void:
	var by_touch: bool = spawnflags & _SOURCE_TOUCH if HammeriteKeys.is_source(self) else touch
	if by_touch and health <= 0.0:
		_set_sensor(HammeriteKeys.aabb(entity).grow(2 * HammeriteKeys.unit(self)), false)
	else:
		_remove_sensor()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"locked", &"is_locked")


func _reset_runtime_properties() -> void:
	is_locked = locked or (spawnflags & _SOURCE_LOCKED and HammeriteKeys.is_source(self))
	super()


func _pose_at(fraction: float) -> Transform3D:
	return _rest_transform.translated(_offset * fraction)


func _seconds_to_travel() -> float:
	return _offset.length() / (speed if speed > 0.0 else 1.25)


func _arrived() -> void:
	if progress == 0.0:
		released.emit()
		return
	if not spawnflags & _TOGGLE:
		_begin_waiting(wait)
	went_in.emit()


func _waited() -> void:
	release()


func _touched(body: Node3D, is_new: bool) -> void:
	# A body that keeps touching the button presses it again once it is out.
	if is_new or (progress == 0.0 and not is_locked and not spawnflags & _TOGGLE):
		use(body)


func _get_editor_handles() -> Array:
	return [
		HammeriteEditorHandle.create(&"travel", HammeriteKeys.aabb(entity).get_center() + _offset)
	]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"travel", to - HammeriteKeys.aabb(entity).get_center())
