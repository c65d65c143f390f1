class_name HammeriteEnvFogController
extends HammeriteStockNode3D
## Fills the level with fog, in place of worldspawn's. If a map has several, the first master
## counts, or else the first of all.

const _MASTER := 1

## Whether the fog is on at the start.
@export var start_on := false
## The colour of the fog.
@export var color := Color.WHITE
## The distance from the camera at which the fog begins.
@export var start_distance := 15.625
## The distance at which the fog is thickest.
@export var end_distance := 62.5
## How much the fog hides where it is thickest.
@export_range(0.0, 1.0) var max_density := 1.0
@export_flags("Master:1") var spawnflags := 0

## Whether the fog is on.
var is_on := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.color = Color.LIGHT_STEEL_BLUE
	type.map_key(&"fogenable", &"start_on")
	type.map_key(&"fogcolor", &"color")
	type.map_key(&"fogstart", &"start_distance")
	type.map_key(&"fogend", &"end_distance")
	type.map_key(&"fogmaxdensity", &"max_density")
	type.mark_length(&"fogstart")
	type.mark_length(&"fogend")
	type.alias_input(&"SetColor", &"fogcolor")
	type.alias_input(&"SetStartDist", &"fogstart")
	type.alias_input(&"SetEndDist", &"fogend")
	type.alias_input(&"SetMaxDensity", &"fogmaxdensity")
	type.needs_world_meshes = false
	type.redraws_gizmos = false


## The level looks at every controller in each frame, so one counts as several entities.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 20}


func turn_on() -> void:
	_set_on(true)


func turn_off() -> void:
	_set_on(false)


func toggle() -> void:
	_set_on(not is_on)


func _set_on(on: bool) -> void:
	is_on = on
	var map_3d := get_map_3d()
	if map_3d and map_3d.settings.map_fog:
		var shown := Color(color, max_density if on else 0.0)
		# These priorities leave a game's own fog on top.
		map_3d.set_fog(
			self, shown, start_distance, end_distance, -1 if spawnflags & _MASTER else -2
		)


func _can_trigger() -> bool:
	return true


func _trigger(impulse: Variant) -> void:
	_set_on(bool(impulse) if impulse is bool or impulse is int else not is_on)


func _apply_entity_property(prop_name: StringName, _value: Variant) -> void:
	_set_on(start_on if prop_name == &"fogenable" else is_on)


func _define_state(state: HammeriteEntityState) -> void:
	state.add_property(&"on", &"is_on", _set_on)


func _reset_runtime_properties() -> void:
	_set_on(start_on)


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	gizmos.draw_box(get_aabb(), HammeriteKeys.color(entity))
