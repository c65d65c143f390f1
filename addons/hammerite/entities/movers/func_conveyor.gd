class_name HammeriteFuncConveyor
extends HammeriteFuncWall
## Brushes that stay where they are, and carry along whatever stands on them. Its textures
## scroll if their names begin with `scroll` or contain `conveyor`.

## The direction in which it carries, in degrees.
@export var angle := 0.0
## How fast it carries.
@export var speed := 3.125
## Whether it runs from the start.
@export var start_on := true
## Whether it carries anything. If not, it is only for show.
@export var carries := true

## 1 while it runs forward, -1 while it runs backward, and 0 while it is stopped.
var heading := 0

## Whether the level runs on the co-op host. A client runs no entity, but moves its own player.
var _is_host_running := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, HammeriteKeys.DIRECTION_KEYS)
	type.add_property(&"on_trigger", "reverse", PROPERTY_HINT_ENUM, "reverse,toggle,nothing")
	type.describe(&"on_trigger", "What a trigger does. `toggle` starts or stops it.")
	type.mark_length(&"speed")
	type.alias_input(&"ToggleDirection", &"reverse")
	HammeriteKeys.skip_unused_work(type)


func _ready() -> void:
	_set_heading(heading)


func start() -> void:
	_set_heading(heading if heading else 1)


func stop() -> void:
	_set_heading(0)


func reverse() -> void:
	_set_heading(-heading)


func _can_simulate() -> bool:
	return true


func _start_simulation() -> void:
	_entity_state.set_running(true)


func _stop_simulation() -> void:
	_entity_state.set_running(false)


func _running_changed(is_running: bool) -> void:
	_is_host_running = _is_host_running and not is_running
	_set_heading(heading)


func _trigger(_impulse: Variant) -> void:
	if HammeriteKeys.word(self, &"on_trigger") == "toggle":
		_set_heading(0 if heading else 1)
	else:
		reverse()


func _set_heading(new_heading: int) -> void:
	heading = signi(new_heading)
	var velocity := HammeriteKeys.clamp_velocity(
		HammeriteKeys.direction(self, angle) * speed * heading
	)
	if is_inside_tree():
		var runs := carries and (_entity_state.is_running or _is_host_running)
		constant_linear_velocity = global_basis * velocity if runs else Vector3.ZERO
	if get_map_3d():
		HammeriteMap3D.scroll_textures(self, speed * heading / HammeriteKeys.unit(self))


func _apply_entity_property(_prop_name: StringName, _value: Variant) -> void:
	if is_inside_tree():
		_set_heading(heading)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"heading", &"heading", _set_heading)


func _save_shared_state() -> Dictionary:
	return _get_runtime_properties().merged({&"is_running": _entity_state.is_running})


func _load_shared_state(state: Dictionary) -> void:
	_entity_state.set_properties(state)
	_is_host_running = is_same(state.get(&"is_running"), true)
	_set_heading(heading)


func _reset_runtime_properties() -> void:
	super()
	_set_heading(1 if start_on else 0)
