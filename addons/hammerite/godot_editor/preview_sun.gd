@tool
extends Node
## Keeps the viewport's preview sun from shining on top of a level's baked light.
##
## Godot switches that sun off while the scene's viewport has a [DirectionalLight3D], even a hidden
## one. This script adds one as a sibling of the scene, so it is never saved.

var _light := DirectionalLight3D.new()
var _is_refresh_queued := false


func _ready() -> void:
	_light.visible = false
	# A level causes this signal whenever a build or a bake ends.
	get_tree().node_configuration_warning_changed.connect(_on_node_changed)
	get_tree().node_added.connect(_on_node_changed)
	get_tree().node_removed.connect(_on_node_changed)
	_refresh()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_light):
		if _light.get_parent() == null:
			_light.free()


func _on_node_changed(node: Node) -> void:
	if node is HammeriteMap3D and not _is_refresh_queued:
		_is_refresh_queued = true
		_refresh.call_deferred()


func _refresh() -> void:
	_is_refresh_queued = false
	if not is_instance_valid(_light):
		return
	var scene := EditorInterface.get_edited_scene_root()
	var is_baked := scene != null and scene.is_inside_tree() and _has_baked_light(scene)
	if is_baked and _light.get_parent() == null:
		scene.get_parent().add_child(_light, false, INTERNAL_MODE_BACK)
	elif not is_baked and _light.get_parent() != null:
		_light.get_parent().remove_child(_light)


static func _has_baked_light(scene: Node) -> bool:
	for node: Node in [scene] + Array(scene.find_children("*", "HammeriteMap3D")):
		if node is HammeriteMap3D and (node as HammeriteMap3D).has_baked_light():
			return true
	return false
