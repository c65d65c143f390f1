@tool
extends RefCounted
## Gives an entity's keys the types and the meanings that they have in func_godot.

const _VECTOR_SIZES := {
	TYPE_VECTOR2: 2,
	TYPE_VECTOR2I: 2,
	TYPE_VECTOR3: 3,
	TYPE_VECTOR3I: 3,
	TYPE_VECTOR4: 4,
	TYPE_VECTOR4I: 4
}


## [param described] has the class's `defaults`, and the `kinds` of those keys whose text is read as
## another type than their default's.
static func read(entity: HammeriteEntity, described: Dictionary) -> Dictionary[String, Variant]:
	var defaults: Dictionary = described.get("defaults", {})
	var kinds: Dictionary = described.get("kinds", {})
	var values: Dictionary[String, Variant] = {"classname": entity.classname}
	for key in entity.get_property_keys():
		var default: Variant = defaults.get(key, "")
		var kind: int = kinds.get(key, typeof(default))
		values[key] = _parse(entity.get_property_text(key), kind, default)
	for key: String in defaults:
		values.get_or_add(key, defaults[key])
	return values


## Returns the node's `rotation_degrees`.
static func get_angles(values: Dictionary) -> Vector3:
	var half_turn := Vector3(0, 180, 0)
	var key := "angles" if "angles" in values else "mangle"
	if key not in values:
		var yaw: float = type_convert(values.get("angle", 0.0), TYPE_FLOAT)
		return (
			half_turn
			+ (
				{-1.0: Vector3(90, 0, 0), -2.0: Vector3(-90, 0, 0)}.get(yaw, Vector3.UP * yaw)
				as Vector3
			)
		)
	var given := _to_vector(values[key])
	var classname: String = values.classname
	if key == "mangle" and classname.begins_with("light"):
		return half_turn + Vector3(given.y, given.x, -given.z)
	var pitches_up := key == "mangle" and classname == "info_intermission"
	return half_turn + Vector3(given.x if pitches_up else -given.x, given.y, -given.z)


## A scale that is text has the map's axes, and one that is declared as a vector has Godot's.
static func get_scale(values: Dictionary) -> Vector3:
	var given: Variant = values.get("scale", 1.0)
	if given is String:
		var numbers := (given as String).split_floats(" ", false)
		given = Vector3(numbers[1], numbers[2], numbers[0]) if numbers.size() == 3 else 1.0
		given = numbers[0] if numbers.size() == 1 else given
	var factors := Vector3.ONE
	if given is float or given is int:
		factors *= type_convert(given, TYPE_FLOAT) as float
	elif given is Vector3 or given is Vector3i:
		factors = type_convert(given, TYPE_VECTOR3)
	# Godot cannot place a node that has no size.
	return (
		factors if factors.is_finite() and factors.x * factors.y * factors.z != 0 else Vector3.ONE
	)


static func _to_vector(value: Variant) -> Vector3:
	var vector: Vector3 = type_convert(
		_parse(value as String, TYPE_VECTOR3, Vector3.ZERO) if value is String else value,
		TYPE_VECTOR3
	)
	return vector if vector.is_finite() else Vector3.ZERO


static func _parse(text: String, kind: int, default: Variant) -> Variant:
	var numbers := text.split_floats(" ", false)
	var value: Variant = text
	if kind in _VECTOR_SIZES:
		value = default
		for axis: int in _VECTOR_SIZES[kind] if numbers.size() >= _VECTOR_SIZES[kind] else 0:
			value[axis] = numbers[axis]
	elif kind == TYPE_COLOR:
		var is_whole := numbers.size() >= 3
		value = (
			Color.from_rgba8(int(numbers[0]), int(numbers[1]), int(numbers[2]))
			if is_whole
			else default
		)
	elif kind == TYPE_BOOL:
		value = text.to_int() != 0
	elif (
		kind in [TYPE_INT, TYPE_FLOAT, TYPE_STRING_NAME]
		or (kind == TYPE_NODE_PATH and text.left(1) in ["$", "%"])
	):
		value = type_convert(text, kind)
	return value
