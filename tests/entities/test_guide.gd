extends "res://tests/entities/guide_case.gd"
## Runs the code of the manual's guides.


func test_the_guides_torch_works() -> void:
	page = "guides/writing-an-entity.md"
	register("wall_torch", HammeriteEntityType.from_script(guide_script("wall_torch.gd")))
	HammeriteEntityTypes.register_component(guide_script("flicker.gd"))
	var map_3d := build_text(world() + blocks("map")[0])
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


func test_the_first_games_player_takes_the_coin_that_opens_the_door() -> void:
	page = "getting-started.md"
	register("gold_coin", HammeriteEntityType.from_script(guide_script("gold_coin.gd")))
	var text := world(box(Vector3(-256, -256, -16), Vector3(256, 256, 0))) + str(blocks("map")[0])
	text += entity_text("func_door", {"targetname": "vault"}, cube(Vector3(4, 0, 4)))
	var map_3d := build_text(text + entity_text("info_player_start", {"origin": "0 0 24"}))
	add_child(guide_script("player.gd").new())
	var door: Node = map_3d.find_entity_nodes("vault")[0]
	await physics_frames(20)
	check_eq(door.progress, 0.0)
	Input.action_press(&"ui_up")
	await physics_frames(40)
	Input.action_release(&"ui_up")
	check(door.progress > 0.0)
