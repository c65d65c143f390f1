class_name HammeriteFuncButton
extends HammeriteMover
## A button that slides in when it is touched, used or shot, and fires its targets.

signal pressed(activator: Node)
## It has gone all the way in.
signal went_in
## It has come out again.
signal released
## Someone tried it while it was locked.
signal locked_use(activator: Node)

const _SOURCE_DONT_MOVE := 1
const _TOGGLE := 32
const _SOURCE_TOUCH := 256
const _SOURCE_LOCKED := 2048

## Which way it moves in, in degrees; -1 is up and -2 is down.
@export var angle := 0.0
## How much of it still shows when it is in.
@export var lip := 0.125
## From out to in. When zero, that follows from its angle, its size and its lip.
@export var travel := Vector3.ZERO
## A locked button cannot be pressed.
@export var locked := false
## A body that touches it presses it.
@export var touch := true
## Above 0, damage presses it and touch does not.
@export var health := 0.0
@export_flags("Toggle:32") var spawnflags := 0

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
		_head_for(1.0)
		pressed.emit(activator)
		HammeriteKeys.fire_targets(self, activator)
		if progress == 1.0 and _goal == 1.0:
			_arrived()


func release() -> void:
	if _goal != 0.0:
		_head_for(0.0)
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


func _measure() -> void:
	_offset = travel if travel else HammeriteKeys.slide(entity, lip, angle)
	if spawnflags & _SOURCE_DONT_MOVE and HammeriteKeys.is_source(self):
		_offset = Vector3.ZERO


func _sense() -> void:
	var by_touch: bool = spawnflags & _SOURCE_TOUCH if HammeriteKeys.is_source(self) else touch
	if by_touch and health <= 0.0:
		_set_sensor(HammeriteKeys.aabb(entity).grow(2 * HammeriteKeys.unit(self)), false)
	else:
		_drop_sensor()


func _get_runtime_properties() -> Dictionary:
	return super().merged({&"locked": is_locked})


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"locked":
		is_locked = value
	super(key, value)


func _reset_runtime_properties() -> void:
	is_locked = locked or (spawnflags & _SOURCE_LOCKED and HammeriteKeys.is_source(self))
	super()


func _pose_at(place: float) -> Transform3D:
	return _home.translated(_offset * place)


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
	# Leaning on it presses it again, but only once it is out.
	if is_new or (progress == 0.0 and not is_locked and not spawnflags & _TOGGLE):
		use(body)


func _get_editor_handles() -> Array:
	return [
		HammeriteEditorHandle.create(&"travel", HammeriteKeys.aabb(entity).get_center() + _offset)
	]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"travel", to - HammeriteKeys.aabb(entity).get_center())
