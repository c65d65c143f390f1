@tool
class_name HammeriteLightSource
extends HammeritePointEntityNode3D
## The base of the stock lights. The entity holds the light's state, and its component
## `light.visual` shows it.

## The light has been switched on or off.
signal switched(on: bool)

const _START_OFF := 1
## The value of Quake's `light` key that equals an energy of 1.
const _QUAKE_BRIGHTNESS := 300.0
## The fourth number of Half-Life's and Source's `_light` key that equals an energy of 1.
const _SOURCE_BRIGHTNESS := 200.0
## These keys have no variables, so that a subclass is free to use their names.
const _KEYS_WITHOUT_VARIABLES: Dictionary[StringName, Array] = {
	&"style": [0, "Style 0 is steady. Styles 1 to 12 are the games' flickers, pulses and strobes."],
	&"pattern":
	["", "A flicker that replaces the style: ten letters a second, from a (dark) to z."],
	&"pattern_turns_on": [false, "Whether the input SetPattern also turns the light on."],
	&"fade_time": [0.0, "How long the light takes to go on or off, in seconds."],
	&"real_time": [false, "Whether a baked light also keeps a real-time light, for moving things."],
	&"mixed":
	[false, "Whether only the light's bounce is baked, and the rest shines in real time."],
	&"light_size": [0.0, "The light's radius in a bake. A larger one casts softer shadows.", true],
	&"light_group": ["", "Once baked, the lights of a group switch and dim as one."],
	&"switchable": [false, "Whether a light with no name is baked so that a script can switch it."],
}

## The brightness of the light. Without this key, it comes from Quake's `light` or Source's
## `_light`.
@export var light_energy := 1.0
## The colour of the light. Without this key, it comes from Quake's `_color` or Source's `_light`.
@export var light_color := Color.WHITE
## How far the light reaches. Without this key, the range follows from the brightness.
@export var light_range := 9.375
## Whether the light is on at the start.
@export var start_on := true
## Whether the light casts real-time shadows, which are costly.
@export var shadows := false
@export_flags("Start Off:1") var spawnflags := 0

## Whether the light is switched on. It may still be fading.
var is_on := true

var _entity_state := HammeriteEntityState.new(self)


static func _define_type(type: HammeriteEntityType) -> void:
	type.is_abstract = true
	type.color = Color.GOLD
	type.turns = true
	type.light = HammeriteEntityType.LIGHT_POINT
	type.map_key(&"range", &"light_range")
	type.mark_length(&"range")
	type.add_component(&"light.visual")
	HammeriteKeys.declare_keys(type, _KEYS_WITHOUT_VARIABLES)
	type.mark_placeholder(&"light_energy", 1.0)
	type.mark_placeholder(&"light_color", Color.WHITE)
	type.mark_placeholder(&"range", 9.375)
	type.needs_world_meshes = false
	type.redraws_gizmos = false
	type.applies_all_defaults = false
	type.always_switchable = false


func turn_on() -> void:
	_switch(true)


func turn_off() -> void:
	_switch(false)


func toggle() -> void:
	_switch(not is_on)


## Fades the light on over [param seconds], whatever its `fade_time` is.
func fade_on(seconds := 1.0) -> void:
	_switch(true, seconds)


## Fades the light off over [param seconds], whatever its `fade_time` is.
func fade_off(seconds := 1.0) -> void:
	_switch(false, seconds)


## A negative [param fade_seconds] stands for the light's `fade_time`.
func _switch(on: bool, fade_seconds := -1.0) -> void:
	if on == is_on:
		return
	var visual := _get_visual() if fade_seconds >= 0.0 else null
	if visual:
		visual._fade_to(on, fade_seconds)
	_set_runtime_property(&"on", on)
	switched.emit(on)


## Applies `on` as a property, so that every component of the light sees the change.
func _set_on(on: bool) -> void:
	is_on = on
	apply_entity_property(&"on", on)


func _get_visual() -> HammeriteLightVisual:
	return get_component(&"light.visual") as HammeriteLightVisual


## Returns a new real-time light of the class that suits the entity.
func _make_light() -> Light3D:
	return OmniLight3D.new()


func _read_quake_and_source_keys() -> void:
	# Each read of `entity` is a call into the library, and a map has hundreds of lights.
	var keys := entity
	var numbers := HammeriteKeys.numbers(keys, &"_light")
	var full_brightness := _SOURCE_BRIGHTNESS if numbers.size() == 4 else _QUAKE_BRIGHTNESS
	numbers = numbers if numbers else HammeriteKeys.numbers(keys, &"light")
	var rgb := numbers if numbers.size() >= 3 else HammeriteKeys.numbers(keys, &"_color")
	var strength := numbers[-1] / full_brightness if numbers.size() in [1, 4] else 1.0
	if rgb.size() >= 3 and not HammeriteKeys.has(keys, &"light_color"):
		var channel_max := 255.0 if maxf(rgb[0], maxf(rgb[1], rgb[2])) > 1.0 else 1.0
		light_color = Color(rgb[0] / channel_max, rgb[1] / channel_max, rgb[2] / channel_max)
	if numbers and not HammeriteKeys.has(keys, &"light_energy"):
		light_energy = clampf(strength, -4.0, 4.0)
	if numbers and not HammeriteKeys.has(keys, &"range"):
		# Quake's light falls off by one for each map unit, times its `wait` key.
		var falloff := maxf(HammeriteKeys.number(keys, &"wait", 1.0), 0.1)
		light_range = (
			minf(absf(strength), 8.0) * _QUAKE_BRIGHTNESS * HammeriteKeys.unit(self) / falloff
		)


func _update_properties() -> void:
	_read_quake_and_source_keys()
	is_on = _starts_on()


func _starts_on() -> bool:
	if not spawnflags & _START_OFF:
		return start_on
	# Quake 3 uses the flag for the falloff.
	var map_3d := get_map_3d()
	return start_on and map_3d != null and map_3d.map.get_dialect() == "quake3"


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	if not is_inside_tree():
		return
	if prop_name in [&"light", &"_light", &"_color", &"_cone", &"wait"]:
		_read_quake_and_source_keys()
		_set_runtime_property(&"on", is_on)
	elif prop_name in [&"start_on", &"spawnflags"]:
		_reset_runtime_properties()


func _can_trigger() -> bool:
	return true


func _trigger(impulse: Variant) -> void:
	_switch(bool(impulse) if impulse is bool or impulse is int else not is_on)


## Lists the runtime properties. See [HammeriteEntityState].
func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"on", &"is_on", _set_on)


func _get_runtime_properties() -> Dictionary:
	return _entity_state.get_properties()


## The component asks for `on` as each light is built, so that key has a shortcut.
func _get_runtime_property(key: StringName, default_value: Variant) -> Variant:
	return is_on if key == &"on" else _get_runtime_properties().get(key, default_value)


func _set_runtime_property(key: StringName, value: Variant) -> void:
	_entity_state.set_property(key, value)


func _reset_runtime_properties() -> void:
	_read_quake_and_source_keys()
	_set_runtime_property(&"on", _starts_on())
	var visual := _get_visual()
	if visual:
		visual._reset()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), light_color if is_on else Color.DIM_GRAY)
