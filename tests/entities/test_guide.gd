extends "res://tests/entities/entity_case.gd"
## Runs the code of docs/guides/writing-an-entity.md.


func test_the_guides_torch_works() -> void:
	register("wall_torch", HammeriteEntityType.from_script(_script("wall_torch.gd")))
	HammeriteEntityTypes.register_component(_script("flicker.gd"))
	var map_3d := build_text(world() + _blocks("map")[0])
	var torch := map_3d.get_entity_node(map_3d.map.entities[1])
	var light: OmniLight3D = torch.get_child(0)
	check_eq([map_3d.warnings, torch.position, light.omni_range], [[], Vector3(0, 2, 0), 8.0])
	check_near(light.light_color, Color8(255, 128, 0))

	torch.lit.connect(func(activator): calls.append(activator))
	for _time in 3:
		torch.trigger()
	check_eq([light.visible, calls], [false, [torch]])
	await physics_frames(5)
	check(light.light_energy >= 0.75 and light.light_energy < 1.5, "it flickers")
	map_3d.reset_simulation()
	check_eq([light.visible, light.light_energy], [true, 1.5])

	var handle: HammeriteEditorHandle = torch.get_editor_handles()[0]
	torch.move_editor_handle(handle.id, handle.position + Vector3.UP)
	check_eq([torch.entity.get_property_text(&"reach"), light.omni_range], ["288", 9.0])
	var gizmos := HammeriteGizmoBuffer.new()
	map_3d.draw_editor_gizmos(gizmos, [torch.entity])
	check_eq(gizmos.get_line_count(), 12 + 96)
	check_has(HammeriteEntityTypes.get_fgd_text(), '"128" : "How far the light reaches."')


func _blocks(language: String) -> Array:
	var guide := FileAccess.get_file_as_string("res://docs/guides/writing-an-entity.md")
	var starts := Array(guide.split("```%s\n" % language)).slice(1)
	return starts.map(func(start): return start.get_slice("```", 0))


func _script(file: String) -> GDScript:
	var blocks := _blocks("gdscript").filter(func(block): return block.begins_with("# " + file))
	return compile("\n".join(blocks))
