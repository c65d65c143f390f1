@tool
class_name HammeriteLightSource
extends HammeritePointEntityNode3D
## The base of the stock lights. It holds the state; the component `light.visual` shows it.

signal switched(on: bool)

const _START_OFF := 1
## Quake's brightness that is an energy of 1.
const _QUAKE_BRIGHTNESS := 300.0
## The same for the fourth number of Half-Life's and Source's `_light`.
const _SOURCE_BRIGHTNESS := 200.0
## These keys have no variables, so that a script that extends this one is free to use the names.
const _OFFERED_LIGHT_KEYS: Dictionary[StringName, Array] = {
	&"style": [0, "0 is steady; 1 to 11 are Quake's flickers, pulses and strobes."],
	&"pattern": ["", "Replaces the style: ten letters a second, from a (dark) to z."],
	&"fade_time": [0.0, "Seconds that it takes to go on or off."],
	&"real_time": [false, "Once baked, it keeps a real-time light for things that move."],
	&"light_size": [0.0, "Its radius in a bake. A larger light casts softer shadows.", true],
	&"light_group": ["", "Once baked, the lights of a group switch and dim as one."],
	&"switchable": [false, "Bakes it ready for a script to switch, though it has no name."],
}

## Without this key, it follows from Quake's `light` or Source's `_light`.
@export var light_energy := 1.0
## Without this key, it follows from Quake's `_color` or Source's `_light`.
@export var light_color := Color.WHITE
## How far it reaches. Without this key, it follows from the brightness.
@export var light_range := 9.375
@export var start_on := true
## Whether it casts real-time shadows, which are costly.
@export var shadows := false
@export_flags("Start Off:1") var spawnflags := 0

var is_on := true


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.color = Color.GOLD
	type.turns = true
	type.light = HammeriteEntityType.LIGHT_POINT
	type.map_key(&"range", &"light_range")
	type.mark_length(&"range")
	type.add_component(&"light.visual")
	HammeriteKeys.offer(type, _OFFERED_LIGHT_KEYS)
	type.mark_placeholder(&"light_energy", 1.0)
	type.mark_placeholder(&"light_color", Color.WHITE)
	type.mark_placeholder(&"range", 9.375)
	type.needs_world_meshes = false
	type.applies_all_defaults = false
	type.always_switchable = false


func turn_on() -> void:
	_switch(true)


func turn_off() -> void:
	_switch(false)


func toggle() -> void:
	_switch(not is_on)


## Turns it on over [param seconds], whatever its `fade_time` is.
func fade_on(seconds := 1.0) -> void:
	apply_entity_property(&"next_fade", seconds)
	_switch(true)
	apply_entity_property(&"next_fade", -1.0)


## Turns it off over [param seconds], whatever its `fade_time` is.
func fade_off(seconds := 1.0) -> void:
	apply_entity_property(&"next_fade", seconds)
	_switch(false)
	apply_entity_property(&"next_fade", -1.0)


func _switch(on: bool) -> void:
	if on != is_on:
		_set_runtime_property(&"on", on)
		switched.emit(on)


## The Light3D that suits it.
func _make_light() -> Light3D:
	return OmniLight3D.new()


func _read_foreign_keys() -> void:
	# Each read of `entity` is a call into the library, and a map has hundreds of lights.
	var keys := entity
	var numbers := HammeriteKeys.numbers(keys, &"_light")
	var full := _SOURCE_BRIGHTNESS if numbers.size() == 4 else _QUAKE_BRIGHTNESS
	numbers = numbers if numbers else HammeriteKeys.numbers(keys, &"light")
	var rgb := numbers if numbers.size() >= 3 else HammeriteKeys.numbers(keys, &"_color")
	var strength := numbers[-1] / full if numbers.size() in [1, 4] else 1.0
	if rgb.size() >= 3 and not HammeriteKeys.has(keys, &"light_color"):
		var top := 255.0 if maxf(rgb[0], maxf(rgb[1], rgb[2])) > 1.0 else 1.0
		light_color = Color(rgb[0] / top, rgb[1] / top, rgb[2] / top)
	if numbers and not HammeriteKeys.has(keys, &"light_energy"):
		light_energy = clampf(strength, -4.0, 4.0)
	if numbers and not HammeriteKeys.has(keys, &"range"):
		# Quake's light fades by one for each unit, times its `wait`.
		var fade := maxf(HammeriteKeys.number(keys, &"wait", 1.0), 0.1)
		light_range = (
			minf(absf(strength), 8.0) * _QUAKE_BRIGHTNESS * HammeriteKeys.unit(self) / fade
		)


func _update_properties() -> void:
	_read_foreign_keys()
	is_on = start_on and not spawnflags & _START_OFF


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if not is_inside_tree():
		return
	if prop_name in [&"light", &"_light", &"_color", &"_cone", &"wait"]:
		_read_foreign_keys()
		_set_runtime_property(&"on", is_on)
	elif prop_name in [&"start_on", &"spawnflags"]:
		_reset_runtime_properties()


func _can_trigger() -> bool:
	return true


func _trigger(impulse: Variant) -> void:
	_switch(bool(impulse) if impulse is bool or impulse is int else not is_on)


func _get_runtime_properties() -> Dictionary:
	return {&"on": is_on}


func _get_runtime_property(key: StringName, default_value: Variant) -> Variant:
	return is_on if key == &"on" else default_value


func _set_runtime_property(key: StringName, value: Variant) -> void:
	if key == &"on":
		is_on = value
		apply_entity_property(&"on", is_on)


func _reset_runtime_properties() -> void:
	_read_foreign_keys()
	_set_runtime_property(&"on", start_on and not spawnflags & _START_OFF)
	apply_entity_property(&"at_rest", true)


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	# A call that leaves out no argument is faster, and a map has hundreds of lights.
	gizmos.draw_box(get_aabb(), light_color if is_on else Color.DIM_GRAY, Transform3D.IDENTITY)
