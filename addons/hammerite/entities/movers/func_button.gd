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

const _TOGGLE := 32

const _BUTTON_KEYS: Dictionary[StringName, Array] = {
	&"usable": [true, "Whether a player can press it with the input `use`."],
	&"moves": [true, "Whether it slides when it is pressed."],
	&"damage_needed":
	[0.0, "How much damage presses a button that has health. At 0, any hit does."],
	&"fires_when_in": [false, "Whether it fires its targets only once it is all the way in."],
	&"fires_when_out":
	[
		"none",
		"Which of its targets it fires again when it is back out.",
		["none", "multisource", "all"]
	],
}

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
	HammeriteKeys.declare_keys(type, _BUTTON_KEYS)
	HammeriteKeys.declare_keys(type, HammeriteKeys.DIRECTION_KEYS)
	HammeriteKeys.declare_keys(type, HammeriteKeys.LENGTH_KEY)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MESSAGE_KEY)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MASTER_KEY)
	HammeriteKeys.declare_keys(type, HammeriteTouch.KEYS)
	HammeriteKeys.declare_keys(type, HammeriteEntitySounds.RADIUS_KEY)
	HammeriteEntitySounds.declare_message(type)
	HammeriteEntitySounds.declare(type, &"press_sound", "button_press", "The sound of a press.")
	HammeriteEntitySounds.declare(
		type, &"locked_sound", "button_locked", "The sound of trying it locked."
	)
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
	HammeriteKeys.skip_unused_work(type)


func press(activator: Node = null) -> void:
	if is_locked or not HammeriteKeys.is_master_on(self):
		HammeriteEntitySounds.play(self, &"locked_sound")
		locked_use.emit(activator)
	elif _goal != 1.0:
		_start_moving_to(1.0)
		_announce_press(activator)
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
	if activator == null or not activator.is_in_group(&"player") or _is_usable():
		_operate(activator)


func take_damage(amount := 0.0, source: Node = null) -> void:
	if health > 0.0 and _add_damage(amount):
		_operate(source)


func _is_usable() -> bool:
	return HammeriteKeys.is_set(self, &"usable")


func _operate(activator: Node) -> void:
	if spawnflags & _TOGGLE and progress == 1.0 and not is_locked:
		release()
		_announce_press(activator)
	else:
		press(activator)


func _announce_press(activator: Node) -> void:
	_activator = activator
	HammeriteEntitySounds.play(self, &"press_sound")
	pressed.emit(activator)
	if not HammeriteKeys.is_set(self, &"fires_when_in"):
		_fire_targets()


func _fire_targets() -> void:
	HammeriteKeys.show_own_message(self, _get_activator())
	HammeriteKeys.fire_targets(self, _get_activator())


func _trigger(_impulse: Variant) -> void:
	_operate(HammeriteKeys.activator(self))


func _apply_entity_property(prop_name: StringName, value: Variant) -> void:
	super(prop_name, value)
	if prop_name == &"locked":
		is_locked = locked


func _update_geometry() -> void:
	_offset = travel if travel else HammeriteKeys.slide_offset(self, lip, angle)
	if not HammeriteKeys.is_set(self, &"moves"):
		_offset = Vector3.ZERO


func _update_sensor() -> void:
	if touch and health <= 0.0:
		_set_contact_sensor()
	else:
		_remove_sensor()


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"locked", &"is_locked")


func _reset_runtime_properties() -> void:
	is_locked = locked
	super()


func _apply_progress() -> void:
	super()
	HammeriteMap3D.show_alternate_textures(self, progress == 1.0)


func _pose_at(fraction: float) -> Transform3D:
	return _rest_transform.translated(_offset * fraction)


func _seconds_to_travel() -> float:
	return _offset.length() / (speed if speed > 0.0 else 1.25)


func _arrived() -> void:
	if progress == 0.0:
		HammeriteKeys.emit_for(self, released, _get_activator())
		_fire_targets_again()
		return
	if not spawnflags & _TOGGLE:
		_begin_waiting(wait)
	HammeriteKeys.emit_for(self, went_in, _get_activator())
	if HammeriteKeys.is_set(self, &"fires_when_in"):
		_fire_targets()


func _fire_targets_again() -> void:
	match HammeriteKeys.word(self, &"fires_when_out"):
		"all":
			_fire_targets()
		"multisource":
			for node in get_map_3d().find_entity_nodes(HammeriteKeys.word(self, &"target")):
				if node.is_in_group(&"multisource"):
					get_map_3d().fire_input(node, "trigger", null, _get_activator(), 0.0, self)


func _waited() -> void:
	release()


func _touched(body: Node3D, is_new: bool) -> void:
	# A body that keeps touching the button presses it again once it is out.
	if is_new or (progress == 0.0 and not is_locked and not spawnflags & _TOGGLE):
		_operate(body)


func _get_editor_handles() -> Array:
	return [
		HammeriteEditorHandle.create(&"travel", HammeriteKeys.aabb(entity).get_center() + _offset)
	]


func _move_editor_handle(_handle_id: StringName, to: Vector3) -> void:
	HammeriteKeys.store(entity, &"travel", to - HammeriteKeys.aabb(entity).get_center())
