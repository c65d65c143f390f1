class_name HammeriteTrigger
extends HammeriteBrushEntityArea3D
## A volume that fires and triggers its targets when a body enters it.
##
## A subclass overrides [method _affect] to act on each body that is inside.

signal triggered(activator: Node)
signal entered(activator: Node)
## A body has left the volume. The activator is null if the body was freed inside.
signal exited(activator: Node)
## A body has entered the volume while that was empty.
signal first_entered(activator: Node)
## The last body has left the volume.
signal last_exited(activator: Node)

const _TRIGGER_KEYS: Dictionary[StringName, Array] = {
	&"filter": ["", "A filter entity, which says what bodies activate the trigger.", &"target"],
	&"on_trigger":
	[
		"fire",
		(
			"What it does when it is itself triggered. `enable` enables it, and fires it if "
			+ "it is enabled already."
		),
		["fire", "toggle", "enable", "nothing"]
	],
	&"fills_box":
	[false, "Whether the volume is the bounding box of its brushes, and not their shape."],
	&"rearms": [true, "Whether a trigger that fires only once can be enabled again afterwards."],
}

## The value that the targets are triggered with. It may be empty.
@export var target_impulse := ""
## Only bodies in this Godot group activate the trigger. If it is empty, any character or rigid body
## does.
@export var filter_group := ""
## Whether the trigger is disabled at the start.
@export var start_disabled := false
## Whether the trigger is disabled after it has fired once.
@export var once := false
## How long the trigger waits before it can fire again, in seconds.
@export var cooldown := 0.0

## Whether the trigger reacts to bodies.
var is_enabled := true

var _inside: Array[Node3D] = []
var _cooldown_left := 0.0
## Whether it has fired, and can never be enabled again.
var _is_spent := false
var _box_shape: CollisionShape3D
## The bodies that count as inside while physics catches up with a load or a reset.
var _assumed_bodies := []
var _assumed_frames_left := 0
var _entity_state := HammeriteEntityState.new(self)


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _TRIGGER_KEYS)
	HammeriteEntitySounds.declare_message(type)
	HammeriteEntitySounds.declare(type, &"fire_sound", "", "The sound that plays when it fires.")
	type.color = Color.ORANGE
	HammeriteKeys.declare_keys(type, HammeriteKeys.MESSAGE_KEY)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MASTER_KEY)
	HammeriteKeys.declare_keys(type, HammeriteTouch.KEYS)
	HammeriteKeys.declare_targets(type)
	type.alias_output(&"OnTrigger", &"triggered")
	type.alias_output(&"OnStartTouch", &"entered")
	type.alias_output(&"OnEndTouch", &"exited")
	type.alias_output(&"OnStartTouchAll", &"first_entered")
	type.alias_output(&"OnEndTouchAll", &"last_exited")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _init() -> void:
	# Outputs fire in _physics_process(), as Godot lets no body be added or removed during these
	# signals.
	body_entered.connect(_entity_state.update_processing.unbind(1))
	body_exited.connect(_entity_state.update_processing.unbind(1))


func _ready() -> void:
	_entity_state.update_processing()


func _physics_process(delta: float) -> void:
	_cooldown_left -= delta
	var before := _inside
	_inside = []
	if is_enabled and _is_touchable():
		_inside.assign(_get_bodies().filter(_accepts))
	# A body that was here before a load sends no signal, so the next frame has to look for it.
	var has_assumed := _assumed_frames_left > 0
	_assumed_frames_left -= int(has_assumed)
	for body: Variant in before:
		if not is_instance_valid(body):
			exited.emit(null)
		elif body not in _inside:
			exited.emit(body)
	if before and _inside.is_empty():
		last_exited.emit(before[-1] if is_instance_valid(before[-1]) else null)
	elif _inside and before.is_empty():
		first_entered.emit(_inside[0])
	for body: Variant in _inside:
		var is_new: bool = is_instance_valid(body) and body not in before
		if is_new and is_enabled:
			entered.emit(body)
		if is_instance_valid(body) and is_enabled:
			_affect(body, is_new, delta)
	if _inside.is_empty() and _cooldown_left <= 0.0 and not has_assumed:
		set_physics_process(false)


func enable() -> void:
	is_enabled = not _is_spent
	_entity_state.update_processing()


func disable() -> void:
	is_enabled = false


func toggle() -> void:
	is_enabled = not is_enabled and not _is_spent
	_entity_state.update_processing()


## Called in each physics frame for each body that is inside.
func _affect(body: Node3D, is_new: bool, _delta: float) -> void:
	if is_new:
		_fire(body)


## Returns false, and fires nothing, if the trigger is disabled or is cooling down.
func _fire(activator: Node) -> bool:
	if not is_enabled or _cooldown_left > 0.0001 or not HammeriteKeys.is_master_on(self):
		return false
	is_enabled = not once
	_is_spent = once and not HammeriteKeys.is_set(self, &"rearms")
	_cooldown_left = _get_cooldown()
	_entity_state.update_processing()
	HammeriteEntitySounds.play(self, &"fire_sound", activator)
	triggered.emit(activator)
	HammeriteKeys.show_own_message(self, activator if is_instance_valid(activator) else null)
	_fire_targets(activator)
	return true


func _fire_targets(activator: Node) -> void:
	HammeriteKeys.fire_targets(self, activator, target_impulse)


func _get_cooldown() -> float:
	return cooldown


func _is_touchable() -> bool:
	return true


func _get_bodies() -> Array:
	if _assumed_frames_left > 0:
		return _assumed_bodies.filter(_is_body)
	return HammeriteMap3D.get_bodies_in(self)


static func _is_body(body: Variant) -> bool:
	return is_instance_valid(body) and body is Node3D


func _accepts(body: Node3D) -> bool:
	if not (body.is_in_group(filter_group) if filter_group else HammeriteTouch.accepts(self, body)):
		return false
	var filter := HammeriteKeys.find(self, HammeriteKeys.word(self, &"filter"))
	return filter == null or not filter.has_method(&"_passes") or filter.call(&"_passes", body)


## A trigger needs one frame to look for bodies. `_physics_process()` then stops itself if it is
## idle.
func _needs_physics_frames() -> bool:
	return true


func _update_properties() -> void:
	_reset_runtime_properties()


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_assumed_frames_left = 0
	if HammeriteKeys.is_set(self, &"fills_box"):
		_fit_box_shape()
	_entity_state.set_running(true)


func _fit_box_shape() -> void:
	if _box_shape == null:
		if shapes.is_empty() or (shapes.size() == 1 and shapes[0] is BoxShape3D):
			return
		_box_shape = CollisionShape3D.new()
		_box_shape.shape = BoxShape3D.new()
		add_child(_box_shape)
	var box := HammeriteKeys.aabb(entity)
	(_box_shape.shape as BoxShape3D).size = box.size
	_box_shape.position = box.get_center() - position


func _stop_simulation() -> void:
	_entity_state.set_running(false)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	var action := HammeriteKeys.word(self, &"on_trigger")
	if action == "toggle":
		toggle()
	elif action == "enable" and not is_enabled:
		enable()
	elif action != "nothing":
		_fire(HammeriteKeys.activator(self))


## Lists the runtime properties. See [HammeriteEntityState].
func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"enabled", &"is_enabled", _set_enabled)
	state.add_saved([&"_inside", &"_cooldown_left"])
	state.add_saved_if_set([&"_is_spent"])


func _save_state() -> Dictionary:
	var state := _entity_state.get_saved()
	state["bodies"] = _get_bodies().filter(_accepts)
	return state


func _load_state(state: Dictionary) -> void:
	var bodies: Variant = null if HammeriteKeys.is_revisited(self) else state.get("bodies")
	_assumed_bodies = bodies if bodies is Array else []
	_assumed_frames_left = int(bodies is Array)
	_entity_state.set_saved(state)


func _set_enabled(enabled: bool) -> void:
	if enabled != is_enabled:
		toggle()


func _get_runtime_properties() -> Dictionary:
	return _entity_state.get_properties()


func _set_runtime_property(key: StringName, value: Variant) -> void:
	_entity_state.set_property(key, value)


func _reset_runtime_properties() -> void:
	is_enabled = not start_disabled
	_is_spent = false
	_inside = []
	_assumed_bodies = []
	_assumed_frames_left = HammeriteTouch.STALE_FRAMES
	_cooldown_left = 0.0
	_entity_state.update_processing()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	var color := HammeriteKeys.color(entity) if is_enabled else Color.DIM_GRAY
	for brush in HammeriteKeys.brushes(entity):
		gizmos.draw_box(brush.get_aabb(), color)
	if gizmos.picked:
		gizmos.draw_label(position, HammeriteKeys.text(entity, &"classname"), color)
