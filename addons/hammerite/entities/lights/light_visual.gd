@tool
class_name HammeriteLightVisual
extends HammeriteEntityComponent
## The component `light.visual`, which shows its entity's light. It controls the baked light if
## there is one, and otherwise makes a real-time light.
##
## Any entity can have this component. It reads the properties `light_energy`, `light_color`,
## `range`, `shadows`, `real_time`, `mixed` and `on`, all of which are optional. It also does the
## fades and flickers of a stock light.

const LightDimmer := preload("light_dimmer.gd")

const _CHANGING_KEYS: Array[StringName] = [&"targetname", &"style", &"pattern", &"switchable"]

## The real-time light. It is null while the entity's light is baked, unless `real_time` or `mixed`
## is set.
var light: Light3D

var _is_baked := false
var _is_on := true
var _has_switched := false
## The factor for the light's energy, from its switch, fade and flicker.
var _dimming := 1.0
## The factor that the baked light was last given.
var _baked_dimming := 1.0
var _full_energy := 1.0
## Null until the light first fades or flickers.
var _dimmer: LightDimmer


static func _get_tag() -> StringName:
	return &"light.visual"


## Gives the light another `pattern`. With the key `pattern_turns_on`, it also turns the light on.
func set_pattern(pattern: String) -> void:
	set_property(&"pattern", pattern)
	if _get_stock_light_key(&"pattern_turns_on"):
		host.call(&"turn_on")


## Turns a stock light on, and steps to the first letter of [param pattern] before it plays that.
func fade_to_pattern(pattern: String) -> void:
	if _get_stock_light_key(&"pattern") != null:
		_get_dimmer().ramp_to(LightDimmer.levels_of(_get_stock_light_key(&"style"), pattern))
		set_property(&"pattern", pattern)
		host.call(&"turn_on")


func _initialize() -> void:
	var node := host
	if node.has_method(&"get_runtime_property"):
		_is_on = node.get_runtime_property(&"on", true)
	_dimming = float(_is_on)
	_update_light_node()
	_read_pattern()


func _baked_light_changed() -> void:
	_baked_dimming = 1.0
	_update_light_node()


func _property_changed(key: StringName, value: Variant) -> void:
	_update_light_node()
	if key == &"on" and _is_on != (value not in [false, "0"]):
		_fade_to(not _is_on, type_convert(_get_stock_light_key(&"fade_time"), TYPE_FLOAT))
	elif key in [&"style", &"pattern"]:
		_read_pattern()


func _save_state() -> Dictionary:
	var state := _save_shared_state()
	if _dimmer:
		state["time"] = _dimmer.time
		if _dimmer.time < 0.0:
			state["falling"] = _dimmer.is_falling
	# A script, or another light of the same group, may have changed the modulation.
	if _is_baked and not is_equal_approx(_get_baked_light().modulation, _dimming):
		state["modulation"] = _get_baked_light().modulation
	return state


func _load_state(state: Dictionary) -> void:
	if "time" in state:
		_get_dimmer().time = state.time
		_dimmer.is_falling = state.get("falling", false)
		_read_pattern()
	_load_shared_state(state)
	if _is_baked:
		_get_baked_light().modulation = state.get("modulation", _dimming)


## A client runs a flicker by itself.
func _save_shared_state() -> Dictionary:
	if not _has_switched:
		return {}
	return {"on": _is_on, "fade": _dimmer.get_fade_state()} if _dimmer else {"on": _is_on}


func _load_shared_state(state: Dictionary) -> void:
	if "on" in state:
		_fade_to(state.on, 0.0)
	if "fade" in state:
		_get_dimmer().set_fade_state(state.fade)


func _runs_on_clients() -> bool:
	return _dimmer != null and _dimmer.is_physics_processing()


## Makes or frees the real-time light, depending on whether the light is baked.
func _update_light_node() -> void:
	var node := host
	_is_baked = _get_baked_light() != null
	if _is_baked and not _is_set(&"mixed") and not _is_set(&"real_time"):
		if light:
			# A new light may need the name within this frame.
			light.name = "OldLight"
			light.hide()
			light.queue_free()
			light = null
	elif light:
		_apply_properties()
	else:
		light = node.call(&"_make_light") if node.has_method(&"_make_light") else OmniLight3D.new()
		light.name = "Light"
		_apply_properties()
		node.add_child(light)
	if _dimming != 1.0:
		_dim(_dimming)


func _get_baked_light() -> HammeriteBakedLight:
	var node := host
	var map_3d := HammeriteMap3D.get_level_of(node)
	return map_3d.get_baked_light(HammeriteMap3D.get_entity_of(node)) if map_3d else null


func _is_set(key: StringName) -> bool:
	return type_convert(get_property(key, 0), TYPE_INT)


func _apply_properties() -> void:
	var energy := type_convert(get_property(&"light_energy", 1.0), TYPE_FLOAT) as float
	var color: Variant = get_property(&"light_color")
	var light_range: Variant = get_property(&"range")
	_full_energy = absf(energy)
	light.light_energy = _full_energy
	light.light_negative = energy < 0.0
	light.light_color = color if color is Color else Color.WHITE
	var is_mixed := _is_set(&"mixed")
	light.shadow_enabled = is_mixed or _is_set(&"shadows")
	# Lightmapped faces ignore a static light, since they have its light already.
	var is_static := (_is_baked or _is_for_lightmap_gi()) and not is_mixed
	light.light_bake_mode = Light3D.BAKE_STATIC if is_static else Light3D.BAKE_DYNAMIC
	if light_range is float:
		light.set_param(Light3D.PARAM_RANGE, clampf(light_range, 0.0, HammeriteKeys.MAX_DISTANCE))


## A LightmapGI cannot change a light, so it gets only the bounces of one that may change.
func _is_for_lightmap_gi() -> bool:
	var map_3d := HammeriteMap3D.get_level_of(host)
	var settings := map_3d.settings if map_3d else null
	if settings == null or not settings.unwrap_uv2:
		return false
	var entity := HammeriteMap3D.get_entity_of(host)
	var is_given := func(key: StringName) -> bool:
		return entity.get_property_text(key).strip_edges() not in ["", "0"]
	return _is_on and not _CHANGING_KEYS.any(is_given)


func _dim(dimming: float) -> void:
	_dimming = dimming
	if light:
		light.visible = dimming > 0.0
		light.light_energy = _full_energy * dimming if dimming > 0.0 else _full_energy
	# Skip needless calls, as the first modulation of a steady light traces it again.
	if _is_baked and dimming != _baked_dimming:
		_baked_dimming = dimming
		if host.has_method(&"set_light_modulation"):
			host.set_light_modulation(dimming)
		elif _get_baked_light():
			_get_baked_light().modulation = dimming


## A stock light calls this itself for a fade of a given length. The name has an underscore because
## a component's public methods are inputs of its entity.
func _fade_to(on: bool, seconds: float) -> void:
	_is_on = on
	_has_switched = true
	if _dimmer or seconds > 0.0:
		_get_dimmer().fade(float(on), seconds)
	else:
		_dim(float(on))


## Ends any fade, and restarts the flicker. A stock light calls this when it is reset.
func _reset() -> void:
	# A script, or another light of the same group, may have changed the modulation.
	if _is_baked:
		_baked_dimming = _get_baked_light().modulation
	if _dimmer:
		_dimmer.rewind()
	else:
		_dim(_dimming)


## Returns null if the host is not a stock light, or has a variable of this name. In both cases the
## key belongs to the game, and may mean something else.
func _get_stock_light_key(key: StringName) -> Variant:
	var node := host
	return get_property(key) if node.has_method(&"fade_on") and key not in node else null


func _read_pattern() -> void:
	var style: Variant = _get_stock_light_key(&"style")
	var pattern: Variant = _get_stock_light_key(&"pattern")
	if _dimmer or style or pattern:
		var levels := LightDimmer.levels_of(style, pattern)
		if _dimmer or levels:
			_get_dimmer().flicker(levels)


func _get_dimmer() -> LightDimmer:
	if _dimmer == null:
		_dimmer = LightDimmer.new(HammeriteMap3D.get_level_of(host), _dimming)
		_dimmer.dimmed.connect(_dim)
		add_child(_dimmer)
	return _dimmer
