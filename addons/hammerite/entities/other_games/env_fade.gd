class_name HammeriteEnvFade
extends HammeriteStockNode3D
## Source's entity that fades the screen to a colour, or from it.

signal begin_fade

## The time that the fade takes, in seconds.
@export var duration := 2.0
## How long the screen keeps the colour, in seconds.
@export var holdtime := 0.0
## The colour.
@export var rendercolor := Color.BLACK
## How much the colour hides, from 0 to 255.
@export_range(0, 255) var renderamt := 255
## Whether the screen starts in the colour, and clears.
@export var fades_in := false
## Whether the screen keeps the colour until another fade.
@export var stays := false

## How far the screen has gone toward the colour, from 0 to 1.
var strength := 0.0:
	set(value):
		strength = value
		_update_screen()

## The seconds since the fade began. It is negative while there is none.
var _time := -1.0
var _screen: ColorRect


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.node_groups = [&"env_fade"]
	HammeriteKeys.skip_unused_work(type)


## It covers the whole screen.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 250}


func _physics_process(delta: float) -> void:
	_time += delta
	var is_over := _time >= duration + holdtime
	var fraction := clampf(
		(_time - holdtime if fades_in else _time) / maxf(duration, 0.001), 0.0, 1.0
	)
	strength = 0.0 if is_over and not stays else 1.0 - fraction if fades_in else fraction
	if is_over:
		_time = -1.0
		_entity_state.update_processing()


func fade() -> void:
	if not is_inside_tree():
		return
	for other in get_tree().get_nodes_in_group(&"env_fade"):
		if HammeriteMap3D.get_level_of(other) == get_map_3d():
			other.call(&"_reset_runtime_properties")
	_time = 0.0
	_entity_state.update_processing()
	begin_fade.emit()


func _update_screen() -> void:
	if _screen == null and strength > 0.0:
		var layer := CanvasLayer.new()
		# It is under the game's own interface.
		layer.layer = 0
		_screen = ColorRect.new()
		_screen.set_anchors_preset(Control.PRESET_FULL_RECT)
		_screen.mouse_filter = Control.MOUSE_FILTER_IGNORE
		layer.add_child(_screen)
		add_child(layer)
	if _screen:
		_screen.color = Color(rendercolor, strength * renderamt / 255.0)
		_screen.visible = strength > 0.0


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	fade()


func _needs_physics_frames() -> bool:
	return _time >= 0.0


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"strength", &"strength")
	state.add_saved([&"_time"])


func _reset_runtime_properties() -> void:
	_time = -1.0
	strength = 0.0
	_entity_state.update_processing()


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
