@tool
extends EditorInspectorPlugin
## Puts a level's buttons and entities at the top of its Inspector.

const Baker := preload("baker.gd")
const EntityPanel := preload("entity_panel.gd")
const LevelPanel := preload("level_panel.gd")
const Messages := preload("messages.gd")
const Picking := preload("picking.gd")

var baker: Baker
var picking: Picking
var undo_redo: EditorUndoRedoManager


func _can_handle(object: Object) -> bool:
	return object is HammeriteMap3D


func _parse_begin(object: Object) -> void:
	var level := object as HammeriteMap3D
	add_custom_control(LevelPanel.new(level, baker, undo_redo, Messages.new(level, picking)))
	add_custom_control(EntityPanel.new(level, picking, undo_redo))
