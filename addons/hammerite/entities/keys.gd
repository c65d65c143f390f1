class_name HammeriteKeys
extends RefCounted
## Keys that Quake and Source maps have in their own ways.
##
## A node that was made by hand has no entity, so each function here that takes one also takes null.

## Metres, or degrees, that a key may move something by. Far more overflows a transform.
const FARTHEST := 100000.0
## Metres a second that a map may give a body.
const FASTEST := 1000.0


static func is_source(node: Node3D) -> bool:
	var map := _map_of(node)
	return map != null and map.get_dialect() == "source"


## Metres in one map unit.
static func unit(node: Node3D) -> float:
	var map := _map_of(node)
	return 1.0 / map.units_per_meter if map else 1.0 / 32


## Whether the entity itself has [param key]; its type's default does not count.
static func has(entity: HammeriteEntity, key: StringName) -> bool:
	return entity != null and entity.has_property(key)


## The text of a key that the type need not declare, or of its default.
static func text(entity: HammeriteEntity, key: StringName) -> String:
	return entity.get_property_text(key) if entity else ""


## The number in a key that the type need not declare.
static func number(entity: HammeriteEntity, key: StringName, default := 0.0) -> float:
	var word := text(entity, key).strip_edges()
	return word.to_float() if word.is_valid_float() and is_finite(word.to_float()) else default


static func numbers(entity: HammeriteEntity, key: StringName) -> PackedFloat64Array:
	var words := text(entity, key)
	if words.is_empty():
		return []
	words = words.replace("\t", " ").replace(",", " ")
	return words.lstrip(" ([").rstrip(" )]").split_floats(" ", false)


static func store(entity: HammeriteEntity, key: StringName, value: Variant) -> void:
	if entity:
		entity.set_property(key, value)


static func aabb(entity: HammeriteEntity) -> AABB:
	return entity.get_aabb() if entity else AABB()


static func brushes(entity: HammeriteEntity) -> Array[HammeriteBrush]:
	if entity == null:
		return []
	return entity.brushes


## The colour of the entity's type in a map editor.
static func color(entity: HammeriteEntity) -> Color:
	var type := entity.get_type() if entity else null
	return type.color if type else Color.GRAY


## From a key of Source's that holds pitch, yaw and roll; else from `angle` or `angles`.
static func direction(entity: HammeriteEntity, key: StringName) -> Vector3:
	var angles := numbers(entity, key)
	if angles.size() != 3 or not Vector2(angles[0], angles[1]).is_finite():
		return -entity.facing.z if entity else Vector3.BACK
	return Basis.from_euler(Vector3(deg_to_rad(angles[0]), deg_to_rad(angles[1]), 0)).z


## How far a door or a button slides by itself: its own length, less [param lip].
## An [param angle] that differs from the key, as an input leaves it, says which way.
static func slide(entity: HammeriteEntity, lip: float, angle := NAN) -> Vector3:
	var way := direction(entity, &"movedir")
	if is_finite(angle) and angle != number(entity, &"angle"):
		var level := Vector3.BACK.rotated(Vector3.UP, deg_to_rad(fmod(angle, 360.0)))
		way = Vector3.UP if angle == -1.0 else Vector3.DOWN if angle == -2.0 else level
	return way * (way.abs().dot(aabb(entity).size) - clampf(lip, -FARTHEST, FARTHEST))


## [param way] at a length of 1, or up if it has no direction.
static func axis(way: Vector3) -> Vector3:
	var own := way.normalized() if way.is_finite() else Vector3.ZERO
	return own if own.is_normalized() else Vector3.UP


## [param velocity], slowed to what physics can bear.
static func bearable(velocity: Vector3) -> Vector3:
	return velocity.clampf(-FASTEST, FASTEST) if velocity.is_finite() else Vector3.ZERO


static func is_named(entity: HammeriteEntity) -> bool:
	return text(entity, &"targetname").strip_edges() != ""


## Declares `target`, `killtarget` and `delay`, which [method HammeriteMap3D.fire_targets] reads.
static func declare_targets(type: HammeriteEntityType) -> void:
	type.add_property(&"target", "")
	type.add_property(&"killtarget", "")
	type.add_property(&"delay", 0.0)
	type.describe(&"target", "What it triggers when it fires.")
	type.describe(&"killtarget", "What it removes when it fires.")
	type.describe(&"delay", "Seconds before the target and the killtarget hear of it.")


## Declares each key that the type's script has no variable for. A key's array holds its default,
## its help, and true if it is a length.
static func offer(type: HammeriteEntityType, keys: Dictionary[StringName, Array]) -> void:
	var left := keys.duplicate()
	for variable in type.entity_script.get_script_property_list():
		left.erase(StringName(variable.name as String))
	for key: StringName in left:
		type.add_property(key, keys[key][0])
		type.describe(key, keys[key][1])
		if keys[key].size() > 2:
			type.mark_length(key)


static func fire_targets(node: Node3D, activator: Node, impulse: Variant = null) -> void:
	var map_3d: HammeriteMap3D = node.call(&"get_map_3d")
	if map_3d:
		map_3d.fire_targets(node, activator if is_instance_valid(activator) else null, impulse)


## The activator of the input that is running.
static func activator(node: Node3D) -> Node:
	var map_3d: HammeriteMap3D = node.call(&"get_map_3d")
	return map_3d.get_activator() if map_3d else null


## The first node in space that [param target] finds, or null.
static func find(node: Node3D, target: String) -> Node3D:
	var map_3d: HammeriteMap3D = node.call(&"get_map_3d")
	if map_3d == null or target.is_empty():
		return null
	var found := map_3d.find_entity_nodes(target, node)
	return found[0] as Node3D if found else null


## Has the probes of a bake light the meshes under [param root], since no lightmap holds them.
static func light_by_probes(root: Node) -> void:
	if root is GeometryInstance3D:
		(root as GeometryInstance3D).gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	for child in root.get_children():
		light_by_probes(child)


static func _map_of(node: Node3D) -> HammeriteMap:
	var map_3d: HammeriteMap3D = node.call(&"get_map_3d")
	return map_3d.map if map_3d else null
