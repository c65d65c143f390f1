extends "render_case.gd"
## Culling by rooms saves draw calls, and changes no pixel.

const Halls := preload("res://tests/rooms/halls.gd")

const CRATE := '{\n"classname" "func_wall"\n%s}\n'
## Of 255. Two builds of one scene differ by 2 at a shadow's edge in Mobile, even with no culling.
const SHADOW_NOISE := 4


func _ready() -> void:
	var colors := {
		"wall": Color.GRAY, "pillar": Color.RED, "door": Color.BLUE, "crate": Color.GREEN
	}
	for texture: String in colors:
		write_file(texture + ".png", png(Vector2i(16, 16), colors[texture]))
	write_file("{fence.png", png(Vector2i(16, 16), Color.TRANSPARENT))
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.3, 0.3, 0.3)


func test_what_is_behind_a_wall_or_a_shut_door_is_not_drawn() -> void:
	var through_the_door := picture.bind(Halls.NEAR_DOORWAY, Halls.FAR_DOORWAY, "shut")
	check_eq(await _saved("door", through_the_door), 2)


func test_nothing_is_missing_through_an_opening_or_from_outside() -> void:
	if _is_left_out():
		return
	var opened := func(level: HammeriteMap3D) -> void:
		level.find_entity_nodes("door")[0].get_node("Mesh").position.y = 2.5
	var through := picture.bind(Halls.NEAR_DOORWAY, Halls.FAR_DOORWAY, "through")
	await _saved("door", through, opened)
	await _saved("{fence", through)
	for eye: Vector3 in [Vector3(5, 2, -8.2), Vector3(0, 2, -0.26), Vector3(5, 2, -20)]:
		check_eq(await _saved("door", picture.bind(eye, Halls.FAR_DOORWAY, "outside")), 0)


func test_the_first_frame_after_a_teleport_is_whole() -> void:
	if _is_left_out():
		return
	var teleport := func() -> Image:
		await picture(Halls.NEAR, Halls.NEAR + Vector3.FORWARD, "before")
		await get_tree().process_frame
		camera.look_at_from_position(Halls.FAR, Vector3(5, 2, 6))
		await RenderingServer.frame_post_draw
		return camera.get_viewport().get_texture().get_image()
	await _saved("door", teleport)


func test_a_second_camera_gets_all_that_it_sees() -> void:
	if _is_left_out():
		return
	var other := SubViewport.new()
	other.size = Vector2i(64, 32)
	other.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var mirror := Camera3D.new()
	mirror.environment = camera.environment
	mirror.set_frustum(1.0, Vector2(0.6, 0), 0.5, 100.0)
	other.add_child(mirror)
	add_child(other)
	mirror.look_at_from_position(Halls.FAR, Vector3(5, 2, 3))
	var second := func() -> Image:
		await picture(Halls.NEAR, Halls.FAR, "first")
		return other.get_texture().get_image()
	await _saved("door", second)


func test_what_is_culled_still_casts_its_shadow() -> void:
	var light := func(level: HammeriteMap3D) -> void:
		# The second is inside the pillar, which only a double-sided shadow keeps it in.
		for place: Vector3 in [Vector3(5.9, 2, 7.5), Vector3(5, 2, 6)]:
			var lamp := OmniLight3D.new()
			lamp.position = place
			lamp.omni_range = 40
			lamp.light_energy = 10
			lamp.shadow_enabled = true
			level.add_child(lamp)
	var floor_by_the_doorway := picture.bind(Vector3(-4, 3, -2), Vector3(5, 0, -1), "shadow")
	check(await _saved("", floor_by_the_doorway, light, SHADOW_NOISE) > 0)


func test_a_reflection_probe_sees_its_own_room() -> void:
	if _is_left_out():
		return
	for mode: int in [ReflectionProbe.UPDATE_ALWAYS, ReflectionProbe.UPDATE_ONCE]:
		var reflect := func(level: HammeriteMap3D) -> void:
			var probe := ReflectionProbe.new()
			probe.update_mode = mode
			probe.position = Vector3(5, 2, 4)
			probe.size = Vector3.ONE * 40
			level.add_child(probe)
			var ball := _add_mesh(level, SphereMesh.new(), Halls.NEAR + Vector3.BACK)
			ball.material_override = StandardMaterial3D.new()
			ball.material_override.metallic = 1.0
			ball.material_override.roughness = 0.0
		var look := func() -> Image:
			for _frame in 1 if mode == ReflectionProbe.UPDATE_ALWAYS else 8:
				await RenderingServer.frame_post_draw
			return await picture(Halls.NEAR + Vector3.BACK * 2, Halls.NEAR, "probe")
		await _saved("door", look, reflect)


func test_a_games_node_is_culled_if_it_opts_in_and_stays_behind_walls() -> void:
	if _is_left_out():
		return
	var add := func(level: HammeriteMap3D) -> void:
		for kind in ["plain", "culled", "x-ray"]:
			var box := _add_mesh(level, BoxMesh.new(), Halls.FAR + Vector3.LEFT * kind.length())
			if kind != "plain":
				box.add_to_group(&"hammerite_culled")
			if kind == "x-ray":
				box.material_override = StandardMaterial3D.new()
				box.material_override.no_depth_test = true
	var look := picture.bind(Halls.NEAR, Halls.FAR, "opt-in")
	check_eq(await _saved("door", look, add) - await _saved("door", look), 1)


func test_walls_that_a_game_has_hidden_or_a_camera_does_not_draw_hide_nothing() -> void:
	if _is_left_out():
		return
	var look := picture.bind(Halls.NEAR, Halls.FAR, "no walls")
	var hide := func(level: HammeriteMap3D) -> void: level.get_node("worldspawn/Mesh_2").hide()
	check_eq(await _saved("door", look, hide), 0)
	var other_layer := func(level: HammeriteMap3D) -> void:
		level.get_node("func_wall/Mesh").layers = 2
		camera.cull_mask = 2
	check_eq(await _saved("door", look, other_layer), 0)


func test_an_edit_shows_at_once() -> void:
	if _is_left_out():
		return
	var remove_wall := func(level: HammeriteMap3D) -> void:
		await picture(Halls.NEAR, Halls.FAR, "before")
		level.map.entities[0].remove_brush(level.map.entities[0].get_brush(6))
	await _saved("door", picture.bind(Halls.NEAR, Halls.FAR, "edited"), remove_wall)


## What is culled does not depend on the renderer, and the other two are slow with no graphics card.
func _is_left_out() -> bool:
	var is_other := RenderingServer.get_current_rendering_method() != "gl_compatibility"
	if is_other:
		skip("it is run in the Compatibility renderer")
	return is_other


func _add_mesh(parent: Node, mesh: Mesh, position: Vector3) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.position = position
	parent.add_child(instance)
	return instance


## Takes a picture with culling and without. Checks that the two are the same but for `noise`, and
## returns how many objects culling has saved.
func _saved(
	filling: String, take_picture: Callable, prepare := func(_level): pass, noise := 0
) -> int:
	var images: Array[Image] = []
	var counts := []
	for culls: bool in [false, true]:
		var level := new_map_3d()
		level.settings.visibility_culling = culls
		var crate := CRATE % box(Vector3(96, 96, 0), Vector3(128, 128, 96), "crate")
		build_text(Halls.text(filling, crate), level)
		await level.rooms_found
		await prepare.call(level)
		images.append(await take_picture.call())
		var kind := Viewport.RENDER_INFO_TYPE_VISIBLE
		counts.append(
			camera.get_viewport().get_render_info(kind, Viewport.RENDER_INFO_OBJECTS_IN_FRAME)
		)
		level.free()
	var difference: float = images[0].compute_image_metrics(images[1], false).max
	check(difference <= noise, "the pictures differ by %d" % difference)
	return counts[0] - counts[1]
