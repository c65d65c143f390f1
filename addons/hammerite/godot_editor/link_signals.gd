@tool
extends Node
## Has the Node dock list the outputs of each HammeriteEntityLink in the open scene.
##
## That dock lists only the signals that a script declares, so a link gets a built-in script of
## nothing but those. A link that has a script of the game's is left alone.

const Link := preload("../entity_link.gd")

const _HEADER := """@tool
extends HammeriteEntityLink
# Hammerite writes this script again whenever the link's entity has other outputs.
"""
const _KEPT: Array[StringName] = [&"map_3d", &"target", &"outputs"]


func _enter_tree() -> void:
	get_tree().node_configuration_warning_changed.connect(_on_node_changed)


func _exit_tree() -> void:
	get_tree().node_configuration_warning_changed.disconnect(_on_node_changed)


## Call this when the open scene has been saved, since it may have had no path before.
func update_all() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	for node: Node in scene.find_children("*", "Node3D") if scene else []:
		_on_node_changed(node)


## A link causes this signal each time that it has looked for its entity.
func _on_node_changed(node: Node) -> void:
	if node is Link:
		_update.call_deferred(node.get_instance_id())


func _update(id: int) -> void:
	var link := instance_from_id(id) as Link
	if link == null or link.node == null or link.owner != EditorInterface.get_edited_scene_root():
		return
	var present := link.get_script() as GDScript
	var is_plain := present.get_global_name() == &"HammeriteEntityLink"
	var code := _HEADER + "".join(link.get_output_list().map(_declare))
	if present.source_code == code or not (is_plain or present.source_code.begins_with(_HEADER)):
		return
	# The editor needs a path for each script, and a built-in one has its scene's.
	if code == _HEADER or link.owner.scene_file_path.is_empty():
		return
	var script := GDScript.new()
	script.source_code = code
	script.resource_scene_unique_id = "GDScript_" + Resource.generate_scene_unique_id()
	script.resource_path = "%s::%s" % [link.owner.scene_file_path, script.resource_scene_unique_id]
	if script.reload() == OK:
		_set_script(link, script)


## The link's variables, and with them its hold on the entity, end with its script.
func _set_script(link: Link, script: GDScript) -> void:
	var node: Node = link
	var values := _KEPT.map(node.get)
	node.call(&"_detach")
	node.set_script(script)
	for index in _KEPT.size():
		node.set(_KEPT[index], values[index])
	if node in EditorInterface.get_selection().get_selected_nodes():
		EditorInterface.edit_node(node)


static func _declare(info: Dictionary) -> String:
	var title: String = info.name
	if not title.is_valid_ascii_identifier() or ClassDB.class_has_method(&"Node3D", title):
		return ""
	var get_name_of := func(argument: Dictionary) -> String: return argument.name
	return "signal %s(%s)\n" % [title, ", ".join((info.args as Array).map(get_name_of))]
