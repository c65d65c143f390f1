extends "res://tests/render/render_case.gd"
## A real-time sun shines on walls whose outside faces have been removed.

const EYE := Vector3(3, 3, 3)
const FAR_CORNER := Vector3(-4, 0, -4)
## A fraction of the picture.
const SEAM := 0.0002


func test_the_sun_does_not_shine_into_a_sealed_room() -> void:
	var map_3d := new_map_3d()
	map_3d.settings.hidden_faces = HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	write_file("wall.png", png(Vector2i(8, 8), Color.WHITE))
	var walls := "".join(room(Vector3(-128, -128, 0), Vector3(128, 128, 128)))
	build_text(world(walls) + entity_text("info_null", {"origin": "0 0 32"}), map_3d)
	check_near(drawn_area(map_3d), 256.0, 0.01, "only the inside is drawn")
	var sun := DirectionalLight3D.new()
	add_child(sun)
	sun.look_at(Vector3(-1, -2, -1.5))
	check(lit_share(await picture(EYE, FAR_CORNER, "sun-unshadowed")) > 0.5, "with no shadows")
	sun.shadow_enabled = true
	check_near(lit_share(await picture(EYE, FAR_CORNER, "sun-ahead")), 0.0, SEAM)
	check_near(lit_share(await picture(Vector3(-2, 1, -2), EYE, "sun-behind")), 0.0, SEAM)
