@tool
class_name HammeriteEntityState
extends RefCounted
## Pauses a stock entity with the world, reads and writes its runtime properties, and saves it.
##
## Stock entities extend several of Godot's classes, so they cannot inherit this code. The first
## script over each native base owns one of these objects, and forwards its hooks here. The entity
## then describes itself with these methods, each of which is optional:
## [codeblock]
## # Lists the runtime properties, and the other variables that a saved game has to hold.
## func _define_state(state: HammeriteEntityState) -> void:
##     super(state)
##     state.add_property(&"locked", &"is_locked")
##     state.add_saved([&"_countdown"])
##
## # Says whether _physics_process() has work. Call update_processing() when that may have changed.
## func _needs_physics_frames() -> bool:
##     return is_moving
##
## # Pauses or resumes whatever does not run in _physics_process().
## func _running_changed(is_running: bool) -> void:
##     _player.stream_paused = not is_running
## [/codeblock]

## Whether the entity has been started, and not stopped since.
var is_running := false

var _node: Node
## The variable behind each runtime property. It is filled on first use, to keep a build fast.
var _variables: Dictionary[StringName, StringName] = {}
var _setters: Dictionary[StringName, Callable] = {}
var _saved: Array[StringName] = []
var _saved_if_set: Array[StringName] = []
var _is_defined := false


func _init(node: Node) -> void:
	_node = node


## Declares the runtime property [param key], whose value is in the entity's [param variable].
## If assigning to the variable is not enough to change the entity, give a [param setter].
func add_property(key: StringName, variable: StringName, setter := Callable()) -> void:
	_variables[key] = variable
	if setter:
		_setters[key] = setter


## Declares [param variables] that are saved, but are no runtime properties.
func add_saved(variables: Array[StringName]) -> void:
	_saved.append_array(variables)


## Like [method add_saved], for variables that a reset makes zero, false, empty or null. While they
## are so, they take no room in a save.
func add_saved_if_set(variables: Array[StringName]) -> void:
	_saved_if_set.append_array(variables)


## Returns the saved variables, for the entity's `_save_state()`.
func get_saved() -> Dictionary:
	_define_once()
	var values := {}
	for variable in _saved:
		values[String(variable)] = _node.get(variable)
	for variable in _saved_if_set:
		if _node.get(variable):
			values[String(variable)] = _node.get(variable)
	return values


## Sets the saved variables, for the entity's `_load_state()`.
func set_saved(values: Dictionary) -> void:
	_define_once()
	for variable in _saved + _saved_if_set:
		if variable in values:
			_node.set(variable, values[variable])
	update_processing()


## Sets those of the runtime properties in [param values] that differ.
func set_properties(values: Dictionary) -> void:
	var present := get_properties()
	for key: StringName in present:
		if typeof(values.get(key)) == typeof(present[key]) and values[key] != present[key]:
			set_property(key, values[key])


## Returns the present value of each runtime property.
func get_properties() -> Dictionary:
	_define_once()
	var values := {}
	for key in _variables:
		values[key] = _node.get(_variables[key])
	return values


## Sets a runtime property. A key that has not been declared is ignored.
func set_property(key: StringName, value: Variant) -> void:
	_define_once()
	if key in _setters:
		_setters[key].call(value)
	elif key in _variables:
		_node.set(_variables[key], value)


## Returns whether the entity has anything to pause.
func can_simulate() -> bool:
	return _node.has_method(&"_needs_physics_frames") or _node.has_method(&"_running_changed")


## Starts or pauses the entity.
func set_running(running: bool) -> void:
	is_running = running
	if _node.has_method(&"_running_changed"):
		_node.call(&"_running_changed", running)
	update_processing()


## Gives the entity physics frames only while it is running and needs them.
func update_processing() -> void:
	if _node.has_method(&"_needs_physics_frames"):
		_node.set_physics_process(is_running and _node.call(&"_needs_physics_frames"))


func _define_once() -> void:
	if not _is_defined and _node.has_method(&"_define_state"):
		_is_defined = true
		_node.call(&"_define_state", self)
