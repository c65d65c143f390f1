class_name HammeriteMultisource
extends HammeriteLogic
## Half-Life's AND gate. Each entity that targets it switches its own part on or off. When all are
## on, it fires, and the entities that name it as their `master` work.

signal triggered

## Whether every entity that targets it has switched its part on.
var is_on: bool:
	get:
		return _sources_on.size() >= _count_sources()

## The names of the nodes whose part is on. A node itself may be freed.
var _sources_on := []
var _source_count := -1


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.declare_targets(type)
	type.node_groups = [&"multisource"]
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


## It looks through the whole map for its sources, so it counts as several entities.
static func _get_cost(_source: HammeriteEntity) -> Dictionary:
	return {"entities": 100}


func _count_sources() -> int:
	if _source_count < 0 and get_map_3d():
		var own_name := HammeriteKeys.word(self, &"targetname")
		_source_count = 0
		for other in get_map_3d().map.entities:
			if _is_target_of(other, own_name) and not get_map_3d().is_left_out(other):
				_source_count += 1
	return _source_count


static func _is_target_of(other: HammeriteEntity, own_name: String) -> bool:
	var names := [other.get_property_text(&"target")]
	if other.classname.nocasecmp_to("multi_manager") == 0 and other.get_type():
		for target in HammeriteMultiManager._get_targets(other):
			names.append(target[0])
	return names.any(func(it: String) -> bool: return it.strip_edges().nocasecmp_to(own_name) == 0)


func _can_trigger() -> bool:
	return true


func _trigger(_impulse: Variant) -> void:
	var caller := get_map_3d().get_caller() if get_map_3d() else null
	var source := String(caller.name) if caller else ""
	# Callers that have been freed cannot be told apart, so each counts as another source.
	if source in _sources_on and (caller or is_on):
		_sources_on.erase(source)
	else:
		_sources_on.append(source)
	if is_on:
		triggered.emit()
		HammeriteKeys.fire_targets(self, null)


func _define_state(state: HammeriteEntityState) -> void:
	state.add_saved_if_set([&"_sources_on"])


func _reset_runtime_properties() -> void:
	_sources_on = []
	_source_count = -1


func _save_shared_state() -> Dictionary:
	return {"sources_on": _sources_on.duplicate()}


func _load_shared_state(state: Dictionary) -> void:
	var sources: Variant = state.get("sources_on")
	_sources_on = sources if sources is Array else []
