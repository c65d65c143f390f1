@tool
extends RefCounted
## Redirects a scene's references from a node to its replacement. Godot cannot save a reference to a
## node that has left the scene.

## Limits the recursion, because a collection may contain itself.
const _MAX_DEPTH := 32

var _old: Node
var _new: Node


func _init(old: Node, new: Node) -> void:
	_old = old
	_new = new


## Adds the changes to the action that [param undo_redo] has open.
func redirect(scene: Node, undo_redo: EditorUndoRedoManager) -> void:
	for node: Node in [scene] + Array(scene.find_children("*")):
		for property in node.get_property_list():
			if not property.usage & PROPERTY_USAGE_STORAGE:
				continue
			var key: StringName = property.name
			var value: Variant = node.get(key)
			if _holds_old(value, []):
				var is_typed: bool = property.hint == PROPERTY_HINT_NODE_TYPE
				var fits := not is_typed or _new.is_class(property.hint_string)
				undo_redo.add_do_property(node, key, _replaced(value, fits, 0))
				undo_redo.add_undo_property(node, key, value)


## [param ancestors] are the collections that contain [param value].
func _holds_old(value: Variant, ancestors: Array) -> bool:
	if value is not Array and value is not Dictionary:
		return is_same(value, _old)
	if ancestors.any(func(collection: Variant) -> bool: return is_same(collection, value)):
		return false
	var items: Array = value if value is Array else value.keys() + value.values()
	return items.any(_holds_old.bind(ancestors + [value]))


## Returns [param value] with the old node replaced. A collection is copied, so that undo keeps the
## original. [param fits] says whether the property or the collection can hold the new node.
func _replaced(value: Variant, fits: bool, depth: int) -> Variant:
	if is_same(value, _old):
		return _new if fits else null
	if depth > _MAX_DEPTH or not _holds_old(value, []):
		return value
	if value is Array:
		return _replaced_array(value, depth + 1)
	return _replaced_dictionary(value, depth + 1)


func _replaced_array(array: Array, depth: int) -> Array:
	var copy := array.duplicate()
	var fits := _fits(array.get_typed_class_name(), array.get_typed_script())
	for index in array.size():
		copy[index] = _replaced(array[index], fits, depth)
	return copy


## An entry is removed if the new node cannot be its key.
func _replaced_dictionary(dictionary: Dictionary, depth: int) -> Dictionary:
	var copy := dictionary.duplicate()
	copy.clear()
	var key_fits := _fits(dictionary.get_typed_key_class_name(), dictionary.get_typed_key_script())
	var value_fits := _fits(
		dictionary.get_typed_value_class_name(), dictionary.get_typed_value_script()
	)
	for key: Variant in dictionary:
		if key_fits or not is_same(key, _old):
			copy[_replaced(key, true, depth)] = _replaced(dictionary[key], value_fits, depth)
	return copy


## Returns whether a typed collection can hold the new node, which has no script.
func _fits(native_class: StringName, script: Variant) -> bool:
	return script == null and (native_class.is_empty() or _new.is_class(native_class))
