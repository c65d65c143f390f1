extends HammeritePointEntityNode3D
## Overrides every hook with its documented signature, and reports each call to the running test.

@export var speed := 2.0
@export var title := "none"

var simulates := true
var triggers := true
var only_when_picked := false
var charge := 1


func _note(entry: Array) -> void:
	if Engine.has_meta("probe_test"):
		Engine.get_meta("probe_test").calls.append(entry)


func set_map_3d(map_3d: HammeriteMap3D) -> void:
	_note(["set_map_3d", map_3d, entity])


func _set_entity(new_entity: HammeriteEntity) -> void:
	_note(["_set_entity", new_entity, entity, speed])


func _update_properties() -> void:
	_note(["_update_properties", speed, title])


func _apply_entity_property(prop_name: StringName, value) -> void:
	var applied = position if prop_name == &"origin" else get(prop_name)
	_note(["_apply_entity_property", prop_name, value, applied])


func _set_editor_active(active: bool) -> void:
	_note(["_set_editor_active", active])


func _can_simulate() -> bool:
	return simulates


func _can_trigger() -> bool:
	return triggers


func _start_simulation() -> void:
	_note(["_start_simulation", is_inside_tree()])


func _stop_simulation() -> void:
	_note(["_stop_simulation"])


func _reset_simulation() -> void:
	_note(["_reset_simulation"])


func _trigger(impulse) -> void:
	_note(["_trigger", impulse])


func _get_aabb() -> AABB:
	return AABB(Vector3.ONE, Vector3.ONE * 7)


func _get_actions() -> Dictionary[StringName, String]:
	return {&"open": "Open"}


func _run_action(action_id: StringName) -> void:
	_note(["_run_action", action_id])


func _draw_editor_gizmos(gizmos: HammeriteGizmoBuffer) -> void:
	_note(["_draw_editor_gizmos", gizmos.picked])
	gizmos.draw_line(position, position + Vector3.UP)


func _draws_editor_gizmos_only_when_picked() -> bool:
	return only_when_picked


func _get_editor_handles() -> Array[HammeriteEditorHandle]:
	return [HammeriteEditorHandle.create(&"top_speed", position + Vector3.UP * speed, Vector3.UP)]


func _move_editor_handle(handle_id: StringName, to: Vector3) -> void:
	_note(["_move_editor_handle", handle_id, to])
	entity.set_property(&"speed", to.y - position.y)


func _get_runtime_properties() -> Dictionary[StringName, Variant]:
	return {&"charge": charge}


func _get_runtime_property(key: StringName, default_value) -> Variant:
	return [key, default_value]


func _set_runtime_property(key: StringName, value) -> void:
	set(key, value)


func _reset_runtime_properties() -> void:
	charge = 1


func _set_light_modulation(modulation: float) -> void:
	_note(["_set_light_modulation", modulation])


func _turn_to(facing: Basis) -> void:
	_note(["_turn_to", facing])
