class_name HammeriteFuncWall
extends HammeriteBrushEntityStaticBody3D
## Solid brushes that are separate from the world, so that they can be hidden, shown or killed.

const _WALL_KEYS: Dictionary[StringName, Array] = {
	&"start_hidden": [false, "Whether it is hidden, and not solid, at the start."],
	&"passable": [false, "Whether bodies pass through it."],
	&"on_trigger":
	[
		"nothing",
		"What a trigger does. `switch_textures` changes `+0` textures to `+a` and back.",
		["nothing", "toggle", "show", "switch_textures"]
	],
}

## Whether it is drawn and solid.
var _is_shown := true
var _has_other_textures := false
var _entity_state := HammeriteEntityState.new(self)


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_keys(type, _WALL_KEYS)
	type.color = Color.SLATE_GRAY
	HammeriteKeys.skip_unused_work(type)


func _update_properties() -> void:
	_reset_runtime_properties()


func _can_trigger() -> bool:
	return HammeriteKeys.word(self, &"on_trigger") != "nothing"


## The impulses 0 and 1 switch it off and on.
func _trigger(impulse: Variant) -> void:
	var is_given := impulse is bool or impulse is int
	match HammeriteKeys.word(self, &"on_trigger"):
		"toggle":
			_set_shown(bool(impulse) if is_given else not _is_shown)
		"show":
			_set_shown(true)
		"switch_textures":
			_set_other_textures(bool(impulse) if is_given else not _has_other_textures)


func _set_shown(shown: bool) -> void:
	if shown != _is_shown:
		_is_shown = shown
		visible = shown
	HammeriteTouch.set_solid(self, _is_solid())


func _is_solid() -> bool:
	return _is_shown and not HammeriteKeys.is_set(self, &"passable")


func _set_other_textures(is_on: bool) -> void:
	if is_on != _has_other_textures:
		_has_other_textures = is_on
		HammeriteMap3D.show_alternate_textures(self, is_on)


## Lists the runtime properties. See [HammeriteEntityState].
func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"shown", &"_is_shown", _set_shown)
	state.add_property(&"other_textures", &"_has_other_textures", _set_other_textures)


func _get_runtime_properties() -> Dictionary:
	return _entity_state.get_properties()


func _set_runtime_property(key: StringName, value: Variant) -> void:
	_entity_state.set_property(key, value)


func _reset_runtime_properties() -> void:
	_set_shown(not HammeriteKeys.is_set(self, &"start_hidden"))
	_set_other_textures(false)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return true


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
