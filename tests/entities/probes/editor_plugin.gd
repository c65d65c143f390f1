@tool
extends EditorPlugin
## Builds a map and opens the help inside the Godot editor, and prints what it finds.


func _enter_tree() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var map_3d := HammeriteMap3D.new()
	add_child(map_3d)
	map_3d.load_map("res://level.map")
	for entity in map_3d.map.entities.slice(1):
		var node := map_3d.get_entity_node(entity)
		node.trigger()
		var seen := [node.get_class(), node.get_script() != null, node.mesh_instance != null]
		print(entity.classname, " ", seen, " ", entity.get_property(&"lift"), " ", node.get("lift"))
	print("running ", map_3d.is_simulating())
	map_3d.free()
	EditorInterface.get_script_editor().goto_help("class_name:HammeriteBrushEntityArea3D")
	for _frame in 3:
		await get_tree().process_frame
	for page in EditorInterface.get_script_editor().find_children(
		"*", "RichTextLabel", true, false
	):
		while not page.is_finished():
			await get_tree().process_frame
		print(page.get_parsed_text())
	get_tree().quit()
