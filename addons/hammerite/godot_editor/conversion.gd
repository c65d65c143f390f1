@tool
extends RefCounted
## Replaces a level in the open scene with plain Godot nodes, as one step of undo.

const NodeReferences := preload("node_references.gd")
const PlainNodes := preload("plain_nodes.gd")

var _level: HammeriteMap3D
var _plain: Node3D
## Set if the level is the scene's root. No plugin can replace the root, so that level is emptied
## instead.
var _root_map: HammeriteMap
## The children of [member _plain]. They are detached from it while the level is in the scene.
var _parts: Array[Node] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for node: Variant in _parts + [_plain, _level]:
			if is_instance_valid(node) and node.get_parent() == null:
				node.queue_free()


static func replace(level: HammeriteMap3D, undo_redo: EditorUndoRedoManager) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var is_in_open_scene := (
		level == scene or (level.owner == scene and level.scene_file_path.is_empty())
	)
	if not is_in_open_scene:
		push_warning("Hammerite: %s belongs to another scene; open that one." % level.name)
		return
	var step := new()
	step._level = level
	step._root_map = level.map if level == scene else null
	step._plain = PlainNodes.copy_level(level)
	if step._plain == null:
		return
	step._parts = step._plain.get_children()
	for part in step._parts:
		step._plain.remove_child(part)
	undo_redo.create_action("Make Level Plain", UndoRedo.MERGE_DISABLE, scene)
	undo_redo.add_do_method(step, &"_apply")
	undo_redo.add_undo_method(step, &"_revert")
	if level != scene:
		NodeReferences.new(level, step._plain).redirect(scene, undo_redo)
	undo_redo.commit_action()


func _apply() -> void:
	_level.clear()
	if _root_map:
		_level.map = null
		_plain.name = "Level"
		_level.add_child(_plain, true)
		_plain.owner = _level
	else:
		_swap(_level, _plain)
	for part in _parts:
		_plain.add_child(part, true)
		_set_owner(part, _plain.owner)


func _revert() -> void:
	for part in _parts:
		_plain.remove_child(part)
	if _root_map:
		_level.remove_child(_plain)
		_level.map = _root_map
	else:
		_swap(_plain, _level)
	_level.build()


## The children that the user added move to the new node.
func _swap(old: Node3D, new: Node3D) -> void:
	var old_name := old.name
	EditorInterface.get_selection().clear()
	new.transform = old.transform
	new.visible = old.visible
	old.replace_by(new, true)
	new.name = old_name
	new.unique_name_in_owner = old.unique_name_in_owner
	EditorInterface.get_selection().add_node(new)


func _set_owner(node: Node, scene: Node) -> void:
	node.owner = scene
	if node.scene_file_path.is_empty():
		for child in node.get_children():
			_set_owner(child, scene)
