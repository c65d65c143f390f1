class_name HammeriteKeys
extends RefCounted
## Helpers that the stock entities use to declare and read their keys.
##
## A node that was not built from a map has no entity, so every function here that takes an entity
## also accepts null.

## The most metres, or degrees, that a key may move something by. Far more would overflow a
## transform.
const MAX_DISTANCE := 100000.0
## The most metres per second that a map may give a body along each axis.
const MAX_SPEED := 1000.0
## For [method show_own_message].
const MESSAGE_KEY: Dictionary[StringName, Array] = {
	&"message": ["", "The text that the player is shown when this entity fires."],
}
## For [method is_master_on].
const MASTER_KEY: Dictionary[StringName, Array] = {
	&"master": ["", "A multisource. While that is off, this entity does nothing.", &"target"],
}
## For [method length_along].
const LENGTH_KEY: Dictionary[StringName, Array] = {
	&"signed_length":
	[
		false,
		(
			"Whether the axes of a slanted move may cancel each other when its length is "
			+ "worked out, as in Quake."
		)
	],
}
## For [method direction].
const DIRECTION_KEYS: Dictionary[StringName, Array] = {
	&"movedir":
	["", "The direction as pitch, yaw and roll, in degrees. It overrides `angle` and `angles`."],
	&"angles": ["", "The direction as pitch, yaw and roll, in degrees, in place of `angle`."],
}


## Returns the value that the entity of [param node] has for [param key] now, as true or false. It
## follows the rules of the map's game, which the functions that take an entity do not.
static func is_set(node: Node, key: StringName) -> bool:
	return type_convert(HammeriteMap3D.get_entity_value(node, key), TYPE_BOOL)


## Like [method is_set], for a number.
static func amount(node: Node, key: StringName) -> float:
	return type_convert(HammeriteMap3D.get_entity_value(node, key), TYPE_FLOAT)


## Like [method is_set], for text.
static func word(node: Node, key: StringName) -> String:
	var value: Variant = HammeriteMap3D.get_entity_value(node, key)
	return "" if value == null else str(value).strip_edges()


## Like [method is_set], for a vector.
static func vector(node: Node, key: StringName) -> Vector3:
	return type_convert(HammeriteMap3D.get_entity_value(node, key), TYPE_VECTOR3)


## Returns the length of one map unit, in metres.
static func unit(node: Node3D) -> float:
	var map := _get_map(node)
	return 1.0 / map.units_per_meter if map else 1.0 / 32


## Returns whether the entity itself has [param key]. The default of its type does not count.
static func has(entity: HammeriteEntity, key: StringName) -> bool:
	return entity != null and entity.has_property(key)


## Returns the text of a key, or of its default. The type need not declare the key.
static func text(entity: HammeriteEntity, key: StringName) -> String:
	return entity.get_property_text(key) if entity else ""


## Returns the number in a key, or [param default] if it holds no finite number. The type need not
## declare the key.
static func number(entity: HammeriteEntity, key: StringName, default := 0.0) -> float:
	var value_text := text(entity, key).strip_edges()
	return (
		value_text.to_float()
		if value_text.is_valid_float() and is_finite(value_text.to_float())
		else default
	)


## Returns the numbers in a key, which may be separated by spaces or commas.
static func numbers(entity: HammeriteEntity, key: StringName) -> PackedFloat64Array:
	return _split_numbers(text(entity, key))


## Sets a key of the entity, which edits the map.
static func store(entity: HammeriteEntity, key: StringName, value: Variant) -> void:
	if entity:
		entity.set_property(key, value)


## Returns the entity's bounding box, in the map's space.
static func aabb(entity: HammeriteEntity) -> AABB:
	return entity.get_aabb() if entity else AABB()


## Returns the entity's brushes.
static func brushes(entity: HammeriteEntity) -> Array[HammeriteBrush]:
	if entity == null:
		return []
	return entity.brushes


## Returns the colour that map editors give the entity's type.
static func color(entity: HammeriteEntity) -> Color:
	var type := entity.get_type() if entity else null
	return type.color if type else Color.GRAY


## Returns the direction in the key `movedir`, which holds pitch, yaw and roll. Without that key,
## it comes from `angle` or `angles`. If an input has made [param angle] differ from the `angle`
## key, that gives the direction.
static func direction(node: Node3D, angle := NAN) -> Vector3:
	var entity: HammeriteEntity = node.get(&"entity")
	if is_finite(angle) and angle != number(entity, &"angle"):
		var horizontal := Vector3.BACK.rotated(Vector3.UP, deg_to_rad(fmod(angle, 360.0)))
		return Vector3.UP if angle == -1.0 else Vector3.DOWN if angle == -2.0 else horizontal
	var angles := _split_numbers(word(node, &"movedir"))
	if angles.size() != 3 or not Vector2(angles[0], angles[1]).is_finite():
		return -entity.facing.z if entity else Vector3.BACK
	return Basis.from_euler(Vector3(deg_to_rad(angles[0]), deg_to_rad(angles[1]), 0)).z


## Returns how far a door or a button slides by default: its own length, less [param lip].
static func slide_offset(node: Node3D, lip: float, angle := NAN) -> Vector3:
	var heading := direction(node, angle)
	return heading * (length_along(node, heading) - clampf(lip, -MAX_DISTANCE, MAX_DISTANCE))


## Returns the length of the brushes of [param node] in the direction [param heading].
static func length_along(node: Node3D, heading: Vector3) -> float:
	var size := aabb(node.get(&"entity")).size
	return absf(heading.dot(size)) if is_set(node, &"signed_length") else heading.abs().dot(size)


## Returns [param along] normalized, or up if it has no direction.
static func axis(along: Vector3) -> Vector3:
	var normalized := along.normalized() if along.is_finite() else Vector3.ZERO
	return normalized if normalized.is_normalized() else Vector3.UP


## Returns [param velocity], limited to a speed that the physics engine can handle.
static func clamp_velocity(velocity: Vector3) -> Vector3:
	return velocity.clampf(-MAX_SPEED, MAX_SPEED) if velocity.is_finite() else Vector3.ZERO


## Returns whether the entity has a targetname.
static func is_named(entity: HammeriteEntity) -> bool:
	return text(entity, &"targetname").strip_edges() != ""


## Declares `target`, `killtarget` and `delay`, which [method HammeriteMap3D.fire_targets] reads.
static func declare_targets(type: HammeriteEntityType) -> void:
	type.add_property(&"target", "")
	type.add_property(&"killtarget", "")
	type.add_property(&"delay", 0.0)
	type.describe(&"target", "The entities that are triggered when this one fires.")
	type.describe(&"killtarget", "The entities that are removed when this one fires.")
	type.describe(
		&"delay", "The delay before the target and the killtarget are acted on, in seconds."
	)


## Declares each of [param keys] that the type's script does not export. A stock class has no
## variable for such a key, which could clash with one of a game's subclass.
##
## The array of a key holds its default and its help text. A third item is true for a length, an
## array for the words that the key may be, `&"target"`, `&"sound"` or `&"direction"`.
static func declare_keys(type: HammeriteEntityType, keys: Dictionary[StringName, Array]) -> void:
	var undeclared := keys.duplicate()
	for variable in type.entity_script.get_script_property_list():
		if variable.usage & PROPERTY_USAGE_EDITOR:
			undeclared.erase(StringName(variable.name as String))
	for key: StringName in undeclared:
		var kind: Variant = keys[key][2] if keys[key].size() > 2 else null
		if kind is Array:
			type.add_property(key, keys[key][0], PROPERTY_HINT_ENUM, ",".join(kind))
		else:
			type.add_property(key, keys[key][0])
		type.describe(key, keys[key][1])
		match kind:
			true:
				type.mark_length(key)
			&"target":
				type.mark_target(key)
			&"sound":
				type.mark_sound(key)
			&"direction":
				type.mark_direction(key)


## Turns off the parts of a build that a stock script has no use for. They come on again in a script
## that adds methods.
static func skip_unused_work(type: HammeriteEntityType) -> void:
	type.needs_world_meshes = false
	type.applies_all_defaults = false


## Shows [param message] to [param activator] if that is a player, and to all if it is null.
static func show_message(node: Node3D, message: String, activator: Node, delay := 0.0) -> void:
	var map_3d := HammeriteMap3D.get_level_of(node)
	var reader := activator if is_instance_valid(activator) else null
	if map_3d and message and (reader == null or reader.is_in_group(&"player")):
		map_3d.fire_input(node, "show_message", [message], reader, delay, node)


## Shows the `message` key of [param node] when its targets are fired, which is after its `delay`.
static func show_own_message(node: Node3D, activator: Node) -> void:
	show_message(node, word(node, &"message"), activator, amount(node, &"delay"))


## Returns false if the `master` key of [param node] names a multisource that is off.
static func is_master_on(node: Node3D) -> bool:
	var master := find(node, word(node, &"master"))
	return master == null or master.get(&"is_on") != false


## Calls [param input] on the nodes that [param key] of [param node] names.
static func fire_key(node: Node3D, key: StringName, activator: Node, input := "trigger") -> void:
	var map_3d := HammeriteMap3D.get_level_of(node)
	var target := word(node, key)
	if map_3d and target:
		var source := activator if is_instance_valid(activator) else null
		map_3d.fire_input(target, input, null, source, 0.0, node)


## Emits [param output], which carries no node. Under another game's rules, [param activator] is
## passed on.
static func emit_for(node: Node3D, output: Signal, activator: Node) -> void:
	var map_3d := HammeriteMap3D.get_level_of(node)
	if map_3d:
		map_3d.call_with_activator(output.emit, activator if is_instance_valid(activator) else null)
	else:
		output.emit()


## Acts on the `target`, `killtarget` and `delay` keys of [param node].
static func fire_targets(node: Node3D, activator: Node, impulse: Variant = null) -> void:
	var map_3d := HammeriteMap3D.get_level_of(node)
	if map_3d:
		map_3d.fire_targets(node, activator if is_instance_valid(activator) else null, impulse)


## Returns the activator of the input that is running.
static func activator(node: Node3D) -> Node:
	var map_3d := HammeriteMap3D.get_level_of(node)
	return map_3d.get_activator() if map_3d else null


## Returns whether the state that [param node] is loading is of a level that the players have come
## back to. They are then not where they were when it was saved.
static func is_revisited(node: Node3D) -> bool:
	var map_3d := HammeriteMap3D.get_level_of(node)
	return map_3d != null and map_3d.is_changing_level()


## Returns a key named [param key_name] that the players hold in the level of [param node], or null.
static func find_held_key(node: Node3D, key_name: String) -> Node:
	var map_3d := HammeriteMap3D.get_level_of(node)
	for key: Node in map_3d.find_entity_nodes("@hammerite_keys") if map_3d else []:
		var is_held: bool = (
			HammeriteMap3D.get_level_of(key) == map_3d and key.get(&"is_held") == true
		)
		if is_held and key_name.nocasecmp_to(key.get(&"key_name")) == 0:
			return key
	return null


## Uses up a key named [param key_name], and returns whether the players had one. A game with its
## own inventory gives its [param player] the method `_spend_key(key_name) -> bool`.
static func spend_key(node: Node3D, key_name: String, player: Node) -> bool:
	var key := find_held_key(node, key_name)
	if player.has_method(&"_spend_key") and player.call(&"_spend_key", key_name):
		return true
	if is_instance_valid(key):
		key.set(&"is_held", false)
	return is_instance_valid(key)


## Returns the first node that [param target] finds, or null if that is not a [Node3D].
static func find(node: Node3D, target: String) -> Node3D:
	var map_3d := HammeriteMap3D.get_level_of(node)
	if map_3d == null or target.is_empty():
		return null
	var found := map_3d.find_entity_nodes(target, node)
	return found[0] as Node3D if found else null


## Makes the light probes of a bake light the meshes under [param root], which have no lightmap.
static func light_by_probes(root: Node) -> void:
	if root is GeometryInstance3D:
		(root as GeometryInstance3D).gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	for child in root.get_children():
		light_by_probes(child)


static func _get_map(node: Node3D) -> HammeriteMap:
	var map_3d := HammeriteMap3D.get_level_of(node)
	return map_3d.map if map_3d else null


static func _split_numbers(list_text: String) -> PackedFloat64Array:
	if list_text.is_empty():
		return []
	list_text = list_text.replace("\t", " ").replace(",", " ")
	return list_text.lstrip(" ([").rstrip(" )]").split_floats(" ", false)
